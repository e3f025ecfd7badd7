//! What goes along when a folder is moved or deleted, besides the items that its revision covers.

use crate::bruno::Bruno;
use crate::bruno::collection::{Collection, Editing, names};
use crate::bruno::format::Format;
use crate::ports::storage::{Kind, Limit, Visit};
use crate::text::listing::some_of;
use crate::{Code, Error, Location, RelPath, Result};

/// How many paths a message names.
const MOST_NAMED: usize = 5;

/// The things below one folder that a move or a delete has to mind.
#[derive(Default)]
pub(super) struct Luggage {
    /// The other collections, which have registrations and secrets of their own.
    pub(super) collections: Vec<Location>,
    /// The links that lead out of the folder.
    outward_links: Vec<RelPath>,
    /// What is no file of the collection, or a folder that Bruno never looks into.
    strangers: Vec<RelPath>,
}

impl Bruno {
    /// Looks through the `folder` of `collection`, ignored and hidden parts included.
    pub(super) fn luggage(&self, collection: &Collection, folder: &RelPath) -> Result<Luggage> {
        let (storage, top) = (&*self.ports.storage, collection.at(folder));
        let visit = |path: &RelPath, kind| match kind {
            Kind::Folder if !names::is_never_entered(path.name()) => Visit::Enter,
            Kind::File if is_marker(path) => Visit::List,
            Kind::File if collection.kind_of(&folder.join(path)).is_some() => Visit::Skip,
            _ => Visit::List,
        };
        let mut entries = storage.scan(&top, Limit::NONE, &visit)?;
        entries.sort_by_cached_key(|entry| (entry.path.parts().count(), entry.path.clone()));
        let mut luggage = Luggage::default();
        for entry in entries {
            let path = entry.path;
            match entry.metadata.kind {
                Kind::Folder if !names::is_never_entered(path.name()) => {}
                Kind::Folder | Kind::Special => luggage.strangers.push(path),
                _ if is_marker(&path) => {
                    let owner = top.join(path.parent().unwrap_or_default());
                    if owner != collection.location && !luggage.collections.contains(&owner) {
                        luggage.collections.push(owner);
                    }
                }
                Kind::File => luggage.strangers.push(path),
                Kind::Link => {
                    let target = storage.canonicalize(&top.join(&path).absolute());
                    if target.is_ok_and(|target| !target.starts_with(top.absolute())) {
                        luggage.outward_links.push(path);
                    }
                }
            }
        }
        Ok(luggage)
    }

    /// The settings name a workspace by its path, and no call can change those.
    pub(super) fn refuse_to_take_a_workspace(&self, place: &Location) -> Result<()> {
        let Some(taken) = self.workspaces().into_iter().find(|it| it.file.below(place).is_some()) else {
            return Ok(());
        };
        let message = format!("The workspace {} would go with {place}, and be lost.", taken.file);
        Err(Error::new(Code::Refused, message, "Ask the user to do this themselves."))
    }
}

impl Editing<'_, '_> {
    /// The luggage of a folder that is about to leave, unless it holds a workspace or a collection.
    pub(super) fn pack(&self, folder: &RelPath) -> Result<Luggage> {
        self.bruno.refuse_to_take_a_workspace(&self.collection.at(folder))?;
        let Some(source) = self.source(folder) else { return Ok(Luggage::default()) };
        let luggage = self.bruno.luggage(self.collection, &source)?;
        let Some(inner) = luggage.collections.first() else { return Ok(luggage) };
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

impl Luggage {
    /// For a folder that gets another parent.
    pub(super) fn move_warning(&self) -> Option<String> {
        let links = named(&self.outward_links)?;
        Some(format!("These links lead out of the moved folder, and break if they are relative: {links}."))
    }

    pub(super) fn delete_warning(&self) -> Option<String> {
        let strangers = named(&self.strangers)?;
        Some(format!("These are no Bruno files, and go to the trash with the folder: {strangers}."))
    }
}

fn is_marker(path: &RelPath) -> bool {
    Format::of_marker(path.name()).is_some()
}

fn named(paths: &[RelPath]) -> Option<String> {
    (!paths.is_empty()).then(|| some_of(paths.iter().map(RelPath::to_string), MOST_NAMED))
}
