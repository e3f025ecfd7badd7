//! OpenAPI, as `bru` converts it.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::credentials::Credentials;
use super::openapi_source::Source;
use super::tree::{Entry, Tree, one_line};
use crate::bruno::analysis::variables::Environment;
use crate::bruno::model::view::{EnvironmentView, Item, Row};
use crate::bruno::model::{Format, prune};
use crate::bruno::store::allowlist;
use crate::bruno::store::{Collection, LoadedEnvironment, Store};
use crate::ports::bru::Bru;
use crate::ports::storage::Limit;
use crate::text::json;
use crate::{Call, Code, Error, RelPath, Result};

const MOST_REQUESTS: usize = 2_000;

/// The export repeats a schema wherever it is referred to, so it can be this many times larger.
const GROWTH: u64 = 20;

/// The file at `path`, which is absolute or starts at the collection, and Bruno's export of it.
pub(super) async fn convert(
    store: &Store,
    bru: &dyn Bru,
    call: &Call,
    collection: &Collection,
    path: &str,
) -> Result<(Source, Value)> {
    if path.contains("://") {
        let hint = "Download it into an allowed root, and give the path of that file.";
        return Err(Error::invalid("openApiPath is a URL, and only a local file is imported.", hint));
    }
    let at = match Path::new(path).is_absolute() {
        true => store.confine(path)?,
        false => store.confine(collection.at(RelPath::parse(path)?).absolute())?,
    };
    let (source, settings) = (store.read_text(&at)?, store.settings());
    let limit = Limit { most: settings.file_limit.most.saturating_mul(GROWTH), ..settings.file_limit };
    let export =
        bru.convert_open_api(&source, limit, &allowlist::for_job(&settings.run), &*call.caller).await;
    let export = export.map_err(|error| match error.code() {
        Code::RunFailed => error
            .within(&at)
            .with_hint("Nothing was imported. The file must be OpenAPI 3 or Swagger 2, as JSON or YAML."),
        _ => error,
    })?;
    let export =
        json::read(&export).map_err(|cause| cause.without_excerpt().in_file("What bru made of the file"))?;
    Ok((Source::read(&source), export))
}

/// The export as one new folder.
pub(super) fn read(
    source: &Source,
    mut export: Value,
    format: Format,
    environments: &[LoadedEnvironment],
    credentials: &mut Credentials,
) -> Result<Tree> {
    let mut notes = source.notes();
    notes.extend(adopt_first_server(&mut export, environments));
    notes.push("check_collection names the variables that still need a value, such as a login's.".into());
    export["type"] = "folder".into();
    let tree = Tree { entries: vec![read_entry(source, export, format, credentials)], notes };
    match tree.request_count() {
        0 => Err(Error::invalid(
            "The file describes no operation.",
            "Give an OpenAPI 3 or Swagger 2 file with paths. References to other files are not followed.",
        )),
        1..=MOST_REQUESTS => Ok(tree),
        count => Err(Error::new(
            Code::LimitExceeded,
            format!("The file describes {count} operations, and one import takes {MOST_REQUESTS} at most."),
            "Split its paths over several files.",
        )),
    }
}

/// Makes the first server's variables, such as `baseUrl`, those of the new folder. One that an
/// environment defines is left to it, because a folder's variable would hide it.
fn adopt_first_server(export: &mut Value, environments: &[LoadedEnvironment]) -> Vec<String> {
    let (mut rows, mut notes) = (Vec::new(), Vec::new());
    for row in EnvironmentView::new(&export["environments"][0]).variables().enabled() {
        let name = row.name();
        let defines = |known: &&Environment| known.variables.iter().any(|variable| variable.name == name);
        notes.push(match environments.iter().map(|loaded| &loaded.flat).find(defines) {
            Some(Environment { name: environment, .. }) => format!(
                "The requests take {name} from an environment such as {environment:?}, not from the file's servers."
            ),
            None => {
                rows.push(json!({"name": name, "value": row.value()}));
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

/// The depth of the recursion is that of the export, which its reader has bounded.
fn read_entry(source: &Source, mut item: Value, format: Format, credentials: &mut Credentials) -> Entry {
    let mut take = |name: &str| item.get_mut(name).map(Value::take).unwrap_or_default();
    let (is_folder, items, root) = (take("type") == "folder", take("items"), take("root"));
    let name = take("name");
    let mut model = if is_folder { json!({"request": root["request"], "docs": root["docs"]}) } else { item };
    model["name"] = name;
    if source.is_public(Item::new(&model).request()) {
        model["request"]["auth"] = json!({"mode": "none"});
    }
    mend(&mut model, format);
    prune(&mut model);
    // Bruno cannot encode a `&` in a value, and beside a path param it encodes the query twice.
    let is_misencoded = |row: Row<'_>| row.is_path() || row.text().contains('&');
    if Item::new(&model).request().params().enabled().any(is_misencoded) {
        model["settings"]["encodeUrl"] = false.into();
    }
    credentials.take_from(&mut model);
    let contents = match items {
        Value::Array(items) => items.into_iter().filter(Value::is_object).collect(),
        _ => Vec::new(),
    };
    let read = |(index, item)| {
        let mut entry = read_entry(source, item, format, credentials);
        entry.model["seq"] = Value::from(index + 1_usize);
        entry
    };
    let contents = if is_folder { Some(contents.into_iter().enumerate().map(read).collect()) } else { None };
    Entry { name: one_line(Item::new(&model).name()), model, contents }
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
