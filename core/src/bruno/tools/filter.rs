//! Choosing requests by their folder, words, method, tags and variables.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bruno::analysis::digest::{Hit, Query};
use crate::bruno::analysis::variables::without_braces;
use crate::bruno::store::{Collection, File, Reader, Snapshot, folders_above};
use crate::{RelPath, Result};

/// The arguments with which a search and a bulk edit choose, to be flattened into their inputs.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Filter {
    pub(super) parent_path: Option<String>,
    /// All words, or a "phrase"
    query: Option<String>,
    method: Option<String>,
    tags: Option<Vec<String>>,
    /// One that it uses or sets
    variable: Option<String>,
}

pub(super) struct Matches {
    /// In the CLI's order.
    pub(super) found: Vec<(Arc<File>, Hit)>,
    /// How many requests could not be read.
    pub(super) unread: usize,
}

impl Filter {
    /// The folder to choose in.
    pub(super) fn folder(&self, reader: &Reader<'_>) -> Result<RelPath> {
        self.parent_path.as_deref().map_or(Ok(RelPath::default()), |path| reader.folder(path))
    }

    /// Whether it lets every request in that folder through.
    pub(super) fn is_empty(&self) -> Result<bool> {
        Ok(!self.needs_contents()? && self.method().is_none() && self.tags().is_empty())
    }

    /// Whether it asks for more than a listing knows of a request.
    pub(super) fn needs_contents(&self) -> Result<bool> {
        Ok(!self.query()?.is_empty() || self.variable().is_some())
    }

    /// Reads the requests that the index does not have yet.
    pub(super) fn find(&self, reader: &Reader<'_>, snapshot: &Snapshot) -> Result<Matches> {
        let (query, index) = (self.query()?, reader.request_index(snapshot)?);
        let (folder, mut found) = (self.folder(reader)?, Vec::new());
        for request in index.requests.iter().filter(|request| request.file.path.below(&folder).is_some()) {
            if self.variable().is_none_or(|name| request.digest.involves(name))
                && self.admits(&reader.collection, snapshot, &request.file)
                && let Some(hit) = query.rate(&request.digest, request.file.path.as_str())
            {
                found.push((request.file.clone(), hit));
            }
        }
        Ok(Matches { found, unread: snapshot.requests().count().saturating_sub(index.requests.len()) })
    }

    /// Whether a request has the method and one of the tags. It has its folders' tags too, as in a run.
    pub(super) fn admits(&self, collection: &Collection, snapshot: &Snapshot, file: &File) -> bool {
        let is_tagged =
            |file: &File| file.summary.iter().flat_map(|s| &s.tags).any(|tag| self.tags().contains(tag));
        let inherits_tag = || {
            let settings =
                folders_above(&file.path).filter_map(|at| snapshot.file(&collection.settings_file(&at)));
            settings.into_iter().any(|file| is_tagged(file))
        };
        self.method()
            .is_none_or(|method| file.summary.iter().any(|own| own.method.eq_ignore_ascii_case(method)))
            && (self.tags().is_empty() || is_tagged(file) || inherits_tag())
    }

    pub(super) fn variable(&self) -> Option<&str> {
        self.variable.as_deref().map(without_braces).filter(|name| !name.is_empty())
    }

    fn query(&self) -> Result<Query> {
        Query::parse(self.query.as_deref().unwrap_or_default())
    }

    fn method(&self) -> Option<&str> {
        self.method.as_deref().map(str::trim).filter(|method| !method.is_empty())
    }

    fn tags(&self) -> &[String] {
        self.tags.as_deref().unwrap_or_default()
    }
}
