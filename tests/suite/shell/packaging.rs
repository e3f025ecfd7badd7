//! The archive and the npm packages, made from the binaries under test and used outside the checkout.

use brukit_tests::{Outcome, Sandbox, Server, binary, repository};
use serde_json::json;

#[test]
fn the_archive_and_the_npm_packages_hold_working_servers() {
    let sandbox = Sandbox::new();
    let version = env!("CARGO_PKG_VERSION");
    let platform =
        Outcome::of(sandbox.program("node").args(["-p", "process.platform + '-' + process.arch"])).success();
    let platform = platform.trim();
    for name in ["bruto-mcp", "bruno-mcp"] {
        sandbox.write(format!("binaries/{platform}/{name}"), std::fs::read(binary(name)).unwrap());
    }
    let mut pack = sandbox.program("node");
    Outcome::of(
        pack.env("GZIP", "-1").arg(repository().join("packaging/pack.js")).args(["binaries", "dist"]),
    )
    .success();
    assert_eq!(sandbox.read("dist/SHA256SUMS").lines().count(), 3);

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
}
