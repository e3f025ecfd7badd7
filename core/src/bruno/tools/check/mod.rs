//! Finding what is wrong with a collection, without running it.

mod file;
mod problem;
mod repeats;
mod variables;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::problem::{Kind, Located, Pending, Spot};
use self::variables::{Context, Tally};
use crate::bruno::analysis::contract::links;
use crate::bruno::format::Place;
use crate::bruno::store::{Reader, Snapshot, Store};
use crate::bruno::tools::arguments::chosen;
use crate::bruno::tools::paging::{Page, Paging};
use crate::revision::Revision;
use crate::sync::{into_inner, lock};
use crate::{Code, Error, RelPath, Result};

pub use problem::{Problem, Report, Severity};

/// A terminal gets every problem, and a suggested name for as many as one page could hold.
const MOST_SUGGESTIONS: usize = 200;

/// The input of `check_collection`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CheckCollection {
    collection_root: String,
    /// Default: any
    environment: Option<String>,
    parent_path: Option<String>,
    severity: Option<WantedSeverity>,
    /// As in byCode
    #[serde(default)]
    codes: Vec<String>,
    #[serde(flatten)]
    paging: Paging,
}

// A `Severity` as an argument. It has no doc comments, which would go into the tool's schema.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum WantedSeverity {
    Error,
    Warning,
    Info,
}

