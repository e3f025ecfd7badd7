//! `.bruto/log.jsonl`: the line that each call of a writing tool adds, and reading such lines back.

mod backwards;
mod entry;
mod index;
mod state;
mod trail;

use std::sync::Arc;

pub(super) use backwards::Backwards;
pub(super) use entry::Entry;
pub(super) use index::Index;
use serde_json::{Map, Value};
pub(super) use state::{Field, State};
pub(super) use trail::{Edit, Trail, Work};

use super::board::{Board, Note};
use super::change::{Change, Report};
use crate::Error;
use crate::ports::revisions::Head;
use crate::ports::storage::StorageError;
use crate::text::time::iso;

/// The state of the agent's checkout, which ties an answer to the code that it describes.
pub(super) struct CodeState {
    head: Head,
    hashes: Map<String, Value>,
}

impl Change<'_> {
    /// This can be slow, so it is gathered before the lock is taken.
    pub(super) fn code_state(&self) -> CodeState {
        let work = &self.project.work;
        let hash = |path: &String| (path.clone(), self.bruto.fingerprint(work, path).into());
        CodeState {
            head: self.bruto.ports.repositories.head(work.root()),
            hashes: self.files.iter().map(hash).collect(),
        }
    }

    /// Records the call, which was about the notes with the ids `subjects`.
    pub(super) fn log(
        &self,
        CodeState { head, hashes }: CodeState,
        subjects: &[String],
        outcome: Result<&Report, &Error>,
    ) -> Result<(), StorageError> {
        let mut arguments = self.call.arguments.clone();
        arguments.retain(|name, _| name != "project" && name != "agent");
        let mut members = vec![
            ("args", arguments.into()),
            ("ok", outcome.is_ok().into()),
            ("result", outcome.map_or_else(Error::to_string, |report| report.summary.clone()).into()),
        ];
        if let Ok(report) = outcome {
            members.extend(report.logged.clone());
        }
        members.extend([
            ("commit", head.commit.into()),
            ("noCommit", head.why_no_commit.into()),
            ("branch", head.branch.into()),
            ("worktree", head.worktree.into()),
            ("files", (!hashes.is_empty()).then_some(hashes).into()),
        ]);
        self.append(subjects, members)
    }

    /// Puts text on the disk that the call is about to replace. The line has no `ok`, as nothing has happened yet.
    pub(super) fn log_ahead(&self, subjects: &[String], replaced: &Value) -> Result<(), StorageError> {
        self.append(subjects, vec![("replacing", replaced.clone())])?;
        self.bruto.ports.storage.flush_files(&[self.project.log()])
    }

    fn append(&self, subjects: &[String], members: Vec<(&str, Value)>) -> Result<(), StorageError> {
        let (ports, author) = (&self.bruto.ports, &self.author);
        let opening: [(&str, Value); 8] = [
            ("at", iso(ports.clock.now()).into()),
            ("tool", self.call.tool.into()),
            ("client", author.client.as_str().into()),
            ("version", author.version.as_deref().into()),
            ("agent", author.agent.as_deref().into()),
            ("server", author.agent.is_none().then(|| self.bruto.server_id()).into()),
            ("note", subjects.first().map(String::as_str).into()),
            ("notes", (subjects.len() > 1).then_some(subjects).into()),
        ];
        let line = opening.into_iter().chain(members).filter(|(_, value)| !value.is_null()).collect();
        ports.audit.append(&self.project.log(), &line)
    }
}

/// The members of a line in the log that say what a write made of the notes with the ids `subjects`.
pub(super) fn states(
    subjects: &[String],
    before: &Arc<Board>,
    after: &Arc<Board>,
) -> Vec<(&'static str, Value)> {
    let notes: Vec<&Note> = subjects.iter().filter_map(|id| after.with_id(id)).collect();
    let mut members = match notes[..] {
        [] => Vec::new(),
        [note] => State::members(before.with_id(&note.id), note).into(),
        _ => vec![("states", notes.iter().map(|note| State::of(note).to_value()).collect())],
    };
    if Arc::ptr_eq(before, after) {
        members.push(("unchanged", true.into()));
    }
    members
}
