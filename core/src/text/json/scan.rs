//! One pass over a JSON text that checks it and notes where each value is.

use std::ops::Range;

use crate::text::ParseError;
use crate::text::encoding::BOM;

/// Readers of a tree recurse, and this bounds their stack.
const DEEPEST: usize = 256;

/// The brackets that close what a record lies in.
const AROUND_RECORD: &[u8] = b"}]";

/// One value or key. Spans are stored in the order of the text, so a container's contents follow it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) start: u32,
    pub(super) end: u32,
    /// The index of the first span that is not inside this one.
    pub(super) next: u32,
    /// The index of the container; the root names itself.
    pub(super) parent: u32,
}

/// The spans of `text`, of which there is at least one.
pub(super) fn scan(text: &str) -> Result<Vec<Span>, ParseError> {
    scan_file(text, Vec::with_capacity(text.len() / 16), None)
}

/// The same without the spans inside records. `known` has the texts of valid records, in the order in
/// which they are expected. A record that is spelled as expected is not checked again.
pub(super) fn outline(text: &str, known: &[&str]) -> Result<Vec<Span>, ParseError> {
    scan_file(text, Vec::new(), Some(known))
}

/// The spans of one value of a text that has been scanned. The first is that of the value.
pub(super) fn part(text: &str, value: Range<usize>) -> Vec<Span> {
    let (bytes, spans) = (&text.as_bytes()[..value.end], Vec::with_capacity(value.len() / 16));
    let mut scanner = Scanner { bytes, at: value.start, spans, open: 0, known: None };
    scanner.document().expect("the value has been checked");
    scanner.spans
}

fn scan_file(text: &str, spans: Vec<Span>, known: Option<&[&str]>) -> Result<Vec<Span>, ParseError> {
    if u32::try_from(text.len()).is_err() {
        return Err(ParseError::at("", 0, "the file is larger than 4 GB"));
    }
    let at = if text.starts_with(BOM) { BOM.len_utf8() } else { 0 };
    let mut scanner = Scanner { bytes: text.as_bytes(), at, spans, open: 0, known };
    match scanner.document() {
        Ok(()) => Ok(scanner.spans),
        Err(expected) => Err(ParseError::at(
            text,
            scanner.at,
            explain(text, scanner.at, scanner.spans.is_empty(), expected),
        )),
    }
}

/// Names the usual ways in which a file gets broken, and else what the grammar wanted.
fn explain(text: &str, at: usize, is_first: bool, expected: &'static str) -> &'static str {
    let (before, rest) = text.split_at(text.floor_char_boundary(at));
    let starts_with = |marks: &[&str]| marks.iter().any(|mark| rest.starts_with(mark));
    if is_first && before.trim_start_matches(BOM).trim().is_empty() && rest.is_empty() {
        "the file is empty"
    } else if rest.trim().is_empty() {
        "the file is cut short"
    } else if starts_with(&["<<<<<<<", "=======", ">>>>>>>", "|||||||"]) {
        "there is a merge conflict marker"
    } else if starts_with(&["//", "/*"]) {
        "JSON has no comments, but there is one"
    } else if starts_with(&["}", "]"]) && before.trim_end().ends_with(',') {
        "a comma must not come before the closing bracket"
    } else {
        expected
    }
}

struct Scanner<'a> {
    bytes: &'a [u8],
    at: usize,
    spans: Vec<Span>,
    /// The index of the innermost container that is not closed yet.
    open: u32,
    /// For an outline, the records that are still expected.
    known: Option<&'a [&'a str]>,
}

/// The failure is what was expected at the scanner's position.
type Scanned = Result<(), &'static str>;

