use serde_json::json;

use super::{COLLECTION, ENVIRONMENT, HTTP, MINIMAL, Yml, model};
use crate::bruno::format::{FindingKind, Summary, Syntax};
use crate::bruno::model::FileKind::{Collection, Environment, Folder, Request};

#[test]
fn a_silent_file_gets_brunos_defaults() {
    let request =
        json!({"method": "GET", "url": "/ping", "body": {"mode": "none"}, "auth": {"mode": "none"}});
    assert_eq!(
        model(Request, MINIMAL),
        json!({"type": "http-request", "name": "Ping", "seq": 1, "request": request})
    );
    assert_eq!(
        model(Request, &format!("{MINIMAL}settings: {{}}\n"))["settings"],
        json!({"encodeUrl": true, "timeout": 0, "followRedirects": true, "maxRedirects": 5, "forwardAuthorizationHeader": true})
    );
    assert_eq!(
        model(Folder, "{}"),
        json!({"meta": {"name": "Untitled Folder"}, "request": {"auth": {"mode": "none"}}})
    );
    let proxy = json!({"inherit": true, "config": {"protocol": "http"}});
    assert_eq!(
        model(Collection, "{}"),
        json!({"config": {"opencollection": "1.0.0", "name": "Untitled Collection", "type": "collection", "proxy": proxy}})
    );
}

#[test]
fn members_get_the_models_names() {
    let request = &model(Request, HTTP)["request"];
    assert_eq!(
        request["vars"]["req"][0],
        json!({"name": "count", "value": 2, "dataType": "number", "enabled": true, "local": false})
    );
    assert_eq!(request["assertions"][0], json!({"name": "res.status", "value": "eq 200", "enabled": true}));
    assert_eq!(
        request["auth"]["oauth2"]["additionalParameters"]["authorization"][0]["sendIn"],
        "queryparams"
    );
    assert_eq!(
        model(Collection, COLLECTION)["config"]["clientCertificates"]["certs"][0],
        json!({"domain": "a.example.test", "type": "cert", "certFilePath": "a.pem", "keyFilePath": "a.key"})
    );
    assert_eq!(
        model(Environment, ENVIRONMENT)["variables"][2],
        json!({"name": "token", "type": "text", "enabled": true, "secret": true})
    );
}

#[test]
fn a_bom_and_windows_line_endings_change_nothing() {
    let saved = format!("\u{feff}{}", HTTP.trim_end().replace('\n', "\r\n"));
    assert_eq!(Yml.read(Request, &saved), Yml.read(Request, HTTP));
}

#[test]
fn silent_misreads_are_kept_and_reported_with_their_line() {
    let cases = [
        (
            "  headers:\n    - name: a\n      value: 007\n",
            "/headers/0/value",
            json!("7"),
            9,
            "spells differently",
        ),
        ("  method: {{verb}}\n", "/method", json!("[object Object]"), 7, "starts with `{`"),
        (
            "  headers:\n    - name: a\n      enabled: false\n",
            "/headers/0/enabled",
            json!(true),
            9,
            "disabled: true",
        ),
        ("  headers:\n    Accept: text/csv\n", "/headers", json!(null), 7, "not a list"),
        (
            "  auth:\n    type: basic\n    password: 0012\n",
            "/auth/basic/password",
            json!(12),
            9,
            "`password` is not text",
        ),
        (
            "  body:\n    type: json\n    data: {a: 1}\n",
            "/body/json",
            json!({"a": 1}),
            9,
            "`data` is not text",
        ),
        ("  body:\n    - title: one\n", "/body/mode", json!("none"), 7, "sends no body"),
        ("  header:\n    - name: a\n", "/headers", json!(null), 7, "meant to be `headers`"),
        ("auth: inherit\n", "/auth/mode", json!("none"), 7, "another section"),
        ("  <<: {method: PUT}\n", "/method", json!("GET"), 7, "does not merge"),
        (
            "runtime:\n  scripts:\n    - {type: tests, code: a}\n    - {type: tests, code: b}\n",
            "/tests",
            json!("b"),
            10,
            "hides an earlier",
        ),
    ];
    for (lines, pointer, value, line, words) in cases {
        let reading = Yml.read(Request, &format!("{MINIMAL}{lines}")).unwrap();
        assert_eq!(reading.model["request"].pointer(pointer).unwrap_or(&json!(null)), &value, "{lines}");
        let [finding] = reading.findings.as_slice() else { panic!("{:?}", reading.findings) };
        assert_eq!((finding.kind, finding.line), (FindingKind::Misread, line), "{lines}");
        assert!(finding.message.contains(words), "{}", finding.message);
    }
}

