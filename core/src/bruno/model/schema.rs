//! What each kind of file may hold. The types are those that Bruno Desktop demands when it saves,
//! because a value of another type loads and then blocks the user's next save.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::patch::rows::{settle_multipart, settle_nothing, settle_variable};
use super::shape::Shape::{
    Any, Choice, Count, CountOr, FilePath, Flag, Json, List, Modal, Name, Object, OneOrList, Secret, Text,
};
use super::shape::{Member, Preset, Rows, Settle, Shape};
use crate::bruno::model::FileKind;

/// The members at the top of a file's model.
pub(super) fn members(kind: FileKind) -> &'static [Member] {
    match kind {
        FileKind::Request => ITEM,
        FileKind::Folder => FOLDER,
        FileKind::Collection => COLLECTION,
        FileKind::Environment => ENVIRONMENT,
    }
}

/// Whether members of this name hold a credential. Going by the name alone also covers the older
/// shapes of a file, which the schema does not list.
pub(crate) fn is_secret_member(name: &str) -> bool {
    static NAMES: LazyLock<HashSet<&str>> = LazyLock::new(|| names_with(|shape| matches!(shape, Secret)));
    NAMES.contains(name)
}

/// Whether members of this name hold the path of a file.
pub(crate) fn is_file_path_member(name: &str) -> bool {
    static NAMES: LazyLock<HashSet<&str>> = LazyLock::new(|| names_with(|shape| matches!(shape, FilePath)));
    NAMES.contains(name)
}

fn names_with(is_wanted: fn(&Shape) -> bool) -> HashSet<&'static str> {
    let (mut names, mut pending) = (HashSet::new(), vec![ITEM, FOLDER, COLLECTION, ENVIRONMENT]);
    while let Some(members) = pending.pop() {
        for member in members {
            match &member.shape {
                Object(inner) | Modal(inner) | List(Object(inner)) => pending.push(inner),
                Shape::Rows(rows) => pending.push(rows.members),
                shape if is_wanted(shape) => drop(names.insert(member.name)),
                _ => {}
            }
        }
    }
    names
}

/// The member of an external secret that locates it with its provider.
pub(crate) fn secret_locator(provider: &str) -> Option<&'static str> {
    match provider {
        "aws-secrets-manager" => Some("secretName"),
        "azure-key-vault" => Some("vaultName"),
        "gcp-secrets-manager" => Some("projectId"),
        "hashicorp-vault-cloud" | "hashicorp-vault-server" => Some("path"),
        _ => None,
    }
}

/// The words with which an assertion's value can start.
pub(crate) const OPERATORS: &str = "eq neq gt gte lt lte in notIn contains notContains length matches notMatches \
    startsWith endsWith between isEmpty isNotEmpty isNull isUndefined isDefined isTruthy isFalsy isJson isNumber \
    isString isBoolean isArray";

pub(crate) fn is_operator(word: &str) -> bool {
    OPERATORS.split(' ').any(|operator| operator == word)
}

/// Lists members as `"name": shape`, or as `"name": shape => default`.
macro_rules! members {
    ($($name:literal: $shape:expr $(=> $default:expr)?),* $(,)?) => {
        &[$(Member { name: $name, shape: $shape, default: members!(@default $($default)?) }),*]
    };
    (@default) => { None };
    (@default $default:expr) => { Some($default) };
}

/// The members that all rows of a table have, and those of its own.
macro_rules! row {
    ($value:expr; $($own:tt)*) => {
        members! {
            "name": Text,
            "value": $value,
            "enabled": Flag => Preset::Flag(true),
            "description": Text,
            "annotations": List(&Object(members! { "name": Name, "value": Any })),
            $($own)*
        }
    };
}

const fn named(members: &'static [Member], settle: Settle) -> Rows {
    Rows { members, key: "name", value: "value", ignores_case: false, settle }
}

const ITEM: &[Member] = members! {
    "type": Choice(&["http-request", "graphql-request", "grpc-request", "ws-request", "app"]),
    "name": Name,
    "seq": Count(1),
    "tags": List(&Name),
    "description": Text,
    "request": Object(members! {
        "method": Text,
        "url": Text,
        "headers": HEADERS,
        "params": PARAMS,
        "auth": AUTH,
        "body": BODY,
        "methodType": Choice(&["unary", "client-streaming", "server-streaming", "bidi-streaming"]),
        "protoPath": FilePath,
        "vars": VARS,
        "script": Object(members! {
            "req": Text,
            "res": Text,
            "beforeCallStart": Text,
            "beforeMessageSend": Text,
            "afterMessageReceive": Text,
            "afterCallEnd": Text,
        }),
        "assertions": PAIRS,
        "tests": Text,
        "docs": Text,
    }),
    "settings": Object(members! {
        "encodeUrl": Flag,
        "timeout": CountOr("inherit"),
        "followRedirects": Flag,
        "maxRedirects": Count(0),
        "keepAliveInterval": Count(0),
        "forwardAuthorizationHeader": Flag,
        "omitHeaders": List(&Name),
    }),
    "examples": Shape::Rows(&Rows { value: "description", ..named(EXAMPLE, settle_nothing) }),
    "app": Object(members! { "enabled": Flag, "code": Text }),
};

