//! OpenAPI, as `bru import` converts it.
//!
//! `bru` is asked for its JSON export and not for a folder of files, because in a folder an
//! operation that is called `folder`, or two that share a file name, overwrite each other.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::credentials::Credentials;
use super::openapi_source::Source;
use super::{Defined, ImportRequests, add_request, free_name, one_line};
use crate::bruno::Bruno;
use crate::bruno::batch::typed;
use crate::bruno::collection::{Collection, Editing, Subject};
use crate::bruno::format::{Format, prune};
use crate::bruno::insight::variables::{enabled_rows, text};
use crate::bruno::items::CreateFolder;
use crate::ports::storage::{Fault, Limit};
use crate::text::{encoding, json};
use crate::{Call, Code, Error, RelPath, Result};

const SOURCE: &str = "source";
const EXPORT: &str = "export.json";
const MOST_REQUESTS: usize = 2_000;

/// The export repeats a schema wherever it is referred to, so it can be this many times larger.
const GROWTH: u64 = 20;

/// A converted API, ready to be added as one folder.
pub(super) struct Api {
    top: Entry,
    notes: Vec<String>,
}

struct Entry {
    name: String,
    model: Value,
    /// `None` for a request.
    contents: Option<Vec<Entry>>,
}

impl Bruno {
    /// The file at `path`, which is absolute or starts at the collection, and Bruno's export of it.
    /// `bru` gets a copy, so that nothing a caller wrote is on its command line.
    pub(super) async fn convert_open_api(
        &self,
        call: &Call,
        collection: &Collection,
        path: &str,
    ) -> Result<(Source, Value)> {
        if path.contains("://") {
            let hint = "Download it into an allowed root, and give the path of that file.";
            return Err(Error::invalid("openApiPath is a URL, and only a local file is imported.", hint));
        }
        let at = match Path::new(path).is_absolute() {
            true => self.confine(path)?,
            false => self.confine(collection.at(RelPath::parse(path)?).absolute())?,
        };
        let (storage, limit) = (&self.ports.storage, self.settings.file_limit);
        let file = storage.read(&at, limit)?.ok_or_else(|| Fault::NotFound.at(&at))?;
        let source = encoding::decode(&file.bytes).map_err(|cause| cause.in_file(&at))?;

        let private = self.private_folder()?;
        private.write(
            &RelPath::default().join(SOURCE),
            &mut source.trim_start_matches(encoding::BOM).as_bytes(),
        )?;
        let arguments = [
            "import".into(),
            "openapi".into(),
            format!("--source={SOURCE}"),
            format!("--output-file={EXPORT}"),
        ];
        self.run_cli(&*call.caller, &*private, &arguments).await.map_err(|error| match error.code() {
            // A stack trace of the converter helps nobody.
            Code::RunFailed => error
                .map_texts(|text| text.split("\n    at ").next().unwrap_or_default().to_owned())
                .within(&at)
                .with_hint("Nothing was imported. The file must be OpenAPI 3 or Swagger 2, as JSON or YAML."),
            _ => error,
        })?;
        let export = private.location().join(EXPORT);
        let limit = Limit { most: limit.most.saturating_mul(GROWTH), ..limit };
        let file = storage.read(&export, limit)?.ok_or_else(|| Fault::NotFound.at(&export))?;
        encoding::decode(&file.bytes)
            .and_then(json::read)
            .map(|export| (Source::read(source), export))
            .map_err(|cause| cause.without_excerpt().in_file("What bru made of the file"))
    }
}

impl Api {
    pub(super) fn read(
        source: &Source,
        mut export: Value,
        format: Format,
        defined: &Defined,
        credentials: &mut Credentials,
    ) -> Result<Self> {
        let mut notes = source.notes();
        notes.extend(adopt_first_server(&mut export, defined));
        notes.push("check_collection names the variables that still need a value, such as a login's.".into());
        export["type"] = "folder".into();
        let api = Self { top: Entry::read(source, export, format, credentials), notes };
        match api.request_count() {
            0 => Err(Error::invalid(
                "The file describes no operation.",
                "Give an OpenAPI 3 or Swagger 2 file with paths. References to other files are not followed.",
            )),
            1..=MOST_REQUESTS => Ok(api),
            count => Err(Error::new(
                Code::LimitExceeded,
                format!(
                    "The file describes {count} operations, and one import takes {MOST_REQUESTS} at most."
                ),
                "Split its paths over several files.",
            )),
        }
    }

    pub(super) fn request_count(&self) -> usize {
        self.top.request_count()
    }

    /// The folder is always a new one, so a second import cannot mix with the first.
    pub(super) fn plan(&self, editing: &mut Editing<'_, '_>, input: &ImportRequests) -> Result<Subject> {
        editing.warnings.extend_from_slice(&self.notes);
        let parent = editing.ensure_folder(&input.parent_path)?;
        let name = input.name.as_ref().unwrap_or(&self.top.name);
        let folder = self.top.add(editing, &parent, name).map_err(|error| match error.code() {
            Code::AlreadyExists | Code::ReservedName => {
                error.with_hint("Nothing was imported. Give another name or parentPath for the new folder.")
            }
            _ => error,
        })?;
        // What is said of every file is said once, so that it does not crowd out the rest.
        for warning in &mut editing.warnings {
            if let Some((_, finding)) = warning.strip_prefix("Line ").and_then(|rest| rest.split_once(": ")) {
                *warning = finding.to_owned();
            }
        }
        Ok(folder)
    }
}

