//! bruto-mcp through its binary.

mod answering;
mod claiming;
mod conflicts;
mod handing_over;
mod history;
mod linked;
mod mending;
mod preserving;
mod projects;
mod reading;
mod sharing;
mod stand_up;
mod waiting;
mod writing;

use brukit_tests::{Sandbox, Server};
use serde_json::{Value, json};

const BOARD: &str = ".bruto/workspace.json";
const LOG: &str = ".bruto/log.jsonl";

/// A note whose id starts with `short`, with `fields` on top of those that it needs.
fn note(short: &str, status: &str, fields: Value) -> Value {
    let mut note = json!({"id": id(short), "title": format!("Note {short}"), "status": status});
    note.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    note
}

fn plain(short: &str, status: &str) -> Value {
    note(short, status, json!({}))
}

fn id(short: &str) -> String {
    format!("{short}00-0000-4000-8000-000000000000")
}

fn arrow(from: &str, to: &str) -> Value {
    json!({"id": format!("{from}-{to}"), "from": id(from), "to": id(to)})
}

/// A board as the app saves it, with `fields` on top of those of a new one.
fn saved(fields: Value) -> String {
    let mut board = json!({"version": 4, "title": "Ferry times", "notes": [], "connections": []});
    board.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    format!("{board:#}\n")
}

/// A project with that board, and a server in it.
fn open(fields: Value) -> (Sandbox, Server) {
    let sandbox = Sandbox::new();
    sandbox.write(BOARD, saved(fields));
    let server = sandbox.bruto();
    (sandbox, server)
}

fn board(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read(BOARD)).unwrap()
}

/// Saves the board as the app would after the user's `edit`: in one step, with a sync stamp for that note.
fn user_edits(sandbox: &Sandbox, index: usize, edit: impl FnOnce(&mut Value)) {
    let mut board = board(sandbox);
    edit(&mut board["notes"][index]);
    let key = format!("note:{}", board["notes"][index]["id"].as_str().unwrap());
    // Stamps count in milliseconds, and this one must be later than the last call.
    std::thread::sleep(std::time::Duration::from_millis(2));
    board["sync"]["changed"][key] = json!(format!("{:.3}", jiff::Timestamp::now()));
    let saving = sandbox.write(".bruto/saving", format!("{board:#}\n"));
    // Windows refuses the rename in an instant when a server has the board open.
    brukit_tests::eventually("the board is saved", || std::fs::rename(&saving, sandbox.path(BOARD)).is_ok());
}

fn log(sandbox: &Sandbox) -> Vec<Value> {
    lines_of(&sandbox.read(LOG))
}

fn lines_of(log: &str) -> Vec<Value> {
    assert!(log.ends_with('\n'));
    log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The short ids of the notes that a reply lists.
fn listed(reply: &str) -> Vec<&str> {
    reply.lines().filter_map(|line| Some(line.strip_prefix("- [")?.split_once(']')?.0)).collect()
}

fn cursor_in(reply: &str) -> Option<String> {
    Some(reply.rsplit_once("with cursor \"")?.1.split_once('"')?.0.to_owned())
}

/// Asserts that `text` holds `parts`, in that order.
#[track_caller]
pub(crate) fn says(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("{part:?} is missing or out of order in:\n{text}"))
            .1;
    }
}
