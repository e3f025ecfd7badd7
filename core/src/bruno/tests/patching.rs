//! Patches as data: a model and a patch in, a model or a refusal out.

use proptest::prelude::*;
use serde_json::{Map, Value, json};

use crate::bruno::analysis::credentials::mask;
use crate::bruno::format::Document;
use crate::bruno::model::Format;
use crate::bruno::model::patch::{apply_patch, normalize, params, replace_text};
use crate::bruno::model::{FileKind, prune};
use crate::bruno::tools::excerpt;
use crate::{Code, Error, Location, Result};

fn object(value: &Value) -> &Map<String, Value> {
    value.as_object().unwrap()
}

fn patched_as(format: Format, before: &Value, patch: Value) -> Result<(Value, Vec<String>)> {
    let mut warnings = Vec::new();
    let mut after = apply_patch(format, FileKind::Request, before, object(&patch), &mut warnings)?;
    prune(&mut after);
    Ok((after, warnings))
}

/// The `request` of an HTTP item after a patch of its `request`.
fn request_after(request: Value, patch: Value) -> Result<Value> {
    let before = json!({ "type": "http-request", "name": "a", "request": request });
    patched_as(Format::Bru, &before, json!({ "request": patch }))
        .map(|(mut after, _)| after["request"].take())
}

fn created(item: Value) -> Result<Value> {
    let mut model = normalize(Format::Bru, FileKind::Request, object(&item), &mut Vec::new())?;
    prune(&mut model);
    Ok(model)
}

fn field(error: &Error) -> Value {
    error.to_json()["field"].take()
}

/// Rows from `name=value` words: `~` disables one and `:` makes it a path row.
fn table(words: &str) -> Value {
    let row = |word: &str| {
        let (name, value) = word.trim_start_matches(['~', ':']).split_once('=').unwrap();
        let kind = if word.starts_with(':') { "path" } else { "query" };
        let mut row =
            json!({ "name": name, "value": value, "type": kind, "enabled": !word.starts_with('~') });
        prune(&mut row);
        row
    };
    words.split_whitespace().map(row).collect()
}

#[test]
fn a_new_request_gets_desktops_defaults() {
    let item = created(
        json!({ "request": { "url": "u", "headers": { "A": 1 }, "body": { "json": { "a": null } } } }),
    );
    let request = json!({
        "method": "GET", "url": "u", "headers": [{ "name": "A", "value": "1", "enabled": true }],
        "body": { "mode": "json", "json": "{\n  \"a\": null\n}" }, "auth": { "mode": "inherit" },
    });
    assert_eq!(
        item.unwrap(),
        json!({ "type": "http-request", "request": request, "settings": { "encodeUrl": true } })
    );
    let graphql = created(json!({ "request": { "body": { "graphql": { "query": "{a}" } } } })).unwrap();
    assert_eq!(
        (&graphql["type"], &graphql["request"]["method"]),
        (&json!("graphql-request"), &json!("POST"))
    );
}

#[test]
fn mistakes_are_refused_with_their_field_and_a_way_out() {
    let cases = [
        (json!({ "request": { "header": [] } }), "request.header", "request.headers?"),
        (json!({ "url": "u" }), "url", "request.url?"),
        (json!({ "type": "http" }), "type", "\"http-request\"?"),
        (json!({ "item": {} }), "item", "without item around"),
        (json!({ "request.url": "u" }), "request.url", "Nest the members"),
        (json!({ "request": { "query": {} } }), "request.query", "request.params?"),
        (json!({ "request": { "auth": { "type": "basic" } } }), "request.auth.type", "auth.mode?"),
        (json!({ "request": { "body": { "weeks": 2 } } }), "request.body.weeks", "request.body.json."),
        (json!({ "request": { "params": [{ "key": "a" }] } }), "request.params[0].key", "[0].name?"),
        (
            json!({ "request": { "params": [{ "disabled": true }] } }),
            "request.params[0].disabled",
            "opposite",
        ),
        (json!({ "seq": 0 }), "seq", "from 1 up"),
        (json!({ "tags": "a" }), "tags", "a list"),
        (json!({ "tags": [null] }), "tags[0]", "a string"),
        (json!({ "request": { "method": "GET /" } }), "request.method", "one word"),
        (json!({ "request": { "headers": ["A: 1"] } }), "request.headers[0]", "name, value"),
        (
            json!({ "request": { "headers": [{ "name": "A", "enable": true }] } }),
            "request.headers[0].enable",
            "enabled?",
        ),
        (json!({ "request": { "headers": { "A": 1e22 } } }), "request.headers.A.value", "as a string"),
        (
            json!({ "request": { "body": { "json": "1", "text": "2" } } }),
            "request.body.mode",
            "json and text",
        ),
        (
            json!({ "type": "ws-request", "request": { "body": { "json": "1" } } }),
            "request.body.mode",
            "body.ws",
        ),
        (
            json!({ "request": { "auth": { "oauth2": { "scope": "a" } } } }),
            "request.auth.oauth2.grantType",
            "password",
        ),
        (
            json!({ "request": { "docs": crate::text::marks::MASKED } }),
            "request.docs",
            "Leave the member out",
        ),
    ];
    for (item, wanted, hint) in cases {
        let error = created(item).unwrap_err();
        assert_eq!((error.code(), field(&error)), (Code::InvalidArgument, json!(wanted)));
        assert!(error.hint().contains(hint), "{error}");
    }
}

