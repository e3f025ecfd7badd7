//! Whole jobs: bulk edits, copies and undoing, and the calls that models really make.

mod calls;
mod copying;
mod editing;
mod sequences;
mod undoing;

use serde_json::{Value, json};

use crate::fixture::Fixture;

impl Fixture {
    /// Previews a bulk edit, and makes it with the revision from the preview.
    #[track_caller]
    pub(crate) fn edit_all(&mut self, mut arguments: Value) -> Value {
        let before = self.files();
        arguments["dryRun"] = true.into();
        let preview = self.ok("edit_requests", arguments.clone());
        assert!(self.files() == before && preview["changeId"].is_null());
        (arguments["dryRun"], arguments["expectedRevision"]) = (false.into(), preview["revision"].clone());
        let reply = self.ok("edit_requests", arguments);
        assert_eq!((&reply["counts"], &reply["diff"]), (&preview["counts"], &preview["diff"]));
        reply
    }

    #[track_caller]
    fn undo(&mut self, change: &Value) -> Value {
        self.ok("undo_change", json!({"changeId": change["changeId"], "confirm": true}))
    }

    fn other_format(&self) -> &'static str {
        self.pick("yml", "bru")
    }
}

#[track_caller]
fn assert_says(said: &Value, wanted: &str) {
    assert!(said.to_string().contains(wanted), "{wanted:?} is not in {said}");
}

#[cfg(unix)]
fn mode(path: &std::path::Path) -> u32 {
    std::os::unix::fs::PermissionsExt::mode(&path.metadata().unwrap().permissions()) & 0o777
}
