//! The files that a job may see: the requests, what they inherit and upload, and what scripts load.
//! Every path that a file names is confined here.

use std::collections::BTreeSet;
use std::path::Path;

use super::selection::Selection;
use crate::bruno::format::Document;
use crate::bruno::model::FileKind;
use crate::bruno::model::view::{GRPC_SCRIPTS, Item};
use crate::bruno::store::Reader;
use crate::ports::bru::{FileContents, Job};
use crate::ports::storage::{Fault, Kind};
use crate::{Error, Location, RelPath, Result, without_dots};

/// Fills in the files and the targets of a job, and gives the warnings about them.
pub(super) fn add(
    job: &mut Job,
    selection: &Selection<'_>,
    cli_may_be_old: &dyn Fn() -> bool,
) -> Result<Vec<String>> {
    let mut files = JobFiles {
        selection,
        cli_may_be_old,
        files: Vec::new(),
        copied: BTreeSet::new(),
        warnings: Vec::new(),
    };
    files.add_requests()?;
    files.add_modules(job.developer_sandbox)?;
    if job.developer_sandbox {
        files.link_packages();
    }
    job.target_folder = files.target_folder();
    job.files = files.files;
    job.collection = selection.reader.collection.location.absolute();
    job.first.clone_from(&selection.first);
    job.targets.clone_from(&selection.targets);
    job.upload_roots = selection.reader.store.allowed_roots().to_vec();
    Ok(files.warnings)
}

/// A path from a file or an option, resolved from the collection as Node does it.
pub(super) fn confine(reader: &Reader<'_>, given: &str) -> Result<Location> {
    let joined = reader.collection.location.absolute().join(given);
    // Node leaves an absolute path to the system, which follows a link before it goes up.
    reader.store.confine(if Path::new(given).is_absolute() { joined } else { without_dots(&joined) })
}

struct JobFiles<'a> {
    selection: &'a Selection<'a>,
    cli_may_be_old: &'a dyn Fn() -> bool,
    files: Vec<(String, FileContents)>,
    /// The Bruno files among them.
    copied: BTreeSet<RelPath>,
    warnings: Vec<String>,
}

