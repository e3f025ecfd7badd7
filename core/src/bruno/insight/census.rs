//! Which variables the files of a collection define, set and use.

use std::collections::BTreeSet;

use super::variables::{Action, Field, root_of};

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
    /// Identifiers in expressions, which may or may not be variables.
    evaluated: BTreeSet<String>,
    /// Whether code reads variables whose names it does not spell out.
    pub(super) has_computed_reads: bool,
    /// Whether code sets such variables.
    pub(super) has_computed_writes: bool,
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
