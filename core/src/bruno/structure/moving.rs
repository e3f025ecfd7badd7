//! `move_folder` and `move_request`: moving, renaming and reordering within a collection.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::luggage::Luggage;
use super::mentions::Mention;
use crate::bruno::Bruno;
use crate::bruno::collection::{Editing, Sibling, Subject, names};
use crate::bruno::format::FileKind;
use crate::bruno::model::Document;
use crate::{Call, Code, Error, RelPath, Result};

/// The input of [`Bruno::move_folder`].
#[derive(Deserialize, JsonSchema)]
pub struct MoveFolder {
    #[serde(flatten)]
    arguments: Move,
}

/// The input of [`Bruno::move_request`].
#[derive(Deserialize, JsonSchema)]
pub struct MoveRequest {
    #[serde(flatten)]
    arguments: Move,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Move {
    collection_root: String,
    relative_path: String,
    expected_revision: String,
    /// Made if missing. "." is the root.
    destination_parent_path: Option<String>,
    /// New display name; the file name follows.
    name: Option<String>,
    /// 1 is first among its kind.
    #[schemars(range(min = 1))]
    position: Option<usize>,
    dry_run: Option<bool>,
}

impl Bruno {
    /// Moves, renames or reorders a folder.
    pub fn move_folder(&self, _: &Call, input: MoveFolder) -> Result<Value> {
        let collection = self.collection(&input.arguments.collection_root)?;
        self.mutate(&collection, input.arguments.dry_run.unwrap_or(false), |editing| input.plan(editing))
    }

    /// Moves, renames or reorders a request.
    pub fn move_request(&self, _: &Call, input: MoveRequest) -> Result<Value> {
        let collection = self.collection(&input.arguments.collection_root)?;
        self.mutate(&collection, input.arguments.dry_run.unwrap_or(false), |editing| input.plan(editing))
    }
}

impl MoveFolder {
    pub(in crate::bruno) fn plan(&self, editing: &mut Editing<'_, '_>) -> Result<Subject> {
        let from = editing.inner_folder(&self.arguments.relative_path, "move_collection")?;
        editing.check_revision(&Subject::Folder(from.clone()), &self.arguments.expected_revision)?;
        let Move { destination_parent_path, name, .. } = &self.arguments;
        // A new position alone takes nothing anywhere.
        let may_leave = destination_parent_path.is_some() || name.is_some();
        let luggage = if may_leave { editing.pack(&from)? } else { Luggage::default() };
        let to = self.arguments.plan(editing, &from, true)?;
        editing.warnings.extend(luggage.move_warning().filter(|_| to.parent() != from.parent()));
        Ok(Subject::Folder(to))
    }
}

impl MoveRequest {
    pub(in crate::bruno) fn plan(&self, editing: &mut Editing<'_, '_>) -> Result<Subject> {
        let (from, _) = editing.request(&self.arguments.relative_path)?;
        editing.check_revision(&Subject::File(from.clone()), &self.arguments.expected_revision)?;
        editing.bruno.refuse_to_take_a_workspace(&editing.collection.at(&from))?;
        self.arguments.plan(editing, &from, false).map(Subject::File)
    }
}

impl Move {
    /// Returns where the item ends up.
    fn plan(&self, editing: &mut Editing<'_, '_>, from: &RelPath, is_folder: bool) -> Result<RelPath> {
        let to = self.destination(editing, from, is_folder)?;
        let parent = to.parent().unwrap_or_default();
        let changes_parent = to.parent() != from.parent();
        let last =
            (changes_parent && self.position.is_none()).then(|| editing.next_seq(&parent)).transpose()?;
        if changes_parent {
            editing.refuse_link(from)?;
        }
        if changes_parent && is_folder {
            editing.refuse_link(&editing.collection.settings_file(from))?;
        }
        if to != *from {
            editing.claim(&to, Some(from))?;
            editing.transaction.rename(&editing.collection.at(from), &editing.collection.at(&to))?;
            for rule in editing.bruno.ignored(editing.collection, None) {
                if let Some(rest) = rule.below(from) {
                    editing.warnings.push(format!(
                        "The collection's ignore list has {rule}, which is now {}. Change it with update_collection.",
                        to.join(rest)
                    ));
                }
            }
        }

        let mut old_name = None;
        if self.name.is_some() || last.is_some() {
            match Header::open(editing, &to, is_folder) {
                Ok(header) => {
                    old_name = header.name().filter(|old| self.name.as_ref().is_some_and(|new| new != old));
                    // A directory without a settings file needs none to go by its own name.
                    let is_bare = header.document.is_none();
                    let name = self.name.as_deref().filter(|name| !is_bare || *name != to.name());
                    header.set(editing, name, last.filter(|_| !is_bare))?;
                }
                Err(error) if error.code() == Code::ParseError => editing.warnings.push(format!(
                    "The display name and seq of {to} were left as they are, because its file cannot be read."
                )),
                Err(error) => return Err(error),
            }
        }
        if let Some(position) = self.position {
            reorder(editing, &to, is_folder, position, changes_parent)?;
        }
        Mention { from, to: &to, is_folder, old_name: old_name.as_deref() }.warn(editing);
        Ok(to)
    }

