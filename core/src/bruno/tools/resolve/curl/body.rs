//! The body of a curl command.

use std::path::Path;

use serde_json::Value;

use super::word::Word;
use super::{Draft, multipart, unsendable};
use crate::Result;
use crate::bruno::analysis::fidelity::{fits_form, is_parsed_as_json};
use crate::bruno::analysis::scripts::Script;
use crate::bruno::model::view::{Body, Rows, text};
use crate::bruno::tools::resolve::sent::FilledHeader;
use crate::text::javascript;
use crate::text::json::{self, is_json};
use crate::text::lines::replace_ranges;

/// Linux starts no program with an argument of more than 128 KiB, so a longer body is piped in.
const LONGEST_ARGUMENT: usize = 100_000;

/// Flags of curl with their values.
pub(super) type Options = Vec<(&'static str, Word)>;

/// The options that send the body. The `Content-Type` among `headers` is made to fit them.
pub(super) fn options<'a>(
    draft: &mut Draft<'a>,
    method: &str,
    headers: &mut Vec<FilledHeader<'a>>,
) -> Result<Options> {
    let body = draft.sent.item.request().body();
    let place = headers.iter().position(|header| header.is("content-type"));
    let content_type = place.map(|place| headers[place].value.clone()).unwrap_or_default();
    let is_multipart = body.mode() == "multipartForm";
    if (is_multipart || body.mode() == "formUrlEncoded") && !fits_form(&content_type, is_multipart) {
        draft
            .warnings
            .push("The command encodes the form, which bru does not with this Content-Type.".into());
    }
    let mut options = match body.mode() {
        "json" => raw(draft, &without_comments(text(body.content())), &content_type),
        "text" | "xml" | "sparql" => raw(draft, text(body.content()), &content_type),
        "graphql" => graphql(draft, body)?,
        "formUrlEncoded" => url_encoded(draft, Rows::new(body.content())),
        "multipartForm" => {
            if let Some(place) = place {
                multipart::leave_boundary_to_curl(headers, place);
            }
            multipart::parts(draft, Rows::new(body.content()), &content_type)
        }
        "file" => file(draft, body, headers),
        _ => Vec::new(),
    };
    if method == "HEAD" && !options.is_empty() {
        draft.warnings.push("curl sends no body with HEAD, so the command lacks it.".into());
        (options, draft.input) = (Vec::new(), None);
    }
    if options.is_empty() && matches!(method, "POST" | "PUT" | "PATCH") {
        // Without this curl states no length, which some servers refuse.
        options.push(("--data-raw", Word::default()));
    }
    Ok(options)
}

/// The path of a file to upload, as it is found from any folder.
pub(super) fn absolute(root: &Path, path: &str) -> String {
    root.join(path).to_string_lossy().into_owned()
}

fn raw(draft: &mut Draft<'_>, template: &str, content_type: &str) -> Options {
    let filled = draft.sent.fill(template);
    if filled.is_empty() {
        return Vec::new();
    }
    let word = if !is_parsed_as_json(content_type) {
        draft.variables.word(&filled)
    } else if may_be_json(draft, &filled) {
        draft.variables.word(javascript::trim(&filled))
    } else {
        draft.variables.word(&Value::from(filled).to_string())
    };
    data(draft, word)
}

fn graphql(draft: &mut Draft<'_>, body: Body<'_>) -> Result<Options> {
    let query = Value::from(draft.sent.fill(text(&body.content()["query"])));
    let mut variables = match text(&body.content()["variables"]) {
        "" => "{}".to_owned(),
        written => draft.sent.fill(&without_comments(written)),
    };
    // `bru` parses them and prints them again. With a shell variable outside a string they stay as written.
    if let Ok(mut parsed) = json::read(&variables) {
        javascript::round_numbers(&mut parsed);
        variables = parsed.to_string();
    } else if !may_be_json(draft, &variables) {
        return Err(unsendable("its GraphQL variables are not JSON"));
    }
    let word = draft.variables.word(&format!(r#"{{"query":{query},"variables":{variables}}}"#));
    Ok(data(draft, word))
}

/// A number fits both inside a string and in the place of a value.
fn may_be_json(draft: &mut Draft<'_>, filled: &str) -> bool {
    is_json(&draft.variables.word(filled).with_each_variable("1"))
}

fn data(draft: &mut Draft<'_>, word: Word) -> Options {
    if word.with_each_variable("").len() <= LONGEST_ARGUMENT {
        return vec![("--data-raw", word)];
    }
    draft.input = Some(word);
    vec![("--data-binary", "@-".into())]
}

/// curl joins the pairs with `&`.
fn url_encoded(draft: &mut Draft<'_>, rows: Rows<'_>) -> Options {
    let mut options = Options::new();
    for row in rows.enabled() {
        let (name, value) = (javascript::encode_form(row.name()) + "=", draft.filled(row.text()));
        match (value.as_text(), options.last_mut()) {
            (Some(text), Some(("--data-raw", pairs))) => {
                pairs.push_text(&format!("&{name}{}", javascript::encode_form(text)))
            }
            (Some(text), _) => {
                options.push(("--data-raw", Word::text(name + &javascript::encode_form(text))))
            }
            (None, _) => options.push(("--data-urlencode", Word::text(name).and(value))),
        }
    }
    options
}

/// `bru` sends the type of the file's row, even an empty one, in the place of any header.
fn file<'a>(draft: &Draft<'a>, body: Body<'_>, headers: &mut Vec<FilledHeader<'a>>) -> Options {
    let (Some(path), Some(&layer)) = (body.file_paths().next(), draft.sent.chain.layers().last()) else {
        return Vec::new();
    };
    let value = draft.sent.fill(body.content_type().unwrap_or_default());
    headers.retain(|header| !header.is("content-type"));
    headers.push(FilledHeader { name: "content-type".into(), value, layer });
    vec![("--data-binary", Word::text(format!("@{}", absolute(draft.root, path))))]
}

/// JSON without its comments. One that has a line to itself takes the line along, as in `bru`.
fn without_comments(json: &str) -> String {
    let (mut removed, mut end) = (Vec::new(), 0);
    for comment in Script::without_uses(json).comments() {
        let before = json[end..comment.start].trim_end_matches([' ', '\t']);
        let mut range = comment.clone();
        if json[..end + before.len()].ends_with('\n') || end + before.len() == 0 {
            range.start = end + before.len();
            if let Some(rest) = json[comment.end..].trim_start_matches([' ', '\t', '\r']).strip_prefix('\n') {
                range.end = json.len() - rest.len();
            }
        }
        end = range.end;
        removed.push((range, String::new()));
    }
    replace_ranges(json, removed)
}
