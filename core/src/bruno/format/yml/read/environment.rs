//! Environment files.

use super::Reader;
use super::part::Part;
use crate::bruno::format::is_environment_name;
use crate::bruno::model::schema::secret_locator;
use crate::text::javascript;
use crate::text::yaml::Node;

impl Reader {
    pub(super) fn environment<'a>(&mut self, root: Node<'a>) -> Part<'a> {
        let members = [
            ("name", self.text_or(root.get("name"), "Untitled Environment")),
            ("extends", self.extends(root.get("extends"))),
            ("color", self.given(root.get("color"))),
            (
                "variables",
                self.rows(root.get("variables"), |reader, row| Some(reader.environment_variable(row))),
            ),
            ("externalSecrets", self.external_secrets(root.get("externalSecrets"))),
        ];
        Part::object(root, members)
    }

    fn environment_variable<'a>(&mut self, row: Node<'a>) -> Part<'a> {
        self.require_object(row);
        let (secret, value, declared) = (row.get("secret"), row.get("value"), row.get("type"));
        let is_secret = secret.as_bool() == Some(true);
        let [value, data_type] = if is_secret {
            if value.is_truthy() {
                self.remarks.misread(
                    value,
                    "Bruno ignores the `value` of a secret, but it is in this file. Remove it.",
                );
            }
            let is_typed = !matches!(declared.as_str(), Some("string" | "null"));
            [("value", Part::absent(row)), ("dataType", Part::truthy(declared).only_if(is_typed))]
        } else {
            if secret.is_truthy() {
                self.remarks
                    .misread(secret, "Only `secret: true` makes a secret, so Bruno takes this as plain.");
            }
            self.variable_value(value)
        };
        let members = [
            ("name", self.text(row.get("name"))),
            value,
            ("type", Part::word(row, "text")),
            ("enabled", self.enabled(row)),
            ("secret", Part::flag(secret, is_secret)),
            data_type,
            ("description", self.description(row.get("description"))),
        ];
        Part::object(row, members)
    }

    fn extends<'a>(&mut self, extends: Node<'a>) -> Part<'a> {
        self.remarks.since_4_3(extends);
        let name = |node: Node<'a>| {
            let name = javascript::trim(node.as_str()?);
            is_environment_name(name).then(|| Part::computed(node, name))
        };
        let names = match extends.is_list() {
            true => extends
                .elements()
                .map(name)
                .collect::<Option<Vec<_>>>()
                .map(|names| Part::list(extends, names)),
            false => name(extends),
        };
        names.unwrap_or_else(|| {
            if extends.is_truthy() {
                self.remarks
                    .misread(extends, "Bruno ignores `extends` unless it is text that can name a file.");
            }
            Part::absent(extends)
        })
    }

    fn external_secrets<'a>(&mut self, secrets: Node<'a>) -> Part<'a> {
        self.remarks.since_4_0(secrets);
        let (provider, list) = (secrets.get("type"), secrets.get("variables"));
        let Some(locator) = secret_locator(&provider.to_text()) else {
            if secrets.is_truthy() {
                self.remarks
                    .misread(secrets, "Bruno ignores `externalSecrets` without a `type` that it knows.");
            }
            return Part::absent(secrets);
        };
        let variables = list.elements().filter(|row| row.get("name").is_truthy()).map(|row| {
            let name = self.text(row.get("name"));
            Part::object(
                row,
                [("name", name), ("enabled", self.enabled(row)), (locator, self.text(row.get(locator)))],
            )
        });
        Part::object(secrets, [("type", Part::text(provider)), ("variables", Part::list(list, variables))])
    }
}
