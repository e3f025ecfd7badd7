//! Parameters that got another name in the URL, and are otherwise the same.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::{Sides, is_path, name_of};
use crate::bruno::model::url::halves;

/// For a URL that was respelled. Keeping its rows in step has replaced the row of a renamed parameter with a
/// bare one at the end; this gives that its place and its description back, and a path parameter its value.
pub(crate) fn follow_renames(before: &Value, after: &mut Value) {
    let (old, new) = (Sides::of(before), Sides::of(after));
    let mut new_names: HashMap<(bool, &str), &str> = HashMap::new();
    for is_path in [true, false] {
        let (from, to) = (names(&old, is_path), names(&new, is_path));
        let (known, kept): (HashSet<_>, HashSet<_>) = (from.iter().collect(), to.iter().collect());
        // If one was added or removed too, there is no telling which became which.
        if from.len() == to.len() {
            let renamed =
                from.iter().zip(&to).filter(|(from, to)| !kept.contains(from) && !known.contains(to));
            new_names.extend(renamed.map(|(from, to)| ((is_path, *from), *to)));
        }
    }
    if new_names.is_empty() {
        return;
    }
    let mut waiting: HashMap<(bool, &str), Vec<usize>> = HashMap::new();
    for (index, row) in new.rows.iter().enumerate().rev() {
        waiting.entry((is_path(row), name_of(row))).or_default().push(index);
    }
    let (mut unplaced, mut rows): (Vec<_>, _) = (new.rows.iter().map(Some).collect(), Vec::new());
    for row in &old.rows {
        let key = (is_path(row), name_of(row));
        // A disabled row is not in the URL, and so keeps its name.
        let new_name = new_names.get(&key).filter(|_| row["enabled"] != false);
        let index = waiting.get_mut(&(key.0, new_name.copied().unwrap_or(key.1))).and_then(Vec::pop);
        let Some(successor) = index.and_then(|index| unplaced[index].take()) else { continue };
        rows.push(if new_name.is_some() { renamed(row, successor) } else { successor.clone() });
    }
    rows.extend(unplaced.into_iter().flatten().cloned());
    after["request"]["params"] = rows.into();
}

fn names(sides: &Sides, is_path: bool) -> Vec<&str> {
    match is_path {
        true => sides.url.placeholders().into_iter().map(|(_, name)| name).collect(),
        false => sides.url.pairs.iter().map(|pair| halves(pair).0).collect(),
    }
}

fn renamed(row: &Value, successor: &Value) -> Value {
    let mut row = row.clone();
    row["name"] = successor["name"].clone();
    if !is_path(&row) {
        row["value"] = successor["value"].clone();
    }
    row
}
