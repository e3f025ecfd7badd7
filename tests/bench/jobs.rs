//! What whole jobs cost an agent in calls and bytes, and the time of a bulk edit.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use brukit_tests::{Api, FORMATS, Outcome, Response, Sandbox, Server};
use serde_json::{Value, json};

use crate::measure::Target::Within;
use crate::measure::{median, row, time};
use crate::{REQUESTS, UNUSED_URL, fixtures, openapi};

const MOST_CALLS: usize = 2;
const MOST_BYTES: usize = 8_000;

/// A model at work on a collection of 150 requests, with what its calls have cost.
struct Agent {
    server: Server,
    root: PathBuf,
    format: &'static str,
    /// An empty collection in the same format, and one in the other.
    others: [PathBuf; 2],
    spec: PathBuf,
    url: String,
    /// The replies that a later job is about, the newest last.
    earlier: Vec<Value>,
    cost: (usize, usize),
}

impl Agent {
    fn call(&mut self, tool: &str, mut arguments: Value) -> Value {
        if !tool.ends_with("_run") && tool != "compare_runs" {
            arguments["collectionRoot"] = json!(self.root);
        }
        let text = self.server.text(tool, arguments);
        self.cost = (self.cost.0 + 1, self.cost.1 + text.len());
        serde_json::from_str(&text).unwrap()
    }

    /// A call that the job is about, and that is no part of its cost.
    fn before(&mut self, tool: &str, arguments: Value) -> Value {
        let cost = self.cost;
        let reply = self.call(tool, arguments);
        self.cost = cost;
        reply
    }

    /// A preview, and the change with the preview's revision.
    fn change_many(&mut self, tool: &str, mut arguments: Value) -> Value {
        arguments["dryRun"] = true.into();
        arguments["expectedRevision"] = self.call(tool, arguments.clone())["revision"].take();
        arguments["dryRun"] = false.into();
        let reply = self.call(tool, arguments);
        self.earlier.push(reply.clone());
        reply["counts"].clone()
    }

    fn find(&mut self, number: usize) -> Value {
        self.call("search_requests", json!({"query": format!("topic{number}x")}))["items"][0].take()
    }

    fn paths(&self, numbers: &[usize]) -> Value {
        numbers.iter().map(|number| fixtures::request_path(*number, self.format)).collect()
    }

    fn send(&mut self, tool: &str, arguments: Value) {
        let reply = self.call(tool, arguments);
        assert_eq!(reply["status"], "passed");
        self.earlier.push(reply);
    }

    fn last(&self, member: &str) -> Value {
        self.earlier.last().unwrap()[member].clone()
    }
}

