//! `set_variables` and `delete_variables`, in an environment, a request, a folder or the collection.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::file::EnvironmentFile;
use super::owner::OwnerKind;
use super::rows::{is_secret, name_of, secret_names};
use super::{Owner, Scope};
use crate::bruno::Bruno;
use crate::bruno::collection::{Editing, Subject, format_of, require_confirmation};
use crate::bruno::format::{FileKind, is_enabled};
use crate::bruno::model::{Document, apply_patch, normalize};
use crate::ports::storage::Kind;
use crate::{Call, Code, Error, RelPath, Result, nearest};

/// The input of [`Bruno::set_variables`].
#[derive(Deserialize, JsonSchema)]
pub struct SetVariables {
    #[serde(flatten)]
    target: Target,
    variables: Variables,
}

/// The input of [`Bruno::delete_variables`].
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
    scope: Scope,
    environment: Option<String>,
    relative_path: Option<String>,
    expected_revision: String,
    #[serde(default)]
    dry_run: bool,
}

impl Bruno {
    /// Sets plain variables by name and leaves the others as they are.
    pub fn set_variables(&self, _: &Call, input: SetVariables) -> Result<Value> {
        let owner = input.target.scope.open(self)?;
        self.mutate(&owner.as_collection(), input.target.dry_run, |editing| input.plan_for(&owner, editing))
    }

    /// Removes plain variables by name. A copy of the old file goes to the trash.
    pub fn delete_variables(&self, _: &Call, input: DeleteVariables) -> Result<Value> {
        let owner = input.target.scope.open(self)?;
        self.mutate(&owner.as_collection(), input.target.dry_run, |editing| input.plan_for(&owner, editing))
    }
}

impl SetVariables {
    pub(in crate::bruno) fn plan(&self, editing: &mut Editing<'_, '_>) -> Result<Subject> {
        self.plan_for(&self.target.scope.within(editing)?, editing)
    }

    fn plan_for(&self, owner: &Owner, editing: &mut Editing<'_, '_>) -> Result<Subject> {
        let variables = self.variables.by_name()?;
        let holder = self.target.open(owner, editing)?;
        let before = holder.document.model();
        let table =
            before.pointer(holder.tables()[0]).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        variables.keys().try_for_each(|name| refuse_repeated(table, name))?;
        let after = match &holder.place {
            Place::Environment(file) => {
                if let Some(name) =
                    secret_names(before).into_iter().find(|name| variables.contains_key(*name))
                {
                    return Err(owner.needs_set_secret(&file.name, name, false));
                }
                let patch = Map::from_iter([("variables".to_owned(), variables.into())]);
                owner.patched(&file.name, before, &patch, &mut editing.warnings)?
            }
            Place::Item { kind, .. } => {
                let patch = Map::from_iter([("request".to_owned(), json!({"vars": {"req": variables}}))]);
                apply_patch(owner.format, *kind, before, &patch, &mut editing.warnings)?
            }
        };
        holder.save(editing, &after)
    }
}

impl DeleteVariables {
    fn plan_for(&self, owner: &Owner, editing: &mut Editing<'_, '_>) -> Result<Subject> {
        require_confirmation(self.confirm, self.target.dry_run, "variables")?;
        if self.names.is_empty() {
            return Err(Error::invalid("names is empty.", "Name at least one variable."));
        }
        let holder = self.target.open(owner, editing)?;
        let mut after = holder.document.model().clone();
        let tables = holder.tables().iter().filter_map(|table| after.pointer(table)?.as_array());
        let known: Vec<&Value> = tables.flatten().collect();
        self.names.iter().try_for_each(|name| require_plain(&known, name, holder.path()))?;
        for table in holder.tables() {
            if let Some(Value::Array(rows)) = after.pointer_mut(table) {
                rows.retain(|row| is_secret(row) || !self.names.iter().any(|name| name == name_of(row)));
            }
        }
        let at = editing.collection.at(holder.path());
        if editing.transaction.source(&at).is_some() {
            editing.transaction.trash_copy(&at)?;
        }
        holder.save(editing, &after)
    }
}

fn refuse_repeated(table: &[Value], name: &str) -> Result<()> {
    let named = || table.iter().filter(|row| name_of(row) == name && !is_secret(row));
    match (named().count(), named().filter(|row| is_enabled(row)).count()) {
        (0 | 1, _) | (_, 1) => Ok(()),
        (count, _) => Err(Error::invalid(
            format!("{count} rows are called {name:?}, so it is not clear which one to set."),
            "Remove them with delete_variables and set it again, or send the whole list with an update tool.",
        )),
    }
}

