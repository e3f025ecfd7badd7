//! Finding and reading the environments of a collection or a workspace.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Collection, ENVIRONMENTS, Reader, SecretKey, Subject, environments_folder, stem};
use crate::bruno::analysis::variables::Environment;
use crate::bruno::format::Document;
use crate::bruno::model::view::EnvironmentView;
use crate::bruno::model::{FileKind, Format};
use crate::ports::storage::Kind;
use crate::revision::Revision;
use crate::text::encoding::decode_roughly;
use crate::text::lines::clip;
use crate::write::Bytes;
use crate::{Code, Error, RelPath, Result, nearest};

/// An environment's file, which may or may not parse.
pub(crate) struct EnvironmentFile {
    /// The stem as the disk spells it.
    pub(crate) name: String,
    pub(crate) path: RelPath,
    bytes: Bytes,
    format: Format,
}

/// An environment that parsed.
pub(crate) struct LoadedEnvironment {
    /// The collection or workspace that it belongs to.
    pub(crate) owner: Collection,
    pub(crate) path: RelPath,
    pub(crate) document: Document,
    /// With what it inherits.
    pub(crate) flat: Environment,
}

impl Reader<'_> {
    /// The files of the environments, sorted by name without regard to case.
    pub(crate) fn environment_paths(&self) -> Result<Vec<RelPath>> {
        let folder = environments_folder();
        let listing = self.list(&folder)?;
        let files =
            listing.iter().filter(|(_, kind)| **kind != Kind::Folder).map(|(name, _)| folder.join(name));
        let mut paths: Vec<_> = files.filter(|path| self.collection.kind_of(path).is_some()).collect();
        paths.sort_by_cached_key(|path| stem(path).to_lowercase());
        Ok(paths)
    }

    /// Reads one of [`Reader::environment_paths`].
    pub(crate) fn environment_at(&self, path: &RelPath) -> Result<EnvironmentFile> {
        let bytes = self.read_existing(path)?;
        Ok(EnvironmentFile {
            name: stem(path).to_owned(),
            path: path.clone(),
            bytes,
            format: self.collection.format,
        })
    }

    /// The environment that a caller named, by its name or its file. The name is looked up in the
    /// listing, so it cannot lead elsewhere, and a filesystem that ignores case cannot give one
    /// environment two sets of secrets.
    pub(crate) fn find_environment(&self, given: &str) -> Result<EnvironmentFile> {
        let paths = self.environment_paths()?;
        if let Some(path) = paths.iter().find(|path| stem(path) == given) {
            return self.environment_at(path);
        }
        let given = RelPath::parse(given).map_err(|error| error.with_hint("Give the environment's name."))?;
        let file = given.below(&environments_folder()).unwrap_or(given);
        match paths.iter().find(|path| path.name() == file.as_str()) {
            Some(path) => self.environment_at(path),
            None => Err(self.no_such_environment(clip(file.as_str(), 300), &paths)),
        }
    }

    /// The same, for a change: it must be at the `expected` revision.
    pub(crate) fn find_environment_at(&self, given: &str, expected: &str) -> Result<EnvironmentFile> {
        let file = self.find_environment(given)?;
        self.check_revision(&file.subject(), expected)?;
        Ok(file)
    }

    /// Parses an environment and resolves its `extends`. The keychain is not asked.
    pub(crate) fn load_environment(&self, file: &EnvironmentFile) -> Result<LoadedEnvironment> {
        let document = file.parse()?;
        let flat = self.flatten(&file.name, document.model());
        Ok(LoadedEnvironment { owner: self.collection.clone(), path: file.path.clone(), document, flat })
    }

    /// Every environment that parses, and why each of the others was left out.
    pub(crate) fn all_environments(&self) -> (Vec<LoadedEnvironment>, Vec<Error>) {
        let paths = match self.environment_paths() {
            Ok(paths) => paths,
            Err(error) => return (Vec::new(), vec![error]),
        };
        let (mut loaded, mut errors) = (Vec::new(), Vec::new());
        for path in paths {
            match self.environment_at(&path).and_then(|file| self.load_environment(&file)) {
                Ok(environment) => loaded.push(environment),
                Err(error) => errors.push(error),
            }
        }
        (loaded, errors)
    }

    /// The environment `name`, whose model is `model`, with what it inherits from its siblings.
    pub(crate) fn flatten(&self, name: &str, model: &Value) -> Environment {
        Environment::flatten(name, model, |name| {
            let parent = self.find_environment(name).ok().filter(|parent| parent.name == name)?;
            Some(parent.parse().ok()?.model().clone())
        })
    }

    /// The keys of the secrets in all the environments.
    pub(crate) fn declared_secrets(&self) -> Result<Vec<SecretKey>> {
        // A link that leads outside, or nowhere, is no environment that a value was stored for.
        let is_not_ours = |error: &Error| {
            matches!(error.code(), Code::PathNotAllowed | Code::NotFound | Code::InvalidArgument)
        };
        let paths = match self.environment_paths() {
            Err(error) if is_not_ours(&error) => Vec::new(),
            paths => paths?,
        };
        let mut keys = Vec::new();
        for path in paths {
            match self.environment_at(&path) {
                Ok(file) => keys.extend(
                    file.possible_secrets().iter().map(|name| self.collection.secret(&file.name, name)),
                ),
                Err(error) if is_not_ours(&error) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(keys)
    }

    fn no_such_environment(&self, given: &str, paths: &[RelPath]) -> Error {
        let (kind, own) = (self.collection.kind.word(), self.collection.format.extension());
        let other = self.collection.format.other().extension();
        let foreign = format!("{}.{other}", given.strip_suffix(&format!(".{other}")).unwrap_or(given));
        if self.list(&environments_folder()).is_ok_and(|files| files.contains_key(&foreign)) {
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
            format!("The {kind} {} has no environment {given:?}.", self.collection.location),
            hint,
        )
    }
}

impl EnvironmentFile {
    pub(crate) fn subject(&self) -> Subject {
        Subject::File(self.path.clone())
    }

    pub(crate) fn revision(&self) -> Revision {
        Revision::of(&*self.bytes)
    }

    pub(crate) fn parse(&self) -> Result<Document> {
        Document::parse(self.format, FileKind::Environment, &self.path, &self.bytes)
    }

    /// The names under which the keychain may hold values for this file. They may be guesses taken
    /// from anywhere in its text, so they are never shown.
    pub(crate) fn possible_secrets(&self) -> Vec<String> {
        match self.parse() {
            Ok(document) => {
                EnvironmentView::new(document.model()).secret_names().into_iter().map(str::to_owned).collect()
            }
            Err(_) => guess_secret_names(&self.bytes),
        }
    }
}

/// A file that does not parse can still be moved or deleted, and its secrets must not stay behind.
/// Accounts are hashes and cannot be listed, so whatever could be a name is tried.
fn guess_secret_names(bytes: &[u8]) -> Vec<String> {
    const MOST: usize = 500;
    let text = decode_roughly(bytes);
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
