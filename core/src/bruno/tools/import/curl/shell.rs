//! Splitting text into commands and words as bash would, without expanding anything.

use crate::text::encoding::BOM;
use crate::text::lines::line_at;
use crate::{Error, Result};

const USE_BASH: &str = "Copy the command for bash: in a browser, \"Copy as cURL (bash)\" or \"(POSIX)\".";
const WRITE_IT_OUT: &str = "Nothing is run here. Write the text itself, or a {{variable}}, in its place.";

pub(super) struct Command {
    pub(super) line: usize,
    pub(super) words: Vec<String>,
}

/// The commands in `text`. `$NAME` becomes `{{NAME}}`.
pub(super) fn split(text: &str, notes: &mut Vec<String>) -> Result<Vec<Command>> {
    let text = text.trim_start_matches(BOM).replace("\r\n", "\n");
    let mut reader = Reader { text: &text, rest: &text, notes };
    let (mut commands, mut line) = (Vec::new(), 1);
    while !reader.rest.is_empty() {
        let start = reader.rest;
        let words = reader.command()?;
        if !words.is_empty() {
            commands.push(Command { line, words });
        }
        line += start[..start.len() - reader.rest.len()].matches('\n').count();
    }
    Ok(commands)
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    notes: &'a mut Vec<String>,
}

impl<'a> Reader<'a> {
    /// The words up to the end of a command. Where its output goes is of no concern.
    fn command(&mut self) -> Result<Vec<String>> {
        let (mut words, mut is_piped) = (Vec::new(), false);
        loop {
            self.take_while(|c| c.is_whitespace() && c != '\n');
            if self.rest.is_empty() || self.eat(&["\n", ";", "&&"]) {
                return Ok(words);
            } else if self.eat_continuation() || (words.is_empty() && self.eat(&["$ "])) {
            } else if self.eat(&["#", "```"]) {
                self.take_while(|c| c != '\n');
            } else if self.eat(&["||", "|", "2>&1", "2>", "&>", ">"]) {
                is_piped = true;
                self.note("What follows a | or > was left out.".into());
            } else if is_piped {
                self.word()?;
            } else {
                words.push(self.word()?);
            }
            if is_piped && self.rest.trim_start().starts_with("curl ") && !self.rest.starts_with('\n') {
                let hint = "Give the input of curl in the command itself, as in --data-raw '...'.";
                return Err(self.fault("curl takes its input from another command", hint));
            }
        }
    }

    fn word(&mut self) -> Result<String> {
        let mut word = Vec::new();
        let is_for_windows = ["^\"", "^\n", "`\n"].iter().any(|start| self.rest.starts_with(start));
        if is_for_windows {
            return Err(self.fault("this is quoted for cmd or PowerShell", USE_BASH));
        }
        if self.rest.starts_with(['‘', '’', '“', '”', '–', '—']) {
            return Err(
                self.fault("a word starts with a typographic quote or dash", "Type ', \" or - in its place.")
            );
        }
        while !self.rest.starts_with(|c: char| c.is_whitespace() || ";|>".contains(c))
            && !self.rest.starts_with("&&")
        {
            if self.eat_continuation() {
                continue;
            }
            match self.next() {
                None => break,
                Some('\'') => {
                    let start = self.rest;
                    word.extend(self.take_while(|c| c != '\'').bytes());
                    self.next().ok_or_else(|| self.unclosed(start))?;
                }
                Some('"') => self.double_quoted(&mut word)?,
                Some('$') if self.eat(&["'"]) => self.with_escapes(&mut word)?,
                Some('$') => self.variable(&mut word)?,
                Some('\\') => self.next().into_iter().for_each(|c| push(&mut word, c)),
                Some('`') => return Err(self.fault("`...` would run another command", WRITE_IT_OUT)),
                Some('<') => {
                    let hint =
                        "Give a body as --data-raw '...', and write a <placeholder> as {{placeholder}}.";
                    return Err(self.fault("a < outside quotes would read a file or a here-document", hint));
                }
                Some(c @ ('&' | '(' | ')')) => {
                    let why = format!("a {c} outside quotes means something to the shell");
                    return Err(self.fault(&why, "Put the URL or the value in single quotes."));
                }
                Some(c) => push(&mut word, c),
            }
        }
        String::from_utf8(word).ok().filter(|word| !word.contains('\0')).ok_or_else(|| {
            let hint = "Save a binary body as a file in the collection, and give --data-binary @file.";
            self.fault("a word holds bytes that are not UTF-8 text", hint)
        })
    }

