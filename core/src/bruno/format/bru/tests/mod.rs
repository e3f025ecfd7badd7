mod editing;
mod generate;
mod oracle;
mod properties;
mod reading;

use serde_json::Value;

use super::Bru;
use crate::bruno::format::Syntax;
use crate::bruno::model::FileKind;

const KINDS: [FileKind; 3] = [FileKind::Request, FileKind::Folder, FileKind::Environment];

fn model(kind: FileKind, text: &str) -> Value {
    Bru.read(kind, text).unwrap_or_else(|error| panic!("{error}\n{text}")).model
}

fn completed(kind: FileKind, mut model: Value) -> Value {
    Bru.complete(kind, &mut model);
    model
}
