//! Requests that no file holds, and runs of a chosen list.

use brukit_tests::Api;
use serde_json::{Value, json};

use super::{CROSSED, Forbidden, PAIRS, Shop, assert_mentions, host_of, respond, rows};

/// Runs `run_request` in `dev`, and checks that it changed no file.
#[track_caller]
fn send(shop: &mut Shop, mut arguments: Value) -> Value {
    arguments["environment"] = "dev".into();
    let before = shop.files();
    let reply = shop.ok("run_request", arguments);
    assert!(shop.files() == before, "the run changed a file");
    shop.assert_no_private_folder();
    reply
}

/// A shop whose folder `Books` passes down a header, a variable and a login.
fn with_books(pair: (&'static str, &'static str)) -> Shop {
    let mut shop = Shop::new(pair);
    let request = json!({
        "headers": rows(&[("X-Shelf", "{{shelf}}")]),
        "vars": {"req": rows(&[("shelf", "poetry")])},
        "auth": {"mode": "bearer", "bearer": {"token": "of-the-folder"}},
    });
    shop.ok("create_folder", json!({"name": "Books", "folder": {"request": request}}));
    shop
}

#[test]
fn an_item_inherits_and_is_judged_like_a_saved_request() {
    for pair in PAIRS {
        let mut shop = with_books(pair);
        shop.add("Books/Unsaved request", json!({}));
        shop.add("login", json!({"script": {"res": "bru.setVar('id', res.body.id)"}}));
        let item = json!({"request": {
            "method": "POST",
            "url": "{{base}}/books/{{id}}/{{nowhere}}",
            "body": {"mode": "json", "json": r#"{"password": "typed-in-the-item"}"#},
            "assertions": rows(&[("res.status", "eq 201")]),
        }});

        let first = [shop.file("login")];
        let reply = send(&mut shop, json!({"item": item, "parentPath": "Books", "runFirst": first}));

        let sent = shop.api.take().pop().unwrap();
        assert!(sent.url.starts_with("/books/1/") && sent.body.contains("typed-in-the-item"), "{}", sent.url);
        assert_eq!(sent.header("x-shelf"), Some("poetry"));
        assert_eq!(sent.header("authorization"), Some("Bearer of-the-folder"));
        assert_eq!(shop.result(&reply, "Books/Unsaved request 2")["failures"][0]["actual"], 200);
        assert_mentions(&reply["warnings"], &["{{nowhere}}"]);
        let all = json!([reply, shop.get_run(&reply, json!({"index": 1})), shop.audit()]).to_string();
        assert!(!all.contains("typed-in-the-item") && reply.to_string().len() < 4000, "{all}");
    }
}

#[test]
fn a_curl_command_sends_its_credentials_and_gets_none_back() {
    for pair in CROSSED {
        let mut shop = with_books(pair);
        let curl = format!(
            "curl '{}/a?api_key=key-in%2Fquery' -u ann:her-password -H 'X-Api-Key: short' -d client_secret=in-the-form",
            shop.api.url()
        );

        let listed = send(&mut shop, json!({"curl": curl, "dryRun": true}));
        assert_eq!(listed["items"][0]["url"], format!("{}/a?api_key=********", shop.api.url()));
        let reply = send(&mut shop, json!({"curl": curl, "parentPath": "Books"}));

        let [sent] = &shop.api.take()[..] else { panic!("not one request") };
        assert_eq!((&*sent.url, &*sent.body), ("/a?api_key=key-in%2Fquery", "client_secret=in-the-form"));
        assert_eq!(sent.header("authorization"), Some("Basic YW5uOmhlci1wYXNzd29yZA=="));
        assert_eq!((sent.header("x-api-key"), sent.header("x-shelf")), (Some("short"), Some("poetry")));
        shop.save(&reply, json!({"as": "json", "path": "run.json"}));
        assert_mentions(&shop.read("run.json").into(), &["unsaved"]);
        let all = json!([listed, reply, shop.audit(), shop.read("run.json")]).to_string();
        for credential in ["key-in", "her-password", "YW5uOmhl", "short", "in-the-form"] {
            assert!(reply["status"] == "passed" && !all.contains(credential), "{credential} is in {all}");
        }
    }
}

#[test]
fn a_curl_command_inherits_a_login_only_from_a_folder_that_is_named() {
    let mut shop = Shop::new(PAIRS[1]);
    let patch = json!({"request": {"auth": {"mode": "bearer", "bearer": {"token": "of-the-shop"}}}});
    let revision = shop.collection_revision();
    shop.ok("update_collection", json!({"patch": patch, "expectedRevision": revision}));
    send(&mut shop, json!({"curl": "curl {{base}}/a"}));
    send(&mut shop, json!({"curl": "curl {{base}}/a", "parentPath": "."}));
    let sent = shop.api.take();
    assert_eq!(sent[0].header("authorization"), None);
    assert_eq!(sent[1].header("authorization"), Some("Bearer of-the-shop"));
}

#[test]
fn a_patch_holds_for_one_run_and_its_response_can_become_an_example() {
    for pair in PAIRS {
        let mut shop = with_books(pair);
        shop.add("Books/get", json!({"headers": rows(&[("X-Own", "kept")])}));
        let patch = json!({"request": {"url": "{{base}}/rejected?token=typed-in-a-patch"}});
        let first = [shop.file("Books/get")];

        let reply =
            send(&mut shop, json!({"relativePath": "Books/get.x", "patch": patch, "runFirst": first}));

        let sent = shop.api.take();
        assert_eq!([&sent[0].url, &sent[1].url], ["/Books/get", "/rejected?token=typed-in-a-patch"]);
        assert_eq!((sent[1].header("x-own"), sent[1].header("x-shelf")), (Some("kept"), Some("poetry")));
        let revision = shop.revision("Books/get.x");
        shop.save(&reply, json!({"as": "example", "expectedRevision": revision}));
        let item = shop.item("Books/get.x");
        assert_eq!(item["request"]["url"], "{{base}}/Books/get");
        assert_eq!(item["examples"][0]["request"]["url"], "{{base}}/rejected?token=********");
        assert_eq!(item["examples"][0]["response"]["status"], 422);
        assert!(!shop.read("Books/get.x").contains("typed-in"));
    }
}

#[test]
fn the_rules_of_runs_hold_for_what_is_unsaved() {
    let (api, forbidden) = (Api::start(respond), Forbidden::new());
    let host = host_of(&api);
    let mut shop = Shop::start(PAIRS[1], api, |command| {
        command.env("BRUNO_MCP_ALLOWED_HOSTS", host);
    });
    shop.add("a", json!({}));
    let outside = shop.sandbox.write(shop.sandbox.top().join("outside.txt"), "private");
    let (url, outside) = (shop.api.url(), outside.display());
    let item = json!({"request": {"url": url}});
    for (code, arguments) in [
        ("PATH_NOT_ALLOWED", json!({"curl": format!("curl {url} --data-binary '@{outside}'")})),
        ("PATH_NOT_ALLOWED", json!({"curl": format!("curl {url} -F a=@../../outside.txt")})),
        ("INVALID_ARGUMENT", json!({"curl": format!("curl {url}\ncurl {url}")})),
        ("INVALID_ARGUMENT", json!({"item": item, "relativePath": "a.x"})),
        ("INVALID_ARGUMENT", json!({"item": item, "patch": {}})),
        ("INVALID_ARGUMENT", json!({"item": {}})),
        ("INVALID_ARGUMENT", json!({"relativePath": "a.x", "patch": {"request": {"method": "NO GOOD"}}})),
        ("INVALID_ARGUMENT", json!({})),
        ("NOT_FOUND", json!({"item": item, "parentPath": "Missing"})),
    ] {
        shop.fixture.fails(code, "run_request", arguments);
    }

    let reply = send(&mut shop, json!({"curl": format!("curl {}", forbidden.host())}));
    assert_mentions(&reply["results"][0]["reason"], &["HOST_NOT_ALLOWED"]);
    forbidden.assert_untouched();

    shop.restart(|command| {
        command.args(["--toolsets", "runs"]);
    });
    for arguments in [json!({"item": item}), json!({"relativePath": "a.x", "patch": {}})] {
        assert_mentions(&shop.attempt("run_request", arguments).unwrap_err(), &["requests"]);
    }
    assert_eq!(shop.urls(), [""; 0]);
    let run = shop.passes("a", json!({}));
    let example = json!({"runId": run["runId"], "as": "example", "expectedRevision": shop.revision("a.x")});
    assert!(shop.server.refused("save_run", example).contains("Saving an example"));
}

#[test]
fn a_list_is_sent_in_its_own_order() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        for path in ["a", "b", "left out", "F/one", "F/G/two"] {
            shop.add(path, json!({}));
        }
        let (a, b) = (shop.file("a"), shop.file("b"));

        let reply = shop.passes(".", json!({"relativePaths": [b, "F", "a", b]}));

        assert_eq!(shop.urls(), ["/b", "/F/G/two", "/F/one", "/a", "/b"]);
        assert_eq!(reply["summary"]["passed"], 5);
        assert_mentions(&shop.fails("NOT_FOUND", ".", json!({"relativePaths": [a, "one"]})), &["F/one"]);
        shop.fails("INVALID_ARGUMENT", ".", json!({"relativePaths": []}));
        assert_eq!(shop.urls(), [""; 0]);
    }
}
