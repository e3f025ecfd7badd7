//! Drives the built servers over stdio and measures each baseline in the same run.
//! docs/performance.md has the method.

#![allow(clippy::print_stdout, clippy::unwrap_used, reason = "it prints a table, or fails")]

mod fixtures;
mod install;
mod jobs;
mod measure;
mod moving_in;
mod openapi;
mod scene;
mod sizes;
mod suites;
mod waits;

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use brukit_tests::{Api, FORMATS, Outcome, Response, Sandbox, Server, binary, bru, peak_memory, repository};
use measure::Target::{Better, Within};
use measure::{flush_disk, in_node, median, row, time};
use serde_json::{Value, json};

const REQUESTS: usize = 2_000;
const NOTES: usize = 5_000;
const NOTES_IN_27_MB: usize = 42_000;
const UNUSED_URL: &str = "http://127.0.0.1:9";

fn main() {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    let parts = [
        ("start", start as fn(&Sandbox)),
        ("collections", collections),
        ("edits", jobs::bulk_edit),
        ("board", board),
        ("waits", waits::measure),
        ("runs", runs),
        ("suites", suites::measure),
        ("openapi", openapi::measure),
        ("moving", moving_in::measure),
        ("growth", growth),
        ("sizes", sizes::measure),
        ("jobs", jobs::cost),
        ("install", install::measure),
    ];
    measure::heading();
    for (_, part) in parts.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|it| it == name))
    {
        part(&Sandbox::new());
    }
}

fn start(sandbox: &Sandbox) {
    let measure = |command: &mut Command| {
        let mut memory = 0.0;
        let milliseconds = median(21, |_| {
            let mut server = None;
            let elapsed = time(|| server.insert(Server::start(command)).request("tools/list", json!({})));
            memory = server.as_ref().map_or(0.0, peak_memory);
            elapsed
        });
        (milliseconds, memory)
    };
    let baseline = measure(sandbox.program("node").arg(repository().join("tests/node/one-tool-server.js")));
    for name in ["bruto-mcp", "bruno-mcp"] {
        let fresh = measure(&mut sandbox.command(name));
        // Linux maps a file that was just written in larger pieces than one that it has read from the disk.
        flush_disk(sandbox);
        let input = format!("if={}", binary(name).display());
        Outcome::of(sandbox.program("dd").args([&input, "iflag=nocache", "count=0"])).success();
        let ours = measure(&mut sandbox.command(name));
        row(&format!("Spawn to `tools/list`, {name}"), "ms", ours.0, baseline.0, Better(25.0));
        row(&format!("Memory by then, {name}"), "MB", ours.1, baseline.1, Better(4.0));
        row(&format!("The same straight after a build, {name}"), "MB", fresh.1, baseline.1, Better(4.0));
    }
}

fn collections(sandbox: &Sandbox) {
    for (format, target) in FORMATS.into_iter().zip([30.0, 6.0]) {
        let [small, large] =
            [20, REQUESTS].map(|requests| fixtures::collection(sandbox, format, requests, UNUSED_URL));
        let baseline = |work, rounds| {
            in_node(sandbox, json!({"work": work, "path": large, "format": format, "rounds": rounds}))
        };
        let parse = median(3, |_| baseline("parse-requests", 1));
        let ours = Listing::measure(sandbox, &large, REQUESTS);
        let stat = baseline("stat-requests", 31);
        row(&format!("First `list_items`, `.{format}`"), "ms", ours.first, parse, Better(target));
        row(&format!("Later `list_items`, `.{format}`"), "ms", ours.later, stat, Within(4.0));
        row(&format!("Later `search_requests`, `.{format}`"), "ms", ours.search, stat, Within(4.0));

        let [small, large] = [small, large].map(|root| one_request(sandbox, &root, format));
        row(&format!("`get_request`, `.{format}`"), "ms", large.0, small.0, Within(1.5));
        row(&format!("`update_request`, `.{format}`"), "ms", large.1, small.1, Within(1.5));
    }
}

struct Listing {
    first: f64,
    later: f64,
    search: f64,
    memory: f64,
}

impl Listing {
    fn measure(sandbox: &Sandbox, root: &Path, requests: usize) -> Self {
        let start = || {
            Server::start(sandbox.bruno_command().env("BRUNO_MCP_COLLECTION_SNAPSHOT_FILE_LIMIT", "100000"))
        };
        let list = |server: &mut Server| {
            time(|| {
                assert!(
                    server.ok("list_items", json!({"collectionRoot": root}))["total"].as_u64()
                        > Some(requests as u64)
                )
            })
        };
        let first = median(9, |_| list(&mut start()));
        let mut server = start();
        let later = median(31, |_| list(&mut server));
        let search = median(31, |round| {
            let arguments = json!({"collectionRoot": root, "query": format!("topic{round}x")});
            time(|| assert_eq!(server.ok("search_requests", arguments)["total"], 1))
        });
        Self { first, later, search, memory: peak_memory(&server) }
    }
}

/// The times of a read and of a change.
fn one_request(sandbox: &Sandbox, root: &Path, format: &str) -> (f64, f64) {
    let mut server = sandbox.bruno();
    let mut arguments = json!({"collectionRoot": root, "relativePath": fixtures::request_path(7, format)});
    let read = median(301, |_| time(|| server.ok("get_request", arguments.clone())));
    let mut revision = server.ok("get_request", arguments.clone())["revision"].take();
    let change = median(101, |round| {
        arguments["expectedRevision"] = revision.take();
        arguments["patch"] = json!({"request": {"headers": {"X-Round": round.to_string()}}});
        time(|| revision = server.ok("update_request", arguments.clone())["revision"].take())
    });
    (read, change)
}

