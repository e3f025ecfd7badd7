//! Creating and changing environments. Neither needs the keychain, even if it declares secrets.

pub(crate) mod read;
pub(crate) mod relocate;
mod shadowing;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::bruno::model::environment;
use crate::bruno::store::{Changed, Editor, Store, Subject, names, stem};
use crate::bruno::tools::arguments::GivenVariables;
use crate::bruno::tools::arguments::OwnerArguments;
use crate::bruno::tools::reply::ChangeReply;
use crate::{Call, Error, Result};

/// The input of `create_environment`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CreateEnvironment {
    #[serde(flatten)]
    owner: OwnerArguments,
    name: String,
    variables: Option<GivenVariables>,
    #[serde(default)]
    dry_run: bool,
}

/// The input of `update_environment`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateEnvironment {
    #[serde(flatten)]
    owner: OwnerArguments,
    environment: String,
    expected_revision: String,
    patch: Map<String, Value>,
    #[serde(default)]
    dry_run: bool,
}

/// The reply of a change that gives an environment its name.
#[derive(Serialize)]
pub(crate) struct NamedReply {
    #[serde(flatten)]
    change: ChangeReply,
    name: String,
}

impl From<Changed> for NamedReply {
    fn from(changed: Changed) -> Self {
        Self { name: stem(changed.subject.subject.path()).to_owned(), change: changed.into() }
    }
}

pub(crate) fn create(store: &Store, call: &Call, input: CreateEnvironment) -> Result<NamedReply> {
    let changed = store.write(call, &input.owner.open(store)?, input.dry_run).commit(|editor| {
        let subject = input.plan(editor)?;
        let warnings = shadowing::warnings(editor, subject.path());
        editor.warnings.extend(warnings);
        Ok(subject)
    })?;
    Ok(changed.into())
}

pub(crate) fn update(store: &Store, call: &Call, input: UpdateEnvironment) -> Result<ChangeReply> {
    Ok(store
        .write(call, &input.owner.open(store)?, input.dry_run)
        .commit(|editor| input.plan(editor))?
        .into())
}

impl CreateEnvironment {
    pub(super) fn plan(&self, editor: &mut Editor<'_>) -> Result<Subject> {
        let name = new_name(&self.name, &mut editor.warnings)?;
        let path = editor.collection.environment_file(&name);
        editor.claim(&path, None)?;
        let mut empty = json!({});
        environment::set_name(&mut empty, editor.collection.format, &name);
        let patch = self.variables.iter().map(|given| ("variables".to_owned(), given.0.clone())).collect();
        let model = editor.patch_environment(&name, &empty, &patch)?;
        editor.put_model(&path, None, &model)?;
        Ok(Subject::File(path))
    }
}

impl UpdateEnvironment {
    pub(super) fn plan(&self, editor: &mut Editor<'_>) -> Result<Subject> {
        let file = editor.find_environment_at(&self.environment, &self.expected_revision)?;
        let mut patch = self.patch.clone();
        if patch.shift_remove("name").is_some_and(|name| name != file.name.as_str()) {
            return Err(Error::invalid(
                "A patch cannot change name: Bruno names an environment after its file.",
                "Use move_environment, which takes the secrets along.",
            ));
        }
        let before = file.parse()?;
        let after = before.edit(&editor.patch_environment(&file.name, before.model(), &patch)?)?;
        if patch.contains_key("extends") {
            let warnings = editor.flatten(&file.name, after.model()).warnings;
            editor.warnings.extend(warnings);
        }
        editor.put_environment(&file.path, &before, &after, None)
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
