//! The line that each call of a writing tool adds to `.bruto/log.jsonl`.

use serde_json::{Map, Value};

use super::change::{Change, Report};
use super::feedback::Feedback;
use crate::Error;
use crate::ports::storage::StorageError;
use crate::text::time::iso;

/// The state of the agent's checkout, which ties an answer to the code that it describes.
pub(super) struct Evidence {
    commit: Option<String>,
    hashes: Map<String, Value>,
}

impl Change<'_> {
    /// This can be slow, so it is gathered before the lock is taken.
    pub(super) fn evidence(&self) -> Evidence {
        let work = &self.project.work;
        let hash = |path: &String| (path.clone(), self.bruto.fingerprint(work, path).into());
        Evidence {
            commit: self.bruto.ports.repositories.commit(work.root()),
            hashes: self.files.iter().map(hash).collect(),
        }
    }

    /// Records the call, which was about the notes with the ids `subjects`.
    pub(super) fn log(
        &self,
        Evidence { commit, hashes }: Evidence,
        subjects: &[String],
        outcome: Result<&Report, &Error>,
    ) -> Result<(), StorageError> {
        let ports = &self.bruto.ports;
        let mut arguments = self.call.arguments.clone();
        arguments.retain(|name, _| name != "project" && name != "agent");
        let (shown, cleared) = match outcome.ok().and_then(|report| report.feedback.as_ref()) {
            Some(Feedback::Shown(fingerprint)) => (Some(fingerprint.to_string()), None),
            Some(Feedback::Cleared(text)) => (None, Some(text.as_str())),
            None => (None, None),
        };
        let members: [(&str, Value); 14] = [
            ("at", iso(ports.clock.now()).into()),
            ("tool", self.call.tool.into()),
            ("client", self.author.client.as_str().into()),
            ("version", self.author.version.as_deref().into()),
            ("agent", self.author.agent.as_deref().into()),
            ("note", subjects.first().map(String::as_str).into()),
            ("notes", (subjects.len() > 1).then_some(subjects).into()),
            ("args", arguments.into()),
            ("ok", outcome.is_ok().into()),
            ("result", outcome.map_or_else(Error::to_string, |report| report.summary.clone()).into()),
            ("feedback", cleared.into()),
            ("feedbackShown", shown.into()),
            ("commit", commit.into()),
            ("files", (!hashes.is_empty()).then_some(hashes).into()),
        ];
        let line = members.into_iter().filter(|(_, value)| !value.is_null()).collect();
        ports.audit.append(&self.project.log(), &line)
    }
}
