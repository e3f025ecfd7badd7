//! `list_environments` and `get_environment`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::file::EnvironmentFile;
use super::owner::OwnerKind;
use super::rows::{is_secret, name_of, rows, secret_names};
use super::{Owner, Scope, SecretKey};
use crate::bruno::Bruno;
use crate::bruno::collection::page::Paging;
use crate::bruno::collection::{Editing, stem};
use crate::bruno::model::long_text;
use crate::revision::Revision;
use crate::{Call, RelPath, Result};

/// The most warnings of one sort in a reply.
const MOST_WARNINGS: usize = 5;

/// The input of [`Bruno::list_environments`].
#[derive(Deserialize, JsonSchema)]
pub struct ListEnvironments {
    #[serde(flatten)]
    scope: Scope,
    #[serde(flatten)]
    paging: Paging,
}

/// The input of [`Bruno::get_environment`].
#[derive(Deserialize, JsonSchema)]
pub struct GetEnvironment {
    #[serde(flatten)]
    scope: Scope,
    environment: String,
    // These two are explained by the reply that was cut.
    field: Option<String>,
    offset: Option<usize>,
}

impl Bruno {
    /// A page of environments with their revisions and counts. The keychain is not asked.
    pub fn list_environments(&self, _: &Call, input: ListEnvironments) -> Result<Value> {
        let owner = input.scope.open(self)?;
        let collection = owner.as_collection();
        self.reading(&collection, |editing| {
            let paths = owner.paths(editing)?;
            let (label, state) = match owner.kind {
                OwnerKind::Collection => ("collectionRevision", self.snapshot(&collection)?.revision),
                OwnerKind::Workspace => ("snapshotToken", state_of(editing, &paths)),
            };
            let query = format!("environments of {}", owner.location);
            let mut page = input.paging.page(state, &query, &paths, |path| summary(editing, path))?;
            page.insert(label.into(), json!(state));
            Ok(page.into())
        })
    }

    /// An environment's variables. A secret shows whether it has a value, and never the value.
    pub fn get_environment(&self, _: &Call, input: GetEnvironment) -> Result<Value> {
        let owner = input.scope.open(self)?;
        let (file, document, flat) = self.reading(&owner.as_collection(), |editing| {
            let file = owner.find(editing, &input.environment)?;
            let document = file.parse()?;
            let flat = file.flatten(&owner, editing, document.model());
            Ok((file, document, flat))
        })?;
        let mut warnings = document.warnings();
        warnings.truncate(MOST_WARNINGS);
        warnings.extend(flat.warnings);

        let own = rows(document.model()).iter().map(|row| {
            let mut row = row.as_object().cloned().unwrap_or_default();
            row.shift_remove("type");
            row.entry("value").or_insert("".into());
            (file.name.as_str(), Value::from(row))
        });
        let inherited = flat.variables.iter().filter(|variable| variable.environment != file.name).map(|it| {
            let row = json!({"name": it.name, "value": it.value, "secret": it.secret.is_some(), "from": it.environment});
            (it.environment.as_str(), row)
        });
        let mut all: Vec<_> = own.chain(inherited).collect();
        self.show_presence(&owner, &mut all, &mut warnings);
        let mut variables: Vec<_> = all.into_iter().map(|(_, row)| row).collect();
        let inherited = variables.split_off(rows(document.model()).len());

        let mut shown = document.model().clone();
        shown["variables"] = variables.into();
        if !inherited.is_empty() {
            shown["inherited"] = inherited.into();
        }
        let shown = match &input.field {
            Some(field) => long_text::page(shown, field, input.offset.unwrap_or(0))?,
            None => {
                long_text::cut(&mut shown, &mut warnings);
                shown
            }
        };
        let mut reply = identity(&file.path, Some(file.revision()));
        reply.extend(
            shown
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(key, _)| *key != "name")
                .map(|(key, value)| (key.clone(), value.clone())),
        );
        reply.insert("warnings".into(), warnings.into());
        Ok(reply.into())
    }

    /// Gives each secret among rows, which come with their environment, `present` for its `value`.
    fn show_presence(&self, owner: &Owner, rows: &mut [(&str, Value)], warnings: &mut Vec<String>) {
        let mut secrets: Vec<_> = rows.iter_mut().filter(|(_, row)| is_secret(row)).collect();
        let keys: Vec<SecretKey> =
            secrets.iter().map(|(from, row)| owner.secret(from, name_of(row))).collect();
        let present: Vec<Option<bool>> = match self.secret_values(&keys) {
            Ok(values) => values.iter().map(|value| Some(value.is_some())).collect(),
            Err(error) => {
                warnings.push(format!("Whether the secrets have values is unknown. {error}"));
                vec![None; keys.len()]
            }
        };
        let mut missing = Vec::new();
        for (((_, row), key), present) in secrets.iter_mut().zip(&keys).zip(present) {
            if present == Some(false) && row["enabled"] != false {
                missing.push(key);
            }
            if let Some(row) = row.as_object_mut() {
                row.shift_remove("value");
                row.insert("present".into(), present.into());
            }
        }
        warnings.extend(missing.iter().take(MOST_WARNINGS).map(|key| key.missing_hint()));
        if let more @ 1.. = missing.len().saturating_sub(MOST_WARNINGS) {
            warnings.push(format!("{more} more secrets have no value."));
        }
    }
}

fn identity(path: &RelPath, revision: Option<Revision>) -> Map<String, Value> {
    let members = [("name", json!(stem(path))), ("relativePath", json!(path)), ("revision", json!(revision))];
    members.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn summary(editing: &mut Editing<'_, '_>, path: &RelPath) -> Value {
    let file = EnvironmentFile::read(editing, path);
    let mut summary = identity(path, file.as_ref().ok().map(EnvironmentFile::revision));
    match file.and_then(|file| file.parse()) {
        Ok(document) => {
            let plain = rows(document.model()).iter().filter(|row| !is_secret(row));
            summary.insert("variableCount".into(), plain.count().into());
            summary.insert("secretCount".into(), secret_names(document.model()).len().into());
        }
        Err(error) => drop(summary.insert("error".into(), error.to_json())),
    }
    summary.into()
}

/// Changes whenever one of these files does.
fn state_of(editing: &mut Editing<'_, '_>, paths: &[RelPath]) -> Revision {
    Revision::of_parts(paths.iter().map(|path| {
        let revision = EnvironmentFile::read(editing, path).map(|file| file.revision().to_string());
        format!("{} {path}", revision.unwrap_or_default())
    }))
}
