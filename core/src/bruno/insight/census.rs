//! Which variables the files of a collection define, set and use.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use super::tree::all_paths;
use super::variables::{Action, Field, fields, placeholders, root_of};
use crate::Result;
use crate::bruno::Bruno;
use crate::bruno::collection::Collection;

/// Names from any number of files. Disabled rows, comments and docs count too, since a person who
/// switches them on again expects them to work.
#[derive(Debug, Default)]
pub(super) struct Census {
    /// By a row, a script or a post-response row.
    pub(super) given: BTreeSet<String>,
    /// As written, so with any path.
    pub(super) used: BTreeSet<String>,
    /// Those that a script expects of a global environment.
    pub(super) global: BTreeSet<String>,
    /// Words that may or may not be variables, such as identifiers in expressions.
    evaluated: BTreeSet<String>,
    /// Whether code reads variables whose names it does not spell out.
    pub(super) has_computed_reads: bool,
    /// Whether code sets such variables.
    pub(super) has_computed_writes: bool,
}

impl Bruno {
    /// Every name that the collection or a global environment around it defines, sets or uses.
    pub(in crate::bruno) fn variable_names(&self, collection: &Collection) -> Result<BTreeSet<String>> {
        let census = Mutex::new(Census::default());
        let add = |model: &_| {
            let own = Census::of(&fields(model));
            census.lock().unwrap_or_else(PoisonError::into_inner).absorb(own);
        };
        self.global_environments(collection).iter().for_each(|(_, model)| add(model));
        self.parse_each(collection, &all_paths(collection, &*self.snapshot(collection)?), |_, _, parsed| {
            parsed.iter().for_each(|parsed| add(parsed.model()));
        });
        let Census { given, used, .. } = census.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(given.into_iter().chain(used).collect())
    }
}

impl Census {
    pub(super) fn of(fields: &[Field<'_>]) -> Self {
        let mut census = Self::default();
        for field in fields {
            for mention in field.mentions() {
                if mention.action == Action::GetsGlobal {
                    census.global.insert(mention.name.to_owned());
                }
                let names = match mention.action {
                    Action::Defines | Action::Sets => &mut census.given,
                    Action::MayEvaluate => &mut census.evaluated,
                    _ => &mut census.used,
                };
                names.insert(mention.variable().into_owned());
            }
            for access in field.computed_access() {
                census.has_computed_reads |= access.reads;
                census.has_computed_writes |= access.sets;
            }
        }
        census
    }

    /// Notes the `{{names}}` in a file's text. Its model lacks one that YAML takes for a mapping.
    pub(super) fn add_spelled_in(&mut self, text: &str) {
        self.evaluated.extend(placeholders(text).map(|name| root_of(&text[name]).to_owned()));
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.given.extend(other.given);
        self.used.extend(other.used);
        self.global.extend(other.global);
        self.evaluated.extend(other.evaluated);
        self.has_computed_reads |= other.has_computed_reads;
        self.has_computed_writes |= other.has_computed_writes;
    }

    /// The uses that are `name` or a path into it.
    pub(super) fn uses_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a String> {
        let from_name = self.used.range(name.to_owned()..).take_while(move |used| used.starts_with(name));
        from_name.filter(move |used| *used == name || root_of(used) == name)
    }

    pub(super) fn may_use(&self, name: &str) -> bool {
        self.has_computed_reads || self.evaluated.contains(name) || self.uses_of(name).next().is_some()
    }
}
