//! What must be refused, and must change nothing when it is.

use brukit_tests::{Server, sha256};
use serde_json::{Value, json};

use super::requests::{handwritten, stock};
use super::text;
use crate::fixture::{Fixture, shops};

#[test]
fn a_broken_file_is_located_and_never_overwritten() {
    for mut shop in shops() {
        let broken =
            shop.pick("meta {\n  name: A\n}\n\nstray\n", "info:\n  name: A\n  type: http\nhttp:\n\turl: a\n");
        let file = shop.file("Broken");
        shop.write(&file, broken);
        let error = shop.fails("PARSE_ERROR", "get_request", json!({"relativePath": file}));
        assert_eq!(
            [&error["file"], &error["line"], &error["revision"]],
            [&json!(file), &json!(5), &json!(sha256(broken))]
        );
        shop.fails("PARSE_ERROR", "update_request", shop.patching(&file, json!({"name": "B"})));
        shop.fails("ALREADY_EXISTS", "create_request", json!({"name": "Broken", "item": {}}));
        shop.create("Beside it", json!({}));

        shop.write(&shop.file("F/folder"), broken);
        let revision =
            shop.fails("PARSE_ERROR", "get_folder", json!({"relativePath": "F"}))["revision"].take();
        let arguments = json!({"relativePath": "F", "expectedRevision": revision, "patch": {"docs": "d"}});
        shop.fails("PARSE_ERROR", "update_folder", arguments);
    }
}

#[test]
fn a_stale_revision_is_refused() {
    for mut shop in shops() {
        let file = stock(&shop);
        let stale = shop.patching(&file, json!({"name": "Mine"}));
        shop.write(&file, handwritten(&shop).replace("red", "blue"));
        shop.fails("REVISION_CONFLICT", "update_request", stale);
    }
}

#[test]
fn a_mistake_says_how_to_mend_it() {
    for mut shop in shops() {
        let file = stock(&shop);
        let misplaced =
            shop.fails("INVALID_ARGUMENT", "update_request", shop.patching(&file, json!({"headers": {}})));
        assert!(text(&misplaced["hint"]).contains("Did you mean request.headers?"), "{misplaced}");
        for patch in [Value::Null, json!({"name": null}), json!({"request": null}), json!({"seq": "first"})] {
            shop.fails("INVALID_ARGUMENT", "update_request", shop.patching(&file, patch));
        }
        let misplaced = shop.patching(&file, json!({"request": {"protoPath": "a.proto"}}));
        assert_eq!(
            shop.fails("UNREPRESENTABLE_VALUE", "update_request", misplaced)["field"],
            "request.protoPath"
        );
        let missing = shop.fails("NOT_FOUND", "get_request", json!({"relativePath": shop.file("Stok")}));
        assert!(text(&missing["hint"]).contains(&file), "{missing}");
        shop.fails(
            "MIXED_FORMAT",
            "get_request",
            json!({"relativePath": shop.pick("Stock.yml", "Stock.bru")}),
        );
    }
}

#[test]
fn no_tool_leaves_the_roots() {
    for mut shop in shops() {
        let outside = shop.sandbox.top().join("outside");
        let file = shop.file("Stock");
        shop.sandbox.copy(&shop.root, &outside);
        shop.sandbox.write(outside.join(&file), handwritten(&shop));
        let before = brukit_tests::tree(&outside);
        #[cfg(unix)]
        std::os::unix::fs::symlink(&outside, shop.root.join("link")).unwrap();
        let link = cfg!(unix).then(|| "link".to_owned());
        let folders = ["../../outside".to_owned(), outside.display().to_string()].into_iter().chain(link);
        let (revision, patch) = (sha256(handwritten(&shop)), json!({"docs": "d"}));
        for folder in folders {
            let request = format!("{folder}/{file}");
            let calls = [
                ("get_request", json!({"relativePath": request})),
                (
                    "update_request",
                    json!({"relativePath": request, "expectedRevision": revision, "patch": {"name": "B"}}),
                ),
                ("create_request", json!({"parentPath": folder, "name": "A", "item": {}})),
                ("get_folder", json!({"relativePath": folder})),
                (
                    "update_folder",
                    json!({"relativePath": folder, "expectedRevision": revision, "patch": patch}),
                ),
                ("create_folder", json!({"parentPath": folder, "name": "A"})),
            ];
            for (tool, arguments) in calls {
                shop.fails("PATH_NOT_ALLOWED", tool, arguments);
            }
        }
        shop.root = outside;
        shop.fails("PATH_NOT_ALLOWED", "get_collection", json!({}));
        shop.fails(
            "PATH_NOT_ALLOWED",
            "update_collection",
            json!({"expectedRevision": revision, "patch": patch}),
        );
        assert!(brukit_tests::tree(&shop.root) == before);
    }
}

