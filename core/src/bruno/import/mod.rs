//! Requests from curl commands and from OpenAPI.
//!
//! Each source is read into the item model, loses its credentials ([`credentials`]), and is then
//! added by the same plans as a request that a caller spells out.

mod credentials;
pub(crate) mod curl;
mod openapi;
mod openapi_source;

use std::collections::BTreeMap;

use credentials::Credentials;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Bruno;
use super::batch::typed;
use super::collection::{Collection, Editing, Subject, names, stem};
use super::environment::Owner;
use super::format::FileKind;
use super::insight::variables::{enabled_rows, text};
use super::items::CreateRequest;
use super::model::Document;
use crate::text::lines::clip;
use crate::{Call, Code, Error, RelPath, Result};

const MOST_CREDENTIALS_SHOWN: usize = 30;
const LONGEST_NAME: usize = 120;

/// The input of [`Bruno::import_requests`].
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

/// The variables that a collection's environments define, each with the first that does.
type Defined = BTreeMap<String, String>;

impl Bruno {
    /// Adds the requests of curl commands or of an OpenAPI file: all of them, or none.
    pub async fn import_requests(&self, call: &Call, input: ImportRequests) -> Result<Value> {
        let collection = self.collection(&input.collection_root)?;
        let (environments, defined) = self.environment_variables(&collection)?;
        let mut credentials = Credentials::beside(self.variable_names(&collection)?);
        let given = [&input.curl, &input.open_api_path].map(|it| it.as_deref().filter(|it| !it.is_empty()));
        let mut reply = match given {
            [Some(commands), None] => self.import_curl(&collection, &input, commands, &mut credentials)?,
            [None, Some(path)] => {
                let (source, export) = self.convert_open_api(call, &collection, path).await?;
                let api = openapi::Api::read(&source, export, collection.format, &defined, &mut credentials)?;
                let mut reply =
                    self.mutate(&collection, input.dry_run, |editing| api.plan(editing, &input))?;
                reply["imported"] = api.request_count().into();
                reply
            }
            _ => {
                let hint = "Give the text of a curl command, or the path of an OpenAPI file.";
                return Err(Error::invalid("Exactly one of curl and openApiPath is required.", hint));
            }
        };
        explain(&credentials, &collection, &environments, &mut reply);
        Ok(reply)
    }

    fn import_curl(
        &self,
        collection: &Collection,
        input: &ImportRequests,
        commands: &str,
        credentials: &mut Credentials,
    ) -> Result<Value> {
        let curl::Reading { mut items, notes } = curl::read(commands)?;
        if items.len() > 1 && input.name.is_some() {
            let message = format!("name is for one request, but curl holds {} commands.", items.len());
            return Err(Error::invalid(message, "Leave name out, or import the commands one at a time."));
        }
        items.iter_mut().for_each(|item| credentials.take_from(item));
        let mut reply = self.mutate(collection, input.dry_run, |editing| {
            editing.warnings.extend_from_slice(&notes);
            let parent = editing.ensure_folder(&input.parent_path)?;
            let mut subject = Subject::Folder(parent.clone());
            for item in &items {
                let name = match &input.name {
                    Some(name) => name.clone(),
                    None => free_name(editing, &parent, &name_after_url(&item["request"]), false)?,
                };
                let added = add_request(editing, &parent, &name, item)?;
                if items.len() == 1 {
                    subject = added;
                }
            }
            Ok(subject)
        })?;
        reply["imported"] = items.len().into();
        Ok(reply)
    }

