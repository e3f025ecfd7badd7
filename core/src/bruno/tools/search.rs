//! Finding requests by their words, method, tags and variables.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::filter::{Filter, Matches};
use super::reply::Pruned;
use crate::bruno::analysis::credentials::masked;
use crate::bruno::analysis::digest::Hit;
use crate::bruno::analysis::variables::{Field, fields};
use crate::bruno::format::Place;
use crate::bruno::model::FieldPath;
use crate::bruno::model::view::Item;
use crate::bruno::store::{Collection, File, Store};
use crate::bruno::tools::paging::{Page, Paging};
use crate::revision::Revision;
use crate::text::lines::{clip, start_of_line};
use crate::{Error, Location, RelPath, Result};

/// The most bytes shown of a line, a name or a URL.
const SHOWN: usize = 160;

/// The input of `search_requests`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SearchRequests {
    /// Default: all collections
    collection_root: Option<String>,
    #[serde(flatten)]
    filter: Filter,
    #[serde(flatten)]
    paging: Paging,
}

struct Found<'a> {
    collection: &'a Collection,
    file: Arc<File>,
    hit: Hit,
}

#[derive(Serialize)]
pub(crate) struct SearchReply {
    #[serde(flatten)]
    page: Page<Pruned<FoundRequest>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct FoundRequest {
    /// Left out if the call named it.
    collection_root: Option<String>,
    relative_path: RelPath,
    revision: Option<Revision>,
    name: String,
    method: String,
    url: String,
    #[serde(rename = "match")]
    best_match: Option<Match>,
    /// Set if it uses the variable only through inheritance or another variable.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    indirect: bool,
}

#[derive(Serialize)]
struct Match {
    field: String,
    line: usize,
    text: String,
}

pub(crate) fn search(store: &Store, input: SearchRequests) -> Result<SearchReply> {
    if input.filter.is_empty()? {
        return Err(Error::invalid(
            "There is nothing to search for.",
            "Give query, method, tags or variable. list_items shows all requests.",
        ));
    }
    if input.filter.parent_path.is_some() && input.collection_root.is_none() {
        return Err(Error::invalid("parentPath is a folder of one collection.", "Give its collectionRoot."));
    }
    let (mut found, mut revisions, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    let collections = match &input.collection_root {
        Some(root) => vec![store.collection(root)?],
        None => all_collections(store, &mut warnings),
    };
    for collection in &collections {
        let snapshot = match store.snapshot(collection) {
            Ok(snapshot) => snapshot,
            Err(error) if input.collection_root.is_some() => return Err(error),
            Err(error) => {
                warnings.push(format!("A collection was not searched. {error}"));
                continue;
            }
        };
        let Matches { found: matches, unread } = input.filter.find(&store.reader(collection), &snapshot)?;
        found.extend(matches.into_iter().map(|(file, hit)| Found { collection, file, hit }));
        for warning in collection.warnings.iter().cloned().chain(snapshot.warning()) {
            warnings.push(format!("In {}: {warning}", collection.location));
        }
        revisions.push(snapshot.revision);
        if unread > 0 {
            let root = &collection.location;
            warnings.push(format!(
                "Of the requests in {root}, {unread} could not be read; check_collection says why."
            ));
        }
    }
    found.sort_by_key(|found| std::cmp::Reverse(found.hit.score));

    let asked = json!([input.collection_root, input.filter]);
    let shown = |found: &Found<'_>| Pruned(show(store, found, &input));
    let page = input.paging.page(Revision::of_parts(revisions), &asked.to_string(), &found, shown)?;
    warnings.truncate(10);
    Ok(SearchReply { page, warnings })
}

/// Those that the workspaces register, and those that lie in the allowed roots.
fn all_collections(store: &Store, warnings: &mut Vec<String>) -> Vec<Collection> {
    let discovery = store.discover();
    warnings.extend(discovery.warning);
    let paths = store.registered_paths().into_iter().chain(discovery.found.iter().map(Location::absolute));
    let mut collections: Vec<_> = paths.filter_map(|path| store.collection(path.to_str()?).ok()).collect();
    collections.sort_by(|a, b| a.location.cmp(&b.location));
    collections.dedup_by(|a, b| a.location == b.location);
    if collections.is_empty() {
        warnings.push(format!("There is no collection to search. {}", store.roots_hint()));
    }
    collections
}

/// The file is read again, because an index keeps neither line numbers nor field names.
fn show(store: &Store, Found { collection, file, hit }: &Found<'_>, input: &SearchRequests) -> FoundRequest {
    let mut shown = FoundRequest { relative_path: file.path.clone(), ..FoundRequest::default() };
    if input.collection_root.is_none() {
        shown.collection_root = Some(collection.location.to_string());
    }
    let Ok(Some(parsed)) = store.reader(collection).file(&file.path) else { return shown };
    let (model, fields) = (parsed.model(), fields(parsed.model()));
    let member = |pointer: &str| {
        let field = fields.iter().find(|field| field.pointer == pointer);
        field.map(|field| excerpt(&masked(model, field), 0)).unwrap_or_default()
    };
    shown.revision = Some(Revision::of(parsed.text()));
    shown.name = member("/name");
    shown.method = excerpt(Item::new(model).request().method(), 0);
    shown.url = member("/request/url");

    let mention_of = |name: &str| {
        fields.iter().enumerate().find_map(|(index, field)| {
            let shown = Field { text: &masked(model, field), ..field.clone() };
            Some((index, shown.mentions().iter().find_map(|mention| mention.start_of(name))?))
        })
    };
    let place = hit.place.or_else(|| mention_of(input.filter.variable()?));
    match place.and_then(|(index, offset)| Some((fields.get(index)?, offset))) {
        Some((field, offset)) => {
            let text = masked(model, field);
            shown.best_match = Some(Match {
                field: FieldPath::from_pointer(&field.pointer).to_string(),
                line: parsed.line(Place { pointer: &field.pointer, masked: Some(&text), offset }),
                text: excerpt(&text, offset),
            });
        }
        None => shown.indirect = input.filter.variable().is_some(),
    }
    shown
}

/// The line that holds byte `offset`, cut down to the part around it.
fn excerpt(text: &str, offset: usize) -> String {
    let line = text[start_of_line(text, offset)..].lines().next().unwrap_or_default();
    let column = offset.min(text.len()) - start_of_line(text, offset);
    let start =
        if line.len() > SHOWN { line.floor_char_boundary(column.saturating_sub(SHOWN / 3)) } else { 0 };
    let shown = clip(&line[start..], SHOWN);
    let mark = |is_cut| if is_cut { "…" } else { "" };
    [mark(start > 0), shown.trim(), mark(start + shown.len() < line.len())].concat()
}
