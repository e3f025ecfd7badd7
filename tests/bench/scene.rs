//! The inputs of the calls in `sizes`, each made anew for one call.

use std::path::PathBuf;
use std::process::Command;

use brukit_tests::{Api, Keyring, Sandbox, Server, sha256};
use serde_json::{Value, json};

use crate::fixtures;

/// Stands for the format in a scene of bruto-mcp.
pub(crate) const BOARD: &str = "board";
const WORKSPACE: &str = "workspace.yml";

/// A new server, and the collection or board that it works on.
pub(crate) struct Scene {
    pub(crate) server: Server,
    pub(crate) sandbox: Sandbox,
    pub(crate) root: PathBuf,
    pub(crate) format: &'static str,
    pub(crate) count: usize,
    url: String,
}

pub(crate) fn item(mut request: Value) -> Value {
    request.as_object_mut().unwrap().entry("url").or_insert("{{base}}".into());
    json!({"request": request})
}

fn bruno(sandbox: &Sandbox, keyring: &Keyring) -> Command {
    let mut command = sandbox.bruno_command();
    command.envs([keyring.variable()]).env("BRUNO_MCP_WORKSPACE_PATHS", sandbox.path(WORKSPACE));
    command
}

impl Scene {
    /// A board with `count` notes, or a collection with the environment `dev`, the folder `all` and
    /// the request `main`.
    pub(crate) fn new(format: &'static str, count: usize, keyring: &Keyring, api: &Api) -> Self {
        let (sandbox, url) = (Sandbox::new(), api.url());
        if format == BOARD {
            let root = fixtures::board(&sandbox, count);
            let server = Server::start(sandbox.command("bruto-mcp").current_dir(&root));
            return Self { server, sandbox, root, format, count, url };
        }
        fixtures::workspace(&sandbox, WORKSPACE, &[]);
        let (root, server) =
            (sandbox.collection("shop", format), Server::start(&mut bruno(&sandbox, keyring)));
        let mut scene = Self { server, sandbox, root, format, count, url };
        scene.ok("create_environment", json!({"name": "dev", "variables": {"base": scene.url}}));
        scene.ok("create_folder", json!({"name": "all"}));
        scene.ok("create_request", json!({"name": "main", "item": item(json!({}))}));
        scene
    }

    /// Empties the caches, unless the tool is about what the server keeps.
    pub(crate) fn restart(&mut self, tool: &str, keyring: &Keyring) {
        if self.format != BOARD && !matches!(tool, "get_run" | "compare_runs" | "save_run") {
            self.server = Server::start(&mut bruno(&self.sandbox, keyring));
        }
    }

