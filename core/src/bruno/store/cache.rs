//! A cache of one value for each collection, bounded by the values' total size.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::Location;
use crate::sync::lock;

/// Keeps the values that were used last.
pub(super) struct Cache<T> {
    capacity: usize,
    /// Each value with its size, the newest first.
    entries: Mutex<VecDeque<(Location, Arc<T>, usize)>>,
}

impl<T> Cache<T> {
    /// `capacity` is in the unit of the sizes that [`Cache::keep`] is given.
    pub(super) fn new(capacity: usize) -> Self {
        Self { capacity, entries: Mutex::default() }
    }

    pub(super) fn get(&self, collection: &Location) -> Option<Arc<T>> {
        lock(&self.entries).iter().find(|(own, ..)| own == collection).map(|(_, value, _)| value.clone())
    }

    /// Drops the oldest values that no longer fit. The newest stays, however large it is.
    pub(super) fn keep(&self, collection: &Location, value: Arc<T>, size: usize) {
        let mut entries = lock(&self.entries);
        let mut total = size;
        entries.retain(|(own, _, size)| {
            if own == collection {
                return false;
            }
            total += size;
            total <= self.capacity
        });
        entries.push_front((collection.clone(), value, size));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_small_values_stay_and_a_large_one_displaces_the_oldest() {
        let at = |number: usize| Location::trusted(std::path::Path::new("/")).join(number.to_string());
        let cache = Cache::new(300);
        (0..200).for_each(|number| cache.keep(&at(number), Arc::new(number), 1));
        assert!(cache.get(&at(0)).is_some());
        cache.keep(&at(200), Arc::new(200), 299);
        assert!(cache.get(&at(199)).is_some() && cache.get(&at(198)).is_none());
    }
}