/// In order: some are about what the one before did. Each checks that its job was done.
type Job = (&'static str, fn(&mut Agent));

const JOBS: &[Job] = &[
    ("Send a curl command", |it| {
        it.send("run_request", json!({"curl": format!("curl {}/a --json '{{}}'", it.url)}))
    }),
    ("Send an unsaved item", |it| it.send("run_request", json!({"item": {"request": {"url": it.url}}}))),
    ("Find a request, and send it with another header", |it| {
        let path = it.find(7)["relativePath"].take();
        it.send(
            "run_request",
            json!({"relativePath": path, "patch": {"request": {"headers": {"Accept": "*/*"}}}}),
        );
    }),
    ("Save that response's body", |it| {
        it.call("save_run", json!({"runId": it.last("runId"), "as": "body", "path": "out/body.json"}));
    }),
    ("Save it as an example", |it| {
        let revision = it.find(7)["revision"].take();
        it.call(
            "save_run",
            json!({"runId": it.last("runId"), "as": "example", "expectedRevision": revision}),
        );
    }),
    ("Find a request, and get it as curl", |it| {
        let path = it.find(8)["relativePath"].take();
        assert!(it.call("get_request", json!({"relativePath": path, "as": "curl"}))["curl"].is_string());
    }),
    ("Run 5 chosen requests in order", |it| {
        it.send("run_collection", json!({"relativePaths": it.paths(&[90, 3, 140, 4, 51])}))
    }),
    ("Compare two runs of 50 requests that all differ", |it| {
        let runs = [(); 2].map(|()| it.before("run_folder", json!({"relativePath": "Area 1"})));
        it.earlier.extend(runs);
        assert_eq!(it.call("compare_runs", json!({"runId": it.last("runId")}))["counts"]["different"], 50);
    }),
    ("Write its JUnit and HTML reports", |it| {
        for (form, path) in [("junit", "out/junit.xml"), ("html", "out/run.html")] {
            it.call("save_run", json!({"runId": it.last("runId"), "as": form, "path": path}));
        }
    }),
    ("Change a URL prefix in 150 requests", |it| {
        let replace = json!({"old": "/orders/", "new": "/v2/orders/"});
        assert_eq!(it.change_many("edit_requests", json!({"replace": replace}))["changed"], 150);
    }),
    ("Undo that", |it| {
        assert_eq!(
            it.call("undo_change", json!({"changeId": it.last("changeId")}))["counts"]["restored"],
            150
        );
    }),
    ("Add a header to 150 POST requests", |it| {
        let patch = json!({"request": {"headers": {"X-Tenant": "{{tenant}}"}}});
        assert_eq!(
            it.change_many("edit_requests", json!({"method": "POST", "patch": patch}))["changed"],
            150
        );
    }),
    ("Find that change, and undo it", |it| {
        let id = it.call("undo_change", json!({"dryRun": true}))["items"][0]["changeId"].take();
        assert_eq!(it.call("undo_change", json!({"changeId": id}))["counts"]["restored"], 150);
    }),
    ("Copy 5 requests to another collection", |it| {
        let arguments =
            json!({"relativePaths": it.paths(&[1, 2, 3, 60, 70]), "destinationCollectionRoot": it.others[0]});
        assert_eq!(it.call("copy_item", arguments)["counts"]["files"], 5);
    }),
    ("Copy a folder of 50 into the other format", |it| {
        let arguments = json!({"relativePath": "Area 2", "destinationCollectionRoot": it.others[1]});
        assert_eq!(it.call("copy_item", arguments)["counts"]["files"], 51);
    }),
    ("Copy an environment", |it| {
        it.before("create_environment", json!({"name": "dev", "variables": {"baseUrl": it.url}}));
        it.call("copy_item", json!({"environment": "dev", "name": "staging"}));
    }),
    ("Find a request, and move it to another collection", |it| {
        let found = it.find(9);
        let (path, revision) = (&found["relativePath"], &found["revision"]);
        it.call("move_request", json!({"relativePath": path, "expectedRevision": revision, "destinationCollectionRoot": it.others[0]}));
    }),
    ("Import a description of 150 operations", |it| {
        std::fs::write(&it.spec, openapi::resources(30).to_string()).unwrap();
        assert_eq!(it.call("import_requests", json!({"path": it.spec}))["imported"], 150);
    }),
    ("Sync after all of them changed and 50 were added", |it| {
        std::fs::write(&it.spec, openapi::resources(40).to_string().replace("\"due\"", "\"dueAt\"")).unwrap();
        let counts = it.change_many("sync_openapi", json!({}));
        assert_eq!((&counts["changed"], &counts["added"]), (&json!(150), &json!(50)));
    }),
    ("See what lacks a request or a check", |it| {
        assert_eq!(it.call("get_coverage", json!({}))["counts"]["operations"], 200);
    }),
    ("Validate 5 responses that all break the description", |it| {
        let arguments = json!({"relativePath": "Things/things0", "environment": "dev", "validate": true});
        assert_eq!(it.call("run_folder", arguments)["summary"]["failed"], 5);
    }),
];

/// Prints a table of its own, with the format in which a job costs more.
pub(crate) fn cost(sandbox: &Sandbox) {
    let sent = AtomicUsize::new(0);
    let api = Api::start(move |request| {
        Response::json(200, &json!({"url": request.url, "stock": sent.fetch_add(1, Ordering::Relaxed)}))
    });
    let mut costs = vec![(0, 0); JOBS.len()];
    for (format, other) in FORMATS.into_iter().zip(FORMATS.into_iter().rev()) {
        let mut agent = Agent {
            server: sandbox.bruno(),
            root: fixtures::collection(sandbox, format, 150, &api.url()),
            format,
            others: [format, other].map(|own| sandbox.collection(&format!("{format}-to-{own}"), own)),
            spec: sandbox.path(format!("{format}.json")),
            url: api.url(),
            earlier: Vec::new(),
            cost: (0, 0),
        };
        for ((_, job), worst) in JOBS.iter().zip(&mut costs) {
            job(&mut agent);
            *worst = std::mem::take(&mut agent.cost).max(*worst);
        }
    }
    println!("\n| Job | Calls | Bytes of replies | Met |\n| --- | --: | --: | --- |");
    for ((name, _), (calls, bytes)) in JOBS.iter().zip(costs) {
        let met = if calls <= MOST_CALLS && bytes <= MOST_BYTES { "yes" } else { "**no**" };
        println!("| {name} | {calls} | {bytes} | {met} |");
    }
}

pub(crate) fn bulk_edit(sandbox: &Sandbox) {
    for format in FORMATS {
        let root = fixtures::collection(sandbox, format, REQUESTS, &format!("{UNUSED_URL}/v0"));
        let files: Vec<PathBuf> =
            (0..REQUESTS).map(|number| root.join(fixtures::request_path(number, format))).collect();
        let settle = || Outcome::of(&mut sandbox.program("sync")).success();
        let mut version = 0;
        let mut next_prefixes = || {
            version += 1;
            [version - 1, version].map(|version| format!("/v{version}/"))
        };
        // They take turns, so that a slow minute of the disk is one of all.
        let mut rounds = Vec::new();
        for _ in 0..7 {
            let [plain, threaded] = [1, 16].map(|threads| {
                let prefixes = next_prefixes();
                settle();
                time(|| {
                    std::thread::scope(|scope| {
                        for part in files.chunks(REQUESTS / threads) {
                            scope.spawn(|| rewrite(part, &prefixes));
                        }
                    })
                })
            });
            let ([old, new], mut server) = (next_prefixes(), sandbox.bruno());
            let mut arguments =
                json!({"collectionRoot": root, "replace": {"old": old, "new": new}, "dryRun": true});
            arguments["expectedRevision"] = server.ok("edit_requests", arguments.clone())["revision"].take();
            arguments["dryRun"] = false.into();
            settle();
            let ours =
                time(|| assert_eq!(server.ok("edit_requests", arguments)["counts"]["changed"], REQUESTS));
            rounds.push([ours, plain, threaded]);
        }
        let [ours, plain, threaded] = [0, 1, 2].map(|index| median(7, |round| rounds[round][index]));
        row(&format!("A prefix in 2,000 requests, `.{format}`"), "ms", ours, plain, Within(3.0));
        row(&format!("The same against 16 threads, `.{format}`"), "ms", ours, threaded, Within(3.0));
    }
}

/// The plain way to rewrite files so that a power cut tears none: it parses nothing and cannot roll back.
fn rewrite(files: &[PathBuf], [old, new]: &[String; 2]) {
    for path in files {
        let temporary = path.with_extension("tmp");
        let mut file = File::create(&temporary).unwrap();
        file.write_all(std::fs::read_to_string(path).unwrap().replace(old, new).as_bytes()).unwrap();
        file.sync_all().unwrap();
        std::fs::rename(temporary, path).unwrap();
    }
    let mut folders: Vec<&Path> = files.iter().filter_map(|path| path.parent()).collect();
    folders.dedup();
    folders.iter().for_each(|folder| File::open(folder).unwrap().sync_all().unwrap());
}
