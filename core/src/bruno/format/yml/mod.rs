//! The OpenCollection YAML format.
//!
//! `read` maps a document to the model. `write` maps a model to the document that Bruno would save.
//! An edit maps the old and the new model, and carries only their difference over to the file.

mod complete;
pub(crate) mod foreign;
mod read;
#[cfg(test)]
mod tests;
mod unread;
mod vocabulary;
pub(crate) mod workspace;
mod write;

use serde_json::Value;

use super::{Reading, Summary, Syntax};
use crate::bruno::model::FileKind;
use crate::text::yaml::{self, Document, Style};
use crate::text::{ParseError, Unrepresentable};

/// The reader and editor of `.yml` files.
pub(crate) struct Yml;

impl Syntax for Yml {
    fn read(&self, kind: FileKind, text: &str) -> Result<Reading, ParseError> {
        let document = Document::parse(text)?;
        let (model, remarks) = read::file(kind, text, document.root())?;
        Ok(Reading { model: model.to_model(), findings: remarks.into_findings(text) })
    }

    fn summarize(&self, text: &str) -> Result<Summary, ParseError> {
        let document = Document::parse(text)?;
        Ok(read::file(FileKind::Request, text, document.root())?.0.summary())
    }

    fn create(&self, kind: FileKind, model: &Value) -> Result<String, Unrepresentable> {
        Ok(complete::created(kind, model)?.0)
    }

    fn create_verified(
        &self,
        kind: FileKind,
        model: &Value,
    ) -> Option<Result<(String, Reading), Unrepresentable>> {
        Some(complete::created(kind, model))
    }

    fn edit(
        &self,
        kind: FileKind,
        text: &str,
        before: &Value,
        after: &Value,
    ) -> Result<String, Unrepresentable> {
        let after = complete::completed(kind, after);
        let attempt = |text: &str, before: &Value| {
            let actual = Document::parse(text).map_err(unreadable)?.root().to_json();
            let merged = write::merge(actual, write::file(kind, before), write::file(kind, &after));
            let edited = yaml::edit(text, &merged, style(kind))?;
            let model = read_back(kind, &edited)?;
            Ok::<_, Unrepresentable>((edited, model))
        };
        // Both models are completed, so that a default is never mistaken for a change.
        let (edited, model) = attempt(text, &complete::completed(kind, before))?;
        if model == after || complete::completed(kind, &model) == after {
            return Ok(edited);
        }
        // A change of mode can wake keys that Bruno had ignored, which a second round then sees.
        let (edited, model) = attempt(&edited, &model)?;
        complete::check(kind, &model, &after).map(|()| edited)
    }

    fn complete(&self, kind: FileKind, model: &mut Value) {
        *model = complete::completed(kind, model);
    }

    fn unread(&self, kind: FileKind, text: &str, model: &Value) -> Vec<String> {
        unread::phrases(kind, text, model)
    }

    fn offsets_of(&self, kind: FileKind, text: &str, pointers: &[&str]) -> Option<Vec<Option<usize>>> {
        let document = Document::parse(text).ok()?;
        let (model, _) = read::file(kind, text, document.root()).ok()?;
        Some(pointers.iter().map(|pointer| Some(model.offset_of(pointer))).collect())
    }
}

fn style(kind: FileKind) -> Style {
    const SECTIONS: &[&str] = &[
        "info",
        "http",
        "graphql",
        "grpc",
        "websocket",
        "runtime",
        "settings",
        "examples",
        "docs",
        "request",
    ];
    Style { spaced_keys: if kind == FileKind::Environment { &[] } else { SECTIONS }, quotes_all_text: false }
}

fn print(kind: FileKind, model: &Value) -> String {
    yaml::print(&contents(kind, model), style(kind))
}

/// The YAML value that a new file for `model` holds.
fn contents(kind: FileKind, model: &Value) -> Value {
    write::without_empty_sections(&write::file(kind, model))
}

fn read_back(kind: FileKind, text: &str) -> Result<Value, Unrepresentable> {
    Yml.read(kind, text).map(|reading| reading.model).map_err(unreadable)
}

fn unreadable(error: ParseError) -> Unrepresentable {
    let reason = format!("Bruno could not read the resulting file ({})", error.reason);
    Unrepresentable::new("The change", reason, "Check the types of the values.")
}
