//! Which variables the files of a collection define, set and use.

use std::collections::BTreeSet;

use super::{Action, Field, placeholders, root_of};

/// Names from any number of files. Disabled rows, comments and docs count too, since a person who
/// switches them on again expects them to work.
#[derive(Debug, Default)]
pub(crate) struct VariableIndex {
    /// The names that get a value, from a row, a script or a post-response row.
    pub(crate) given: BTreeSet<String>,
    /// The names that are read, as written, so with any path.
    pub(crate) used: BTreeSet<String>,
    /// The names that a script expects of a global environment.
    pub(crate) global: BTreeSet<String>,
    /// Words that may or may not be variables, such as identifiers in expressions.
    evaluated: BTreeSet<String>,
    /// Whether code reads variables whose names it does not spell out.
    pub(crate) has_computed_reads: bool,
    /// Whether code sets such variables.
    pub(crate) has_computed_writes: bool,
}

impl VariableIndex {
    pub(crate) fn of(fields: &[Field<'_>]) -> Self {
        let mut index = Self::default();
        for field in fields {
            for mention in field.mentions() {
                if mention.action == Action::GetsGlobal {
                    index.global.insert(mention.name.to_owned());
                }
                let names = match mention.action {
                    Action::Defines | Action::Sets => &mut index.given,
                    Action::MayEvaluate => &mut index.evaluated,
                    _ => &mut index.used,
                };
                names.insert(mention.variable().into_owned());
            }
            for access in field.computed_access() {
                index.has_computed_reads |= access.reads;
                index.has_computed_writes |= access.sets;
            }
        }
        index
    }

    /// Notes the `{{names}}` in a file's text. Its model lacks one that YAML takes for a mapping.
    pub(crate) fn add_spelled_in(&mut self, text: &str) {
        self.evaluated.extend(placeholders(text).map(|name| root_of(&text[name]).to_owned()));
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.given.extend(other.given);
        self.used.extend(other.used);
        self.global.extend(other.global);
        self.evaluated.extend(other.evaluated);
        self.has_computed_reads |= other.has_computed_reads;
        self.has_computed_writes |= other.has_computed_writes;
    }

    /// The uses that are `name` or a path into it.
    pub(crate) fn uses_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a String> {
        let from_name = self.used.range(name.to_owned()..).take_while(move |used| used.starts_with(name));
        from_name.filter(move |used| *used == name || root_of(used) == name)
    }

    pub(crate) fn may_use(&self, name: &str) -> bool {
        self.has_computed_reads || self.evaluated.contains(name) || self.uses_of(name).next().is_some()
    }
}
