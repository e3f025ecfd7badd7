//! What takes back a change that is complete: data to store, and the plan that it makes.
//!
//! A journal rolls back a change that stopped half-way. An inverse is an ordinary new change.

mod delta;
mod removed;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(crate) use removed::{Removed, RemovedEntry};
use serde::{Deserialize, Serialize};

use self::delta::Delta;
use super::plan::{Action, Step, outside_the_locks};
use super::{Transaction, Written, destination};
use crate::ports::storage::{Kind, Limit};
use crate::revision::Revision;
use crate::{Code, Error, Location, RelPath, Result};

/// What only the product knows of the files in its folders.
pub(crate) trait Rules {
    /// Changes whenever the file or folder at `at` is edited.
    fn fingerprint(&self, transaction: &Transaction<'_>, at: &Location) -> Result<Revision>;

    /// Whether a file of this name holds settings that the others in its folder depend on.
    fn is_settings(&self, name: &str) -> bool;
}

/// It is stored, so its shape can only gain optional members.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Inverse {
    /// In the order in which they were taken.
    steps: Vec<Taken>,
    /// The files with new contents, where they ended up.
    files: Vec<File>,
    /// Where each thing that moved ended up, with its fingerprint there.
    arrivals: Vec<(Place, String)>,
}

/// A path below one of the change's folders, by that folder's index. Another process may have other
/// roots, so a [`Location`] would not mean the same to it.
#[derive(Serialize, Deserialize)]
struct Place(usize, RelPath);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Taken {
    Created(Place),
    Moved(Place, Place),
    Trashed(Place, Vec<Entry>),
}

/// A [`RemovedEntry`] as it is stored.
#[derive(Serialize, Deserialize)]
struct Entry {
    path: RelPath,
    contents: Option<Delta>,
    private: bool,
}

#[derive(Serialize, Deserialize)]
struct File {
    at: Place,
    revision: String,
    /// `None` if the file is new.
    before: Option<Delta>,
}

impl Inverse {
    /// The inverse of what was just `written` in `folders`. `disk` has not read anything yet.
    pub(crate) fn of<T>(
        written: &Written<T>,
        removed: &[Removed],
        folders: &[Location],
        disk: &Transaction<'_>,
        rules: &dyn Rules,
    ) -> Result<Self> {
        let place = |at: &Location| Place::of(at, folders);
        let (mut inverse, mut removed) = (Self::default(), removed.iter());
        let actions = &written.plan.actions;
        for (index, action) in actions.iter().enumerate() {
            inverse.steps.push(match action {
                Action::Step(Step::CreateFolder { at }) => Taken::Created(place(at)?),
                Action::Step(Step::Rename { from, to }) => {
                    if let Some(end) = destination(&actions[index + 1..], to) {
                        inverse.arrivals.push((place(&end)?, rules.fingerprint(disk, &end)?.to_string()));
                    }
                    Taken::Moved(place(from)?, place(to)?)
                }
                Action::Trash(at) => {
                    let mut entries = Vec::new();
                    for RemovedEntry { path, bytes, is_private } in removed.next().into_iter().flatten() {
                        let contents = bytes.as_ref().map(|bytes| Delta::between(bytes, &[]));
                        entries.push(Entry { path: path.clone(), contents, private: *is_private });
                    }
                    Taken::Trashed(place(at)?, entries)
                }
            });
        }
        for (at, put) in written.files() {
            let before = put.before().map(|before| Delta::between(before, put.after()));
            inverse.files.push(File {
                at: place(at)?,
                revision: Revision::of(put.after()).to_string(),
                before,
            });
        }
        Ok(inverse)
    }

    /// All that it stores of files' contents.
    pub(crate) fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let trashed = self.steps.iter().flat_map(|step| match step {
            Taken::Trashed(_, entries) => entries.as_slice(),
            Taken::Created(_) | Taken::Moved(..) => &[],
        });
        let edited = self.files.iter().map(|file| &file.before);
        edited.chain(trashed.map(|entry| &entry.contents)).flatten().flat_map(Delta::texts)
    }

    /// Whether the change wrote, moved or removed something at, in or above the absolute `path`.
    pub(crate) fn touches(&self, folders: &[PathBuf], path: &Path) -> bool {
        let stepped = self.steps.iter().flat_map(|step| match step {
            Taken::Created(_) => vec![],
            Taken::Moved(from, to) => vec![from, to],
            Taken::Trashed(at, _) => vec![at],
        });
        let places = stepped.chain(self.files.iter().map(|file| &file.at));
        let mut places =
            places.filter_map(|Place(index, rest)| Some(folders.get(*index)?.join(rest.as_str())));
        places.any(|place| place.starts_with(path) || path.starts_with(&place))
    }

    /// Plans to take the change back, unless something that it left was edited since.
    pub(crate) fn plan(
        &self,
        transaction: &Transaction<'_>,
        folders: &[Location],
        rules: &dyn Rules,
    ) -> Result<()> {
        for (place, fingerprint) in &self.arrivals {
            let at = place.locate(folders)?;
            if rules.fingerprint(transaction, &at)?.to_string() != *fingerprint {
                return Err(conflict(&at, "was changed since"));
            }
        }
        let mut undoing = Undoing { transaction, rules, to_remove: BTreeSet::new() };
        for file in &self.files {
            undoing.restore_file(&file.at.locate(folders)?, file)?;
        }
        for step in self.steps.iter().rev() {
            match step {
                Taken::Created(at) => undoing.remove_folder(at.locate(folders)?)?,
                Taken::Moved(from, to) => undoing.move_back(&to.locate(folders)?, &from.locate(folders)?)?,
                Taken::Trashed(at, entries) => undoing.restore_tree(&at.locate(folders)?, entries)?,
            }
        }
        undoing.to_remove.iter().for_each(|at| transaction.trash(at));
        Ok(())
    }
}

