//! Matching an old list with a new one.

use std::collections::HashMap;
use std::hash::Hash;

use similar::{Algorithm, DiffTag};

/// Finding the fewest changes is quadratic, so beyond this many pairs elements are matched by place.
const MOST_COMPARISONS: usize = 4_000_000;

/// What becomes of an element, by its index in the old list and in the new.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Keep(usize),
    Change(usize, usize),
    Remove(usize),
    Insert(usize),
}

/// The steps that turn `old` into `new`, in the order of both.
pub(super) fn align<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<Step> {
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let backwards = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = backwards.take_while(|(old, new)| old == new).count();
    let (old_rest, new_rest) = (head..old.len() - tail, head..new.len() - tail);
    let stretches = if old_rest.len().saturating_mul(new_rest.len()) > MOST_COMPARISONS {
        vec![(DiffTag::Replace, old_rest.clone(), new_rest)]
    } else {
        let mut numbers = HashMap::new();
        let mut number = |element| {
            let next = numbers.len();
            *numbers.entry(element).or_insert(next)
        };
        let old_numbers: Vec<usize> = old.iter().map(&mut number).collect();
        let new_numbers: Vec<usize> = new.iter().map(&mut number).collect();
        let found =
            similar::capture_diff(Algorithm::Myers, &old_numbers, old_rest.clone(), &new_numbers, new_rest);
        found.iter().map(similar::DiffOp::as_tag_tuple).collect()
    };
    let mut steps: Vec<Step> = (0..head).map(Step::Keep).collect();
    for (_, mut olds, mut news) in stretches {
        steps.extend(std::iter::from_fn(|| match (olds.next(), news.next()) {
            (Some(from), Some(to)) if old[from] == new[to] => Some(Step::Keep(from)),
            (Some(from), Some(to)) => Some(Step::Change(from, to)),
            (Some(from), None) => Some(Step::Remove(from)),
            (None, to) => to.map(Step::Insert),
        }));
    }
    steps.extend((old_rest.end..old.len()).map(Step::Keep));
    steps
}
