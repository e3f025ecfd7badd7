//! `move_environment` and `delete_environment`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::change::new_name;
use super::file::EnvironmentFile;
use super::owner::OwnerKind;
use super::rows::rows;
use super::{Owner, Scope, SecretChange};
use crate::bruno::Bruno;
use crate::bruno::collection::{Editing, Subject, require_confirmation};
use crate::bruno::format::{FileKind, Format};
use crate::bruno::model::{Config, Document};
use crate::{Call, Code, Error, RelPath, Result};

/// The input of [`Bruno::move_environment`].
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MoveEnvironment {
    #[serde(flatten)]
    scope: Scope,
    environment: String,
    expected_revision: String,
    name: Option<String>,
    destination_collection_root: Option<String>,
    #[serde(default)]
    dry_run: bool,
}

/// The input of [`Bruno::delete_environment`].
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeleteEnvironment {
    #[serde(flatten)]
    scope: Scope,
    environment: String,
    expected_revision: String,
    confirm: Option<bool>,
    #[serde(default)]
    dry_run: bool,
}

impl Bruno {
    /// Renames an environment or moves it to another collection, with its secrets.
    pub fn move_environment(&self, _: &Call, input: MoveEnvironment) -> Result<Value> {
        let from = input.scope.open(self)?;
        let to = match (&input.destination_collection_root, &input.name) {
            (Some(root), _) => self.collection(root).map(|it| Owner::collection(&it.location, it.format))?,
            (None, Some(_)) => from.clone(),
            (None, None) => {
                return Err(Error::invalid(
                    "There is nowhere to move the environment.",
                    "Give a new name, a destinationCollectionRoot, or both.",
                ));
            }
        };
        let session = self.writer.begin(&[from.location.clone(), to.location.clone()])?;
        let file = self.reading(&from.as_collection(), |editing| from.find(editing, &input.environment))?;
        let mut warnings = Vec::new();
        let name = input.name.as_ref().map_or(Ok(file.name.clone()), |name| new_name(name, &mut warnings))?;
        let follow = |secret: &String| SecretChange::Move {
            from: from.secret(&file.name, secret),
            to: to.secret(&name, secret),
        };
        let changes: Vec<_> = file.possible_secrets().iter().map(follow).collect();
        let route = Route { from: &from, to: &to, file: &file, name: &name };
        let mut reply = self.with_secrets(&session, input.dry_run, &changes, |dry_run| {
            let write = |by_copy| {
                self.mutate_in(&session, &to.as_collection(), dry_run, |editing| {
                    editing.warnings.clone_from(&warnings);
                    route.plan(editing, &input.expected_revision, by_copy)
                })
            };
            match write(from.format != to.format) {
                Err(error) if error.code() == Code::CrossDeviceMoveUnsupported => write(true),
                outcome => outcome,
            }
        })?;
        reply["name"] = name.into();
        if input.dry_run {
            reply["revision"] = json!(file.revision());
        }
        Ok(reply)
    }

    /// Sends an environment's file to the trash, and deletes the values of its secrets.
    pub fn delete_environment(&self, _: &Call, input: DeleteEnvironment) -> Result<Value> {
        require_confirmation(
            input.confirm,
            input.dry_run,
            "an environment, with the values of its secrets,",
        )?;
        let owner = input.scope.open(self)?;
        let collection = owner.as_collection();
        let session = self.writer.begin(std::slice::from_ref(&owner.location))?;
        let file = self.reading(&collection, |editing| owner.find(editing, &input.environment))?;
        let delete = |secret: &String| SecretChange::Delete(owner.secret(&file.name, secret));
        let changes: Vec<_> = file.possible_secrets().iter().map(delete).collect();
        self.with_secrets(&session, input.dry_run, &changes, |dry_run| {
            self.mutate_in(&session, &collection, dry_run, |editing| {
                editing.check_revision(&file.subject(), &input.expected_revision)?;
                redirect_references(&owner, editing, &file.name, None)?;
                editing.transaction.trash(&collection.at(&file.path));
                Ok(file.subject())
            })
        })
    }
}

impl MoveEnvironment {
    /// For one of several changes, which hold one collection's lock and do not reach the keychain.
    pub(in crate::bruno) fn plan(&self, editing: &mut Editing<'_, '_>) -> Result<Subject> {
        let owner = self.scope.within(editing)?;
        let file = owner.find(editing, &self.environment)?;
        match (&self.name, &self.destination_collection_root) {
            (Some(name), None) if file.possible_secrets().is_empty() => {
                let name = new_name(name, &mut editing.warnings)?;
                let route = Route { from: &owner, to: &owner, file: &file, name: &name };
                route.plan(editing, &self.expected_revision, false)
            }
            _ => Err(Error::invalid(
                "Among other changes, an environment can only get a new name, and only if it has no secrets.",
                "Give name alone, or use a move_environment call of its own.",
            )),
        }
    }
}

