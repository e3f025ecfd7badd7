//! The JavaScript that Node loads before the CLI, and how it gets there.

use std::ffi::OsString;

use base64::Engine;
use serde_json::{Value, json};

/// Names the file from which the preloaded module takes its job.
pub(crate) const JOB_VARIABLE: &str = "BRUKIT_JOB";
/// Makes the preloaded module wait on stdin for [`setup`], and then for that name.
pub(crate) const WAIT_VARIABLE: &str = "BRUKIT_WAIT";

/// The command line of a run until the preloaded module replaces it. Where that does not load, `bru`
/// prints its version and sends nothing.
pub(crate) const STAND_INS: [&str; 2] = ["--version", "--brukit-job"];

/// What to add to `NODE_OPTIONS`. That also reaches the Node that a wrapper starts, and the URL needs no file.
pub(crate) fn node_option() -> OsString {
    let bootstrap = base64::engine::general_purpose::STANDARD.encode(include_str!("preload/bootstrap.mjs"));
    format!("--import=data:text/javascript;base64,{bootstrap}").into()
}

/// The `Setup` of `preload/main.cjs`: what a process needs before it loads the CLI.
pub(crate) fn setup(has_fast_scripts: bool) -> Value {
    json!({"modules": modules(), "hasFastScripts": has_fast_scripts})
}

/// The modules that the bootstrap links.
fn modules() -> Value {
    json!({
        "./engine.cjs": include_str!("preload/engine.cjs"),
        "./files.cjs": include_str!("preload/files.cjs"),
        "./grpc-hooks.cjs": include_str!("preload/grpc-hooks.cjs"),
        "./grpc-messages.cjs": include_str!("preload/grpc-messages.cjs"),
        "./grpc-methods.cjs": include_str!("preload/grpc-methods.cjs"),
        "./grpc.cjs": include_str!("preload/grpc.cjs"),
        "./hosts.cjs": include_str!("preload/hosts.cjs"),
        "./loading.cjs": include_str!("preload/loading.cjs"),
        "./main.cjs": include_str!("preload/main.cjs"),
        "./notes.cjs": include_str!("preload/notes.cjs"),
        "./patch.cjs": include_str!("preload/patch.cjs"),
        "./postman-scripts.cjs": include_str!("preload/postman-scripts.cjs"),
        "./postman.cjs": include_str!("preload/postman.cjs"),
        "./requests.cjs": include_str!("preload/requests.cjs"),
        "./results.cjs": include_str!("preload/results.cjs"),
        "./run.cjs": include_str!("preload/run.cjs"),
        "./scripts.cjs": include_str!("preload/scripts.cjs"),
        "./server-events.cjs": include_str!("preload/server-events.cjs"),
        "./streams.cjs": include_str!("preload/streams.cjs"),
        "./transcript.cjs": include_str!("preload/transcript.cjs"),
        "./websocket.cjs": include_str!("preload/websocket.cjs"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_option_fits_into_a_command_line_of_cmd_exe() {
        assert!(node_option().len() < 8191 / 2, "{}", node_option().len());
    }
}
