//! One operation, read so that Swagger 2 and OpenAPI 3 look alike.

use std::collections::HashSet;

use serde_json::Value;

use super::api::servers;
use super::documents::Version;
use super::node::Node;
use super::security::{self, Requirement};
use super::style::Style;

/// A method on a path.
pub(crate) struct Operation<'a> {
    /// In capitals.
    pub(crate) method: String,
    /// Such as `/pets/{id}`.
    pub(crate) path: String,
    /// Its `operationId`; empty if it has none.
    pub(crate) id: &'a str,
    pub(crate) summary: &'a str,
    pub(crate) docs: &'a str,
    pub(crate) tags: Vec<&'a str>,
    /// The first of its own servers, if it has any.
    pub(crate) server: Option<String>,
    /// `None` if that of the whole API applies.
    pub(crate) security: Option<Vec<Requirement<'a>>>,
    pub(super) parameters: Vec<Parameter<'a>>,
    /// The media types that its body may have.
    pub(super) body: Vec<Media<'a>>,
    pub(super) responses: Vec<Response<'a>>,
    /// What it is read from.
    sources: [Node<'a>; 3],
}

/// Where a parameter goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Path,
    Query,
    Header,
    Cookie,
    /// A field of a form in the body.
    Form,
}

/// A parameter, or a header of a response.
pub(super) struct Parameter<'a> {
    pub(super) name: &'a str,
    pub(super) place: Place,
    pub(super) is_required: bool,
    pub(super) docs: &'a str,
    pub(super) style: Style,
    /// Its type is empty, unless the value is written as that type and not in a style.
    pub(super) media: Media<'a>,
}

/// What a body or a parameter may hold.
#[derive(Clone)]
pub(super) struct Media<'a> {
    /// Such as `application/json; charset=utf-8`, or a range such as `image/*`.
    pub(super) media_type: &'a str,
    /// Missing if any value will do.
    pub(super) schema: Node<'a>,
    pub(super) examples: Vec<Example<'a>>,
    /// How each field of a form is written.
    pub(super) encoding: Node<'a>,
}

/// A value that the description shows.
#[derive(Clone, Copy)]
pub(super) struct Example<'a> {
    /// Empty if it has none.
    pub(super) name: &'a str,
    pub(super) value: &'a Value,
}

/// What an operation may answer with.
pub(super) struct Response<'a> {
    /// Such as `200`, `4XX` or `default`.
    pub(super) status: &'a str,
    pub(super) docs: &'a str,
    pub(super) headers: Vec<Parameter<'a>>,
    pub(super) content: Vec<Media<'a>>,
    /// False if it is a reference that leads nowhere, so that nothing is known of it.
    pub(super) is_known: bool,
}

/// The families of media types that are written differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MediaKind {
    Json,
    /// One JSON value on each line.
    JsonLines,
    Xml,
    Form,
    Multipart,
    Text,
    Binary,
}

impl MediaKind {
    pub(crate) fn of(media_type: &str) -> Self {
        let essence = essence(media_type);
        let (top, sub) = essence.split_once('/').unwrap_or((&essence, ""));
        match (top, sub.rsplit('+').next().unwrap_or(sub)) {
            (_, "json") | ("*" | "application", "*") => Self::Json,
            (_, "jsonl" | "ndjson" | "x-ndjson" | "jsonlines") => Self::JsonLines,
            ("application" | "text", "xml") => Self::Xml,
            (_, "x-www-form-urlencoded") => Self::Form,
            ("multipart", _) => Self::Multipart,
            ("text", _) | (_, "yaml" | "x-yaml" | "graphql" | "sparql-query" | "javascript" | "jwt") => {
                Self::Text
            }
            _ => Self::Binary,
        }
    }
}

