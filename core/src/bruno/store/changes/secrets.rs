//! Keeping secrets out of the records of changes.
//!
//! No value is copied from the keychain, but a file may have held the same text.

use std::collections::HashSet;

use aho_corasick::AhoCorasick;

use super::{Body, Summary};
use crate::bruno::analysis::credentials::redact::{Hidden, Redactor};
use crate::bruno::analysis::variables::placeholders;
use crate::bruno::store::lost_text::credentials;
use crate::bruno::store::{Collection, Store, names};
use crate::sync::threads;
use crate::write::Written;
use crate::write::inverse::{Removed, RemovedEntry};
use crate::{Error, Location, Result};

pub(super) const HOLDS_A_SECRET: &str = "That would put the plain text of a secret back in a file.";

/// A shorter value is in most files by chance, as `1` is in `seq: 1`.
const SHORTEST_VALUE: usize = 4;
/// The same for the records of other collections, which a word such as `test` must not cost their undo.
const SHORTEST_ELSEWHERE: usize = 8;
/// A line of a value that is this long tells enough by itself.
const SHORTEST_LINE: usize = 16;

/// Finds some values in a record, however they are spelled.
pub(super) struct Finder(Redactor);

impl Finder {
    pub(super) fn new<'v>(values: impl IntoIterator<Item = &'v String>) -> Result<Self> {
        let mut hidden = Hidden::default();
        for value in values.into_iter().filter(|value| value.len() >= SHORTEST_VALUE) {
            hidden.add_secret(value);
            value.lines().filter(|line| line.len() >= SHORTEST_LINE).for_each(|line| hidden.add_secret(line));
        }
        Redactor::new(&hidden).map(Self)
    }

    pub(super) fn is_in(&self, body: &Body) -> bool {
        body.files.texts().any(|text| self.0.text(&text) != text)
    }
}

/// The signs that a change took a secret out of a file.
#[derive(Default)]
struct Signs {
    /// A line that it removed has what looks like a credential.
    loses_credential: bool,
    /// The variables that it put where other text was.
    new_variables: Vec<String>,
}

impl Store {
    /// Takes the body out of every record that holds a value which `owner` has `stored` in the keychain, and out
    /// of its own that hold the plain texts which those `replaced`.
    pub(super) fn erase_from_records(
        &self,
        owner: &Collection,
        stored: &[String],
        replaced: &[String],
    ) -> Result<()> {
        if stored.is_empty() {
            return Ok(());
        }
        let own = Finder::new(stored.iter().chain(replaced))?;
        let elsewhere = Finder::new(stored.iter().filter(|value| value.len() >= SHORTEST_ELSEWHERE))?;
        let (folder, mut failure) = (owner.location.absolute(), None::<Error>);
        for file in self.all_records()? {
            let summary = self.read_line::<Summary>(&file, 0);
            let is_clean = summary.as_ref().is_ok_and(|summary| {
                let finder = if summary.folders.contains(&folder) { &own } else { &elsewhere };
                summary.refusal.is_some() || self.read_line(&file, 1).is_ok_and(|body| !finder.is_in(&body))
            });
            if is_clean {
                continue;
            }
            match (self.ports.storage.remove(&file.at(self)), summary) {
                (Ok(()), Ok(summary)) => {
                    // The summary only lets an undo say why it is refused.
                    let summary = Summary { refusal: Some(HOLDS_A_SECRET.to_owned()), ..summary };
                    let _: Result<u64> = self.write_record(file.nanoseconds, &summary, None);
                }
                (Err(error), _) if self.metadata(&file.at(self))?.is_some() => failure = Some(error.into()),
                _ => {}
            }
        }
        failure.map_or(Ok(()), Err)
    }

    /// The values of those of the collection's secrets that a change shows signs of having taken out of a file.
    /// Without a sign it does not ask the keychain, which may be slow or ask the user.
    pub(super) fn secrets_in_question<T>(
        &self,
        collection: &Collection,
        written: &Written<T>,
        removed: &[Removed],
    ) -> Vec<String> {
        let mut files: Vec<(Location, &[u8], &[u8])> = Vec::new();
        files.extend(written.files().filter_map(|(at, put)| Some((at.clone(), put.before()?, put.after()))));
        for (top, tree) in written.trashed().zip(removed) {
            for RemovedEntry { path, bytes, .. } in tree {
                files.extend(bytes.as_ref().map(|bytes| (top.join(path), &bytes[..], &[][..])));
            }
        }
        let signs = threads::map(threads::for_items(files.len()), files, |(at, before, after)| {
            Signs::of(collection, &at, before, after).unwrap_or_default()
        });
        let loses_credential = signs.iter().any(|signs| signs.loses_credential);
        let new_variables: HashSet<String> =
            signs.into_iter().flat_map(|signs| signs.new_variables).collect();
        if !loses_credential && new_variables.is_empty() {
            return Vec::new();
        }
        let mut keys = self.reader(collection).declared_secrets().unwrap_or_default();
        keys.retain(|key| loses_credential || new_variables.contains(&key.name));
        let values = self.secret_values(&keys).unwrap_or_default();
        values.iter().flatten().map(|value| value.expose().to_owned()).collect()
    }
}

impl Signs {
    /// `None` if it is neither a Bruno file nor a `.env`, or keeps all its lines.
    fn of(collection: &Collection, at: &Location, before: &[u8], after: &[u8]) -> Option<Self> {
        if names::is_dotenv(at.path().name()) {
            return Some(Self { loses_credential: true, new_variables: Vec::new() });
        }
        let path = at.below(&collection.location).filter(|path| collection.kind_of(path).is_some())?;
        let [old, new] = [before, after].map(String::from_utf8_lossy);
        let (removed, added) = (lines_not_in(&old, &new), lines_not_in(&new, &old));
        if removed.is_empty() {
            return None;
        }
        let new_variables =
            variables(&added).difference(&variables(&removed)).map(|name| (*name).to_owned()).collect();
        let file = collection.parse(&path, before).ok();
        let found = file.as_ref().map(|file| credentials(file.model())).unwrap_or_default();
        let lines = found.iter().flat_map(|credential| credential.lines()).filter(|line| !line.is_empty());
        let loses_credential = !found.is_empty() && AhoCorasick::new(lines).ok()?.is_match(&removed);
        Some(Self { loses_credential, new_variables })
    }
}

fn lines_not_in(text: &str, other: &str) -> String {
    let others: HashSet<&str> = other.split_inclusive('\n').collect();
    text.split_inclusive('\n').filter(|line| !others.contains(line)).collect()
}

fn variables(text: &str) -> HashSet<&str> {
    placeholders(text).map(|inside| &text[inside]).collect()
}
