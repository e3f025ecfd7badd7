//! Environments, variables and secrets.
