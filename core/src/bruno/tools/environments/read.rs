//! `list_environments` and `get_environment`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::bruno::model::view::{EnvironmentView, Row};
use crate::bruno::store::{
    Collection, EnvironmentFile, LoadedEnvironment, OwnerKind, Reader, SecretKey, Store, stem,
};
use crate::bruno::tools::arguments::OwnerArguments;
use crate::bruno::tools::excerpt::{Excerpt, Shown};
use crate::bruno::tools::paging::{Page, Paging};
use crate::revision::Revision;
use crate::{RelPath, Result};

/// The most warnings of one sort in a reply.
const MOST_WARNINGS: usize = 5;

/// The input of `list_environments`.
#[derive(Deserialize, JsonSchema)]
pub struct ListEnvironments {
    #[serde(flatten)]
    owner: OwnerArguments,
    #[serde(flatten)]
    paging: Paging,
}

/// The input of `get_environment`.
#[derive(Deserialize, JsonSchema)]
pub struct GetEnvironment {
    #[serde(flatten)]
    owner: OwnerArguments,
    environment: String,
    // These two are explained by the reply that was cut.
    field: Option<String>,
    offset: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct EnvironmentList {
    #[serde(flatten)]
    page: Page<ListedEnvironment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    collection_revision: Option<Revision>,
    /// A workspace has no revision that covers its environments.
    #[serde(skip_serializing_if = "Option::is_none")]
    snapshot_token: Option<Revision>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ListedEnvironment {
    name: String,
    relative_path: RelPath,
    revision: Option<Revision>,
    #[serde(flatten)]
    contents: Counts,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Counts {
    Known { variable_count: usize, secret_count: usize },
    Unreadable { error: Value },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct EnvironmentReply {
    name: String,
    relative_path: RelPath,
    revision: Revision,
    #[serde(flatten)]
    shown: Shown,
    warnings: Vec<String>,
}

pub(crate) fn list(store: &Store, input: ListEnvironments) -> Result<EnvironmentList> {
    let owner = input.owner.open(store)?;
    let reader = store.reader(&owner);
    let paths = reader.environment_paths()?;
    let (is_global, mut warnings) = (owner.kind == OwnerKind::Workspace, owner.warnings.clone());
    let state = if is_global {
        Revision::of_parts(paths.iter().map(|path| {
            let revision = reader.environment_at(path).map(|file| file.revision().to_string());
            format!("{} {path}", revision.unwrap_or_default())
        }))
    } else {
        let snapshot = reader.snapshot()?;
        warnings.extend(snapshot.warning());
        snapshot.revision
    };
    let query = format!("environments of {}", owner.location);
    Ok(EnvironmentList {
        page: input.paging.page(state, &query, &paths, |path| listed(&reader, path))?,
        collection_revision: (!is_global).then_some(state),
        snapshot_token: is_global.then_some(state),
        warnings,
    })
}

fn listed(reader: &Reader<'_>, path: &RelPath) -> ListedEnvironment {
    let file = reader.environment_at(path);
    let revision = file.as_ref().ok().map(EnvironmentFile::revision);
    let contents = match file.and_then(|file| file.parse()) {
        Ok(document) => {
            let view = EnvironmentView::new(document.model());
            let variable_count = view.variables().iter().filter(|row| !row.is_secret()).count();
            Counts::Known { variable_count, secret_count: view.secret_names().len() }
        }
        Err(error) => Counts::Unreadable { error: error.to_json() },
    };
    ListedEnvironment { name: stem(path).to_owned(), relative_path: path.clone(), revision, contents }
}

pub(crate) fn get(store: &Store, input: GetEnvironment) -> Result<EnvironmentReply> {
    let reader = store.reader(&input.owner.open(store)?);
    let file = reader.find_environment(&input.environment)?;
    let environment = reader.load_environment(&file)?;
    let mut warnings = environment.document.warnings();
    warnings.truncate(MOST_WARNINGS);
    warnings.extend_from_slice(&reader.collection.warnings);
    warnings.extend_from_slice(&environment.flat.warnings);
    let model = shown_model(store, &environment, &mut warnings);
    let excerpt = Excerpt { offset: input.field.as_ref().and(input.offset), field: input.field };
    let shown = excerpt.show(model, &mut warnings)?;
    Ok(EnvironmentReply {
        revision: file.revision(),
        name: file.name,
        relative_path: file.path,
        shown,
        warnings,
    })
}

/// The model with what it inherits. A secret has `present` in place of its `value`, and `hosts` if it is bound.
fn shown_model(store: &Store, environment: &LoadedEnvironment, warnings: &mut Vec<String>) -> Value {
    let LoadedEnvironment { owner, document, flat, .. } = environment;
    let view = EnvironmentView::new(document.model());
    // Each row with the environment that declares it.
    let mut rows: Vec<(&str, Value)> = Vec::new();
    for row in view.variables().iter() {
        let mut members = row.model().as_object().cloned().unwrap_or_default();
        members.shift_remove("type");
        members.insert("value".into(), row.value());
        rows.push((&flat.name, members.into()));
    }
    for variable in flat.variables.iter().filter(|variable| variable.environment != flat.name) {
        let from = &variable.environment;
        rows.push((from, json!({"name": variable.name, "value": variable.value, "secret": variable.is_secret, "from": from})));
    }
    show_presence(store, owner, &mut rows, warnings);

    let mut own: Vec<Value> = rows.into_iter().map(|(_, row)| row).collect();
    let inherited = own.split_off(view.variables().iter().len());
    let mut model = view.with_variables(own);
    if let Some(members) = model.as_object_mut() {
        members.shift_remove("name");
        if !inherited.is_empty() {
            members.insert("inherited".into(), inherited.into());
        }
    }
    model
}

fn show_presence(store: &Store, owner: &Collection, rows: &mut [(&str, Value)], warnings: &mut Vec<String>) {
    let mut secrets: Vec<_> = rows.iter_mut().filter(|(_, row)| Row::new(row).is_secret()).collect();
    let keys: Vec<SecretKey> =
        secrets.iter().map(|(from, row)| owner.secret(from, Row::new(row).name())).collect();
    let stored = store.stored_bindings(&keys);
    if let Err(error) = &stored {
        warnings.push(format!("Whether the secrets have values is unknown. {error}"));
    }
    let mut missing = Vec::new();
    for (index, ((_, row), key)) in secrets.iter_mut().zip(&keys).enumerate() {
        let stored = stored.as_ref().ok().and_then(|stored| stored.get(index));
        if matches!(stored, Some(None)) && Row::new(row).is_enabled() {
            missing.push(key);
        }
        let Some(row) = row.as_object_mut() else { continue };
        row.shift_remove("value");
        row.insert("present".into(), stored.map(Option::is_some).into());
        match stored.and_then(Option::as_ref).map(|binding| binding.hosts(key)) {
            Some(Ok(Some(hosts))) => drop(row.insert("hosts".into(), hosts.to_vec().into())),
            Some(Err(error)) => warnings.push(error.to_string()),
            _ => {}
        }
    }
    warnings.extend(missing.iter().take(MOST_WARNINGS).map(|key| key.missing_hint()));
    if let more @ 1.. = missing.len().saturating_sub(MOST_WARNINGS) {
        warnings.push(format!("{more} more secrets have no value."));
    }
}
