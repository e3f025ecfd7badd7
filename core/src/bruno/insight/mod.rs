//! What a collection means: resolving, searching, checking and renaming, all on the one model in
//! [`variables`].

mod census;
mod check;
pub(super) mod exposure;
mod locate;
mod rename;
mod resolve;
mod scopes;
mod search;
mod tree;
pub(crate) mod variables;

pub use check::{CheckCollection, Problem, Report, Severity};
pub use rename::RenameVariable;
pub(super) use search::Cache;
pub use search::SearchRequests;
pub(super) use tree::Tree;
