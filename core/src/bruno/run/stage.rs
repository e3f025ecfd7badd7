//! The private copy in which `bru` runs, and the command line that runs it.
//!
//! The copy lies as deep below `tree/` as the collection lies below the top of its filesystem, so
//! that a path with `..` stays in the private folder.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use serde_json::{Value, json};

use super::Options;
use super::selection::Selection;
use super::values::Values;
use crate::bruno::Bruno;
use crate::bruno::collection::{Collection, names};
use crate::bruno::format::FileKind;
use crate::bruno::insight::variables::{enabled_rows, text};
use crate::bruno::model::Document;
use crate::ports::process::PrivateFolder;
use crate::ports::storage::{Fault, Kind, Visit};
use crate::text::encoding::{self, BOM};
use crate::text::json;
use crate::{Error, Location, RelPath, Result, without_dots};

pub(super) const REPORT: &str = "report.json";
pub(super) const NOTES: &str = "notes.jsonl";

/// Windows allows a command line about half as long again.
const LONGEST_TARGET_LIST: usize = 20_000;

pub(super) struct Stage {
    pub(super) private: Box<dyn PrivateFolder>,
    /// Where the copy of the collection is in the private folder.
    pub(super) folder: RelPath,
    pub(super) original: PathBuf,
    pub(super) arguments: Vec<String>,
    /// The names that the data files give values to.
    pub(super) columns: Vec<String>,
    /// The file of `clientCertConfigPath`.
    pub(super) certificates: Value,
    pub(super) warnings: Vec<String>,
    written: BTreeSet<RelPath>,
}

impl Stage {
    /// Copies everything but the variables, so that no secret is on the disk while this can fail.
    pub(super) fn new(bruno: &Bruno, selection: &Selection<'_>, options: &Options) -> Result<Self> {
        let original = selection.collection.location.absolute();
        let depth = original.components().filter(|part| matches!(part, Component::Normal(_))).count();
        let mut stage = Self {
            private: bruno.private_folder()?,
            folder: (0..depth).fold(top("tree"), |folder, _| folder.join("_")),
            original,
            arguments: vec!["run".to_owned()],
            columns: Vec::new(),
            certificates: Value::Null,
            warnings: Vec::new(),
            written: BTreeSet::new(),
        };
        stage.copy_requests(bruno, selection)?;
        stage.copy_modules(bruno, selection, options.is_developer())?;
        stage.name_targets(selection);
        stage.arguments.extend(options.flags());
        stage.copy_option_files(bruno, options)?;
        stage.flag("--reporter-json", &top(REPORT));
        Ok(stage)
    }

    pub(super) fn add_values(&mut self, values: &Values) -> Result<()> {
        for layer in &values.layers {
            self.write_text(layer.path(), &layer.file())?;
            if layer.is_global() {
                self.write_text(top("workspace/workspace.yml"), "")?;
                self.flag("--workspace-path", &top("workspace"));
                self.arguments.push("--global-env=global".to_owned());
            } else {
                self.flag("--env-file", &layer.path());
            }
        }
        values.dotenv.iter().try_for_each(|(text, _)| self.write_text(self.folder.join(".env"), text))
    }

    /// The `Copy` of the preloaded module.
    pub(super) fn description(&self, bruno: &Bruno, values: &Values) -> Value {
        json!({
            "original": self.original.to_string_lossy(),
            "tree": self.at("tree").to_string(),
            "roots": bruno.allowed_roots().iter().map(|root| root.to_string_lossy()).collect::<Vec<_>>(),
            "notes": self.at(NOTES).to_string(),
            "dotenv": values.dotenv_entries().map(|(_, value)| value).collect::<Vec<_>>(),
        })
    }

    pub(super) fn at(&self, path: impl AsRef<str>) -> Location {
        self.private.location().join(path)
    }

