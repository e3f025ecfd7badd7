//! The running and the recent runs. Everything in them is already redacted.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use serde::Serialize;

use super::draft::Origin;
use super::verdict::{Entry, Verdict};
use crate::ports::bru::{BodyBytes, Finish};
use crate::ports::storage::Limit;
use crate::sync::lock;
use crate::text::lines::clip;
use crate::{Caller, Code, Error, RelPath, Result};

const MOST_RUNS: usize = 20;
/// The most bytes in the reports and outputs of the kept runs, and again in the exact bytes of their
/// responses. The newest is kept in any case.
const MOST_BYTES: usize = 32 << 20;
/// The most finished requests that one run lists by name.
const MOST_FINISHED: usize = 10_000;

/// The runs, the one that started last first.
#[derive(Default)]
pub(super) struct History(Mutex<VecDeque<Arc<Record>>>);

pub(super) struct Record {
    pub(super) id: String,
    /// Greater than that of every kept run that started earlier.
    number: u64,
    pub(super) about: About,
    /// How many requests will be sent, if that is known.
    pub(super) total: Option<u64>,
    /// How many have finished, and the first of them.
    progress: Mutex<(u64, Vec<Finished>)>,
    is_cancelled: AtomicBool,
    outcome: OnceLock<Outcome>,
}

/// What a run is of.
#[derive(Clone, Default)]
pub(super) struct About {
    pub(super) collection: PathBuf,
    /// The collection's name.
    pub(super) name: String,
    pub(super) environment: Option<String>,
    /// The requests and folders that the call named.
    pub(super) named: Vec<RelPath>,
    pub(super) origin: Origin,
    pub(super) started_at: String,
}

/// A request that has ended. It quotes nothing from the run, so it needs no redaction.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Finished {
    relative_path: RelPath,
    response: FinishedWith,
}

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
enum FinishedWith {
    Status(u16),
    Word(&'static str),
}

/// How a run ended.
#[derive(Default)]
pub(super) struct Outcome {
    /// Why the run did not reach its end. The entries are then those that had ended.
    pub(super) failure: Option<Error>,
    pub(super) entries: Vec<Entry>,
    /// Whether one of the targets, and not only a request of `runFirst`, was sent.
    pub(super) has_run: bool,
    /// Whether a host rule stopped a connection that belongs to no entry.
    pub(super) was_stopped: bool,
    /// Whether a script chose the next request or ended the run, which explains a target without a result.
    pub(super) was_steered: bool,
    /// The entry to show with its headers and body, if there was one target.
    pub(super) single: Option<usize>,
    pub(super) warnings: Vec<String>,
    /// The environment variables that scripts set in this run, and in earlier ones.
    pub(super) variables_set: Vec<String>,
    pub(super) variables_recalled: Vec<String>,
    pub(super) output: String,
    pub(super) duration: Duration,
    pub(super) report_bytes: usize,
}

/// Drop guard that marks the run as finished. Without it, a panic would leave it running for ever.
pub(super) struct RunGuard(pub(super) Arc<Record>);

impl History {
    /// Records a new run, unless too many are running.
    pub(super) fn admit(
        &self,
        id: String,
        about: About,
        total: Option<u64>,
        limit: Limit,
    ) -> Result<RunGuard> {
        let mut records = lock(&self.0);
        let running: Vec<&str> =
            records.iter().filter(|r| r.outcome().is_none()).map(|r| r.id.as_str()).collect();
        if running.len() as u64 >= limit.most {
            let message = format!(
                "{} runs are under way, which is the limit that {} sets.",
                running.len(),
                limit.setting
            );
            let hint = format!(
                "Wait for one with get_run and waitMs ({}), or run a folder in one call.",
                running.join(", ")
            );
            return Err(Error::new(Code::LimitExceeded, message, hint).with("setting", limit.setting));
        }
        let record = Arc::new(Record {
            id,
            number: records.iter().map(|record| record.number + 1).max().unwrap_or(0),
            about,
            total,
            progress: Mutex::default(),
            is_cancelled: false.into(),
            outcome: OnceLock::new(),
        });
        records.push_front(Arc::clone(&record));
        Ok(RunGuard(record))
    }

    /// Ends a run, and forgets the oldest ones that no longer fit.
    pub(super) fn finish(&self, guard: RunGuard, outcome: Outcome) -> Arc<Record> {
        let record = Arc::clone(&guard.0);
        record.outcome.get_or_init(|| outcome);
        let mut records = lock(&self.0);
        records.retain(|other| other.id != record.id);
        records.push_front(Arc::clone(&record));
        let (mut count, mut bytes, mut exact_bytes) = (0, 0, 0);
        records.retain(|record| {
            let Some(outcome) = record.outcome() else { return true };
            count += 1;
            bytes += outcome.report_bytes + outcome.output.len();
            exact_bytes += outcome.exact_bytes();
            count == 1 || count <= MOST_RUNS && bytes.max(exact_bytes) <= MOST_BYTES
        });
        record
    }

    /// The latest run of the same targets that started before `run` and has results.
    pub(super) fn before(&self, run: &Record) -> Option<Arc<Record>> {
        let is_alike = |other: &&Arc<Record>| {
            other.number < run.number
                && other.about.collection == run.about.collection
                && other.about.named == run.about.named
                && other.outcome().is_some_and(|outcome| !outcome.entries.is_empty())
        };
        lock(&self.0).iter().filter(is_alike).max_by_key(|other| other.number).cloned()
    }

