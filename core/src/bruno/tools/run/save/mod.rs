//! `save_run`: a kept run as a report, or one of its responses as a file or an example.

mod body;
mod example;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Runner;
use super::report::{Report, ReportFormat};
use crate::bruno::store::Replace;
use crate::bruno::tools::reply::ChangeReply;
use crate::revision::Revision;
use crate::{Call, Error, Result};

/// The input of `save_run`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SaveRun {
    run_id: String,
    #[serde(rename = "as")]
    form: Form,
    /// Absolute, or in the collection
    path: Option<String>,
    /// Result, for body or example
    index: Option<usize>,
    name: Option<String>,
    /// To replace a file, or for an example
    expected_revision: Option<String>,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Form {
    Junit,
    Html,
    Json,
    Body,
    Example,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub(crate) enum Saved {
    File {
        path: String,
        /// In a dry run, that of the file which is there.
        revision: Option<Revision>,
        #[serde(skip_serializing_if = "Option::is_none")]
        change_id: Option<String>,
        size_bytes: usize,
        warnings: Vec<String>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        dry_run: bool,
    },
    Example(Box<ChangeReply>),
}

pub(crate) fn save(runner: &Runner, call: &Call, input: SaveRun) -> Result<Saved> {
    let (store, record) = (&runner.store, runner.history.find(&input.run_id)?);
    let collection = store.collection(&record.about.collection.to_string_lossy())?;
    let format = match input.form {
        Form::Junit => Some(ReportFormat::Junit),
        Form::Html => Some(ReportFormat::Html),
        Form::Json => Some(ReportFormat::Json),
        Form::Body => None,
        Form::Example => {
            return Ok(Saved::Example(Box::new(example::add(store, call, &collection, &record, &input)?)));
        }
    };
    let path = input.path.as_deref().ok_or_else(|| {
        let hint =
            "Give the file to write, absolute or relative to the collection, such as reports/run.html.";
        Error::invalid("save_run needs a path for anything but an example.", hint)
    })?;
    let output = store.output(&collection, path)?;
    let mut warnings = Vec::new();
    if input.name.is_some() {
        warnings.push("name is ignored: only an example has one.".to_owned());
    }
    if format.is_some() && input.index.is_some() {
        warnings.push("index is ignored: a report has the whole run.".to_owned());
    }
    let contents = match format {
        Some(format) => Report::new(&record)?.write(format)?,
        None => body::bytes(body::response(record.ended()?.entry(input.index)?.1)?, &mut warnings)?,
    };
    let replace = Replace::At(input.expected_revision.as_deref());
    let wrote = store.write_output(call, &output, &contents, replace, input.dry_run)?;
    warnings.extend(wrote.warnings);
    Ok(Saved::File {
        revision: wrote.revision,
        change_id: wrote.change_id,
        path: output.at.to_string(),
        size_bytes: contents.len(),
        warnings,
        dry_run: input.dry_run,
    })
}
