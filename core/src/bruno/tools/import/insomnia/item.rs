//! One of Insomnia's requests or folders, spelled as Postman would have it.

use serde_json::{Value, json};

use super::{environments, templates};
use crate::bruno::analysis::scripts::{Context, Script};
use crate::bruno::model::url::{Url, decode, halves};
use crate::bruno::model::view::{elements, is_enabled, text};
use crate::bruno::tools::import::http::{FORM, encode_field};
use crate::bruno::tools::import::postman::{Draft, Lost, with_prefix};
use crate::bruno::tools::import::tree::{Tree, spelled};
use crate::text::json;
use crate::text::lines::replace_ranges;

/// For each kind of login: Insomnia's name, Postman's, and the settings that Postman calls otherwise.
const LOGINS: [(&str, &str, &str); 4] = [
    ("iam", "awsv4", "accessKeyId=accessKey secretAccessKey=secretKey"),
    ("oauth1", "oauth1", "tokenKey=token"),
    ("oauth2", "oauth2", "authorizationUrl=authUrl redirectUrl=redirect_uri tokenPrefix=headerPrefix"),
    ("none", "noauth", ""),
];

pub(super) enum Kind<'a> {
    Http,
    Grpc,
    /// With its saved messages.
    WebSocket(Vec<&'a Value>),
}

pub(super) fn folder(own: &Value, children: Vec<Draft>, label: &str, tree: &mut Tree) -> Draft {
    let mut lost = Lost { item: label, losses: &mut tree.losses };
    let mut sent = json!({"headers": own["headers"], "authentication": own["authentication"]});
    templates::translate(&mut sent, &mut lost);
    let variables = environments::variables(own, "environment", &mut lost).into_iter().map(|variable| {
        json!({"key": variable.name, "value": variable.value, "enabled": variable.is_enabled, "secret": variable.is_secret()})
    });
    let mut source = shared(own);
    source["variable"] = variables.collect();
    source["header"] = rows(&sent["headers"]).into();
    source["auth"] = auth(&sent["authentication"], &mut lost);
    if !elements(&own["certificates"]).is_empty() {
        source["certificate"] = true.into();
    }
    Draft { name: spelled(&own["name"]), source, children: Some(children), stream: None }
}

pub(super) fn request(own: &Value, kind: Kind<'_>, lost: &mut Lost<'_>) -> Draft {
    let mut sent = json!({});
    for member in ["url", "parameters", "pathParameters", "headers", "metadata", "authentication", "body"] {
        sent[member] = own[member].clone();
    }
    templates::translate(&mut sent, lost);
    let is_verbatim =
        own["settingDisableRenderRequestBody"] == true || own["settings"]["renderRequestBody"] == false;
    if is_verbatim && text(&own["body"]["text"]).contains("{{") {
        lost.add("Its body was sent with its braces, and Bruno fills them in.", "Set that body in a script.");
    }
    let setting = |flat: &str, nested: &str| own.get(flat).unwrap_or(&own["settings"][nested]);
    let mut source = shared(own);
    source["protocolProfileBehavior"] = json!({
        "disableBodyPruning": true,
        "followRedirects": setting("settingFollowRedirects", "followRedirects") != "off",
        "disableCookies": own["settingSendCookies"] == false || own["settings"]["cookies"]["send"] == false,
    });
    let headers = [rows(&sent["headers"]), rows(&sent["metadata"])].concat();
    source["request"] = json!({
        "method": own["method"],
        "url": url(&sent, setting("settingEncodeUrl", "encodeUrl") != false),
        "header": headers,
        "auth": auth(&sent["authentication"], lost),
    });
    let stream = match kind {
        Kind::Http => {
            source["request"]["body"] = body(&sent["body"], lost);
            None
        }
        Kind::Grpc => {
            if !text(&own["protoFileId"]).is_empty() {
                lost.add(
                    "Its .proto file is not imported.",
                    "Save that in the collection, and set request.protoPath.",
                );
            }
            let messages = json!([{"name": "message 1", "content": sent["body"]["text"]}]);
            Some((
                "grpc-request",
                json!({"method": own["protoMethodName"], "body": {"mode": "grpc", "grpc": messages}}),
            ))
        }
        Kind::WebSocket(payloads) => {
            let message = |payload: &&Value| {
                let kind = if text(&payload["mode"]).contains("json") { "json" } else { "text" };
                json!({"name": payload["name"], "type": kind, "content": payload["value"]})
            };
            let mut messages = payloads.iter().map(message).collect();
            templates::translate(&mut messages, lost);
            Some(("ws-request", json!({"body": {"mode": "ws", "ws": messages}})))
        }
    };
    Draft { name: spelled(&own["name"]), source, children: None, stream }
}

/// The docs and the scripts, where version 4 or version 5 has them.
fn shared(own: &Value) -> Value {
    let event = |listen: &str, flat: &str, nested: &str| {
        let code = text(own.get(flat).unwrap_or(&own["scripts"][nested]));
        json!({"listen": listen, "script": {"exec": for_postman(code)}})
    };
    json!({
        "description": own.get("description").unwrap_or(&own["meta"]["description"]),
        "event": [event("prerequest", "preRequestScript", "preRequest"), event("test", "afterResponseScript", "afterResponse")],
    })
}

