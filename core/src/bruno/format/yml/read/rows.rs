//! The lists that several kinds of file have: headers, parameters, variables, scripts and bodies.

use serde_json::Value;

use super::part::{Member, Part};
use super::{Reader, is_falsy};
use crate::bruno::format::yml::vocabulary::{self, BODY_MODES, DATA_TYPES, Names};
use crate::text::javascript;
use crate::text::yaml::Node;

impl Reader {
    pub(super) fn headers<'a>(&mut self, list: Node<'a>) -> Part<'a> {
        self.rows(list, |reader, row| {
            reader.require_object(row);
            let description = reader.description(row.get("description"));
            Some(reader.row(row, description, None))
        })
    }

    pub(super) fn metadata<'a>(&mut self, list: Node<'a>) -> Part<'a> {
        self.rows(list, |reader, row| {
            let description = reader.filled_description(row.get("description"), is_falsy);
            Some(reader.row(row, description, None))
        })
    }

    pub(super) fn params<'a>(&mut self, list: Node<'a>) -> Part<'a> {
        self.rows(list, |reader, row| {
            let description = reader.row_description(row);
            Some(reader.row(row, description, Some(("type", Part::raw(row.get("type"))))))
        })
    }

    fn row<'a>(&mut self, row: Node<'a>, description: Part<'a>, extra: Option<Member<'a>>) -> Part<'a> {
        if row.is_truthy() && !row.get("name").exists() {
            self.remarks
                .misread(row, "A row of `{}` has no `name`. Write it as `- name:` with `value:` below.");
        }
        let first = [("name", self.text(row.get("name"))), ("value", self.text(row.get("value")))];
        let last = [("enabled", self.enabled(row)), ("description", description)];
        Part::object(row, first.into_iter().chain(extra).chain(last))
    }

    pub(super) fn row_description<'a>(&mut self, row: Node<'a>) -> Part<'a> {
        self.filled_description(row.get("description"), Node::is_nothing)
    }

    /// The variables that `section` sets before the request and, if `has_actions`, after the response.
    pub(super) fn vars<'a>(&mut self, section: Node<'a>, has_actions: bool) -> Part<'a> {
        let before = self.rows(section.get("variables"), |reader, row| {
            let [value, data_type] = reader.variable_value(row.get("value"));
            let name = reader.text(row.get("name"));
            Some(reader.variable(row, [("name", name), value, data_type]))
        });
        let actions = section.get("actions");
        let after = match has_actions {
            true => self.rows(actions, Self::action),
            false => self.ignored(actions),
        };
        Part::object(section.get("variables"), [("req", before), ("res", after)])
    }

    fn action<'a>(&mut self, row: Node<'a>) -> Option<Part<'a>> {
        if row.get("type").as_str() != Some("set-variable")
            || row.get("phase").as_str() != Some("after-response")
        {
            self.remarks
                .misread(row, "Bruno ignores an action unless it is `set-variable` in `after-response`.");
            return None;
        }
        let name = self.text(row.get("variable").get("name"));
        let value = self.text(row.get("selector").get("expression"));
        Some(self.variable(row, [("name", name), ("value", value)]))
    }

    fn variable<'a>(&mut self, row: Node<'a>, first: impl IntoIterator<Item = Member<'a>>) -> Part<'a> {
        let last = [
            ("enabled", self.enabled(row)),
            ("local", Part::flag(row, false)),
            ("description", self.description(row.get("description"))),
        ];
        Part::object(row, first.into_iter().chain(last))
    }

    /// Notes a list that this type of request does not have.
    pub(super) fn ignored<'a>(&mut self, list: Node<'a>) -> Part<'a> {
        if list.elements().next().is_some() {
            self.remarks.misread(list, "Bruno ignores `{}` in this type of request.");
        }
        Part::absent(list)
    }

    /// A variable's `value` and `dataType`.
    pub(super) fn variable_value<'a>(&mut self, value: Node<'a>) -> [Member<'a>; 2] {
        let (declared, data) = (value.get("type"), value.get("data"));
        if !declared.exists() || !data.exists() {
            return [("value", self.text(value)), ("dataType", Part::absent(value))];
        }
        self.remarks
            .too_new(value, "A typed value needs Bruno 4.0 or newer; 3.4.2 reads \"[object Object]\".");
        let as_text = self.text(data);
        let Some(data_type) = DATA_TYPES.into_iter().find(|name| declared.as_str() == Some(name)) else {
            return [("value", as_text), ("dataType", Part::absent(declared))];
        };
        let typed = typed_value(data_type, &data.to_text());
        if typed.as_ref().is_some_and(javascript::may_be_rounded) {
            self.remarks
                .misread(data, "Bruno rounds a number this long. Store it as text to keep every digit.");
        }
        let value = typed.map_or(as_text, |typed| Part::computed(data, typed));
        [("value", value), ("dataType", Part::word(declared, data_type))]
    }

    pub(super) fn assertions<'a>(&mut self, list: Node<'a>) -> Part<'a> {
        self.rows(list, |reader, row| {
            let (operator, operand) = (row.get("operator"), row.get("value"));
            let mut value = reader.text(operator);
            reader.text(operand);
            if !operand.is_nothing() {
                let word = match operator.is_nothing() {
                    true if operator.exists() => "null".into(),
                    true => "undefined".into(),
                    false => operator.to_text(),
                };
                if operator.is_nothing() {
                    reader
                        .remarks
                        .misread(row, "This assertion has no `operator`, which spoils its value. Add one.");
                }
                value = Part::computed(operand, format!("{word} {}", operand.to_text()));
            }
            let members = [
                ("name", reader.text(row.get("expression"))),
                ("value", value),
                ("enabled", reader.enabled(row)),
                ("description", reader.row_description(row)),
            ];
            Some(Part::object(row, members))
        })
    }

    /// The model's `script` and `tests`. Of several scripts of one type, the last one counts.
    pub(super) fn scripts<'a>(&mut self, list: Node<'a>, types: Names) -> [Member<'a>; 2] {
        let mut found: Vec<Member<'a>> = Vec::new();
        if list.is_truthy() && !list.is_list() {
            self.remarks
                .misread(list, "Bruno ignores `{}` because it is not a list. Start each with `- type:`.");
        }
        for script in list.elements() {
            let (declared, code) = (script.get("type"), script.get("code"));
            if script.is_nothing() {
                self.fail(script, "`scripts` has an empty row".to_owned());
            }
            if !code.is_truthy() {
                continue;
            }
            let tests = declared.as_str().filter(|name| *name == "tests").map(|_| "tests");
            let Some(name) = vocabulary::in_model(types, declared.as_str()).or(tests) else {
                self.remarks.misread(declared, "Bruno does not run a script of this `type` here.");
                continue;
            };
            if declared.as_str().is_some_and(|name| name.starts_with("grpc:")) {
                self.remarks.too_new(declared, "A gRPC script needs Bruno 4.3; 3.4.2 and 4.0 ignore it.");
            }
            if let Some(earlier) = found.iter().position(|(earlier, _)| *earlier == name) {
                found.remove(earlier);
                self.remarks
                    .misread(script, "This script hides an earlier one of its type, which Bruno never runs.");
            }
            found.push((name, self.given(code)));
        }
        let tests = found.iter().position(|(name, _)| *name == "tests").map(|tests| found.remove(tests));
        [("script", Part::object(list, found)), tests.unwrap_or(("tests", Part::absent(list)))]
    }

    pub(super) fn body<'a>(&mut self, body: Node<'a>) -> Part<'a> {
        let (declared, data) = (body.get("type"), body.get("data"));
        let Some(mode) = vocabulary::in_model(BODY_MODES, declared.as_str()) else {
            if body.is_truthy() && body.as_str().or(declared.as_str()) != Some("none") {
                self.remarks
                    .misread(body, "Bruno sends no body, because `body` has no `type` that it knows.");
            }
            return Part::object(body, [("mode", Part::word(declared, "none"))]);
        };
        let content = match mode {
            "formUrlEncoded" => self.strict_rows(data, |reader, row| {
                let description = reader.row_description(row);
                Some(reader.row(row, description, None))
            }),
            "multipartForm" => self.strict_rows(data, |reader, row| Some(reader.multipart_field(row))),
            "file" => self.strict_rows(data, |reader, row| Some(reader.body_file(row))),
            _ => self.given(data),
        };
        Part::object(body, [("mode", Part::word(declared, mode)), (mode, content)])
    }

    fn multipart_field<'a>(&mut self, row: Node<'a>) -> Part<'a> {
        let (declared, value) = (row.get("type"), row.get("value"));
        let members = [
            ("type", Part::raw(declared)),
            ("name", self.text(row.get("name"))),
            ("value", if declared.as_str() == Some("file") { Part::truthy(value) } else { self.text(value) }),
            ("contentType", self.given(row.get("contentType"))),
            ("enabled", self.enabled(row)),
            ("description", self.row_description(row)),
        ];
        Part::object(row, members)
    }

    fn body_file<'a>(&mut self, row: Node<'a>) -> Part<'a> {
        let selected = row.get("selected");
        let members = [
            ("filePath", self.given(row.get("filePath"))),
            ("contentType", self.given(row.get("contentType"))),
            (
                "selected",
                if selected.is_nothing() { Part::flag(selected, false) } else { Part::raw(selected) },
            ),
            ("description", self.filled_description(row.get("description"), is_falsy)),
        ];
        Part::object(row, members)
    }
}

/// What Bruno makes of the `text` of a variable with a data type, unless it leaves it as text.
pub(in crate::bruno::format::yml) fn typed_value(data_type: &str, text: &str) -> Option<Value> {
    let trimmed = javascript::trim(text);
    match data_type {
        "number" if !trimmed.is_empty() => Some(javascript::parse_number(trimmed))
            .filter(|number| !number.is_nan())
            .map(javascript::number_to_json),
        "boolean" => text.parse().ok().map(Value::Bool),
        "object" if trimmed.starts_with(['{', '[']) => {
            let mut object = serde_json::from_str(trimmed).ok()?;
            javascript::round_numbers(&mut object);
            Some(object)
        }
        _ => None,
    }
}