    fn copy_requests(&mut self, bruno: &Bruno, selection: &Selection<'_>) -> Result<()> {
        self.write_text(
            self.folder.join(selection.collection.format.marker_file()),
            selection.config.text(),
        )?;
        let expected = selection.expected().map(|path| (path, true));
        let mut uploads = Vec::new();
        for (request, is_expected) in expected.chain(selection.callable.iter().map(|path| (path, false))) {
            let Some(document) = selection.document(request) else { continue };
            match self.check_uploads(bruno, document.model()) {
                Ok(bodies) => uploads.extend(bodies.into_iter().map(|body| (request, is_expected, body))),
                Err(error) if is_expected => return Err(error.within(format!("{request} uploads a file"))),
                Err(error) => {
                    self.warnings
                        .push(format!("Scripts cannot call {request}, for its upload {}", error.message()));
                    continue;
                }
            }
            for (path, file) in selection.files_of(request) {
                let plain = without_folder_tags(selection.collection, path, file);
                self.write_text(self.folder.join(path), plain.as_ref().unwrap_or(file).text())?;
            }
        }
        for (request, is_expected, (given, source)) in uploads {
            let is_there = match self.place_of(given) {
                Some(place) => self.copy(bruno, &source, place),
                None => Ok(bruno.ports.storage.metadata(&source).is_ok_and(|found| found.is_some())),
            };
            if !is_there.unwrap_or(false) && is_expected {
                self.warnings
                    .push(format!("{request} is sent without a body, because {source} cannot be read."));
            }
        }
        Ok(())
    }

