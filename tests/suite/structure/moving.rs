use brukit_tests::sha256;
use serde_json::json;

use super::stale;
use crate::fixture::shops;

#[test]
fn a_rename_changes_the_file_name_and_one_line() {
    for mut shop in shops() {
        let text = shop.request_text("Old", 4, "u").replace('\n', "\r\n");
        shop.write("F/Old.x", &text);
        let before = shop.files();
        let preview = shop.change("move_request", "F/Old.x", json!({"name": "New", "dryRun": true}));
        assert!(preview["revision"] == sha256(&text) && shop.files() == before, "{preview}");
        let done = shop.change("move_request", "F/Old.x", json!({"name": "New"}));
        assert_eq!(shop.read("F/New.x"), text.replace("Old", "New"));
        assert_eq!(done["relativePath"], shop.named("F/New.x"));
        assert_eq!(
            (&done["revision"], &done["diff"]),
            (&json!(sha256(shop.read("F/New.x"))), &preview["diff"])
        );
        assert_eq!(shop.order(), "F F/New.x");
    }
}

#[test]
fn a_display_name_is_kept_exactly_and_its_file_name_is_portable() {
    for mut shop in shops() {
        shop.numbered("a", 1);
        shop.numbered_folder("F", 1);
        let (mut request, mut folder) = ("a.x".to_owned(), "F".to_owned());
        for (name, file) in [
            ("PUT /loans/:id?", "PUT -loans--id-"),
            ("../a\\b", "..-a-b"),
            ("con", "con_"),
            ("CON", "CON_"),
            ("lpt1.old", "lpt1_.old"),
            ("} seq: 9 # ''' x.", "} seq- 9 # ''' x"),
            ("007", "007"),
            ("Книга", "Книга"),
            ("книга", "книга"),
        ] {
            shop.change("move_request", &request, json!({"name": name}));
            shop.change("move_folder", &folder, json!({"name": name}));
            (request, folder) = (format!("{file}.x"), file.to_owned());
            assert_eq!(shop.order(), format!("{folder} {request}"));
            for item in [shop.listed(&request), shop.listed(&folder)] {
                assert_eq!((&item["name"], &item["seq"]), (&json!(name), &json!(1)));
            }
        }
        shop.refuses("INVALID_ARGUMENT", "move_request", &request, json!({"name": "a\nseq: 2"}));
        shop.refuses("INVALID_ARGUMENT", "move_folder", &folder, json!({"name": " "}));
    }
}

#[test]
fn a_move_never_overwrites_or_takes_a_reserved_name() {
    for mut shop in shops() {
        for path in ["a", "b", "F/A", "F/environments/c", "F/mocks/c", "G/c"] {
            shop.numbered(path, 1);
        }
        shop.refuses("ALREADY_EXISTS", "move_request", "a.x", json!({"name": "B"}));
        shop.refuses("ALREADY_EXISTS", "move_request", "a.x", json!({"destinationParentPath": "F"}));
        shop.refuses("ALREADY_EXISTS", "move_folder", "F", json!({"name": "g"}));
        for name in ["Folder", "collection", "opencollection"] {
            shop.refuses("RESERVED_NAME", "move_request", "a.x", json!({"name": name}));
        }
        shop.refuses("RESERVED_NAME", "move_folder", "F", json!({"name": "Environments"}));
        for path in ["F/environments", "F/mocks"] {
            shop.refuses("RESERVED_NAME", "move_folder", path, json!({"destinationParentPath": "."}));
        }
        shop.refuses("INVALID_ARGUMENT", "move_folder", "F", json!({"destinationParentPath": "f/new"}));
        shop.refuses("INVALID_ARGUMENT", "move_request", "a.x", json!({}));
        let missing = json!({"relativePath": "G/A", "expectedRevision": stale(), "name": "z"});
        assert!(shop.refusal("NOT_FOUND", "move_request", missing).contains(&shop.named("F/A.x")));
    }
}

