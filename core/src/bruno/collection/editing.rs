//! A collection as a plan sees it: the disk, with the changes asked for so far.

use std::sync::Arc;

use super::{Collection, ENVIRONMENTS, Item, format_of, index, names, order, stem};
use crate::bruno::Bruno;
use crate::bruno::format::FileKind;
use crate::ports::storage::{Fault, Kind};
use crate::revision::Revision;
use crate::text::lines::clip;
use crate::write::Transaction;
use crate::{Code, Error, RelPath, Result, nearest};

/// What a plan works with. All paths are relative to the collection.
pub(crate) struct Editing<'a, 't> {
    pub(crate) bruno: &'a Bruno,
    pub(crate) collection: &'a Collection,
    pub(crate) transaction: &'a mut Transaction<'t>,
    pub(crate) warnings: Vec<String>,
    /// Texts that the diff must not show, each with what it shows instead.
    pub(super) stand_ins: Vec<(String, String)>,
}

/// The thing that a call is about. With the root as its path, a folder is the collection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    /// A request or an environment.
    File(RelPath),
    /// A folder with all that is in it.
    Folder(RelPath),
    /// A folder's own settings, for which its `settingsRevision` will do as well as its revision.
    Settings(RelPath),
}

impl Subject {
    pub(crate) fn path(&self) -> &RelPath {
        let (Self::File(path) | Self::Folder(path) | Self::Settings(path)) = self;
        path
    }
}

/// A folder or request among those that share a parent.
#[derive(Clone, Debug)]
pub(crate) struct Sibling {
    pub(crate) path: RelPath,
    pub(crate) is_folder: bool,
    pub(crate) seq: Option<f64>,
}

impl Bruno {
    /// Lets a read use what [`Editing`] offers. It takes no lock and commits nothing.
    pub(crate) fn reading<T>(
        &self,
        collection: &Collection,
        read: impl FnOnce(&mut Editing<'_, '_>) -> Result<T>,
    ) -> Result<T> {
        read(&mut Editing::new(self, collection, &mut Transaction::new(&*self.ports.storage)))
    }
}

impl<'a, 't> Editing<'a, 't> {
    pub(crate) fn new(
        bruno: &'a Bruno,
        collection: &'a Collection,
        transaction: &'a mut Transaction<'t>,
    ) -> Self {
        Self { bruno, collection, transaction, warnings: Vec::new(), stand_ins: Vec::new() }
    }

    /// A file's bytes, within the size limit.
    pub(crate) fn read(&mut self, path: &RelPath) -> Result<Option<Arc<Vec<u8>>>> {
        self.transaction.read(&self.collection.at(path), self.bruno.settings.file_limit)
    }

    /// Gives a file verified contents, unless they are too large to be read again.
    pub(crate) fn put(&mut self, path: &RelPath, text: &str) -> Result<()> {
        let (at, limit) = (self.collection.at(path), self.bruno.settings.file_limit);
        if text.len() as u64 > limit.most {
            return Err(Fault::TooLarge { limit }.at(&at).into());
        }
        self.transaction.put(&at, text)
    }

    /// Makes the diff show `shown` for a file whose whole text is `text`.
    pub(crate) fn show_as(&mut self, text: &str, shown: String) {
        self.stand_ins.push((text.to_owned(), shown));
    }

    /// The path and bytes of the existing request that a caller named.
    pub(crate) fn request(&mut self, text: &str) -> Result<(RelPath, Arc<Vec<u8>>)> {
        let path = self.item_path(text)?;
        if format_of(path.name()).is_none() && self.transaction.kind(&self.collection.at(&path))?.is_none() {
            return Err(self.not_found(&path, false));
        }
        let path = self.collection.request_path(text)?;
        match self.read(&path)? {
            Some(bytes) => Ok((path, bytes)),
            None => Err(self.not_found(&path, false)),
        }
    }

    /// The path of the existing folder that a caller named. `.` is the root.
    pub(crate) fn folder(&self, text: &str) -> Result<RelPath> {
        let path = self.item_path(text)?;
        match self.transaction.kind(&self.collection.at(&path))? {
            Some(Kind::Folder) => Ok(path),
            Some(_) => Err(Error::invalid(
                format!("{path} is a file, not a folder."),
                "Give a folder's relativePath, or use the tool for requests.",
            )),
            None => Err(self.not_found(&path, true)),
        }
    }

    /// The same for a tool that does not work on the root, which `collection_tool` is for.
    pub(crate) fn inner_folder(&self, text: &str, collection_tool: &str) -> Result<RelPath> {
        match self.folder(text)? {
            path if path.is_root() => Err(Error::invalid(
                "The path is that of the collection itself.",
                format!("Give a folder's relativePath, or use {collection_tool}."),
            )),
            path => Ok(path),
        }
    }

