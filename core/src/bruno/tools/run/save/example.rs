//! A response as a saved example of its request. Examples are committed and shared, so the request keeps its
//! variables, and the response loses all that looks like a credential.

use serde_json::{Map, Value, json};

use super::{SaveRun, body};
use crate::bruno::analysis::contract::generate::example_body_type;
use crate::bruno::analysis::contract::inert::prose;
use crate::bruno::analysis::credentials::detect::{by_form, inside, without_overlaps};
use crate::bruno::analysis::credentials::{looks_like_credential, members};
use crate::bruno::model::patch::apply_patch;
use crate::bruno::model::view::{Item, Rows};
use crate::bruno::settings::Toolset;
use crate::bruno::store::{Collection, Store, Subject, names};
use crate::bruno::tools::reply::ChangeReply;
use crate::bruno::tools::run::draft::Origin;
use crate::bruno::tools::run::history::Record;
use crate::bruno::tools::run::transcript::answers_stream_request;
use crate::ports::bru::{Body, BodyBytes, Response};
use crate::text::json::spelled;
use crate::text::lines::replace_ranges;
use crate::text::marks::{self, REDACTED};
use crate::{Call, Code, Error, Result};

const AS_A_FILE: &str = "Write the response to a file instead, with as: \"body\".";

pub(super) fn add(
    store: &Store,
    call: &Call,
    collection: &Collection,
    record: &Record,
    input: &SaveRun,
) -> Result<ChangeReply> {
    store.require(Toolset::Requests, "Saving an example")?;
    if input.path.is_some() {
        let hint = "Leave path out, or save the response with as: \"body\".";
        return Err(Error::invalid("An example goes into its request's file, so it takes no path.", hint));
    }
    let (_, entry) = record.ended()?.entry(input.index)?;
    let is_target = record.about.named.iter().any(|path| path.as_str() == entry.relative_path);
    let (source, patched) = match &record.about.origin {
        Origin::Unsaved if is_target => {
            return Err(Error::invalid(
                "That request is not saved, so it has no file for an example.",
                "Save it with create_request or import_requests, and run it again. Or use as: \"body\".",
            ));
        }
        Origin::Patched { source, model } if is_target => (source.as_str(), Some(model)),
        _ => (entry.relative_path.as_str(), None),
    };
    let (response, mut warnings) = (body::response(entry)?, Vec::new());
    if answers_stream_request(response) {
        return Err(Error::invalid("Only the response of an HTTP request can be an example.", AS_A_FILE));
    }
    let shown = response_of(response, &mut warnings)?;

    let changed = store.write(call, collection, input.dry_run).commit(|editor| {
        let (path, bytes) = editor.request(source)?;
        let subject = Subject::File(path.clone());
        match input.expected_revision.as_deref() {
            Some(expected) => editor.check_revision(&subject, expected)?,
            None if input.dry_run => {}
            None => {
                return Err(Error::invalid(
                    format!("An example changes {path}, so it needs that request's expectedRevision."),
                    "Pass the revision from get_request, or from this call with dryRun.",
                ));
            }
        }
        let document = editor.parse(&path, &bytes)?;
        let name = name_for(document.model(), input.name.as_deref(), response)?;
        let sent = patched.unwrap_or(document.model());
        let example =
            json!({"type": Item::new(sent).item_type(), "request": request_of(sent), "response": shown});
        let patch = Map::from_iter([("examples".to_owned(), json!({ name: example }))]);
        editor.warnings.extend_from_slice(&warnings);
        let after =
            apply_patch(document.format(), document.kind(), document.model(), &patch, &mut editor.warnings)?;
        editor.put_model(&path, Some(&document), &after)?;
        Ok(subject)
    });
    match changed {
        Err(error) if error.code() == Code::UnrepresentableValue => Err(error.with_hint(AS_A_FILE)),
        changed => Ok(changed?.into()),
    }
}

