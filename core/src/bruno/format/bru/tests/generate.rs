//! Models and damaged files for the property tests.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::bruno::format::Syntax;
use crate::bruno::format::bru::Bru;
use crate::bruno::format::bru::auth::{self, FieldKind, Scheme};
use crate::bruno::model::FileKind;

type Values = BoxedStrategy<Value>;

/// Pieces that mean something to one of the grammars.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n\n", "\r\n", "\r", " ", "  ", "    ", "\t", "}", "\n}", "\n}\n", "{", "'''", "'''\n", "\n  '''", "'",
    "\"", "\\", "\\\"", "\\'", ":", ": ", "#", "@", "~", ",", "|", "[", "]", "[\n    x\n  ]", "(", ")", "@file(", "@file(a|b)",
    " @contentType(a/b)", "@number\n", "@object\n", "@description('d')\n", "@a(\"", "k: v", "\n  k: v", "é", "\u{a0}",
    "\u{feff}", "語", "0", "1e3", "0x1F", "true", "-", ".", "\ndocs {\n}\n", "\nbody {\n  x\n}\n", "\nmeta {\n}\n",
];

/// Mostly harmless texts, so that most models can be written, and now and then a hostile one.
fn text() -> BoxedStrategy<String> {
    let pieces = || prop::collection::vec(select(PIECES), 1..4).prop_map(|pieces| pieces.concat());
    prop_oneof![
        60 => "[a-c]{1,2}",
        3 => pieces().prop_map(|inner| format!("a{inner}b")),
        1 => pieces(),
    ]
    .boxed()
}

fn string() -> Values {
    text().prop_map_into().boxed()
}

fn lines() -> Values {
    let line = prop_oneof![4 => text(), 1 => select(&["", "  ", "}", "  x"][..]).prop_map_into()];
    prop::collection::vec(line, 0..4).prop_map(|lines| format!("a\n{}\nz", lines.join("\n")).into()).boxed()
}

fn one_of(choices: Value) -> Values {
    select(choices.as_array().unwrap().clone()).boxed()
}

fn flag() -> Values {
    one_of(json!([true, false]))
}

fn list(element: Values) -> Values {
    prop::collection::vec(element, 0..4).prop_map_into().boxed()
}

fn often(values: Values) -> Values {
    prop_oneof![Just(Value::Null), values].boxed()
}

fn seldom(values: Values) -> Values {
    prop_oneof![4 => Just(Value::Null), 1 => values].boxed()
}

