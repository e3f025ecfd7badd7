use serde_json::{Value, json};

use super::{COLLECTION, ENVIRONMENT, FOLDER, HTTP, MINIMAL, SAMPLES, Yml, model};
use crate::bruno::format::Syntax;
use crate::bruno::model::FileKind::{self, Collection, Environment, Folder, Request};
use crate::text::Unrepresentable;

/// `text` with the model's member at `pointer` set to `value`.
fn set(kind: FileKind, text: &str, pointer: &str, value: Value) -> Result<String, Unrepresentable> {
    let before = model(kind, text);
    let mut after = before.clone();
    let member = pointer.split('/').skip(1).fold(&mut after, |parent, step| match step.parse::<usize>() {
        Ok(index) => &mut parent[index],
        Err(_) => &mut parent[step],
    });
    *member = value;
    Yml.edit(kind, text, &before, &after)
}

/// Checks that setting a member puts `new` in place of `old` and changes nothing else.
#[track_caller]
fn assert_set(kind: FileKind, text: &str, (pointer, value): (&str, Value), old: &str, new: &str) -> String {
    assert!(text.contains(old));
    let edited = set(kind, text, pointer, value).unwrap();
    assert_eq!(edited, text.replacen(old, new, 1));
    edited
}

/// Like [`assert_set`], and checks that going back to the old model restores the old text.
#[track_caller]
fn assert_set_and_undo(kind: FileKind, text: &str, change: (&str, Value), old: &str, new: &str) {
    let windows = |text: &str| text.replace('\n', "\r\n");
    for saved in [str::to_owned, windows] {
        let text = saved(text);
        let edited = assert_set(kind, &text, change.clone(), &saved(old), &saved(new));
        assert_eq!(Yml.edit(kind, &edited, &model(kind, &edited), &model(kind, &text)), Ok(text));
    }
}

#[test]
fn a_new_file_is_laid_out_as_bruno_would() {
    for (kind, text) in SAMPLES {
        assert_eq!(Yml.create(kind, &model(kind, text)).unwrap(), text.replace("\r\n", "\n"));
    }
}

#[test]
fn a_header_only_adds_lines_and_its_removal_restores_the_file() {
    let header = ("/request/headers", json!([{"name": "Id", "value": "007"}]));
    let lines = "  headers:\n    - name: Id\n      value: \"007\"\n";
    let text = format!("# Top\n{MINIMAL}  future: 1.10 # unknown\n  auth: inherit\n");
    assert_set_and_undo(Request, &text, header.clone(), "/ping\n", &format!("/ping\n{lines}"));
    assert_set_and_undo(Folder, FOLDER, header.clone(), "request:\n", &format!("request:\n{lines}"));
    let bare = "opencollection: 1.0.0\n\ninfo:\n  name: Shop\nbundled: false\nextensions: {}";
    assert_set_and_undo(Collection, bare, header, "Shop\n", &format!("Shop\n\nrequest:\n{lines}"));
}

#[test]
fn untouched_misreads_and_unknown_keys_stay() {
    let text = format!(
        "{MINIMAL}  headers:\n    - name: a\n      value: 007\n      note: mine\n    - name: b\n      value: {{{{x}}}}\n"
    );
    assert_set_and_undo(
        Request,
        &text,
        ("/request/headers/0/enabled", json!(false)),
        "007\n",
        "007\n      disabled: true\n",
    );
    assert_set(Request, &text, ("/request/headers/0/value", json!("007")), "007", "\"007\"");
    assert_set(Request, &text, ("/request/headers/1/value", json!("{{x}}")), "{{x}}", "\"{{x}}\"");
}

#[test]
fn a_value_that_the_model_cannot_show_does_not_hinder_other_edits() {
    let text = format!("{MINIMAL}settings:\n  timeout: .inf\n");
    assert_set(Request, &text, ("/name", json!("Pong")), "Ping", "Pong");
}

#[test]
fn a_new_settings_block_leaves_url_encoding_off() {
    let block = "/ping\n\nsettings:\n  encodeUrl: false\n  timeout: 500\n  followRedirects: true\n  maxRedirects: 5\n  forwardAuthorizationHeader: true\n";
    assert_set_and_undo(Request, MINIMAL, ("/settings", json!({"timeout": 500})), "/ping\n", block);
    let text = format!("{MINIMAL}settings:\n  timeout: 1\n");
    assert_set(
        Request,
        &text,
        ("/settings/maxRedirects", json!(2.0)),
        "timeout: 1\n",
        "timeout: 1\n  maxRedirects: 2\n",
    );
}

#[test]
fn text_in_a_mapping_stays_in_it() {
    assert_set_and_undo(Folder, FOLDER, ("/docs", json!("New")), "All about books.", "New");
    assert_set_and_undo(Folder, "docs: Old\n", ("/docs", json!("New")), "Old", "New");
    let text =
        "variables:\n  - name: a\n    value: {type: string, data: x}\n    description: {content: Old}\n";
    assert_set_and_undo(Environment, text, ("/variables/0/value", json!("y")), "x}", "y}");
    assert_set_and_undo(Environment, text, ("/variables/0/description", json!("New")), "Old", "New");
}

