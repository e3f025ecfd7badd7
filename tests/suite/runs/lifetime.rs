//! How long processes and private files live, and what bounds a run.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use brukit_tests::{Api, Outcome, eventually};
use serde_json::{Value, json};

use super::{CROSSED, PAIRS, Shop, assert_mentions, respond, rows};

/// The command line and the environment of each process that the shop's server started, by its id.
pub(super) fn processes(shop: &Shop) -> BTreeMap<u32, String> {
    let mark = format!("TMPDIR={}\0", shop.temporary_folder().display());
    let describe = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok().filter(|&id| id != shop.server.id())?;
        let read = |name| {
            std::fs::read(entry.path().join(name))
                .ok()
                .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        };
        let environment = read("environ").filter(|environment| environment.contains(&mark))?;
        Some((id, read("cmdline")? + &environment))
    };
    std::fs::read_dir("/proc").unwrap().flatten().filter_map(describe).collect()
}

/// Holds back the answer to `/slow` until it is dropped.
struct Gate(Arc<AtomicBool>);

impl Drop for Gate {
    fn drop(&mut self) {
        self.0.store(true, Ordering::SeqCst);
    }
}

/// A shop with the requests `quick` and `slow`.
fn gated(pair: (&'static str, &'static str), variables: &[(&str, &str)]) -> (Shop, Gate) {
    let is_open = Arc::new(AtomicBool::new(false));
    let gate = Gate(is_open.clone());
    let api = Api::start(move |request| {
        while request.url == "/slow" && !is_open.load(Ordering::SeqCst) {
            std::thread::sleep(Duration::from_millis(20));
        }
        respond(request)
    });
    let mut shop = Shop::start(pair, api, |command| {
        command.envs(variables.iter().copied());
    });
    shop.add("quick", json!({}));
    shop.add("slow", json!({}));
    (shop, gate)
}

fn wait_for_slow(shop: &Shop) {
    eventually("the slow request has arrived", || shop.urls().iter().any(|url| url == "/slow"));
}

#[track_caller]
fn wait_until_nothing_remains(shop: &Shop) {
    eventually("nothing of the run remains", || processes(shop).is_empty() && !shop.has_private_folder());
}

fn signal(shop: &Shop, name: &str, id: u32) {
    Outcome::of(shop.sandbox.program("sh").args(["-c", &format!("kill -{name} {id}")])).success();
}

#[test]
fn an_interrupted_command_leaves_nothing() {
    let (shop, _gate) = gated(PAIRS[1], &[]);
    let mut command = shop.sandbox.bruno_command();
    command.args(["run", "shop", "-e", "dev", "--junit", "junit.xml"]);
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_for_slow(&shop);
    signal(&shop, "INT", child.id());
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stdout, ended.stderr), (Some(130), Vec::new(), Vec::new()));
    wait_until_nothing_remains(&shop);
    assert!(!shop.sandbox.path("junit.xml").exists());
}

#[test]
fn a_command_that_times_out_fails_and_says_so_in_its_report() {
    let (shop, _gate) = gated(PAIRS[0], &[]);
    let mut command = shop.sandbox.bruno_command();
    command.args(["run", "shop/slow.bru", "-e", "dev", "--timeout-ms", "300", "--junit", "junit.xml"]);
    let ended = Outcome::of(&mut command);
    assert!(ended.code == Some(1) && ended.stdout.contains("Raise --timeout-ms."), "{ended:?}");
    let junit = shop.sandbox.read("junit.xml");
    assert!(
        junit.contains(r#"tests="1" failures="0" errors="1""#) && junit.contains("after 300 ms"),
        "{junit}"
    );
    wait_until_nothing_remains(&shop);
}

#[test]
fn a_timeout_names_what_had_finished_and_leaves_nothing() {
    for pair in PAIRS {
        let (mut shop, _gate) = gated(pair, &[("BRUNO_MCP_WARM_CLI", "true")]);
        let script = "require('child_process').spawn('sleep', ['600']); bru.setEnvVar('apiKey', 'set-before-it'); console.log('set-before-it')";
        shop.add("a/spawns", json!({"script": {"req": script}}));
        // The deadline has to come after the first requests, however slow the machine is.
        let started = Instant::now();
        shop.passes("quick", json!({}));
        let timeout = (started.elapsed() * 3 + Duration::from_secs(2)).as_millis();

        let error = shop.fails(
            "RUN_TIMEOUT",
            ".",
            json!({"timeoutMs": timeout, "sandbox": "developer", "allowDeveloperSandbox": true}),
        );

        let finished =
            ["a/spawns", "quick"].map(|path| json!({"relativePath": shop.file(path), "response": 200}));
        assert_eq!(error["finished"], json!(finished));
        assert_eq!(error["output"], "********");
        assert_eq!(error["summary"], json!({"passed": 2, "failed": 0, "errors": 0, "skipped": 0}));
        assert_eq!(shop.result(&error, "quick")["status"], "passed");
        assert_eq!(shop.get_run(&error, json!({"index": 1, "pointer": "/url"}))["body"], "/quick");
        let kept = shop.get_run(&error, json!({}));
        assert_eq!((&kept["status"], &kept["error"]["code"]), (&json!("failed"), &json!("RUN_TIMEOUT")));
        wait_until_nothing_remains(&shop);
    }
}

#[test]
fn a_run_keeps_its_files_private_blocks_no_edit_and_ends_when_cancelled() {
    let (mut shop, _gate) = gated(CROSSED[0], &[]);
    let id = shop.begin(".", json!({}));
    wait_for_slow(&shop);

    let files = shop.temporary_files();
    let (variables, _) = files.iter().find(|(_, bytes)| bytes.starts_with(b"{\"name\":\"dev\"")).unwrap();
    let path = shop.temporary_folder().join(variables);
    let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&path), mode(path.parent().unwrap())), (0o600, 0o700));
    assert!(!processes(&shop).is_empty());
    shop.add("meanwhile", json!({}));

    shop.server.notify("notifications/cancelled", json!({"requestId": id}));

    wait_until_nothing_remains(&shop);
    eventually("the run is in the audit log", || {
        shop.audit().iter().any(|line| line["error"] == "CANCELLED")
    });
}

