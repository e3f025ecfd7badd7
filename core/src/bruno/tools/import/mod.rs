//! Requests from curl commands and from OpenAPI.
//!
//! Each source is read into the same [`tree`] of models, loses its credentials ([`credentials`]), and
//! is then added in the same way as a request that a caller spells out.

mod credentials;
pub(crate) mod curl;
mod openapi;
mod openapi_source;
mod tree;

use std::collections::BTreeSet;
use std::sync::Mutex;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::credentials::Credentials;
use self::tree::{Entry, Tree};
use crate::bruno::analysis::variables::{VariableIndex, fields};
use crate::bruno::model::url::Url;
use crate::bruno::model::view::{Item, Request};
use crate::bruno::store::{Choice, Collection, LoadedEnvironment, Reader, Store};
use crate::bruno::tools::reply::ChangeReply;
use crate::ports::bru::Bru;
use crate::sync::{into_inner, lock};
use crate::{Call, Error, Result};

const MOST_CREDENTIALS_SHOWN: usize = 30;

/// The input of `import_requests`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ImportRequests {
    collection_root: String,
    #[serde(default)]
    parent_path: String,
    curl: Option<String>,
    open_api_path: Option<String>,
    name: Option<String>,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Serialize)]
pub(crate) struct ImportReply {
    #[serde(flatten)]
    change: ChangeReply,
    imported: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    credentials: Vec<ReplacedCredential>,
}

#[derive(Serialize)]
struct ReplacedCredential {
    variable: String,
    from: String,
}

pub(crate) async fn import(
    store: &Store,
    bru: &dyn Bru,
    call: &Call,
    input: ImportRequests,
) -> Result<ImportReply> {
    let collection = store.collection(&input.collection_root)?;
    let (environments, taken) = existing_variables(&store.reader(&collection))?;
    let mut credentials = Credentials::beside(taken);
    let given = [&input.curl, &input.open_api_path].map(|given| given.as_deref().unwrap_or_default());
    let tree = match given {
        [commands, ""] if !commands.is_empty() => {
            read_curl(commands, input.name.is_some(), &mut credentials)?
        }
        ["", path] if !path.is_empty() => {
            let (source, export) = openapi::convert(store, bru, call, &collection, path).await?;
            openapi::read(&source, export, collection.format, &environments, &mut credentials)?
        }
        _ => {
            let hint = "Give the text of a curl command, or the path of an OpenAPI file.";
            return Err(Error::invalid("Exactly one of curl and openApiPath is required.", hint));
        }
    };
    let write = store.write(call, &collection, input.dry_run);
    let changed = write.commit(|editor| tree.plan(editor, &input.parent_path, input.name.as_deref()))?;

    let mut change = ChangeReply::from(changed);
    change.warnings.extend(explain(&credentials, &collection, &environments));
    let shown = credentials.found().iter().take(MOST_CREDENTIALS_SHOWN);
    let shown =
        shown.map(|found| ReplacedCredential { variable: found.variable.clone(), from: found.place.clone() });
    Ok(ImportReply { change, imported: tree.request_count(), credentials: shown.collect() })
}

/// The collection's readable environments, and every name that the collection or a global
/// environment around it defines, sets or uses.
fn existing_variables(reader: &Reader<'_>) -> Result<(Vec<LoadedEnvironment>, BTreeSet<String>)> {
    let index = Mutex::new(VariableIndex::default());
    let add = |model: &Value| {
        let own = VariableIndex::of(&fields(model));
        lock(&index).absorb(own);
    };
    let scopes = reader.scopes(Choice::Every, Choice::Every)?;
    scopes.globals.iter().for_each(|global| add(global.document.model()));
    reader.parse_each(&reader.snapshot()?.paths(), |_, file| file.iter().for_each(|file| add(file.model())));
    let VariableIndex { given, used, .. } = into_inner(index);
    Ok((scopes.environments, given.into_iter().chain(used).collect()))
}

fn read_curl(commands: &str, is_named: bool, credentials: &mut Credentials) -> Result<Tree> {
    let curl::Reading { items, notes } = curl::read(commands)?;
    if items.len() > 1 && is_named {
        let message = format!("name is for one request, but curl holds {} commands.", items.len());
        return Err(Error::invalid(message, "Leave name out, or import the commands one at a time."));
    }
    let mut entries = Vec::new();
    for mut model in items {
        credentials.take_from(&mut model);
        entries.push(Entry { name: name_after_url(Item::new(&model).request()), model, contents: None });
    }
    Ok(Tree { entries, notes })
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

/// Tells the caller that variables now stand for credentials, and how they get their values.
fn explain(
    credentials: &Credentials,
    collection: &Collection,
    environments: &[LoadedEnvironment],
) -> Vec<String> {
    let found = credentials.found();
    let Some(first) = found.first() else { return Vec::new() };
    let environment = match environments {
        [only] => &only.flat.name,
        _ => "ENVIRONMENT",
    };
    let mut warnings = vec![format!(
        "The credentials were not saved; variables stand for them. {}Give each the text that it replaced with \
         set_secret, or ask the user to run for each: {}",
        if environments.is_empty() { "First make an environment with create_environment. " } else { "" },
        collection.secret(environment, &first.variable).set_command(),
    )];
    if found.len() > MOST_CREDENTIALS_SHOWN {
        let count = found.len();
        warnings.push(format!(
            "credentials has {MOST_CREDENTIALS_SHOWN} of {count}; check_collection names all."
        ));
    }
    warnings
}
