//! Requests from curl commands, API descriptions, and the exports of other tools.
//!
//! Each source is read into the nodes of a [`tree`], which lose their credentials, and one [`writer`] adds them.

pub(crate) mod curl;
mod export;
pub(super) mod free_names;
pub(super) mod generated;
mod har;
mod http;
mod insomnia;
mod openapi;
mod postman;
mod renaming;
mod scopes;
mod secrets;
pub(super) mod surroundings;
pub(super) mod tree;
pub(super) mod writer;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::surroundings::Surroundings;
use self::tree::{Naming, Node};
use self::writer::Adder;
use super::losses::Loss;
use crate::bruno::analysis::credentials::replace::{Credential, Credentials};
use crate::bruno::analysis::exports::Export;
use crate::bruno::model::url::Url;
use crate::bruno::model::view::{Item, Request};
use crate::bruno::store::{Collection, Store, Subject};
use crate::bruno::tools::reply::{Audience, ChangeReply};
use crate::openapi::{Api, Parsed, is_description};
use crate::ports::bru::Bru;
use crate::{Call, Code, Error, Location, Result};

const MOST_CREDENTIALS_SHOWN: usize = 30;

/// The input of `import_requests`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ImportRequests {
    collection_root: String,
    #[serde(default)]
    parent_path: String,
    curl: Option<String>,
    path: Option<String>,
    /// Same as path
    open_api_path: Option<String>,
    /// Only these operations
    tags: Option<Vec<String>>,
    /// HAR: only these
    hosts: Option<Vec<String>>,
    /// HAR: assets too
    #[serde(default)]
    keep_all: bool,
    name: Option<String>,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Serialize)]
pub(crate) struct ImportReply {
    /// The number of requests.
    imported: usize,
    /// An export has this and `losses`.
    #[serde(skip_serializing_if = "Option::is_none")]
    counts: Option<export::Counts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    losses: Option<Vec<Loss>>,
    #[serde(flatten)]
    change: ChangeReply,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    credentials: Vec<Credential>,
}

/// One call.
#[derive(Clone, Copy)]
struct Context<'a> {
    store: &'a Store,
    bru: &'a dyn Bru,
    call: &'a Call,
    collection: &'a Collection,
    input: &'a ImportRequests,
    audience: Audience,
}

pub(crate) async fn import(
    store: &Store,
    bru: &dyn Bru,
    call: &Call,
    input: ImportRequests,
    audience: Audience,
) -> Result<ImportReply> {
    let collection = store.collection(&input.collection_root)?;
    let context = Context { store, bru, call, collection: &collection, input: &input, audience };
    let given =
        [&input.curl, &input.path, &input.open_api_path].map(|given| given.as_deref().unwrap_or_default());
    let mut reply = match given {
        [commands, "", ""] if !commands.is_empty() => from_curl(&context, commands)?,
        ["", path, ""] | ["", "", path] if !path.is_empty() => from_file(&context, path).await?,
        _ => {
            let hint = "Give the text of a curl command, or the path of a file.";
            return Err(Error::invalid("Exactly one of curl, path and openApiPath is required.", hint));
        }
    };
    let count = reply.credentials.len();
    if count > MOST_CREDENTIALS_SHOWN && audience == Audience::Model {
        reply.credentials.truncate(MOST_CREDENTIALS_SHOWN);
        let warning =
            format!("credentials has {MOST_CREDENTIALS_SHOWN} of {count}; check_collection names all.");
        reply.change.warnings.push(warning);
    }
    Ok(reply)
}

async fn from_file(context: &Context<'_>, path: &str) -> Result<ImportReply> {
    let at = context.store.source_at(context.collection, path)?;
    let root = context.store.read_source(&at)?;
    if is_description(&root.value) || context.input.open_api_path.is_some() {
        return from_description(context, &at, root);
    }
    let export = Export::of(&root.value).ok_or_else(|| unknown_format(&at, "of no known format"))?;
    context.input.refuse_filters(export.name(), false, export == Export::Har)?;
    export::import(context, export, &at, root.value).await
}