impl JobFiles<'_> {
    fn add_requests(&mut self) -> Result<()> {
        let selection = self.selection;
        let config = selection.inheritance.config.as_ref().map_err(Error::clone)?;
        self.add_text(&selection.reader.collection.marker_file(), config.text());
        let expected = selection.expected().map(|path| (path, true));
        let mut uploads = Vec::new();
        for (request, is_expected) in expected.chain(selection.callable.iter().map(|path| (path, false))) {
            let Some(item) = selection.request(request) else { continue };
            match confine_uploads(selection.reader, item) {
                Ok(bodies) => uploads.extend(bodies.into_iter().map(|body| (request, is_expected, body))),
                Err(error) if is_expected => return Err(error.within(format!("{request} uploads a file"))),
                Err(error) => {
                    self.warnings
                        .push(format!("Scripts cannot call {request}, for its upload {}", error.message()));
                    continue;
                }
            }
            for (path, file) in selection.files_of(request) {
                if !self.copied.contains(path) {
                    let adapted =
                        without_folder_tags(file).or_else(|| without_grpc_scripts(file, self.cli_may_be_old));
                    self.add_text(path, adapted.as_ref().unwrap_or(file).text());
                }
            }
        }
        for (request, is_expected, (given, source)) in uploads {
            if !selection.reader.store.can_read(&source) {
                if is_expected {
                    self.warnings
                        .push(format!("{request} has no body to send, because {source} cannot be read."));
                }
            } else if !Path::new(given).is_absolute() {
                self.files.push((given.to_owned(), FileContents::CopyOf(source)));
            }
        }
        Ok(())
    }

    fn add_text(&mut self, path: &RelPath, text: &str) {
        self.copied.insert(path.clone());
        self.files.push((path.as_str().to_owned(), FileContents::Text(text.to_owned())));
    }

    fn add_modules(&mut self, is_developer: bool) -> Result<()> {
        let Reader { store, collection, .. } = self.selection.reader;
        let mut modules: Vec<_> = self
            .selection
            .modules
            .iter()
            .map(|path| (path.as_str().to_owned(), collection.at(path)))
            .collect();
        if is_developer && !modules.is_empty() {
            modules.extend(self.files_in_context_roots()?);
        }
        let (limit, mut bytes) = (store.settings().snapshot_byte_limit, 0_u64);
        for (path, source) in modules {
            // A link that leads outside the roots is left out.
            let Ok(Some(found)) = store.metadata(&source) else { continue };
            bytes = bytes.saturating_add(found.len);
            if bytes > limit.most {
                let error = Error::from(Fault::TooLarge { limit }.at(&collection.location));
                return Err(error.within("A script loads local files, so the run needs a copy of them"));
            }
            if found.kind == Kind::File {
                self.files.push((path, FileContents::CopyOf(source)));
            }
        }
        Ok(())
    }

    /// The files in the other folders from which the configuration lets developer scripts load.
    fn files_in_context_roots(&self) -> Result<Vec<(String, Location)>> {
        let reader = self.selection.reader;
        let mut files = Vec::new();
        for given in self.selection.inheritance.config_view().additional_context_roots() {
            if !Path::new(given).is_absolute()
                && let Ok(folder) = confine(reader, given)
            {
                for path in reader.store.files_below(&folder, |_| true)? {
                    files.push((format!("./{given}/{}", path.as_str()), folder.join(&path)));
                }
            }
        }
        Ok(files)
    }

    /// Node looks for packages in every folder from the collection's upwards.
    fn link_packages(&mut self) {
        let Reader { store, collection, .. } = self.selection.reader;
        for (depth, folder) in
            std::iter::successors(Some(collection.location.clone()), Location::parent).enumerate()
        {
            let packages = folder.join("node_modules");
            if !matches!(store.metadata(&packages), Ok(None)) {
                self.files
                    .push(("../".repeat(depth) + "node_modules", FileContents::LinkTo(packages.absolute())));
            }
        }
    }

    /// The folder that the targets come from, if the job sees no other request in it.
    fn target_folder(&self) -> Option<(RelPath, bool)> {
        let (folder, is_recursive) = self.selection.folder.clone()?;
        let collection = &self.selection.reader.collection;
        let paths = self.files.iter().filter_map(|(path, _)| RelPath::parse(path).ok());
        let requests: BTreeSet<RelPath> = paths
            .filter(|path| {
                path.below(&folder).is_some() && collection.kind_of(path) == Some(FileKind::Request)
            })
            .collect();
        if requests.len() == self.selection.targets.len() { Some((folder, is_recursive)) } else { None }
    }
}

/// Confines the files that a request uploads, and gives those that are its whole body. The parts of a
/// form are read in place, where the adapter checks them again with their variables filled in.
fn confine_uploads<'m>(reader: &Reader<'_>, item: Item<'m>) -> Result<Vec<(&'m str, Location)>> {
    let body = item.request().body();
    for path in body.form_file_paths().filter(|path| !path.contains("{{")) {
        confine(reader, path.trim())?;
    }
    body.file_paths().filter(|path| !path.is_empty()).map(|path| Ok((path, confine(reader, path)?))).collect()
}

/// A folder's settings without their tags, which have done their work and would crash `bru` 4.0.
fn without_folder_tags(file: &Document) -> Option<Document> {
    if file.kind() != FileKind::Folder {
        return None;
    }
    let mut model = file.model().clone();
    model.get_mut("meta")?.as_object_mut()?.shift_remove("tags")?;
    file.edit(&model).ok()
}

/// A gRPC request without its scripts, if the CLI may be one that cannot read or run them.
fn without_grpc_scripts(file: &Document, cli_may_be_old: &dyn Fn() -> bool) -> Option<Document> {
    if file.item().grpc_scripts().next().is_none() || !cli_may_be_old() {
        return None;
    }
    let mut model = file.model().clone();
    let scripts = model.pointer_mut("/request/script")?.as_object_mut()?;
    scripts.retain(|name, _| !GRPC_SCRIPTS.contains(&name.as_str()));
    file.edit(&model).ok()
}
