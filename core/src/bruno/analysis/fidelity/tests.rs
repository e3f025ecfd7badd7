use serde_json::{Value, json};

use super::*;
use crate::bruno::analysis::variables::{Scope, Variables};

fn rows(pairs: &[(&str, &str)]) -> Value {
    pairs.iter().map(|(name, value)| json!({"name": name, "value": value})).collect()
}

/// The differences of a request below a collection and a folder, in an environment with a few values.
fn found_below(collection: &Value, folder: &Value, mut request: Value) -> Vec<Difference> {
    let mut variables = Variables::default();
    for (name, value) in
        [("base", "https://api.test"), ("quote", "5\""), ("inner", "{{quote}}"), ("blank", "")]
    {
        variables.define(Scope::Environment, "dev", name, Some(value.into()));
    }
    variables.define(Scope::Environment, "dev", "secret", None);
    variables.define_column("cell", &["1".into(), "".into()]);
    request.as_object_mut().unwrap().entry("url").or_insert("{{base}}/a".into());
    let model = json!({"type": "http-request", "request": request});
    let chain =
        Chain::new(Some(("collection.bru", collection)), [("f/folder.bru", folder)], ("f/r.bru", &model));
    let in_force = variables.in_force(&chain);
    differences(&chain, &in_force, &in_force.usage())
}

fn effects_below(collection: &Value, folder: &Value, request: Value) -> Vec<Effect> {
    found_below(collection, folder, request).into_iter().map(|difference| difference.effect).collect()
}

fn effects(request: Value) -> Vec<Effect> {
    effects_below(&Value::Null, &Value::Null, request)
}

#[test]
fn a_key_in_the_query_is_lost_only_where_a_parser_refuses_the_url() {
    let auth = json!({"mode": "apikey", "apikey": {"key": "k", "value": "v", "placement": "queryparams"}});
    for (url, expected) in [
        ("{{base}}/a", &[Effect::NoLogin][..]),
        ("127.0.0.1:80/a", &[Effect::NoLogin]),
        ("http://h:{{cell}}/a", &[Effect::NoLogin]),
        ("http://h/{{cell}}", &[Effect::Altered]),
        ("http://{{apiHost}}/a", &[Effect::Altered]),
        ("http://{{host}}/a", &[]),
        ("http://me:{{secret}}@h/a", &[]),
        ("localhost:{{cell}}/{{cell}}", &[]),
        ("{{base}}/a?k={{secret}}", &[]),
    ] {
        assert_eq!(effects(json!({"url": url, "auth": auth})), expected, "{url}");
    }
    assert_eq!(effects(json!({"auth": auth, "script": {"req": "req.setUrl(signed)"}})), [Effect::Altered]);
}

#[test]
fn a_login_is_judged_by_the_settings_that_its_mode_needs() {
    let password = json!({"grantType": "password", "accessTokenUrl": "u", "clientId": "c", "username": "me"});
    let mut placed = json!({"grantType": "client_credentials", "accessTokenUrl": "u", "clientId": "c"});
    assert_eq!(effects(json!({"auth": {"mode": "oauth2", "oauth2": placed}})), [Effect::Altered]);
    placed["tokenPlacement"] = "header".into();
    for (mode, settings, is_sent) in [
        ("oauth2", password, false),
        ("oauth2", placed, true),
        ("awsv4", json!({"profileName": "work"}), true),
        ("wsse", json!({"username": "{{secret}}", "password": "plain"}), true),
        ("apikey", json!({"key": "k", "value": "v"}), false),
        ("apikey", json!({"value": "v", "placement": "header"}), false),
        ("Bearer", json!({}), false),
    ] {
        let expected = if is_sent { vec![] } else { vec![Effect::NoLogin] };
        assert_eq!(effects(json!({"auth": {"mode": mode, mode: settings}})), expected, "{mode} {settings}");
    }
}

