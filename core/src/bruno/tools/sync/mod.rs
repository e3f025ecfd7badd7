//! `sync_openapi`: bringing a collection up to date with its descriptions, without losing an edit.

mod folders;
mod operations;
mod report;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::operations::Syncer;
use self::report::{Counts, Item, Report};
use crate::bruno::store::{Changed, Contracts, Editor, Store, Subject};
use crate::bruno::tools::arguments::require_confirmation;
use crate::bruno::tools::import::surroundings::Surroundings;
use crate::bruno::tools::paging::{Page, Paging};
use crate::bruno::tools::reply::counted_warnings;
use crate::revision::Revision;
use crate::{Call, Code, Error, RelPath, Result};

/// The input of `sync_openapi`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SyncOpenApi {
    collection_root: String,
    /// Default: the one last imported or synced
    spec_path: Option<String>,
    /// One imported folder, or where new requests go
    #[serde(default)]
    parent_path: String,
    /// Default: tag, with removed-from-spec
    on_removed: Option<OnRemoved>,
    confirm: Option<bool>,
    #[serde(default)]
    dry_run: bool,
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

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SyncReply {
    counts: Counts,
    #[serde(flatten)]
    page: Page<Item>,
    diff: String,
    warnings: Vec<String>,
    /// The collection's.
    revision: Option<Revision>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    dry_run: bool,
}

pub(crate) fn sync(store: &Store, call: &Call, input: SyncOpenApi) -> Result<SyncReply> {
    if !input.dry_run && input.expected_revision.is_none() {
        return Err(Error::invalid(
            "A sync needs the collection's revision as expectedRevision.",
            "Call it with dryRun: true first, and pass the revision from that reply.",
        ));
    }
    if !input.dry_run && !input.paging.is_first_page() {
        return Err(Error::invalid("cursor pages through a preview.", "Leave it out, or add dryRun: true."));
    }
    let (Report { counts, items }, changed) = carry_out(store, call, &input)?;
    let asked = json!([input.collection_root, input.spec_path, input.parent_path]).to_string();
    let page = input.paging.brief(Revision::of(json!(items).to_string()), &asked, &items)?;
    let page = if input.dry_run { page } else { page.without_cursor() };
    let warnings = counted_warnings(&changed.warnings);
    Ok(SyncReply {
        counts,
        page,
        diff: changed.diff,
        warnings,
        revision: changed.subject.revision,
        dry_run: input.dry_run,
    })
}

/// The same for a person at a terminal, who gives no revision and gets every item.
pub(crate) fn sync_in_full(store: &Store, call: &Call, input: SyncOpenApi) -> Result<SyncReply> {
    let (Report { counts, items }, Changed { diff, mut warnings, subject, .. }) =
        carry_out(store, call, &input)?;
    warnings.dedup();
    Ok(SyncReply {
        counts,
        page: Page::whole(items),
        diff,
        warnings,
        revision: subject.revision,
        dry_run: input.dry_run,
    })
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
        refuse_if_overtaken(editor, &contracts, lock)?;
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
fn refuse_if_overtaken(editor: &Editor<'_>, contracts: &Contracts, lock: Option<Revision>) -> Result<()> {
    if editor.snapshot()?.revision == contracts.snapshot.revision && editor.lock_revision()? == lock {
        return Ok(());
    }
    Err(Error::new(
        Code::RevisionConflict,
        "The collection was changed during the sync, so nothing was changed.",
        "Preview it again with dryRun, and pass the revision from that reply.",
    ))
}
