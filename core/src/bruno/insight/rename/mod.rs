//! Renaming a variable throughout a collection, in one transaction.

mod rewrite;

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::census::Census;
use super::tree::Parsed;
use super::variables::{PROCESS_PREFIX, fields, without_braces};
use crate::bruno::Bruno;
use crate::bruno::collection::{Collection, Editing, Snapshot, Subject, stem};
use crate::bruno::environment::{Owner, SecretChange};
use crate::text::lines::clip;
use crate::{Call, Code, Error, RelPath, Result, nearest};
use rewrite::Renaming;

const MOST_UNCERTAIN: usize = 25;

/// The input of `rename_variable`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RenameVariable {
    collection_root: String,
    name: String,
    new_name: String,
    /// The collection's revision.
    expected_revision: String,
    #[serde(default)]
    dry_run: bool,
}

/// What the collection's files say about the two names.
#[derive(Default)]
struct Survey {
    census: Census,
    /// The files that may need a change or a doubt.
    concerned: BTreeSet<RelPath>,
    /// The files and folders that could not be read. They stay as they are, because their secrets are not known.
    unread: BTreeSet<RelPath>,
    /// The files that have the new name already.
    clashing: BTreeSet<RelPath>,
    /// The environments that declare the variable as a secret.
    secret_in: BTreeSet<String>,
}

/// What a plan did.
#[derive(Default)]
struct Outcome {
    mentions: usize,
    files: usize,
    uncertain: Vec<Value>,
    uncertain_total: usize,
}

impl Bruno {
    /// Renames every definition, use and keychain entry of a variable, or none.
    pub fn rename_variable(&self, _call: &Call, input: RenameVariable) -> Result<Value> {
        let (name, new_name) = (without_braces(&input.name), without_braces(&input.new_name));
        check_names(name, new_name)?;
        let collection = self.collection(&input.collection_root)?;
        let globals = self.global_environments(&collection);
        let whole = Subject::Folder(RelPath::default());

        let session = self.writer.begin(std::slice::from_ref(&collection.location))?;
        self.reading(&collection, |now| now.check_revision(&whole, &input.expected_revision))?;
        let mut survey = self.survey_names(&collection, &*self.snapshot(&collection)?, name, new_name);
        survey.refuse_misfits(name, new_name)?;
        if globals.is_empty() && survey.census.global.contains(name) && !survey.census.given.contains(name) {
            return Err(Error::new(
                Code::Refused,
                format!("A script reads {name:?} from a global environment that this server cannot see."),
                "That environment would keep the old name. Change the uses with update_request, if it has the new one.",
            ));
        }
        for (file, model) in &globals {
            let global = Census::of(&fields(model));
            refuse_global(&global, &file.to_string(), name, new_name)?;
            survey.census.given.extend(global.given);
        }
        let paths = survey.census.uses_of(name).filter(|used| *used != name);
        let (longer_names, paths): (BTreeSet<_>, _) =
            paths.cloned().partition(|used| survey.census.given.contains(used));
        if let Some(path) = paths.first().filter(|_| new_name.contains('.')) {
            return Err(Error::invalid(
                format!(
                    "{{{{{path}}}}} reaches into the variable, which Bruno cannot do if its name has a dot."
                ),
                "Choose a new name without dots.",
            ));
        }

        let renaming = Renaming { name, new_name, longer_names };
        let owner = Owner::collection(&collection.location, collection.format);
        let secrets: Vec<_> = survey
            .secret_in
            .iter()
            .map(|within| SecretChange::Move {
                from: owner.secret(within, name),
                to: owner.secret(within, new_name),
            })
            .collect();
        self.with_secrets(&session, input.dry_run, &secrets, |dry_run| {
            let mut outcome = Outcome::default();
            let mut reply = self.mutate_in(&session, &collection, dry_run, |editing| {
                editing.check_revision(&whole, &input.expected_revision)?;
                outcome = Outcome::default();
                survey.unread.iter().for_each(|path| outcome.doubt(path, || 1, "This cannot be read."));
                for path in &survey.concerned {
                    outcome.rename_in(editing, path, &renaming).map_err(|error| error.within(path))?;
                }
                Ok(whole.clone())
            })?;
            reply["renamed"] =
                json!({"mentions": outcome.mentions, "files": outcome.files, "secrets": secrets.len()});
            reply["uncertain"] = outcome.uncertain.into();
            reply["uncertainTotal"] = outcome.uncertain_total.into();
            Ok(reply)
        })
    }

