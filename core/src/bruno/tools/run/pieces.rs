//! Cutting texts, bodies and lists to a number of bytes of JSON.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::{Value, json};

use crate::bruno::tools::paging::fitting;
use crate::text::json::escaped_length;
use crate::{Code, Error, Result, nearest};

/// The bytes of one message, URL or header.
pub(super) const TEXT: usize = 400;

/// What a JSON pointer leads to, or what there is where it goes astray.
pub(super) fn at_pointer<'v>(body: &'v Value, pointer: &str) -> Result<&'v Value> {
    if !pointer.is_empty() && !pointer.starts_with('/') {
        return Err(Error::invalid("A JSON pointer starts with a slash.", "Write it like /items/0/id."));
    }
    pointer.split('/').skip(1).try_fold(body, |value, step| {
        value.pointer(&format!("/{step}")).ok_or_else(|| {
            let hint = match value {
                Value::Object(members) => {
                    let mut keys = nearest(step, members.keys().map(String::as_str), 3);
                    if keys.is_empty() {
                        keys.extend(members.keys().take(30).map(String::as_str));
                    }
                    format!("The object there has {}.", piece(&keys.join(", "), 0, TEXT).0)
                }
                Value::Array(elements) => {
                    format!("The list there has {} elements, which count from 0.", elements.len())
                }
                _ => "There is no JSON object or list at that place. Use a shorter pointer, or a cursor."
                    .to_owned(),
            };
            Error::new(
                Code::NotFound,
                format!("The body has nothing at the step {}.", json!(clipped(step, TEXT))),
                hint,
            )
        })
    })
}

/// A body as it is if it fits, and otherwise a piece of its text with the start of the next.
pub(super) fn body_piece(body: &Value, from: usize, room: usize) -> (Value, Option<usize>) {
    let text = body.as_str().map_or_else(|| body.to_string().into(), Cow::from);
    if from == 0 && !body.is_string() && text.len() <= room {
        return (body.clone(), None);
    }
    let (shown, next) = piece(&text, from, room);
    (shown.into(), next)
}

pub(super) fn bounded(value: &Value, room: usize) -> Value {
    match body_piece(value, 0, room) {
        (Value::String(start), Some(_)) => (start + "…").into(),
        (whole, _) => whole,
    }
}

/// The first names that fit, and how many more there are.
pub(super) fn list<'a>(room: usize, names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let (mut shown, left) = within(room, names.map(|name| clipped(name, TEXT)));
    if left > 0 {
        shown.push(format!("… and {left} more"));
    }
    shown
}

pub(super) fn clipped(text: &str, room: usize) -> String {
    match piece(text, 0, room) {
        (start, Some(_)) => format!("{start}…"),
        (whole, None) => whole.to_owned(),
    }
}

/// As much of `text`, from byte `from` on, as takes `room` bytes in JSON, and where the rest starts.
pub(super) fn piece(text: &str, from: usize, room: usize) -> (&str, Option<usize>) {
    let from = text.floor_char_boundary(from);
    let mut used = 0;
    let end = text[from..].char_indices().find(|(_, character)| {
        used += escaped_length(*character);
        used > room
    });
    let end = end.map(|(offset, _)| from + offset);
    (&text[from..end.unwrap_or(text.len())], end)
}

/// The first values that fit into `room` bytes, at least one, and how many are left.
pub(super) fn within<T: Serialize>(room: usize, values: impl Iterator<Item = T>) -> (Vec<T>, usize) {
    let mut total = 0;
    let mut values = values.inspect(|_| total += 1);
    let kept = fitting(room, &mut values);
    values.for_each(drop);
    let left = total - kept.len();
    (kept, left)
}