#[test]
fn json_is_faulted_only_for_values_that_are_known() {
    let messages = |body: &str, script: &str| {
        let request = json!({"body": {"mode": "json", "json": body}, "script": {"req": script}});
        let found = found_below(&Value::Null, &Value::Null, request);
        found.into_iter().map(|difference| difference.message).collect::<String>()
    };
    for (body, words) in [
        (r#"{"a": "{{inner}}"}"#, "\"inner\" has a quote"),
        (r#"{"a": {{cell}}}"#, "\"cell\" is no JSON value"),
        (r#"{"a": "{{secret}}",}"#, "not valid"),
    ] {
        assert!(messages(body, "").contains(words), "{body}");
    }
    for (body, script) in [
        (r#"{"a": {{secret}}, {{nowhere}}, "b": [{{blank}}], "c": {{$timestamp}}}"#, ""),
        ("/* é {{quote}} */ {\"a\": \"//{{base}}\", \"b\": {\"c\": \"\\ud83d\"}}", ""),
        (r#"{"a": "{{inner}}"}"#, "bru.setVar('quote', 5)"),
        (r#"{"a": "{{quote}}"}"#, "req.setBody({})"),
        (" ", ""),
    ] {
        assert_eq!(messages(body, script), "", "{body}");
    }
}

#[test]
fn an_empty_object_is_a_json_value() {
    let body = json!({"mode": "json", "json": r#"{"a": {{filter}}}"#});
    assert_eq!(
        effects(json!({"body": body, "vars": {"req": [{"name": "filter", "dataType": "object"}]}})),
        []
    );
}

#[test]
fn a_header_may_replace_a_wider_one_but_not_lose_to_it() {
    let with = |name, value| json!({"request": {"headers": rows(&[(name, value)])}});
    let own = || json!({"headers": rows(&[("a", "own")])});
    assert_eq!(effects_below(&with("a", "1"), &with("a", "2"), own()), []);
    assert_eq!(effects_below(&with("a", "1"), &with("A", "2"), own()), [Effect::Altered]);
    assert_eq!(effects(json!({"headers": rows(&[("a", "same"), ("A", "same"), ("b", "é\n")])})), []);
}

#[test]
fn a_variable_shadows_only_if_it_is_sent_with_another_value() {
    let folder = |name, value| json!({"request": {"vars": {"req": rows(&[(name, value)])}}});
    let below = |folder: Value| effects_below(&Value::Null, &folder, json!({}));
    assert_eq!(below(folder("base", "https://other.test")), [Effect::Shadowed]);
    assert_eq!(below(folder("base", "https://api.test")), []);
    assert_eq!(below(folder("quote", "unused")), []);
    assert_eq!(below(folder("unused", "{{?Name}}")), [Effect::Skipped]);
    assert_eq!(effects_below(&folder("base", "https://default.test"), &Value::Null, json!({})), []);
}

#[test]
fn a_path_param_is_empty_if_any_row_of_the_data_leaves_it_so() {
    let with =
        |value| effects(json!({"url": "h/:id", "params": [{"name": "id", "value": value, "type": "path"}]}));
    assert_eq!(with("{{cell}}"), [Effect::OutOfStep]);
    assert_eq!(with("{{secret}}"), []);
}

#[test]
fn only_the_certificate_for_the_requests_host_counts() {
    let with = |domain, is_disabled| {
        let certificates = json!({"enabled": false, "certs": [{"domain": domain, "disabled": is_disabled}]});
        effects_below(&json!({"config": {"clientCertificates": certificates}}), &Value::Null, json!({}))
    };
    assert_eq!(with("*.test", false), [Effect::Altered]);
    assert_eq!(with("api", true), [Effect::OldCli]);
    assert_eq!(with("other.test", false), []);
}

#[test]
fn an_assertion_may_leave_out_its_operator() {
    let with = |value| effects(json!({"assertions": rows(&[("res.body", value)])}));
    for value in ["== 200", "isNotNull", "equals 1"] {
        assert_eq!(with(value), [Effect::Misread], "{value}");
    }
    for value in ["200", "not found", "isNull", "eq equals"] {
        assert_eq!(with(value), [], "{value}");
    }
}

#[test]
fn an_empty_login_is_named_and_still_sent() {
    let found = |mode: &str, settings: Value| effects(json!({"auth": {"mode": mode, mode: settings}}));
    assert_eq!(found("bearer", json!({"token": "{{blank}}"})), [Effect::Altered]);
    assert_eq!(found("basic", json!({})), [Effect::Altered]);
    assert_eq!(found("apikey", json!({"key": "k", "placement": "header"})), [Effect::Altered]);
    assert_eq!(found("bearer", json!({"token": "{{secret}}"})), []);
    assert_eq!(found("basic", json!({"username": "key"})), []);
}