#[test]
fn an_existing_name_that_resembles_a_reserved_one_can_be_used() {
    for mut shop in shops() {
        shop.numbered("Environments/Folder", 1);
        shop.change("move_request", "Environments/Folder.x", json!({"name": "a"}));
        shop.change("move_folder", "Environments", json!({"name": "Stages"}));
        assert_eq!(shop.order(), "Stages Stages/a.x");
    }
}

#[test]
fn a_moved_request_comes_last_in_a_folder_that_is_made_if_need_be() {
    for mut shop in shops() {
        for (path, seq) in [("a", 1), ("b", 2), ("F/c", 7)] {
            shop.numbered(path, seq);
        }
        assert_eq!(
            shop.change("move_request", "a.x", json!({"destinationParentPath": "f"}))["changed"],
            json!([])
        );
        let done = shop.change("move_request", "b.x", json!({"destinationParentPath": "F/v2: new"}));
        assert_eq!(shop.order(), "F F/v2- new F/v2- new/b.x F/c.x F/a.x");
        assert_eq!(shop.listed("F/v2- new")["name"], "v2: new");
        let file = "F/v2- new/folder.x";
        assert_eq!(
            done["changed"],
            json!([{"relativePath": shop.named(file), "revision": sha256(shop.read(file))}])
        );
    }
}

#[test]
fn a_position_renumbers_only_the_siblings_that_it_passes() {
    for mut shop in shops() {
        for (path, seq) in [("a", 3), ("b", 4), ("c", 6), ("d", 9), ("F/e", 4)] {
            shop.numbered(path, seq);
        }
        let done = shop.change("move_request", "c.x", json!({"position": 2}));
        assert_eq!(shop.order(), "F F/e.x a.x c.x b.x d.x");
        assert_eq!(
            done["changed"],
            json!([{"relativePath": shop.named("b.x"), "revision": sha256(shop.read("b.x"))}])
        );
        assert_eq!(shop.change("move_request", "c.x", json!({"position": 2}))["diff"], "");
        shop.change("move_request", "F/e.x", json!({"destinationParentPath": ".", "position": 1}));
        shop.change("move_request", "a.x", json!({"position": 99}));
        assert_eq!(shop.order(), "F e.x c.x b.x d.x a.x");
    }
}

#[test]
fn folders_are_reordered_with_and_without_settings_files() {
    for mut shop in shops() {
        shop.numbered_folder("A", 5);
        shop.numbered_folder("B", 5);
        for bare in ["C", "D", "E"] {
            std::fs::create_dir(shop.root.join(bare)).unwrap();
        }
        assert_eq!(shop.order(), "C D E A B");
        for (folder, position, order) in [("B", 1, "B C D E A"), ("C", 4, "B D E C A"), ("A", 3, "B D A E C")]
        {
            shop.change("move_folder", folder, json!({"position": position}));
            assert_eq!(shop.order(), order);
        }
        shop.change("move_folder", "D", json!({"name": "d"}));
        assert_eq!(std::fs::read_dir(shop.root.join("d")).unwrap().count(), 0);
    }
}

#[cfg(unix)]
#[test]
fn a_renumbering_that_cannot_be_completed_changes_nothing() {
    use std::os::unix::fs::PermissionsExt;
    for mut shop in shops() {
        shop.numbered("F/a", 1);
        let locked = shop.numbered("F/b", 2);
        shop.numbered("c", 1);
        std::fs::set_permissions(locked, std::fs::Permissions::from_mode(0o444)).unwrap();
        let arguments = json!({"destinationParentPath": "F", "name": "z", "position": 1});
        shop.refuses("PERMISSION_DENIED", "move_request", "c.x", arguments);
    }
}

