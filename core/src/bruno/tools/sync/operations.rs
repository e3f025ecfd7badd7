//! The sync of one import: each operation is added, merged, or marked as removed.

use std::collections::HashMap;
use std::hash::Hash as Hashable;

use serde_json::Value;

use super::OnRemoved;
use super::report::{Change, Report};
use crate::bruno::analysis::contract::generate::{Generated, Generator};
use crate::bruno::analysis::contract::links::{Linked, Links, Listed};
use crate::bruno::analysis::contract::lock::{Import, LoginPlace, Record};
use crate::bruno::analysis::contract::merge::{Earlier, Merged, looks_generated, merge, print_for_adoption};
use crate::bruno::analysis::contract::placeholders::Placeholders;
use crate::bruno::analysis::contract::print::{Hash, Print};
use crate::bruno::model::FileKind;
use crate::bruno::model::url::{Url, decode, halves};
use crate::bruno::model::view::Item;
use crate::bruno::store::Editor;
use crate::bruno::tools::import::generated::{Recorder, define_base, free_base, record_of};
use crate::bruno::tools::import::surroundings::Surroundings;
use crate::bruno::tools::import::writer::file_of;
use crate::bruno::tools::reply::short;
use crate::openapi::{Api, Operation, Place};
use crate::{Code, Error, RelPath, Result};

/// The tag of a request whose operation the description no longer has.
const REMOVED_TAG: &str = "removed-from-spec";

pub(super) struct Syncer<'s, 'e> {
    pub(super) editor: &'s mut Editor<'e>,
    pub(super) api: &'s Api<'s>,
    pub(super) links: &'s Links<'s>,
    pub(super) import: Import,
    pub(super) report: &'s mut Report,
    pub(super) on_removed: OnRemoved,
}

impl Syncer<'_, '_> {
    /// Gives the import's new record. New requests go into `parent`, unless the import itself lies there.
    pub(super) fn run(
        mut self,
        all: &[Import],
        parent: &RelPath,
        surroundings: &Surroundings<'_>,
    ) -> Result<Import> {
        let (api, links) = (self.api, self.links);
        let is_sealed = self.import.seal.is_some() && self.import.seal == self.import.seal_for(api.documents);
        let needs_base = self.import.base.is_empty() && self.adopt(all, surroundings)?;
        self.import.title = Hash::of(&api.title.into());
        let is_taken = |name: &str| surroundings.has(name);
        let placeholders = Placeholders::new(self.import.variables.clone(), &is_taken);
        let mut generator = Generator::new(api, &self.import, self.editor.collection.format, placeholders);
        if needs_base {
            define_base(self.editor, &mut self.import, &mut generator, surroundings)?;
        }
        self.follow_server(&mut generator)?;
        self.follow_folders(&mut generator)?;

        let mut earlier = std::mem::take(&mut self.import.operations);
        let mut wanted = Vec::new();
        for (operation, linked) in api.operations.iter().zip(&links.operations) {
            let sealed = linked.record.filter(|_| is_sealed).and_then(|label| earlier.remove_entry(label));
            wanted.push(sealed.is_none() && (linked.record.is_some() || self.import.takes(operation)));
            if let Some((label, record)) = sealed {
                self.report.counts.unchanged += linked.requests.len();
                self.import.operations.insert(label, self.with_requests(record, &linked.requests));
            }
        }
        let mut is_settled = true;
        let (mut recorder, mut places) = (Recorder::default(), HashMap::new());
        for generated in generator.requests(|index| wanted[index])? {
            let (operation, linked) =
                (&api.operations[generated.operation], &links.operations[generated.operation]);
            let known = linked.record.and_then(|label| earlier.remove_entry(label));
            if known.is_some() || !linked.requests.is_empty() {
                let (label, record) = self.update(operation, &generated, linked, known)?;
                is_settled &= record.digest == generated.digest && !record.removed;
                self.import.operations.insert(label, record);
                continue;
            }
            let folder = match places.get(&generated.folder) {
                Some(known) => RelPath::clone(known),
                None => self.place_for(&generated.folder, parent, &mut recorder, &mut generator)?,
            };
            places.insert(generated.folder.clone(), folder.clone());
            let request = recorder.node(api, generated);
            recorder.add(self.editor, &mut self.import, &folder, request)?;
        }
        for (label, record) in recorder.finish(self.editor, api)? {
            for path in &record.requests {
                self.report.add(Change::Added, Some(&label), path, Vec::new());
            }
            self.import.operations.insert(label, record);
        }
        for (label, requests) in &links.removed {
            if let Some(record) = earlier.remove(*label) {
                self.remove(label, record, requests)?;
            }
        }
        let Placeholders { given, new, of_logins, .. } = generator.placeholders;
        let mut names: Vec<String> = Vec::new();
        if self.report.counts.has_written() {
            names.extend(of_logins.into_iter().filter(|name| !surroundings.has(name)));
            names.extend(new.into_iter().map(|credential| credential.variable));
        }
        if !names.is_empty() {
            let names = short(&names.join(", "));
            self.editor
                .warnings
                .push(format!("These new variables stand for credentials, and need values: {names}."));
        }
        self.import.variables = given;
        // A description that changed to no effect must not change the record.
        if !all.contains(&self.import) {
            self.import.seal = self.import.seal_for(api.documents).filter(|_| is_settled);
        }
        Ok(self.import)
    }

