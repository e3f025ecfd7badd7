//! The record of what was generated from which description. It is meant to be committed, so it is
//! stable in order, has relative paths, and holds hashes in the place of values.

use std::collections::{BTreeMap, HashSet};

use serde::ser::Error as _;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::to_raw_value;

use super::links::Listed;
use super::print::{Hash, Print};
use crate::bruno::model::Format;
use crate::openapi::{Documents, Operation};
use crate::text::{encoding, json};
use crate::{Code, Error, RelPath, Result};

/// Its name, at the root of a collection.
pub(crate) const LOCK_FILE: &str = "brukit-openapi.lock";

const VERSION: u64 = 1;

/// The whole file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lock {
    version: u64,
    pub(crate) imports: Vec<Import>,
}

/// One imported folder, or one collection or folder that was matched with a description afterwards.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Import {
    pub(crate) folder: RelPath,
    /// The way from the collection to the description, with `/`.
    pub(crate) spec: String,
    /// Of the description's title, which tells another API in the same file from another part of this one.
    pub(crate) title: Hash,
    /// Only operations with one of these are added. With none, all are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) tags: Vec<String>,
    /// What each generated URL starts with, such as `{{baseUrl}}`.
    pub(crate) base: String,
    /// Of the first server's URL, if the collection's variable was given that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) server: Option<Hash>,
    pub(crate) login: LoginPlace,
    /// The format that its requests were generated for, if the collection was converted since.
    #[serde(rename = "generatedFor", default, skip_serializing_if = "Option::is_none")]
    pub(crate) generated_for: Option<Format>,
    /// The variable that stands for each credential.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) variables: BTreeMap<String, String>,
    /// Shows that the records are what one state of the description gives, so that they need not be made again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) seal: Option<Hash>,
    /// The folders that were generated, by tag. The import's own has the empty one.
    #[serde(serialize_with = "one_on_each_line")]
    pub(crate) folders: BTreeMap<String, FolderRecord>,
    /// By method and path, as in `GET /pets/{id}`.
    #[serde(serialize_with = "one_on_each_line")]
    pub(crate) operations: BTreeMap<String, Record>,
}

/// Where the login of an API is kept.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LoginPlace {
    /// In the import's own folder.
    #[default]
    Folder,
    /// Wherever the user put it.
    User,
    /// In each request, since the user has none to inherit.
    Requests,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct FolderRecord {
    pub(crate) path: RelPath,
    pub(crate) parts: Print,
}

/// What was generated for one operation.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    /// Its `operationId`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) id: String,
    /// Where its requests were last seen. With none, the user has deleted them.
    pub(crate) requests: Vec<RelPath>,
    /// Those of them that the user wrote, and no import.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) own: Vec<RelPath>,
    /// Whether no request was ever generated for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) adopted: bool,
    /// Whether a reference in the operation led nowhere.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) incomplete: bool,
    /// Whether the description no longer has the operation.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) removed: bool,
    /// Without the query.
    pub(crate) url: String,
    pub(crate) digest: Hash,
    pub(crate) parts: Print,
}

impl Default for Lock {
    fn default() -> Self {
        Self { version: VERSION, imports: Vec::new() }
    }
}

