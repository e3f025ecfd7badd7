//! Finding the scripts and uploads that a plan's moves leave pointing at nothing.

use std::collections::BTreeMap;
use std::sync::Mutex;

use aho_corasick::AhoCorasick;
use serde_json::Value;

use super::{Editor, stem};
use crate::RelPath;
use crate::bruno::analysis::scripts::Call;
use crate::bruno::analysis::scripts::Script;
use crate::bruno::analysis::variables::{Field, Role, fields};
use crate::bruno::format::{ParsedFile, Place};
use crate::sync::{into_inner, lock};
use crate::text::lines::line_at;

const MOST_PLACES: usize = 10;

/// What a move changed about the ways to name an item.
pub(crate) struct MovedItem {
    pub(crate) from: RelPath,
    /// Whether its path changed, and not only its display name or its position.
    pub(crate) has_left: bool,
    pub(crate) is_folder: bool,
    /// A request's earlier display name, if that changed.
    pub(crate) old_name: Option<String>,
}

/// A text that may name a request or a file.
#[derive(Clone, Copy)]
enum Reference<'a> {
    /// The argument of `runRequest`.
    Request(&'a str),
    /// The argument of `setNextRequest`.
    DisplayName(&'a str),
    /// Any other string in a script, a file's path, or a variable's value.
    Text(&'a str),
}

impl Editor<'_> {
    /// Has the commit warn of what still names this item in the old way, once the whole plan is made.
    pub(crate) fn note_move(&mut self, item: MovedItem) {
        self.moved_items.push((self.step_label.clone(), item));
    }

    pub(crate) fn warn_of_stale_references(&mut self) {
        let mut moved = std::mem::take(&mut self.moved_items);
        for (_, item) in &mut moved {
            // A later step may have put something else there.
            let siblings = self.list(&item.from.parent().unwrap_or_default());
            item.has_left &= !siblings.is_ok_and(|names| names.contains_key(item.from.name()));
        }
        moved.retain(|(_, item)| item.has_left || item.old_name.is_some());
        let Some((label, first)) = moved.first() else { return };
        let paths = match self.paths() {
            Ok(paths) => paths,
            Err(error) => {
                let cause = error.message();
                return self
                    .warnings
                    .push(format!("{label}No scripts were searched for uses of {}. {cause}", first.from));
            }
        };
        let items: Vec<&MovedItem> = moved.iter().map(|(_, item)| item).collect();
        for ((label, item), uses) in moved.iter().zip(self.find_uses(&paths, &items)) {
            let mut places: Vec<String> = uses
                .iter()
                .take(MOST_PLACES)
                .map(|(&file, line)| format!("{} (line {line})", paths[file]))
                .collect();
            if uses.len() > MOST_PLACES {
                places.push(format!("{} more files", uses.len() - MOST_PLACES));
            }
            if !places.is_empty() {
                let (from, places) = (&item.from, places.join(", "));
                self.warnings.push(format!(
                    "{label}The old path or name of {from} is still used in {places}. Update it there."
                ));
            }
        }
    }

    /// For each item, the first line that uses it in each file, by the file's index in `paths`.
    fn find_uses(&self, paths: &[RelPath], items: &[&MovedItem]) -> Vec<BTreeMap<usize, usize>> {
        let words: Vec<(usize, String)> = items
            .iter()
            .enumerate()
            .flat_map(|(index, item)| item.words().map(move |word| (index, word)))
            .collect();
        let uses = Mutex::new(vec![BTreeMap::new(); items.len()]);
        let Ok(finder) = AhoCorasick::new(words.iter().map(|(_, word)| word)) else {
            return into_inner(uses);
        };
        let collection = &self.collection;
        self.read_each(&paths.iter().collect::<Vec<_>>(), |file, bytes| {
            let Ok(bytes) = bytes else { return };
            // Only a file that has one of the words is parsed.
            let mut offsets = BTreeMap::new();
            for found in finder.find_overlapping_iter(bytes) {
                offsets.entry(words[found.pattern()].0).or_insert(found.start());
            }
            if offsets.is_empty() {
                return;
            }
            let parsed = collection.parse(&paths[file], bytes);
            for (item, offset) in offsets {
                let line = match &parsed {
                    Ok(parsed) => items[item].first_use_in(parsed),
                    // There is no telling what the word is in a file that does not parse.
                    Err(_) => Some(line_at(bytes, offset)),
                };
                lock(&uses)[item].extend(line.map(|line| (file, line)));
            }
        });
        into_inner(uses)
    }
}

impl MovedItem {
    /// The start of a path into the folder, or the request's path without its extension.
    fn old_path(&self) -> String {
        match self.is_folder {
            true => format!("{}/", self.from),
            false => self.from.parent().unwrap_or_default().join(stem(&self.from)).to_string(),
        }
    }

    /// Texts of which every use has one.
    fn words(&self) -> impl Iterator<Item = String> + use<> {
        self.has_left.then(|| self.old_path()).into_iter().chain(self.old_name.clone())
    }

    fn first_use_in(&self, file: &ParsedFile) -> Option<usize> {
        let is_use = |(_, reference): &(usize, Reference<'_>)| self.is_named_by(*reference);
        let fields = fields(file.model());
        let (field, offset) = fields.iter().find_map(|field| {
            Some((
                field,
                references(file.model(), field).into_iter().filter(is_use).map(|(offset, _)| offset).min()?,
            ))
        })?;
        Some(file.line(Place::new(&field.pointer, offset)))
    }

    /// `runRequest` takes a path, with or without its extension. Scripts and uploads may name any
    /// file in a folder.
    fn is_named_by(&self, reference: Reference<'_>) -> bool {
        let text = match reference {
            Reference::DisplayName(name) => return self.old_name.as_deref() == Some(name),
            _ if !self.has_left => return false,
            Reference::Request(path) => path.trim_start_matches('/'),
            Reference::Text(text) if self.is_folder => text,
            // A single word could be anything.
            Reference::Text(text) if self.from.as_str().contains('/') => text.trim_start_matches('/'),
            Reference::Text(_) => return false,
        };
        let rest = text.trim_start_matches("./").strip_prefix(&self.old_path());
        rest.is_some_and(|rest| self.is_folder || matches!(rest, "" | ".bru" | ".yml"))
    }
}

/// What in a field may name something, each with its offset.
fn references<'a>(model: &Value, field: &Field<'a>) -> Vec<(usize, Reference<'a>)> {
    if field.role != Role::Script {
        // A URL or a media type only looks like a path.
        let may_be_path = field.names_a_file(model) || field.role == Role::VariableValue;
        return if may_be_path { vec![(0, Reference::Text(field.text))] } else { Vec::new() };
    }
    let script = Script::scan(field.text);
    let mut found: Vec<_> =
        script.literals().map(|literal| (literal.start, Reference::Text(literal.text))).collect();
    for found_use in &script.uses {
        match found_use.call {
            Call::RunRequest(Some(path)) => found.push((path.start, Reference::Request(path.text))),
            Call::SetNextRequest(name) => found.push((name.start, Reference::DisplayName(name.text))),
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn finds(from: &str, old_name: Option<&str>, request: Value) -> bool {
        let (is_folder, from) = (!from.ends_with(".bru"), RelPath::parse(from).unwrap());
        let item = MovedItem { from, has_left: true, is_folder, old_name: old_name.map(str::to_owned) };
        let model = json!({ "request": request });
        fields(&model)
            .iter()
            .flat_map(|field| references(&model, field))
            .any(|(_, reference)| item.is_named_by(reference))
    }

    #[test]
    fn uses_are_found() {
        let script = |code: &str| json!({ "tests": code });
        assert!(finds("Auth/Sign in (v2).bru", None, script("const p = 'Auth/Sign in (v2)'")));
        assert!(finds("Login.bru", None, script(r#"await bru.runRequest( "./Login.bru" )"#)));
        assert!(finds("a.bru", Some("Step 2"), script("bru.runner.setNextRequest(`Step 2`)")));
        assert!(finds("lib", None, script("require('./lib/sign.js')")));
        assert!(finds("lib", None, json!({"body": {"file": [{"filePath": "lib/logo.png"}]}})));
    }

    #[test]
    fn lookalikes_are_not() {
        assert!(!finds("Login.bru", None, json!({"tests": "log('Login')"})));
        assert!(!finds("Auth/Login.bru", None, json!({"tests": "bru.runRequest('Auth/Login again')"})));
        assert!(!finds("users", None, json!({"url": "users/1"})));
        assert!(!finds("text", None, json!({"headers": [{"name": "Accept", "value": "text/plain"}]})));
    }
}
