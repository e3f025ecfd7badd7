//! A [`Bruno`] in memory, with the collection `/work/shop` in the `.bru` format.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::memory::{MemoryKeychain, MemoryStorage, STATE, Tree};
use super::scripted::ScriptedBru;
use crate::bruno::store::{Changed, Editor, Subject};
use crate::bruno::{Bruno, RunSettings, Settings};
use crate::ports::Ports;
use crate::ports::audit::AuditLog;
use crate::ports::clock::Clock;
use crate::ports::revisions::{Checkout, Repositories};
use crate::ports::storage::{Limit, StorageError};
use crate::{Call, Caller, Location, RelPath, Result};

pub(super) const ROOT: &str = "/work/shop";

pub(super) struct World {
    pub(super) bruno: Arc<Bruno>,
    pub(super) storage: Arc<MemoryStorage>,
    pub(super) keychain: Arc<MemoryKeychain>,
    pub(super) bru: Arc<ScriptedBru>,
    pub(super) outside: Arc<Outside>,
}

/// The small ports and the caller: time stands still, nothing is logged, and there is no repository.
#[derive(Default)]
pub(super) struct Outside {
    pub(super) is_cancelled: AtomicBool,
    ids: AtomicU64,
}

impl World {
    pub(super) fn new() -> Self {
        let (storage, keychain, bru, outside): (
            Arc<MemoryStorage>,
            Arc<MemoryKeychain>,
            Arc<ScriptedBru>,
            Arc<Outside>,
        ) = Default::default();
        let ports = Ports {
            storage: storage.clone(),
            audit: outside.clone(),
            repositories: outside.clone(),
            clock: outside.clone(),
        };
        let bruno = Arc::new(Bruno::with_bru(ports, keychain.clone(), bru.clone(), settings()));
        let world = Self { bruno, storage, keychain, bru, outside };
        world.save("bruno.json", r#"{"version": "1", "name": "shop", "type": "collection"}"#);
        world
    }

    pub(super) fn save(&self, path: &str, text: &str) {
        self.storage.save(Path::new(ROOT).join(path), text);
    }

    /// Saves a GET request with further `blocks`.
    pub(super) fn request(&self, path: &str, blocks: &str) {
        self.save(
            path,
            &format!(
                "meta {{\n  name: A\n  type: http\n}}\n\nget {{\n  url: http://shop.test\n}}\n\n{blocks}"
            ),
        );
    }

    pub(super) fn files(&self) -> Tree {
        self.storage.below(ROOT)
    }

    pub(super) fn call(&self) -> Call {
        Call { tool: "test", arguments: Default::default(), client: None, caller: self.outside.clone() }
    }

    pub(super) fn tool<I: DeserializeOwned>(
        &self,
        tool: fn(&Bruno, &Call, I) -> Result<Value>,
        arguments: Value,
    ) -> Result<Value> {
        tool(&self.bruno, &self.call(), input(arguments))
    }

    pub(super) fn run(&self, options: Value) -> Result<Value> {
        finish(self.bruno.run_collection(&self.call(), input(options)))
    }

    /// Commits a plan whose subject is the collection.
    pub(super) fn commit(&self, mut plan: impl FnMut(&mut Editor<'_>) -> Result<()>) -> Result<Changed> {
        let (store, call) = (&self.bruno.store, self.call());
        store
            .write(&call, &store.collection(ROOT)?, false)
            .commit(|editor| plan(editor).map(|()| Subject::Folder(RelPath::default())))
    }
}

fn input<I: DeserializeOwned>(mut arguments: Value) -> I {
    arguments["collectionRoot"] = json!(ROOT);
    serde_json::from_value(arguments).unwrap()
}

/// Nothing in memory has to be waited for.
pub(super) fn finish<T>(future: impl Future<Output = T>) -> T {
    match std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => panic!("it waits for something"),
    }
}

fn settings() -> Settings {
    let run = RunSettings {
        cli_path: None,
        node_path: None,
        managed_cli_folder: PathBuf::new(),
        temporary_folder: PathBuf::new(),
        timeout: Duration::ZERO,
        output_limit: Limit::NONE,
        report_limit: Limit::NONE,
        concurrency: Limit::NONE,
        server_environment: Vec::new(),
        pass_environment: Vec::new(),
        allow_developer_sandbox: false,
        allow_insecure_tls: false,
        warm_for: None,
    };
    Settings {
        workspace_paths: Vec::new(),
        allowed_roots: vec!["/work".into()],
        desktop_folder: None,
        state_folder: STATE.into(),
        file_limit: Limit::NONE,
        snapshot_byte_limit: Limit::NONE,
        snapshot_file_limit: Limit::NONE,
        run,
    }
}

impl Clock for Outside {
    fn now(&self) -> jiff::Timestamp {
        jiff::Timestamp::UNIX_EPOCH
    }

    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }

    fn pause(&self, _: Duration) {}

    fn new_id(&self) -> String {
        format!("{:08}-0000-4000-8000-000000000000", self.ids.fetch_add(1, Ordering::Relaxed))
    }
}

impl AuditLog for Outside {
    fn append(&self, _: &Location, _: &Value) -> Result<(), StorageError> {
        Ok(())
    }
}

impl Repositories for Outside {
    fn checkout(&self, _: &Path) -> Option<Checkout> {
        None
    }

    fn commit(&self, _: &Path) -> Option<String> {
        None
    }
}

impl Caller for Outside {
    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    fn progress(&self, _: u64, _: Option<u64>, _: &str) {}
}
