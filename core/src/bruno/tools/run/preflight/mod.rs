//! What is likely to go wrong in a run, told before it starts.

mod columns;
mod lacks;
mod problems;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use self::lacks::Lacks;
use self::problems::Problems;
use super::option_files::Columns;
use super::run_variables::RunVariables;
use super::selection::Selection;
use crate::bruno::analysis::fidelity::{self, Effect};
use crate::bruno::analysis::variables::{Chain, Variables, placeholders, root_of};
use crate::ports::bru::Bru;
use crate::{Error, RelPath, Result};

/// What the requests of a run do with variables, and how they will differ from what is written.
#[derive(Default)]
pub(super) struct Preflight {
    /// The variables that they read: directly, through other variables, in auth, settings or scripts.
    pub(super) used: BTreeSet<String>,
    pub(super) may_use_others: bool,
    /// The expected requests whose login `bru` is sure not to perform, each with the reason and remedy.
    pub(super) without_login: BTreeMap<RelPath, String>,
    /// The expected requests that need the tokens of `bruno-mcp login`, in order.
    pub(super) with_users_login: Vec<RelPath>,
    lacks: Lacks,
    problems: Problems,
    data_warnings: Vec<String>,
    /// Why the data file cannot be what the caller meant.
    refusal: Option<Error>,
}

impl Preflight {
    /// `columns` are those of the data files, and `settings` the texts of proxies and certificates.
    pub(super) fn new(
        selection: &Selection<'_>,
        values: &RunVariables,
        columns: &Columns,
        settings: &str,
    ) -> Self {
        let mut variables = values.variables.clone();
        for (name, values) in &columns.values {
            variables.define_column(name, values);
        }
        for request in selection.called.iter().chain(&selection.callable) {
            add_set_by(&mut variables, selection, request);
        }

        let mut preflight = Self { may_use_others: !selection.callable.is_empty(), ..Self::default() };
        preflight.consider_settings(&variables, settings);
        for request in selection.expected() {
            preflight.consider(selection, &variables, request);
            add_set_by(&mut variables, selection, request);
        }
        preflight.problems.add_unreadable_certificates(selection.reader);
        preflight.lacks.find_remedies(selection.reader, values, &variables, &preflight.used);
        match columns::review(columns, selection, &preflight) {
            Ok(warnings) => preflight.data_warnings = warnings,
            Err(error) => preflight.refusal = Some(error),
        }
        preflight
    }

    /// The warnings. It fails for a data file whose header is not at the top, and with the keychain's
    /// failure if a request needs a secret from it.
    pub(super) fn warnings(&self, values: &RunVariables) -> Result<Vec<String>> {
        if let Some(error) = &self.refusal {
            return Err(error.clone());
        }
        let mut warnings = self.lacks.warnings(values)?;
        warnings.extend_from_slice(&self.data_warnings);
        warnings.extend(self.problems.warnings());
        Ok(warnings)
    }

    /// The further warnings that hold if the CLI is older than 4.3. It is located only if there are any.
    pub(super) fn old_cli_warnings(&self, cli_may_be_old: &dyn Fn() -> bool) -> Vec<String> {
        let mut warnings = self.problems.old_cli_warnings();
        if !warnings.is_empty() && !cli_may_be_old() {
            warnings.clear();
        }
        warnings
    }

    fn consider_settings(&mut self, variables: &Variables, settings: &str) {
        // They are filled in as a URL is, so the variables in their variables count too.
        let model = json!({"request": {"url": settings}});
        let chain = Chain::new(None, [], ("", &model));
        self.used.extend(variables.in_force(&chain).usage().used);
        self.used.extend(placeholders(settings).map(|name| root_of(&settings[name]).to_owned()));
        self.lacks.add_needed_by_settings(&self.used);
    }

    fn consider(&mut self, selection: &Selection<'_>, variables: &Variables, request: &RelPath) {
        let Some(chain) = selection.chain(request) else { return };
        let in_force = variables.in_force(&chain);
        let usage = in_force.usage();
        self.lacks.add(request, &in_force, &usage);
        for (path, file) in selection.files_of(request) {
            self.problems.add_findings(path, file);
        }
        for difference in fidelity::differences(&chain, &in_force, &usage) {
            if difference.effect == Effect::UsersLogin {
                // Only the keychain can tell whether that is a problem.
                self.with_users_login.push(request.clone());
                continue;
            }
            if difference.effect == Effect::NoLogin {
                self.without_login.entry(request.clone()).or_insert_with(|| difference.message.clone());
            }
            self.problems.add_difference(difference);
        }
        self.problems.add_certificates(fidelity::certificate_files(&chain, &in_force));
        self.used.extend(usage.used);
        self.may_use_others |= usage.may_use_others;
    }
}

/// Notes the variables that a request, and what it inherits, set while it runs.
fn add_set_by(variables: &mut Variables, selection: &Selection<'_>, request: &RelPath) {
    for (path, file) in selection.files_of(request) {
        variables.add_set_by(path.as_str(), file.model());
    }
}

/// Whether the CLI is older than 4.3, or its version is not known.
pub(super) fn may_be_old(bru: &dyn Bru) -> bool {
    let version = bru.locate().ok().and_then(|cli| cli.version).unwrap_or_default();
    let mut numbers = version.split('.').map(|number| number.parse::<u32>().unwrap_or(0));
    (numbers.next(), numbers.next()) < (Some(4), Some(3))
}
