//! The rules that keep an edit of an environment from stranding or exposing a secret.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::{Editor, Subject};
use crate::bruno::format::Document;
use crate::bruno::model::patch::apply_patch;
use crate::bruno::model::view::{EnvironmentView, Row};
use crate::bruno::model::{FileKind, Format, prune};
use crate::ports::storage::Limit;
use crate::text::marks::MASKED;
use crate::{Error, RelPath, Result};

/// A shorter value would match all over a file, so only its own row is hidden.
const SHORTEST_SOUGHT: usize = 4;

impl Editor<'_> {
    /// The model `before`, of the environment `name`, with a caller's patch applied. A patch may
    /// declare a secret and enable, disable or describe one; the rest needs the keychain.
    pub(crate) fn patch_environment(
        &mut self,
        name: &str,
        before: &Value,
        patch: &Map<String, Value>,
    ) -> Result<Value> {
        let mut patch = patch.clone();
        // What get_environment adds to a row is taken back without complaint.
        let given: Vec<&mut Value> = match patch.get_mut("variables") {
            Some(Value::Array(list)) => list.iter_mut().collect(),
            Some(Value::Object(by_name)) => by_name.values_mut().collect(),
            _ => Vec::new(),
        };
        for row in given.into_iter().filter_map(Value::as_object_mut) {
            // `hosts` without `present` is an attempt to bind, which the schema refuses.
            if row.shift_remove("present").is_some() {
                row.shift_remove("hosts");
            }
        }
        let format = self.collection.format;
        let mut after = apply_patch(format, FileKind::Environment, before, &patch, &mut self.warnings)?;
        prune(&mut after);
        self.check_secrets(name, EnvironmentView::new(before), EnvironmentView::new(&after))?;
        Ok(after)
    }

    /// Plans to write `after` in place of `before`. The diff shows neither `secret` nor the plain
    /// value of a variable that is, or may have become, a secret.
    pub(crate) fn put_environment(
        &mut self,
        path: &RelPath,
        before: &Document,
        after: &Document,
        secret: Option<&str>,
    ) -> Result<Subject> {
        self.warnings.extend(after.warnings_since(before));
        self.put(path, after.text())?;
        // Among several changes to one file, the diff starts from what was there before them all.
        let original = match self.transaction.original(&self.collection.at(path), Limit::NONE)? {
            Some(bytes) if bytes != before.text().as_bytes() => self.parse(path, &bytes).ok(),
            _ => None,
        };
        let before = original.as_ref().unwrap_or(before);
        if secret.is_some() {
            self.plain_secrets.extend(values_made_secret(before, after));
        }
        self.hide_secret_rows(before, after, secret);
        Ok(Subject::File(path.clone()))
    }

    pub(crate) fn hide_secret_rows(&mut self, before: &Document, after: &Document, secret: Option<&str>) {
        let mut hidden =
            HiddenRows::between(EnvironmentView::new(before.model()), EnvironmentView::new(after.model()));
        hidden.values.extend(secret.map(str::to_owned).into_iter().chain(ignored_values(before)));
        if !hidden.values.is_empty() {
            // With no diff at all, nothing can show.
            let shown = hidden.text_of(before).zip(hidden.text_of(after)).unwrap_or_default();
            self.stand_ins.entry(before.text().to_owned()).or_insert(shown.0);
            self.stand_ins.entry(after.text().to_owned()).or_insert(shown.1);
        }
    }

    fn check_secrets(
        &mut self,
        environment: &str,
        before: EnvironmentView<'_>,
        after: EnvironmentView<'_>,
    ) -> Result<()> {
        let old_rows: HashSet<Row<'_>> = before.variables().iter().collect();
        if after.variables().iter().any(|row| row.name().trim().is_empty() && !old_rows.contains(&row)) {
            return Err(Error::invalid("A variable has no name.", "Give every variable a name."));
        }
        let [old, new]: [HashSet<&str>; 2] =
            [before, after].map(|view| view.secret_names().into_iter().collect());
        if let Some(lost) = before.secret_names().into_iter().find(|secret| !new.contains(secret)) {
            return Err(Error::invalid(
                format!(
                    "The change would remove or rename the secret {lost:?} and strand its value in the keychain."
                ),
                "Use delete_secret or rename_secret. A whole list of variables must keep the secret rows.",
            ));
        }
        let old_names: HashSet<&str> = before.variables().iter().map(Row::name).collect();
        for row in after.variables().iter().filter(|row| new.contains(row.name())) {
            let was_plain = !old.contains(row.name()) && old_names.contains(row.name());
            let brings_value =
                if row.is_secret() { row.spelled_value().is_some() } else { !old_rows.contains(&row) };
            if was_plain || brings_value {
                return Err(self.collection.secret(environment, row.name()).needs_set_secret(was_plain));
            }
        }
        for secret in after.secret_names().into_iter().filter(|secret| !old.contains(secret)) {
            let command = self.collection.secret(environment, secret).set_command();
            self.warnings
                .push(format!("To give the secret {secret:?} its value, ask the user to run: {command}"));
        }
        Ok(())
    }
}