/// The caller's name, which must be free, or else the status with a number if need be.
fn name_for(model: &Value, wanted: Option<&str>, response: &Response) -> Result<String> {
    let is_taken = |name: &str| Item::new(model).examples().iter().any(|example| example.name() == name);
    if let Some(name) = wanted.map(str::trim) {
        names::check_display_name(name)?;
        if is_taken(name) {
            let message = format!("The request has an example {name:?} already.");
            let hint = "Choose another name, or first remove that example with update_request.";
            return Err(Error::new(Code::AlreadyExists, message, hint));
        }
        return Ok(name.to_owned());
    }
    let status = format!("{} {}", response.status, prose(&response.status_text));
    let (mut name, mut number) = (status.trim_end().to_owned(), 1);
    while is_taken(&name) {
        number += 1;
        name = format!("{} ({number})", status.trim_end());
    }
    Ok(name)
}

fn request_of(model: &Value) -> Value {
    let request = Item::new(model).request();
    let mut shown = json!({"method": request.method(), "url": request.url()});
    let plain = |rows: Rows<'_>, members: &[&str]| -> Value {
        let pick = |row: &Value| Value::from_iter(members.iter().map(|name| (*name, row[*name].clone())));
        rows.enabled().map(|row| pick(row.model())).collect()
    };
    shown["headers"] = plain(request.headers(), &["name", "value"]);
    shown["params"] = plain(request.params(), &["name", "value", "type"]);
    let body = request.body();
    if !body.content().is_null() {
        shown["body"] = json!({"mode": body.mode(), body.mode(): body.content()});
    }
    shown
}

fn response_of(response: &Response, warnings: &mut Vec<String>) -> Result<Value> {
    let mut headers = Vec::new();
    for (name, value) in response.headers.iter().filter(|(name, _)| !looks_like_credential(name)) {
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        headers.extend(values.iter().map(|value| json!({"name": name, "value": prose(&spelled(value))})));
    }
    let mut shown =
        json!({"status": response.status, "statusText": prose(&response.status_text), "headers": headers});
    let content = content_of(response, warnings)?;
    if !content.is_empty() {
        let content_type = response.headers.get("content-type").and_then(Value::as_str).unwrap_or_default();
        shown["body"] = json!({"type": example_body_type(content_type), "content": content});
    }
    Ok(shown)
}

fn content_of(response: &Response, warnings: &mut Vec<String>) -> Result<String> {
    if let Body::Binary { .. } = response.body {
        return Err(Error::invalid("That body is binary, and an example holds text.", AS_A_FILE));
    }
    let bytes = body::bytes(response, warnings)?;
    let content =
        without_credentials(&String::from_utf8_lossy(&bytes), matches!(response.bytes, BodyBytes::Kept(_)));
    if marks::count_masks(content.as_bytes()) > marks::count_masks(&bytes) {
        warnings.push("What looks like a credential in the body is masked.".to_owned());
    }
    Ok(prose(&content))
}

/// JSON is indented, unless it `has_own_layout` and none of its members has to change.
fn without_credentials(text: &str, has_own_layout: bool) -> String {
    let (text, finds) = match serde_json::from_str::<Value>(text) {
        Ok(parsed) => {
            let mut masked = parsed.clone();
            members::mask_all(&mut masked);
            let text =
                if has_own_layout && masked == parsed { text.to_owned() } else { format!("{masked:#}") };
            let finds = by_form(&text);
            (text, finds)
        }
        Err(_) => (text.to_owned(), inside(text)),
    };
    replace_ranges(&text, without_overlaps(finds).into_iter().map(|find| (find.range, REDACTED)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_masked_in_any_kind_of_text() {
        let token = format!("ghp_{}", "a1".repeat(18));
        for (text, expected) in [
            ("access_token=abc&scope=all", "access_token=********&scope=all"),
            ("<r><password>abc</password></r>", "<r><password>********</password></r>"),
            (r#"{"pin": 1234}"#, "{\n  \"pin\": \"********\"\n}"),
            (&format!(r#"[ "{token}" ]"#), r#"[ "********" ]"#),
        ] {
            assert_eq!(without_credentials(text, true), expected);
        }
    }
}
