//! Variables of a request, a folder and the collection.

use serde_json::json;

use super::{assert_mentions, without_keychain};

#[test]
fn variables_are_set_and_deleted_in_every_scope() {
    without_keychain(|library| {
        let request = format!("Books/List.{}", library.format);
        let text = library.pick(
            "meta {\n  name: List\n  type: http\n  seq: 1\n}\n\nget {\n  url: http://library.test\n}\n",
            "info:\n  name: List\n  type: http\n  seq: 1\n\nhttp:\n  method: GET\n  url: http://library.test\n",
        );
        library.sandbox.write(format!("library/{request}"), text);
        // The folder, and the `.bru` collection, have no settings file yet.
        for (path, tool, pointer) in [
            (request.as_str(), "get_request", "/item/request/vars/req"),
            ("Books", "get_folder", "/folder/request/vars/req"),
            (".", "get_collection", "/request/vars/req"),
        ] {
            let which = if path == "." { json!({}) } else { json!({"relativePath": path}) };
            let revision = library.ok(tool, which.clone())["revision"].take();
            let variables = json!({"page": 1, "shelf": "a: b"});
            let arguments =
                json!({"relativePath": path, "expectedRevision": revision, "variables": variables});
            let set = library.ok("set_variables", arguments.clone());
            library.fails("REVISION_CONFLICT", "set_variables", arguments);

            let arguments = json!({"relativePath": path, "expectedRevision": set["revision"], "names": ["page"], "confirm": true});
            let deleted = library.ok("delete_variables", arguments);
            let read = library.ok(tool, which);
            assert_eq!(read["revision"], deleted["revision"], "{path}");
            let rows = read.pointer(pointer).unwrap().as_array().unwrap();
            assert_eq!(
                (rows.len(), &rows[0]["name"], &rows[0]["value"]),
                (1, &json!("shelf"), &json!("a: b"))
            );
        }
        assert!(library.sandbox.read(format!("library/{request}")).starts_with(text));
        assert_eq!(library.trashed().iter().filter(|text| text.contains("page")).count(), 3);
    });
}

#[test]
fn exactly_one_scope_is_needed_and_it_must_be_an_item() {
    without_keychain(|library| {
        let environment_file = format!("environments/dev.{}", library.format);
        for (code, mut arguments) in [
            ("INVALID_ARGUMENT", json!({})),
            ("INVALID_ARGUMENT", json!({"environment": "dev", "relativePath": "."})),
            ("RESERVED_NAME", json!({"relativePath": environment_file})),
            ("PATH_NOT_ALLOWED", json!({"relativePath": ".."})),
            ("NOT_FOUND", json!({"relativePath": "Nowhere"})),
        ] {
            arguments["variables"] = json!({"a": "1"});
            arguments["expectedRevision"] = "0".repeat(64).into();
            assert_mentions(library.fails(code, "set_variables", arguments), "hint");
        }
    });
}
