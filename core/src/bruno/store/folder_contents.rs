//! What goes along when a folder is moved or deleted, besides the items that its revision covers.

use std::cell::RefCell;

use super::{Collection, Reader, Store, names};
use crate::bruno::model::Format;
use crate::ports::storage::{Kind, Limit, Visit};
use crate::text::listing::some_of;
use crate::write::refuse_long_path;
use crate::{Code, Error, Location, RelPath, Result};

/// How many paths a message names.
const MOST_NAMED: usize = 5;

/// The things below one folder that a move or a delete has to mind.
#[derive(Default)]
pub(crate) struct FolderContents {
    /// The other collections, which have registrations and secrets of their own.
    pub(crate) collections: Vec<Location>,
    /// The links that lead out of the folder.
    outward_links: Vec<RelPath>,
    /// What is no file of the collection, or a folder that Bruno never looks into.
    foreign_files: Vec<RelPath>,
    longest_path: RelPath,
}

impl Store {
    /// Looks through the `folder` of `collection`, ignored and hidden parts included.
    pub(crate) fn folder_contents(
        &self,
        collection: &Collection,
        folder: &RelPath,
    ) -> Result<FolderContents> {
        let (storage, top) = (&*self.ports.storage, collection.at(folder));
        let longest_path = RefCell::new(RelPath::default());
        let visit = |path: &RelPath, kind| {
            if path.as_str().len() > longest_path.borrow().as_str().len() {
                longest_path.replace(path.clone());
            }
            match kind {
                Kind::Folder if !names::is_never_entered(path.name()) => Visit::Enter,
                Kind::File if is_marker(path) => Visit::List,
                Kind::File if collection.kind_of(&folder.join(path)).is_some() => Visit::Skip,
                _ => Visit::List,
            }
        };
        let mut entries = storage.scan(&top, Limit::NONE, &visit)?;
        entries.sort_by_cached_key(|entry| (entry.path.parts().count(), entry.path.clone()));
        let mut contents = FolderContents { longest_path: longest_path.take(), ..FolderContents::default() };
        for entry in entries {
            let path = entry.path;
            match entry.metadata.kind {
                Kind::Folder if !names::is_never_entered(path.name()) => {}
                Kind::Folder | Kind::Special => contents.foreign_files.push(path),
                _ if is_marker(&path) => {
                    let owner = top.join(path.parent().unwrap_or_default());
                    if owner != collection.location && !contents.collections.contains(&owner) {
                        contents.collections.push(owner);
                    }
                }
                Kind::File => contents.foreign_files.push(path),
                Kind::Link => {
                    let target = storage.canonicalize(&top.join(&path).absolute());
                    if target.is_ok_and(|target| !target.starts_with(top.absolute())) {
                        contents.outward_links.push(path);
                    }
                }
            }
        }
        if let Ok(snapshot) = self.folder_snapshot(collection, folder) {
            let mut by_content: Vec<RelPath> =
                snapshot.foreign_files().filter_map(|path| path.below(folder)).collect();
            by_content.sort();
            contents.foreign_files.extend(by_content);
        }
        Ok(contents)
    }
}

impl Reader<'_> {
    /// The contents of a folder that is about to leave, unless it holds a workspace or a collection.
    pub(crate) fn leaving_contents(&self, folder: &RelPath) -> Result<FolderContents> {
        self.store.refuse_to_take_a_workspace(&self.collection.at(folder))?;
        let Some(source) = self.source(folder) else { return Ok(FolderContents::default()) };
        let contents = self.store.folder_contents(&self.collection, &source)?;
        let Some(inner) = contents.collections.first() else { return Ok(contents) };
        Err(Error::new(
            Code::Refused,
            format!(
                "{} holds the collection {inner}, which its revision does not cover.",
                self.collection.at(folder)
            ),
            "Move that collection away with move_collection, or delete it with delete_collection, first.",
        ))
    }
}

impl FolderContents {
    /// Refuses a new place in which something would get a path that the system cannot name.
    pub(crate) fn check_fit(&self, destination: &Location) -> Result<()> {
        refuse_long_path(&destination.join(&self.longest_path))
    }

    /// For a folder that gets another parent.
    pub(crate) fn move_warning(&self) -> Option<String> {
        let links = named(&self.outward_links)?;
        Some(format!("These links lead out of the moved folder, and break if they are relative: {links}."))
    }

    pub(crate) fn delete_warning(&self) -> Option<String> {
        let foreign_files = named(&self.foreign_files)?;
        Some(format!("These are no Bruno files, and go to the trash with the folder: {foreign_files}."))
    }
}

fn is_marker(path: &RelPath) -> bool {
    Format::of_marker(path.name()).is_some()
}

fn named(paths: &[RelPath]) -> Option<String> {
    if paths.is_empty() { None } else { Some(some_of(paths.iter().map(RelPath::to_string), MOST_NAMED)) }
}
