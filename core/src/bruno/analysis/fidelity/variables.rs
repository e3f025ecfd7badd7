//! Variables that do not get the value that a user expects.

use std::collections::HashSet;

use super::{Effect, Review};
use crate::bruno::analysis::variables::{Usage, placeholders};
use crate::text::lines::clip;

/// A run that goes to a folder's `baseUrl` passes just as well as one that goes to the environment's.
pub(super) fn review_shadowing(review: &mut Review<'_>, usage: &Usage) {
    // The first row of a name is the one that wins.
    let mut seen = HashSet::new();
    for &layer in review.chain.layers().iter().rev() {
        for (index, row) in layer.item().request().variables().iter().enumerate().rev() {
            if row.is_enabled()
                && usage.sent.contains(row.name())
                && seen.insert(row.name())
                && let Some(hidden) = review.in_force.shadowed_environment(row.name())
            {
                let message = format!(
                    "The variable {:?} here shadows that of {}, whose value is not sent. Remove or rename \
                     one of them.",
                    clip(row.name(), 80),
                    if hidden.source.is_empty() { "an environment" } else { &hidden.source }
                );
                review.report(Effect::Shadowed, layer, &format!("/request/vars/req/{index}/name"), message);
            }
        }
    }
}

/// `bru` also looks for prompts in the variables that the request does not use.
pub(super) fn review_prompts(review: &mut Review<'_>, usage: &Usage) {
    let message = "Prompt variables ({{?…}}) work only in Desktop, and bru skips a request that has or inherits \
                   one. Use an ordinary variable.";
    let has_prompt = |text: &str| placeholders(text).any(|name| text[name].starts_with('?'));
    let reported = review.found.len();
    for &layer in review.chain.layers() {
        for (index, row) in layer.item().request().variables().iter().enumerate() {
            if row.is_enabled() && has_prompt(row.text()) {
                review.report(Effect::Skipped, layer, &format!("/request/vars/req/{index}/value"), message);
            }
        }
    }
    if review.found.len() == reported && !usage.prompts.is_empty() {
        review.report(Effect::Skipped, review.own, "/request/url", message);
    }
}
