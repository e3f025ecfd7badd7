//! The use cases of bruno-mcp in this process, on ports that can fail.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use brukit_adapters::TokioProcesses;
use brukit_core::bruno::{Bruno, RunSettings, Settings};
use brukit_core::ports::storage::Limit;
use brukit_core::{Call, Caller, Result};
use brukit_tests::tree;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::injection::{Failing, Faulty, Keychain};
use crate::faults::Disk;
use crate::fixture::Fixture;

const WORKSPACE: &str = "team/workspace.yml";

/// A use case with its arguments.
pub(super) type Action = Box<dyn Fn(&Bruno) -> Result<Value>>;

pub(super) fn action<Input: DeserializeOwned + 'static>(
    use_case: fn(&Bruno, &Call, Input) -> Result<Value>,
    arguments: Value,
) -> Action {
    Box::new(move |bruno| use_case(bruno, &call(), serde_json::from_value(arguments.clone()).unwrap()))
}

pub(super) fn call() -> Call {
    Call { tool: "test", arguments: Default::default(), client: None, caller: Arc::new(Nobody) }
}

struct Nobody;

impl Caller for Nobody {
    fn is_cancelled(&self) -> bool {
        false
    }

    fn progress(&self, _: u64, _: Option<u64>, _: &str) {}
}

/// A registered shop. Its environment `dev` has the variable `host` and the secret `token`, and
/// `test` extends it.
pub(super) struct Bench {
    pub(super) shop: Fixture,
    /// The collection that is read after a failure.
    pub(super) subject: PathBuf,
    keychain: Keychain,
}

/// Everything of the user's.
pub(super) struct World {
    pub(super) disk: Disk,
    pub(super) keychain: Keychain,
    /// The contents of the files in the trash.
    pub(super) trash: BTreeSet<Vec<u8>>,
}

impl Bench {
    pub(super) fn new(format: &'static str) -> Self {
        let shop = Fixture::with_three_requests(format);
        let mut bench = Self { subject: shop.root.clone(), shop, keychain: Keychain::new() };
        let listing = "opencollection: 1.0.0\ninfo:\n  name: Team\n  type: workspace\n\n\
            collections:\n  - name: shop\n    path: ../shop\n";
        bench.shop.sandbox.write(WORKSPACE, listing);
        let dev = bench.shop.with(json!({"name": "dev", "variables": {"host": "shop.example.test"}}));
        bench.ok(&action(Bruno::create_environment, dev));
        bench.ok(&action(Bruno::set_secret, bench.in_dev(json!({"name": "token", "value": "s3cret"}))));
        let child = if format == "bru" { "vars {\n}\nextends: dev\n" } else { "name: test\nextends: dev\n" };
        bench.shop.write("environments/test.x", child);
        bench
    }

    /// The arguments of a call that changes the environment `dev`.
    pub(super) fn in_dev(&self, mut arguments: Value) -> Value {
        arguments["environment"] = "dev".into();
        arguments["expectedRevision"] = self.shop.revision("environments/dev.x").into();
        self.shop.with(arguments)
    }

    /// The arguments of a call that changes the collection as a whole.
    pub(super) fn in_whole(&mut self, mut arguments: Value) -> Value {
        let reading = action(Bruno::get_collection, self.shop.with(json!({})));
        arguments["expectedRevision"] = self.ok(&reading)["revision"].take();
        self.shop.with(arguments)
    }

    /// The arguments of a call that changes the folder `orders`.
    pub(super) fn in_orders(&mut self, mut arguments: Value) -> Value {
        let reading = action(Bruno::get_folder, self.shop.with(json!({"relativePath": "orders"})));
        arguments["relativePath"] = "orders".into();
        arguments["expectedRevision"] = self.ok(&reading)["revision"].take();
        self.shop.with(arguments)
    }

    #[track_caller]
    pub(super) fn ok(&mut self, action: &Action) -> Value {
        self.run(&self.ports(Failing::Nothing), action).unwrap()
    }

    pub(super) fn ports(&self, failing: Failing) -> Arc<Faulty> {
        Faulty::new(failing, self.shop.sandbox.trash(), self.keychain.clone())
    }

    /// Runs `action` in a server of its own.
    pub(super) fn run(&mut self, ports: &Arc<Faulty>, action: &Action) -> Result<Value> {
        let bruno =
            Bruno::new(ports.ports(), ports.clone(), Arc::new(TokioProcesses::default()), self.settings());
        let outcome = action(&bruno);
        self.keychain = ports.keychain.lock().unwrap().clone();
        outcome
    }

    pub(super) fn world(&self) -> World {
        let trash = tree(&self.shop.sandbox.trash()).into_values().collect();
        // An entry leads to the same place whether its path is absolute or relative.
        let (mut disk, top) = (self.shop.disk(), self.shop.sandbox.path(".").display().to_string());
        let listing = self.shop.sandbox.read(WORKSPACE).replace(&top.replace('\\', "/"), "..");
        disk.files.insert(WORKSPACE.into(), listing.into());
        World { disk, keychain: self.keychain.clone(), trash }
    }

    /// Goes back to a `world` whose trash was empty.
    pub(super) fn reset(&mut self, world: &World) {
        if self.shop.disk() != world.disk {
            self.shop.reset(&world.disk);
        }
        for folder in [self.shop.sandbox.trash(), self.shop.sandbox.state().join("journals")] {
            drop(std::fs::remove_dir_all(folder));
        }
        self.keychain = world.keychain.clone();
    }

    fn settings(&self) -> Settings {
        let sandbox = &self.shop.sandbox;
        let run = RunSettings {
            cli_path: None,
            node_path: None,
            managed_cli_folder: sandbox.home().join("cli"),
            temporary_folder: sandbox.top().join("tmp"),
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
            workspace_paths: vec![sandbox.path(WORKSPACE)],
            allowed_roots: vec![sandbox.path(".")],
            desktop_folder: None,
            state_folder: sandbox.state(),
            file_limit: Limit::NONE,
            snapshot_byte_limit: Limit::NONE,
            snapshot_file_limit: Limit::NONE,
            run,
        }
    }
}
