//! Nothing is lost when the server is killed, a port fails or an input is past a limit.

#[cfg(target_os = "linux")]
mod in_flight;
mod kills;
#[cfg(target_os = "linux")]
mod limits;
mod ports;
#[cfg(target_os = "linux")]
mod soak;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use brukit_tests::{Sandbox, Tree, tree};
use serde_json::json;

use crate::fixture::{Content, Fixture, get};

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

impl Fixture {
    /// It has the requests `a`, `b` and `orders/c`, which all use `{{host}}`.
    fn with_three_requests(format: &'static str) -> Self {
        let shop = Self::new(format);
        for (stem, seq) in [("a", 1), ("b", 2), ("orders/c", 1)] {
            shop.request(stem, &Content { seq: Some(seq), ..get("{{host}}/items") });
        }
        shop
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
