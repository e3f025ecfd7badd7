//! `move_folder` and `move_request`: moving, renaming and reordering.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::bruno::store::{
    Collection, Editor, FolderContents, Header, MovedItem, Reader, Sibling, Store, Subject, names,
};
use crate::bruno::tools::lacks::Destination;
use crate::bruno::tools::reply::ChangeReply;
use crate::{Call, Code, Error, RelPath, Result};

/// The input of `move_folder`.
#[derive(Deserialize, JsonSchema)]
pub struct MoveFolder {
    #[serde(flatten)]
    arguments: Move,
}

/// The input of `move_request`.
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
    /// From list_items
    expected_revision: String,
    /// "." is the root
    #[schemars(length(min = 0))]
    destination_parent_path: Option<String>,
    /// Same format only
    destination_collection_root: Option<String>,
    /// Its file follows
    name: Option<String>,
    /// 1 is first
    #[schemars(range(min = 1))]
    position: Option<usize>,
    dry_run: Option<bool>,
}

pub(crate) fn move_folder(store: &Store, call: &Call, input: MoveFolder) -> Result<ChangeReply> {
    input.arguments.commit(store, call, Move::folder)
}

pub(crate) fn move_request(store: &Store, call: &Call, input: MoveRequest) -> Result<ChangeReply> {
    input.arguments.commit(store, call, Move::request)
}

impl MoveFolder {
    pub(super) fn plan(&self, editor: &mut Editor<'_>) -> Result<Subject> {
        self.arguments.in_batch(editor, Move::folder)
    }
}

impl MoveRequest {
    pub(super) fn plan(&self, editor: &mut Editor<'_>) -> Result<Subject> {
        self.arguments.in_batch(editor, Move::request)
    }
}

