//! The only code that touches storage, the write routine and the keychain.
//!
//! A tool opens a [`Collection`], reads it through a [`Reader`], and changes it by giving a plan to
//! [`Store::write`]. The plan works on an [`Editor`], and the commit returns a [`Changed`].

pub(crate) mod allowlist;
mod audit;
mod cache;
mod changes;
mod commit;
mod contracts;
mod descriptions;
mod discovery;
mod editor;
mod environment_edits;
mod environments;
mod files;
mod folder_contents;
mod header;
mod inheritance;
mod item_paths;
mod layout;
mod lost_text;
pub(crate) mod names;
mod order;
mod outputs;
mod reader;
mod request_index;
mod roots;
mod scopes;
pub(crate) mod script_variables;
mod secrets;
mod siblings;
mod snapshot;
mod stale_references;
mod status;
mod toolsets;
mod workspaces;

use std::sync::{Arc, Mutex};

use crate::Location;
use crate::bruno::settings::{Settings, Toolset};
use crate::ports::Ports;
use crate::ports::clock::Clock;
use crate::ports::revisions::Head;
use crate::ports::secrets::SecretStore;
use crate::receipt::Receipts;
use crate::write::Writer;

pub(crate) use commit::{Changed, Outcome};
pub(crate) use contracts::Contracts;
pub(crate) use editor::{Editor, Subject};
pub(crate) use environments::{EnvironmentFile, LoadedEnvironment};
pub(crate) use folder_contents::FolderContents;
pub(crate) use header::Header;
pub(crate) use inheritance::Inheritance;
pub(crate) use layout::{
    Collection, DOTENV, ENVIRONMENTS, OwnerKind, environments_folder, folders_above, format_of, stem,
};
pub(crate) use outputs::Replace;
pub(crate) use reader::Reader;
pub(crate) use scopes::{Choice, Dotenv, Scopes};
pub(crate) use secrets::{Logins, Rebind, SecretKey, StoredLogin};
pub(crate) use siblings::Sibling;
pub(crate) use snapshot::{File, Node, Snapshot};
pub(crate) use stale_references::MovedItem;
pub use status::{CollectionReport, RootReport, Status, Survey, WorkspaceReport};
pub(crate) use workspaces::{Registry, Workspace};

/// The user's collections, workspaces and secrets, with what is cached of them. Making one does no work.
pub(crate) struct Store {
    ports: Ports,
    secrets: Arc<dyn SecretStore>,
    settings: Settings,
    writer: Writer,
    roots: roots::Roots,
    snapshots: cache::Cache<Snapshot>,
    request_indexes: cache::Cache<request_index::RequestIndex>,
    script_variables: script_variables::ScriptVariables,
    withheld: Mutex<Vec<Toolset>>,
    /// How much more may be recorded before old records of changes are cleared out.
    bytes_until_sweep: Mutex<u64>,
}

impl Store {
    pub(crate) fn new(ports: Ports, secrets: Arc<dyn SecretStore>, settings: Settings) -> Self {
        Self {
            writer: Writer::new(ports.clone(), Location::trusted(settings.state_folder.as_path())),
            ports,
            secrets,
            settings,
            roots: Default::default(),
            snapshots: cache::Cache::new(snapshot::MOST_CACHED_FILES),
            request_indexes: cache::Cache::new(request_index::MOST_CACHED_BYTES),
            script_variables: Default::default(),
            withheld: Mutex::default(),
            bytes_until_sweep: Mutex::new(0),
        }
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn clock(&self) -> &dyn Clock {
        &*self.ports.clock
    }

    /// Where the checkout that holds `folder` stands.
    pub(crate) fn head(&self, folder: &Location) -> Head {
        self.ports.repositories.head(&folder.absolute())
    }

    pub(crate) fn receipts(&self) -> Receipts<'_> {
        Receipts::new(&self.ports, &self.settings.state_folder)
    }

    pub(crate) fn script_variables(&self) -> &script_variables::ScriptVariables {
        &self.script_variables
    }
}
