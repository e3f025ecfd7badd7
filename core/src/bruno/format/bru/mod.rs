//! The `.bru` format.
//!
//! [`parser`] cuts a text into blocks that remember where they are, [`read`] makes Bruno's model of
//! them, and [`edit`] splices new text into those places. [`blocks`] is the table that all share.

mod auth;
mod blocks;
mod complete;
mod edit;
mod example;
mod findings;
mod locate;
mod parser;
mod read;
mod rows;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::BTreeSet;

use serde_json::Value;

use self::blocks::{Grammar, Role};
use self::tree::Pair;
use super::{Reading, Summary, Syntax};
use crate::bruno::model::{FileKind, prune};
use crate::text::lines::clip;
use crate::text::{ParseError, Unrepresentable};

/// The reader and editor of `.bru` files.
pub(crate) struct Bru;

impl Syntax for Bru {
    fn read(&self, kind: FileKind, text: &str) -> Result<Reading, ParseError> {
        let grammar = Grammar::of(kind);
        let blocks = parser::parse(grammar, text)?;
        let mut model = match kind {
            FileKind::Request => read::request(&blocks),
            FileKind::Folder | FileKind::Collection => read::collection(&blocks),
            FileKind::Environment => read::gather(grammar, &blocks),
        };
        prune(&mut model);
        let findings = findings::findings(grammar, text, &blocks, &model);
        Ok(Reading { model, findings })
    }

    fn summarize(&self, text: &str) -> Result<Summary, ParseError> {
        Ok(read::summary(&parser::parse(Grammar::Request, text)?))
    }

    fn create(&self, kind: FileKind, model: &Value) -> Result<String, Unrepresentable> {
        self.edit(kind, "", &Value::Null, model)
    }

    fn edit(
        &self,
        kind: FileKind,
        text: &str,
        before: &Value,
        after: &Value,
    ) -> Result<String, Unrepresentable> {
        let gains_seq = before.get("seq").is_none() && after.get("seq").is_some();
        let (mut before, mut after) = (before.clone(), after.clone());
        self.complete(kind, &mut before);
        self.complete(kind, &mut after);
        // `seq: NaN` completes to 1, so that other edits leave it alone. If nothing else differs,
        // that 1 is what was asked for.
        if gains_seq && before == after {
            before["seq"].take();
        }
        edit::edit(Grammar::of(kind), text, &before, &after)
    }

    fn complete(&self, kind: FileKind, model: &mut Value) {
        complete::complete(Grammar::of(kind), model);
    }

    fn unread(&self, kind: FileKind, text: &str, model: &Value) -> Vec<String> {
        let Ok(written) = self.create(kind, model) else { return Vec::new() };
        let [own, known] = [text, &written].map(|text| setting_keys(Grammar::of(kind), text));
        own.difference(&known).map(|key| format!("the key {key}, which Bruno does not read")).collect()
    }

    fn offsets_of(&self, kind: FileKind, text: &str, pointers: &[&str]) -> Option<Vec<Option<usize>>> {
        let grammar = Grammar::of(kind);
        let blocks = parser::parse(grammar, text).ok()?;
        let mut locator = locate::Locator::new(grammar, &blocks);
        Some(pointers.iter().map(|pointer| locator.offset(pointer)).collect())
    }
}

/// The keys with a value in the blocks whose keys are Bruno's own words, as in `meta.name`.
fn setting_keys(grammar: Grammar, text: &str) -> BTreeSet<String> {
    let mut keys = BTreeSet::new();
    for block in parser::parse(grammar, text).unwrap_or_default() {
        let name = match block.spec.role {
            Role::Method => "http",
            Role::Meta | Role::Connection | Role::AuthMode | Role::Auth(_) | Role::Settings => block.name,
            _ => continue,
        };
        let says_something = |pair: &&Pair<'_>| !matches!(&*pair.text(), "" | "0" | "false" | "none");
        let pairs = block.pairs.iter().filter(says_something).filter(|pair| pair.key != "method");
        keys.extend(pairs.map(|pair| format!("{name}.{}", clip(&pair.key, 60))));
    }
    keys
}
