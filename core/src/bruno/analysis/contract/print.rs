//! Fingerprints of what was generated, and the three-way merge that they make possible.
//!
//! A print has the shape of a value and none of its texts. So it is small, holds no credential, and still
//! tells whether a part is as it was generated.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::revision::Revision;

/// The first 48 bits of the SHA-256 of a value's JSON. Lock files store it, so it must never change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Hash(String);

impl Hash {
    pub(crate) fn of(value: &Value) -> Self {
        Self::of_json(&serde_json::to_vec(value).unwrap_or_default())
    }

    pub(super) fn of_json(json: &[u8]) -> Self {
        Self(BASE64.encode(&Revision::of(json).as_ref()[..6]))
    }
}

/// An object by its members, and anything else by its hash.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(crate) enum Print {
    Whole(Hash),
    Members(BTreeMap<String, Print>),
}

/// The derived one would copy each part once for every object around it.
impl<'de> Deserialize<'de> for Print {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Print;

            fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str("a hash or an object")
            }

            fn visit_str<E>(self, hash: &str) -> Result<Print, E> {
                Ok(Print::Whole(Hash(hash.to_owned())))
            }

            fn visit_map<M: MapAccess<'de>>(self, members: M) -> Result<Print, M::Error> {
                BTreeMap::deserialize(MapAccessDeserializer::new(members)).map(Print::Members)
            }
        }
        deserializer.deserialize_any(Either)
    }
}

impl Default for Print {
    fn default() -> Self {
        Self::Members(BTreeMap::new())
    }
}

impl Print {
    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::Object(members) => {
                Self::Members(members.iter().map(|(key, member)| (key.clone(), Self::of(member))).collect())
            }
            other => Self::Whole(Hash::of(other)),
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        if let Self::Members(members) = self { members.get(key) } else { None }
    }

    /// Follows a file that was `before` and is `after` in the other format, so that each part of it which was as
    /// generated still is.
    pub(crate) fn respell(&mut self, before: &Self, after: &Self) {
        match (&mut *self, before, after) {
            (Self::Members(own), Self::Members(before), Self::Members(after)) => {
                own.retain(|key, part| after.contains_key(key) || before.get(key) != Some(part));
                for (key, new) in after {
                    match (own.get_mut(key), before.get(key)) {
                        (Some(part), Some(old)) => part.respell(old, new),
                        (None, None) => drop(own.insert(key.clone(), new.clone())),
                        _ => {}
                    }
                }
            }
            (own, _, _) if own == before => *own = after.clone(),
            _ => {}
        }
    }

    /// The members of the member `key`, if it has any.
    pub(super) fn members_of(&mut self, key: &str) -> Option<&mut BTreeMap<String, Self>> {
        let Self::Members(members) = self else { return None };
        if let Self::Members(inner) = members.get_mut(key)? { Some(inner) } else { None }
    }
}

/// What a merge did about one part that the description changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decision {
    Added,
    Changed,
    Removed,
    /// The user changed the part too, and theirs stays.
    KeptEdit,
    /// The user changed a part that the description no longer has.
    KeptRemoved,
    /// The user removed a part that the description changed.
    KeptAbsent,
}

/// The three versions of one part, each of which may not exist.
#[derive(Clone, Copy)]
pub(super) struct Versions<'a> {
    /// What was generated last time.
    pub(super) base: Option<&'a Print>,
    /// What the user has now.
    pub(super) ours: Option<&'a Value>,
    /// What is generated now.
    pub(super) theirs: Option<&'a Value>,
}

impl<'a> Versions<'a> {
    pub(super) fn member(self, key: &str) -> Self {
        let member = |value: Option<&'a Value>| value?.as_object()?.get(key);
        Self {
            base: self.base.and_then(|base| base.get(key)),
            ours: member(self.ours),
            theirs: member(self.theirs),
        }
    }

    /// Whether the description has something else than it had.
    pub(super) fn has_moved(self) -> bool {
        self.theirs.map(Print::of).as_ref() != self.base
    }

    /// Whether the user has what was generated.
    pub(super) fn is_untouched(self) -> bool {
        self.ours.map(Print::of).as_ref() == self.base
    }
}

/// A merge, with a log of its decisions.
#[derive(Default)]
pub(super) struct Merger {
    /// Each with the keys that lead to its part.
    pub(super) decisions: Vec<(Vec<String>, Decision)>,
    /// Whether the description could not be read whole, so that a part which it lacks may still be there.
    pub(super) is_incomplete: bool,
    /// Whether the user wrote what is there, even where it is the same as what would have been generated.
    pub(super) is_users: bool,
}

impl Merger {
    /// Merges objects member by member, and anything else as a whole.
    pub(super) fn merge(&mut self, at: &[String], versions: Versions<'_>) -> Option<Value> {
        let (Some(Value::Object(ours)), Some(Value::Object(theirs)), None | Some(Print::Members(_))) =
            (versions.ours, versions.theirs, versions.base)
        else {
            return self.merge_whole(at, versions);
        };
        let mut merged = Map::new();
        for key in ours.keys().chain(theirs.keys().filter(|key| !ours.contains_key(*key))) {
            let inner = [at, std::slice::from_ref(key)].concat();
            merged.extend(self.merge(&inner, versions.member(key)).map(|value| (key.clone(), value)));
        }
        Some(merged.into())
    }

    pub(super) fn merge_whole(&mut self, at: &[String], versions: Versions<'_>) -> Option<Value> {
        let Versions { ours, theirs, .. } = versions;
        if ours == theirs || !versions.has_moved() || (theirs.is_none() && self.is_incomplete) {
            return ours.cloned();
        }
        let is_untouched = versions.is_untouched() && !(self.is_users && ours.is_some());
        let decision = match (is_untouched, ours, theirs) {
            (true, None, _) => Decision::Added,
            (true, _, None) => Decision::Removed,
            (true, _, _) => Decision::Changed,
            (false, None, _) => Decision::KeptAbsent,
            (false, _, None) => Decision::KeptRemoved,
            (false, _, _) => Decision::KeptEdit,
        };
        self.decisions.push((at.to_vec(), decision));
        if is_untouched { theirs.cloned() } else { ours.cloned() }
    }
}
