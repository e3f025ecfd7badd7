//! `move_environment` and `delete_environment`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{NamedReply, new_name};
use crate::bruno::format::Document;
use crate::bruno::model::environment;
use crate::bruno::model::view::EnvironmentView;
use crate::bruno::store::{Collection, Editor, OwnerKind, Store, Subject};
use crate::bruno::tools::arguments::{OwnerArguments, require_confirmation};
use crate::bruno::tools::reply::ChangeReply;
use crate::{Call, Code, Error, Result};

/// The input of `move_environment`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MoveEnvironment {
    #[serde(flatten)]
    owner: OwnerArguments,
    environment: String,
    expected_revision: String,
    name: Option<String>,
    destination_collection_root: Option<String>,
    #[serde(default)]
    dry_run: bool,
}

/// The input of `delete_environment`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeleteEnvironment {
    #[serde(flatten)]
    owner: OwnerArguments,
    environment: String,
    expected_revision: String,
    confirm: Option<bool>,
    #[serde(default)]
    dry_run: bool,
}

pub(crate) fn move_environment(store: &Store, call: &Call, input: MoveEnvironment) -> Result<NamedReply> {
    let from = input.owner.open(store)?;
    let to = match (&input.destination_collection_root, &input.name) {
        (Some(root), _) => store.collection(root)?,
        (None, Some(_)) => from.clone(),
        (None, None) => {
            let hint = "Give a new name, a destinationCollectionRoot, or both.";
            return Err(Error::invalid("There is nowhere to move the environment.", hint));
        }
    };
    let commit = |by_copy| {
        let write = store.write(call, &to, input.dry_run).coming_from(&from);
        write.commit(|editor| input.plan_from(&from, editor, by_copy))
    };
    let changed = match commit(from.format != to.format) {
        Err(error) if error.code() == Code::CrossDeviceMoveUnsupported => commit(true)?,
        changed => changed?,
    };
    let mut reply = NamedReply::from(changed);
    if input.dry_run {
        reply.change.revision = Some(store.reader(&from).find_environment(&input.environment)?.revision());
    }
    Ok(reply)
}

pub(crate) fn delete_environment(
    store: &Store,
    call: &Call,
    input: DeleteEnvironment,
) -> Result<ChangeReply> {
    require_confirmation(input.confirm, input.dry_run, "an environment, with the values of its secrets,")?;
    let owner = input.owner.open(store)?;
    let changed = store.write(call, &owner, input.dry_run).commit(|editor| {
        let file = editor.find_environment_at(&input.environment, &input.expected_revision)?;
        for secret in file.possible_secrets() {
            editor.delete_secret(owner.secret(&file.name, &secret));
        }
        redirect_references(editor, &file.name, None)?;
        editor.trash(&file.path);
        Ok(file.subject())
    })?;
    Ok(changed.into())
}

impl MoveEnvironment {
    /// For one change of a batch, which holds one collection's lock and needs no keychain.
    pub(in crate::bruno::tools) fn plan(&self, editor: &mut Editor<'_>) -> Result<Subject> {
        let has_secrets = !editor.find_environment(&self.environment)?.possible_secrets().is_empty();
        if self.name.is_none() || self.destination_collection_root.is_some() || has_secrets {
            return Err(Error::invalid(
                "Among other changes, an environment can only get a new name, and only if it has no secrets.",
                "Give name alone, or use a move_environment call of its own.",
            ));
        }
        self.plan_from(&editor.collection.clone(), editor, false)
    }

    /// `editor` is of the destination. Where no rename will do, the environment goes `by_copy`, and
    /// its old file to the trash.
    fn plan_from(&self, from: &Collection, editor: &mut Editor<'_>, by_copy: bool) -> Result<Subject> {
        let to = editor.collection.clone();
        let file = editor.of(from).find_environment_at(&self.environment, &self.expected_revision)?;
        let name = match &self.name {
            Some(wanted) => new_name(wanted, &mut editor.warnings)?,
            None => file.name.clone(),
        };
        let (path, stays) = (to.environment_file(&name), from.location == to.location);
        for secret in file.possible_secrets() {
            editor.move_secret(from.secret(&file.name, &secret), to.secret(&name, &secret));
        }
        if stays && name == file.name && from.format == to.format {
            return Ok(file.subject());
        }
        if !stays {
            editor.of(from).refuse_link(&file.path)?;
            editor.in_collection(from, |source| redirect_references(source, &file.name, None))?;
        }
        editor.claim(&path, stays.then_some(&file.path))?;
        if by_copy {
            editor.in_collection(from, |source| source.trash(&file.path));
        } else {
            editor.bring(&from.at(&file.path), &path)?;
        }
        match file.parse() {
            Ok(before) => {
                let after = at_destination(editor, &before, &name, name != file.name)?;
                if !stays {
                    let warnings = editor.flatten(&name, after.model()).warnings;
                    editor.warnings.extend(warnings);
                }
                editor.put_environment(&path, &before, &after, None)?;
            }
            Err(error) if by_copy => return Err(error),
            Err(_) => {}
        }
        if stays {
            redirect_references(editor, &file.name, Some(&name))?;
        }
        Ok(Subject::File(path))
    }
}

/// An environment in the format, and under the `name`, that it has at its destination.
fn at_destination(
    editor: &mut Editor<'_>,
    before: &Document,
    name: &str,
    is_renamed: bool,
) -> Result<Document> {
    let format = editor.collection.format;
    if before.format() != format {
        editor.warnings.push(format!(
            "It was rewritten as .{}, without comments or keys that Bruno does not know; the old file went to the trash.",
            format.extension()
        ));
        let converted = before.convert(format, name)?;
        if !converted.losses.is_empty() {
            editor.warnings.push(format!(
                "It now lacks {}: that format has no place for it.",
                converted.losses.join(", ")
            ));
        }
        return Ok(converted.document);
    }
    let mut model = before.model().clone();
    if is_renamed {
        environment::set_name(&mut model, format, name);
    }
    before.edit(&model)
}

/// Points what names the environment `old` at its `new` name. With none, it only warns.
fn redirect_references(editor: &mut Editor<'_>, old: &str, new: Option<&str>) -> Result<()> {
    // What cannot be read must not keep an environment where it is.
    for path in editor.environment_paths()? {
        let Ok(child) = editor.environment_at(&path) else {
            editor.warnings.push(format!("{path} cannot be read, and may still extend {old:?}."));
            continue;
        };
        let Ok(before) = child.parse() else { continue };
        match new {
            _ if EnvironmentView::new(before.model()).extends().is_none_or(|parent| parent != old) => {}
            Some(new) => {
                let mut model = before.model().clone();
                model["extends"] = new.into();
                editor.put_environment(&path, &before, &before.edit(&model)?, None)?;
            }
            None => editor.warnings.push(format!("The environment {:?} still extends {old:?}.", child.name)),
        }
    }
    if editor.collection.kind == OwnerKind::Workspace {
        return Ok(());
    }
    let Ok(config) = editor.config() else { return Ok(()) };
    match new {
        _ if config.view().default_environment() != Some(old) => {}
        Some(new) => {
            let mut model = config.model().clone();
            model["presets"]["defaultEnvironment"] = new.into();
            editor.put(&editor.collection.marker_file(), config.edit(&model)?.text())?;
        }
        None => editor.warnings.push(format!("{old:?} is still the collection's default environment.")),
    }
    Ok(())
}
