//! Running requests.
//!
//! The requests and files that a run needs ([`selection`], [`job_files`], [`option_files`]) and its
//! variables ([`run_variables`]) become a job for the `Bru` port ([`execution`]), held to some hosts
//! ([`host_rules`]). The result is checked against a description ([`validation`]), redacted
//! ([`redaction`]) and judged ([`verdict`], [`conclusion`]), kept for a
//! while ([`history`]), and shown in bounded pieces ([`reply`]).

mod conclusion;
mod dry_run;
mod execution;
mod history;
mod host_rules;
mod job_files;
mod json_bodies;
mod option_files;
mod options;
mod pieces;
mod preflight;
mod redaction;
mod reply;
mod run_variables;
mod selection;
mod shown;
mod validation;
mod verdict;

use std::sync::Arc;
use std::time::Duration;

use execution::Started;
use options::Options;
use reply::RunReply;
use schemars::JsonSchema;
use selection::{Selection, Target};
use serde::Deserialize;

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
    relative_path: String,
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
    #[serde(flatten)]
    options: Options,
}

/// The input of `run_collection`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunCollection {
    collection_root: String,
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
    pointer: Option<String>,
    /// What scripts logged
    output: Option<bool>,
    /// Its failure messages, uncut
    messages: Option<bool>,
    /// End a background run
    cancel: Option<bool>,
    cursor: Option<String>,
    #[schemars(range(max = 600_000))]
    wait_ms: Option<u64>,
}

impl Runner {
    pub(crate) fn new(store: Arc<Store>, bru: Arc<dyn Bru>, policy: Policy) -> Self {
        Self { store, bru, policy, history: history::History::default() }
    }

    /// The requests that got a response in a run of `collection` that has ended.
    pub(super) fn answered(&self, id: &str, collection: &Collection) -> Result<Vec<Answered>> {
        let record = self.history.find(id)?;
        if record.collection != collection.location.absolute() {
            let message = format!("The run {} is of {}.", record.id, record.collection.display());
            return Err(Error::invalid(message, "Give the runId of a run of this collection."));
        }
        let Some(outcome) = record.outcome() else {
            let message = format!("The run {} has not ended.", record.id);
            return Err(Error::invalid(message, "Wait for it with get_run and waitMs."));
        };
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
    execution::run(
        runner,
        call,
        &input.collection_root,
        Target::Request(&input.relative_path),
        &input.options,
    )
    .await
}

pub(crate) async fn folder(runner: &Arc<Runner>, call: &Call, input: RunFolder) -> Result<Started> {
    let target = Target::Folder { path: &input.relative_path, is_recursive: input.recursive.unwrap_or(true) };
    execution::run(runner, call, &input.collection_root, target, &input.options).await
}

pub(crate) async fn collection(runner: &Arc<Runner>, call: &Call, input: RunCollection) -> Result<Started> {
    let target = Target::Folder { path: ".", is_recursive: true };
    execution::run(runner, call, &input.collection_root, target, &input.options).await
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
