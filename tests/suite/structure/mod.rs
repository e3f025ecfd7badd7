//! Listing, moving and deleting, and the confinement of every tool.

mod collections;
#[cfg(unix)]
mod confinement;
mod deleting;
mod examples;
mod listing;
mod luggage;
mod moving;
mod workspaces;

use std::path::{Path, PathBuf};

use brukit_tests::{FORMATS, Sandbox, Server, Tree, tree};
use serde_json::{Value, json};

/// A server and the collection `shop`. In every path, `.x` stands for the format's extension.
struct Shop {
    server: Server,
    sandbox: Sandbox,
    root: PathBuf,
    format: &'static str,
}

/// An empty shop in each format, with `work/` as the allowed root.
fn shops() -> impl Iterator<Item = Shop> {
    FORMATS.into_iter().map(|format| {
        let sandbox = Sandbox::new();
        Shop { server: sandbox.bruno(), root: sandbox.collection("shop", format), sandbox, format }
    })
}

impl Shop {
    fn restart_with(&mut self, name: &str, value: impl AsRef<std::ffi::OsStr>) {
        self.server = Server::start(self.sandbox.bruno_command().env(name, value));
    }

    fn named(&self, text: &str) -> String {
        text.replace(".x", &format!(".{}", self.format))
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        self.sandbox.write(self.root.join(self.named(path)), contents)
    }

    fn read(&self, path: &str) -> String {
        self.sandbox.read(self.root.join(self.named(path)))
    }

    fn request_text(&self, name: &str, seq: u32, url: &str) -> String {
        match self.format {
            "bru" => format!(
                "meta {{\n  name: {name}\n  type: http\n  seq: {seq}\n}}\n\nget {{\n  url: {url}\n}}\n"
            ),
            _ => format!(
                "info:\n  name: {name}\n  type: http\n  seq: {seq}\n\nhttp:\n  method: GET\n  url: \"{url}\"\n"
            ),
        }
    }

    /// Writes a request that is called as its file is. `path` has no extension.
    fn request(&self, path: &str, seq: u32) -> PathBuf {
        self.write(
            &format!("{path}.x"),
            self.request_text(path.rsplit('/').next().unwrap(), seq, "{{host}}/a"),
        )
    }

    fn folder(&self, path: &str, seq: u32) {
        let name = path.rsplit('/').next().unwrap();
        let text = match self.format {
            "bru" => format!("meta {{\n  name: {name}\n  seq: {seq}\n}}\n"),
            _ => format!("info:\n  name: {name}\n  type: folder\n  seq: {seq}\n"),
        };
        self.write(&format!("{path}/folder.x"), text);
    }

    /// Writes the environment `dev`, with the variable `host` and the secret `token`.
    fn environment(&self, host: &str) {
        let text = match self.format {
            "bru" => format!("vars {{\n  host: {host}\n}}\nvars:secret [\n  token\n]\n"),
            _ => format!(
                "name: dev\nvariables:\n  - name: host\n    value: {host}\n  - secret: true\n    name: token\n"
            ),
        };
        self.write("environments/dev.x", text);
    }

    fn arguments(&self, mut arguments: Value) -> Value {
        if let Some(path) = arguments["relativePath"].as_str() {
            arguments["relativePath"] = self.named(path).into();
        }
        arguments["collectionRoot"] = json!(self.root);
        arguments
    }

    #[track_caller]
    fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        self.server.ok(tool, self.arguments(arguments))
    }

    /// Also checks that the failed call left every file as it was.
    #[track_caller]
    fn fails(&mut self, code: &str, tool: &str, arguments: Value) -> String {
        let before = self.files();
        let error = self.server.fails(code, tool, self.arguments(arguments));
        assert!(before == self.files(), "{tool} failed and changed files");
        error.to_string()
    }

    fn files(&self) -> Tree {
        tree(&self.sandbox.path("."))
    }

    /// All paths in the order of the listing, with `.x` for the extension.
    fn order(&mut self) -> String {
        let page = self.ok("list_items", json!({"limit": 200}));
        column(&page, "relativePath").join(" ").replace(&self.named(".x"), ".x")
    }

    #[track_caller]
    fn item(&mut self, path: &str) -> Value {
        let (path, page) = (self.named(path), self.ok("list_items", json!({"limit": 200})));
        let found = page["items"].as_array().unwrap().iter().find(|item| item["relativePath"] == path);
        found.unwrap_or_else(|| panic!("no {path} in {page}")).clone()
    }

    fn revision(&mut self) -> Value {
        self.ok("list_items", json!({}))["collectionRevision"].take()
    }

    /// `arguments`, with the path and current revision of an item.
    #[track_caller]
    fn on(&mut self, path: &str, mut arguments: Value) -> Value {
        arguments["relativePath"] = path.into();
        arguments["expectedRevision"] = self.item(path)["revision"].take();
        arguments
    }

    #[track_caller]
    fn change(&mut self, tool: &str, path: &str, arguments: Value) -> Value {
        let arguments = self.on(path, arguments);
        self.ok(tool, arguments)
    }

    #[track_caller]
    fn refuses(&mut self, code: &str, tool: &str, path: &str, arguments: Value) -> String {
        let arguments = self.on(path, arguments);
        self.fails(code, tool, arguments)
    }
}

/// One member of each item of a page.
fn column(page: &Value, member: &str) -> Vec<String> {
    let items = page["items"].as_array().unwrap().iter();
    items.map(|item| item[member].as_str().unwrap_or("-").to_owned()).collect()
}

fn desktop(sandbox: &Sandbox) -> PathBuf {
    sandbox.home().join(".config").join("bruno")
}

/// Writes a workspace file in `folder` as Desktop does, but with a comment.
fn workspace(sandbox: &Sandbox, folder: &Path, name: &str, collections: &[&Path]) -> PathBuf {
    let entry = |path: &&Path| format!("  - name: \"Label\"\n    path: {}\n", json!(path));
    let entries: String = collections.iter().map(entry).collect();
    let text = format!(
        "opencollection: 1.0.0\ninfo:\n  name: \"{name}\" # ours\n  type: workspace\n\ncollections:\n{entries}\nspecs:\n\ndocs: ''\n"
    );
    sandbox.write(folder.join("workspace.yml"), text)
}

fn default_workspace(sandbox: &Sandbox, collections: &[&Path]) -> PathBuf {
    workspace(sandbox, &desktop(sandbox).join("default-workspace"), "Mine", collections)
}

/// A well-formed revision that nothing has.
fn stale() -> String {
    "0123456789abcdef".repeat(4)
}
