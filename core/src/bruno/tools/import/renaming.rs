//! Giving an import's variables names that Bruno allows and that are free, wherever they stand.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde_json::Value;

use super::tree::Tree;
use crate::bruno::analysis::variables::{
    Action, Field, Role, fields, free_name, is_allowed_in_name, is_dynamic, placeholders, rewrite_fields,
};
use crate::bruno::tools::losses::Loss;
use crate::text::lines::{clip, replace_ranges};
use crate::text::listing::some_of;

/// New names by old ones.
pub(super) type Renames = BTreeMap<String, String>;

/// Renames the variables whose names Bruno's scripts and its editor refuse. A name becomes the same in every
/// import, so that a collection and its environments still agree. It returns all the names that the tree has then.
pub(super) fn make_valid(tree: &mut Tree) -> BTreeSet<String> {
    let (mut names, mut losses) = (BTreeSet::new(), Vec::new());
    let mut add = |item: &str, field: &Field<'_>| {
        for (range, is_sure) in names_in(field) {
            let name = &field.text[range];
            if (is_sure || may_be_a_name(name)) && !name.starts_with('$') {
                names.insert(name.to_owned());
            }
            if field.is_live {
                losses.extend(loss_of(item, name));
            }
        }
    };
    tree.for_each_node(|node| fields(&node.model).iter().for_each(|field| add(&node.item, field)));
    for variable in tree.all_variables() {
        add(&variable.name, &Field::alone(&variable.name, Role::DefinedName));
        if !variable.is_secret() {
            add(&variable.name, &Field::alone(&variable.text(), Role::VariableValue));
        }
    }
    tree.losses.append(&mut losses);

    let mut renames = Renames::new();
    for name in Vec::from_iter(names.extract_if(.., |name| valid(name) != *name)) {
        let new = free_name(&valid(&name), |new| names.contains(new));
        names.insert(new.clone());
        renames.insert(name, new);
    }
    if !renames.is_empty() {
        let pairs = renames.iter().map(|(old, new)| format!("{:?} is {}", clip(old, 60), clip(new, 60)));
        tree.notes.push(format!("Bruno does not allow some names of variables, so {}.", some_of(pairs, 10)));
    }
    apply(tree, &renames);
    names
}

pub(super) fn apply(tree: &mut Tree, renames: &Renames) {
    if renames.is_empty() {
        return;
    }
    let renamed = |field: &Field<'_>| {
        let new = |(range, _): (Range<usize>, bool)| Some((range.clone(), renames.get(&field.text[range])?));
        replace_ranges(field.text, names_in(field).into_iter().filter_map(new))
    };
    tree.for_each_node(|node| rewrite_fields(&mut node.model, |_, field| Some(renamed(field))));
    for variable in tree.all_variables() {
        variable.name = renamed(&Field::alone(&variable.name, Role::DefinedName));
        if let Value::String(text) = &mut variable.value {
            *text = renamed(&Field::alone(text, Role::VariableValue));
        }
    }
}

/// Where a field names variables, in order. Braces may also be those of another template language.
fn names_in(field: &Field<'_>) -> Vec<(Range<usize>, bool)> {
    let sure =
        field.mentions().into_iter().filter(|it| !matches!(it.action, Action::Fills | Action::MayFill));
    let mut names: Vec<_> = sure.map(|it| (it.start..it.start + it.name.len(), true)).collect();
    names.extend(placeholders(field.text).map(|range| (range, false)));
    names.sort_by_key(|(range, _)| range.start);
    names.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
    names
}

fn may_be_a_name(name: &str) -> bool {
    name.len() <= 100
        && name.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && !name.ends_with(' ')
        && name.chars().all(|c| c.is_alphanumeric() || " _-.:/@+".contains(c))
}

/// Other alphabets get their numbers, or two names of one length would be the same.
fn valid(name: &str) -> String {
    let spelled = |c: char| match c {
        _ if is_allowed_in_name(c) => c.to_string(),
        _ if c.is_ascii() => "_".to_owned(),
        _ => format!("u{:04x}", u32::from(c)),
    };
    if name.is_empty() { "unnamed".to_owned() } else { name.chars().map(spelled).collect() }
}

fn loss_of(item: &str, name: &str) -> Option<Loss> {
    let shown = clip(name, 60);
    if name.starts_with("vault:") {
        let what = format!("The value of {{{{{shown}}}}} is in Postman's vault, which no export has.");
        Some(Loss::new(
            item,
            what,
            format!("It is now {{{{{}}}}}. Give that a value with set_secret.", valid(shown)),
        ))
    } else if name.strip_prefix('$').is_some_and(may_be_a_name) && !is_dynamic(name) {
        Some(Loss::new(item, format!("Bruno has no {{{{{shown}}}}}."), "Use a variable that a script sets."))
    } else {
        None
    }
}
