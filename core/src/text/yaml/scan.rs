//! Steps over the punctuation that the parser's events leave out. Every function takes an offset
//! and gives one, and none passes the end of the text.

use crate::text::lines::start_of_line;

/// The start of the next token, past white space and comments.
pub(super) fn next_token(text: &str, mut at: usize) -> usize {
    loop {
        match text.as_bytes().get(at) {
            Some(b' ' | b'\t' | b'\r' | b'\n') => at += 1,
            Some(b'#') => at = next_line(text, at),
            _ => return at,
        }
    }
}

/// Just past the anchor and tag that follow `at`, if any start before `limit`.
pub(super) fn end_of_properties(text: &str, mut at: usize, limit: usize) -> usize {
    loop {
        let start = next_token(text, at);
        if start >= limit || !matches!(text.as_bytes().get(start), Some(b'&' | b'!')) {
            return at;
        }
        let rest = &text[start..];
        let stops: &[char] = if rest.starts_with("!<") {
            &[' ', '\t', '\r', '\n']
        } else {
            &[' ', '\t', '\r', '\n', ',', '[', ']', '{', '}']
        };
        at = start + rest.find(stops).unwrap_or(rest.len());
    }
}

/// Just past the header, such as `|2-`, of the block scalar that starts at `at`.
pub(super) fn end_of_header(text: &str, at: usize) -> usize {
    at + text[at..].bytes().take_while(|byte| matches!(byte, b'|' | b'>' | b'+' | b'-' | b'1'..=b'9')).count()
}

/// The start of the line after the one that holds `at`.
pub(super) fn next_line(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |newline| at + newline + 1)
}

/// How many bytes precede `at` on its line.
pub(super) fn column(text: &str, at: usize) -> usize {
    at - start_of_line(text, at)
}

/// The start of the line before the one that starts at `line`, if there is one, and that line.
pub(super) fn previous_line(text: &str, line: usize) -> Option<(usize, &str)> {
    let start = start_of_line(text, line.checked_sub(1)?);
    Some((start, text[start..line].trim_end_matches(['\r', '\n'])))
}

/// The indentation of `line`, if it holds only a comment.
pub(super) fn comment_indent(line: &str) -> Option<usize> {
    let comment = line.trim_start_matches([' ', '\t']);
    comment.starts_with('#').then_some(line.len() - comment.len())
}
