//! The tools that make many changes at once.

use brukit_core::Call;
use brukit_core::bruno::Bruno;
use tokio::runtime::Handle;

use super::REQUESTS;
use crate::catalogue::Effect::{Delete, Write};
use crate::catalogue::{Dispatcher, Tool};

pub(super) fn tools() -> Vec<Tool<Bruno>> {
    vec![
        Tool::composite(
            "apply_changes",
            Write,
            REQUESTS,
            "Make up to 100 create_, update_, move_ and set_variables calls in one collection, in order, all or \
             nothing. Omit their collectionRoot. Revisions are from before the batch; what it creates needs none.",
            |offered: &Dispatcher<Bruno>, call: &Call, input| {
                offered
                    .product()
                    .apply_changes(call, input, &|tool, arguments| offered.find(tool)?.conform(arguments))
            },
        ),
        Tool::new(
            "import_requests",
            Write,
            REQUESTS,
            "Add requests from curl commands (bash quoting, never run), or a folder of them from a local OpenAPI \
             file. Credentials become {{variables}}.",
            |bruno: &Bruno, call: &Call, input| {
                Handle::current().block_on(bruno.import_requests(call, input))
            },
        ),
        Tool::new(
            "sync_openapi",
            Delete,
            REQUESTS,
            "Bring requests up to date with their OpenAPI file, keeping the user's edits. Preview with dryRun, then \
             pass its revision.",
            Bruno::sync_openapi,
        ),
    ]
}
