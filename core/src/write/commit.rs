//! Carrying out a plan.

use std::collections::BTreeSet;

use super::Session;
use super::journal::{Journal, Journals};
use super::staging::Staging;
use super::transaction::{Plan, Step};
use crate::ports::storage::{Access, Fault, Limit, Storage, StorageError};
use crate::{Location, Result};

pub(super) enum Outcome {
    Done,
    /// Nothing was changed, because someone else saved this file after the plan had read it.
    Overtaken(Location),
}

pub(super) fn commit(session: &Session<'_>, plan: &Plan) -> Result<Outcome> {
    if plan.steps.is_empty() && plan.puts.is_empty() && plan.trash.is_none() {
        return Ok(Outcome::Done);
    }
    let storage = &*session.writer.ports.storage;
    let mut staging = Staging::new(session)?;
    let mut staged = Vec::new();
    for (at, put) in &plan.puts {
        let access = match &put.replaces {
            Some((source, _)) => Access::Like(source),
            None if put.private => Access::Private,
            None => Access::Default,
        };
        staged.push(staging.stage(at, &put.after, access)?);
    }
    trash_keepsakes(session, plan)?;

    // A single change is atomic by itself.
    let journals = Journals::new(session.writer);
    let is_compound = plan.steps.len() + plan.puts.len() + usize::from(plan.trash.is_some()) > 1;
    let mut journal = is_compound.then(|| journals.open(&session.folders, plan)).transpose()?;

    let outcome = match overtaken(storage, plan) {
        Ok(None) => apply(storage, plan, &staged, &mut staging, journal.as_mut()).map(|()| Outcome::Done),
        Ok(Some(file)) => Ok(Outcome::Overtaken(file.clone())),
        Err(error) => Err(error),
    };
    drop(staging);
    let Some(journal) = journal else {
        return Ok(outcome?);
    };
    // A journal that stays open makes the next call undo the plan, so that is a failure too,
    // unless the step that cannot be undone has already been taken.
    let failure = match outcome {
        Ok(outcome) => match journals.close(&journal) {
            Err(error) if plan.trash.is_none() => error,
            _ => return Ok(outcome),
        },
        Err(error) => error.into(),
    };
    match journal.undo(session).and_then(|()| journals.close(&journal)) {
        Ok(()) => Err(failure),
        Err(_) => Err(failure.within("The change stopped half-way, and the next call will undo it")),
    }
}

/// The second look. It comes after all slow work, so that the time in which a save by an app that
/// takes no lock can be lost is as short as it can be.
fn overtaken<'p>(storage: &dyn Storage, plan: &'p Plan) -> Result<Option<&'p Location>, StorageError> {
    for (at, seen) in &plan.seen {
        let limit = Limit { most: seen.as_ref().map_or(0, |bytes| bytes.len() as u64), ..Limit::NONE };
        let unchanged = match storage.read(at, limit) {
            Ok(now) => now.as_ref().map(|now| &now.bytes) == seen.as_deref(),
            Err(StorageError { fault: Fault::TooLarge { .. }, .. }) => false,
            Err(error) => return Err(error),
        };
        if !unchanged {
            return Ok(Some(at));
        }
    }
    Ok(None)
}

fn apply(
    storage: &dyn Storage,
    plan: &Plan,
    staged: &[Location],
    staging: &mut Staging<'_>,
    mut journal: Option<&mut Journal>,
) -> Result<(), StorageError> {
    let mut touched = BTreeSet::new();
    for step in &plan.steps {
        match step {
            Step::CreateFolder { at } => {
                storage.create_folder(at, Access::Default)?;
                touched.extend(at.parent());
            }
            Step::Rename { from, to } => {
                storage.rename(from, to)?;
                touched.extend(from.parent().into_iter().chain(to.parent()));
            }
        }
        journal.iter_mut().for_each(|journal| journal.note_step());
    }
    for ((at, put), staged) in plan.puts.iter().zip(staged).rev() {
        match put.replaces {
            Some(_) => storage.replace(staged, at)?,
            None => storage.rename(staged, at)?,
        }
        staging.used(staged);
        touched.extend(at.parent());
    }
    for folder in &touched {
        // The change is visible already, and some filesystems cannot flush a folder at all.
        let _: Result<(), StorageError> = storage.sync_folder(folder);
    }
    plan.trash.iter().try_for_each(|at| storage.trash(at))
}

/// A copy is made in the state folder, so that it keeps its name and no app sees it.
fn trash_keepsakes(session: &Session<'_>, plan: &Plan) -> Result<()> {
    let writer = session.writer;
    let storage = &writer.ports.storage;
    for (name, bytes) in &plan.keepsakes {
        let folder = writer.state.join("copies").join(writer.ports.clock.new_id());
        let copy = folder.join(name);
        storage.create_folder(&folder, Access::Private)?;
        let trashed = storage.create_file(&copy, bytes, Access::Private).and_then(|()| storage.trash(&copy));
        for leftover in [&copy, &folder] {
            let _: Result<(), StorageError> = storage.remove(leftover);
        }
        trashed?;
    }
    Ok(())
}
