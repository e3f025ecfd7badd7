//! The two formats, and the kinds of file that a collection has in either.

use serde::{Deserialize, Serialize};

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

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Bru => Self::Yml,
            Self::Yml => Self::Bru,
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
