//! Whole collections with scripts, against `bru run`.

use std::path::PathBuf;

use brukit_tests::{Api, Outcome, Sandbox, Server, bru, memory_over_scripts};
use serde_json::{Value, json};

use crate::measure::Target::{Better, Within};
use crate::measure::{median, row, time};

const REQUESTS: usize = 200;

pub(crate) fn measure(sandbox: &Sandbox) {
    let api = Api::echo();
    let tested = json!({
        "method": "POST",
        "url": format!("{}/orders", api.url()),
        "body": {"mode": "json", "json": r#"{"order": 1}"#},
        "tests": "test('it answers', () => expect(res.body).to.be.an('object'));",
    });
    let mut scripted = tested.clone();
    scripted["script"] = json!({
        "req": "req.setHeader('X-Trace', require('uuid').v4());",
        "res": "bru.setVar('method', res.body.method);",
    });
    scripted["assertions"] = json!([
        {"name": "res.status", "value": "eq 200"},
        {"name": "res.body", "value": "isJson"},
        {"name": "res.body.method", "value": "eq POST"},
        {"name": "res.body.url", "value": "startsWith /orders"},
        {"name": "res.responseTime", "value": "lt 60000"},
    ]);

    for (what, request, checks) in [("a test", tested, 1), ("three scripts and five assertions", scripted, 6)]
    {
        let root = collection(sandbox, what, &request);
        for version in ["4.3.0", "4.0.0"] {
            let mut plain = sandbox.program("node");
            plain.current_dir(&root).arg(bru(version)).arg("run");
            let baseline = time(|| Outcome::of(&mut plain).success());
            let ours = median(3, |_| {
                let mut server = Server::start(sandbox.bruno_command().env("BRUNO_CLI_PATH", bru(version)));
                time(|| {
                    let reply = server.ok("run_collection", json!({"collectionRoot": root}));
                    assert_eq!(reply["summary"]["checksPassed"], REQUESTS * checks);
                })
            });
            assert_eq!(api.take().len(), REQUESTS * 4);
            row(
                &format!("{REQUESTS} requests with {what} each, {version}"),
                "ms",
                ours,
                baseline,
                Better(4.0),
            );
        }
    }
    let (early, late) = memory_over_scripts("4.3.0", 2_000);
    row("Memory of `bru` after 2,000 scripts", "MB", late, early, Within(1.2));
}

fn collection(sandbox: &Sandbox, name: &str, request: &Value) -> PathBuf {
    let (root, mut server) = (sandbox.collection(name, "bru"), sandbox.bruno());
    for number in 0..REQUESTS {
        let item = json!({ "request": request });
        server.ok(
            "create_request",
            json!({"collectionRoot": root, "name": format!("Request {number}"), "item": item}),
        );
    }
    root
}
