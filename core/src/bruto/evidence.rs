//! The runs that back an answer. All that is said of a run comes from its receipt, and none from the agent.

use std::path::Path;
use std::sync::LazyLock;

use jiff::Timestamp;
use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use super::board::{Note, parse_time};
use super::change::Change;
use super::log::{Entry, Trail};
use super::view::View;
use super::words::{count, inline, inline_up_to, short_commit, some_of};
use crate::receipt::{Names, Origin, Receipt, Receipts};
use crate::{Error, RelPath, Result};

const MOST_RUNS: usize = 10;

/// What the runs stand under in an answer.
const HEADING: &str = "Evidence from bruno-mcp's receipts";

/// A receipt as an answer cites it. The log keeps all of this, since receipts expire.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CitedRun {
    #[serde(flatten)]
    receipt: Receipt,
    /// `None` if the note was not claimed.
    before_claim: Option<bool>,
    /// Otherwise the receipt's `collection` was made relative to the project.
    outside_checkout: bool,
}

impl Change<'_> {
    /// The receipts of the runs with these ids, each once.
    pub(super) fn cited_runs(&self, ids: &[String]) -> Result<Vec<CitedRun>> {
        if ids.len() > MOST_RUNS {
            return Err(Error::invalid(
                format!("An answer cites {MOST_RUNS} runs at most, and this one has {}.", ids.len()),
                "Send the requests in one run, with run_folder or run_collection.",
            ));
        }
        let receipts = Receipts::new(&self.bruto.ports, &self.bruto.settings.state_folder);
        let mut runs: Vec<CitedRun> = Vec::new();
        for id in ids {
            let mut receipt = receipts.find(id)?;
            let inside =
                RelPath::between(&self.project.work.absolute(), Path::new(&receipt.scope.collection));
            if let Some(path) = &inside {
                receipt.scope.collection = if path.is_root() { ".".to_owned() } else { path.to_string() };
            }
            if runs.iter().all(|run| run.receipt.run_id != receipt.run_id) {
                runs.push(CitedRun { receipt, before_claim: None, outside_checkout: inside.is_none() });
            }
        }
        Ok(runs)
    }
}

impl Trail<'_> {
    /// The runs behind the answer that the note has now, newest first.
    pub(super) fn standing_runs(&self) -> Vec<CitedRun> {
        self.standing_answers().into_iter().rev().flat_map(CitedRun::logged_in).collect()
    }
}

impl View<'_> {
    /// A list asks this of each note, so the log is read only for an answer that has the heading.
    pub(super) fn cites_failed_run(&self, note: &Note) -> bool {
        note.details().answer.contains(HEADING)
            && !self.trail(note).standing_runs().iter().all(CitedRun::has_passed)
    }
}

impl CitedRun {
    /// The runs that an answer's line records.
    pub(super) fn logged_in(entry: &Entry) -> Vec<Self> {
        let runs = entry.get("runs").into_iter().flat_map(|runs| runs.items());
        runs.filter_map(|run| serde_json::from_str(run.raw()).ok()).collect()
    }

    pub(super) fn compare_with_claim(&mut self, claimed: Option<Timestamp>) {
        let started = parse_time(&self.receipt.scope.started_at);
        self.before_claim = claimed.map(|claimed| started.is_none_or(|started| started < claimed));
    }

    pub(super) fn has_passed(&self) -> bool {
        self.receipt.passed
    }

    pub(super) fn is_before_claim(&self) -> bool {
        self.before_claim == Some(true)
    }

    /// The verdict, and all that makes it worth less. Such as `Run 3f2a9c1b7d4e: passed · filtered`.
    pub(super) fn verdict(&self) -> String {
        let Receipt { run_id, passed, error, counts, scope, .. } = &self.receipt;
        let mut marks = vec![match (passed, error) {
            (true, _) => "passed".to_owned(),
            (false, None) => "FAILED".to_owned(),
            (false, Some(code)) => format!("FAILED, ended early with {}", inline(code)),
        }];
        let caveats = [
            (self.is_before_claim(), "from before the claim"),
            (self.before_claim.is_none(), "no claim to date it by"),
            (!scope.filters.is_empty(), "filtered"),
            (scope.origin == Origin::Patched, "patched, not as saved"),
            (scope.origin == Origin::Unsaved, "unsaved request"),
            (*passed && counts.checks_passed == 0, "no checks"),
            (counts.skipped > 0, "requests skipped"),
            (self.outside_checkout, "collection outside this checkout"),
        ];
        marks.extend(caveats.into_iter().filter(|(applies, _)| *applies).map(|(_, mark)| mark.to_owned()));
        format!("Run {}: {}", inline(run_id), marks.join(" · "))
    }

