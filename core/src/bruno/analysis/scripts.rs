//! The one scan of JavaScript: what a script does with variables, modules and other requests, as far
//! as that can be told without running it.
//!
//! It is no parser. It finds comments and strings, and then a few known words with their literal
//! arguments. A quote in a regular expression misleads it for the rest of that line.

use std::ops::Range;

use crate::bruno::model::view::Item;

/// The modules that the safe sandbox has built in, and the most used of Node's.
const SANDBOX_MODULES: &str = "ajv ajv-formats atob axios btoa buffer chai crypto crypto-js jsonwebtoken moment nanoid path tv4 url uuid";
/// Further modules of Node and of Bruno's developer sandbox.
const OTHER_STANDARD_MODULES: &str = "assert cheerio child_process events fs http https lodash node-fetch os \
    punycode querystring stream timers util xml2js yaml zlib";

/// What follows `get`, `set`, `has` or `delete` in the names of `bru`'s variable methods.
const VARIABLE_SCOPES: [&str; 7] = ["", "Env", "GlobalEnv", "Collection", "Folder", "Request", "Secret"];

/// A scanned script.
pub(crate) struct Script<'a> {
    /// In the order of the text.
    pub(crate) uses: Vec<Use<'a>>,
    code: &'a str,
    /// The comments and strings, in order.
    regions: Vec<(Range<usize>, Context)>,
}

/// One known word in a script.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use<'a> {
    /// The offset of the word.
    pub(crate) start: usize,
    pub(crate) call: Call<'a>,
    pub(crate) context: Context,
}

/// What a known word does. An argument is `None` unless it is a plain literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Call<'a> {
    /// One of `bru`'s variable methods, and the variable's name.
    Variable(Access, Option<Literal<'a>>),
    /// `bru` is indexed, assigned or passed on, so any of its methods may be called.
    IndirectBru,
    Require(Option<Literal<'a>>),
    /// `require` is named without being called there.
    IndirectRequire,
    RunRequest(Option<Literal<'a>>),
    SetNextRequest(Literal<'a>),
    SetHeader {
        name: Literal<'a>,
        value: Literal<'a>,
    },
    Test,
}

/// What a method of `bru` does with a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Get,
    GetGlobal,
    GetProcess,
    Set,
    /// `has…` and `delete…`, which need no value.
    Probe,
    /// `deleteAll…`.
    Clear,
}

/// The inside of a string literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Literal<'a> {
    pub(crate) start: usize,
    pub(crate) text: &'a str,
}

/// What surrounds a place in a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Context {
    Code,
    Comment,
    String,
    /// A template literal, which may have code in it.
    Template,
}

impl<'a> Script<'a> {
    pub(crate) fn scan(code: &'a str) -> Self {
        let mut script = Self::without_uses(code);
        for word in words(code) {
            if let Some(call) = recognize(code, word.clone()) {
                script.uses.push(Use { start: word.start, call, context: script.context_at(word.start) });
            }
        }
        script
    }

    /// Finds only the comments and strings, which also serves for JSON with comments.
    pub(crate) fn without_uses(code: &'a str) -> Self {
        Self { uses: Vec::new(), code, regions: regions(code) }
    }

    pub(crate) fn context_at(&self, offset: usize) -> Context {
        match self.regions.get(self.regions.partition_point(|(range, _)| range.end <= offset)) {
            Some((range, context)) if range.contains(&offset) => *context,
            _ => Context::Code,
        }
    }

    pub(crate) fn comments(&self) -> impl Iterator<Item = &Range<usize>> {
        self.regions.iter().filter(|(_, context)| *context == Context::Comment).map(|(range, _)| range)
    }

    /// The string and template literals.
    pub(crate) fn literals(&self) -> impl Iterator<Item = Literal<'a>> {
        let strings = self.regions.iter().filter(|(_, context)| *context != Context::Comment);
        strings.filter_map(|(range, _)| {
            Some(Literal { start: range.start + 1, text: self.code.get(range.start + 1..range.end - 1)? })
        })
    }

    /// The identifiers that are neither members nor in a string or a `{{placeholder}}`.
    pub(crate) fn free_identifiers(&self) -> impl Iterator<Item = Range<usize>> {
        words(self.code).filter(|word| {
            let before = &self.code[..word.start];
            self.context_at(word.start) != Context::String
                && !before.ends_with('.')
                && !before.ends_with("{{")
                && !self.code.as_bytes()[word.start].is_ascii_digit()
        })
    }

    pub(crate) fn has_test(&self) -> bool {
        self.uses.iter().any(|found| found.call == Call::Test && found.context == Context::Code)
    }
}

/// Whether a request has an assertion or a test of its own.
pub(crate) fn has_checks(item: Item<'_>) -> bool {
    item.request().assertions().enabled().next().is_some()
        || item.scripts().any(|code| Script::scan(code).has_test())
}

/// Whether the safe sandbox loads this module without reading a file.
pub(crate) fn is_sandbox_module(name: &str) -> bool {
    SANDBOX_MODULES.split(' ').any(|known| known == name)
}

/// Whether this module comes with Node or Bruno, and so knows nothing of a collection's variables.
pub(crate) fn is_standard_module(name: &str) -> bool {
    let package = name.split('/').next().unwrap_or(name);
    name.starts_with("node:")
        || is_sandbox_module(package)
        || OTHER_STANDARD_MODULES.split(' ').any(|known| known == package)
}

