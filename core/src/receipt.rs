//! Receipts of runs. bruno-mcp writes one for each run, and bruto-mcp quotes it in an answer.
//!
//! A receipt is the file `receipts/v1-<milliseconds>-<run id>.json` in the state folder. It holds names and
//! counts, and never a URL, a body, a header or a variable's value.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::folder::parse_names;
use crate::ports::Ports;
use crate::ports::storage::{Access, Limit};
use crate::text::lines::clip;
use crate::{Code, Error, Location, Result};

const VERSION: u32 = 1;
const DAYS_KEPT: i64 = 30;
const MOST_RECEIPTS: usize = 1_000;
const LARGEST_RECEIPT: Limit = Limit { most: 1 << 20, setting: "the format of receipts" };

/// How many entries a list of a receipt has at most.
const MOST_NAMES: usize = 10;

/// What a run was of, and how it ended.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Receipt {
    version: u32,
    pub(crate) run_id: String,
    pub(crate) passed: bool,
    /// The code of the error that ended the run early.
    pub(crate) error: Option<String>,
    pub(crate) counts: Counts,
    #[serde(flatten)]
    pub(crate) scope: Scope,
}

/// What is known of a run when it starts.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Scope {
    pub(crate) started_at: String,
    /// The collection's folder.
    pub(crate) collection: String,
    /// The requests and folders that the call named. An unsaved request has no name here.
    pub(crate) targets: Names,
    pub(crate) origin: Origin,
    /// Each option that narrows the targets, in words, such as `includeTags smoke`.
    pub(crate) filters: Vec<String>,
    /// How many requests the filters left out.
    pub(crate) left_out: usize,
    pub(crate) environment: Option<String>,
    pub(crate) global_environment: Option<String>,
    /// The variables that the call gave values of its own.
    pub(crate) overrides: Names,
    pub(crate) commit: Option<String>,
    pub(crate) branch: Option<String>,
}

/// Whether a run sent what the collection's files say.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Origin {
    #[default]
    Saved,
    Patched,
    Unsaved,
}

/// The requests by their verdicts, and the assertions and tests by theirs.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Counts {
    pub(crate) requests: usize,
    pub(crate) passed: usize,
    pub(crate) failed: usize,
    pub(crate) errors: usize,
    pub(crate) skipped: usize,
    pub(crate) checks_passed: usize,
    pub(crate) checks_failed: usize,
}

/// The first few of some names, and how many there are.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Names {
    pub(crate) first: Vec<String>,
    pub(crate) count: usize,
}

impl Names {
    pub(crate) fn of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> Self {
        let count = names.len();
        Self { first: names.take(MOST_NAMES).map(|name| clip(name, 300).to_owned()).collect(), count }
    }
}

impl Receipt {
    pub(crate) fn new(
        run_id: String,
        passed: bool,
        error: Option<String>,
        counts: Counts,
        scope: Scope,
    ) -> Self {
        Self { version: VERSION, run_id, passed, error, counts, scope }
    }
}

/// The folder of the receipts.
pub(crate) struct Receipts<'a> {
    ports: &'a Ports,
    folder: Location,
}

/// What the name of a receipt's file says.
struct ReceiptFile {
    millisecond: i64,
    run_id: String,
}

impl ReceiptFile {
    fn parse(name: &str) -> Option<Self> {
        let (millisecond, run_id) = name.strip_prefix("v1-")?.strip_suffix(".json")?.split_once('-')?;
        Some(Self { millisecond: millisecond.parse().ok()?, run_id: run_id.to_owned() })
    }
}

impl<'a> Receipts<'a> {
    pub(crate) fn new(ports: &'a Ports, state_folder: &Path) -> Self {
        Self { ports, folder: Location::trusted(state_folder).join("receipts") }
    }

    /// Stores `receipt`, and removes those that are past the bounds. It is not flushed: a power cut costs
    /// only a run that can be repeated.
    pub(crate) fn add(&self, receipt: &Receipt) -> Result<()> {
        let storage = &self.ports.storage;
        let file = ReceiptFile {
            millisecond: self.ports.clock.now().as_millisecond(),
            run_id: receipt.run_id.clone(),
        };
        let text = format!("{}\n", serde_json::json!(receipt));
        storage.create_folder(&self.folder, Access::Private)?;
        storage.create_unflushed(&self.place(&file), text.as_bytes(), Access::Private)?;
        // Other processes remove them too, and the next run gets what this one cannot.
        for file in self.files().unwrap_or_default().1 {
            let _: Result<(), _> = storage.remove(&self.place(&file));
        }
        Ok(())
    }

    pub(crate) fn find(&self, run_id: &str) -> Result<Receipt> {
        let run_id = run_id.trim();
        let unknown = || {
            Error::new(
                Code::NotFound,
                format!("There is no receipt of a run {:?} in {}.", clip(run_id, 100), self.folder),
                format!(
                    "Give the runId of a run of bruno-mcp that has ended, or run it again. Both servers need the \
                     same state folder, which keeps the newest {MOST_RECEIPTS} receipts for {DAYS_KEPT} days."
                ),
            )
        };
        let (kept, _) = self.files()?;
        let place = self.place(kept.iter().find(|file| file.run_id == run_id).ok_or_else(unknown)?);
        let contents = self.ports.storage.read(&place, LARGEST_RECEIPT)?.ok_or_else(unknown)?;
        match serde_json::from_slice::<Receipt>(&contents.bytes) {
            Ok(receipt) if receipt.version == VERSION && receipt.run_id == run_id => Ok(receipt),
            _ => Err(Error::new(
                Code::ParseError,
                format!("The receipt {place} is damaged."),
                "Run it again, and give the new runId.",
            )),
        }
    }

    /// The files that are within the bounds, and those that are not.
    fn files(&self) -> Result<(Vec<ReceiptFile>, Vec<ReceiptFile>)> {
        let mut files = parse_names(&*self.ports.storage, &self.folder, ReceiptFile::parse)?;
        files.sort_unstable_by_key(|file| std::cmp::Reverse(file.millisecond));
        let oldest = self.ports.clock.now().as_millisecond() - DAYS_KEPT * 24 * 3_600_000;
        let expired =
            files.split_off(files.partition_point(|file| file.millisecond >= oldest).min(MOST_RECEIPTS));
        Ok((files, expired))
    }

    fn place(&self, file: &ReceiptFile) -> Location {
        self.folder.join(format!("v1-{}-{}.json", file.millisecond, file.run_id))
    }
}