    /// Checks that nothing but `own` has the name of `path`, in any case, and warns if Desktop
    /// would hide it or its extension is doubled.
    pub(crate) fn claim(&mut self, path: &RelPath, own: Option<&RelPath>) -> Result<()> {
        let parent = path.parent().unwrap_or_default();
        let own = own.filter(|own| own.parent().as_ref() == Some(&parent)).map(RelPath::name);
        names::refuse_clash(path, self.transaction.list(&self.collection.at(&parent))?.keys(), own)?;
        if format_of(stem(path)).is_some() && format_of(path.name()).is_some() {
            self.warnings
                .push(format!("A name needs no extension. This one has one, so its file is {path}."));
        }
        let ignore = self.bruno.ignored(self.collection, None);
        if let Some(rule) = ignore.iter().find(|rule| !rule.is_root() && path.below(rule).is_some()) {
            self.warnings.push(format!(
                "The collection's ignore list has {rule}, so Bruno Desktop and list_items will not show {path}."
            ));
        }
        Ok(())
    }

    /// For what is about to get another parent. From there a link may lead to another file, or to none.
    pub(crate) fn refuse_link(&self, path: &RelPath) -> Result<()> {
        let names = self.transaction.list(&self.collection.at(path.parent().unwrap_or_default()))?;
        if names.get(path.name()) != Some(&Kind::Link) {
            return Ok(());
        }
        Err(Error::invalid(
            format!("{path} is a link, which could lead elsewhere from another folder."),
            "Move what it leads to, or ask the user to make the link anew.",
        ))
    }

    /// The folders and requests directly in `parent`, in the CLI's order.
    pub(crate) fn siblings(&mut self, parent: &RelPath) -> Result<Vec<Sibling>> {
        let ignore = self.bruno.ignored(self.collection, None);
        let (mut folders, mut requests) = (Vec::new(), Vec::new());
        for (name, kind) in self.transaction.list(&self.collection.at(parent))? {
            let (path, is_folder) = (parent.join(&name), kind == Kind::Folder);
            let (file, role, group) = match is_folder {
                true => (self.collection.settings_file(&path), FileKind::Folder, &mut folders),
                false => (path.clone(), FileKind::Request, &mut requests),
            };
            if self.collection.kind_of(&file) != Some(role)
                || names::is_never_entered(&name)
                || ignore.contains(&path)
            {
                continue;
            }
            // One that cannot be read still has a place, as it has in a listing.
            let bytes = self.read(&file).unwrap_or_else(|_| {
                self.warnings.push(format!("{file} cannot be read, so its place in the order is not known."));
                None
            });
            let seq =
                bytes.and_then(|bytes| index::summarize(self.collection.format, role, &bytes).ok()?.seq);
            group.push(Sibling { path, is_folder, seq });
        }
        order::requests(&mut requests, |sibling| (sibling.path.name(), sibling.seq));
        let mut siblings = order::folders(folders, |sibling| (sibling.path.name(), sibling.seq));
        siblings.append(&mut requests);
        Ok(siblings)
    }

    /// The `seq` that puts a new folder or request last in `parent`.
    pub(crate) fn next_seq(&mut self, parent: &RelPath) -> Result<u64> {
        let siblings = self.siblings(parent)?;
        let highest =
            siblings.iter().filter_map(|sibling| sibling.seq).map(|seq| u64::from(seq as u32)).max();
        Ok(highest.unwrap_or(0).max(siblings.len() as u64) + 1)
    }

    /// Refuses to go on unless `subject` was at the `expected` revision before this transaction.
    /// What the transaction itself created needs none; `expected` is then empty or ignored.
    pub(crate) fn check_revision(&mut self, subject: &Subject, expected: &str) -> Result<()> {
        let path = subject.path();
        let Some(source) = self.source(path) else {
            return Ok(());
        };
        let is_expected = |revision: Revision| revision.to_string().eq_ignore_ascii_case(expected.trim());
        let matches = match subject {
            Subject::File(_) => self.original_revision(path)?.is_some_and(is_expected),
            Subject::Settings(_) if is_expected(self.original_settings_revision(path)?) => true,
            _ => is_expected(self.bruno.folder_snapshot(self.collection, &source)?.revision),
        };
        match (matches, path.is_root()) {
            (true, _) => Ok(()),
            (false, true) => Err(revision_conflict("The collection", expected)),
            (false, false) => Err(revision_conflict(path, expected)),
        }
    }

    /// The `settingsRevision` that a folder, or at the root the collection, had before this transaction.
    pub(crate) fn original_settings_revision(&mut self, folder: &RelPath) -> Result<Revision> {
        let files = self.collection.settings_files(folder);
        Ok(settings_revision(
            files.iter().map(|file| self.original_revision(file)).collect::<Result<Vec<_>>>()?,
        ))
    }

    /// Where something was before this transaction; `None` if the transaction makes it.
    pub(crate) fn source(&self, path: &RelPath) -> Option<RelPath> {
        self.transaction.source(&self.collection.at(path))?.below(&self.collection.location)
    }

    pub(super) fn original_revision(&mut self, file: &RelPath) -> Result<Option<Revision>> {
        let bytes = self.transaction.original(&self.collection.at(file), self.bruno.settings.file_limit)?;
        Ok(bytes.map(|bytes| Revision::of(&*bytes)))
    }

