//! The names of an import's folders and requests. They are those that Bruno's own import gives.

use std::collections::{HashMap, HashSet};

use crate::openapi::Operation;

/// A tag as both formats can hold it: words joined by `_`. It may be empty.
pub(super) fn tag(given: &str) -> String {
    let words = given.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").trim_matches(['-', '_']).to_owned()
}

/// The tag after which an operation's folder is named; empty if it has no folder.
pub(crate) fn folder(operation: &Operation<'_>) -> String {
    tag(operation.tags.first().unwrap_or(&""))
}

/// The operations in the order of their folders, those without one last, each with its index and a
/// name that no other has.
pub(super) fn in_order(operations: &[Operation<'_>]) -> Vec<(usize, String)> {
    let (mut order, mut places): (Vec<usize>, _) = ((0..operations.len()).collect(), HashMap::new());
    order.sort_by_cached_key(|&index| match folder(&operations[index]) {
        tag if tag.is_empty() => usize::MAX,
        tag => *places.entry(tag).or_insert(index),
    });
    let (mut used, mut numbers) = (HashSet::new(), HashMap::new());
    let mut named = Vec::new();
    for index in order {
        let wanted = wanted_name(&operations[index]);
        let mut name = wanted.clone();
        if used.contains(&name) {
            name = format!("{wanted} ({})", operations[index].method);
        }
        while !used.insert(name.clone()) {
            let number = numbers.entry(wanted.clone()).and_modify(|number| *number += 1).or_insert(1_usize);
            name = format!("{wanted} ({number})");
        }
        named.push((index, name));
    }
    named
}

fn wanted_name(operation: &Operation<'_>) -> String {
    let given = [operation.summary, operation.id, operation.docs].into_iter().find(|text| !text.is_empty());
    let words: Vec<&str> = given.unwrap_or_default().split_whitespace().collect();
    match words.join(" ").trim_end_matches(['.', ' ']) {
        "" => format!(
            "{} {}",
            operation.method.to_lowercase(),
            operation.path.replace('{', ":").replace('}', "")
        ),
        name => name.to_owned(),
    }
}