#[test]
fn a_change_that_may_not_be_what_was_meant_has_a_warning() {
    let warnings = |body: &str, patch: Value| {
        let request = json!({ "headers": [{ "name": "X-Debug" }], "body": { "mode": "json", "json": body } });
        let before = json!({ "type": "http-request", "name": "a", "request": request });
        patched_as(Format::Bru, &before, json!({ "request": patch })).unwrap().1.concat()
    };
    let body = json!({ "body": { "json": { "a": { "b": 2 } } } });
    for old in [r#"{"a": {"b": 1}, "c": 1}"#, r#"{"a": {"b": 1, "c": 1}}"#, r#"{"c": {{c}}}"#] {
        assert!(warnings(old, body.clone()).contains("was not merged"), "{old}");
    }
    assert_eq!(warnings(r#"{"a": {"b": 1}}"#, body), "");
    assert!(warnings("", json!({ "headers": { "Debug": { "enabled": false } } })).contains("\"X-Debug\""));

    let (item, mut warnings) = (json!({ "request": { "body": { "text": "a" } } }), Vec::new());
    normalize(Format::Yml, FileKind::Request, object(&item), &mut warnings).unwrap();
    assert!(warnings.concat().contains("GET with a body"));
}

#[test]
fn what_an_odd_file_already_holds_is_not_judged() {
    let odd = json!({ "name": 5, "value": [], "extra": true });
    let before = json!({ "method": "no method", "headers": [odd], "auth": { "mode": "magic" }, "later": 1 });
    let mut patch = before.clone();
    patch["headers"] = json!([odd, { "name": "B" }]);
    let after = request_after(before, patch).unwrap();
    assert_eq!(after["headers"][1], json!({ "name": "B", "enabled": true }));
    assert_eq!((&after["auth"]["mode"], &after["later"]), (&json!("magic"), &json!(1)));
}

#[test]
fn rows_are_patched_by_name() {
    let row = |name, value, enabled| json!({ "name": name, "value": value, "enabled": enabled });
    let before = json!({ "headers": [
        row("accept", "a", false), row("Accept", "b", true), row("Old", "c", true), row("Debug", "d", true),
        row("Off", "e", false),
    ] });
    let patch = json!({ "ACCEPT": "x", "old": null, "Debug": { "enabled": false }, "Off": "y", "New": "z", "No": null });
    let wanted = json!([
        row("accept", "a", false),
        row("Accept", "x", true),
        row("Debug", "d", false),
        row("Off", "y", true),
        row("New", "z", true),
    ]);
    assert_eq!(request_after(before, json!({ "headers": patch })).unwrap()["headers"], wanted);

    let twice = json!({ "headers": [row("A", "1", true), row("a", "2", true)] });
    let error = request_after(twice, json!({ "headers": { "A": "3" } })).unwrap_err();
    assert!(error.message().contains("matches 2 rows"), "{error}");
}

#[test]
fn variables_are_text_unless_a_type_is_asked_for() {
    let value = |row| {
        request_after(json!({}), json!({ "vars": { "req": { "v": row } } }))
            .map(|r| r["vars"]["req"][0]["value"].clone())
    };
    assert_eq!(value(json!(9_007_199_254_740_993_u64)).unwrap(), "9007199254740993");
    assert_eq!(value(json!({ "value": "5", "dataType": "number" })).unwrap(), 5);
    assert_eq!(value(json!({ "value": { "a": null }, "dataType": "object" })).unwrap(), json!({ "a": null }));
    let rounded = value(json!({ "value": "9007199254740993", "dataType": "number" })).unwrap_err();
    assert_eq!(rounded.code(), Code::UnrepresentableValue);
}

#[test]
fn a_change_of_rows_is_spliced_into_the_url() {
    let cases = [
        ("u", "", json!({ "a": "1" }), "u?a=1"),
        ("u?", "", json!({ "a": "1" }), "u?a=1"),
        ("u?a=1", "a=1", json!({ "a": null }), "u"),
        ("u?a=%41&only&b=2#top", "a=A b=2", json!({ "b": "3" }), "u?a=%41&only&b=3#top"),
        ("u?a=1&c=3", "a=1 ~b=2 c=3", json!({ "b": { "enabled": true } }), "u?a=1&b=2&c=3"),
        ("u?a=1&b=2", "a=1 b=2", json!({ "a": { "enabled": false } }), "u?b=2"),
        ("u?a=1", "~a=1", json!({ "a": { "enabled": false } }), "u"),
        ("u?a=1", "a=2", json!({ "a": "2" }), "u?a=2"),
        ("u?a=1", "", json!({ "a": "2" }), "u?a=2"),
        ("u", "a=1 ~b=2", json!({ "c": "3" }), "u?a=1&c=3"),
        ("u?t=0&t=1", "t=1", json!({ "t": "2" }), "u?t=0&t=2"),
        ("u?t=1&t=2&t=3", "t=1 t=2 t=3", table("t=1 t=3"), "u?t=1&t=3"),
        ("u?a=1&x&b=2", "a=1 b=2", table("b=2 a=1"), "u?b=2&x&a=1"),
        ("u?b=2&a=1", "a=1 b=2", json!({ "c": "3" }), "u?b=2&a=1&c=3"),
        ("{{a?b}}/u", "", json!({ "q": "x&y=#" }), "{{a?b}}/u?q=x%26y=%23"),
        ("u/:id/x", ":id=1", table(":key=1"), "u/:key/x"),
    ];
    for (url, rows, patch, wanted) in cases {
        let after = request_after(json!({ "url": url, "params": table(rows) }), json!({ "params": patch }));
        assert_eq!(after.unwrap()["url"], wanted, "{url} with {patch}");
    }
}

#[test]
fn a_change_of_the_url_is_carried_into_the_rows() {
    let cases = [
        ("u", "", "u?a=1&b", "a=1 b="),
        ("u?a=1&b=2", "a=1 ~c=3 b=2", "u?b=4", "~c=3 b=4"),
        ("u", "~a=1", "u?a=1", "a=1"),
        ("u?only=1", "stale=1", "v?only=1", "stale=1"),
        ("u", "", "u?a=1\n  &b=2", "a=1 b=2"),
        ("u?a=%41", "a=A", "v?a=%41", "a=A"),
        ("u/:id", ":id=1", "http://h:80/:id/Items(:key)", ":id=1 :key="),
        ("u/:id/:x", ":id=1 :x=2", "u/:x", ":x=2"),
    ];
    for (url, rows, new_url, wanted) in cases {
        let after =
            request_after(json!({ "url": url, "params": table(rows) }), json!({ "url": new_url })).unwrap();
        assert_eq!((&after["url"], &after["params"]), (&json!(new_url), &table(wanted)));
    }
}

#[test]
fn a_new_request_has_both_sides() {
    let item =
        created(json!({ "request": { "url": "u/:id?a=1", "params": { "id": 7, "b": "#2" } } })).unwrap();
    assert_eq!(item["request"]["url"], "u/:id?a=1&b=#2");
    assert_eq!(item["request"]["params"], table(":id=7 b=#2 a=1"));
    assert_eq!(params::out_of_step(&item), [""; 0]);
    let split = created(json!({ "request": { "url": "u", "params": { "q": "a&b" } } })).unwrap_err();
    assert_eq!(field(&split), "request.params[0].value");
}

#[test]
fn each_way_of_being_out_of_step_is_told() {
    let request = json!({ "url": "u/:a?c=1&d=1&e=1", "params": table("b=1 c=2 ~d=1 :f=1") });
    let told = params::out_of_step(&json!({ "type": "http-request", "request": request }));
    let wanted = [
        "\"b\" is enabled but not",
        "\"c\" has another",
        "\"d\" is disabled",
        ":a has no value",
        "\"f\" has no",
    ];
    assert_eq!(told.len(), wanted.len(), "{told:?}");
    assert!(told.iter().zip(wanted).all(|(sentence, part)| sentence.contains(part)), "{told:?}");
}

#[test]
fn only_yaml_loses_the_inactive_body() {
    let before = json!({ "type": "http-request", "request": { "body": { "mode": "json", "json": "{}" } } });
    let patch = json!({ "request": { "body": { "text": "t" } } });
    let (bru, warnings) = patched_as(Format::Bru, &before, patch.clone()).unwrap();
    assert_eq!(
        (&bru["request"]["body"], warnings.len()),
        (&json!({ "mode": "text", "json": "{}", "text": "t" }), 0)
    );
    let (yml, warnings) = patched_as(Format::Yml, &before, patch).unwrap();
    assert_eq!(yml["request"]["body"], json!({ "mode": "text", "text": "t" }));
    assert!(warnings[0].starts_with("request.body.json is removed"), "{warnings:?}");
    let inactive =
        patched_as(Format::Yml, &before, json!({ "request": { "body": { "mode": "json", "xml": "<a/>" } } }));
    assert_eq!(field(&inactive.unwrap_err()), "request.body.xml");
}

#[test]
fn what_is_allowed_but_unlikely_to_be_meant_gets_a_warning() {
    let before =
        json!({ "type": "http-request", "settings": { "encodeUrl": true }, "request": { "url": "u" } });
    let cases = [
        (json!({ "assertions": { "res.status": "== 200" } }), "no assertion operator"),
        (json!({ "headers": { "name": "Accept", "value": "*/*" } }), "goes in a list"),
        (json!({ "headers": { "Accept": null } }), "not there to remove"),
        (json!({ "body": { "mode": "none", "text": "t" } }), "stored but not sent"),
        (json!({ "url": "u?q=a%20b" }), "%2520"),
        (json!({ "url": "u/:id?q=a b", "params": { "id": 1 } }), "twice"),
        (json!({ "url": "u?a=1", "params": { "a": 2 } }), "the URL's was kept"),
    ];
    for (patch, part) in cases {
        let (_, warnings) = patched_as(Format::Bru, &before, json!({ "request": patch })).unwrap();
        assert!(matches!(warnings.as_slice(), [only] if only.contains(part)), "{part}: {warnings:?}");
    }
}

#[test]
fn a_cut_text_is_refused_inside_a_typed_value() {
    let row = json!({ "name": "v", "dataType": "object", "value": { "text": "x".repeat(40_000) } });
    let mut model = json!({ "request": { "vars": { "req": [row] } } });
    excerpt::cut(&mut model, &mut Vec::new());
    assert_eq!(field(&created(model).unwrap_err()), "request.vars.req[0].value");
}

#[test]
fn a_graphql_body_needs_its_type_in_yaml() {
    let before = json!({ "type": "http-request", "request": { "method": "POST" } });
    let patch = json!({ "request": { "body": { "graphql": { "query": "{a}" } } } });
    assert!(patched_as(Format::Bru, &before, patch.clone()).is_ok());
    assert_eq!(patched_as(Format::Yml, &before, patch).unwrap_err().hint(), "Set type to graphql-request.");
}

#[test]
fn a_table_may_arrive_as_its_json() {
    let after = request_after(json!({}), json!({ "headers": r#"{"A": "1"}"# })).unwrap();
    assert_eq!(after["headers"], json!([{ "name": "A", "value": "1", "enabled": true }]));
}

#[test]
fn replaced_text_must_occur_once() {
    let replace = |old: &str| {
        let replacement =
            serde_json::from_value(json!({ "field": "a.b[0]", "old": old, "new": "é" })).unwrap();
        replace_text(&json!({ "a": { "b": ["xaaay"] } }), &[replacement])
    };
    assert_eq!(replace("ay").unwrap()["a"]["b"][0], "xaaé");
    for (old, complaint) in [("aa", "more than once"), ("z", "does not occur"), ("", "empty")] {
        assert!(replace(old).unwrap_err().message().contains(complaint), "{old}");
    }
}

#[test]
fn thousands_of_short_rows_are_cut_as_a_list() {
    let rows: Value = (0..5_000).map(|n| json!({ "name": format!("h{n}") })).collect();
    let mut model = json!({ "request": { "url": "u", "headers": rows } });
    let mut warnings = Vec::new();
    excerpt::cut(&mut model, &mut warnings);
    assert!(warnings[0].contains("request.headers"));
    assert!(model.to_string().len() < 500);
    assert_eq!(field(&created(model).unwrap_err()), "request.headers");
}

#[test]
fn masks_hide_every_spelling() {
    let root = Location::trusted(std::path::Path::new("/c"));
    let cases = [
        (
            "bruno.json",
            r#"{"a":{"password":"S3\"CRET","passphrase" :
            31337}}"#,
        ),
        (
            "opencollection.yml",
            "config:\n  - passphrase: |\n      S3CRET\n\n      S3CRET\n    domain: kept\n",
        ),
        (
            "opencollection.yml",
            "config:\r\n  auth:\r\n    \"password\":\r\n      S3CRET\r\n    username: kept\r\n",
        ),
        ("opencollection.yml", "request:\n  password: kept\nconfig: {auth: {password: 'S3CRET'}}"),
    ];
    for (name, text) in cases {
        let masked = mask::text(&root.join(name), text);
        assert!(
            !masked.contains("CRET")
                && !masked.contains("31337")
                && masked.contains(crate::text::marks::MASKED),
            "{masked}"
        );
        assert_eq!(masked.contains("kept"), text.contains("kept"), "{masked}");
    }
    let reference = "config:\n  password: \"{{process.env.PROXY}}\"\n";
    assert_eq!(mask::text(&root.join("opencollection.yml"), reference), reference);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, failure_persistence: None, ..ProptestConfig::default() })]

    /// Whatever the two sides were, and whichever changes, nothing panics; and sides that were in
    /// step are so afterwards.
    #[test]
    fn splicing_keeps_the_sides_in_step(
        old in "(~?[ab]=[12] ){0,4}",
        new in "(~?[ab]=[12] ){0,4}",
        odd in "[/:(){}?#&=%abé12]{0,16}",
    ) {
        let url_of = |rows: &str| {
            let pairs: Vec<&str> = rows.split_whitespace().filter(|row| !row.starts_with('~')).collect();
            if pairs.is_empty() { "u".to_owned() } else { format!("u?{}", pairs.join("&")) }
        };
        let before = json!({ "url": url_of(&old), "params": table(&old) });
        let by_rows = request_after(before.clone(), json!({ "params": table(&new) })).unwrap();
        prop_assert_eq!(&by_rows["url"], &json!(url_of(&new)));
        let by_url = request_after(before, json!({ "url": url_of(&new) })).unwrap();
        prop_assert_eq!(&by_url["url"], &json!(url_of(&new)));
        let told = params::out_of_step(&json!({ "type": "http-request", "request": by_url }));
        prop_assert!(told.is_empty(), "{told:?}");
        request_after(json!({ "url": odd, "params": table(&old) }), json!({ "params": table(&new) })).unwrap();
        request_after(json!({ "params": table(&old) }), json!({ "url": odd, "params": table(&new) })).unwrap();
    }
}

#[test]
fn a_row_that_no_file_can_hold_is_refused_even_if_rows_are_reordered() {
    let text = "get {\n  url: a/:id\n}\n\nparams:path {\n  id: 7\n}\n";
    let file = Document::parse(Format::Bru, FileKind::Request, "a.bru", text.as_bytes()).unwrap();
    let mut after = file.model().clone();
    after["request"]["params"].as_array_mut().unwrap().push("not a row".into());
    assert_eq!(file.edit(&after).unwrap_err().code(), Code::UnrepresentableValue);
}

#[test]
fn a_row_is_not_excused_by_the_one_that_was_given_in_its_place() {
    let text = "vars {\n  a: 1\n  b: 2\n}\n";
    let file = Document::parse(Format::Bru, FileKind::Environment, "e.bru", text.as_bytes()).unwrap();
    let mut after = file.model().clone();
    after["variables"][0] = json!({"name": "a", "secret": true, "enabled": true, "type": "text"});
    after["variables"][1]["type"] = "odd".into();
    assert_eq!(field(&file.edit(&after).unwrap_err()), "variables[0].type");
}
