//! Assertions that compare something other than what was meant.

use super::{Effect, Review};
use crate::bruno::model::schema::{OPERATORS, is_operator};

/// Operators of other tools.
const FOREIGN: [&str; 7] = ["equal", "equals", "ne", "contain", "includes", "match", "exists"];

pub(super) fn review(review: &mut Review<'_>) {
    for (index, row) in review.item().request().assertions().iter().enumerate() {
        let word = row.text().trim().split(' ').next().unwrap_or_default();
        if row.is_enabled() && is_mistaken_operator(word) {
            let message = format!(
                "An assertion starts with a word that is no operator, so its whole text is compared for \
                 equality. The operators are: {OPERATORS}."
            );
            review.report(
                Effect::Misread,
                review.own,
                &format!("/request/assertions/{index}/value"),
                message,
            );
        }
    }
}

/// An assertion may leave out `eq`, so an unknown first word is not a mistake by itself.
fn is_mistaken_operator(word: &str) -> bool {
    let is_symbol = !word.is_empty() && word.chars().all(|c| "=!<>".contains(c));
    let is_camel_case = ["is", "not"]
        .iter()
        .any(|start| word.strip_prefix(start).is_some_and(|rest| rest.starts_with(char::is_uppercase)));
    !is_operator(word) && (is_symbol || is_camel_case || FOREIGN.contains(&word))
}
