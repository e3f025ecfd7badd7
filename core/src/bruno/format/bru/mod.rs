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

use serde_json::Value;

use self::blocks::Grammar;
use super::{Reading, Summary, Syntax};
use crate::bruno::model::{FileKind, prune};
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

    fn offsets_of(&self, kind: FileKind, text: &str, pointers: &[&str]) -> Option<Vec<Option<usize>>> {
        let grammar = Grammar::of(kind);
        let blocks = parser::parse(grammar, text).ok()?;
        let mut locator = locate::Locator::new(grammar, &blocks);
        Some(pointers.iter().map(|pointer| locator.offset(pointer)).collect())
    }
}
