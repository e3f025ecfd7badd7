//! Comparing a translated request with its source, and making it send the same.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::Lost;
use crate::bruno::analysis::contract::inert::prose;
use crate::bruno::analysis::variables::{Role, rewrite_fields};
use crate::bruno::model::prune;
use crate::bruno::model::view::{Item, Row, elements, is_enabled, text};
use crate::bruno::tools::import::http::header_separator;
use crate::bruno::tools::import::tree::spelled;
use crate::text::lines::clip;

const CHECK_THE_SOURCE: &str = "Look it up in the export, and add it with update_request.";

/// The converter's item without what only Desktop's memory has.
pub(super) fn without_ids(mut model: Value) -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Array(elements) => elements.iter_mut().for_each(strip),
            Value::Object(members) => {
                members.retain(|key, _| key != "uid" && key != "itemUid");
                members.values_mut().for_each(strip);
            }
            _ => {}
        }
    }
    strip(&mut model);
    if model["request"].is_object() { model } else { json!({"request": {}}) }
}

/// The finished model, with its prose in a form that every file can hold.
pub(super) fn pruned(mut model: Value) -> Value {
    rewrite_fields(
        &mut model,
        |_, field| if field.role == Role::Prose { Some(prose(field.text)) } else { None },
    );
    prune(&mut model);
    model
}

/// Lists what the `source` has and the converter's `model` has not.
pub(super) fn compare(source: &Value, model: &Value, lost: &mut Lost<'_>) {
    let (request, body) = (Item::new(model).request(), &source["body"]);
    let typed = |rows: &Value| elements(rows).iter().filter(|row| !spelled(&row["key"]).is_empty()).count();
    let mode = text(&body["mode"]);
    for (part, before, after) in [
        ("headers", typed(&source["header"]), request.headers().iter().len()),
        (
            "parameters",
            typed(&source["url"]["query"]) + typed(&source["url"]["variable"]),
            request.params().iter().len(),
        ),
        ("form fields", typed(&body[mode]), elements(request.body().content()).len()),
    ] {
        if after < before {
            lost.add(format!("Bruno's converter drops some of its {part}."), CHECK_THE_SOURCE);
        }
    }
    if !matches!(mode, "" | "file") && matches!(request.body().mode(), "" | "none") {
        lost.add(format!("Its body of the kind {:?} is not imported.", clip(mode, 40)), CHECK_THE_SOURCE);
    }
}

/// The rows of the headers. `bru` sends only the last of a name, so the values of one name are joined.
pub(super) fn headers(rows: Value) -> Vec<Value> {
    let (mut joined, mut places) = (Vec::<Value>::new(), HashMap::new());
    for row in elements(&rows).iter().map(Row::new).filter(|row| !row.name().trim().is_empty()) {
        let name = row.name().to_ascii_lowercase();
        let separator = header_separator(&name);
        let place = if row.is_enabled() { *places.entry(name).or_insert(joined.len()) } else { joined.len() };
        match joined.get_mut(place) {
            Some(first) => {
                first["value"] = [text(&first["value"]), separator, row.text().trim()].concat().into()
            }
            None => {
                joined.push(row.model().clone());
                joined[place]["value"] = row.text().trim().into();
            }
        }
    }
    joined
}

/// Gives a request the URL, the body and the headers with which it sends what `source` does.
pub(super) fn request(source: &Value, model: &mut Value, lost: &mut Lost<'_>) {
    model["request"]["url"] = source["url"]["raw"].clone();
    let body = &source["body"];
    if body["mode"] == "file" {
        file_body(&body["file"], model, lost);
    }
    match text(&body["options"]["raw"]["language"]) {
        "html" if body["mode"] == "raw" => imply_header(model, "Content-Type", "text/html"),
        "javascript" if body["mode"] == "raw" => {
            imply_header(model, "Content-Type", "application/javascript")
        }
        _ => {}
    }
    // Bruno's own default asks for JSON first, which can change the answer.
    imply_header(model, "Accept", "*/*");

    let body = Item::new(model).request().body();
    if body.file_paths().chain(body.form_file_paths()).next().is_some() {
        lost.add(
            "It uploads a file, and an export has only the path of that.",
            "Put the file in the collection's folder, and give the request its path from there.",
        );
    }
}

/// `bru` sends the type of the file's row, and not that of a header. The converter of bru 4.0 drops such a body.
fn file_body(file: &Value, model: &mut Value, lost: &mut Lost<'_>) {
    let path = text(&file["src"]);
    if path.is_empty() {
        lost.add("Its body is a file, and the export has no path for it.", CHECK_THE_SOURCE);
        model["request"]["body"] = json!({"mode": "none"});
        return;
    }
    let request = Item::new(model).request();
    let given = request.headers().enabled().find(|row| row.name().eq_ignore_ascii_case("content-type"));
    let content_type =
        given.map(Row::text).or(request.body().content_type()).unwrap_or("application/octet-stream");
    model["request"]["body"] =
        json!({"mode": "file", "file": [{"filePath": path, "contentType": content_type, "selected": true}]});
}

fn imply_header(model: &mut Value, name: &str, value: &str) {
    let is_omitted = Item::new(model).omitted_headers().any(|own| own.eq_ignore_ascii_case(name));
    if let Value::Array(rows) = &mut model["request"]["headers"]
        && !is_omitted
        && !rows.iter().any(|row| is_enabled(row) && Row::new(row).name().eq_ignore_ascii_case(name))
    {
        rows.push(json!({"name": name, "value": value}));
    }
}

/// The examples in what the converter made of so many saved responses.
pub(super) fn examples(translated: Option<Value>, count: usize, lost: &mut Lost<'_>) -> Value {
    let examples = translated.map(|item| without_ids(item)["examples"].take()).unwrap_or_default();
    if elements(&examples).len() < count {
        lost.add(
            "Bruno's converter refuses its saved responses.",
            "Run it, and save an example with save_run.",
        );
    }
    examples
}

/// Makes an HTTP request with the URL, headers and login of a stream into that stream.
pub(super) fn into_stream(model: &mut Value, item_type: &str, members: Value, lost: &mut Lost<'_>) {
    let http = model["request"].take();
    let mut request = members;
    for member in ["url", "auth", "docs", "vars"] {
        request[member] = http[member].clone();
    }
    let is_own = |row: &&Value| **row != json!({"name": "Accept", "value": "*/*"});
    request["headers"] = elements(&http["headers"]).iter().filter(is_own).cloned().collect();
    if http["script"]["req"] != "" || http["tests"] != "" {
        lost.add("Its scripts are not imported.", CHECK_THE_SOURCE);
    }
    *model = json!({"type": item_type, "request": request});
}
