//! The folders below which collections may be used.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Store;
use super::workspaces::is_plain;
use crate::text::lines::clip;
use crate::{Code, Error, Location, RelPath, Result};

/// The allowed roots: canonical, and none inside another. They are resolved on first need and
/// then stay, so that nothing a call does can widen them.
#[derive(Default)]
pub(crate) struct Roots(OnceLock<Vec<PathBuf>>);

impl Store {
    /// Where a caller's absolute `path` really is, if that is inside the allowed roots. It need not exist.
    pub(crate) fn confine(&self, path: impl AsRef<Path>) -> Result<Location> {
        let path = path.as_ref();
        let text = path.to_string_lossy();
        let refuse = |why: &str| {
            Error::new(Code::PathNotAllowed, format!("{:?} {why}.", clip(&text, 500)), self.roots_hint())
        };
        if !path.is_absolute() || text.contains('\0') {
            return Err(refuse("is not an absolute path"));
        }
        if !is_plain(path) {
            return Err(refuse("goes up with \"..\""));
        }
        let inside = |path: &Path| {
            let below =
                |root: &PathBuf| Some(Location::trusted(root.as_path()).join(RelPath::between(root, path)?));
            self.allowed_roots().iter().find_map(below)
        };
        // Of a place outside the roots, not even the reason why it cannot be resolved is told.
        match (self.ports.storage.canonicalize(path).map(|canonical| inside(&canonical)), inside(path)) {
            (Ok(Some(location)), _) => Ok(location),
            (Ok(None), Some(_)) => Err(refuse("leads through a link to a place outside the allowed roots")),
            (Err(error), Some(_)) => Err(error.into()),
            (_, None) => Err(refuse("is outside the allowed roots")),
        }
    }

    pub(crate) fn allowed_roots(&self) -> &[PathBuf] {
        self.roots.0.get_or_init(|| {
            let named = if self.has_default_roots() {
                self.parents_of_collections()
            } else {
                self.settings.allowed_roots.clone()
            };
            let mut roots: Vec<PathBuf> = named
                .into_iter()
                .map(|root| self.ports.storage.canonicalize(&root).unwrap_or(root))
                .collect();
            roots.sort();
            roots.dedup_by(|inner, outer| inner.starts_with(outer));
            roots
        })
    }

    /// Whether the roots follow from the workspaces, so that a registration could change them for the next start.
    pub(crate) fn has_default_roots(&self) -> bool {
        self.settings.allowed_roots.is_empty()
    }

    /// An entry that is left over from a collection that is gone opens no folder.
    fn parents_of_collections(&self) -> Vec<PathBuf> {
        let storage = &*self.ports.storage;
        let parent = |path: &Path| {
            let parent = storage.canonicalize(path.parent()?).ok()?;
            let location = Location::trusted(parent.as_path()).join(path.file_name()?.to_str()?);
            self.detect(&location).ok()?.map(|_| parent)
        };
        self.registered_paths().iter().filter_map(|path| parent(path)).collect()
    }

    /// With default roots, the parent of a registered collection is a root at the next start.
    pub(crate) fn refuse_to_widen_roots(&self, collection: &Location) -> Result<()> {
        if !self.has_default_roots() || !collection.path().is_root() {
            return Ok(());
        }
        Err(Error::new(
            Code::PathNotAllowed,
            format!(
                "{collection} is an allowed root; as a registered collection it would allow its parent too."
            ),
            "Use a folder below it, or ask the user to open it in Bruno Desktop.",
        ))
    }

    /// Says what is allowed, and how the user can allow more.
    pub(crate) fn roots_hint(&self) -> String {
        const SHOWN: usize = 8;
        let how = "set BRUNO_MCP_ALLOWED_ROOTS or pass --root DIR, then restart the server";
        let roots = self.allowed_roots();
        let shown: Vec<_> = roots.iter().take(SHOWN).map(|root| root.display().to_string()).collect();
        let more = if roots.len() > SHOWN { " and others" } else { "" };
        match shown.as_slice() {
            [] => format!("No folder is allowed yet. Ask the user to {how}."),
            _ => format!(
                "Give an absolute path below {}{more}. To allow more, the user can {how}.",
                shown.join(" or ")
            ),
        }
    }
}
