//! The rules that keep an edit of an environment from stranding or exposing a secret.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::Owner;
use super::file::EnvironmentFile;
use super::rows::{is_secret, name_of, rows, secret_names, with_rows};
use crate::bruno::collection::{Editing, Subject};
use crate::bruno::format::{FileKind, Format, prune};
use crate::bruno::model::mask::MASK;
use crate::bruno::model::{Document, apply_patch};
use crate::ports::storage::Limit;
use crate::{Error, Result};

/// A shorter value would match all over a file, so only its own row is hidden.
const SHORTEST_SOUGHT: usize = 4;

impl Owner {
    /// The model `before`, of the environment `name`, with a caller's patch applied. A patch may
    /// declare a secret and enable, disable or describe one; the rest needs the keychain.
    pub(super) fn patched(
        &self,
        name: &str,
        before: &Value,
        patch: &Map<String, Value>,
        warnings: &mut Vec<String>,
    ) -> Result<Value> {
        let mut patch = patch.clone();
        // What get_environment adds to a row is taken back without complaint.
        let given: Vec<&mut Value> = match patch.get_mut("variables") {
            Some(Value::Array(list)) => list.iter_mut().collect(),
            Some(Value::Object(by_name)) => by_name.values_mut().collect(),
            _ => Vec::new(),
        };
        given.into_iter().filter_map(Value::as_object_mut).for_each(|row| drop(row.shift_remove("present")));
        let mut after = apply_patch(self.format, FileKind::Environment, before, &patch, warnings)?;
        prune(&mut after);
        self.check_secrets(name, before, &after, warnings)?;
        Ok(after)
    }

    fn check_secrets(
        &self,
        name: &str,
        before: &Value,
        after: &Value,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        if rows(after).iter().any(|row| name_of(row).trim().is_empty() && !rows(before).contains(row)) {
            return Err(Error::invalid("A variable has no name.", "Give every variable a name."));
        }
        let (old, new) = (secret_names(before), secret_names(after));
        if let Some(lost) = old.iter().find(|secret| !new.contains(secret)) {
            return Err(Error::invalid(
                format!(
                    "The change would remove or rename the secret {lost:?} and strand its value in the keychain."
                ),
                "Use delete_secret or rename_secret. A whole list of variables must keep the secret rows.",
            ));
        }
        for secret in new {
            let named = |model| rows(model).iter().filter(|row| name_of(row) == secret);
            let was_plain = !old.contains(&secret) && named(before).next().is_some();
            let is_new_plain = |row: &Value| !is_secret(row) && !named(before).any(|old| old == row);
            if was_plain
                || named(after).any(|row| is_new_plain(row) || (is_secret(row) && !row["value"].is_null()))
            {
                return Err(self.needs_set_secret(name, secret, was_plain));
            }
            if !old.contains(&secret) {
                let command = self.secret(name, secret).set_command();
                warnings
                    .push(format!("To give the secret {secret:?} its value, ask the user to run: {command}"));
            }
        }
        Ok(())
    }

    pub(super) fn needs_set_secret(&self, environment: &str, name: &str, is_plain: bool) -> Error {
        let message = match is_plain {
            true => {
                format!("{name:?} is a plain variable, and becomes a secret only together with its value.")
            }
            false => format!("{name:?} is a secret, so its value does not belong in a file."),
        };
        let command = self.secret(environment, name).set_command();
        Error::invalid(
            message,
            format!("Use set_secret, or keep the value from the model by having the user run: {command}"),
        )
    }
}

impl EnvironmentFile {
    /// Plans to write `after` in place of `before`. The diff shows neither `secret` nor the plain
    /// value of a variable that is, or may have become, a secret.
    pub(super) fn save(
        &self,
        editing: &mut Editing<'_, '_>,
        before: &Document,
        after: &Document,
        secret: Option<&str>,
    ) -> Result<Subject> {
        editing.warnings.extend(after.warnings_since(before));
        editing.put(&self.path, after.text())?;
        // Among several changes to one file, the diff starts from what was there before them all.
        let original = editing.transaction.original(&editing.collection.at(&self.path), Limit::NONE)?;
        let original = (original.filter(|bytes| **bytes != before.text().as_bytes()))
            .and_then(|bytes| Document::parse(self.format, FileKind::Environment, &self.path, &bytes).ok());
        let before = original.as_ref().unwrap_or(before);
        let mut hidden = Hidden::between(before.model(), after.model());
        hidden.values.extend(secret.map(str::to_owned).into_iter().chain(self.ignored_values(before)));
        if !hidden.values.is_empty() {
            // With no diff at all, nothing can show.
            let shown = hidden.text_of(before).zip(hidden.text_of(after)).unwrap_or_default();
            editing.show_as(before.text(), shown.0);
            editing.show_as(after.text(), shown.1);
        }
        Ok(self.subject())
    }

    /// The values that someone typed into secret rows of a YAML file. Bruno ignores them, so they
    /// are in no model until the rows lose their mark.
    fn ignored_values(&self, document: &Document) -> Vec<String> {
        let secrets = secret_names(document.model());
        if self.format != Format::Yml || secrets.is_empty() {
            return Vec::new();
        }
        let unmarked = document.text().replace("secret:", "marked:");
        let Ok(unmarked) =
            Document::parse(self.format, FileKind::Environment, &self.path, unmarked.as_bytes())
        else {
            return Vec::new();
        };
        rows(unmarked.model())
            .iter()
            .filter(|row| secrets.contains(&name_of(row)))
            .filter_map(text_of_value)
            .collect()
    }
}

/// What a diff must not show.
struct Hidden<'a> {
    names: HashSet<&'a str>,
    values: Vec<String>,
}

impl<'a> Hidden<'a> {
    fn between(before: &'a Value, after: &'a Value) -> Self {
        let (old, new) = (secret_names(before), secret_names(after));
        let mut names: HashSet<&str> = old.iter().chain(&new).copied().collect();
        if new.iter().any(|name| !old.contains(name)) {
            // A variable that goes as a secret comes may be the same one under another name.
            let remaining: HashSet<&str> = rows(after).iter().map(name_of).collect();
            names.extend(rows(before).iter().map(name_of).filter(|name| !remaining.contains(name)));
        }
        let rows = rows(before).iter().chain(rows(after));
        let values = rows.filter(|row| names.contains(name_of(row))).filter_map(text_of_value);
        Self { values: values.collect(), names }
    }

    /// Rows are masked through the model, which knows every spelling of a value, and then the text
    /// is searched for copies in comments.
    fn text_of(&self, document: &Document) -> Option<String> {
        let sought = || self.values.iter().filter(|value| value.len() >= SHORTEST_SOUGHT);
        let mask = |row: &Value| {
            let mut row = row.clone();
            let is_hidden = |text: String| {
                self.names.contains(name_of(&row)) || sought().any(|value| text.contains(value))
            };
            if text_of_value(&row).is_some_and(is_hidden) {
                row["value"] = MASK.into();
            }
            row
        };
        let masked = with_rows(document.model(), rows(document.model()).iter().map(mask).collect());
        let text = document.edit(&masked).ok()?.text().to_owned();
        let lines = self.values.iter().flat_map(|value| value.lines()).map(str::trim);
        Some(
            lines
                .filter(|line| line.len() >= SHORTEST_SOUGHT)
                .fold(text, |text, line| text.replace(line, MASK)),
        )
    }
}

fn text_of_value(row: &Value) -> Option<String> {
    row.get("value").map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}
