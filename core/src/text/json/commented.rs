//! JSON with comments, as editors' settings have it.
//!
//! What JSON lacks is masked with spaces, so the ordinary tree and editor work on a text with the same offsets.
//! Their splices are then made in the real text. No comment is ever removed.

use std::ops::Range;

use serde_json::Value;

use super::{EditError, Editor, Tree};
use crate::text::ParseError;

/// What a file may have besides JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Strict,
    Comments,
    /// Also a comma before a closing bracket.
    Jsonc,
}

struct Masked<'a> {
    text: &'a str,
    plain: String,
    /// In order. That of a line ends before the line break.
    comments: Vec<Range<usize>>,
}

impl Dialect {
    /// Like [`super::read`]. A text without a value reads as an empty object.
    pub(crate) fn read(self, text: &str) -> Result<Value, ParseError> {
        let masked = Masked::new(text, self)?;
        if masked.is_blank() { Ok(Value::Object(Default::default())) } else { super::read(&masked.plain) }
    }

    /// Like [`super::edit`].
    pub(crate) fn edit(self, text: &str, after: &Value) -> Result<String, EditError> {
        let masked = Masked::new(text, self)?;
        if masked.is_blank() {
            let newline = crate::text::lines::ending(text);
            let comments = masked.comments.last().map(|last| [&text[..last.end], newline].concat());
            return self.edit(&format!("{}{{}}{newline}", comments.unwrap_or_default()), after);
        }
        let tree = Tree::parse(masked.plain.as_str())?;
        let mut editor = Editor::new(&tree);
        editor.assign(tree.root(), after);
        let edited = masked.splice(editor.into_splices()).ok_or(EditError::Unverified)?;
        match Masked::new(&edited, self).and_then(|masked| Tree::parse(masked.plain)) {
            Ok(tree) if tree.root().equals(after) => Ok(edited),
            _ => Err(EditError::Unverified),
        }
    }
}

impl<'a> Masked<'a> {
    fn new(text: &'a str, dialect: Dialect) -> Result<Self, ParseError> {
        let (mut plain, mut comments) = (text.as_bytes().to_vec(), Vec::new());
        // The last two bytes that matter, with the place of the later one.
        let (mut earlier, mut last) = (b'{', (b'{', 0));
        let mut at = 0;
        while dialect != Dialect::Strict && at < plain.len() {
            let start = at;
            at += 1;
            match (plain[start], plain.get(at)) {
                (b'/', Some(b'/')) => at = text[at..].find(['\r', '\n']).map_or(text.len(), |end| at + end),
                (b'/', Some(b'*')) => {
                    let unclosed = || ParseError::at(text, start, "a comment is not closed");
                    at += 1 + text[at + 1..].find("*/").ok_or_else(unclosed)? + 2;
                }
                (byte, _) if byte.is_ascii_whitespace() => continue,
                (byte, _) => {
                    if byte == b'"' {
                        at = end_of_string(&plain, at);
                    }
                    let is_trailing =
                        matches!(byte, b'}' | b']') && last.0 == b',' && !b"{[,".contains(&earlier);
                    if is_trailing && dialect == Dialect::Jsonc {
                        plain[last.1] = b' ';
                    }
                    (earlier, last) = (last.0, (byte, start));
                    continue;
                }
            }
            plain[start..at].iter_mut().filter(|byte| !b"\r\n".contains(byte)).for_each(|byte| *byte = b' ');
            comments.push(start..at);
        }
        let plain = String::from_utf8(plain).expect("only whole characters are masked");
        Ok(Self { text, plain, comments })
    }

    fn is_blank(&self) -> bool {
        self.plain.trim_start_matches(crate::text::encoding::BOM).trim().is_empty()
    }

    /// The real text with the editor's splices, which are in order.
    fn splice(&self, splices: Vec<(Range<usize>, String)>) -> Option<String> {
        let (mut edited, mut copied) = (String::new(), 0);
        for (range, new) in splices.into_iter().filter(|(range, new)| !range.is_empty() || !new.is_empty()) {
            edited += self.text.get(copied..range.start)?;
            copied = range.end;
            let follows_entry = !self.plain[..range.start].trim_end().ends_with(['{', '[', ':', ',']);
            let (end, has_comma) =
                if follows_entry { self.rest_of_line(range.end) } else { (range.end, false) };
            let comments = self.comments_in(range.start..end);
            if comments.is_empty() {
                edited += &new;
                continue;
            }
            // The comments on an entry's line stay with it: its comma goes before them, and new entries after.
            let added = new.trim_start().strip_prefix(',');
            if has_comma || added.is_some() {
                edited.push(',');
            }
            let new = added.unwrap_or(&new);
            let next = if new.is_empty() { &self.text[end..] } else { new };
            for (index, comment) in comments.iter().enumerate() {
                if !edited.ends_with(char::is_whitespace) {
                    edited += blanks_at_end(&self.text[..comment.start]);
                }
                edited += &self.text[comment.clone()];
                let ends_line = index + 1 == comments.len() && next.starts_with(['\r', '\n']);
                if self.text[comment.clone()].starts_with("//") && !ends_line {
                    edited += blanks_at_start(&self.text[comment.end..]);
                }
            }
            edited += new;
            if has_comma && added.is_some() {
                edited.push(',');
            }
            copied = end;
        }
        Some(edited + &self.text[copied..])
    }

