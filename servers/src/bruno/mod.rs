//! The catalogue of bruno-mcp.

mod batch;
mod environments;
mod insight;
mod items;
mod runs;
mod structure;

use brukit_core::bruno::{Bruno, Toolset};
use brukit_core::{Call, Error, Result};
use serde_json::{Value, json};

use crate::catalogue::{Product, Prompt, Reply, Resource, Tool, json_failure};

// The toolsets.
const DISCOVERY: &str = Toolset::Discovery.name();
const COLLECTIONS: &str = Toolset::Collections.name();
const REQUESTS: &str = Toolset::Requests.name();
const ENVIRONMENTS: &str = Toolset::Environments.name();
const SECRETS: &str = Toolset::Secrets.name();
const RUNS: &str = Toolset::Runs.name();

impl Product for Bruno {
    const NAME: &'static str = "bruno-mcp";
    const INSTRUCTIONS: &'static str = "\
Bruno API collections, in .bru or YAML. Use these tools and do not edit the files by hand.
Find: list_collections gives each collectionRoot; then search_requests or list_items. Both give revisions.
Read: get_request gives the item, what it would send (resolve), or a curl command (as).
Change one: update_request, with its revision as expectedRevision and a patch of only what differs.
Change many: edit_requests with dryRun, then again with the revision from that reply.
Copy with copy_item. apply_changes makes different changes in one call.
Undo: undo_change, with the collectionRoot and a reply's changeId.
Whatever removes something needs confirm: true. For more of a list, pass its nextCursor as cursor.
Send: run_request sends a saved request, or without saving a patched one, an item or a curl command. run_collection sends all, or relativePaths in order.
After a run, compare_runs says what differs from the one before, and save_run writes a report.
OpenAPI: import_requests, later sync_openapi, and get_coverage for what lacks tests.
Keep credentials out of files: write {{name}} and ask the user to run `bruno-mcp secret set`. A failure has a hint that says what to do next.";
    const ESSENTIAL: &[&str] = &[
        "list_collections",
        "list_items",
        "search_requests",
        "get_request",
        "list_environments",
        "get_environment",
        "create_request",
        "update_request",
        "edit_requests",
        "delete_request",
        "undo_change",
        "create_environment",
        "set_variables",
        "run_request",
        "run_collection",
        "get_run",
    ];

    fn tools() -> Vec<Tool<Self>> {
        let groups =
            [structure::tools, items::tools, environments::tools, runs::tools, insight::tools, batch::tools];
        let mut tools: Vec<_> = groups.into_iter().flat_map(|tools| tools()).collect();
        tools.sort_by_key(|tool| Toolset::ALL.iter().position(|toolset| toolset.name() == tool.toolset));
        tools
    }

    fn offering(self, tools: &[Tool<Self>]) -> Self {
        let is_withheld = |toolset: &Toolset| tools.iter().all(|tool| tool.toolset != toolset.name());
        self.without_toolsets(&Vec::from_iter(Toolset::ALL.iter().copied().filter(is_withheld)))
    }

    fn prompts() -> Vec<Prompt> {
        insight::prompts()
    }

    fn resources() -> Vec<Resource> {
        items::resources()
    }

    fn failure(error: &Error) -> String {
        json_failure(error)
    }

    /// A change stands even if its audit line cannot be written, and its reply says so.
    fn observe(&self, call: &Call, outcome: &mut Result<Reply>) {
        let audited = match &*outcome {
            Ok(Reply::Json(result)) => self.audit(call, Ok(result)),
            Ok(Reply::Text { .. }) => self.audit(call, Ok(&Value::Null)),
            Err(error) => self.audit(call, Err(error)),
        };
        let Err(error) = audited else { return };
        let warning = format!("The audit log was not written: {}", error.message());
        tracing::warn!("{warning}");
        if let Ok(Reply::Json(Value::Object(result))) = outcome
            && let Value::Array(warnings) = result.entry("warnings").or_insert(json!([]))
        {
            warnings.push(warning.into());
        }
    }

    fn shutdown(&self) {
        runs::shutdown(self);
    }
}
