//! Given this text and this edit, exactly this text.

use serde_json::{Value, json};

use super::{completed, model};
use crate::bruno::format::Syntax;
use crate::bruno::format::bru::Bru;
use crate::bruno::model::FileKind::{self, Environment, Folder, Request};
use crate::text::Unrepresentable;

/// Sets the member at `pointer`, where an index just past a list's end appends.
fn try_edit(kind: FileKind, text: &str, pointer: &str, value: Value) -> Result<String, Unrepresentable> {
    let before = model(kind, text);
    let mut after = before.clone();
    let place = pointer.split('/').skip(1).fold(&mut after, |parent, step| {
        let Ok(index) = step.parse::<usize>() else { return &mut parent[step] };
        let mut list = parent.as_array().cloned().unwrap_or_default();
        list.resize(list.len().max(index + 1), Value::Null);
        *parent = list.into();
        &mut parent[index]
    });
    *place = value;
    let edited = Bru.edit(kind, text, &before, &after)?;
    assert_eq!(completed(kind, model(kind, &edited)), completed(kind, after), "{edited}");
    Ok(edited)
}

/// The edit gives `expected`, in a CRLF file too.
#[track_caller]
fn check(kind: FileKind, text: &str, pointer: &str, value: Value, expected: &str) {
    for ending in ["\n", "\r\n"] {
        let edited = try_edit(kind, &text.replace('\n', ending), pointer, value.clone());
        assert_eq!(edited, Ok(expected.replace('\n', ending)));
    }
}

#[test]
fn a_new_request_is_laid_out_as_bruno_does() {
    let item = json!({
        "name": "Order", "seq": 2, "tags": ["shop"], "settings": {"encodeUrl": true},
        "request": {
            "docs": "One\n\n}", "method": "post", "url": "u", "headers": [{"name": "a:b", "enabled": false}],
            "auth": {"mode": "basic", "basic": {"username": "me"}},
            "body": {"mode": "multipartForm", "multipartForm": [
                {"name": "f", "type": "file", "value": ["a", "b"], "contentType": "x/y"},
            ]},
            "vars": {"req": [{"name": "n", "value": 1, "dataType": "number", "description": "It's", "local": true}]},
        },
        "examples": [{"name": "Fine", "request": {"url": "u"}, "response": {"body": {"content": "{\n}"}}}],
    });
    let expected = "meta {\n  name: Order\n  type: http\n  seq: 2\n  tags: [\n    shop\n  ]\n}\n\n\
        post {\n  url: u\n  body: multipartForm\n  auth: basic\n}\n\nheaders {\n  ~\"a:b\": \n}\n\n\
        auth:basic {\n  username: me\n  password: \n}\n\n\
        body:multipart-form {\n  f: @file(a|b) @contentType(x/y)\n}\n\n\
        vars:pre-request {\n  @number\n  @description(\"It's\")\n  @n: 1\n}\n\n\
        settings {\n  encodeUrl: true\n  timeout: 0\n}\n\ndocs {\n  One\n  \n  }\n}\n\n\
        example {\n  name: Fine\n\n  request: {\n    url: u\n    method: POST\n    mode: none\n  }\n\n  \
        response: {\n    status: {\n      code: 200\n      text: OK\n    }\n  \n    \
        body: {\n      type: json\n      content: '''\n        {\n        }\n      '''\n    }\n  }\n}\n";
    assert_eq!(Bru.create(Request, &item).unwrap(), expected);
}

#[test]
fn new_folders_and_environments_are_laid_out_as_bruno_does() {
    let folder = json!({"meta": {"name": "A", "seq": 1}, "request": {"auth": {"mode": "inherit"}}});
    assert_eq!(
        Bru.create(Folder, &folder).unwrap(),
        "meta {\n  name: A\n  seq: 1\n}\n\nauth {\n  mode: inherit\n}\n"
    );
    assert_eq!(Bru.create(Environment, &json!({})).unwrap(), "vars {\n}\n");
    let variables = json!([{"name": "s", "secret": true}, {"name": "a", "value": "x\nb: '''"}]);
    assert_eq!(
        Bru.create(Environment, &json!({"color": "red", "extends": "base", "variables": variables})).unwrap(),
        "extends: base\nvars {\n  a: '''\n    x\n    b: '''\n  '''\n}\nvars:secret [\n  s\n]\ncolor: red\n"
    );
}

