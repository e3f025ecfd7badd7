//! Spelling new values, as Bruno does unless the file shows other habits.

use std::fmt::Write;

use serde_json::Value;

use super::scalar::Schema;
use super::{Data, Document, Form, scan};
use crate::text::lines;

/// The conventions of one kind of file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    /// The top-level keys that have a blank line before them.
    pub(crate) spaced_keys: &'static [&'static str],
    /// Whether every text value is double-quoted.
    pub(crate) quotes_all_text: bool,
}

/// A new file that holds the mapping `value`.
pub(crate) fn print(value: &Value, style: Style) -> String {
    Emitter::new(style).document(value)
}

/// Writes values with one file's indentation and line endings.
#[derive(Clone, Copy)]
pub(super) struct Emitter {
    pub(super) style: Style,
    pub(super) ending: &'static str,
    schema: Schema,
    /// How much further a mapping is indented than its key.
    step: usize,
    /// How much further a list's dashes are indented than its key.
    dash_step: usize,
    /// How much further an element is indented than its dash.
    element_step: usize,
    /// Whether text of several lines may be a block scalar.
    pub(super) writes_lines: bool,
}

/// What introduces a value in block style, and the column of its key or dash.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Key(usize),
    Dash(usize),
}

/// A value as it follows its `:` or `-`.
pub(super) struct Spelled {
    /// The rest of that line, without its ending.
    pub(super) head: String,
    /// Whole lines below it.
    pub(super) body: String,
}

impl Emitter {
    fn new(style: Style) -> Self {
        let schema = Schema::Core;
        Self { style, ending: "\n", schema, step: 2, dash_step: 2, element_step: 2, writes_lines: true }
    }

    /// An emitter with the habits that `document` shows first.
    pub(super) fn imitating(document: &Document<'_>, mut style: Style) -> Self {
        let (text, slots) = (document.text, &document.slots);
        let column = |index: usize| scan::column(text, slots[index].span.start);
        let blocks = || (0..slots.len()).filter(|&index| slots[index].form == Form::Block);
        let is_map = |index: usize| matches!(slots[index].data, Data::Map);
        let step_to = |map: bool| {
            let mut pairs = blocks().filter(|&index| is_map(index)).flat_map(|index| document.pairs(index));
            let (key, value) =
                pairs.find(|&(_, value)| slots[value].form == Form::Block && is_map(value) == map)?;
            column(value).checked_sub(column(key)).filter(|step| *step <= 9)
        };
        let element_step = blocks()
            .find(|&index| !is_map(index))
            .and_then(|list| slots.get(list + 1)?.span.start.checked_sub(slots[list].span.start))
            .filter(|step| (2..=4).contains(step));
        let (step, dash_step) = (step_to(true), step_to(false));
        let step = step.or(dash_step).filter(|step| *step > 0).unwrap_or(2);

        let mut spaced = document.root().entries().skip(1).map(|(key, _)| key);
        let is_spaced =
            |key: &super::Node<'_>| key.as_str().is_some_and(|key| style.spaced_keys.contains(&key));
        if spaced.any(|key| is_spaced(&key)) && !text.lines().any(str::is_empty) {
            style.spaced_keys = &[];
        }
        Self {
            ending: lines::ending(text),
            schema: document.schema,
            step,
            dash_step: dash_step.unwrap_or(step),
            element_step: element_step.unwrap_or(2),
            ..Self::new(style)
        }
    }

    /// The whole text of a file.
    pub(super) fn document(&self, value: &Value) -> String {
        let Some(members) = value.as_object().filter(|members| !members.is_empty()) else {
            return self.inline(value, Form::Plain, false) + self.ending;
        };
        let mut text = String::new();
        for (key, value) in members {
            let ends_in_blank_line = text.strip_suffix(self.ending).is_none_or(|rest| rest.ends_with('\n'));
            if self.style.spaced_keys.contains(&key.as_str()) && !ends_in_blank_line {
                text.push_str(self.ending);
            }
            text.push_str(&self.entry(key, value, 0));
        }
        text
    }

    /// The lines of a mapping's entry.
    pub(super) fn entry(&self, key: &str, value: &Value, column: usize) -> String {
        let Spelled { head, body } = self.value(value, Place::Key(column), Form::Plain);
        [&" ".repeat(column), &self.key(key, false), ":", &head, self.ending, &body].concat()
    }

    /// The lines of a list's element.
    pub(super) fn element(&self, value: &Value, column: usize) -> String {
        let Spelled { head, body } = self.value(value, Place::Dash(column), Form::Plain);
        [&" ".repeat(column), "-", &head, self.ending, &body].concat()
    }

