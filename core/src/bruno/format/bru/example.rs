//! Reading `example` blocks. Each is a small file of its own once its indent is off, and so are
//! the `request` and the `response` inside it.

use serde_json::{Value, json};

use super::blocks::{Grammar, Role};
use super::tree::{self, Block, Pair};
use super::{parser, read};
use crate::text::ParseError;
use crate::text::javascript;

/// The model of an example in a request with this `method`. Bruno reads a malformed one as blank.
pub(super) fn read(block: &Block, method: &str) -> Value {
    let written = parse(block).unwrap_or_default();
    let (request, response) = (&written["request"], &written["response"]);
    let or = |value: &Value, default: Value| if value.is_null() { default } else { value.clone() };
    let number = |value: &Value| javascript::number(&javascript::string(value));
    let mut status = or(&response["status"], "200".into());
    let mut status_text = or(&response["statusText"], "OK".into());
    // Some releases of Bruno imported the two the wrong way round.
    if number(&status).is_none() && number(&status_text).is_some() {
        std::mem::swap(&mut status, &mut status_text);
    }
    let methods = [request["method"].as_str().unwrap_or_default(), method, "GET"];
    let headers = response["headers"].as_array().into_iter().flatten();
    json!({
        "type": "http-request",
        "name": written["name"],
        "description": written["description"],
        "request": {
            "method": methods.into_iter().find(|method| !method.is_empty()),
            "url": request["url"],
            "params": request["params"],
            "headers": request["headers"],
            "body": or(&request["body"], json!({"mode": "none"})),
        },
        "response": {
            "status": number(&status).filter(|code| *code != 0).unwrap_or(200.into()),
            "statusText": status_text,
            "headers": headers.map(|row| json!({"name": row["name"], "value": row["value"]})).collect::<Value>(),
            "body": {"type": or(&response["body"]["type"], "json".into()), "content": response["body"]["content"]},
        },
    })
}

/// What an example spells out.
pub(super) fn parse(block: &Block) -> Result<Value, ParseError> {
    let text = unindent(block.content);
    let mut written = json!({});
    for part in parser::parse(Grammar::Example, javascript::trim(&text))? {
        let content = if part.spec.role == Role::Line {
            part.last(part.name).map(Pair::value).unwrap_or_default()
        } else {
            let grammar =
                if part.name == "request" { Grammar::ExampleRequest } else { Grammar::ExampleResponse };
            let text = part.text();
            let blocks = parser::parse(grammar, &text)?;
            if grammar == Grammar::ExampleRequest {
                read::gather(grammar, &blocks)
            } else {
                let mut response = json!({});
                blocks.chunks(1).for_each(|block| overlay(&mut response, read::gather(grammar, block)));
                response
            }
        };
        overlay(&mut written[part.name], content);
    }
    Ok(written)
}

/// Takes off the indent that all lines share. Blank lines stay as they are.
pub(super) fn unindent(content: &str) -> String {
    let indent = tree::common_indent(content.split('\n'));
    let lines = content
        .split('\n')
        .map(|line| if javascript::trim(line).is_empty() { line } else { &line[indent..] });
    lines.collect::<Vec<_>>().join("\n")
}

/// A repeated part of an example overrides the earlier one, in lists too, place by place.
fn overlay(target: &mut Value, source: Value) {
    read::merge_with(target, source, |elements, more| {
        elements.resize(elements.len().max(more.len()), Value::Null);
        elements.iter_mut().zip(more).for_each(|(element, value)| overlay(element, value));
    });
}