impl Scanner<'_> {
    fn document(&mut self) -> Scanned {
        let mut closers = Vec::new();
        loop {
            if closers.last() == Some(&b'}') {
                self.key()?;
            }
            let is_known = closers == AROUND_RECORD && self.take_known_record();
            if !is_known && let Some(closer) = self.value()? {
                if closers.len() == DEEPEST {
                    return Err("values are nested more than 256 deep");
                }
                closers.push(closer);
                if self.skip_blanks() != Some(closer) {
                    continue;
                }
            }
            loop {
                match (closers.last().copied(), self.skip_blanks()) {
                    (None, None) => return Ok(()),
                    (None, Some(_)) => return Err("expected the end of the file"),
                    (Some(_), Some(b',')) => break,
                    (Some(closer), Some(byte)) if byte == closer => {
                        closers.pop();
                        if self.known.is_some() && closer == b'}' && closers == AROUND_RECORD {
                            self.spans.truncate(self.open as usize + 1);
                        }
                        self.close();
                    }
                    (Some(b'}'), _) => return Err("expected a comma or }"),
                    (Some(_), _) => return Err("expected a comma or ]"),
                }
            }
            self.at += 1;
        }
    }

    fn take_known_record(&mut self) -> bool {
        if self.skip_blanks() != Some(b'{') {
            return false;
        }
        let start = self.at;
        match self.known.as_mut().and_then(|known| known.split_off_first()) {
            Some(record) if self.bytes[start..].starts_with(record.as_bytes()) => {
                self.at += record.len();
                self.push(start);
                true
            }
            _ => false,
        }
    }

    fn key(&mut self) -> Scanned {
        if self.skip_blanks() != Some(b'"') {
            return Err("expected a key in double quotes");
        }
        let start = self.at;
        self.string()?;
        self.push(start);
        if self.skip_blanks() != Some(b':') {
            return Err("expected a colon");
        }
        self.at += 1;
        Ok(())
    }

    /// Takes a whole scalar, or opens a container and returns the byte that will close it.
    fn value(&mut self) -> Result<Option<u8>, &'static str> {
        let first = self.skip_blanks();
        let start = self.at;
        match first {
            Some(opener @ (b'{' | b'[')) => {
                self.at += 1;
                self.push(start);
                self.open = self.spans.len() as u32 - 1;
                return Ok(Some(if opener == b'{' { b'}' } else { b']' }));
            }
            Some(b'"') => self.string()?,
            Some(b'-' | b'0'..=b'9') => self.number()?,
            _ => {
                let words: [&[u8]; 3] = [b"true", b"false", b"null"];
                let word = words.iter().find(|word| self.bytes[start..].starts_with(word));
                self.at += word.ok_or("expected a value")?.len();
            }
        }
        self.push(start);
        Ok(None)
    }

    fn push(&mut self, start: usize) {
        let next = self.spans.len() as u32 + 1;
        self.spans.push(Span { start: start as u32, end: self.at as u32, next, parent: self.open });
    }

    fn close(&mut self) {
        self.at += 1;
        let next = self.spans.len() as u32;
        let span = &mut self.spans[self.open as usize];
        (span.end, span.next) = (self.at as u32, next);
        self.open = span.parent;
    }

    fn string(&mut self) -> Scanned {
        self.at += 1;
        loop {
            self.skip_plain_text();
            match self.peek() {
                Some(b'"') => {
                    self.at += 1;
                    return Ok(());
                }
                Some(b'\\') => self.escape()?,
                Some(0x20..) => self.at += 1,
                _ => return Err("a string is not closed, or holds a raw line break or control character"),
            }
        }
    }

    /// Most of a file is the inside of strings, so this looks at eight bytes at a time.
    fn skip_plain_text(&mut self) {
        const ONES: u64 = u64::MAX / 255;
        let below = |word: u64, bound: u64| word.wrapping_sub(ONES * bound) & !word & (ONES << 7);
        while let Some(chunk) = self.bytes[self.at..].first_chunk() {
            let word = u64::from_le_bytes(*chunk);
            let special = below(word, 0x20) | below(word ^ (ONES * 0x22), 1) | below(word ^ (ONES * 0x5c), 1);
            if special != 0 {
                self.at += special.trailing_zeros() as usize / 8;
                return;
            }
            self.at += 8;
        }
    }

    fn escape(&mut self) -> Scanned {
        self.at += 1;
        if self.take(b"\"\\/bfnrt") {
            return Ok(());
        }
        let is_unicode = self.take(b"u") && (0..4).all(|_| self.take(b"0123456789abcdefABCDEF"));
        if is_unicode {
            Ok(())
        } else {
            Err("a backslash starts no valid escape; a plain one is written twice")
        }
    }

    fn number(&mut self) -> Scanned {
        self.take(b"-");
        if !self.take(b"0") {
            self.digits()?;
        }
        if self.take(b".") {
            self.digits()?;
        }
        if self.take(b"eE") {
            self.take(b"+-");
            self.digits()?;
        }
        Ok(())
    }

    fn digits(&mut self) -> Scanned {
        let start = self.at;
        while matches!(self.peek(), Some(b'0'..=b'9')) {
            self.at += 1;
        }
        if self.at > start { Ok(()) } else { Err("expected a digit") }
    }

    fn take(&mut self, any_of: &[u8]) -> bool {
        let found = self.peek().is_some_and(|byte| any_of.contains(&byte));
        self.at += usize::from(found);
        found
    }

    /// Moves to the next byte that matters and returns it.
    fn skip_blanks(&mut self) -> Option<u8> {
        while matches!(self.peek(), Some(b' ' | b'\t' | b'\r' | b'\n')) {
            self.at += 1;
        }
        self.peek()
    }

    fn peek(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }
}
