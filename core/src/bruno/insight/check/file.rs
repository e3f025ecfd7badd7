//! The problems that one file shows by itself.

use serde_json::Value;

use super::problem::{Kind, Pending, Spot};
use crate::bruno::Bruno;
use crate::bruno::collection::Collection;
use crate::bruno::format::{FileKind, FindingKind};
use crate::bruno::insight::exposure::credentials_in;
use crate::bruno::insight::locate::field_name;
use crate::bruno::insight::tree::Parsed;
use crate::bruno::insight::variables::{Field, fields, is_sent_unfilled};
use crate::bruno::model::params;
use crate::text::lines::clip;
use crate::{Location, RelPath};

impl Bruno {
    pub(super) fn check_file(
        &self,
        collection: &Collection,
        path: &RelPath,
        parsed: &Parsed,
    ) -> Vec<Pending> {
        let mut problems = Vec::new();
        let mut report = |kind, spot, message: String| problems.push(Pending::new(kind, path, spot, message));
        let model = parsed.model();
        if let Parsed::Document(kind, document) = parsed {
            for finding in document.findings() {
                let kind = match finding.kind {
                    FindingKind::Refused => Kind::ParseError,
                    FindingKind::Misread => Kind::Misread,
                    FindingKind::TooNew => Kind::TooNew,
                };
                report(kind, Spot::Line(finding.line), finding.message.clone());
            }
            if *kind == FileKind::Request {
                for sentence in params::out_of_step(model) {
                    report(Kind::ParamsOutOfStep, Spot::at("/request/url", 0), sentence);
                }
            }
        }
        for field in fields(model) {
            for credential in credentials_in(model, &field) {
                report(
                    Kind::PlainTextCredential,
                    Spot::at(&field.pointer, credential.start),
                    exposed(model, &field),
                );
            }
            if field.is_live && field.text.contains("{{") && is_sent_unfilled(&field.pointer) {
                let message =
                    "bru fills in no variables in the name of a form's field or the path of a file body.";
                report(Kind::Misread, Spot::at(&field.pointer, 0), message.to_owned());
            }
            if field.is_live && names_a_file(model, &field) && self.is_missing(collection, field.text) {
                let message = format!("The file {:?} does not exist.", clip(field.text, 200));
                report(Kind::MissingFile, Spot::at(&field.pointer, 0), message);
            }
        }
        problems
    }

    /// Paths start at the collection's folder. What lies outside the allowed root is not looked
    /// for, or a collection could find out which files the user has.
    fn is_missing(&self, collection: &Collection, path: &str) -> bool {
        let (storage, root) = (&self.ports.storage, collection.location.root());
        let is_there = |path: &str| {
            let canonical = storage.canonicalize(&collection.location.absolute().join(path)).ok()?;
            let inside = Location::trusted(root).join(RelPath::between(root, &canonical)?);
            Some(storage.metadata(&inside).ok()?.is_some())
        };
        !path.is_empty() && !path.contains("{{") && is_there(path) == Some(false)
    }
}

fn names_a_file(model: &Value, field: &Field<'_>) -> bool {
    let steps: Vec<&str> = field.pointer.split('/').skip(1).collect();
    let member = |depth: usize, key: &str| model.pointer(&format!("/{}/{key}", steps[..depth].join("/")));
    match steps.as_slice() {
        ["request", "protoPath"] | ["request", "body", "file", _, "filePath"] => true,
        ["request", "body", "multipartForm", _, "value", ..] => {
            member(4, "type").is_some_and(|kind| kind == "file")
        }
        ["request", "auth", "oauth1", "privateKey"] => {
            member(3, "privateKeyType").is_some_and(|kind| kind == "file")
        }
        ["config", "clientCertificates", "certs", _, key] => {
            match member(4, "type").and_then(Value::as_str) {
                Some("pfx") => *key == "pfxFilePath",
                _ => matches!(*key, "certFilePath" | "keyFilePath"),
            }
        }
        _ => false,
    }
}

fn exposed(model: &Value, field: &Field<'_>) -> String {
    let row_name = field.pointer.strip_suffix("/value").and_then(|row| model.pointer(row)?["name"].as_str());
    let place = match row_name {
        Some(name) => format!("The value of {:?}", clip(name, 80)),
        None => field_name(&field.pointer),
    };
    let advice = match field.pointer.starts_with("/variables/") {
        true => "Make the variable a secret.",
        false => "Keep it in a secret, and refer to that with {{name}}.",
    };
    format!("{place} seems to hold a credential in plain text. {advice}")
}