    fn survey_names(
        &self,
        collection: &Collection,
        snapshot: &Snapshot,
        name: &str,
        new_name: &str,
    ) -> Survey {
        let unread = snapshot.unlisted_folders().cloned().collect();
        let survey = Mutex::new(Survey { unread, ..Survey::default() });
        self.parse_each(collection, &super::tree::all_paths(collection, snapshot), |_, path, parsed| {
            let own = parsed.as_ref().map(|parsed| Census::of(&fields(parsed.model()))).unwrap_or_default();
            let mut survey = survey.lock().unwrap_or_else(PoisonError::into_inner);
            let is_computing = own.has_computed_reads || own.has_computed_writes;
            if parsed.as_ref().is_err_and(|error| error.code() != Code::ParseError) {
                survey.unread.insert(path.clone());
            } else if is_computing
                || own.may_use(name)
                || parsed.as_ref().ok().is_none_or(|file| file.text().contains(name))
            {
                survey.concerned.insert(path.clone());
            }
            if own.given.contains(new_name) || own.used.contains(new_name) {
                survey.clashing.insert(path.clone());
            }
            let mut rows =
                parsed.iter().filter_map(|parsed| parsed.model()["variables"].as_array()).flatten();
            if rows.any(|row| row["name"] == name && row["secret"] == true) {
                survey.secret_in.insert(stem(path).to_owned());
            }
            survey.census.absorb(own);
        });
        survey.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Survey {
    fn refuse_misfits(&self, name: &str, new_name: &str) -> Result<()> {
        let Census { given, used, .. } = &self.census;
        if !given.contains(name) && self.census.uses_of(name).all(|used| given.contains(used)) {
            let hint = match nearest(name, given.iter().chain(used).map(String::as_str), 3).as_slice() {
                [] => "Names are case-sensitive; get_environment shows those of an environment.".to_owned(),
                near => format!("Did you mean \"{}\"?", near.join("\" or \"")),
            };
            return Err(Error::new(Code::NotFound, format!("No file defines, sets or uses {name:?}."), hint));
        }
        let into_new_name = self.census.uses_of(new_name).find(|used| !given.contains(*used));
        let place = self
            .clashing
            .first()
            .map(RelPath::to_string)
            .or_else(|| Some(format!("{{{{{}}}}}", into_new_name?)));
        place.map_or(Ok(()), |place| Err(clash(new_name, &place)))
    }
}

impl Outcome {
    fn rename_in(
        &mut self,
        editing: &mut Editing<'_, '_>,
        path: &RelPath,
        renaming: &Renaming<'_>,
    ) -> Result<()> {
        let Some(bytes) = editing.read(path)? else { return Ok(()) };
        let Ok(mut file) = Parsed::new(editing.collection, path, &bytes) else {
            let text = String::from_utf8_lossy(&bytes).replace('\0', "");
            if let Some(offset) = text.find(renaming.name) {
                self.doubt(
                    path,
                    || crate::text::lines::line_at(&text, offset),
                    "This file has the name, but does not parse.",
                );
            }
            return Ok(());
        };
        let rewritten = renaming.rewrite(file.model());
        // Done in the text first, this reaches comments, and keeps folded blocks and aliases as they are.
        let respelled = Parsed::new(editing.collection, path, renaming.respell(file.text()).as_bytes());
        file = respelled.unwrap_or(file).edit(rewritten.model)?;
        if file.text().as_bytes() != bytes.as_slice() {
            editing.put(path, file.text())?;
            self.mentions += rewritten.count;
            self.files += 1;
        }
        for doubt in &rewritten.doubts {
            self.doubt(
                path,
                || file.line(editing.collection.format, &doubt.pointer, doubt.offset),
                doubt.reason,
            );
        }
        Ok(())
    }

    fn doubt(&mut self, path: &RelPath, line: impl FnOnce() -> usize, reason: &str) {
        self.uncertain_total += 1;
        if self.uncertain.len() < MOST_UNCERTAIN {
            self.uncertain.push(json!({"relativePath": path, "line": line(), "reason": reason}));
        }
    }
}

fn check_names(name: &str, new_name: &str) -> Result<()> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
    let is_brunos =
        |name: &str| name == "process" || name.starts_with(PROCESS_PREFIX) || name.starts_with(['$', '?']);
    if name.is_empty() || name.len() > 200 || is_brunos(name) || is_brunos(new_name) {
        return Err(Error::invalid(
            format!("{:?} cannot be renamed to {:?}.", clip(name, 80), clip(new_name, 80)),
            "Name a variable of the collection. Those of process.env, dynamic ones and prompts are not.",
        ));
    }
    if new_name.is_empty() || new_name.len() > 200 || !new_name.chars().all(is_allowed) {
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
fn refuse_global(global: &Census, file: &str, name: &str, new_name: &str) -> Result<()> {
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
