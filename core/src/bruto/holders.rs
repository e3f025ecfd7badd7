//! Telling the caller's own signatures from those of other agents.
//!
//! Two servers of one client that have no agent id write the same stamp but for its time. The app
//! would drop an extra field and show a made-up id as an agent, so nothing more goes on the board:
//! each server remembers the times of the signatures that it wrote.

use std::collections::HashMap;
use std::sync::Mutex;

use jiff::Timestamp;

use super::board::{Author, Note, Signature};
use super::lock;
use super::project::Project;
use crate::Location;

/// The time of this server's last signature without an agent id, by project and note id.
#[derive(Default)]
pub(super) struct Holders(Mutex<HashMap<(Location, String), Timestamp>>);

impl Holders {
    pub(super) fn remember(&self, project: &Project, author: &Author, signed: Vec<(String, Timestamp)>) {
        if author.agent.is_none() {
            lock(&self.0).extend(signed.into_iter().map(|(id, at)| ((project.root.clone(), id), at)));
        }
    }

    /// Whether the signature on `note` is by `author`.
    pub(super) fn has_signed(&self, project: &Project, author: &Author, note: &Note) -> bool {
        note.signature.as_ref().is_some_and(|signature| {
            let is_remembered =
                || lock(&self.0).get(&(project.root.clone(), note.id.clone())) == Some(&signature.at);
            signature.author.client == author.client
                && signature.author.agent == author.agent
                && (author.agent.is_some() || is_remembered())
        })
    }

    /// The signature of the agent at work on `note`, if that is someone other than `author`.
    pub(super) fn rival<'a>(
        &self,
        project: &Project,
        author: &Author,
        note: &'a Note,
    ) -> Option<&'a Signature> {
        note.holder().filter(|_| !self.has_signed(project, author, note))
    }
}
