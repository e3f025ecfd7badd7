//! Splicing: a change to one query row or one pair of the URL touches its counterpart and no other.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::{Map, Value, json};

use self::Match::{Identical, Same, SameName};
use super::{Sides, is_path, name_of, quote, value_of};
use crate::Result;
use crate::bruno::model::url::{decode, halves};
use crate::bruno::model::view::is_enabled;
use crate::text::Unrepresentable;

/// A row or a pair: its place in its list, its name and its value.
#[derive(Clone)]
struct Entry {
    index: usize,
    name: String,
    value: String,
}

/// When two entries belong together.
#[derive(Clone, Copy)]
enum Match {
    /// Name and value are spelled alike.
    Identical,
    /// A pair has a row's name and value, as it stands or once it is decoded.
    Same,
    /// A pair has a row's name.
    SameName,
}

impl Match {
    fn holds(self, row: &Entry, pair: &Entry) -> bool {
        let spells = |piece: &str, text: &str| {
            piece.trim() == text.trim() || decode(piece) == text || decode(&piece.replace('+', " ")) == text
        };
        match self {
            Identical => row.name == pair.name && row.value == pair.value,
            Same => spells(&pair.name, &row.name) && spells(&pair.value, &row.value),
            SameName => spells(&pair.name, &row.name),
        }
    }

    /// A key that is among the [`Match::keys_of_pair`] of every pair that the row matches.
    fn key_of_row(self, row: &Entry) -> (String, String) {
        let value = if matches!(self, SameName) { "" } else { row.value.trim() };
        (row.name.trim().to_owned(), value.to_owned())
    }

    fn keys_of_pair(self, pair: &Entry) -> HashSet<(String, String)> {
        let readings = |piece: &str| {
            [piece, &decode(piece), &decode(&piece.replace('+', " "))].map(|text| text.trim().to_owned())
        };
        let values = readings(if matches!(self, SameName) { "" } else { &pair.value });
        let with_values = |name: String| values.clone().map(|value| (name.clone(), value));
        readings(&pair.name).into_iter().flat_map(with_values).collect()
    }
}

/// Brings the query of `new` in step, given that it was `old`.
pub(super) fn splice(
    old: &Sides,
    new: &mut Sides,
    named: Option<&Map<String, Value>>,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let (mut gone_rows, mut fresh_rows) = difference(rows(old, true), rows(new, true));
    let (mut gone_pairs, fresh_pairs) = difference(pairs(old), pairs(new));
    let (_, mut switched_off) = difference(rows(old, false), rows(new, false));
    let is_named = |row: &Entry| named.is_some_and(|named| named.contains_key(&row.name));
    fresh_rows.extend(rows(new, true).into_iter().filter(is_named));
    switched_off.extend(rows(new, false).into_iter().filter(is_named));
    let are_rows_changed = !(gone_rows.is_empty() && fresh_rows.is_empty());
    let indices = |list: Vec<Entry>| list.iter().map(|entry| entry.index).collect::<HashSet<usize>>();
    let (fresh_rows, fresh_pairs) = (indices(fresh_rows), indices(fresh_pairs));

    let (mut lone_rows, mut lone_pairs) = (rows(new, true), pairs(new));
    let mut couples = pair_up(&mut lone_rows, &mut lone_pairs, &[Identical, Same]);
    let mut dropped_pairs = pair_up(&mut switched_off, &mut lone_pairs, &[Same]);
    for (row, pair) in pair_changed(&mut lone_rows, &mut lone_pairs, &mut gone_rows) {
        if fresh_pairs.contains(&pair.index) {
            if fresh_rows.contains(&row.index) {
                warnings.push(format!(
                    "The URL and the row give {} different values; the URL's was kept.",
                    quote(&row.name)
                ));
            }
            new.rows[row.index]["value"] = pair.value.trim().into();
        } else if fresh_rows.contains(&row.index) {
            new.url.pairs[pair.index] = format!("{}={}", pair.name, escape(new, &row, "value", warnings)?);
        }
        couples.push((row, pair));
    }

    let (mut added_pairs, mut lone_pairs): (Vec<_>, Vec<_>) =
        lone_pairs.into_iter().partition(|pair| fresh_pairs.contains(&pair.index));
    dropped_pairs.extend(pair_up(&mut gone_rows, &mut lone_pairs, &[Same, SameName]));
    let (mut missing, mut stale): (Vec<_>, Vec<_>) =
        lone_rows.into_iter().partition(|row| fresh_rows.contains(&row.index));
    let dropped_rows = pair_up(&mut stale, &mut gone_pairs, &[Same, SameName]);
    if are_rows_changed {
        for row in stale {
            warnings.push(format!(
                "The enabled param {} was missing from the URL, and is now sent.",
                quote(&row.name)
            ));
            missing.push(row);
        }
    }

    for (row, _) in pair_up(&mut rows(new, false), &mut added_pairs, &[Same]) {
        new.rows[row.index]["enabled"] = true.into();
    }
    for pair in added_pairs {
        new.rows.push(
            json!({ "name": pair.name.trim(), "value": pair.value.trim(), "type": "query", "enabled": true }),
        );
    }
    let mut places: Vec<(usize, usize)> = couples.iter().map(|(row, pair)| (row.index, pair.index)).collect();
    missing.sort_by_key(|row| row.index);
    for row in missing {
        let pair =
            format!("{}={}", escape(new, &row, "name", warnings)?, escape(new, &row, "value", warnings)?);
        // A URL that ends in `?` or `&` has a place waiting.
        new.url.pairs.pop_if(|last| last.is_empty());
        places.push((row.index, new.url.pairs.len()));
        new.url.pairs.push(pair);
    }
    if fresh_pairs.is_empty() && old.rows != new.rows && is_in_row_order(old) {
        put_in_row_order(&mut new.url.pairs, places);
    }
    remove(&mut new.url.pairs, dropped_pairs.iter().map(|(_, pair)| pair.index));
    remove(&mut new.rows, dropped_rows.iter().map(|(row, _)| row.index));
    Ok(())
}

