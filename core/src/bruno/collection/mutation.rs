//! The frame around every change to a collection, and the reply that they all share.

use serde_json::{Map, Value, json};

use super::editing::settings_revision;
use super::{Collection, Editing, Subject};
use crate::bruno::Bruno;
use crate::bruno::model::mask;
use crate::revision::Revision;
use crate::write::{Session, Written};
use crate::{Location, RelPath, Result};

const DIFF_BUDGET: usize = 5_000;
const MOST_CHANGED: usize = 40;
const MOST_WARNINGS: usize = 20;

/// What is known at the end of a plan.
struct Planned {
    subject: Subject,
    /// Where the subject is once the call is over; `None` if it is not there.
    place: Option<RelPath>,
    /// A file's revision, or a folder's `settingsRevision`.
    own_revision: Option<Revision>,
    warnings: Vec<String>,
    stand_ins: Vec<(String, String)>,
}

impl Bruno {
    /// Locks the collection, carries out `plan`, and gives `{relativePath or root, revision, diff,
    /// warnings, changed}`. The plan may run more than once, so it must have no effects of its own.
    pub(crate) fn mutate(
        &self,
        collection: &Collection,
        dry_run: bool,
        plan: impl FnMut(&mut Editing<'_, '_>) -> Result<Subject>,
    ) -> Result<Value> {
        let session = self.writer.begin(std::slice::from_ref(&collection.location))?;
        self.mutate_in(&session, collection, dry_run, plan)
    }

    /// The same in the caller's session, which holds the collection's lock and perhaps others.
    /// After a failure nothing has been changed.
    pub(crate) fn mutate_in(
        &self,
        session: &Session<'_>,
        collection: &Collection,
        dry_run: bool,
        mut plan: impl FnMut(&mut Editing<'_, '_>) -> Result<Subject>,
    ) -> Result<Value> {
        let written = session.write(dry_run, |transaction| {
            let mut editing = Editing::new(self, collection, transaction);
            let subject = plan(&mut editing)?;
            editing.conclude(subject, dry_run)
        })?;
        written.vacated().filter(|_| !dry_run).for_each(|place| self.runs.forget_what_was_at(place));
        let Planned { subject, place, own_revision, warnings, stand_ins } = &written.value;
        let mut reply = Map::new();
        match subject.path() {
            path if path.is_root() => reply.insert("root".into(), collection.location.to_string().into()),
            path => reply.insert("relativePath".into(), path.as_str().into()),
        };
        let own_file = match (subject, place) {
            (Subject::File(path), _) => {
                reply.insert("revision".into(), json!(own_revision));
                Some(collection.at(path))
            }
            (_, place) => {
                // The change is made by now, so a folder past the limits must not turn it into a failure.
                let whole = place.as_ref().and_then(|place| self.folder_snapshot(collection, place).ok());
                reply.insert("revision".into(), json!(whole.map(|whole| whole.revision).or(*own_revision)));
                reply.extend(own_revision.map(|revision| ("settingsRevision".to_owned(), json!(revision))));
                None
            }
        };
        let diff = written.diff(&collection.location, DIFF_BUDGET, |at, text| {
            let text = stand_ins.iter().find(|(hidden, _)| hidden == text).map_or(text, |(_, shown)| shown);
            mask::text(at, text)
        });
        reply.insert("diff".into(), diff.into());
        let mut changed = self.changed(&written, &collection.location, own_file.as_ref(), dry_run);
        let mut warnings = bounded_warnings(warnings);
        if changed.len() > MOST_CHANGED {
            warnings
                .push(format!("changed has {MOST_CHANGED} of {} files; list_items has all.", changed.len()));
            changed.truncate(MOST_CHANGED);
        }
        reply.insert("warnings".into(), warnings.into());
        reply.insert("changed".into(), changed.into());
        reply.extend(dry_run.then(|| ("dryRun".to_owned(), true.into())));
        Ok(reply.into())
    }

    /// The files beside `own` that were written or moved. One outside `base` has a `path` instead
    /// of a `relativePath`.
    fn changed<T>(
        &self,
        written: &Written<T>,
        base: &Location,
        own: Option<&Location>,
        dry_run: bool,
    ) -> Vec<Value> {
        let mut files: Vec<(&Location, Option<Revision>)> = Vec::new();
        for (at, put) in written.files() {
            files.push((at, if dry_run { put.before() } else { Some(put.after()) }.map(Revision::of)));
        }
        for (from, to) in written.moves().filter(|(_, to)| Some(*to) != own) {
            if files.iter().all(|(at, _)| *at != to)
                && let Ok(Some(file)) =
                    self.ports.storage.read(if dry_run { from } else { to }, self.settings.file_limit)
            {
                files.push((to, Some(Revision::of(file.bytes))));
            }
        }
        let show = |(at, revision): (&Location, _)| match at.below(base) {
            Some(path) => json!({"relativePath": path, "revision": revision}),
            None => json!({"path": at.to_string(), "revision": revision}),
        };
        files.into_iter().filter(|(at, _)| Some(*at) != own).map(show).collect()
    }
}

impl Editing<'_, '_> {
    fn conclude(mut self, subject: Subject, dry_run: bool) -> Result<Planned> {
        let path = subject.path();
        let remains = self.transaction.kind(&self.collection.at(path))?.is_some();
        let (place, own_revision) = match (&subject, remains, dry_run) {
            (_, false, false) => (None, None),
            // A plan that only pretends to delete: its subject is still on the disk.
            (_, false, true) => {
                let own = self.bruno.reading(self.collection, |now| now.own_revision(&subject, true))?;
                (Some(path.clone()), own)
            }
            (_, true, false) => (Some(path.clone()), self.own_revision(&subject, false)?),
            (_, true, true) => match self.source(path) {
                Some(source) => (Some(source), self.own_revision(&subject, true)?),
                None => (None, None),
            },
        };
        Ok(Planned { subject, place, own_revision, warnings: self.warnings, stand_ins: self.stand_ins })
    }

    fn own_revision(&mut self, subject: &Subject, original: bool) -> Result<Option<Revision>> {
        let collection = self.collection;
        let mut of_file = |file: &RelPath| match original {
            true => self.original_revision(file),
            false => Ok(self.read(file)?.map(|bytes| Revision::of(&*bytes))),
        };
        match subject {
            Subject::File(path) => of_file(path),
            // A settings file that cannot be read must not keep its folder from being moved.
            Subject::Folder(path) | Subject::Settings(path) => {
                let files = collection.settings_files(path);
                Ok(Some(settings_revision(files.iter().map(|file| of_file(file).ok().flatten()))))
            }
        }
    }
}

/// Each warning once, and not too many.
pub(crate) fn bounded_warnings(warnings: &[String]) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let mut distinct: Vec<String> =
        warnings.iter().filter(|warning| seen.insert(*warning)).cloned().collect();
    if distinct.len() > MOST_WARNINGS {
        let more = distinct.drain(MOST_WARNINGS..).count();
        distinct.push(format!("{more} more warnings were left out."));
    }
    distinct
}