/// A media type without its parameters, in lower case.
pub(super) fn essence(media_type: &str) -> String {
    media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

impl Place {
    pub(super) fn of(word: &str) -> Option<Self> {
        match word {
            "path" => Some(Self::Path),
            "query" | "querystring" => Some(Self::Query),
            "header" => Some(Self::Header),
            "cookie" => Some(Self::Cookie),
            "formData" => Some(Self::Form),
            _ => None,
        }
    }
}

impl<'a> Operation<'a> {
    pub(super) fn read(root: Node<'a>, method: String, path: String, item: Node<'a>, node: Node<'a>) -> Self {
        let given = merged_parameters(item, node);
        let parameters: Vec<Parameter<'a>> = given
            .iter()
            .filter_map(|it| Some(Parameter::read(it.text("name"), Place::of(it.text("in"))?, *it)))
            .collect();
        let types = |member: &str| -> Vec<&'a str> {
            (if node.get(member).exists() { node.get(member) } else { root.get(member) }).texts().collect()
        };
        let (body, server) = match root.version() {
            Version::Swagger2 => (swagger_body(&given, &parameters, &types("consumes")), None),
            _ => (content(node.get("requestBody")), servers(node).into_iter().chain(servers(item)).next()),
        };
        let produced = types("produces");
        let responses = node.get("responses").members().filter(|(status, _)| !status.starts_with("x-"));
        let security = node.get("security");
        Self {
            method,
            path,
            id: node.text("operationId"),
            summary: node.text("summary"),
            docs: node.text("description"),
            tags: node.get("tags").texts().collect(),
            server,
            security: if security.exists() { Some(security::requirements(root, security)) } else { None },
            parameters,
            body,
            responses: responses.map(|(status, node)| Response::read(status, node, &produced)).collect(),
            sources: [item.get("parameters"), node, security::definitions(root)],
        }
    }

    /// Such as `GET /pets/{id}`.
    pub(crate) fn label(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    /// Whether a part of it is behind a reference that leads nowhere.
    pub(crate) fn is_incomplete(&self) -> bool {
        self.sources.iter().any(|source| source.is_incomplete())
    }
}

/// The parameters of a path and of its operation, whose own replace those of the same name and place.
fn merged_parameters<'a>(item: Node<'a>, operation: Node<'a>) -> Vec<Node<'a>> {
    let mut all: Vec<Node<'a>> =
        item.get("parameters").elements().chain(operation.get("parameters").elements()).collect();
    let mut seen = HashSet::new();
    all.reverse();
    all.retain(|parameter| seen.insert((parameter.text("name"), parameter.text("in"))));
    all.reverse();
    all
}

fn swagger_body<'a>(
    given: &[Node<'a>],
    parameters: &[Parameter<'a>],
    consumed: &[&'a str],
) -> Vec<Media<'a>> {
    if let Some(body) = given.iter().find(|parameter| parameter.text("in") == "body") {
        let types = if consumed.is_empty() { &["application/json"] } else { consumed };
        return types.iter().map(|media_type| Media::read(media_type, *body)).collect();
    }
    let mut fields = parameters.iter().filter(|parameter| parameter.place == Place::Form).peekable();
    let Some(nothing) = fields.peek().map(|field| field.media.schema.missing()) else { return Vec::new() };
    let mut kinds = consumed.iter().map(|media_type| MediaKind::of(media_type));
    let is_multipart = fields.any(|field| field.media.schema.text("type") == "file")
        || kinds.find(|kind| matches!(kind, MediaKind::Form | MediaKind::Multipart))
            == Some(MediaKind::Multipart);
    let media_type = if is_multipart { "multipart/form-data" } else { "application/x-www-form-urlencoded" };
    vec![Media::read(media_type, nothing)]
}

fn content(owner: Node<'_>) -> Vec<Media<'_>> {
    owner.get("content").members().map(|(media_type, node)| Media::read(media_type, node)).collect()
}

impl<'a> Parameter<'a> {
    fn read(name: &'a str, place: Place, node: Node<'a>) -> Self {
        let mut media = content(node).into_iter().next().unwrap_or_else(|| Media::read("", node));
        if media.examples.is_empty() {
            media.examples = examples(node);
        }
        if node.version() == Version::Swagger2 && !media.schema.exists() {
            media.schema = node.resolved();
        }
        Self {
            name,
            place,
            is_required: place == Place::Path || node.is_true("required"),
            docs: node.text("description"),
            style: Style::of(node, place),
            media,
        }
    }
}

impl<'a> Media<'a> {
    fn read(media_type: &'a str, node: Node<'a>) -> Self {
        let schema = if node.get("schema").exists() { node.get("schema") } else { node.get("itemSchema") };
        Self { media_type, schema, examples: examples(node), encoding: node.get("encoding") }
    }
}

fn examples(owner: Node<'_>) -> Vec<Example<'_>> {
    let mut found = Vec::new();
    for value in [owner.get("example"), owner.get("x-example")] {
        found.push(Example { name: "", value: data(value) });
    }
    for (key, example) in owner.get("examples").members() {
        let name = if example.text("summary").is_empty() { key } else { example.text("summary") };
        let values = ["value", "dataValue", "serializedValue"].map(|member| example.get(member));
        found.extend(values.into_iter().find(|it| it.exists()).map(|it| Example { name, value: data(it) }));
    }
    found.retain(|example| !example.value.is_null());
    found
}

/// Authors keep large examples in files of their own, although the standard has no references in data.
pub(super) fn data(node: Node<'_>) -> &Value {
    node.followed().unwrap_or(node).value()
}

impl<'a> Response<'a> {
    fn read(status: &'a str, node: Node<'a>, produced: &[&'a str]) -> Self {
        let headers = node.get("headers").members();
        let headers = headers.map(|(name, header)| Parameter::read(name, Place::Header, header)).collect();
        let content = match node.version() {
            Version::Swagger2 => swagger_content(node, produced),
            _ => content(node),
        };
        Self { status, docs: node.text("description"), headers, content, is_known: node.resolved().exists() }
    }
}

fn swagger_content<'a>(response: Node<'a>, produced: &[&'a str]) -> Vec<Media<'a>> {
    let (schema, shown) = (response.get("schema"), response.get("examples"));
    if !schema.exists() && !shown.exists() {
        return Vec::new();
    }
    let read = |media_type: &&'a str| {
        let example = Example { name: "", value: data(shown.get(media_type)) };
        let examples = if example.value.is_null() { Vec::new() } else { vec![example] };
        Media { media_type, schema, examples, encoding: schema.missing() }
    };
    // Without `produces`, the description does not say which type a response has.
    (if produced.is_empty() { &["*/*"] } else { produced }).iter().map(read).collect()
}
