//! Drives the built binaries as their users do: over stdio, in a scratch home, against loopback.
//!
//! Everything here panics on a failure, because a failure is a failed test.

#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]

mod api;
mod gitea;
mod keyring;
mod memory;
mod sandbox;
mod server;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub use api::{Api, Received, Response};
pub use gitea::Gitea;
pub use keyring::Keyring;
pub use memory::{kilobytes, memory_over_scripts, peak_memory, peak_of_bru};
pub use sandbox::{Outcome, Sandbox, Tree, tree};
pub use server::{Answer, Server};
use sha2::{Digest, Sha256};

/// The extensions of Bruno's two formats, which are also their names in the tools.
pub const FORMATS: [&str; 2] = ["bru", "yml"];

/// The top folder of the repository.
pub fn repository() -> &'static Path {
    // The path lacks its drive if the tests were built on Linux to run under Wine.
    static MANIFEST: LazyLock<PathBuf> =
        LazyLock::new(|| std::path::absolute(env!("CARGO_MANIFEST_DIR")).unwrap());
    MANIFEST.parent().unwrap()
}

/// A binary of the same build as the running test or benchmark.
pub fn binary(name: &str) -> PathBuf {
    let own = std::env::current_exe().unwrap();
    let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let found = own.ancestors().skip(1).take(2).map(|folder| folder.join(&name)).find(|path| path.is_file());
    found.unwrap_or_else(|| panic!("{name} is not built"))
}

/// The entry script of the pinned Bruno CLI of that version: `4.3.0` or `4.0.0`.
pub fn bru(version: &str) -> PathBuf {
    let package = if version == "4.0.0" { "bru-4.0" } else { "@usebruno/cli" };
    let script: PathBuf =
        repository().join(format!("node_modules/{package}/bin/bru.js")).components().collect();
    assert!(script.is_file(), "{} is missing: run scripts/test, which installs it", script.display());
    script
}

/// The real collections that `BRUKIT_CORPUS` names. They may be copied, read and edited, and must
/// never be run, because their URLs are of other people's hosts.
pub fn corpus() -> PathBuf {
    named_by("BRUKIT_CORPUS")
}

/// The real API descriptions and exports that `BRUKIT_SAMPLES` names. Like the corpus, what is
/// imported from them must never be run.
pub fn samples() -> PathBuf {
    named_by("BRUKIT_SAMPLES")
}

/// GitHub's OpenAPI description, a JSON file of 13 MB. What is imported from it must never be run.
pub fn github_description() -> PathBuf {
    let file = repository().join("node_modules").join(".github-description").join("api.github.com.json");
    assert!(file.is_file(), "{} is missing: run scripts/fetch-github-description", file.display());
    file
}

/// The file or folder that an environment variable names.
fn named_by(variable: &str) -> PathBuf {
    let path = PathBuf::from(std::env::var_os(variable).unwrap_or_default());
    assert!(path.exists(), "{variable} names nothing that exists; see docs/contributing.md");
    path
}

/// The SHA-256 of some bytes in hex, which for a file is its revision.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// Waits until `condition` holds, for a minute at most.
#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !condition() {
        assert!(started.elapsed().as_secs() < 60, "gave up waiting until {what}");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}
