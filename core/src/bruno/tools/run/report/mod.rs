//! A run that has ended as a file for people and for CI. All of it comes from the kept run, which is redacted.

mod html;
pub(super) mod json;
mod junit;
mod markup;
mod style;

use serde_json::Value;

use super::history::{About, Outcome, Record};
use super::reply::Summary;
use crate::Result;
use crate::ports::bru::{Body, Response};
use crate::text::lines::clip;

/// A kind of report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReportFormat {
    /// JUnit XML, with a test case for each result.
    Junit,
    /// One page that loads nothing.
    Html,
    /// The whole run, which `compare_runs` reads.
    Json,
}

pub(super) struct Report<'a> {
    id: &'a str,
    about: &'a About,
    outcome: &'a Outcome,
    summary: Summary,
}

impl<'a> Report<'a> {
    pub(super) fn new(record: &'a Record) -> Result<Self> {
        let outcome = record.ended()?;
        Ok(Self { id: &record.id, about: &record.about, outcome, summary: Summary::new(outcome) })
    }

    pub(super) fn write(&self, format: ReportFormat) -> Result<Vec<u8>> {
        Ok(match format {
            ReportFormat::Junit => junit::write(self).into_bytes(),
            ReportFormat::Html => html::write(self).into_bytes(),
            ReportFormat::Json => json::write(self)?,
        })
    }

    pub(super) fn status(&self) -> &'static str {
        if self.outcome.has_passed() { "passed" } else { "failed" }
    }

    /// Why the run has not passed, where no result says so. Without it, such a run would look green.
    fn fault(&self) -> Option<String> {
        let outcome = self.outcome;
        if let Some(failure) = &outcome.failure {
            Some(format!("The run did not reach its end. {}", failure.message()))
        } else if outcome.was_stopped {
            Some("A host rule stopped a connection that belongs to no request.".to_owned())
        } else if !outcome.has_run {
            Some("None of the targets was sent.".to_owned())
        } else {
            None
        }
    }
}

/// A request's path, with its iteration if the run has several.
pub(super) fn title(path: &str, iteration: Option<usize>) -> String {
    match iteration {
        Some(iteration) => format!("{path} (iteration {iteration})"),
        None => path.to_owned(),
    }
}

/// A response's body for a person: its text in at most `room` bytes, or why there is none.
fn body_text(response: &Response, room: usize) -> String {
    match &response.body {
        Body::Text(text) => readable(&text.parse(), room),
        Body::Binary { sha256 } => {
            format!("Binary, {} bytes, SHA-256 {sha256}", response.size_bytes.unwrap_or_default())
        }
        Body::LeftOut => "Not kept: the run's bodies were past BRUNO_MCP_RUN_REPORT_LIMIT_BYTES.".to_owned(),
        _ => String::new(),
    }
}

/// A text as it is and anything else as indented JSON, cut to `room` bytes.
fn readable(value: &Value, room: usize) -> String {
    let text = match value {
        Value::String(text) => text.clone(),
        other => format!("{other:#}"),
    };
    match clip(&text, room) {
        start if start.len() < text.len() => {
            format!("{start}\n… and {} more bytes", text.len() - start.len())
        }
        _ => text,
    }
}
