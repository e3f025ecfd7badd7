//! What was released keeps working. The records in `tests/release/` were taken from the release's own
//! binaries, and these tests only ever gain lines: today's product may offer more, and never less.

mod boards;
mod library;
mod program;
mod results;
mod surface;

use std::collections::BTreeSet;

use brukit_tests::repository;

const RELEASE: &str = "a611f33";

fn record(name: &str) -> String {
    std::fs::read_to_string(repository().join("tests/release").join(RELEASE).join(name)).unwrap()
}

/// Fails unless `today` has every line of a record. `BRUKIT_RECORD_RELEASE` names a folder to which
/// `today` is written instead, for pinning a new release.
#[track_caller]
fn assert_keeps(name: &str, today: &BTreeSet<String>) {
    if let Some(folder) = std::env::var_os("BRUKIT_RECORD_RELEASE") {
        let lines: String = today.iter().map(|line| format!("{line}\n")).collect();
        std::fs::write(std::path::Path::new(&folder).join(name), lines).unwrap();
    }
    let released = record(name);
    let lost: Vec<&str> = released.lines().filter(|line| !today.contains(*line)).collect();
    assert!(!released.is_empty() && lost.is_empty(), "release {RELEASE} had these, in {name}: {lost:#?}");
}
