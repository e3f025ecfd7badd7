//! Finding and reading environment files.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::rows::secret_names;
use super::{Owner, SecretKey};
use crate::bruno::Bruno;
use crate::bruno::collection::{ENVIRONMENTS, Editing, Subject, format_of, stem};
use crate::bruno::format::{FileKind, Format};
use crate::bruno::model::Document;
use crate::ports::storage::{Fault, Kind};
use crate::revision::Revision;
use crate::text::lines::clip;
use crate::{Code, Error, RelPath, Result, nearest};

/// An environment's file, which may or may not parse.
pub(super) struct EnvironmentFile {
    /// The stem as the disk spells it.
    pub(super) name: String,
    pub(super) path: RelPath,
    bytes: Arc<Vec<u8>>,
    pub(super) format: Format,
}

impl Owner {
    /// The files of its environments, sorted by name without regard to case.
    pub(super) fn paths(&self, editing: &Editing<'_, '_>) -> Result<Vec<RelPath>> {
        let folder = RelPath::default().join(ENVIRONMENTS);
        let mut paths: Vec<_> = (editing.transaction.list(&self.location.join(&folder))?.iter())
            .filter(|(name, kind)| **kind != Kind::Folder && format_of(name) == Some(self.format))
            .map(|(name, _)| folder.join(name))
            .collect();
        paths.sort_by_cached_key(|path| stem(path).to_lowercase());
        Ok(paths)
    }

    /// The environment that a caller named, by its name or its file. The name is looked up in the
    /// listing, so it cannot lead elsewhere, and a filesystem that ignores case cannot give one
    /// environment two sets of secrets.
    pub(super) fn find(&self, editing: &mut Editing<'_, '_>, given: &str) -> Result<EnvironmentFile> {
        let paths = self.paths(editing)?;
        if let Some(path) = paths.iter().find(|path| stem(path) == given) {
            return EnvironmentFile::read(editing, path);
        }
        let given = RelPath::parse(given).map_err(|error| error.with_hint("Give the environment's name."))?;
        let file = given.below(&RelPath::default().join(ENVIRONMENTS)).unwrap_or(given);
        match paths.iter().find(|path| path.name() == file.as_str()) {
            Some(path) => EnvironmentFile::read(editing, path),
            None => Err(self.not_found(editing, clip(file.as_str(), 300), &paths)),
        }
    }

    /// The same, for a change: it must be at the `expected` revision.
    pub(super) fn find_at(
        &self,
        editing: &mut Editing<'_, '_>,
        given: &str,
        expected: &str,
    ) -> Result<EnvironmentFile> {
        let file = self.find(editing, given)?;
        editing.check_revision(&file.subject(), expected)?;
        Ok(file)
    }

    fn not_found(&self, editing: &Editing<'_, '_>, given: &str, paths: &[RelPath]) -> Error {
        let (kind, own) = (self.kind.word(), self.format.extension());
        let other = if self.format == Format::Bru { "yml" } else { "bru" };
        let foreign = format!("{}.{other}", given.strip_suffix(&format!(".{other}")).unwrap_or(given));
        if editing
            .transaction
            .list(&self.location.join(ENVIRONMENTS))
            .is_ok_and(|files| files.contains_key(&foreign))
        {
            return Error::new(
                Code::MixedFormat,
                format!(
                    "{ENVIRONMENTS}/{foreign} is a .{other} file, and this {kind}'s environments are .{own} files."
                ),
                "Bruno skips such a file. Use create_environment to make one in the right format.",
            );
        }
        let known = || paths.iter().map(stem);
        let hint = match nearest(given, known(), 3).as_slice() {
            _ if paths.is_empty() => "It has none yet; create_environment makes one.".to_owned(),
            [] => {
                format!("Choose among {:?}, or see list_environments.", known().take(12).collect::<Vec<_>>())
            }
            near => format!("The nearest names are {near:?}."),
        };
        Error::new(
            Code::NotFound,
            format!("The {kind} {} has no environment {given:?}.", self.location),
            hint,
        )
    }
}

impl EnvironmentFile {
    /// Reads one of [`Owner::paths`].
    pub(super) fn read(editing: &mut Editing<'_, '_>, path: &RelPath) -> Result<Self> {
        let bytes = editing.read(path)?.ok_or_else(|| Fault::NotFound.at(&editing.collection.at(path)))?;
        Ok(Self { name: stem(path).to_owned(), path: path.clone(), bytes, format: editing.collection.format })
    }