#[test]
fn rows_that_bruno_skips_stay() {
    let text = "request:\n  scripts:\n    - {type: tests, code: a}\n    - {type: hooks, code: b}\n    - {type: tests, code: c}\n  actions:\n    - type: future\n";
    assert_set_and_undo(Folder, text, ("/request/tests", json!("d")), "code: c", "code: d");
    let without_tests =
        "request:\n  scripts:\n    - {type: hooks, code: b}\n  actions:\n    - type: future\n";
    assert_eq!(set(Folder, text, "/request/tests", Value::Null).unwrap(), without_tests);
    let action = "future\n    - type: set-variable\n      phase: after-response\n      selector:\n        expression: res.body\n        method: jsonq\n      variable:\n        name: a\n        scope: runtime\n";
    assert_set_and_undo(
        Folder,
        text,
        ("/request/vars/res", json!([{"name": "a", "value": "res.body"}])),
        "future\n",
        action,
    );
}

#[test]
fn auth_from_the_first_preview_is_edited_where_it_is() {
    let text = format!("{MINIMAL}runtime:\n  auth:\n    type: bearer\n    token: old\n");
    assert_set_and_undo(Request, &text, ("/request/auth/bearer/token", json!("new")), "old", "new");
    assert_eq!(set(Request, &text, "/request/auth", json!({"mode": "none"})).unwrap(), MINIMAL);
}

#[test]
fn a_change_of_mode_does_not_wake_forgotten_keys() {
    let text = "request:\n  auth:\n    type: basic\n    username: clerk\n    domain: old\n";
    let ntlm = json!({"mode": "ntlm", "ntlm": {"username": "clerk"}});
    assert_eq!(
        set(Folder, text, "/request/auth", ntlm).unwrap(),
        "request:\n  auth:\n    type: ntlm\n    username: clerk\n"
    );
}

#[test]
fn a_variable_that_becomes_a_secret_loses_its_value() {
    let secret = json!({"name": "host", "secret": true, "description": "The API"});
    let plain = "name: host\n    value: http://localhost:8080\n";
    assert_set_and_undo(
        Environment,
        ENVIRONMENT,
        ("/variables/0", secret),
        plain,
        "secret: true\n    name: host\n",
    );
}

#[test]
fn the_configuration_is_edited_in_place() {
    assert_set_and_undo(Collection, COLLECTION, ("/config/proxy/config/port", json!(3128)), "8080", "3128");
    assert_set(Collection, COLLECTION, ("/config/collectionVersion", json!("2.0")), "1.10", "2.0");
    let ignore = "extensions:\n  bruno:\n    ignore:\n      - dist";
    assert_set_and_undo(
        Collection,
        "extensions: {}\n",
        ("/config/ignore", json!(["dist"])),
        "extensions: {}",
        ignore,
    );
}

#[test]
fn one_unnamed_message_takes_the_form_that_every_bruno_reads() {
    let item = json!({"type": "grpc-request", "request": {"body": {"grpc": [{"content": "{}"}]}}});
    let text = Yml.create(Request, &item).unwrap();
    assert!(text.ends_with("  message: \"{}\"\n"), "{text}");
    assert_eq!(Yml.read(Request, &text).unwrap().findings, []);
}

#[test]
fn completing_respells_and_hides_no_loss() {
    let variable = json!({"name": "a", "value": "2", "dataType": "number", "local": true, "annotations": [{"name": "number"}]});
    let mut item = json!({"request": {"vars": {"req": [variable]}, "assertions": [{"name": "res.status", "value": "200"}]}});
    Yml.complete(Request, &mut item);
    assert_eq!(
        item["request"]["vars"]["req"],
        json!([{"name": "a", "value": 2, "dataType": "number", "local": true, "enabled": true}])
    );
    assert_eq!(item["request"]["assertions"][0]["value"], "eq 200");
}

#[test]
fn what_yaml_cannot_hold_is_refused_by_name() {
    let cases = [
        ("/request/vars/req/0/local", json!(true), "request.vars.req[0].local", "no local"),
        (
            "/request/vars/req/0/value",
            json!(9_007_199_254_740_993_u64),
            "request.vars.req[0].value",
            "rounds",
        ),
        ("/request/vars/req/0/value", json!("912345678901234567"), "request.vars.req[0].value", "rounds"),
        ("/request/body/json", json!("{}"), "request.body.json", "active mode"),
        ("/request/body", json!({"mode": "graphql"}), "request.body.mode", "body mode"),
        ("/request/auth/oauth2/username", json!("a"), "request.auth.oauth2.username", "grant type"),
        (
            "/request/headers/0/annotations",
            json!([{"name": "mine"}]),
            "request.headers[0].annotations",
            "no place",
        ),
        ("/seq", json!(0), "seq", "another value"),
    ];
    for (pointer, value, field, words) in cases {
        let refusal = set(Request, HTTP, pointer, value).unwrap_err();
        assert!(refusal.field == field && refusal.reason.contains(words), "{refusal}");
    }
    let refusal = set(Environment, ENVIRONMENT, "/variables/2/value", json!("hunter2")).unwrap_err();
    assert_eq!(refusal.field, "variables[2].value");
    assert!(!format!("{refusal:?}").contains("hunter2"));
}
