//! The job of reading parts of a Postman collection with Bruno's converters.

use serde::Deserialize;
use serde_json::Value;

use super::PassedVariable;

/// Requests and scripts to translate, each by itself, so that one which fails costs no other. Nothing is run.
#[derive(Default)]
#[non_exhaustive]
pub struct PostmanJob {
    /// Items of a collection of version 2.1, each with a `request`.
    pub requests: Vec<Value>,
    /// JavaScript for Postman's sandbox.
    pub scripts: Vec<String>,
    /// The environment of the process.
    pub process_variables: Vec<PassedVariable>,
}

/// What became of each part of a [`PostmanJob`], in its order. It has the credentials that the job had.
#[derive(Deserialize)]
#[non_exhaustive]
pub struct Translation {
    /// Each in Bruno's item model; `None` if the converter refused it.
    pub requests: Vec<Option<Value>>,
    /// Each for Bruno's sandbox.
    pub scripts: Vec<TranslatedScript>,
}

/// One script of a [`Translation`].
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TranslatedScript {
    /// The script as Bruno's own import would have it, with the converter's known faults mended.
    pub code: String,
    /// Whether the original is not valid JavaScript, so that the converter could only replace words in it.
    pub has_syntax_error: bool,
    /// What it uses that Bruno does not have, such as `pm.vault.get`.
    pub unsupported: Vec<String>,
    /// How what it uses works otherwise in Bruno, in sentences.
    pub caveats: Vec<String>,
}
