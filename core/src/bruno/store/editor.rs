//! What a plan works with: a reader that can also put, move, trash and change secrets.

use std::collections::HashMap;
use std::ops::Deref;

use serde_json::Value;

use super::secrets::SecretChange;
use super::{Collection, MovedItem, Reader, Snapshot, format_of, names, stem};
use crate::bruno::format::Document;
use crate::bruno::model::FileKind;
use crate::ports::storage::Fault;
use crate::revision::Revision;
use crate::text::lines::clip;
use crate::{Code, Error, Location, RelPath, Result};

/// A collection as a plan changes it. It reads like a [`Reader`], and sees its own changes.
pub(crate) struct Editor<'a> {
    reader: Reader<'a>,
    pub(crate) warnings: Vec<String>,
    /// Names the step of a batch that is being planned, for warnings that are worded later.
    pub(crate) step_label: String,
    /// Further subjects to report on, each at the place where the plan has put it so far.
    pub(super) tracked: Vec<Subject>,
    pub(super) moved_items: Vec<(String, MovedItem)>,
    pub(super) secret_changes: Vec<SecretChange>,
    /// The values of the plain variables that become secrets.
    pub(super) plain_secrets: Vec<String>,
    /// The ids of the changes that the plan takes back.
    pub(super) undoes: Vec<String>,
    /// Texts that the diff must not show, each with what it shows instead.
    pub(super) stand_ins: HashMap<String, String>,
    /// The `seq` of each request or settings file that was looked at; `Err` if it is no item.
    pub(super) seqs: HashMap<RelPath, Result<Option<f64>, ()>>,
}

/// The thing that a call is about. With the root as its path, a folder is the collection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    /// A request or an environment.
    File(RelPath),
    /// A folder with all that is in it.
    Folder(RelPath),
    /// A folder's own settings, for which its `settingsRevision` will do as well as its revision.
    Settings(RelPath),
}

impl Subject {
    pub(crate) fn path(&self) -> &RelPath {
        let (Self::File(path) | Self::Folder(path) | Self::Settings(path)) = self;
        path
    }
}

impl<'a> Deref for Editor<'a> {
    type Target = Reader<'a>;

    fn deref(&self) -> &Reader<'a> {
        &self.reader
    }
}

impl<'a> Editor<'a> {
    pub(super) fn new(reader: Reader<'a>) -> Self {
        Self {
            reader,
            warnings: Vec::new(),
            step_label: String::new(),
            tracked: Vec::new(),
            moved_items: Vec::new(),
            secret_changes: Vec::new(),
            plain_secrets: Vec::new(),
            undoes: Vec::new(),
            stand_ins: HashMap::new(),
            seqs: HashMap::new(),
        }
    }

    /// Runs a part of the plan in another collection, whose lock the write must hold too.
    pub(crate) fn in_collection<T>(&mut self, other: &Collection, plan: impl FnOnce(&mut Self) -> T) -> T {
        let own = std::mem::replace(&mut self.reader.collection, other.clone());
        self.seqs.clear();
        let result = plan(self);
        self.seqs.clear();
        self.reader.collection = own;
        result
    }

    /// Gives a file verified contents, unless they are too large to be read again.
    pub(crate) fn put(&mut self, path: &RelPath, contents: impl Into<Vec<u8>>) -> Result<()> {
        let contents = contents.into();
        let at = self.place_for(path, &contents)?;
        self.transaction.put(&at, contents)
    }

    /// The same for the copy of a file, which is for its owner alone if the `original` is.
    pub(crate) fn put_copy(&mut self, path: &RelPath, contents: Vec<u8>, original: &Location) -> Result<()> {
        let at = self.place_for(path, &contents)?;
        match self.transaction.is_private(original) {
            true => self.transaction.put_private(&at, contents),
            false => self.transaction.put(&at, contents),
        }
    }

    fn place_for(&mut self, path: &RelPath, contents: &[u8]) -> Result<Location> {
        let (at, limit) = (self.collection.at(path), self.store.settings.file_limit);
        if contents.len() as u64 > limit.most {
            return Err(Fault::TooLarge { limit }.at(&at).into());
        }
        self.seqs.remove(path);
        Ok(at)
    }

    /// Makes the file at `path`, which is `existing` or is yet to be made, hold `model`. It warns of
    /// what Bruno will not take as it is written.
    pub(crate) fn put_model(
        &mut self,
        path: &RelPath,
        existing: Option<&Document>,
        model: &Value,
    ) -> Result<()> {
        let document = match existing {
            Some(existing) => existing.edit(model)?,
            None => self.new_document(path, model)?,
        };
        self.warnings
            .extend(existing.map_or_else(|| document.warnings(), |old| document.warnings_since(old)));
        self.put(path, document.text())
    }

    /// The text that a new file at `path` would have for `model`.
    pub(crate) fn new_document(&self, path: &RelPath, model: &Value) -> Result<Document> {
        Document::create(
            self.collection.format,
            self.collection.kind_of(path).unwrap_or(FileKind::Request),
            model,
        )
    }

    /// Makes a folder without a settings file.
    pub(crate) fn create_folder(&mut self, path: &RelPath) -> Result<()> {
        self.transaction.create_folder(&self.collection.at(path))
    }

    /// Moves a file or folder from any locked place to `to`.
    pub(crate) fn bring(&mut self, from: &Location, to: &RelPath) -> Result<()> {
        self.seqs.retain(|path, _| path.below(to).is_none());
        for Subject::File(path) | Subject::Folder(path) | Subject::Settings(path) in &mut self.tracked {
            if let Some(rest) = self.reader.collection.at(&*path).below(from) {
                *path = to.join(rest);
            }
        }
        self.transaction.rename(from, &self.collection.at(to))
    }

