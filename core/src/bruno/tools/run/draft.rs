//! A request that is sent without being saved: an item, a curl command, or a saved request with a patch.
//! It gets a path in the collection, so that it inherits as a file there would, and exists only in the job.

use serde_json::{Map, Value};

use crate::bruno::analysis::credentials::credentials_in;
use crate::bruno::analysis::credentials::redact::{Hidden, Redactor};
use crate::bruno::analysis::variables::fields;
use crate::bruno::format::Document;
use crate::bruno::model::FileKind;
use crate::bruno::model::patch::{apply_patch, normalize, set_header};
use crate::bruno::model::view::Item;
use crate::bruno::settings::Toolset;
use crate::bruno::store::{Reader, names, stem};
use crate::bruno::tools::import::curl;
use crate::bruno::tools::import::free_names::FreeNames;
use crate::{Error, RelPath, Result};

const NAME: &str = "Unsaved request";

/// What a caller asked for. `parent` is the folder to inherit from, if one was named.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    Item { item: &'a Map<String, Value>, parent: Option<&'a str> },
    Curl { command: &'a str, parent: Option<&'a str> },
    Patched { path: &'a str, patch: Option<&'a Map<String, Value>>, parent: Option<&'a str> },
}

/// Whether a run sent what the collection's files say.
#[derive(Clone, Default)]
pub(super) enum Origin {
    #[default]
    Saved,
    Unsaved,
    Patched {
        /// The saved request.
        source: RelPath,
        /// Its model with the patch, without the credentials that it spells out.
        model: Value,
    },
}

pub(super) struct Draft {
    /// Where the run sees it.
    pub(super) path: RelPath,
    pub(super) origin: Origin,
    /// The credentials that it spells out. They are sent as they stand, and must not come back.
    pub(super) credentials: Hidden,
    /// Takes those out of what is said before the run.
    pub(super) redactor: Redactor,
}

impl Origin {
    pub(super) fn word(&self) -> &'static str {
        match self {
            Self::Saved => "saved",
            Self::Unsaved => "unsaved",
            Self::Patched { .. } => "patched",
        }
    }
}

impl Draft {
    /// The draft and its file. The requests of `first` are sent as they are saved.
    pub(super) fn new(
        reader: &Reader<'_>,
        wanted: Wanted<'_>,
        first: &[RelPath],
        warnings: &mut Vec<String>,
    ) -> Result<(Self, Document)> {
        reader.store.require(Toolset::Requests, "Sending an unsaved request")?;
        let (Wanted::Item { parent, .. } | Wanted::Curl { parent, .. } | Wanted::Patched { parent, .. }) =
            wanted;
        let parent = parent.map(|given| reader.folder(given)).transpose()?;
        let (source, document) = match wanted {
            Wanted::Item { item, .. } => (None, of_item(reader, item.clone(), warnings)?),
            Wanted::Curl { command, .. } => {
                (None, of_item(reader, read_curl(command, parent.is_some(), warnings)?, warnings)?)
            }
            Wanted::Patched { path, patch, .. } => {
                let (path, bytes) = reader.request(path)?;
                let saved = reader.parse(&path, &bytes)?;
                let none = Map::new();
                let model = apply_patch(
                    saved.format(),
                    saved.kind(),
                    saved.model(),
                    patch.unwrap_or(&none),
                    warnings,
                )?;
                (Some(path), saved.edit(&model)?)
            }
        };

        let own_folder = source.as_ref().and_then(RelPath::parent);
        let folder = parent.or(own_folder.clone()).unwrap_or_default();
        let path = match &source {
            Some(source) if own_folder.as_ref() == Some(&folder) && !first.contains(source) => source.clone(),
            _ => {
                let path_for = |name: &str| names::request_path(&folder, name, reader.collection.format);
                let (name, _) =
                    FreeNames::of(reader, &folder)?.take(source.as_ref().map_or(NAME, stem), path_for)?;
                names::request_path(&folder, &name, document.format())?
            }
        };
        let credentials = credentials_of(document.model());
        let redactor = Redactor::new(&credentials)?;
        let origin = match source {
            Some(source) => Origin::Patched { source, model: redactor.value(document.model()) },
            None => Origin::Unsaved,
        };
        Ok((Self { path, origin, credentials, redactor }, document))
    }
}

fn of_item(reader: &Reader<'_>, item: Map<String, Value>, warnings: &mut Vec<String>) -> Result<Document> {
    let format = reader.collection.format;
    let mut model = normalize(format, FileKind::Request, &item, warnings)?;
    if Item::new(&model).request().url().trim().is_empty() {
        let hint = r#"Give it as in {"request": {"method": "GET", "url": "{{baseUrl}}/books"}}."#;
        return Err(Error::invalid("The item has no request.url.", hint));
    }
    let name = if Item::new(&model).name().is_empty() { Some(NAME) } else { None };
    set_header(&mut model, FileKind::Request, name, Some(1));
    Document::create(format, FileKind::Request, &model)
}

/// A command that is pasted from elsewhere must not take the collection's login to its host. So one without
/// a login inherits that only if the caller named a folder to inherit from.
fn read_curl(command: &str, inherits_login: bool, warnings: &mut Vec<String>) -> Result<Map<String, Value>> {
    let curl::Reading { items, notes } = curl::read(command)?;
    let [mut model] = <[Value; 1]>::try_from(items).map_err(|items| {
        Error::invalid(
            format!("curl holds {} commands, and run_request sends one.", items.len()),
            "Send them one at a time, or save them with import_requests and run their folder.",
        )
    })?;
    warnings.extend(notes);
    let request = Item::new(&model).request();
    let has_login = request.auth().mode() != "none"
        || request.headers().iter().any(|header| header.name().eq_ignore_ascii_case("authorization"));
    if inherits_login && !has_login {
        model["request"]["auth"]["mode"] = "inherit".into();
    }
    Ok(model.as_object().cloned().unwrap_or_default())
}

fn credentials_of(model: &Value) -> Hidden {
    let mut hidden = Hidden::default();
    for field in fields(model) {
        for range in credentials_in(model, &field) {
            hidden.add_variable("", &field.text[range].into(), true);
        }
    }
    // Many services take their key as the user name, with no password.
    let auth = Item::new(model).request().auth();
    if auth.mode() == "basic" && auth.setting("password").is_empty() {
        hidden.add_variable("", &auth.setting("username").into(), !auth.setting("username").contains("{{"));
    }
    hidden
}
