//! The tools: free functions with a typed input and a typed result, one module for each group.
//!
//! `arguments`, `excerpt`, `filter`, `lacks`, `losses`, `paging` and `reply` serve several. Otherwise one module uses
//! another only where it is made of it, as `batch` is made of the editing tools.

mod arguments;
pub(super) mod batch;
pub(super) mod check;
pub(super) mod collections;
pub(super) mod convert;
pub(super) mod copy;
pub(super) mod coverage;
pub(super) mod edit;
pub(super) mod environments;
pub(super) mod excerpt;
mod filter;
pub(super) mod folders;
pub(crate) mod import;
pub(super) mod items;
mod lacks;
mod losses;
pub(super) mod moves;
mod paging;
pub(super) mod rename_variable;
pub(super) mod reply;
pub(super) mod requests;
mod resolve;
pub(super) mod run;
pub(super) mod search;
pub(super) mod secrets;
pub(super) mod sync;
pub(super) mod undo;
pub(super) mod variables;
pub(super) mod workspaces;

pub use arguments::OwnerArguments;
