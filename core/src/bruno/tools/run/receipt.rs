//! The receipt of a run, which an answer on a Bruto board can cite.

use serde_json::json;

use super::draft;
use super::history::Outcome;
use super::reply::Summary;
use super::selection::Selection;
use super::{Options, Runner};
use crate::RelPath;
use crate::receipt::{Counts, Names, Origin, Receipt, Scope};
use crate::text::lines::clip;
use crate::text::listing::some_of;

/// What a run is of. The commit is read now, because the checkout can move on while the run lasts.
pub(super) fn scope(
    selection: &Selection<'_>,
    options: &Options,
    environment: Option<&str>,
    started_at: &str,
) -> Scope {
    let collection = &selection.reader.collection.location;
    let head = selection.reader.store.head(collection);
    let (origin, targets) = match selection.draft.as_ref().map(|draft| &draft.origin) {
        None | Some(draft::Origin::Saved) => (Origin::Saved, selection.named.as_slice()),
        Some(draft::Origin::Patched { source, .. }) => (Origin::Patched, std::slice::from_ref(source)),
        // Its name comes from its URL.
        Some(draft::Origin::Unsaved) => (Origin::Unsaved, &[][..]),
    };
    let overrides = Vec::from_iter(options.runtime_overrides.iter().flatten().map(|(name, _)| name.as_str()));
    Scope {
        started_at: started_at.to_owned(),
        collection: collection.absolute().to_string_lossy().into_owned(),
        targets: Names::of(targets.iter().map(RelPath::as_str)),
        origin,
        filters: filters(selection, options),
        left_out: selection.filtered,
        environment: environment.map(str::to_owned),
        global_environment: options.global_environment.clone(),
        overrides: Names::of(overrides.into_iter()),
        commit: head.commit,
        branch: head.branch,
    }
}

fn filters(selection: &Selection<'_>, options: &Options) -> Vec<String> {
    let lists = [
        ("includeTags", options.include_tags.clone().unwrap_or_default()),
        ("excludeTags", options.exclude_tags.clone().unwrap_or_default()),
        ("methods", options.methods()),
    ];
    let mut filters = Vec::new();
    for (option, words) in lists.iter().filter(|(_, words)| !words.is_empty()) {
        filters
            .push(format!("{option} {}", some_of(words.iter().map(|word| clip(word, 100).to_owned()), 10)));
    }
    if options.tests_only == Some(true) {
        filters.push("testsOnly".to_owned());
    }
    if matches!(selection.folder, Some((_, false))) {
        filters.push("without subfolders".to_owned());
    }
    filters
}

/// Stores the receipt of a run that has ended. If that fails, the run gets a warning.
pub(super) fn write(runner: &Runner, run_id: &str, scope: Scope, outcome: &mut Outcome) {
    let Summary { requests, verdicts, checks_passed, checks_failed, .. } = Summary::new(outcome);
    let counts = Counts {
        requests,
        passed: verdicts.passed,
        failed: verdicts.failed,
        errors: verdicts.errors,
        skipped: verdicts.skipped,
        checks_passed,
        checks_failed,
    };
    let error =
        outcome.failure.as_ref().and_then(|failure| json!(failure.code()).as_str().map(str::to_owned));
    let receipt = Receipt::new(run_id.to_owned(), outcome.has_passed(), error, counts, scope);
    if let Err(error) = runner.store.receipts().add(&receipt) {
        outcome
            .warnings
            .push(format!("The run has no receipt, so no answer can cite it: {}", error.message()));
    }
}
