//! Environments, their variables, and the secrets that the keychain holds for them.

mod file;
mod key;
mod load;
mod owner;
mod rows;
mod transfer;

pub(in crate::bruno) use key::SecretKey;
pub(in crate::bruno) use load::{Environment, Variable};
pub(in crate::bruno) use owner::Owner;
pub(in crate::bruno) use transfer::SecretChange;
