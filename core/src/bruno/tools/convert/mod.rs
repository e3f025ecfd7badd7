//! `convert_collection`: every file of a collection in the other format, or none.
//!
//! [`obstacles`] looks at what else is in its folder, [`file`] converts and proves one file, and [`references`]
//! mends what names a file by its extension.

mod file;
mod obstacles;
mod references;

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::file::{Converted, Converter};
use self::obstacles::Obstacles;
use super::arguments::require_revision;
use super::losses::{Loss, listed};
use super::reply::{Audience, counted_warnings};
use crate::bruno::model::{FileKind, Format};
use crate::bruno::store::{Collection, Editor, Store, Subject, names};
use crate::revision::Revision;
use crate::sync::threads;
use crate::{Call, Caller, Code, Error, RelPath, Result};

const FILES_BETWEEN_REPORTS: u64 = 50;

/// The input of `convert_collection`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConvertCollection {
    collection_root: String,
    /// The new one
    format: Format,
    confirm: Option<bool>,
    #[serde(default)]
    dry_run: bool,
    /// From the dryRun
    expected_revision: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ConvertReply {
    counts: Counts,
    losses: Vec<Loss>,
    warnings: Vec<String>,
    /// The collection's.
    revision: Option<Revision>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change_id: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    dry_run: bool,
}

#[derive(Default, Serialize)]
struct Counts {
    requests: usize,
    folders: usize,
    environments: usize,
    losses: usize,
}

pub(crate) fn convert(
    store: &Store,
    call: &Call,
    input: ConvertCollection,
    audience: Audience,
) -> Result<ConvertReply> {
    let collection = store.collection(&input.collection_root)?;
    if collection.format == input.format {
        let message = format!("The collection is made of .{} files already.", input.format.extension());
        let hint = format!("Nothing was changed. The other format is {}.", input.format.other().extension());
        return Err(Error::invalid(message, hint));
    }
    if !input.dry_run && input.confirm != Some(true) {
        return Err(Error::new(
            Code::ConfirmationRequired,
            "A conversion sends the old files to the trash, which needs confirm: true.",
            "Show the user the losses of a dryRun. If they agree, repeat the call with confirm: true.",
        ));
    }
    if audience == Audience::Model {
        require_revision(input.expected_revision.as_deref(), input.dry_run)?;
    }
    let (mut counts, mut losses) = (Counts::default(), Vec::new());
    let changed = store.write(call, &collection, input.dry_run).of_many_files().commit(|editor| {
        (counts, losses) = plan(editor, input.expected_revision.as_deref(), &*call.caller)?;
        Ok(Subject::Folder(RelPath::default()))
    })?;
    let mut warnings = [counted_warnings(&changed.warnings), changed.vital_warnings].concat();
    Ok(ConvertReply {
        counts,
        losses: listed(losses, audience, "convert", &mut warnings),
        warnings,
        revision: changed.subject.revision,
        change_id: changed.change_id,
        dry_run: changed.dry_run,
    })
}

fn plan(editor: &mut Editor<'_>, expected: Option<&str>, caller: &dyn Caller) -> Result<(Counts, Vec<Loss>)> {
    let (snapshot, from) = (editor.snapshot()?, editor.collection.clone());
    if let Some(expected) = expected {
        snapshot.check_revision(expected)?;
    }
    let to = Collection { format: from.format.other(), ..from.clone() };
    let (mut obstacles, mut losses) = (Obstacles::default(), Vec::new());
    let modules = obstacles.check_other_files(editor, &snapshot, &to, &mut losses)?;
    let mut lock = editor.lock(&snapshot)?;
    let converter =
        Converter { from: &from, to: &to, snapshot: &snapshot, has_record: !lock.imports.is_empty() };

    let mut originals = Vec::new();
    for file in snapshot.files().filter(|file| file.kind != FileKind::Collection) {
        originals
            .extend(obstacles.note(&file.path, editor.read_existing(&file.path)).map(|bytes| (file, bytes)));
    }
    let (total, done) = (originals.len() as u64, AtomicU64::new(0));
    let mut outcomes = threads::map(threads::for_items(originals.len()), originals, |(file, bytes)| {
        let count = done.fetch_add(1, Ordering::Relaxed);
        if count % FILES_BETWEEN_REPORTS == 0 {
            caller.progress(count, Some(total), "Converting files");
        }
        (file.path.clone(), converter.item(&file.path, file.kind, &bytes))
    });
    let own = snapshot.files().find(|file| file.kind == FileKind::Collection);
    outcomes
        .insert(0, (own.map_or(from.marker_file(), |file| file.path.clone()), converter.collection(editor)));

    let (mut converted, mut taken) = (Vec::new(), HashSet::new());
    for (path, outcome) in outcomes {
        let Some(file) = obstacles.note(&path, outcome) else { continue };
        for (new, _) in &file.texts {
            if !taken.insert(names::fold(new.as_str())) || editor.kind(new)?.is_some() {
                obstacles.add(&path, Code::AlreadyExists, format!("its new name, {new}, is taken."));
            }
        }
        converted.push((path, file));
    }
    obstacles.refuse(to.format)?;

    references::follow_in_record(&mut lock, &converted, &converter);
    if converter.has_record {
        editor.put_lock(lock)?;
    }
    references::follow_in_modules(editor, &modules, &converter, &mut losses)?;
    for (path, Converted { texts, losses: own, warnings, .. }) in converted {
        for (new, text) in texts {
            editor.put_copy(&new, text.into_bytes(), &from.at(&path))?;
        }
        losses.extend(own);
        editor.warnings.extend(warnings);
    }
    snapshot.paths().into_iter().for_each(|path| editor.trash(path));
    let counts = Counts {
        requests: snapshot.requests().count(),
        folders: snapshot.folders().count(),
        environments: snapshot.environments().len(),
        losses: losses.len(),
    };
    Ok((counts, losses))
}