const FOLDER: &[Member] = members! {
    "meta": Object(members! { "name": Name, "seq": Count(1), "tags": List(&Name) }),
    "request": SHARED,
    "docs": Text,
};

const COLLECTION: &[Member] = members! { "config": Object(CONFIG), "request": SHARED, "docs": Text };

const ENVIRONMENT: &[Member] = members! {
    "name": Name,
    "extends": OneOrList(&Name),
    "color": Text,
    "variables": Shape::Rows(&named(
        row! { Any;
            "secret": Flag => Preset::Flag(false),
            "type": Choice(&["text"]) => Preset::Word("text"),
            "dataType": DATA_TYPE,
        },
        settle_variable,
    )),
    "externalSecrets": Object(members! {
        "type": Choice(&[
            "aws-secrets-manager", "azure-key-vault", "gcp-secrets-manager", "hashicorp-vault-cloud",
            "hashicorp-vault-server",
        ]),
        "variables": Shape::Rows(&named(
            row! { Text; "path": Text, "secretName": Text, "vaultName": Text, "projectId": Text },
            settle_nothing,
        )),
    }),
};

/// What a folder or a collection hands down to its requests.
const SHARED: Shape = Object(members! {
    "headers": HEADERS,
    "auth": AUTH,
    "vars": VARS,
    "script": Object(members! { "req": Text, "res": Text }),
    "tests": Text,
});

const PAIRS: Shape = Shape::Rows(&named(row! { Text; }, settle_nothing));
const HEADERS: Shape = Shape::Rows(&Rows { ignores_case: true, ..named(row! { Text; }, settle_nothing) });
// A new row's `type` depends on the URL, so `params` supplies it.
const PARAMS: Shape = Shape::Rows(&named(row! { Text; "type": Choice(&["query", "path"]) }, settle_nothing));
const DATA_TYPE: Shape = Choice(&["string", "number", "boolean", "object"]);

const VARS: Shape = Object(members! {
    "req": Shape::Rows(&named(
        row! { Any; "local": Flag => Preset::Flag(false), "dataType": DATA_TYPE },
        settle_variable,
    )),
    "res": Shape::Rows(&named(row! { Text; "local": Flag => Preset::Flag(false) }, settle_nothing)),
});

pub(crate) const BODY_MODES: &[&str] = &[
    "none",
    "json",
    "text",
    "xml",
    "sparql",
    "formUrlEncoded",
    "multipartForm",
    "file",
    "graphql",
    "grpc",
    "ws",
];

const BODY: Shape = Modal(members! {
    "mode": Choice(BODY_MODES),
    "json": Json,
    "text": Text,
    "xml": Text,
    "sparql": Text,
    "formUrlEncoded": PAIRS,
    "multipartForm": Shape::Rows(&named(
        row! { OneOrList(&Text); "type": Choice(&["text", "file"]), "contentType": Text },
        settle_multipart,
    )),
    "file": Shape::Rows(&Rows {
        key: "filePath",
        value: "contentType",
        ..named(
            members! {
                "filePath": FilePath,
                "contentType": Text,
                "selected": Flag => Preset::Flag(true),
                "description": Text,
                "annotations": List(&Object(members! { "name": Name, "value": Any })),
            },
            settle_nothing,
        )
    }),
    "graphql": Object(members! { "query": Text, "variables": Json }),
    "grpc": Shape::Rows(&Rows { value: "content", ..named(members! { "name": Text, "content": Json }, settle_nothing) }),
    "ws": Shape::Rows(&Rows {
        value: "content",
        ..named(members! { "name": Text, "type": Text, "content": Json, "selected": Flag }, settle_nothing)
    }),
});

const LOGIN: Shape = Object(members! { "username": Text, "password": Secret });

pub(crate) const AUTH_MODES: &[&str] = &[
    "none",
    "inherit",
    "basic",
    "bearer",
    "apikey",
    "digest",
    "wsse",
    "ntlm",
    "awsv4",
    "oauth1",
    "oauth2",
    "akamai-edgegrid",
];

