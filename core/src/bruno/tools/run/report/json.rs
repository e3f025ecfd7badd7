//! The JSON report: the run's reply with every result in full. It is a stored format, so members are only
//! ever added, and anything else needs a new version that is read beside the old one.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use serde_json::error::Category;
use serde_json::value::RawValue;

use super::Report;
use crate::bruno::tools::run::reply::Summary;
use crate::bruno::tools::run::shown::ShownResult;
use crate::bruno::tools::run::verdict::{Entry, Verdict};
use crate::{Code, Error, Location, RelPath, Result};

const FORMAT: &str = "brukit-run";
const VERSION: u64 = 1;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Written<'a> {
    format: &'static str,
    version: u64,
    run_id: &'a str,
    status: &'static str,
    summary: &'a Summary,
    /// Its name. A path would hold only on this machine.
    collection: &'a str,
    environment: Option<&'a str>,
    targets: &'a [RelPath],
    origin: &'static str,
    started_at: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Value>,
    warnings: &'a [String],
    #[serde(serialize_with = "one_by_one")]
    results: &'a [Entry],
    output: &'a str,
}

/// What tells a saved run from other JSON.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Head {
    format: Value,
    version: Value,
}

/// As much of a saved run as a comparison needs. It borrows the bodies from the file's text.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedRun<'a> {
    #[serde(borrow)]
    results: Vec<SavedResult<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SavedResult<'a> {
    pub(crate) relative_path: String,
    pub(crate) iteration: Option<usize>,
    pub(crate) status: Verdict,
    #[serde(borrow)]
    pub(crate) response: Option<SavedResponse<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SavedResponse<'a> {
    pub(crate) status: u64,
    #[serde(borrow)]
    pub(crate) body: Option<&'a RawValue>,
    pub(crate) binary: Option<SavedBinary>,
    #[serde(default)]
    pub(crate) body_omitted: bool,
}

#[derive(Deserialize)]
pub(crate) struct SavedBinary {
    pub(crate) sha256: String,
}

impl Report<'_> {
    pub(crate) fn as_json(&self) -> impl Serialize {
        let (about, outcome) = (self.about, self.outcome);
        Written {
            format: FORMAT,
            version: VERSION,
            run_id: self.id,
            status: self.status(),
            summary: &self.summary,
            collection: &about.name,
            environment: about.environment.as_deref(),
            targets: &about.named,
            origin: about.origin.word(),
            started_at: &about.started_at,
            error: outcome.failure.as_ref().map(Error::to_json),
            warnings: &outcome.warnings,
            results: &outcome.entries,
            output: &outcome.output,
        }
    }
}

pub(super) fn write(report: &Report<'_>) -> Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec_pretty(&report.as_json()).map_err(|error| {
        Error::new(
            Code::Internal,
            format!("The report is not JSON: {error}."),
            "Please report this as a bug.",
        )
    })?;
    bytes.push(b'\n');
    Ok(bytes)
}

/// Parsed bodies take many times their size, so only one is parsed at a time.
fn one_by_one<S: Serializer>(entries: &[Entry], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(entries.iter().enumerate().map(|(index, entry)| ShownResult::whole(index, entry)))
}

/// The results in the `text` of the file `at`. It may be any file, so no error quotes from it.
pub(crate) fn read<'a>(at: &Location, text: &'a str) -> Result<Vec<SavedResult<'a>>> {
    let hint = "Give a file that save_run wrote with as: \"json\", or that `bruno-mcp run --json` printed.";
    let damaged = |error: serde_json::Error| {
        let cause = match error.classify() {
            Category::Eof => "it is empty or cut short",
            Category::Data => "a member is missing or has a wrong value",
            _ => "it is not JSON",
        };
        let message =
            format!("{at} is no saved run: {cause} at line {}, column {}.", error.line(), error.column());
        Error::new(Code::ParseError, message, hint)
    };
    let head: Head = match serde_json::from_str(text) {
        Err(error) if error.is_data() => Head::default(),
        head => head.map_err(damaged)?,
    };
    if head.format != FORMAT {
        return Err(Error::invalid(
            format!("{at} is no saved run: it lacks \"format\": \"{FORMAT}\"."),
            hint,
        ));
    }
    match head.version.as_u64() {
        Some(VERSION) => Ok(serde_json::from_str::<SavedRun<'_>>(text).map_err(damaged)?.results),
        Some(newer @ 2..) => Err(Error::new(
            Code::ParseError,
            format!("{at} is a saved run of version {newer}, and this release reads version {VERSION}."),
            "Ask the user to update brukit, or save the run again.",
        )),
        _ => {
            Err(Error::new(Code::ParseError, format!("{at} is no saved run: it has no valid version."), hint))
        }
    }
}