    fn destination(&self, editing: &mut Editing<'_, '_>, from: &RelPath, is_folder: bool) -> Result<RelPath> {
        let parent = match &self.destination_parent_path {
            Some(text) => editing.ensure_folder(text)?,
            None if self.name.is_some() || self.position.is_some() => from.parent().unwrap_or_default(),
            None => {
                let hint = "Give destinationParentPath, name or position, or several of them.";
                return Err(Error::invalid(format!("The call does not say where {from} should go."), hint));
            }
        };
        if parent.below(from).is_some() {
            return Err(Error::invalid(
                format!("{from} cannot be moved into itself."),
                "Choose a folder outside it.",
            ));
        }
        match &self.name {
            Some(name) if is_folder => names::folder_path(&parent, name),
            Some(name) => names::request_path(&parent, name, editing.collection.format),
            None if is_folder && Some(&parent) != from.parent().as_ref() => {
                names::free_for_folder(parent.join(from.name()))
            }
            None => Ok(parent.join(from.name())),
        }
    }
}

/// Gives `moved` its position among the siblings of its kind, and renumbers as few of them as it can.
fn reorder(
    editing: &mut Editing<'_, '_>,
    moved: &RelPath,
    is_folder: bool,
    position: usize,
    is_newcomer: bool,
) -> Result<()> {
    let mut order = editing.siblings(&moved.parent().unwrap_or_default())?;
    order.retain(|sibling| sibling.is_folder == is_folder);
    let was_at = order.iter().position(|sibling| sibling.path == *moved);
    let own_seq = was_at.and_then(|index| order.remove(index).seq).filter(|_| !is_newcomer);
    let index = position.saturating_sub(1).min(order.len());
    if was_at == Some(index) && !is_newcomer {
        return Ok(());
    }
    order.insert(index, Sibling { path: moved.clone(), is_folder, seq: own_seq });
    // A folder's seq is a position, which those without one make room for. A request's is a rank.
    let numbers = if is_folder { (1..=order.len() as u64).collect() } else { ranks(&order) };
    for (sibling, seq) in order.iter().zip(numbers) {
        let is_moved = sibling.path == *moved;
        if sibling.seq == Some(seq as f64) {
            continue;
        }
        match Header::open(editing, &sibling.path, is_folder) {
            Ok(header) if header.document.is_none() && !is_moved => {}
            Ok(header) => {
                header.set(editing, None, Some(seq)).map_err(|error| error.within(&sibling.path))?
            }
            Err(error) if is_moved => return Err(error),
            Err(_) => editing
                .warnings
                .push(format!("{} was not renumbered, because it cannot be read.", sibling.path)),
        }
    }
    Ok(())
}

/// Rising numbers for `order`: the ones in use, so that gaps stay and distant siblings keep theirs.
fn ranks(order: &[Sibling]) -> Vec<u64> {
    let mut in_use: Vec<u64> =
        order.iter().filter_map(|sibling| Some(u64::from(sibling.seq? as u32))).collect();
    in_use.sort_unstable();
    in_use.resize(order.len(), 0);
    let mut previous = 0;
    for rank in &mut in_use {
        previous = (*rank).max(previous + 1);
        *rank = previous;
    }
    in_use
}

/// The place of an item's display name and `seq`: a request's file, or a folder's if it has one.
struct Header<'a> {
    item: &'a RelPath,
    file: RelPath,
    is_folder: bool,
    document: Option<Document>,
}

impl<'a> Header<'a> {
    fn open(editing: &mut Editing<'_, '_>, item: &'a RelPath, is_folder: bool) -> Result<Self> {
        let (file, kind) = match is_folder {
            true => (editing.collection.settings_file(item), FileKind::Folder),
            false => (item.clone(), FileKind::Request),
        };
        let format = editing.collection.format;
        let document =
            editing.read(&file)?.map(|bytes| Document::parse(format, kind, &file, &bytes)).transpose()?;
        Ok(Self { item, file, is_folder, document })
    }

    fn name(&self) -> Option<String> {
        let pointer = if self.is_folder { "/meta/name" } else { "/name" };
        Some(self.document.as_ref()?.model().pointer(pointer)?.as_str()?.to_owned())
    }

    fn set(&self, editing: &mut Editing<'_, '_>, name: Option<&str>, seq: Option<u64>) -> Result<()> {
        if name.is_none() && seq.is_none() {
            return Ok(());
        }
        let Some(document) = &self.document else {
            return editing.create_folder_file(self.item, name.unwrap_or(self.item.name()), seq);
        };
        let mut model = document.model().clone();
        let members = if self.is_folder { &mut model["meta"] } else { &mut model };
        if let Some(name) = name {
            members["name"] = json!(name);
        }
        if let Some(seq) = seq {
            members["seq"] = json!(seq);
        }
        editing.put(&self.file, document.edit(&model)?.text())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_reuse_the_numbers_in_use() {
        let ranks = |seqs: &[Option<f64>]| {
            ranks(
                &seqs
                    .iter()
                    .map(|&seq| Sibling { path: RelPath::default(), is_folder: false, seq })
                    .collect::<Vec<_>>(),
            )
        };
        assert_eq!(ranks(&[Some(9.0), Some(3.0), Some(4.0)]), [3, 4, 9]);
        assert_eq!(ranks(&[None, Some(1.0), Some(2.0)]), [1, 2, 3]);
        assert_eq!(ranks(&[Some(1.0), Some(1.0), Some(1.5), Some(-4.0), Some(7.0)]), [1, 2, 3, 4, 7]);
    }
}
