//! Several changes to one collection as one: all of them are made, or none.

mod step;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use step::Step;
pub(super) use step::typed;

use super::Bruno;
use super::collection::{Collection, Editing, Subject};
use crate::revision::Revision;
use crate::text::lines::clip;
use crate::{Call, Code, Error, RelPath, Result};

/// Keeps the reply, which has a path and a revision for each, within what a client shows.
const MOST_CHANGES: usize = 100;

/// Checks the arguments of a tool and puts them right, as for a call of its own. It fails for a
/// tool that is not offered.
pub type Conform<'a> = dyn Fn(&str, &mut Map<String, Value>) -> Result<()> + 'a;

/// The input of [`Bruno::apply_changes`].
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ApplyChanges {
    collection_root: String,
    changes: Vec<Change>,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Change {
    tool: String,
    arguments: Map<String, Value>,
}

/// What one change was about, at the place where the whole batch leaves it.
enum Outcome {
    File {
        path: RelPath,
        revision: Option<Revision>,
    },
    /// `on_disk` is where the folder is once the call is over, which after a dry run is where it was.
    Folder {
        path: RelPath,
        on_disk: Option<RelPath>,
    },
}

impl Bruno {
    /// Makes the changes in order, each seeing those before it, in one transaction.
    pub fn apply_changes(&self, _: &Call, input: ApplyChanges, conform: &Conform<'_>) -> Result<Value> {
        let collection = self.collection(&input.collection_root)?;
        check_count(input.changes.len())?;
        let steps = input.changes.iter().enumerate().map(|(index, change)| {
            Step::read(self, &collection, change, input.dry_run, conform)
                .map_err(|error| blame(index, &change.tool, error))
        });
        let steps = steps.collect::<Result<Vec<_>>>()?;

        // The lock is kept until the folders' revisions have been taken.
        let session = self.writer.begin(std::slice::from_ref(&collection.location))?;
        let mut outcomes = Vec::new();
        let mut reply = self.mutate_in(&session, &collection, input.dry_run, |editing| {
            let subjects = plan_all(&steps, editing)?;
            let conclude = |subject| Outcome::of(subject, editing, input.dry_run);
            outcomes = subjects.into_iter().map(conclude).collect::<Result<_>>()?;
            Ok(Subject::Folder(RelPath::default()))
        })?;
        reply["changes"] = outcomes.iter().map(|outcome| outcome.show(self, &collection)).collect();
        Ok(reply)
    }
}

fn check_count(count: usize) -> Result<()> {
    match count {
        0 => Err(Error::invalid(
            "changes is empty.",
            r#"Give at least one, as in {"tool": "create_folder", "arguments": {"name": "Users"}}."#,
        )),
        1..=MOST_CHANGES => Ok(()),
        _ => Err(Error::new(
            Code::LimitExceeded,
            format!("changes has {count} entries, and one call takes {MOST_CHANGES} at most."),
            "Split them over several calls; each is all or nothing by itself.",
        )),
    }
}

/// Gives each step's subject, having followed it through the moves that came after.
fn plan_all(steps: &[Step], editing: &mut Editing<'_, '_>) -> Result<Vec<Subject>> {
    let mut subjects: Vec<Subject> = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let earlier_warnings = std::mem::take(&mut editing.warnings);
        let subject = (step.plan)(editing).map_err(|error| blame(index, step.tool, error))?;
        let warnings = std::mem::replace(&mut editing.warnings, earlier_warnings);
        editing.warnings.extend(warnings.iter().map(|warning| format!("changes[{index}]: {warning}")));
        for Subject::File(path) | Subject::Folder(path) | Subject::Settings(path) in &mut subjects {
            if let Some(rest) = step.moves.as_ref().and_then(|from| path.below(from)) {
                *path = subject.path().join(rest);
            }
        }
        subjects.push(subject);
    }
    Ok(subjects)
}

fn blame(index: usize, tool: &str, error: Error) -> Error {
    let tool = clip(tool, 60);
    let hint = format!("None of the changes was made. {}", error.hint());
    error.within(format!("changes[{index}] ({tool})")).with_hint(hint).with("index", index).with("tool", tool)
}

impl Outcome {
    fn of(subject: Subject, editing: &mut Editing<'_, '_>, dry_run: bool) -> Result<Self> {
        let at = editing.collection.at(subject.path());
        Ok(match subject {
            Subject::File(path) => {
                let limit = editing.bruno.settings.file_limit;
                let bytes =
                    if dry_run { editing.transaction.original(&at, limit)? } else { editing.read(&path)? };
                Self::File { path, revision: bytes.map(|bytes| Revision::of(&*bytes)) }
            }
            Subject::Folder(path) | Subject::Settings(path) => {
                let place = if dry_run { editing.transaction.source(&at) } else { Some(at) };
                Self::Folder { path, on_disk: place.and_then(|at| at.below(&editing.collection.location)) }
            }
        })
    }

    fn show(&self, bruno: &Bruno, collection: &Collection) -> Value {
        match self {
            Self::File { path, revision } => json!({"relativePath": path, "revision": revision}),
            Self::Folder { path, on_disk } => {
                // The change is made by now, so a folder past the limits must not turn it into a failure.
                let whole = |place| Some(bruno.folder_snapshot(collection, place).ok()?.revision);
                let own = |place| bruno.reading(collection, |now| now.original_settings_revision(place)).ok();
                json!({
                    "relativePath": path.to_string(),
                    "revision": on_disk.as_ref().and_then(whole),
                    "settingsRevision": on_disk.as_ref().and_then(own),
                })
            }
        }
    }
}
