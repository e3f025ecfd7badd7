//! Bruno API collections. [`Bruno`] is the way in, and each public module names the inputs and results
//! of one group of its methods.
//!
//! Behind it are four floors, and each uses only those below: `tools`, `store`, `format` and
//! `analysis`, `model`.

mod analysis;
pub(crate) mod format;
pub(crate) mod model;
mod settings;
mod store;
#[cfg(test)]
mod tests;
pub(crate) mod tools;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use environment::{Scope, SecretOrigin, SecretState};
use serde_json::Value;
pub use settings::{Hosts, Policy, RunSettings, Settings, Toolset};
use store::Store;
use tools::reply::{Audience, render};
use tools::run::Runner;

use crate::ports::Ports;
use crate::ports::bru::Bru;
use crate::ports::secrets::SecretStore;
use crate::{Call, Caller, Error, RelPath, Result};

/// Many changes in one transaction, and taking changes back.
pub mod batch {
    pub use super::tools::batch::{ApplyChanges, Conform};
    pub use super::tools::edit::EditRequests;
    pub use super::tools::undo::UndoChange;
}

/// Environments, their variables and their secrets.
pub mod environment {
    pub use super::tools::OwnerArguments as Scope;
    pub use super::tools::environments::read::{GetEnvironment, ListEnvironments};
    pub use super::tools::environments::relocate::{DeleteEnvironment, MoveEnvironment};
    pub use super::tools::environments::{CreateEnvironment, UpdateEnvironment};
    pub use super::tools::secrets::terminal::{SecretOrigin, SecretState};
    pub use super::tools::secrets::{DeleteSecret, RenameSecret, SetSecret};
    pub use super::tools::variables::{DeleteVariables, SetVariables};
}

/// Requests from curl commands, API descriptions and other tools.
pub mod import {
    pub use super::tools::import::ImportRequests;
}

/// A collection and the API descriptions that it follows.
pub mod openapi {
    pub use super::tools::coverage::GetCoverage;
    pub use super::tools::sync::SyncOpenApi;
}

/// Searching, checking and renaming across a collection.
pub mod insight {
    pub use super::tools::check::{CheckCollection, Problem, Report, Severity};
    pub use super::tools::rename_variable::RenameVariable;
    pub use super::tools::search::SearchRequests;
}

/// The contents of collections, folders and requests.
pub mod items {
    pub use super::tools::collections::{GetCollection, UpdateCollection};
    pub use super::tools::folders::{CreateFolder, GetFolder, UpdateFolder};
    pub use super::tools::requests::{CreateRequest, GetRequest, UpdateRequest};
}

/// Runs.
pub mod run {
    pub use super::tools::run::command::RunCommand;
    pub use super::tools::run::compare::CompareRuns;
    pub use super::tools::run::login::{LoginTarget, PendingLogin};
    pub use super::tools::run::report::ReportFormat;
    pub use super::tools::run::save::SaveRun;
    pub use super::tools::run::{GetRun, RunCollection, RunFolder, RunRequest};
    pub use crate::ports::bru::Cli;
}

/// Workspaces, and where collections, folders and requests are.
pub mod structure {
    pub use super::store::{CollectionReport, RootReport, Status, Survey, WorkspaceReport};
    pub use super::tools::collections::create::CreateCollection;
    pub use super::tools::collections::relocate::{DeleteCollection, MoveCollection};
    pub use super::tools::convert::ConvertCollection;
    pub use super::tools::copy::CopyItem;
    pub use super::tools::items::{DeleteItem, ListItems};
    pub use super::tools::moves::{MoveFolder, MoveRequest};
    pub use super::tools::workspaces::{ChangeRegistration, ListCollections, ListWorkspaces};
}

/// Everything that bruno-mcp can do. Making one does no work.
pub struct Bruno {
    store: Arc<Store>,
    bru: Arc<dyn Bru>,
    runner: Arc<Runner>,
}

impl Bruno {
    /// Connects the tools to their ports, with the official CLI started through `processes`.
    #[cfg(feature = "bru-cli")]
    pub fn new(
        ports: Ports,
        secrets: Arc<dyn SecretStore>,
        processes: Arc<dyn crate::ports::process::Processes>,
        settings: Settings,
    ) -> Self {
        let bru = brukit_bru::BruCli::new(ports.clone(), processes, settings.run.clone());
        Self::with_bru(ports, secrets, Arc::new(bru), settings)
    }

