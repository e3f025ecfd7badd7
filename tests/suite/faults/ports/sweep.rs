//! Failing each operation of one mutation in turn, and judging what is left.

use brukit_core::bruno::Bruno;
use brukit_core::{Code, Error};
use brukit_tests::{FORMATS, tree};
use serde_json::{Value, json};

use super::bench::{Action, Bench, World, action};
use super::injection::{Failing, Operation};

type Verdict = Result<(), String>;

/// Puts the mutation that `prepare` gives through every failure, in both formats.
pub(super) fn sweep(prepare: impl Fn(&mut Bench) -> Action) {
    let mut problems = Vec::new();
    for format in FORMATS {
        let mut bench = Bench::new(format);
        let mutation = prepare(&mut bench);
        let old = bench.world();
        let healthy = bench.ports(Failing::Nothing);
        let reply = bench.run(&healthy, &mutation).unwrap();
        let mut sweep = Sweep { new: bench.world(), bench, mutation, old, warnings: warnings(&reply) };
        assert!(sweep.new.disk != sweep.old.disk, "the mutation changes nothing");

        let operations = healthy.operations.lock().unwrap().clone();
        let changes = operations.iter().filter(|operation| operation.is_change).count();
        eprintln!("{format}: {} operations, {changes} of them changes", operations.len());
        for failing in (0..operations.len()).map(Failing::Only).chain((0..changes).map(Failing::FromChange)) {
            sweep.bench.reset(&sweep.old);
            let ports = sweep.bench.ports(failing);
            let outcome = sweep.bench.run(&ports, &sweep.mutation);
            // A file that has aged enough to be cached is read less often.
            let Some(failed) = ports.first_failure() else { continue };
            let verdict = match (failing, outcome) {
                (Failing::FromChange(_), outcome) => sweep.after_a_stop(outcome.is_ok()),
                (_, Ok(reply)) => sweep.after_a_success(&failed, &reply),
                (_, Err(error)) => sweep.after_an_error(&failed, &error),
            };
            problems.extend(
                verdict.err().map(|why| format!("{format} {failing:?}, {}: {why}", failed.description)),
            );
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

struct Sweep {
    bench: Bench,
    mutation: Action,
    old: World,
    new: World,
    /// Those that the mutation gives when nothing fails.
    warnings: Vec<Value>,
}

impl Sweep {
    /// The error names its cause, and all is as before without any further call.
    fn after_an_error(&self, failed: &Operation, error: &Error) -> Verdict {
        let now = self.bench.world();
        now.disk.matches(&self.old.disk)?;
        require(now.keychain == self.old.keychain, "the keychain changed")?;
        require(!self.bench.shop.has_journals(), "a journal is left")?;
        let names_cause = failed.failure.as_ref().is_some_and(|cause| error.message().contains(cause));
        // A file that cannot be read drops out of its folder's revision.
        let is_conflict = error.code() == Code::RevisionConflict && !failed.is_change;
        require(names_cause || is_conflict, &format!("the error is unclear: {}", error.message()))
    }

    /// The change is whole. Only a warning excuses leaving alone what could not be read.
    fn after_a_success(&mut self, failed: &Operation, reply: &Value) -> Verdict {
        self.recover();
        let now = self.bench.world();
        let is_excused =
            !failed.is_change && warnings(reply).iter().any(|said| !self.warnings.contains(said));
        let dev = format!("shop/{}", self.bench.shop.named("environments/dev.x"));
        if !is_excused {
            now.disk.matches(&self.new.disk)?;
        }
        // The secret belongs with its environment, also if that was left alone.
        let has_stayed = is_excused && now.disk.files.get(&dev) == self.old.disk.files.get(&dev);
        keeps(&now, if has_stayed { &self.old } else { &self.new })
    }

    /// The next call finds the change whole if it was acknowledged. If not, it finds no part of it,
    /// and making it again works and leaves nothing behind.
    fn after_a_stop(&mut self, was_acknowledged: bool) -> Verdict {
        self.recover();
        require(!self.bench.shop.has_journals(), "a journal is left")?;
        if !was_acknowledged {
            let now = self.bench.world();
            keeps(&now, &self.old)?;
            now.disk.without_leftovers().matches(&self.old.disk)?;
            let healthy = self.bench.ports(Failing::Nothing);
            self.bench
                .run(&healthy, &self.mutation)
                .map_err(|error| format!("again: {}", error.message()))?;
            let state = tree(&self.bench.shop.sandbox.state());
            require(state.keys().all(|path| path.starts_with("changes/")), "the state folder has leftovers")?;
        }
        let now = self.bench.world();
        now.disk.matches(&self.new.disk)?;
        keeps(&now, &self.new)
    }

    /// Reads the collection with one server after another. Each is itself stopped, a change later
    /// than the one before, until one gets through.
    fn recover(&mut self) {
        let read = action(Bruno::list_items, json!({"collectionRoot": self.bench.subject}));
        for change in 0.. {
            if !self.bench.shop.has_journals() {
                return;
            }
            let ports = self.bench.ports(Failing::FromChange(change));
            // The collection may be gone, and rightly so.
            drop(self.bench.run(&ports, &read));
            if ports.first_failure().is_none() {
                return;
            }
        }
    }
}

/// A spare copy in the keychain or the trash is no loss.
fn keeps(now: &World, expected: &World) -> Verdict {
    require(
        expected.keychain.iter().all(|(key, value)| now.keychain.get(key) == Some(value)),
        "a secret is lost",
    )?;
    require(expected.trash.is_subset(&now.trash), "the trash lacks a file")
}

fn warnings(reply: &Value) -> Vec<Value> {
    ["warnings", "uncertain"].iter().filter_map(|list| reply[list].as_array()).flatten().cloned().collect()
}

fn require(holds: bool, otherwise: &str) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}
