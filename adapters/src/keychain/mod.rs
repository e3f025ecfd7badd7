//! The operating system's keychain: Secret Service, macOS Keychain or Windows Credential Manager.
//!
//! A locked store may block on its unlock dialog for as long as nobody answers, so every step runs
//! on a thread of our own that is abandoned at a deadline.

mod native;
#[cfg(test)]
mod tests;

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use brukit_ports::secrets::{Secret, SecretError, SecretStore};

/// How long the store may take over one step.
const DEADLINE: Duration = Duration::from_secs(8);
/// macOS has the user type a password before a new build may touch an entry. Most clients wait a minute.
const DEADLINE_WITH_DIALOG: Duration =
    if cfg!(target_os = "macos") { Duration::from_secs(50) } else { DEADLINE };

/// The blocking calls to one store.
trait Connection {
    /// Succeeds once it could keep a new entry.
    fn ready(&self) -> Result<(), Failure>;
    /// Asks for no value, so no dialog opens.
    fn contains(&self, account: &str) -> Result<bool, Failure>;
    fn get(&self, account: &str) -> Result<Option<Secret>, Failure>;
    fn set(&self, account: &str, value: &Secret) -> Result<(), Failure>;
    fn delete(&self, account: &str) -> Result<(), Failure>;
}

type Open = fn() -> Result<Box<dyn Connection>, Failure>;

/// The native store. It connects on first use, and again after every failure.
pub struct Keychain {
    open: Open,
    /// How long a step on an entry may take.
    patience: Duration,
    /// The worker that last did its job well. A call takes it out, so no call waits behind one
    /// that is stuck.
    idle: Mutex<Option<Worker>>,
}

impl Default for Keychain {
    fn default() -> Self {
        Self { open: native::open, patience: DEADLINE_WITH_DIALOG, idle: Mutex::default() }
    }
}

impl SecretStore for Keychain {
    fn get(&self, accounts: &[String]) -> Result<Vec<Option<Secret>>, SecretError> {
        self.for_each(accounts, self.patience, |store, account| store.get(account))
    }

    fn contains(&self, accounts: &[String]) -> Result<Vec<bool>, SecretError> {
        self.for_each(accounts, DEADLINE, |store, account| store.contains(account))
    }

    fn set(&self, account: &str, value: &Secret) -> Result<(), SecretError> {
        self.when_ready(|worker| {
            let (account, value) = (account.to_owned(), value.clone());
            worker.run(self.patience, move |store| store.set(&account, &value))
        })
    }

    fn delete(&self, account: &str) -> Result<(), SecretError> {
        self.for_each(&[account.to_owned()], self.patience, |store, account| store.delete(account)).map(drop)
    }

    fn check(&self) -> Result<(), SecretError> {
        self.when_ready(|_| Ok(()))
    }
}

impl Keychain {
    /// Takes one step for each account, and stops at the first that fails.
    fn for_each<T: Send + 'static>(
        &self,
        accounts: &[String],
        deadline: Duration,
        step: fn(&dyn Connection, &str) -> Result<T, Failure>,
    ) -> Result<Vec<T>, SecretError> {
        if accounts.is_empty() {
            return Ok(Vec::new());
        }
        self.when_ready(|worker| {
            let one = |account: String| worker.run(deadline, move |store| step(store, &account));
            accounts.iter().cloned().map(one).collect()
        })
    }

    /// Unlocking is a step of its own, so that a dialog answered after the deadline cannot let
    /// through a write that was reported as failed.
    fn when_ready<T>(&self, work: impl Fn(&Worker) -> Result<T, Failure>) -> Result<T, SecretError> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let attempt = |worker: Worker| {
            worker.run(DEADLINE, |store| store.ready())?;
            let value = work(&worker)?;
            *idle() = Some(worker);
            Ok(value)
        };
        let kept = idle().take();
        Ok(match kept.map(attempt) {
            // The store may have been restarted since that connection was made. All work can be repeated.
            None | Some(Err(Failure::Broken(_))) => Worker::start(self.open).and_then(attempt),
            Some(outcome) => outcome,
        }?)
    }
}

type Job = Box<dyn FnOnce(Result<&dyn Connection, &Failure>) + Send>;

/// A thread that owns one connection. It ends when this handle is dropped.
struct Worker {
    jobs: Sender<Job>,
}

impl Worker {
    fn start(open: Open) -> Result<Self, Failure> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let serve = move || {
            let connection = open();
            queue.into_iter().for_each(|job| job(connection.as_deref()));
        };
        thread::Builder::new().name("keychain".into()).spawn(serve).map_err(Failure::broken)?;
        Ok(Self { jobs })
    }

    fn run<T: Send + 'static>(
        &self,
        deadline: Duration,
        step: impl FnOnce(&dyn Connection) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let (answer, answered) = mpsc::channel();
        // A job that cannot be sent is dropped, which the receiver sees at once.
        let _ = self.jobs.send(Box::new(move |connection| {
            let _ = answer.send(connection.map_err(Failure::clone).and_then(step));
        }));
        answered.recv_timeout(deadline).unwrap_or_else(|error| {
            Err(match error {
                RecvTimeoutError::Timeout => Failure::Refused(format!(
                    "it did not answer within {} seconds, and may be waiting for its unlock dialog",
                    deadline.as_secs()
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
