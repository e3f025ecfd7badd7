//! The archive, the npm packages and the bundles, made from the binaries under test and used outside the checkout.

use brukit_tests::{Outcome, Sandbox, Server, binary, repository};
use serde_json::json;

#[test]
fn the_packages_hold_working_servers() {
    let sandbox = Sandbox::new();
    let version = env!("CARGO_PKG_VERSION");
    let platform =
        Outcome::of(sandbox.program("node").args(["-p", "process.platform + '-' + process.arch"])).success();
    let platform = platform.trim();
    for name in ["bruto-mcp", "bruno-mcp"] {
        let copy = sandbox.write(format!("binaries/{platform}/{name}"), std::fs::read(binary(name)).unwrap());
        // The symbols would take most of the time of packing.
        Outcome::of(sandbox.program("strip").arg(copy)).success();
    }
    let mut pack = sandbox.program("node");
    Outcome::of(
        pack.env("GZIP", "-1").arg(repository().join("packaging/pack.js")).args(["binaries", "dist"]),
    )
    .success();
    assert_eq!(sandbox.read("dist/SHA256SUMS").lines().count(), 6);

    let folder = format!("brukit-{version}-{platform}");
    Outcome::of(sandbox.program("tar").args(["-xzf", &format!("dist/{folder}.tar.gz")])).success();
    let mut unpacked = sandbox.program(sandbox.path(format!("{folder}/bruto-mcp")));
    Server::start(&mut unpacked).text("create_note", json!({"title": "From the archive"}));

    let npx = |name: &str| {
        let mut npx = sandbox.program("npx");
        npx.args(["--offline", "--yes", &format!("file:dist/brukit-{name}-{version}.tgz")]);
        npx
    };
    assert!(Server::start(&mut npx("bruto-mcp")).text("list_notes", json!({})).contains("From the archive"));
    let arguments = json!({"root": sandbox.path("api"), "name": "API"});
    Server::start(npx("bruno-mcp").args(["--root", "."])).ok("create_collection", arguments);
    assert!(sandbox.path("api/opencollection.yml").exists());

    for (name, tool, arguments, expected) in [
        ("bruto-mcp", "list_notes", json!({}), "From the archive"),
        ("bruno-mcp", "get_collection", json!({"collectionRoot": sandbox.path("api")}), "API"),
    ] {
        let bundle = sandbox.path(format!("dist/brukit-{name}-{version}-{platform}.mcpb"));
        let answers = json!({"folder": sandbox.path("."), "read_only": true});
        let entry = sandbox.node(
            "bundle.js",
            &json!({"bundle": bundle, "folder": sandbox.home().join(name), "answers": answers}),
        );
        let mut server = Server::start(&mut super::command_of(&sandbox, &entry));
        assert!(server.text(tool, arguments).contains(expected));
        assert!(server.tools().iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    }
}
