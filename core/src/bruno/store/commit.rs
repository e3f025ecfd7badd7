//! The frame around every change: lock, plan, keychain, write, a record for undoing it, and what changed.

use std::collections::{HashMap, HashSet};

use super::changes::Recording;
use super::reader::settings_revision;
use super::secrets::KeychainWrite;
use super::{Collection, Editor, OwnerKind, Reader, Store, Subject, format_of};
use crate::bruno::analysis::contract::lock::LOCK_FILE;
use crate::bruno::analysis::credentials::mask;
use crate::bruno::model::Format;
use crate::revision::Revision;
use crate::text::diff::Diff;
use crate::write::{Written, refuse_if_cancelled};
use crate::{Call, Code, Error, Location, RelPath, Result};

const DIFF_BUDGET: usize = 5_000;

/// The diff of a change to many files shows this many of them, in this many bytes.
const SAMPLES: usize = 3;
const SAMPLES_BUDGET: usize = 900;

/// A change that is about to be planned.
pub(crate) struct Write<'a> {
    store: &'a Store,
    call: &'a Call,
    collection: &'a Collection,
    /// The other collection that the plan takes something from.
    source: Option<&'a Collection>,
    locks: Vec<Location>,
    dry_run: bool,
    shows_samples: bool,
}

/// What a commit changed or, in a dry run, would have changed. In a dry run every revision is the
/// one that is still on the disk.
pub(crate) struct Changed {
    /// The folder of the collection that the plan worked on.
    pub(crate) root: Location,
    /// What the plan returned.
    pub(crate) subject: Outcome,
    /// What the plan gave to [`Editor::track`], in order.
    pub(crate) tracked: Vec<Outcome>,
    /// The files that were written or moved, each with its revision.
    pub(crate) files: Vec<(Location, Option<Revision>)>,
    /// How many of `files`, from the first on, were written.
    pub(crate) written: usize,
    /// The files and folders that moved, as from and to.
    pub(crate) moved: Vec<(Location, Location)>,
    pub(crate) trashed: Vec<Location>,
    /// How many secrets the plan set, moved or deleted.
    pub(crate) secrets: usize,
    /// A unified diff of bounded size, with credentials masked.
    pub(crate) diff: String,
    pub(crate) warnings: Vec<String>,
    /// What the user has to know about their secrets, and about undoing. A reply never leaves these out.
    pub(crate) vital_warnings: Vec<String>,
    /// The name by which it can be undone.
    pub(crate) change_id: Option<String>,
    pub(crate) dry_run: bool,
}

/// A subject once the call is over. It has no revisions if it is not on the disk then.
pub(crate) struct Outcome {
    pub(crate) subject: Subject,
    pub(crate) revision: Option<Revision>,
    /// Only a folder or a collection has one.
    pub(crate) settings_revision: Option<Revision>,
}

/// What is known of a subject at the end of a plan.
struct Planned {
    subject: Subject,
    /// Where it is on the disk once the call is over.
    place: Option<(Collection, RelPath)>,
    /// A file's revision, or a folder's `settingsRevision`.
    own_revision: Option<Revision>,
}

/// What is kept of an editor.
struct Plan {
    subject: Planned,
    tracked: Vec<Planned>,
    secrets: usize,
    warnings: Vec<String>,
    stand_ins: HashMap<String, String>,
}

impl Store {
    /// Starts a change to `collection`, under its lock.
    pub(crate) fn write<'a>(
        &'a self,
        call: &'a Call,
        collection: &'a Collection,
        dry_run: bool,
    ) -> Write<'a> {
        Write {
            store: self,
            call,
            collection,
            source: None,
            locks: vec![collection.location.clone()],
            dry_run,
            shows_samples: false,
        }
    }
}

impl<'a> Write<'a> {
    /// Locks the collection that the plan takes something from, too.
    pub(crate) fn coming_from(mut self, source: &'a Collection) -> Self {
        self.locks.push(source.location.clone());
        Self { source: Some(source), ..self }
    }

    /// Locks these folders in place of the collection's. Everything that changes must lie in one.
    pub(crate) fn with_locks(self, locks: Vec<Location>) -> Self {
        Self { locks, ..self }
    }

