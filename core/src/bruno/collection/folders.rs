//! Making the folders that a new or moved item needs.

use serde_json::{Map, json};

use super::{Editing, format_of, names};
use crate::bruno::format::FileKind;
use crate::bruno::model::{Document, normalize};
use crate::ports::storage::Kind;
use crate::{Error, RelPath, Result};

impl Editing<'_, '_> {
    /// The folder that a caller named as a parent. A missing one is made as Desktop would make it,
    /// with each part of the path as a display name. One that differs in case alone is taken instead.
    pub(crate) fn ensure_folder(&mut self, text: &str) -> Result<RelPath> {
        let mut folder = RelPath::default();
        for part in self.collection.folder_path(text)?.parts() {
            let names = self.transaction.list(&self.collection.at(&folder))?;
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
    pub(crate) fn create_folder_file(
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