    /// Connects the tools to their ports.
    pub fn with_bru(
        ports: Ports,
        secrets: Arc<dyn SecretStore>,
        bru: Arc<dyn Bru>,
        settings: Settings,
    ) -> Self {
        let store = Arc::new(Store::new(ports, secrets, settings));
        let runner = Arc::new(Runner::new(Arc::clone(&store), Arc::clone(&bru), Policy::default()));
        Self { store, bru, runner }
    }

    /// The same, with its runs held to `policy`.
    #[must_use]
    pub fn with_policy(self, policy: Policy) -> Self {
        Self { runner: Arc::new(Runner::new(Arc::clone(&self.store), Arc::clone(&self.bru), policy)), ..self }
    }

    /// The same, refusing to do the work of these toolsets through another tool, such as `undo_change`.
    /// Not offering their own tools is up to the caller.
    #[must_use]
    pub fn without_toolsets(self, withheld: &[Toolset]) -> Self {
        self.store.withhold(withheld);
        self
    }

    /// A page of the known workspaces, the default one first.
    pub fn list_workspaces(&self, _: &Call, input: structure::ListWorkspaces) -> Result<Value> {
        render(tools::workspaces::list_workspaces(&self.store, input))
    }

    /// A page of the collections that the workspaces register and, if asked, of those found under the roots.
    pub fn list_collections(&self, _: &Call, input: structure::ListCollections) -> Result<Value> {
        render(tools::workspaces::list_collections(&self.store, input))
    }

    /// Adds a collection to a workspace, unless it is there already.
    pub fn register_collection(&self, call: &Call, input: structure::ChangeRegistration) -> Result<Value> {
        render(tools::workspaces::register(&self.store, call, input))
    }

    /// Takes a collection out of a workspace. Its files stay, and it need not exist any more.
    pub fn unregister_collection(&self, call: &Call, input: structure::ChangeRegistration) -> Result<Value> {
        render(tools::workspaces::unregister(&self.store, call, input))
    }

    /// Reads a collection's configuration and shared settings, and counts what is in it.
    pub fn get_collection(&self, _: &Call, input: items::GetCollection) -> Result<Value> {
        render(tools::collections::get(&self.store, input))
    }

    /// Makes an empty collection as Desktop does, and registers it if asked.
    pub fn create_collection(&self, call: &Call, input: structure::CreateCollection) -> Result<Value> {
        render(tools::collections::create::create(&self.store, call, input))
    }

    /// Changes a collection's own files. A new name also goes into the workspaces that list it.
    pub fn update_collection(&self, call: &Call, input: items::UpdateCollection) -> Result<Value> {
        render(tools::collections::update(&self.store, call, input))
    }

    /// Renames a collection's folder.
    pub fn move_collection(&self, call: &Call, input: structure::MoveCollection) -> Result<Value> {
        render(tools::collections::relocate::move_collection(&self.store, call, input))
    }

    /// Moves a collection to the trash, unregisters it, and removes its secrets.
    pub fn delete_collection(&self, call: &Call, input: structure::DeleteCollection) -> Result<Value> {
        render(tools::collections::relocate::delete_collection(&self.store, call, input))
    }

    /// Rewrites a collection in the other format, once each file is proved to mean the same.
    pub fn convert_collection(&self, call: &Call, input: structure::ConvertCollection) -> Result<Value> {
        render(tools::convert::convert(&self.store, call, input, Audience::Model))
    }

    /// The same for a person at a terminal, who needs no revision and gets every loss.
    pub fn convert_collection_in_full(
        &self,
        call: &Call,
        input: structure::ConvertCollection,
    ) -> Result<Value> {
        render(tools::convert::convert(&self.store, call, input, Audience::Terminal))
    }

    /// A page of a collection's folders and requests, in the order in which the CLI runs them.
    pub fn list_items(&self, _: &Call, input: structure::ListItems) -> Result<Value> {
        render(tools::items::list(&self.store, input))
    }

    /// Reads a folder's settings.
    pub fn get_folder(&self, _: &Call, input: items::GetFolder) -> Result<Value> {
        render(tools::folders::get(&self.store, input))
    }

    /// Adds a folder with its settings file.
    pub fn create_folder(&self, call: &Call, input: items::CreateFolder) -> Result<Value> {
        render(tools::folders::create(&self.store, call, input))
    }

    /// Changes a folder's settings, and gives it a settings file if it has none.
    pub fn update_folder(&self, call: &Call, input: items::UpdateFolder) -> Result<Value> {
        render(tools::folders::update(&self.store, call, input))
    }

