//! What only `bruno-mcp secret` does. A person at a shell names the folder, so no tool offers this.

use std::path::PathBuf;

use super::SetSecret;
use crate::bruno::model::Hosts;
use crate::bruno::model::view::EnvironmentView;
use crate::bruno::store::{LoadedEnvironment, Reader, Rebind, SecretKey, Store};
use crate::bruno::tools::arguments::OwnerArguments;
use crate::bruno::tools::reply::ChangeReply;
use crate::{Call, Result};

/// A declared secret, and whether it has a value.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct SecretState {
    /// The environment that declares it.
    pub environment: String,
    /// Its name.
    pub name: String,
    /// Whether the keychain has its value.
    pub present: bool,
}

/// What secrets were stored under before something was renamed from outside.
#[derive(Clone, Debug)]
pub struct SecretOrigin {
    /// The absolute folder that the collection or workspace had, if that changed.
    pub folder: Option<PathBuf>,
    /// The name that the environment had, if that changed.
    pub environment: Option<String>,
}

pub(crate) fn list(
    store: &Store,
    owner: &OwnerArguments,
    environment: Option<&str>,
) -> Result<(Vec<SecretState>, Vec<String>)> {
    let (keys, unreadable) = readable_secrets(&store.reader(&owner.open(store)?), environment)?;
    let are_set = store.have_values(&keys)?;
    Ok((keys.into_iter().zip(are_set).map(|(key, is_set)| state(key, is_set)).collect(), unreadable))
}

pub(crate) fn set(store: &Store, call: &Call, input: SetSecret) -> Result<ChangeReply> {
    let rebind = match input.hosts.as_deref() {
        None => None,
        Some([]) => Some(Rebind::Replace(None)),
        Some(hosts) => Some(Rebind::Replace(Some(Hosts::parse_binding(hosts)?))),
    };
    super::set_and_bind(store, call, input, rebind)
}

pub(crate) fn hosts(
    store: &Store,
    owner: &OwnerArguments,
    environment: &str,
    name: &str,
) -> Result<Option<Hosts>> {
    let key = owner.open(store)?.secret(environment, name);
    match store.stored_bindings(std::slice::from_ref(&key))?.pop().flatten() {
        Some(binding) => binding.hosts(&key),
        None => Ok(None),
    }
}

pub(crate) fn declares(
    store: &Store,
    owner: &OwnerArguments,
    environment: &str,
    name: &str,
) -> Result<(String, bool)> {
    let file = store.reader(&owner.open(store)?).find_environment(environment)?;
    Ok((
        file.revision().to_string(),
        EnvironmentView::new(file.parse()?.model()).secret_names().contains(&name),
    ))
}

pub(crate) fn forget(store: &Store, owner: &OwnerArguments, environment: &str, name: &str) -> Result<bool> {
    store.forget_secret(&owner.open(store)?, environment, name)
}

pub(crate) fn adopt(
    store: &Store,
    owner: &OwnerArguments,
    environment: Option<&str>,
    origin: &SecretOrigin,
) -> Result<Vec<SecretState>> {
    let owner = owner.open(store)?;
    let (keys, _) = readable_secrets(&store.reader(&owner), environment)?;
    let adopted =
        store.adopt_secrets(&owner, keys, origin.folder.as_deref(), origin.environment.as_deref())?;
    Ok(adopted.into_iter().map(|key| state(key, true)).collect())
}

/// The secrets of `only` one environment or of all, and why any environment was left out.
fn readable_secrets(reader: &Reader<'_>, only: Option<&str>) -> Result<(Vec<SecretKey>, Vec<String>)> {
    let (environments, errors) = match only {
        Some(name) => (vec![reader.load_environment(&reader.find_environment(name)?)?], Vec::new()),
        None => reader.all_environments(),
    };
    let mut keys = Vec::new();
    for LoadedEnvironment { owner, document, flat, .. } in &environments {
        let names = EnvironmentView::new(document.model()).secret_names();
        keys.extend(names.into_iter().map(|name| owner.secret(&flat.name, name)));
    }
    Ok((keys, errors.iter().map(|error| error.message().to_owned()).collect()))
}

fn state(key: SecretKey, present: bool) -> SecretState {
    SecretState { environment: key.environment, name: key.name, present }
}
