//! `set_secret`, `rename_secret` and `delete_secret`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::file::EnvironmentFile;
use super::rows::{is_secret, name_of, rows, secret_names, with_rows};
use super::{Owner, Scope, SecretChange};
use crate::bruno::Bruno;
use crate::bruno::collection::{Editing, Subject, names, require_confirmation};
use crate::bruno::format::is_enabled;
use crate::bruno::model::Document;
use crate::bruno::model::mask::MASK;
use crate::ports::secrets::Secret;
use crate::{Call, Code, Error, Result, nearest};

/// The input of [`Bruno::set_secret`].
#[derive(Deserialize, JsonSchema)]
pub struct SetSecret {
    #[serde(flatten)]
    target: Target,
    #[schemars(with = "String")]
    value: Secret,
}

/// The input of [`Bruno::rename_secret`].
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RenameSecret {
    #[serde(flatten)]
    target: Target,
    new_name: String,
}

/// The input of [`Bruno::delete_secret`].
#[derive(Deserialize, JsonSchema)]
pub struct DeleteSecret {
    #[serde(flatten)]
    target: Target,
    confirm: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Target {
    #[serde(flatten)]
    scope: Scope,
    environment: String,
    expected_revision: String,
    name: String,
    #[serde(default)]
    dry_run: bool,
}

impl Bruno {
    /// Stores a value in the keychain, and declares the secret if the file does not yet.
    pub fn set_secret(&self, _: &Call, SetSecret { target, value }: SetSecret) -> Result<Value> {
        check_value(&value)?;
        self.change_secret(
            &target,
            |owner, environment| SecretChange::Set(owner.secret(environment, &target.name), value.clone()),
            |editing, file, before| {
                let after = declare(before, &target.name, &mut editing.warnings)?;
                file.save(editing, before, &after, Some(value.expose()))
            },
        )
    }

    /// Renames a secret in its file and in the keychain.
    pub fn rename_secret(&self, _: &Call, RenameSecret { target, new_name }: RenameSecret) -> Result<Value> {
        names::check_display_name(&new_name)?;
        let name = &target.name;
        self.change_secret(
            &target,
            |owner, environment| SecretChange::Move {
                from: owner.secret(environment, name),
                to: owner.secret(environment, &new_name),
            },
            |editing, file, before| {
                require_secret(file, before, name)?;
                let mut rows = rows(before.model()).to_vec();
                if new_name != *name {
                    if rows.iter().any(|row| name_of(row) == new_name) {
                        let message = format!("{} already has a variable {new_name:?}.", file.path);
                        return Err(Error::new(
                            Code::AlreadyExists,
                            message,
                            "Choose another name, or delete that one.",
                        ));
                    }
                    editing.warnings.push(format!(
                        "Uses of {{{{{name}}}}} were not changed; search_requests finds them by variable."
                    ));
                }
                for row in rows.iter_mut().filter(|row| is_secret(row) && name_of(row) == name) {
                    row["name"] = new_name.as_str().into();
                }
                file.save(editing, before, &before.edit(&with_rows(before.model(), rows))?, None)
            },
        )
    }

    /// Removes a secret from its file, of which a copy goes to the trash, and its value for good.
    pub fn delete_secret(&self, _: &Call, DeleteSecret { target, confirm }: DeleteSecret) -> Result<Value> {
        require_confirmation(confirm, target.dry_run, "a secret, whose value cannot be restored,")?;
        let name = &target.name;
        self.change_secret(
            &target,
            |owner, environment| SecretChange::Delete(owner.secret(environment, name)),
            |editing, file, before| {
                require_secret(file, before, name)?;
                let mut rows = rows(before.model()).to_vec();
                rows.retain(|row| !is_secret(row) || name_of(row) != name);
                editing.transaction.trash_copy(&editing.collection.at(&file.path))?;
                file.save(editing, before, &before.edit(&with_rows(before.model(), rows))?, None)
            },
        )
    }

    fn change_secret(
        &self,
        target: &Target,
        change: impl FnOnce(&Owner, &str) -> SecretChange,
        plan: impl Fn(&mut Editing<'_, '_>, &EnvironmentFile, &Document) -> Result<Subject>,
    ) -> Result<Value> {
        let owner = target.scope.open(self)?;
        let collection = owner.as_collection();
        let session = self.writer.begin(std::slice::from_ref(&owner.location))?;
        let environment = self.reading(&collection, |editing| owner.find(editing, &target.environment))?.name;
        self.with_secrets(&session, target.dry_run, &[change(&owner, &environment)], |dry_run| {
            self.mutate_in(&session, &collection, dry_run, |editing| {
                let file = owner.find_at(editing, &environment, &target.expected_revision)?;
                plan(editing, &file, &file.parse()?)
            })
        })
    }
}

fn check_value(value: &Secret) -> Result<()> {
    match value.expose() {
        "" => Err(Error::invalid("The value is empty.", "Give a value, or delete the secret.")),
        MASK => {
            Err(Error::invalid("The value is the mask that stands for a hidden one.", "Give the real value."))
        }
        _ => Ok(()),
    }
}

/// `before` with `name` as a secret. Enabled plain rows of that name give way to it; disabled
/// ones are the user's notes and stay.
fn declare(before: &Document, name: &str, warnings: &mut Vec<String>) -> Result<Document> {
    names::check_display_name(name)?;
    let gives_way = |row: &Value| name_of(row) == name && !is_secret(row) && is_enabled(row);
    let mut rows = rows(before.model()).to_vec();
    let plain = rows.iter().position(gives_way);
    let declared = rows.iter().position(|row| name_of(row) == name && is_secret(row));
    let mut document = before.clone();
    match (declared, plain) {
        (Some(index), Some(_)) => rows[index]["enabled"] = true.into(),
        (Some(_), None) if !rows.iter().any(|row| name_of(row) == name && is_enabled(row)) => {
            warnings.push(format!("The secret {name:?} is disabled; update_environment can enable it."));
        }
        (Some(_), None) => {}
        (None, Some(index)) => {
            // Bruno ignores a value on a secret row, so no check would notice one left behind.
            rows[index]["value"] = "".into();
            document = document.edit(&with_rows(before.model(), rows.clone()))?;
            rows[index]["secret"] = true.into();
        }
        (None, None) => rows.push(json!({"name": name, "enabled": true, "secret": true, "type": "text"})),
    }
    if plain.is_some() {
        warnings.push(format!("{name:?} was plain text, so version control may still hold its old value."));
    }
    rows.retain(|row| !gives_way(row));
    document.edit(&with_rows(before.model(), rows))
}

fn require_secret(file: &EnvironmentFile, document: &Document, name: &str) -> Result<()> {
    let secrets = secret_names(document.model());
    if secrets.contains(&name) {
        return Ok(());
    }
    let hint = match nearest(name, secrets, 3).as_slice() {
        _ if rows(document.model()).iter().any(|row| name_of(row) == name) => {
            "It is a plain variable: use set_variables, delete_variables or rename_variable.".to_owned()
        }
        [] => "get_environment shows its secrets.".to_owned(),
        near => format!("The nearest secrets are {near:?}."),
    };
    Err(Error::new(Code::NotFound, format!("{} has no secret {name:?}.", file.path), hint))
}
