//! Threads, and mutexes without poisoning. What those guard here is valid after every step, so a panic in one
//! call must not fail the later ones.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use brukit_ports::threads;

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn into_inner<T>(mutex: Mutex<T>) -> T {
    mutex.into_inner().unwrap_or_else(PoisonError::into_inner)
}
