//! Listing, moving and deleting, and the confinement of every tool.

mod collections;
#[cfg(unix)]
mod confinement;
mod deleting;
mod examples;
mod folder_contents;
mod listing;
mod moving;
mod workspaces;

use std::path::{Path, PathBuf};

use brukit_tests::Sandbox;
use serde_json::{Value, json};

use crate::fixture::{Content, Fixture, get, rows};

impl Fixture {
    /// Writes a request that uses `{{host}}`.
    fn numbered(&self, stem: &str, seq: u32) -> PathBuf {
        self.request(stem, &Content { seq: Some(seq), ..get("{{host}}/a") })
    }

    fn numbered_folder(&self, path: &str, seq: u32) {
        self.folder(path, &Content { seq: Some(seq), ..Content::default() });
    }

    /// Writes the environment `dev`, with the variable `host` and the secret `token`.
    fn dev(&self, host: &str) {
        self.environment("dev", None, &rows(&[("host", host)]), &["token"]);
    }

    #[track_caller]
    fn refusal(&mut self, code: &str, tool: &str, arguments: Value) -> String {
        self.fails(code, tool, arguments).to_string()
    }

    /// All paths in the order of the listing, with `.x` for the extension.
    fn order(&mut self) -> String {
        let page = self.ok("list_items", json!({"limit": 200}));
        column(&page, "relativePath").join(" ").replace(&self.named(".x"), ".x")
    }

    #[track_caller]
    fn listed(&mut self, path: &str) -> Value {
        let (path, page) = (self.named(path), self.ok("list_items", json!({"limit": 200})));
        let found = page["items"].as_array().unwrap().iter().find(|item| item["relativePath"] == path);
        found.unwrap_or_else(|| panic!("no {path} in {page}")).clone()
    }

    /// `arguments`, with the path and current revision of an item.
    #[track_caller]
    fn on(&mut self, path: &str, mut arguments: Value) -> Value {
        arguments["relativePath"] = path.into();
        arguments["expectedRevision"] = self.listed(path)["revision"].take();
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
        self.refusal(code, tool, arguments)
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
    let entry = |path: &&Path| format!("  - name: \"Label\"\n    path: {}\n", registered(path));
    let entries: String = collections.iter().map(entry).collect();
    let text = format!(
        "opencollection: 1.0.0\ninfo:\n  name: \"{name}\" # ours\n  type: workspace\n\ncollections:\n{entries}\nspecs:\n\ndocs: ''\n"
    );
    sandbox.write(folder.join("workspace.yml"), text)
}

/// A path as Desktop writes it into a workspace.
fn registered(path: &Path) -> String {
    json!(path.to_str().unwrap().replace(std::path::MAIN_SEPARATOR, "/")).to_string()
}

fn default_workspace(sandbox: &Sandbox, collections: &[&Path]) -> PathBuf {
    workspace(sandbox, &desktop(sandbox).join("default-workspace"), "Mine", collections)
}

/// A well-formed revision that nothing has.
fn stale() -> String {
    "0123456789abcdef".repeat(4)
}
