//! Putting other people's text into a result, where it must not pass for the result's own lines.

use std::borrow::Cow;

use jiff::Timestamp;

use crate::text::lines::clip;
pub(super) use crate::text::listing::some_of;
use crate::text::marks::QUOTE_CUT;

/// The size that a reply stays under unless its caller asks for more.
pub(super) const USUAL_REPLY: usize = 9_500;
/// The size that no reply's body passes unless `maxBytes` asks for it. With what stands around a body, that is
/// below the 38,000 characters that every client shows whole.
pub(super) const LARGEST_REPLY: usize = 34_000;

/// What follows a part of a note that was cut.
pub(super) const READ_ON: &str = "get_note has the rest.";

const LONGEST_INLINE: usize = 300;

/// `text` with a space for each character that could end a line.
pub(super) fn flatten(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() || is_line_break(c);
    if text.contains(is_unsafe) {
        text.replace("\r\n", " ").replace(is_unsafe, " ").into()
    } else {
        text.into()
    }
}

/// `text` as a short part of a line.
pub(super) fn inline(text: &str) -> String {
    inline_up_to(text, LONGEST_INLINE)
}

pub(super) fn inline_up_to(text: &str, bytes: usize) -> String {
    let text = text.trim();
    let shown = clip(text, bytes);
    format!("{}{}", flatten(shown), if shown.len() < text.len() { "…" } else { "" })
}

/// `text` as a Markdown quotation of about `bytes` bytes at most. A cut one ends with `rest`, which
/// says how to read on.
pub(super) fn quote(text: &str, bytes: usize, rest: &str) -> String {
    let text = text.trim_end().trim_start_matches(is_line_break).replace("\r\n", "\n");
    let lines =
        text.split(is_line_break).map(|line| if line.is_empty() { ">".into() } else { format!("> {line}") });
    let quoted = lines.collect::<Vec<_>>().join("\n");
    match clip(&quoted, bytes) {
        shown if shown.len() < quoted.len() => format!("{shown}\n{QUOTE_CUT} {rest})"),
        _ => quoted,
    }
}

fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{1c}'..='\u{1e}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// As many of the first `parts` as fit in `room` bytes with their line breaks, and one at least.
pub(super) fn fitting(parts: impl IntoIterator<Item = String>, room: usize) -> Vec<String> {
    let mut used = 0;
    let fits = |part: &String| {
        let is_first = used == 0;
        used += part.len() + 2;
        is_first || used <= room
    };
    parts.into_iter().take_while(fits).collect()
}

/// `reply`, cut if it is larger than any reply may be.
pub(super) fn bounded(reply: String) -> String {
    bounded_for(LARGEST_REPLY, reply)
}

/// The same for a reply whose body may have `largest` bytes.
pub(super) fn bounded_for(largest: usize, reply: String) -> String {
    match clip(&reply, largest + 2_000) {
        shown if shown.len() < reply.len() => format!("{shown}\n{QUOTE_CUT} get_note reads a note in full.)"),
        _ => reply,
    }
}

/// Such as `1 note` and `2 notes`.
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Such as `3 days ago`.
pub(super) fn ago(then: Timestamp, now: Timestamp) -> String {
    span(then, now).map_or("just now".to_owned(), |span| format!("{span} ago"))
}

/// Such as `3 days`; `None` for less than a minute.
pub(super) fn span(then: Timestamp, now: Timestamp) -> Option<String> {
    let minutes = usize::try_from(now.duration_since(then).as_mins()).unwrap_or(0);
    match minutes {
        0 => None,
        1..60 => Some(count(minutes, "minute")),
        60..1440 => Some(count(minutes / 60, "hour")),
        _ => Some(count(minutes / 1440, "day")),
    }
}

/// A client with its version, and the agent within it.
pub(super) fn who(client: &str, version: Option<&str>, agent: Option<&str>) -> String {
    let parts =
        [Some(inline(client)), version.map(inline), agent.map(|agent| format!("({})", inline(agent)))];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub(super) fn short_commit(commit: &str) -> &str {
    clip(commit, 12)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_kind_of_line_break_starts_a_line_of_its_own() {
        for line_break in ["\n", "\r\n", "\r", "\u{b}", "\u{c}", "\u{85}", "\u{2028}", "\u{2029}"] {
            let text = format!("one{line_break}## TWO");
            assert_eq!(inline(&text), "one ## TWO");
            assert_eq!(quote(&text, 100, ""), "> one\n> ## TWO");
        }
    }

    #[test]
    fn what_is_cut_says_so() {
        assert_eq!(inline_up_to("añb", 2), "a…");
        assert_eq!(quote("abcdef", 5, "Read on."), "> abc\n(Cut here. Read on.)");
    }
}
