//! URLs, headers, bodies and settings.

use std::collections::BTreeSet;
use std::time::Duration;

use brukit_tests::{Api, Received, Response};
use serde_json::{Value, json};

use super::{as_curl, assert_same, fill, run_in_shell, sent_by_bru, sent_by_curl};
use crate::fixture::{Fixture, shops};

/// Text in which a shell or curl could find a command, a variable or a file.
const AWKWARD: &str = r#"@note.txt;type=a/b, it's "$HOME" $(touch x) `touch x` \n ! * é"#;
const UPLOAD: &str = r#"odd; a,b $x's.csv"#;

fn post(path: &str, body: Value) -> Value {
    json!({"request": {"method": "POST", "url": format!("{{{{base}}}}/{path}"), "body": body}})
}

fn with_header(mut item: Value, name: &str, value: &str) -> Value {
    item["request"]["headers"][name] = value.into();
    item
}

fn bodies() -> Value {
    let commented =
        "// first\n{\n  /* own line */\n  \"to\": \"http://a//b\", // last\n  \"n\": /* in */ 1\n}\n";
    let parts = json!([
        {"name": "at", "value": AWKWARD},
        {"name": "less", "value": "<note.txt"},
        {"name": "typed", "value": AWKWARD, "contentType": "text/x-odd"},
        {"name": "charset", "value": "1\n2", "contentType": "text/plain; charset=utf-8;headers=@note.txt"},
        {"name": "a=b", "value": "{{plain}}"},
        {"name": "secret", "value": "{{token}}"},
        {"name": "empty", "value": ""},
        {"name": "off", "value": "1", "enabled": false},
        {"name": "files", "value": ["note.txt", UPLOAD]},
        {"name": "c=d", "value": ["note.txt"], "contentType": "text/x-note"},
    ]);
    let form = json!([
        {"name": "@a b", "value": AWKWARD},
        {"name": "{{plain}}", "value": "{{plain}}"},
        {"name": "secret", "value": "1 {{token}}"},
        {"name": "off", "value": "1", "enabled": false},
        {"name": "empty", "value": ""},
    ]);
    let graphql = json!({
        "query": "query ($id: ID!) {\n  book(id: $id, by: \"{{plain}}\") { title }\n}",
        "variables": "{\n  // which\n  \"id\": \"{{nested}}\",\n  \"n\": 1.0\n}",
    });
    json!({
        "none": post("none", json!("none")),
        "json": post("json", json!({"json": {"text": AWKWARD, "key": "{{nested}}", "env": "{{process.env.SIGNING}}"}})),
        "commented": post("commented", json!({"json": commented})),
        "broken": post("broken", json!({"json": "{\"key\": \"{{api-key}}\",}"})),
        "vendor": with_header(post("vendor", json!({"json": "{oops"})), "Content-Type", "application/x.a+json"),
        "text": post("text", json!({"text": format!("{AWKWARD}\n\n  {{{{token}}}}x {{{{lost}}}}\n")})),
        "xml": post("xml", json!({"xml": "<a b='{{plain}}'>\n\t{{PWD}}\n</a>"})),
        "sparql": post("sparql", json!({"sparql": "ASK { ?s ?p $o }"})),
        "graphql": post("graphql", json!({"graphql": graphql})),
        "query alone": post("query", json!({"graphql": {"query": "{ a }"}})),
        "form": post("form", json!({"formUrlEncoded": form})),
        "multipart": post("multipart", json!({"multipartForm": parts})),
        "mixed": with_header(post("mixed", json!({"multipartForm": {"a": "b"}})), "Content-Type", "multipart/mixed"),
        "file": with_header(
            post("file", json!({"file": [{"filePath": UPLOAD, "contentType": "text/x-rows"}]})), "Content-Type", "a/b"
        ),
        "untyped file": post("untyped", json!({"file": [{"filePath": "note.txt"}]})),
    })
}

