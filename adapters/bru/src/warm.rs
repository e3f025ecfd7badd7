//! The one `bru` process that has loaded its modules and waits for the next run.
//!
//! Loading is most of what a small run costs. The process serves one run, like any other.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use brukit_ports::bru::{Cli, PassedVariable};
use brukit_ports::process::Child;
use serde_json::json;

use crate::BruCli;
use crate::launch::command;
use crate::preload::{self, WAIT_VARIABLE};

/// How often it is checked whether a waiting process was taken or has waited long enough.
const POLL: Duration = Duration::from_millis(250);

/// Holds the waiting process, if there is one.
#[derive(Default)]
pub(crate) struct Slot {
    waiting: Mutex<Option<Waiting>>,
    /// A CLI that could not do a job after it had been loaded ahead, and then could without that.
    unable: Mutex<Option<Cli>>,
}

struct Waiting {
    cli: Cli,
    child: Box<dyn Child>,
    /// When it is ended, which also tells it from its successors.
    until: Duration,
}

impl Slot {
    /// Gives the job in `file` to the waiting process, if that is alive and the installed CLI is still the
    /// one that it loaded.
    pub(crate) async fn hand_over(&self, cli: &Cli, file: &str) -> Option<Box<dyn Child>> {
        let Waiting { cli: loaded, mut child, .. } = self.lock().take()?;
        if loaded == *cli
            && child.next(Duration::ZERO).await.is_none()
            && child.send(format!("{}\n", json!(file)).as_bytes()).await.is_ok()
        {
            return Some(child);
        }
        child.stop().await;
        None
    }

    /// Keeps no more processes of this CLI waiting.
    pub(crate) fn give_up_on(&self, cli: &Cli) {
        *lock(&self.unable) = Some(cli.clone());
    }

    fn holds(&self, until: Duration) -> bool {
        self.lock().as_ref().is_some_and(|waiting| waiting.until == until)
    }

    fn lock(&self) -> MutexGuard<'_, Option<Waiting>> {
        lock(&self.waiting)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl BruCli {
    /// Starts a process for the next run. If that fails, the next run starts its own.
    pub(crate) async fn keep_one_waiting(&self, cli: &Cli, variables: &[PassedVariable]) {
        let Some(idle_time) = self.settings.warm_for else { return };
        // A wrapper may not pass stdin on.
        let can_wait = cli.version.is_some() && lock(&self.warm.unable).as_ref() != Some(cli);
        if !can_wait || self.warm.lock().is_some() {
            return;
        }
        let public: Vec<_> = variables.iter().filter(|variable| !variable.is_private).cloned().collect();
        let mut command = command(cli, &public, (WAIT_VARIABLE, "1"));
        command.folder = Some(self.settings.temporary_folder.clone());
        command.takes_input = true;
        let Ok(mut child) = self.processes.spawn(command).await else { return };
        if child.send(format!("{}\n", preload::setup(self.has_fast_scripts)).as_bytes()).await.is_err() {
            return;
        }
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
