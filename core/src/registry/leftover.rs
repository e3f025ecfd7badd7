//! What taking an entry out cannot know by itself: whether the file, the object around the entry, or a line
//! break came with it. Adding one notes that in the state folder, so that every byte is as before in the end.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Registry;
use crate::Location;
use crate::ports::storage::{Access, Limit};
use crate::revision::Revision;

const FOLDER: &str = "installs";

/// How a file differs, once an entry is out again, from what it was before. It is stored as
/// `installs/v1-HASH.json`, under the hash of the file's path and that later text.
#[derive(Serialize, Deserialize)]
pub(super) struct Leftover {
    start: usize,
    end: usize,
    /// What stood in the place of those bytes; `None` if there was no file.
    original: Option<String>,
}

impl Leftover {
    /// `None` if nothing is left over.
    pub(super) fn between(original: Option<&str>, later: &str) -> Option<Self> {
        let Some(original) = original else { return Some(Self { start: 0, end: 0, original: None }) };
        if original == later {
            return None;
        }
        let length = |(one, _): (char, char)| one.len_utf8();
        let start = original.chars().zip(later.chars()).take_while(|(a, b)| a == b).map(length).sum();
        let from_end = original[start..].chars().rev().zip(later[start..].chars().rev());
        let same: usize = from_end.take_while(|(a, b)| a == b).map(length).sum();
        Some(Self {
            start,
            end: later.len() - same,
            original: Some(original[start..original.len() - same].into()),
        })
    }

    pub(super) fn is_whole_file(&self) -> bool {
        self.original.is_none()
    }

    /// `later` as it was before.
    pub(super) fn restore(&self, later: &str) -> Option<String> {
        Some([later.get(..self.start)?, self.original.as_deref()?, later.get(self.end..)?].concat())
    }
}

impl Registry {
    pub(super) fn leftover(&self, file: &Path, text: &str) -> Option<Leftover> {
        let record = self.ports.storage.read(&self.record(file, text), Limit::NONE).ok()??;
        serde_json::from_slice(&record.bytes).ok()
    }

    /// Stores or forgets the record. If that fails, an empty object or a blank line stays, which does no harm.
    pub(super) fn note_leftover(&self, file: &Path, text: &str, leftover: Option<&Leftover>) {
        let (storage, record) = (&self.ports.storage, self.record(file, text));
        drop(storage.remove(&record));
        if let Some(leftover) = leftover {
            let bytes = serde_json::json!(leftover).to_string();
            let stored = storage.create_folder(&self.state.join(FOLDER), Access::Private);
            drop(stored.and_then(|()| storage.create_file(&record, bytes.as_bytes(), Access::Private)));
        }
    }

    fn record(&self, file: &Path, text: &str) -> Location {
        let hash = Revision::of_parts([file.as_os_str().as_encoded_bytes(), text.as_bytes()]);
        self.state.join(FOLDER).join(format!("v1-{hash}.json"))
    }
}
