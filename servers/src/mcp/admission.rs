//! When a call may start: writes to one collection or board in the order of their arrival, and never
//! more calls at once than a client that has stopped reading could make the server pay for.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use tokio::sync::{Mutex, OwnedMutexGuard, OwnedSemaphorePermit, Semaphore, watch};

use crate::catalogue::{Effect, Object};

/// Each has a thread. Calls that wait for a run count too, so there is room beside those.
const MOST_CALLS: usize = 16;
/// No call starts while more bytes than this wait for the client to read them.
const MOST_UNREAD_BYTES: usize = 1 << 20;
/// The arguments that name what a call writes to.
const TARGETS: [&str; 4] = ["collectionRoot", "root", "workspacePath", "project"];

pub(super) struct Admission {
    /// A queue for each target with a write under way. Tokio's locks are first come, first served.
    queues: Mutex<HashMap<PathBuf, Weak<Mutex<()>>>>,
    slots: Arc<Semaphore>,
    unread_bytes: watch::Receiver<usize>,
}

/// Drop guard that lets the next call start.
pub(super) struct Turn {
    _queue: Option<OwnedMutexGuard<()>>,
    _slot: Option<OwnedSemaphorePermit>,
}

impl Admission {
    pub(super) fn new(unread_bytes: watch::Receiver<usize>) -> Self {
        Self { queues: Mutex::default(), slots: Arc::new(Semaphore::new(MOST_CALLS)), unread_bytes }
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
        Turn { _queue: queue, _slot: slot }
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
