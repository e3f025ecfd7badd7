//! Planning: a view of the disk as it will be once the plan so far is carried out.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::ports::storage::{Fault, Kind, Limit, Storage, Visit};
use crate::{Location, Result};

/// A file's contents, shared between the plan and its readers.
pub(crate) type Bytes = Arc<Vec<u8>>;

/// Collects changes without making any. Reads see the changes asked for so far, so several use
/// cases can build one plan.
pub(crate) struct Transaction<'a> {
    storage: &'a dyn Storage,
    plan: Plan,
}

/// Changes in the order of their commit: `keepsakes`, `steps`, `puts`, `trash`.
#[derive(Default)]
pub(super) struct Plan {
    /// Every file that was read, by its place before the plan, to look at again before the commit.
    pub(super) seen: BTreeMap<Location, Option<Bytes>>,
    /// Copies for the trash, with their file names.
    pub(super) keepsakes: Vec<(String, Bytes)>,
    pub(super) steps: Vec<Step>,
    /// New contents, by their place after all steps.
    pub(super) puts: BTreeMap<Location, Put>,
    /// There is one at most and it comes last, because it alone cannot be undone.
    pub(super) trash: Option<Location>,
}

/// A change to the tree of names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Step {
    CreateFolder { at: Location },
    Rename { from: Location, to: Location },
}

impl Step {
    /// The folders whose names it changes.
    pub(super) fn parents(&self) -> impl Iterator<Item = Location> {
        self.places().filter_map(Location::parent)
    }

    fn places(&self) -> impl Iterator<Item = &Location> {
        match self {
            Self::CreateFolder { at } => [Some(at), None],
            Self::Rename { from, to } => [Some(from), Some(to)],
        }
        .into_iter()
        .flatten()
    }
}

/// New contents for one file.
pub(crate) struct Put {
    /// Where the file is now and what it holds, unless it is new.
    pub(super) replaces: Option<(Location, Bytes)>,
    pub(super) after: Bytes,
    pub(super) private: bool,
}

impl Put {
    pub(crate) fn before(&self) -> Option<&[u8]> {
        self.replaces.as_ref().map(|(_, bytes)| bytes.as_slice())
    }

    pub(crate) fn after(&self) -> &[u8] {
        &self.after
    }
}

/// Where the thing that will be at some location is now.
enum Origin {
    Disk(Location),
    NewFolder,
    Nowhere,
}

impl<'a> Transaction<'a> {
    /// A transaction that no session commits is simply a consistent way to read.
    pub(crate) fn new(storage: &'a dyn Storage) -> Self {
        Self { storage, plan: Plan::default() }
    }

    /// A file's contents. The plan starts over if they change before it is committed.
    pub(crate) fn read(&mut self, at: &Location, limit: Limit) -> Result<Option<Bytes>> {
        if let Some(put) = self.plan.puts.get(at) {
            return Ok(Some(put.after.clone()));
        }
        Ok(self.read_from_disk(at, limit)?.map(|(_, bytes)| bytes))
    }

    /// What the file that will be at `at` held before this plan.
    pub(crate) fn original(&mut self, at: &Location, limit: Limit) -> Result<Option<Bytes>> {
        let replaces = match self.plan.puts.get(at) {
            Some(put) => put.replaces.clone(),
            None => self.read_from_disk(at, limit)?,
        };
        Ok(replaces.map(|(_, bytes)| bytes))
    }

    /// Where the thing that will be at `at` was before this plan; `None` if the plan makes it.
    pub(crate) fn source(&self, at: &Location) -> Option<Location> {
        match (self.plan.puts.get(at), self.origin(at)) {
            (Some(put), _) => put.replaces.as_ref().map(|(source, _)| source.clone()),
            (None, Origin::Disk(source)) => Some(source),
            (None, Origin::NewFolder | Origin::Nowhere) => None,
        }
    }

    /// What is at a location, if anything.
    pub(crate) fn kind(&self, at: &Location) -> Result<Option<Kind>> {
        if self.plan.puts.contains_key(at) {
            return Ok(Some(Kind::File));
        }
        Ok(match self.origin(at) {
            Origin::Disk(source) => self.storage.metadata(&source)?.map(|metadata| metadata.kind),
            Origin::NewFolder => Some(Kind::Folder),
            Origin::Nowhere => None,
        })
    }

    /// The names directly in `folder`; none if it does not exist.
    pub(crate) fn list(&self, folder: &Location) -> Result<BTreeMap<String, Kind>> {
        let mut names = BTreeMap::new();
        if let Origin::Disk(source) = self.origin(folder) {
            match self.storage.scan(&source, Limit::NONE, &|_, _| Visit::List) {
                Ok(entries) => {
                    names.extend(entries.iter().map(|e| (e.path.name().to_owned(), e.metadata.kind)))
                }
                Err(error) if error.fault == Fault::NotFound => {}
                Err(error) => return Err(error.into()),
            }
        }
        for at in
            self.plan.steps.iter().flat_map(Step::places).chain(self.plan.puts.keys()).chain(&self.plan.trash)
        {
            if at.parent().as_ref() == Some(folder) {
                let name = at.path().name().to_owned();
                match self.kind(at)? {
                    Some(kind) => names.insert(name, kind),
                    None => names.remove(&name),
                };
            }
        }
        Ok(names)
    }

