//! The marks that replies show in place of hidden or cut text, and the check that keeps a caller
//! from writing one over the text that it stood for.
//!
//! The same characters can be somebody's own text, as in docs about masking. So a mark is refused
//! only where it takes the place of text that the change would lose.

use std::collections::{HashMap, HashSet};

use memchr::memmem;
use serde_json::Value;

use super::json::strings_in;
use crate::{Error, Result};

/// Stands for a credential in a file.
pub(crate) const MASKED: &str = "[masked]";
/// Stands for a secret value in a run's result or a client's configuration.
pub(crate) const REDACTED: &str = "********";
/// Ends a shortened text in a listing.
pub(crate) const CUT: &str = " [cut]";
/// Ends a shortened line of a diff.
pub(crate) const LINE_CUT: &str = " [line cut]";
/// Starts the note that ends a shortened field of an item.
pub(crate) const FIELD_CUT: &str = "[cut by brukit:";
/// Starts the note that ends a shortened text of a board.
pub(crate) const QUOTE_CUT: &str = "(Cut here.";

/// What a caller makes of [`MASKED`] when it encodes a URL.
const MASKED_IN_URL: &str = "%5Bmasked%5D";

const MASKS: [&str; 3] = [MASKED, MASKED_IN_URL, REDACTED];
const CUTS: [&str; 4] = [CUT, LINE_CUT, FIELD_CUT, QUOTE_CUT];

/// How many bytes before a mark identify its place in the old text.
const CONTEXT: usize = 4;
/// The context and the bytes after it that must survive for the old text to count as kept.
const WINDOW: usize = CONTEXT + 12;
/// An excerpt is never shorter than this, while a text such as "Loading…" is.
const SHORTEST_EXCERPT: usize = 32;

/// Refuses a change in which a mark in a text of `after` replaces text of `before`.
pub(crate) fn refuse_overwrite(before: &Value, after: &Value) -> Result<()> {
    let [old, new]: [HashSet<&str>; 2] = [before, after].map(|value| strings_in(value).into_iter().collect());
    let added: Vec<&str> = new.difference(&old).copied().collect();
    let lost: Vec<&str> = old.difference(&new).copied().collect();
    match overwriting_mark(&lost, &added) {
        None => Ok(()),
        Some(mark) => Err(Error::invalid(
            format!(
                "The new value has the mark {:?} in place of stored text, which a reply had hidden or cut. \
                 Nothing was changed.",
                mark.trim()
            ),
            "Leave the value out to keep it, or read it in full and change only the part that you mean. \
             To really store the mark, empty the value in an earlier call.",
        )),
    }
}

/// Whether a text has a mark that stands for a hidden value.
pub(crate) fn has_mask(text: &str) -> bool {
    text.contains(MASKED) || text.contains(REDACTED)
}

/// How many marks for hidden values a file's text has.
pub(crate) fn count_masks(text: &[u8]) -> usize {
    MASKS.iter().map(|mark| places(text, mark.as_bytes()).count()).sum()
}

/// How many marks of any kind a file's text has.
pub(crate) fn count(text: &[u8]) -> usize {
    let cuts: usize = CUTS.iter().map(|mark| places(text, mark.trim().as_bytes()).count()).sum();
    cuts + count_masks(text)
}

/// Where `mark` starts in `text`. A longer row of stars is a rule or a banner, and no mark.
fn places(text: &[u8], mark: &[u8]) -> impl Iterator<Item = usize> {
    memmem::find_iter(text, mark).filter(move |&start| {
        mark != REDACTED.as_bytes()
            || !(text[..start].ends_with(b"*") || text[start + mark.len()..].starts_with(b"*"))
    })
}

