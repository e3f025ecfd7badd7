//! Making the record of a change, and keeping secrets out of all records.

use super::{Body, LARGEST_RECORD, Summary, rules};
use crate::bruno::analysis::credentials::redact::{Hidden, Redactor};
use crate::bruno::settings::Toolset;
use crate::bruno::store::lost_text::credentials;
use crate::bruno::store::secrets::SecretChange;
use crate::bruno::store::{Collection, Editor, Store};
use crate::sync::threads;
use crate::text::time::iso;
use crate::write::inverse::{Inverse, Removed};
use crate::write::{Transaction, Written};
use crate::{Call, Code, Error, Location, Result};

const MOST_PATHS: usize = 3;
const HOLDS_A_SECRET: &str = "That would put the plain text of a secret back in a file.";

/// What a record needs from the end of a plan, before any file changes.
pub(in crate::bruno::store) struct Recording {
    removed: Result<Vec<Removed>>,
    /// So far only the keychain's side.
    body: Body,
    /// The values that the plan stores in the keychain, and the plain texts that they replace.
    secrets: Vec<String>,
    replaces_plain_text: bool,
    undoes: Vec<String>,
}

impl Recording {
    pub(in crate::bruno::store) fn of(editor: &Editor<'_>) -> Self {
        let (mut body, mut secrets) = (Body::default(), editor.plain_secrets.clone());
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
            replaces_plain_text: !editor.plain_secrets.is_empty(),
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
            replaces_plain_text: false,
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
        if let Err(error) = store.erase_from_records(&self.secrets) {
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
        secrets.extend(store.secrets_in_question(collection, written, &removed, &body.files));
        let holds_a_secret = self.replaces_plain_text || holds(&body, &redactor(&secrets)?);

        let mut toolsets = rules::toolsets(collection, folders, written);
        let has_secrets = !body.moved_secrets.is_empty() || !body.copied_secrets.is_empty();
        if has_secrets || body.has_set_secrets || body.has_deleted_secrets {
            toolsets.insert(Toolset::Secrets);
        }
        let name =
            |at: &Location| at.below(&collection.location).map_or(at.to_string(), |path| path.to_string());
        let summary = Summary {
            id: store.ports.clock.new_id().rsplit('-').next().unwrap_or_default().to_owned(),
            at: iso(store.ports.clock.now()),
            tool: call.tool.to_owned(),
            folders: folders.iter().map(Location::absolute).collect(),
            format: collection.format,
            paths: written.places().take(MOST_PATHS).map(name).collect(),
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

impl Store {
    /// Takes the body out of every record that holds one of these values.
    fn erase_from_records(&self, secrets: &[String]) -> Result<()> {
        if secrets.is_empty() {
            return Ok(());
        }
        let (redactor, mut failure) = (redactor(secrets)?, None::<Error>);
        for file in self.all_records()? {
            let summary = self.read_line::<Summary>(&file, 0);
            let is_clean = summary.as_ref().is_ok_and(|summary| summary.refusal.is_some())
                || self.read_line(&file, 1).is_ok_and(|body| !holds(&body, &redactor));
            if is_clean {
                continue;
            }
            match (self.ports.storage.remove(&file.at(self)), summary) {
                (Ok(()), Ok(summary)) => {
                    // The summary only lets an undo say why it is refused.
                    let summary = Summary { refusal: Some(HOLDS_A_SECRET.to_owned()), ..summary };
                    let _: Result<u64> = self.write_record(file.nanoseconds, &summary, None);
                }
                (Err(error), _) if self.metadata(&file.at(self))?.is_some() => failure = Some(error.into()),
                _ => {}
            }
        }
        failure.map_or(Ok(()), Err)
    }

    /// The values of the collection's secrets, if the change may have taken one out of a file: it removed
    /// what looks like a credential, or put a secret's `{{name}}` in place of some text. Other changes do
    /// not ask the keychain, which may be slow or ask the user.
    fn secrets_in_question<T>(
        &self,
        collection: &Collection,
        written: &Written<T>,
        removed: &[Removed],
        inverse: &Inverse,
    ) -> Vec<String> {
        if inverse.texts().next().is_none() {
            return Vec::new();
        }
        let mut files: Vec<(Location, &[u8], &[u8])> = Vec::new();
        files.extend(written.files().filter_map(|(at, put)| Some((at.clone(), put.before()?, put.after()))));
        for (top, tree) in written.trashed().zip(removed) {
            files.extend(
                tree.iter().filter_map(|(path, bytes)| Some((top.join(path), &bytes.as_ref()?[..], &[][..]))),
            );
        }
        let adds =
            |word: &str| files.iter().any(|(_, before, after)| count(after, word) > count(before, word));
        let loses_credential = |(at, before, after): &(Location, &[u8], &[u8])| {
            let path = at.below(&collection.location).filter(|path| collection.kind_of(path).is_some());
            let Some(Ok(file)) = path.map(|path| collection.parse(&path, before)) else { return false };
            let kept = String::from_utf8_lossy(after);
            let is_on_a_removed_line = |credential: &&str| {
                let mut lines = file.text().lines().filter(|line| line.contains(credential)).peekable();
                lines.peek().is_none() || lines.any(|line| !kept.contains(line))
            };
            credentials(file.model()).iter().any(is_on_a_removed_line)
        };
        let has_lost_one =
            threads::map(threads::for_items(files.len()), files.iter().collect(), loses_credential)
                .contains(&true);
        if !has_lost_one && !adds("{{") {
            return Vec::new();
        }
        let mut keys = self.reader(collection).declared_secrets().unwrap_or_default();
        keys.retain(|key| has_lost_one || adds(&format!("{{{{{}}}}}", key.name)));
        let values = self.secret_values(&keys).unwrap_or_default();
        values.iter().flatten().map(|value| value.expose().to_owned()).collect()
    }
}

fn count(bytes: &[u8], word: &str) -> usize {
    String::from_utf8_lossy(bytes).matches(word).count()
}

/// A record may hold just one line of a value.
fn redactor(secrets: &[String]) -> Result<Option<Redactor>> {
    let mut hidden = Hidden::default();
    for value in secrets {
        hidden.add_secret(value);
        value.lines().filter(|line| line.len() >= 16).for_each(|line| hidden.add_secret(line));
    }
    if secrets.is_empty() { Ok(None) } else { Redactor::new(&hidden).map(Some) }
}

fn holds(body: &Body, redactor: &Option<Redactor>) -> bool {
    let Some(redactor) = redactor else { return false };
    body.files.texts().any(|text| redactor.text(&text) != text)
}
