//! Reading a browser's recording of its traffic.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;
use serde_json::{Value, json};

use super::curl::{self, Part};
use super::http::{FORM, encode_field};
use super::name_after_url;
use super::tree::{Naming, Node, Tree};
use crate::bruno::analysis::contract::inert;
use crate::bruno::model::url::{Url, decode};
use crate::bruno::model::view::{Item, Row, elements, text};
use crate::bruno::model::{Host, Hosts};
use crate::bruno::tools::losses::Loss;
use crate::revision::Revision;
use crate::text::listing::some_of;
use crate::{Error, Result};

/// What a browser sends without being asked, besides all that starts with `sec-`.
const BROWSER_HEADERS: &str = "accept-encoding accept-language alt-used cache-control dnt if-modified-since \
    if-none-match origin pragma priority referer upgrade-insecure-requests user-agent x-client-data";
/// What belongs to one connection, besides HTTP/2's names that start with `:`. Bruno sends its own.
const CONNECTION_HEADERS: &str =
    "connection content-length host keep-alive proxy-connection te transfer-encoding";

const ASSET_TYPES: &str = "font image manifest media script stylesheet texttrack wasm";
const ASSET_EXTENSIONS: &str =
    "avif css eot gif ico jpeg jpg js map mjs mp3 mp4 otf png svg ttf wasm webm webmanifest webp woff woff2";

/// Which entries to take.
pub(super) struct Choice {
    pub(super) hosts: Option<Hosts>,
    /// Assets, preflights, repeats and the browser's headers too.
    pub(super) keeps_all: bool,
}

/// How many entries were left out for each reason, and how many headers of the others.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LeftOut {
    assets: usize,
    preflights: usize,
    repeats: usize,
    other_hosts: usize,
    /// Such as `data:` URLs and WebSockets.
    not_http: usize,
    headers: usize,
}

/// The requests of a HAR file in their order, as a folder called `name`.
pub(super) fn read(root: &Value, name: &str, choice: &Choice) -> Result<(Tree, LeftOut)> {
    let (mut tree, mut left_out, mut requests) = (Tree::default(), LeftOut::default(), Vec::new());
    let (mut seen, mut all_hosts, mut taken_hosts) = (HashSet::new(), BTreeSet::new(), BTreeSet::new());
    for (index, entry) in elements(&root["log"]["entries"]).iter().enumerate() {
        let (request, item) = (&entry["request"], format!("Entry {}", index + 1));
        let url = Url::split(text(&request["url"]));
        let Some(default_port) = url.http_port() else {
            if url.scheme.starts_with("ws") || url.base().is_empty() {
                let what = "It is a WebSocket, or has no URL, and was left out.";
                tree.losses.push(Loss::new(item, what, "Add it with create_request."));
            }
            left_out.not_http += 1;
            continue;
        };
        let host = url.host();
        all_hosts.insert(host);
        let is_chosen =
            |hosts: &Hosts| Host::parse(host).is_some_and(|it| hosts.include(&it.or_port(default_port)));
        if !choice.hosts.as_ref().is_none_or(is_chosen) {
            left_out.other_hosts += 1;
        } else if !choice.keeps_all && is_preflight(request) {
            left_out.preflights += 1;
        } else if !choice.keeps_all && is_asset(entry, &url) {
            left_out.assets += 1;
        } else if !choice.keeps_all && !seen.insert(identity(request, &url)) {
            left_out.repeats += 1;
        } else {
            let mut losses = Vec::new();
            let headers = headers(request, choice.keeps_all, &mut left_out.headers);
            match model(request, headers, &mut losses) {
                Ok(model) => {
                    let name = name_after_url(Item::new(&model).request());
                    requests.push(Node { naming: Naming::MadeUp, ..Node::request(&name, &item, model) });
                    taken_hosts.insert(host);
                }
                Err(error) => losses.push(format!("It was left out: {}", error.message())),
            }
            let remedy = "Compare it with that entry of the file, and mend it with update_request.";
            tree.losses.extend(losses.into_iter().map(|what| Loss::new(&item, what, remedy)));
        }
    }
    let hosts = |hosts: BTreeSet<&str>| some_of(hosts.into_iter().map(str::to_owned), 10);
    if choice.hosts.is_some() && left_out.other_hosts > 0 && requests.is_empty() {
        let hint = format!("Nothing was imported. The file has these hosts: {}.", hosts(all_hosts));
        return Err(Error::invalid("No request that would be imported goes to one of hosts.", hint));
    }
    if requests.is_empty() {
        let message = format!("This HAR file has no request to import. Left out: {}.", json!(left_out));
        return Err(Error::invalid(
            message,
            "Nothing was imported. keepAll takes assets and preflights too.",
        ));
    }
    if taken_hosts.len() > 1 && choice.hosts.is_none() {
        tree.notes.push(format!("The requests go to {}. hosts chooses among them.", hosts(taken_hosts)));
    }
    tree.nodes.push(Node::folder(name, name, json!({}), requests));
    Ok((tree, left_out))
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own.eq_ignore_ascii_case(word))
}

fn header<'a>(message: &'a Value, name: &str) -> Option<&'a str> {
    let row =
        elements(&message["headers"]).iter().find(|row| text(&row["name"]).eq_ignore_ascii_case(name))?;
    Some(text(&row["value"]))
}