#[test]
fn a_header_only_adds_lines_and_leaves_no_trace() {
    for (text, expected) in [
        ("get {\n}\n", "get {\n}\n\nheaders {\n  X: 1\n}\n"),
        ("get {\n}", "get {\n}\n\nheaders {\n  X: 1\n}"),
        (
            "\nget {\n} \n\n\n\ndocs {\n  d\n}\n\n",
            "\nget {\n} \n\nheaders {\n  X: 1\n}\n\n\n\ndocs {\n  d\n}\n\n",
        ),
        ("\u{feff}docs {\n  d\n}\n", "\u{feff}headers {\n  X: 1\n}\n\ndocs {\n  d\n}\n"),
        ("headers {\n\n\ta :b \n\n \n}\n", "headers {\n\n\ta :b \n\tX: 1\n\n \n}\n"),
    ] {
        let old = model(Request, text)["request"]["headers"].clone();
        let pointer = format!("/request/headers/{}", old.as_array().map_or(0, Vec::len));
        check(Request, text, &pointer, json!({"name": "X", "value": "1"}), expected);
        check(Request, expected, "/request/headers", old, text);
    }
}

#[test]
fn a_row_changes_only_in_the_part_that_differs() {
    let text = "vars:pre-request {\n    @mine(x)\n    @number\n    \"a\" :  0x10\n\n    b:\n}\n";
    let row = |member: &str| format!("/request/vars/req/{member}");
    check(Request, text, &row("0/enabled"), json!(false), &text.replace("\"a\"", "~a"));
    check(Request, text, &row("0/value"), json!(2), &text.replace("0x10", "2"));
    check(Request, text, &row("1/value"), json!("}"), &text.replace("b:", "b: }"));
    check(
        Request,
        text,
        &row("0/description"),
        json!("d"),
        &text.replace("@mine", "@description('d')\n    @mine"),
    );
    check(
        Request,
        "headers {\n  a: 1\n \n  b: 2\n}",
        "/request/headers",
        json!([{"name": "b", "value": "2"}]),
        "headers {\n  b: 2\n}",
    );
}

#[test]
fn keys_change_in_place_and_unknown_ones_stay() {
    let text = "meta {\n  seq: 01\n  owner: me\n  name: A\n}\n\nget {\n  note: x\n  url: u\n}\n";
    check(Request, text, "/name", json!("B: #1"), &text.replace("name: A", "name: B: #1"));
    check(Request, text, "/request/method", json!("put"), &text.replace("get", "put"));
    check(
        Request,
        text,
        "/request/method",
        json!("PURGE"),
        &text.replace("get {", "http {\n  method: purge"),
    );
    check(
        Request,
        text,
        "/request/auth/mode",
        json!("inherit"),
        &text.replace("u\n", "u\n  auth: inherit\n"),
    );
    check(Request, text, "/tags", json!(["a"]), &text.replace("01\n", "01\n  tags: [\n    a\n  ]\n"));
    check(Request, "meta {\n  seq: NaN\n}\n", "/seq", json!(1), "meta {\n  seq: 1\n}\n");
    let old_body = "get {\n}\nbody {\n  1\n}\n";
    check(
        Request,
        old_body,
        "/request/body/mode",
        json!("none"),
        "get {\n  body: none\n}\nbody:json {\n  1\n}\n",
    );
}

#[test]
fn a_text_keeps_the_bytes_of_its_other_lines() {
    let text = "tests {\n\ta\n\n b\n}\n";
    check(Request, text, "/request/tests", json!("\ta\n\n}\n b"), "tests {\n\ta\n\n  }\n b\n}\n");
    check(Request, text, "/request/tests", json!("\n b"), "tests {\n  \n b\n}\n");
    check(Request, text, "/request/tests", json!(""), "");
}

#[test]
fn a_multi_line_value_keeps_its_own_line_breaks_where_bruno_would_send_the_files() {
    let row = json!({"name": "a", "value": "x\ny"});
    assert_eq!(
        try_edit(Request, "headers {\r\n}\r\n", "/request/headers/0", row.clone()).unwrap(),
        "headers {\r\n  a: '''\r\n    x\n    y\r\n  '''\r\n}\r\n"
    );
    check(Environment, "vars {\n}\n", "/variables/0", row, "vars {\n  a: '''\n    x\n    y\n  '''\n}\n");
}

