//! Which request stands for which operation.

use std::collections::{HashMap, HashSet};

use super::lock::{Import, Lock};
use super::urls::template_of;
use crate::RelPath;
use crate::bruno::model::url::Url;
use crate::openapi::{Api, outline};

/// What is known of a request without reading all of it.
#[derive(Clone, Copy)]
pub(crate) struct Listed<'a> {
    pub(crate) path: &'a RelPath,
    /// Both are empty if the file does not parse.
    pub(crate) method: &'a str,
    pub(crate) url: &'a str,
    pub(crate) tags: &'a [String],
}

/// The requests of one import, sorted by what they stand for.
pub(crate) struct Links<'a> {
    /// For each operation of the description, in its order.
    pub(crate) operations: Vec<Linked<'a>>,
    /// The recorded operations that the description no longer has.
    pub(crate) removed: Vec<(&'a str, Vec<Listed<'a>>)>,
    /// The requests for no operation.
    pub(crate) unmatched: Vec<Listed<'a>>,
    /// What the matched URLs have before the operation's path, each time that one does.
    pub(crate) bases: Vec<String>,
}

/// What the collection has for one operation.
#[derive(Clone, Default)]
pub(crate) struct Linked<'a> {
    /// The key of its record, which has the method and the path that it had then.
    pub(crate) record: Option<&'a str>,
    pub(crate) requests: Vec<Listed<'a>>,
}

/// The index of the import that each request belongs to, if there is one: that which has it on record, else
/// that which generated its URL, else that whose base its URL has, else that of the nearest folder around it.
pub(crate) fn owners(lock: &Lock, all: &[Listed<'_>]) -> Vec<Option<usize>> {
    let recorded: Vec<HashSet<&RelPath>> =
        lock.imports.iter().map(|import| import.requests().collect()).collect();
    let urls: Vec<HashSet<&str>> = lock
        .imports
        .iter()
        .map(|import| import.operations.values().map(|it| it.url.as_str()).collect())
        .collect();
    let owner = |request: &Listed<'_>| {
        let claim = |(index, import): (usize, &Import)| {
            let depth = request.path.below(&import.folder).map(|_| import.folder.as_str().len());
            let has_url = urls[index].contains(Url::split(request.url).base());
            let signs = [recorded[index].contains(request.path), has_url, import.is_base_of(request.url)];
            if signs == [false; 3] && depth.is_none() { None } else { Some(((signs, depth), index)) }
        };
        lock.imports.iter().enumerate().filter_map(claim).max().map(|(_, index)| index)
    };
    all.iter().map(owner).collect()
}

/// The record of each operation: the one with its method and path, else one whose path differs only in
/// the names of parameters, else the one with its `operationId`.
pub(crate) fn records<'a>(import: &'a Import, api: &Api<'_>) -> Vec<Option<&'a str>> {
    let labels: Vec<String> = api.operations.iter().map(|operation| operation.label()).collect();
    let mut found: Vec<Option<&str>> = vec![None; labels.len()];
    let ways: [fn(&str, &str) -> String; 3] =
        [|label, _| label.to_owned(), |label, _| outline(label), |_, id| id.to_owned()];
    for key_of in ways {
        let taken: HashSet<&str> = found.iter().flatten().copied().collect();
        let free = import.operations.iter().rev().filter(|(label, _)| !taken.contains(label.as_str()));
        let mut free: HashMap<String, &str> =
            free.map(|(label, record)| (key_of(label, &record.id), label.as_str())).collect();
        free.remove("");
        for (index, slot) in found.iter_mut().enumerate().filter(|(_, slot)| slot.is_none()) {
            *slot = free.remove(&key_of(&labels[index], api.operations[index].id));
        }
    }
    found
}

impl<'a> Links<'a> {
    /// A request stands for the operation that its method and path fit, now or at the last sync, wherever
    /// it is and whatever it is called. One whose URL fits none stands for what it did before.
    pub(crate) fn new(import: &'a Import, api: &Api<'_>, requests: &[Listed<'a>]) -> Self {
        let records = records(import, api);
        // Operations are numbered in order, and the removed ones after them.
        let mut numbers: HashMap<&str, usize> =
            records.iter().enumerate().filter_map(|(number, label)| Some(((*label)?, number))).collect();
        let gone: Vec<&str> =
            import.operations.keys().map(String::as_str).filter(|it| !numbers.contains_key(it)).collect();
        numbers.extend(gone.iter().copied().zip(records.len()..));

        let (mut routes, mut last_seen) = (api.routes(), HashMap::new());
        for (label, record) in &import.operations {
            let (method, path) = label.split_once(' ').unwrap_or_default();
            routes.add(numbers[label.as_str()], method, path);
            last_seen.extend(
                record
                    .requests
                    .iter()
                    .map(|own| (own, (numbers[label.as_str()], method, record.url.as_str()))),
            );
        }

        let mut found = vec![Vec::new(); records.len() + gone.len()];
        let (mut unmatched, mut bases) = (Vec::new(), Vec::new());
        for request in requests {
            let url = Url::split(request.url.trim());
            let seen = last_seen.get(request.path).copied();
            let mut number = seen.map(|(number, ..)| number);
            if seen.is_none_or(|(_, method, generated)| (method, generated) != (request.method, url.base())) {
                let own = request.url.strip_prefix(&import.base).filter(|_| import.is_base_of(request.url));
                if let Some((fitting, skipped)) =
                    routes.find(request.method, &template_of(own.unwrap_or(request.url)))
                {
                    let segments = url.path.split('/').filter(|segment| !segment.is_empty()).take(skipped);
                    bases.push(segments.fold(url.origin().to_owned(), |base, segment| base + "/" + segment));
                    number = Some(fitting);
                }
            }
            number.map_or(&mut unmatched, |number| &mut found[number]).push(*request);
        }
        let removed = gone.into_iter().zip(found.split_off(records.len())).collect();
        let operations = records.into_iter().zip(found).map(|(record, requests)| Linked { record, requests });
        Self { operations: operations.collect(), removed, unmatched, bases }
    }
}
