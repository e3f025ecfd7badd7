//! The bodies that are not sent as they are written.

use std::collections::HashSet;

use super::{Effect, Review};
use crate::bruno::analysis::scripts::{Context, Script};
use crate::bruno::analysis::variables::{UNKNOWN, fields, has_placeholder, is_sent_unfilled, placeholders};
use crate::bruno::model::view::text;
use crate::text::json::is_json;
use crate::text::lines::{clip, replace_ranges};

const MODE: &str = "/request/body/mode";
const JSON: &str = "application/json";
const FORM: &str = "application/x-www-form-urlencoded";

pub(super) fn review(review: &mut Review<'_>) {
    let (own, body) = (review.own, review.item().request().body());
    if matches!(body.mode(), "formUrlEncoded" | "multipartForm" | "file") {
        unfilled(review);
    }
    if review.script_calls("setBody") {
        return;
    }
    let header = review.chain.header("content-type").map(|header| review.in_force.fill_settled(header.value));
    let content_type = header.as_deref().or(body.content_type()).unwrap_or_default();
    let pointer = format!("/request/body/{}", body.mode());
    match body.mode() {
        "file" => file(review, header.as_deref()),
        "formUrlEncoded" | "multipartForm" => form(review, content_type),
        "graphql" => {
            let variables = without_comments(text(&body.content()["variables"]));
            json(review, &format!("{pointer}/variables"), &variables, "bru fails the request");
        }
        "json" | "text" | "xml" | "sparql" => {
            let written = text(body.content());
            let sent = if body.mode() == "json" { without_comments(written) } else { written.to_owned() };
            if is_parsed_as_json(content_type) {
                json(review, &pointer, &sent, "bru sends the whole body as one quoted string");
            } else if media_type(content_type).ends_with("+json") {
                json(review, &pointer, &sent, "the server cannot parse the body");
            } else if content_type == FORM && has_placeholder(&sent) {
                let message = "bru 4.0 fills in no variables in a raw body with a form's Content-Type. Use a \
                               formUrlEncoded body, or bru 4.3 or newer.";
                review.report(Effect::OldCli, own, &pointer, message);
            }
        }
        _ => {}
    }
}

/// Whether `bru` parses a text body of this type, and sends it as one JSON string if that fails.
pub(crate) fn is_parsed_as_json(content_type: &str) -> bool {
    content_type.contains(JSON)
}

/// Whether `bru` encodes a multipart or a URL-encoded form as one, if it has this type.
pub(crate) fn fits_form(content_type: &str, is_multipart: bool) -> bool {
    let media_type = media_type(content_type);
    if is_multipart { media_type.starts_with("multipart/") } else { media_type == FORM }
}

fn unfilled(review: &mut Review<'_>) {
    for field in fields(review.own.model) {
        if field.is_live && field.text.contains("{{") && is_sent_unfilled(&field.pointer) {
            let message = "bru fills in no variables in the name or content type of a form's field, or in the \
                           path of a file body. Write it out.";
            review.report(Effect::Misread, review.own, &field.pointer, message);
        }
    }
}

fn file(review: &mut Review<'_>, header: Option<&str>) {
    let body = review.item().request().body();
    if body.file_paths().next().is_none_or(str::is_empty) {
        let message = "The body is a file, but none is selected, so bru sends an empty body. Select one.";
        review.report(Effect::Altered, review.own, MODE, message);
    } else if let Some(header) = header
        && !header.contains(UNKNOWN)
        && body.content_type() != Some(header)
        && review.chain.header("content-type").is_some_and(|it| it.layer.source == review.own.source)
    {
        let message = "bru sends the contentType of the body's file, even an empty one, in place of the \
                       Content-Type header. Put the type in the file's row.";
        review.report(Effect::Altered, review.own, MODE, message);
    }
}

/// `bru` encodes a form by its `Content-Type`, and not by its mode.
fn form(review: &mut Review<'_>, content_type: &str) {
    let Some(header) = review.chain.header("content-type") else { return };
    if content_type.contains(UNKNOWN) || review.script_calls("setHeader") {
        return;
    }
    let is_multipart = review.item().request().body().mode() == "multipartForm";
    if !fits_form(content_type, is_multipart) {
        let wanted = if is_multipart { "multipart/form-data" } else { FORM };
        let message = format!(
            "The Content-Type header of {} does not fit this form, so bru does not encode it as one. Give \
             the request the Content-Type {wanted}.",
            if header.layer.source == review.own.source { "the request" } else { header.layer.source }
        );
        review.report(Effect::Altered, review.own, MODE, message);
    } else if !is_multipart && content_type != FORM {
        let message = format!(
            "bru 4.0 garbles a form unless its Content-Type is exactly {FORM}. Remove the rest, or use \
             bru 4.3 or newer."
        );
        review.report(Effect::OldCli, header.layer, &header.pointer("value"), message);
    }
}

/// Values are put into JSON as they are, with no escaping. `outcome` is what follows if that breaks it.
fn json(review: &mut Review<'_>, pointer: &str, written: &str, outcome: &str) {
    let (script, reported) = (Script::without_uses(written), review.found.len());
    let (mut seen, mut is_settled) = (HashSet::new(), true);
    for name in placeholders(written) {
        let (start, end) = (name.start - 2, name.end + 2);
        let is_quoted = script.context_at(start) == Context::String;
        let is_member =
            written[..start].trim_end().ends_with(':') && written[end..].trim_start().starts_with([',', '}']);
        if !seen.insert((&written[start..end], is_quoted, is_member)) {
            continue;
        }
        let texts = review.in_force.possible_texts(&written[start..end]);
        let fault = if is_quoted {
            if texts.iter().all(|text| is_json(&format!("\"{text}\""))) {
                continue;
            }
            "has a quote, a backslash or a line break that is not escaped for JSON"
        } else {
            is_settled &= !review.in_force.fill_settled(&written[start..end]).contains("{{");
            let fits = |text: &String| text.contains("{{") || is_json(&format!("{{\"\":{text}}}"));
            if !is_member || texts.iter().all(fits) {
                continue;
            }
            "is no JSON value"
        };
        let remedy = match is_quoted {
            true => "Escape the value, or build the body in a script with req.setBody.",
            false => "Put quotes around the braces, or change the value.",
        };
        let message =
            format!("The variable {:?} {fault}, so {outcome}. {remedy}", clip(&written[name.clone()], 80));
        review.report_at(Effect::Altered, review.own, (pointer, name.start), message);
    }
    if is_settled && review.found.len() == reported && !written.trim().is_empty() {
        let filled = review.in_force.fill_settled(written);
        // A very large body is filled in only in part.
        if !has_placeholder(&filled) && !is_json(&filled) {
            let message = format!(
                "The JSON is not valid once variables are filled in, so {outcome}. Correct it, or send it \
                 as text/plain."
            );
            review.report(Effect::Altered, review.own, pointer, message);
        }
    }
}

/// Spaces take the place of the comments, so that offsets stay.
fn without_comments(text: &str) -> String {
    let script = Script::without_uses(text);
    replace_ranges(text, script.comments().map(|range| (range.clone(), " ".repeat(range.len()))))
}

fn media_type(content_type: &str) -> String {
    content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}
