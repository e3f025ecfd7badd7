//! `set_secret`, `rename_secret` and `delete_secret`.

pub(crate) mod terminal;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::bruno::format::Document;
use crate::bruno::model::Hosts;
use crate::bruno::model::environment::secret_row;
use crate::bruno::model::view::{EnvironmentView, Row};
use crate::bruno::store::{Editor, EnvironmentFile, Rebind, Store, Subject, names};
use crate::bruno::tools::arguments::{OwnerArguments, require_confirmation};
use crate::bruno::tools::reply::ChangeReply;
use crate::ports::secrets::Secret;
use crate::text::marks;
use crate::{Call, Code, Error, Result, nearest};

/// The input of `set_secret`.
#[derive(Deserialize, JsonSchema)]
pub struct SetSecret {
    #[serde(flatten)]
    target: Target,
    #[schemars(with = "String")]
    value: Secret,
    /// It goes only to these, e.g. *.x.com
    hosts: Option<Vec<String>>,
}

/// The input of `rename_secret`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RenameSecret {
    #[serde(flatten)]
    target: Target,
    new_name: String,
}

/// The input of `delete_secret`.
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
    owner: OwnerArguments,
    environment: String,
    expected_revision: String,
    name: String,
    #[serde(default)]
    dry_run: bool,
}

pub(crate) fn set(store: &Store, call: &Call, input: SetSecret) -> Result<ChangeReply> {
    let hosts = input.hosts.as_deref().map(Hosts::parse_binding).transpose()?;
    set_and_bind(store, call, input, hosts.map(Rebind::Narrow))
}

fn set_and_bind(
    store: &Store,
    call: &Call,
    SetSecret { target, value, .. }: SetSecret,
    rebind: Option<Rebind>,
) -> Result<ChangeReply> {
    check_value(&value)?;
    target.commit(store, call, |editor, file, before| {
        let after = declare(before, &target.name, &mut editor.warnings)?;
        editor.set_secret(editor.collection.secret(&file.name, &target.name), value.clone(), rebind.clone());
        editor.put_environment(&file.path, before, &after, Some(value.expose()))
    })
}

pub(crate) fn rename(
    store: &Store,
    call: &Call,
    RenameSecret { target, new_name }: RenameSecret,
) -> Result<ChangeReply> {
    names::check_display_name(&new_name)?;
    let name = &target.name;
    target.commit(store, call, |editor, file, before| {
        let view = EnvironmentView::new(before.model());
        require_secret(file, view, name)?;
        if new_name != *name {
            if view.variables().iter().any(|row| row.name() == new_name) {
                let message = format!("{} already has a variable {new_name:?}.", file.path);
                return Err(Error::new(
                    Code::AlreadyExists,
                    message,
                    "Choose another name, or delete that one.",
                ));
            }
            editor.warnings.push(format!(
                "Uses of {{{{{name}}}}} were not changed; search_requests finds them by variable."
            ));
        }
        let mut rows = view.variables().to_vec();
        for row in rows.iter_mut().filter(|row| is_secret_named(row, name)) {
            row["name"] = new_name.as_str().into();
        }
        let [from, to] = [name, &new_name].map(|name| editor.collection.secret(&file.name, name));
        editor.move_secret(from, to);
        editor.put_environment(&file.path, before, &before.edit(&view.with_variables(rows))?, None)
    })
}

pub(crate) fn delete(
    store: &Store,
    call: &Call,
    DeleteSecret { target, confirm }: DeleteSecret,
) -> Result<ChangeReply> {
    require_confirmation(confirm, target.dry_run, "a secret, whose value cannot be restored,")?;
    target.commit(store, call, |editor, file, before| {
        let view = EnvironmentView::new(before.model());
        require_secret(file, view, &target.name)?;
        let mut rows = view.variables().to_vec();
        rows.retain(|row| !is_secret_named(row, &target.name));
        editor.back_up(&file.path)?;
        editor.delete_secret(editor.collection.secret(&file.name, &target.name));
        editor.put_environment(&file.path, before, &before.edit(&view.with_variables(rows))?, None)
    })
}

impl Target {
    fn commit(
        &self,
        store: &Store,
        call: &Call,
        plan: impl Fn(&mut Editor<'_>, &EnvironmentFile, &Document) -> Result<Subject>,
    ) -> Result<ChangeReply> {
        let changed = store.write(call, &self.owner.open(store)?, self.dry_run).commit(|editor| {
            let file = editor.find_environment_at(&self.environment, &self.expected_revision)?;
            plan(editor, &file, &file.parse()?)
        })?;
        Ok(changed.into())
    }
}

fn is_secret_named(row: &Value, name: &str) -> bool {
    Row::new(row).is_secret() && Row::new(row).name() == name
}

fn check_value(value: &Secret) -> Result<()> {
    if value.expose().is_empty() {
        return Err(Error::invalid("The value is empty.", "Give a value, or delete the secret."));
    }
    // The stored value is never shown, so there is no telling whether a mask stands for a part of it.
    if marks::has_mask(value.expose()) {
        return Err(Error::invalid(
            "The value has the mask that stands for a hidden one.",
            "Give the real value.",
        ));
    }
    Ok(())
}

/// `before` with `name` as a secret. Enabled plain rows of that name give way to it; disabled
/// ones are the user's notes and stay.
fn declare(before: &Document, name: &str, warnings: &mut Vec<String>) -> Result<Document> {
    names::check_display_name(name)?;
    let view = EnvironmentView::new(before.model());
    let is_in_force = |row: &Value| Row::new(row).name() == name && Row::new(row).is_enabled();
    let gives_way = |row: &Value| is_in_force(row) && !Row::new(row).is_secret();
    let mut rows = view.variables().to_vec();
    let plain = rows.iter().position(gives_way);
    let declared = rows.iter().position(|row| is_secret_named(row, name));
    let mut document = before.clone();
    match (declared, plain) {
        (Some(index), Some(_)) => rows[index]["enabled"] = true.into(),
        (Some(_), None) if !rows.iter().any(is_in_force) => {
            warnings.push(format!("The secret {name:?} is disabled; update_environment can enable it."));
        }
        (Some(_), None) => {}
        (None, Some(index)) => {
            // Bruno ignores a value on a secret row, so no check would notice one left behind.
            rows[index]["value"] = "".into();
            document = document.edit(&view.with_variables(rows.clone()))?;
            rows[index]["secret"] = true.into();
        }
        (None, None) => rows.push(secret_row(name, true)),
    }
    if plain.is_some() {
        warnings.push(format!("{name:?} was plain text, so version control may still hold its old value."));
    }
    rows.retain(|row| !gives_way(row));
    document.edit(&view.with_variables(rows))
}

fn require_secret(file: &EnvironmentFile, view: EnvironmentView<'_>, name: &str) -> Result<()> {
    let secrets = view.secret_names();
    if secrets.contains(&name) {
        return Ok(());
    }
    let hint = match nearest(name, secrets, 3).as_slice() {
        _ if view.variables().iter().any(|row| row.name() == name) => {
            "It is a plain variable: use set_variables, delete_variables or rename_variable.".to_owned()
        }
        [] => "get_environment shows its secrets.".to_owned(),
        near => format!("The nearest secrets are {near:?}."),
    };
    Err(Error::new(Code::NotFound, format!("{} has no secret {name:?}.", file.path), hint))
}
