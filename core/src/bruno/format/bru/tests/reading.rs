//! Given this text, exactly this model, finding or error.

use serde_json::json;

use super::model;
use crate::bruno::format::bru::Bru;
use crate::bruno::format::{FindingKind, Summary, Syntax};
use crate::bruno::model::FileKind::{self, Environment, Folder, Request};

const ORDER: &str = "meta {\n  name: Order\n  type: http\n  seq: 3\n  tags: [\n    bücher\n  ]\n}\n\n\
    post {\n  url: {{host}}/orders\n  body: json\n  auth: bearer\n}\n\n\
    headers {\n  @description('Why')\n  \"a b\": 1\n  ~Old:\n}\n\n\
    auth:bearer {\n  token: t\n}\n\nbody:json {\n  {\n    \"id\": 1\n  }\n}\n";

#[test]
fn a_request_reads_the_same_however_it_was_saved() {
    let expected = json!({
        "type": "http-request", "name": "Order", "seq": 3, "tags": ["bücher"],
        "request": {
            "method": "POST", "url": "{{host}}/orders",
            "headers": [
                {"name": "a b", "value": "1", "enabled": true, "description": "Why",
                 "annotations": [{"name": "description", "value": "Why"}]},
                {"name": "Old", "enabled": false},
            ],
            "auth": {"mode": "bearer", "bearer": {"token": "t"}},
            "body": {"mode": "json", "json": "{\n  \"id\": 1\n}"},
        },
    });
    let summary = Summary {
        item_type: "http-request",
        name: "Order".into(),
        seq: Some(3.0),
        method: "POST".into(),
        url: "{{host}}/orders".into(),
        tags: vec!["bücher".into()],
    };
    let with_tabs = ORDER.replacen("\n  ", "\n\t", 13);
    for text in
        [ORDER, &ORDER.replace('\n', "\r\n"), &format!("\u{feff}{ORDER}"), ORDER.trim_end(), &with_tabs]
    {
        assert_eq!(model(Request, text), expected);
        assert_eq!(Bru.summarize(text).unwrap(), summary);
    }
}

#[test]
fn an_empty_file_is_valid() {
    let request = json!({"auth": {"mode": "none"}, "body": {"mode": "none"}});
    assert_eq!(model(Request, ""), json!({"type": "http-request", "request": request}));
    assert_eq!(model(Folder, "\n"), json!({}));
    assert_eq!(model(Environment, ""), json!({}));
}

#[test]
fn odd_input_reads_as_in_bruno() {
    for (text, pointer, expected) in [
        ("headers {\r\n  a: '''\r\n    x\r\n    y\r\n  '''\r\n}", "/headers/0/value", json!("x\r\ny")),
        ("headers {\n  a: '''abcdef'''\n}", "/headers/0/value", json!("ef")),
        ("headers {\n  dc:creator: me\n}", "/headers/0/value", json!("creator: me")),
        ("headers { \n  a: 1\n  \n}\nheaders {\n  #a: 2\n}", "/headers/1/name", json!("#a")),
        ("docs {\n\n\tx\n y\n\n}", "/docs", json!("\tx\n y\n")),
        ("docs {\n}\n\ntests {\n  x\n}", "/docs", json!("}\n\ntests {\nx")),
        ("docs {\n  a\n}\ndocs {\n  b\n}", "/docs", json!("b")),
        ("get {\n  url: a\n  url: b\n}\nput {\n}", "/url", json!("b")),
        ("auth:bearer {\n  token: a\n  token: b\n}", "/auth/bearer/token", json!("a")),
        ("get {\n  body: none\n}\nbody {\n  1\n}", "/body", json!({"mode": "json", "json": "1"})),
        ("meta {\n  type: ws\n}", "/body/ws", json!([{"name": "message 1", "content": "{}"}])),
    ] {
        assert_eq!(model(Request, text)["request"].pointer(pointer), Some(&expected), "{text:?}");
    }
}

