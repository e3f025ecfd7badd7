//! Which element of an old list each element of a new one continues.

use std::collections::{HashMap, VecDeque};

use serde_json::Value;

/// The members that name a row, as JSON pointers.
const NAMES: [&str; 5] = ["/name", "/expression", "/variable/name", "/title", "/path"];

/// For each element of `new`, the index of its counterpart in `old`. Equal elements pair first,
/// then those with the same name, then those that stand in the same gap.
pub(crate) fn pair(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let mut pairing = Pairing { sources: vec![None; new.len()], is_taken: vec![false; old.len()] };
    // The common ends go first, so that of two equal rows the one that stayed in place is kept.
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let tails = (head..old.len()).rev().zip((head..new.len()).rev());
    for (from, to) in (0..head).zip(0..head).chain(tails.take_while(|&(from, to)| old[from] == new[to])) {
        pairing.join(from, to);
    }
    pairing.join_by(old, new, Some);
    pairing.join_by(old, new, |row| NAMES.iter().find_map(|name| row.pointer(name)));
    let mut next = 0;
    for to in 0..new.len() {
        if pairing.sources[to].is_none() && pairing.is_taken.get(next) == Some(&false) {
            pairing.join(next, to);
        }
        next = pairing.sources[to].map_or(next, |from| from + 1);
    }
    pairing.sources
}

struct Pairing {
    sources: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairing {
    fn join(&mut self, from: usize, to: usize) {
        self.sources[to] = Some(from);
        self.is_taken[from] = true;
    }

    fn join_by<'a>(
        &mut self,
        old: &'a [Value],
        new: &'a [Value],
        key: impl Fn(&'a Value) -> Option<&'a Value>,
    ) {
        let mut free: HashMap<&Value, VecDeque<usize>> = HashMap::new();
        for (from, element) in old.iter().enumerate().filter(|(from, _)| !self.is_taken[*from]) {
            if let Some(key) = key(element) {
                free.entry(key).or_default().push_back(from);
            }
        }
        for (to, element) in new.iter().enumerate() {
            if self.sources[to].is_none()
                && let Some(from) = key(element).and_then(|key| free.get_mut(key)?.pop_front())
            {
                self.join(from, to);
            }
        }
    }
}