    /// The names of the environments, and what they define. One that cannot be read defines nothing.
    fn environment_variables(&self, collection: &Collection) -> Result<(Vec<String>, Defined)> {
        let snapshot = self.snapshot(collection)?;
        self.reading(collection, |reading| {
            let (mut names, mut defined) = (Vec::new(), Defined::new());
            for file in snapshot.environments() {
                let Ok(Some(bytes)) = reading.read(&file.path) else { continue };
                let parsed = Document::parse(collection.format, FileKind::Environment, &file.path, &bytes);
                let Ok(document) = parsed else { continue };
                let environment = stem(&file.path);
                for row in enabled_rows(&document.model()["variables"]) {
                    defined.entry(text(&row["name"]).to_owned()).or_insert_with(|| environment.to_owned());
                }
                names.push(environment.to_owned());
            }
            Ok((names, defined))
        })
    }
}

fn add_request(editing: &mut Editing<'_, '_>, parent: &RelPath, name: &str, item: &Value) -> Result<Subject> {
    let root = editing.collection.location.to_string();
    typed::<CreateRequest>(json!({"collectionRoot": root, "parentPath": parent, "name": name, "item": item}))?
        .plan(editing)
}

/// The method and the end of the path, as in `GET users 7`.
fn name_after_url(request: &Value) -> String {
    let address = text(&request["url"]).split('?').next().unwrap_or_default();
    let address = address.split_once("://").map_or(address, |(_, rest)| rest).replace(['{', '}'], "");
    let parts: Vec<&str> = address.split('/').filter(|part| !part.is_empty()).collect();
    let first_shown = parts.len().saturating_sub(2).max(usize::from(parts.len() > 1));
    format!("{} {}", text(&request["method"]), parts[first_shown..].join(" "))
}

/// Any text as a display name: one line, and not too long.
fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    match clip(&words.collect::<Vec<_>>().join(" "), LONGEST_NAME).trim_end() {
        "" => "Untitled".to_owned(),
        name => name.to_owned(),
    }
}

/// `wanted`, with a number after it if its file name is reserved or is taken in `parent`.
fn free_name(editing: &Editing<'_, '_>, parent: &RelPath, wanted: &str, is_folder: bool) -> Result<String> {
    let taken = editing.transaction.list(&editing.collection.at(parent))?;
    // Every name that starts like this is reserved, with a number or without.
    let wanted = one_line(wanted.trim_start_matches('.'));
    let is_free = |name: &String| {
        let path = match is_folder {
            true => names::folder_path(parent, name),
            false => names::request_path(parent, name, editing.collection.format),
        };
        path.is_ok_and(|path| names::refuse_clash(&path, taken.keys(), None).is_ok())
    };
    let numbered = (2..taken.len() + 3).map(|number| format!("{wanted} {number}"));
    std::iter::once(wanted.clone()).chain(numbered).find(is_free).ok_or_else(|| {
        let message = format!("No file name that Bruno allows can be made of {wanted:?}.");
        Error::new(Code::ReservedName, message, "Nothing was imported. Give it another name.")
    })
}

/// Tells the caller which variables now stand for credentials, and how they get their values.
fn explain(credentials: &Credentials, collection: &Collection, environments: &[String], reply: &mut Value) {
    let found = credentials.found();
    let Some(first) = found.first() else { return };
    let shown = found.iter().take(MOST_CREDENTIALS_SHOWN);
    reply["credentials"] = shown.map(|it| json!({"variable": it.variable, "from": it.place})).collect();
    let environment = match environments {
        [only] => only,
        _ => "ENVIRONMENT",
    };
    let owner = Owner::collection(&collection.location, collection.format);
    let mut warnings = vec![format!(
        "The credentials were not saved; variables stand for them. {}Give each the text that it replaced with \
         set_secret, or ask the user to run for each: {}",
        if environments.is_empty() { "First make an environment with create_environment. " } else { "" },
        owner.secret(environment, &first.variable).set_command(),
    )];
    if found.len() > MOST_CREDENTIALS_SHOWN {
        let count = found.len();
        warnings.push(format!(
            "credentials has {MOST_CREDENTIALS_SHOWN} of {count}; check_collection names all."
        ));
    }
    if let Some(Value::Array(all)) = reply.get_mut("warnings") {
        all.extend(warnings.into_iter().map(Value::from));
    }
}
