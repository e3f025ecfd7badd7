//! Nothing is lost when the server is killed, a port fails or an input is past a limit.

mod kills;
#[cfg(target_os = "linux")]
mod limits;
mod ports;
#[cfg(target_os = "linux")]
mod soak;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use brukit_tests::{Sandbox, Tree, sha256, tree};
use serde_json::{Value, json};

const BOARD: &str = ".bruto/workspace.json";
const NOTE: &str = "aaaaaa";

/// A project whose board has the note [`NOTE`].
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let note =
        json!({"id": format!("{NOTE}00-0000-4000-8000-000000000000"), "title": "One", "status": "todo"});
    let board = json!({"version": 4, "title": "Ferry times", "notes": [note], "connections": []});
    sandbox.write(BOARD, format!("{board:#}\n"));
    sandbox
}

/// The collection `shop`. In every path, `.x` stands for its format's extension.
struct Shop {
    sandbox: Sandbox,
    root: PathBuf,
    format: &'static str,
}

impl Shop {
    /// It has the requests `a`, `b` and `orders/c`, which all use `{{host}}`.
    fn new(format: &'static str) -> Self {
        let sandbox = Sandbox::new();
        let shop = Self { root: sandbox.collection("shop", format), sandbox, format };
        for (path, name, seq) in [("a.x", "a", 1), ("b.x", "b", 2), ("orders/c.x", "c", 1)] {
            shop.write(path, shop.request(name, seq, "{{host}}/items"));
        }
        shop
    }

    fn request(&self, name: &str, seq: u32, url: &str) -> String {
        match self.format {
            "bru" => format!(
                "meta {{\n  name: {name}\n  type: http\n  seq: {seq}\n}}\n\nget {{\n  url: {url}\n}}\n"
            ),
            _ => format!(
                "info:\n  name: {name}\n  type: http\n  seq: {seq}\nhttp:\n  method: GET\n  url: '{url}'\n"
            ),
        }
    }

    fn named(&self, path: &str) -> String {
        path.replace(".x", &format!(".{}", self.format))
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        self.sandbox.write(self.root.join(self.named(path)), contents)
    }

    fn revision(&self, path: &str) -> String {
        sha256(self.sandbox.read(self.root.join(self.named(path))))
    }

    /// The arguments of a call in this collection.
    fn with(&self, mut arguments: Value) -> Value {
        arguments["collectionRoot"] = json!(self.root);
        arguments
    }

    /// The arguments of a call that changes the file at `path`.
    fn changing(&self, path: &str, mut arguments: Value) -> Value {
        arguments["relativePath"] = self.named(path).into();
        arguments["expectedRevision"] = self.revision(path).into();
        self.with(arguments)
    }

    fn disk(&self) -> Disk {
        let top = self.sandbox.path(".");
        Disk { files: tree(&top), folders: folders(&top) }
    }

    fn reset(&self, disk: &Disk) {
        for entry in std::fs::read_dir(self.sandbox.path(".")).unwrap().map(|entry| entry.unwrap().path()) {
            if entry.is_dir() { std::fs::remove_dir_all(entry) } else { std::fs::remove_file(entry) }
                .unwrap();
        }
        disk.folders.iter().for_each(|folder| std::fs::create_dir_all(folder).unwrap());
        disk.files.iter().for_each(|(path, bytes)| drop(self.sandbox.write(path, bytes)));
    }

    fn has_journals(&self) -> bool {
        !tree(&self.sandbox.state().join("journals")).is_empty()
    }
}

/// All that is in the user's folders.
#[derive(Clone, PartialEq)]
struct Disk {
    files: Tree,
    folders: BTreeSet<PathBuf>,
}

impl Disk {
    fn without_leftovers(mut self) -> Self {
        self.files.retain(|path, _| !is_leftover(path));
        self
    }

    /// Fails with the paths at which this is not as `expected`.
    fn matches(&self, expected: &Self) -> Result<(), String> {
        let paths = self.files.keys().chain(expected.files.keys());
        let files: BTreeSet<_> =
            paths.filter(|path| self.files.get(*path) != expected.files.get(*path)).collect();
        let folders = self.folders.symmetric_difference(&expected.folders);
        if self == expected { Ok(()) } else { Err(format!("wrong: {files:?} {:?}", Vec::from_iter(folders))) }
    }
}

fn is_leftover(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(|name| name.starts_with(".brukit-") && name.ends_with(".tmp"))
}

fn folders(top: &Path) -> BTreeSet<PathBuf> {
    let entries = std::fs::read_dir(top).unwrap().map(|entry| entry.unwrap().path());
    entries.filter(|path| path.is_dir()).flat_map(|path| folders(&path).into_iter().chain([path])).collect()
}

/// A figure from a process's `status`, in kilobytes.
#[cfg(target_os = "linux")]
fn kilobytes(server: &brukit_tests::Server, name: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.id())).unwrap();
    let line = status.lines().find(|line| line.starts_with(name)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}
