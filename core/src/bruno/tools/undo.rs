//! `undo_change`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::{OwnerArguments, require_confirmation};
use super::paging::{Page, Paging};
use super::reply::{BulkReply, short};
use crate::bruno::store::{Changed, Collection, Store, Subject};
use crate::revision::Revision;
use crate::{Call, Error, Location, RelPath, Result};

/// The input of `undo_change`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UndoChange {
    #[serde(flatten)]
    owner: OwnerArguments,
    change_id: Option<String>,
    change_ids: Option<Vec<String>>,
    confirm: Option<bool>,
    #[serde(default)]
    dry_run: bool,
    cursor: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum UndoReply {
    Undone(BulkReply<Counts, Item>),
    Listed {
        counts: ListCounts,
        #[serde(flatten)]
        page: Page<ListedChange>,
    },
}

#[derive(Default, Serialize)]
pub(crate) struct Counts {
    /// The changes.
    undone: usize,
    /// The files that have their earlier contents again.
    restored: usize,
    moved: usize,
    removed: usize,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Item {
    change: &'static str,
    /// Absolute if it lies outside the collection.
    relative_path: String,
}

#[derive(Serialize)]
pub(crate) struct ListCounts {
    changes: usize,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ListedChange {
    change_id: String,
    at: String,
    tool: String,
    /// The first few of `files`.
    paths: Vec<String>,
    files: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    undone_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cannot_undo: Option<String>,
}

pub(crate) fn undo(store: &Store, call: &Call, input: UndoChange) -> Result<UndoReply> {
    let folder = input.owner.folder(store)?;
    let ids: Vec<String> = input.change_id.into_iter().chain(input.change_ids.unwrap_or_default()).collect();
    let paging = Paging::at(input.cursor);
    match (ids.is_empty(), input.dry_run) {
        (true, true) => return list(store, &folder, &paging),
        (true, false) => {
            let hint = "Give the changeId from the reply to that change. With dryRun alone, this lists them.";
            return Err(Error::invalid("The call does not say which change to undo.", hint));
        }
        (false, _) => paging.refuse_unless_preview(input.dry_run)?,
    }
    let undo = store.undo(&folder, &ids)?;
    let write = store.write(call, &undo.collection, input.dry_run).with_locks(undo.locks.clone());
    let changed = write.of_many_files().commit(|editor| {
        undo.plan(editor)?;
        if let Some(at) = editor.first_trashed() {
            require_confirmation(input.confirm, input.dry_run, format!("{at}, which the change made,"))?;
        }
        Ok(Subject::Folder(RelPath::default()))
    })?;
    let (mut counts, items) = describe(&undo.collection, &changed);
    counts.undone = undo.len();
    Ok(UndoReply::Undone(BulkReply::new(counts, &items, &paging, changed)?))
}

fn describe(collection: &Collection, changed: &Changed) -> (Counts, Vec<Item>) {
    let item = |change, at: &Location| Item { change, relative_path: collection.name_of(at) };
    let restored = &changed.files[..changed.written];
    let mut items: Vec<Item> = changed.trashed.iter().map(|at| item("removed", at)).collect();
    items.extend(changed.moved.iter().map(|(_, to)| item("moved", to)));
    items.extend(restored.iter().map(|(at, _)| item("restored", at)));
    let (restored, moved, removed) = (restored.len(), changed.moved.len(), changed.trashed.len());
    (Counts { undone: 0, restored, moved, removed }, items)
}

fn list(store: &Store, folder: &Location, paging: &Paging) -> Result<UndoReply> {
    let mut changes = Vec::new();
    for summary in store.recent_changes(folder)? {
        changes.push(ListedChange {
            change_id: summary.id,
            at: summary.at,
            tool: summary.tool,
            paths: summary.paths.iter().map(|path| short(path)).collect(),
            files: summary.count,
            undone_by: summary.undone_by,
            cannot_undo: summary.refusal,
        });
    }
    let state = Revision::of_parts(changes.iter().map(|change| &change.change_id));
    let page = paging.brief(state, &folder.to_string(), &changes)?;
    Ok(UndoReply::Listed { counts: ListCounts { changes: changes.len() }, page })
}