#[test]
fn secrets_keep_their_commas() {
    let secret = |name| json!({"name": name, "secret": true});
    let text = "vars:secret [\n  a,\n  ~b\n]\ncolor: red\n";
    check(Environment, text, "/variables/2", secret("c"), &text.replace("~b", "~b,\n  c"));
    check(Environment, text, "/variables", json!([secret("a")]), &text.replace(",\n  ~b", ""));
    check(Environment, "vars:secret [ a, b, ]\n", "/variables/2", secret("c"), "vars:secret [ a, b, c, ]\n");
    check(Environment, text, "/variables", json!([]), "vars {\n}\ncolor: red\n");
}

#[test]
fn stacked_descriptions_stay_when_another_variable_changes() {
    let text = "vars {\n  @description('x')\n  @description('y')\n  a: 1\n  b: 2\n}\n";
    check(Environment, text, "/variables/2/value", json!("3"), &text.replace('2', "3"));
}

#[test]
fn an_example_is_edited_in_place() {
    let text = "example {\n  name: A\n  \n  request: {\n    url: u\n    body:json: {\n      1\n    }\n  }\n  \n  \
                response: {\n    status: {\n      text: OK\n      code: 200\n    }\n  }\n}\n";
    check(Request, text, "/examples/0/response/status", json!(201), &text.replace("200", "201"));
    check(Request, text, "/examples/0/request/body/json", json!("2"), &text.replace('1', "2"));
    let with_mode = text.replace("1\n    }\n", "1\n    }\n    mode: none\n");
    check(Request, text, "/examples/0/request/body/mode", json!("none"), &with_mode);
    let refusal =
        try_edit(Request, "example {\n  nonsense\n}\n", "/examples/0/name", json!("A")).unwrap_err();
    assert!(refusal.reason.contains("malformed"));
}

#[test]
fn another_grant_drops_the_defaults_of_the_old_one() {
    let text = "auth:oauth2 {\n  grant_type: authorization_code\n  pkce: false\n  scope: s\n}\n";
    let expected = "auth:oauth2 {\n  grant_type: client_credentials\n  scope: s\n}\n";
    check(Folder, text, "/request/auth/oauth2/grantType", json!("client_credentials"), expected);
    let refusal = try_edit(Folder, expected, "/request/auth/oauth2/username", json!("me")).unwrap_err();
    assert_eq!(refusal.field, "request.auth.oauth2.username");
}

#[test]
fn what_the_format_cannot_hold_is_refused_by_name() {
    let cases = [
        (Request, "name", json!("a\nseq: 9")),
        (Request, "description", json!("a")),
        (Request, "tags[0]", json!("front desk")),
        (Request, "tags[0]", json!("v1.2")),
        (Request, "tags[0]", json!("\u{1c90}")),
        (Request, "tags[0]", json!("\u{20000}")),
        (Request, "request.url", json!("a ")),
        (Request, "request.docs", json!("a\r\nb")),
        (Request, "request.headers[0].name", json!("~a")),
        (Request, "request.headers[0].name", json!("a\nb")),
        (Request, "request.headers[0].name", json!("a \\")),
        (Request, "request.headers[0].value", json!("a\n'''")),
        (Request, "request.headers[0].value", json!("'''a'''")),
        (Request, "request.vars.req[0].name", json!("@a")),
        (Request, "request.assertions[0].name", json!("a:b")),
        (Request, "request.body.multipartForm[0].value", json!("@file(/etc/passwd)")),
        (Request, "request.body.multipartForm[0].value", json!("a @contentType(b)")),
        (Request, "examples[0].response.body.content", json!("'''")),
        (Environment, "variables[0].name", json!("a b")),
        (Environment, "variables[0].name", json!("a:b")),
        (Environment, "variables[0].value", json!("a\n'''")),
        (Environment, "color", json!("red\nvars {")),
        (Environment, "extends", json!("../a")),
    ];
    for (kind, field, value) in cases {
        let pointer = format!("/{}", field.replace(['.', '['], "/").replace(']', ""));
        assert_eq!(try_edit(kind, "", &pointer, value).unwrap_err().field, field);
    }
    for row in [
        json!({"name": "a", "value": "hunter2", "secret": true}),
        json!({"name": "a", "value": "912345678901234567", "dataType": "number"}),
    ] {
        assert_eq!(try_edit(Environment, "", "/variables/0", row).unwrap_err().field, "variables[0].value");
    }
    let files = json!({"name": "a", "type": "file", "value": ["a|b"]});
    assert!(
        try_edit(Request, "", "/request/body/multipartForm/0", files).unwrap_err().reason.contains("bar")
    );
}