impl From<WantedSeverity> for Severity {
    fn from(wanted: WantedSeverity) -> Self {
        match wanted {
            WantedSeverity::Error => Self::Error,
            WantedSeverity::Warning => Self::Warning,
            WantedSeverity::Info => Self::Info,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CheckReply {
    #[serde(flatten)]
    page: Page<Located>,
    /// Like `by_code`, it also counts what `severity` and `codes` leave out, so that no filter hides an error.
    counts: Value,
    by_code: BTreeMap<&'static str, usize>,
    files: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

/// The outcome of a check, whose messages lack their suggestions.
struct Checked {
    report: Report,
    /// The problems of the report, in the same order.
    located: Vec<Located>,
    context: Context,
}

pub(crate) fn check_collection(store: &Store, input: CheckCollection) -> Result<CheckReply> {
    let reader = store.reader(&store.collection(&input.collection_root)?);
    let (codes, severity) =
        (chosen("codes", &input.codes, &Kind::codes())?, input.severity.map(Severity::from));
    let part = reader.folder(input.parent_path.as_deref().unwrap_or("."))?;
    let Checked { mut report, mut located, mut context } =
        check(&reader, &part, input.environment.as_deref(), &[])?;
    if report.files == 0 && !part.is_root() {
        report.warnings.push(format!("Nothing was checked: {part} is empty, is ignored or is a link."));
    }
    let mut by_code = BTreeMap::new();
    for problem in &report.problems {
        *by_code.entry(problem.code).or_default() += 1;
    }
    located.retain(|Located { problem, .. }| {
        severity.is_none_or(|wanted| problem.severity == wanted)
            && (codes.is_empty() || codes.contains(&problem.code))
    });
    located.sort_by_key(|found| found.problem.severity);
    // Problems also depend on the keychain and on other files than the collection's own.
    let state = Revision::of_parts(located.iter().map(|found| json!(found).to_string()));
    let asked = json!([input.collection_root, input.environment, part, severity, codes]).to_string();
    let page = input.paging.page(state, &asked, &located, |found| {
        let mut shown = found.clone();
        shown.problem.message.extend(found.typo.as_ref().and_then(|typo| context.suggestion(&reader, typo)));
        shown
    })?;
    Ok(CheckReply { page, counts: report.counts(), by_code, files: report.files, warnings: report.warnings })
}

pub(crate) fn check_path(
    store: &Store,
    path: &Path,
    environment: Option<&str>,
    given: &[String],
) -> Result<Report> {
    let (collection, part) = store.collection_around(path)?;
    let reader = store.reader(&collection);
    let Checked { mut report, located, mut context } = check(&reader, &part, environment, given)?;
    if report.files == 0 && report.problems.is_empty() {
        return Err(Error::new(
            Code::NotFound,
            format!("{} is nothing that Bruno reads in its collection.", collection.at(&part)),
            "Bruno skips files of the other format, node_modules, and what the collection's ignore list names.",
        ));
    }
    let pairs = report.problems.iter_mut().zip(&located);
    let with_typos = pairs.filter_map(|(problem, found)| Some((problem, found.typo.as_ref()?)));
    for (problem, typo) in with_typos.take(MOST_SUGGESTIONS) {
        problem.message.extend(context.suggestion(&reader, typo));
    }
    Ok(report)
}

/// Reads all of the collection, and reports on the file or folder `part`.
fn check(
    reader: &Reader<'_>,
    part: &RelPath,
    environment: Option<&str>,
    given: &[String],
) -> Result<Checked> {
    let (store, collection, snapshot) = (reader.store, &reader.collection, reader.snapshot()?);
    let mut warnings = collection.warnings.clone();
    warnings.extend(snapshot.warning());
    let context = Context::read(reader, &snapshot, environment, given, &mut warnings)?;
    let paths = snapshot.paths();
    let gathered = Mutex::new((Vec::new(), Tally::default()));
    reader.read_each(&paths, |index, bytes| {
        let (path, unparsed) = (paths[index], bytes.as_ref().ok().copied().unwrap_or_default());
        let (problems, tally) = match bytes.and_then(|bytes| collection.parse(path, bytes)) {
            Ok(parsed) => (file::problems(store, collection, path, &parsed), context.tally(path, &parsed)),
            Err(error) => (vec![Pending::unreadable(path, &error)], Tally::of_unparsed(unparsed)),
        };
        let mut gathered = lock(&gathered);
        gathered.0.extend(problems);
        gathered.1.absorb(tally);
    });
    let (mut pending, tally) = into_inner(gathered);
    let closed = snapshot.items.iter().filter(|item| item.file().is_none());
    pending.extend(closed.filter_map(|item| Some(Pending::unreadable(item.path(), item.error()?))));
    pending.extend(context.conclude(reader, tally));
    match context.secrets_without_value(store) {
        Ok(problems) => pending.extend(problems),
        Err(error) => warnings.push(format!("Secrets were not checked for values. {}", error.message())),
    }
    pending.retain(|problem| problem.path.below(part).is_some());
    drop_usual_in_imports(reader, &snapshot, &mut pending);
    let files = paths.iter().filter(|path| path.below(part).is_some()).count();
    // Only now, so that a part reports a variable whose first use lies outside it.
    let located = repeats::merge(locate(reader, pending));
    let problems = located.iter().map(|found| found.problem.clone()).collect();
    Ok(Checked {
        report: Report { root: collection.location.absolute(), files, problems, warnings },
        located,
        context,
    })
}

fn drop_usual_in_imports(reader: &Reader<'_>, snapshot: &Snapshot, pending: &mut Vec<Pending>) {
    if pending.iter().any(|problem| problem.is_usual_in_imports)
        && let Ok(record) = reader.lock(snapshot)
    {
        let requests = snapshot.listed();
        let owned = links::owners(&record, &requests).into_iter().zip(&requests);
        let imported: HashSet<&RelPath> = owned.filter_map(|(owner, it)| owner.and(Some(it.path))).collect();
        pending.retain(|problem| !(problem.is_usual_in_imports && imported.contains(&problem.path)));
    }
}

/// Gives each problem its line, and orders them by file and line.
fn locate(reader: &Reader<'_>, mut pending: Vec<Pending>) -> Vec<Located> {
    pending.sort_by(|a, b| a.path.cmp(&b.path));
    let files: Vec<&[Pending]> = pending.chunk_by(|a, b| a.path == b.path).collect();
    let paths: Vec<&RelPath> = files.iter().map(|of_file| &of_file[0].path).collect();
    let lines: Vec<OnceLock<Vec<usize>>> = files.iter().map(|_| OnceLock::new()).collect();
    reader.parse_each(&paths, |index, parsed| {
        let places = files[index].iter().filter_map(|pending| match &pending.spot {
            Spot::Line(_) => None,
            Spot::Text { pointer, offset } => Some(Place::new(pointer, *offset)),
        });
        if let Ok(parsed) = parsed {
            lines[index].get_or_init(|| parsed.lines(&places.collect::<Vec<_>>()));
        }
    });
    let mut problems = Vec::with_capacity(pending.len());
    for (of_file, lines) in files.into_iter().zip(lines) {
        let mut lines = lines.into_inner().unwrap_or_default().into_iter();
        for pending in of_file {
            let line = match pending.spot {
                Spot::Line(line) => line,
                Spot::Text { .. } => lines.next().unwrap_or(1),
            };
            problems.push(pending.at_line(line));
        }
    }
    problems.sort_by(|a, b| a.problem.order().cmp(&b.problem.order()));
    problems.dedup_by(|a, b| a.problem == b.problem);
    problems
}
