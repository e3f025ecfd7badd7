//! The one `bru` process that has loaded its modules and waits for the next run.
//!
//! Loading is most of what a small run costs. The process serves one run, like any other.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use brukit_ports::bru::{Cli, PassedVariable};
use brukit_ports::process::Child;

use crate::BruCli;
use crate::launch::{WAIT_VARIABLE, command};

/// How often it is checked whether a waiting process was taken or has waited long enough.
const POLL: Duration = Duration::from_millis(250);

/// The versions whose modules are known to load without looking at the arguments or the working folder.
const CAN_WAIT: [&str; 4] = ["4.0.", "4.1.", "4.2.", "4.3."];

/// Holds the waiting process, if there is one.
#[derive(Default)]
pub(crate) struct Slot(Mutex<Option<Waiting>>);

struct Waiting {
    cli: Cli,
    child: Box<dyn Child>,
    /// When it is ended, which also tells it from its successors.
    until: Duration,
}

impl Slot {
    /// The waiting process, if it is alive and the installed CLI is still the one that it loaded.
    pub(crate) async fn take(&self, cli: &Cli) -> Option<Box<dyn Child>> {
        let mut waiting = self.lock().take()?;
        if waiting.cli == *cli && waiting.child.next(Duration::ZERO).await.is_none() {
            return Some(waiting.child);
        }
        waiting.child.stop().await;
        None
    }

    fn holds(&self, until: Duration) -> bool {
        self.lock().as_ref().is_some_and(|waiting| waiting.until == until)
    }

    fn lock(&self) -> MutexGuard<'_, Option<Waiting>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl BruCli {
    /// Starts a process for the next run. If that fails, the next run starts its own.
    pub(crate) async fn keep_one_waiting(&self, cli: &Cli, variables: &[PassedVariable]) {
        let Some(idle_time) = self.settings.warm_for else { return };
        let version = cli.version.as_deref().unwrap_or_default();
        if !CAN_WAIT.iter().any(|tried| version.starts_with(tried)) || self.warm.lock().is_some() {
            return;
        }
        let public: Vec<_> = variables.iter().filter(|variable| !variable.is_private).cloned().collect();
        let mut command = command(cli, &public, (WAIT_VARIABLE, "1"));
        command.folder = Some(self.settings.temporary_folder.clone());
        command.takes_input = true;
        let Ok(child) = self.processes.spawn(command).await else { return };
        let until = self.ports.clock.elapsed().saturating_add(idle_time);
        self.warm.lock().get_or_insert(Waiting { cli: cli.clone(), child, until });

        let (clock, slot) = (self.ports.clock.clone(), self.warm.clone());
        let end_when_idle = async move {
            while slot.holds(until) && clock.elapsed() < until {
                clock.pause(POLL);
            }
            let expired = slot.lock().take_if(|waiting| waiting.until == until);
            if let Some(mut expired) = expired {
                expired.child.stop().await;
            }
        };
        if self.processes.detach(Box::pin(end_when_idle)).is_err() {
            self.warm.lock().take();
        }
    }
}