    pub(super) fn find(&self, id: &str) -> Result<Arc<Record>> {
        let records = lock(&self.0);
        records.iter().find(|record| record.id == id.trim()).cloned().ok_or_else(|| {
            let known: Vec<&str> = records.iter().take(5).map(|record| record.id.as_str()).collect();
            let latest = if known.is_empty() {
                "there are none".to_owned()
            } else {
                format!("the latest are {}", known.join(", "))
            };
            Error::new(
                Code::NotFound,
                format!("There is no run {:?}.", clip(id, 100)),
                format!("This server keeps up to {MOST_RUNS} runs in memory; {latest}."),
            )
        })
    }
}

impl Record {
    pub(super) fn outcome(&self) -> Option<&Outcome> {
        self.outcome.get()
    }

    /// The outcome, for a call that cannot do without it.
    pub(super) fn ended(&self) -> Result<&Outcome> {
        self.outcome().ok_or_else(|| {
            let message = format!("The run {} has not ended.", self.id);
            Error::invalid(message, "Wait for it with get_run and waitMs.")
        })
    }

    /// Asks the run to end.
    pub(super) fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    pub(super) fn add_finished(&self, request: &RelPath, finish: Finish) {
        let response = match finish {
            Finish::Status(status) => FinishedWith::Status(status),
            Finish::Skipped => FinishedWith::Word("skipped"),
            _ => FinishedWith::Word("error"),
        };
        let (count, listed) = &mut *lock(&self.progress);
        *count += 1;
        if listed.len() < MOST_FINISHED {
            listed.push(Finished { relative_path: request.clone(), response });
        }
    }

    /// How many requests have finished, and the list of them.
    pub(super) fn progress(&self) -> (u64, Vec<Finished>) {
        lock(&self.progress).clone()
    }

    /// Reports progress if more than `reported` requests have finished, and gives their number.
    pub(super) fn report_progress(&self, caller: &dyn Caller, reported: u64) -> u64 {
        let (count, listed) = &*lock(&self.progress);
        if *count > reported
            && let Some(last) = listed.last()
        {
            let response = match last.response {
                FinishedWith::Status(status) => status.to_string(),
                FinishedWith::Word(word) => word.to_owned(),
            };
            // Scripts can repeat requests, so the total is no bound.
            let total = self.total.filter(|total| total >= count);
            caller.progress(*count, total, &format!("{}: {response}", last.relative_path));
        }
        *count
    }
}

impl Outcome {
    pub(super) fn failed(failure: Error) -> Self {
        Self { failure: Some(failure), ..Self::default() }
    }

    /// The entry at a caller's `index`, which a run of one target needs none for.
    pub(super) fn entry(&self, index: Option<usize>) -> Result<(usize, &Entry)> {
        let count = self.entries.len();
        let index = match index.or(self.single) {
            Some(index) => index,
            None if count <= 1 => 0,
            None => {
                let message = format!("The run has {count} results, so this needs an index.");
                return Err(Error::invalid(message, "Add the index of a result."));
            }
        };
        let entry = self.entries.get(index).ok_or_else(|| {
            let message = format!("There is no result {index}; the run has {count}.");
            Error::new(Code::NotFound, message, "Use the index of one of its results, which count from 0.")
        })?;
        Ok((index, entry))
    }

    fn exact_bytes(&self) -> usize {
        let mut total = 0;
        for response in self.entries.iter().filter_map(|entry| entry.response.as_ref()) {
            if let BodyBytes::Kept(bytes) = &response.bytes {
                total += bytes.len();
            }
        }
        total
    }

    pub(super) fn has_passed(&self) -> bool {
        self.failure.is_none()
            && !self.was_stopped
            && self.has_run
            && self.entries.iter().all(|entry| entry.verdict >= Verdict::Passed)
    }
}

impl Drop for RunGuard {
    fn drop(&mut self) {
        let lost = || Outcome::failed(Error::new(Code::Internal, "The run was lost.", "Run it again."));
        self.0.outcome.get_or_init(lost);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TWO: Limit = Limit { most: 2, setting: "two" };

    #[test]
    fn old_runs_go_and_running_ones_stay() {
        let history = History::default();
        let _slow = history.admit("slow".into(), About::default(), None, TWO).unwrap();
        for id in 0..=MOST_RUNS {
            history.finish(
                history.admit(id.to_string(), About::default(), None, TWO).unwrap(),
                Outcome::default(),
            );
        }
        assert!(history.find("0").is_err() && history.find("1").is_ok());

        let huge = Outcome { report_bytes: MOST_BYTES + 1, ..Outcome::default() };
        history.finish(history.admit("huge".into(), About::default(), None, TWO).unwrap(), huge);
        assert!(history.find("huge").is_ok() && history.find("20").is_err() && history.find("slow").is_ok());
    }

    #[test]
    fn a_run_that_is_lost_frees_its_place() {
        let history = History::default();
        let guards = ["a", "b"].map(|id| history.admit(id.into(), About::default(), None, TWO).unwrap());
        assert_eq!(
            history.admit("c".into(), About::default(), None, TWO).err().unwrap().code(),
            Code::LimitExceeded
        );
        drop(guards);
        assert!(history.admit("c".into(), About::default(), None, TWO).is_ok());
    }
}
