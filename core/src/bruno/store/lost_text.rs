//! Keeps a whole plan from writing a reply's mark in place of the text that it stood for.
//!
//! A patch is checked for a mark in the very place of that text. A caller may also move a value that it
//! never saw, as from a header to the auth, or from a URL to an environment.

use std::collections::HashSet;

use serde_json::Value;

use super::Editor;
use crate::bruno::analysis::credentials::credentials_in;
use crate::bruno::analysis::variables::fields;
use crate::text::marks;
use crate::{Error, RelPath, Result};

impl Editor<'_> {
    pub(super) fn refuse_marks_for_lost_text(&self) -> Result<()> {
        let (mut adds_mark, mut adds_mask, mut replaces_text) = (false, false, false);
        self.transaction.for_each_put(|_, put| {
            let before = put.before().unwrap_or_default();
            replaces_text |= !put.after().starts_with(before);
            adds_mark |= marks::count(put.after()) > marks::count(before);
            adds_mask |= marks::count_masks(put.after()) > marks::count_masks(before);
        });
        // Hardly any plan has a mark, and the others should not pay for parsing their files again.
        if !(adds_mark || adds_mask) || !replaces_text {
            return Ok(());
        }

        let (mut paths, mut before, mut after) = (Vec::new(), Vec::new(), Vec::new());
        self.transaction.for_each_put(|at, put| {
            if let Some(path) = at.below(&self.collection.location) {
                before.push(self.model_of(&path, put.before()));
                after.push(self.model_of(&path, Some(put.after())));
                paths.push(path);
            }
        });
        if adds_mask {
            let kept: HashSet<&str> = after.iter().flat_map(credentials).collect();
            for (path, model) in paths.iter().zip(&before) {
                if credentials(model).iter().any(|credential| !kept.contains(credential)) {
                    return Err(lost_credential(path));
                }
            }
        }
        marks::refuse_overwrite(&before.into(), &after.into())
    }

    /// Null for a file that is not there or does not parse.
    fn model_of(&self, path: &RelPath, bytes: Option<&[u8]>) -> Value {
        match bytes.map(|bytes| self.collection.parse(path, bytes)) {
            Some(Ok(file)) => file.model().clone(),
            _ => Value::Null,
        }
    }
}

/// The texts in a model that a reply may have hidden.
pub(super) fn credentials(model: &Value) -> Vec<&str> {
    let mut found = Vec::new();
    for field in fields(model) {
        found.extend(credentials_in(model, &field).into_iter().map(|range| &field.text[range]));
    }
    found.retain(|credential| !marks::has_mask(credential));
    found
}

fn lost_credential(path: &RelPath) -> Error {
    Error::invalid(
        format!(
            "The change takes a credential out of {path}, and writes the mask that a reply shows for a hidden \
             value. Nothing was changed."
        ),
        "To move the credential, read that file in full and pass the real value. \
         To really store the mask, do that in a call of its own.",
    )
}
