//! `create_environment` and `update_environment`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::variables::Variables;
use super::{Owner, Scope};
use crate::bruno::Bruno;
use crate::bruno::collection::{Editing, Subject, names};
use crate::bruno::format::{FileKind, Format};
use crate::bruno::model::Document;
use crate::{Call, Error, Result};

/// The input of [`Bruno::create_environment`].
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CreateEnvironment {
    #[serde(flatten)]
    scope: Scope,
    name: String,
    variables: Option<Variables>,
    #[serde(default)]
    dry_run: bool,
}

/// The input of [`Bruno::update_environment`].
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateEnvironment {
    #[serde(flatten)]
    scope: Scope,
    environment: String,
    expected_revision: String,
    patch: Map<String, Value>,
    #[serde(default)]
    dry_run: bool,
}

impl Bruno {
    /// Creates an environment. It needs no keychain, even if it declares secrets.
    pub fn create_environment(&self, _: &Call, input: CreateEnvironment) -> Result<Value> {
        let owner = input.scope.open(self)?;
        let mut reply =
            self.mutate(&owner.as_collection(), input.dry_run, |editing| input.plan_for(&owner, editing))?;
        reply["name"] = names::portable(&input.name)?.into();
        Ok(reply)
    }

    /// Patches an environment. It needs no keychain, and refuses what would.
    pub fn update_environment(&self, _: &Call, input: UpdateEnvironment) -> Result<Value> {
        let owner = input.scope.open(self)?;
        self.mutate(&owner.as_collection(), input.dry_run, |editing| input.plan_for(&owner, editing))
    }
}

impl CreateEnvironment {
    pub(in crate::bruno) fn plan(&self, editing: &mut Editing<'_, '_>) -> Result<Subject> {
        self.plan_for(&self.scope.within(editing)?, editing)
    }

    fn plan_for(&self, owner: &Owner, editing: &mut Editing<'_, '_>) -> Result<Subject> {
        let name = new_name(&self.name, &mut editing.warnings)?;
        let path = owner.path_of(&name);
        editing.claim(&path, None)?;
        let empty = if owner.format == Format::Yml { json!({ "name": name }) } else { json!({}) };
        let patch = self.variables.iter().map(|given| ("variables".to_owned(), given.0.clone())).collect();
        let model = owner.patched(&name, &empty, &patch, &mut editing.warnings)?;
        let document = Document::create(owner.format, FileKind::Environment, &model)?;
        editing.warnings.extend(document.warnings());
        editing.put(&path, document.text())?;
        Ok(Subject::File(path))
    }
}

impl UpdateEnvironment {
    pub(in crate::bruno) fn plan(&self, editing: &mut Editing<'_, '_>) -> Result<Subject> {
        self.plan_for(&self.scope.within(editing)?, editing)
    }

    fn plan_for(&self, owner: &Owner, editing: &mut Editing<'_, '_>) -> Result<Subject> {
        let file = owner.find_at(editing, &self.environment, &self.expected_revision)?;
        let mut patch = self.patch.clone();
        if patch.shift_remove("name").is_some_and(|name| name != file.name.as_str()) {
            return Err(Error::invalid(
                "A patch cannot change name: Bruno names an environment after its file.",
                "Use move_environment, which takes the secrets along.",
            ));
        }
        let before = file.parse()?;
        let after =
            before.edit(&owner.patched(&file.name, before.model(), &patch, &mut editing.warnings)?)?;
        if patch.contains_key("extends") {
            let warnings = file.flatten(owner, editing, after.model()).warnings;
            editing.warnings.extend(warnings);
        }
        file.save(editing, &before, &after, None)
    }
}

/// The name that an environment gets when a caller asks for `wanted`.
pub(super) fn new_name(wanted: &str, warnings: &mut Vec<String>) -> Result<String> {
    let name = names::portable(wanted)?;
    if name != wanted {
        warnings.push(format!("Bruno names an environment after its file, so this one is called {name:?}."));
    }
    Ok(name)
}
