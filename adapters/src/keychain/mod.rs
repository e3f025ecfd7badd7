//! The operating system's keychain: Secret Service, macOS Keychain or Windows Credential Manager.
//!
//! A locked store may block on its unlock dialog for as long as nobody answers, so every step runs
//! on a thread of our own that is abandoned at a deadline.

mod native;

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use brukit_ports::secrets::{Secret, SecretError, SecretStore};

use native::Connection;

/// How long the store may take over one step.
const DEADLINE: Duration = Duration::from_secs(8);

/// The native store. It connects on first use, and again after every failure.
#[derive(Default)]
pub struct Keychain {
    /// The worker that last did its job well. A call takes it out, so no call waits behind one
    /// that is stuck.
    idle: Mutex<Option<Worker>>,
}

impl SecretStore for Keychain {
    fn get(&self, accounts: &[String]) -> Result<Vec<Option<Secret>>, SecretError> {
        if accounts.is_empty() {
            return Ok(Vec::new());
        }
        self.when_ready(|worker| {
            accounts.iter().cloned().map(|account| worker.run(move |store| store.get(&account))).collect()
        })
    }

    fn set(&self, account: &str, value: &Secret) -> Result<(), SecretError> {
        self.when_ready(|worker| {
            let (account, value) = (account.to_owned(), value.clone());
            worker.run(move |store| store.set(&account, &value))
        })
    }

    fn delete(&self, account: &str) -> Result<(), SecretError> {
        self.when_ready(|worker| {
            let account = account.to_owned();
            worker.run(move |store| store.delete(&account))
        })
    }

    fn check(&self) -> Result<(), SecretError> {
        self.when_ready(|_| Ok(()))
    }
}

impl Keychain {
    /// Unlocking is a step of its own, so that a dialog answered after the deadline cannot let
    /// through a write that was reported as failed.
    fn when_ready<T>(&self, work: impl Fn(&Worker) -> Result<T, Failure>) -> Result<T, SecretError> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let attempt = |worker: Worker| {
            worker.run(Connection::ready)?;
            let value = work(&worker)?;
            *idle() = Some(worker);
            Ok(value)
        };
        let kept = idle().take();
        Ok(match kept.map(attempt) {
            // The store may have been restarted since that connection was made. All work can be repeated.
            None | Some(Err(Failure::Broken(_))) => Worker::start().and_then(attempt),
            Some(outcome) => outcome,
        }?)
    }
}

type Job = Box<dyn FnOnce(Result<&Connection, &Failure>) + Send>;

/// A thread that owns one connection. It ends when this handle is dropped.
struct Worker {
    jobs: Sender<Job>,
}

impl Worker {
    fn start() -> Result<Self, Failure> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let serve = move || {
            let connection = Connection::open();
            queue.into_iter().for_each(|job| job(connection.as_ref()));
        };
        thread::Builder::new().name("keychain".into()).spawn(serve).map_err(Failure::broken)?;
        Ok(Self { jobs })
    }

    fn run<T: Send + 'static>(
        &self,
        step: impl FnOnce(&Connection) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let (answer, answered) = mpsc::channel();
        // A job that cannot be sent is dropped, which the receiver sees at once.
        let _ = self.jobs.send(Box::new(move |connection| {
            let _ = answer.send(connection.map_err(Failure::clone).and_then(step));
        }));
        answered.recv_timeout(DEADLINE).unwrap_or_else(|error| {
            Err(match error {
                RecvTimeoutError::Timeout => Failure::Refused(format!(
                    "it did not answer within {} seconds, and may be waiting for its unlock dialog",
                    DEADLINE.as_secs()
                )),
                RecvTimeoutError::Disconnected => Failure::broken("its connection ended"),
            })
        })
    }
}

/// Why a step failed.
#[derive(Clone, Debug)]
enum Failure {
    /// The connection does not work; a new one might.
    Broken(String),
    /// The store is there and will not serve; asking again would only show a second dialog.
    Refused(String),
    /// The value is longer than this many bytes.
    TooLong(usize),
}

impl Failure {
    fn broken(cause: impl ToString) -> Self {
        Self::Broken(cause.to_string())
    }
}

impl From<Failure> for SecretError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Broken(reason) | Failure::Refused(reason) => Self::Unavailable { reason },
            Failure::TooLong(limit) => Self::TooLong { limit },
        }
    }
}