/// The plan of one inverse, while it is made.
struct Undoing<'a> {
    transaction: &'a Transaction<'a>,
    rules: &'a dyn Rules,
    /// What the change made. It waits here, so that a new folder goes to the trash as one thing.
    to_remove: BTreeSet<Location>,
}

impl Undoing<'_> {
    fn restore_file(&mut self, at: &Location, file: &File) -> Result<()> {
        let now = match self.transaction.read(at, Limit::NONE) {
            Ok(Some(now)) if Revision::of(&*now).to_string() == file.revision => now,
            Ok(Some(_)) => return Err(conflict(at, "was changed since")),
            Err(error) if error.code() != Code::InvalidArgument => return Err(error),
            // A folder may have its name by now.
            _ => return Err(conflict(at, "is no longer there")),
        };
        match &file.before {
            Some(before) => self.transaction.put(at, before.apply(&now).ok_or_else(damaged)?)?,
            None => drop(self.to_remove.insert(at.clone())),
        }
        Ok(())
    }

    /// A folder that got other contents since stays, unless they would lose its settings.
    fn remove_folder(&mut self, at: Location) -> Result<()> {
        let names = self.transaction.list(&at)?;
        let (own, others): (Vec<&String>, Vec<&String>) =
            names.keys().partition(|name| self.to_remove.contains(&at.join(name)));
        match others.iter().find(|name| **name != ".DS_Store") {
            Some(other) if own.iter().any(|name| self.rules.is_settings(name)) => {
                return Err(conflict(&at.join(other), "was added since, in a folder that would be removed"));
            }
            None if self.transaction.kind(&at)? == Some(Kind::Folder) => {
                for name in own {
                    self.to_remove.remove(&at.join(name));
                }
                self.to_remove.insert(at);
            }
            _ => {}
        }
        Ok(())
    }

    fn move_back(&mut self, from: &Location, to: &Location) -> Result<()> {
        self.remove_what_is_in(from);
        self.remove_what_is_in(to);
        self.require_parent(to)?;
        self.transaction.rename(from, to).map_err(|error| match error.code() {
            Code::AlreadyExists => conflict(to, "is in use again"),
            Code::NotFound => conflict(from, "is no longer there"),
            _ => error,
        })
    }

    fn restore_tree(&mut self, top: &Location, entries: &[Entry]) -> Result<()> {
        self.remove_what_is_in(top);
        self.require_parent(top)?;
        if self.transaction.kind(top)?.is_some() {
            return Err(conflict(top, "is in use again"));
        }
        for Entry { path, contents, private } in entries {
            let at = top.join(path);
            match contents.as_ref().map(|contents| contents.apply(&[]).ok_or_else(damaged)).transpose()? {
                None => self.transaction.create_folder(&at)?,
                Some(bytes) if *private => self.transaction.put_private(&at, bytes)?,
                Some(bytes) => self.transaction.put(&at, bytes)?,
            }
        }
        Ok(())
    }

    fn remove_what_is_in(&mut self, place: &Location) {
        for at in self.to_remove.extract_if(.., |at| at.below(place).is_some()) {
            self.transaction.trash(&at);
        }
    }

    /// Making it again would bring back a folder that somebody moved or deleted, without its settings.
    fn require_parent(&self, at: &Location) -> Result<()> {
        match at.parent() {
            Some(parent) if self.transaction.kind(&parent)? != Some(Kind::Folder) => {
                Err(conflict(&parent, "is no longer there"))
            }
            _ => Ok(()),
        }
    }
}

impl Place {
    fn of(at: &Location, folders: &[Location]) -> Result<Self> {
        let holders =
            folders.iter().enumerate().filter_map(|(index, folder)| Some(Self(index, at.below(folder)?)));
        holders.min_by_key(|place| place.1.as_str().len()).ok_or_else(|| outside_the_locks(at))
    }

    fn locate(&self, folders: &[Location]) -> Result<Location> {
        Ok(folders.get(self.0).ok_or_else(damaged)?.join(&self.1))
    }
}

fn conflict(at: &Location, what: &str) -> Error {
    Error::new(
        Code::RevisionConflict,
        format!("{at} {what}, so nothing was changed."),
        "Somebody else changed it. Read it, and edit it as it is now.",
    )
    .with("path", at.to_string())
}

pub(crate) fn damaged() -> Error {
    Error::new(
        Code::ParseError,
        "Its record is damaged.",
        "Nothing was changed. Edit the files back instead.",
    )
}
