//! The keys of the `auth:*` blocks, and what each reads as.

use serde_json::{Map, Value};

use super::tree::Block;
use crate::text::javascript;

/// The keys of one `auth:*` block, in the order in which Bruno writes them.
#[derive(Debug, PartialEq)]
pub(super) struct Scheme(pub(super) &'static [Field]);

#[derive(Debug, PartialEq)]
pub(super) struct Field {
    pub(super) member: &'static str,
    pub(super) key: &'static str,
    pub(super) kind: FieldKind,
    /// The OAuth 2 grants that read it. A field of another scheme names none.
    grants: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FieldKind {
    Text,
    /// Text that has this default when it is missing or empty.
    TextOr(&'static str),
    /// Any JSON, meant to be a boolean, with its default.
    JsonOr(bool),
    /// True only when spelled `true`.
    Flag,
    Number,
    /// The key itself or `@file(path)`, which `privateKeyType` tells apart.
    PrivateKey,
}

impl Scheme {
    /// The model of a block.
    pub(super) fn read(&self, block: &Block) -> Value {
        let grant = block.first("grant_type").map(|pair| pair.value()).unwrap_or_default();
        let mut members = Map::new();
        for field in self.0.iter().filter(|field| field.is_read_by(&grant)) {
            let written = block.first(field.key).map_or_else(|| "".into(), |pair| pair.value());
            let text = javascript::string(&written);
            let value = match field.kind {
                FieldKind::TextOr(default) if written == "" => default.into(),
                FieldKind::Text | FieldKind::TextOr(_) => written,
                FieldKind::JsonOr(default) => match serde_json::from_str(&text) {
                    Ok(Value::Null) | Err(_) => default.into(),
                    Ok(value) => value,
                },
                FieldKind::Flag => (written == "true").into(),
                FieldKind::Number if written == "" => Value::Null,
                FieldKind::Number => javascript::number(&text).unwrap_or_default(),
                FieldKind::PrivateKey => {
                    let path = file_reference(&text);
                    members.insert(field.member.into(), path.unwrap_or(&text).into());
                    members.insert("privateKeyType".into(), path.map_or("text", |_| "file").into());
                    continue;
                }
            };
            members.insert(field.member.into(), value);
        }
        members.into()
    }

    /// Adds the defaults, and drops those that are left over from another grant.
    pub(super) fn complete(&self, members: &mut Map<String, Value>) {
        let grant = members.get("grantType").cloned().unwrap_or_default();
        for field in self.0 {
            let (member, default) = match field.kind {
                FieldKind::TextOr(default) => (field.member, Value::from(default)),
                FieldKind::JsonOr(default) => (field.member, default.into()),
                FieldKind::Flag => (field.member, false.into()),
                FieldKind::PrivateKey => ("privateKeyType", "text".into()),
                FieldKind::Text | FieldKind::Number => continue,
            };
            if field.is_read_by(&grant) {
                members.entry(member).or_insert(default);
            } else if members.get(member) == Some(&default) {
                members.shift_remove(member);
            }
        }
    }

    /// Whether a block without values reads as nothing at all.
    pub(super) fn has_no_defaults(&self) -> bool {
        self.0.iter().all(|field| matches!(field.kind, FieldKind::Text | FieldKind::Number))
    }
}

impl Field {
    pub(super) fn is_read_by(&self, grant: &Value) -> bool {
        self.grants.is_empty() || self.grants.iter().any(|known| grant == known)
    }
}

/// Whether an OAuth 2 grant reads the additional parameters at `path`.
pub(super) fn reads_extras(grant: &Value, path: &str) -> bool {
    let grants = if path.ends_with("/authorization") { IN_BROWSER } else { WITH_TOKEN_URL };
    grants.iter().any(|known| grant == known)
}

/// What stands inside `@file(...)`.
pub(super) fn file_reference(value: &str) -> Option<&str> {
    value.strip_prefix("@file(")?.strip_suffix(')')
}

const fn field(member: &'static str, key: &'static str, kind: FieldKind) -> Field {
    Field { member, key, kind, grants: &[] }
}

const fn renamed(member: &'static str, key: &'static str) -> Field {
    field(member, key, FieldKind::Text)
}

const fn plain(name: &'static str) -> Field {
    renamed(name, name)
}

const fn only(grants: &'static [&'static str], field: Field) -> Field {
    Field { grants, ..field }
}

const ANY_GRANT: &[&str] = &["password", "authorization_code", "client_credentials", "implicit"];
const IN_BROWSER: &[&str] = &["authorization_code", "implicit"];
const WITH_TOKEN_URL: &[&str] = &["password", "authorization_code", "client_credentials"];

pub(super) const LOGIN: Scheme = Scheme(&[plain("username"), plain("password")]);
pub(super) const NTLM: Scheme = Scheme(&[plain("username"), plain("password"), plain("domain")]);
pub(super) const BEARER: Scheme = Scheme(&[plain("token")]);
pub(super) const API_KEY: Scheme = Scheme(&[plain("key"), plain("value"), plain("placement")]);

pub(super) const AWS: Scheme = Scheme(&[
    plain("accessKeyId"),
    plain("secretAccessKey"),
    plain("sessionToken"),
    plain("service"),
    plain("region"),
    plain("profileName"),
]);

pub(super) const AKAMAI: Scheme = Scheme(&[
    plain("accessToken"),
    plain("clientToken"),
    plain("clientSecret"),
    plain("nonce"),
    plain("timestamp"),
    plain("baseURL"),
    plain("headersToSign"),
    field("maxBodySize", "maxBodySize", FieldKind::Number),
]);

pub(super) const OAUTH1: Scheme = Scheme(&[
    renamed("consumerKey", "consumer_key"),
    renamed("consumerSecret", "consumer_secret"),
    renamed("accessToken", "access_token"),
    renamed("accessTokenSecret", "token_secret"),
    renamed("callbackUrl", "callback_url"),
    plain("verifier"),
    renamed("signatureMethod", "signature_method"),
    field("privateKey", "private_key", FieldKind::PrivateKey),
    plain("timestamp"),
    plain("nonce"),
    plain("version"),
    plain("realm"),
    plain("placement"),
    field("includeBodyHash", "include_body_hash", FieldKind::Flag),
]);

pub(super) const OAUTH2: Scheme = Scheme(&[
    only(ANY_GRANT, renamed("grantType", "grant_type")),
    only(IN_BROWSER, renamed("callbackUrl", "callback_url")),
    only(IN_BROWSER, renamed("authorizationUrl", "authorization_url")),
    only(WITH_TOKEN_URL, renamed("accessTokenUrl", "access_token_url")),
    only(WITH_TOKEN_URL, renamed("refreshTokenUrl", "refresh_token_url")),
    only(&["password"], plain("username")),
    only(&["password"], plain("password")),
    only(ANY_GRANT, renamed("clientId", "client_id")),
    only(WITH_TOKEN_URL, renamed("clientSecret", "client_secret")),
    only(ANY_GRANT, plain("scope")),
    only(IN_BROWSER, plain("state")),
    only(&["authorization_code"], field("pkce", "pkce", FieldKind::JsonOr(false))),
    only(WITH_TOKEN_URL, field("credentialsPlacement", "credentials_placement", FieldKind::TextOr("body"))),
    only(ANY_GRANT, field("credentialsId", "credentials_id", FieldKind::TextOr("credentials"))),
    only(ANY_GRANT, field("tokenSource", "token_source", FieldKind::TextOr("access_token"))),
    only(ANY_GRANT, field("tokenPlacement", "token_placement", FieldKind::TextOr("header"))),
    only(ANY_GRANT, renamed("tokenHeaderPrefix", "token_header_prefix")),
    only(ANY_GRANT, field("tokenQueryKey", "token_query_key", FieldKind::TextOr("access_token"))),
    only(ANY_GRANT, field("autoFetchToken", "auto_fetch_token", FieldKind::JsonOr(true))),
    only(WITH_TOKEN_URL, field("autoRefreshToken", "auto_refresh_token", FieldKind::JsonOr(false))),
]);
