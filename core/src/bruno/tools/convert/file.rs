//! One file in the other format, with the proof that it means the same.

use serde_json::Value;

use super::references;
use crate::bruno::analysis::contract::merge::print_of;
use crate::bruno::analysis::contract::print::Print;
use crate::bruno::format::fit::fit;
use crate::bruno::format::{Document, FindingKind, collection_model, convert_model};
use crate::bruno::model::meaning::difference_in_meaning;
use crate::bruno::model::{FieldPath, FileKind, Format};
use crate::bruno::store::{Collection, Reader, Snapshot, stem};
use crate::bruno::tools::losses::Loss;
use crate::{Code, Error, RelPath, Result};

const IS_IN_THE_OLD_FILE: &str =
    "Nothing that is sent or run depends on it. To keep it, put it in the docs first.";

pub(super) struct Converter<'a> {
    pub(super) from: &'a Collection,
    pub(super) to: &'a Collection,
    pub(super) snapshot: &'a Snapshot,
    /// Whether requests were generated from an API description.
    pub(super) has_record: bool,
}

#[derive(Default)]
pub(super) struct Converted {
    /// The files that take its place.
    pub(super) texts: Vec<(RelPath, String)>,
    pub(super) losses: Vec<Loss>,
    pub(super) warnings: Vec<String>,
    /// Of the old file and of the new one, if the collection has a record of imports.
    pub(super) prints: Option<(Print, Print)>,
}

impl Converter<'_> {
    /// Where a request, a folder's file or an environment goes.
    pub(super) fn new_path(&self, path: &RelPath) -> RelPath {
        path.parent().unwrap_or_default().join(format!("{}.{}", stem(path), self.to.format.extension()))
    }

    pub(super) fn item(&self, path: &RelPath, kind: FileKind, bytes: &[u8]) -> Result<Converted> {
        let (new_path, folder) = (self.new_path(path), path.parent().unwrap_or_default());
        if self.to.kind_of(&new_path) != Some(kind) {
            let message = format!("Bruno keeps the settings of a collection under its new name, {new_path}.");
            return Err(Error::new(Code::ReservedName, message, "Rename it."));
        }
        let Some(old) = self.from.parse(path, bytes)?.into_document() else {
            return Ok(Converted::default());
        };
        let name = if kind == FileKind::Folder { folder.name() } else { stem(path) };
        let (mut converted, new) = self.convert(path, &old, old.model().clone(), name)?;
        if self.has_record && kind != FileKind::Environment {
            converted.prints = Some((print_of(old.model()), print_of(new.model())));
        }
        converted.texts.push((new_path, new.text().to_owned()));
        Ok(converted)
    }

    /// The collection's own files: `bruno.json` and `collection.bru`, or `opencollection.yml`.
    pub(super) fn collection(&self, reader: &Reader<'_>) -> Result<Converted> {
        let root = RelPath::default();
        let old = reader.settings(&root)?;
        let model = collection_model(&reader.config()?, &old);
        let (mut converted, new) = self.convert(&self.from.settings_file(&root), &old, model, "")?;
        if !new.text().is_empty() {
            converted.texts.push((self.to.settings_file(&root), new.text().to_owned()));
        }
        Ok(converted)
    }

    /// `model` is that of `old`, for a collection with its configuration.
    fn convert(
        &self,
        path: &RelPath,
        old: &Document,
        mut model: Value,
        name: &str,
    ) -> Result<(Converted, Document)> {
        let (format, kind, mut converted) = (self.to.format, old.kind(), Converted::default());
        references::follow_in_scripts(&mut model, path, self, &mut converted.losses);
        let (mut wanted, mut lacks) = convert_model(kind, model.clone(), format, name);
        let bruno_json = match (kind, format) {
            (FileKind::Collection, Format::Bru) => Some(wanted["config"].take()),
            _ => None,
        };
        let mut concessions = Vec::new();
        let new = fit(wanted, &mut concessions, |model| Document::create(format, kind, model))?;

        let mut read_back = new.model().clone();
        if let Some(config) = bruno_json {
            converted.texts.push((self.to.marker_file(), format!("{config:#}")));
            read_back["config"] = config;
        }
        if let Some(field) = difference_in_meaning(kind, &model, &read_back) {
            let cause =
                concessions.iter().rfind(|it| it.field.touches(&field)).map_or("", |it| it.cause.message());
            let message = format!("its {field} would not mean the same. {cause}");
            return Err(Error::new(Code::UnrepresentableValue, message.trim_end(), "Change that value."));
        }

        lacks.extend(old.unread());
        if kind == FileKind::Environment && !["", name].contains(&old.item().name()) {
            lacks.push("its name, which is not that of its file".to_owned());
        }
        let lost = |lack: &String| Loss::new(path, format!("It loses {lack}."), IS_IN_THE_OLD_FILE);
        converted.losses.extend(lacks.iter().map(lost));
        let (config, marker) = (FieldPath::default().member("config"), self.from.marker_file());
        for concession in &concessions {
            let file = if concession.field.touches(&config) { &marker } else { path };
            converted.losses.push(Loss::of_concession(file, concession));
        }
        for finding in old.findings().iter().filter(|finding| finding.kind == FindingKind::Misread) {
            let what =
                format!("The new file has what Bruno reads, and not what is written: {}", finding.message);
            converted.losses.push(Loss::new(path, what, "Mend that first; check_collection gives the line."));
        }
        converted.warnings.extend(new.notable_findings());
        Ok((converted, new))
    }
}
