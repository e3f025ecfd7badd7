//! Request files.

use serde_json::Value;

use super::{Entry, auth, copy, copy_or, list, map, or, rows};
use crate::bruno::format::yml::vocabulary::{self, GRPC_SCRIPTS, HTTP_SCRIPTS, ITEM_TYPES};
use crate::text::javascript;

pub(super) fn item(item: &Value) -> Value {
    let declared =
        vocabulary::in_yaml(ITEM_TYPES, item["type"].as_str().unwrap_or_default()).unwrap_or("http");
    let request = &item["request"];
    let info = [copy(item, "name"), ("type", declared.into()), copy(item, "seq"), copy(item, "tags")];
    let info = ("info", map(info.into_iter().chain([copy(item, "description")])));
    let mut main = match declared {
        "script" => return map([("type", declared.into()), ("script", item["fileContent"].clone())]),
        "app" => return map([info, copy(&item["app"], "code")]),
        "graphql" => graphql(request),
        "grpc" => grpc(request),
        "websocket" => websocket(request),
        _ => http(request),
    };
    main.push(auth::auth(request));

    let scripts = if declared == "grpc" { GRPC_SCRIPTS } else { HTTP_SCRIPTS };
    let runtime = [
        rows::variables(request),
        rows::scripts(request, scripts),
        rows::assertions(request),
        rows::actions(request),
    ];
    let app = [copy(&item["app"], "enabled"), copy(&item["app"], "code")];
    map([
        info,
        (declared, map(main)),
        ("runtime", map(runtime)),
        ("settings", settings(&item["settings"], declared)),
        ("examples", list(&item["examples"], example)),
        copy(request, "docs"),
        ("app", if item["app"].is_null() { Value::Null } else { map(app) }),
    ])
}

fn target(request: &Value, method: &str) -> Vec<Entry> {
    vec![
        copy_or(request, "method", method),
        copy_or(request, "url", ""),
        ("headers", rows::pairs(&request["headers"])),
        ("params", rows::pairs(&request["params"])),
    ]
}

fn http(request: &Value) -> Vec<Entry> {
    let mut entries = target(request, "GET");
    entries.push(rows::body(&request["body"]));
    entries
}

fn graphql(request: &Value) -> Vec<Entry> {
    let mut entries = target(request, "POST");
    entries.push(("body", map(["query", "variables"].map(|key| copy(&request["body"]["graphql"], key)))));
    entries
}

fn grpc(request: &Value) -> Vec<Entry> {
    let messages = &request["body"]["grpc"];
    let message = match only_message(messages) {
        Some(only) => only["content"].clone(),
        None => {
            list(messages, |row| map([("title", row["name"].clone()), ("message", or(&row["content"], ""))]))
        }
    };
    vec![
        copy_or(request, "url", ""),
        copy_or(request, "method", ""),
        copy(request, "methodType"),
        ("protoFilePath", request["protoPath"].clone()),
        ("metadata", rows::pairs(&request["headers"])),
        ("message", message),
    ]
}

fn websocket(request: &Value) -> Vec<Entry> {
    let messages = &request["body"]["ws"];
    let content = |row: &Value| map([copy_or(row, "type", "text"), ("data", or(&row["content"], ""))]);
    let message = match only_message(messages) {
        Some(only) => content(only),
        None => list(messages, |row| {
            map([("title", row["name"].clone()), copy_or(row, "selected", false), ("message", content(row))])
        }),
    };
    vec![copy_or(request, "url", ""), ("headers", rows::pairs(&request["headers"])), ("message", message)]
}

/// The one message of a request, if the short form holds it. Bruno 3.4.2 knows no other form.
fn only_message(messages: &Value) -> Option<&Value> {
    let [only] = messages.as_array()?.as_slice() else { return None };
    let is_filled = !javascript::trim(only["content"].as_str()?).is_empty();
    (is_filled && only["name"].is_null() && only["selected"].is_null()).then_some(only)
}

fn settings(settings: &Value, declared: &str) -> Value {
    match declared {
        "websocket" => map(["timeout", "keepAliveInterval"].map(|key| copy_or(settings, key, 0))),
        _ if declared == "grpc" || settings.is_null() => Value::Null,
        _ => map([
            // A file without this block does not encode, but a block without this key does.
            copy_or(settings, "encodeUrl", false),
            copy_or(settings, "timeout", 0),
            copy_or(settings, "followRedirects", true),
            copy_or(settings, "maxRedirects", 5),
            copy_or(settings, "forwardAuthorizationHeader", true),
            copy(settings, "omitHeaders"),
        ]),
    }
}

fn example(example: &Value) -> Value {
    let (request, response) = (&example["request"], &example["response"]);
    let sent = (!request.is_null()).then(|| {
        // Unlike a request, an example has its URL before its method.
        let mut entries = http(request);
        entries.swap(0, 1);
        map(entries)
    });
    let body = &response["body"];
    let body =
        (!body.is_null()).then(|| map([copy_or(body, "type", "text"), ("data", or(&body["content"], ""))]));
    let received = [
        copy(response, "status"),
        copy(response, "statusText"),
        ("headers", rows::pairs(&response["headers"])),
        ("body", body.into()),
    ];
    map([
        copy_or(example, "name", "Untitled Example"),
        copy(example, "description"),
        ("request", sent.into()),
        ("response", map(received)),
    ])
}