fn overwriting_mark(lost: &[&str], added: &[&str]) -> Option<&'static str> {
    if added.iter().any(|text| is_excerpt(text, lost)) {
        return Some("…");
    }
    let mut marks = MASKS
        .into_iter()
        .chain(CUTS)
        .filter(|mark| added.iter().any(|text| text.contains(mark.trim())))
        .peekable();
    marks.peek()?;
    let lost: Vec<Vec<u8>> = lost.iter().map(|text| compact(text)).collect();
    let added: Vec<Vec<u8>> = added.iter().map(|text| compact(text)).collect();
    marks.find(|mark| replaces_text(&compact(mark)[CONTEXT..], &lost, &added))
}

/// Whether `text` is a piece of a lost text with an ellipsis at one end or both.
fn is_excerpt(text: &str, lost: &[&str]) -> bool {
    let piece = text.trim_matches('…');
    piece.len() < text.len()
        && piece.len() >= SHORTEST_EXCERPT
        && lost.iter().any(|old| old.trim_matches('…').len() > piece.len() && old.contains(piece))
}

/// A text without whitespace, which replies lay out anew, and padded so that its start has a context.
fn compact(text: &str) -> Vec<u8> {
    let visible = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    [0; CONTEXT].into_iter().chain(visible).collect()
}

/// Whether `mark` newly follows some context, while text that followed that context is gone.
fn replaces_text(mark: &[u8], lost: &[Vec<u8>], added: &[Vec<u8>]) -> bool {
    let mut new_marks: HashMap<&[u8], isize> = HashMap::new();
    for (texts, change) in [(added, 1), (lost, -1)] {
        for text in texts {
            for start in places(text, mark) {
                *new_marks.entry(&text[start - CONTEXT..start]).or_default() += change;
            }
        }
    }
    new_marks.retain(|_, count| *count > 0);

    let mut gone: HashMap<&[u8], isize> = HashMap::new();
    for (texts, change) in [(lost, 1), (added, -1)] {
        for text in texts {
            for start in 0..text.len() - CONTEXT {
                if new_marks.contains_key(&text[start..start + CONTEXT]) {
                    *gone.entry(&text[start..text.len().min(start + WINDOW)]).or_default() += change;
                }
            }
        }
    }
    // Text that a mark was put in front of is still there, behind it.
    let is_kept = |window: &[u8]| {
        let moved = [&window[..CONTEXT], mark, &window[CONTEXT..]].concat();
        added.iter().any(|text| memmem::find(text, &moved).is_some())
    };
    gone.iter().any(|(window, count)| *count > 0 && !is_kept(window))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn is_refused(before: &str, after: &str) -> bool {
        refuse_overwrite(&json!([before]), &json!([after])).is_err()
    }

    #[test]
    fn a_mark_in_place_of_text_is_refused() {
        let long = "https://shop.example.test/orders/2026/december?page=2&sort=date";
        let cases = [
            ("https://x/?api_key=abcd1234efgh", "https://x/v2?api_key=[masked]"),
            ("https://x/?api_key=abcd1234efgh", "https://x/?api_key=%5Bmasked%5D"),
            ("Bearer {{token}}", "Bearer ********"),
            ("abcd1234efgh", "********"),
            ("{\"token\":\"abcd\",\"n\":1}", "{\n  \"token\": \"********\",\n  \"n\": 2\n}"),
            ("a=[masked]&key=abcd", "a=[masked]&key=[masked]"),
            (long, "https://shop.example.test/orders [cut]"),
            (long, "https://shop.example.test/orders [line cut]"),
            (long, "https://shop.example.test/orders/2026…"),
            (long, "…orders/2026/december?page=2&sort=date"),
        ];
        for (before, after) in cases {
            assert!(is_refused(before, after), "{after}");
        }
    }

    #[test]
    fn a_mark_that_replaces_nothing_is_the_users_text() {
        let cases = [
            ("", "********"),
            ("Logs show the key.", "Logs show the key. It reads [masked] there."),
            ("Logs show the key as text.", "Logs show the key as [masked] text."),
            ("password: ******** (v1)", "password: ******** (v2)"),
            ("Title", "****************\nNew title"),
            ("Loading data", "Loading…"),
        ];
        for (before, after) in cases {
            assert!(!is_refused(before, after), "{after}");
        }
    }
}
