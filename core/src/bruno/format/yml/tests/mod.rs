//! The files in `samples` use every feature of the format, and are laid out as Bruno lays them out.

mod editing;
mod properties;
mod reading;
mod workspace;

use serde_json::Value;

use super::Yml;
use crate::bruno::format::Syntax;
use crate::bruno::model::FileKind;

const HTTP: &str = include_str!("samples/http.yml");
const FOLDER: &str = include_str!("samples/folder.yml");
const COLLECTION: &str = include_str!("samples/opencollection.yml");
const ENVIRONMENT: &str = include_str!("samples/environment.yml");

const SAMPLES: [(FileKind, &str); 7] = [
    (FileKind::Request, HTTP),
    (FileKind::Request, include_str!("samples/graphql.yml")),
    (FileKind::Request, include_str!("samples/grpc.yml")),
    (FileKind::Request, include_str!("samples/websocket.yml")),
    (FileKind::Folder, FOLDER),
    (FileKind::Collection, COLLECTION),
    (FileKind::Environment, ENVIRONMENT),
];

/// The start of a request, whose sixth line is the last of its `http` section.
const MINIMAL: &str = "info:\n  name: Ping\n  type: http\n\nhttp:\n  url: /ping\n";

fn model(kind: FileKind, text: &str) -> Value {
    Yml.read(kind, text).unwrap().model
}
