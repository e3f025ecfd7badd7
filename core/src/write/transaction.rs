//! Planning: a view of the disk as it will be once the plan so far is carried out.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::plan::{Action, Bytes, Plan, Put, Step, destination};
use crate::ports::storage::{Fault, Kind, Limit, Storage, Visit};
use crate::{Location, Result};

/// The names directly in a folder.
pub(crate) type Listing = Rc<BTreeMap<String, Kind>>;

/// Collects changes without making any. Reads see the changes asked for so far, so several use
/// cases can build one plan. A clone is another handle to the same plan.
#[derive(Clone)]
pub(crate) struct Transaction<'a> {
    pub(super) storage: &'a dyn Storage,
    plan: Rc<RefCell<Plan>>,
    /// The folders that were listed, kept up to date, so that many changes to one cost one scan.
    listings: Rc<RefCell<HashMap<Location, Listing>>>,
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
        Self { storage, plan: Rc::default(), listings: Rc::default() }
    }

    /// A file's contents. The plan starts over if they change before it is committed.
    pub(crate) fn read(&self, at: &Location, limit: Limit) -> Result<Option<Bytes>> {
        match self.planned(at) {
            Some(bytes) => Ok(Some(bytes)),
            None => Ok(self.read_from_disk(at, limit)?.map(|(_, bytes)| bytes)),
        }
    }

    /// Takes the place of [`Transaction::read`] where the caller has just read the file itself, before
    /// the plan changed anything.
    pub(crate) fn depend_on(&self, at: &Location, contents: Option<Bytes>) {
        self.plan.borrow_mut().seen.insert(at.clone(), contents);
    }

    /// The contents that the plan gives a file, if it gives it any.
    pub(crate) fn planned(&self, at: &Location) -> Option<Bytes> {
        Some(self.plan.borrow().puts.get(at)?.after.clone())
    }

    /// The files that the plan creates.
    pub(crate) fn new_files(&self) -> Vec<Location> {
        let plan = self.plan.borrow();
        plan.puts.iter().filter(|(_, put)| put.replaces.is_none()).map(|(at, _)| at.clone()).collect()
    }

    /// Hands `take` each file that the plan gives new contents.
    pub(crate) fn for_each_put(&self, mut take: impl FnMut(&Location, &Put)) {
        for (at, put) in &self.plan.borrow().puts {
            take(at, put);
        }
    }

    /// What the file that will be at `at` held before this plan.
    pub(crate) fn original(&self, at: &Location, limit: Limit) -> Result<Option<Bytes>> {
        Ok(self.replaced(at, limit)?.map(|(_, bytes)| bytes))
    }

    /// Where the thing that will be at `at` was before this plan; `None` if the plan makes it.
    pub(crate) fn source(&self, at: &Location) -> Option<Location> {
        match (self.plan.borrow().puts.get(at), self.origin(at)) {
            (Some(put), _) => put.replaces.as_ref().map(|(source, _)| source.clone()),
            (None, Origin::Disk(source)) => Some(source),
            (None, Origin::NewFolder | Origin::Nowhere) => None,
        }
    }

    /// Where the thing that is at `source` on the disk will be; `None` if it goes to the trash.
    pub(crate) fn destination(&self, source: &Location) -> Option<Location> {
        destination(&self.plan.borrow().actions, source)
    }

    /// The first thing that the plan sends to the trash.
    pub(crate) fn first_trashed(&self) -> Option<Location> {
        self.plan.borrow().trashed().next().cloned()
    }

    pub(super) fn actions(&self) -> Vec<Action> {
        self.plan.borrow().actions.clone()
    }

    /// What is at a location, if anything.
    pub(crate) fn kind(&self, at: &Location) -> Result<Option<Kind>> {
        if self.plan.borrow().puts.contains_key(at) {
            return Ok(Some(Kind::File));
        }
        Ok(match self.origin(at) {
            Origin::Disk(source) => self.storage.metadata(&source)?.map(|metadata| metadata.kind),
            Origin::NewFolder => Some(Kind::Folder),
            Origin::Nowhere => None,
        })
    }

    /// Whether the file that will be at `at` is on the disk, and is for its owner alone.
    pub(crate) fn is_private(&self, at: &Location) -> bool {
        self.source(at).is_some_and(|source| self.storage.is_private(&source))
    }

    /// The names directly in `folder`; none if it does not exist.
    pub(crate) fn list(&self, folder: &Location) -> Result<Listing> {
        if let Some(known) = self.listings.borrow().get(folder) {
            return Ok(known.clone());
        }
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
        let plan = self.plan.borrow();
        // A renamed folder takes along what the plan did in it under its earlier name.
        let has_renames = plan.steps().any(|step| matches!(step, Step::Rename { .. }));
        let stepped = plan.steps().flat_map(Step::places).chain(plan.trashed());
        let stepped =
            stepped.filter(|at| has_renames || at.below(folder).is_some()).map(|at| at.path().name());
        let put =
            plan.puts.keys().filter(|at| at.parent().as_ref() == Some(folder)).map(|at| at.path().name());
        for name in stepped.chain(put) {
            let at = folder.join(name);
            match self.source(&at) {
                Some(source) if source.parent() == self.source(folder) && source.path().name() == name => {}
                _ => match self.kind(&at)? {
                    Some(kind) => drop(names.insert(name.to_owned(), kind)),
                    None => drop(names.remove(name)),
                },
            }
        }
        let listing = Rc::new(names);
        self.listings.borrow_mut().insert(folder.clone(), listing.clone());
        Ok(listing)
    }

    /// Gives a file these contents, creating it and its folders if need be. The contents must have
    /// been verified by their editor. If they are what the file holds already, nothing is written.
    pub(crate) fn put(&self, at: &Location, contents: impl Into<Vec<u8>>) -> Result<()> {
        self.put_with(at, contents.into().into(), false)
    }

    /// As [`Transaction::put`], but a new file is for its owner alone.
    pub(crate) fn put_private(&self, at: &Location, contents: impl Into<Vec<u8>>) -> Result<()> {
        self.put_with(at, contents.into().into(), true)
    }

    /// As [`Transaction::put`], for contents that the caller keeps too.
    pub(crate) fn put_shared(&self, at: &Location, contents: Bytes) -> Result<()> {
        self.put_with(at, contents, false)
    }

    /// Creates a folder and those above it, where they are missing.
    pub(crate) fn create_folder(&self, at: &Location) -> Result<()> {
        match self.kind(at)? {
            Some(Kind::Folder) => Ok(()),
            Some(_) => Err(Fault::NotAFolder.at(at).into()),
            None => {
                self.create_parent(at)?;
                self.plan.borrow_mut().add(Action::Step(Step::CreateFolder { at: at.clone() }));
                self.add_to_listing(at, Kind::Folder);
                // Working that out later would take a look at every step of the plan.
                self.listings.borrow_mut().insert(at.clone(), Listing::default());
                Ok(())
            }
        }
    }

    /// Moves a file or folder in one rename. Nothing is ever overwritten.
    pub(crate) fn rename(&self, from: &Location, to: &Location) -> Result<()> {
        if from == to {
            return Ok(());
        }
        let kind = self.kind(from)?.ok_or_else(|| Fault::NotFound.at(from))?;
        if !differ_in_case_only(from, to) && self.kind(to)?.is_some() {
            return Err(Fault::AlreadyExists.at(to).into());
        }
        self.create_parent(to)?;
        let step = Step::Rename { from: from.clone(), to: to.clone() };
        let moved = self.vacate(from, Action::Step(step));
        let moved = moved.into_iter().filter_map(|(at, put)| Some((to.join(at.below(from)?), put)));
        self.plan.borrow_mut().puts.extend(moved);
        self.listings.borrow_mut().retain(|folder, _| folder.below(to).is_none());
        self.add_to_listing(to, kind);
        Ok(())
    }

    /// Sends a file or folder to the trash as it was before this plan changed any file in it.
    pub(crate) fn trash(&self, at: &Location) {
        self.vacate(at, Action::Trash(at.clone()));
    }

    /// Sends a copy of a file, as it was before this plan, to the trash before anything changes.
    pub(crate) fn back_up(&self, at: &Location) -> Result<()> {
        let bytes = self.original(at, Limit::NONE)?.ok_or_else(|| Fault::NotFound.at(at))?;
        self.plan.borrow_mut().backups.push((at.path().name().to_owned(), bytes));
        Ok(())
    }

    /// Names the file whose presence tells other programs which of two sets of files counts. It is written after
    /// all other new files, and removed before all other old ones.
    pub(crate) fn switch_with(&self, at: Location) {
        self.plan.borrow_mut().switch = Some(at);
    }

    pub(super) fn finish(self) -> Plan {
        let mut plan = self.plan.take();
        plan.puts.retain(|_, put| put.before() != Some(put.after()));
        plan
    }

    /// Plans an `action` that takes away what is at `at`, and returns the puts that were in it.
    fn vacate(&self, at: &Location, action: Action) -> Vec<(Location, Put)> {
        // Nothing lies in a file, so that thousands can go without a look at all else that is planned.
        let is_file = matches!(self.kind(at), Ok(Some(Kind::File)));
        let mut plan = self.plan.borrow_mut();
        let is_new_file = plan.puts.get(at).is_some_and(|put| put.replaces.is_none());
        if !is_new_file {
            plan.add(action);
        }
        let mut listings = self.listings.borrow_mut();
        if let Some(listing) = at.parent().and_then(|parent| listings.get_mut(&parent)) {
            Rc::make_mut(listing).remove(at.path().name());
        }
        if is_file {
            return Vec::from_iter(plan.puts.remove_entry(at));
        }
        listings.retain(|folder, _| folder.below(at).is_none());
        plan.puts.extract_if(.., |place, _| place.below(at).is_some()).collect()
    }

    fn add_to_listing(&self, at: &Location, kind: Kind) {
        let mut listings = self.listings.borrow_mut();
        if let Some(listing) = at.parent().and_then(|parent| listings.get_mut(&parent)) {
            Rc::make_mut(listing).insert(at.path().name().to_owned(), kind);
        }
    }

    fn put_with(&self, at: &Location, contents: Bytes, private: bool) -> Result<()> {
        let replaces = self.replaced(at, Limit::NONE)?;
        let private = private || self.plan.borrow().puts.get(at).is_some_and(|earlier| earlier.private);
        if replaces.is_none() {
            self.create_parent(at)?;
            self.add_to_listing(at, Kind::File);
        }
        self.plan.borrow_mut().puts.insert(at.clone(), Put { replaces, after: contents, private });
        Ok(())
    }

    /// Where the file that will be at `at` is on the disk, and what it holds there.
    fn replaced(&self, at: &Location, limit: Limit) -> Result<Option<(Location, Bytes)>> {
        let planned = self.plan.borrow().puts.get(at).map(|put| put.replaces.clone());
        planned.map_or_else(|| self.read_from_disk(at, limit), Ok)
    }

    fn create_parent(&self, at: &Location) -> Result<()> {
        at.parent().map_or(Ok(()), |parent| self.create_folder(&parent))
    }

    fn read_from_disk(&self, at: &Location, limit: Limit) -> Result<Option<(Location, Bytes)>> {
        let source = match self.origin(at) {
            Origin::Disk(source) => source,
            Origin::NewFolder => return Err(Fault::NotAFile.at(at).into()),
            Origin::Nowhere => return Ok(None),
        };
        let seen = &mut self.plan.borrow_mut().seen;
        if !seen.contains_key(&source) {
            let bytes = self.storage.read(&source, limit)?.map(|contents| contents.bytes.into());
            seen.insert(source.clone(), bytes);
        }
        Ok(seen[&source].clone().map(|bytes| (source, bytes)))
    }

    /// Follows a location back through the actions.
    fn origin(&self, at: &Location) -> Origin {
        let plan = self.plan.borrow();
        let (mut at, mut count) = (at.clone(), plan.actions.len());
        while let Some(index) = plan.last_action_over(&at, count) {
            match &plan.actions[index] {
                Action::Step(Step::CreateFolder { at: folder }) if at == *folder => return Origin::NewFolder,
                Action::Step(Step::Rename { from, to }) if let Some(rest) = at.below(to) => {
                    (at, count) = (from.join(rest), index);
                }
                _ => return Origin::Nowhere,
            }
        }
        Origin::Disk(at)
    }
}

/// On a filesystem that ignores case, such a move finds its own source in the way.
fn differ_in_case_only(from: &Location, to: &Location) -> bool {
    from.to_string().to_lowercase() == to.to_string().to_lowercase()
}