#[test]
fn of_two_processes_that_patch_one_revision_one_wins() {
    for mut shop in shops() {
        let file = stock(&shop);
        let mut rival = shop.sandbox.bruno();
        for round in 0..15 {
            let names = ["A", "B"].map(|side| format!("X-{side}-{round}"));
            let [mine, theirs] = names
                .each_ref()
                .map(|name| shop.with(shop.patching(&file, json!({"request": {"headers": {name: "1"}}}))));
            let ids = (shop.server.begin("update_request", mine), rival.begin("update_request", theirs));
            let answers = [shop.server.answer(ids.0), rival.answer(ids.1)];
            assert_ne!(answers[0].is_error, answers[1].is_error, "{answers:?}");
            for (name, answer) in names.iter().zip(answers) {
                assert_eq!(answer.text.contains("REVISION_CONFLICT"), answer.is_error, "{}", answer.text);
                assert_eq!(shop.read(&file).contains(name), !answer.is_error);
            }
        }
    }
}

/// Any scan of this collection passes the limit on its files, so what succeeds made none.
#[test]
fn one_request_is_read_and_changed_without_a_scan() {
    for mut shop in shops() {
        let file = stock(&shop);
        for number in 0..5 {
            shop.write(&shop.file(&number.to_string()), handwritten(&shop));
        }
        shop.server =
            Server::start(shop.sandbox.bruno_command().env("BRUNO_MCP_COLLECTION_SNAPSHOT_FILE_LIMIT", "3"));
        shop.fails("LIMIT_EXCEEDED", "get_collection", json!({}));
        shop.patch(&file, json!({"name": "Changed"}));
        assert_eq!(shop.item(&file)["name"], "Changed");
    }
}

#[test]
fn writing_over_what_bruno_ignored_is_pointed_out() {
    let mut shop = Fixture::new("yml");
    shop.write(
        "A.yml",
        "info:\n  name: A\n  type: http\nhttp:\n  url: a\n  headers:\n    Accept: text/csv\n",
    );
    assert_eq!(shop.patch("A.yml", json!({"name": "B"}))["warnings"], json!([]));
    let reply = shop.patch("A.yml", json!({"request": {"headers": {"X": "y"}}}));
    let warning = text(&reply["warnings"][0]);
    assert!(warning.contains("lost text") && warning.contains("`headers`"), "{reply}");
}

#[test]
fn a_mark_from_a_reply_never_replaces_the_text_that_it_stood_for() {
    for mut shop in shops() {
        let url = format!("https://shop.test/?api_key=abcd1234efgh&note={}", "long".repeat(200));
        let file =
            shop.create("Keyed", json!({"url": url, "headers": {"Authorization": "Bearer s3cr3t-t0k3n"}}));
        let found = shop.ok("search_requests", json!({"query": "Keyed"}))["items"][0]["url"].take();
        let listed = shop.ok("list_items", json!({}))["items"][0]["url"].take();
        assert!(text(&found).contains("[masked]") && text(&listed).ends_with(" [cut]"), "{found} {listed}");
        for request in [
            json!({"url": found}),
            json!({"url": listed}),
            json!({"params": {"api_key": "********"}}),
            json!({"headers": {"Authorization": "Bearer ********"}}),
            json!({"headers": {"Authorization": "Token [masked]"}}),
            json!({"headers": {"Authorization": null}, "auth": {"bearer": {"token": "a ********"}}}),
        ] {
            let arguments = shop.patching(&file, json!({"request": request}));
            shop.fails("INVALID_ARGUMENT", "update_request", arguments);
        }
        let docs = "Replies show the key as [masked] or ********.";
        shop.ok("update_request", shop.patching(&file, json!({"request": {"docs": docs}})));
        assert_eq!(shop.item(&file)["request"]["docs"], docs);
    }
}

#[test]
fn nor_does_a_mark_that_is_moved_to_another_file() {
    for mut shop in shops() {
        shop.environment("dev", None, &Vec::new(), &[]);
        let path = format!("https://shop.test/{}", "long/".repeat(100));
        let mut attempt = |name: &str, url: &str, value: &str, new_url: &str| {
            let file = shop.create(name, json!({"url": url}));
            let revision = shop.revision("environments/dev.x");
            let variables =
                json!({"environment": "dev", "expectedRevision": revision, "variables": {name: value}});
            let patch = shop.patching(&file, json!({"request": {"url": new_url}}));
            let changes = json!([
                {"tool": "set_variables", "arguments": variables},
                {"tool": "update_request", "arguments": patch},
            ]);
            shop.attempt("apply_changes", json!({"changes": changes}))
                .err()
                .map(|error| text(&error["message"]).to_owned())
        };
        let keyed = "https://shop.test/?api_key=abcd1234efgh";
        let refusal = attempt("a", keyed, "********", "https://shop.test/?api_key={{a}}").unwrap();
        assert!(refusal.contains("takes a credential out of a."), "{refusal}");
        let refusal = attempt("b", &path, &format!("{} [cut]", &path[..300]), "{{b}}").unwrap();
        assert!(refusal.contains("[cut]"), "{refusal}");
        assert_eq!(attempt("c", keyed, "abcd1234efgh", "https://shop.test/?api_key={{c}}"), None);
    }
}
