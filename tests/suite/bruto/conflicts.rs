//! A save by the app at the worst moment: after a tool has read the board, before it has written.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use brukit_core::bruto::{Bruto, Settings};
use brukit_core::ports::clock::Clock;
use brukit_core::ports::storage::Limit;
use brukit_core::{Call, Caller, Code, Result};
use brukit_tests::Sandbox;
use serde_json::json;

use super::{BOARD, board, log, plain, saved, says};

/// Saves the next of its boards whenever an id is made, which happens in the middle of a change.
struct App {
    sandbox: Arc<Sandbox>,
    saves: Mutex<std::vec::IntoIter<String>>,
    clock: Arc<dyn Clock>,
}

impl Clock for App {
    fn new_id(&self) -> String {
        if let Some(text) = self.saves.lock().unwrap().next() {
            self.sandbox.write(BOARD, text);
        }
        self.clock.new_id()
    }

    fn now(&self) -> jiff::Timestamp {
        self.clock.now()
    }

    fn elapsed(&self) -> Duration {
        self.clock.elapsed()
    }

    fn pause(&self, _: Duration) {}
}

struct Patient;

impl Caller for Patient {
    fn is_cancelled(&self) -> bool {
        false
    }

    fn progress(&self, _: u64, _: Option<u64>, _: &str) {}
}

fn create_note_while_the_app_saves(times: usize) -> (Arc<Sandbox>, Result<String>) {
    let sandbox = Arc::new(Sandbox::new());
    sandbox.write(BOARD, saved(json!({})));
    let save = |number| saved(json!({"title": format!("Save {number}"), "notes": [plain("aaaaaa", "todo")]}));
    let saves = Mutex::new((1..=times).map(save).collect::<Vec<_>>().into_iter());
    let mut ports = brukit_adapters::ports();
    ports.clock = Arc::new(App { sandbox: sandbox.clone(), saves, clock: ports.clock });
    let settings = Settings {
        project: None,
        working_folder: sandbox.path("."),
        worktree_board: false,
        agent: None,
        board_limit: Limit::NONE,
        state_folder: sandbox.state(),
    };
    let call =
        Call { tool: "create_note", arguments: Default::default(), client: None, caller: Arc::new(Patient) };
    let outcome = Bruto::new(ports, settings)
        .create_note(&call, serde_json::from_value(json!({"title": "Ours"})).unwrap());
    (sandbox, outcome)
}

#[test]
fn the_change_starts_over_on_what_the_app_saved() {
    let (sandbox, outcome) = create_note_while_the_app_saves(5);
    let (board, log) = (board(&sandbox), log(&sandbox));
    assert_eq!((&board["title"], &board["notes"][0]), (&json!("Save 5"), &plain("aaaaaa", "todo")));
    says(&outcome.unwrap(), &[&board["notes"][1]["id"].as_str().unwrap()[..6], "Ours"]);
    assert_eq!(
        (log.len(), &log[0]["note"], &log[0]["client"]),
        (1, &board["notes"][1]["id"], &json!("unknown"))
    );
}

#[test]
fn a_board_that_keeps_changing_is_never_written_over() {
    let (sandbox, outcome) = create_note_while_the_app_saves(100);
    assert_eq!(outcome.unwrap_err().code(), Code::Busy);
    assert_eq!(board(&sandbox)["notes"], json!([plain("aaaaaa", "todo")]));
    assert_eq!(log(&sandbox)[0]["ok"], false);
}
