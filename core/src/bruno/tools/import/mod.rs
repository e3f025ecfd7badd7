//! Requests from curl commands and from API descriptions.
//!
//! Each source is read into models, which lose their credentials and are then added in the same way as a
//! request that a caller spells out ([`adding`]).

pub(super) mod adding;
pub(crate) mod curl;
pub(super) mod generated;
mod openapi;
pub(super) mod surroundings;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::surroundings::Surroundings;
use crate::bruno::analysis::credentials::replace::{Credential, Credentials};
use crate::bruno::model::url::Url;
use crate::bruno::model::view::{Item, Request};
use crate::bruno::store::{Reader, Store, Subject};
use crate::bruno::tools::reply::ChangeReply;
use crate::openapi::{Api, is_description};
use crate::{Call, Code, Error, Result};

const MOST_CREDENTIALS_SHOWN: usize = 30;

/// The input of `import_requests`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ImportRequests {
    collection_root: String,
    #[serde(default)]
    parent_path: String,
    curl: Option<String>,
    /// OpenAPI or Swagger file
    path: Option<String>,
    /// Same as path
    open_api_path: Option<String>,
    /// Only these operations
    tags: Option<Vec<String>>,
    name: Option<String>,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Serialize)]
pub(crate) struct ImportReply {
    imported: usize,
    #[serde(flatten)]
    change: ChangeReply,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    credentials: Vec<Credential>,
}

pub(crate) fn import(store: &Store, call: &Call, input: ImportRequests) -> Result<ImportReply> {
    let reader = store.reader(&store.collection(&input.collection_root)?);
    let surroundings = Surroundings::read(&reader)?;
    let given =
        [&input.curl, &input.path, &input.open_api_path].map(|given| given.as_deref().unwrap_or_default());
    let mut reply = match given {
        [commands, "", ""] if !commands.is_empty() => {
            from_curl(&reader, &surroundings, call, commands, &input)?
        }
        ["", path, ""] | ["", "", path] if !path.is_empty() => {
            from_file(&reader, &surroundings, call, path, &input)?
        }
        _ => {
            let hint = "Give the text of a curl command, or the path of an OpenAPI file.";
            return Err(Error::invalid("Exactly one of curl, path and openApiPath is required.", hint));
        }
    };
    reply.change.warnings.extend(surroundings.explain(&reply.credentials));
    let count = reply.credentials.len();
    if count > MOST_CREDENTIALS_SHOWN {
        reply.credentials.truncate(MOST_CREDENTIALS_SHOWN);
        let warning =
            format!("credentials has {MOST_CREDENTIALS_SHOWN} of {count}; check_collection names all.");
        reply.change.warnings.push(warning);
    }
    Ok(reply)
}

fn from_file(
    Reader { store, collection, .. }: &Reader<'_>,
    surroundings: &Surroundings<'_>,
    call: &Call,
    path: &str,
    input: &ImportRequests,
) -> Result<ImportReply> {
    let at = store.source_at(collection, path)?;
    let root = store.read_source(&at)?;
    // Programs that use `openApiPath` know a file that is no description by this code.
    let has_own_code = input.open_api_path.is_some() && !is_description(&root.value);
    let documents = store.description(&at, root).map_err(|error| match has_own_code {
        true => Error::new(Code::RunFailed, error.message(), error.hint()),
        false => error,
    })?;
    let api = Api::read(&documents).map_err(|error| error.within(&at))?;
    let source = openapi::Source { at: &at, api: &api, tags: input.tags.as_deref().unwrap_or_default() };
    source.check()?;
    let (mut imported, mut credentials) = (0, Vec::new());
    let changed = store.write(call, collection, input.dry_run).of_many_files().commit(|editor| {
        let added = source.plan(editor, surroundings, &input.parent_path, input.name.as_deref())?;
        (imported, credentials) = (added.requests, added.credentials);
        Ok(Subject::Folder(added.folder))
    })?;
    Ok(ImportReply { imported, change: ChangeReply::of_many(changed), credentials })
}

/// The subject is the one request that was added, or else their folder.
fn from_curl(
    Reader { store, collection, .. }: &Reader<'_>,
    surroundings: &Surroundings<'_>,
    call: &Call,
    commands: &str,
    input: &ImportRequests,
) -> Result<ImportReply> {
    if input.tags.as_ref().is_some_and(|tags| !tags.is_empty()) {
        return Err(Error::invalid(
            "tags chooses among the operations of a description.",
            "Leave it out with curl.",
        ));
    }
    let curl::Reading { mut items, notes } = curl::read(commands)?;
    if items.len() > 1 && input.name.is_some() {
        let message = format!("name is for one request, but curl holds {} commands.", items.len());
        return Err(Error::invalid(message, "Leave name out, or import the commands one at a time."));
    }
    let mut credentials = Credentials::beside(surroundings.names().clone());
    items.iter_mut().for_each(|model| credentials.take_from(model));
    let changed = store.write(call, collection, input.dry_run).commit(|editor| {
        editor.warnings.extend_from_slice(&notes);
        let parent = editor.ensure_folder(&input.parent_path)?;
        let mut subject = Subject::Folder(parent.clone());
        for model in &items {
            let name = match &input.name {
                Some(name) => name.clone(),
                None => {
                    adding::free_name(editor, &parent, &name_after_url(Item::new(model).request()), false)?
                }
            };
            let (path, _) = adding::request(editor, &parent, &name, model)?;
            if items.len() == 1 {
                subject = Subject::File(path);
            }
        }
        Ok(subject)
    })?;
    Ok(ImportReply { imported: items.len(), change: changed.into(), credentials: credentials.into_found() })
}

/// The method and the end of the path, as in `GET users 7`.
fn name_after_url(request: Request<'_>) -> String {
    let url = Url::split(request.url());
    let mut parts: Vec<&str> = url.path.split('/').filter(|part| !part.is_empty()).collect();
    if parts.is_empty() {
        parts.push(url.authority);
    }
    let end = parts[parts.len().saturating_sub(2)..].join(" ");
    format!("{} {}", request.method(), end.replace(['{', '}'], ""))
}
