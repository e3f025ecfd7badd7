//! When a call may start: writes to one collection or board in the order of their arrival, and never
//! more calls at once than a client that has stopped reading could make the server pay for.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use tokio::sync::{Mutex, OwnedMutexGuard, OwnedSemaphorePermit, Semaphore, watch};

use super::lock;
use crate::catalogue::{Effect, Object};

/// Each has a thread. Calls that wait for a run count too, so there is room beside those.
const MOST_CALLS: usize = 16;
/// How many more calls may have given up their turn to wait. Each keeps its thread.
const MOST_WAITING: usize = 64;
/// No call starts while more bytes than this wait for the client to read them.
const MOST_UNREAD_BYTES: usize = 1 << 20;
/// The arguments that name what a call writes to.
const TARGETS: [&str; 4] = ["collectionRoot", "root", "workspacePath", "project"];

pub(super) struct Admission {
    /// A queue for each target with a write under way. Tokio's locks are first come, first served.
    queues: Mutex<HashMap<PathBuf, Weak<Mutex<()>>>>,
    slots: Arc<Semaphore>,
    waiting_slots: Arc<Semaphore>,
    unread_bytes: watch::Receiver<usize>,
    input_has_ended: Arc<AtomicBool>,
}

/// Drop guard that lets the next call start.
pub(super) struct Turn {
    place: std::sync::Mutex<Place>,
    waiting_slots: Arc<Semaphore>,
    wants_to_wait: AtomicBool,
    input_has_ended: Arc<AtomicBool>,
}

/// What a call holds.
enum Place {
    Working { _queue: Option<OwnedMutexGuard<()>>, _slot: Option<OwnedSemaphorePermit> },
    Waiting { _slot: OwnedSemaphorePermit },
}

impl Turn {
    /// Lets the next call start while this one goes on. If too many calls wait, it keeps its place and says no.
    pub(super) fn start_waiting(&self) -> bool {
        self.wants_to_wait.store(true, Ordering::Relaxed);
        let mut place = lock(&self.place);
        if let Place::Working { .. } = *place {
            let Ok(slot) = Arc::clone(&self.waiting_slots).try_acquire_owned() else { return false };
            *place = Place::Waiting { _slot: slot };
        }
        true
    }

    /// Whether the call waits for a client that has left. Other calls go on, since a piped request
    /// is followed by the end of the input and still wants its answer.
    pub(super) fn is_abandoned(&self) -> bool {
        self.wants_to_wait.load(Ordering::Relaxed) && self.input_has_ended.load(Ordering::Relaxed)
    }
}

impl Admission {
    pub(super) fn new(unread_bytes: watch::Receiver<usize>, input_has_ended: Arc<AtomicBool>) -> Self {
        Self {
            queues: Mutex::default(),
            slots: Arc::new(Semaphore::new(MOST_CALLS)),
            waiting_slots: Arc::new(Semaphore::new(MOST_WAITING)),
            unread_bytes,
            input_has_ended,
        }
    }

    /// Waits for a call's turn. The runtime has one thread, so calls get here in the order of arrival.
    pub(super) async fn wait(&self, effect: Effect, arguments: &Object) -> Turn {
        let queue = match effect {
            Effect::Add | Effect::Write | Effect::Delete => {
                Some(self.queue_for(arguments).await.lock_owned().await)
            }
            Effect::Read | Effect::Run => None,
        };
        let slot = Arc::clone(&self.slots).acquire_owned().await.ok();
        // It fails only once the output is closed, and then nothing is left to wait for.
        drop(self.unread_bytes.clone().wait_for(|&bytes| bytes <= MOST_UNREAD_BYTES).await);
        Turn {
            place: Place::Working { _queue: queue, _slot: slot }.into(),
            waiting_slots: self.waiting_slots.clone(),
            wants_to_wait: AtomicBool::new(false),
            input_has_ended: self.input_has_ended.clone(),
        }
    }

    async fn queue_for(&self, arguments: &Object) -> Arc<Mutex<()>> {
        let target = TARGETS.iter().find_map(|name| arguments.get(*name)?.as_str()).unwrap_or_default();
        let mut queues = self.queues.lock().await;
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = queues.get(std::path::Path::new(target)).and_then(Weak::upgrade).unwrap_or_default();
        queues.insert(target.into(), Arc::downgrade(&queue));
        queue
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;
    use std::task::{Context, Poll, Waker};

    use super::*;

    fn admission() -> Admission {
        Admission::new(watch::channel(0).1, Arc::default())
    }

    /// The turn of a call that can start at once.
    fn start(admission: &Admission, effect: Effect) -> Option<Turn> {
        match pin!(admission.wait(effect, &Object::new())).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(turn) => Some(turn),
            Poll::Pending => None,
        }
    }

    #[test]
    fn a_waiting_call_gives_up_its_place_in_the_queue_and_its_slot() {
        let admission = admission();
        let write = start(&admission, Effect::Write).unwrap();
        assert!(start(&admission, Effect::Write).is_none());
        let _reads: Vec<_> = (1..MOST_CALLS).map(|_| start(&admission, Effect::Read).unwrap()).collect();
        assert!(start(&admission, Effect::Read).is_none());

        assert!(write.start_waiting());
        assert!(start(&admission, Effect::Write).is_some());
    }

    #[test]
    fn past_the_limit_of_waiting_calls_a_call_keeps_its_turn() {
        let admission = admission();
        let mut waiting = Vec::new();
        for _ in 0..MOST_WAITING {
            let turn = start(&admission, Effect::Write).unwrap();
            assert!(turn.start_waiting() && turn.start_waiting(), "saying it twice takes one slot");
            waiting.push(turn);
        }
        let last = start(&admission, Effect::Write).unwrap();
        assert!(!last.start_waiting());
        assert!(start(&admission, Effect::Write).is_none());

        waiting.pop();
        assert!(last.start_waiting());
    }

    #[test]
    fn only_a_waiting_call_is_abandoned_at_the_end_of_the_input() {
        let admission = admission();
        let [early, late] = [(); 2].map(|()| start(&admission, Effect::Read).unwrap());
        early.start_waiting();
        assert!(!early.is_abandoned());

        admission.input_has_ended.store(true, Ordering::Relaxed);
        assert!(early.is_abandoned() && !late.is_abandoned());
        late.start_waiting();
        assert!(late.is_abandoned());
    }
}
