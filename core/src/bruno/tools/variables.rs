//! `set_variables` and `delete_variables`, in an environment, a request, a folder or the collection.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::bruno::format::Document;
use crate::bruno::model::FileKind;
use crate::bruno::model::patch::apply_patch;
use crate::bruno::model::view::{EnvironmentView, Row, Rows};
use crate::bruno::store::{Editor, OwnerKind, Reader, Store, Subject, format_of, stem};
use crate::bruno::tools::arguments::GivenVariables;
use crate::bruno::tools::arguments::{OwnerArguments, require_confirmation};
use crate::bruno::tools::reply::ChangeReply;
use crate::ports::storage::Kind;
use crate::{Call, Code, Error, RelPath, Result, nearest};

/// The input of `set_variables`.
#[derive(Deserialize, JsonSchema)]
pub struct SetVariables {
    #[serde(flatten)]
    target: Target,
    variables: GivenVariables,
}

/// The input of `delete_variables`.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteVariables {
    #[serde(flatten)]
    target: Target,
    names: Vec<String>,
    confirm: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Target {
    #[serde(flatten)]
    owner: OwnerArguments,
    environment: Option<String>,
    #[schemars(length(min = 0))]
    relative_path: Option<String>,
    /// From its get_ tool
    expected_revision: String,
    #[serde(default)]
    dry_run: bool,
}

/// A file that holds variables, read at the expected revision.
struct Holder {
    subject: Subject,
    /// A settings file need not exist yet.
    path: RelPath,
    document: Document,
}

pub(crate) fn set(store: &Store, call: &Call, input: SetVariables) -> Result<ChangeReply> {
    let owner = input.target.owner.open(store)?;
    Ok(store.write(call, &owner, input.target.dry_run).commit(|editor| input.plan(editor))?.into())
}

pub(crate) fn delete(store: &Store, call: &Call, input: DeleteVariables) -> Result<ChangeReply> {
    let owner = input.target.owner.open(store)?;
    Ok(store.write(call, &owner, input.target.dry_run).commit(|editor| input.plan(editor))?.into())
}

impl SetVariables {
    pub(super) fn plan(&self, editor: &mut Editor<'_>) -> Result<Subject> {
        let variables = self.variables.by_name()?;
        let holder = self.target.open(editor)?;
        refuse_repeated(holder.table(holder.tables()[0]), &variables)?;
        let (before, kind) = (holder.document.model(), holder.document.kind());
        let after = if kind == FileKind::Environment {
            let (environment, secrets) = (stem(&holder.path), EnvironmentView::new(before).secret_names());
            if let Some(name) = secrets.into_iter().find(|name| variables.contains_key(*name)) {
                return Err(editor.collection.secret(environment, name).needs_set_secret(false));
            }
            editor.patch_environment(
                environment,
                before,
                &Map::from_iter([("variables".to_owned(), variables.into())]),
            )?
        } else {
            let patch = Map::from_iter([("request".to_owned(), json!({"vars": {"req": variables}}))]);
            apply_patch(holder.document.format(), kind, before, &patch, &mut editor.warnings)?
        };
        holder.save(editor, &after)
    }
}

impl DeleteVariables {
    fn plan(&self, editor: &mut Editor<'_>) -> Result<Subject> {
        require_confirmation(self.confirm, self.target.dry_run, "variables")?;
        if self.names.is_empty() {
            return Err(Error::invalid("names is empty.", "Name at least one variable."));
        }
        let holder = self.target.open(editor)?;
        let known: Vec<Row<'_>> =
            holder.tables().iter().flat_map(|table| holder.table(table).iter()).collect();
        let plain: HashSet<&str> =
            known.iter().filter(|row| !row.is_secret()).map(|row| row.name()).collect();
        if let Some(name) = self.names.iter().find(|name| !plain.contains(name.as_str())) {
            return Err(not_plain(&known, name, &holder.path));
        }
        let names: HashSet<&str> = self.names.iter().map(String::as_str).collect();
        let mut after = holder.document.model().clone();
        for table in holder.tables() {
            if let Some(Value::Array(rows)) = after.pointer_mut(table) {
                rows.retain(|row| Row::new(row).is_secret() || !names.contains(Row::new(row).name()));
            }
        }
        editor.back_up(&holder.path)?;
        holder.save(editor, &after)
    }
}