    /// Sets up the record of a collection that was not imported, so that new requests look like the
    /// user's own. It says whether the base is new, and so needs a value.
    fn adopt(&mut self, all: &[Import], surroundings: &Surroundings<'_>) -> Result<bool> {
        self.import.folder = self.editor.ensure_folder(self.import.folder.as_str())?;
        let probe = self.import.folder.join("request");
        let inheritance = self.editor.inheritance([&probe]);
        let has_login = inheritance
            .chain(&probe, &Value::Null)
            .layers()
            .iter()
            .any(|layer| !matches!(layer.item().request().auth().mode(), "" | "none" | "inherit"));
        self.import.login = if has_login { LoginPlace::User } else { LoginPlace::Requests };
        // The record must hold no credential.
        let usable =
            self.links.bases.iter().filter(|base| !base.is_empty() && Url::split(base).login().is_none());
        let own = most_common(usable).cloned();
        let is_new = own.is_none();
        self.import.base = own.unwrap_or_else(|| free_base(all, &self.import.spec, self.api, surroundings));
        Ok(is_new)
    }

    /// Merges an operation into its requests, and gives its record with the key for that.
    fn update(
        &mut self,
        operation: &Operation<'_>,
        generated: &Generated,
        linked: &Linked<'_>,
        known: Option<(String, Record)>,
    ) -> Result<(String, Record)> {
        let label = operation.label();
        let last_seen = known.as_ref().and_then(|(_, record)| record.requests.first().cloned());
        let known = match known.map(|(key, record)| (key, self.with_requests(record, &linked.requests))) {
            Some((_, record)) if record.digest == generated.digest && !record.removed => {
                self.report.counts.unchanged += record.requests.len();
                return Ok((label, Record { id: operation.id.to_owned(), ..record }));
            }
            Some((key, record)) if operation.is_incomplete() && !record.incomplete => {
                self.leave_unread(&label, &record);
                return Ok((key, record));
            }
            known => known,
        };
        let adopted = self.with_requests(Record { adopted: true, ..Record::default() }, &linked.requests);
        let file = match file_of(self.editor, FileKind::Request, &generated.model) {
            Ok(file) => file,
            Err(error) => {
                self.editor.warnings.push(format!(
                    "{} was left as it is: {}",
                    short(&label),
                    error.message()
                ));
                return Ok(known.unwrap_or((label, adopted)));
            }
        };
        let fresh = record_of(operation, generated.digest.clone(), &file);
        let (earlier_label, earlier) = match known {
            Some(known) => known,
            None => {
                let parts = self.adoption_print(generated, file.model(), linked)?;
                (label.clone(), Record { parts, url: fresh.url.clone(), ..adopted })
            }
        };
        let record = Record {
            requests: earlier.requests.clone(),
            own: earlier.own.clone(),
            adopted: earlier.adopted,
            ..fresh
        };
        if let Some(deleted) = last_seen.filter(|_| record.requests.is_empty()) {
            let details = vec!["the description changed it; you deleted the request".to_owned()];
            self.report.add(Change::Conflict, Some(&label), &deleted, details);
        }
        let mut is_done = true;
        for path in &record.requests {
            let base = Earlier {
                parts: Some(&earlier.parts),
                url: &earlier.url,
                paths: [earlier_label.split_once(' ').unwrap_or_default().1, &operation.path],
                is_adopted: record.is_users(path),
                is_incomplete: record.incomplete,
            };
            is_done &= self.change(Some(&label), path, |model, warnings| {
                let mut merged = merge(base, model, file.model(), warnings)?;
                if earlier.removed && set_tag(&mut merged.model, false) {
                    merged.changes.push(format!("removed the tag {REMOVED_TAG}"));
                }
                if !merged.changes.is_empty() {
                    warnings.extend_from_slice(&generated.notes);
                }
                Ok(merged)
            })?;
        }
        // The earlier record stays until every request has taken the change, so that the next sync tries again.
        Ok(if is_done { (label, record) } else { (earlier_label, earlier) })
    }

