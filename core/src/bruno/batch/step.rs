//! From a change as a caller gives it to the plan of the tool that it names.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Change, Conform};
use crate::bruno::Bruno;
use crate::bruno::collection::{Collection, ENVIRONMENTS, Editing, Subject};
use crate::bruno::environment::{CreateEnvironment, MoveEnvironment, SetVariables, UpdateEnvironment};
use crate::bruno::items::{CreateFolder, CreateRequest, UpdateCollection, UpdateFolder, UpdateRequest};
use crate::bruno::structure::{MoveFolder, MoveRequest};
use crate::{Error, RelPath, Result, nearest};

type Plan = Box<dyn Fn(&mut Editing<'_, '_>) -> Result<Subject>>;
type MakePlan = fn(Value) -> Result<Plan>;

/// The tools that change nothing but files in one collection, and so can be undone together.
const TOOLS: [(&str, MakePlan); 11] = [
    ("create_request", |arguments| bind(arguments, CreateRequest::plan)),
    ("update_request", |arguments| bind(arguments, UpdateRequest::plan)),
    ("move_request", |arguments| bind(arguments, MoveRequest::plan)),
    ("create_folder", |arguments| bind(arguments, CreateFolder::plan)),
    ("update_folder", |arguments| bind(arguments, UpdateFolder::plan)),
    ("move_folder", |arguments| bind(arguments, MoveFolder::plan)),
    ("create_environment", |arguments| bind(arguments, CreateEnvironment::plan)),
    ("update_environment", |arguments| bind(arguments, UpdateEnvironment::plan)),
    ("move_environment", |arguments| bind(arguments, MoveEnvironment::plan)),
    ("set_variables", |arguments| bind(arguments, SetVariables::plan)),
    ("update_collection", |arguments| bind(arguments, UpdateCollection::plan)),
];

/// A change whose arguments have been checked.
pub(super) struct Step {
    pub(super) tool: &'static str,
    pub(super) plan: Plan,
    /// For a move, the path that it takes away.
    pub(super) moves: Option<RelPath>,
}

impl Step {
    pub(super) fn read(
        bruno: &Bruno,
        collection: &Collection,
        change: &Change,
        is_dry_run: bool,
        conform: &Conform<'_>,
    ) -> Result<Self> {
        let found = TOOLS.iter().find(|(name, _)| *name == change.tool);
        let &(tool, make_plan) = found.ok_or_else(|| not_a_change(&change.tool))?;
        let mut arguments = change.arguments.clone();
        supply(&mut arguments, "collectionRoot", collection.location.to_string());
        if !tool.starts_with("create_") {
            // The plan accepts this only for what the batch itself has created.
            supply(&mut arguments, "expectedRevision", String::new());
        }
        conform(tool, &mut arguments)?;

        let arguments = Value::Object(arguments);
        if bruno.confine(arguments["collectionRoot"].as_str().unwrap_or_default())? != collection.location {
            let hint = "Leave collectionRoot out of it, and make one call for each collection.";
            return Err(Error::invalid("Its collectionRoot is not that of the batch.", hint));
        }
        if arguments["dryRun"] == true && !is_dry_run {
            let hint = "Give dryRun beside changes, to preview them all.";
            return Err(Error::invalid("One change cannot be a dry run by itself.", hint));
        }
        let moves = tool.starts_with("move_").then(|| moved_path(collection, &arguments)).flatten();
        Ok(Self { tool, plan: make_plan(arguments)?, moves })
    }
}

/// A tool's input from its arguments.
pub(in crate::bruno) fn typed<Input: DeserializeOwned>(arguments: Value) -> Result<Input> {
    serde_json::from_value(arguments).map_err(|error| {
        Error::invalid(
            format!("An argument is not valid: {error}."),
            "Compare it with the tool's input schema.",
        )
    })
}

fn bind<Input: DeserializeOwned + 'static>(
    arguments: Value,
    plan: fn(&Input, &mut Editing<'_, '_>) -> Result<Subject>,
) -> Result<Plan> {
    let input = typed(arguments)?;
    Ok(Box::new(move |editing| plan(&input, editing)))
}

fn supply(arguments: &mut Map<String, Value>, name: &str, default: String) {
    if arguments.get(name).is_none_or(Value::is_null) {
        arguments.insert(name.to_owned(), default.into());
    }
}

fn moved_path(collection: &Collection, arguments: &Value) -> Option<RelPath> {
    let Some(environment) = arguments["environment"].as_str() else {
        return RelPath::parse(arguments["relativePath"].as_str()?).ok();
    };
    // An environment is named by its file as well as by its name.
    let (given, ending) = (RelPath::parse(environment).ok()?, format!(".{}", collection.format.extension()));
    let name = given.name().strip_suffix(&ending).unwrap_or(given.name());
    Some(RelPath::default().join(ENVIRONMENTS).join(format!("{name}{ending}")))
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
