//! The texts of a file's model, and what Bruno does with each.

use std::fmt::Write;

use serde_json::Value;

use super::mentions::{self, Mention};
use crate::bruno::model::schema::is_file_path_member;
use crate::bruno::model::view::{Row, is_enabled, mode_of, text};

/// One text in a model.
#[derive(Clone, Debug)]
pub(crate) struct Field<'a> {
    /// Its JSON pointer.
    pub(crate) pointer: String,
    pub(crate) text: &'a str,
    pub(crate) role: Role,
    /// False in a disabled row, the body or auth of another mode, an example and the like.
    pub(crate) is_live: bool,
}

/// How a text can mention a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// `{{name}}` is filled in.
    Template,
    /// The same, in JSON from which comments are removed first.
    CommentedJson,
    /// The same, in a variable's value, so only if that variable is used.
    VariableValue,
    /// The same, in an assertion's operand, which is then a JavaScript template literal.
    Operand,
    /// JavaScript.
    Script,
    /// A JavaScript expression in which variables are also plain identifiers.
    Expression,
    /// The name of a variable's row.
    DefinedName,
    /// The name of a post-response row.
    SetName,
    /// Names, tags and documentation.
    Prose,
}

impl Role {
    /// Whether the text is run as JavaScript.
    pub(crate) fn is_code(self) -> bool {
        matches!(self, Self::Script | Self::Expression | Self::Operand)
    }
}

impl<'a> Field<'a> {
    /// A text that is in no model.
    pub(crate) fn alone(text: &'a str, role: Role) -> Self {
        Self { pointer: String::new(), text, role, is_live: true }
    }

    /// The variables that the text mentions, in order.
    pub(crate) fn mentions(&self) -> Vec<Mention<'a>> {
        mentions::find(self.role, self.text)
    }

    /// Whether it is code that can reach variables without spelling out their names.
    pub(crate) fn computed_access(&self) -> Vec<mentions::Computed> {
        if self.role.is_code() { mentions::computed(self.text) } else { Vec::new() }
    }

    /// The name of the member that holds the text.
    pub(crate) fn key(&self) -> &str {
        self.pointer.rsplit_once('/').map_or("", |(_, key)| key)
    }

    /// The object or list in `model` that holds the text.
    pub(crate) fn holder<'m>(&self, model: &'m Value) -> &'m Value {
        let parent = self.pointer.rsplit_once('/').map_or("", |(parent, _)| parent);
        model.pointer(parent).unwrap_or(&Value::Null)
    }

    /// The name of the row whose value the text is.
    pub(crate) fn row_name<'m>(&self, model: &'m Value) -> Option<&'m str> {
        if self.key() == "value" { self.holder(model)["name"].as_str() } else { None }
    }

    /// Whether the text is the value of an API key.
    pub(crate) fn is_api_key(&self) -> bool {
        self.pointer.ends_with("/auth/apikey/value")
    }

    /// Whether Bruno takes the text as the path of a file.
    pub(crate) fn names_a_file(&self, model: &Value) -> bool {
        if let Some(rest) = self.pointer.strip_prefix("/request/body/multipartForm/") {
            let (index, member) = rest.split_once('/').unwrap_or_default();
            let row = model.pointer(&format!("/request/body/multipartForm/{index}"));
            return member.starts_with("value") && row.is_some_and(|row| Row::new(row).is_file());
        }
        match self.key() {
            _ if self.role != Role::Template => false,
            "privateKey" => self.holder(model)["privateKeyType"] == "file",
            // A certificate has the paths of both types, and uses those of its own.
            key if is_file_path_member(key) => {
                (key == "pfxFilePath") == (text(&self.holder(model)["type"]) == "pfx")
            }
            _ => false,
        }
    }
}

/// Every text of the model of a request, folder, collection or environment, except keywords such
/// as modes and types.
pub(crate) fn fields(model: &Value) -> Vec<Field<'_>> {
    let mut walk = Walk { pointer: String::new(), found: Vec::new() };
    walk.members(model, |walk, key, member| match key {
        "request" => walk.request(member),
        "variables" => walk.variables(member, Role::DefinedName, Role::VariableValue),
        "externalSecrets" => walk.members(member, |walk, key, rows| {
            if key == "variables" {
                walk.variables(rows, Role::DefinedName, Role::Prose);
            }
        }),
        "config" => walk.members(member, |walk, key, member| match key {
            "proxy" => walk.all(member, Role::Template, is_enabled(member) && member["inherit"] != true),
            "clientCertificates" => walk.all(member, Role::Template, true),
            "protobuf" => walk.all(member, Role::Prose, false),
            "presets" => walk.all(member, Role::Template, false),
            _ => {}
        }),
        "examples" => walk.all(member, Role::Template, false),
        "app" => walk.all(member, Role::Script, false),
        "name" | "tags" | "description" | "docs" | "meta" => walk.all(member, Role::Prose, false),
        _ => {}
    });
    walk.found
}

