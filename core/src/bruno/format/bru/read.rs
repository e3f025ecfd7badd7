//! From blocks to the model that Bruno's own reader gives.

use std::borrow::Cow;

use serde_json::{Map, Value, json};

use super::blocks::{EXTERNAL_SECRETS, Grammar, Role, RowKind};
use super::tree::{Block, Pair, Written};
use super::{auth, example, rows};
use crate::bruno::format::{Summary, is_environment_name};
use crate::bruno::model::schema::secret_locator;
use crate::text::javascript;

/// The types of item, as `meta` and as the model spell them. The first is the default.
pub(super) const ITEM_TYPES: [(&str, &str); 5] = [
    ("http", "http-request"),
    ("graphql", "graphql-request"),
    ("grpc", "grpc-request"),
    ("ws", "ws-request"),
    ("app", "app"),
];

/// The settings that have one line, in Bruno's order.
pub(super) const SETTINGS: [&str; 6] = [
    "encodeUrl",
    "timeout",
    "followRedirects",
    "maxRedirects",
    "forwardAuthorizationHeader",
    "keepAliveInterval",
];

pub(super) fn summary(blocks: &[Block]) -> Summary {
    let metas = || blocks.iter().filter(|block| block.spec.role == Role::Meta);
    let in_last_meta =
        |key| metas().next_back().map(|meta| meta.last(key).map(Pair::text).unwrap_or_default());
    let written_type = in_last_meta("type").unwrap_or_default();
    let (_, item_type) =
        ITEM_TYPES.into_iter().find(|(name, _)| *name == written_type).unwrap_or(ITEM_TYPES[0]);
    let text = |path, key| effective(blocks, path, key).map(|pair| pair.text().into_owned());
    let (method, url) = match item_type {
        "app" => (None, None),
        "grpc-request" => (text("/grpc", "method"), text("/grpc", "url").or_else(|| text("/http", "url"))),
        other => {
            let own = (other == "ws-request").then(|| text("/ws", "url")).flatten();
            (http_method(blocks).map(|method| method.to_uppercase()), own.or_else(|| text("/http", "url")))
        }
    };
    let mut tags = Vec::new();
    for pair in metas().filter_map(|meta| meta.last("tags")) {
        match &pair.written {
            Written::List(items) => tags.extend(items.iter().map(|&tag| tag.to_owned())),
            _ => tags.clear(),
        }
    }
    let seq = in_last_meta("seq")
        .and_then(|seq| if seq.is_empty() { Some(1.0) } else { javascript::number(&seq)?.as_f64() });
    let name = text("/meta", "name").unwrap_or_default();
    Summary { item_type, name, seq, method: method.unwrap_or_default(), url: url.unwrap_or_default(), tags }
}

/// The pair that counts, among blocks that are merged key by key.
pub(super) fn effective<'b, 'a>(blocks: &'b [Block<'a>], path: &str, key: &str) -> Option<&'b Pair<'a>> {
    blocks.iter().rev().filter(|block| block.spec.path == path).find_map(|block| block.last(key))
}

/// The HTTP method as the file spells it.
pub(super) fn http_method<'b>(blocks: &'b [Block]) -> Option<Cow<'b, str>> {
    blocks.iter().rev().filter(|block| block.spec.role == Role::Method).find_map(|block| {
        block.last("method").map(Pair::text).or((block.name != "http").then_some(block.name.into()))
    })
}

