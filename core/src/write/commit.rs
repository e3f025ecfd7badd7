//! Carrying out a plan.

use super::journal::{self, Journal, Journals};
use super::plan::{Plan, Schedule, Step, parents};
use super::staging::Staging;
use super::{Session, flush};
use crate::ports::storage::{Access, Fault, Limit, Storage, StorageError, Visit};
use crate::{Location, Result};

pub(super) enum Outcome {
    Done,
    /// Nothing was changed, because someone else saved this file after the plan had read it.
    Conflict(Location),
}

pub(super) fn commit(session: &Session<'_>, plan: &Plan, schedule: &Schedule) -> Result<Outcome> {
    if plan.actions.is_empty() && plan.puts.is_empty() {
        return Ok(Outcome::Done);
    }
    let storage = &*session.writer.ports.storage;
    let mut staging = Staging::new(session)?;
    let mut contents = Vec::new();
    for (at, put) in plan.ordered_puts() {
        let access = match &put.replaces {
            Some((source, _)) => Access::Like(source),
            None if put.private => Access::Private,
            None => Access::Default,
        };
        contents.push((at, put.after(), access));
    }
    let staged = staging.stage_all(&contents)?;
    trash_backups(session, plan)?;

    // A single change is atomic by itself.
    let journals = Journals::new(session.writer);
    let is_compound = schedule.steps.len() + plan.puts.len() + usize::from(schedule.trash.is_some()) > 1;
    let mut journal = is_compound.then(|| journals.open(&session.folders, plan, schedule)).transpose()?;

    let outcome = apply(storage, plan, schedule, &staged, &mut staging, journal.as_mut());
    drop(staging);
    let Some(mut journal) = journal else {
        return outcome;
    };
    // A journal that stays open makes the next call undo the plan, so that is a failure too,
    // unless the step that cannot be undone has already been taken.
    let outcome = match outcome {
        Ok(Outcome::Done) => match journal.close(storage) {
            Err(error) if schedule.trash.is_none() => Err(error),
            _ => return Ok(Outcome::Done),
        },
        unfinished => unfinished,
    };
    match journal.undo(session) {
        Ok(()) => outcome,
        Err(error) => {
            let first = outcome.err().unwrap_or(error);
            Err(first.within("The change stopped half-way, and the next call will undo it"))
        }
    }
}

fn apply(
    storage: &dyn Storage,
    plan: &Plan,
    schedule: &Schedule,
    staged: &[Location],
    staging: &mut Staging<'_>,
    mut journal: Option<&mut Journal>,
) -> Result<Outcome> {
    // The second look comes after all slow work, so that the time in which a save by an app that
    // takes no lock can be lost is as short as it can be.
    for (at, seen) in &plan.seen {
        if !holds(storage, at, seen.as_deref())? {
            return Ok(Outcome::Conflict(at.clone()));
        }
    }
    let mut note = |count| journal.iter_mut().try_for_each(|journal| journal.note_steps(storage, count));
    let are_new_folders =
        |a: &Step, b: &Step| matches!((a, b), (Step::CreateFolder { .. }, Step::CreateFolder { .. }));
    let mut count = 0;
    for steps in schedule.steps.chunk_by(are_new_folders) {
        count += steps.len();
        // Undoing passes over a folder that is not there, so a row of them is noted ahead and flushed once.
        note(count - 1)?;
        for step in steps {
            match step {
                Step::CreateFolder { at } => storage.create_folder(at, Access::Default)?,
                Step::Rename { from, to } => storage.rename(from, to)?,
            }
        }
        flush(storage, steps.iter().flat_map(Step::parents));
        note(count)?;
    }
    for ((at, put), staged) in plan.ordered_puts().into_iter().zip(staged).rev() {
        match &put.replaces {
            // In a change of several files, time has passed since that look. The file has its new contents
            // already if the plan reached it through a link too.
            Some((source, before))
                if journal.is_some()
                    && !holds(storage, at, Some(before))?
                    && !holds(storage, at, Some(&put.after))? =>
            {
                return Ok(Outcome::Conflict(source.clone()));
            }
            Some(_) => storage.replace(staged, at)?,
            None => storage.rename(staged, at)?,
        }
        staging.used(staged);
    }
    flush(storage, plan.puts.keys().filter_map(Location::parent));
    // After a rename, another file may be at the place by which one was seen.
    let has_renames = schedule.steps.iter().any(|step| matches!(step, Step::Rename { .. }));
    for (from, to) in &schedule.late_moves {
        // What was saved since the second look would go to the trash in place of what the plan read.
        if let Some(Some(seen)) = plan.seen.get(from)
            && !has_renames
            && !holds(storage, from, Some(seen))?
        {
            return Ok(Outcome::Conflict(from.clone()));
        }
        storage.rename(from, to)?;
    }
    flush(storage, parents(&schedule.late_moves));
    schedule.trash.iter().try_for_each(|at| storage.trash(at))?;
    Ok(Outcome::Done)
}

/// Whether a file is as it was `seen`, or still missing. It is read in pieces, so that a large one is not
/// in memory twice.
pub(crate) fn holds(storage: &dyn Storage, at: &Location, seen: Option<&[u8]>) -> Result<bool, StorageError> {
    const PIECE: usize = 64 << 10;
    let (mut file, mut rest) = match (storage.open(at)?, seen) {
        (Some(file), Some(seen)) => (file, seen),
        (file, seen) => return Ok(file.is_none() && seen.is_none()),
    };
    let mut piece = vec![0; PIECE.min(rest.len() + 1)];
    loop {
        let length =
            file.read(&mut piece).map_err(|error| Fault::Other { reason: error.to_string() }.at(at))?;
        match rest.strip_prefix(&piece[..length]) {
            Some(after) if length > 0 => rest = after,
            _ => return Ok(length == 0 && rest.is_empty()),
        }
    }
}

/// A copy is made in the state folder, so that it keeps its name and no app sees it. Its place there
/// belongs to the lock, so the next holder can clear what a killed one left.
fn trash_backups(session: &Session<'_>, plan: &Plan) -> Result<()> {
    let Some(locked) = session.folders.last().filter(|_| !plan.backups.is_empty()) else {
        return Ok(());
    };
    let storage = &session.writer.ports.storage;
    let folder = session.writer.state.join("copies").join(journal::key(locked));
    storage.create_folder(&folder, Access::Private)?;
    for leftover in storage.scan(&folder, Limit::NONE, &|_, _| Visit::List)? {
        storage.remove(&folder.join(&leftover.path))?;
    }
    let trashed = plan.backups.iter().try_for_each(|(name, bytes)| {
        let copy = folder.join(name);
        storage.create_file(&copy, bytes, Access::Private)?;
        storage.trash(&copy).inspect_err(|_| drop(storage.remove(&copy)))
    });
    let _: Result<(), StorageError> = storage.remove(&folder);
    Ok(trashed?)
}