fn object(members: Vec<(&'static str, Values)>) -> Values {
    let (keys, values): (Vec<_>, Vec<_>) = members.into_iter().unzip();
    values.prop_map(move |values| keys.iter().copied().zip(values).collect()).boxed()
}

fn rows(is_annotated: bool, more: Vec<(&'static str, Values)>) -> Values {
    let value = prop_oneof![5 => often(string()), 1 => lines()].boxed();
    let mut members = vec![("name", string()), ("value", value), ("enabled", often(flag()))];
    if is_annotated {
        let annotation = object(vec![("name", string()), ("value", often(string()))]);
        members.push(("description", seldom(prop_oneof![string(), lines()].boxed())));
        members.push(("annotations", seldom(list(annotation))));
    }
    members.extend(more);
    list(object(members))
}

fn typed() -> Vec<(&'static str, Values)> {
    let value = prop_oneof![string(), lines(), one_of(json!([7, 1.5, true, "12", "{\"a\": [1, \"'''\"]}"]))];
    vec![
        ("value", value.boxed()),
        ("dataType", often(one_of(json!(["string", "number", "boolean", "object"])))),
    ]
}

fn scheme(scheme: &'static Scheme, grant: Value) -> Values {
    let fields = scheme.0.iter().filter(|field| field.is_read_by(&grant));
    let mut members: Vec<_> = fields
        .map(|field| match field.kind {
            FieldKind::JsonOr(_) | FieldKind::Flag => (field.member, often(flag())),
            FieldKind::Number => (field.member, often(one_of(json!([0, 2048])))),
            _ => (field.member, often(string())),
        })
        .collect();
    if *scheme == auth::OAUTH1 {
        members.push(("privateKeyType", often(one_of(json!(["text", "file"])))));
    }
    if !grant.is_null() {
        let extras = |places| seldom(rows(true, vec![("sendIn", one_of(places))]));
        let stages = if grant == "implicit" {
            vec![("authorization", extras(json!(["headers", "queryparams"])))]
        } else {
            ["token", "refresh"]
                .map(|stage| (stage, extras(json!(["headers", "queryparams", "body"]))))
                .into()
        };
        members.push(("additionalParameters", object(stages)));
        members.push(("grantType", Just(grant).boxed()));
    }
    object(members)
}

fn shared() -> Vec<(&'static str, Values)> {
    let grants = one_of(json!(["password", "authorization_code", "client_credentials", "implicit"]));
    let plain = |fields| seldom(scheme(fields, Value::Null));
    let auth = vec![
        ("mode", often(one_of(json!(["none", "inherit", "basic", "oauth2", "akamai-edgegrid"])))),
        ("basic", plain(&auth::LOGIN)),
        ("apikey", plain(&auth::API_KEY)),
        ("awsv4", plain(&auth::AWS)),
        ("akamaiEdgegrid", plain(&auth::AKAMAI)),
        ("oauth1", plain(&auth::OAUTH1)),
        ("oauth2", seldom(grants.prop_flat_map(|grant| scheme(&auth::OAUTH2, grant)).boxed())),
    ];
    let local = || ("local", often(flag()));
    let variables = vec![
        ("req", often(rows(true, typed().into_iter().chain([local()]).collect()))),
        ("res", seldom(rows(true, vec![local()]))),
    ];
    vec![
        ("headers", often(rows(true, vec![]))),
        ("auth", often(object(auth))),
        ("vars", often(object(variables))),
        ("script", seldom(object(vec![("req", often(lines())), ("res", often(string()))]))),
        ("tests", seldom(lines())),
    ]
}

fn http(is_annotated: bool) -> Vec<(&'static str, Values)> {
    let content_type = || ("contentType", seldom(string()));
    let files = vec![("type", one_of(json!(["file"]))), ("value", list(string())), content_type()];
    let file = vec![("filePath", often(string())), ("selected", often(flag())), content_type()];
    let body = vec![
        ("mode", often(one_of(json!(["none", "json", "graphql", "multipartForm", "file"])))),
        ("json", often(lines())),
        ("xml", seldom(string())),
        ("graphql", seldom(object(vec![("query", lines()), ("variables", often(string()))]))),
        ("formUrlEncoded", seldom(rows(is_annotated, vec![]))),
        (
            "multipartForm",
            seldom(prop_oneof![rows(is_annotated, vec![content_type()]), rows(is_annotated, files)].boxed()),
        ),
        ("file", seldom(list(object(file)))),
    ];
    vec![
        ("method", often(one_of(json!(["GET", "post", "PURGE", "HTTP", "M-SEARCH"])))),
        ("url", often(string())),
        ("params", often(rows(is_annotated, vec![("type", one_of(json!(["query", "path"])))]))),
        ("body", often(object(body))),
    ]
}

fn example() -> Values {
    let response = vec![
        ("status", often(one_of(json!([201, "404"])))),
        ("statusText", often(string())),
        ("headers", often(rows(false, vec![("enabled", Just(Value::Null).boxed())]))),
        (
            "body",
            often(object(vec![
                ("type", often(string())),
                ("content", often(prop_oneof![string(), lines()].boxed())),
            ])),
        ),
    ];
    object(vec![
        ("name", often(string())),
        ("description", seldom(prop_oneof![string(), lines()].boxed())),
        (
            "request",
            often(object(http(false).into_iter().chain([("headers", often(rows(false, vec![])))]).collect())),
        ),
        ("response", often(object(response))),
    ])
}

fn item(item_type: &'static str, mut request: Vec<(&'static str, Values)>) -> Values {
    let settings = vec![
        ("encodeUrl", often(flag())),
        ("timeout", often(one_of(json!([0, 30, "inherit"])))),
        ("followRedirects", often(flag())),
        ("maxRedirects", seldom(one_of(json!([0, 5])))),
        ("keepAliveInterval", seldom(one_of(json!([0, 5])))),
        ("omitHeaders", seldom(list(string()))),
    ];
    let mut members = vec![
        ("type", one_of(json!([item_type]))),
        ("name", string()),
        ("seq", often(one_of(json!([0, 2, 2.5])))),
        ("tags", seldom(list(string()))),
        ("settings", often(object(settings))),
        ("app", seldom(object(vec![("code", often(lines())), ("enabled", often(flag()))]))),
    ];
    if item_type != "app" {
        request.extend(shared());
        request.extend([("assertions", seldom(rows(true, vec![]))), ("docs", seldom(lines()))]);
        members.extend([("request", object(request)), ("examples", seldom(list(example())))]);
    }
    object(members)
}

pub(super) fn model(kind: FileKind) -> Values {
    match kind {
        FileKind::Request => {
            let message = || {
                vec![("name", often(string())), ("content", often(prop_oneof![string(), lines()].boxed()))]
            };
            let body = |stream, members| ("body", object(vec![(stream, list(object(members)))]));
            let grpc = ["url", "method", "protoPath", "methodType"].map(|member| (member, often(string())));
            let ws = message().into_iter().chain([("type", often(string())), ("selected", often(flag()))]);
            prop_oneof![
                8 => item("http-request", http(true)),
                1 => item("graphql-request", http(true)),
                2 => item("grpc-request", grpc.into_iter().chain([body("grpc", message())]).collect()),
                2 => item("ws-request", vec![("url", string()), body("ws", ws.collect())]),
                1 => item("app", vec![]),
            ]
            .boxed()
        }
        FileKind::Folder | FileKind::Collection => {
            let meta = vec![
                ("name", often(string())),
                ("seq", often(one_of(json!([1, 3])))),
                ("tags", seldom(list(string()))),
            ];
            object(vec![
                ("meta", often(object(meta))),
                ("request", object(shared())),
                ("docs", often(lines())),
            ])
        }
        FileKind::Environment => {
            let secrets =
                rows(true, vec![("secret", one_of(json!([true]))), ("value", Just(Value::Null).boxed())]);
            let variables = (rows(true, typed()), secrets).prop_map(|(plain, secrets)| {
                [secrets, plain].iter().flat_map(|list| list.as_array().unwrap()).cloned().collect()
            });
            let external = select(&[("azure-key-vault", "vaultName"), ("hashicorp-vault-cloud", "path")][..]);
            let external = external.prop_flat_map(|(provider, member)| {
                let row =
                    object(vec![("name", string()), (member, often(string())), ("enabled", often(flag()))]);
                object(vec![("type", one_of(json!([provider]))), ("variables", list(row))])
            });
            object(vec![
                ("extends", seldom(prop_oneof![string(), list(string())].boxed())),
                ("variables", variables.boxed()),
                ("externalSecrets", seldom(external.boxed())),
                ("color", seldom(string())),
            ])
        }
    }
}

/// A file that we wrote.
pub(super) fn file(kind: FileKind) -> BoxedStrategy<String> {
    model(kind).prop_filter_map("refused", move |model| Bru.create(kind, &model).ok()).boxed()
}

/// Files with a few pieces put in, cut out or repeated, mostly where lines and values begin and end.
pub(super) fn damaged(files: BoxedStrategy<String>) -> BoxedStrategy<String> {
    let damage = (any::<Index>(), 0..8_u8, select(PIECES), any::<Index>());
    (files, prop::collection::vec(damage, 1..3), prop::bool::weighted(0.2))
        .prop_map(|(mut text, damages, is_crlf)| {
            for (place, how, piece, other) in damages {
                let is_edge =
                    |at: usize| text[..at].ends_with(['\n', ' ', ':']) || text[at..].starts_with(['\n', ':']);
                let places = text.char_indices().map(|(at, _)| at).filter(|&at| how == 0 || is_edge(at));
                let places: Vec<usize> = places.chain([text.len()]).collect();
                let at = *place.get(&places);
                let parts: Vec<String> = match how {
                    5 => text.split_inclusive('\n').map(str::to_owned).collect(),
                    _ => text.split_inclusive("\n}\n").map(str::to_owned).collect(),
                };
                match how {
                    4 => text.replace_range(
                        at..text.ceil_char_boundary((at + 1 + other.index(3)).min(text.len())),
                        "",
                    ),
                    5..=7 if !parts.is_empty() => {
                        let mut parts = parts;
                        let moved = if how == 7 {
                            parts.remove(other.index(parts.len()))
                        } else {
                            other.get(&parts).clone()
                        };
                        parts.insert(place.index(parts.len() + 1), moved);
                        text = parts.concat();
                    }
                    _ => text.insert_str(at, piece),
                }
            }
            if is_crlf { text.replace('\n', "\r\n") } else { text }
        })
        .boxed()
}

/// Pieces and block names in any order.
pub(super) fn noise() -> BoxedStrategy<String> {
    let openers = &[
        "headers {\n",
        "vars {\n",
        "vars:secret [",
        "extends [",
        "example {\n  request: {\n",
        "assert {",
        "😀",
    ][..];
    prop::collection::vec(prop_oneof![5 => select(PIECES), 1 => select(openers)], 0..30)
        .prop_map(|pieces| pieces.concat())
        .boxed()
}
