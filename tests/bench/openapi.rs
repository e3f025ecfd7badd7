//! Large descriptions, against `bru import`. Nothing that is imported from them is run.

use std::path::Path;

use brukit_tests::{FORMATS, Outcome, Sandbox, Server, bru, github_description, peak_memory};
use serde_json::{Map, Value, json};

use crate::measure::Target::{Better, Within};
use crate::measure::{flush_disk, median, row, time};

pub(crate) fn measure(sandbox: &Sandbox) {
    compare(sandbox, "Generated", &sandbox.write("generated/spec.json", format!("{:#}", resources(250))));
    compare(sandbox, "GitHub", &github_description());
}

/// A description with five operations for each resource: list, add, show, change and delete.
pub(crate) fn resources(count: usize) -> Value {
    let to = |name: &str| json!({"$ref": format!("#/components/schemas/{name}")});
    let holding = |schema: Value| json!({"description": "The result", "content": {"application/json": {"schema": schema}}});
    let text = json!({"type": "string", "maxLength": 200});
    let (mut paths, mut schemas) = (Map::new(), Map::new());
    schemas
        .insert("Problem".into(), json!({"type": "object", "properties": {"title": text, "detail": text}}));
    for name in (0..count).map(|number| format!("things{number}")) {
        let members = json!({
            "id": {"type": "integer", "readOnly": true},
            "name": text,
            "state": {"type": "string", "enum": ["open", "closed"]},
            "labels": {"type": "array", "items": text},
            "due": {"type": "string", "format": "date-time"},
            "owner": {"type": "object", "properties": {"name": text, "email": {"type": "string", "format": "email"}}},
        });
        schemas.insert(name.clone(), json!({"type": "object", "required": ["name"], "properties": members}));
        let operation = |verb: &str, result: Value| {
            json!({
                "operationId": format!("{verb}_{name}"), "summary": format!("{verb} {name}"), "tags": [name],
                "description": "Needs a token with access to the project.",
                "responses": {"200": holding(result), "404": holding(to("Problem"))},
            })
        };
        let [mut add, show, mut change, delete] =
            ["Add", "Show", "Change", "Delete"].map(|verb| operation(verb, to(&name)));
        (add["requestBody"], change["requestBody"]) = (holding(to(&name)), holding(to(&name)));
        let mut list = operation("List", json!({"type": "array", "items": to(&name)}));
        list["parameters"] = ["page", "limit"]
            .map(|name| json!({"name": name, "in": "query", "schema": {"type": "integer", "default": 1}}))
            .into();
        let id = json!({"name": "id", "in": "path", "required": true, "schema": {"type": "integer"}});
        paths.insert(format!("/{name}"), json!({"get": list, "post": add}));
        paths.insert(
            format!("/{name}/{{id}}"),
            json!({"parameters": [id], "get": show, "put": change, "delete": delete}),
        );
    }
    json!({
        "openapi": "3.0.3", "info": {"title": "Things", "version": "1"}, "servers": [{"url": "http://127.0.0.1:9"}],
        "security": [{"token": []}], "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    })
}

fn compare(sandbox: &Sandbox, name: &str, spec: &Path) {
    let start = || Server::start(sandbox.bruno_command().arg("--root").arg(spec.parent().unwrap()));
    for (format, its_name) in FORMATS.into_iter().zip(["bru", "opencollection"]) {
        let baseline = median(3, |round| {
            let mut command = sandbox.program("node");
            command.arg(bru("4.3.0")).args(["import", "openapi", "--collection-format", its_name]);
            command
                .arg("--source")
                .arg(spec)
                .arg("--output")
                .arg(sandbox.path(format!("by-bru-{name}-{format}{round}")));
            flush_disk(sandbox);
            time(|| Outcome::of(&mut command).success())
        });
        let mut memory: f64 = 0.0;
        let import = median(5, |round| {
            let (root, mut server) =
                (sandbox.collection(&format!("{name}-{format}{round}"), format), start());
            let arguments = json!({"collectionRoot": root, "path": spec});
            flush_disk(sandbox);
            let elapsed =
                time(|| assert!(server.ok("import_requests", arguments)["imported"].as_u64() > Some(1_000)));
            memory = memory.max(peak_memory(&server));
            elapsed
        });
        let mut arguments =
            json!({"collectionRoot": sandbox.path(format!("{name}-{format}0")), "dryRun": true});
        arguments["expectedRevision"] = start().ok("sync_openapi", arguments.clone())["revision"].take();
        arguments["dryRun"] = false.into();
        let sync = median(5, |_| {
            let mut server = start();
            time(|| assert_eq!(server.ok("sync_openapi", arguments.clone())["total"], 0))
        });
        row(&format!("{name}: import, `.{format}`"), "ms", import, baseline, Better(5.0));
        row(&format!("{name}: memory by then, `.{format}`"), "MB", memory, 300.0, Within(1.0));
        row(&format!("{name}: a sync with nothing to do, `.{format}`"), "ms", sync, baseline, Better(10.0));
    }
}