fn board(sandbox: &Sandbox) {
    let project = fixtures::board(sandbox, NOTES);
    let baseline = |work| {
        in_node(sandbox, json!({"work": work, "path": project.join(".bruto/workspace.json"), "rounds": 31}))
    };
    let (read, rewrite) = (baseline("read-board"), baseline("rewrite-board"));
    flush_disk(sandbox);
    let ours = Notes::measure(sandbox, &project);
    row("Repeated `list_notes`", "ms", ours.list, read, Better(3.0));
    row("Repeated `search_notes`", "ms", ours.search, read, Better(3.0));
    row("`answer_note`, with fsync", "ms", ours.answer, rewrite, Better(2.0));

    let project = fixtures::board(sandbox, NOTES_IN_27_MB);
    let size = project.join(".bruto/workspace.json").metadata().unwrap().len() as f64 / 1e6;
    row(
        "Memory while writing a 27 MB board",
        "MB",
        Notes::measure(sandbox, &project).memory,
        size,
        Within(4.0),
    );
}

struct Notes {
    list: f64,
    search: f64,
    answer: f64,
    memory: f64,
}

impl Notes {
    fn measure(sandbox: &Sandbox, project: &Path) -> Self {
        let mut server = Server::start(
            sandbox.command("bruto-mcp").current_dir(project).env("BRUTO_BOARD_LIMIT_BYTES", "100000000"),
        );
        let list = median(101, |_| time(|| server.text("list_notes", json!({}))));
        let search = median(101, |round| {
            let arguments = json!({"query": format!("topic{round}x")});
            time(|| assert!(server.text("search_notes", arguments).contains(&format!("case {round}"))))
        });
        let answer = median(31, |round| {
            time(|| {
                server.text("answer_note", json!({"id": fixtures::note_id(round * 100), "response": "Done."}))
            })
        });
        // These look at every note, and must not keep what they read.
        server.text("list_notes", json!({"file": "src/checkout"}));
        for _ in 0..5 {
            server.text("claim_note", json!({}));
        }
        Self { list, search, answer, memory: peak_memory(&server) }
    }
}

fn runs(sandbox: &Sandbox) {
    /// An agent thinks between two runs, and the next `bru` loads meanwhile.
    const PAUSE: Duration = Duration::from_secs(4);
    let api = Api::echo();
    let target = fixtures::request_path(7, "bru");
    for (requests, least) in [(20, 4.0), (REQUESTS, 10.0)] {
        let root = fixtures::collection(sandbox, "bru", requests, &api.url());
        let mut plain = sandbox.program("node");
        plain.current_dir(&root).arg(bru("4.3.0")).args(["run", &target]);
        let baseline = median(5, |_| time(|| Outcome::of(&mut plain)));
        assert_eq!(api.take().len(), 5);

        let mut server = Server::start(sandbox.bruno_command().env_remove("BRUNO_MCP_WARM_CLI"));
        let mut run = || {
            let arguments = json!({"collectionRoot": root, "relativePath": target});
            time(|| assert_eq!(server.ok("run_request", arguments)["status"], "passed"))
        };
        run();
        let ours = median(5, |_| {
            std::thread::sleep(PAUSE);
            run()
        });
        assert_eq!(api.take().len(), 6);
        row(&format!("A later `run_request`, {requests} requests"), "ms", ours, baseline, Better(least));
    }
    large_responses(sandbox);
}

/// Many small objects, because those take the most memory once they are parsed.
fn large_responses(sandbox: &Sandbox) {
    const COUNT: usize = 500;
    let rows: Value = (0..4400).map(|id| json!({"id": id, "name": "a"})).collect();
    assert!(rows.to_string().len() >= 100_000);
    let api = Api::start(move |_| Response::json(200, &rows));
    let root = fixtures::collection(sandbox, "yml", COUNT, &api.url());
    let mut server = sandbox.bruno();
    let reply = server.ok("run_collection", json!({"collectionRoot": root, "timeoutMs": 3_600_000}));
    let verdicts = ["passed", "failed"].map(|verdict| reply["summary"][verdict].as_u64().unwrap());
    assert_eq!(verdicts.iter().sum::<u64>(), COUNT as u64);
    row("Memory after 500 responses of 100 KB", "MB", peak_memory(&server), 150.0, Within(1.0));
}

/// Here the baseline is our own figure at a tenth of the size.
fn growth(sandbox: &Sandbox) {
    let tenfold = Within(12.0);
    for format in FORMATS {
        let [small, large] = [REQUESTS, REQUESTS * 10].map(|requests| {
            Listing::measure(sandbox, &fixtures::collection(sandbox, format, requests, UNUSED_URL), requests)
        });
        row(&format!("Tenfold: first `list_items`, `.{format}`"), "ms", large.first, small.first, tenfold);
        row(&format!("Tenfold: later `list_items`, `.{format}`"), "ms", large.later, small.later, tenfold);
        row(
            &format!("Tenfold: later `search_requests`, `.{format}`"),
            "ms",
            large.search,
            small.search,
            tenfold,
        );
        row(&format!("Tenfold: memory after those, `.{format}`"), "MB", large.memory, small.memory, tenfold);
        row(&format!("The same against a ceiling, `.{format}`"), "MB", large.memory, 150.0, Within(1.0));
    }
    let [small, large] =
        [NOTES, NOTES * 10].map(|notes| Notes::measure(sandbox, &fixtures::board(sandbox, notes)));
    row("Tenfold: `list_notes`", "ms", large.list, small.list, tenfold);
    row("Tenfold: `search_notes`", "ms", large.search, small.search, tenfold);
    row("Tenfold: `answer_note`", "ms", large.answer, small.answer, tenfold);
    row("Tenfold: memory after those", "MB", large.memory, small.memory, tenfold);
}