    /// Sends a file or folder to the trash. A plan may do this any number of times.
    pub(crate) fn trash(&mut self, path: &RelPath) {
        self.seqs.retain(|known, _| known.below(path).is_none());
        self.transaction.trash(&self.collection.at(path));
    }

    /// The first thing that the plan sends to the trash.
    pub(crate) fn first_trashed(&self) -> Option<Location> {
        self.transaction.first_trashed()
    }

    /// Keeps a file with this text out of the diff.
    pub(crate) fn hide_text(&mut self, text: &str) {
        self.stand_ins.insert(text.to_owned(), String::new());
    }

    /// Sends a copy of a file, as it was before the plan, to the trash. A new file needs none.
    pub(crate) fn back_up(&mut self, path: &RelPath) -> Result<()> {
        match self.source(path) {
            Some(_) => self.transaction.back_up(&self.collection.at(path)),
            None => Ok(()),
        }
    }

    /// Has the commit report on `subject` too, wherever later moves take it.
    pub(crate) fn track(&mut self, subject: Subject) {
        self.tracked.push(subject);
    }

    /// Checks that nothing but `own` has the name of `path`, in any case, and warns if Desktop
    /// would hide it or its extension is doubled.
    pub(crate) fn claim(&mut self, path: &RelPath, own: Option<&RelPath>) -> Result<()> {
        let parent = path.parent().unwrap_or_default();
        let own = own.filter(|own| own.parent().as_ref() == Some(&parent)).map(RelPath::name);
        names::refuse_clash(path, self.list(&parent)?.keys(), own)?;
        self.warn_of_name(path);
        Ok(())
    }

    /// The warnings of [`Editor::claim`], for a name that is known to be free.
    pub(crate) fn warn_of_name(&mut self, path: &RelPath) {
        if format_of(stem(path)).is_some() && format_of(path.name()).is_some() {
            self.warnings
                .push(format!("A name needs no extension. This one has one, so its file is {path}."));
        }
        let ignore = self.ignored();
        if let Some(rule) = ignore.iter().find(|rule| !rule.is_root() && path.below(rule).is_some()) {
            self.warnings.push(format!(
                "The collection's ignore list has {rule}, so Bruno Desktop and list_items will not show {path}."
            ));
        }
    }

    /// Refuses to add so many files or bytes that the collection could no longer be listed.
    pub(crate) fn refuse_growth(&self, files: usize, bytes: usize) -> Result<()> {
        let (snapshot, settings) = (self.snapshot()?, &self.store.settings);
        for (total, limit, unit) in [
            ((snapshot.paths().len() + files) as u64, settings.snapshot_file_limit, "files"),
            (snapshot.bytes() + bytes as u64, settings.snapshot_byte_limit, "bytes"),
        ] {
            if total > limit.most {
                return Err(Error::new(
                    Code::LimitExceeded,
                    format!(
                        "The collection would have {total} {unit}, and {} is {}.",
                        limit.setting, limit.most
                    ),
                    "Nothing was changed. Add a part of it, or ask the user to raise that limit.",
                ));
            }
        }
        Ok(())
    }
}

impl Reader<'_> {
    /// Refuses to go on unless `subject` was at the `expected` revision before the plan.
    /// What the plan itself created needs none; `expected` is then empty or ignored.
    pub(crate) fn check_revision(&self, subject: &Subject, expected: &str) -> Result<()> {
        let path = subject.path();
        let Some(source) = self.source(path) else {
            return Ok(());
        };
        let is_expected = |revision| is_spelled(revision, expected);
        let matches = match subject {
            Subject::File(_) => self.original_revision(path)?.is_some_and(is_expected),
            Subject::Settings(_) if is_expected(self.original_settings_revision(path)?) => true,
            _ => is_expected(self.store.folder_snapshot(&self.collection, &source)?.revision),
        };
        match (matches, path.is_root()) {
            (true, _) => Ok(()),
            (false, true) => Err(revision_conflict("The collection", expected)),
            (false, false) => Err(revision_conflict(path, expected)),
        }
    }
}

impl Snapshot {
    /// The same for a plan that goes on to work with this listing of the whole collection.
    pub(crate) fn check_revision(&self, expected: &str) -> Result<()> {
        if is_spelled(self.revision, expected) {
            return Ok(());
        }
        let hint = "Preview the change with dryRun, and pass the revision from that reply.";
        Err(revision_conflict("The collection", expected).with_hint(hint))
    }
}

pub(super) fn is_spelled(revision: Revision, given: &str) -> bool {
    revision.to_string().eq_ignore_ascii_case(given.trim())
}

/// The refusal of a change to `what`, whose revision is not the `expected` one. It leaves out the
/// current revision, so that the caller has to look at what changed.
pub(super) fn revision_conflict(what: impl std::fmt::Display, expected: &str) -> Error {
    let expected = expected.trim();
    if expected.is_empty() {
        return Error::invalid(
            format!("{what} exists already, so changing it needs its expectedRevision."),
            "Read it, and pass the revision from that reply.",
        );
    }
    if expected.len() != 64 || !expected.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Error::invalid(
            format!("expectedRevision must be 64 hex digits, but is {:?}.", clip(expected, 80)),
            "Pass the revision from the latest read or change of the same thing, unchanged.",
        );
    }
    Error::new(
        Code::RevisionConflict,
        format!("{what} is not at the expected revision, so nothing was changed."),
        "It was changed since you read it, or the revision is of something else. Read it again and retry with its revision.",
    )
}
