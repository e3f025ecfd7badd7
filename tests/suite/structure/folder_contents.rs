//! What else is in a folder that is moved or deleted.

use serde_json::json;

use super::workspace;
use crate::fixture::shops;

#[test]
fn a_collection_inside_another_is_left_to_its_own_tools() {
    for mut shop in shops() {
        shop.numbered("F/a", 1);
        shop.sandbox.collection("shop/F/.inner", shop.format);
        shop.numbered("F/.inner/environments/dev", 1);
        let revision = shop.collection_revision();

        assert!(shop.refuses("REFUSED", "delete_folder", "F", json!({"confirm": true})).contains(".inner"));
        shop.refuses("REFUSED", "move_folder", "F", json!({"name": "G"}));
        shop.refusal("REFUSED", "delete_collection", json!({"expectedRevision": revision, "confirm": true}));
        shop.refuses(
            "RESERVED_NAME",
            "delete_request",
            "F/.inner/environments/dev.x",
            json!({"confirm": true}),
        );
        shop.refuses(
            "RESERVED_NAME",
            "move_request",
            "F/a.x",
            json!({"destinationParentPath": "F/.inner/environments"}),
        );
        shop.change("move_folder", "F", json!({"position": 1}));
    }
}

#[test]
fn a_workspace_file_is_no_request_to_move_or_delete() {
    let mut shop = shops().find(|shop| shop.format == "yml").unwrap();
    let file = workspace(&shop.sandbox, &shop.root, "Team", &[]);
    shop.restart_with("BRUNO_MCP_WORKSPACE_PATHS", file);
    shop.refuses("REFUSED", "delete_request", "workspace.yml", json!({"confirm": true}));
    shop.refuses("REFUSED", "move_request", "workspace.yml", json!({"name": "z"}));
}

#[test]
fn a_delete_names_the_other_files_that_go_along() {
    for mut shop in shops() {
        shop.numbered("F/a", 1);
        for path in [".git/HEAD", "F/logo.png"] {
            shop.write(path, "");
        }
        let revision = shop.collection_revision();
        let whole = shop.ok("delete_collection", json!({"expectedRevision": revision, "dryRun": true}));
        assert!(whole["warnings"][0].as_str().unwrap().ends_with(": .git, F/logo.png."), "{whole}");
        let folder = shop.change("delete_folder", "F", json!({"dryRun": true}));
        assert!(folder["warnings"][0].as_str().unwrap().ends_with(": logo.png."), "{folder}");
    }
}

#[cfg(unix)]
#[test]
fn a_move_warns_of_the_links_and_ignore_rules_that_it_breaks() {
    use std::os::unix::fs::symlink;
    for mut shop in shops() {
        shop.numbered("F/drafts/a", 1);
        shop.write("logo.png", "");
        symlink("../logo.png", shop.root.join("F/outer.png")).unwrap();
        symlink("drafts", shop.root.join("F/inner")).unwrap();
        let revision = shop.collection_revision();
        shop.ok(
            "update_collection",
            json!({"expectedRevision": revision, "patch": {"config": {"ignore": ["F/drafts"]}}}),
        );

        let warnings =
            shop.change("move_folder", "F", json!({"destinationParentPath": "G"}))["warnings"].to_string();

        assert!(warnings.contains("now G/F/drafts") && warnings.contains(": outer.png."), "{warnings}");
    }
}

#[cfg(unix)]
#[test]
fn a_linked_environment_stays_in_its_collection() {
    for mut shop in shops() {
        shop.dev("h");
        let (file, shared) = (shop.root.join(shop.named("environments/dev.x")), shop.sandbox.path("shared"));
        std::fs::write(&shared, if shop.format == "bru" { "vars {\n}\n" } else { "name: dev\n" }).unwrap();
        std::fs::remove_file(&file).unwrap();
        std::os::unix::fs::symlink("../../shared", &file).unwrap();
        let other = shop.sandbox.collection("deep/other", shop.format);
        let revision = shop.ok("get_environment", json!({"environment": "dev"}))["revision"].take();
        let way =
            json!({"environment": "dev", "expectedRevision": revision, "destinationCollectionRoot": other});
        assert!(shop.refusal("INVALID_ARGUMENT", "move_environment", way).contains("is a link"));
    }
}
