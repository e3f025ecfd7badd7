//! The names that reading and writing share. In a pair, the model's name comes first and YAML's second.

/// Pairs of names.
pub(super) type Names = &'static [(&'static str, &'static str)];

/// What YAML calls the model's `name`.
pub(super) fn in_yaml(names: Names, name: &str) -> Option<&'static str> {
    names.iter().find(|(model, _)| *model == name).map(|(_, yaml)| *yaml)
}

/// What the model calls YAML's `name`.
pub(super) fn in_model(names: Names, name: Option<&str>) -> Option<&'static str> {
    names.iter().find(|(_, yaml)| Some(*yaml) == name).map(|(model, _)| *model)
}

/// YAML's name of a request's type is also the key of its main section.
pub(super) const ITEM_TYPES: Names = &[
    ("http-request", "http"),
    ("graphql-request", "graphql"),
    ("grpc-request", "grpc"),
    ("ws-request", "websocket"),
    ("app", "app"),
    ("js", "script"),
];

pub(super) const BODY_MODES: Names = &[
    ("json", "json"),
    ("text", "text"),
    ("xml", "xml"),
    ("sparql", "sparql"),
    ("formUrlEncoded", "form-urlencoded"),
    ("multipartForm", "multipart-form"),
    ("file", "file"),
];

pub(super) const HTTP_SCRIPTS: Names = &[("req", "before-request"), ("res", "after-response")];

pub(super) const GRPC_SCRIPTS: Names = &[
    ("beforeCallStart", "grpc:before-call-start"),
    ("beforeMessageSend", "grpc:before-message-send"),
    ("afterMessageReceive", "grpc:after-message-receive"),
    ("afterCallEnd", "grpc:after-call-end"),
];

pub(super) const DATA_TYPES: [&str; 3] = ["number", "boolean", "object"];

pub(super) const API_KEY_PLACEMENTS: Names = &[("header", "header"), ("queryparams", "query")];

/// An auth mode, its member in the model, and its text fields that both sides name alike.
pub(super) type AuthMode = (&'static str, &'static str, &'static [&'static str]);

pub(super) const AUTH_MODES: &[AuthMode] = &[
    ("basic", "basic", &["username", "password"]),
    ("digest", "digest", &["username", "password"]),
    ("wsse", "wsse", &["username", "password"]),
    ("ntlm", "ntlm", &["username", "password", "domain"]),
    ("bearer", "bearer", &["token"]),
    ("apikey", "apikey", &["key", "value"]),
    (
        "awsv4",
        "awsv4",
        &["accessKeyId", "secretAccessKey", "sessionToken", "service", "region", "profileName"],
    ),
    (
        "akamai-edgegrid",
        "akamaiEdgegrid",
        &["accessToken", "clientToken", "clientSecret", "nonce", "timestamp", "baseURL", "headersToSign"],
    ),
    (
        "oauth1",
        "oauth1",
        &["consumerKey", "consumerSecret", "accessToken", "accessTokenSecret", "callbackUrl", "verifier"],
    ),
    ("oauth2", "oauth2", &[]),
];

/// What one OAuth 2 grant has.
pub(super) struct Grant {
    pub(super) name: &'static str,
    pub(super) flow: &'static str,
    pub(super) urls: &'static [&'static str],
    pub(super) credentials: Names,
    pub(super) owner: &'static [&'static str],
    pub(super) texts: &'static [&'static str],
    pub(super) extras: Names,
    pub(super) has_pkce: bool,
}

const CLIENT: Names =
    &[("clientId", "clientId"), ("clientSecret", "clientSecret"), ("credentialsPlacement", "placement")];
const EXTRAS: Names = &[
    ("authorization", "authorizationRequest"),
    ("token", "accessTokenRequest"),
    ("refresh", "refreshTokenRequest"),
];
const CLIENT_CREDENTIALS: Grant = Grant {
    name: "client_credentials",
    flow: "client_credentials",
    urls: &["accessTokenUrl", "refreshTokenUrl"],
    credentials: CLIENT,
    owner: &[],
    texts: &["scope"],
    extras: EXTRAS.split_at(1).1,
    has_pkce: false,
};

pub(super) const GRANTS: &[Grant] = &[
    Grant {
        name: "authorization_code",
        flow: "authorization_code",
        urls: &["authorizationUrl", "accessTokenUrl", "refreshTokenUrl", "callbackUrl"],
        texts: &["scope", "state"],
        extras: EXTRAS,
        has_pkce: true,
        ..CLIENT_CREDENTIALS
    },
    CLIENT_CREDENTIALS,
    Grant {
        name: "password",
        flow: "resource_owner_password_credentials",
        owner: &["username", "password"],
        ..CLIENT_CREDENTIALS
    },
    Grant {
        name: "implicit",
        flow: "implicit",
        urls: &["authorizationUrl", "callbackUrl"],
        credentials: CLIENT.split_at(1).0,
        texts: &["scope", "state"],
        extras: EXTRAS.split_at(1).0,
        ..CLIENT_CREDENTIALS
    },
];

pub(super) const EXTRA_PLACEMENTS: Names =
    &[("headers", "header"), ("queryparams", "query"), ("body", "body")];

pub(super) const CERTIFICATE_TYPES: Names = &[("cert", "pem"), ("pfx", "pkcs12")];

/// The files of a client certificate, by the model's name of its type.
pub(super) fn certificate_files(certificate_type: &str) -> Names {
    match certificate_type {
        "cert" => &[("certFilePath", "certificateFilePath"), ("keyFilePath", "privateKeyFilePath")],
        _ => &[("pfxFilePath", "pkcs12FilePath")],
    }
}