    /// Confines the files that a request uploads, and gives those that are its whole body. The parts
    /// of a form are read in place, where the preloaded module checks them with their variables filled in.
    fn check_uploads<'m>(&self, bruno: &Bruno, model: &'m Value) -> Result<Vec<(&'m str, Location)>> {
        let body = &model["request"]["body"];
        if body["mode"] == "multipartForm" {
            let parts = enabled_rows(&body["multipartForm"]).filter(|row| row["type"] == "file");
            let paths =
                parts.filter_map(|row| row["value"].as_array()).flatten().map(|path| text(path).trim());
            paths
                .filter(|path| !path.contains("{{"))
                .try_for_each(|path| self.confine(bruno, path).map(drop))?;
        }
        let files = body["file"].as_array().filter(|_| body["mode"] == "file").into_iter().flatten();
        let paths = files.filter(|row| row["selected"] == true).map(|row| text(&row["filePath"]));
        paths.filter(|path| !path.is_empty()).map(|path| Ok((path, self.confine(bruno, path)?))).collect()
    }

    fn copy_modules(&mut self, bruno: &Bruno, selection: &Selection<'_>, is_developer: bool) -> Result<()> {
        let collection = selection.collection;
        let mut files: Vec<_> =
            selection.modules.iter().map(|path| (collection.at(path), self.folder.join(path))).collect();
        if is_developer && !files.is_empty() {
            files.extend(self.further_module_files(bruno, selection)?);
        }
        let (limit, mut bytes) = (bruno.settings.snapshot_byte_limit, 0_u64);
        for (source, place) in files {
            // A link that leads outside the roots is left out.
            let Ok(Some(found)) = bruno.ports.storage.metadata(&source) else { continue };
            bytes = bytes.saturating_add(found.len);
            if bytes > limit.most {
                let error = Error::from(Fault::TooLarge { limit }.at(&collection.location));
                return Err(error.within("A script loads local files, so the run needs a copy of them"));
            }
            if found.kind == Kind::File {
                self.copy(bruno, &source, place)?;
            }
        }
        if is_developer {
            self.link_packages(bruno, collection);
        }
        Ok(())
    }

    /// The files in the other folders from which the configuration lets developer scripts load.
    fn further_module_files(
        &self,
        bruno: &Bruno,
        selection: &Selection<'_>,
    ) -> Result<Vec<(Location, RelPath)>> {
        let mut files = Vec::new();
        for given in
            selection.config.model()["scripts"]["additionalContextRoots"].as_array().into_iter().flatten()
        {
            let (Some(place), Ok(source)) = (self.place_of(text(given)), self.confine(bruno, text(given)))
            else {
                continue;
            };
            let visit = |path: &RelPath, _| match names::is_never_entered(path.name()) {
                true => Visit::Skip,
                false => Visit::Enter,
            };
            match bruno.ports.storage.scan(&source, bruno.settings.snapshot_file_limit, &visit) {
                Err(error) if error.fault == Fault::NotFound => {}
                entries => files
                    .extend(entries?.iter().map(|entry| (source.join(&entry.path), place.join(&entry.path)))),
            }
        }
        Ok(files)
    }

    /// Node looks for packages in every folder from the collection's upwards.
    fn link_packages(&mut self, bruno: &Bruno, collection: &Collection) {
        let places = std::iter::successors(Some(self.folder.clone()), RelPath::parent);
        for (folder, place) in
            std::iter::successors(Some(collection.location.clone()), Location::parent).zip(places)
        {
            let packages = folder.join("node_modules");
            if !matches!(bruno.ports.storage.metadata(&packages), Ok(None))
                && let Err(error) = self.private.link(&place.join("node_modules"), &packages.absolute())
            {
                self.warnings.push(format!("Scripts cannot load the packages in {packages}: {error}."));
            }
        }
    }

    /// `./` keeps a name such as `-x.bru`, `123` or `help` from being read as something else.
    fn name_targets(&mut self, selection: &Selection<'_>) {
        let named = |path: &RelPath| format!("./{}", path.as_str());
        self.arguments.extend(selection.first.iter().map(named));
        let list: Vec<String> = selection.targets.iter().map(named).collect();
        let is_long = list.iter().map(|path| path.len() + 3).sum::<usize>() > LONGEST_TARGET_LIST;
        let holds_just_them = |(folder, _): &&(RelPath, bool)| {
            let copied = self.written.iter().filter_map(|path| path.below(&self.folder));
            let is_request = |path: &RelPath| selection.collection.kind_of(path) == Some(FileKind::Request);
            copied.filter(|path| path.below(folder).is_some() && is_request(path)).count() == list.len()
        };
        match selection.folder.as_ref().filter(|_| is_long).filter(holds_just_them) {
            Some((folder, is_recursive)) => {
                self.arguments.push(named(folder));
                self.arguments.extend(is_recursive.then(|| "-r".to_owned()));
            }
            None => self.arguments.extend(list),
        }
    }

    fn copy_option_files(&mut self, bruno: &Bruno, options: &Options) -> Result<()> {
        self.copy_option(bruno, "caCertPath", &options.ca_cert_path, "--cacert")?;
        if let Some(csv) =
            self.copy_option(bruno, "csvFilePath", &options.csv_file_path, "--csv-file-path")?
        {
            let header = csv.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
            self.columns.extend(header.split(',').map(|name| name.trim().trim_matches('"').to_owned()));
        }
        if let Some(text) =
            self.copy_option(bruno, "jsonFilePath", &options.json_file_path, "--json-file-path")?
        {
            let rows = parse_json("jsonFilePath", &text)?;
            let rows = rows.as_array().filter(|rows| rows.iter().all(Value::is_object)).ok_or_else(|| {
                Error::invalid(
                    "jsonFilePath must hold a list of objects.",
                    r#"Write one for each iteration: [{"id": 1}, {"id": 2}]."#,
                )
            })?;
            let names: BTreeSet<_> =
                rows.iter().filter_map(Value::as_object).flat_map(|row| row.keys()).collect();
            self.columns.extend(names.into_iter().cloned());
        }
        let option = "clientCertConfigPath";
        if let Some(text) =
            self.copy_option(bruno, option, &options.client_cert_config_path, "--client-cert-config")?
        {
            self.certificates = parse_json(option, &text)?;
            self.check_certificates(bruno).map_err(|error| error.within(option))?;
        }
        Ok(())
    }

    /// `bru` would go on without a certificate that it cannot use.
    fn check_certificates(&self, bruno: &Bruno) -> Result<()> {
        let listed = self.certificates["certs"].as_array().filter(|_| self.certificates["enabled"] == true);
        let listed = listed.ok_or_else(|| {
            Error::invalid(
                "The file enables no certificate.",
                r#"Write {"enabled": true, "certs": [{"domain": "host", "type": "cert", "certFilePath": "a.pem", "keyFilePath": "a.key"}]}."#,
            )
        })?;
        let paths = listed
            .iter()
            .flat_map(|entry| ["certFilePath", "keyFilePath", "pfxFilePath"].map(|key| text(&entry[key])));
        for path in paths.filter(|path| !path.is_empty()) {
            if path.contains("{{") {
                return Err(Error::invalid(
                    format!("The path {path:?} has a variable."),
                    "Write the path out, so that it can be checked.",
                ));
            }
            let file = self.confine(bruno, path)?;
            bruno.ports.storage.metadata(&file)?.ok_or_else(|| Fault::NotFound.at(&file))?;
        }
        Ok(())
    }

    /// Copies the file that an option names, passes the copy with `flag`, and gives its text.
    fn copy_option(
        &mut self,
        bruno: &Bruno,
        option: &str,
        given: &Option<String>,
        flag: &str,
    ) -> Result<Option<String>> {
        let Some(given) = given else { return Ok(None) };
        let read = || -> Result<String> {
            let file = self.confine(bruno, given)?;
            let contents = bruno.ports.storage.read(&file, bruno.settings.file_limit)?;
            let bytes = contents.ok_or_else(|| Fault::NotFound.at(&file))?.bytes;
            let text = encoding::decode(&bytes).map_err(|cause| cause.without_excerpt().in_file(&file))?;
            Ok(text.trim_start_matches(BOM).to_owned())
        };
        let text = read().map_err(|error| error.within(option))?;
        self.write_text(top(option), &text)?;
        self.flag(flag, &top(option));
        Ok(Some(text))
    }

    /// A path from a file or an option, resolved from the collection as Node does it.
    fn confine(&self, bruno: &Bruno, given: &str) -> Result<Location> {
        let joined = self.original.join(given);
        // Node leaves an absolute path to the system, which follows a link before it goes up.
        bruno.confine(if Path::new(given).is_absolute() { joined } else { without_dots(&joined) })
    }

    /// Where `bru` will look for a relative path.
    fn place_of(&self, given: &str) -> Option<RelPath> {
        let place = without_dots(&self.at(&self.folder).absolute().join(given));
        Some(top("tree").join(RelPath::between(&self.at("tree").absolute(), &place)?))
    }

    fn flag(&mut self, flag: &str, path: &RelPath) {
        self.arguments.push(format!("{flag}={}", self.at(path)));
    }

    /// Copies a file of any size, and tells whether there is one.
    fn copy(&mut self, bruno: &Bruno, source: &Location, place: RelPath) -> Result<bool> {
        let Some(mut file) = bruno.ports.storage.open(source)? else { return Ok(false) };
        self.write(place, &mut file).map(|()| true)
    }

    /// `bru` refuses or misreads a file that starts with a byte order mark.
    fn write_text(&mut self, place: RelPath, text: &str) -> Result<()> {
        self.write(place, &mut text.trim_start_matches(BOM).as_bytes())
    }

    fn write(&mut self, place: RelPath, contents: &mut dyn Read) -> Result<()> {
        if !self.written.contains(&place) {
            self.private.write(&place, contents)?;
            self.written.insert(place);
        }
        Ok(())
    }
}

/// A folder's settings without their tags, which have done their work and would crash `bru` 4.0.
fn without_folder_tags(collection: &Collection, path: &RelPath, file: &Document) -> Option<Document> {
    (collection.kind_of(path) == Some(FileKind::Folder)).then_some(())?;
    let mut model = file.model().clone();
    model.get_mut("meta")?.as_object_mut()?.shift_remove("tags")?;
    file.edit(&model).ok()
}

fn parse_json(option: &str, text: &str) -> Result<Value> {
    json::read(text).map_err(|cause| cause.without_excerpt().in_file(format!("The file of {option}")))
}

fn top(path: &str) -> RelPath {
    RelPath::default().join(path)
}
