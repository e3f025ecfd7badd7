//! What a request turns into once it has inherited and its variables are filled in.

mod url;
mod view;

use serde_json::Value;

use super::Tree;
use super::scopes::DOTENV;
use super::variables::{PROCESS_PREFIX, Scope, Variables};
use crate::bruno::Bruno;
use crate::bruno::collection::Collection;
use crate::bruno::environment::Owner;
use crate::bruno::format::Format;
use crate::{RelPath, Result};
use view::View;

impl Bruno {
    /// The `resolved` member of `get_request`. Neither the keychain nor any value of `.env` is
    /// consulted, so none can show.
    pub(in crate::bruno) fn resolve(
        &self,
        collection: &Collection,
        path: &RelPath,
        item: &Value,
        environment: Option<&str>,
        global_environment: Option<&str>,
    ) -> Result<Value> {
        let tree = Tree::read(self, collection, [path]);
        let unreadable = tree.unreadable.iter();
        let mut warnings: Vec<_> = unreadable
            .map(|(_, error)| format!("{} What it passes down is left out.", error.message()))
            .collect();
        let mut variables = Variables::default();
        if let Some(name) = global_environment {
            let (_, global) = self.global_environment_for(collection, name)?;
            variables.add_flattened(Scope::Global, Format::Yml, &global);
            warnings.extend(global.warnings);
        }
        let owner = Owner::collection(&collection.location, collection.format);
        let environment = match (environment, tree.config()["presets"]["defaultEnvironment"].as_str()) {
            (Some(name), _) => Some(self.environment(&owner, name)?),
            (None, default) => default.and_then(|name| self.environment(&owner, name).ok()),
        };
        if let Some(environment) = &environment {
            variables.add_flattened(Scope::Environment, collection.format, environment);
            warnings.extend(environment.warnings.iter().cloned());
        }
        for name in self.dotenv_names(collection).into_iter().flatten() {
            variables.add_process_name(DOTENV, &name);
        }

        // Only a request that lacks something pays for a look at the rest of the collection.
        let chain = tree.chain(path, item);
        let lacking = variables.in_force(&chain).usage().undefined;
        if lacking.iter().any(|undefined| !undefined.name.starts_with(PROCESS_PREFIX)) {
            self.add_run_time_names(collection, &*self.snapshot(collection)?, &mut variables);
        }
        let in_force = variables.in_force(&chain);
        let usage = in_force.usage();
        if usage.undefined.iter().any(|undefined| undefined.name.starts_with(PROCESS_PREFIX)) {
            warnings.push(
                "A process.env name that .env lacks can still come from the environment of a run.".into(),
            );
        }
        let is_sequential = tree.config()["scripts"]["flow"] == "sequential";
        let encodes_url = item["settings"]["encodeUrl"] == true;
        let mut resolved =
            View::new(&chain, &in_force, item, warnings).build(&usage, encodes_url, is_sequential);
        if let Some(environment) = environment {
            resolved["environment"] = environment.name.into();
        }
        Ok(resolved)
    }
}
