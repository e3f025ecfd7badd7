//! The tools for environments, variables and secrets.

use brukit_core::bruno::Bruno;

use super::{DISCOVERY, ENVIRONMENTS, SECRETS};
use crate::catalogue::Effect::{Delete, Read, Write};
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
            "Read variables and revision. A secret shows present, never its value.",
            Bruno::get_environment,
        ),
        Tool::new(
            "create_environment",
            Write,
            ENVIRONMENTS,
            "Create an environment. variables: {host: 'x', token: {secret: true}}.",
            Bruno::create_environment,
        ),
        Tool::new(
            "update_environment",
            Write,
            ENVIRONMENTS,
            "Merge-patch color, extends or variables: {name: {enabled: false}}.",
            Bruno::update_environment,
        ),
        Tool::new(
            "move_environment",
            Write,
            ENVIRONMENTS,
            "Rename or move an environment; secrets follow.",
            Bruno::move_environment,
        ),
        Tool::new(
            "delete_environment",
            Delete,
            ENVIRONMENTS,
            "Trash an environment; secret values go for good.",
            Bruno::delete_environment,
        ),
        Tool::new(
            "set_variables",
            Write,
            ENVIRONMENTS,
            "Set plain {name: value} variables in environment, or in relativePath: a request, a folder, '.' for the collection.",
            Bruno::set_variables,
        ),
        Tool::new(
            "delete_variables",
            Delete,
            ENVIRONMENTS,
            "Remove plain variables from environment or relativePath.",
            Bruno::delete_variables,
        ),
        Tool::new(
            "set_secret",
            Write,
            SECRETS,
            "Keep a value in the OS keychain, replacing a plain variable of that name.",
            Bruno::set_secret,
        ),
        Tool::new(
            "rename_secret",
            Write,
            SECRETS,
            "Rename a secret; its value follows.",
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