#[test]
fn nothing_outlives_the_server_however_it_ends() {
    let (mut shop, _gate) = gated(CROSSED[1], &[]);
    shop.begin("slow", json!({}));
    wait_for_slow(&shop);
    signal(&shop, "TERM", shop.server.id());
    shop.server.finish();
    assert!(processes(&shop).is_empty() && !shop.has_private_folder());

    shop.restart(|_| {});
    shop.begin("slow", json!({"background": true}));
    wait_for_slow(&shop);
    shop.server.finish();
    assert!(processes(&shop).is_empty() && !shop.has_private_folder());

    shop.restart(|_| {});
    shop.begin("slow", json!({}));
    wait_for_slow(&shop);
    shop.server.kill();
    wait_until_nothing_remains(&shop);
}

#[test]
fn the_next_server_sweeps_what_a_crash_left() {
    let (mut shop, _gate) = gated(PAIRS[0], &[]);
    shop.begin("slow", json!({}));
    wait_for_slow(&shop);
    // As in a power cut, neither process gets to notice that the other has gone.
    signal(&shop, "STOP", shop.server.id());
    processes(&shop).into_keys().for_each(|id| signal(&shop, "KILL", id));
    shop.server.kill();
    assert!(shop.has_private_folder());

    shop.restart(|_| {});
    shop.run("quick", json!({"testsOnly": true}));
}

#[test]
fn a_background_run_is_followed_with_get_run_and_counts_towards_the_limit() {
    let (mut shop, gate) = gated(PAIRS[1], &[("BRUNO_MCP_RUN_CONCURRENCY", "1")]);
    let (tool, arguments) = shop.call_for(".", json!({"background": true}));
    let started = shop.server.ok(tool, arguments.clone());
    assert_eq!(started["status"], "running");
    wait_for_slow(&shop);

    eventually("the first request is listed", || {
        shop.get_run(&started, json!({"waitMs": 30}))["summary"] == json!({"finished": 1, "requests": 2})
    });
    let refusal = shop.server.fails("LIMIT_EXCEEDED", tool, arguments);
    assert_mentions(&refusal, &["BRUNO_MCP_RUN_CONCURRENCY", started["runId"].as_str().unwrap()]);

    drop(gate);
    assert_eq!(shop.get_run(&started, json!({"waitMs": 200_000}))["status"], "passed");
    shop.assert_no_private_folder();
    let ended = json!({"runId": started["runId"], "status": "passed"});
    eventually("the end is in the audit log", || shop.audit().iter().any(|line| line["result"] == ended));
}

#[test]
fn a_background_run_is_cancelled_and_keeps_the_results_that_it_had() {
    for pair in PAIRS {
        let (mut shop, _gate) = gated(pair, &[]);
        shop.add("a/rejected", json!({"assertions": rows(&[("res.status", "eq 201")])}));
        let (tool, arguments) = shop.call_for(".", json!({"background": true}));
        let started = shop.server.ok(tool, arguments);
        wait_for_slow(&shop);

        let ended = shop.get_run(&started, json!({"cancel": true}));

        assert_eq!((&ended["status"], &ended["error"]["code"]), (&json!("failed"), &json!("CANCELLED")));
        let rejected = shop.result(&ended, "a/rejected");
        assert_eq!(rejected["failures"][0]["actual"], 422);
        assert_eq!(rejected["response"]["body"]["reason"], "isbn must have 13 digits");
        assert_eq!(shop.result(&ended, "quick")["status"], "passed");
        assert!(processes(&shop).is_empty() && !shop.has_private_folder());
        assert_eq!(shop.get_run(&started, json!({"cancel": true})), ended);
    }
}

