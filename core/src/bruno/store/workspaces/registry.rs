//! Changing which collections a workspace registers.

use std::path::Component;
use std::path::{Path, PathBuf};

use super::{Registration, Workspace};
use crate::Result;
use crate::bruno::format::yml::workspace as file;
use crate::bruno::store::Editor;
use crate::ports::storage::{Fault, Storage};

/// The text of a valid workspace file, while a plan changes it. Paths come and go canonical.
pub(crate) struct Registry<'a> {
    workspace: &'a Workspace,
    storage: &'a dyn Storage,
    text: String,
}

impl Workspace {
    /// Makes `name` the label of the collection that is being edited.
    pub(crate) fn relabel(&self, editor: &Editor<'_>, name: &str) -> Result<()> {
        let root = editor.collection.location.absolute();
        let mut registry = Registry::open(self, editor)?;
        for (entry, _) in registry.entries(|path| path == root)? {
            registry.text = file::set_collection(&registry.text, &entry.written, name, &entry.written)?;
        }
        registry.save(editor)
    }
}

impl<'a> Registry<'a> {
    pub(crate) fn open(workspace: &'a Workspace, editor: &Editor<'a>) -> Result<Self> {
        let bytes = editor.transaction.read(&workspace.file, editor.store.settings.file_limit)?;
        let bytes = bytes.ok_or_else(|| Fault::NotFound.at(&workspace.file))?;
        workspace.parse(&bytes)?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Ok(Self { workspace, storage: &*editor.store.ports.storage, text })
    }

    /// Returns whether `root` was new here.
    pub(crate) fn add(&mut self, name: &str, root: &Path) -> Result<bool> {
        let is_new = self.entries(|path| path == root)?.is_empty();
        if is_new {
            self.text = file::add_collection(&self.text, name, &self.spell(root))?;
        }
        Ok(is_new)
    }

    /// Returns whether there was such an entry.
    pub(crate) fn remove(&mut self, is_meant: impl Fn(&Path) -> bool) -> Result<bool> {
        let mut was_there = false;
        // One at a time, since entries that are spelled alike go together.
        for _ in 0..self.entries(&is_meant)?.len() {
            if let Some((entry, _)) = self.entries(&is_meant)?.first() {
                self.text = file::remove_collection(&self.text, &entry.written)?;
                was_there = true;
            }
        }
        Ok(was_there)
    }

    /// Makes the entries for `from`, and for what lies in it, point into `to`.
    pub(crate) fn follow(&mut self, from: &Path, to: &Path) -> Result<()> {
        for (entry, path) in self.entries(|path| path.starts_with(from))? {
            let moved: PathBuf =
                to.components().chain(path.components().skip(from.components().count())).collect();
            if !self.entries(|path| path == moved)?.is_empty() {
                // An entry that was left over for the new place serves again.
                self.remove(|other| other == path)?;
                continue;
            }
            self.text = file::set_collection(&self.text, &entry.written, &entry.name, &self.spell(&moved))?;
        }
        Ok(())
    }

    pub(crate) fn save(self, editor: &Editor<'_>) -> Result<()> {
        editor.transaction.put(&self.workspace.file, self.text)
    }

    fn entries(&self, is_meant: impl Fn(&Path) -> bool) -> Result<Vec<(Registration, PathBuf)>> {
        let entries = self.workspace.parse(self.text.as_bytes())?.registrations.into_iter();
        let located = entries.map(|entry| (entry.real_path(self.storage), entry));
        Ok(located.filter(|(path, _)| is_meant(path)).map(|(path, entry)| (entry, path)).collect())
    }

    /// A path as Desktop writes it. A relative one must also lead there from a workspace folder
    /// that is reached through a link.
    fn spell(&self, root: &Path) -> String {
        let leads_there = |written: &String| {
            self.storage.canonicalize(&self.workspace.resolve(written)).is_ok_and(|real| {
                // During a rename in case alone, the disk still answers with the old spelling.
                real == root || self.storage.canonicalize(root).is_ok_and(|root| root == real)
            })
        };
        relative(&self.workspace.folder.absolute(), root, 2)
            .filter(leads_there)
            .unwrap_or_else(|| root.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }
}

/// The way from `folder` to `target`, unless it goes up more than `most_ups` times.
pub(crate) fn relative(folder: &Path, target: &Path, most_ups: usize) -> Option<String> {
    let (ups, rest) = folder
        .ancestors()
        .enumerate()
        .take_while(|(ups, _)| *ups <= most_ups)
        .find_map(|(ups, above)| Some((ups, target.strip_prefix(above).ok()?)))?;
    let downs = rest.components().map(Component::as_os_str).map(|name| name.to_string_lossy());
    let parts: Vec<_> = std::iter::repeat_n("..".into(), ups).chain(downs).collect();
    Some(if parts.is_empty() { ".".to_owned() } else { parts.join("/") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_relative_up_to_two_levels() {
        let from_workspace = |target| relative(Path::new("/a/b/c/w"), Path::new(target), 2);
        assert_eq!(from_workspace("/a/b/c/w/collections/x").as_deref(), Some("collections/x"));
        assert_eq!(from_workspace("/a/b/x").as_deref(), Some("../../x"));
        assert_eq!(from_workspace("/a/b/c/w").as_deref(), Some("."));
        assert_eq!(from_workspace("/a/x"), None);
    }
}