    /// The record with the requests that its operation has now, and with those of them that the user wrote.
    fn with_requests(&self, mut record: Record, requests: &[Listed<'_>]) -> Record {
        let mut paths: Vec<RelPath> = requests.iter().map(|request| request.path.clone()).collect();
        paths.sort();
        let is_own = |path: &&RelPath| match record.requests.contains(path) {
            _ if record.adopted => false,
            true => record.own.contains(path),
            false => {
                !matches!(self.editor.document(path), Ok(Some(file)) if looks_generated(file.model(), &record))
            }
        };
        record.own = paths.iter().filter(is_own).cloned().collect();
        Record { requests: paths, ..record }
    }

    /// Nothing is known of what the description says now, so it is neither in step nor changed.
    fn leave_unread(&mut self, label: &str, record: &Record) {
        for path in &record.requests {
            let details = vec!["left as it is: its operation cannot be read whole".to_owned()];
            self.report.add(Change::Conflict, Some(label), path, details);
        }
    }

    fn adoption_print(&self, generated: &Generated, model: &Value, linked: &Linked<'_>) -> Result<Print> {
        let inheritance = self.editor.inheritance(linked.requests.iter().map(|request| request.path));
        let is_sent = |place: Place, name: &str| {
            linked.requests.iter().any(|request| match (place, self.editor.document(request.path)) {
                (Place::Header, Ok(Some(own))) => {
                    inheritance.chain(request.path, own.model()).header(name).is_some()
                }
                _ => Url::split(request.url).pairs().any(|pair| decode(halves(pair).0) == decode(name)),
            })
        };
        Ok(print_for_adoption(generated, model, is_sent))
    }

    /// Writes what `merge` makes of the request or settings file at `path`, and reports it. A file that
    /// cannot be read or cannot take the change is a conflict, and gives false.
    pub(super) fn change(
        &mut self,
        operation: Option<&str>,
        path: &RelPath,
        merge: impl FnOnce(&Value, &mut Vec<String>) -> Result<Merged>,
    ) -> Result<bool> {
        let editor = &mut *self.editor;
        let attempt = || {
            let document = editor.parse(path, &editor.read_existing(path)?)?;
            let merged = merge(document.model(), &mut editor.warnings)?;
            if !merged.changes.is_empty() {
                editor.put_model(path, Some(&document), &merged.model)?;
            }
            Ok::<_, Error>(merged)
        };
        match attempt() {
            Ok(merged) => self.report.add_merged(operation, path, merged),
            Err(error)
                if matches!(
                    error.code(),
                    Code::ParseError | Code::UnrepresentableValue | Code::LimitExceeded
                ) =>
            {
                let reason = short(error.message().lines().next().unwrap_or_default());
                self.report.add(Change::Conflict, operation, path, vec![format!("left as it is: {reason}")]);
                return Ok(false);
            }
            Err(error) => return Err(error),
        }
        Ok(true)
    }

    /// Deals with the requests of an operation that the description no longer has.
    fn remove(&mut self, label: &str, record: Record, requests: &[Listed<'_>]) -> Result<()> {
        let mut record = self.with_requests(record, requests);
        if self.api.may_have(label) {
            self.leave_unread(label, &record);
            self.import.operations.insert(label.to_owned(), record);
            return Ok(());
        }
        let mut left = Vec::new();
        for Listed { path, tags, .. } in requests {
            let details = match self.on_removed {
                OnRemoved::Trash if !record.is_users(path) => {
                    self.editor.trash(path);
                    self.report.add(
                        Change::Removed,
                        Some(label),
                        path,
                        vec!["moved to the trash".to_owned()],
                    );
                    continue;
                }
                _ if tags.iter().any(|tag| tag == REMOVED_TAG) => None,
                OnRemoved::Keep => Some("kept".to_owned()),
                OnRemoved::Tag | OnRemoved::Trash => Some(self.tag(path)?),
            };
            match details {
                Some(details) => self.report.add(Change::Removed, Some(label), path, vec![details]),
                None => self.report.counts.unchanged += 1,
            }
            left.push(RelPath::clone(path));
        }
        if !left.is_empty() {
            (record.requests, record.removed) = (left, true);
            self.import.operations.insert(label.to_owned(), record);
        }
        Ok(())
    }

    /// Tags a request as removed, and says so.
    fn tag(&mut self, path: &RelPath) -> Result<String> {
        let Ok(Some(document)) = self.editor.document(path) else {
            return Ok("not tagged, since the file cannot be read".to_owned());
        };
        let mut model = document.model().clone();
        set_tag(&mut model, true);
        self.editor.put_model(path, Some(&document), &model)?;
        let why = if self.on_removed == OnRemoved::Trash {
            " and not trashed, since no import wrote it"
        } else {
            ""
        };
        Ok(format!("tagged {REMOVED_TAG}{why}"))
    }
}

/// Gives a request the tag or takes it away, and says whether that changed it.
fn set_tag(model: &mut Value, is_removed: bool) -> bool {
    let before: Vec<&str> = Item::new(model).tags().collect();
    let mut tags: Vec<&str> = before.iter().copied().filter(|tag| *tag != REMOVED_TAG).collect();
    if is_removed {
        tags.push(REMOVED_TAG);
    }
    let (is_changed, tags) = (tags != before, Value::from(tags));
    model["tags"] = tags;
    is_changed
}

/// Of those that are equally common, the first in sorted order.
pub(super) fn most_common<T: Hashable + Ord>(all: impl Iterator<Item = T>) -> Option<T> {
    let mut counts: HashMap<T, usize> = HashMap::new();
    all.for_each(|one| *counts.entry(one).or_default() += 1);
    counts.into_iter().map(|(one, count)| (std::cmp::Reverse(count), one)).min().map(|(_, one)| one)
}
