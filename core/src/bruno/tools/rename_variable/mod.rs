//! Renaming a variable throughout a collection, in one transaction.

mod rewrite;

use std::collections::BTreeSet;
use std::sync::Mutex;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::rewrite::Renaming;
use crate::bruno::analysis::variables::{
    PROCESS_PREFIX, VariableIndex, fields, is_allowed_in_name, without_braces,
};
use crate::bruno::format::Place;
use crate::bruno::model::view::EnvironmentView;
use crate::bruno::store::{Editor, LoadedEnvironment, Reader, Snapshot, Store, Subject, stem};
use crate::bruno::tools::arguments::require_revision;
use crate::bruno::tools::reply::ChangeReply;
use crate::sync::{into_inner, lock};
use crate::text::encoding::decode_roughly;
use crate::text::lines::{clip, line_at};
use crate::{Call, Code, Error, RelPath, Result, nearest};

const MOST_UNCERTAIN: usize = 25;

/// The input of `rename_variable`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RenameVariable {
    collection_root: String,
    name: String,
    new_name: String,
    /// From the dryRun
    expected_revision: Option<String>,
    #[serde(default)]
    dry_run: bool,
}

/// What the collection's files say about the two names.
#[derive(Default)]
struct Occurrences {
    index: VariableIndex,
    /// The files that may need a change or a doubt.
    concerned: BTreeSet<RelPath>,
    /// The files and folders that could not be read. They stay as they are, because their secrets are not known.
    unread: BTreeSet<RelPath>,
    /// The files that have the new name already.
    clashing: BTreeSet<RelPath>,
    /// The environments that declare the variable as a secret.
    secret_in: BTreeSet<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RenameReply {
    #[serde(flatten)]
    change: ChangeReply,
    #[serde(flatten)]
    summary: RenameSummary,
}

/// What a plan did.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct RenameSummary {
    renamed: Counts,
    /// The first of the places that may concern the variable, and were left as they are.
    uncertain: Vec<Uncertain>,
    uncertain_total: usize,
}

#[derive(Default, Serialize)]
struct Counts {
    mentions: usize,
    files: usize,
    secrets: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Uncertain {
    relative_path: RelPath,
    line: usize,
    reason: &'static str,
}

pub(crate) fn rename(store: &Store, call: &Call, input: RenameVariable) -> Result<RenameReply> {
    let (name, new_name) = (without_braces(&input.name), without_braces(&input.new_name));
    check_names(name, new_name)?;
    require_revision(input.expected_revision.as_deref(), input.dry_run)?;
    let collection = store.collection(&input.collection_root)?;
    let mut warnings = Vec::new();
    let globals = store.reader(&collection).global_environments(&mut warnings);
    let whole = Subject::Folder(RelPath::default());

    let check_revision = |editor: &Editor<'_>| match &input.expected_revision {
        Some(expected) => editor.check_revision(&whole, expected),
        None => Ok(()),
    };
    let mut summary = RenameSummary::default();
    let changed = store.write(call, &collection, input.dry_run).commit(|editor| {
        check_revision(editor)?;
        let snapshot = editor.snapshot()?;
        let mut found = Occurrences::find(editor, &snapshot, name, new_name);
        let renaming = found.renaming(name, new_name, &globals)?;
        // The search does not hold on to what it read, so a save in the meantime has to be noticed here.
        check_revision(editor)?;
        editor.warnings.extend(warnings.iter().cloned().chain(snapshot.warning()));
        summary = RenameSummary::default();
        found.unread.iter().for_each(|path| summary.doubt(path, || 1, "This cannot be read."));
        for path in &found.concerned {
            summary.rename_in(editor, path, &renaming).map_err(|error| error.within(path))?;
        }
        for environment in &found.secret_in {
            editor
                .move_secret(collection.secret(environment, name), collection.secret(environment, new_name));
        }
        Ok(whole.clone())
    })?;
    summary.renamed.secrets = changed.secrets;
    Ok(RenameReply { change: changed.into(), summary })
}

impl Occurrences {
    fn find(reader: &Reader<'_>, snapshot: &Snapshot, name: &str, new_name: &str) -> Self {
        let found =
            Mutex::new(Self { unread: snapshot.unlisted_folders().cloned().collect(), ..Self::default() });
        let paths = snapshot.paths();
        reader.parse_each(&paths, |index, parsed| {
            let path = paths[index];
            let own =
                parsed.as_ref().map(|parsed| VariableIndex::of(&fields(parsed.model()))).unwrap_or_default();
            let mut found = lock(&found);
            let is_computing = own.has_computed_reads || own.has_computed_writes;
            if parsed.as_ref().is_err_and(|error| error.code() != Code::ParseError) {
                found.unread.insert(path.clone());
            } else if is_computing
                || own.may_use(name)
                || parsed.as_ref().ok().is_none_or(|file| file.text().contains(name))
            {
                found.concerned.insert(path.clone());
            }
            if own.given.contains(new_name) || own.used.contains(new_name) {
                found.clashing.insert(path.clone());
            }
            let mut rows =
                parsed.iter().flat_map(|parsed| EnvironmentView::new(parsed.model()).variables().iter());
            if rows.any(|row| row.name() == name && row.is_secret()) {
                found.secret_in.insert(stem(path).to_owned());
            }
            found.index.absorb(own);
        });
        into_inner(found)
    }