#[test]
fn big_integers_keep_every_digit() {
    let text = "vars {\n  @number\n  a: 912345678901234567\n  @number\n  b: 123456789012345678901234\n  \
                @object\n  c: [123456789012345678901234]\n  @object\n  d: [\"123456789012345678901234\"]\n}\n";
    let reading = Bru.read(Environment, text).unwrap();
    let values: Vec<_> =
        reading.model["variables"].as_array().unwrap().iter().map(|row| row["value"].clone()).collect();
    let wide = "123456789012345678901234";
    assert_eq!(
        values,
        [json!(912_345_678_901_234_567_u64), json!(wide), json!(format!("[{wide}]")), json!([wide])]
    );
    let rounded = reading.findings.iter().filter(|finding| finding.message.contains("2^53"));
    assert_eq!(rounded.map(|finding| finding.line).collect::<Vec<_>>(), [3, 5, 7]);
}

#[test]
fn findings_name_the_line_and_the_cause() {
    use FindingKind::{Misread, Refused, TooNew};
    let cases: &[(FileKind, &str, FindingKind, usize, &str)] = &[
        (Request, "\u{feff}meta {\n}", Refused, 1, "byte order mark"),
        (Request, "\ndocs {\n}\n\ntests {\n  x\n}", Misread, 2, "swallows"),
        (Request, "headers {\n  #a: hunter2\n}", Misread, 2, "live row"),
        (Request, "headers {\n  dc:creator: hunter2\n}", Misread, 2, "named `dc`"),
        (Request, "headers {\n  a: '''\n  hunter2\n  '''\n}", Misread, 2, "first 4 characters"),
        (Request, "meta {\n  tags: [a, b]\n}", Misread, 2, "its own line"),
        (Request, "meta {\n  seq: first\n}", Misread, 2, "not a number"),
        (Request, "meta {\n  type: soap\n}", Misread, 2, "HTTP request"),
        (Request, "get {\n  url: a\n  url: b\n}", Misread, 3, "only the last"),
        (Request, "docs {\n  a\n}\ndocs {\n  b\n}", Misread, 1, "later block"),
        (Request, "auth:basic {\n  pasword: hunter2\n}", Misread, 2, "ignores `pasword`"),
        (Request, "\n", Misread, 1, "is empty"),
        (Request, "post {\n  body: form-urlencoded\n}", Misread, 2, "formUrlEncoded"),
        (Request, "get {\n  auth: Bearer\n}", Misread, 2, "this `auth` mode"),
        (Request, "post {\n}\nbody:text {\n  hunter2\n}", Misread, 3, "no `body:` line"),
        (Request, "get {\n}\nauth:bearer {\n  token: hunter2\n}", Misread, 3, "no `auth:` line"),
        (Environment, "vars {\n  \"dc:creator\": hunter2\n}", Misread, 2, "cannot quote"),
        (Request, "example {\n  nonsense\n}", Misread, 1, "as blank"),
        (Environment, "vars:externalsecrets:x {\n}", Misread, 1, "no such provider"),
        (Request, "auth:akamai-edgegrid {\n}", TooNew, 1, "4.0"),
        (Request, "settings {\n  forwardAuthorizationHeader: false\n}", TooNew, 2, "4.3"),
        (Folder, "meta {\n  tags: [\n    a\n  ]\n}", TooNew, 2, "4.3"),
        (Environment, "extends: base", TooNew, 1, "4.3"),
        (Environment, "color: red\nvars {\n}", TooNew, 1, "to the end"),
        (Environment, "vars:secret [\n  @description('x')\n  a\n]", TooNew, 2, "cannot read"),
    ];
    for &(kind, text, finding_kind, line, words) in cases {
        let mut findings = Bru.read(kind, text).unwrap().findings;
        findings.retain(|finding| finding.kind == finding_kind);
        let [finding] = &findings[..] else { panic!("{text:?}: {findings:?}") };
        assert!(finding.line == line && finding.message.contains(words), "{text:?}: {finding:?}");
        assert!(!finding.message.contains("hunter2"));
    }
    assert_eq!(Bru.read(Request, &ORDER.replace("  @description('Why')\n", "")).unwrap().findings, []);
}