fn require_plain(known: &[&Value], name: &str, file: &RelPath) -> Result<()> {
    let named = || known.iter().filter(|row| name_of(row) == name);
    if named().any(|row| !is_secret(row)) {
        return Ok(());
    }
    if named().next().is_some() {
        return Err(Error::invalid(format!("{name:?} is a secret."), "Use delete_secret for it."));
    }
    let hint = match nearest(name, known.iter().map(|row| name_of(row)), 3).as_slice() {
        [] => "Nothing was deleted. Read it again to see its variables.".to_owned(),
        near => format!("Nothing was deleted. The nearest names are {near:?}."),
    };
    Err(Error::new(Code::NotFound, format!("{file} has no variable {name:?}."), hint))
}

/// A file that holds variables, read at the expected revision.
struct Holder {
    place: Place,
    document: Document,
}

enum Place {
    Environment(EnvironmentFile),
    /// A request, or the settings of a folder or collection, whose file need not exist yet.
    Item {
        subject: Subject,
        path: RelPath,
        kind: FileKind,
    },
}

impl Target {
    fn open(&self, owner: &Owner, editing: &mut Editing<'_, '_>) -> Result<Holder> {
        match (&self.environment, &self.relative_path, owner.kind) {
            (Some(name), None, _) => {
                let file = owner.find_at(editing, name, &self.expected_revision)?;
                Ok(Holder { document: file.parse()?, place: Place::Environment(file) })
            }
            (None, Some(path), OwnerKind::Collection) => self.open_item(editing, path),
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

    fn open_item(&self, editing: &mut Editing<'_, '_>, given: &str) -> Result<Holder> {
        let collection = editing.collection;
        let path = collection.folder_path(given)?;
        let is_folder = match editing.transaction.kind(&collection.at(&path))? {
            Some(kind) => kind == Kind::Folder,
            None => format_of(path.name()).is_none(),
        };
        let (subject, path, kind) = if is_folder {
            let folder = editing.folder(given)?;
            let kind = if folder.is_root() { FileKind::Collection } else { FileKind::Folder };
            (Subject::Settings(folder.clone()), collection.settings_file(&folder), kind)
        } else {
            let (path, _) = editing.request(given)?;
            (Subject::File(path.clone()), path, FileKind::Request)
        };
        editing.check_revision(&subject, &self.expected_revision)?;
        let document = match editing.read(&path)? {
            Some(bytes) => Document::parse(collection.format, kind, &path, &bytes)?,
            None => {
                let name =
                    (kind == FileKind::Folder).then(|| ("name".to_owned(), subject.path().name().into()));
                let model = normalize(collection.format, kind, &name.into_iter().collect(), &mut Vec::new())?;
                Document::create(collection.format, kind, &model)?
            }
        };
        Ok(Holder { place: Place::Item { subject, path, kind }, document })
    }
}

impl Holder {
    fn path(&self) -> &RelPath {
        match &self.place {
            Place::Environment(EnvironmentFile { path, .. }) | Place::Item { path, .. } => path,
        }
    }

    /// Where in the model the variables are. New ones go to the first place.
    fn tables(&self) -> &'static [&'static str] {
        match self.place {
            Place::Environment(_) => &["/variables"],
            Place::Item { .. } => &["/request/vars/req", "/request/vars/res"],
        }
    }

    fn save(self, editing: &mut Editing<'_, '_>, model: &Value) -> Result<Subject> {
        let after = self.document.edit(model)?;
        match self.place {
            Place::Environment(file) => file.save(editing, &self.document, &after, None),
            Place::Item { subject, path, .. } => {
                editing.warnings.extend(after.warnings_since(&self.document));
                editing.put(&path, after.text()).map(|()| subject)
            }
        }
    }
}

/// Variables as a caller gives them: an object by name, or a list of rows.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Variables(pub(super) Value);

impl Variables {
    fn by_name(&self) -> Result<Map<String, Value>> {
        let refuse = |message: &str| {
            Error::invalid(message, r#"Give {"host": "value"}, or [{"name": "host", "value": "value"}]."#)
        };
        let variables = match self.0.clone() {
            Value::Object(by_name) => by_name,
            Value::Array(rows) => {
                let mut by_name = Map::new();
                for row in rows {
                    let name = name_of(&row).to_owned();
                    if by_name.insert(name.clone(), row).is_some() && !name.is_empty() {
                        return Err(refuse(&format!("variables has {name:?} twice.")));
                    }
                }
                by_name
            }
            _ => return Err(refuse("variables is neither an object nor a list.")),
        };
        if variables.is_empty() {
            return Err(refuse("variables is empty."));
        }
        if variables.keys().any(|name| name.trim().is_empty()) {
            return Err(refuse("A variable has no name."));
        }
        match variables.iter().find(|(_, value)| value.is_null()) {
            Some((name, _)) => Err(Error::invalid(
                format!("The value of {name:?} is null."),
                "Give \"\" for an empty value, or remove the variable with delete_variables.",
            )),
            None => Ok(variables),
        }
    }
}

impl JsonSchema for Variables {
    fn schema_name() -> Cow<'static, str> {
        "Variables".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "object"}, {"type": "array", "items": {"type": "object"}}]})
    }
}