/// Refuses a name that has several rows, unless exactly one of them is enabled.
fn refuse_repeated(table: Rows<'_>, variables: &Map<String, Value>) -> Result<()> {
    let mut counts: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for row in table.iter().filter(|row| !row.is_secret() && variables.contains_key(row.name())) {
        let (all, enabled) = counts.entry(row.name()).or_default();
        *all += 1;
        *enabled += usize::from(row.is_enabled());
    }
    match counts.into_iter().find(|(_, (all, enabled))| *all > 1 && *enabled != 1) {
        None => Ok(()),
        Some((name, (count, _))) => Err(Error::invalid(
            format!("{count} rows are called {name:?}, so it is not clear which one to set."),
            "Remove them with delete_variables and set it again, or send the whole list with an update tool.",
        )),
    }
}

fn not_plain(known: &[Row<'_>], name: &str, file: &RelPath) -> Error {
    if known.iter().any(|row| row.name() == name) {
        return Error::invalid(format!("{name:?} is a secret."), "Use delete_secret for it.");
    }
    let hint = match nearest(name, known.iter().map(|row| row.name()), 3).as_slice() {
        [] => "Nothing was deleted. Read it again to see its variables.".to_owned(),
        near => format!("Nothing was deleted. The nearest names are {near:?}."),
    };
    Error::new(Code::NotFound, format!("{file} has no variable {name:?}."), hint)
}

impl Target {
    fn open(&self, reader: &Reader<'_>) -> Result<Holder> {
        match (&self.environment, self.relative_path.as_deref(), reader.collection.kind) {
            (Some(name), None | Some(""), _) => {
                let file = reader.find_environment_at(name, &self.expected_revision)?;
                Ok(Holder { subject: file.subject(), document: file.parse()?, path: file.path })
            }
            (None, Some(path), OwnerKind::Collection) => self.open_item(reader, path),
            (None, Some(_), OwnerKind::Workspace) => Err(Error::invalid(
                "A workspace has variables only in its global environments.",
                "Give environment, or collectionRoot together with relativePath.",
            )),
            _ => Err(Error::invalid(
                "Exactly one of environment and relativePath is required.",
                "relativePath is a request, a folder, or \".\" for the collection.",
            )),
        }
    }

    fn open_item(&self, reader: &Reader<'_>, given: &str) -> Result<Holder> {
        let collection = &reader.collection;
        let path = collection.folder_path(given)?;
        let is_folder = match reader.kind(&path)? {
            Some(kind) => kind == Kind::Folder,
            None => format_of(path.name()).is_none() && reader.request(given).is_err(),
        };
        let (subject, path) = if is_folder {
            let folder = reader.folder(given)?;
            (Subject::Settings(folder.clone()), collection.settings_file(&folder))
        } else {
            let (path, _) = reader.request(given)?;
            (Subject::File(path.clone()), path)
        };
        reader.check_revision(&subject, &self.expected_revision)?;
        let document = match subject {
            Subject::File(_) => reader.parse(&path, &reader.read_existing(&path)?)?,
            _ => reader.settings(subject.path())?,
        };
        Ok(Holder { subject, path, document })
    }
}

impl Holder {
    /// Where in the model the variables are. New ones go to the first place.
    fn tables(&self) -> &'static [&'static str] {
        match self.document.kind() {
            FileKind::Environment => &["/variables"],
            _ => &["/request/vars/req", "/request/vars/res"],
        }
    }

    fn table(&self, pointer: &str) -> Rows<'_> {
        Rows::new(self.document.model().pointer(pointer).unwrap_or(&Value::Null))
    }

    fn save(&self, editor: &mut Editor<'_>, model: &Value) -> Result<Subject> {
        if self.document.kind() == FileKind::Environment {
            return editor.put_environment(&self.path, &self.document, &self.document.edit(model)?, None);
        }
        editor.put_model(&self.path, Some(&self.document), model)?;
        Ok(self.subject.clone())
    }
}
