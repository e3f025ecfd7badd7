//! The commands that people run.

mod basics;
mod clients;
mod doctor;
mod entries;
mod install;
#[cfg(unix)]
mod packaging;
mod portable;
mod probe;
mod servers;

/// What an entry starts, from the home folder and with a bare `PATH`, as a desktop client would.
fn command_of(sandbox: &brukit_tests::Sandbox, entry: &serde_json::Value) -> std::process::Command {
    let mut command = sandbox.program(entry["command"].as_str().unwrap());
    command.current_dir(sandbox.home()).env("PATH", sandbox.home());
    command.args(entry["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap()));
    command
        .envs(entry["env"].as_object().unwrap().iter().map(|(name, value)| (name, value.as_str().unwrap())));
    command
}
