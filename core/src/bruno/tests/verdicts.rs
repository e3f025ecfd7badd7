//! What the core makes of a run's result, and what it puts into a job.

use serde_json::{Value, json};

use super::world::World;
use crate::ports::bru::{Body, Check, Observed, RequestResult, Response, Skip};
use crate::ports::secrets::Secret;
use crate::{Code, Error};

fn answered(status: u64, body: Value) -> RequestResult {
    let (mut result, mut response) = (RequestResult::default(), Response::default());
    (response.status, response.body) = (status, Body::Text((&body).into()));
    (result.path, result.response) = ("a.bru".into(), Some(response));
    result
}

fn check(passed: bool) -> Vec<Check> {
    let mut check = Check::default();
    check.passed = passed;
    vec![check]
}

#[test]
fn the_verdict_follows_the_checks_and_without_any_the_status() {
    type Case = (u64, fn(&mut RequestResult), [&'static str; 2]);
    let cases: [Case; 8] = [
        (200, |_| {}, ["passed", "passed"]),
        (404, |_| {}, ["failed", "failed"]),
        (404, |it| it.checks_after = check(true), ["passed", "passed"]),
        (404, |it| it.checks_before = check(true), ["failed", "failed"]),
        (200, |it| it.checks_after = check(false), ["failed", "failed"]),
        (200, |it| it.response = None, ["error", "failed"]),
        (200, |it| (it.response, it.skipped) = (None, Some(Skip::ByScript)), ["skipped", "failed"]),
        (
            200,
            |it| (it.response, it.skipped, it.checks_before) = (None, Some(Skip::Bail), check(false)),
            ["failed", "failed"],
        ),
    ];
    for (index, (status, change, expected)) in cases.into_iter().enumerate() {
        let world = World::new();
        world.request("a.bru", "");
        world.bru.expect(move |_, result| {
            result.requests.push(answered(status, Value::Null));
            change(&mut result.requests[0]);
        });
        let reply = world.run(json!({})).unwrap();
        assert_eq!([&reply["results"][0]["status"], &reply["status"]], expected, "case {index}: {reply}");
    }
}

#[test]
fn a_target_that_bru_does_not_report_has_not_passed() {
    let world = World::new();
    world.request("a.bru", "");
    world.bru.expect(|_, _| {});
    let reply = world.run(json!({})).unwrap();
    assert_eq!([&reply["status"], &reply["results"][0]["status"]], ["failed", "skipped"]);
}

#[test]
fn a_folder_that_cannot_be_read_and_a_target_that_bru_drops_are_errors() {
    let world = World::new();
    for path in ["a.bru", "dropped.bru", "closed/b.bru"] {
        world.request(path, "");
    }
    world.storage.fail_when(|method, path| method == "scan" && path.ends_with("closed"));
    world.bru.expect(|_, result| result.requests.push(answered(200, Value::Null)));
    let reply = world.run(json!({})).unwrap();
    let results = reply["results"].as_array().unwrap().iter();
    let results: Value = results.map(|result| json!([result["relativePath"], result["status"]])).collect();
    assert_eq!(results, json!([["dropped.bru", "error"], ["closed", "error"], ["a.bru", "passed"]]));
    assert_eq!(reply["status"], "failed");
}

#[test]
fn tests_only_keeps_the_requests_with_a_live_check() {
    let world = World::new();
    world.request("a.bru", "assert {\n  res.status: eq 200\n}\n");
    world.request("b.bru", "assert {\n  ~res.status: eq 200\n}\n");
    world.request("c.bru", "tests {\n  // test('old', f)\n}\n");
    world.request("d.bru", "tests {\n  test('new', f)\n}\n");
    world.bru.expect(|job, _| assert_eq!(json!(job.targets), json!(["a.bru", "d.bru"])));
    assert_eq!(world.run(json!({"testsOnly": true})).unwrap()["summary"]["requests"], 2);
}

#[test]
fn no_text_of_a_result_leaves_with_a_secret_in_it() {
    const SECRETS: [&str; 3] = ["from-the-keychain", "from-a-script", "from-a-vault"];
    let world = World::new();
    world.request("a.bru", "");
    world.save("environments/dev.bru", "vars:secret [\n  key\n]\n");
    let stored = world.commit(|editor| {
        editor.set_secret(editor.collection.secret("dev", "key"), Secret::new(SECRETS[0].into()), None);
        Ok(())
    });
    assert!(stored.is_ok());
    world.bru.expect(|job, result| {
        assert_eq!(job.environment.values["key"], SECRETS[0]);
        let all = SECRETS.join(" and ");
        let mut request = answered(500, json!({"echo": all, all.as_str(): 1}));
        request.checks_after = check(false);
        let failed = &mut request.checks_after[0];
        (failed.name, failed.message, failed.expected) = (all.clone(), Some(all.clone()), Some(json!(all)));
        failed.actual_in_body = Some(".echo".into());
        request.error = Some(all.clone());
        (result.requests, result.output) = (vec![request], vec![all]);
        result.environment.as_mut().unwrap().insert("token".into(), SECRETS[1].into());
        result.observed.push(Observed::Secret(SECRETS[2].into()));
    });
    let reply = world.run(json!({"environment": "dev"})).unwrap();
    assert_eq!(reply["results"][0]["failures"][0]["actual"], "******** and ******** and ********");
    assert!(!reply.to_string().contains("from-"), "{reply}");
}

#[test]
fn what_scripts_set_in_a_failed_run_reaches_the_next_until_it_is_fresh() {
    let world = World::new();
    world.request("a.bru", "");
    world.bru.expect(|_, result| {
        result.environment.as_mut().unwrap().insert("id".into(), json!(7));
        result.failure = Some(Error::new(Code::RunTimeout, "Too slow.", "Wait."));
    });
    assert_eq!(world.run(json!({})).unwrap_err().code(), Code::RunTimeout);
    world.bru.expect(|job, _| assert_eq!(job.environment.values["id"], 7));
    assert_eq!(world.run(json!({})).unwrap()["variablesFromEarlierRuns"], json!(["id"]));
    world.bru.expect(|job, _| assert!(job.environment.values.is_empty()));
    assert!(world.run(json!({"fresh": true})).is_ok());
}
