//! The tools that send requests.

use std::sync::Arc;

use brukit_core::Call;
use brukit_core::bruno::Bruno;
use tokio::runtime::Handle;

use super::RUNS;
use crate::catalogue::Effect::{Read, Run, Write};
use crate::catalogue::Tool;

pub(super) fn tools() -> Vec<Tool<Bruno>> {
    vec![
        Tool::new(
            "run_request",
            Run,
            RUNS,
            "Send a saved, patched or unsaved request, also WebSocket or gRPC. Gives verdict and response, secrets redacted. \
             setEnvVar values last to later runs.",
            |bruno: &Arc<Bruno>, call: &Call, input| {
                Handle::current().block_on(bruno.run_request(call, input))
            },
        ),
        Tool::new(
            "run_folder",
            Run,
            RUNS,
            "Send a folder's requests in order. Failures come first.",
            |bruno: &Arc<Bruno>, call: &Call, input| {
                Handle::current().block_on(bruno.run_folder(call, input))
            },
        ),
        Tool::new(
            "run_collection",
            Run,
            RUNS,
            "Send all requests in order. For a long run use background and timeoutMs.",
            |bruno: &Arc<Bruno>, call: &Call, input| {
                Handle::current().block_on(bruno.run_collection(call, input))
            },
        ),
        Tool::new("get_run", Read, RUNS, "More of a recent or running run, or cancel it.", Bruno::get_run),
        Tool::new(
            "compare_runs",
            Read,
            RUNS,
            "Differences in status, verdict and body from the same targets' last run, or another.",
            Bruno::compare_runs,
        ),
        Tool::new(
            "save_run",
            Write,
            RUNS,
            "Write a run's report or a response's body to path, or add an example to its request.",
            Bruno::save_run,
        ),
    ]
}

pub(super) fn shutdown(bruno: &Bruno) {
    bruno.shutdown();
}