fn unknown_format(at: &Location, what: &str) -> Error {
    let hint = "Give an OpenAPI or Swagger file, a Postman collection or environment, an Insomnia export or a HAR file.";
    Error::invalid(format!("{at} is {what}, and cannot be imported."), hint)
}

fn from_description(context: &Context<'_>, at: &Location, root: Parsed) -> Result<ImportReply> {
    let Context { store, call, collection, input, .. } = *context;
    input.refuse_filters("a description", true, false)?;
    // Programs that use `openApiPath` know a file that is no description by this code.
    let has_own_code = !is_description(&root.value);
    let documents = store.description(at, root).map_err(|error| match has_own_code {
        true => Error::new(Code::RunFailed, error.message(), error.hint()),
        false => error,
    })?;
    let api = Api::read(&documents).map_err(|error| error.within(at))?;
    let source = openapi::Source { at, api: &api, tags: input.tags.as_deref().unwrap_or_default() };
    source.check()?;
    let reader = store.reader(collection);
    let surroundings = Surroundings::read(&reader)?;
    let (mut imported, mut credentials) = (0, Vec::new());
    let changed = store.write(call, collection, input.dry_run).of_many_files().commit(|editor| {
        let added = source.plan(editor, &surroundings, &input.parent_path, input.name.as_deref())?;
        (imported, credentials) = (added.requests, added.credentials);
        Ok(Subject::Folder(added.folder))
    })?;
    Ok(ImportReply::new(imported, context.audience.reply(changed), credentials, &surroundings))
}

/// The subject is the one request that was added, or else their folder.
fn from_curl(context: &Context<'_>, commands: &str) -> Result<ImportReply> {
    let Context { store, call, collection, input, .. } = *context;
    input.refuse_filters("curl", false, false)?;
    let curl::Reading { items, notes } = curl::read(commands)?;
    if items.len() > 1 && input.name.is_some() {
        let message = format!("name is for one request, but curl holds {} commands.", items.len());
        return Err(Error::invalid(message, "Leave name out, or import the commands one at a time."));
    }
    let reader = store.reader(collection);
    let surroundings = Surroundings::read(&reader)?;
    let (mut credentials, mut nodes) = (Credentials::beside(surroundings.names().clone()), Vec::new());
    for mut model in items {
        credentials.take_from(&mut model);
        let (name, naming) = match &input.name {
            Some(name) => (name.clone(), Naming::Exact),
            None => (name_after_url(Item::new(&model).request()), Naming::MadeUp),
        };
        nodes.push(Node { naming, ..Node::request(&name, &name, model) });
    }
    let changed = store.write(call, collection, input.dry_run).commit(|editor| {
        editor.warnings.extend_from_slice(&notes);
        let (parent, mut writer) = (editor.ensure_folder(&input.parent_path)?, Adder::strict());
        for node in &nodes {
            writer.add(editor, &parent, node.clone())?;
        }
        let added = writer.finish(editor, |_, _| ())?;
        editor.warnings.extend(added.iter().flat_map(|request| request.warnings.clone()));
        Ok(match &added[..] {
            [only] => Subject::File(only.path.clone()),
            _ => Subject::Folder(parent),
        })
    })?;
    Ok(ImportReply::new(nodes.len(), changed.into(), credentials.into_found(), &surroundings))
}

impl ImportRequests {
    /// Refuses the arguments that choose among what `source` does not have.
    fn refuse_filters(&self, source: &str, has_tags: bool, is_har: bool) -> Result<()> {
        let is_given = |list: &Option<Vec<String>>| list.as_ref().is_some_and(|list| !list.is_empty());
        let message = if is_given(&self.tags) && !has_tags {
            "tags chooses among the operations of a description."
        } else if (is_given(&self.hosts) || self.keep_all) && !is_har {
            "hosts and keepAll choose among the entries of a HAR file."
        } else {
            return Ok(());
        };
        Err(Error::invalid(message, format!("Leave it out with {source}.")))
    }
}

impl ImportReply {
    fn new(
        imported: usize,
        mut change: ChangeReply,
        credentials: Vec<Credential>,
        around: &Surroundings<'_>,
    ) -> Self {
        change.warnings.extend(around.explain(&credentials, false));
        Self { imported, counts: None, losses: None, change, credentials }
    }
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
