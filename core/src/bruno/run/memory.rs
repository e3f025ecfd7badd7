//! The values that scripts gave to environment variables, kept for later runs as Desktop keeps them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;

use serde_json::{Map, Value};

use super::lock;
use crate::Location;

const MOST_ENVIRONMENTS: usize = 64;

/// The collection or workspace, whether it is the latter, and the environment's name.
pub(super) type Key = (Location, bool, Option<String>);

/// The changes in each environment, the one changed last first.
#[derive(Default)]
pub(super) struct Memory(Mutex<VecDeque<(Key, BTreeMap<String, Change>)>>);

struct Change {
    /// What the environment itself said at the time. Once it says something else, that is newer.
    replaces: Option<Value>,
    /// `None` if the script deleted the variable.
    value: Option<Value>,
}

impl Memory {
    /// Applies the changes that still hold to an environment's `values`, and gives the names that they set.
    pub(super) fn recall(&self, key: &Key, values: &mut Map<String, Value>) -> Vec<String> {
        let mut all = lock(&self.0);
        let Some((_, changes)) = all.iter_mut().find(|(known, _)| known == key) else { return Vec::new() };
        changes.retain(|name, change| values.get(name) == change.replaces.as_ref());
        for (name, change) in &*changes {
            match &change.value {
                Some(value) => values.insert(name.clone(), value.clone()),
                None => values.shift_remove(name),
            };
        }
        changes.iter().filter(|(_, change)| change.value.is_some()).map(|(name, _)| name.clone()).collect()
    }

    /// Keeps the new values of a run in an environment whose own values are `stored`.
    pub(super) fn keep(&self, key: &Key, stored: &Map<String, Value>, changed: &[(String, Option<Value>)]) {
        let mut all = lock(&self.0);
        let place = all.iter().position(|(known, _)| known == key);
        let mut changes =
            place.and_then(|place| all.remove(place)).map(|(_, changes)| changes).unwrap_or_default();
        for (name, value) in changed {
            changes
                .insert(name.clone(), Change { replaces: stored.get(name).cloned(), value: value.clone() });
        }
        changes.retain(|_, change| change.value != change.replaces);
        if !changes.is_empty() {
            all.push_front((key.clone(), changes));
            all.truncate(MOST_ENVIRONMENTS);
        }
    }

    pub(super) fn forget(&self, key: &Key) {
        lock(&self.0).retain(|(known, _)| known != key);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_change_holds_until_the_environment_itself_changes() {
        let key = (Location::trusted(std::path::Path::new("/api")), false, Some("dev".into()));
        let values = |value: Value| value.as_object().unwrap().clone();
        let memory = Memory::default();
        let changed = [("a".into(), Some(json!(2))), ("b".into(), None), ("c".into(), Some(json!(3)))];
        memory.keep(&key, &values(json!({"a": 1, "b": 1})), &changed);

        let mut edited = values(json!({"a": 9, "b": 1}));
        assert_eq!(memory.recall(&key, &mut edited), ["c"]);
        assert_eq!(edited, values(json!({"a": 9, "c": 3})));
        assert!(memory.recall(&(key.0.clone(), false, None), &mut edited).is_empty());
    }
}