fn targets() -> Value {
    let headers = json!({
        "X-Text": AWKWARD.replace('é', "本e"), "X-Empty": "", "X-Secret": "{{token}}_{{PWD}}", "X-{{user}}": "1",
        "X-Off": {"value": "1", "enabled": false}, "X-Lines": "a\nX-Injected: b", "Accept": "text/csv",
    });
    let raw = json!({"encodeUrl": false});
    json!({
        "headers": {"request": {"url": "{{base}}/headers", "headers": headers}},
        "omitted": {"request": {"url": "{{base}}/omitted"}, "settings": {"omitHeaders": ["accept", "User-Agent"]}},
        "encoded": {"request": {"url": "{{base}}/a b/[1-2]/{{lost}}?q={a,b}+$c&r='{{lost}}'#top"}},
        "raw": {"request": {"url": "{{base}}/a b/[1-2]/{{lost}}?q={a,b}+$c%26&r={{lost}}&flag#top"}, "settings": raw},
        "secret query": {"request": {"url": "{{base}}/query?first=a b&key=/{{api-key}}&last=c+d"}},
        "secret path": {"request": {"url": "{{base}}/:id/:who?key={{api-key}}", "params": {"id": "7", "who": "{{user}}"}}, "settings": raw},
        "head": {"request": {"method": "HEAD", "url": "{{base}}/head"}},
        "put": {"request": {"method": "put", "url": "{{base}}/put"}},
        "delete": {"request": {"method": "DELETE", "url": "{{base}}/delete", "body": {"json": {"all": true}}}},
        "get with a body": {"request": {"method": "GET", "url": "{{base}}/get", "body": {"text": "-"}}},
        "custom": {"request": {"method": "PROPFIND", "url": "{{base}}/custom"}},
    })
}

/// A request apart from the case of the digits in its escapes, and the order of the headers in a part.
fn comparable(request: &Received) -> Value {
    let upper = |text: &str| {
        let mut pieces = text.split('%');
        let first = pieces.next().unwrap().to_owned();
        pieces.fold(first, |all, piece| format!("{all}%{}{}", piece[..2].to_uppercase(), &piece[2..]))
    };
    let mut essence = request.essence();
    essence["url"] = upper(&request.url).into();
    if request.header("content-type").is_some_and(|it| it.starts_with("multipart/")) {
        let parts = essence["body"].as_str().unwrap().split("--\r\n").map(|part| {
            let (head, content) = part.split_once("\r\n\r\n").unwrap_or(("", part));
            json!([head.lines().collect::<BTreeSet<_>>(), content])
        });
        essence["body"] = parts.collect();
    }
    essence
}

fn compare(shop: &mut Fixture, api: &Api, items: &Value) -> Vec<Received> {
    let by_bru = sent_by_bru(shop, api);
    for shell in ["sh", "bash"] {
        let by_curl = sent_by_curl(shop, api, shell, items);
        let [by_curl, by_bru] = [&by_curl, &by_bru].map(|all| all.iter().map(comparable).collect::<Vec<_>>());
        assert_same(shop.format, &by_curl, &by_bru);
    }
    by_bru
}

#[test]
fn every_kind_of_body_is_sent_as_by_bru() {
    for mut shop in shops() {
        let (api, items) = (Api::echo(), bodies());
        shop.write("note.txt", "a note\r\n");
        shop.write(UPLOAD, "a,b\n1,2\n");
        fill(&mut shop, &api, &items);
        let before = shop.files();
        assert_eq!(compare(&mut shop, &api, &items).len(), 15);
        std::fs::remove_file(shop.sandbox.path("command.sh")).unwrap();
        assert!(shop.files() == before);
    }
}

#[test]
fn urls_headers_and_methods_are_sent_as_by_bru() {
    for mut shop in shops() {
        let (api, items) = (Api::echo(), targets());
        fill(&mut shop, &api, &items);
        let inherited =
            json!({"headers": {"X-Shared": "{{plain}}"}, "auth": {"bearer": {"token": "{{token}}"}}});
        shop.patch_settings(".", json!({"request": inherited})).unwrap();
        let sent = compare(&mut shop, &api, &items);
        assert_eq!((sent.len(), sent[0].header("x-shared")), (11, Some("a b&c")));
    }
}

