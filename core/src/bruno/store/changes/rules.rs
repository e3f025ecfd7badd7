//! What undoing has to know of Bruno's files.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::bruno::model::{Format, prune};
use crate::bruno::settings::Toolset;
use crate::bruno::store::workspaces::WORKSPACE_FILE;
use crate::bruno::store::{Collection, ENVIRONMENTS, Store, format_of, names};
use crate::ports::storage::Kind;
use crate::revision::Revision;
use crate::write::inverse::Rules;
use crate::write::{Put, Transaction, Written};
use crate::{Location, RelPath, Result};

impl Rules for Store {
    /// It covers the files that Bruno reads. What else is in a folder moves back with it unharmed.
    fn fingerprint(&self, transaction: &Transaction<'_>, top: &Location) -> Result<Revision> {
        let (mut parts, mut pending) = (Vec::new(), vec![(RelPath::default(), transaction.kind(top).ok())]);
        while let Some((path, kind)) = pending.pop() {
            let (at, name) = (top.join(&path), path.name());
            match kind.flatten() {
                Some(Kind::Folder) if !names::is_never_entered(name) => {
                    let names = transaction.list(&at).unwrap_or_default();
                    pending.extend(names.iter().map(|(name, kind)| (path.join(name), Some(Some(*kind)))));
                }
                Some(Kind::File)
                    if path.is_root() || format_of(name).or(Format::of_marker(name)).is_some() =>
                {
                    // A file that cannot be read must not keep its folder's move from being undone.
                    let bytes = transaction.read(&at, self.settings.file_limit).ok().flatten();
                    parts.extend([Revision::of(path.as_str()), Revision::of(&*bytes.unwrap_or_default())]);
                }
                _ => {}
            }
        }
        Ok(Revision::of_parts(parts))
    }

    fn is_settings(&self, name: &str) -> bool {
        [Format::Bru, Format::Yml]
            .iter()
            .any(|format| [format.folder_file(), format.marker_file()].contains(&name))
    }
}

/// The toolsets of the files and folders that a change to `collection` touched in its `folders`.
pub(super) fn toolsets<T>(
    collection: &Collection,
    folders: &[Location],
    written: &Written<T>,
) -> BTreeSet<Toolset> {
    let toolset_of = |at: &Location| {
        let innermost =
            folders.iter().filter_map(|folder| at.below(folder)).min_by_key(|path| path.as_str().len());
        match innermost.unwrap_or_default() {
            path if path.parts().next() == Some(ENVIRONMENTS) => Toolset::Environments,
            path if path.is_root() || is_own_file(path.as_str()) => Toolset::Collections,
            _ => Toolset::Requests,
        }
    };
    let mut toolsets = BTreeSet::new();
    for (at, put) in written.files() {
        toolsets.insert(match toolset_of(at) {
            Toolset::Collections if changes_only_variables(collection, at, put) => Toolset::Environments,
            toolset => toolset,
        });
    }
    toolsets.extend(written.moves().map(|(_, to)| to).chain(written.trashed()).map(toolset_of));
    toolsets
}

fn is_own_file(path: &str) -> bool {
    Format::of_marker(path).is_some()
        || [Format::Bru.collection_file(), WORKSPACE_FILE, ".gitignore"].contains(&path)
}

/// The tools for variables write those of a collection too.
fn changes_only_variables(collection: &Collection, at: &Location, put: &Put) -> bool {
    let path = collection.settings_file(&RelPath::default());
    let without_variables = |bytes: &[u8]| {
        let mut model = collection.parse(&path, bytes).ok()?.model().clone();
        model.pointer_mut("/request/vars").map(Value::take);
        // A file that gets its first shared setting reads as having this mode too.
        model.pointer_mut("/request/auth/mode").filter(|mode| **mode == "none").map(Value::take);
        prune(&mut model);
        Some(model)
    };
    *at == collection.at(&path)
        && without_variables(put.after())
            .is_some_and(|after| Some(after) == without_variables(put.before().unwrap_or_default()))
}
