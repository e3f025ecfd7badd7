use serde_json::json;

use super::stale;
use crate::fixture::shops;

#[test]
fn a_delete_needs_confirmation_and_the_current_revision() {
    for mut shop in shops() {
        shop.numbered("F/a", 1);
        let before = shop.files();
        for (tool, path) in [("delete_request", "F/a.x"), ("delete_folder", "F")] {
            shop.refuses("CONFIRMATION_REQUIRED", tool, path, json!({}));
            shop.refuses("CONFIRMATION_REQUIRED", tool, path, json!({"confirm": false}));
            shop.refusal(
                "REVISION_CONFLICT",
                tool,
                json!({"relativePath": path, "expectedRevision": stale(), "confirm": true}),
            );
            shop.refusal(
                "INVALID_ARGUMENT",
                tool,
                json!({"relativePath": path, "expectedRevision": "", "confirm": true}),
            );
            let preview = shop.change(tool, path, json!({"confirm": true, "dryRun": true}));
            assert_eq!(preview["revision"], shop.listed(path)["revision"]);
        }
        let revision = shop.collection_revision();
        shop.refusal("CONFIRMATION_REQUIRED", "delete_collection", json!({"expectedRevision": revision}));
        shop.refusal(
            "REVISION_CONFLICT",
            "delete_collection",
            json!({"expectedRevision": stale(), "confirm": true}),
        );
        shop.refusal(
            "INVALID_ARGUMENT",
            "delete_folder",
            json!({"relativePath": ".", "expectedRevision": revision, "confirm": true}),
        );
        shop.refuses("INVALID_ARGUMENT", "delete_request", "F", json!({"confirm": true}));
        shop.refuses("INVALID_ARGUMENT", "delete_folder", "F/a.x", json!({"confirm": true}));
        assert_eq!(
            shop.ok("delete_collection", json!({"expectedRevision": revision, "dryRun": true}))["revision"],
            revision
        );
        assert_eq!(shop.files(), before);
    }
}

/// Only on Linux does the trash follow the scratch home.
#[cfg(target_os = "linux")]
mod in_the_trash {
    use brukit_tests::tree;
    use serde_json::json;

    use super::super::default_workspace;
    use crate::fixture::shops;

    #[test]
    fn what_was_deleted_is_found_whole() {
        for mut shop in shops() {
            shop.write("broken.x", "meta {\n  name: [\n");
            shop.numbered_folder("F", 1);
            shop.numbered("F/deep/a", 1);
            shop.write("F/logo.png", [0, 159]);
            shop.numbered("stays", 7);
            let without = shop.sandbox.read(default_workspace(&shop.sandbox, &[&shop.sandbox.path("other")]));
            let workspace = default_workspace(&shop.sandbox, &[&shop.root, &shop.sandbox.path("other")]);
            let (trash, folder) = (shop.sandbox.trash(), tree(&shop.root.join("F")));

            shop.change("delete_request", "broken.x", json!({"confirm": true}));
            assert_eq!(shop.sandbox.read(trash.join(shop.named("broken.x"))), "meta {\n  name: [\n");
            shop.change("delete_folder", "F", json!({"confirm": true}));
            assert_eq!((tree(&trash.join("F")), shop.order()), (folder, "stays.x".to_owned()));
            let origin = shop.sandbox.read(trash.with_file_name("info").join("F.trashinfo"));
            assert!(origin.contains(&format!("Path={}/F\n", shop.root.display())), "{origin}");

            let (rest, revision) = (tree(&shop.root), shop.collection_revision());
            shop.ok("delete_collection", json!({"expectedRevision": revision, "confirm": true}));
            assert_eq!((tree(&trash.join("shop")), shop.root.exists()), (rest, false));
            assert_eq!(shop.sandbox.read(workspace), without);
        }
    }

    #[test]
    fn without_a_trash_nothing_is_deleted_or_unregistered() {
        for mut shop in shops() {
            shop.numbered("F/a", 1);
            shop.sandbox.write(shop.sandbox.trash().parent().unwrap(), "not a folder");
            let workspace = default_workspace(&shop.sandbox, &[&shop.root]);
            let (before, revision) = (shop.sandbox.read(&workspace), shop.collection_revision());
            shop.refuses("TRASH_UNAVAILABLE", "delete_request", "F/a.x", json!({"confirm": true}));
            shop.refuses("TRASH_UNAVAILABLE", "delete_folder", "F", json!({"confirm": true}));
            shop.refusal(
                "TRASH_UNAVAILABLE",
                "delete_collection",
                json!({"expectedRevision": revision, "confirm": true}),
            );
            assert_eq!(shop.sandbox.read(workspace), before);
        }
    }
}