/// A sentence for each query row that is not sent as it is listed. A pair without a row is sent as
/// the URL shows it, which surprises nobody.
pub(super) fn disagreements(sides: &Sides) -> Vec<String> {
    let (mut lone_rows, mut lone_pairs) = (rows(sides, true), pairs(sides));
    pair_up(&mut lone_rows, &mut lone_pairs, &[Identical, Same]);
    let still_sent = pair_up(&mut rows(sides, false), &mut lone_pairs, &[Same]);
    let differing = pair_up(&mut lone_rows, &mut lone_pairs, &[SameName]);
    let missing = lone_rows.iter().map(|row| (row, "is enabled but not in the URL, so it is not sent"));
    let differing =
        differing.iter().map(|(row, _)| (row, "has another value in the URL, and the URL's is sent"));
    let still_sent =
        still_sent.iter().map(|(row, _)| (row, "is disabled but still in the URL, so it is sent"));
    missing
        .chain(differing)
        .chain(still_sent)
        .map(|(row, state)| format!("The query param {} {state}.", quote(&row.name)))
        .collect()
}

fn rows(sides: &Sides, enabled: bool) -> Vec<Entry> {
    let counts = |row: &Value| row.is_object() && !is_path(row) && is_enabled(row) == enabled;
    let rows = sides.rows.iter().enumerate().filter(|(_, row)| counts(row));
    entries(rows.map(|(index, row)| (index, (name_of(row), value_of(row)))))
}

fn pairs(sides: &Sides) -> Vec<Entry> {
    entries(sides.url.pairs.iter().map(|pair| halves(pair)).enumerate())
}

fn entries<'a>(all: impl Iterator<Item = (usize, (&'a str, &'a str))>) -> Vec<Entry> {
    all.filter(|(_, (name, _))| !name.is_empty())
        .map(|(index, (name, value))| Entry { index, name: name.to_owned(), value: value.to_owned() })
        .collect()
}

/// What only `old` has, and what only `new` has.
fn difference(mut old: Vec<Entry>, mut new: Vec<Entry>) -> (Vec<Entry>, Vec<Entry>) {
    pair_up(&mut old, &mut new, &[Identical]);
    (old, new)
}

