//! The record of every mutation and run.

use serde_json::{Map, Value, json};

use super::Store;
use crate::ports::storage::Access;
use crate::text::lines::clip;
use crate::text::time::iso;
use crate::{Call, Error, Location, Result};

/// The arguments that say which thing a call was about. All others may hold credentials, in a
/// patch, a curl command or an override, so they are never logged.
const ARGUMENTS: [&str; 19] = [
    "collectionRoot",
    "root",
    "workspacePath",
    "relativePath",
    "parentPath",
    "environment",
    "globalEnvironment",
    "name",
    "newName",
    "destinationRoot",
    "destinationCollectionRoot",
    "destinationParentPath",
    "runId",
    "as",
    "format",
    "path",
    "expectedRevision",
    "changeId",
    "dryRun",
];

/// A refused batch can have any number of changes.
const MOST_CHANGES: usize = 1_000;

const RESULTS: [&str; 5] = ["relativePath", "revision", "changeId", "runId", "status"];

impl Store {
    /// Appends a line about a finished call, refused or not, to `bruno-audit.jsonl` in the state folder.
    pub(crate) fn audit(&self, call: &Call, outcome: Result<&Value, &Error>) -> Result<()> {
        let mut line = Map::new();
        line.insert("at".into(), iso(self.ports.clock.now()).into());
        line.insert("tool".into(), call.tool.into());
        line.insert("client".into(), call.client.as_ref().map_or("unknown", |client| &client.name).into());
        line.insert("args".into(), pick(&ARGUMENTS, |key| call.arguments.get(key)));
        line.insert("ok".into(), outcome.is_ok().into());
        match outcome {
            Ok(result) => line.insert("result".into(), pick(&RESULTS, |key| result.get(key))),
            Err(error) => line.insert("error".into(), serde_json::json!(error.code())),
        };
        if let Some(Value::Array(changes)) = call.arguments.get("changes") {
            line.insert("changes".into(), describe_changes(changes, outcome.ok()));
        }
        let state = Location::trusted(self.settings.state_folder.as_path());
        self.ports.storage.create_folder(&state, Access::Private)?;
        Ok(self.ports.audit.append(&state.join("bruno-audit.jsonl"), &line.into())?)
    }
}

/// Each change of a batch, as a call of its own would be logged.
fn describe_changes(changes: &[Value], result: Option<&Value>) -> Value {
    let describe = |(index, change): (usize, &Value)| {
        let mut described = json!({
            "tool": clip(change["tool"].as_str().unwrap_or_default(), 60),
            "args": pick(&ARGUMENTS, |key| change["arguments"].get(key)),
        });
        if let Some(result) = result {
            described["result"] = pick(&RESULTS, |key| result["changes"][index].get(key));
        }
        described
    };
    changes.iter().take(MOST_CHANGES).enumerate().map(describe).collect()
}

fn pick<'a>(keys: &[&str], get: impl Fn(&str) -> Option<&'a Value>) -> Value {
    let scalar = |key: &str| match get(key)? {
        Value::String(text) => Some(Value::from(clip(text, 1024))),
        Value::Bool(flag) => Some(Value::from(*flag)),
        _ => None,
    };
    keys.iter().filter_map(|key| Some((*key, scalar(key)?))).collect()
}
