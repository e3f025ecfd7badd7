//! Paths that cannot leave the folder they start from.

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::windows::has_drive;
use crate::{Code, Error, Result};

/// A path below some folder: `/`-separated, with no `.`, `..` or empty part. The folder itself is
/// the empty path.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RelPath(String);

impl RelPath {
    /// Reads a path as a caller wrote it. `\` counts as `/`, and `.` is the folder itself.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_on(cfg!(windows), text)
    }

    /// The same for a path whose parts may be display names, of which the caller makes file names.
    #[doc(hidden)]
    pub fn parse_names(text: &str) -> Result<Self> {
        Self::parse_on(false, text)
    }

    fn parse_on(is_windows: bool, text: &str) -> Result<Self> {
        let refuse = |why: &str| {
            Error::new(
                Code::PathNotAllowed,
                format!("The path {text:?} {why}."),
                "Give a path below the root, such as \"Users/List users.yml\".",
            )
        };
        if has_drive(text) || text.starts_with(['/', '\\']) {
            return Err(refuse("is absolute"));
        }
        if text.contains('\0') {
            return Err(refuse("holds a NUL character"));
        }
        if is_windows && text.contains(':') {
            return Err(refuse("holds a colon, which on Windows names a drive or a hidden stream of a file"));
        }
        let parts: Vec<&str> = text.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        if parts.contains(&"..") {
            return Err(refuse("goes up with \"..\""));
        }
        Ok(Self(parts.join("/")))
    }

    /// The way from `root` down to `path`, if there is one, it is valid Unicode, and on Windows it has no colon.
    pub fn between(root: &Path, path: &Path) -> Option<Self> {
        path.strip_prefix(root).ok()?.components().try_fold(Self::default(), |path, part| match part {
            Component::Normal(name) if cfg!(windows) && name.as_encoded_bytes().contains(&b':') => None,
            Component::Normal(name) => Some(path.join(name.to_str()?)),
            _ => None,
        })
    }

    /// The path with `/` separators; empty for the folder itself.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether this is the folder itself.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// This path with `tail` below it. `tail` is a name from the disk, a literal or another
    /// `RelPath`; a caller's text goes through [`RelPath::parse`] first.
    pub fn join(&self, tail: impl AsRef<str>) -> Self {
        match (self.as_str(), tail.as_ref()) {
            (only, "") | ("", only) => Self(only.to_owned()),
            (head, tail) => Self([head, "/", tail].concat()),
        }
    }

    /// The folder that holds this path; the root has none.
    pub fn parent(&self) -> Option<Self> {
        let parent = self.0.rsplit_once('/').map_or("", |(parent, _)| parent);
        (!self.is_root()).then(|| Self(parent.to_owned()))
    }

    /// The last part.
    pub fn name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    /// The parts, from the top down.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split('/').filter(|part| !part.is_empty())
    }

    /// What is left below `folder`, if this path is `folder` or lies in it.
    #[doc(hidden)]
    pub fn below(&self, folder: &Self) -> Option<Self> {
        match self.0.strip_prefix(&folder.0)? {
            rest if folder.is_root() || rest.is_empty() => Some(Self(rest.to_owned())),
            rest => rest.strip_prefix('/').map(|rest| Self(rest.to_owned())),
        }
    }
}

impl AsRef<str> for RelPath {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RelPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if self.is_root() { "." } else { &self.0 })
    }
}

/// A place on disk, together with the trusted folder that access to it must stay inside.
///
/// It holds no handle: storage resolves it again at every use, so a link that appears later is
/// caught as well.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location {
    root: Arc<Path>,
    path: RelPath,
}

impl Location {
    /// The trusted folder itself. `root` is absolute and should be canonical.
    pub fn trusted(root: impl Into<Arc<Path>>) -> Self {
        Self { root: root.into(), path: RelPath::default() }
    }

    /// The folder that confines this location.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The way down from that folder.
    pub fn path(&self) -> &RelPath {
        &self.path
    }

    /// The location of `tail` below this one; see [`RelPath::join`].
    pub fn join(&self, tail: impl AsRef<str>) -> Self {
        Self { root: self.root.clone(), path: self.path.join(tail) }
    }

    /// The folder that holds this location; the trusted folder has none.
    pub fn parent(&self) -> Option<Self> {
        Some(Self { root: self.root.clone(), path: self.path.parent()? })
    }

    /// The plain path, for messages and for programs that take no handle.
    pub fn absolute(&self) -> PathBuf {
        let mut absolute = self.root.to_path_buf();
        for part in self.path.parts() {
            // On Windows, pushing a name such as `d:x` would replace the whole path.
            absolute.push("");
            absolute.as_mut_os_string().push(part);
        }
        absolute
    }

    /// What is left below `folder`, if this location is `folder` or lies in it.
    #[doc(hidden)]
    pub fn below(&self, folder: &Self) -> Option<RelPath> {
        if self.root == folder.root {
            self.path.below(&folder.path)
        } else {
            RelPath::between(&folder.absolute(), &self.absolute())
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.absolute().display().fmt(formatter)
    }
}

/// Resolves `.` and `..` without a look at the disk, as Node and a shell's `cd` do.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_path_are_equal() {
        for text in ["a/b c.bru", "a\\b c.bru", "./a//b c.bru", "a/./b c.bru/"] {
            assert_eq!(RelPath::parse(text).unwrap().as_str(), "a/b c.bru");
        }
        assert!(RelPath::parse(".").unwrap().is_root());
        assert_eq!(RelPath::parse_on(false, "a: b/..c").unwrap().as_str(), "a: b/..c");
    }

    #[test]
    fn on_windows_a_colon_leads_to_no_drive_or_stream() {
        for text in ["sub/d:x.bru", "d:x.bru", "a.bru:s", ".env::$DATA"] {
            assert!(RelPath::parse_on(true, text).unwrap_err().message().contains("colon"), "{text}");
        }
        let root = PathBuf::from(if cfg!(windows) { r"C:\apis" } else { "/apis" });
        assert!(
            Location::trusted(root.as_path()).join("sub/d:x.bru").absolute().starts_with(root.join("sub"))
        );
        assert_eq!(RelPath::between(&root, &root.join("ab.bru:s")).is_none(), cfg!(windows));
    }

    #[test]
    fn ways_out_are_refused() {
        for text in ["..", "a/../b", "a\\..\\b", "/etc", "\\\\host\\share", "C:\\x", "c:/x", "C:", "a\0"] {
            assert_eq!(RelPath::parse(text).unwrap_err().code(), Code::PathNotAllowed, "{text}");
        }
    }

    #[test]
    fn below_compares_whole_names() {
        let path = |text| RelPath::parse(text).unwrap();
        assert_eq!(path("docs/a").below(&path("docs")), Some(path("a")));
        assert_eq!(path("docs").below(&path("docs")), Some(path(".")));
        assert_eq!(path("docs").below(&path(".")), Some(path("docs")));
        assert_eq!(path("docs2/a").below(&path("docs")), None);
    }
}
