//! Finding requests by their words, method, tags and variables.

mod digest;
mod index;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

pub(in crate::bruno) use index::Cache;

use super::locate::{field_name, line_around};
use super::tree::folders_above;
use super::variables::{Field, fields, without_braces};
use crate::bruno::Bruno;
use crate::bruno::collection::page::Paging;
use crate::bruno::collection::{Collection, File, Snapshot};
use crate::bruno::format::prune;
use crate::revision::Revision;
use crate::text::lines;
use crate::{Call, Error, Location, Result};
use digest::{Hit, Query, masked};

/// The most bytes shown of a line, a name or a URL.
const SHOWN: usize = 160;

/// The input of `search_requests`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SearchRequests {
    /// Words that must all occur, or a "quoted phrase".
    query: Option<String>,
    /// Default: all collections.
    collection_root: Option<String>,
    method: Option<String>,
    /// Any of these.
    tags: Option<Vec<String>>,
    /// A variable that the request uses, sets or inherits a use of.
    variable: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

struct Found<'a> {
    collection: &'a Collection,
    file: Arc<File>,
    hit: Hit,
}

impl Bruno {
    /// A page of the matching requests, the best first.
    pub fn search_requests(&self, _call: &Call, input: SearchRequests) -> Result<Value> {
        let query = Query::parse(input.query.as_deref().unwrap_or_default())?;
        if query.is_empty()
            && input.method().is_none()
            && input.tags().is_empty()
            && input.variable().is_none()
        {
            return Err(Error::invalid(
                "There is nothing to search for.",
                "Give query, method, tags or variable. list_items shows all requests.",
            ));
        }
        let (mut found, mut revisions, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        let collections = match &input.collection_root {
            Some(root) => vec![self.collection(root)?],
            None => self.all_collections(&mut warnings),
        };
        for collection in &collections {
            let snapshot = match self.snapshot(collection) {
                Ok(snapshot) => snapshot,
                Err(error) if input.collection_root.is_some() => return Err(error),
                Err(error) => {
                    warnings.push(format!("A collection was not searched. {error}"));
                    continue;
                }
            };
            let index = self.search_index(collection, &snapshot);
            found.extend(index.entries.iter().filter_map(|entry| {
                let involves = input.variable().is_none_or(|name| entry.digest.involves(name));
                let is_candidate = involves && input.admits(collection, &snapshot, &entry.file);
                let hit = is_candidate.then(|| query.rate(&entry.digest, entry.file.path.as_str()))??;
                Some(Found { collection, file: entry.file.clone(), hit })
            }));
            revisions.push(snapshot.revision);
            let unread = snapshot.requests().count().saturating_sub(index.entries.len());
            if unread > 0 {
                let root = &collection.location;
                warnings.push(format!(
                    "Of the requests in {root}, {unread} could not be read; check_collection says why."
                ));
            }
        }
        found.sort_by_key(|found| std::cmp::Reverse(found.hit.score));

        let asked = json!([input.query, input.collection_root, input.method, input.tags, input.variable]);
        let show = |found: &Found<'_>| self.show_found(found, &input);
        let mut page = input.paging.page(Revision::of_parts(revisions), &asked.to_string(), &found, show)?;
        warnings.truncate(10);
        page.extend((!warnings.is_empty()).then(|| ("warnings".to_owned(), warnings.into())));
        Ok(page.into())
    }

    /// Those that the workspaces register, and those that lie in the allowed roots.
    fn all_collections(&self, warnings: &mut Vec<String>) -> Vec<Collection> {
        let listings =
            self.workspaces().into_iter().filter_map(|workspace| self.read_workspace(&workspace).1.ok());
        let registered = listings.flat_map(|listing| listing.registrations).map(|entry| entry.path);
        let discovery =
            self.discover(self.allowed_roots().iter().map(|root| Location::trusted(root.as_path())));
        warnings.extend(discovery.warning);
        let paths = registered.chain(discovery.found.iter().map(Location::absolute));
        let mut collections: Vec<_> = paths.filter_map(|path| self.collection(path.to_str()?).ok()).collect();
        collections.sort_by(|a, b| a.location.cmp(&b.location));
        collections.dedup();
        if collections.is_empty() {
            warnings.push(format!("There is no collection to search. {}", self.roots_hint()));
        }
        collections
    }

    /// The file is read again, because an index keeps neither line numbers nor field names.
    fn show_found(&self, found: &Found<'_>, input: &SearchRequests) -> Value {
        let Found { collection, file, hit } = found;
        let mut shown = json!({
            "collectionRoot": input.collection_root.is_none().then(|| collection.location.to_string()),
            "relativePath": file.path,
        });
        if let Ok(Some(parsed)) = self.parsed_at(collection, &file.path) {
            let model = parsed.model();
            let fields = fields(model);
            let member = |pointer: &str| {
                let field = fields.iter().find(|field| field.pointer == pointer)?;
                Some(excerpt(&masked(model, field), 0))
            };
            shown["name"] = json!(member("/name"));
            shown["method"] = json!(model["request"]["method"].as_str().map(|method| excerpt(method, 0)));
            shown["url"] = json!(member("/request/url"));
            let mention_of = |name: &str| {
                fields.iter().enumerate().find_map(|(index, field)| {
                    let shown = Field { text: &masked(model, field), ..field.clone() };
                    Some((index, shown.mentions().iter().find_map(|mention| mention.start_of(name))?))
                })
            };
            let place = hit.place.or_else(|| mention_of(input.variable()?));
            if let Some((field, offset)) =
                place.and_then(|(index, offset)| Some((fields.get(index)?, offset)))
            {
                let text = masked(model, field);
                shown["match"] = json!({
                    "field": field_name(&field.pointer),
                    "line": parsed.line_in(collection.format, &field.pointer, &text, offset),
                    "text": excerpt(&text, offset),
                });
            } else if input.variable().is_some() {
                shown["indirect"] = true.into();
            }
        }
        prune(&mut shown);
        shown
    }
}

impl SearchRequests {
    fn method(&self) -> Option<&str> {
        self.method.as_deref().map(str::trim).filter(|method| !method.is_empty())
    }

    fn tags(&self) -> &[String] {
        self.tags.as_deref().unwrap_or_default()
    }

    fn variable(&self) -> Option<&str> {
        self.variable.as_deref().map(without_braces).filter(|name| !name.is_empty())
    }

    /// A request has its folders' tags too, as in a run.
    fn admits(&self, collection: &Collection, snapshot: &Snapshot, file: &File) -> bool {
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
}

/// The line that holds byte `offset`, cut down to the part around it.
fn excerpt(text: &str, offset: usize) -> String {
    let line = line_around(text, offset);
    let column = offset.min(text.len()) - lines::start_of_line(text, offset);
    let start =
        if line.len() > SHOWN { line.floor_char_boundary(column.saturating_sub(SHOWN / 3)) } else { 0 };
    let shown = lines::clip(&line[start..], SHOWN);
    let mark = |is_cut| if is_cut { "…" } else { "" };
    [mark(start > 0), shown.trim(), mark(start + shown.len() < line.len())].concat()
}
