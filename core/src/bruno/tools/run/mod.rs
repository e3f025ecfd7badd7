//! Running requests.
//!
//! The requests and files that a run needs ([`selection`], [`job_files`], [`option_files`]), its variables
//! ([`run_variables`]) and the user's tokens ([`login`]) become a job for the `Bru` port ([`execution`]), held
//! to some hosts ([`host_rules`]). The result is checked against a description ([`validation`]), redacted
//! ([`redaction`]) and judged ([`verdict`], [`conclusion`]), kept for a
//! while ([`history`], [`receipt`]), and shown in bounded pieces ([`reply`]). A kept run can be set against another
//! ([`compare`]), or written to a file ([`save`], [`report`]).

pub(crate) mod command;
pub(crate) mod compare;
mod conclusion;
mod draft;
mod dry_run;
mod execution;
mod history;
mod host_rules;
mod job_files;
mod json_bodies;
pub(crate) mod login;
mod option_files;
mod options;
mod pieces;
mod preflight;
mod receipt;
mod redaction;
mod reply;
pub(crate) mod report;
mod run_variables;
pub(crate) mod save;
mod selection;
mod shown;
mod transcript;
mod validation;
mod verdict;

use std::sync::Arc;
use std::time::Duration;

use draft::Wanted;
use execution::Started;
use options::Options;
use reply::RunReply;
use schemars::JsonSchema;
use selection::{Selection, Target};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::bruno::settings::Policy;
use crate::bruno::store::{Collection, Store};
use crate::ports::bru::Bru;
use crate::{Call, Error, Result};

/// How often a call that waits for a run looks at it.
const POLL: Duration = Duration::from_millis(25);

/// How long a call that cancels a run waits for its results.
const TIME_TO_END: Duration = Duration::from_secs(20);

/// Starts runs, and keeps the recent ones.
pub(crate) struct Runner {
    store: Arc<Store>,
    bru: Arc<dyn Bru>,
    policy: Policy,
    history: history::History,
}

/// A request of a run, as it was sent.
pub(super) struct Answered {
    pub(super) path: String,
    pub(super) method: String,
    pub(super) url: String,
}

/// The input of `run_request`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunRequest {
    collection_root: String,
    relative_path: Option<String>,
    /// For this run only, as in update_request
    patch: Option<Map<String, Value>>,
    /// Unsaved, as in create_request
    item: Option<Map<String, Value>>,
    /// Or a curl command
    curl: Option<String>,
    /// Folder to inherit from
    parent_path: Option<String>,
    #[serde(flatten)]
    options: Options,
}

/// The input of `run_folder`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunFolder {
    collection_root: String,
    relative_path: String,
    /// Default true
    recursive: Option<bool>,
    /// WebSocket, gRPC too
    include_streams: Option<bool>,
    #[serde(flatten)]
    options: Options,
}

/// The input of `run_collection`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunCollection {
    collection_root: String,
    /// Only these, in this order
    relative_paths: Option<Vec<String>>,
    /// WebSocket, gRPC too
    include_streams: Option<bool>,
    #[serde(flatten)]
    options: Options,
}

/// The input of `get_run`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetRun {
    run_id: String,
    /// One result in full
    index: Option<usize>,
    /// JSON pointer into its body
    #[schemars(length(min = 0))]
    pointer: Option<String>,
    /// What scripts logged
    output: Option<bool>,
    /// Failures, transcript
    messages: Option<bool>,
    /// End a background run
    cancel: Option<bool>,
    cursor: Option<String>,
    #[schemars(range(max = 600_000))]
    wait_ms: Option<u64>,
}

impl RunRequest {
    fn target(&self) -> Result<Target<'_>> {
        let parent = self.parent_path.as_deref();
        let wanted = match (self.relative_path.as_deref(), &self.patch, &self.item, self.curl.as_deref()) {
            (Some(path), None, None, None) if parent.is_none() => return Ok(Target::Request(path)),
            (Some(path), patch, None, None) => Wanted::Patched { path, patch: patch.as_ref(), parent },
            (None, None, Some(item), None) => Wanted::Item { item, parent },
            (None, None, None, Some(command)) => Wanted::Curl { command, parent },
            _ => {
                return Err(Error::invalid(
                    "run_request needs exactly one of relativePath, item and curl; patch goes with relativePath.",
                    "Give relativePath for a saved request, or item or curl to send one without saving it.",
                ));
            }
        };
        Ok(Target::Draft(wanted))
    }
}

impl RunCollection {
    fn target(&self) -> Result<Target<'_>> {
        let with_streams = self.include_streams == Some(true);
        match &self.relative_paths {
            None => Ok(Target::Folder { path: ".", is_recursive: true, with_streams }),
            // A list that came out empty must not send everything.
            Some(paths) if paths.is_empty() || paths.iter().any(|path| path.trim().is_empty()) => {
                Err(Error::invalid(
                    "relativePaths is empty, or has an empty path.",
                    "List requests and folders, or leave it out to send all.",
                ))
            }
            Some(paths) => Ok(Target::List { paths, with_streams }),
        }
    }
}

impl Runner {
    pub(crate) fn new(store: Arc<Store>, bru: Arc<dyn Bru>, policy: Policy) -> Self {
        Self { store, bru, policy, history: history::History::default() }
    }

    /// The requests that got a response in a run of `collection` that has ended.
    pub(super) fn answered(&self, id: &str, collection: &Collection) -> Result<Vec<Answered>> {
        let record = self.history.find(id)?;
        if record.about.collection != collection.location.absolute() {
            let message = format!("The run {} is of {}.", record.id, record.about.collection.display());
            return Err(Error::invalid(message, "Give the runId of a run of this collection."));
        }
        let outcome = record.ended()?;
        let mut answered = Vec::new();
        for entry in outcome.entries.iter().filter(|entry| entry.response.is_some()) {
            let (method, url) =
                entry.request.as_ref().map(|it| (it.method.clone(), it.url.clone())).unwrap_or_default();
            answered.push(Answered { path: entry.relative_path.clone(), method, url });
        }
        Ok(answered)
    }
}

pub(crate) async fn request(runner: &Arc<Runner>, call: &Call, input: RunRequest) -> Result<Started> {
    execution::run(runner, call, &input.collection_root, input.target()?, &input.options).await
}

pub(crate) async fn folder(runner: &Arc<Runner>, call: &Call, input: RunFolder) -> Result<Started> {
    let target = Target::Folder {
        path: &input.relative_path,
        is_recursive: input.recursive.unwrap_or(true),
        with_streams: input.include_streams == Some(true),
    };
    execution::run(runner, call, &input.collection_root, target, &input.options).await
}

pub(crate) async fn collection(runner: &Arc<Runner>, call: &Call, input: RunCollection) -> Result<Started> {
    execution::run(runner, call, &input.collection_root, input.target()?, &input.options).await
}

pub(crate) fn get(runner: &Runner, call: &Call, input: GetRun) -> Result<RunReply> {
    let record = runner.history.find(&input.run_id)?;
    let clock = runner.store.clock();
    let mut wait = Duration::from_millis(input.wait_ms.unwrap_or(0));
    if input.cancel == Some(true) {
        record.cancel();
        wait = wait.max(TIME_TO_END);
    }
    let deadline = clock.elapsed().saturating_add(wait);
    let mut reported = 0;
    while record.outcome().is_none() && clock.elapsed() < deadline && !call.caller.is_cancelled() {
        clock.pause(POLL);
        reported = record.report_progress(&*call.caller, reported);
    }
    reply::part(&record, &input)
}