/// Gives each text of `model` what `change` makes of it, if anything.
pub(crate) fn rewrite_fields(
    model: &mut Value,
    mut change: impl FnMut(&Value, &Field<'_>) -> Option<String>,
) {
    let changed: Vec<_> =
        fields(model).iter().filter_map(|it| Some((it.pointer.clone(), change(model, it)?))).collect();
    for (pointer, text) in changed {
        if let Some(place) = model.pointer_mut(&pointer) {
            *place = text.into();
        }
    }
}

/// Whether `bru` leaves the braces in the text at `pointer`, where anyone would expect them filled.
pub(crate) fn is_sent_unfilled(pointer: &str) -> bool {
    let steps: Vec<&str> = pointer.split('/').collect();
    matches!(
        steps.as_slice(),
        ["", "request", "body", "formUrlEncoded" | "multipartForm", _, "name"]
            | ["", "request", "body", "multipartForm", _, "contentType"]
            | ["", "request", "body", "file", _, "filePath"]
    )
}

struct Walk<'a> {
    pointer: String,
    found: Vec<Field<'a>>,
}

impl<'a> Walk<'a> {
    fn request(&mut self, request: &'a Value) {
        self.members(request, |walk, key, member| match key {
            "url" | "headers" | "protoPath" => walk.all(member, Role::Template, true),
            // Query rows only mirror the URL, which is what is sent.
            "params" => {
                walk.elements(member, |walk, row| walk.all(row, Role::Template, Row::new(row).is_path()))
            }
            "auth" => walk.members(member, |walk, mode, settings| {
                if mode != "mode" {
                    walk.all(settings, Role::Template, member["mode"] == mode_of(mode));
                }
            }),
            "body" => walk.members(member, |walk, mode, body| {
                let is_live = member["mode"] == mode;
                match mode {
                    "mode" => {}
                    "json" => walk.all(body, Role::CommentedJson, is_live),
                    // Every message is sent, whichever of them is selected in Desktop.
                    "ws" => walk.elements(body, |walk, message| walk.all(message, Role::Template, is_live)),
                    _ => walk.all(body, Role::Template, is_live),
                }
            }),
            "vars" => walk.members(member, |walk, phase, rows| match phase {
                "req" => walk.variables(rows, Role::DefinedName, Role::VariableValue),
                _ => walk.variables(rows, Role::SetName, Role::Expression),
            }),
            "assertions" => walk.variables(member, Role::Expression, Role::Operand),
            "script" | "tests" => walk.all(member, Role::Script, true),
            "docs" => walk.all(member, Role::Prose, false),
            _ => {}
        });
    }

    /// Rows whose name and value have different roles.
    fn variables(&mut self, rows: &'a Value, name: Role, value: Role) {
        self.elements(rows, |walk, row| {
            walk.members(row, |walk, key, member| match key {
                "name" => walk.all(member, name, is_enabled(row)),
                "value" => walk.data(member, value, is_enabled(row)),
                "description" => walk.all(member, Role::Prose, false),
                _ => {}
            });
        });
    }

    /// Every text in a part of the model.
    fn all(&mut self, value: &'a Value, role: Role, is_live: bool) {
        match value {
            Value::Array(_) => self.elements(value, |walk, element| {
                let is_chosen = is_enabled(element) && element["selected"] != false;
                walk.all(element, role, is_live && is_chosen);
            }),
            Value::Object(_) => self.members(value, |walk, key, member| match key {
                "type" | "mode" | "annotations" => {}
                "description" => walk.all(member, Role::Prose, false),
                _ => walk.all(member, role, is_live),
            }),
            _ => self.data(value, role, is_live),
        }
    }

    /// Every text in the user's own data, where no key has a meaning.
    fn data(&mut self, value: &'a Value, role: Role, is_live: bool) {
        match value {
            Value::String(text) => {
                self.found.push(Field { pointer: self.pointer.clone(), text, role, is_live })
            }
            Value::Array(_) => self.elements(value, |walk, element| walk.data(element, role, is_live)),
            _ => self.members(value, |walk, _, member| walk.data(member, role, is_live)),
        }
    }

    fn members(&mut self, object: &'a Value, mut visit: impl FnMut(&mut Self, &'a str, &'a Value)) {
        let length = self.pointer.len();
        for (key, member) in object.as_object().into_iter().flatten() {
            self.pointer.push('/');
            if key.contains(['~', '/']) {
                self.pointer.push_str(&key.replace('~', "~0").replace('/', "~1"));
            } else {
                self.pointer.push_str(key);
            }
            visit(self, key, member);
            self.pointer.truncate(length);
        }
    }

    fn elements(&mut self, list: &'a Value, mut visit: impl FnMut(&mut Self, &'a Value)) {
        let length = self.pointer.len();
        for (index, element) in list.as_array().into_iter().flatten().enumerate() {
            let _ = write!(self.pointer, "/{index}");
            visit(self, element);
            self.pointer.truncate(length);
        }
    }
}
