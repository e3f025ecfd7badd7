//! Adding an export's variables to the collection and to environments, and its secrets to the keychain.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Value, json};

use super::free_names::{FreeNames, one_line, visible};
use super::renaming::{self, Renames};
use super::surroundings::Surroundings;
use super::tree::{Environment, Naming, Secrecy, Tree, Variable};
use super::writer::Rules;
use crate::bruno::analysis::credentials::replace::Credential;
use crate::bruno::analysis::variables::free_name;
use crate::bruno::model::FileKind;
use crate::bruno::model::environment::{secret_row, set_name};
use crate::bruno::model::view::{EnvironmentView, Row, Rows};
use crate::bruno::settings::Toolset;
use crate::bruno::store::{
    Editor, LoadedEnvironment, OwnerKind, Reader, SecretKey, environments_folder, names, stem,
};
use crate::bruno::tools::losses::Loss;
use crate::ports::secrets::Secret;
use crate::text::listing::some_of;
use crate::{RelPath, Result};

/// Only an environment can have secrets, so this one keeps those of imported collections. Every other
/// environment gets a copy of each that it has no variable for, as in Postman it would see them.
const SHARED_SECRETS: &str = "Collection secrets";

/// Renames the collection's variables that would change what its other requests send, or take their values.
/// `names` are all that the tree has, and gain the new ones.
pub(super) fn avoid_clashes(
    tree: &mut Tree,
    names: &mut BTreeSet<String>,
    reader: &Reader<'_>,
    surroundings: &Surroundings<'_>,
) -> Result<()> {
    if tree.variables.is_empty() {
        return Ok(());
    }
    let (settings, shared) = (reader.settings(&RelPath::default())?, shared_secrets(reader)?);
    let existing: HashMap<&str, Row<'_>> =
        settings.item().request().variables().enabled().map(|row| (row.name(), row)).collect();
    let shared: HashSet<&str> =
        shared.iter().flat_map(|it| EnvironmentView::new(it.document.model()).secret_names()).collect();
    let mut renames = Renames::new();
    for variable in tree.variables.iter().filter(|variable| variable.is_enabled || variable.is_secret()) {
        let name = variable.name.as_str();
        let clashes = match existing.get(name) {
            _ if shared.contains(name) || surroundings.global_with(name).is_some() => true,
            Some(row) => variable.is_secret() || row.spelled_value().unwrap_or_default() != variable.text(),
            None => {
                variable.is_secret()
                    && surroundings.has(name)
                    && surroundings.environment_with(name).is_none()
            }
        };
        if clashes && !renames.contains_key(name) {
            let new = free_name(name, |new| names.contains(new) || surroundings.has(new));
            tree.losses.push(Loss::new(
                name,
                format!("The collection has a variable {name:?} already, so the imported one is {new:?}."),
                "An environment that is to override it needs the new name too.",
            ));
            names.insert(new.clone());
            renames.insert(name.to_owned(), new);
        }
    }
    renaming::apply(tree, &renames);
    Ok(())
}

/// Refuses what a withheld toolset or a missing keychain forbids. A credential that the export does not declare as
/// a secret then only loses its value. It returns the secrets that have none.
pub(super) fn check_access(tree: &mut Tree, reader: &Reader<'_>) -> Result<Vec<Credential>> {
    let store = reader.store;
    if !tree.variables.is_empty() || !tree.environments.is_empty() {
        store.require(Toolset::Environments, "Importing variables")?;
    }
    let to_store = tree.all_variables().filter(|it| !it.text().is_empty()).map(|it| it.secrecy).max();
    if to_store > Some(Secrecy::Plain) {
        let access = store.require(Toolset::Secrets, "Importing secrets").and_then(|()| {
            let any_key = [reader.collection.secret(SHARED_SECRETS, "")];
            store
                .have_values(&any_key)
                .map_err(|error| error.within("Its secrets need the keychain, so nothing was imported"))
        });
        match access {
            Err(error) if to_store == Some(Secrecy::Declared) => return Err(error),
            Err(_) => {
                tree.notes.push(
                    "The keychain cannot be used, so the variables that hold credentials have no values."
                        .into(),
                );
                tree.all_variables().filter(|it| it.is_secret()).for_each(|it| it.value = Value::Null);
            }
            Ok(_) => {}
        }
    }
    let owners = tree.environments.iter().map(|it| (it.name.as_str(), &it.variables));
    let mut unset = Vec::new();
    for (owner, variables) in std::iter::once((SHARED_SECRETS, &tree.variables)).chain(owners) {
        let empty = variables.iter().filter(|variable| variable.is_secret() && variable.text().is_empty());
        unset.extend(
            empty.map(|variable| Credential::in_part(&variable.name, &one_line(owner), "environment")),
        );
    }
    Ok(unset)
}

/// Plans the variables and environments of a tree, and returns the files of the environments.
pub(super) fn add(editor: &mut Editor<'_>, tree: &Tree, losses: &mut Vec<Loss>) -> Result<Vec<RelPath>> {
    let mut paths = Vec::new();
    if !tree.environments.is_empty() {
        let mut free = FreeNames::of(editor, &environments_folder())?;
        for environment in &tree.environments {
            paths.push(create(editor, environment, &mut free, losses)?);
        }
    }
    let (secrets, plain): (Vec<&Variable>, Vec<&Variable>) =
        tree.variables.iter().partition(|it| it.is_secret());
    add_to_collection(editor, &plain, losses)?;
    if !secrets.is_empty() {
        share(editor, &secrets, losses)?;
    }
    Ok(paths)
}