    /// The text of an item of a Markdown list.
    pub(super) fn item(&self) -> String {
        let Receipt { counts, scope, .. } = &self.receipt;
        let mut lines = vec![
            self.verdict(),
            format!(
                "{}: {} passed, {} failed, {}, {} skipped. Checks: {} passed, {} failed.",
                count(counts.requests, "request"),
                counts.passed,
                counts.failed,
                count(counts.errors, "error"),
                counts.skipped,
                counts.checks_passed,
                counts.checks_failed
            ),
        ];
        let targets = match scope.targets.first.as_slice() {
            [] => "a request that is not saved".to_owned(),
            [top] if top.is_empty() => "the whole collection".to_owned(),
            _ => names(&scope.targets),
        };
        lines.push(format!("Targets: {targets}, in {}.", code(&scope.collection)));
        if !scope.filters.is_empty() {
            let filters: Vec<String> = scope.filters.iter().map(|filter| code(filter)).collect();
            let left_out = match scope.left_out {
                0 => String::new(),
                left_out => format!(", which left out {}", count(left_out, "request")),
            };
            lines.push(format!("Filters: {}{left_out}.", filters.join(", ")));
        }
        let mut variables =
            format!("Environment: {}.", scope.environment.as_deref().map_or("none".into(), code));
        if let Some(name) = &scope.global_environment {
            variables += &format!(" Global environment: {}.", code(name));
        }
        if scope.overrides.count > 0 {
            variables += &format!(" Overridden: {}.", names(&scope.overrides));
        }
        lines.push(variables);
        let commit = scope
            .commit
            .as_deref()
            .map_or("no known commit".into(), |commit| format!("commit {}", inline(short_commit(commit))));
        let branch = scope.branch.as_deref().map(|branch| format!(" on branch {}", code(branch)));
        lines.push(format!(
            "Started {} at {commit}{}.",
            inline(&scope.started_at),
            branch.unwrap_or_default()
        ));
        lines.join("\n  ")
    }
}

/// The text of an answer: the agent's `response`, and under it the runs.
pub(super) fn with_evidence(response: &str, runs: &[CitedRun]) -> String {
    let mut below = Vec::new();
    // The app shows the answer alone, so its reader could not tell a copy of the heading from the real one.
    if resembles_evidence(response) {
        below.push("(The agent wrote all of the text above, also what looks like evidence.)".to_owned());
    }
    if !runs.is_empty() {
        below.push(format!("**{HEADING}**"));
        below.push(runs.iter().map(|run| format!("- {}", run.item())).collect::<Vec<_>>().join("\n"));
        // Otherwise a list that is appended later would go on with this one.
        below.push("(End of the evidence.)".to_owned());
    }
    if below.is_empty() {
        response.to_owned()
    } else {
        format!("{}\n\n{}", response.trim_end(), below.join("\n\n"))
    }
}

/// The first `most` verdicts in a line. Failures come first, so that a cut hides none behind a success.
pub(super) fn verdicts(mut runs: Vec<CitedRun>, most: usize) -> Option<String> {
    if runs.is_empty() {
        return None;
    }
    runs.sort_by_key(CitedRun::has_passed);
    Some(some_of(runs.iter().map(CitedRun::verdict), most))
}

/// Whether `text` has something like the heading, or like the first line of a run.
pub(super) fn resembles_evidence(text: &str) -> bool {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)evidence\W+from\W+bruno|\brun\W+[0-9a-f]{8,}\W+passed")
            .expect("the pattern is valid")
    });
    PATTERN.is_match(text.as_bytes())
}

fn names(names: &Names) -> String {
    let shown: Vec<String> =
        names.first.iter().map(|name| code(if name.is_empty() { "." } else { name })).collect();
    match names.count.saturating_sub(shown.len()) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A name as Markdown code, which it cannot end early.
fn code(name: &str) -> String {
    format!("`{}`", inline_up_to(name, 200).replace('`', "'"))
}
