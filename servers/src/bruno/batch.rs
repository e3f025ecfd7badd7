//! The tools that make many changes at once, and that take changes back.

use brukit_core::Call;
use brukit_core::bruno::Bruno;
use tokio::runtime::Handle;

use super::REQUESTS;
use crate::catalogue::Effect::{Add, Delete, Write};
use crate::catalogue::{Dispatcher, Tool};

pub(super) fn tools() -> Vec<Tool<Bruno>> {
    vec![
        Tool::new(
            "edit_requests",
            Write,
            REQUESTS,
            "Change all requests that match (no filter is all), all or nothing: replace \
             literal text, or patch as in update_request ({tags: {x: true}} adds a tag).",
            Bruno::edit_requests,
        ),
        Tool::new(
            "undo_change",
            Delete,
            REQUESTS,
            "Undo changes by changeId, to the byte, unless edited since. dryRun alone lists recent ones.",
            Bruno::undo_change,
        ),
        Tool::composite(
            "apply_changes",
            Write,
            REQUESTS,
            "Up to 100 create_, update_, move_, copy_ and set_variables calls, in order, all or \
             nothing. Omit their collectionRoot. Revisions are from before the batch; what it creates needs none.",
            |offered: &Dispatcher<Bruno>, call: &Call, input| {
                offered
                    .product()
                    .apply_changes(call, input, &|tool, arguments| offered.find(tool)?.conform(arguments))
            },
        ),
        Tool::new(
            "import_requests",
            Add,
            REQUESTS,
            "Add requests from curl (bash quoting, never run) or a local OpenAPI, Postman, \
             Insomnia or HAR file. Credentials become {{variables}}.",
            |bruno: &Bruno, call: &Call, input| {
                Handle::current().block_on(bruno.import_requests(call, input))
            },
        ),
        Tool::new(
            "sync_openapi",
            Delete,
            REQUESTS,
            "Bring requests up to date with their OpenAPI file, keeping the user's edits.",
            Bruno::sync_openapi,
        ),
    ]
}
