//! The memory of processes, as Linux tells it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use serde_json::json;

use crate::{Api, Response, Sandbox, Server, bru};

/// A figure from a server's `status`, in kilobytes.
pub fn kilobytes(server: &Server, name: &str) -> u64 {
    status(server.id(), name).unwrap()
}

/// The most memory that a server has held, in MB.
pub fn peak_memory(server: &Server) -> f64 {
    peak_of(server.id())
}

/// Runs that many scripts in one `bru` of that version. Gives its peak memory in MB after a quarter of
/// them, and after the last but one.
pub fn memory_over_scripts(version: &str, scripts: usize) -> (f64, f64) {
    let (server_id, peaks) = (Arc::new(OnceLock::new()), Arc::new(Mutex::new(Vec::new())));
    let api = Api::start({
        let (server_id, peaks, bru_id) = (server_id.clone(), peaks.clone(), OnceLock::new());
        move |_| {
            let bru_id = *bru_id.get_or_init(|| child_of(*server_id.wait()).unwrap());
            peaks.lock().unwrap().push(peak_of(bru_id));
            Response::json(200, &json!({"id": 1}))
        }
    });
    let sandbox = Sandbox::new();
    let root = sandbox.collection("scripts", "yml");
    let mut server = Server::start(sandbox.bruno_command().env("BRUNO_CLI_PATH", bru(version)));
    server_id.set(server.id()).unwrap();
    let request = json!({
        "url": api.url(),
        "script": {"req": "globalThis.kept = Array.from({ length: 2000 }, (_, id) => ({ id }))"},
        "tests": "test('it has an id', () => expect(res.body.id).to.equal(1))",
    });
    server.ok("create_request", json!({"collectionRoot": root, "name": "a", "item": {"request": request}}));

    let requests = scripts / 2;
    let arguments = json!({"collectionRoot": root, "iterations": requests, "timeoutMs": 900_000});
    assert_eq!(server.ok("run_collection", arguments)["summary"]["checksPassed"], requests);
    let peaks = peaks.lock().unwrap();
    (peaks[requests / 4], peaks[requests - 1])
}

/// Does `work`, and gives the most memory in MB that a `bru` of the server held meanwhile.
pub fn peak_of_bru(server_id: u32, work: impl FnOnce()) -> f64 {
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            let mut peak = 0;
            while !is_done.load(Ordering::Relaxed) {
                peak = peak.max(child_of(server_id).and_then(|id| status(id, "VmHWM")).unwrap_or(0));
                std::thread::sleep(Duration::from_millis(20));
            }
            peak as f64 * 1024.0 / 1e6
        });
        let outcome = catch_unwind(AssertUnwindSafe(work));
        is_done.store(true, Ordering::Relaxed);
        outcome.unwrap_or_else(|panic| resume_unwind(panic));
        watcher.join().unwrap()
    })
}

fn peak_of(id: u32) -> f64 {
    status(id, "VmHWM").unwrap() as f64 * 1024.0 / 1e6
}

fn child_of(parent: u32) -> Option<u32> {
    let entries = std::fs::read_dir("/proc").unwrap().flatten();
    let mut ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    ids.find(|&id| status(id, "PPid") == Some(parent.into()))
}

/// A number from the status of a process, unless that has ended.
fn status(id: u32, name: &str) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    value.split_whitespace().next()?.parse().ok()
}
