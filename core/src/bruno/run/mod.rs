//! Runs through `bru`.
//!
//! A run never happens in the user's folder, because `bru` saves what scripts set. The files that it
//! needs ([`selection`]) and its variables ([`values`]) are written to a private folder ([`stage`]),
//! `bru` runs there ([`launch`]), and what it leaves is redacted into an outcome ([`report`]) that is
//! kept for a while ([`history`]) and shown in bounded pieces ([`reply`]).

mod advice;
mod allowlist;
mod cli;
mod comparison;
mod execution;
mod history;
mod launch;
mod memory;
mod options;
mod output;
mod redact;
mod reply;
mod report;
mod scripts;
mod selection;
mod stage;
mod standby;
mod values;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use cli::Cli;
use options::Options;
use schemars::JsonSchema;
use selection::Target;
use serde::Deserialize;
use serde_json::Value;

use super::Bruno;
use crate::{Call, Location, Result};

/// What the server keeps between runs.
#[derive(Default)]
pub(super) struct Runs {
    history: history::History,
    memory: memory::Memory,
    standby: standby::Standby,
}

impl Runs {
    /// What scripts set in an environment must not reach another that takes its name.
    pub(super) fn forget_what_was_at(&self, place: &Location) {
        self.memory.forget_at(place);
    }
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
    cursor: Option<String>,
    #[schemars(range(max = 600_000))]
    wait_ms: Option<u64>,
}

impl Bruno {
    /// Sends one request, and gives the verdict with its cause.
    pub async fn run_request(self: &Arc<Self>, call: &Call, input: RunRequest) -> Result<Value> {
        self.run(call, &input.collection_root, Target::Request(&input.relative_path), &input.options).await
    }

    /// Sends the requests of a folder in order.
    pub async fn run_folder(self: &Arc<Self>, call: &Call, input: RunFolder) -> Result<Value> {
        let target =
            Target::Folder { path: &input.relative_path, is_recursive: input.recursive.unwrap_or(true) };
        self.run(call, &input.collection_root, target, &input.options).await
    }

    /// Sends all the requests of a collection in order.
    pub async fn run_collection(self: &Arc<Self>, call: &Call, input: RunCollection) -> Result<Value> {
        self.run(
            call,
            &input.collection_root,
            Target::Folder { path: ".", is_recursive: true },
            &input.options,
        )
        .await
    }

    /// More of a recent or running run. Nothing is sent again.
    pub fn get_run(&self, call: &Call, input: GetRun) -> Result<Value> {
        let record = self.runs.history.find(&input.run_id)?;
        let clock = &self.ports.clock;
        let deadline = clock.elapsed().saturating_add(Duration::from_millis(input.wait_ms.unwrap_or(0)));
        let mut told = 0;
        while record.outcome().is_none() && clock.elapsed() < deadline && !call.caller.is_cancelled() {
            clock.pause(launch::TICK);
            told = record.tell_progress(&*call.caller, told);
        }
        reply::part(&record, &input)
    }

    /// Ends every program that a run started and removes every private folder.
    pub fn shutdown(&self) {
        self.processes.shutdown();
    }
}

/// Nothing here is left half changed by a panic, so a poisoned lock is still good.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