#[test]
fn a_number_that_survives_is_no_misread() {
    let text = format!("{MINIMAL}  headers:\n    - name: a\n      value: 7\n    - name: b\n      value:\n");
    assert_eq!(Yml.read(Request, &text).unwrap().findings, []);
}

#[test]
fn findings_never_quote_a_value() {
    let text = "variables:\n  - {secret: true, name: a, value: hunter2}\n  - name: b\n    value: {type: number, data: '912345678901234567'}\n";
    let findings = Yml.read(Environment, text).unwrap().findings;
    assert_eq!(findings.iter().filter(|finding| finding.kind == FindingKind::Misread).count(), 2);
    assert!(
        findings
            .iter()
            .all(|finding| !finding.message.contains("hunter2") && !finding.message.contains("9123"))
    );
}

#[test]
fn a_long_number_inside_a_typed_object_is_reported() {
    let text = "variables:\n  - name: a\n    value: {type: object, data: '[912345678901234567]'}\n";
    assert!(
        Yml.read(Environment, text)
            .unwrap()
            .findings
            .iter()
            .any(|finding| finding.message.contains("rounds"))
    );
}

#[test]
fn what_bruno_3_4_2_does_not_know_is_reported() {
    let findings = Yml.read(Request, HTTP).unwrap().findings;
    assert!(findings.iter().all(|finding| finding.kind == FindingKind::TooNew));
    let lines = findings.iter().map(|finding| HTTP.lines().nth(finding.line - 1).unwrap().trim());
    assert_eq!(
        lines.collect::<Vec<_>>(),
        ["description: Sends a cover.", "value:", "value:", "omitHeaders:", "app:"]
    );
}

#[test]
fn reading_and_summarizing_fail_where_bruno_does() {
    let cases = [
        (String::new(), 1, "empty"),
        ("info:\n  name: a\n".to_owned(), 1, "`info.type`"),
        ("info:\n  type: folder\n".to_owned(), 2, "`info.type`"),
        (format!("{MINIMAL}  headers: Accept\n"), 7, "`headers` must be a list"),
        (format!("{MINIMAL}  headers:\n    - Accept\n"), 8, "`key: value`"),
        (format!("{MINIMAL}  params:\n    -\n"), 8, "empty row"),
        (format!("{MINIMAL}  body:\n    type: file\n    data: {{}}\n"), 9, "`data` must be a list"),
        (
            format!("{MINIMAL}  auth:\n    type: oauth2\n    flow: authorization_code\n    pkce:\n"),
            10,
            "`pkce`",
        ),
    ];
    for (text, line, words) in cases {
        let error = Yml.read(Request, &text).unwrap_err();
        assert!(error.line == line && error.reason.contains(words), "{error}");
        assert_eq!(Yml.summarize(&text), Err(error));
    }
}

#[test]
fn a_summary_has_what_a_listing_shows() {
    let expected = Summary {
        item_type: "http-request",
        name: "Upload cover".to_owned(),
        seq: Some(3.0),
        method: "POST".to_owned(),
        url: "{{host}}/books/:id?size=2".to_owned(),
        tags: vec!["books".to_owned(), "front desk".to_owned()],
    };
    assert_eq!(Yml.summarize(HTTP), Ok(expected));
}

#[test]
fn a_member_is_found_on_its_line_or_on_that_of_its_parent() {
    let cases = [
        ("/request/url", "url: \"{{host}}/books/:id?size=2\""),
        ("/request/headers/1", "- name: X-Debug"),
        ("/request/headers/0/enabled", "- name: Accept"),
        ("/request/auth/oauth2/clientSecret", "clientSecret: \"{{secret}}\""),
        ("/request/vars/res/0/value", "expression: res.body.id"),
        ("/request/script/req", "code: |-"),
        ("/request/docs", "docs: |"),
        ("/settings/unknown", "settings:"),
    ];
    for (pointer, expected) in cases {
        let line = Yml.line_of(Request, HTTP, pointer).unwrap();
        assert_eq!(HTTP.lines().nth(line - 1).unwrap().trim(), expected, "{pointer}");
    }
}
