//! Making the record of a change.

use super::secrets::{Finder, HOLDS_A_SECRET};
use super::{Body, LARGEST_RECORD, Summary, rules};
use crate::bruno::settings::Toolset;
use crate::bruno::store::secrets::SecretChange;
use crate::bruno::store::{Collection, Editor, Store};
use crate::text::time::iso;
use crate::write::inverse::{Inverse, Removed};
use crate::write::{Transaction, Written};
use crate::{Call, Code, Location, Result};

const MOST_PATHS: usize = 3;

/// What a record needs from the end of a plan, before any file changes.
pub(in crate::bruno::store) struct Recording {
    removed: Result<Vec<Removed>>,
    /// So far only the keychain's side.
    body: Body,
    /// The values that the plan stores in the keychain.
    secrets: Vec<String>,
    /// The values of the plain variables that give way to them.
    plain_texts: Vec<String>,
    undoes: Vec<String>,
}

impl Recording {
    pub(in crate::bruno::store) fn of(editor: &Editor<'_>) -> Self {
        let (mut body, mut secrets) = (Body::default(), Vec::new());
        for change in &editor.secret_changes {
            match change {
                SecretChange::Set(_, value, _) => {
                    body.has_set_secrets = true;
                    secrets.push(value.expose().to_owned());
                }
                SecretChange::Move { from, to } => body.moved_secrets.push((from.clone(), to.clone())),
                SecretChange::Copy { from, to } => body.copied_secrets.push((from.clone(), to.clone())),
                SecretChange::Delete(_) => body.has_deleted_secrets = true,
            }
        }
        Self {
            body,
            secrets,
            plain_texts: editor.plain_secrets.clone(),
            undoes: editor.undoes.clone(),
            ..Self::of_files(&editor.transaction)
        }
    }

    /// For a plan that has nothing to do with secrets.
    pub(in crate::bruno::store) fn of_files(transaction: &Transaction<'_>) -> Self {
        Self {
            removed: transaction.removed(LARGEST_RECORD),
            body: Body::default(),
            secrets: Vec::new(),
            plain_texts: Vec::new(),
            undoes: Vec::new(),
        }
    }

    /// Records a change that is made and still holds its `locks`, and returns its id. The change stands
    /// whatever happens here, so a failure is a warning.
    pub(in crate::bruno::store) fn finish<T>(
        self,
        store: &Store,
        call: &Call,
        (collection, locks): (&Collection, &[Location]),
        written: &Written<T>,
        warnings: &mut Vec<String>,
    ) -> Option<String> {
        if let Err(error) = store.erase_from_records(collection, &self.secrets, &self.plain_texts) {
            let folder = store.records_folder();
            warnings.push(format!("The undo records in {folder} may hold the value. {}", error.message()));
        }
        if written.places().count() == 0 {
            return None;
        }
        let mut folders = vec![collection.location.clone()];
        folders.extend(locks.iter().filter(|lock| **lock != collection.location).cloned());
        let trash = if written.trashed().next().is_some() { " What it removed is in the trash." } else { "" };
        match self.store(store, call, collection, &folders, written) {
            Ok(summary) => {
                warnings.extend(summary.refusal.map(|why| format!("This change cannot be undone. {why}")));
                return Some(summary.id);
            }
            Err(error) if error.code() == Code::LimitExceeded => warnings.push(format!(
                "This change is too large to record (over {} MiB), so undo_change cannot undo it.{trash}",
                LARGEST_RECORD.most >> 20
            )),
            Err(error) => warnings.push(format!(
                "This change was not recorded, so undo_change cannot undo it: {}{trash}",
                error.message()
            )),
        }
        None
    }

    fn store<T>(
        self,
        store: &Store,
        call: &Call,
        collection: &Collection,
        folders: &[Location],
        written: &Written<T>,
    ) -> Result<Summary> {
        let (removed, disk) = (self.removed?, Transaction::new(&*store.ports.storage));
        let body = Body { files: Inverse::of(written, &removed, folders, &disk, store)?, ..self.body };
        let mut secrets = self.secrets;
        secrets.extend(store.secrets_in_question(collection, written, &removed));
        let holds_a_secret =
            !self.plain_texts.is_empty() || !secrets.is_empty() && Finder::new(&secrets)?.is_in(&body);

        let mut toolsets = rules::toolsets(collection, folders, written);
        let has_secrets = !body.moved_secrets.is_empty() || !body.copied_secrets.is_empty();
        if has_secrets || body.has_set_secrets || body.has_deleted_secrets {
            toolsets.insert(Toolset::Secrets);
        }
        let summary = Summary {
            id: store.ports.clock.new_id().rsplit('-').next().unwrap_or_default().to_owned(),
            at: iso(store.ports.clock.now()),
            tool: call.tool.to_owned(),
            folders: folders.iter().map(Location::absolute).collect(),
            format: collection.format,
            paths: written.places().take(MOST_PATHS).map(|at| collection.name_of(at)).collect(),
            count: written.places().count(),
            toolsets: toolsets.into_iter().collect(),
            undoes: self.undoes,
            undone_by: None,
            refusal: if holds_a_secret { Some(HOLDS_A_SECRET.to_owned()) } else { None },
        };
        store.add_record(&summary, if holds_a_secret { None } else { Some(&body) })?;
        Ok(summary)
    }
}