    /// What to rename, unless that would merge two variables or part one from a global environment.
    fn renaming<'a>(
        &mut self,
        name: &'a str,
        new_name: &'a str,
        globals: &[LoadedEnvironment],
    ) -> Result<Renaming<'a>> {
        self.refuse_unknown_or_taken(name, new_name)?;
        if globals.is_empty() && self.index.global.contains(name) && !self.index.given.contains(name) {
            return Err(Error::new(
                Code::Refused,
                format!("A script reads {name:?} from a global environment that this server cannot see."),
                "That environment would keep the old name. Change the uses with update_request, if it has the new one.",
            ));
        }
        for LoadedEnvironment { owner, path, document, .. } in globals {
            let global = VariableIndex::of(&fields(document.model()));
            refuse_global(&global, &owner.at(path).to_string(), name, new_name)?;
            self.index.given.extend(global.given);
        }
        let paths = self.index.uses_of(name).filter(|used| *used != name);
        let (longer_names, paths): (BTreeSet<_>, _) =
            paths.cloned().partition(|used| self.index.given.contains(used));
        if let Some(path) = paths.first().filter(|_| new_name.contains('.')) {
            return Err(Error::invalid(
                format!(
                    "{{{{{path}}}}} reaches into the variable, which Bruno cannot do if its name has a dot."
                ),
                "Choose a new name without dots.",
            ));
        }

        Ok(Renaming { name, new_name, longer_names })
    }

    fn refuse_unknown_or_taken(&self, name: &str, new_name: &str) -> Result<()> {
        let VariableIndex { given, used, .. } = &self.index;
        if !given.contains(name) && self.index.uses_of(name).all(|used| given.contains(used)) {
            let hint = match nearest(name, given.iter().chain(used).map(String::as_str), 3).as_slice() {
                [] => "Names are case-sensitive; get_environment shows those of an environment.".to_owned(),
                near => format!("Did you mean \"{}\"?", near.join("\" or \"")),
            };
            return Err(Error::new(Code::NotFound, format!("No file defines, sets or uses {name:?}."), hint));
        }
        let into_new_name = self.index.uses_of(new_name).find(|used| !given.contains(*used));
        let place = self
            .clashing
            .first()
            .map(RelPath::to_string)
            .or_else(|| Some(format!("{{{{{}}}}}", into_new_name?)));
        place.map_or(Ok(()), |place| Err(clash(new_name, &place)))
    }
}

impl RenameSummary {
    fn rename_in(&mut self, editor: &mut Editor<'_>, path: &RelPath, renaming: &Renaming<'_>) -> Result<()> {
        let Some(bytes) = editor.read(path)? else { return Ok(()) };
        let Ok(mut file) = editor.collection.parse(path, &bytes) else {
            let text = decode_roughly(&bytes);
            if let Some(offset) = text.find(renaming.name) {
                self.doubt(path, || line_at(&text, offset), "This file has the name, but does not parse.");
            }
            return Ok(());
        };
        let rewritten = renaming.rewrite(file.model());
        // Done in the text first, this reaches comments, and keeps folded blocks and aliases as they are.
        let respelled = editor.collection.parse(path, renaming.respell(file.text()).as_bytes());
        file = respelled.unwrap_or(file).edit(rewritten.model)?;
        if file.text().as_bytes() != &bytes[..] {
            editor.put(path, file.text())?;
            self.renamed.mentions += rewritten.count;
            self.renamed.files += 1;
        }
        for doubt in &rewritten.doubts {
            self.doubt(path, || file.line(Place::new(&doubt.pointer, doubt.offset)), doubt.reason);
        }
        Ok(())
    }

    fn doubt(&mut self, path: &RelPath, line: impl FnOnce() -> usize, reason: &'static str) {
        self.uncertain_total += 1;
        if self.uncertain.len() < MOST_UNCERTAIN {
            self.uncertain.push(Uncertain { relative_path: path.clone(), line: line(), reason });
        }
    }
}

fn check_names(name: &str, new_name: &str) -> Result<()> {
    let is_brunos =
        |name: &str| name == "process" || name.starts_with(PROCESS_PREFIX) || name.starts_with(['$', '?']);
    if name.is_empty() || name.len() > 200 || is_brunos(name) || is_brunos(new_name) {
        return Err(Error::invalid(
            format!("{:?} cannot be renamed to {:?}.", clip(name, 80), clip(new_name, 80)),
            "Name a variable of the collection. Those of process.env, dynamic ones and prompts are not.",
        ));
    }
    if new_name.is_empty() || new_name.len() > 200 || !new_name.chars().all(is_allowed_in_name) {
        return Err(Error::invalid(
            format!("{:?} is not a name that Bruno accepts for a variable.", clip(new_name, 80)),
            "Use up to 200 ASCII letters, digits, \"_\", \"-\" and \".\".",
        ));
    }
    if name == new_name {
        return Err(Error::invalid("name and newName are the same.", "Give the new name in newName."));
    }
    Ok(())
}

/// A workspace's environments serve other collections too, so they are not changed.
fn refuse_global(global: &VariableIndex, file: &str, name: &str, new_name: &str) -> Result<()> {
    if global.given.contains(new_name) {
        return Err(clash(new_name, file));
    }
    if global.given.contains(name) || global.uses_of(name).next().is_some() {
        return Err(Error::new(
            Code::Refused,
            format!(
                "The global environment {file} has {name:?} too, and would no longer match this collection."
            ),
            "Other collections may depend on it. Rename or remove it there first, then try again.",
        ));
    }
    Ok(())
}

fn clash(new_name: &str, place: &str) -> Error {
    Error::new(
        Code::AlreadyExists,
        format!("{new_name:?} is taken already, in {place}. Renaming would merge two variables."),
        "Choose another name. search_requests with variable shows where that one is used.",
    )
}
