//! `delete_folder` and `delete_request`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::bruno::Bruno;
use crate::bruno::collection::{Editing, Subject, require_confirmation};
use crate::{Call, Result};

/// The input of [`Bruno::delete_folder`] and [`Bruno::delete_request`].
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DeleteItem {
    collection_root: String,
    relative_path: String,
    expected_revision: String,
    /// Must be true.
    confirm: Option<bool>,
    dry_run: Option<bool>,
}

impl Bruno {
    /// Moves a folder, with all that is in it, to the trash.
    pub fn delete_folder(&self, _: &Call, input: DeleteItem) -> Result<Value> {
        self.delete_item(&input, |editing| {
            let path = editing.inner_folder(&input.relative_path, "delete_collection")?;
            let luggage = editing.pack(&path)?;
            editing.warnings.extend(luggage.delete_warning());
            Ok(Subject::Folder(path))
        })
    }

    /// Moves a request to the trash.
    pub fn delete_request(&self, _: &Call, input: DeleteItem) -> Result<Value> {
        self.delete_item(&input, |editing| {
            let (path, _) = editing.request(&input.relative_path)?;
            self.refuse_to_take_a_workspace(&editing.collection.at(&path))?;
            Ok(Subject::File(path))
        })
    }

    fn delete_item(
        &self,
        input: &DeleteItem,
        find: impl Fn(&mut Editing<'_, '_>) -> Result<Subject>,
    ) -> Result<Value> {
        let collection = self.collection(&input.collection_root)?;
        let dry_run = input.dry_run.unwrap_or(false);
        self.mutate(&collection, dry_run, |editing| {
            let subject = find(editing)?;
            require_confirmation(input.confirm, dry_run, subject.path())?;
            editing.check_revision(&subject, &input.expected_revision)?;
            editing.transaction.trash(&collection.at(subject.path()));
            Ok(subject)
        })
    }
}
