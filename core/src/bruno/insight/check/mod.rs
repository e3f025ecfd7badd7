//! Finding what is wrong with a collection, without running it.

mod file;
mod problem;
mod variables;

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

pub use problem::{Problem, Report, Severity};

use super::tree::all_paths;
use crate::bruno::Bruno;
use crate::bruno::collection::Collection;
use crate::bruno::collection::page::Paging;
use crate::revision::Revision;
use crate::{Call, Code, Error, Location, RelPath, Result};
use problem::{Kind, Pending, Spot};
use variables::{Context, Tally};

/// Finding a line parses the file, so only this many problems of one file get theirs.
const MOST_LOCATED: usize = 500;

/// The input of `check_collection`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CheckCollection {
    collection_root: String,
    /// Default: a variable in any environment counts as defined.
    environment: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

impl Bruno {
    /// A page of the collection's problems, the gravest first.
    pub fn check_collection(&self, _call: &Call, input: CheckCollection) -> Result<Value> {
        let collection = self.collection(&input.collection_root)?;
        let mut report = self.check(&collection, &RelPath::default(), input.environment.as_deref(), &[])?;
        report.problems.sort_by_key(|problem| problem.severity);
        // Problems also depend on the keychain and on other files than the collection's own.
        let state = Revision::of_parts(report.problems.iter().map(|problem| json!(problem).to_string()));
        let asked = json!([input.collection_root, input.environment]).to_string();
        let mut page = input.paging.page(state, &asked, &report.problems, |problem| json!(problem))?;
        page.insert("counts".into(), report.counts());
        page.insert("files".into(), report.files.into());
        page.extend((!report.warnings.is_empty()).then(|| ("warnings".to_owned(), report.warnings.into())));
        Ok(page.into())
    }

    /// The same check for a person at a terminal, who needs no allowed roots. The absolute `path`
    /// is a collection or something in one, and `given` are the variables that come with each run.
    pub fn check_path(&self, path: &Path, environment: Option<&str>, given: &[String]) -> Result<Report> {
        let storage = &*self.ports.storage;
        let path = storage.canonicalize(path)?;
        let not_found = |why: &str| {
            let hint = "Give a folder that holds opencollection.yml or bruno.json, or a path inside one.";
            Error::new(Code::NotFound, format!("{} {why}.", path.display()), hint)
        };
        let top = path.ancestors().last().unwrap_or(&path);
        let below_top = RelPath::between(top, &path).ok_or_else(|| not_found("is not valid Unicode"))?;
        let target = Location::trusted(top).join(below_top);
        storage.metadata(&target)?.ok_or_else(|| not_found("does not exist"))?;
        let mut upwards = std::iter::successors(Some(target.clone()), Location::parent);
        let collection = upwards.find_map(|folder| Collection::detect(storage, &folder).transpose());
        let collection = collection.ok_or_else(|| not_found("is not in a collection"))??;
        self.writer.settle(&collection.location)?;
        let report = self.check(
            &collection,
            &target.below(&collection.location).unwrap_or_default(),
            environment,
            given,
        )?;
        if report.files == 0 && report.problems.is_empty() {
            return Err(not_found("is nothing that Bruno reads in its collection").with_hint(
                "Bruno skips files of the other format, node_modules, and what the collection's ignore list names.",
            ));
        }
        Ok(report)
    }

    /// Reads all of the collection, and reports on the file or folder `part`.
    fn check(
        &self,
        collection: &Collection,
        part: &RelPath,
        environment: Option<&str>,
        given: &[String],
    ) -> Result<Report> {
        let snapshot = self.snapshot(collection)?;
        let context = Context::read(self, collection, &snapshot, environment, given)?;
        let paths = all_paths(collection, &snapshot);
        let gathered = Mutex::new((Vec::new(), Tally::default()));
        self.parse_each(collection, &paths, |_, path, parsed| {
            let (problems, tally) = match parsed {
                Ok(parsed) => (self.check_file(collection, path, &parsed), context.tally(path, &parsed)),
                Err(error) => {
                    let contents = self.ports.storage.read(&collection.at(path), self.settings.file_limit);
                    let tally = contents.ok().flatten().map(|contents| Tally::of_unparsed(&contents.bytes));
                    (vec![Pending::unreadable(path, &error)], tally.unwrap_or_default())
                }
            };
            let mut gathered = gathered.lock().unwrap_or_else(PoisonError::into_inner);
            gathered.0.extend(problems);
            gathered.1.absorb(tally);
        });
        let (mut pending, tally) = gathered.into_inner().unwrap_or_else(PoisonError::into_inner);
        let closed = snapshot.items.iter().filter(|item| item.file().is_none());
        pending.extend(closed.filter_map(|item| Some(Pending::unreadable(item.path(), item.error()?))));
        pending.extend(context.conclude(tally));
        let mut warnings = collection.warnings();
        match context.secrets_without_value(self) {
            Ok(problems) => pending.extend(problems),
            Err(error) => warnings.push(format!("Secrets were not checked for values. {}", error.message())),
        }
        pending.retain(|problem| problem.path.below(part).is_some());
        let files = paths.iter().filter(|path| path.below(part).is_some()).count();
        let problems = self.locate(collection, pending);
        Ok(Report { root: collection.location.absolute(), files, problems, warnings })
    }

    /// Gives each problem its line, and orders them by file and line.
    fn locate(&self, collection: &Collection, mut pending: Vec<Pending>) -> Vec<Problem> {
        pending.sort_by(|a, b| a.path.cmp(&b.path));
        let mut problems = Vec::with_capacity(pending.len());
        for of_file in pending.chunk_by(|a, b| a.path == b.path) {
            let parsed =
                std::cell::LazyCell::new(|| self.parsed_at(collection, &of_file[0].path).ok().flatten());
            problems.extend(of_file.iter().enumerate().map(|(index, pending)| {
                pending.at_line(match &pending.spot {
                    Spot::Line(line) => *line,
                    Spot::Text { pointer, offset } => {
                        let parsed = parsed.as_ref().filter(|_| index < MOST_LOCATED);
                        parsed.map_or(1, |parsed| parsed.line(collection.format, pointer, *offset))
                    }
                })
            }));
        }
        problems.sort_by(|a, b| a.order().cmp(&b.order()));
        problems.dedup();
        problems
    }
}

impl Pending {
    fn unreadable(path: &RelPath, error: &Error) -> Self {
        let line = error.to_json()["line"].as_u64().and_then(|line| usize::try_from(line).ok());
        let message = error.message();
        let message =
            message.strip_prefix(path.as_str()).map_or(message.to_owned(), |rest| format!("The file{rest}"));
        Self::new(Kind::ParseError, path, Spot::Line(line.unwrap_or(1)), message)
    }
}