/// Takes the entries that belong together out of two lists, trying the stricter tests first.
fn pair_up(left: &mut Vec<Entry>, right: &mut Vec<Entry>, tests: &[Match]) -> Vec<(Entry, Entry)> {
    let mut couples = Vec::new();
    for test in tests {
        if left.is_empty() {
            break;
        }
        let mut by_key: HashMap<(String, String), VecDeque<usize>> = HashMap::new();
        for (place, entry) in right.iter().enumerate() {
            test.keys_of_pair(entry)
                .into_iter()
                .for_each(|key| by_key.entry(key).or_default().push_back(place));
        }
        let mut free: Vec<Option<Entry>> = right.drain(..).map(Some).collect();
        left.retain(|entry| {
            let Some(places) = by_key.get_mut(&test.key_of_row(entry)) else { return true };
            let fits = |place: &usize| free[*place].as_ref().is_some_and(|other| test.holds(entry, other));
            let partner = places.iter().position(fits).and_then(|found| free[places.remove(found)?].take());
            let Some(partner) = partner else { return true };
            couples.push((entry.clone(), partner));
            false
        });
        right.extend(free.into_iter().flatten());
    }
    couples
}

/// Pairs rows and pairs that share only their name. Among namesakes, the pair of a row that is gone
/// comes first, so that one which only the URL has is left alone.
fn pair_changed(
    rows: &mut Vec<Entry>,
    pairs: &mut Vec<Entry>,
    gone_rows: &mut Vec<Entry>,
) -> Vec<(Entry, Entry)> {
    let gone: HashSet<(String, String)> = gone_rows.iter().map(|row| Same.key_of_row(row)).collect();
    pairs.sort_by_cached_key(|pair| Same.keys_of_pair(pair).is_disjoint(&gone));
    let couples = pair_up(rows, pairs, &[SameName]);
    pairs.sort_by_key(|pair| pair.index);
    pair_up(gone_rows, &mut couples.iter().map(|(_, pair)| pair.clone()).collect(), &[Same, SameName]);
    couples
}

fn is_in_row_order(sides: &Sides) -> bool {
    let mut couples = pair_up(&mut rows(sides, true), &mut pairs(sides), &[Identical, Same]);
    couples.sort_by_key(|(row, _)| row.index);
    couples.is_sorted_by_key(|(_, pair)| pair.index)
}

/// Deals the pairs that have rows back into their own places, in the order of those rows.
fn put_in_row_order(pairs: &mut [String], mut places: Vec<(usize, usize)>) {
    places.sort_unstable();
    let texts: Vec<String> = places.iter().map(|(_, place)| std::mem::take(&mut pairs[*place])).collect();
    places.sort_unstable_by_key(|(_, place)| *place);
    for ((_, place), text) in places.into_iter().zip(texts) {
        pairs[place] = text;
    }
}

fn remove<T>(list: &mut Vec<T>, indices: impl Iterator<Item = usize>) {
    let (removed, mut index): (HashSet<usize>, usize) = (indices.collect(), 0);
    list.retain(|_| {
        index += 1;
        !removed.contains(&(index - 1))
    });
}

/// A row's name or value as it goes into the URL: as typed, but for the characters that would start
/// another pair or end the query.
fn escape(sides: &Sides, row: &Entry, member: &str, warnings: &mut Vec<String>) -> Result<String> {
    let is_name = member == "name";
    let text = if is_name { &row.name } else { &row.value };
    let splits = |c: char| c == '&' || (is_name && c == '=');
    if sides.encodes {
        if text.contains(splits) {
            return Err(Unrepresentable::new(
                format!("request.params[{}].{member}", row.index),
                "Bruno splits the query at each & and first = before it encodes the URL, and would encode an escape twice",
                "Set settings.encodeUrl to false in the same call; the character is then written as a %-escape.",
            )
            .into());
        }
        return Ok(text.clone());
    }
    let needs_escape = |c: char| splits(c) || c == '#' || c.is_ascii_control();
    if text.contains(needs_escape) {
        warnings.push(format!(
            "The {member} of the param {} is %-escaped in the URL, to keep it whole.",
            quote(&row.name)
        ));
    }
    Ok(text
        .chars()
        .map(|c| if needs_escape(c) { format!("%{:02X}", u32::from(c)) } else { c.to_string() })
        .collect())
}
