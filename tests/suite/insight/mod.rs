//! Resolving, searching, checking and renaming.

mod agreement;
mod check;
#[cfg(unix)]
mod curl;
mod filters;
mod prompts;
mod rename;
mod resolve;
mod search;

use brukit_tests::{Api, Outcome, Received, bru};

use crate::fixture::Fixture;

/// What the real CLI sends.
fn run_with_cli(shop: &Fixture, api: &Api, arguments: &[&str]) -> Vec<Received> {
    let mut node = shop.sandbox.program("node");
    node.arg(bru("4.3.0")).arg("run").args(arguments).current_dir(&shop.root);
    Outcome::of(&mut node).success();
    api.take()
}