#[test]
fn redirects_are_followed_as_by_bru() {
    let redirect =
        |status, to: String| Response { status, headers: vec![("Location".into(), to)], body: Vec::new() };
    for mut shop in shops() {
        let other = Api::echo();
        let away = other.url();
        let api = Api::start(move |request| match request.url.rsplit_once('/').unwrap() {
            (_, "away") => redirect(302, away.clone()),
            (rest, status) if status.starts_with("30") => redirect(status.parse().unwrap(), rest.into()),
            _ => Response::json(200, &json!({})),
        });
        let get = |path: &str, settings: Value| {
            let request =
                json!({"url": format!("{{{{base}}}}/{path}"), "auth": {"bearer": {"token": "{{user}}"}}});
            json!({"request": request, "settings": settings})
        };
        let items = json!({
            "followed": get("a/302/301", json!({})),
            "not followed": get("b/302", json!({"followRedirects": false})),
            "kept": post("c/307", json!({"text": "again"})),
            "changed": post("d/303", json!("none")),
            "forwarded": get("away", json!({})),
            "not forwarded": get("away", json!({"forwardAuthorizationHeader": false})),
        });
        fill(&mut shop, &api, &items);
        assert_eq!(compare(&mut shop, &api, &items).len(), 10);
        let logins: Vec<_> = other.take().iter().map(|it| it.header("authorization").is_some()).collect();
        assert_eq!(logins, [true, false].repeat(3));

        shop.ok(
            "create_request",
            json!({"name": "few", "item": get("e/302/302", json!({"maxRedirects": 1}))}),
        );
        let reply = as_curl(&mut shop, "few");
        run_in_shell(&shop, "sh", reply["curl"].as_str().unwrap(), &reply).failure();
        assert_eq!(api.take().len(), 2);

        // curl would delete what the redirect leads to.
        shop.patch("few.x", json!({"request": {"method": "DELETE"}}));
        let warnings = as_curl(&mut shop, "few")["warnings"].to_string();
        assert!(warnings.contains("follows no redirect"), "{warnings}");
        assert_eq!(sent_by_curl(&mut shop, &api, "sh", &json!({"few": null})).len(), 1);
    }
}

#[test]
fn the_command_gives_up_after_the_timeout() {
    let api = Api::start(|_| {
        std::thread::sleep(Duration::from_secs(20));
        Response::json(200, &json!({}))
    });
    for mut shop in shops() {
        fill(
            &mut shop,
            &api,
            &json!({"slow": {"request": {"url": "{{base}}"}, "settings": {"timeout": 250}}}),
        );
        let reply = as_curl(&mut shop, "slow");
        let said = run_in_shell(&shop, "sh", reply["curl"].as_str().unwrap(), &reply).failure();
        assert!(said.contains("(28)") && reply["curl"].to_string().contains("--max-time 0.25"), "{said}");
    }
}

#[test]
fn a_body_too_long_for_a_reply_or_an_argument_is_read_in_pages_and_sent_whole() {
    let (api, body) = (Api::echo(), "it's 100% $long\n".repeat(10_000) + "{{user}}");
    for mut shop in shops() {
        fill(&mut shop, &api, &json!({"long": post("long", json!({"text": body}))}));
        let reply = as_curl(&mut shop, "long");
        assert!(
            reply["warnings"][0].as_str().unwrap().starts_with("Too long to show whole: curl"),
            "{reply}"
        );
        let mut arguments = json!({"relativePath": "long.x", "as": "curl", "environment": "dev", "field": "curl", "offset": 0});
        let mut command = String::new();
        while !arguments["offset"].is_null() {
            let mut page = shop.ok("get_request", arguments.clone());
            command += page["text"].as_str().unwrap();
            arguments["offset"] = page["nextOffset"].take();
        }
        run_in_shell(&shop, "sh", &command, &reply).success();
        assert!(api.take()[0].body == body.replace("{{user}}", "ann"));
    }
}
