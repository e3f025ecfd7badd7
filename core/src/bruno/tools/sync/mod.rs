//! `sync_openapi`: bringing a collection up to date with its descriptions, without losing an edit.

mod folders;
mod operations;
mod report;

use schemars::JsonSchema;
use serde::Deserialize;

use self::operations::Syncer;
use self::report::{Counts, Item, Report};
use crate::bruno::store::{Changed, Contracts, Editor, Store, Subject};
use crate::bruno::tools::arguments::{require_confirmation, require_revision};
use crate::bruno::tools::import::surroundings::Surroundings;
use crate::bruno::tools::paging::Paging;
use crate::bruno::tools::reply::BulkReply;
use crate::revision::Revision;
use crate::{Call, Code, Error, RelPath, Result};

/// The input of `sync_openapi`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SyncOpenApi {
    collection_root: String,
    /// Default: the last
    spec_path: Option<String>,
    /// An imported folder
    #[serde(default)]
    parent_path: String,
    /// Default: tag
    on_removed: Option<OnRemoved>,
    confirm: Option<bool>,
    #[serde(default)]
    dry_run: bool,
    /// From the dryRun
    expected_revision: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum OnRemoved {
    #[default]
    Tag,
    Keep,
    Trash,
}

pub(crate) type SyncReply = BulkReply<Counts, Item>;

pub(crate) fn sync(store: &Store, call: &Call, input: SyncOpenApi) -> Result<SyncReply> {
    require_revision(input.expected_revision.as_deref(), input.dry_run)?;
    input.paging.refuse_unless_preview(input.dry_run)?;
    let (Report { counts, items }, changed) = carry_out(store, call, &input)?;
    BulkReply::new(counts, &items, &input.paging, changed)
}

/// The same for a person at a terminal, who gives no revision and gets every item.
pub(crate) fn sync_in_full(store: &Store, call: &Call, input: SyncOpenApi) -> Result<SyncReply> {
    let (Report { counts, items }, changed) = carry_out(store, call, &input)?;
    Ok(BulkReply::in_full(counts, items, changed))
}

fn carry_out(store: &Store, call: &Call, input: &SyncOpenApi) -> Result<(Report, Changed)> {
    let on_removed = input.on_removed.unwrap_or_default();
    if on_removed == OnRemoved::Trash {
        require_confirmation(input.confirm, input.dry_run, "the requests of removed operations")?;
    }
    let reader = store.reader(&store.collection(&input.collection_root)?);
    let parent = reader.item_path(&input.parent_path)?;
    let contracts = reader.contracts(input.spec_path.as_deref(), &parent)?.require_description()?;
    let (lock, surroundings) = (reader.lock_revision()?, Surroundings::read(&reader)?);
    let apis = contracts.apis()?;
    let mut report = Report::default();
    let changed = store.write(call, &reader.collection, input.dry_run).of_many_files().commit(|editor| {
        let whole = Subject::Folder(RelPath::default());
        if let Some(expected) = &input.expected_revision {
            editor.check_revision(&whole, expected)?;
        }
        refuse_if_changed(editor, &contracts, lock)?;
        report = Report::default();
        let mut lock = contracts.lock.clone();
        for (contract, api) in contracts.chosen.iter().zip(&apis) {
            editor.warnings.extend(api.problems());
            for &index in &contract.imports {
                let mut import = lock.imports[index].clone();
                import.spec = editor.collection.way_to(&contract.at);
                let links = contracts.links(index, api);
                let syncer = Syncer { editor, api, links: &links, import, report: &mut report, on_removed };
                lock.imports[index] = syncer.run(&lock.imports, &parent, &surroundings)?;
            }
        }
        if report.counts.conflicts > 0 && !input.dry_run {
            editor
                .warnings
                .insert(0, "Where yours stays, later syncs will not list the conflict again.".to_owned());
        }
        editor.put_lock(lock)?;
        Ok(whole)
    })?;
    report.sort();
    Ok((report, changed))
}

/// The requests were matched with their operations before the collection was locked.
fn refuse_if_changed(editor: &Editor<'_>, contracts: &Contracts, lock: Option<Revision>) -> Result<()> {
    if editor.snapshot()?.revision == contracts.snapshot.revision && editor.lock_revision()? == lock {
        return Ok(());
    }
    Err(Error::new(
        Code::RevisionConflict,
        "The collection was changed during the sync, so nothing was changed.",
        "Preview it again with dryRun, and pass the revision from that reply.",
    ))
}