    fn double_quoted(&mut self, word: &mut Vec<u8>) -> Result<()> {
        let start = self.rest;
        loop {
            match self.next().ok_or_else(|| self.unclosed(start))? {
                '"' => return Ok(()),
                '\\' if self.eat(&["\n"]) => {}
                '\\' if self.rest.starts_with(['"', '\\', '$', '`']) => {
                    word.extend(self.next().map(|c| c as u8))
                }
                '$' => self.variable(word)?,
                '`' => return Err(self.fault("`...` would run another command", WRITE_IT_OUT)),
                c => push(word, c),
            }
        }
    }

    /// The inside of `$'...'`.
    fn with_escapes(&mut self, word: &mut Vec<u8>) -> Result<()> {
        let start = self.rest;
        loop {
            match self.next().ok_or_else(|| self.unclosed(start))? {
                '\'' => return Ok(()),
                '\\' => self.escape(word),
                c => push(word, c),
            }
        }
    }

    /// What is no character becomes a byte that UTF-8 never has, for the word to be refused.
    fn escape(&mut self, word: &mut Vec<u8>) {
        if let Some(byte) = self.number("", 8, 3).or_else(|| self.number("x", 16, 2)) {
            return word.push(byte as u8);
        }
        if let Some(mut code) = self.number("u", 16, 4).or_else(|| self.number("U", 16, 8)) {
            // Firefox writes a character past U+FFFF as its two halves.
            if (0xd800..0xdc00).contains(&code)
                && let Some(low @ 0xdc00..0xe000) = self.number("\\u", 16, 4)
            {
                code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
            }
            return match char::from_u32(code) {
                Some(c) => push(word, c),
                None => word.push(0xff),
            };
        }
        match self.next() {
            Some('n') => word.push(b'\n'),
            Some('r') => word.push(b'\r'),
            Some('t') => word.push(b'\t'),
            Some('a') => word.push(7),
            Some('b') => word.push(8),
            Some('v') => word.push(11),
            Some('f') => word.push(12),
            Some('e' | 'E') => word.push(27),
            Some('c') => word.extend(self.next().map(|c| c as u8 & 0x1f)),
            Some(c @ ('\\' | '\'' | '"' | '?')) => push(word, c),
            other => ['\\'].into_iter().chain(other).for_each(|c| push(word, c)),
        }
    }

    /// The number after `prefix`, of `most` digits at most.
    fn number(&mut self, prefix: &str, radix: u32, most: usize) -> Option<u32> {
        let rest = self.rest.strip_prefix(prefix)?;
        let (digits, rest) = rest.split_at(rest.chars().take(most).take_while(|c| c.is_digit(radix)).count());
        let number = u32::from_str_radix(digits, radix).ok()?;
        self.rest = rest;
        Some(number)
    }

    /// What follows a `$`.
    fn variable(&mut self, word: &mut Vec<u8>) -> Result<()> {
        if self.rest.starts_with('(') {
            return Err(self.fault("$(...) would run another command", WRITE_IT_OUT));
        }
        // Bruno's own dynamic variables are written `{{$guid}}`.
        let is_name = self.rest.starts_with(|c: char| c.is_ascii_alphabetic() || matches!(c, '_' | '{'));
        if !is_name || word.ends_with(b"{{") {
            word.push(b'$');
            return Ok(());
        }
        let has_braces = self.eat(&["{"]);
        let name = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_');
        if name.is_empty() || (has_braces && !self.eat(&["}"])) {
            return Err(self.fault("${...} holds more than a name", WRITE_IT_OUT));
        }
        word.extend(["{{", name, "}}"].concat().bytes());
        self.note("Each $NAME of the shell became {{NAME}}, which needs a value in an environment.".into());
        Ok(())
    }

    /// Web pages often leave blanks after the backslash.
    fn eat_continuation(&mut self) -> bool {
        let after = self.rest.strip_prefix('\\').map(|rest| rest.trim_start_matches([' ', '\t']));
        let Some(rest) = after.and_then(|rest| rest.strip_prefix('\n')) else { return false };
        self.rest = rest;
        true
    }

    fn eat(&mut self, choices: &[&str]) -> bool {
        let Some(rest) = choices.iter().find_map(|choice| self.rest.strip_prefix(choice)) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn unclosed(&mut self, start: &'a str) -> Error {
        self.rest = start;
        self.fault(
            "a quote is never closed",
            "Give the whole command. Inside '...', a ' is written as '\\''.",
        )
    }

    fn fault(&self, why: &str, hint: &str) -> Error {
        let line = line_at(self.text, self.text.len() - self.rest.len());
        Error::invalid(format!("Line {line} of curl cannot be read: {why}."), hint).with("line", line)
    }
}

fn push(word: &mut Vec<u8>, c: char) {
    word.extend(c.encode_utf8(&mut [0; 4]).bytes());
}