/// The values of the plain rows that gave way to a secret.
fn values_made_secret(before: &Document, after: &Document) -> Vec<String> {
    let kept: HashSet<Row<'_>> = EnvironmentView::new(after.model()).variables().iter().collect();
    let gone = EnvironmentView::new(before.model()).variables().iter().filter(|row| !kept.contains(row));
    gone.filter_map(Row::spelled_value).collect()
}

/// The values that someone typed into secret rows of a YAML file. Bruno ignores them, so they are
/// in no model until the rows lose their mark.
fn ignored_values(document: &Document) -> Vec<String> {
    let secrets: HashSet<&str> = EnvironmentView::new(document.model()).secret_names().into_iter().collect();
    if document.format() != Format::Yml || secrets.is_empty() {
        return Vec::new();
    }
    let unmarked = document.text().replace("secret:", "marked:");
    let Ok(unmarked) = Document::parse(Format::Yml, FileKind::Environment, "", unmarked.as_bytes()) else {
        return Vec::new();
    };
    let rows = EnvironmentView::new(unmarked.model()).variables().iter();
    rows.filter(|row| secrets.contains(row.name())).filter_map(Row::spelled_value).collect()
}

/// What a diff must not show.
struct HiddenRows<'a> {
    names: HashSet<&'a str>,
    values: Vec<String>,
}

impl<'a> HiddenRows<'a> {
    fn between(before: EnvironmentView<'a>, after: EnvironmentView<'a>) -> Self {
        let mut names: HashSet<&str> = before.secret_names().into_iter().collect();
        let known = names.len();
        names.extend(after.secret_names());
        if names.len() > known {
            // A variable that goes as a secret comes may be the same one under another name.
            let remaining: HashSet<&str> = after.variables().iter().map(Row::name).collect();
            names.extend(before.variables().iter().map(Row::name).filter(|name| !remaining.contains(name)));
        }
        let rows = before.variables().iter().chain(after.variables().iter());
        let values = rows.filter(|row| names.contains(row.name())).filter_map(Row::spelled_value).collect();
        Self { names, values }
    }

    /// Rows are masked through the model, which knows every spelling of a value, and then the text
    /// is searched for copies in comments.
    fn text_of(&self, document: &Document) -> Option<String> {
        let view = EnvironmentView::new(document.model());
        let sought = || self.values.iter().filter(|value| value.len() >= SHORTEST_SOUGHT);
        let mut rows = view.variables().to_vec();
        for (row, masked) in view.variables().iter().zip(&mut rows) {
            if let Some(text) = row.spelled_value()
                && (self.names.contains(row.name()) || sought().any(|value| text.contains(value)))
            {
                masked["value"] = MASKED.into();
            }
        }
        let mut text = document.edit(&view.with_variables(rows)).ok()?.text().to_owned();
        for line in self.values.iter().flat_map(|value| value.lines()).map(str::trim) {
            if line.len() >= SHORTEST_SOUGHT {
                text = text.replace(line, MASKED);
            }
        }
        Some(text)
    }
}
