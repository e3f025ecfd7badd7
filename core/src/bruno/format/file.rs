//! Any file of a collection as a model, and the way from a place in that model to a line.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{Config, Document, syntax};
use crate::bruno::model::{FileKind, Format};
use crate::text::json::Tree;
use crate::text::lines::LineIndex;
use crate::text::marks::MASKED;
use crate::{RelPath, Result};

/// How many lines a file may have, such as a block's head, before a text's own lines begin.
const SLACK: usize = 8;

/// A file of a collection that parsed.
pub(crate) enum ParsedFile {
    Document(Document),
    /// `bruno.json`. Its model is `{config}`, as in the YAML marker file.
    Config(Config, Value),
}

/// A byte of one text in a model.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    /// The JSON pointer of the text.
    pub(crate) pointer: &'a str,
    /// The text that `offset` counts in, if that is a masked copy of the model's.
    pub(crate) masked: Option<&'a str>,
    pub(crate) offset: usize,
}

impl<'a> Place<'a> {
    pub(crate) fn new(pointer: &'a str, offset: usize) -> Self {
        Self { pointer, masked: None, offset }
    }
}

impl ParsedFile {
    /// Parses a file of `kind`, or `bruno.json` if it has none. The error quotes nothing from the
    /// file, because any line may hold a credential.
    pub(crate) fn parse(
        format: Format,
        kind: Option<FileKind>,
        path: &RelPath,
        bytes: &[u8],
    ) -> Result<Self> {
        let Some(kind) = kind else {
            let config = Config::parse(format, path, bytes)?;
            let model = json!({"config": config.model()});
            return Ok(Self::Config(config, model));
        };
        Document::parse_without_excerpt(format, kind, path, bytes).map(Self::Document)
    }

    pub(crate) fn model(&self) -> &Value {
        match self {
            Self::Document(document) => document.model(),
            Self::Config(_, model) => model,
        }
    }

    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Document(document) => document.text(),
            Self::Config(config, _) => config.text(),
        }
    }

    pub(crate) fn into_document(self) -> Option<Document> {
        match self {
            Self::Document(document) => Some(document),
            Self::Config(..) => None,
        }
    }

    pub(crate) fn is_request(&self) -> bool {
        matches!(self, Self::Document(document) if document.kind() == FileKind::Request)
    }

    /// This file, changed as little as possible so that it holds `after`.
    pub(crate) fn edit(&self, after: Value) -> Result<Self> {
        Ok(match self {
            Self::Document(document) => Self::Document(document.edit(&after)?),
            Self::Config(config, _) => Self::Config(config.edit(&after["config"])?, after),
        })
    }

    /// The line of one place, counted from 1.
    pub(crate) fn line(&self, place: Place<'_>) -> usize {
        self.lines(&[place]).pop().unwrap_or(1)
    }

    /// The line of each place. The file is parsed once, however many there are.
    pub(crate) fn lines(&self, places: &[Place<'_>]) -> Vec<usize> {
        if places.is_empty() {
            return Vec::new();
        }
        let pointers: Vec<&str> = places.iter().map(|place| place.pointer).collect();
        let offsets = self.offsets_of(&pointers).unwrap_or_else(|| vec![None; places.len()]);
        let file = LineIndex::new(self.text());
        let mut texts: HashMap<&str, LineIndex<'_>> = HashMap::new();
        let mut found: HashMap<(&str, usize), usize> = HashMap::new();
        let mut lines = Vec::with_capacity(places.len());
        for (place, offset) in places.iter().zip(offsets) {
            let first = file.line_at(offset.unwrap_or(0));
            let text = texts.entry(place.pointer).or_insert_with(|| {
                let own = self.model().pointer(place.pointer).and_then(Value::as_str);
                LineIndex::new(place.masked.or(own).unwrap_or_default())
            });
            let within = text.line_at(place.offset);
            lines.push(*found.entry((place.pointer, within)).or_insert_with(|| {
                let wanted = text.line(within).split(MASKED).next().unwrap_or_default().trim();
                let mut near = (first + within - 1..=file.count()).take(SLACK);
                near.find(|&number| file.line(number).contains(wanted)).unwrap_or(first)
            }));
        }
        lines
    }

    fn offsets_of(&self, pointers: &[&str]) -> Option<Vec<Option<usize>>> {
        match self {
            Self::Document(file) => syntax(file.format()).offsets_of(file.kind(), file.text(), pointers),
            Self::Config(config, _) => {
                let tree = Tree::parse(config.text()).ok()?;
                let offset_of = |pointer: &&str| {
                    let mut node = tree.root();
                    for step in pointer.strip_prefix("/config/")?.split('/') {
                        node = node.get(step).or_else(|| node.items().nth(step.parse().ok()?))?;
                    }
                    Some(node.range().start)
                };
                Some(pointers.iter().map(offset_of).collect())
            }
        }
    }
}