#[test]
fn a_folder_moves_whole_and_its_revision_covers_its_contents() {
    for mut shop in shops() {
        shop.numbered_folder("F", 1);
        shop.numbered("F/deep/a", 1);
        shop.write("F/logo.png", [0, 159]);
        shop.numbered("G/b", 1);
        let outdated = shop.on("F", json!({"destinationParentPath": "G"}));
        shop.numbered("F/deep/a", 2);
        shop.refusal("REVISION_CONFLICT", "move_folder", outdated);
        let before = shop.listed("F")["revision"].take();
        assert_eq!(shop.change("move_folder", "F", json!({"name": "H", "dryRun": true}))["revision"], before);
        let done = shop.change("move_folder", "F", json!({"destinationParentPath": "G"}));
        assert_eq!(shop.order(), "G G/F G/F/deep G/F/deep/a.x G/b.x");
        assert_eq!(done["revision"], shop.listed("G/F")["revision"]);
        assert_eq!(shop.files()["shop/G/F/logo.png"], [0, 159]);
    }
}

#[test]
fn a_broken_file_moves_untouched_and_does_not_stop_its_siblings() {
    for mut shop in shops() {
        shop.write("bad.x", "meta {\n  name: [\n");
        shop.numbered("F/a", 1);
        shop.numbered("F/b", 2);
        let done =
            shop.change("move_request", "bad.x", json!({"destinationParentPath": "F", "name": "worse"}));
        assert!(done["warnings"].to_string().contains("cannot be read"), "{done}");
        shop.change("move_request", "F/b.x", json!({"position": 1}));
        shop.refuses("PARSE_ERROR", "move_request", "F/worse.x", json!({"position": 1}));
        assert_eq!(
            (shop.order().as_str(), shop.read("F/worse.x").as_str()),
            ("F F/b.x F/a.x F/worse.x", "meta {\n  name: [\n")
        );
    }
}

#[test]
fn a_move_warns_of_scripts_that_name_the_old_path() {
    for mut shop in shops() {
        shop.numbered("Auth/Login", 1);
        shop.numbered("Auth/Logout", 2);
        let script = match shop.format {
            "bru" => "\nscript:pre-request {\n  await bru.runRequest('Auth/Login');\n}\n",
            _ => {
                "\nruntime:\n  scripts:\n    - type: before-request\n      code: await bru.runRequest('Auth/Login');\n"
            }
        };
        shop.write("Orders.x", shop.request_text("Orders", 1, "u") + script);
        assert_eq!(
            shop.change("move_request", "Auth/Logout.x", json!({"name": "Bye"}))["warnings"],
            json!([])
        );
        for (tool, path) in [("move_request", "Auth/Login.x"), ("move_folder", "Auth")] {
            let warnings = shop.change(tool, path, json!({"name": "Access"}))["warnings"].to_string();
            assert!(warnings.contains(&shop.named("Orders.x (line 1")), "{warnings}");
        }
    }
}

#[test]
fn of_two_servers_that_move_from_one_revision_one_wins() {
    for mut shop in shops() {
        shop.numbered_folder("F", 1);
        let mut other = shop.sandbox.bruno();
        let (first, second) = (shop.on("F", json!({"name": "F?"})), shop.on("F", json!({"name": "F*"})));
        let ids = (
            shop.server.begin("move_folder", shop.with(first)),
            other.begin("move_folder", shop.with(second)),
        );
        let answers = [shop.server.answer(ids.0), other.answer(ids.1)];
        assert_ne!(answers[0].is_error, answers[1].is_error, "{answers:?}");
        assert_eq!(shop.listed("F-")["name"], if answers[1].is_error { "F?" } else { "F*" });
    }
}

#[test]
fn a_file_name_is_not_quietly_taken_for_a_folder_or_a_display_name() {
    for mut shop in shops() {
        shop.numbered("Old", 1);
        let file = shop.named("F/New.x");
        shop.refuses("INVALID_ARGUMENT", "move_request", "Old.x", json!({"destinationParentPath": file}));
        shop.refusal(
            "INVALID_ARGUMENT",
            "create_request",
            json!({"parentPath": file, "name": "New", "item": {}}),
        );
        let name = shop.named("New.x");
        let reply = shop.change("move_request", "Old.x", json!({"name": name}));
        assert!(reply["warnings"].to_string().contains(&shop.named("its file is New.x.x")), "{reply}");
    }
}
