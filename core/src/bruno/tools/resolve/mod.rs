//! What a request turns into once it has inherited and its variables are filled in.

mod curl;
mod resolver;
mod sent;
mod sent_url;

use serde_json::Value;

use self::resolver::Resolver;
use crate::bruno::analysis::variables::{Chain, InForce, PROCESS_PREFIX, Usage};
use crate::bruno::model::view::{ConfigView, Item};
use crate::bruno::store::{Choice, Reader};
use crate::{RelPath, Result};

pub(super) use curl::{Curl, ShellVariable};
pub(super) use resolver::Resolved;

/// A request with all that it inherits, and the variables that it sees.
struct Inherited<'a> {
    chain: &'a Chain<'a>,
    in_force: &'a InForce<'a>,
    usage: Usage,
    config: ConfigView<'a>,
    /// The name of the environment in use.
    environment: Option<String>,
    warnings: Vec<String>,
}

/// The URL that a request would be sent to, without any value from the keychain or from `.env`.
pub(super) fn url(chain: &Chain<'_>, in_force: &InForce<'_>, item: Item<'_>) -> String {
    Resolver::new(chain, in_force, item, Vec::new()).url()
}

/// The `resolved` member of `get_request`. It has no value from the keychain or from `.env`.
pub(super) fn resolve(
    reader: &Reader<'_>,
    path: &RelPath,
    model: &Value,
    environment: Option<&str>,
    global: Option<&str>,
) -> Result<Resolved> {
    with_inherited(reader, path, model, environment, global, |request| {
        let resolver = Resolver::new(request.chain, request.in_force, Item::new(model), request.warnings);
        Ok(resolver.resolve(&request.usage, request.config.is_sequential(), request.environment))
    })
}

/// The curl command that sends what `bru` would. It has no value from the keychain or from `.env`.
pub(super) fn curl(
    reader: &Reader<'_>,
    path: &RelPath,
    model: &Value,
    environment: Option<&str>,
    global: Option<&str>,
) -> Result<Curl> {
    with_inherited(reader, path, model, environment, global, |request| {
        curl::command(request, Item::new(model), &reader.collection.location.absolute())
    })
}

/// Reads what a request inherits and its variables, and lends them to `show`.
fn with_inherited<Shown>(
    reader: &Reader<'_>,
    path: &RelPath,
    model: &Value,
    environment: Option<&str>,
    global: Option<&str>,
    show: impl FnOnce(Inherited<'_>) -> Result<Shown>,
) -> Result<Shown> {
    let inheritance = reader.inheritance([path]);
    let unreadable = inheritance.errors(&path.parent().unwrap_or_default());
    let mut warnings: Vec<_> = unreadable
        .iter()
        .map(|error| format!("{} What it passes down is left out.", error.message()))
        .collect();
    let scopes = reader.scopes(
        environment.map_or(Choice::Default, Choice::Named),
        global.map_or(Choice::None, Choice::Named),
    )?;
    scopes.dotenv?;
    warnings.extend(scopes.warnings);

    // Only a request that lacks something pays for a look at the rest of the collection.
    let (chain, mut variables) = (inheritance.chain(path, model), scopes.variables);
    let lacking = variables.in_force(&chain).usage().undefined;
    if lacking.iter().any(|undefined| !undefined.name.starts_with(PROCESS_PREFIX)) {
        reader.add_run_time_names(&*reader.snapshot()?, &mut variables)?;
    }
    let in_force = variables.in_force(&chain);
    let usage = in_force.usage();
    if usage.undefined.iter().any(|undefined| undefined.name.starts_with(PROCESS_PREFIX)) {
        warnings
            .push("A process.env name that .env lacks can still come from the environment of a run.".into());
    }
    let environment = scopes.environments.first().map(|chosen| chosen.flat.name.clone());
    let config = inheritance.config_view();
    show(Inherited { chain: &chain, in_force: &in_force, usage, config, environment, warnings })
}
