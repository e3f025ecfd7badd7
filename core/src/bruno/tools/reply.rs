//! From typed results to JSON, and the reply that all changes share.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use serde_json::Value;

use super::paging::{Page, Paging, fitting};
use crate::bruno::model::prune;
use crate::bruno::store::{Changed, Outcome};
use crate::revision::Revision;
use crate::text::lines::clip;
use crate::text::marks::CUT;
use crate::{Code, Error, RelPath, Result};

const MOST_CHANGED: usize = 40;
const MOST_WARNINGS: usize = 20;
/// In a reply about many things: the files that are listed, and the bytes of the warnings.
const MOST_OF_MANY: usize = 3;
const ROOM_FOR_WARNINGS: usize = 1_500;
/// A listing is for finding things, so it shows no more than this of one text.
const LONGEST_LISTED: usize = 300;

/// A tool's result as its caller gets it.
pub(crate) fn render(result: Result<impl Serialize>) -> Result<Value> {
    serde_json::to_value(result?).map_err(|error| {
        Error::new(
            Code::Internal,
            format!("The result is not JSON: {error}."),
            "Please report this as a bug.",
        )
    })
}

/// A part of a result that is rendered like a model: without members that are null or empty.
pub(crate) struct Pruned<T>(pub(super) T);

impl<T: Serialize> Serialize for Pruned<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut value = serde_json::to_value(&self.0).map_err(serde::ser::Error::custom)?;
        prune(&mut value);
        value.serialize(serializer)
    }
}

/// Who reads a reply about many things.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    Model,
    /// A person at a terminal, who gets every row and needs no revision.
    Terminal,
}

impl Audience {
    /// The reply to a change that made many files.
    pub(super) fn reply(self, changed: Changed) -> ChangeReply {
        match self {
            Self::Model => ChangeReply::of_many(changed),
            Self::Terminal => {
                let warnings = distinct(&changed.warnings);
                ChangeReply::new(changed, warnings, usize::MAX)
            }
        }
    }
}

/// What a tool that changes something says.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ChangeReply {
    #[serde(flatten)]
    pub(super) subject: Named,
    pub(super) revision: Option<Revision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    settings_revision: Option<Revision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change_id: Option<String>,
    diff: String,
    pub(super) warnings: Vec<String>,
    /// The other files that were written or moved.
    changed: Vec<ChangedFile>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    dry_run: bool,
}

/// How a reply names a file, a folder or a collection.
#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub(super) enum Named {
    Item {
        relative_path: RelPath,
    },
    Collection {
        root: String,
    },
    /// A collection's entry in a workspace.
    Registration {
        root: String,
        workspace_path: String,
    },
    /// A file outside the collection.
    Outside {
        path: String,
    },
}

#[derive(Serialize)]
struct ChangedFile {
    #[serde(flatten)]
    file: Named,
    revision: Option<Revision>,
}

impl From<Changed> for ChangeReply {
    fn from(changed: Changed) -> Self {
        let warnings = bounded_warnings(&changed.warnings);
        Self::new(changed, warnings, MOST_CHANGED)
    }
}

impl ChangeReply {
    /// The reply to a change that made many files.
    pub(super) fn of_many(changed: Changed) -> Self {
        let warnings = counted_warnings(&changed.warnings);
        Self::new(changed, warnings, MOST_OF_MANY)
    }

    fn new(changed: Changed, mut warnings: Vec<String>, most_changed: usize) -> Self {
        let Changed { root, subject: Outcome { subject, revision, settings_revision }, .. } = changed;
        let own = root.join(subject.path());
        let mut others = Vec::new();
        for (at, revision) in changed.files.into_iter().filter(|(at, _)| *at != own) {
            let file = match at.below(&root) {
                Some(relative_path) => Named::Item { relative_path },
                None => Named::Outside { path: at.to_string() },
            };
            others.push(ChangedFile { file, revision });
        }
        if others.len() > most_changed {
            warnings
                .push(format!("changed has {most_changed} of {} files; list_items has all.", others.len()));
            others.truncate(most_changed);
        }
        warnings.extend(changed.vital_warnings);
        let subject = match subject.path() {
            path if path.is_root() => Named::Collection { root: root.to_string() },
            path => Named::Item { relative_path: path.clone() },
        };
        Self {
            subject,
            revision,
            settings_revision,
            change_id: changed.change_id,
            diff: changed.diff,
            warnings,
            changed: others,
            dry_run: changed.dry_run,
        }
    }
}

