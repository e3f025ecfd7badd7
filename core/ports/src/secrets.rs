//! The operating system's keychain.

use std::fmt;

/// Secret values by account name. No call waits without end, and a store that was unavailable is tried
/// afresh on the next call.
pub trait SecretStore: Send + Sync {
    /// The value of each account, in order; `None` where there is none.
    fn get(&self, accounts: &[String]) -> Result<Vec<Option<Secret>>, SecretError>;

    /// Whether each account has a value, in order. A store that asks the user before it gives a value should
    /// answer this without reading one.
    fn contains(&self, accounts: &[String]) -> Result<Vec<bool>, SecretError> {
        Ok(self.get(accounts)?.iter().map(Option::is_some).collect())
    }

    /// Stores or replaces a value.
    fn set(&self, account: &str, value: &Secret) -> Result<(), SecretError>;

    /// Removes a value. It is no error if there is none.
    fn delete(&self, account: &str) -> Result<(), SecretError>;

    /// Checks that the store could keep a value now, without leaving one in it.
    fn check(&self) -> Result<(), SecretError>;
}

/// A value that must not be shown. It has no `Display` and no `Serialize`, and `Debug` hides it.
#[derive(Clone, PartialEq, Eq, serde::Deserialize)]
#[serde(transparent)]
pub struct Secret(String);

impl Secret {
    /// Wraps a value.
    pub fn new(value: String) -> Self {
        Self(value)
    }

    /// The value itself.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secret(..)")
    }
}

/// Why the keychain did not do what was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SecretError {
    /// It is locked, absent or not answering.
    #[error("The keychain is unavailable: {reason}")]
    Unavailable {
        /// What the platform said.
        reason: String,
    },
    /// The value does not fit.
    #[error("The value is too long for this system's keychain, which holds {limit} bytes at most")]
    TooLong {
        /// The most bytes that fit.
        limit: usize,
    },
}
