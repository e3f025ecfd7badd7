//! A program that uses the library as it was released: it builds the settings from literals, brings
//! a `Processes` of its own, and runs a request.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use brukit_adapters::TokioProcesses;
use brukit_core::bruno::{Bruno, RunSettings, Settings};
use brukit_core::ports::process::{Child, Command, PrivateFolder, ProcessError, Processes, Task};
use brukit_core::ports::secrets::{Secret, SecretError, SecretStore};
use brukit_core::ports::storage::{Limit, StorageError};
use brukit_core::{Call, Caller, Client};
use brukit_tests::{Api, Sandbox, bru};
use serde_json::{Map, from_value, json};

#[derive(Default)]
struct CountingProcesses {
    real: TokioProcesses,
    started: AtomicUsize,
}

#[async_trait::async_trait]
impl Processes for CountingProcesses {
    fn locate(&self, program: &OsStr, search_path: Option<&OsStr>) -> Option<PathBuf> {
        self.real.locate(program, search_path)
    }

    async fn spawn(&self, command: Command) -> Result<Box<dyn Child>, ProcessError> {
        self.started.fetch_add(1, Ordering::Relaxed);
        let Command { program, arguments, folder, environment, takes_input } = command;
        self.real.spawn(Command { program, arguments, folder, environment, takes_input }).await
    }

    fn private_folder(&self, parent: &Path) -> Result<Box<dyn PrivateFolder>, StorageError> {
        self.real.private_folder(parent)
    }

    fn detach(&self, task: Task) -> Result<(), ProcessError> {
        self.real.detach(task)
    }

    fn shutdown(&self) {
        self.real.shutdown();
    }
}

struct NoSecrets;

impl SecretStore for NoSecrets {
    fn get(&self, accounts: &[String]) -> Result<Vec<Option<Secret>>, SecretError> {
        Ok(vec![None; accounts.len()])
    }

    fn set(&self, _: &str, _: &Secret) -> Result<(), SecretError> {
        Err(SecretError::TooLong { limit: 0 })
    }

    fn delete(&self, _: &str) -> Result<(), SecretError> {
        Ok(())
    }

    fn check(&self) -> Result<(), SecretError> {
        Err(SecretError::Unavailable { reason: "there is none".into() })
    }
}

struct Patient;

impl Caller for Patient {
    fn is_cancelled(&self) -> bool {
        false
    }

    fn progress(&self, _: u64, _: Option<u64>, _: &str) {}
}

#[tokio::test]
async fn a_program_with_its_own_processes_runs_a_request() {
    let (sandbox, api) = (Sandbox::new(), Api::echo());
    let limit = Limit { most: 1 << 20, setting: "the limit" };
    let settings = Settings {
        workspace_paths: Vec::new(),
        allowed_roots: vec![sandbox.path(".")],
        desktop_folder: None,
        state_folder: sandbox.state(),
        file_limit: limit,
        snapshot_byte_limit: limit,
        snapshot_file_limit: limit,
        run: RunSettings {
            cli_path: Some(bru("4.3.0")),
            node_path: None,
            managed_cli_folder: sandbox.home().join("bru"),
            temporary_folder: sandbox.top().join("tmp"),
            timeout: Duration::from_secs(150),
            output_limit: limit,
            report_limit: limit,
            concurrency: limit,
            server_environment: vec![
                ("PATH".into(), std::env::var_os("PATH").unwrap()),
                ("HOME".into(), sandbox.home().into()),
            ],
            pass_environment: Vec::new(),
            allow_developer_sandbox: false,
            allow_insecure_tls: false,
            warm_for: None,
        },
    };
    let processes = Arc::new(CountingProcesses::default());
    let bruno =
        Arc::new(Bruno::new(brukit_adapters::ports(), Arc::new(NoSecrets), processes.clone(), settings));
    let client = Some(Client { name: "program".into(), version: None });
    let call = Call { tool: "any", arguments: Map::new(), client, caller: Arc::new(Patient) };

    let root = sandbox.collection("shop", "bru");
    let item = json!({"request": {"url": format!("{}/ping", api.url())}});
    let input = from_value(json!({"collectionRoot": root, "name": "Ping", "item": item})).unwrap();
    let path = bruno.create_request(&call, input).unwrap()["relativePath"].take();
    let input = from_value(json!({"collectionRoot": root, "relativePath": path})).unwrap();
    let run = bruno.run_request(&call, input).await.unwrap();
    bruno.shutdown();

    assert_eq!(run["status"], "passed", "{run}");
    assert_eq!((api.take().len(), processes.started.load(Ordering::Relaxed)), (1, 1));
}
