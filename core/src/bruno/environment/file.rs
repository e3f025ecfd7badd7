//! Finding and reading environment files.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::owner::FOLDER;
use super::rows::secret_names;
use super::{Owner, SecretKey};
use crate::bruno::Bruno;
use crate::bruno::format::{FileKind, Format};
use crate::bruno::model::Document;
use crate::ports::storage::{Kind, Limit};
use crate::text::suggest::nearest;
use crate::write::Transaction;
use crate::{Code, Error, Location, RelPath, Result};

/// An environment's file, which may or may not parse.
pub(super) struct EnvironmentFile {
    /// The stem as the disk spells it.
    pub(super) name: String,
    pub(super) path: RelPath,
    pub(super) at: Location,
    pub(super) bytes: Arc<Vec<u8>>,
    format: Format,
}

impl Owner {
    /// The names of its environments, sorted without regard to case.
    pub(super) fn names(&self, transaction: &Transaction<'_>) -> Result<Vec<String>> {
        let entries = transaction.list(&self.location.join(FOLDER))?;
        let files = entries.iter().filter(|(_, kind)| matches!(kind, Kind::File | Kind::Link));
        let mut names: Vec<_> = files.filter_map(|(file, _)| self.name_of(file)).map(str::to_owned).collect();
        names.sort_by_cached_key(|name| name.to_lowercase());
        Ok(names)
    }

    /// The environment that a caller named, by its name or its file. The name is looked up in the
    /// listing, so it cannot lead elsewhere, and a filesystem that ignores case cannot give one
    /// environment two sets of secrets.
    pub(super) fn find(
        &self,
        transaction: &mut Transaction<'_>,
        given: &str,
        limit: Limit,
    ) -> Result<EnvironmentFile> {
        let names = self.names(transaction)?;
        if names.iter().any(|name| name == given) {
            return self.read(transaction, given, limit);
        }
        let path = RelPath::parse(given).map_err(|error| error.with_hint("Give the environment's name."))?;
        let file = path.below(&RelPath::default().join(FOLDER)).unwrap_or(path);
        match self.name_of(file.as_str()).filter(|stem| names.iter().any(|name| name == stem)) {
            Some(name) => self.read(transaction, name, limit),
            None => Err(self.not_found(transaction, file.as_str(), &names)),
        }
    }

    /// The file of `name`, which is one of [`Owner::names`].
    pub(super) fn read(
        &self,
        transaction: &mut Transaction<'_>,
        name: &str,
        limit: Limit,
    ) -> Result<EnvironmentFile> {
        let path = self.path_of(name);
        let at = self.location.join(&path);
        let bytes = transaction.read(&at, limit)?.ok_or_else(|| self.not_found(transaction, name, &[]))?;
        Ok(EnvironmentFile { name: name.to_owned(), path, at, bytes, format: self.format })
    }

    fn not_found(&self, transaction: &Transaction<'_>, given: &str, names: &[String]) -> Error {
        let (kind, own) = (self.kind.word(), self.format.extension());
        let other = if self.format == Format::Bru { "yml" } else { "bru" };
        let foreign = format!("{}.{other}", given.strip_suffix(&format!(".{other}")).unwrap_or(given));
        if transaction.list(&self.location.join(FOLDER)).is_ok_and(|files| files.contains_key(&foreign)) {
            return Error::new(
                Code::MixedFormat,
                format!(
                    "{FOLDER}/{foreign} is a .{other} file, and this {kind}'s environments are .{own} files."
                ),
                "Bruno skips such a file. Use create_environment to make one in the right format.",
            );
        }
        let known = || names.iter().map(String::as_str);
        let hint = match nearest(given, known(), 3).as_slice() {
            _ if names.is_empty() => "It has none yet; create_environment makes one.".to_owned(),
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
        let mut transaction = Transaction::new(&*self.ports.storage);
        let mut keys = Vec::new();
        let names = match owner.names(&transaction) {
            Err(error) if is_not_ours(&error) => Vec::new(),
            names => names?,
        };
        for name in names {
            match owner.read(&mut transaction, &name, self.settings.file_limit) {
                Ok(file) => {
                    keys.extend(file.possible_secrets().iter().map(|secret| owner.secret(&name, secret)))
                }
                Err(error) if is_not_ours(&error) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(keys)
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
