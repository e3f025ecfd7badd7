//! Reading API descriptions, and the collection's record of them.

use std::path::Path;

use serde_json::Value;

use super::workspaces::relative;
use super::{Collection, Editor, Reader, Snapshot, Store, names};
use crate::bruno::analysis::contract::links::Listed;
use crate::bruno::analysis::contract::lock::{LOCK_FILE, Lock};
use crate::bruno::analysis::exports::Export;
use crate::bruno::model::view::is_http_type;
use crate::openapi::{self, Documents, MOST_BYTES, Parsed};
use crate::ports::storage::{Fault, Limit};
use crate::revision::Revision;
use crate::text::encoding::BOM;
use crate::text::lines;
use crate::{Code, Error, Location, RelPath, Result, without_dots};

/// Descriptions, and so their record, are often larger than a collection's files may be.
const LIMIT: Limit = Limit { most: MOST_BYTES as u64, setting: "the limit of a description" };

impl Store {
    /// Where the file is that a caller names by an absolute path, or by one that starts at the collection.
    pub(crate) fn source_at(&self, collection: &Collection, path: &str) -> Result<Location> {
        if path.contains("://") {
            let hint = "Download it into an allowed root, and give the path of that file.";
            return Err(Error::invalid("The path is a URL, and only a local file is read.", hint));
        }
        match Path::new(path).is_absolute() {
            true => self.confine(path),
            false => {
                self.confine(without_dots(&collection.location.absolute().join(path.replace('\\', "/"))))
            }
        }
    }

    /// What a JSON or YAML file holds.
    pub(crate) fn read_source(&self, at: &Location) -> Result<Parsed> {
        openapi::parse(at, &self.source_text(at)?)
    }

    /// The description whose first file is at `at` and holds `root`.
    pub(crate) fn description(&self, at: &Location, root: Parsed) -> Result<Documents> {
        if !openapi::is_description(&root.value) {
            let hint = "Give a Swagger 2 or OpenAPI 3 file, as JSON or YAML.";
            return Err(Error::invalid(format!("{at} is {}.", other_format(&root.value)), hint));
        }
        Documents::load(&at.absolute(), root, &|path| {
            let part = self.confine(path)?;
            if part.path().name().starts_with('.') {
                let message = format!("{part} is a hidden file, and may hold credentials.");
                return Err(Error::new(Code::PathNotAllowed, message, "Give it another name."));
            }
            self.source_text(&part)
        })
    }

    fn source_text(&self, at: &Location) -> Result<String> {
        if names::is_dotenv(at.path().name()) {
            let message = format!("{at} holds credentials, and is not read as a description.");
            return Err(Error::new(Code::PathNotAllowed, message, "Give the path of the description."));
        }
        self.read_text_within(at, LIMIT).map_err(|error| match error.code() {
            Code::LimitExceeded => Error::new(
                Code::LimitExceeded,
                format!(
                    "{at} is larger than the {} MiB that a description or an export may have.",
                    MOST_BYTES >> 20
                ),
                "Nothing was changed. Split it into several files.",
            ),
            _ => error,
        })
    }
}

/// What a file is that people take for a description.
fn other_format(root: &Value) -> String {
    match Export::of(root) {
        Some(export) => format!("{}, and not an OpenAPI description", export.name()),
        None => "no API description: it has neither \"openapi\" nor \"swagger\" at its top".to_owned(),
    }
}

impl Collection {
    /// The way to a description as its record has it, so that it holds in a clone too.
    pub(crate) fn way_to(&self, description: &Location) -> String {
        let target = description.absolute();
        relative(&self.location.absolute(), &target, usize::MAX)
            .unwrap_or_else(|| target.to_string_lossy().into_owned())
    }
}

impl Snapshot {
    /// Its HTTP requests, and those that do not parse.
    pub(crate) fn listed(&self) -> Vec<Listed<'_>> {
        let mut listed = Vec::new();
        for file in self.requests() {
            match &file.summary {
                Ok(own) if !is_http_type(own.item_type) => {}
                Ok(own) => listed.push(Listed {
                    path: &file.path,
                    method: &own.method,
                    url: &own.url,
                    tags: &own.tags,
                }),
                Err(_) => listed.push(Listed { path: &file.path, method: "", url: "", tags: &[] }),
            }
        }
        listed
    }
}

impl Reader<'_> {
    /// The record of the collection's imports, with their folders where they are now.
    pub(crate) fn lock(&self, snapshot: &Snapshot) -> Result<Lock> {
        let Some(bytes) = self.transaction.read(&self.collection.at(LOCK_FILE), LIMIT)? else {
            return Ok(Lock::default());
        };
        let mut lock = Lock::parse(&bytes)?;
        let folders: Vec<&RelPath> = snapshot.folders().map(|folder| &folder.path).collect();
        lock.follow_moves(&folders, &snapshot.listed());
        Ok(lock)
    }

    /// The revision of that record's file, if there is one.
    pub(crate) fn lock_revision(&self) -> Result<Option<Revision>> {
        Ok(self.transaction.read(&self.collection.at(LOCK_FILE), LIMIT)?.map(|bytes| Revision::of(&*bytes)))
    }
}

impl Editor<'_> {
    /// Writes the record, with the line endings that a checkout gave it.
    pub(crate) fn put_lock(&mut self, lock: Lock) -> Result<()> {
        let at = self.collection.at(LOCK_FILE);
        let before = self.transaction.read(&at, LIMIT)?.unwrap_or_default();
        let before = String::from_utf8_lossy(&before);
        let text = lock.into_text().replace('\n', lines::ending(&before));
        if text.len() > MOST_BYTES {
            return Err(Fault::TooLarge { limit: LIMIT }.at(&at).into());
        }
        if text.trim_end() == before.trim_start_matches(BOM).trim_end() {
            return Ok(());
        }
        self.transaction.put(&at, text)
    }
}