const AUTH: Shape = Modal(members! {
    "mode": Choice(AUTH_MODES),
    "basic": LOGIN,
    "bearer": Object(members! { "token": Secret }),
    "apikey": Object(members! {
        "key": Text,
        "value": Text,
        "placement": Choice(&["header", "queryparams"]) => Preset::Word("header"),
    }),
    "digest": LOGIN,
    "wsse": LOGIN,
    "ntlm": Object(members! { "username": Text, "password": Secret, "domain": Text }),
    "awsv4": Object(members! {
        "accessKeyId": Text, "secretAccessKey": Secret, "sessionToken": Secret, "service": Text, "region": Text,
        "profileName": Text,
    }),
    "oauth1": Object(members! {
        "consumerKey": Text, "consumerSecret": Secret, "accessToken": Secret, "accessTokenSecret": Secret,
        "callbackUrl": Text, "verifier": Text, "privateKey": Secret, "timestamp": Text, "nonce": Text,
        "version": Text, "realm": Text,
        "signatureMethod": Choice(&[
            "HMAC-SHA1", "HMAC-SHA256", "HMAC-SHA512", "RSA-SHA1", "RSA-SHA256", "RSA-SHA512", "PLAINTEXT",
        ]) => Preset::Word("HMAC-SHA1"),
        "privateKeyType": Choice(&["text", "file"]),
        "placement": Choice(&["header", "query", "body"]) => Preset::Word("header"),
        "includeBodyHash": Flag,
    }),
    "oauth2": Object(members! {
        "grantType": Choice(&["client_credentials", "password", "authorization_code", "implicit"]),
        "callbackUrl": Text, "authorizationUrl": Text, "accessTokenUrl": Text, "refreshTokenUrl": Text,
        "username": Text, "password": Secret, "clientId": Text, "clientSecret": Secret, "scope": Text, "state": Text,
        "credentialsId": Text, "tokenHeaderPrefix": Text, "tokenQueryKey": Text,
        "credentialsPlacement": Choice(&["body", "basic_auth_header"]),
        "tokenSource": Choice(&["access_token", "id_token"]),
        "tokenPlacement": Choice(&["header", "url"]),
        "pkce": Flag, "autoFetchToken": Flag, "autoRefreshToken": Flag,
        "additionalParameters": Object(members! {
            "authorization": OAUTH2_EXTRAS, "token": OAUTH2_EXTRAS, "refresh": OAUTH2_EXTRAS,
        }),
    }),
    "akamaiEdgegrid": Object(members! {
        "accessToken": Secret, "clientToken": Secret, "clientSecret": Secret, "nonce": Text, "timestamp": Text,
        "baseURL": Text, "headersToSign": Text, "maxBodySize": Count(0),
    }),
});

const OAUTH2_EXTRAS: Shape = Shape::Rows(&named(
    members! {
        "name": Text,
        "value": Text,
        "enabled": Flag => Preset::Flag(true),
        "sendIn": Choice(&["headers", "queryparams", "body"]) => Preset::Word("headers"),
    },
    settle_nothing,
));

const EXAMPLE: &[Member] = members! {
    "name": Name,
    "description": Text,
    "type": Choice(&["http-request", "graphql-request", "grpc-request"]),
    "request": Object(members! {
        "method": Text,
        "url": Text,
        "headers": HEADERS,
        "params": Shape::Rows(&named(
            row! { Text; "type": Choice(&["query", "path"]) => Preset::Word("query") },
            settle_nothing,
        )),
        "body": BODY,
    }),
    "response": Object(members! {
        "status": Count(0),
        "statusText": Text,
        "headers": Shape::Rows(&Rows {
            ignores_case: true,
            ..named(members! { "name": Text, "value": Text, "enabled": Flag, "description": Text }, settle_nothing)
        }),
        "body": Object(members! { "type": Choice(&["json", "text", "xml", "html", "binary"]), "content": Json }),
    }),
};

const CONFIG: &[Member] = members! {
    "name": Name,
    "collectionVersion": Text,
    "ignore": List(&Name),
    "presets": Object(members! { "requestType": Text, "requestUrl": Text, "defaultEnvironment": Text }),
    "scripts": Object(members! {
        "additionalContextRoots": List(&Name),
        "flow": Choice(&["sandwich", "sequential"]),
        "moduleWhitelist": List(&Name),
    }),
    "proxy": Object(members! {
        "inherit": Flag => Preset::Flag(false),
        "disabled": Flag,
        "config": Object(members! {
            "protocol": Choice(&["http", "https", "socks4", "socks5"]) => Preset::Word("http"),
            "hostname": Text,
            "port": Count(0),
            "auth": Object(members! { "username": Text, "password": Secret, "disabled": Flag }),
            "bypassProxy": Text,
        }),
    }),
    "clientCertificates": Object(members! {
        "enabled": Flag,
        "certs": Shape::Rows(&Rows {
            key: "domain",
            value: "certFilePath",
            ..named(
                members! {
                    "domain": Name,
                    "type": Choice(&["cert", "pfx"]) => Preset::Word("cert"),
                    "certFilePath": FilePath, "keyFilePath": FilePath, "pfxFilePath": FilePath, "passphrase": Secret,
                    "disabled": Flag,
                },
                settle_nothing,
            )
        }),
    }),
    "protobuf": Object(members! {
        "protoFiles": List(&Object(members! { "path": Name, "type": Choice(&["file"]) })),
        "importPaths": List(&Object(members! { "path": Name, "enabled": Flag => Preset::Flag(true) })),
    }),
};