fn recognize(code: &str, word: Range<usize>) -> Option<Call<'_>> {
    let is_called = || code[word.end..].trim_start().starts_with('(');
    let first = || literal_after(code, word.end, '(');
    let before = || code[..word.start].trim_end();
    match &code[word.clone()] {
        "require" if is_called() => Some(Call::Require(first())),
        "require" => Some(Call::IndirectRequire),
        "runRequest" => Some(Call::RunRequest(first())),
        "setNextRequest" => first().map(Call::SetNextRequest),
        "setHeader" => {
            let name = first()?;
            let value = literal_after(code, name.start + name.text.len() + 1, ',')?;
            Some(Call::SetHeader { name, value })
        }
        "test" if is_called() && !code[..word.start].ends_with('.') => Some(Call::Test),
        "bru" => {
            let rest = code[word.end..].trim_start_matches([' ', '\t']);
            let ends_here = rest.is_empty() || rest.starts_with([';', ',', ')', '\r', '\n']);
            let is_passed =
                ends_here && before().ends_with(['=', '(', ',']) && !rest.trim_start().starts_with('.');
            if is_passed || rest.trim_start().starts_with('[') { Some(Call::IndirectBru) } else { None }
        }
        method => {
            let access = access_of(method)?;
            let receiver =
                before().strip_suffix('.')?.trim_end_matches('?').trim_end().strip_suffix("bru")?;
            if receiver.bytes().next_back().is_some_and(is_in_word) {
                return None;
            }
            Some(Call::Variable(access, first()))
        }
    }
}

fn access_of(method: &str) -> Option<Access> {
    if method == "getProcessEnv" {
        return Some(Access::GetProcess);
    }
    let method = method.strip_suffix("Vars").or(method.strip_suffix("Var"))?;
    let verb = ["get", "set", "has", "delete"].into_iter().find(|verb| method.starts_with(verb))?;
    let scope = &method[verb.len()..];
    if !VARIABLE_SCOPES.contains(&scope.strip_prefix("All").unwrap_or(scope)) {
        return None;
    }
    Some(match verb {
        "get" if scope == "GlobalEnv" => Access::GetGlobal,
        "get" => Access::Get,
        "set" => Access::Set,
        "delete" if scope.starts_with("All") => Access::Clear,
        _ => Access::Probe,
    })
}

/// The argument that follows `opener` at `from`, if it is one literal without escapes or code in it.
fn literal_after(code: &str, from: usize, opener: char) -> Option<Literal<'_>> {
    let argument = code[from..].trim_start().strip_prefix(opener)?.trim_start();
    let quote = argument.chars().next().filter(|c| matches!(c, '"' | '\'' | '`'))?;
    let inside = &argument[1..];
    let end = inside.find(|c| c == quote || c == '\\' || c == '\n' || (quote == '`' && c == '$'))?;
    if !inside[end..].strip_prefix(quote)?.trim_start().starts_with([',', ')']) {
        return None;
    }
    Some(Literal { start: code.len() - inside.len(), text: &inside[..end] })
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn words(code: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (code.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|&byte| is_in_word(byte))?;
        at = start + bytes[start..].iter().take_while(|&&byte| is_in_word(byte)).count();
        Some(start..at)
    })
}

fn regions(code: &str) -> Vec<(Range<usize>, Context)> {
    let bytes = code.as_bytes();
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(rest) = bytes.get(at..) {
        let (length, context) = match rest {
            [] => break,
            [b'/', b'/', ..] => (memchr::memchr(b'\n', rest).unwrap_or(rest.len()), Context::Comment),
            [b'/', b'*', inside @ ..] => {
                (memchr::memmem::find(inside, b"*/").map_or(rest.len(), |end| end + 4), Context::Comment)
            }
            [b'"' | b'\'', ..] => (length_of_string(rest), Context::String),
            [b'`', ..] => (length_of_string(rest), Context::Template),
            [byte, ..] => {
                at += if *byte == b'\\' { 2 } else { 1 };
                continue;
            }
        };
        found.push((at..at + length, context));
        at += length;
    }
    found
}

/// Only a template literal spans lines.
fn length_of_string(bytes: &[u8]) -> usize {
    let mut length = 1;
    while let Some(&byte) = bytes.get(length) {
        length += if byte == b'\\' { 2 } else { 1 };
        if byte == bytes[0] || (byte == b'\n' && bytes[0] != b'`') {
            break;
        }
    }
    length.min(bytes.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_literal_counts_as_an_argument() {
        let path = |code| match Script::scan(code).uses[..] {
            [Use { call: Call::RunRequest(path), .. }] => path.map(|path| path.text),
            _ => panic!("{code}"),
        };
        assert_eq!(path("await bru.runRequest( 'auth/log in' )"), Some("auth/log in"));
        assert_eq!(path("bru.runRequest('a/' + name)"), None);
        assert_eq!(path("bru.runRequest(`${a}`)"), None);
    }

    #[test]
    fn a_test_counts_only_as_a_call() {
        assert!(Script::scan("const u = 'http://x'; test ('a', f)").has_test());
        assert!(
            !Script::scan("// test('a')\n/x/.test('b'); log('test(c)'); /* test(d) */ latest(e)").has_test()
        );
    }

    #[test]
    fn unfinished_code_is_scanned_as_far_as_it_goes() {
        for code in ["'", "bru.getVar('é", "a\\", "`\\", "/*", "req.setHeader('a'", "'\\é"] {
            assert_eq!(Script::scan(code).literals().filter(|literal| literal.text == "b").count(), 0);
        }
    }
}
