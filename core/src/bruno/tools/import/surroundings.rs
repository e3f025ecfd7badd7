//! The variables that a collection has already, which an import must not take over.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use serde_json::Value;

use crate::Result;
use crate::bruno::analysis::credentials::replace::Credential;
use crate::bruno::analysis::variables::{VariableIndex, fields};
use crate::bruno::store::{Choice, LoadedEnvironment, Reader, Scopes, Snapshot};
use crate::sync::{into_inner, lock};

/// It is read before a plan starts, since global environments may have to wait for a workspace's lock.
pub(crate) struct Surroundings<'a> {
    reader: &'a Reader<'a>,
    snapshot: Arc<Snapshot>,
    scopes: Scopes,
    /// For each variable, the first of the collection's environments that defines it, and the first global one.
    in_environments: HashMap<String, String>,
    in_globals: HashMap<String, String>,
    /// Most syncs need no new name, and so need not read every file.
    names: OnceCell<BTreeSet<String>>,
}

impl<'a> Surroundings<'a> {
    pub(crate) fn read(reader: &'a Reader<'a>) -> Result<Self> {
        let scopes = reader.scopes(Choice::Every, Choice::Every)?;
        let [in_environments, in_globals] =
            [&scopes.environments, &scopes.globals].map(|all| by_variable(all));
        Ok(Self {
            reader,
            snapshot: reader.snapshot()?,
            scopes,
            in_environments,
            in_globals,
            names: OnceCell::new(),
        })
    }

    /// Every name that the collection or a global environment around it defines, sets or uses.
    pub(super) fn names(&self) -> &BTreeSet<String> {
        self.names.get_or_init(|| {
            let index = Mutex::new(VariableIndex::default());
            let add = |model: &Value| {
                let own = VariableIndex::of(&fields(model));
                lock(&index).absorb(own);
            };
            self.scopes.globals.iter().for_each(|global| add(global.document.model()));
            self.reader
                .parse_each(&self.snapshot.paths(), |_, file| file.iter().for_each(|file| add(file.model())));
            let VariableIndex { given, used, .. } = into_inner(index);
            given.into_iter().chain(used).collect()
        })
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.names().contains(name)
    }

    /// The name of one of the collection's environments that defines `variable`.
    pub(super) fn environment_with(&self, variable: &str) -> Option<&str> {
        self.in_environments.get(variable).map(String::as_str)
    }

    /// The same among the global ones.
    pub(super) fn global_with(&self, variable: &str) -> Option<&str> {
        self.in_globals.get(variable).map(String::as_str)
    }

    /// Tells the caller that variables now stand for credentials, and how they get their values.
    pub(crate) fn explain(&self, credentials: &[Credential], brings_environment: bool) -> Option<String> {
        let (first, environments) = (credentials.first()?, &self.scopes.environments);
        let environment = match &environments[..] {
            [only] if !brings_environment => &only.flat.name,
            _ => "ENVIRONMENT",
        };
        Some(format!(
            "The credentials were not saved; variables stand for them. {}Give each the text that it replaced with \
             set_secret, or ask the user to run for each: {}",
            if environments.is_empty() && !brings_environment {
                "First make an environment with create_environment. "
            } else {
                ""
            },
            self.reader.collection.secret(environment, &first.variable).set_command(),
        ))
    }
}

fn by_variable(environments: &[LoadedEnvironment]) -> HashMap<String, String> {
    let last_first = environments.iter().rev().map(|loaded| &loaded.flat);
    last_first.flat_map(|it| it.variables.iter().map(|own| (own.name.clone(), it.name.clone()))).collect()
}
