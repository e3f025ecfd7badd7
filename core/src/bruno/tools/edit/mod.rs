//! `edit_requests`: one patch or replacement in many requests.

mod replace;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use self::replace::{Part, Replace, follow_in_examples, url_of};
use super::arguments::{check_new_name, require_revision};
use super::filter::Filter;
use super::paging::Paging;
use super::reply::BulkReply;
use crate::bruno::format::Document;
use crate::bruno::model::patch::{apply_patch, params};
use crate::bruno::model::{FileKind, Format};
use crate::bruno::store::{Editor, File, Snapshot, Store, Subject};
use crate::revision::Revision;
use crate::sync::threads;
use crate::text::encoding::decode_roughly;
use crate::text::lines::clip;
use crate::text::listing::some_of;
use crate::{Call, Code, Error, RelPath, Result};

const LOSES_TAGS: &str =
    "It loses tags, because a list replaces them all. {\"tags\": {\"name\": true}} adds one.";

/// The input of `edit_requests`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EditRequests {
    collection_root: String,
    #[serde(flatten)]
    filter: Filter,
    patch: Option<Map<String, Value>>,
    replace: Option<Replace>,
    #[serde(default)]
    dry_run: bool,
    /// From the dryRun
    expected_revision: Option<String>,
    cursor: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct Counts {
    matched: usize,
    changed: usize,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Item {
    relative_path: RelPath,
}

/// What became of one request.
#[derive(Default)]
struct Edited {
    /// `None` if it stays as it is.
    text: Option<String>,
    warnings: Vec<String>,
    /// Where else it has the text that is replaced.
    other_parts: Vec<Part>,
}

pub(crate) fn edit(store: &Store, call: &Call, input: EditRequests) -> Result<BulkReply<Counts, Item>> {
    let paging = Paging::at(input.cursor.clone());
    paging.refuse_unless_preview(input.dry_run)?;
    input.check()?;
    require_revision(input.expected_revision.as_deref(), input.dry_run)?;
    let collection = store.collection(&input.collection_root)?;
    let (mut matched, mut items) = (0, Vec::new());
    let changed = store.write(call, &collection, input.dry_run).of_many_files().commit(|editor| {
        let whole = Subject::Folder(RelPath::default());
        let (parent, snapshot) = (input.filter.folder(editor)?, editor.snapshot()?);
        if let Some(expected) = &input.expected_revision {
            snapshot.check_revision(expected)?;
        }
        let chosen = input.choose(editor, &snapshot, &parent)?;
        (matched, items) = (chosen.len(), input.plan(editor, &chosen)?);
        Ok(whole)
    })?;
    BulkReply::new(Counts { matched, changed: items.len() }, &items, &paging, changed)
}

impl EditRequests {
    fn check(&self) -> Result<()> {
        match &self.replace {
            Some(replace) => replace.check(),
            None if self.patch.as_ref().is_some_and(|patch| !patch.is_empty()) => Ok(()),
            None => Err(Error::invalid(
                "Neither patch nor replace was given.",
                r#"Give replace, as in {"old": "/v1/", "new": "/v2/"}, or a patch as for update_request."#,
            )),
        }
    }

    /// The requests to change. One that cannot be read is among them if it may be meant, and then stops the edit.
    fn choose(
        &self,
        editor: &mut Editor<'_>,
        snapshot: &Snapshot,
        parent: &RelPath,
    ) -> Result<Vec<Arc<File>>> {
        let mut chosen: Vec<Arc<File>> = match self.filter.needs_contents()? {
            true => self.filter.find(editor, snapshot)?.found.into_iter().map(|(file, _)| file).collect(),
            false => {
                let is_chosen = |file: &&Arc<File>| self.filter.admits(&editor.collection, snapshot, file);
                snapshot.requests().filter(|file| file.summary.is_ok()).filter(is_chosen).cloned().collect()
            }
        };
        chosen.retain(|file| file.path.below(parent).is_some());

        let mut passed_over = Vec::new();
        for file in
            snapshot.requests().filter(|file| file.summary.is_err() && file.path.below(parent).is_some())
        {
            let text = editor.read(&file.path).ok().flatten().map(|bytes| decode_roughly(&bytes));
            match (&self.replace, text) {
                (Some(replace), Some(text)) if text.contains(&replace.old) => chosen.push(file.clone()),
                (Some(_), Some(_)) if self.patch.is_none() => {}
                _ if self.filter.is_empty()? => chosen.push(file.clone()),
                _ => passed_over.push(file.path.to_string()),
            }
        }
        let unlisted = snapshot.unlisted_folders().filter(|folder| folder.below(parent).is_some());
        passed_over.extend(unlisted.map(RelPath::to_string));
        if !passed_over.is_empty() {
            let names = some_of(passed_over.into_iter(), 5);
            editor
                .warnings
                .push(format!("These cannot be read, so they may match and were not changed: {names}."));
        }
        Ok(chosen)
    }

    /// Returns the requests that change.
    fn plan(&self, editor: &mut Editor<'_>, chosen: &[Arc<File>]) -> Result<Vec<Item>> {
        let is_given = |member: &&str| self.patch.as_ref().is_some_and(|patch| patch.contains_key(*member));
        if let Some(member) = ["name", "seq"].into_iter().find(is_given).filter(|_| chosen.len() > 1) {
            let message = format!("The patch would give {} requests the same {member}.", chosen.len());
            return Err(Error::invalid(message, "Leave it out of the patch."));
        }
        let mut files = Vec::new();
        for file in chosen {
            files.push((file, editor.read_existing(&file.path).map_err(|error| blame(&file.path, error))?));
        }
        let format = editor.collection.format;
        let all = threads::map(threads::for_items(files.len()), files, |(file, bytes)| {
            self.edit_one(format, file, &bytes).map_err(|error| blame(&file.path, error))
        });

        let (mut items, mut other_parts) = (Vec::new(), BTreeSet::new());
        // Equal warnings stay equal, so that they are counted as one.
        let mut first_with: HashMap<String, &RelPath> = HashMap::new();
        for (file, edited) in chosen.iter().zip(all) {
            let edited = edited?;
            other_parts.extend(edited.other_parts);
            let Some(text) = edited.text else { continue };
            editor.put(&file.path, text).map_err(|error| blame(&file.path, error))?;
            items.push(Item { relative_path: file.path.clone() });
            for warning in edited.warnings {
                let first = first_with.entry(warning.clone()).or_insert(&file.path);
                editor.warnings.push(format!("{first}: {warning}"));
            }
        }
        let notes = self.notes(chosen.len(), items.len(), &other_parts);
        editor.warnings.splice(0..0, notes);
        Ok(items)
    }

    fn edit_one(&self, format: Format, file: &File, bytes: &[u8]) -> Result<Edited> {
        if file.revision != Some(Revision::of(bytes)) {
            return Err(Error::new(
                Code::RevisionConflict,
                "It was saved during the edit.",
                "Preview the edit again.",
            ));
        }
        let before = Document::parse(format, FileKind::Request, &file.path, bytes)?;
        let (mut edited, mut model) = (Edited::default(), before.model().clone());
        if let Some(patch) = &self.patch {
            model = apply_patch(format, FileKind::Request, &model, patch, &mut edited.warnings)?;
            check_new_name(before.model(), &model)?;
            let (old, new) = (url_of(before.model()), url_of(&model).to_owned());
            follow_in_examples(&mut model, |url| if url == old { new.clone() } else { url.to_owned() })?;
            let tags = |item: &Value| item["tags"].as_array().cloned().unwrap_or_default();
            if patch.get("tags").is_some_and(Value::is_array)
                && tags(before.model()).iter().any(|tag| !tags(&model).contains(tag))
            {
                edited.warnings.push(LOSES_TAGS.to_owned());
            }
        }
        if let Some(replace) = &self.replace {
            edited.other_parts = replace.other_parts(&model);
            model = replace.apply(format, &model, &mut edited.warnings)?;
        }
        let after = before.edit(&model)?;
        if after.text() != before.text() {
            if !edited.warnings.is_empty() {
                let true_before = params::standing_warnings(before.model());
                edited.warnings.retain(|warning| !true_before.contains(warning));
            }
            edited.warnings.extend(after.warnings_since(&before));
            edited.text = Some(after.text().to_owned());
        }
        Ok(edited)
    }

    /// What to say of the edit as a whole.
    fn notes(&self, matched: usize, changed: usize, other_parts: &BTreeSet<Part>) -> Vec<String> {
        let mut notes = Vec::new();
        match &self.replace {
            _ if matched == 0 => notes.push(
                "No request matches, so nothing changes. search_requests shows what a filter finds.".to_owned(),
            ),
            Some(replace) if changed == 0 => notes.push(format!(
                "Nothing changes: no matching request has {:?} in those fields. It is literal, case counts, and \
                 {{{{variables}}}} are not filled in.",
                clip(&replace.old, 100)
            )),
            None if changed == 0 => notes.push("Nothing changes: they are like that already.".to_owned()),
            _ => {}
        }
        if !other_parts.is_empty() {
            let parts = Vec::from_iter(other_parts.iter().map(|part| part.name())).join(", ");
            notes.push(format!(
                "The old text is also in {parts}, where it stays unless replace.fields has that."
            ));
        }
        notes
    }
}

fn blame(path: &RelPath, error: Error) -> Error {
    let hint =
        format!("{} Or narrow the selection to leave it out: the edit is all or nothing.", error.hint());
    let error = if error.message().contains(path.as_str()) { error } else { error.within(path) };
    error.with_hint(hint).with("relativePath", path.as_str())
}
