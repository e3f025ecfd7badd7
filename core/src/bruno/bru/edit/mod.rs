//! Editing.
use super::blocks::Grammar;
use crate::text::Unrepresentable;
use serde_json::Value;
pub(super) fn edit(_: Grammar, _: &str, _: &Value, _: &Value) -> Result<String, Unrepresentable> {
    Err(Unrepresentable::new("item", "writing .bru files is not built yet", "Use YAML."))
}