    /// A caller's path, unless it is reserved. A name that only resembles a reserved one, such as
    /// `Collection.bru`, is never given to a new item, but one that is on the disk can be used.
    fn item_path(&self, text: &str) -> Result<RelPath> {
        let path = self.collection.folder_path(text)?;
        if let Err(error) = names::refuse_reserved_path(&path) {
            let mut folder = self.collection.location.clone();
            for part in path.parts() {
                if !self.transaction.list(&folder).is_ok_and(|names| names.contains_key(part)) {
                    return Err(error);
                }
                folder = folder.join(part);
            }
        }
        self.refuse_inner_environments(&path)?;
        self.refuse_link_to_reserved(&path).map(|()| path)
    }

    /// The environments of a collection that lies in this one would pass for requests.
    fn refuse_inner_environments(&self, path: &RelPath) -> Result<()> {
        let folders = std::iter::successors(Some(path.clone()), RelPath::parent);
        for owner in folders.filter(|it| it.name() == ENVIRONMENTS).filter_map(|it| it.parent()) {
            if let Some(inner) = Collection::detect(&*self.bruno.ports.storage, &self.collection.at(owner))? {
                return Err(Error::new(
                    Code::ReservedName,
                    format!("{path} is among the environments of the collection {}.", inner.location),
                    "Use the tools for environments, with that collection as collectionRoot.",
                ));
            }
        }
        Ok(())
    }

    /// A link must not make an item of what could not be named as one, such as `.env`.
    fn refuse_link_to_reserved(&self, path: &RelPath) -> Result<()> {
        let at = self.collection.at(path);
        let real = self.bruno.confine(at.absolute())?;
        if real == at {
            return Ok(());
        }
        let target = real.below(&self.collection.location).unwrap_or_else(|| real.path().clone());
        names::refuse_reserved_path(&target).map_err(|error| error.within(format!("{path} is behind a link")))
    }

    /// Names the nearest paths, and those of items whose display name was given instead.
    fn not_found(&self, path: &RelPath, is_folder: bool) -> Error {
        let snapshot = self.bruno.snapshot(self.collection).ok();
        let items = snapshot.iter().flat_map(|snapshot| &snapshot.items);
        let items: Vec<_> = items.filter(|item| matches!(item, Item::Folder(_)) == is_folder).collect();
        let wanted = names::fold(if format_of(path.name()).is_some() { stem(path) } else { path.name() });
        let is_called_so = |item: &Item| {
            let shown = item.file().and_then(|file| file.summary.as_ref().ok());
            names::fold(stem(item.path())) == wanted
                || shown.is_some_and(|shown| names::fold(&shown.name) == wanted)
        };
        let mut near: Vec<_> =
            items.iter().filter(|item| is_called_so(item)).take(3).map(|item| item.path().as_str()).collect();
        if near.is_empty() {
            near = nearest(path.as_str(), items.iter().map(|item| item.path().as_str()), 3);
        }
        let hint = match near.as_slice() {
            [] => "Call list_items to see what there is.".to_owned(),
            near => format!("Did you mean \"{}\"? list_items shows all paths.", near.join("\" or \"")),
        };
        let noun = if is_folder { "folder" } else { "request" };
        let message =
            format!("There is no {noun} {} in {}.", clip(path.as_str(), 500), self.collection.location);
        Error::new(Code::NotFound, message, hint)
    }
}

/// The `settingsRevision` for the revisions of a folder's settings files, where they exist.
pub(super) fn settings_revision(files: impl IntoIterator<Item = Option<Revision>>) -> Revision {
    let files: Vec<_> = files.into_iter().collect();
    Revision::of_parts(files.iter().map(|revision| revision.as_ref().map_or(&[][..], Revision::as_ref)))
}

/// Refuses to delete `what` without `confirm`. A dry run deletes nothing, and so needs none.
pub(crate) fn require_confirmation(
    confirm: Option<bool>,
    dry_run: bool,
    what: impl std::fmt::Display,
) -> Result<()> {
    if dry_run || confirm == Some(true) {
        return Ok(());
    }
    Err(Error::new(
        Code::ConfirmationRequired,
        format!("Deleting {what} needs confirm: true."),
        "If the user wants it deleted, repeat the call with confirm: true.",
    ))
}

/// The refusal of a change to `what`, whose revision is not the `expected` one. It leaves out the
/// current revision, so that the caller has to look at what changed.
fn revision_conflict(what: impl std::fmt::Display, expected: &str) -> Error {
    let expected = expected.trim();
    if expected.is_empty() {
        return Error::invalid(
            format!("{what} exists already, so changing it needs its expectedRevision."),
            "Read it, and pass the revision from that reply.",
        );
    }
    if expected.len() != 64 || !expected.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Error::invalid(
            format!("expectedRevision must be 64 hex digits, but is {:?}.", clip(expected, 80)),
            "Pass the revision from the latest read or change of the same thing, unchanged.",
        );
    }
    Error::new(
        Code::RevisionConflict,
        format!("{what} is not at the expected revision, so nothing was changed."),
        "It was changed since you read it, or the revision is of something else. Read it again and retry with its revision.",
    )
}