/// Insomnia's script API is Postman's under another name. Its base environment is a part of each environment here.
fn for_postman(code: &str) -> String {
    let script = Script::without_uses(code);
    let words = script.free_identifiers().filter(|word| &code[word.clone()] == "insomnia");
    let words = words.filter(|word| {
        script.context_at(word.start) != Context::Comment && code[word.end..].starts_with('.')
    });
    let code = replace_ranges(code, words.map(|word| (word, "pm")));
    code.replace("pm.baseEnvironment.", "pm.environment.")
        .replace("pm.collectionVariables.", "pm.environment.")
}

fn rows(given: &Value) -> Vec<Value> {
    let row = |row: &Value| {
        let mut own =
            json!({"key": row["name"], "value": spelled(&row["value"]), "description": row["description"]});
        own["disabled"] = (!is_enabled(row)).into();
        if row["type"] == "file" {
            (own["type"], own["src"]) = ("file".into(), row["fileName"].clone());
        }
        own
    };
    elements(given).iter().filter(|row| !spelled(&row["name"]).is_empty()).map(row).collect()
}

/// Insomnia adds its parameters to the query that the URL has.
fn url(sent: &Value, encodes: bool) -> Value {
    let (raw, mut query) = (text(&sent["url"]).trim(), Vec::new());
    for pair in Url::split(raw).pairs() {
        let (key, value) = halves(pair);
        query.push(json!({"key": key, "value": if pair.contains('=') { Some(value) } else { None }}));
    }
    for mut row in rows(&sent["parameters"]) {
        for member in ["key", "value"].into_iter().filter(|_| encodes) {
            // It leaves alone what is escaped already.
            row[member] = encode_field(&decode(&spelled(&row[member]))).replace('+', "%20").into();
        }
        query.push(row);
    }
    json!({"raw": raw, "query": query, "variable": rows(&sent["pathParameters"])})
}

fn body(given: &Value, lost: &mut Lost<'_>) -> Value {
    let (media_type, content) =
        (text(&given["mimeType"]).split(';').next().unwrap_or_default(), text(&given["text"]));
    match media_type {
        FORM => json!({"mode": "urlencoded", "urlencoded": rows(&given["params"])}),
        "multipart/form-data" => json!({"mode": "formdata", "formdata": rows(&given["params"])}),
        _ if given["fileName"].is_string() => json!({"mode": "file", "file": {"src": given["fileName"]}}),
        // With a variable outside its strings it does not parse, and is sent as the JSON that it is.
        "application/graphql" if let Ok(parsed) = json::read(content) => {
            let query = text(&parsed["query"]);
            if parsed["operationName"].is_string()
                && query.matches("query ").chain(query.matches("mutation ")).count() > 1
            {
                lost.add(
                    "Its choice among several GraphQL operations is not imported.",
                    "Leave one in the query.",
                );
            }
            let variables = if parsed["variables"].is_object() {
                format!("{:#}", parsed["variables"])
            } else {
                spelled(&parsed["variables"])
            };
            json!({"mode": "graphql", "graphql": {"query": query, "variables": variables}})
        }
        _ => {
            let language = match media_type {
                it if it.ends_with("json") || it.ends_with("graphql") => "json",
                it if it.ends_with("xml") => "xml",
                _ => "text",
            };
            json!({"mode": "raw", "raw": content, "options": {"raw": {"language": language}}})
        }
    }
}

fn auth(given: &Value, lost: &mut Lost<'_>) -> Value {
    let (kind, mut settings) = (text(&given["type"]), given.clone());
    match kind {
        "" => return Value::Null,
        _ if !is_enabled(given) => {
            lost.add("Its login is switched off, and was left out.", "Add it if you need it.");
            return json!({"type": "noauth"});
        }
        "bearer" => {
            let prefix = text(&given["prefix"]).trim();
            return with_prefix(if prefix.is_empty() { "Bearer" } else { prefix }, text(&given["token"]));
        }
        "apikey" if given["addTo"] == "queryParams" => settings["in"] = "query".into(),
        "apikey" if given["addTo"] == "cookie" => {
            settings = json!({"key": "Cookie", "value": format!("{}={}", text(&given["key"]), text(&given["value"]))});
        }
        "oauth2" => oauth2(&mut settings),
        _ => {}
    }
    let (_, kind, renames) = LOGINS.into_iter().find(|(own, ..)| *own == kind).unwrap_or((kind, kind, ""));
    for (old, new) in renames.split(' ').filter_map(|pair| pair.split_once('=')) {
        if !text(&settings[old]).is_empty() {
            settings[new] = settings[old].take();
        }
    }
    json!({"type": kind, kind: settings})
}

fn oauth2(settings: &mut Value) {
    settings["grant_type"] = match text(&settings["grantType"]) {
        "password" => "password_credentials",
        "authorization_code" if settings["usePkce"] == true => "authorization_code_with_pkce",
        other => other,
    }
    .into();
    if settings["credentialsInBody"] == true || settings["credentialsInBody"] == "true" {
        settings["client_authentication"] = "body".into();
    }
    let extras = ["audience", "resource"].into_iter().filter(|name| !text(&settings[name]).is_empty());
    let extras: Vec<Value> =
        extras.map(|name| json!({"key": name, "value": settings[name], "send_as": "request_body"})).collect();
    if !extras.is_empty() {
        settings["tokenRequestParams"] = extras.into();
    }
}
