//! The part of a sync that is about no one operation: the server, the folders' settings, and where new
//! requests go.

use super::operations::{Syncer, most_common};
use super::report::Change;
use crate::bruno::analysis::contract::generate::Generator;
use crate::bruno::analysis::contract::lock::FolderRecord;
use crate::bruno::analysis::contract::merge::{Earlier, merge, print_of};
use crate::bruno::analysis::contract::names;
use crate::bruno::analysis::contract::print::Hash;
use crate::bruno::model::FileKind;
use crate::bruno::settings::Toolset;
use crate::bruno::tools::import::generated::{Recorder, base_value, set_base_value, unset_base};
use crate::bruno::tools::import::tree::Node;
use crate::bruno::tools::import::writer::file_of;
use crate::ports::storage::Kind;
use crate::{RelPath, Result};

impl Syncer<'_, '_> {
    /// Gives the collection's variable the first server's new URL, if it still has the old one.
    pub(super) fn follow_server(&mut self, generator: &mut Generator<'_, '_>) -> Result<()> {
        let (Some(name), Some(earlier)) = (self.import.base_variable(), &self.import.server) else {
            return Ok(());
        };
        let hash = |url: &str| Hash::of(&url.into());
        let Some(server) = generator.server().filter(|server| hash(server) != *earlier) else {
            return Ok(());
        };
        let file = self.editor.collection.settings_file(&RelPath::default());
        match base_value(self.editor, name)? {
            Some(own) if hash(&own) == *earlier && !self.editor.store.offers(Toolset::Environments) => {
                self.editor.warnings.push(unset_base(name, &server));
                return Ok(());
            }
            Some(own) if hash(&own) == *earlier => {
                set_base_value(self.editor, name, &server)?;
                self.report.add(Change::Changed, None, &file, vec![format!("changed variable {name}")]);
            }
            Some(own) if own != server => {
                let details = vec![format!("variable {name}: both changed it; yours stays")];
                self.report.add(Change::Conflict, None, &file, details);
            }
            _ => {}
        }
        self.import.server = Some(hash(&server));
        Ok(())
    }

    /// Merges the docs and the login of the folders that were generated.
    pub(super) fn follow_folders(&mut self, generator: &mut Generator<'_, '_>) -> Result<()> {
        if self.api.has_unknown_login() {
            return Ok(());
        }
        for (tag, mut record) in std::mem::take(&mut self.import.folders) {
            let Some(path) = self.find_folder(&tag, &record)? else { continue };
            let theirs = file_of(self.editor, FileKind::Folder, &generator.folder(&tag))?;
            let (parts, file) = (print_of(theirs.model()), self.editor.collection.settings_file(&path));
            let earlier = Earlier { parts: Some(&record.parts), ..Earlier::default() };
            if parts == record.parts
                || self.editor.kind(&file)?.is_none()
                || self
                    .change(None, &file, |model, warnings| merge(earlier, model, theirs.model(), warnings))?
            {
                record.parts = parts;
            }
            self.import.folders.insert(tag, FolderRecord { path, ..record });
        }
        Ok(())
    }

    /// A generated folder where it was, or else where its requests are, if the folder there has its settings.
    fn find_folder(&self, tag: &str, record: &FolderRecord) -> Result<Option<RelPath>> {
        if self.editor.kind(&record.path)? == Some(Kind::Folder) {
            return Ok(Some(record.path.clone()));
        }
        let has_its_settings = |folder: &RelPath| {
            self.editor
                .settings(folder)
                .is_ok_and(|own| print_of(own.model()).get("docs") == record.parts.get("docs"))
        };
        Ok(self.usual_folder(tag).filter(|folder| *folder != self.import.folder && has_its_settings(folder)))
    }

    /// The folder that holds most of the requests for the operations of a tag.
    fn usual_folder(&self, tag: &str) -> Option<RelPath> {
        let linked = self.api.operations.iter().zip(&self.links.operations);
        let of_tag = linked
            .filter(|(operation, _)| names::folder(operation) == tag)
            .flat_map(|(_, linked)| &linked.requests);
        most_common(of_tag.filter_map(|request| request.path.parent()))
    }

    /// The folder for the new requests of a tag, which is made if there is none.
    pub(super) fn place_for(
        &mut self,
        tag: &str,
        parent: &RelPath,
        recorder: &mut Recorder,
        generator: &mut Generator<'_, '_>,
    ) -> Result<RelPath> {
        if self.import.folder.below(parent).is_none() {
            return self.editor.ensure_folder(parent.as_str());
        }
        let known = self.import.folders.get(tag).map(|record| record.path.clone());
        if let Some(folder) = known.or_else(|| self.usual_folder(tag)) {
            return Ok(folder);
        }
        let named = self.import.folder.join(tag);
        if self.editor.folder(named.as_str()).is_ok() {
            return Ok(named);
        }
        let (parent, folder) =
            (self.import.folder.clone(), Node::folder(tag, tag, generator.folder(tag), Vec::new()));
        recorder.add(self.editor, &mut self.import, &parent, folder)
    }
}