    /// Makes the diff a few short samples.
    pub(crate) fn of_many_files(self) -> Self {
        Self { shows_samples: true, ..self }
    }

    /// Carries out all that `plan` asks for, or nothing. The plan runs again if a file that it read is
    /// saved meanwhile, so it must have no effects of its own.
    ///
    /// New secret values are stored before the files change and old ones removed afterwards, so that
    /// whichever files a failure or a crash leaves, their values are there. A plan that is refused,
    /// or that changes no secret, does not touch the keychain.
    pub(crate) fn commit(self, mut plan: impl FnMut(&mut Editor<'_>) -> Result<Subject>) -> Result<Changed> {
        self.commit_dyn(&mut plan)
    }

    /// It is not generic, so that it is compiled once and not for each tool.
    fn commit_dyn(self, plan: &mut dyn FnMut(&mut Editor<'_>) -> Result<Subject>) -> Result<Changed> {
        let Self { store, collection, dry_run, .. } = self;
        let session = store.writer.begin(&self.locks)?;
        let mut keychain = KeychainWrite::new(store, dry_run);
        let mut recording = None;
        let written = session.write(dry_run, |transaction| {
            keychain.roll_back();
            let mut editor =
                Editor::new(Reader { transaction: transaction.clone(), ..store.reader(collection) });
            // While a collection has the files of both formats, this one decides which Bruno reads.
            transaction.switch_with(collection.at(Format::Yml.marker_file()));
            let subject = plan(&mut editor)?;
            self.refuse_if_converted()?;
            // An undo writes what was there before, marks or not.
            if editor.undoes.is_empty() {
                editor.refuse_marks_for_lost_text()?;
            }
            editor.warn_of_stale_references();
            refuse_if_cancelled(&*self.call.caller)?;
            let subject = self.planned(&editor, subject)?;
            let tracked = editor.tracked.iter().map(|subject| self.planned(&editor, subject.clone()));
            let tracked = tracked.collect::<Result<_>>()?;
            if !dry_run {
                recording = Some(Recording::of(&editor));
            }
            keychain.store_new_values(&editor.secret_changes)?;
            let secrets = editor.secret_changes.len();
            Ok(Plan { subject, tracked, secrets, warnings: editor.warnings, stand_ins: editor.stand_ins })
        });
        let written = written.inspect_err(|_| keychain.roll_back())?;
        let mut warnings = keychain.remove_old_values();
        let change_id = recording.and_then(|recording| {
            recording.finish(store, self.call, (collection, &self.locks), &written, &mut warnings)
        });
        // The lock is still held, so the folders' revisions are those of this change.
        let changed = self.describe(written, change_id, warnings);
        if !dry_run {
            for place in changed.moved.iter().map(|(from, _)| from).chain(&changed.trashed) {
                store.script_variables.forget_at(place);
            }
        }
        Ok(changed)
    }

    /// A collection's format is found before its lock is taken, and a conversion may have come in between.
    fn refuse_if_converted(&self) -> Result<()> {
        for opened in std::iter::once(self.collection).chain(self.source) {
            if opened.kind == OwnerKind::Collection
                && let Ok(Some(now)) = self.store.detect(&opened.location)
                && now.format != opened.format
            {
                let message =
                    format!("{} was converted to .{} meanwhile.", now.location, now.format.extension());
                return Err(Error::new(Code::RevisionConflict, message, "Nothing was changed. Try again."));
            }
        }
        Ok(())
    }

    fn planned(&self, editor: &Editor<'_>, subject: Subject) -> Result<Planned> {
        let path = subject.path();
        let here = Some((self.collection.clone(), path.clone()));
        let place = match (editor.kind(path)?.is_some(), self.dry_run) {
            (true, true) => editor.transaction.source(&self.collection.at(path)).and_then(|at| {
                let mut owners = std::iter::once(self.collection).chain(self.source);
                owners.find_map(|owner| Some((owner.clone(), at.below(&owner.location)?)))
            }),
            (false, false) => None,
            // A plan that only pretends to delete leaves its subject on the disk.
            (true, false) | (false, true) => here,
        };
        let Some((owner, on_disk)) = &place else {
            return Ok(Planned { subject, place, own_revision: None });
        };
        let disk = self.store.reader(owner);
        let reader: &Reader<'_> = if self.dry_run { &disk } else { editor };
        let revision_of =
            |file: &RelPath| Ok::<_, Error>(reader.read(file)?.map(|bytes| Revision::of(&*bytes)));
        let own_revision = if let Subject::File(_) = subject {
            revision_of(on_disk)?
        } else {
            // A settings file that cannot be read must not keep its folder from being moved.
            let files = owner.settings_files(on_disk);
            Some(settings_revision(&Vec::from_iter(
                files.iter().map(|file| revision_of(file).ok().flatten()),
            )))
        };
        Ok(Planned { subject, place, own_revision })
    }

    fn describe(
        &self,
        written: Written<Plan>,
        change_id: Option<String>,
        vital_warnings: Vec<String>,
    ) -> Changed {
        let root = self.collection.location.clone();
        let mask = |at: &Location, text: &str| {
            mask::text(at, written.value.stand_ins.get(text).map_or(text, String::as_str))
        };
        let diff = match self.shows_samples {
            true => {
                let mut files: Vec<_> =
                    written.files().filter(|(at, _)| at.path().name() != LOCK_FILE).collect();
                // A change to a file says more than the start of a new one.
                files
                    .sort_by_key(|(at, put)| (format_of(at.path().name()).is_none(), put.before().is_none()));
                let mask = |at: &Location, text: &str| match self.is_brunos(at, text) {
                    true => mask(at, text),
                    false => String::new(),
                };
                written.diff_of(&root, Diff::with_budget(SAMPLES_BUDGET).of_at_most(SAMPLES), files, mask)
            }
            false => written.diff(&root, DIFF_BUDGET, mask),
        };
        let (files, count) = (self.changed_files(&written), written.files().count());
        let moved = written.moves().map(|(from, to)| (from.clone(), to.clone())).collect();
        let trashed: Vec<Location> = written.trashed().cloned().collect();
        let is_converted = !self.dry_run && trashed.contains(&root.join(self.collection.marker_file()));
        let Plan { mut subject, tracked, secrets, warnings, .. } = written.value;
        if is_converted && let Some((owner, _)) = &mut subject.place {
            owner.format = owner.format.other();
        }
        Changed {
            root,
            subject: self.outcome(subject),
            tracked: tracked.into_iter().map(|planned| self.outcome(planned)).collect(),
            files,
            written: count,
            moved,
            trashed,
            secrets,
            diff,
            warnings,
            vital_warnings,
            change_id,
            dry_run: self.dry_run,
        }
    }

    /// A folder that is copied or restored may hold any other file, such as a `.env`, which no tool would show.
    fn is_brunos(&self, at: &Location, text: &str) -> bool {
        let collection = self.collection;
        at.below(&collection.location).is_some_and(|path| {
            path == collection.marker_file()
                || collection.kind_of(&path).is_some() && !collection.is_foreign(&path, text.as_bytes())
        })
    }

    fn outcome(&self, Planned { subject, place, own_revision }: Planned) -> Outcome {
        if let Subject::File(_) = subject {
            return Outcome { subject, revision: own_revision, settings_revision: None };
        }
        // The change is made by now, so a folder past the limits must not turn it into a failure.
        let whole = place.and_then(|(owner, path)| self.store.folder_snapshot(&owner, &path).ok());
        Outcome {
            subject,
            revision: whole.map(|whole| whole.revision).or(own_revision),
            settings_revision: own_revision,
        }
    }

    fn changed_files(&self, written: &Written<Plan>) -> Vec<(Location, Option<Revision>)> {
        let mut files = Vec::new();
        for (at, put) in written.files() {
            let contents = if self.dry_run { put.before() } else { Some(put.after()) };
            files.push((at.clone(), contents.map(Revision::of)));
        }
        let mut listed: HashSet<&Location> = written.files().map(|(at, _)| at).collect();
        for (from, to) in written.moves() {
            if listed.insert(to)
                && let Ok(bytes) = self.store.read_file(if self.dry_run { from } else { to })
            {
                files.push((to.clone(), Some(Revision::of(bytes))));
            }
        }
        files
    }
}