#[test]
fn output_and_bodies_are_bounded() {
    let limits = [("BRUNO_MCP_RUN_OUTPUT_LIMIT_BYTES", "300"), ("BRUNO_MCP_RUN_REPORT_LIMIT_BYTES", "20000")];
    let (mut shop, _gate) = gated(PAIRS[0], &limits);
    shop.add("large", json!({"script": {"req": "for (let n = 0; n < 5000; n++) console.log('line', n)"}}));

    let reply = shop.passes("large", json!({}));

    assert_eq!(reply["results"][0]["response"]["bodyOmitted"], true);
    let asked = json!({"runId": reply["runId"], "pointer": "/rows"});
    assert_mentions(&shop.server.fails("LIMIT_EXCEEDED", "get_run", asked), &[limits[1].0]);
    assert_mentions(&reply["warnings"], &[limits[0].0]);
    let output = shop.get_run(&reply, json!({"output": true}))["output"].take();
    assert!(
        output.as_str().is_some_and(|text| text.starts_with("line 0\n") && text.len() <= 303),
        "{output}"
    );
}

/// A reply without what differs between any two runs.
fn without_times(mut value: Value) -> Value {
    match &mut value {
        Value::Object(members) => {
            members.retain(|key, _| {
                !["runId", "timeMs", "durationMs", "date", "request-start-time"].contains(&key.as_str())
            });
            members.values_mut().for_each(|member| *member = without_times(member.take()));
        }
        Value::Array(elements) => {
            elements.iter_mut().for_each(|element| *element = without_times(element.take()))
        }
        _ => {}
    }
    value
}

#[test]
fn a_waiting_bru_serves_one_run_with_the_same_result_and_holds_no_secret() {
    for pair in CROSSED {
        let variables = [
            ("BRUNO_MCP_WARM_CLI", "true"),
            ("BRUNO_MCP_RUN_PASS_ENV", "SHOP_*"),
            ("SHOP_TOKEN", "passed-on"),
        ];
        let (mut shop, _gate) = gated(pair, &variables);
        shop.write("lib.js", "module.exports = 'module'");
        let script = "console.log(require('./lib.js'), ['SHOP_TOKEN', 'BRUKIT_WAIT', 'NODE_OPTIONS'].map((n) => bru.getProcessEnv(n)?.length))";
        shop.add(
            "a/rejected",
            json!({"script": {"req": script}, "assertions": rows(&[("res.status", "eq 200")])}),
        );
        let part = json!([{"name": "p", "type": "file", "value": ["{{up}}/x"]}]);
        shop.add("a/upload", json!({"method": "POST", "body": {"multipartForm": part}}));
        shop.add("a/echo", json!({"url": "{{base}}/{{process.env.SHOP_TOKEN}}", "tests": "test('t', () => expect(1).to.equal(2))"}));
        let options = json!({"iterations": 2, "runtimeOverrides": {"up": "../.."}});
        assert!(processes(&shop).is_empty());

        let cold = shop.run("a/", options.clone());
        let sent = shop.urls();
        let waiting = processes(&shop);
        assert!(waiting.values().all(|process| !process.contains("passed-on")) && !waiting.is_empty());

        let warm = shop.run("a/", options);
        assert_eq!(shop.urls(), sent);
        assert_eq!((&cold["summary"]["failed"], &cold["summary"]["errors"]), (&json!(4), &json!(2)));
        assert_eq!(without_times(warm), without_times(cold));
        let successors = processes(&shop);
        assert!(successors.len() == 1 && !waiting.keys().any(|id| successors.contains_key(id)));

        shop.server.finish();
        assert!(processes(&shop).is_empty());
    }
}

#[test]
fn a_waiting_bru_takes_the_next_run_is_replaced_if_it_dies_and_leaves_when_idle() {
    let (mut shop, gate) =
        gated(PAIRS[1], &[("BRUNO_MCP_WARM_CLI", "true"), ("BRUNO_MCP_WARM_CLI_IDLE_MS", "5000")]);
    shop.passes("quick", json!({}));
    let waiting = processes(&shop).into_keys().next().unwrap();
    let id = shop.begin("slow", json!({}));
    wait_for_slow(&shop);
    assert_eq!(processes(&shop).into_keys().collect::<Vec<_>>(), [waiting]);
    drop(gate);
    assert!(!shop.server.answer(id).is_error);

    processes(&shop).into_keys().for_each(|id| signal(&shop, "KILL", id));
    wait_until_nothing_remains(&shop);

    shop.passes("quick", json!({}));

    assert!(!processes(&shop).is_empty());
    wait_until_nothing_remains(&shop);
}
