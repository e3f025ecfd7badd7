//! What must be refused, and must change nothing when it is.

use brukit_tests::{Server, sha256};
use serde_json::{Value, json};

use super::requests::{handwritten, stock};
use super::{Bench, text};

#[test]
fn a_broken_file_is_located_and_never_overwritten() {
    for mut bench in Bench::of_each_format() {
        let broken = bench
            .pick("meta {\n  name: A\n}\n\nstray\n", "info:\n  name: A\n  type: http\nhttp:\n\turl: a\n");
        let file = bench.file("Broken");
        bench.write(&file, broken);
        let error = bench.fails("PARSE_ERROR", "get_request", json!({"relativePath": file}));
        assert_eq!(
            [&error["file"], &error["line"], &error["revision"]],
            [&json!(file), &json!(5), &json!(sha256(broken))]
        );
        bench.fails("PARSE_ERROR", "update_request", bench.patching(&file, json!({"name": "B"})));
        bench.fails("ALREADY_EXISTS", "create_request", json!({"name": "Broken", "item": {}}));
        bench.create("Beside it", json!({}));

        bench.write(&bench.file("F/folder"), broken);
        let revision =
            bench.fails("PARSE_ERROR", "get_folder", json!({"relativePath": "F"}))["revision"].take();
        let arguments = json!({"relativePath": "F", "expectedRevision": revision, "patch": {"docs": "d"}});
        bench.fails("PARSE_ERROR", "update_folder", arguments);
    }
}

#[test]
fn a_stale_revision_is_refused() {
    for mut bench in Bench::of_each_format() {
        let file = stock(&bench);
        let stale = bench.patching(&file, json!({"name": "Mine"}));
        bench.write(&file, handwritten(&bench).replace("red", "blue"));
        bench.fails("REVISION_CONFLICT", "update_request", stale);
    }
}

#[test]
fn a_mistake_says_how_to_mend_it() {
    for mut bench in Bench::of_each_format() {
        let file = stock(&bench);
        let misplaced =
            bench.fails("INVALID_ARGUMENT", "update_request", bench.patching(&file, json!({"headers": {}})));
        assert!(text(&misplaced["hint"]).contains("Did you mean request.headers?"), "{misplaced}");
        for patch in [Value::Null, json!({"name": null}), json!({"request": null}), json!({"seq": "first"})] {
            bench.fails("INVALID_ARGUMENT", "update_request", bench.patching(&file, patch));
        }
        let misplaced = bench.patching(&file, json!({"request": {"protoPath": "a.proto"}}));
        assert_eq!(
            bench.fails("UNREPRESENTABLE_VALUE", "update_request", misplaced)["field"],
            "request.protoPath"
        );
        let missing = bench.fails("NOT_FOUND", "get_request", json!({"relativePath": bench.file("Stok")}));
        assert!(text(&missing["hint"]).contains(&file), "{missing}");
        bench.fails(
            "MIXED_FORMAT",
            "get_request",
            json!({"relativePath": bench.pick("Stock.yml", "Stock.bru")}),
        );
    }
}

#[test]
fn no_tool_leaves_the_roots() {
    for mut bench in Bench::of_each_format() {
        let outside = bench.sandbox.top().join("outside");
        let file = bench.file("Stock");
        bench.sandbox.copy(&bench.root, &outside);
        bench.sandbox.write(outside.join(&file), handwritten(&bench));
        let before = brukit_tests::tree(&outside);
        #[cfg(unix)]
        std::os::unix::fs::symlink(&outside, bench.root.join("link")).unwrap();
        let link = cfg!(unix).then(|| "link".to_owned());
        let folders = ["../../outside".to_owned(), outside.display().to_string()].into_iter().chain(link);
        let (revision, patch) = (sha256(handwritten(&bench)), json!({"docs": "d"}));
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
                bench.fails("PATH_NOT_ALLOWED", tool, arguments);
            }
        }
        bench.root = outside;
        bench.fails("PATH_NOT_ALLOWED", "get_collection", json!({}));
        bench.fails(
            "PATH_NOT_ALLOWED",
            "update_collection",
            json!({"expectedRevision": revision, "patch": patch}),
        );
        assert!(brukit_tests::tree(&bench.root) == before);
    }
}

