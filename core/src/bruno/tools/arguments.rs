//! The arguments, and the checks of them, that several tools share.

use std::borrow::Cow;
use std::fmt::Display;

use schemars::JsonSchema;
use schemars::{Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::bruno::model::patch::{Replacement, apply_patch, replace_text};
use crate::bruno::model::view::{Item, Row};
use crate::bruno::model::{FieldPath, FileKind, Format, choose};
use crate::bruno::store::{Collection, Store, names};
use crate::{Code, Error, Location, Result};

/// The arguments that say how something is to change.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Patching {
    /// From its get_ tool
    pub(super) expected_revision: String,
    pub(super) patch: Option<Map<String, Value>>,
    replace_text: Option<Vec<Replacement>>,
    #[serde(default)]
    pub(super) dry_run: bool,
}

impl Patching {
    /// `before` with the patch applied, and then the replacements.
    pub(super) fn apply(
        &self,
        format: Format,
        kind: FileKind,
        before: &Value,
        warnings: &mut Vec<String>,
    ) -> Result<Value> {
        let patched = match (&self.patch, &self.replace_text) {
            (Some(patch), _) => apply_patch(format, kind, before, patch, warnings)?,
            (None, Some(_)) => before.clone(),
            (None, None) => {
                let hint =
                    r#"Give patch, as in {"request": {"headers": {"Accept": "text/csv"}}}, or replaceText."#;
                return Err(Error::invalid("Neither patch nor replaceText was given.", hint));
            }
        };
        match &self.replace_text {
            Some(replacements) => {
                apply_patch(format, kind, &patched, &replace_text(&patched, replacements)?, warnings)
            }
            None => Ok(patched),
        }
    }
}

/// The arguments that say whose environments are meant: a collection's, or a workspace's global ones.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OwnerArguments {
    collection_root: Option<String>,
    workspace_path: Option<String>,
}

impl OwnerArguments {
    /// The owner's folder, which for a collection need not be there any more.
    pub(super) fn folder(&self, store: &Store) -> Result<Location> {
        match (self.open(store), &self.collection_root) {
            (Err(error), Some(root)) if error.code() == Code::NotFound => store.confine(root),
            (Err(error), None) if self.workspace_path.is_none() => {
                Err(error.with_hint("Give the collectionRoot that the change was made in."))
            }
            (owner, _) => Ok(owner?.location),
        }
    }

    /// It may wait for the owner's lock, so it must not be called from a plan.
    pub(super) fn open(&self, store: &Store) -> Result<Collection> {
        let [root, workspace] =
            [&self.collection_root, &self.workspace_path].map(|path| path.as_deref().unwrap_or_default());
        match (root.is_empty(), workspace.is_empty()) {
            (false, true) => store.collection(root),
            (true, false) => Ok(store.workspace(Some(workspace))?.as_collection()),
            _ => Err(Error::invalid(
                "Exactly one of collectionRoot and workspacePath is required.",
                "Give collectionRoot for a collection's environments, or workspacePath for global ones.",
            )),
        }
    }
}

/// Refuses a change to many files that is neither a preview nor says which state it was previewed in.
pub(super) fn require_revision(expected: Option<&str>, dry_run: bool) -> Result<()> {
    if dry_run || expected.is_some() {
        return Ok(());
    }
    Err(Error::invalid(
        "A change to many files needs the collection's revision as expectedRevision.",
        "Call it with dryRun: true first, and pass the revision from that reply.",
    ))
}

/// Refuses to delete `what` without `confirm`. A dry run deletes nothing, and so needs none.
pub(super) fn require_confirmation(confirm: Option<bool>, dry_run: bool, what: impl Display) -> Result<()> {
    if dry_run || confirm == Some(true) {
        return Ok(());
    }
    Err(Error::new(
        Code::ConfirmationRequired,
        format!("Deleting {what} needs confirm: true."),
        "If the user wants it deleted, repeat the call with confirm: true.",
    ))
}

/// The words of a list `argument`, each of which must be one of `choices`.
pub(super) fn chosen(
    argument: &str,
    given: &[String],
    choices: &[&'static str],
) -> Result<Vec<&'static str>> {
    let at = FieldPath::default().member(argument);
    given.iter().enumerate().map(|(index, word)| choose(choices, word, &at.element(index))).collect()
}

/// Checks the display name of an item, if a patch changed it.
pub(super) fn check_new_name(before: &Value, after: &Value) -> Result<()> {
    match Item::new(after).name() {
        name if name == Item::new(before).name() => Ok(()),
        name => names::check_display_name(name),
    }
}

/// Variables as a caller gives them: an object by name, or a list of rows.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct GivenVariables(pub(super) Value);

impl GivenVariables {
    pub(super) fn by_name(&self) -> Result<Map<String, Value>> {
        let refuse = |message: &str| {
            Error::invalid(message, r#"Give {"host": "value"}, or [{"name": "host", "value": "value"}]."#)
        };
        let variables = match self.0.clone() {
            Value::Object(by_name) => by_name,
            Value::Array(rows) => {
                let mut by_name = Map::new();
                for row in rows {
                    let name = Row::new(&row).name().to_owned();
                    if by_name.insert(name.clone(), row).is_some() && !name.is_empty() {
                        return Err(refuse(&format!("variables has {name:?} twice.")));
                    }
                }
                by_name
            }
            _ => return Err(refuse("variables is neither an object nor a list.")),
        };
        if variables.is_empty() {
            return Err(refuse("variables is empty."));
        }
        if variables.keys().any(|name| name.trim().is_empty()) {
            return Err(refuse("A variable has no name."));
        }
        match variables.iter().find(|(_, value)| value.is_null()) {
            Some((name, _)) => Err(Error::invalid(
                format!("The value of {name:?} is null."),
                "Give \"\" for an empty value, or remove the variable with delete_variables.",
            )),
            None => Ok(variables),
        }
    }
}

impl JsonSchema for GivenVariables {
    fn schema_name() -> Cow<'static, str> {
        "Variables".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "object"}, {"type": "array", "items": {"type": "object"}}]})
    }
}
