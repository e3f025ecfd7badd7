//! From a place in a model to a line of its file.

use super::tree::Parsed;
use crate::bruno::format::Format;
use crate::bruno::model::{mask::MASK, syntax};
use crate::text::lines;

/// How many lines a file may have, such as a block's head, before a text's own lines begin.
const SLACK: usize = 8;

impl Parsed {
    /// The line that holds byte `offset` of the text at `pointer`.
    pub(super) fn line(&self, format: Format, pointer: &str, offset: usize) -> usize {
        let member = self.model().pointer(pointer).and_then(|member| member.as_str());
        self.line_in(format, pointer, member.unwrap_or_default(), offset)
    }

    /// The same for a copy of that `text` in which parts may be masked.
    pub(super) fn line_in(&self, format: Format, pointer: &str, text: &str, offset: usize) -> usize {
        let wanted = line_around(text, offset).split(MASK).next().unwrap_or_default().trim();
        let numbered = || self.text().lines().zip(1..);
        let Self::Document(kind, document) = self else {
            let spelled = serde_json::Value::from(text).to_string();
            return numbered().find(|(line, _)| line.contains(&spelled)).map_or(1, |(_, number)| number);
        };
        let first = syntax(format).line_of(*kind, document.text(), pointer).unwrap_or(1);
        let earliest = first + lines::line_at(text, offset) - 1;
        let mut near = numbered().skip(earliest - 1).take(SLACK);
        near.find(|(line, _)| line.contains(wanted)).map_or(first, |(_, number)| number)
    }
}

/// The line of `text` that holds byte `offset`.
pub(super) fn line_around(text: &str, offset: usize) -> &str {
    text[lines::start_of_line(text, offset)..].lines().next().unwrap_or_default()
}

/// A JSON pointer as people write it, such as `request.headers[0].value`.
pub(super) fn field_name(pointer: &str) -> String {
    let mut name = String::new();
    for step in pointer.split('/').skip(1) {
        if step.bytes().all(|byte| byte.is_ascii_digit()) {
            name.extend(["[", step, "]"]);
        } else {
            name.extend([if name.is_empty() { "" } else { "." }, lines::clip(step, 40)]);
        }
    }
    name
}
