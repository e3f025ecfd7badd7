//! A collection's configuration, which is `bruno.json` or a part of `opencollection.yml`.

use std::fmt::Display;

use serde_json::{Value, json};

use super::Document;
use crate::Result;
use crate::bruno::model::view::ConfigView;
use crate::bruno::model::{FileKind, Format};
use crate::text::{ParseError, encoding, json};

/// A collection's marker file. In both formats its model has the shape of `bruno.json`.
#[derive(Clone, Debug)]
pub(crate) enum Config {
    Json { text: String, model: Value },
    Yaml(Document),
}

impl Config {
    /// Reads a marker file's bytes. `label` names the file in an error.
    pub(crate) fn parse(format: Format, label: impl Display, bytes: &[u8]) -> Result<Self> {
        if format == Format::Yml {
            return Document::parse(format, FileKind::Collection, label, bytes).map(Self::Yaml);
        }
        let read = |text: &str| match json::read(text)? {
            model @ Value::Object(_) => Ok(Self::Json { text: text.to_owned(), model }),
            _ => Err(ParseError::at(text, 0, "expected a JSON object")),
        };
        encoding::decode(bytes).and_then(read).map_err(|cause| cause.without_excerpt().in_file(label))
    }

    /// The marker file of a new collection, as Desktop writes it.
    pub(crate) fn create(format: Format, name: &str) -> Result<Self> {
        let mut model =
            json!({ "version": "1", "name": name, "type": "collection", "ignore": ["node_modules", ".git"] });
        if format == Format::Bru {
            return Ok(Self::Json { text: format!("{model:#}"), model });
        }
        model["version"] = Value::Null;
        Document::create(format, FileKind::Collection, &json!({ "config": model })).map(Self::Yaml)
    }

    /// This file, changed as little as possible so that its configuration is `after`.
    pub(crate) fn edit(&self, after: &Value) -> Result<Self> {
        match self {
            Self::Json { text, .. } => {
                let text =
                    json::edit(text, after).map_err(|error| error.in_file(Format::Bru.marker_file()))?;
                Ok(Self::Json { text, model: after.clone() })
            }
            Self::Yaml(document) => {
                let mut model = document.model().clone();
                model["config"] = after.clone();
                document.edit(&model).map(Self::Yaml)
            }
        }
    }

    pub(crate) fn model(&self) -> &Value {
        match self {
            Self::Json { model, .. } => model,
            Self::Yaml(document) => &document.model()["config"],
        }
    }

    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Json { text, .. } => text,
            Self::Yaml(document) => document.text(),
        }
    }

    pub(crate) fn view(&self) -> ConfigView<'_> {
        ConfigView::new(self.model())
    }
}
