//! Environments, their variables, and the secrets that the keychain holds for them.

mod change;
mod command;
mod edit;
mod file;
mod key;
mod load;
mod owner;
mod read;
mod relocate;
mod rows;
mod secret;
mod transfer;
mod variables;

pub use change::{CreateEnvironment, UpdateEnvironment};
pub use command::{SecretOrigin, SecretState};
pub(in crate::bruno) use key::SecretKey;
pub(in crate::bruno) use load::Environment;
pub(in crate::bruno) use owner::Owner;
pub use owner::Scope;
pub use read::{GetEnvironment, ListEnvironments};
pub use relocate::{DeleteEnvironment, MoveEnvironment};
pub use secret::{DeleteSecret, RenameSecret, SetSecret};
pub(in crate::bruno) use transfer::SecretChange;
pub use variables::{DeleteVariables, SetVariables};
