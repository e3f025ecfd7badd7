//! A file's text together with its model, and the check that every write has to pass.

use std::collections::HashSet;
use std::fmt::Display;

use serde_json::Value;

use super::syntax;
use super::{Finding, FindingKind, Reading};
use crate::Result;
use crate::bruno::model::FieldPath;
use crate::bruno::model::meaning::first_difference;
use crate::bruno::model::view::Item;
use crate::bruno::model::{FileKind, Format, prune, pruned};
use crate::text::{ParseError, Unrepresentable, encoding};

/// A Bruno file that parses. One made by [`Document::create`] or [`Document::edit`] has been read
/// again and found to say what was intended, so its text is safe to write.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    format: Format,
    kind: FileKind,
    text: String,
    model: Value,
    findings: Vec<Finding>,
}

impl Document {
    /// Reads a file's bytes. `label` names the file in an error, which quotes the faulty line unless
    /// the file is of a kind that often holds credentials.
    pub(crate) fn parse(format: Format, kind: FileKind, label: impl Display, bytes: &[u8]) -> Result<Self> {
        if matches!(kind, FileKind::Collection | FileKind::Environment) {
            return Self::parse_without_excerpt(format, kind, label, bytes);
        }
        Self::decode(format, kind, bytes).map_err(|cause| cause.in_file(label))
    }

    /// Reads a file's bytes. The error quotes nothing from the file.
    pub(super) fn parse_without_excerpt(
        format: Format,
        kind: FileKind,
        label: impl Display,
        bytes: &[u8],
    ) -> Result<Self> {
        Self::decode(format, kind, bytes).map_err(|cause| cause.without_excerpt().in_file(label))
    }

    /// A new file that holds `model`.
    pub(crate) fn create(format: Format, kind: FileKind, model: &Value) -> Result<Self> {
        if let Some(created) = syntax(format).create_verified(kind, model) {
            let (text, Reading { model, findings }) = created?;
            return Ok(Self { format, kind, text, model, findings });
        }
        let intent = Intent::new(format, kind, pruned(model));
        intent.verify(syntax(format).create(kind, &intent.completed)?)
    }

    /// This file, changed as little as possible so that it holds `after`.
    pub(crate) fn edit(&self, after: &Value) -> Result<Self> {
        let given = pruned(after);
        if given == self.model {
            return Ok(self.clone());
        }
        let intent = Intent::new(self.format, self.kind, given);
        if intent.completed == self.model {
            return Ok(self.clone());
        }
        intent.verify(syntax(self.format).edit(self.kind, &self.text, &self.model, &intent.completed)?)
    }

    pub(crate) fn format(&self) -> Format {
        self.format
    }

    pub(crate) fn kind(&self) -> FileKind {
        self.kind
    }

    pub(crate) fn item(&self) -> Item<'_> {
        Item::new(&self.model)
    }

    pub(crate) fn model(&self) -> &Value {
        &self.model
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// What the text has and its model has not, each as a phrase, such as comments.
    pub(crate) fn unread(&self) -> Vec<String> {
        syntax(self.format).unread(self.kind, &self.text, &self.model)
    }

    pub(crate) fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The findings, worded for a reply.
    pub(crate) fn warnings(&self) -> Vec<String> {
        self.findings.iter().map(word).collect()
    }

    /// The findings of one new file among many. Without its line, what is said of every file is said once and does
    /// not crowd out the rest.
    pub(crate) fn notable_findings(&self) -> impl Iterator<Item = String> {
        let findings = self.findings.iter().filter(|finding| !finding.is_about_forwarding());
        findings.map(|finding| finding.message.clone())
    }

    /// The warnings that an edit of `earlier` brought about, such as syntax too new for Bruno 3.4.2.
    /// What Bruno misread was in no model, so a caller may have written over it without knowing.
    pub(crate) fn warnings_since(&self, earlier: &Self) -> Vec<String> {
        let overwritten = earlier.findings_not_in(self).filter(|old| old.kind == FindingKind::Misread);
        let overwritten = overwritten.map(|Finding { line, message, .. }| {
            format!("Check the diff for lost text. It does away with this fault at line {line}: {message}")
        });
        self.findings_not_in(earlier).map(word).chain(overwritten).collect()
    }

    fn findings_not_in(&self, other: &Self) -> impl Iterator<Item = &Finding> {
        let others: HashSet<String> = other.findings.iter().map(|finding| finding.message.clone()).collect();
        self.findings.iter().filter(move |own| !others.contains(&own.message))
    }

    fn decode(format: Format, kind: FileKind, bytes: &[u8]) -> Result<Self, ParseError> {
        Self::read(format, kind, encoding::decode(bytes)?.to_owned())
    }

    fn read(format: Format, kind: FileKind, text: String) -> Result<Self, ParseError> {
        let reading = syntax(format).read(kind, &text)?;
        Ok(Self { format, kind, text, model: reading.model, findings: reading.findings })
    }
}

fn word(finding: &Finding) -> String {
    format!("Line {}: {}", finding.line, finding.message)
}

/// What a new text has to say, as the format's reader will put it.
struct Intent {
    format: Format,
    kind: FileKind,
    completed: Value,
}

impl Intent {
    fn new(format: Format, kind: FileKind, mut model: Value) -> Self {
        syntax(format).complete(kind, &mut model);
        prune(&mut model);
        Self { format, kind, completed: model }
    }

    fn verify(&self, text: String) -> Result<Document> {
        let extension = self.format.extension();
        let advice = "Nothing was changed. Leave the value out or spell it differently.";
        let document = Document::read(self.format, self.kind, text).map_err(|cause| {
            let reason = format!("Bruno could not read the resulting .{extension} file ({})", cause.reason);
            Unrepresentable::new("The change", reason, advice)
        })?;
        if document.model == self.completed {
            return Ok(document);
        }
        // The order of a file's blocks can decide that of its rows, which completing evens out.
        let evened = Self::new(self.format, self.kind, pruned(&document.model)).completed;
        match first_difference(&FieldPath::default(), &evened, &self.completed) {
            None => Ok(document),
            Some((field, is_lost)) => {
                let reason = if is_lost {
                    format!("a .{extension} file of this kind has no place for it")
                } else {
                    format!("Bruno would read another value from the .{extension} file")
                };
                Err(Unrepresentable::new(field.to_string(), reason, advice).into())
            }
        }
    }
}