    /// Moves, renames or reorders a folder.
    pub fn move_folder(&self, call: &Call, input: structure::MoveFolder) -> Result<Value> {
        render(tools::moves::move_folder(&self.store, call, input))
    }

    /// Moves a folder, with all that is in it, to the trash.
    pub fn delete_folder(&self, call: &Call, input: structure::DeleteItem) -> Result<Value> {
        render(tools::items::delete_folder(&self.store, call, input))
    }

    /// Reads a request, and on demand what it would send.
    pub fn get_request(&self, _: &Call, input: items::GetRequest) -> Result<Value> {
        render(tools::requests::get(&self.store, input))
    }

    /// Adds a request, in a file that is named after it.
    pub fn create_request(&self, call: &Call, input: items::CreateRequest) -> Result<Value> {
        render(tools::requests::create(&self.store, call, input))
    }

    /// Changes a request in place.
    pub fn update_request(&self, call: &Call, input: items::UpdateRequest) -> Result<Value> {
        render(tools::requests::update(&self.store, call, input))
    }

    /// Moves, renames or reorders a request.
    pub fn move_request(&self, call: &Call, input: structure::MoveRequest) -> Result<Value> {
        render(tools::moves::move_request(&self.store, call, input))
    }

    /// Moves a request to the trash.
    pub fn delete_request(&self, call: &Call, input: structure::DeleteItem) -> Result<Value> {
        render(tools::items::delete_request(&self.store, call, input))
    }

    /// A page of environments with their revisions and counts. The keychain is not asked.
    pub fn list_environments(&self, _: &Call, input: environment::ListEnvironments) -> Result<Value> {
        render(tools::environments::read::list(&self.store, input))
    }

    /// An environment's variables. A secret shows whether it has a value, and never the value.
    pub fn get_environment(&self, _: &Call, input: environment::GetEnvironment) -> Result<Value> {
        render(tools::environments::read::get(&self.store, input))
    }

    /// Creates an environment. It needs no keychain, even if it declares secrets.
    pub fn create_environment(&self, call: &Call, input: environment::CreateEnvironment) -> Result<Value> {
        render(tools::environments::create(&self.store, call, input))
    }

    /// Patches an environment. It needs no keychain, and refuses what would.
    pub fn update_environment(&self, call: &Call, input: environment::UpdateEnvironment) -> Result<Value> {
        render(tools::environments::update(&self.store, call, input))
    }

    /// Renames an environment or moves it to another collection, with its secrets.
    pub fn move_environment(&self, call: &Call, input: environment::MoveEnvironment) -> Result<Value> {
        render(tools::environments::relocate::move_environment(&self.store, call, input))
    }

    /// Sends an environment's file to the trash, and deletes the values of its secrets.
    pub fn delete_environment(&self, call: &Call, input: environment::DeleteEnvironment) -> Result<Value> {
        render(tools::environments::relocate::delete_environment(&self.store, call, input))
    }

    /// Sets plain variables by name and leaves the others as they are.
    pub fn set_variables(&self, call: &Call, input: environment::SetVariables) -> Result<Value> {
        render(tools::variables::set(&self.store, call, input))
    }

    /// Removes plain variables by name. A copy of the old file goes to the trash.
    pub fn delete_variables(&self, call: &Call, input: environment::DeleteVariables) -> Result<Value> {
        render(tools::variables::delete(&self.store, call, input))
    }

    /// Stores a value in the keychain, and declares the secret if the file does not yet.
    pub fn set_secret(&self, call: &Call, input: environment::SetSecret) -> Result<Value> {
        render(tools::secrets::set(&self.store, call, input))
    }

    /// Renames a secret in its file and in the keychain.
    pub fn rename_secret(&self, call: &Call, input: environment::RenameSecret) -> Result<Value> {
        render(tools::secrets::rename(&self.store, call, input))
    }

    /// Removes a secret from its file, of which a copy goes to the trash, and its value for good.
    pub fn delete_secret(&self, call: &Call, input: environment::DeleteSecret) -> Result<Value> {
        render(tools::secrets::delete(&self.store, call, input))
    }

    /// A page of the matching requests, the best first.
    pub fn search_requests(&self, _: &Call, input: insight::SearchRequests) -> Result<Value> {
        render(tools::search::search(&self.store, input))
    }

    /// A page of the collection's problems, the gravest first.
    pub fn check_collection(&self, _: &Call, input: insight::CheckCollection) -> Result<Value> {
        render(tools::check::check_collection(&self.store, input))
    }

