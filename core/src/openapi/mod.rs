//! API descriptions: Swagger 2 and OpenAPI 3.0 to 3.2. This module is pure, and knows nothing of Bruno.
//!
//! [`Documents`] are the files of one description, and an [`Api`] is a view of them in which the
//! versions look alike.

mod api;
mod documents;
mod node;
mod operation;
mod pattern;
mod response;
mod routes;
mod sample;
mod scalars;
mod schema;
mod security;
mod shape;
mod style;
#[cfg(test)]
mod tests;
mod values;
mod violations;
mod xml;

pub(crate) use api::Api;
pub(crate) use documents::{Documents, MOST_BYTES, Parsed, is_description, parse};
pub(crate) use operation::{MediaKind, Operation, Place};
pub(crate) use response::{Checker, Findings, Received};
pub(crate) use routes::{Piece, Routes, outline, pieces};
pub(crate) use sample::{Field, Payload, Sampler};
pub(crate) use security::{Flow, Grant, Requirement, Scheme};