/// One environment's way to its new place and `name`.
struct Route<'a> {
    from: &'a Owner,
    to: &'a Owner,
    file: &'a EnvironmentFile,
    name: &'a str,
}

impl Route<'_> {
    /// `editing` is of the destination. Where no rename will do, the environment goes `by_copy`,
    /// and its old file to the trash.
    fn plan(&self, editing: &mut Editing<'_, '_>, expected: &str, by_copy: bool) -> Result<Subject> {
        let Self { from, to, file, name } = *self;
        let (path, stays) = (to.path_of(name), from == to);
        let source = from.as_collection();
        let mut leaving = Editing::new(editing.bruno, &source, editing.transaction);
        leaving.check_revision(&file.subject(), expected)?;
        if stays && name == file.name {
            return Ok(file.subject());
        }
        if !stays {
            leaving.refuse_link(&file.path)?;
            redirect_references(from, &mut leaving, &file.name, None)?;
        }
        let warnings = leaving.warnings;
        editing.warnings.extend(warnings);
        editing.claim(&path, stays.then_some(&file.path))?;

        let old = source.at(&file.path);
        if by_copy {
            editing.transaction.trash(&old);
        } else {
            editing.transaction.rename(&old, &editing.collection.at(&path))?;
        }
        match file.parse() {
            Ok(before) => self.arrive(editing, &path, &before)?,
            Err(error) if by_copy => return Err(error),
            Err(_) => {}
        }
        if stays {
            redirect_references(from, editing, &file.name, Some(name))?;
        }
        Ok(Subject::File(path))
    }

    /// Writes the environment at its new `path`, in the format and under the name that it has there.
    fn arrive(&self, editing: &mut Editing<'_, '_>, path: &RelPath, before: &Document) -> Result<()> {
        let mut model = before.model().clone();
        let is_converted = self.from.format != self.to.format;
        if is_converted || self.name != self.file.name {
            model["name"] = if self.to.format == Format::Yml { self.name.into() } else { Value::Null };
        }
        let after = if is_converted {
            editing.warnings.push(format!(
                "It was rewritten as .{}, without comments or keys that Bruno does not know; the old file went to the trash.",
                self.to.format.extension()
            ));
            // Annotations are how .bru spells a description or a type, which the rows have as well.
            let mut rows = rows(&model).to_vec();
            rows.iter_mut().for_each(|row| row["annotations"] = Value::Null);
            model["variables"] = rows.into();
            Document::create(self.to.format, FileKind::Environment, &model)?
        } else {
            before.edit(&model)?
        };
        let moved = self.file.at(path);
        if self.from != self.to {
            let warnings = moved.flatten(self.to, editing, after.model()).warnings;
            editing.warnings.extend(warnings);
        }
        moved.save(editing, before, &after, None).map(drop)
    }
}

/// Points what names the environment `old` at its `new` name. With none, it only warns.
fn redirect_references(
    owner: &Owner,
    editing: &mut Editing<'_, '_>,
    old: &str,
    new: Option<&str>,
) -> Result<()> {
    // What cannot be read must not keep an environment where it is.
    for path in owner.paths(editing)? {
        let Ok(child) = EnvironmentFile::read(editing, &path) else {
            editing.warnings.push(format!("{path} cannot be read, and may still extend {old:?}."));
            continue;
        };
        let Some(before) = child.parse().ok().filter(|it| it.model()["extends"] == old) else { continue };
        match new {
            Some(new) => {
                let mut model = before.model().clone();
                model["extends"] = new.into();
                child.save(editing, &before, &before.edit(&model)?, None)?;
            }
            None => editing.warnings.push(format!("The environment {:?} still extends {old:?}.", child.name)),
        }
    }
    if owner.kind == OwnerKind::Workspace {
        return Ok(());
    }
    let marker = RelPath::default().join(owner.format.marker_file());
    let config = editing
        .read(&marker)
        .ok()
        .flatten()
        .and_then(|bytes| Config::parse(owner.format, &marker, &bytes).ok());
    match (config.filter(|config| config.model()["presets"]["defaultEnvironment"] == old), new) {
        (Some(config), Some(new)) => {
            let mut model = config.model().clone();
            model["presets"]["defaultEnvironment"] = new.into();
            editing.put(&marker, config.edit(&model)?.text())?;
        }
        (Some(_), None) => {
            editing.warnings.push(format!("{old:?} is still the collection's default environment."))
        }
        (None, _) => {}
    }
    Ok(())
}
