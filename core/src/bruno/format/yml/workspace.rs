//! `workspace.yml`, Desktop's list of collections.
//!
//! Desktop abandons a workspace whose file is invalid, so every edit is read again before it is
//! handed out. Entries are named by their `path` exactly as [`read`] gives it.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::text::encoding::BOM;
use crate::text::yaml::{self, Document, Style};
use crate::text::{ParseError, Unrepresentable};

/// What a valid `workspace.yml` says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Workspace {
    pub(crate) name: String,
    /// In the user's order, without the entries that Desktop drops for lack of a name or path.
    pub(crate) collections: Vec<Entry>,
}

/// A registered collection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) name: String,
    /// As written: absolute, or relative to the workspace's folder, with either kind of slash.
    pub(crate) path: String,
    /// The git repository from which Desktop clones it.
    pub(crate) remote: Option<String>,
}

const STYLE: Style = Style { spaced_keys: &["collections"], quotes_all_text: true };

/// Reads the file, and fails if Desktop would call it invalid.
pub(crate) fn read(text: &str) -> Result<Workspace, ParseError> {
    #[derive(Deserialize)]
    struct File {
        info: Info,
        #[serde(default)]
        collections: serde_yaml::Value,
    }
    #[derive(Deserialize)]
    struct Info {
        #[serde(default)]
        name: serde_yaml::Value,
    }

    // Our own parser goes first, because it refuses repeated keys and bounds aliases and nesting.
    let document = Document::parse(text)?;
    let info = document.root().get("info");
    if info.get("type").as_str() != Some("workspace") {
        return Err(ParseError::at(text, info.get("type").offset(), "`info.type` must be `workspace`"));
    }
    let body = text.trim_start_matches(BOM);
    let file: File = serde_yaml::from_str(body).map_err(|error| {
        let message = error.to_string();
        let reason = message.split(" at line ").next().unwrap_or_default();
        ParseError::at(body, error.location().map_or(0, |location| location.index()), reason)
    })?;
    let name = file.info.name.as_str().filter(|name| !name.is_empty()).ok_or_else(|| {
        ParseError::at(text, info.get("name").offset(), "`info.name` must be text that is not empty")
    })?;
    let entries = file.collections.as_sequence().into_iter().flatten().filter_map(|entry| {
        let text_of =
            |key| entry.get(key)?.as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned);
        Some(Entry { name: text_of("name")?, path: text_of("path")?, remote: text_of("remote") })
    });
    Ok(Workspace { name: name.to_owned(), collections: entries.collect() })
}

/// Appends an entry, or renames the one that has this `path` already.
pub(crate) fn add_collection(text: &str, name: &str, path: &str) -> Result<String, Unrepresentable> {
    check_entry(name, path)?;
    change_entries(text, |entries| match entries.iter_mut().find(|entry| entry["path"] == path) {
        Some(entry) => entry["name"] = name.into(),
        None => entries.push(json!({ "name": name, "path": path })),
    })
}

/// Removes the entries that have this `path`.
pub(crate) fn remove_collection(text: &str, path: &str) -> Result<String, Unrepresentable> {
    change_entries(text, |entries| entries.retain(|entry| entry["path"] != path))
}

/// Gives the entries that have this `path` a name and a path.
pub(crate) fn set_collection(
    text: &str,
    path: &str,
    name: &str,
    new_path: &str,
) -> Result<String, Unrepresentable> {
    check_entry(name, new_path)?;
    change_entries(text, |entries| {
        for entry in entries.iter_mut().filter(|entry| entry["path"] == path) {
            entry["name"] = name.into();
            entry["path"] = new_path.into();
        }
    })
}

/// Desktop drops an entry with a blank name or path, and escapes no control character when it
/// writes the file again.
fn check_entry(name: &str, path: &str) -> Result<(), Unrepresentable> {
    let is_bad = |(_, text): &(&str, &str)| text.trim().is_empty() || text.contains(char::is_control);
    [("name", name), ("path", path)].into_iter().find(is_bad).map_or(Ok(()), |(field, _)| {
        Err(Unrepresentable::new(
            field,
            "in workspace.yml it must not be blank or hold a line break or other control character",
            "Choose one line of ordinary text.",
        ))
    })
}

fn change_entries(text: &str, change: impl FnOnce(&mut Vec<Value>)) -> Result<String, Unrepresentable> {
    let refuse = |reason: String| {
        Unrepresentable::new("collections", reason, "Repair workspace.yml in a text editor, then try again.")
    };
    let invalid = |error: ParseError| refuse(error.reason);
    read(text).map_err(invalid)?;
    let mut file = Document::parse(text).map_err(invalid)?.root().to_json();
    let before = match &file["collections"] {
        Value::Null => Vec::new(),
        Value::Array(entries) => entries.clone(),
        _ => return Err(refuse("it is not a list".to_owned())),
    };
    let mut entries = before.clone();
    change(&mut entries);
    if entries == before {
        return Ok(text.to_owned());
    }
    if let Value::Object(members) = &mut file {
        // Desktop writes an empty list as a bare key.
        let list = if entries.is_empty() { Value::Null } else { entries.into() };
        super::write::insert_in_order(members, &["info", "collections"], "collections", list);
    }
    let edited = yaml::edit(text, &file, STYLE)?;
    read(&edited).map_err(invalid)?;
    Ok(edited)
}
