//! Sharing one job among threads that end with it. It is no part of the public interface.

use std::sync::{Mutex, PoisonError};

/// Starting a thread costs about as much as reading and parsing this many small files.
const ITEMS_PER_THREAD: usize = 64;
const MOST_THREADS: usize = 8;
/// The work may be a parser's, which recurses as deep as its own limits allow.
const STACK_BYTES: usize = 8 << 20;

/// How many threads are worth it for computing something for so many items.
pub fn for_items(count: usize) -> usize {
    match (count / ITEMS_PER_THREAD).min(MOST_THREADS) {
        0 | 1 => 1,
        wanted => std::thread::available_parallelism().map_or(1, usize::from).min(wanted),
    }
}

/// How many are worth it for flushing so many files. A disk takes many at once in little more time than one.
/// Each thread holds a file open, and macOS allows a process only 256.
pub fn for_flushes(count: usize) -> usize {
    (count / 8).min(32)
}

/// Runs `work` on up to that many threads at once, this one among them.
pub fn run(threads: usize, work: impl Fn() + Sync) {
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If no thread can be had, this one does all the work.
            let _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work);
        }
        work();
    });
}

/// What `work` makes of each item, in their order.
pub fn map<T: Send, R: Send>(threads: usize, items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let (pending, done) = (Mutex::new(items.into_iter().enumerate()), Mutex::new(Vec::new()));
    let next = || pending.lock().unwrap_or_else(PoisonError::into_inner).next();
    run(threads, || {
        let own: Vec<_> = std::iter::from_fn(next).map(|(index, item)| (index, work(item))).collect();
        done.lock().unwrap_or_else(PoisonError::into_inner).extend(own);
    });
    let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
