//! The calls that show a new user the way through the product, one after the other.

use brukit_tests::{Api, FORMATS, Sandbox};
use serde_json::json;

use super::{column, default_workspace};

#[cfg_attr(not(target_os = "linux"), ignore = "it would use the machine's own trash")]
#[test]
fn a_request_is_created_updated_run_and_deleted() {
    for format in FORMATS {
        let (sandbox, api) = (Sandbox::new(), Api::echo());
        default_workspace(&sandbox, &[]);
        let (mut server, root) = (sandbox.bruno(), sandbox.path("example"));
        let path = format!("Users/List Users.{format}");

        server.ok(
            "create_collection",
            json!({"root": root, "name": "Example API", "format": format, "register": true}),
        );
        let listed = server.ok("list_collections", json!({"discover": true, "limit": 100}));
        assert_eq!(column(&listed["collections"], "name"), ["Example API"]);

        let request = json!({"method": "GET", "url": "{{baseUrl}}/users", "headers": [], "params": [], "body": {"mode": "none"}});
        let item = json!({"type": "http-request", "request": request});
        server.ok(
            "create_request",
            json!({"collectionRoot": root, "parentPath": "Users", "name": "List Users", "item": item}),
        );

        let read = server.ok("get_request", json!({"collectionRoot": root, "relativePath": path}));
        let updated = server.ok(
            "update_request",
            json!({"collectionRoot": root, "relativePath": path, "expectedRevision": read["revision"],
                "patch": {"description": "Returns all users"}}),
        );
        let text = sandbox.read(root.join(&path));
        assert!(text.contains("Returns all users"), "{text}");

        server.ok(
            "create_environment",
            json!({"collectionRoot": root, "name": "local", "variables": {"baseUrl": api.url()}}),
        );
        let run = server.ok(
            "run_request",
            json!({"collectionRoot": root, "relativePath": path, "environment": "local",
                "runtimeOverrides": {"page": 1}, "timeoutMs": 30000}),
        );
        assert_eq!(run["status"], "passed", "{run}");
        assert_eq!(api.take().into_iter().map(|request| request.url).collect::<Vec<_>>(), ["/users"]);

        server.ok(
            "delete_request",
            json!({"collectionRoot": root, "relativePath": path, "expectedRevision": updated["revision"], "confirm": true}),
        );
        assert_eq!(sandbox.read(sandbox.trash().join(format!("List Users.{format}"))), text);
        assert!(!root.join(path).exists());
    }
}
