//! What the two file formats have in common.
//!
//! Both map a file to the same model: the JSON that Bruno's own reader gives, without `uid`s and
//! without members that are null, `""`, `[]` or `{}`.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::{ParseError, Unrepresentable, javascript};

/// The format of a collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    Bru,
    Yml,
}

impl Format {
    /// The extension of its files, without the dot.
    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Bru => "bru",
            Self::Yml => "yml",
        }
    }

    /// The file that makes a folder a collection, and holds its configuration.
    pub(crate) fn marker_file(self) -> &'static str {
        match self {
            Self::Bru => "bruno.json",
            Self::Yml => "opencollection.yml",
        }
    }

    /// The format whose marker file has this name.
    pub(crate) fn of_marker(name: &str) -> Option<Self> {
        [Self::Bru, Self::Yml].into_iter().find(|format| format.marker_file() == name)
    }

    /// The file with what all requests of a collection share.
    pub(crate) fn collection_file(self) -> &'static str {
        match self {
            Self::Bru => "collection.bru",
            Self::Yml => "opencollection.yml",
        }
    }

    /// The file with a folder's settings.
    pub(crate) fn folder_file(self) -> &'static str {
        match self {
            Self::Bru => "folder.bru",
            Self::Yml => "folder.yml",
        }
    }
}

/// The role of a file, which its place decides, and with it the shape of its model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    /// `{type, name, seq, tags, description, request, settings, examples, app}`
    Request,
    /// `{meta: {name, seq, tags}, request, docs}`
    Folder,
    /// `{request, docs}`, and in YAML also `config` in the shape of `bruno.json`.
    Collection,
    /// `{name, extends, color, variables, externalSecrets}`, with `name` in YAML only.
    Environment,
}

/// The reader and editor of one format. Texts come and go with their BOM and their line endings.
pub(crate) trait Syntax: Sync {
    /// The model of a file, as Bruno reads it.
    fn read(&self, kind: FileKind, text: &str) -> Result<Reading, ParseError>;

    /// What a listing shows of a request. It is faster than [`Syntax::read`], and fails exactly
    /// when that does.
    fn summarize(&self, text: &str) -> Result<Summary, ParseError>;

    /// A new file for a model, laid out as Bruno would.
    fn create(&self, kind: FileKind, model: &Value) -> Result<String, Unrepresentable>;

    /// `text`, which reads as `before`, changed as little as possible to read as `after`.
    fn edit(
        &self,
        kind: FileKind,
        text: &str,
        before: &Value,
        after: &Value,
    ) -> Result<String, Unrepresentable>;

    /// Turns a model into what [`Syntax::read`] gives once it is written: adds the members that the
    /// reader supplies when a file is silent, and respells what it respells without changing the
    /// meaning. It never hides a loss, because a write is verified against its result.
    fn complete(&self, kind: FileKind, model: &mut Value);

    /// The line, counted from 1, of the model's member at a JSON `pointer`, or of the nearest
    /// member around it that the file spells out.
    fn line_of(&self, kind: FileKind, text: &str, pointer: &str) -> Option<usize>;
}

/// A file that parsed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reading {
    pub(crate) model: Value,
    pub(crate) findings: Vec<Finding>,
}

/// Something in a file that parses, but that Bruno does not take as its author would expect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Finding {
    pub(crate) kind: FindingKind,
    /// Counted from 1.
    pub(crate) line: usize,
    /// Whole sentences. They name keys, and never quote a value that could be a credential.
    pub(crate) message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FindingKind {
    /// We read the file, but Bruno refuses it, as with a BOM in `.bru`.
    Refused,
    /// Bruno reads something other than what is written, as with `007` in YAML.
    Misread,
    /// Bruno 3.4.2 refuses or ignores it.
    TooNew,
}

/// The members of a request that a listing shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Summary {
    /// The model's `type`.
    pub(crate) item_type: &'static str,
    pub(crate) name: String,
    pub(crate) seq: Option<f64>,
    pub(crate) method: String,
    pub(crate) url: String,
    pub(crate) tags: Vec<String>,
}

/// Whether Bruno follows an `extends` to this name. It is more lenient than we are with new names.
pub(crate) fn is_environment_name(name: &str) -> bool {
    let upper = name.to_ascii_uppercase();
    let is_device = matches!(
        upper.as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']
    );
    (1..=255).contains(&name.encode_utf16().count())
        && !is_device
        && !name.contains(|character: char| character < ' ' || r#"<>:"/\|?*"#.contains(character))
        && !name.starts_with('-')
        && !name.ends_with('.')
        && javascript::trim(name) == name
}

/// Whether a row is in force. Bruno takes one that does not say as enabled.
pub(crate) fn is_enabled(row: &Value) -> bool {
    row["enabled"] != false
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

/// Removes, at every depth, the members that are null, `""`, `[]` or `{}`. Elements of lists stay,
/// and so does the inside of a row's `value`, which is the user's own data.
pub(crate) fn prune(model: &mut Value) {
    match model {
        Value::Array(elements) => elements.iter_mut().for_each(prune),
        Value::Object(members) => members.retain(|key, value| {
            if key != "value" {
                prune(value);
            }
            match value {
                Value::Null => false,
                Value::String(text) => !text.is_empty(),
                Value::Array(elements) => !elements.is_empty(),
                Value::Object(members) => !members.is_empty(),
                Value::Bool(_) | Value::Number(_) => true,
            }
        }),
        _ => {}
    }
}
