//! Finding the scripts and uploads that a move leaves pointing at nothing.

use std::sync::{Mutex, PoisonError};

use regex::bytes::Regex;
use regex::escape;

use crate::RelPath;
use crate::bruno::collection::{Editing, stem};

const MOST_PLACES: usize = 10;

/// A quote as it stands in a script, also inside a double-quoted YAML string.
const QUOTE: &str = r#"\\?["'`]+"#;

/// What a move changed about the ways to name an item.
pub(super) struct Mention<'a> {
    pub(super) from: &'a RelPath,
    pub(super) to: &'a RelPath,
    pub(super) is_folder: bool,
    /// The display name, if that changed.
    pub(super) old_name: Option<&'a str>,
}

impl Mention<'_> {
    /// Warns of the lines that still use the old path or name. It looks at the disk, because a
    /// plan that had read every file would have to start over whenever one of them is saved.
    pub(super) fn warn(&self, editing: &mut Editing<'_, '_>) {
        let Some(pattern) = self.pattern() else { return };
        let (bruno, collection, from) = (editing.bruno, editing.collection, self.from);
        let snapshot = match bruno.snapshot(collection) {
            Ok(snapshot) => snapshot,
            Err(error) => {
                editing
                    .warnings
                    .push(format!("No scripts were searched for uses of {from}. {}", error.message()));
                return;
            }
        };
        let paths: Vec<&RelPath> = snapshot.files().map(|file| &file.path).collect();
        let found = Mutex::new(Vec::new());
        bruno.ports.storage.read_many(
            &collection.location,
            &paths,
            bruno.settings.file_limit,
            &|index, file| {
                if let Ok(Some(file)) = file
                    && let Some(hit) = pattern.find(&file.bytes)
                {
                    let line = memchr::memchr_iter(b'\n', &file.bytes[..hit.start()]).count() + 1;
                    found.lock().unwrap_or_else(PoisonError::into_inner).push((index, line));
                }
            },
        );
        let mut found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
        found.sort_unstable();
        let place = |&(index, line): &(usize, usize)| {
            let path = *paths.get(index)?;
            Some(format!(
                "{} (line {line})",
                path.below(from).map_or_else(|| path.clone(), |rest| self.to.join(rest))
            ))
        };
        let mut places: Vec<String> = found.iter().take(MOST_PLACES).filter_map(place).collect();
        if found.len() > MOST_PLACES {
            places.push(format!("{} more files", found.len() - MOST_PLACES));
        }
        if !places.is_empty() {
            let places = places.join(", ");
            editing
                .warnings
                .push(format!("The old path or name of {from} is still used in {places}. Update it there."));
        }
    }

    /// `bru.runRequest` takes a path, with or without its extension, and `setNextRequest` a display
    /// name. Scripts and uploads may name any file in a folder.
    fn pattern(&self) -> Option<Regex> {
        let mut uses = Vec::new();
        if self.from != self.to && self.is_folder {
            uses.push(format!(r"(?:{QUOTE}|@file\(|[pP]ath: |- )(?:\./)?{}/", escape(self.from.as_str())));
        } else if self.from != self.to {
            let path = self.from.parent().unwrap_or_default().join(stem(self.from));
            // A single word in quotes could be anything.
            let call = if path.as_str().contains('/') { "" } else { r"runRequest\s*\(\s*" };
            uses.push(format!(r"{call}{QUOTE}(?:\.?/)?{}(?:\.bru|\.yml)?{QUOTE}", escape(path.as_str())));
        }
        if let Some(name) = self.old_name.filter(|_| !self.is_folder) {
            uses.push(format!(r"setNextRequest\s*\(\s*{QUOTE}{}{QUOTE}", escape(name)));
        }
        (!uses.is_empty()).then(|| Regex::new(&uses.join("|")).ok()).flatten()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(from: &str, old_name: Option<&str>, text: &str) -> bool {
        let (is_folder, from) = (!from.ends_with(".bru"), &RelPath::parse(from).unwrap());
        let to = &RelPath::parse("elsewhere").unwrap();
        Mention { from, to, is_folder, old_name }.pattern().unwrap().is_match(text.as_bytes())
    }

    #[test]
    fn uses_are_found() {
        assert!(finds("Auth/Sign in (v2).bru", None, "const p = 'Auth/Sign in (v2)'"));
        assert!(finds("Login.bru", None, r#"code: "await bru.runRequest( \"./Login.bru\" )""#));
        assert!(finds("a.bru", Some("Step 2"), "bru.runner.setNextRequest(`Step 2`)"));
        assert!(finds("lib", None, "require('./lib/sign.js')"));
        assert!(finds("lib", None, "logo: @file(lib/logo.png)"));
    }

    #[test]
    fn lookalikes_are_not() {
        assert!(!finds("Login.bru", None, r#"{"action": "Login"}"#));
        assert!(!finds("Auth/Login.bru", None, "bru.runRequest('Auth/Login again')"));
        assert!(!finds("users", None, r#"url: "{{host}}/users/1""#));
    }
}
