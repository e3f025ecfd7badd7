//! A run as a whole: its results set against what it was meant to send.

use std::collections::{BTreeMap, BTreeSet};

use super::history::Outcome;
use super::redaction::Redacted;
use super::verdict::{self, Entry, Verdict};
use crate::RelPath;
use crate::text::listing::some_of;

/// What was known before the run.
#[derive(Default)]
pub(super) struct Expected {
    pub(super) first: Vec<RelPath>,
    pub(super) targets: Vec<RelPath>,
    pub(super) skipped: Vec<(RelPath, String)>,
    pub(super) unreadable: Vec<(RelPath, String)>,
    /// For each request that was given the user's token, what to do if the server refuses it.
    pub(super) login_remedies: BTreeMap<String, String>,
    pub(super) warnings: Vec<String>,
}

/// Judges the results. A request that a script called is no target, so it gets a warning and no entry.
pub(super) fn outcome(result: Redacted, output: String, expected: &Expected) -> Outcome {
    let mut outcome = Outcome {
        failure: result.failure,
        was_stopped: result.stray_stop.is_some(),
        warnings: result.stray_stop.into_iter().chain(result.warnings).collect(),
        variables_set: result.variables_set,
        variables_recalled: result.variables_recalled,
        output,
        report_bytes: result.report_bytes,
        ..Outcome::default()
    };
    let mut calls = BTreeMap::new();
    for mut request in result.requests {
        let caller = request.called_by.take();
        outcome.was_steered |= request.steers && caller.is_none();
        let entry = verdict::judge(request);
        match caller {
            None => outcome.entries.push(entry),
            Some(caller) if entry.verdict != Verdict::Passed => {
                let (path, why) = (&entry.relative_path, entry.messages().join("; "));
                let warning =
                    format!("{path}, which {caller} called with bru.runRequest, did not pass: {why}");
                calls.entry(entry.relative_path).or_insert(warning);
            }
            Some(_) => {}
        }
    }
    outcome.warnings.extend(calls.into_values());

    for (name, path) in result.broken_bodies {
        let name = format!("{{{{{name}}}}}");
        if !expected.warnings.iter().any(|known| known.contains(&name) && known.contains("JSON")) {
            outcome.warnings.push(format!(
                "{name} has a quote, a backslash or a line break, which made the JSON body of {path} invalid. So \
                 it went out as one quoted string. Set the body from a script, or escape the value."
            ));
        }
    }
    outcome
}

impl Expected {
    /// Adds the targets that have no result, and the warnings.
    pub(super) fn conclude(self, outcome: &mut Outcome) {
        let targets: BTreeSet<&str> = self.targets.iter().map(RelPath::as_str).collect();
        let is_target = |entry: &Entry| targets.contains(entry.relative_path.as_str());
        let is_first = |entry: &Entry| self.first.iter().any(|path| path.as_str() == entry.relative_path);
        let entries = &outcome.entries;
        outcome.has_run = entries
            .iter()
            .any(|entry| entry.verdict != Verdict::Skipped && (is_target(entry) || !is_first(entry)));
        outcome.single = entries.iter().rposition(is_target).filter(|_| targets.len() == 1);

        let mut unsent = self.unreached(outcome);
        unsent.extend(self.unreadable.iter().map(|(path, why)| Entry::unsent(path, Verdict::Error, why)));
        unsent.extend(self.skipped.iter().map(|(path, why)| Entry::unsent(path, Verdict::Skipped, why)));
        outcome.entries.append(&mut unsent);

        // What happened comes before what was foreseen, since a reply has room for only some warnings.
        if !outcome.has_run && outcome.failure.is_none() {
            let warning =
                "Nothing ran, so the run has not passed. Check the target, the filters and any data file.";
            outcome.warnings.insert(0, warning.to_owned());
        }
        let entries = outcome.entries.iter();
        let overlooked =
            Vec::from_iter(entries.filter_map(|it| Some((it.relative_path.as_str(), it.overlooked_end()?))));
        let overlooked = overlooked.iter().map(|(path, warning)| (*path, warning.as_str()));
        outcome.warnings.extend(by_reason("The checks passed for", overlooked));
        outcome.warnings.extend(self.refused_logins(&outcome.entries));
        outcome.warnings.extend(skip_warnings(&outcome.entries));
        outcome.warnings.extend(self.warnings);
    }

    /// A server may revoke a token before its time.
    fn refused_logins(&self, entries: &[Entry]) -> Vec<String> {
        const GRPC_UNAUTHENTICATED: u64 = 16;
        let mut refused = Vec::new();
        for entry in entries.iter().filter(|entry| entry.verdict != Verdict::Passed) {
            if let Some(remedy) = self.login_remedies.get(&entry.relative_path)
                && entry.response.as_ref().is_some_and(|it| matches!(it.status, 401 | GRPC_UNAUTHENTICATED))
            {
                refused.push((entry.relative_path.as_str(), remedy.as_str()));
            }
        }
        by_reason("The server refused the user's stored login for", refused.into_iter())
    }

    /// The targets that a run which reached its end has no result for, in each iteration that it began.
    fn unreached(&self, outcome: &Outcome) -> Vec<Entry> {
        if outcome.failure.is_some() {
            return Vec::new();
        }
        let (verdict, reason) = if outcome.was_steered || outcome.entries.is_empty() {
            (Verdict::Skipped, "bru did not get to it: a script went past it, or the run ended first.")
        } else {
            (Verdict::Error, "bru left it out, and no script told it to. Its output may say why.")
        };
        let entries = &outcome.entries;
        let reported: BTreeSet<_> =
            entries.iter().map(|entry| (entry.iteration, entry.relative_path.as_str())).collect();
        let mut iterations: BTreeSet<_> = entries.iter().map(|entry| entry.iteration).collect();
        if iterations.is_empty() {
            iterations.insert(None);
        }
        let mut unreached = Vec::new();
        for iteration in iterations {
            for path in self.targets.iter().filter(|path| !reported.contains(&(iteration, path.as_str()))) {
                unreached.push(Entry { iteration, ..Entry::unsent(path, verdict, reason) });
            }
        }
        unreached
    }
}

/// One warning for each reason, with the first requests that it applies to.
fn skip_warnings(entries: &[Entry]) -> Vec<String> {
    let skipped = entries.iter().filter(|entry| entry.verdict == Verdict::Skipped);
    by_reason(
        "Skipped",
        skipped.map(|entry| (entry.relative_path.as_str(), entry.reason.as_deref().unwrap_or_default())),
    )
}

/// Sentences of the form "`verb` paths: reason", one for each reason.
pub(super) fn by_reason<'a>(verb: &str, paths: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<String> {
    const NAMED: usize = 3;
    let mut groups = BTreeMap::<&str, BTreeSet<&str>>::new();
    for (path, reason) in paths {
        groups.entry(reason).or_default().insert(path);
    }
    let sentence = |(reason, paths): (&str, BTreeSet<&str>)| {
        format!("{verb} {}: {reason}", some_of(paths.into_iter().map(str::to_owned), NAMED))
    };
    groups.into_iter().map(sentence).collect()
}
