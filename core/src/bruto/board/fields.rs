//! Lenient reading: a value of the wrong type counts as missing.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::json::Node;

/// A string, or else the empty one.
pub(in crate::bruto) fn text(node: Option<Node<'_>>) -> String {
    node.and_then(Node::as_str).unwrap_or_default().into_owned()
}

/// A string that is not blank.
pub(super) fn filled(node: Option<Node<'_>>) -> Option<String> {
    Some(text(node)).filter(|text| !text.trim().is_empty())
}

/// The strings of a list that are not blank.
pub(super) fn texts(list: Option<Node<'_>>) -> Vec<String> {
    list.into_iter().flat_map(Node::items).filter_map(|item| filled(Some(item))).collect()
}

/// The objects of the list that `parent` has under `key`.
pub(super) fn objects<'a>(parent: Node<'a>, key: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    parent.get(key).into_iter().flat_map(Node::items).filter(|item| item.is_object())
}

pub(super) fn time(node: Option<Node<'_>>) -> Option<Timestamp> {
    parse_time(&node?.as_str()?)
}

/// An ISO 8601 time or date, which is in UTC unless it has an offset.
pub(in crate::bruto) fn parse_time(text: &str) -> Option<Timestamp> {
    let text = text.trim();
    text.parse().ok().or_else(|| Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok())
}

/// `text` in lower case and without accents.
pub(in crate::bruto) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let letters = text.nfd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase);
    // Greek has a second lower-case sigma for the end of a word.
    letters.map(|c| if c == 'ς' { 'σ' } else { c }).collect()
}
