//! The order of what is in one folder, and making the folders that a new or moved item needs.

use serde_json::{Map, Value, json};

use super::order;
use super::{Editor, format_of, names};
use crate::bruno::format::{Document, summarize};
use crate::bruno::model::FileKind;
use crate::bruno::model::patch::{normalize, set_header};
use crate::bruno::model::view::Item;
use crate::ports::storage::Kind;
use crate::{Error, RelPath, Result};

/// A folder or request among those that share a parent.
#[derive(Clone, Debug)]
pub(crate) struct Sibling {
    pub(crate) path: RelPath,
    pub(crate) is_folder: bool,
    pub(crate) seq: Option<f64>,
}

impl Editor<'_> {
    /// The folders and requests directly in `parent`, in the CLI's order.
    pub(crate) fn siblings(&mut self, parent: &RelPath) -> Result<Vec<Sibling>> {
        let (folders, mut requests): (Vec<_>, Vec<_>) =
            self.unordered_siblings(parent)?.into_iter().partition(|sibling| sibling.is_folder);
        order::requests(&mut requests, |sibling| (sibling.path.name(), sibling.seq));
        let mut siblings = order::folders(folders, |sibling| (sibling.path.name(), sibling.seq));
        siblings.append(&mut requests);
        Ok(siblings)
    }

    /// The `seq` that puts a new folder or request last in `parent`.
    pub(crate) fn next_seq(&mut self, parent: &RelPath) -> Result<u64> {
        let siblings = self.unordered_siblings(parent)?;
        let highest =
            siblings.iter().filter_map(|sibling| sibling.seq).map(|seq| u64::from(seq as u32)).max();
        Ok(highest.unwrap_or(0).max(siblings.len() as u64) + 1)
    }

    /// Gives the model of a new request or folder that `seq`, unless it has one that no sibling of its kind has.
    pub(crate) fn complete_seq(&mut self, model: &mut Value, kind: FileKind, parent: &RelPath) -> Result<()> {
        if let Some(seq) = Item::new(model).seq() {
            let is_same =
                |other: &Sibling| other.seq == Some(seq) && other.is_folder == (kind == FileKind::Folder);
            let Some(holder) = self.unordered_siblings(parent)?.into_iter().find(is_same) else {
                return Ok(());
            };
            self.warnings.push(format!(
                "{} has the seq {seq}, so the new one is last. A move with position puts it elsewhere.",
                holder.path
            ));
        }
        set_header(model, kind, None, Some(self.next_seq(parent)?));
        Ok(())
    }

    fn unordered_siblings(&mut self, parent: &RelPath) -> Result<Vec<Sibling>> {
        let (ignore, mut siblings) = (self.ignored(), Vec::new());
        for (name, kind) in self.list(parent)?.iter() {
            let (path, is_folder) = (parent.join(name), *kind == Kind::Folder);
            if names::is_never_entered(name)
                || ignore.contains(&path)
                || (is_folder && self.is_tools_folder(&path))
            {
                continue;
            }
            let seq = match is_folder {
                true => self.seq_in(&self.collection.settings_file(&path), FileKind::Folder),
                false => self.seq_in(&path, FileKind::Request),
            };
            if let Ok(seq) = seq {
                siblings.push(Sibling { path, is_folder, seq });
            }
        }
        Ok(siblings)
    }

    /// Whether a folder is hidden and holds nothing of Bruno's, so that no listing shows it.
    fn is_tools_folder(&self, folder: &RelPath) -> bool {
        let is_empty = |source| {
            self.store
                .folder_snapshot(&self.collection, &source)
                .is_ok_and(|found| found.files().next().is_none())
        };
        names::is_hidden(folder.name()) && self.source(folder).is_some_and(is_empty)
    }

    /// The `seq` in a file, or `Err` if it is not a file of that `kind`. Each is read once in a plan.
    fn seq_in(&mut self, file: &RelPath, kind: FileKind) -> Result<Option<f64>, ()> {
        if let Some(known) = self.seqs.get(file) {
            return *known;
        }
        if self.collection.kind_of(file) != Some(kind) {
            return Err(());
        }
        let seq = match self.read(file) {
            Ok(Some(bytes)) => match summarize(self.collection.format, kind, &bytes) {
                Ok(summary) => Ok(summary.seq),
                Err(_) if self.collection.is_foreign(file, &bytes) => Err(()),
                Err(_) => Ok(None),
            },
            Ok(None) => Ok(None),
            // One that cannot be read still has a place, as it has in a listing.
            Err(_) => {
                self.warnings.push(format!("{file} cannot be read, so its place in the order is not known."));
                Ok(None)
            }
        };
        self.seqs.insert(file.clone(), seq);
        seq
    }

    /// The folder that a caller named as a parent. A missing one is made as Desktop would make it,
    /// with each part of the path as a display name. One that differs in case alone is taken instead.
    pub(crate) fn ensure_folder(&mut self, text: &str) -> Result<RelPath> {
        let mut folder = RelPath::default();
        let given = RelPath::parse_names(text)?;
        names::refuse_reserved_spelling(&given)?;
        for part in given.parts() {
            let names = self.list(&folder)?;
            folder = if names.contains_key(part) {
                self.folder(folder.join(part).as_str())?
            } else {
                let new = names::folder_path(&folder, part)?;
                let wanted = names::fold(new.name());
                match names.iter().find(|(name, kind)| **kind == Kind::Folder && names::fold(name) == wanted)
                {
                    Some((name, _)) => folder.join(name),
                    None if format_of(part).is_some() => {
                        return Err(Error::invalid(
                            format!("{new} would become a folder, but is named like a request's file."),
                            "End the parent's path at the folder, and give the item's own name as name.",
                        ));
                    }
                    None => {
                        self.claim(&new, None)?;
                        let seq = self.next_seq(&folder)?;
                        self.create_folder_file(&new, part, Some(seq))?;
                        new
                    }
                }
            };
        }
        Ok(folder)
    }

    /// Gives `folder`, which has none and need not exist, a settings file with Desktop's defaults.
    pub(super) fn create_folder_file(
        &mut self,
        folder: &RelPath,
        name: &str,
        seq: Option<u64>,
    ) -> Result<()> {
        let format = self.collection.format;
        let mut meta = json!({ "name": name });
        if let Some(seq) = seq {
            meta["seq"] = seq.into();
        }
        let given = Map::from_iter([("meta".to_owned(), meta)]);
        let model = normalize(format, FileKind::Folder, &given, &mut self.warnings)?;
        self.put(
            &self.collection.settings_file(folder),
            Document::create(format, FileKind::Folder, &model)?.text(),
        )
    }
}
