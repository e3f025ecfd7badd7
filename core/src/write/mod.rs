//! The one way to change a user's files.
//!
//! A use case takes a [`Session`], which holds the locks, and gives it a function that reads and
//! plans through a [`Transaction`]. The session does the rest: temporary files and fsync, a second
//! look for an outside save, the renames, and undoing a plan that fails or is killed half-way.

mod commit;
pub(crate) mod inverse;
mod journal;
mod plan;
mod staging;
mod transaction;

use std::collections::BTreeSet;
use std::time::Duration;

pub(crate) use commit::holds;
pub(crate) use plan::{Bytes, Put, refuse_long_path};
pub(crate) use transaction::{Listing, Transaction};

use crate::ports::Ports;
use crate::ports::storage::{Fault, Lock, Storage};
use crate::sync::threads;
use crate::text::diff::Diff;
use crate::{Caller, Code, Error, Location, Result};
use commit::Outcome;
use journal::Journals;
use plan::{Plan, Step, destination};
use staging::Staging;

/// How often a plan starts over because an app that takes no lock saved in the meantime.
const ATTEMPTS: u32 = 8;

/// The entrance to the write routine.
#[derive(Clone)]
pub(crate) struct Writer {
    ports: Ports,
    /// The user's own folder for journals and for copies on their way to the trash.
    state: Location,
}

impl Writer {
    pub(crate) fn new(ports: Ports, state: Location) -> Self {
        Self { ports, state }
    }

    /// Locks `folders` and clears up after any writer that was killed in one of them. Every file
    /// that the session changes must lie in one of these folders, and every writer of a file must
    /// name the same one. Locks are not re-entrant.
    pub(crate) fn begin(&self, folders: &[Location]) -> Result<Session<'_>> {
        self.recover(folders)?
    }

    /// For readers: waits for, or rolls back, a change of several files that is under way in `folder`.
    /// A rollback that fails stops no read. It comes back as a warning.
    pub(crate) fn settle(&self, folder: &Location) -> Result<Option<String>> {
        let folders = std::slice::from_ref(folder);
        if Journals::new(self).find(folders)?.is_none() {
            return Ok(None);
        }
        Ok(self.recover(folders)?.err().map(|failure| failure.to_string()))
    }

    /// The inner error is that of a rollback, and the outer one any other.
    fn recover(&self, folders: &[Location]) -> Result<Result<Session<'_>>> {
        let journals = Journals::new(self);
        let mut wanted = folders.to_vec();
        loop {
            let session = self.lock(&wanted, folders)?;
            let Some((file, involved)) = journals.find(folders)? else {
                Staging::sweep(&session)?;
                return Ok(Ok(session));
            };
            // Its writer may be alive for as long as we hold none of its locks.
            if !wanted.contains(&involved) {
                wanted.push(involved);
                continue;
            }
            let mut interrupted = journals.read(file)?;
            // Undoing needs every lock that the killed writer held.
            let missing: Vec<_> =
                interrupted.folders().iter().filter(|f| !wanted.contains(f)).cloned().collect();
            if missing.is_empty() {
                if let Err(error) = interrupted.undo(&session) {
                    let journal = interrupted.file();
                    let hint = format!(
                        "{} Until then nothing can be written here. To keep the files as they are instead, ask the \
                         user to look them over and to move {journal} away; it holds their earlier contents.",
                        error.hint()
                    );
                    return Ok(Err(error.within("An interrupted change cannot be undone").with_hint(hint)));
                }
                wanted = folders.to_vec();
            }
            wanted.extend(missing);
        }
    }

    /// Takes the locks in one global order, so that two writers never wait for each other.
    fn lock(&self, wanted: &[Location], required: &[Location]) -> Result<Session<'_>> {
        let mut wanted = wanted.to_vec();
        wanted.sort_by_cached_key(Location::absolute);
        wanted.dedup_by_key(|folder| folder.absolute());
        let mut session = Session { writer: self, folders: Vec::new(), locks: Vec::new() };
        for folder in wanted {
            match self.ports.storage.lock(&folder) {
                Ok(lock) => session.locks.push(lock),
                Err(error) if error.fault == Fault::NotFound && !required.contains(&folder) => continue,
                Err(error) => return Err(error.into()),
            }
            session.folders.push(folder);
        }
        Ok(session)
    }
}

/// The right to change files in some folders, for as long as it lives. Work that must not
/// interleave with other writers, such as appending to a log or moving secrets, is done while
/// holding it.
pub(crate) struct Session<'a> {
    writer: &'a Writer,
    folders: Vec<Location>,
    locks: Vec<Lock>,
}