pub(super) fn request(blocks: &[Block]) -> Value {
    let Summary { item_type, seq, method, tags, .. } = summary(blocks);
    let mut file = gather(Grammar::Request, blocks);
    let mut take = |path: &str| file.pointer_mut(path).map(Value::take).unwrap_or_default();
    let mut item = json!({"type": item_type, "name": take("/meta/name"), "seq": seq.map(javascript::float)});
    item["tags"] = tags.into();
    if item_type == "app" {
        item["settings"] = take("/settings");
        item["app"]["code"] = take("/app/code");
        return item;
    }
    let stream = stream_of(item_type);
    let target = take(&format!("/{}", stream.unwrap_or("http")));
    let or_none = |key| target.get(key).cloned().unwrap_or_else(|| "none".into());
    let request = &mut item["request"];
    request["method"] = method.into();
    request["url"] = target.get("url").cloned().unwrap_or_else(|| take("/http/url"));
    if stream == Some("grpc") {
        request["methodType"] = target["methodType"].clone();
        request["protoPath"] = target["protoPath"].clone();
    }
    if stream.is_none() {
        request["params"] = take("/params");
    }
    request["headers"] = take(if stream == Some("grpc") { "/metadata" } else { "/headers" });
    request["auth"]["mode"] = or_none("auth");
    if let Value::Object(schemes) = take("/auth") {
        merge(&mut request["auth"], schemes.into());
    }
    match (stream, take("/body")) {
        (Some(stream), Value::Null) => request["body"] = first_message(stream),
        (Some(_), body) => request["body"] = body,
        (None, body) => {
            request["body"]["mode"] = Value::Null;
            merge(&mut request["body"], body);
            request["body"]["mode"] = or_none("body");
        }
    }
    for member in ["script", "vars", "assertions", "tests", "docs"] {
        request[member] = take(&format!("/{member}"));
    }
    item["settings"] = take("/settings");
    item["app"] = take("/app");
    let method = http_method(blocks).unwrap_or_default();
    let examples = blocks.iter().filter(|block| block.spec.role == Role::Example);
    item["examples"] = examples.map(|block| example::read(block, &method)).collect();
    item
}

/// `grpc` or `ws`, for the types of request that send messages.
pub(super) fn stream_of(item_type: &str) -> Option<&'static str> {
    ["grpc", "ws"].into_iter().find(|stream| item_type.strip_suffix("-request") == Some(stream))
}

/// The body of a gRPC or WebSocket request whose file has none.
pub(super) fn first_message(stream: &str) -> Value {
    json!({"mode": stream, stream: [{"name": "message 1", "content": "{}"}]})
}

/// A `collection.bru` or a `folder.bru`.
pub(super) fn collection(blocks: &[Block]) -> Value {
    let mut file = gather(Grammar::Collection, blocks);
    let meta = file["meta"].take();
    let seq = meta.get("seq").map(|seq| javascript::number(&javascript::string(seq)).unwrap_or(1.into()));
    let mut model = json!({"meta": {"name": meta["name"], "seq": seq, "tags": distinct(&meta["tags"])}});
    for member in ["headers", "auth", "script", "vars", "tests"] {
        model["request"][member] = file[member].take();
    }
    model["docs"] = file["docs"].take();
    model
}

/// The elements of a list, each once.
pub(super) fn distinct(list: &Value) -> Value {
    let mut seen = std::collections::HashSet::new();
    list.as_array().into_iter().flatten().filter(|element| seen.insert(*element)).cloned().collect()
}

/// What all the blocks hold, each at its path. A later block overrides an earlier one member by
/// member, and lists are joined.
pub(super) fn gather(grammar: Grammar, blocks: &[Block]) -> Value {
    let mut file = json!({});
    let is_extra = |block: &&Block| matches!(block.spec.role, Role::Rows(RowKind::Extra(_)));
    for block in blocks.iter().filter(|block| !is_extra(block)) {
        let Some(content) = content(grammar, block) else { continue };
        if let Some(provider) = block.name.strip_prefix(EXTERNAL_SECRETS) {
            file["externalSecrets"]["type"] = provider.into();
        }
        match block.spec.body_mode() {
            Some(mode) if grammar == Grammar::ExampleRequest || block.spec.role == Role::Message => {
                file["body"]["mode"] = mode.into();
            }
            Some(mode) if block.name == "body" => file["http"]["body"] = mode.into(),
            _ => {}
        }
        merge(slot(&mut file, block.spec.path), content);
    }
    let grant = file.pointer("/auth/oauth2/grantType").cloned().unwrap_or_default();
    let mut extras: Vec<&Block> = blocks.iter().filter(is_extra).collect();
    extras.sort_by_key(|block| block.spec.rank());
    for block in extras.into_iter().filter(|block| auth::reads_extras(&grant, block.spec.path)) {
        merge(slot(&mut file, block.spec.path), content(grammar, block).unwrap_or_default());
    }
    file
}