    /// Renames every definition, use and keychain entry of a variable, or none.
    pub fn rename_variable(&self, call: &Call, input: insight::RenameVariable) -> Result<Value> {
        render(tools::rename_variable::rename(&self.store, call, input))
    }

    /// Makes the changes in order, each seeing those before it, in one transaction.
    pub fn apply_changes(
        &self,
        call: &Call,
        input: batch::ApplyChanges,
        conform: &batch::Conform<'_>,
    ) -> Result<Value> {
        render(tools::batch::apply(&self.store, call, input, conform))
    }

    /// Makes one patch or replacement in all the requests that match, or in none.
    pub fn edit_requests(&self, call: &Call, input: batch::EditRequests) -> Result<Value> {
        render(tools::edit::edit(&self.store, call, input))
    }

    /// Copies requests, folders or an environment, within a collection or into another.
    pub fn copy_item(&self, call: &Call, input: structure::CopyItem) -> Result<Value> {
        render(tools::copy::copy(&self.store, call, input))
    }

    /// Takes back the named changes, newest first, or lists the recent ones.
    pub fn undo_change(&self, call: &Call, input: batch::UndoChange) -> Result<Value> {
        render(tools::undo::undo(&self.store, call, input))
    }

    /// Adds the requests of curl commands, an OpenAPI file or another tool's export: all of them, or none.
    pub async fn import_requests(&self, call: &Call, input: import::ImportRequests) -> Result<Value> {
        render(tools::import::import(&self.store, &*self.bru, call, input, Audience::Model).await)
    }

    /// The same for a person at a terminal, who gets every loss and credential.
    pub async fn import_requests_in_full(&self, call: &Call, input: import::ImportRequests) -> Result<Value> {
        render(tools::import::import(&self.store, &*self.bru, call, input, Audience::Terminal).await)
    }

    /// Merges what a description says now into the requests, and keeps the user's edits.
    pub fn sync_openapi(&self, call: &Call, input: openapi::SyncOpenApi) -> Result<Value> {
        render(tools::sync::sync(&self.store, call, input))
    }

    /// The same for a person at a terminal, who needs no revision and gets every item.
    pub fn sync_openapi_in_full(&self, call: &Call, input: openapi::SyncOpenApi) -> Result<Value> {
        render(tools::sync::sync_in_full(&self.store, call, input))
    }

    /// Counts the operations that have a request and a check, with a page of those that do not.
    pub fn get_coverage(&self, _: &Call, input: openapi::GetCoverage) -> Result<Value> {
        render(tools::coverage::get(&self.store, &self.runner, input))
    }

    /// The same for a person at a terminal, who gets every item.
    pub fn get_coverage_in_full(&self, _: &Call, input: openapi::GetCoverage) -> Result<Value> {
        render(tools::coverage::get_in_full(&self.store, &self.runner, input))
    }

    /// Sends one request, saved or not, and gives the verdict with its cause.
    pub async fn run_request(self: &Arc<Self>, call: &Call, input: run::RunRequest) -> Result<Value> {
        render(tools::run::request(&self.runner, call, input).await)
    }

    /// Sends the requests of a folder in order.
    pub async fn run_folder(self: &Arc<Self>, call: &Call, input: run::RunFolder) -> Result<Value> {
        render(tools::run::folder(&self.runner, call, input).await)
    }

    /// Sends all the requests of a collection, or the listed ones, in order.
    pub async fn run_collection(self: &Arc<Self>, call: &Call, input: run::RunCollection) -> Result<Value> {
        render(tools::run::collection(&self.runner, call, input).await)
    }

    /// The same for a person at a terminal, who gets the whole run as a `json` report has it. A run that
    /// began and did not reach its end is no error here: that is its member `error`.
    pub async fn run_command(&self, call: &Call, input: run::RunCommand) -> Result<Value> {
        tools::run::command::run(&self.runner, call, input).await
    }

    /// Starts the authorization-code grant of a request, a folder or a collection. Nothing is sent yet.
    pub fn begin_login(&self, input: run::LoginTarget) -> Result<run::PendingLogin> {
        tools::run::login::begin(&self.runner, input)
    }

    /// Ends a login with the `query` that the browser brought to `callback`, and stores its tokens.
    pub async fn finish_login(&self, login: run::PendingLogin, callback: &str, query: &str) -> Result<Value> {
        render(tools::run::login::finish(&self.runner, login, callback, query).await)
    }

