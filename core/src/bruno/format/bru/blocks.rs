//! Every block that a `.bru` file can hold, in the order in which Bruno writes them.

use super::auth::{self, Scheme};
use crate::bruno::model::FileKind;

/// The set of rules that a text follows. An example nests three small grammars of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grammar {
    Request = 1,
    Collection = 2,
    Environment = 4,
    Example = 8,
    ExampleRequest = 16,
    ExampleResponse = 32,
}

impl Grammar {
    pub(super) fn of(kind: FileKind) -> Self {
        match kind {
            FileKind::Request => Self::Request,
            FileKind::Folder | FileKind::Collection => Self::Collection,
            FileKind::Environment => Self::Environment,
        }
    }

    pub(super) fn is_in_example(self) -> bool {
        matches!(self, Self::Example | Self::ExampleRequest | Self::ExampleResponse)
    }

    /// The blocks that it allows.
    pub(super) fn specs(self) -> impl Iterator<Item = &'static Spec> {
        SPECS.iter().filter(move |spec| spec.grammars & self as u8 != 0)
    }

    pub(super) fn spec(self, name: &str) -> Option<&'static Spec> {
        self.specs().find(|spec| spec.name == name)
    }
}

/// One kind of block.
#[derive(Debug)]
pub(super) struct Spec {
    pub(super) name: &'static str,
    pub(super) role: Role,
    /// Where its content goes, as a JSON pointer. For most blocks it starts at the model's `request`.
    pub(super) path: &'static str,
    /// The first release of Bruno that reads it, if that is later than 3.4.2.
    pub(super) since: Option<&'static str>,
    grammars: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Meta,
    /// `get`, `post` and the like, and `http` for any other method.
    Method,
    /// What `grpc` and `ws` requests have in place of a method block.
    Connection,
    Rows(RowKind),
    AuthMode,
    Auth(&'static Scheme),
    Text,
    /// One gRPC or WebSocket message.
    Message,
    App,
    Settings,
    Example,
    /// `name: value`, outside any braces.
    Line,
    Extends,
    Status,
    ResponseBody,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RowKind {
    Plain,
    /// With its `type`.
    Param(&'static str),
    /// An additional OAuth 2 parameter, with its `sendIn`.
    Extra(&'static str),
    Multipart,
    File,
    PreRequestVariable,
    PostResponseVariable,
    Assertion,
    EnvironmentVariable,
    Secret,
    ExternalSecret,
}

impl Spec {
    /// Its place in Bruno's order.
    pub(super) fn rank(&self) -> usize {
        SPECS.iter().position(|spec| std::ptr::eq(spec, self)).unwrap_or_default()
    }

    /// Whether both hold the same part of the model, as `query` and `params:query` do.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.path == other.path && self.role == other.role
    }

    /// The body mode that sends this block.
    pub(super) fn body_mode(&self) -> Option<&'static str> {
        self.path.strip_prefix("/body/")?.split('/').next()
    }

    const fn since(self, release: &'static str) -> Self {
        Self { since: Some(release), ..self }
    }
}

/// The start of a block's name that ends in a provider's.
pub(super) const EXTERNAL_SECRETS: &str = "vars:externalsecrets:";

const REQUEST: u8 = Grammar::Request as u8;
const COLLECTION: u8 = Grammar::Collection as u8;
const ENVIRONMENT: u8 = Grammar::Environment as u8;
const EXAMPLE: u8 = Grammar::Example as u8;
const SENT: u8 = Grammar::ExampleRequest as u8;
const RECEIVED: u8 = Grammar::ExampleResponse as u8;
const SHARED: u8 = REQUEST | COLLECTION;

const AUTHORIZATION: &str = "/auth/oauth2/additionalParameters/authorization";
const TOKEN: &str = "/auth/oauth2/additionalParameters/token";
const REFRESH: &str = "/auth/oauth2/additionalParameters/refresh";

const fn block(name: &'static str, grammars: u8, role: Role, path: &'static str) -> Spec {
    Spec { name, role, path, since: None, grammars }
}

const fn method(name: &'static str) -> Spec {
    block(name, REQUEST, Role::Method, "/http")
}

const fn rows(name: &'static str, grammars: u8, kind: RowKind, path: &'static str) -> Spec {
    block(name, grammars, Role::Rows(kind), path)
}

const fn extras(name: &'static str, send_in: &'static str, path: &'static str) -> Spec {
    rows(name, SHARED, RowKind::Extra(send_in), path)
}

const fn text(name: &'static str, grammars: u8, path: &'static str) -> Spec {
    block(name, grammars, Role::Text, path)
}

/// Of two names for the same thing, the one that we write comes first.
static SPECS: &[Spec] = &[
    block("meta", SHARED, Role::Meta, "/meta"),
    method("get"),
    method("post"),
    method("put"),
    method("delete"),
    method("patch"),
    method("options"),
    method("head"),
    method("connect"),
    method("trace"),
    method("http"),
    block("grpc", REQUEST, Role::Connection, "/grpc"),
    block("ws", REQUEST, Role::Connection, "/ws"),
    block("url", SENT, Role::Line, "/url"),
    block("method", SENT, Role::Line, "/method"),
    block("mode", SENT, Role::Line, "/body/mode"),
    rows("params:query", REQUEST | SENT, RowKind::Param("query"), "/params"),
    rows("query", SHARED, RowKind::Param("query"), "/params"),
    rows("params:path", REQUEST | SENT, RowKind::Param("path"), "/params"),
    rows("headers", SHARED | SENT | RECEIVED, RowKind::Plain, "/headers"),
    rows("metadata", REQUEST, RowKind::Plain, "/metadata"),
    block("auth", COLLECTION, Role::AuthMode, "/auth/mode"),
    block("auth:awsv4", SHARED, Role::Auth(&auth::AWS), "/auth/awsv4"),
    block("auth:basic", SHARED, Role::Auth(&auth::LOGIN), "/auth/basic"),
    block("auth:wsse", SHARED, Role::Auth(&auth::LOGIN), "/auth/wsse"),
    block("auth:bearer", SHARED, Role::Auth(&auth::BEARER), "/auth/bearer"),
    block("auth:digest", SHARED, Role::Auth(&auth::LOGIN), "/auth/digest"),
    block("auth:ntlm", SHARED, Role::Auth(&auth::NTLM), "/auth/ntlm"),
    block("auth:oauth1", SHARED, Role::Auth(&auth::OAUTH1), "/auth/oauth1"),
    block("auth:oauth2", SHARED, Role::Auth(&auth::OAUTH2), "/auth/oauth2"),
    extras("auth:oauth2:additional_params:auth_req:headers", "headers", AUTHORIZATION),
    extras("auth:oauth2:additional_params:auth_req:queryparams", "queryparams", AUTHORIZATION),
    extras("auth:oauth2:additional_params:access_token_req:headers", "headers", TOKEN),
    extras("auth:oauth2:additional_params:access_token_req:queryparams", "queryparams", TOKEN),
    extras("auth:oauth2:additional_params:access_token_req:body", "body", TOKEN),
    extras("auth:oauth2:additional_params:refresh_token_req:headers", "headers", REFRESH),
    extras("auth:oauth2:additional_params:refresh_token_req:queryparams", "queryparams", REFRESH),
    extras("auth:oauth2:additional_params:refresh_token_req:body", "body", REFRESH),
    block("auth:apikey", SHARED, Role::Auth(&auth::API_KEY), "/auth/apikey"),
    block("auth:akamai-edgegrid", SHARED, Role::Auth(&auth::AKAMAI), "/auth/akamaiEdgegrid").since("4.0"),
    text("body:json", REQUEST | SENT, "/body/json"),
    text("body", REQUEST, "/body/json"),
    text("body:text", REQUEST | SENT, "/body/text"),
    text("body:xml", REQUEST | SENT, "/body/xml"),
    text("body:sparql", REQUEST | SENT, "/body/sparql"),
    rows("body:form-urlencoded", REQUEST | SENT, RowKind::Plain, "/body/formUrlEncoded"),
    rows("body:multipart-form", REQUEST | SENT, RowKind::Multipart, "/body/multipartForm"),
    rows("body:file", REQUEST | SENT, RowKind::File, "/body/file"),
    text("body:graphql", REQUEST | SENT, "/body/graphql/query"),
    text("body:graphql:vars", REQUEST | SENT, "/body/graphql/variables"),
    block("body:grpc", REQUEST, Role::Message, "/body/grpc"),
    block("body:ws", REQUEST, Role::Message, "/body/ws"),
    rows("vars:pre-request", SHARED, RowKind::PreRequestVariable, "/vars/req"),
    rows("vars:post-response", SHARED, RowKind::PostResponseVariable, "/vars/res"),
    rows("assert", REQUEST, RowKind::Assertion, "/assertions"),
    text("script:pre-request", SHARED, "/script/req"),
    text("script:post-response", SHARED, "/script/res"),
    text("script:grpc:before-call-start", REQUEST, "/script/beforeCallStart").since("4.3"),
    text("script:grpc:before-message-send", REQUEST, "/script/beforeMessageSend").since("4.3"),
    text("script:grpc:after-message-receive", REQUEST, "/script/afterMessageReceive").since("4.3"),
    text("script:grpc:after-call-end", REQUEST, "/script/afterCallEnd").since("4.3"),
    text("tests", SHARED, "/tests"),
    block("app", REQUEST, Role::App, "/app").since("4.0"),
    block("settings", REQUEST, Role::Settings, "/settings"),
    text("docs", SHARED, "/docs"),
    block("example", REQUEST, Role::Example, "/examples"),
    block("name", EXAMPLE, Role::Line, "/name"),
    block("description", EXAMPLE, Role::Line, "/description"),
    text("request", EXAMPLE, "/request"),
    text("response", EXAMPLE, "/response"),
    block("status", RECEIVED, Role::Status, ""),
    block("body", RECEIVED, Role::ResponseBody, "/body"),
    block("extends", ENVIRONMENT, Role::Extends, "/extends").since("4.3"),
    rows("vars", ENVIRONMENT, RowKind::EnvironmentVariable, "/variables"),
    rows("vars:secret", ENVIRONMENT, RowKind::Secret, "/variables"),
    rows(EXTERNAL_SECRETS, ENVIRONMENT, RowKind::ExternalSecret, "/externalSecrets/variables").since("4.0"),
    block("color", ENVIRONMENT, Role::Line, "/color"),
];
