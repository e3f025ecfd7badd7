//! The paths that notes hold, and the files behind them.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use super::Bruto;
use super::project::Project;
use crate::revision::Revision;
use crate::{Location, RelPath};

impl Bruto {
    /// Paths as a board keeps them, without blanks and repeats.
    pub(super) fn board_paths(&self, project: &Project, given: &[String]) -> Vec<String> {
        let mut seen = HashSet::new();
        let paths = given.iter().map(|path| self.board_path(project, path));
        paths.filter(|path| !path.is_empty() && seen.insert(path.clone())).collect()
    }

    /// `given` relative to the project, with `/`. An absolute path elsewhere stays absolute.
    pub(super) fn board_path(&self, project: &Project, given: &str) -> String {
        let path = Path::new(given.trim());
        // The worktree comes first, because it may lie inside the main checkout.
        let inside = |path: &Path| {
            [&project.work, &project.root].iter().find_map(|top| RelPath::between(top.root(), path))
        };
        let through_links = || inside(&self.ports.storage.canonicalize(path).ok()?);
        if path.is_absolute()
            && let Some(relative) = inside(path).or_else(through_links)
        {
            return relative.as_str().to_owned();
        }
        tidy(given)
    }

    /// `sha256:…` for a regular file inside the project, read as a stream.
    pub(super) fn fingerprint(&self, top: &Location, path: &str) -> Option<String> {
        fingerprint_of(self.ports.storage.open(&top.join(RelPath::parse(path).ok()?)).ok()??)
    }
}

pub(super) fn fingerprint_of(contents: impl Read) -> Option<String> {
    Some(format!("sha256:{}", Revision::of_stream(contents).ok()?))
}

/// One spelling for all the ways to write a path, found without looking at the disk.
pub(super) fn tidy(path: &str) -> String {
    let path = path.trim();
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    let slashes = path.len() - path.trim_start_matches(['/', '\\']).len();
    "/".repeat(slashes.min(2)) + &parts.join("/")
}

/// Those of the tidy paths `files` that `listed` lacks in any spelling.
pub(super) fn unlisted<'a>(files: &'a [String], listed: &[String]) -> Vec<&'a String> {
    let listed: HashSet<String> = listed.iter().map(|file| tidy(file)).collect();
    files.iter().filter(|file| !listed.contains(*file)).collect()
}

/// Whether two tidy paths are the same, or one is a folder that holds the other.
pub(super) fn overlap(one: &str, other: &str) -> bool {
    let holds = |folder: &str, path: &str| {
        folder.is_empty()
            || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    holds(one, other) || holds(other, one)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_path_become_one() {
        for spelled in ["src/a.rs", " ./src//a.rs ", "src\\a.rs", "lib/../src/a.rs/"] {
            assert_eq!(tidy(spelled), "src/a.rs");
        }
        assert_eq!(tidy("../../x"), "../../x");
        assert_eq!(tidy("/srv/x"), "/srv/x");
    }

    #[test]
    fn only_whole_names_overlap() {
        assert!(overlap("src", "src/a.rs") && overlap("src/a.rs", "src") && overlap("a", "a"));
        assert!(!overlap("src", "src2/a.rs") && !overlap("src/a.rs", "src/b.rs"));
    }
}