    /// A value in block style, in the form `like` if that can hold it.
    pub(super) fn value(&self, value: &Value, place: Place, like: Form) -> Spelled {
        let indent = |step: usize| match place {
            Place::Key(column) => column + step,
            Place::Dash(column) => column + self.element_step,
        };
        let gap = if let Place::Dash(_) = place { self.element_step - 1 } else { 1 };
        let body: String = match value {
            Value::Null if gap == 1 => String::new(),
            Value::Object(members) if !members.is_empty() => {
                members.iter().map(|(key, value)| self.entry(key, value, indent(self.step))).collect()
            }
            Value::Array(elements) if !elements.is_empty() => {
                elements.iter().map(|element| self.element(element, indent(self.dash_step))).collect()
            }
            Value::String(text)
                if self.writes_lines && !self.style.quotes_all_text && fits_lines(text, like) =>
            {
                return self.lines(text, place, like);
            }
            _ => {
                let head = [" ".repeat(gap), self.inline(value, like, false)].concat();
                return Spelled { head, body: String::new() };
            }
        };
        match (place, body.split_once(self.ending)) {
            (Place::Dash(column), Some((first, rest))) => {
                Spelled { head: first[column + 1..].to_owned(), body: rest.to_owned() }
            }
            _ => Spelled { head: String::new(), body },
        }
    }

    fn lines(&self, text: &str, place: Place, like: Form) -> Spelled {
        let (Place::Key(column) | Place::Dash(column)) = place;
        let step = match like {
            Form::Lines { indent } if (column + 1..=column + 9).contains(&indent) => indent - column,
            _ => self.step,
        };
        let mut head = " |".to_owned();
        if text.trim_start_matches('\n').starts_with([' ', '\t']) {
            head.push_str(&step.to_string());
        }
        if text.ends_with("\n\n") {
            head.push('+');
        } else if !text.ends_with('\n') {
            head.push('-');
        }
        let indentation = " ".repeat(column + step);
        let line = |line: &str| [if line.is_empty() { "" } else { &indentation }, line, self.ending].concat();
        Spelled { head, body: text.split_terminator('\n').map(line).collect() }
    }

    /// A value on one line.
    pub(super) fn inline(&self, value: &Value, like: Form, in_flow: bool) -> String {
        let nested = |value| self.inline(value, Form::Plain, true);
        match value {
            Value::String(text) if self.style.quotes_all_text && like == Form::Plain => double_quoted(text),
            Value::String(text) => self.text(text, like, in_flow),
            Value::Array(elements) => {
                format!("[{}]", elements.iter().map(nested).collect::<Vec<_>>().join(", "))
            }
            Value::Object(members) => {
                let entries = members.iter().map(|(key, value)| self.flow_entry(key, value));
                format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
            }
            _ => value.to_string(),
        }
    }

    pub(super) fn flow_entry(&self, key: &str, value: &Value) -> String {
        format!("{}: {}", self.key(key, true), self.inline(value, Form::Plain, true))
    }

    fn key(&self, key: &str, in_flow: bool) -> String {
        self.text(key, Form::Plain, in_flow)
    }

    fn text(&self, text: &str, like: Form, in_flow: bool) -> String {
        let prefers_single = like == Form::SingleQuoted || (text.contains('"') && !text.contains('\''));
        if like == Form::DoubleQuoted || text.contains(|c| c == '\n' || needs_escape(c)) {
            double_quoted(text)
        } else if like != Form::SingleQuoted && self.fits_plain(text, in_flow) {
            text.to_owned()
        } else if prefers_single {
            format!("'{}'", text.replace('\'', "''"))
        } else {
            double_quoted(text)
        }
    }

    fn fits_plain(&self, text: &str, in_flow: bool) -> bool {
        let opens_syntax = text.starts_with(|first| " ,[]{}#&*!|>'\"%@`".contains(first))
            || ["-", "?", "<<"].contains(&text)
            || ["- ", "? ", "---", "..."].iter().any(|start| text.starts_with(start));
        let holds_syntax = text.contains(": ")
            || text.contains(" #")
            || text.contains('\t')
            || text.ends_with([' ', ':'])
            || (in_flow && (text.contains([',', '[', ']', '{', '}']) || text.starts_with([':', '?'])));
        // YAML 1.1 also has dates, which start with a digit.
        let could_be_date =
            self.schema == Schema::Legacy && text.starts_with(|first: char| first.is_ascii_digit());
        !opens_syntax && !holds_syntax && !could_be_date && self.schema.resolve(text).is_none()
    }
}

/// Whether a block scalar is wanted for `text`, and holds it. Readers disagree on lines of only
/// spaces at either end of one.
fn fits_lines(text: &str, like: Form) -> bool {
    let inner = text.trim_matches('\n');
    let is_filled = |line: Option<&str>| line.is_some_and(|line| !line.trim().is_empty());
    (text.contains('\n') || matches!(like, Form::Lines { .. }))
        && !text.contains(needs_escape)
        && is_filled(inner.split('\n').next())
        && is_filled(inner.rsplit('\n').next())
}

fn needs_escape(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t'))
        || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn double_quoted(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            _ if needs_escape(c) => drop(write!(quoted, "\\u{:04x}", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    quoted.push('"');
    quoted
}
