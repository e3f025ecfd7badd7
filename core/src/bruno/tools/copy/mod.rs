//! `copy_item`: a request, a folder or an environment, within a collection or into another.

mod environment;
mod items;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lacks::Destination;
use super::reply::ChangeReply;
use crate::bruno::format::Document;
use crate::bruno::store::{Collection, Editor, Store, Subject};
use crate::{Call, Code, Error, RelPath, Result};

const MOST_PATHS: usize = 200;

/// The input of `copy_item`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CopyItem {
    collection_root: String,
    relative_path: Option<String>,
    relative_paths: Option<Vec<String>>,
    environment: Option<String>,
    name: Option<String>,
    #[schemars(length(min = 0))]
    destination_parent_path: Option<String>,
    destination_collection_root: Option<String>,
    /// Their values too
    #[serde(default)]
    with_secrets: bool,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Serialize)]
pub(crate) struct CopyReply {
    counts: Counts,
    #[serde(flatten)]
    change: ChangeReply,
}

#[derive(Serialize)]
struct Counts {
    /// The files that were made.
    files: usize,
    secrets: usize,
}

pub(crate) fn copy(store: &Store, call: &Call, input: CopyItem) -> Result<CopyReply> {
    let from = store.collection(&input.collection_root)?;
    let to = match &input.destination_collection_root {
        Some(root) => store.collection(root)?,
        None => from.clone(),
    };
    // Beside its original, a copy has all that the original has.
    let is_elsewhere = to.location != from.location || input.destination_parent_path.is_some();
    let destination =
        if is_elsewhere && input.environment.is_none() { Some(Destination::read(store, &to)?) } else { None };
    let changed =
        store.write(call, &to, input.dry_run).coming_from(&from).of_many_files().commit(|editor| {
            let (subject, files) = input.plan_from(&from, editor)?;
            if let Some(destination) = &destination {
                destination.warn_of_lacks(editor, &files);
            }
            Ok(subject)
        })?;
    let counts = Counts { files: changed.written, secrets: changed.secrets };
    Ok(CopyReply { counts, change: ChangeReply::of_many(changed) })
}

impl CopyItem {
    /// For one change of a batch, which holds one collection's lock and needs no keychain.
    pub(super) fn plan(&self, editor: &mut Editor<'_>) -> Result<Subject> {
        if self.destination_collection_root.is_some() || self.with_secrets {
            return Err(Error::invalid(
                "Among other changes, a copy stays in its collection and takes no secrets.",
                "Use a copy_item call of its own.",
            ));
        }
        Ok(self.plan_from(&editor.collection.clone(), editor)?.0)
    }

    /// `editor` is of the destination. It also returns the files of the copy.
    fn plan_from(&self, from: &Collection, editor: &mut Editor<'_>) -> Result<(Subject, Vec<RelPath>)> {
        let paths: Vec<&String> =
            self.relative_path.iter().chain(self.relative_paths.iter().flatten()).collect();
        let mistake = |message: &str, hint: &str| Err(Error::invalid(message, hint));
        match (&self.environment, paths.len()) {
            (Some(_), 1..) | (None, 0) => mistake(
                "Exactly one of relativePath and environment is required.",
                "Give the relativePath of a request or a folder, or the name of an environment.",
            ),
            (Some(_), _)
                if self.destination_parent_path.as_deref().is_some_and(|path| !matches!(path, "" | ".")) =>
            {
                mistake("An environment is in no folder.", "Leave destinationParentPath out.")
            }
            (Some(name), _) => Ok((environment::copy(self, name, from, editor)?, Vec::new())),
            (None, _) if self.with_secrets => {
                mistake("Only an environment has secrets.", "Leave withSecrets out, or copy an environment.")
            }
            (None, 2..) if self.name.is_some() => {
                mistake("name is for one copy.", "Leave it out, or copy one.")
            }
            (None, ..=MOST_PATHS) => items::copy(self, &paths, from, editor),
            (None, count) => Err(Error::new(
                Code::LimitExceeded,
                format!("relativePaths has {count} entries, and one call takes {MOST_PATHS} at most."),
                "Copy their folders, or split them over several calls.",
            )),
        }
    }
}

/// The names to try for a copy that was given none: its own, and then ones that say what it is.
fn names_for_copy(own: &str) -> impl Iterator<Item = String> {
    let numbered = (2..).map(move |number: usize| format!("{own} copy {number}"));
    [own.to_owned(), format!("{own} copy")].into_iter().chain(numbered)
}

/// The file `source` in the editor's format, with a warning of what that leaves behind.
fn converted(editor: &mut Editor<'_>, source: &RelPath, document: &Document, name: &str) -> Result<Document> {
    let format = editor.collection.format;
    let converted = document.convert(format, name).map_err(|error| {
        error
            .within(source)
            .with_hint("Nothing was copied. Change that value in the original, or leave the file out.")
    })?;
    let extension = format.extension();
    editor
        .warnings
        .push(format!("Rewritten as .{extension}, without comments or keys that Bruno does not know."));
    if !converted.losses.is_empty() {
        let losses = converted.losses.join(", ");
        editor
            .warnings
            .push(format!("The copy of {source} lacks {losses}: .{extension} has no place for it."));
    }
    Ok(converted.document)
}
