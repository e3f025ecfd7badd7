//! The tools for environments, variables and secrets.

use brukit_core::bruno::Bruno;

use super::{DISCOVERY, ENVIRONMENTS, SECRETS};
use crate::catalogue::Effect::{Add, Delete, Read, Write};
use crate::catalogue::Tool;

pub(super) fn tools() -> Vec<Tool<Bruno>> {
    vec![
        Tool::new(
            "list_environments",
            Read,
            DISCOVERY,
            "List environments. Environment, variable and secret tools take collectionRoot, or workspacePath for global ones.",
            Bruno::list_environments,
        ),
        Tool::new(
            "get_environment",
            Read,
            DISCOVERY,
            "Read an environment's variables and revision. A secret shows present, never its value.",
            Bruno::get_environment,
        ),
        Tool::new(
            "create_environment",
            Add,
            ENVIRONMENTS,
            "Create an environment. variables: by name, as {host: 'x', token: {secret: true}}, or rows {name, value, enabled}.",
            Bruno::create_environment,
        ),
        Tool::new(
            "update_environment",
            Write,
            ENVIRONMENTS,
            "Merge-patch an environment's color, extends or variables, as {variables: {host: {enabled: false}}}.",
            Bruno::update_environment,
        ),
        Tool::new(
            "move_environment",
            Write,
            ENVIRONMENTS,
            "Rename an environment or move it to another collection; secrets follow.",
            Bruno::move_environment,
        ),
        Tool::new(
            "delete_environment",
            Delete,
            ENVIRONMENTS,
            "Move an environment to the trash; its secrets' values are gone for good.",
            Bruno::delete_environment,
        ),
        Tool::new(
            "set_variables",
            Write,
            ENVIRONMENTS,
            "Add or change plain variables, as {name: value} or rows; others stay. Give environment, or relativePath: a request, a folder, '.' for the collection.",
            Bruno::set_variables,
        ),
        Tool::new(
            "delete_variables",
            Delete,
            ENVIRONMENTS,
            "Remove plain variables from environment or relativePath. A backup goes to the trash.",
            Bruno::delete_variables,
        ),
        Tool::new(
            "set_secret",
            Write,
            SECRETS,
            "Store a value in the OS keychain, replacing a plain variable. Do not ask users for values: they can run `bruno-mcp secret set`.",
            Bruno::set_secret,
        ),
        Tool::new(
            "rename_secret",
            Write,
            SECRETS,
            "Rename a secret; its value follows, its {{uses}} do not.",
            Bruno::rename_secret,
        ),
        Tool::new(
            "delete_secret",
            Delete,
            SECRETS,
            "Remove a secret. Its value is gone for good.",
            Bruno::delete_secret,
        ),
    ]
}