    pub(crate) fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        self.server.ok(tool, self.with(arguments))
    }

    pub(crate) fn with(&self, mut arguments: Value) -> Value {
        arguments["collectionRoot"] = json!(self.root);
        arguments
    }

    pub(crate) fn main(&self) -> String {
        format!("main.{}", self.format)
    }

    pub(crate) fn listed(&self, number: usize) -> String {
        format!("all/Request {number}.{}", self.format)
    }

    pub(crate) fn reading(&self, mut arguments: Value) -> Value {
        (arguments["relativePath"], arguments["environment"]) = (self.main().into(), "dev".into());
        self.with(arguments)
    }

    pub(crate) fn at_revision(&self, file: &str, mut arguments: Value) -> Value {
        arguments["expectedRevision"] = sha256(self.sandbox.read(self.root.join(file))).into();
        self.with(arguments)
    }

    pub(crate) fn changing(&self, file: &str, mut arguments: Value) -> Value {
        arguments["relativePath"] = file.into();
        self.at_revision(file, arguments)
    }

    pub(crate) fn changing_dev(&self, mut arguments: Value) -> Value {
        arguments["environment"] = "dev".into();
        self.at_revision(&format!("environments/dev.{}", self.format), arguments)
    }

    pub(crate) fn changing_folder(&mut self, mut arguments: Value) -> Value {
        arguments["relativePath"] = "all".into();
        arguments["expectedRevision"] =
            self.ok("get_folder", json!({"relativePath": "all"}))["revision"].take();
        self.with(arguments)
    }

    pub(crate) fn changing_all(&mut self, mut arguments: Value) -> Value {
        arguments["expectedRevision"] = self.ok("get_collection", json!({}))["revision"].take();
        self.with(arguments)
    }

    pub(crate) fn converting(&mut self) -> Value {
        self.changing_all(
            json!({"format": if self.format == "bru" { "yml" } else { "bru" }, "confirm": true}),
        )
    }

    pub(crate) fn changing_workspace(&self, collection: PathBuf) -> Value {
        json!({"collectionRoot": collection, "expectedRevision": sha256(self.sandbox.read(WORKSPACE))})
    }

    pub(crate) fn add_secret(&mut self, name: &str) -> &Self {
        let value: String = (0..16).map(|part| sha256(format!("{name}{part}"))).collect();
        self.server.ok("set_secret", self.changing_dev(json!({"name": name, "value": value})));
        self
    }

    pub(crate) fn patch_main(&mut self, request: Value) {
        self.server.ok("update_request", self.changing(&self.main(), json!({"patch": {"request": request}})));
    }

    /// Writes a description with one operation for each of the count, all of them under one tag.
    pub(crate) fn describe(&self, example: &str) {
        let operation = json!({"post": {
            "tags": ["things"],
            "parameters": [{"name": "kind", "in": "query", "example": example}],
            "requestBody": {"content": {"application/json": {"schema": {"required": ["name"]}}}},
        }});
        let paths: Value =
            (0..self.count).map(|it| (format!("/things{it}/{{id}}"), operation.clone())).collect();
        let description = json!({"openapi": "3.1.0", "info": {"title": "Things"}, "paths": paths});
        self.sandbox.write(self.root.join("spec.json"), description.to_string());
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = String> {
        (0..self.count).map(|number| format!("name{number}"))
    }

    pub(crate) fn by_name(&self, value: &str) -> Value {
        self.names().map(|name| (name, value)).collect()
    }

    /// A JSON body of about `count` bytes, full of credentials and variables.
    pub(crate) fn body(&self, value: &str) -> Value {
        let line = |number: usize| {
            format!("  {{\"token\": \"made-up-{value}{number:07}\", \"at\": \"{{{{base}}}}\"}},\n")
        };
        let lines: String = (0..self.count / 50).map(line).collect();
        json!({"method": "POST", "body": {"mode": "json", "json": format!("[\n{lines}  0\n]")}})
    }
}

pub(crate) fn add_requests(scene: &mut Scene) {
    for number in 0..scene.count {
        let text =
            fixtures::request(scene.format, number, number + 1, &format!("{}/{{{{base}}}}", scene.url));
        scene.sandbox.write(scene.root.join(scene.listed(number)), text);
    }
}

pub(crate) fn add_rows(scene: &mut Scene) {
    scene.patch_main(json!({"headers": scene.by_name("{{base}}")}));
}

pub(crate) fn add_variables(scene: &mut Scene) {
    scene.server.ok("set_variables", scene.changing_dev(json!({"variables": scene.by_name("1")})));
}

/// No variable is used, and a fifth as many names are undefined.
pub(crate) fn add_findings(scene: &mut Scene) {
    add_variables(scene);
    let text: String = (0..scene.count / 5).map(|number| format!("{{{{nmae{number}}}}}\n")).collect();
    scene.patch_main(json!({"method": "POST", "body": {"mode": "text", "text": text}}));
}

pub(crate) fn add_body(scene: &mut Scene) {
    scene.patch_main(scene.body("1"));
}

pub(crate) fn add_description(scene: &mut Scene) {
    scene.describe("Old");
}

pub(crate) fn add_collections(scene: &mut Scene) {
    let names: Vec<String> = (0..scene.count).map(|number| format!("other{number}")).collect();
    for name in &names {
        scene.sandbox.collection(name, scene.format);
        scene
            .sandbox
            .write(format!("{name}/a.{}", scene.format), fixtures::request(scene.format, 0, 1, &scene.url));
    }
    fixtures::workspace(&scene.sandbox, WORKSPACE, &names);
}
