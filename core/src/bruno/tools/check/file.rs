//! The problems that one file shows by itself.

use serde_json::Value;

use super::problem::{Kind, Pending, Spot};
use crate::RelPath;
use crate::bruno::analysis::credentials::credentials_in;
use crate::bruno::analysis::variables::{Field, fields};
use crate::bruno::format::{FindingKind, ParsedFile};
use crate::bruno::model::FieldPath;
use crate::bruno::store::{Collection, Store};
use crate::text::lines::clip;

pub(super) fn problems(
    store: &Store,
    collection: &Collection,
    path: &RelPath,
    parsed: &ParsedFile,
) -> Vec<Pending> {
    let mut problems = Vec::new();
    let model = parsed.model();
    if let ParsedFile::Document(document) = parsed {
        for finding in document.findings() {
            let kind = match finding.kind {
                FindingKind::Refused => Kind::ParseError,
                FindingKind::Misread => Kind::Misread,
                FindingKind::TooNew => Kind::TooNew,
            };
            let mut problem = Pending::new(kind, path, Spot::Line(finding.line), &finding.message);
            problem.is_usual_in_imports = finding.is_about_forwarding();
            problems.push(problem);
        }
    }
    let mut report = |kind, spot, message: String| problems.push(Pending::new(kind, path, spot, message));
    for field in fields(model) {
        for credential in credentials_in(model, &field) {
            report(
                Kind::PlainTextCredential,
                Spot::at(&field.pointer, credential.start),
                exposed(model, &field),
            );
        }
        if field.is_live
            && field.names_a_file(model)
            && !field.text.contains("{{")
            && store.is_missing(collection, field.text)
        {
            let message = format!("The file {:?} does not exist.", clip(field.text, 200));
            report(Kind::MissingFile, Spot::at(&field.pointer, 0), message);
        }
    }
    problems
}

fn exposed(model: &Value, field: &Field<'_>) -> String {
    let place = match field.row_name(model) {
        Some(name) => format!("The value of {:?}", clip(name, 80)),
        None => FieldPath::from_pointer(&field.pointer).to_string(),
    };
    let advice = match field.pointer.starts_with("/variables/") {
        true => "Make the variable a secret.",
        false => "Keep it in a secret, and refer to that with {{name}}.",
    };
    format!("{place} seems to hold a credential in plain text. {advice}")
}
