//! The one `bru` process that has loaded its modules and waits for the next run.
//!
//! Loading is most of what a small run costs. The process serves one run, like any other.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{Cli, allowlist, lock};
use crate::bruno::Bruno;
use crate::ports::process::Child;

/// How often the keeper of a waiting process looks whether it was taken or has waited long enough.
const PATROL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Standby(Mutex<Option<Waiting>>);

struct Waiting {
    cli: Cli,
    child: Box<dyn Child>,
    /// When it is ended, which also tells it from its successors.
    until: Duration,
}

impl Standby {
    /// The waiting process, if it is alive and the installed CLI is still the one that it loaded.
    pub(super) async fn take(&self, cli: &Cli) -> Option<Box<dyn Child>> {
        let mut waiting = lock(&self.0).take()?;
        if waiting.cli == *cli && waiting.child.next(Duration::ZERO).await.is_none() {
            return Some(waiting.child);
        }
        waiting.child.stop().await;
        None
    }

    fn holds(&self, until: Duration) -> bool {
        lock(&self.0).as_ref().is_some_and(|waiting| waiting.until == until)
    }
}

impl Bruno {
    /// Starts a process for the next run. If that fails, the next run starts its own.
    pub(super) async fn keep_one_waiting(self: &Arc<Self>, cli: &Cli) {
        let Some(patience) = self.settings.run.warm_for.filter(|_| cli.can_wait()) else { return };
        if lock(&self.runs.standby.0).is_some() {
            return;
        }
        let mut command = self.command(cli, ("BRUKIT_WAIT", "1"));
        command
            .environment
            .retain(|(name, _)| name == "BRUKIT_WAIT" || !allowlist::is_withheld_while_waiting(name));
        command.folder = Some(self.settings.run.temporary_folder.clone());
        command.takes_input = true;
        let Ok(child) = self.processes.spawn(command).await else { return };
        let until = self.ports.clock.elapsed().saturating_add(patience);
        lock(&self.runs.standby.0).get_or_insert(Waiting { cli: cli.clone(), child, until });

        let bruno = Arc::clone(self);
        let keeper = async move {
            let (clock, standby) = (&bruno.ports.clock, &bruno.runs.standby);
            while standby.holds(until) && clock.elapsed() < until {
                clock.pause(PATROL);
            }
            let expired = lock(&standby.0).take_if(|waiting| waiting.until == until);
            if let Some(mut expired) = expired {
                expired.child.stop().await;
            }
        };
        if self.processes.detach(Box::pin(keeper)).is_err() {
            lock(&self.runs.standby.0).take();
        }
    }
}