    /// The same file once it has moved to `path`.
    pub(super) fn at(&self, path: &RelPath) -> Self {
        Self {
            name: stem(path).to_owned(),
            path: path.clone(),
            bytes: self.bytes.clone(),
            format: self.format,
        }
    }

    pub(super) fn subject(&self) -> Subject {
        Subject::File(self.path.clone())
    }

    pub(super) fn revision(&self) -> Revision {
        Revision::of(&*self.bytes)
    }

    pub(super) fn parse(&self) -> Result<Document> {
        Document::parse(self.format, FileKind::Environment, &self.path, &self.bytes)
    }

    /// The names under which the keychain may hold values for this file. They may be guesses taken
    /// from anywhere in its text, so they are never shown.
    pub(super) fn possible_secrets(&self) -> Vec<String> {
        match self.parse() {
            Ok(document) => secret_names(document.model()).into_iter().map(str::to_owned).collect(),
            Err(_) => guess_secret_names(&self.bytes),
        }
    }
}

/// A file that does not parse can still be moved or deleted, and its secrets must not stay behind.
/// Accounts are hashes and cannot be listed, so whatever could be a name is tried.
fn guess_secret_names(bytes: &[u8]) -> Vec<String> {
    const MOST: usize = 500;
    // Dropping NULs makes ASCII names in a UTF-16 file readable.
    let text = String::from_utf8_lossy(bytes).replace('\0', "");
    let lines: Vec<&str> = text.lines().collect();
    let marks: Vec<usize> = (0..lines.len()).filter(|&index| lines[index].contains("secret")).collect();
    let distance = |index: usize| {
        let next = marks.partition_point(|&mark| mark < index);
        marks.iter().skip(next.saturating_sub(1)).take(2).map(|mark| mark.abs_diff(index)).min()
    };
    let mut near: Vec<_> = (0..lines.len()).filter_map(|index| Some((distance(index)?, index))).collect();
    near.sort_unstable();
    let mut seen = BTreeSet::new();
    near.into_iter()
        .flat_map(|(_, index)| lines[index].split([',', '[', ']', '{', '}']))
        .map(|piece| piece.split_once("name:").map_or(piece, |(_, name)| name))
        .map(|piece| piece.trim().trim_start_matches('~').trim_matches(['"', '\'']))
        .filter(|name| !name.is_empty() && !name.contains(": ") && seen.insert(*name))
        .take(MOST)
        .map(str::to_owned)
        .collect()
}

impl Bruno {
    /// The keys of the secrets in all of an owner's environments.
    pub(super) fn declared_secrets(&self, owner: &Owner) -> Result<Vec<SecretKey>> {
        // A link that leads outside, or nowhere, is no environment that a value was stored for.
        let is_not_ours = |error: &Error| {
            matches!(error.code(), Code::PathNotAllowed | Code::NotFound | Code::InvalidArgument)
        };
        self.reading(&owner.as_collection(), |editing| {
            let paths = match owner.paths(editing) {
                Err(error) if is_not_ours(&error) => Vec::new(),
                paths => paths?,
            };
            let mut keys = Vec::new();
            for path in paths {
                match EnvironmentFile::read(editing, &path) {
                    Ok(file) => {
                        keys.extend(file.possible_secrets().iter().map(|name| owner.secret(&file.name, name)))
                    }
                    Err(error) if is_not_ours(&error) => {}
                    Err(error) => return Err(error),
                }
            }
            Ok(keys)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secret_names_are_found_in_broken_files() {
        let bru = "<<<<<<< HEAD\nvars {\n  a: 1\nvars:secret [\r\n  token,\r\n  ~old.key\r\n";
        let yml = "variables:\n\t- name: \"a b\"\n    secret: true\n  - {secret: true, name: token}\n";
        let wide: Vec<u8> = bru.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (bytes, wanted) in [(bru.as_bytes(), "old.key"), (yml.as_bytes(), "a b"), (&wide, "old.key")] {
            let names = guess_secret_names(bytes);
            assert!(names.contains(&"token".into()) && names.contains(&wanted.into()), "{names:?}");
        }
        assert!(guess_secret_names(b"vars {\n  a: 1\n").is_empty());
    }
}