/// What one block holds, unless Bruno passes over it.
pub(super) fn content(grammar: Grammar, block: &Block) -> Option<Value> {
    let last = |key| block.last(key).map(Pair::value).unwrap_or_default();
    let first = |key| block.first(key).map(Pair::value).unwrap_or_default();
    let or =
        |value: Value, default: &str| if value.is_null() || value == "" { default.into() } else { value };
    Some(match block.spec.role {
        Role::Meta | Role::Method | Role::Connection | Role::ResponseBody => {
            block.pairs.iter().map(|pair| (pair.key.to_string(), pair.value())).collect::<Map<_, _>>().into()
        }
        Role::Rows(_) => {
            block.name.strip_prefix(EXTERNAL_SECRETS).map_or(Some(""), secret_locator)?;
            block.pairs.iter().flat_map(|pair| rows::read(grammar, block, pair)).collect()
        }
        Role::AuthMode => or(last("mode"), "none"),
        Role::Auth(scheme) => scheme.read(block),
        Role::Text => block.text().into(),
        Role::Message if block.name == "body:grpc" => {
            json!([{"name": first("name"), "content": first("content")}])
        }
        Role::Message => json!([{
            "name": first("name"), "type": first("type"), "content": first("content"),
            "selected": first("selected") == "true",
        }]),
        Role::App => json!({"code": last("code"), "enabled": last("enabled") == "true"}),
        Role::Settings => settings(block),
        Role::Line => or(last(block.name), if block.name == "mode" { "none" } else { "" }),
        Role::Extends => extends(block)?,
        Role::Status => json!({"status": or(first("code"), "200"), "statusText": or(first("text"), "OK")}),
        Role::Example => return None,
    })
}

fn settings(block: &Block) -> Value {
    let text = |key| block.last(key).map(Pair::text);
    let flag = |key| block.last(key).map(|pair| pair.value() == "true");
    let number = |key| javascript::number(&text(key).filter(|text| !text.is_empty())?);
    let timeout = match text("timeout") {
        Some(text) if text == "inherit" => Some("inherit".into()),
        other => other.and_then(|text| javascript::leading_integer(&text)),
    };
    let redirects = number("maxRedirects").and_then(|count| count.as_f64()).filter(|count| *count >= 0.0);
    let omitted = block.last("omitHeaders").map(Pair::value);
    let members = [
        ("encodeUrl", Some(flag("encodeUrl").unwrap_or_default().into())),
        ("timeout", Some(timeout.unwrap_or(0.into()))),
        ("followRedirects", flag("followRedirects").map(Value::from)),
        ("maxRedirects", redirects.map(|count| javascript::float(count.trunc()))),
        ("forwardAuthorizationHeader", flag("forwardAuthorizationHeader").map(Value::from)),
        ("keepAliveInterval", number("keepAliveInterval").filter(|interval| *interval != 0)),
        ("omitHeaders", omitted.filter(Value::is_array)),
    ];
    members.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

fn extends(block: &Block) -> Option<Value> {
    if block.inside.end == block.span.end {
        return block.pairs.first().map(Pair::text).filter(|name| is_environment_name(name)).map(Value::from);
    }
    let names: Vec<&str> = block.pairs.iter().map(|pair| javascript::trim(&pair.key)).collect();
    (!names.is_empty() && names.iter().all(|name| is_environment_name(name))).then(|| names.into())
}

/// The member at `path`, made if it is missing.
fn slot<'v>(root: &'v mut Value, path: &str) -> &'v mut Value {
    path.split('/').skip(1).fold(root, |parent, key| {
        if !parent.is_object() {
            *parent = json!({});
        }
        &mut parent[key]
    })
}

fn merge(target: &mut Value, source: Value) {
    merge_with(target, source, Vec::extend);
}

/// Overrides `target` member by member, and lets `join` deal with two lists.
pub(super) fn merge_with(target: &mut Value, source: Value, join: fn(&mut Vec<Value>, Vec<Value>)) {
    match (target, source) {
        (Value::Array(elements), Value::Array(more)) => join(elements, more),
        (Value::Object(members), Value::Object(more)) => {
            for (key, value) in more {
                merge_with(members.entry(key).or_insert(Value::Null), value, join);
            }
        }
        (target, source) => *target = source,
    }
}