/// Makes the first server's variables, such as `baseUrl`, those of the new folder. One that an
/// environment defines is left to it, because a folder's variable would hide it.
fn adopt_first_server(export: &mut Value, defined: &Defined) -> Vec<String> {
    let (mut rows, mut notes) = (Vec::new(), Vec::new());
    for row in enabled_rows(&export["environments"][0]["variables"]) {
        let name = text(&row["name"]);
        notes.push(match defined.get(name) {
            Some(environment) => format!(
                "The requests take {name} from an environment such as {environment:?}, not from the file's servers."
            ),
            None => {
                rows.push(json!({"name": name, "value": row["value"]}));
                format!(
                    "{name} is a variable of the new folder, from the file's first server. To set it by \
                     environment instead, remove it there with delete_variables."
                )
            }
        });
    }
    if let Some(Value::Object(shared)) = export.pointer_mut("/root/request") {
        shared.insert("vars".into(), json!({ "req": rows }));
    }
    notes
}

impl Entry {
    /// The depth of the recursion is that of the export, which its reader has bounded.
    fn read(source: &Source, mut item: Value, format: Format, credentials: &mut Credentials) -> Self {
        let mut take = |name: &str| item.get_mut(name).map(Value::take).unwrap_or_default();
        let (is_folder, items, root) = (take("type") == "folder", take("items"), take("root"));
        let name = take("name");
        let mut model =
            if is_folder { json!({"request": root["request"], "docs": root["docs"]}) } else { item };
        model["name"] = name;
        source.keep_public(&mut model["request"]);
        mend(&mut model, format);
        prune(&mut model);
        // Bruno cannot encode a `&` in a value, and beside a path param it encodes the query twice.
        let is_misencoded = |row: &Value| row["type"] == "path" || text(&row["value"]).contains('&');
        if enabled_rows(&model["request"]["params"]).any(is_misencoded) {
            model["settings"]["encodeUrl"] = false.into();
        }
        credentials.take_from(&mut model);
        let contents = match items {
            Value::Array(items) => items.into_iter().filter(Value::is_object).collect(),
            _ => Vec::new(),
        };
        let read = |(index, item)| {
            let mut entry = Self::read(source, item, format, credentials);
            entry.model["seq"] = Value::from(index + 1_usize);
            entry
        };
        let contents = is_folder.then(|| contents.into_iter().enumerate().map(read).collect());
        Self { name: one_line(text(&model["name"])), model, contents }
    }

    fn request_count(&self) -> usize {
        self.contents.as_ref().map_or(1, |contents| contents.iter().map(Self::request_count).sum())
    }

    fn add(&self, editing: &mut Editing<'_, '_>, parent: &RelPath, name: &str) -> Result<Subject> {
        let Some(contents) = &self.contents else {
            return self.add_request(editing, parent, name).map_err(|error| error.within(parent.join(name)));
        };
        let root = editing.collection.location.to_string();
        let arguments =
            json!({"collectionRoot": root, "parentPath": parent, "name": name, "folder": self.model});
        let folder = typed::<CreateFolder>(arguments)?.plan(editing)?;
        for entry in contents {
            let name = free_name(editing, folder.path(), &entry.name, entry.contents.is_some())?;
            if name != entry.name {
                let (wanted, place) = (&entry.name, folder.path());
                editing
                    .warnings
                    .push(format!("{wanted:?} is reserved or taken in {place}, so it became {name:?}."));
            }
            entry.add(editing, folder.path(), &name)?;
        }
        Ok(folder)
    }

    /// An example is not sent, so one that the format cannot hold does not stop the import.
    fn add_request(&self, editing: &mut Editing<'_, '_>, parent: &RelPath, name: &str) -> Result<Subject> {
        add_request(editing, parent, name, &self.model).or_else(|error| {
            let mut bare = self.model.clone();
            if bare.get_mut("examples").map(Value::take).is_none() {
                return Err(error);
            }
            let added = add_request(editing, parent, name, &bare)?;
            editing.warnings.push(format!(
                "The examples of {} were left out: {}",
                added.path(),
                error.message()
            ));
            Ok(added)
        })
    }
}

/// Brings the converter's output to what Bruno's own files hold.
fn mend(value: &mut Value, format: Format) {
    match value {
        Value::String(text) => *text = text.replace("\r\n", "\n").trim().to_owned(),
        Value::Array(elements) => elements.iter_mut().for_each(|element| mend(element, format)),
        Value::Object(members) => {
            // Bruno 3.4.2 cannot read a .bru file in which a row has a description.
            if format == Format::Bru && members.contains_key("enabled") {
                members.shift_remove("description");
            }
            if let Some(Value::Object(oauth2)) = members.get_mut("oauth2") {
                mend_oauth2(oauth2);
            }
            members.values_mut().for_each(|member| mend(member, format));
        }
        _ => {}
    }
}

/// The converter fills in the members of every grant, and a file holds only those of its own.
fn mend_oauth2(oauth2: &mut Map<String, Value>) {
    let unused: &[&str] = match oauth2.get("grantType").and_then(Value::as_str) {
        Some("authorization_code") => &[],
        Some("implicit") => {
            &["accessTokenUrl", "refreshTokenUrl", "clientSecret", "credentialsPlacement", "autoRefreshToken"]
        }
        _ => &["callbackUrl", "authorizationUrl", "state"],
    };
    oauth2.retain(|name, _| !unused.contains(&name.as_str()));
    if let Some(placement) = oauth2.get_mut("credentialsPlacement").filter(|it| **it == "header") {
        *placement = "basic_auth_header".into();
    }
}