    /// Gives a file these contents, creating it and its folders if need be. The contents must have
    /// been verified by their editor. If they are what the file holds already, nothing is written.
    pub(crate) fn put(&mut self, at: &Location, contents: impl Into<Vec<u8>>) -> Result<()> {
        self.put_with(at, contents.into(), false)
    }

    /// As [`Transaction::put`], but a new file is for its owner alone.
    pub(crate) fn put_private(&mut self, at: &Location, contents: impl Into<Vec<u8>>) -> Result<()> {
        self.put_with(at, contents.into(), true)
    }

    /// Creates a folder and those above it, where they are missing.
    pub(crate) fn create_folder(&mut self, at: &Location) -> Result<()> {
        match self.kind(at)? {
            Some(Kind::Folder) => Ok(()),
            Some(_) => Err(Fault::NotAFolder.at(at).into()),
            None => {
                self.create_parent(at)?;
                self.plan.steps.push(Step::CreateFolder { at: at.clone() });
                Ok(())
            }
        }
    }

    /// Moves a file or folder in one rename. Nothing is ever overwritten.
    pub(crate) fn rename(&mut self, from: &Location, to: &Location) -> Result<()> {
        if from == to {
            return Ok(());
        }
        if self.kind(from)?.is_none() {
            return Err(Fault::NotFound.at(from).into());
        }
        if !differ_in_case_only(from, to) && self.kind(to)?.is_some() {
            return Err(Fault::AlreadyExists.at(to).into());
        }
        self.create_parent(to)?;
        let is_new_file = self.plan.puts.get(from).is_some_and(|put| put.replaces.is_none());
        if !is_new_file {
            self.plan.steps.push(Step::Rename { from: from.clone(), to: to.clone() });
        }
        self.plan.puts = std::mem::take(&mut self.plan.puts)
            .into_iter()
            .map(|(at, put)| (at.below(from).map_or(at, |rest| to.join(rest)), put))
            .collect();
        Ok(())
    }

    /// Sends a file or folder to the trash, once all else has succeeded. A plan has one such step.
    pub(crate) fn trash(&mut self, at: &Location) {
        debug_assert!(self.plan.trash.is_none());
        self.plan.trash = Some(at.clone());
    }

    /// Sends a copy of a file, as it was before this plan, to the trash before anything changes.
    pub(crate) fn trash_copy(&mut self, at: &Location) -> Result<()> {
        let bytes = self.original(at, Limit::NONE)?.ok_or_else(|| Fault::NotFound.at(at))?;
        self.plan.keepsakes.push((at.path().name().to_owned(), bytes));
        Ok(())
    }

    pub(super) fn finish(mut self) -> Plan {
        self.plan.puts.retain(|_, put| put.before() != Some(put.after()));
        self.plan
    }

    fn put_with(&mut self, at: &Location, contents: Vec<u8>, private: bool) -> Result<()> {
        let replaces = match self.plan.puts.remove(at) {
            Some(earlier) => earlier.replaces,
            None => self.read_from_disk(at, Limit::NONE)?,
        };
        if replaces.is_none() {
            self.create_parent(at)?;
        }
        self.plan.puts.insert(at.clone(), Put { replaces, after: Arc::new(contents), private });
        Ok(())
    }

    fn create_parent(&mut self, at: &Location) -> Result<()> {
        at.parent().map_or(Ok(()), |parent| self.create_folder(&parent))
    }

    fn read_from_disk(&mut self, at: &Location, limit: Limit) -> Result<Option<(Location, Bytes)>> {
        let source = match self.origin(at) {
            Origin::Disk(source) => source,
            Origin::NewFolder => return Err(Fault::NotAFile.at(at).into()),
            Origin::Nowhere => return Ok(None),
        };
        if !self.plan.seen.contains_key(&source) {
            let bytes = self.storage.read(&source, limit)?.map(|contents| Arc::new(contents.bytes));
            self.plan.seen.insert(source.clone(), bytes);
        }
        Ok(self.plan.seen[&source].clone().map(|bytes| (source, bytes)))
    }

    /// Follows a location back through the steps.
    fn origin(&self, at: &Location) -> Origin {
        if self.plan.trash.as_ref().is_some_and(|trashed| at.below(trashed).is_some()) {
            return Origin::Nowhere;
        }
        let mut at = at.clone();
        for step in self.plan.steps.iter().rev() {
            match step {
                Step::CreateFolder { at: folder } if at == *folder => return Origin::NewFolder,
                Step::CreateFolder { at: folder } if at.below(folder).is_some() => return Origin::Nowhere,
                Step::CreateFolder { .. } => {}
                Step::Rename { from, to } => match at.below(to) {
                    Some(rest) => at = from.join(rest),
                    None if at.below(from).is_some() => return Origin::Nowhere,
                    None => {}
                },
            }
        }
        Origin::Disk(at)
    }
}

/// On a filesystem that ignores case, such a move finds its own source in the way.
fn differ_in_case_only(from: &Location, to: &Location) -> bool {
    from.to_string().to_lowercase() == to.to_string().to_lowercase()
}
