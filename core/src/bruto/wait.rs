//! Waiting for a board to change. No lock is held, and a look at an unchanged board is one `stat`.

use std::sync::Arc;
use std::time::Duration;

use super::Bruto;
use super::board::Board;
use super::project::Project;
use super::view::View;
use crate::write::refuse_if_cancelled;
use crate::{Caller, Code, Error, Result};

const LONGEST: Duration = Duration::from_secs(600);
const POLL: Duration = Duration::from_millis(100);
/// How often an unchanged board is judged again, for what lies outside it: its log and linked boards.
const RECHECK: Duration = Duration::from_secs(1);
/// Progress keeps some clients from timing a call out.
const REPORT: Duration = Duration::from_secs(10);

/// The wait of one call.
pub(super) struct Wait<'a> {
    bruto: &'a Bruto,
    caller: &'a dyn Caller,
    project: &'a Project,
    started: Duration,
    length: Duration,
    /// The board that was judged last, and when.
    judged: Option<(Arc<Board>, Duration)>,
    /// When progress was last reported; `None` before the first pause.
    reported: Option<Duration>,
}

impl<'a> Wait<'a> {
    /// `None` if the call asked for no wait.
    pub(super) fn new(
        bruto: &'a Bruto,
        caller: &'a dyn Caller,
        project: &'a Project,
        milliseconds: Option<u64>,
    ) -> Option<Self> {
        let length =
            Duration::from_millis(milliseconds.filter(|milliseconds| *milliseconds > 0)?).min(LONGEST);
        let started = bruto.ports.clock.elapsed();
        Some(Self { bruto, caller, project, started, length, judged: None, reported: None })
    }

    /// Returns `true` as soon as the board passes `is_over`, and `false` when the time is up. A second call goes
    /// on with the time that is left.
    pub(super) fn until(&mut self, mut is_over: impl FnMut(&View<'_>) -> bool) -> Result<bool> {
        loop {
            let waited = self.waited();
            match (self.bruto.read_board(self.project), &self.judged) {
                (Err(error), None) => return Err(error),
                // The app may be in the middle of a save. If it stays broken, the read after the wait says so.
                (Err(_), Some(_)) => {}
                (Ok(board), Some((judged, at))) if Arc::ptr_eq(&board, judged) && waited < *at + RECHECK => {}
                (Ok(board), _) => {
                    let is_over = is_over(&self.bruto.view(self.project, &board));
                    self.judged = Some((board, waited));
                    if is_over && waited < self.length {
                        return Ok(true);
                    }
                }
            }
            if waited >= self.length {
                return Ok(false);
            }
            self.pause(waited)?;
        }
    }

    /// Such as `12.0 s`.
    pub(super) fn time_taken(&self) -> String {
        format!("{:.1} s", self.waited().as_secs_f64())
    }

    fn waited(&self) -> Duration {
        self.bruto.ports.clock.elapsed().saturating_sub(self.started)
    }

    fn pause(&mut self, waited: Duration) -> Result<()> {
        match self.reported {
            None if !self.caller.start_waiting() => {
                return Err(Error::new(
                    Code::Busy,
                    "Too many calls of this server are waiting already.",
                    "Call again without waitMs, or when one of them has ended.",
                ));
            }
            None => self.reported = Some(waited),
            Some(reported) if waited >= reported + REPORT => {
                self.caller.progress(waited.as_secs(), Some(self.length.as_secs()), "Waiting for the board");
                self.reported = Some(waited);
            }
            Some(_) => {}
        }
        self.bruto.ports.clock.pause(POLL.min(self.length - waited));
        refuse_if_cancelled(self.caller)
    }
}
