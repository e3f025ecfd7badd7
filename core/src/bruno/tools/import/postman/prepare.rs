//! A request as Postman sends it, in the shape that the converter reads best, and what Bruno has no place for.

use serde_json::{Value, json};

use super::{Lost, auth, description};
use crate::bruno::model::url::Url;
use crate::bruno::model::view::{elements, is_enabled, text};
use crate::bruno::tools::import::tree::spelled;
use crate::text::lines::clip;

/// The members of an item, and of its request, that are carried over or say nothing about what it does.
const ITEM_MEMBERS: &str =
    "auth description event header id name protocolProfileBehavior request response uid variable";
const REQUEST_MEMBERS: &str = "auth body description header id method name url";
const SETTINGS: &str = "disableBodyPruning disableUrlEncoding disabledSystemHeaders followAuthorizationHeader \
    followRedirects maxRedirects";

/// The methods with which Postman sends no body, unless it is told to.
const WITHOUT_BODY: [&str; 5] = ["COPY", "GET", "HEAD", "PURGE", "UNLOCK"];

const MOST_REDIRECTS: u64 = 10;

/// Lists each member that is neither carried over nor at its default.
pub(super) fn compare_members(source: &Value, lost: &mut Lost<'_>) {
    let behaviour = &source["protocolProfileBehavior"];
    for (object, known) in
        [(source, ITEM_MEMBERS), (&source["request"], REQUEST_MEMBERS), (behaviour, SETTINGS)]
    {
        for (key, member) in object.as_object().into_iter().flatten() {
            let is_default = match member {
                Value::Bool(is_on) => *is_on == (key == "strictSSL"),
                Value::Array(elements) => elements.is_empty(),
                Value::Object(members) => members.is_empty(),
                other => other.is_null() || other == "",
            };
            if is_default || key.starts_with('_') || known.split(' ').any(|own| own == key) {
                continue;
            }
            match key.as_str() {
                "certificate" => lost.add(
                    "Its client certificate is not imported.",
                    "Add it to config.clientCertificates with update_collection.",
                ),
                "proxy" => lost.add("Its proxy is not imported.", "Set config.proxy with update_collection."),
                "strictSSL" => lost.add(
                    "It has strictSSL off, and Bruno has no such setting for one request.",
                    "Give a run the server's certificate authority, or switch verification off for the run.",
                ),
                key => lost.add(
                    format!("Bruno has no place for its {}.", clip(key, 60)),
                    "Check that the request works without it.",
                ),
            }
        }
    }
}

/// `behaviour` is its `protocolProfileBehavior`, with that of its folders.
pub(super) fn request(given: &Value, behaviour: &Value, lost: &mut Lost<'_>) -> Value {
    // A request may be nothing but its URL.
    let url = url(if given.is_string() { given } else { &given["url"] });
    let method = match text(&given["method"]).trim() {
        "" => "GET".to_owned(),
        method => method.to_uppercase(),
    };
    let mut body = given["body"].clone();
    let is_pruned = WITHOUT_BODY.contains(&method.as_str()) && behaviour["disableBodyPruning"] != true;
    if !has_content(&body) {
        body.take();
    } else if is_pruned || !is_enabled(&body) {
        lost.add("It has a body that Postman does not send, which was left out.", "Add it if you need it.");
        body.take();
    } else if body["mode"] == "raw" {
        body["raw"] = spelled(&body["raw"]).into();
    } else if let Some(variables) = body.pointer_mut("/graphql/variables") {
        *variables = spelled(variables).into();
    }
    json!({"method": method, "url": url, "header": given["header"], "body": body, "auth": auth::prepared(&given["auth"], lost)})
}

fn has_content(body: &Value) -> bool {
    match &body[text(&body["mode"])] {
        Value::Array(rows) => !rows.is_empty(),
        content => !content.is_null() && content != "",
    }
}