fn add_to_collection(editor: &mut Editor<'_>, variables: &[&Variable], losses: &mut Vec<Loss>) -> Result<()> {
    if variables.is_empty() {
        return Ok(());
    }
    let root = RelPath::default();
    let before = editor.settings(&root)?;
    let existing = before.item().request().variables();
    // One of the same name has the same value, or the imported one would have been renamed.
    let known: HashSet<&str> = existing.enabled().map(Row::name).collect();
    let new: Vec<Value> =
        variables.iter().filter(|it| !known.contains(it.name.as_str())).map(|it| it.row()).collect();
    let model = json!({"request": {"vars": {"req": new}}});
    let fitted = Rules::lenient(editor).create(FileKind::Collection, model, &editor.collection.location)?;
    losses.extend(fitted.concessions.iter().map(|it| Loss::of_concession("The collection's variables", it)));
    let mut after = before.model().clone();
    after["request"]["vars"]["req"] =
        [existing, fitted.document.item().request().variables()].map(Rows::to_vec).concat().into();
    editor.put_model(&editor.collection.settings_file(&root), Some(&before), &after)
}

fn shared_secrets(reader: &Reader<'_>) -> Result<Option<LoadedEnvironment>> {
    let path = reader.collection.environment_file(SHARED_SECRETS);
    if reader.collection.kind == OwnerKind::Workspace || reader.kind(&path)?.is_none() {
        return Ok(None);
    }
    reader.load_environment(&reader.environment_at(&path)?).map(Some)
}

/// Gives the collection's secrets to each environment that has no variable of their name.
fn share(editor: &mut Editor<'_>, secrets: &[&Variable], losses: &mut Vec<Loss>) -> Result<()> {
    if shared_secrets(editor)?.is_none() {
        let empty =
            Environment { name: SHARED_SECRETS.to_owned(), naming: Naming::Exact, variables: Vec::new() };
        create(editor, &empty, &mut FreeNames::of(editor, &environments_folder())?, losses)?;
    }
    let (environments, unreadable) = editor.all_environments();
    editor.warnings.extend(
        unreadable.iter().map(|error| format!("This environment gets no secrets: {}", error.message())),
    );
    for LoadedEnvironment { path, document, flat, .. } in environments {
        let view = EnvironmentView::new(document.model());
        let mut rows = view.variables().to_vec();
        let inherited = flat.variables.iter().map(|variable| variable.name.as_str());
        let known: HashSet<&str> = view.variables().iter().map(Row::name).chain(inherited).collect();
        for secret in secrets.iter().filter(|secret| !known.contains(secret.name.as_str())) {
            rows.push(secret_row(&secret.name, secret.is_enabled));
            store_value(editor, &flat.name, secret);
        }
        editor.put_environment(&path, &document, &document.edit(&view.with_variables(rows))?, None)?;
    }
    editor.warnings.push(format!(
        "Only an environment can have secrets, so a run needs one for {}. {SHARED_SECRETS:?} has them, as has each \
         environment that has no variable of that name.",
        some_of(secrets.iter().map(|secret| secret.name.clone()), 10)
    ));
    Ok(())
}

fn create(
    editor: &mut Editor<'_>,
    environment: &Environment,
    free: &mut FreeNames,
    losses: &mut Vec<Loss>,
) -> Result<RelPath> {
    let collection = editor.collection.clone();
    let path_for = |name: &str| Ok(collection.environment_file(&names::portable(name)?));
    let path = match environment.naming {
        Naming::Exact => path_for(&visible(&environment.name))?,
        Naming::Own | Naming::MadeUp => free.take(&environment.name, path_for)?.1,
    };
    editor
        .claim(&path, None)
        .map_err(|error| error.with_hint("Nothing was imported. Give it another name."))?;
    let name = stem(&path);
    if name != environment.name {
        editor.warnings.push(format!(
            "The environment {:?} is called {name:?}, after its file.",
            one_line(&environment.name)
        ));
    }

    let mut rows: Vec<Value> = environment.variables.iter().map(Variable::row).collect();
    environment
        .variables
        .iter()
        .filter(|it| it.is_secret())
        .for_each(|secret| store_value(editor, name, secret));
    if let Some(shared) = shared_secrets(editor)? {
        let own: HashSet<&str> =
            environment.variables.iter().map(|variable| variable.name.as_str()).collect();
        let secrets = EnvironmentView::new(shared.document.model()).variables().enabled();
        let secrets: Vec<Row<'_>> =
            secrets.filter(|row| row.is_secret() && !own.contains(row.name())).collect();
        rows.extend(secrets.iter().map(|row| row.model().clone()));
        let keys: Vec<SecretKey> =
            secrets.iter().map(|row| collection.secret(SHARED_SECRETS, row.name())).collect();
        if editor.store.offers(Toolset::Secrets) && editor.store.have_values(&keys).is_ok() {
            keys.into_iter()
                .for_each(|key| editor.copy_secret(key.clone(), collection.secret(name, &key.name)));
        } else if !keys.is_empty() {
            editor.warnings.push(format!(
                "The keychain cannot be used, so {name:?} gets no values from {SHARED_SECRETS:?}."
            ));
        }
    }
    let mut model = json!({ "variables": rows });
    set_name(&mut model, collection.format, name);
    let created = Rules::lenient(editor).create(FileKind::Environment, model, &collection.at(&path))?;
    losses.extend(created.concessions.iter().map(|concession| Loss::of_concession(&path, concession)));
    editor.warnings.extend(created.document.notable_findings());
    editor.put(&path, created.document.text())?;
    Ok(path)
}

fn store_value(editor: &mut Editor<'_>, environment: &str, secret: &Variable) {
    let value = secret.text();
    if !value.is_empty() {
        editor.set_secret(editor.collection.secret(environment, &secret.name), Secret::new(value), None);
    }
}