/// Plans a move out of a collection, with an editor of the destination.
type Plan = fn(&Move, &Collection, &mut Editor<'_>) -> Result<Subject>;

impl Move {
    fn commit(&self, store: &Store, call: &Call, plan: Plan) -> Result<ChangeReply> {
        let (source, dry_run) = (store.collection(&self.collection_root)?, self.dry_run.unwrap_or(false));
        let other =
            self.destination_collection_root.as_deref().map(|root| store.collection(root)).transpose()?;
        let Some(other) = other.filter(|other| other.location != source.location) else {
            return Ok(store
                .write(call, &source, dry_run)
                .commit(|editor| plan(self, &source, editor))?
                .into());
        };
        let copy_instead = "Use copy_item, and then delete the original.";
        if other.format != source.format {
            let (from, to) = (source.format.extension(), other.format.extension());
            let message =
                format!("A move keeps the .{from} files, and {} is made of .{to} files.", other.location);
            return Err(Error::new(Code::MixedFormat, message, copy_instead));
        }
        let destination = Destination::read(store, &other)?;
        let changed = store.write(call, &other, dry_run).coming_from(&source).commit(|editor| {
            let subject = plan(self, &source, editor)?;
            let files = editor.files_in(subject.path())?;
            destination.warn_of_lacks(editor, &files);
            Ok(subject)
        });
        match changed {
            Err(error) if error.code() == Code::CrossDeviceMoveUnsupported => {
                Err(error.with_hint(copy_instead))
            }
            changed => Ok(changed?.into()),
        }
    }

    /// A batch holds one collection's lock.
    fn in_batch(&self, editor: &mut Editor<'_>, plan: Plan) -> Result<Subject> {
        if self.destination_collection_root.is_some() {
            let message = "Among other changes, an item cannot leave its collection.";
            return Err(Error::invalid(
                message,
                "Leave destinationCollectionRoot out, or make a call of its own.",
            ));
        }
        plan(self, &editor.collection.clone(), editor)
    }

    fn folder(&self, source: &Collection, editor: &mut Editor<'_>) -> Result<Subject> {
        let reader = editor.of(source);
        let from = reader.inner_folder(&self.relative_path, "move_collection")?;
        reader.check_revision(&Subject::Folder(from.clone()), &self.expected_revision)?;
        // A new position alone takes nothing anywhere.
        let may_leave =
            self.destination_parent_path.is_some() || self.name.is_some() || *source != editor.collection;
        let contents = if may_leave { reader.leaving_contents(&from)? } else { FolderContents::default() };
        let to = self.plan(&reader, editor, &from, true)?;
        contents.check_fit(&editor.collection.at(&to))?;
        if editor.collection.at(&to).parent() != source.at(&from).parent() {
            editor.warnings.extend(contents.move_warning());
        }
        Ok(Subject::Folder(to))
    }

    fn request(&self, source: &Collection, editor: &mut Editor<'_>) -> Result<Subject> {
        let reader = editor.of(source);
        let (from, _) = reader.request(&self.relative_path)?;
        reader.check_revision(&Subject::File(from.clone()), &self.expected_revision)?;
        editor.store.refuse_to_take_a_workspace(&source.at(&from))?;
        self.plan(&reader, editor, &from, false).map(Subject::File)
    }

    /// Returns where the item ends up.
    fn plan(
        &self,
        source: &Reader<'_>,
        editor: &mut Editor<'_>,
        from: &RelPath,
        is_folder: bool,
    ) -> Result<RelPath> {
        let stays = source.collection == editor.collection;
        let to = self.destination(editor, from, stays, is_folder)?;
        let parent = to.parent().unwrap_or_default();
        let (changes_parent, has_left) = (!stays || to.parent() != from.parent(), !stays || to != *from);
        let last =
            if changes_parent && self.position.is_none() { Some(editor.next_seq(&parent)?) } else { None };
        if changes_parent {
            source.refuse_link(from)?;
        }
        if changes_parent && is_folder {
            source.refuse_link(&source.collection.settings_file(from))?;
        }
        if has_left {
            editor.claim(&to, if stays { Some(from) } else { None })?;
            editor.bring(&source.collection.at(from), &to)?;
            for rule in source.ignored() {
                if let Some(rest) = rule.below(from) {
                    editor.warnings.push(format!(
                        "The collection's ignore list has {rule}, which is now {}. Change it with update_collection.",
                        to.join(rest)
                    ));
                }
            }
        }

        let mut old_name = None;
        if self.name.is_some() || last.is_some() {
            match Header::open(editor, &to, is_folder) {
                Ok(header) => {
                    if !is_folder && self.name.is_some() && header.name() != self.name {
                        old_name = header.name();
                    }
                    // A directory without a settings file needs none to go by its own name.
                    let is_bare = !header.has_file();
                    let name = self.name.as_deref().filter(|name| !is_bare || *name != to.name());
                    header.set(editor, name, last.filter(|_| !is_bare))?;
                }
                Err(error) if error.code() == Code::ParseError => editor.warnings.push(format!(
                    "The display name and seq of {to} were left as they are, because its file cannot be read."
                )),
                Err(error) => return Err(error),
            }
        }
        if let Some(position) = self.position {
            reorder(editor, &to, is_folder, position, changes_parent)?;
        }
        editor.note_move(MovedItem { from: from.clone(), has_left, is_folder, old_name });
        if !stays {
            editor.in_collection(&source.collection, Editor::warn_of_stale_references);
        }
        Ok(to)
    }

    /// `stays` is whether the editor is of the collection that `from` is in.
    fn destination(
        &self,
        editor: &mut Editor<'_>,
        from: &RelPath,
        stays: bool,
        is_folder: bool,
    ) -> Result<RelPath> {
        let parent = match &self.destination_parent_path {
            Some(text) => editor.ensure_folder(text)?,
            None if !stays => RelPath::default(),
            None if self.name.is_some() || self.position.is_some() => from.parent().unwrap_or_default(),
            None => {
                let hint = "Give destinationParentPath, name or position, or several of them.";
                return Err(Error::invalid(format!("The call does not say where {from} should go."), hint));
            }
        };
        if stays && parent.below(from).is_some() {
            return Err(Error::invalid(
                format!("{from} cannot be moved into itself."),
                "Choose a folder outside it.",
            ));
        }
        match &self.name {
            Some(name) if is_folder => names::folder_path(&parent, name),
            Some(name) => names::request_path(&parent, name, editor.collection.format),
            None if is_folder && Some(&parent) != from.parent().as_ref() => {
                names::free_for_folder(parent.join(from.name()))
            }
            None => Ok(parent.join(from.name())),
        }
    }
}

/// Gives `moved` its position among the siblings of its kind, and renumbers as few of them as it can.
fn reorder(
    editor: &mut Editor<'_>,
    moved: &RelPath,
    is_folder: bool,
    position: usize,
    is_newcomer: bool,
) -> Result<()> {
    let mut order = editor.siblings(&moved.parent().unwrap_or_default())?;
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
        match Header::open(editor, &sibling.path, is_folder) {
            Ok(header) if !header.has_file() && !is_moved => {}
            Ok(header) => header.set(editor, None, Some(seq)).map_err(|error| error.within(&sibling.path))?,
            Err(error) if is_moved => return Err(error),
            Err(_) => editor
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
