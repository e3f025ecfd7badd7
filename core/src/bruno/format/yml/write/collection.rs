//! `folder.yml`, `opencollection.yml` and environment files.

use serde_json::{Value, json};

use super::{Entry, auth, copy, copy_or, disabled, list, map, renamed, rows};
use crate::bruno::format::yml::vocabulary::{self, CERTIFICATE_TYPES, HTTP_SCRIPTS};
use crate::bruno::model::schema::secret_locator;

pub(super) fn folder(folder: &Value) -> Value {
    let meta = &folder["meta"];
    let info = [copy(meta, "name"), ("type", "folder".into()), copy(meta, "seq"), copy(meta, "tags")];
    map([("info", map(info)), shared(&folder["request"]), docs(folder)])
}

pub(super) fn collection(collection: &Value) -> Value {
    let config = &collection["config"];
    let network = [
        protobuf(&config["protobuf"]),
        proxy(&config["proxy"]),
        ("clientCertificates", list(&config["clientCertificates"]["certs"], certificate)),
    ];
    map([
        copy_or(config, "opencollection", "1.0.0"),
        ("info", map([copy(config, "name"), copy(config, "version")])),
        ("config", map(network)),
        shared(&collection["request"]),
        docs(collection),
        ("bundled", false.into()),
        ("extensions", json!({ "bruno": extension(config) })),
    ])
}

fn shared(request: &Value) -> Entry {
    let entries = [
        ("headers", rows::pairs(&request["headers"])),
        auth::auth(request),
        rows::variables(request),
        rows::actions(request),
        rows::scripts(request, HTTP_SCRIPTS),
    ];
    ("request", map(entries))
}

fn docs(model: &Value) -> Entry {
    let docs = &model["docs"];
    ("docs", (!docs.is_null()).then(|| json!({ "content": docs, "type": "text/markdown" })).into())
}

fn protobuf(protobuf: &Value) -> Entry {
    let files = list(&protobuf["protoFiles"], |row| map([("type", "file".into()), copy(row, "path")]));
    let imports = list(&protobuf["importPaths"], |row| map([copy(row, "path"), disabled(row)]));
    ("protobuf", map([("protoFiles", files), ("importPaths", imports)]))
}

fn proxy(proxy: &Value) -> Entry {
    let (config, auth) = (&proxy["config"], &proxy["config"]["auth"]);
    let credentials = [copy_or(auth, "username", ""), copy_or(auth, "password", ""), copy(auth, "disabled")];
    let server = [
        copy_or(config, "protocol", "http"),
        copy_or(config, "hostname", ""),
        copy_or(config, "port", ""),
        ("auth", map(credentials)),
        copy_or(config, "bypassProxy", ""),
    ];
    let block = map([copy_or(proxy, "inherit", true), ("config", map(server)), copy(proxy, "disabled")]);
    // A file without the block reads as the default, which therefore needs none.
    let is_default =
        proxy.is_null() || *proxy == json!({ "inherit": true, "config": { "protocol": "http" } });
    ("proxy", (!is_default).then_some(block).into())
}

fn certificate(row: &Value) -> Value {
    let files = vocabulary::certificate_files(row["type"].as_str().unwrap_or_default());
    let first = [copy(row, "domain"), ("type", renamed(CERTIFICATE_TYPES, &row["type"]))];
    let files = files.iter().map(|&(name, key)| (key, row[name].clone()));
    map(first.into_iter().chain(files).chain([copy(row, "passphrase"), copy(row, "disabled")]))
}

fn extension(config: &Value) -> Value {
    let (presets, scripts) = (&config["presets"], &config["scripts"]);
    let request = [("type", presets["requestType"].clone()), ("url", presets["requestUrl"].clone())];
    map([
        copy(config, "ignore"),
        ("presets", map([("request", map(request)), copy(presets, "defaultEnvironment")])),
        ("scripts", map([copy(scripts, "additionalContextRoots"), copy(scripts, "flow")])),
        ("openapi", list(&config["openapi"], Value::clone)),
    ])
}

pub(super) fn environment(environment: &Value) -> Value {
    let variable = |row: &Value| {
        let name = copy_or(row, "name", "");
        let first = match row["secret"] == true {
            true => vec![("secret", true.into()), name, ("type", row["dataType"].clone())],
            false => vec![name, rows::variable_value(row)],
        };
        map(first.into_iter().chain([disabled(row), copy(row, "description")]))
    };
    let secrets = &environment["externalSecrets"];
    let external = secrets["type"].as_str().and_then(secret_locator).map(|locator| {
        let secret = |row: &Value| map([copy(row, "name"), copy_or(row, locator, ""), disabled(row)]);
        map([copy(secrets, "type"), ("variables", list(&secrets["variables"], secret))])
    });
    map([
        copy_or(environment, "name", "Untitled Environment"),
        copy(environment, "extends"),
        copy(environment, "color"),
        ("variables", list(&environment["variables"], variable)),
        ("externalSecrets", external.into()),
    ])
}
