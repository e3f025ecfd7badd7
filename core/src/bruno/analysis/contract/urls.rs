//! Path templates as Bruno's URLs, and back.

use std::collections::HashMap;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::bruno::analysis::variables::placeholders;
use crate::bruno::model::url::Url;
use crate::openapi::{Piece, outline, pieces};
use crate::text::lines::replace_ranges;

/// What cannot stand in a URL as it is, or would mean something to Bruno there.
const UNSAFE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'{').add(b'}');

/// How a path parameter stands in a URL.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    /// As `:name`, with its value in a path row.
    Row(String),
    /// As `{{name}}`, with its value in a variable of the request. Bruno takes `:name` only as a whole segment.
    Variable(String),
}

impl Slot {
    fn spelled(&self) -> String {
        match self {
            Self::Row(name) => format!(":{name}"),
            Self::Variable(name) => format!("{{{{{name}}}}}"),
        }
    }
}

/// A piece of a URL from a description.
pub(super) fn escaped(text: &str) -> String {
    utf8_percent_encode(text, UNSAFE).to_string()
}

/// The path of a template as Bruno takes it, and the slot of each parameter, in order.
pub(super) fn path_of(template: &str) -> (String, Vec<(&str, Slot)>) {
    let (mut segments, mut slots) = (Vec::new(), Vec::new());
    for segment in Url::split(template).path.split('/') {
        let (parts, mut text) = (pieces(segment), String::new());
        for piece in &parts {
            match *piece {
                Piece::Text(own) if text.is_empty() && own.starts_with(':') => {
                    text = format!("%3A{}", escaped(&own[1..]))
                }
                Piece::Text(own) => text += &escaped(own),
                Piece::Parameter(name) => {
                    let plain = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
                    // The prefix keeps it from being a variable of the user's.
                    let slot = if parts.len() == 1 {
                        Slot::Row(plain)
                    } else {
                        Slot::Variable(format!("path_{plain}"))
                    };
                    text += &slot.spelled();
                    slots.push((name, slot));
                }
            }
        }
        segments.push(text);
    }
    (segments.join("/"), slots)
}

/// The path of a request's URL, with `{braces}` around each value that is filled in later.
pub(super) fn template_of(url: &str) -> String {
    let url = Url::split(url.trim());
    let start = url.origin().len();
    let rows = url
        .placeholders()
        .into_iter()
        .map(|(at, name)| (at - start - 1..at - start + name.len(), format!("{{{name}}}")));
    let path = replace_ranges(url.path, rows.collect::<Vec<_>>());
    let variables = placeholders(&path).map(|name| {
        let own = path[name.clone()].trim_start_matches("path_").replace(['/', '{'], "_");
        (name.start - 2..name.end + 2, format!("{{{own}}}"))
    });
    replace_ranges(&path, variables.collect::<Vec<_>>())
}

/// The parameters that have another name in the `new` template, each as its old and its new slot.
pub(super) fn renamed(old: &str, new: &str) -> HashMap<Slot, Slot> {
    let slots = |template| Vec::from_iter(path_of(template).1.into_iter().map(|(_, slot)| slot));
    let (mut before, mut after) = (slots(old), slots(new));
    // In a path that changed otherwise too, a name that stays is the same parameter wherever it stands.
    if outline(old) != outline(new) {
        let all_before = before.clone();
        before.retain(|slot| !after.contains(slot));
        after.retain(|slot| !all_before.contains(slot));
    }
    if before.len() != after.len() {
        return HashMap::new();
    }
    let is_renamed =
        |(old, new): &(Slot, Slot)| old != new && std::mem::discriminant(old) == std::mem::discriminant(new);
    before.into_iter().zip(after).filter(is_renamed).collect()
}

/// `url` with new names in the slots of its path.
pub(super) fn rename_in(url: &str, renamed: &HashMap<Slot, Slot>) -> String {
    let parts = Url::split(url);
    let (start, mut changes) = (parts.origin().len(), Vec::new());
    for (at, name) in parts.placeholders() {
        let new = renamed.get(&Slot::Row(name.to_owned()));
        changes.extend(new.map(|new| (at - 1..at + name.len(), new.spelled())));
    }
    for name in placeholders(parts.path) {
        let new = renamed.get(&Slot::Variable(parts.path[name.clone()].to_owned()));
        changes.extend(new.map(|new| (start + name.start - 2..start + name.end + 2, new.spelled())));
    }
    changes.sort_by_key(|(range, _)| range.start);
    replace_ranges(url, changes)
}
