//! `apply_changes` and `import_requests`.

mod changes;
mod curl;
mod openapi;

use std::path::PathBuf;

use brukit_tests::{FORMATS, Sandbox, Server, Tree, sha256, tree};
use serde_json::{Value, json};

/// An empty collection and a server. In paths, `.x` stands for the format's extension.
struct Desk {
    server: Server,
    sandbox: Sandbox,
    root: PathBuf,
    format: &'static str,
}

fn desks() -> impl Iterator<Item = Desk> {
    FORMATS.into_iter().map(Desk::new)
}

impl Desk {
    fn new(format: &'static str) -> Self {
        let sandbox = Sandbox::new();
        Self { root: sandbox.collection("api", format), server: sandbox.bruno(), sandbox, format }
    }

    fn named(&self, path: &str) -> String {
        path.strip_suffix(".x").map_or(path.to_owned(), |stem| format!("{stem}.{}", self.format))
    }

    fn with_root(&self, mut arguments: Value) -> Value {
        arguments["collectionRoot"] = json!(self.root);
        arguments
    }

    #[track_caller]
    fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        self.server.ok(tool, self.with_root(arguments))
    }

    /// The error of a call that must fail and change nothing.
    #[track_caller]
    fn fails(&mut self, code: &str, tool: &str, arguments: Value) -> Value {
        let before = self.files();
        let error = self.server.fails(code, tool, self.with_root(arguments));
        assert!(self.files() == before, "{error}");
        error
    }

    fn item(&mut self, path: &str) -> Value {
        self.ok("get_request", json!({"relativePath": self.named(path)}))["item"].take()
    }

    fn revision(&self, path: &str) -> String {
        sha256(self.sandbox.read(self.root.join(self.named(path))))
    }

    fn files(&self) -> Tree {
        tree(&self.root)
    }

    /// Fails if `word` is in `reply`, or in any file of the collection, the state or the temporary folder.
    #[track_caller]
    fn assert_nowhere(&self, word: &str, reply: &Value) {
        assert!(!reply.to_string().contains(word), "{reply}");
        for (path, bytes) in [&self.root, &self.sandbox.home(), &self.sandbox.top().join("tmp")]
            .into_iter()
            .flat_map(|it| tree(it))
        {
            let text = String::from_utf8_lossy(&bytes);
            assert!(!path.contains(word) && !text.contains(word), "{path}: {text}");
        }
    }
}