#[test]
fn errors_name_the_place_and_the_likely_cause() {
    let cases: &[(FileKind, &str, (usize, usize), &str)] = &[
        (Request, "meta {\n}\nheader {\n}", (3, 1), "is it `headers`?"),
        (Request, "auth {\n  mode: none\n}", (1, 1), "a request file has no block called `auth`"),
        (Request, "# note\nmeta {\n}", (1, 1), "comments"),
        (Request, "get {\n  // note\n}", (2, 3), "comments"),
        (Request, "get {\n<<<<<<< HEAD\n  url: a\n}", (2, 1), "merge conflict"),
        (Request, "body:json {\n{\n}\n}", (4, 1), "starts line 3 closed `body:json`"),
        (Request, "headers {\n  a: 1\n  }\n", (3, 3), "very start"),
        (Request, "get {\r  url: a\r}", (1, 1), "CR alone"),
        (Request, "headers {}", (1, 10), "very start"),
        (Request, "headers {\n\n}", (3, 1), "blank lines"),
        (Request, "headers {\n  \n  a: 1\n}", (3, 3), "blank line before"),
        (Folder, "headers { \n  a: 1\n}", (2, 3), "spaces after"),
        (Request, "docs {\n}\n", (1, 1), "cannot be empty"),
        (Request, "meta {\n  name: a\n", (1, 1), "no `}` closes the `meta`"),
        (Request, "meta {\n  name: a\n\nget {\n}", (4, 1), "before the next block"),
        (Request, "meta {\n  tags: [\n    v1.2\n  ]\n}", (2, 9), "letters, digits"),
        (Request, "headers {\n  a b: 1\n}", (2, 3), "double quotes"),
        (Environment, "vars {\n  a b: 1\n}", (2, 3), "cannot hold a space"),
        (Request, "headers {\n  a: one\ntwo\n}", (3, 1), "several lines"),
        (Request, "headers {\n  a: '''\n    x\n}", (2, 6), "nothing closes"),
        (Request, "headers {\n  a: '''\n    x ''' y\n  '''\n}", (3, 11), "inside a multi-line"),
        (Request, "headers {\n  @number\n}", (2, 3), "directly above"),
        (Request, "assert {\n  a: [\n    b\n  ]\n}", (2, 6), "not a list"),
        (Environment, "vars:secret [\n  a\n  b\n]", (3, 3), "comma"),
    ];
    for &(kind, text, place, words) in cases {
        let error = Bru.read(kind, text).expect_err(text);
        assert!((error.line, error.column) == place && error.reason.contains(words), "{text:?}: {error}");
    }
}

#[test]
fn members_are_traced_to_their_lines() {
    for (pointer, line) in [
        ("/name", Some(2)),
        ("/tags/0", Some(5)),
        ("/request/method", Some(10)),
        ("/request/url", Some(11)),
        ("/request/auth/mode", Some(13)),
        ("/request/headers/0/value", Some(18)),
        ("/request/headers/1", Some(19)),
        ("/request/auth/bearer/token", Some(23)),
        ("/request/body/json", Some(26)),
        ("/settings/timeout", None),
    ] {
        assert_eq!(Bru.line_of(Request, ORDER, pointer), line, "{pointer}");
    }
    assert_eq!(
        Bru.line_of(Environment, "vars {\n  a: 1\n}\nvars:secret [\n  b\n]\n", "/variables/1"),
        Some(5)
    );
}

/// Each of these would take hours if every piece searched the rest of the file.
#[test]
fn hostile_files_are_parsed_in_one_pass() {
    use crate::bruno::format::bru::{blocks::Grammar, parser::parse};
    let many = |piece: &str| piece.repeat(100_000);
    for (grammar, text) in [
        (Grammar::Request, format!("headers {{\n{}}}", many("@a(: 1\n"))),
        (Grammar::Request, format!("headers {{\n{}b: ){}x\n}}", many("@a(: 1\n"), many(" "))),
        (Grammar::Request, format!("headers {{\n{}}}", many("a: ''''''@contentType(: 1\n"))),
        (Grammar::Environment, format!("vars:secret [{}]", many("@a,"))),
    ] {
        assert!(parse(grammar, &text).unwrap()[0].pairs.len() >= 100_000);
    }
}
