//! The values that scripts gave to environment variables, kept for later runs as Desktop keeps them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;

use serde_json::Value;

use super::{ENVIRONMENTS, OwnerKind, stem};
use crate::Location;
use crate::bruno::analysis::credentials::redact::Hidden;
use crate::bruno::model::Hosts;
use crate::sync::lock;

const MOST_ENVIRONMENTS: usize = 64;

/// Identifies one environment.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Key {
    /// The folder of the collection or workspace.
    pub(crate) owner: Location,
    pub(crate) kind: OwnerKind,
    /// `None` for the runs that have no environment.
    pub(crate) name: Option<String>,
}

/// The changes in each environment, the one changed last first.
#[derive(Default)]
pub(crate) struct ScriptVariables(Mutex<VecDeque<(Key, BTreeMap<String, Change>)>>);

/// What a script did to one variable.
#[derive(Clone)]
pub(crate) struct Change {
    /// What the environment itself said at the time. Once it says something else, that is newer.
    pub(crate) replaces: Option<Value>,
    /// `None` if the script deleted the variable.
    pub(crate) value: Option<Value>,
    /// The secrets in the value, which a later run may not know of.
    pub(crate) hidden: Hidden,
    /// The bindings that confined the run, each of which holds for the value.
    pub(crate) bindings: Vec<Binding>,
}

/// The hosts of one bound secret.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Binding {
    pub(crate) secret: String,
    pub(crate) hosts: Hosts,
}

impl ScriptVariables {
    /// The changes in an environment. Those of which `still_holds` says otherwise are forgotten.
    pub(crate) fn recall(
        &self,
        key: &Key,
        still_holds: impl Fn(&str, &Change) -> bool,
    ) -> BTreeMap<String, Change> {
        let mut all = lock(&self.0);
        let Some((_, changes)) = all.iter_mut().find(|(known, _)| known == key) else {
            return BTreeMap::new();
        };
        changes.retain(|name, change| still_holds(name, change));
        changes.clone()
    }

    /// Keeps what a run changed.
    pub(crate) fn keep(&self, key: &Key, changed: impl IntoIterator<Item = (String, Change)>) {
        let mut all = lock(&self.0);
        let place = all.iter().position(|(known, _)| known == key);
        let mut changes =
            place.and_then(|place| all.remove(place)).map(|(_, changes)| changes).unwrap_or_default();
        changes.extend(changed);
        changes.retain(|_, change| change.value != change.replaces);
        if !changes.is_empty() {
            all.push_front((key.clone(), changes));
            all.truncate(MOST_ENVIRONMENTS);
        }
    }

    /// Forgets the environments that went away with the file or folder at `place`, so that their values
    /// do not reach others that take their names.
    pub(crate) fn forget_at(&self, place: &Location) {
        lock(&self.0).retain(|(Key { owner, name, .. }, _)| {
            let is_its_file = place.parent() == Some(owner.join(ENVIRONMENTS))
                && name.as_deref() == Some(stem(place.path()));
            !is_its_file && owner.below(place).is_none()
        });
    }

    pub(crate) fn forget(&self, key: &Key) {
        lock(&self.0).retain(|(known, _)| known != key);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_change_is_kept_until_it_is_outdated_or_its_environment_goes() {
        let api = Location::trusted(std::path::Path::new("/code")).join("api");
        let key =
            |name: &str| Key { owner: api.clone(), kind: OwnerKind::Collection, name: Some(name.to_owned()) };
        let change = |name: &str| {
            let (value, hidden) = (Some(json!(1)), Hidden::default());
            (name.to_owned(), Change { replaces: None, value, hidden, bindings: Vec::new() })
        };
        let memory = ScriptVariables::default();
        let names = |environment| Vec::from_iter(memory.recall(&key(environment), |_, _| true).into_keys());
        memory.keep(&key("dev"), ["a", "b"].map(change));
        memory.keep(&key("prod"), ["c"].map(change));

        memory.recall(&key("dev"), |name, _| name != "a");
        assert_eq!(names("dev"), ["b"]);
        memory.forget_at(&api.join("environments/dev.bru"));
        assert_eq!([names("dev"), names("prod")].concat(), ["c"]);
        memory.forget_at(&api);
        assert!(names("prod").is_empty());
    }
}
