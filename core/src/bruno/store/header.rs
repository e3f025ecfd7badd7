//! Reading and changing the display name and `seq` of a request or a folder.

use super::{Editor, Reader};
use crate::bruno::format::Document;
use crate::bruno::model::patch::set_header;
use crate::text::marks;
use crate::{RelPath, Result};

/// The place of an item's display name and `seq`: a request's file, or a folder's if it has one.
pub(crate) struct Header<'a> {
    item: &'a RelPath,
    file: RelPath,
    document: Option<Document>,
}

impl<'a> Header<'a> {
    pub(crate) fn open(reader: &Reader<'_>, item: &'a RelPath, is_folder: bool) -> Result<Self> {
        let file = if is_folder { reader.collection.settings_file(item) } else { item.clone() };
        Ok(Self { item, document: reader.document(&file)?, file })
    }

    /// Whether there is a file to hold it. A folder need not have one.
    pub(crate) fn has_file(&self) -> bool {
        self.document.is_some()
    }

    pub(crate) fn name(&self) -> Option<String> {
        match self.document.as_ref()?.item().name() {
            "" => None,
            name => Some(name.to_owned()),
        }
    }

    /// Changes what is given. A folder without a settings file gets one.
    pub(crate) fn set(&self, editor: &mut Editor<'_>, name: Option<&str>, seq: Option<u64>) -> Result<()> {
        if name.is_none() && seq.is_none() {
            return Ok(());
        }
        let Some(document) = &self.document else {
            return editor.create_folder_file(self.item, name.unwrap_or(self.item.name()), seq);
        };
        let mut model = document.model().clone();
        set_header(&mut model, document.kind(), name, seq);
        marks::refuse_overwrite(document.model(), &model)?;
        editor.put(&self.file, document.edit(&model)?.text())
    }
}
