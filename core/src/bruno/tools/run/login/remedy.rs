//! The command with which the user makes a login that a run lacks.

use crate::RelPath;
use crate::bruno::analysis::credentials::looks_like_credential;
use crate::bruno::analysis::variables::Scope;
use crate::bruno::tools::run::run_variables::RunVariables;
use crate::bruno::tools::run::{Options, Selection};
use crate::text::json::spelled;
use crate::text::shell::{option, quote};

/// A sentence that ends with the command for the login of `request`, with this run's variables and connection.
pub(super) fn remedy(
    request: &RelPath,
    selection: &Selection<'_>,
    values: &RunVariables,
    options: &Options,
) -> String {
    let (collection, chain) = (&selection.reader.collection, selection.chain(request));
    let is_own =
        chain.as_ref().and_then(|chain| chain.auth()).is_some_and(|(layer, _)| layer.scope == Scope::Request);
    let path = match &selection.draft {
        Some(draft) if draft.path == *request && is_own => {
            return "Save the request with its auth and run it again, to get the command for the user."
                .to_owned();
        }
        Some(draft) if draft.path == *request => request.parent().unwrap_or_default(),
        _ => request.clone(),
    };
    let mut words = vec!["bruno-mcp login".to_owned()];
    if let Some(name) = values.own.name() {
        words.push(option("-e", name));
    }
    if let Some(name) = &options.global_environment {
        words.push(option("--global-environment", name));
    }
    let used = chain.map(|chain| values.variables.in_force(&chain).usage().used).unwrap_or_default();
    for (name, value) in options.runtime_overrides.iter().flatten().filter(|(name, _)| used.contains(*name)) {
        // The command ends up in reports.
        let value = if looks_like_credential(name) { "VALUE".to_owned() } else { spelled(value) };
        words.push(option("--var", &format!("{name}={value}")));
    }
    for (flag, file) in
        [("--ca-cert", &options.ca_cert_path), ("--client-cert-config", &options.client_cert_config_path)]
    {
        if let Some(file) = file {
            words.push(option(flag, &collection.location.absolute().join(file).to_string_lossy()));
        }
    }
    if options.no_proxy == Some(true) {
        words.push("--no-proxy".to_owned());
    }
    if options.insecure == Some(true) {
        words.push("--insecure --allow-insecure-tls".to_owned());
    }
    words.push(quote(&collection.at(&path).to_string()));
    format!("Ask the user to run: {}", words.join(" "))
}