    /// Removes a stored login, or all those of a collection. It is for a person at a terminal.
    pub fn logout(&self, input: run::LoginTarget) -> Result<Value> {
        render(tools::run::login::logout(&self.runner, input))
    }

    /// What differs between a run and an earlier or a saved one.
    pub fn compare_runs(&self, _: &Call, input: run::CompareRuns) -> Result<Value> {
        render(tools::run::compare::compare(&self.runner, input))
    }

    /// Writes a run as a report, or one of its responses as a file or as an example of its request.
    pub fn save_run(&self, call: &Call, input: run::SaveRun) -> Result<Value> {
        render(tools::run::save::save(&self.runner, call, input))
    }

    /// More of a recent or running run, or its end. Nothing is sent again.
    pub fn get_run(&self, call: &Call, input: run::GetRun) -> Result<Value> {
        render(tools::run::get(&self.runner, call, input))
    }

    /// Appends a line about a finished call, refused or not, to `bruno-audit.jsonl` in the state folder.
    pub fn audit(&self, call: &Call, outcome: Result<&Value, &Error>) -> Result<()> {
        self.store.audit(call, outcome)
    }

    /// Looks at every workspace, registered collection and root. It changes nothing.
    pub fn survey_workspaces(&self) -> structure::Survey {
        self.store.survey()
    }

    /// The folder of the collection that the absolute `path` is in, and the way from there to `path`. It
    /// is for a person at a terminal, who needs no allowed roots.
    pub fn collection_around(&self, path: &Path) -> Result<(PathBuf, RelPath)> {
        let (collection, part) = self.store.collection_around(path)?;
        Ok((collection.location.absolute(), part))
    }

    /// [`Bruno::check_collection`] for a person at a terminal, who needs no allowed roots. The absolute `path`
    /// is a collection or something in one, and `given` are the variables that come with each run.
    pub fn check_path(
        &self,
        path: &Path,
        environment: Option<&str>,
        given: &[String],
    ) -> Result<insight::Report> {
        tools::check::check_path(&self.store, path, environment, given)
    }

    /// The secrets of one environment or of all, and why any environment was left out.
    pub fn list_secrets(
        &self,
        scope: &Scope,
        environment: Option<&str>,
    ) -> Result<(Vec<SecretState>, Vec<String>)> {
        tools::secrets::terminal::list(&self.store, scope, environment)
    }

    /// [`Bruno::set_secret`] for a person at a terminal, whose `hosts` may also widen a binding or, if they
    /// are an empty list, clear it.
    pub fn set_secret_as_user(&self, call: &Call, input: environment::SetSecret) -> Result<Value> {
        render(tools::secrets::terminal::set(&self.store, call, input))
    }

    /// The hosts that a secret is bound to, if it is.
    pub fn secret_hosts(&self, scope: &Scope, environment: &str, name: &str) -> Result<Option<Hosts>> {
        tools::secrets::terminal::hosts(&self.store, scope, environment, name)
    }

    /// The revision of an environment that parses, and whether it declares the secret `name`.
    pub fn declares_secret(&self, scope: &Scope, environment: &str, name: &str) -> Result<(String, bool)> {
        tools::secrets::terminal::declares(&self.store, scope, environment, name)
    }

    /// Deletes a value and changes no file. It says whether there was one.
    pub fn forget_secret(&self, scope: &Scope, environment: &str, name: &str) -> Result<bool> {
        tools::secrets::terminal::forget(&self.store, scope, environment, name)
    }

    /// Brings the values from `origin` to the secrets that have none, and names those. A value
    /// also stays at its origin if that still declares the secret, as after a copy.
    pub fn adopt_secrets(
        &self,
        scope: &Scope,
        environment: Option<&str>,
        origin: &SecretOrigin,
    ) -> Result<Vec<SecretState>> {
        tools::secrets::terminal::adopt(&self.store, scope, environment, origin)
    }

    /// The CLI from the setting, else from `PATH`, else from the folder that `install-bru` fills.
    /// Nothing is started.
    pub fn cli_status(&self) -> Result<run::Cli> {
        self.bru.locate()
    }

    /// Starts the CLI as a run would, and gives the version that it says it has.
    pub async fn ask_cli_version(&self, caller: &dyn Caller) -> Result<String> {
        self.bru.version(&store::allowlist::for_job(&self.store.settings().run), caller).await
    }

    /// Ends every program that a run started and removes every private folder.
    pub fn shutdown(&self) {
        self.bru.shutdown();
    }
}