fn is_preflight(request: &Value) -> bool {
    request["method"] == "OPTIONS" && header(request, "access-control-request-method").is_some()
}

/// Chrome says what asked for an entry. For the others, the response or the path has to tell.
fn is_asset(entry: &Value, url: &Url<'_>) -> bool {
    let kind = text(&entry["_resourceType"]);
    if entry["request"]["method"] != "GET" || is_among("xhr fetch", kind) {
        return false;
    }
    let media_type = text(&entry["response"]["content"]["mimeType"]).to_ascii_lowercase();
    let marks = ["image/", "font", "audio/", "video/", "text/css", "javascript", "ecmascript"];
    is_among(ASSET_TYPES, kind)
        || marks.iter().any(|mark| media_type.contains(mark))
        || url.path.rsplit_once('.').is_some_and(|(_, extension)| is_among(ASSET_EXTENSIONS, extension))
}

/// What a repeat has in common with the first request.
fn identity(request: &Value, url: &Url<'_>) -> Revision {
    let body = &request["postData"];
    let body =
        if body["text"].is_string() { text(&body["text"]).to_owned() } else { body["params"].to_string() };
    Revision::of_parts([text(&request["method"]), url.base(), url.query.unwrap_or_default(), &body])
}

/// The headers to send, as `curl -H` takes them. It adds the number of the others to `left_out`.
fn headers(request: &Value, keeps_all: bool, left_out: &mut usize) -> Vec<String> {
    let mut lines = Vec::new();
    for row in elements(&request["headers"]) {
        let (name, value) = (text(&row["name"]), text(&row["value"]).trim());
        let is_browsers = is_among(BROWSER_HEADERS, name) || name.to_ascii_lowercase().starts_with("sec-");
        if name.starts_with(':') || is_among(CONNECTION_HEADERS, name) || is_browsers && !keeps_all {
            *left_out += 1;
        } else {
            lines.push(if value.is_empty() { format!("{name};") } else { format!("{name}: {value}") });
        }
    }
    if header(request, "cookie").is_none() {
        let cookie = |row: &Value| format!("Cookie: {}={}", text(&row["name"]), text(&row["value"]));
        lines.extend(elements(&request["cookies"]).iter().map(cookie));
    }
    let media_type = text(&request["postData"]["mimeType"]);
    if header(request, "content-type").is_none() && !media_type.is_empty() {
        lines.push(format!("Content-Type: {media_type}"));
    }
    lines
}

/// Any page can put `{{name}}` into a recording, and Bruno would fill it in, so braces are made plain text.
fn model(request: &Value, mut headers: Vec<String>, losses: &mut Vec<String>) -> Result<Value> {
    let url = text(&request["url"]).replace('{', "%7B").replace('}', "%7D");
    let body = &request["postData"];
    let (media_type, fields) = (text(&body["mimeType"]), elements(&body["params"]));
    let mut has_spaced_braces = false;
    let mut plain = |text: &str| {
        has_spaced_braces |= text.contains("{{");
        inert::spaced(text)
    };
    headers.iter_mut().for_each(|line| *line = plain(line));
    let (mut spelled, mut parts) = (None, Vec::new());
    match text(&body["text"]) {
        _ if body["encoding"] == "base64" => losses.push("Its body is binary, and was left out.".to_owned()),
        "" if media_type.starts_with("multipart/") && !fields.is_empty() => {
            for field in fields {
                let (file, content_type) = (field["fileName"].as_str(), field["contentType"].as_str());
                let value = plain(file.unwrap_or(text(&field["value"])));
                parts.push(Part::new(text(&field["name"]), &value, file.is_some(), content_type));
            }
        }
        "" if !fields.is_empty() => {
            // Some browsers list the fields as they were sent, and others decoded.
            let mut encoded = |piece: &Value| encode_field(&plain(&decode(text(piece))));
            let pairs = fields
                .iter()
                .map(|field| format!("{}={}", encoded(&field["name"]), encoded(&field["value"])));
            spelled = Some(pairs.collect::<Vec<_>>().join("&"));
        }
        "" if request["bodySize"].as_i64() > Some(0) => {
            losses.push("The browser did not record its body.".to_owned());
        }
        "" => {}
        json if media_type.contains("json") => spelled = Some(inert::json(json)),
        form if media_type.starts_with(FORM) && form.contains("{{") => {
            spelled = Some(form.replace('{', "%7B"))
        }
        other => spelled = Some(plain(other)),
    }
    if has_spaced_braces {
        losses.push("Its {{ became { {, so that Bruno fills in no variable there.".to_owned());
    }
    let mut model = curl::recorded((text(&request["method"]), &url), headers, spelled, parts, losses)?;
    // The page chose the file's name, and could name one of the collection's own.
    let fields = model.pointer_mut("/request/body/multipartForm").and_then(Value::as_array_mut);
    for upload in fields.into_iter().flatten().filter(|row| Row::new(row).is_file()) {
        upload["enabled"] = false.into();
        losses.push("Its upload is disabled, since a recording has only the name of the file.".to_owned());
    }
    Ok(model)
}
