//! The records from which a change can be undone, in `changes/` of the state folder.
//!
//! A record is the file `v1-<nanoseconds>-<bytes>-<id>.jsonl`, with two lines: a [`Summary`], which is all that a
//! listing reads, and a [`Body`]. [`recording`] makes one at each commit, and [`undo`] plans with it.

mod recording;
mod rules;
mod secrets;
mod undo;

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(super) use self::recording::Recording;
use super::{SecretKey, Store};
use crate::bruno::model::Format;
use crate::bruno::settings::Toolset;
use crate::folder::parse_names;
use crate::ports::storage::{Access, Fault, Limit};
use crate::sync::lock;
use crate::write::inverse::{Inverse, damaged};
use crate::{Code, Error, Location, Result};

const DAYS_KEPT: u64 = 14;
const MOST_RECORDS: usize = 1_000;
const MOST_BYTES: u64 = 256 << 20;
const LARGEST_RECORD: Limit = Limit { most: 32 << 20, setting: "undo_change" };

/// A process clears out old records with its first one, and again after this much. A small record
/// counts as a fiftieth of it.
const BYTES_BETWEEN_SWEEPS: u64 = 16 << 20;

/// What a change was.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Summary {
    pub(crate) id: String,
    pub(crate) at: String,
    pub(crate) tool: String,
    /// The collection that it was made in, and then the other folders that it had locked.
    folders: Vec<PathBuf>,
    format: Format,
    /// The first few paths that changed, and how many did.
    pub(crate) paths: Vec<String>,
    pub(crate) count: usize,
    /// The toolsets whose things it changed.
    toolsets: Vec<Toolset>,
    /// The ids of the changes that it took back.
    undoes: Vec<String>,
    /// The change that took it back, as a listing works it out.
    #[serde(skip)]
    pub(crate) undone_by: Option<String>,
    /// Why it cannot be undone. The record has no body then.
    pub(crate) refusal: Option<String>,
}

/// What takes a change back.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Body {
    files: Inverse,
    /// Each as from and to.
    moved_secrets: Vec<(SecretKey, SecretKey)>,
    copied_secrets: Vec<(SecretKey, SecretKey)>,
    has_set_secrets: bool,
    has_deleted_secrets: bool,
}

/// What the name of a record's file says, which is all that keeping them within their bounds takes.
struct RecordFile {
    nanoseconds: i128,
    len: u64,
    id: String,
}

impl RecordFile {
    fn parse(name: &str) -> Option<Self> {
        let mut parts = name.strip_prefix("v1-")?.strip_suffix(".jsonl")?.splitn(3, '-');
        let (nanoseconds, len) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some(Self { nanoseconds, len, id: parts.next()?.to_owned() })
    }

    fn at(&self, store: &Store) -> Location {
        store.records_folder().join(format!("v1-{}-{}-{}.jsonl", self.nanoseconds, self.len, self.id))
    }
}

impl Store {
    /// The changes that involved `folder`, the newest first.
    pub(crate) fn recent_changes(&self, folder: &Location) -> Result<Vec<Summary>> {
        Ok(self.records_of(folder)?.into_iter().map(|(_, summary)| summary).collect())
    }

    fn records_of(&self, folder: &Location) -> Result<Vec<(RecordFile, Summary)>> {
        let (folder, mut undone_by, mut records) = (folder.absolute(), HashMap::new(), Vec::new());
        for file in self.live_records()? {
            let Ok(mut summary) = self.read_line::<Summary>(&file, 0) else { continue };
            summary.undone_by = undone_by.remove(&summary.id);
            // An undo that was itself undone has taken nothing back.
            if summary.undone_by.is_none() {
                undone_by.extend(summary.undoes.iter().map(|id| (id.clone(), summary.id.clone())));
            }
            if summary.folders.contains(&folder) {
                records.push((file, summary));
            }
        }
        Ok(records)
    }

    fn records_folder(&self) -> Location {
        Location::trusted(self.settings.state_folder.as_path()).join("changes")
    }

    /// The newest first.
    fn all_records(&self) -> Result<Vec<RecordFile>> {
        let mut files = parse_names(&*self.ports.storage, &self.records_folder(), RecordFile::parse)?;
        files.sort_unstable_by_key(|file| std::cmp::Reverse(file.nanoseconds));
        Ok(files)
    }

    /// Those that are within the bounds, the newest first.
    fn live_records(&self) -> Result<Vec<RecordFile>> {
        let mut files = self.all_records()?;
        files.truncate(self.count_live(&files));
        Ok(files)
    }

    fn count_live(&self, newest_first: &[RecordFile]) -> usize {
        let kept_for = Duration::from_secs(DAYS_KEPT * 24 * 3_600).as_nanos().cast_signed();
        let (oldest, mut bytes) = (self.ports.clock.now().as_nanosecond() - kept_for, 0);
        let is_live = |file: &&RecordFile| {
            bytes = file.len.saturating_add(bytes);
            bytes <= MOST_BYTES && file.nanoseconds >= oldest
        };
        newest_first.iter().take(MOST_RECORDS).take_while(is_live).count()
    }

    fn read_line<T: DeserializeOwned>(&self, file: &RecordFile, index: usize) -> Result<T> {
        let stream = self.ports.storage.open(&file.at(self))?.ok_or_else(|| unknown_change(&file.id))?;
        let line = BufReader::new(stream).lines().nth(index).and_then(Result::ok).unwrap_or_default();
        serde_json::from_str(&line).map_err(|_| damaged())
    }

    /// It is not flushed. A power cut can cost a record, and an edit should not wait for the disk twice.
    fn write_record(&self, nanoseconds: i128, summary: &Summary, body: Option<&Body>) -> Result<u64> {
        let unwritable = |error| Error::new(Code::IoError, format!("{error}."), "Rename the folder.");
        let mut bytes = serde_json::to_vec(summary).map_err(unwritable)?;
        bytes.push(b'\n');
        if let Some(body) = body {
            serde_json::to_writer(&mut bytes, body).map_err(unwritable)?;
        }
        let file = RecordFile { nanoseconds, len: bytes.len() as u64, id: summary.id.clone() };
        if file.len > LARGEST_RECORD.most {
            return Err(Fault::TooLarge { limit: LARGEST_RECORD }.at(&file.at(self)).into());
        }
        self.ports.storage.create_folder(&self.records_folder(), Access::Private)?;
        self.ports.storage.create_unflushed(&file.at(self), &bytes, Access::Private)?;
        Ok(file.len)
    }

    fn add_record(&self, summary: &Summary, body: Option<&Body>) -> Result<()> {
        let len = self.write_record(self.ports.clock.now().as_nanosecond(), summary, body)?;
        let mut until_sweep = lock(&self.bytes_until_sweep);
        *until_sweep = until_sweep.saturating_sub(len.max(BYTES_BETWEEN_SWEEPS / 50));
        if *until_sweep == 0 {
            *until_sweep = BYTES_BETWEEN_SWEEPS;
            // Other processes sweep too, and the next sweep gets what this one cannot.
            let files = self.all_records().unwrap_or_default();
            for file in &files[self.count_live(&files)..] {
                let _: Result<(), _> = self.ports.storage.remove(&file.at(self));
            }
        }
        Ok(())
    }
}

fn unknown_change(id: &str) -> Error {
    Error::new(
        Code::NotFound,
        format!("There is no recent change {id:?} to this collection."),
        format!(
            "undo_change with dryRun alone lists them. The newest {MOST_RECORDS} are kept for {DAYS_KEPT} days."
        ),
    )
}
