//! The tools that list, move and delete.

use brukit_core::bruno::Bruno;

use super::{COLLECTIONS, DISCOVERY, REQUESTS};
use crate::catalogue::Effect::{Add, Delete, Read, Write};
use crate::catalogue::Tool;

pub(super) fn tools() -> Vec<Tool<Bruno>> {
    vec![
        Tool::new(
            "list_workspaces",
            Read,
            DISCOVERY,
            "List workspaces, the default first.",
            Bruno::list_workspaces,
        ),
        Tool::new(
            "list_collections",
            Read,
            DISCOVERY,
            "Start here. List collections; each path is a collectionRoot for other tools.",
            Bruno::list_collections,
        ),
        Tool::new(
            "list_items",
            Read,
            DISCOVERY,
            "List folders and requests in run order, with relativePath and revision.",
            Bruno::list_items,
        ),
        Tool::new(
            "create_collection",
            Add,
            COLLECTIONS,
            "Create an empty collection.",
            Bruno::create_collection,
        ),
        Tool::new(
            "move_collection",
            Write,
            COLLECTIONS,
            "Move a collection's folder. Registrations and secrets follow.",
            Bruno::move_collection,
        ),
        Tool::new(
            "convert_collection",
            Delete,
            COLLECTIONS,
            "Rewrite a collection as .bru or YAML. dryRun lists losses.",
            Bruno::convert_collection,
        ),
        Tool::new(
            "register_collection",
            Add,
            COLLECTIONS,
            "Add a collection to a workspace.",
            Bruno::register_collection,
        ),
        Tool::new(
            "unregister_collection",
            Write,
            COLLECTIONS,
            "Take a collection out of a workspace; its files stay.",
            Bruno::unregister_collection,
        ),
        Tool::new(
            "delete_collection",
            Delete,
            COLLECTIONS,
            "Move a collection to the trash and unregister it. Its secrets are gone for good.",
            Bruno::delete_collection,
        ),
        Tool::new(
            "copy_item",
            Add,
            REQUESTS,
            "Copy requests, folders or an environment, also to another collection or format.",
            Bruno::copy_item,
        ),
        Tool::new("move_folder", Write, REQUESTS, "Move, rename or reorder a folder.", Bruno::move_folder),
        Tool::new("move_request", Write, REQUESTS, "Move, rename or reorder a request.", Bruno::move_request),
        Tool::new(
            "delete_folder",
            Delete,
            REQUESTS,
            "Move a folder and its contents to the trash.",
            Bruno::delete_folder,
        ),
        Tool::new("delete_request", Delete, REQUESTS, "Move a request to the trash.", Bruno::delete_request),
    ]
}
