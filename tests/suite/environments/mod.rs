//! Environments, variables and secrets, against a real Secret Service and a real trash.

mod bindings;
mod command;
mod moves;
mod outages;
mod scopes;
mod secrets;
mod tools;
mod undoing;
mod values;

use std::ops::{Deref, DerefMut};
use std::process::Command;

use brukit_tests::{FORMATS, Keyring, Sandbox, sha256, tree};
use serde_json::{Value, json};

use crate::fixture::{Fixture, rows};

/// A made-up secret that must show nowhere.
const VALUE: &str = "made-up-value-1";

/// The collection `library`, whose environment `dev` has the variable `host`, and a server on it.
struct Library {
    fixture: Fixture,
    bus: Option<(&'static str, String)>,
    /// The folder that calls are about, and the argument that names it.
    folder: &'static str,
    argument: &'static str,
}

/// Runs `test` in both formats, with no keychain to reach.
fn without_keychain(test: impl Fn(&mut Library)) {
    FORMATS.into_iter().for_each(|format| test(&mut Library::new(format, None)));
}

/// Runs `test` in both formats, and checks that no file and no diagnostic holds [`VALUE`].
fn with_keychain(test: impl Fn(&mut Library, &mut Keyring)) {
    for format in FORMATS {
        let mut keyring = Keyring::start();
        let mut library = Library::new(format, Some(&keyring));
        test(&mut library, &mut keyring);
        library.assert_no_trace();
    }
}

impl Deref for Library {
    type Target = Fixture;

    fn deref(&self) -> &Fixture {
        &self.fixture
    }
}

impl DerefMut for Library {
    fn deref_mut(&mut self) -> &mut Fixture {
        &mut self.fixture
    }
}

impl Library {
    fn new(format: &'static str, keyring: Option<&Keyring>) -> Self {
        let bus = keyring.map(Keyring::variable).map(|(name, address)| (name, address.to_owned()));
        let fixture = Fixture::build("library", format, |sandbox, command| {
            sandbox.write(
                "../team/workspace.yml",
                "opencollection: 1.0.0\ninfo:\n  name: Team\n  type: workspace\n",
            );
            command
                .envs(bus.clone())
                .env("BRUNO_MCP_WORKSPACE_PATHS", sandbox.top().join("team/workspace.yml"));
            command.env("BRUKIT_LOG_LEVEL", "debug");
        });
        fixture.environment("dev", None, &rows(&[("host", "http://library.test")]), &[]);
        Self { fixture, bus, folder: "library", argument: "collectionRoot" }
    }

    /// Turns further calls to the workspace's global environments.
    fn go_global(&mut self) {
        (self.folder, self.argument, self.format) = ("../team", "workspacePath", "yml");
    }

    fn root(&self) -> std::path::PathBuf {
        self.sandbox.path(self.folder).canonicalize().unwrap()
    }

    fn file(&self, environment: &str) -> String {
        format!("{}/environments/{environment}.{}", self.folder, self.format)
    }

    fn write(&self, environment: &str, bru: &str, yml: &str) {
        self.sandbox.write(self.file(environment), self.pick(bru, yml));
    }

    fn text(&self, environment: &str) -> String {
        self.sandbox.read(self.file(environment))
    }

    /// Adds the folder and, for a change to an environment, its current revision.
    fn complete(&self, tool: &str, mut arguments: Value) -> Value {
        arguments[self.argument] = json!(self.root());
        let environment = arguments["environment"].as_str().filter(|_| tool != "get_environment");
        if let Some(file) = environment.map(|name| self.sandbox.path(self.file(name)))
            && arguments["expectedRevision"].is_null()
        {
            arguments["expectedRevision"] = sha256(std::fs::read(file).unwrap_or_default()).into();
        }
        arguments
    }

    #[track_caller]
    fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        let reply = self.fixture.server.ok(tool, self.complete(tool, arguments));
        assert!(!reply.to_string().contains(VALUE), "{tool} shows the secret: {reply}");
        reply
    }

    /// The text of a refusal, which must have changed no file.
    #[track_caller]
    fn fails(&mut self, code: &str, tool: &str, arguments: Value) -> String {
        let files = |sandbox: &Sandbox| ["work", "team"].map(|name| tree(&sandbox.top().join(name)));
        let before = files(&self.sandbox);
        let error = self.fixture.server.fails(code, tool, self.complete(tool, arguments)).to_string();
        assert!(!error.contains(VALUE), "{tool} shows the secret: {error}");
        assert!(before == files(&self.sandbox), "{tool} changed files and failed: {error}");
        error
    }

    #[track_caller]
    fn set_secret(&mut self, environment: &str, name: &str) -> Value {
        self.ok("set_secret", json!({"environment": environment, "name": name, "value": VALUE}))
    }

    #[track_caller]
    fn variables(&mut self, environment: &str) -> Vec<Value> {
        self.ok("get_environment", json!({"environment": environment}))["variables"]
            .as_array()
            .unwrap()
            .clone()
    }

    /// The `present` of a secret.
    #[track_caller]
    fn present(&mut self, environment: &str, name: &str) -> Value {
        let secret =
            self.variables(environment).into_iter().find(|row| row["name"] == name && row["secret"] == true);
        secret.unwrap_or_else(|| panic!("{environment} has no secret {name}"))["present"].take()
    }

    /// `bruno-mcp secret` as from a shell that has none of the server's settings.
    fn shell(&self, arguments: &[&str]) -> Command {
        let mut command = self.sandbox.command("bruno-mcp");
        command.envs(self.bus.clone()).current_dir(self.root()).arg("secret").args(arguments);
        command
    }

    /// Commits the collection to a new repository, and checks that out again as `linked`.
    fn add_worktree(&self) {
        let worktree = ["worktree", "add", "-q", "../linked"];
        for arguments in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Start"], &worktree] {
            self.sandbox.git("library", arguments);
        }
    }

    fn trashed(&self) -> Vec<String> {
        tree(&self.sandbox.trash()).into_values().map(|bytes| String::from_utf8(bytes).unwrap()).collect()
    }

    fn assert_no_trace(&mut self) {
        assert!(!self.server.finish().contains(VALUE), "the secret is on stderr");
        for (path, bytes) in tree(self.sandbox.top()) {
            assert!(!String::from_utf8_lossy(&bytes).contains(VALUE), "the secret is in {path}");
        }
    }
}

#[track_caller]
fn assert_mentions(text: impl ToString, wanted: &str) {
    let text = text.to_string();
    assert!(text.contains(wanted), "{wanted:?} is not in {text}");
}