/// What a change to many existing files says.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct BulkReply<Counts, Item> {
    counts: Counts,
    #[serde(flatten)]
    page: Page<Item>,
    diff: String,
    warnings: Vec<String>,
    /// The collection's.
    revision: Option<Revision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change_id: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    dry_run: bool,
}

impl<Counts, Item: Clone + Serialize> BulkReply<Counts, Item> {
    /// Only a preview can be asked for again, so only its page has a cursor.
    pub(super) fn new(counts: Counts, items: &[Item], paging: &Paging, changed: Changed) -> Result<Self> {
        let state = Revision::of(serde_json::json!(items).to_string());
        let page = paging.brief(state, &changed.root.to_string(), items)?;
        let page = if changed.dry_run { page } else { page.without_cursor() };
        Ok(Self::with(counts, page, counted_warnings(&changed.warnings), changed))
    }

    /// For a person at a terminal, who gets every item and warning.
    pub(super) fn in_full(counts: Counts, items: Vec<Item>, mut changed: Changed) -> Self {
        changed.warnings.dedup();
        Self::with(counts, Page::whole(items), std::mem::take(&mut changed.warnings), changed)
    }

    fn with(counts: Counts, page: Page<Item>, mut warnings: Vec<String>, changed: Changed) -> Self {
        let Changed { diff, subject, change_id, dry_run, vital_warnings, .. } = changed;
        warnings.extend(vital_warnings);
        Self { counts, page, diff, warnings, revision: subject.revision, change_id, dry_run }
    }
}

fn distinct(warnings: &[String]) -> Vec<String> {
    let mut seen = HashSet::new();
    warnings.iter().filter(|warning| seen.insert(*warning)).cloned().collect()
}

/// Each warning once, and not too many.
pub(super) fn bounded_warnings(warnings: &[String]) -> Vec<String> {
    let mut distinct = distinct(warnings);
    if distinct.len() > MOST_WARNINGS {
        let more = distinct.drain(MOST_WARNINGS..).count();
        distinct.push(format!("{more} more warnings were left out."));
    }
    distinct
}

/// Warnings for a reply about many things: equal ones are one with a count, and only the first fit.
pub(super) fn counted_warnings(warnings: &[String]) -> Vec<String> {
    let mut counts: HashMap<&String, usize> = HashMap::new();
    warnings.iter().for_each(|warning| *counts.entry(warning).or_default() += 1);
    let distinct = counts.len();
    let counted = warnings.iter().filter_map(|warning| match counts.remove(warning)? {
        1 => Some(warning.clone()),
        count => Some(format!("{warning} ({count} times)")),
    });
    let mut shown = fitting(ROOM_FOR_WARNINGS, counted);
    if shown.len() < distinct {
        shown.push(format!("{} more warnings were left out.", distinct - shown.len()));
    }
    shown
}

/// A text as a listing shows it.
pub(super) fn short(text: &str) -> String {
    let start = clip(text, LONGEST_LISTED);
    if start.len() < text.len() { format!("{start}{CUT}") } else { text.to_owned() }
}

/// Why one entry of a listing cannot be used.
#[derive(Serialize)]
pub(super) struct BriefError {
    code: Code,
    message: String,
}

impl From<&Error> for BriefError {
    fn from(error: &Error) -> Self {
        Self { code: error.code(), message: clip(error.message(), 3 * LONGEST_LISTED).to_owned() }
    }
}