    /// Where the comma and the comments end that follow `at` on its line, and whether there is such a comma.
    fn rest_of_line(&self, at: usize) -> (usize, bool) {
        let (mut end, mut has_comma) = (at, false);
        loop {
            let next = self.text.len() - self.text[end..].trim_start_matches([' ', '\t']).len();
            match self.comments_in(next..self.text.len()).first() {
                Some(comment) if comment.start == next => end = comment.end,
                _ if self.text[next..].starts_with(',') => (end, has_comma) = (next + 1, true),
                _ => return (end, has_comma),
            }
        }
    }

    fn comments_in(&self, range: Range<usize>) -> &[Range<usize>] {
        let before = |at: usize| self.comments.partition_point(|comment| comment.start < at);
        &self.comments[before(range.start)..before(range.end)]
    }
}

/// The offset after the quote that closes the string which goes on at `at`.
fn end_of_string(bytes: &[u8], mut at: usize) -> usize {
    while let Some(byte) = bytes.get(at) {
        at += if *byte == b'\\' { 2 } else { 1 };
        if *byte == b'"' {
            break;
        }
    }
    at
}

fn blanks_at_start(text: &str) -> &str {
    &text[..text.len() - text.trim_start().len()]
}

fn blanks_at_end(text: &str) -> &str {
    &text[text.trim_end().len()..]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_comment_stays_with_its_entry() {
        for (before, with_b) in [
            ("{\n  \"a\": 1 // one\n}", "{\n  \"a\": 1, // one\n  \"b\": 2\n}"),
            ("{\r\n\t\"a\": 1, /* é */ // two\r\n}", "{\r\n\t\"a\": 1, /* é */ // two\r\n\t\"b\": 2,\r\n}"),
            ("{\n  \"a\": \"//\",\n  // later\n}", "{\n  \"a\": \"//\",\n  \"b\": 2,\n  // later\n}"),
            ("{\n  // none\n}", "{\n  // none\n  \"b\": 2\n}"),
        ] {
            let original = Dialect::Jsonc.read(before).unwrap();
            let mut value = original.clone();
            value["b"] = 2.into();
            assert_eq!(Dialect::Jsonc.edit(before, &value).unwrap(), with_b);
            assert_eq!(Dialect::Jsonc.read(&Dialect::Jsonc.edit(with_b, &original).unwrap()), Ok(original));
        }
        let only = Dialect::Comments.edit("// only", &json!({"b": 2}));
        assert_eq!(only.unwrap(), "// only\n{\n  \"b\": 2\n}\n");
    }

    #[test]
    fn what_a_dialect_lacks_is_refused_with_its_line() {
        for (dialect, text) in [
            (Dialect::Strict, "{\n// a\n}"),
            (Dialect::Comments, "{\"a\": 1,\n}"),
            (Dialect::Jsonc, "{\n,}"),
            (Dialect::Jsonc, "{\n/*/"),
            (Dialect::Jsonc, "/*\n*/ {\"a\\"),
        ] {
            assert_eq!(dialect.read(text).unwrap_err().line, 2, "{text}");
        }
    }

    proptest! {
        #[test]
        fn no_edit_loses_a_comment(
            gaps in prop::collection::vec(prop::sample::select(vec!["", "", " ", "\n  ", "/*#*/", " //#\n", "\r\n//#\r\n\t"]), 27),
            trailing in any::<bool>(),
            change in 0..7_usize,
        ) {
            let comma = if trailing { "," } else { "" };
            let tokens = ["{", "\"a\"", ":", "[", "1", ",", "2", comma, "]", ",", "\"b\"", ":", "{", "}", ",", "\"c\"", ":", "{",
                "\"d\"", ":", "3", comma, "}", comma, "}", "", ""];
            let text: String = gaps.iter().zip(tokens).flat_map(|(gap, token)| [*gap, token]).collect();
            let after = [
                json!({"b": {}, "c": {"d": 3}}),
                json!({"a": [1, 2], "c": {"d": 3}, "e": {"f": 4}}),
                json!({"a": [1, 2], "b": {}}),
                json!({"a": [0, 1, 5, 2, 3], "b": {"f": [4]}, "c": {"d": 4, "e": 5}}),
                json!({"a": [], "b": 1, "c": {}}),
                json!({"a": 1, "x": 0, "b": {}, "c": {"e": 1}}),
                json!({}),
            ];
            let edited = Dialect::Jsonc.edit(&text, &after[change]).unwrap();
            prop_assert_eq!(edited.matches('#').count(), text.matches('#').count());
            prop_assert_eq!(&Dialect::Jsonc.read(&edited).unwrap(), &after[change]);
        }
    }
}