#[test]
fn of_two_processes_that_patch_one_revision_one_wins() {
    for mut bench in Bench::of_each_format() {
        let file = stock(&bench);
        let mut rival = bench.sandbox.bruno();
        for round in 0..15 {
            let names = ["A", "B"].map(|side| format!("X-{side}-{round}"));
            let [mine, theirs] = names.each_ref().map(|name| {
                bench.arguments(bench.patching(&file, json!({"request": {"headers": {name: "1"}}})))
            });
            let ids = (bench.server.begin("update_request", mine), rival.begin("update_request", theirs));
            let answers = [bench.server.answer(ids.0), rival.answer(ids.1)];
            assert_ne!(answers[0].is_error, answers[1].is_error, "{answers:?}");
            for (name, answer) in names.iter().zip(answers) {
                assert_eq!(answer.text.contains("REVISION_CONFLICT"), answer.is_error, "{}", answer.text);
                assert_eq!(bench.read(&file).contains(name), !answer.is_error);
            }
        }
    }
}

/// Any scan of this collection passes the limit on its files, so what succeeds made none.
#[test]
fn one_request_is_read_and_changed_without_a_scan() {
    for mut bench in Bench::of_each_format() {
        let file = stock(&bench);
        for number in 0..5 {
            bench.write(&bench.file(&number.to_string()), handwritten(&bench));
        }
        bench.server =
            Server::start(bench.sandbox.bruno_command().env("BRUNO_MCP_COLLECTION_SNAPSHOT_FILE_LIMIT", "3"));
        bench.fails("LIMIT_EXCEEDED", "get_collection", json!({}));
        bench.patch(&file, json!({"name": "Changed"}));
        assert_eq!(bench.item(&file)["name"], "Changed");
    }
}

#[test]
fn writing_over_what_bruno_ignored_is_pointed_out() {
    let mut bench = Bench::new("yml");
    bench.write(
        "A.yml",
        "info:\n  name: A\n  type: http\nhttp:\n  url: a\n  headers:\n    Accept: text/csv\n",
    );
    assert_eq!(bench.patch("A.yml", json!({"name": "B"}))["warnings"], json!([]));
    let reply = bench.patch("A.yml", json!({"request": {"headers": {"X": "y"}}}));
    let warning = text(&reply["warnings"][0]);
    assert!(warning.contains("lost text") && warning.contains("`headers`"), "{reply}");
}

#[test]
fn a_mark_from_a_reply_never_replaces_the_text_that_it_stood_for() {
    for mut bench in Bench::of_each_format() {
        let url = format!("https://shop.test/?api_key=abcd1234efgh&note={}", "long".repeat(200));
        let file =
            bench.create("Keyed", json!({"url": url, "headers": {"Authorization": "Bearer s3cr3t-t0k3n"}}));
        let found = bench.ok("search_requests", json!({"query": "Keyed"}))["items"][0]["url"].take();
        let listed = bench.ok("list_items", json!({}))["items"][0]["url"].take();
        assert!(text(&found).contains("[masked]") && text(&listed).ends_with(" [cut]"), "{found} {listed}");
        for request in [
            json!({"url": found}),
            json!({"url": listed}),
            json!({"params": {"api_key": "********"}}),
            json!({"headers": {"Authorization": "Bearer ********"}}),
        ] {
            let arguments = bench.patching(&file, json!({"request": request}));
            bench.fails("INVALID_ARGUMENT", "update_request", arguments);
        }
        let docs = "Replies show the key as [masked] or ********.";
        bench.ok("update_request", bench.patching(&file, json!({"request": {"docs": docs}})));
        assert_eq!(bench.item(&file)["request"]["docs"], docs);
    }
}