impl Session<'_> {
    /// Runs `plan` and carries out all that it asked for, or nothing. `plan` runs again if a file
    /// that it read changes before the commit, so it must have no effects of its own.
    pub(crate) fn write<T>(
        &self,
        dry_run: bool,
        mut plan: impl FnMut(&Transaction<'_>) -> Result<T>,
    ) -> Result<Written<T>> {
        let mut value = None;
        let plan = self.plan_and_commit(dry_run, &mut |transaction| {
            value = Some(plan(transaction)?);
            Ok(())
        })?;
        Ok(Written { value: value.expect("the plan has run"), plan })
    }

    /// It is not generic, so that it is compiled once and not for each tool.
    fn plan_and_commit(
        &self,
        dry_run: bool,
        plan: &mut dyn FnMut(&Transaction<'_>) -> Result<()>,
    ) -> Result<Plan> {
        let ports = &self.writer.ports;
        let mut attempt = 0;
        loop {
            let transaction = Transaction::new(&*ports.storage);
            plan(&transaction)?;
            let plan = transaction.finish();
            let schedule = plan.schedule(&self.folders, || ports.clock.new_id())?;
            if dry_run {
                return Ok(plan);
            }
            let Outcome::Conflict(file) = commit::commit(self, &plan, &schedule)? else {
                return Ok(plan);
            };
            attempt += 1;
            if attempt == ATTEMPTS {
                return Err(Error::new(
                    Code::Busy,
                    format!("{file} keeps changing, so it was left as it is."),
                    "Another program is saving it again and again. Wait a moment and try again.",
                ));
            }
            ports.clock.pause(Duration::from_millis(1 << attempt));
        }
    }
}

/// For a plan to call before it returns: the wait for the lock, and the plan itself, can both be long.
pub(crate) fn refuse_if_cancelled(caller: &dyn Caller) -> Result<()> {
    if caller.is_cancelled() {
        return Err(Error::new(Code::Cancelled, "The call was cancelled.", "Nothing was changed."));
    }
    Ok(())
}

/// Makes the names in some folders durable. A failure is none of the change, which is visible
/// already, and some filesystems cannot flush a folder at all.
fn flush(storage: &dyn Storage, folders: impl IntoIterator<Item = Location>) {
    let folders = Vec::from_iter(BTreeSet::from_iter(folders));
    threads::map(threads::for_flushes(folders.len()), folders, |folder| drop(storage.sync_folder(&folder)));
}

/// What a plan returned, and what it changed or, in a dry run, would have changed.
pub(crate) struct Written<T> {
    pub(crate) value: T,
    plan: Plan,
}

impl<T> Written<T> {
    /// The files with new contents, by the place where they end up.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&Location, &Put)> {
        self.plan.puts.iter()
    }

    /// The files and folders that moved, as from and to.
    pub(crate) fn moves(&self) -> impl Iterator<Item = (&Location, &Location)> {
        self.plan.steps().filter_map(|step| match step {
            Step::Rename { from, to } => Some((from, to)),
            Step::CreateFolder { .. } => None,
        })
    }

    /// The files and folders that went to the trash.
    pub(crate) fn trashed(&self) -> impl Iterator<Item = &Location> {
        self.plan.trashed()
    }

    /// Every place that it trashed, moved something to or wrote, each once.
    pub(crate) fn places(&self) -> impl Iterator<Item = &Location> {
        let arrivals = self.moves().map(|(_, to)| to).filter(|to| !self.plan.puts.contains_key(to));
        self.trashed().chain(arrivals).chain(self.plan.puts.keys())
    }

    /// A unified diff of about `budget` bytes at most, with names relative to `base`. Both sides of
    /// each file go through `mask` first, to hide what must not be shown.
    pub(crate) fn diff(
        &self,
        base: &Location,
        budget: usize,
        mask: impl Fn(&Location, &str) -> String,
    ) -> String {
        self.diff_of(base, Diff::with_budget(budget), self.files(), mask)
    }

    /// The same for some of its `files`.
    pub(crate) fn diff_of<'w>(
        &self,
        base: &Location,
        mut diff: Diff,
        files: impl IntoIterator<Item = (&'w Location, &'w Put)>,
        mask: impl Fn(&Location, &str) -> String,
    ) -> String {
        let name = |at: &Location| match at.below(base) {
            Some(path) if !path.is_root() => path.to_string(),
            _ => at.to_string(),
        };
        for (from, to) in self.moves() {
            diff.line(&format!("rename from {}", name(from)));
            diff.line(&format!("rename to {}", name(to)));
        }
        for (at, put) in files {
            if diff.leaves_out_next_file() {
                continue;
            }
            let shown = |bytes: &[u8]| mask(at, &String::from_utf8_lossy(bytes));
            let before = put.before().map(shown);
            diff.file(&name(at), before.as_deref(), &shown(put.after()));
        }
        for at in self.trashed() {
            diff.line(&format!("to the trash: {}", name(at)));
        }
        diff.finish()
    }
}
