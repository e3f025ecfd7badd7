//! A URL as the user typed it, with `{{variables}}` in it, taken apart without respelling anything.

use std::borrow::Cow;
use std::fmt;

/// A URL in pieces that join to the same text.
pub(super) struct Url {
    pub(super) base: String,
    /// The text between the `&`s of the query; none without a `?`.
    pub(super) pairs: Vec<String>,
    fragment: String,
}

impl Url {
    /// With `has_fragment` off, a `#` in the query is data, as it is when Bruno encodes the URL.
    pub(super) fn split(text: &str, has_fragment: bool) -> Self {
        let end = find_outside_variables(text, '#').filter(|_| has_fragment).unwrap_or(text.len());
        let (text, fragment) = text.split_at(end);
        let (base, pairs) = match find_outside_variables(text, '?') {
            Some(mark) => (&text[..mark], text[mark + 1..].split('&').map(str::to_owned).collect()),
            None => (text, Vec::new()),
        };
        Self { base: base.to_owned(), pairs, fragment: fragment.to_owned() }
    }

    /// The names of the path's `:placeholders`, each with the offset at which it starts.
    pub(super) fn placeholders(&self) -> Vec<(usize, &str)> {
        let mut found = Vec::new();
        let mut start = 0;
        for segment in self.base.split('/') {
            if let Some(name) = segment.strip_prefix(':') {
                found.push((start + 1, name));
            } else if segment.contains('(') && segment.ends_with(')') {
                // OData keeps them inside a segment, as in `Items(:id)`.
                for (colon, _) in segment.match_indices(':') {
                    let rest = &segment[colon + 1..];
                    let name = rest
                        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                        .next()
                        .unwrap_or_default();
                    if !name.starts_with(|c: char| c.is_ascii_digit()) {
                        found.push((start + colon + 1, name));
                    }
                }
            }
            start += segment.len() + 1;
        }
        found.retain(|(_, name)| !name.is_empty());
        found
    }

    pub(super) fn has_placeholder(&self, name: &str) -> bool {
        self.placeholders().iter().any(|(_, own)| *own == name)
    }
}

impl fmt::Display for Url {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = if self.pairs.is_empty() { "" } else { "?" };
        write!(formatter, "{}{mark}{}{}", self.base, self.pairs.join("&"), self.fragment)
    }
}

/// The name and the value of a pair, as spelled.
pub(super) fn halves(pair: &str) -> (&str, &str) {
    pair.split_once('=').unwrap_or((pair, ""))
}

/// Whether a piece of a URL is `text`, as it stands or once it is decoded.
pub(super) fn spells(piece: &str, text: &str) -> bool {
    piece.trim() == text.trim() || decode(piece) == text || decode(&piece.replace('+', " ")) == text
}

pub(super) fn decode(piece: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(piece).decode_utf8_lossy()
}

fn find_outside_variables(text: &str, wanted: char) -> Option<usize> {
    let mut from = 0;
    loop {
        let found = from + text[from..].find(wanted)?;
        let is_inside =
            text[from..found].rfind("{{").is_some_and(|open| !text[from + open..found].contains("}}"));
        match text[found..].find("}}") {
            Some(close) if is_inside => from = found + close + 2,
            _ => return Some(found),
        }
    }
}
