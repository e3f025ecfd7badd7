//! Several changes to one collection as one: all of them are made, or none.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::collections::UpdateCollection;
use super::copy::CopyItem;
use super::environments::relocate::MoveEnvironment;
use super::environments::{CreateEnvironment, UpdateEnvironment};
use super::folders::{CreateFolder, UpdateFolder};
use super::moves::{MoveFolder, MoveRequest};
use super::requests::{CreateRequest, UpdateRequest};
use super::variables::SetVariables;
use crate::bruno::store::{Collection, Editor, Outcome, Store, Subject};
use crate::bruno::tools::reply::ChangeReply;
use crate::revision::Revision;
use crate::text::lines::clip;
use crate::{Call, Code, Error, RelPath, Result, nearest};

/// Keeps the reply, which has a path and a revision for each, within what a client shows.
const MOST_CHANGES: usize = 100;

/// Checks the arguments of a tool and puts them right, as for a call of its own. It fails for a
/// tool that is not offered.
pub type Conform<'a> = dyn Fn(&str, &mut Map<String, Value>) -> Result<()> + 'a;

/// The input of `apply_changes`.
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

type Plan = Box<dyn Fn(&mut Editor<'_>) -> Result<Subject>>;
type MakePlan = fn(Value) -> Result<Plan>;

/// The tools that change nothing but files in one collection, and so can be undone together.
const TOOLS: [(&str, MakePlan); 12] = [
    ("create_request", |arguments| bind(arguments, CreateRequest::plan)),
    ("update_request", |arguments| bind(arguments, UpdateRequest::plan)),
    ("move_request", |arguments| bind(arguments, MoveRequest::plan)),
    ("copy_item", |arguments| bind(arguments, CopyItem::plan)),
    ("create_folder", |arguments| bind(arguments, CreateFolder::plan)),
    ("update_folder", |arguments| bind(arguments, UpdateFolder::plan)),
    ("move_folder", |arguments| bind(arguments, MoveFolder::plan)),
    ("create_environment", |arguments| bind(arguments, CreateEnvironment::plan)),
    ("update_environment", |arguments| bind(arguments, UpdateEnvironment::plan)),
    ("move_environment", |arguments| bind(arguments, MoveEnvironment::plan)),
    ("set_variables", |arguments| bind(arguments, SetVariables::plan)),
    ("update_collection", |arguments| bind(arguments, UpdateCollection::plan)),
];

#[derive(Serialize)]
pub(crate) struct BatchReply {
    #[serde(flatten)]
    whole: ChangeReply,
    changes: Vec<ChangeOutcome>,
}

/// What one change was about, at the place where the whole batch leaves it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ChangeOutcome {
    relative_path: String,
    revision: Option<Revision>,
    /// Left out for a file, and null for a folder that a dry run would make.
    #[serde(skip_serializing_if = "Option::is_none")]
    settings_revision: Option<Option<Revision>>,
}

pub(crate) fn apply(
    store: &Store,
    call: &Call,
    input: ApplyChanges,
    conform: &Conform<'_>,
) -> Result<BatchReply> {
    let collection = store.collection(&input.collection_root)?;
    check_count(input.changes.len())?;
    let mut plans = Vec::new();
    for (index, change) in input.changes.iter().enumerate() {
        let plan = change.to_plan(store, &collection, input.dry_run, conform);
        plans.push(plan.map_err(|error| blame(index, &change.tool, error))?);
    }
    let changed = store.write(call, &collection, input.dry_run).commit(|editor| {
        for (index, (change, plan)) in input.changes.iter().zip(&plans).enumerate() {
            editor.step_label = format!("changes[{index}]: ");
            let earlier = editor.warnings.len();
            let subject = plan(editor).map_err(|error| blame(index, &change.tool, error))?;
            editor.track(subject);
            for warning in editor.warnings.iter_mut().skip(earlier) {
                warning.insert_str(0, &editor.step_label);
            }
        }
        Ok(Subject::Folder(RelPath::default()))
    })?;
    let changes =
        changed.tracked.iter().map(|Outcome { subject, revision, settings_revision }| ChangeOutcome {
            relative_path: subject.path().to_string(),
            revision: *revision,
            settings_revision: if let Subject::File(_) = subject { None } else { Some(*settings_revision) },
        });
    Ok(BatchReply { changes: changes.collect(), whole: changed.into() })
}

impl Change {
    /// Checks the arguments, and binds them to the plan of the tool.
    fn to_plan(
        &self,
        store: &Store,
        collection: &Collection,
        is_dry_run: bool,
        conform: &Conform<'_>,
    ) -> Result<Plan> {
        let found = TOOLS.iter().find(|(name, _)| *name == self.tool);
        let &(tool, make_plan) = found.ok_or_else(|| not_a_change(&self.tool))?;
        let mut arguments = self.arguments.clone();
        supply(&mut arguments, "collectionRoot", collection.location.to_string());
        if !tool.starts_with("create_") && tool != "copy_item" {
            // The plan accepts this only for what the batch itself has created.
            supply(&mut arguments, "expectedRevision", String::new());
        }
        conform(tool, &mut arguments)?;

        let arguments = Value::Object(arguments);
        if store.confine(arguments["collectionRoot"].as_str().unwrap_or_default())? != collection.location {
            let hint = "Leave collectionRoot out of it, and make one call for each collection.";
            return Err(Error::invalid("Its collectionRoot is not that of the batch.", hint));
        }
        if arguments["dryRun"] == true && !is_dry_run {
            let hint = "Give dryRun beside changes, to preview them all.";
            return Err(Error::invalid("One change cannot be a dry run by itself.", hint));
        }
        if !arguments["workspacePath"].is_null() {
            return Err(Error::invalid(
                "workspacePath cannot be used among the changes to a collection.",
                "Change a global environment with a call of its own.",
            ));
        }
        make_plan(arguments)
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

fn blame(index: usize, tool: &str, error: Error) -> Error {
    let tool = clip(tool, 60);
    let hint = format!("None of the changes was made. {}", error.hint());
    error.within(format!("changes[{index}] ({tool})")).with_hint(hint).with("index", index).with("tool", tool)
}

fn bind<Input: DeserializeOwned + 'static>(
    arguments: Value,
    plan: fn(&Input, &mut Editor<'_>) -> Result<Subject>,
) -> Result<Plan> {
    let input = serde_json::from_value(arguments).map_err(|error| {
        Error::invalid(
            format!("An argument is not valid: {error}."),
            "Compare it with the tool's input schema.",
        )
    })?;
    Ok(Box::new(move |editor| plan(&input, editor)))
}

fn supply(arguments: &mut Map<String, Value>, name: &str, default: String) {
    if arguments.get(name).is_none_or(Value::is_null) {
        arguments.insert(name.to_owned(), default.into());
    }
}

fn not_a_change(tool: &str) -> Error {
    let names = TOOLS.map(|(name, _)| name);
    let near = nearest(tool, names, 1).pop().filter(|_| !tool.starts_with("delete_"));
    let guess = near.map(|name| format!("Did you mean {name}? ")).unwrap_or_default();
    Error::invalid(
        "That tool cannot be part of a batch.",
        format!("{guess}A batch takes {}. Any other tool needs a call of its own.", names.join(", ")),
    )
}
