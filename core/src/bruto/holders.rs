//! Telling the caller's own signatures from those of other agents.
//!
//! Two servers of one client that have no agent id write the same stamp but for its time. The app
//! would drop an extra field and show a made-up id as an agent, so nothing more goes on the board:
//! each server remembers the times of the signatures that it wrote.

use std::collections::HashMap;
use std::sync::Mutex;

use jiff::Timestamp;

use super::board::{Author, Note, Signature};
use super::change::Change;
use super::describe::holding;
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
}

impl Change<'_> {
    /// Whether the signature on `note` is the caller's.
    pub(super) fn has_signed(&self, note: &Note) -> bool {
        note.details().signature.as_ref().is_some_and(|signature| {
            let is_remembered = || {
                let key = (self.project.root.clone(), note.id.clone());
                lock(&self.bruto.holders.0).get(&key) == Some(&signature.at)
            };
            signature.author.client == self.author.client
                && signature.author.agent == self.author.agent
                && (self.author.agent.is_some() || is_remembered())
        })
    }

    /// The signature of the agent at work on `note`, if that is someone other than the caller.
    pub(super) fn rival<'a>(&self, note: &'a Note) -> Option<&'a Signature> {
        note.holder().filter(|_| !self.has_signed(note))
    }

    /// A warning, if signing `note` ends another agent's hold on it.
    pub(super) fn displaced(&self, note: &Note) -> Option<String> {
        let rival = holding(self.rival(note)?, self.now());
        Some(format!("Warning: it was held by another agent, {rival}, who no longer holds it."))
    }
}