impl Lock {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        let text = encoding::decode(bytes).map_err(|cause| cause.in_file(LOCK_FILE))?;
        let lock = serde_json::from_str::<Self>(text.trim_start_matches(encoding::BOM));
        let lock = lock.or_else(|fault| {
            // Our own reader knows the usual ways in which a file gets broken, such as a merge conflict.
            let value = json::read(text).map_err(|cause| broken(&cause.without_excerpt().to_string()))?;
            match value["version"].as_u64() {
                Some(version) if version != VERSION => Ok(Self { version, imports: Vec::new() }),
                _ => Err(broken(&format!("line {} is not as brukit writes it.", fault.line()))),
            }
        })?;
        if lock.version != VERSION {
            let message =
                format!("{LOCK_FILE} has version {}, and this brukit reads {VERSION}.", lock.version);
            return Err(Error::new(Code::ParseError, message, "Ask the user to update brukit."));
        }
        let folders = lock
            .imports
            .iter()
            .flat_map(|import| import.folders.values().map(|own| &own.path).chain([&import.folder]));
        for folder in folders {
            if RelPath::parse(folder.as_str()).ok().as_ref() != Some(folder) {
                return Err(broken("it names a folder that is not in the collection."));
            }
        }
        Ok(lock)
    }

    pub(crate) fn into_text(mut self) -> String {
        self.imports.sort_by(|a, b| (&a.folder, &a.spec).cmp(&(&b.folder, &b.spec)));
        serde_json::to_string_pretty(&self).unwrap_or_default() + "\n"
    }

    /// Follows the imported folders that were renamed or moved, and forgets those of which nothing is left.
    /// `folders` and `requests` are what the collection has.
    pub(crate) fn follow_moves(&mut self, folders: &[&RelPath], requests: &[Listed<'_>]) {
        let existing: HashSet<&RelPath> = requests.iter().map(|request| request.path).collect();
        let others: HashSet<RelPath> = self.imports.iter().map(|import| import.folder.clone()).collect();
        self.imports.retain_mut(|import| {
            if import.folder.is_root() || folders.contains(&&import.folder) {
                return true;
            }
            const SAMPLE: usize = 100;
            let inside: Vec<RelPath> =
                import.requests().filter_map(|path| path.below(&import.folder)).take(SAMPLE).collect();
            let found_in =
                |folder: &RelPath| inside.iter().filter(|path| existing.contains(&folder.join(path))).count();
            let free =
                folders.iter().copied().filter(|folder| !others.contains(folder) && found_in(folder) > 0);
            let place = free.max_by_key(|folder| found_in(folder)).cloned();
            // Its requests may have been spread over other folders.
            let place = place.or_else(|| {
                let names: HashSet<&str> = import.requests().map(RelPath::name).collect();
                let own =
                    requests.iter().filter(|it| import.is_base_of(it.url) && names.contains(it.path.name()));
                own.filter_map(|request| request.path.parent()).reduce(common_folder)
            });
            let Some(place) = place else { return false };
            import.move_to(place);
            true
        });
    }
}

impl Record {
    /// Whether the user wrote one of its requests.
    pub(crate) fn is_users(&self, request: &RelPath) -> bool {
        self.adopted || self.own.contains(request)
    }
}

impl Import {
    /// Of the description's files and of the records, so that it does not survive a merge of two branches.
    pub(crate) fn seal_for(&self, description: &Documents) -> Option<Hash> {
        let digests: Vec<_> = self.operations.iter().map(|(label, record)| (label, &record.digest)).collect();
        let all = (description.revision, &self.base, self.login, &self.variables, digests);
        serde_json::to_vec(&all).ok().map(|json| Hash::of_json(&json))
    }

    /// Whether an operation is in the part of the API that was imported.
    pub(crate) fn takes(&self, operation: &Operation<'_>) -> bool {
        self.tags.is_empty() || self.tags.iter().any(|tag| operation.tags.contains(&tag.as_str()))
    }

    pub(super) fn requests(&self) -> impl Iterator<Item = &RelPath> {
        self.operations.values().flat_map(|record| &record.requests)
    }

    /// Whether a URL starts as those of this import do.
    pub(super) fn is_base_of(&self, url: &str) -> bool {
        !self.base.is_empty()
            && url
                .strip_prefix(&self.base)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?']))
    }

    /// The variable that its URLs start with, if that is all that they start with.
    pub(crate) fn base_variable(&self) -> Option<&str> {
        self.base.strip_prefix("{{")?.strip_suffix("}}").filter(|name| !name.contains('{'))
    }

    fn move_to(&mut self, place: RelPath) {
        let requests =
            self.operations.values_mut().flat_map(|record| record.requests.iter_mut().chain(&mut record.own));
        for path in requests.chain(self.folders.values_mut().map(|folder| &mut folder.path)) {
            if let Some(rest) = path.below(&self.folder) {
                *path = place.join(rest);
            }
        }
        self.folder = place;
    }
}

fn common_folder(one: RelPath, other: RelPath) -> RelPath {
    std::iter::successors(Some(one), RelPath::parent)
        .find(|above| other.below(above).is_some())
        .unwrap_or_default()
}

/// With a line for each, git can merge the changes to different operations.
fn one_on_each_line<S: Serializer>(
    records: &BTreeMap<String, impl Serialize>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let lines = records.iter().map(|(key, record)| Ok((key, to_raw_value(record)?)));
    serializer.collect_map(lines.collect::<serde_json::Result<Vec<_>>>().map_err(S::Error::custom)?)
}

fn broken(reason: &str) -> Error {
    Error::new(
        Code::ParseError,
        format!("{LOCK_FILE} cannot be read: {reason}"),
        "Nothing was changed. Restore it from version control; after a merge, either side will do. Without the \
         file, a sync takes every request for the user's own.",
    )
    .with("file", LOCK_FILE)
}
