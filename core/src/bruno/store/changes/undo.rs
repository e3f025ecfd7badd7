//! Planning the inverse of recorded changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Body, Summary, unknown_change};
use crate::bruno::format::Document;
use crate::bruno::model::FileKind;
use crate::bruno::store::{Collection, ENVIRONMENTS, Editor, Store, format_of};
use crate::text::lines::clip;
use crate::text::listing::some_of;
use crate::{Code, Error, Location, Result};

/// Changes that may be undone here, the newest first.
pub(crate) struct Undo {
    /// It need not exist, before or after.
    pub(crate) collection: Collection,
    pub(crate) locks: Vec<Location>,
    changes: Vec<Change>,
}

struct Change {
    summary: Summary,
    folders: Vec<Location>,
    body: Body,
}

impl Store {
    /// Loads the changes with these ids, which were made in `folder`. It may wait for a lock, so it must not be
    /// called from a plan.
    pub(crate) fn undo(&self, folder: &Location, ids: &[String]) -> Result<Undo> {
        let (records, ids) = (self.live_records()?, BTreeSet::from_iter(ids.iter().map(|id| id.trim())));
        if let Some(id) = ids.iter().find(|id| records.iter().all(|file| file.id != **id)) {
            return Err(unknown_change(clip(id, 80)));
        }
        // An earlier change knows a collection by the path that it had before a later one moved it.
        let mut involved: Vec<PathBuf> = vec![folder.absolute()];
        let (mut changes, mut locks) = (Vec::new(), Vec::new());
        for file in records.iter().filter(|file| ids.contains(file.id.as_str())) {
            let blame = |error: Error| error.within(format!("The change {} cannot be undone", file.id));
            let summary: Summary = self.read_line(file, 0).map_err(blame)?;
            if !summary.folders.iter().any(|own| involved.contains(own)) {
                return Err(unknown_change(&file.id));
            }
            involved.extend_from_slice(&summary.folders);
            if let Some(why) = &summary.refusal {
                return Err(blame(Error::new(
                    Code::Refused,
                    why,
                    "Nothing was changed. Leave this change out.",
                )));
            }
            for toolset in &summary.toolsets {
                self.require(*toolset, &format!("Undoing the change {}", file.id))?;
            }
            let folders = summary.folders.iter().map(|path| self.allowed_folder(path));
            let folders: Vec<Location> = folders.collect::<Result<_>>().map_err(blame)?;
            for folder in &folders {
                locks.push(self.nearest_folder(folder)?);
            }
            changes.push(Change { summary, folders, body: self.read_line(file, 1).map_err(blame)? });
        }
        let format = changes.first().map(|change| change.summary.format).ok_or_else(|| unknown_change(""))?;
        let collection = self.detect(folder)?.unwrap_or_else(|| Collection::new(folder.clone(), format));
        Ok(Undo { collection, locks, changes })
    }

    /// The process that made a change may have been allowed more than this one is.
    fn allowed_folder(&self, path: &Path) -> Result<Location> {
        self.confine(path).or_else(|refusal| {
            let mut folders = self.workspaces().into_iter().map(|workspace| workspace.folder);
            folders.find(|folder| folder.absolute() == path).ok_or(refusal)
        })
    }
}

impl Undo {
    pub(crate) fn len(&self) -> usize {
        self.changes.len()
    }

    pub(crate) fn plan(&self, editor: &mut Editor<'_>) -> Result<()> {
        for Change { summary, folders, body } in &self.changes {
            body.files.plan(&editor.transaction, folders, editor.store).map_err(|error| {
                let error = error.within(format!("The change {} cannot be undone", summary.id));
                match error.code() {
                    Code::RevisionConflict => self.explain(editor.store, summary, error),
                    _ => error,
                }
            })?;
            plan_secrets(editor, body)?;
            editor.undoes.push(summary.id.clone());
        }
        hide_secret_rows(editor);
        Ok(())
    }

    /// Gives a conflict the hint that the records allow: the change is undone already, or others are in its way.
    fn explain(&self, store: &Store, change: &Summary, conflict: Error) -> Error {
        let path = Path::new(conflict.detail("path").and_then(Value::as_str).unwrap_or_default());
        let mut in_the_way = Vec::new();
        for (file, later) in store.records_of(&self.collection.location).unwrap_or_default() {
            if later.id == change.id {
                let Some(undo) = later.undone_by else { break };
                return conflict
                    .with_hint(format!("It is undone already, by {undo}. Undoing that one redoes it."));
            }
            let is_named = self.changes.iter().any(|named| named.summary.id == later.id);
            if !is_named
                && later.undone_by.is_none()
                && later.undoes.is_empty()
                && store.read_line(&file, 1).is_ok_and(|body: Body| body.files.touches(&later.folders, path))
            {
                in_the_way.push(format!("{} ({})", later.id, later.tool));
            }
        }
        if in_the_way.is_empty() {
            return conflict;
        }
        let later = some_of(in_the_way.into_iter(), 20);
        conflict
            .with_hint(format!("Later changes touched it: {later}. To undo them too, name all in changeIds."))
    }
}

/// No value is deleted that exists only here, and none comes back that is gone.
fn plan_secrets(editor: &mut Editor<'_>, body: &Body) -> Result<()> {
    for (from, to) in body.moved_secrets.iter().rev() {
        editor.move_secret(to.clone(), from.clone());
    }
    for (from, to) in &body.copied_secrets {
        if editor.has_own_value(to, from)? {
            let name = &to.name;
            editor
                .warnings
                .push(format!("The secret {name:?} has a value that its original does not have now, so the keychain keeps it."));
        } else {
            editor.delete_secret(to.clone());
        }
    }
    if body.has_set_secrets {
        editor.warnings.push(
            "The keychain keeps the value that the change stored. A value that it replaced is not restored."
                .to_owned(),
        );
    }
    if body.has_deleted_secrets {
        editor.warnings.push(
            "The values of deleted secrets are not restored. get_environment shows which secrets have none; \
             ask the user to run `bruno-mcp secret set` for those."
                .to_owned(),
        );
    }
    Ok(())
}

/// The diff hides in an environment what the change's own diff hid.
fn hide_secret_rows(editor: &mut Editor<'_>) {
    let mut environments = Vec::new();
    editor.transaction.for_each_put(|at, put| {
        if at.parent().is_some_and(|parent| parent.path().name() == ENVIRONMENTS)
            && let Some(format) = format_of(at.path().name())
        {
            environments
                .push((format, [put.before().unwrap_or(put.after()), put.after()].map(<[u8]>::to_vec)));
        }
    });
    for (format, sides) in environments {
        match sides.each_ref().map(|bytes| Document::parse(format, FileKind::Environment, "", bytes)) {
            [Ok(before), Ok(after)] => editor.hide_secret_rows(&before, &after, None),
            _ => sides.iter().for_each(|bytes| editor.hide_text(&String::from_utf8_lossy(bytes))),
        }
    }
}