/// Postman sends what the parts of a URL say, and the converter reads `raw`.
fn url(given: &Value) -> Value {
    let joined = |pieces: &Value, separator: &str| match pieces {
        Value::Array(pieces) => {
            pieces.iter().map(|it| spelled(it.get("value").unwrap_or(it))).collect::<Vec<_>>().join(separator)
        }
        piece => spelled(piece),
    };
    let (host, written) = (joined(&given["host"], "."), given.as_str().unwrap_or(text(&given["raw"])).trim());
    let written = Url::split(written);
    let mut raw = written.base().to_owned();
    if !host.is_empty() {
        let around = |before: &str, piece: String, after: &str| match piece.is_empty() {
            true => piece,
            false => format!("{before}{piece}{after}"),
        };
        let login = spelled(&given["auth"]["user"]) + &around(":", spelled(&given["auth"]["password"]), "");
        let path = joined(&given["path"], "/");
        let slash = if elements(&given["path"]).is_empty() && (path.is_empty() || path.starts_with('/')) {
            ""
        } else {
            "/"
        };
        let (scheme, port) =
            (around("", spelled(&given["protocol"]), "://"), around(":", spelled(&given["port"]), ""));
        raw = format!("{scheme}{}{host}{port}{slash}{path}", around("", login, "@"));
    }
    let mut variables = elements(&given["variable"]).to_vec();
    variables.retain(|row| !fill_before_suffix(&mut raw, row));
    let mut query = elements(&given["query"]).to_vec();
    query.retain(|row| row.is_object() && !(spelled(&row["key"]) + &spelled(&row["value"])).is_empty());
    let mut pairs = Vec::new();
    for row in query.iter_mut().filter(|row| is_enabled(row)) {
        let [key, value] = ["key", "value"].map(|member| in_query(&spelled(&row[member])));
        pairs.push(if row["value"].is_null() { key.clone() } else { format!("{key}={value}") });
        (row["key"], row["value"]) = (key.into(), value.into());
    }
    if query.is_empty() {
        pairs.extend(written.query.map(str::to_owned));
    }
    if !pairs.is_empty() {
        raw = format!("{raw}?{}", pairs.join("&"));
    }
    json!({"raw": raw, "query": query, "variable": variables})
}

/// Postman fills in `:id.json`, where Bruno sees another name. So there the path variable's value takes its place.
/// It returns whether that was the only use of the variable.
fn fill_before_suffix(url: &mut String, variable: &Value) -> bool {
    let (name, value) = (spelled(&variable["key"]), spelled(&variable["value"]));
    let with_suffix = format!("/:{name}.");
    if value.is_empty() || !url.contains(&with_suffix) {
        return false;
    }
    *url = url.replace(&with_suffix, &format!("/{value}."));
    Url::split(url).placeholders().iter().all(|(_, other)| *other != name)
}

/// Escapes what would end a name or a value, or its line. The rest is escaped when it is sent.
pub(in crate::bruno::tools::import) fn in_query(text: &str) -> String {
    let escapes = [('&', "%26"), ('#', "%23"), ('\n', "%0A"), ('\r', "%0D"), ('\t', "%09")];
    escapes.iter().fold(text.to_owned(), |text, (character, escape)| text.replace(*character, escape))
}

/// The saved responses, each with the request that it answers.
pub(super) fn responses(given: &Value, request: &Value) -> Vec<Value> {
    let complete = |response: &Value| {
        let mut original =
            response.get("originalRequest").filter(|it| it.is_object()).unwrap_or(request).clone();
        original["url"] = url(&original["url"]);
        if original["url"]["raw"] == "" {
            original["url"] = request["url"].clone();
        }
        // Postman saves one for each request, and Bruno's examples have none.
        original["auth"].take();
        let body = spelled(&response["body"]).replace("\r\n", "\n");
        json!({
            "name": response["name"],
            "originalRequest": original,
            "code": response["code"],
            "status": description(&response["status"]),
            "header": response["header"],
            "body": body,
        })
    };
    elements(given).iter().filter(|response| response.is_object()).map(complete).collect()
}

/// Bruno's settings for a `protocolProfileBehavior`.
pub(super) fn settings(behaviour: &Value) -> Value {
    let switches = behaviour["disabledSystemHeaders"].as_object().into_iter().flatten();
    let omitted: Vec<&String> =
        switches.filter(|(_, is_off)| **is_off == true).map(|(name, _)| name).collect();
    json!({
        // Postman escapes only what a URL cannot have, as Bruno does with this off. On, it would escape `%` again.
        "encodeUrl": false,
        "followRedirects": behaviour["followRedirects"] != false,
        "maxRedirects": behaviour["maxRedirects"].as_u64().unwrap_or(MOST_REDIRECTS),
        "forwardAuthorizationHeader": behaviour["followAuthorizationHeader"] == true,
        "omitHeaders": omitted,
    })
}
