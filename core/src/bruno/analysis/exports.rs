//! Telling the exports of other tools apart by their contents.

use serde_json::Value;

use crate::bruno::model::view::text;

/// What a JSON or YAML file is, other than an OpenAPI description.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Export {
    Postman,
    PostmanV1,
    /// Postman's globals have the same shape.
    PostmanEnvironment,
    Insomnia,
    Har,
    AsyncApi,
}

impl Export {
    pub(crate) fn of(root: &Value) -> Option<Self> {
        let (info, environment) = (&unwrapped(root, "collection")["info"], unwrapped(root, "environment"));
        if text(&info["schema"]).contains("/v1.") || root["requests"].is_array() && root["name"].is_string() {
            Some(Self::PostmanV1)
        } else if text(&info["schema"]).contains("postman") || info["_postman_id"].is_string() {
            Some(Self::Postman)
        } else if environment["_postman_variable_scope"].is_string() || environment["values"].is_array() {
            Some(Self::PostmanEnvironment)
        } else if root["log"]["entries"].is_array() {
            Some(Self::Har)
        } else if root["_type"] == "export" || text(&root["type"]).contains("insomnia") {
            Some(Self::Insomnia)
        } else if !root["asyncapi"].is_null() {
            Some(Self::AsyncApi)
        } else {
            None
        }
    }

    /// What it is called, with its article.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Postman => "a Postman collection",
            Self::PostmanV1 => "a Postman collection of version 1",
            Self::PostmanEnvironment => "a Postman environment",
            Self::Insomnia => "an Insomnia export",
            Self::Har => "a HAR file",
            Self::AsyncApi => "an AsyncAPI description",
        }
    }
}

/// Postman's API puts what its app exports under one `key`.
pub(crate) fn unwrapped<'a>(root: &'a Value, key: &str) -> &'a Value {
    if root[key].is_object() { &root[key] } else { root }
}
