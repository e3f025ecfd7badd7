//! The failure that a caller sees, and the one place where the typed errors of the ports
//! get their code and their hint.

use std::path::Path;

use serde_json::{Map, Value};

use crate::process::ProcessError;
use crate::secrets::SecretError;
use crate::storage::{Fault, StorageError};

/// The result of a use case.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure in words that a model can act on: what, where, and what to do next.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message} {hint}")]
pub struct Error {
    code: Code,
    message: String,
    hint: String,
    details: Vec<(&'static str, Value)>,
}

/// The kind of a failure. The serialized names are part of the tools' contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum Code {
    /// An argument is missing, unknown or of the wrong shape.
    InvalidArgument,
    /// The named thing does not exist.
    NotFound,
    /// Creating or moving would overwrite something.
    AlreadyExists,
    /// The thing changed since it was read.
    RevisionConflict,
    /// A delete lacks `confirm`.
    ConfirmationRequired,
    /// A risky option lacks its opt-in, or the configuration forbids it.
    OptInRequired,
    /// The path leads outside what the server may touch.
    PathNotAllowed,
    /// The name belongs to the app or the operating system.
    ReservedName,
    /// The file is in the other format than its collection.
    MixedFormat,
    /// A file cannot be read as what it should be.
    ParseError,
    /// The file's format cannot hold a value.
    UnrepresentableValue,
    /// Something is larger than a limit.
    LimitExceeded,
    /// A move would have to copy between filesystems.
    CrossDeviceMoveUnsupported,
    /// The operating system's trash did not take the item.
    TrashUnavailable,
    /// The operating system's keychain is locked or absent.
    SecretStoreUnavailable,
    /// A program could not be started.
    CliUnavailable,
    /// A run passed its deadline.
    RunTimeout,
    /// A run ended early.
    RunFailed,
    /// A rule that the user set forbids the change.
    Refused,
    /// Another writer or run is in the way; trying again may work.
    Busy,
    /// The operating system denied access.
    PermissionDenied,
    /// Reading or writing failed, for instance on a full disk.
    IoError,
    /// The caller gave up.
    Cancelled,
    /// A bug in brukit.
    Internal,
}

impl Error {
    /// A failure. Both texts are whole sentences; the hint says what to do next.
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into(), details: Vec::new() }
    }

    /// A mistake in the caller's arguments.
    pub fn invalid(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, message, hint)
    }

    /// Adds a fact for programs to read, such as a line number.
    #[doc(hidden)]
    pub fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.details.push((key, value.into()));
        self
    }

    /// Replaces the hint, where the caller knows a better next step.
    #[doc(hidden)]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = hint.into();
        self
    }

    /// Puts `context` before the message.
    #[doc(hidden)]
    pub fn within(mut self, context: impl std::fmt::Display) -> Self {
        self.message = format!("{context}: {}", self.message);
        self
    }

    /// Rewrites the message and the hint, such as to bound or to redact them.
    #[must_use]
    pub fn map_texts(self, rewrite: impl Fn(String) -> String) -> Self {
        Self { message: rewrite(self.message), hint: rewrite(self.hint), ..self }
    }

    /// The kind of failure.
    pub fn code(&self) -> Code {
        self.code
    }

    /// What went wrong, and where.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do next.
    pub fn hint(&self) -> &str {
        &self.hint
    }

    /// A fact that was added with [`Error::with`].
    #[doc(hidden)]
    pub fn detail(&self, key: &str) -> Option<&Value> {
        self.details.iter().find(|(own, _)| *own == key).map(|(_, value)| value)
    }

    /// The object `{code, message, hint}`, followed by any further facts.
    pub fn to_json(&self) -> Value {
        let mut object = Map::new();
        object.insert("code".into(), serde_json::json!(self.code));
        object.insert("message".into(), self.message.as_str().into());
        object.insert("hint".into(), self.hint.as_str().into());
        object.extend(self.details.iter().map(|(key, value)| ((*key).to_owned(), value.clone())));
        object.into()
    }
}

impl From<StorageError> for Error {
    fn from(error: StorageError) -> Self {
        let (code, hint) = match &error.fault {
            Fault::NotFound => (Code::NotFound, "Check the path; something may have moved it."),
            Fault::AlreadyExists => (Code::AlreadyExists, "Choose another name or place."),
            Fault::Escapes => (
                Code::PathNotAllowed,
                "Links are followed only inside the allowed folder. Use the real path, or have the user allow it.",
            ),
            Fault::LinkLoop => (Code::PathNotAllowed, "Remove or repair the link."),
            Fault::NotAFile | Fault::NotAFolder => {
                (Code::InvalidArgument, "Check the path and what is stored there.")
            }
            Fault::TooLarge { limit } => {
                let hint = format!("Make it smaller, or raise {} and restart the server.", limit.setting);
                return Self::new(Code::LimitExceeded, format!("{error}."), hint)
                    .with("setting", limit.setting);
            }
            Fault::PermissionDenied => {
                (Code::PermissionDenied, denial_hint(std::env::consts::OS, &error.path))
            }
            Fault::ReadOnly => (Code::PermissionDenied, CHECK_PERMISSIONS),
            Fault::Full => (Code::IoError, "Free some disk space and try again."),
            Fault::CrossDevice => (
                Code::CrossDeviceMoveUnsupported,
                "A move is one atomic rename. Choose a place on the same filesystem, or copy it yourself.",
            ),
            Fault::Locked => (Code::Busy, "Another server is still writing there. Try again."),
            Fault::Trash { .. } => (
                Code::TrashUnavailable,
                "Nothing is ever deleted for good. Ask the user to repair the trash, or to delete it by hand.",
            ),
            fault if *fault == Fault::in_use() => (
                Code::Busy,
                "Ask the user to close what has it open, then try again. Bruno Desktop holds every folder of \
                 an open collection, so that collection must be closed there.",
            ),
            Fault::Other { .. } => (Code::IoError, "Try again; if it persists, check the disk."),
        };
        Self::new(code, format!("{error}."), hint)
    }
}

const CHECK_PERMISSIONS: &str = "Ask the user to check its permissions.";

/// macOS keeps some folders from every app until the user consents, whatever their modes are.
fn denial_hint(system: &str, path: &Path) -> &'static str {
    let names: Vec<_> = path.iter().skip(1).map(|name| name.to_str().unwrap_or_default()).collect();
    match (system, names.as_slice()) {
        ("macos", ["Volumes", ..] | ["Users", _, "Desktop" | "Documents" | "Downloads" | "Library", ..]) => {
            "Ask the user to let the app that starts this server use that folder, in System Settings > Privacy & \
             Security > Files & Folders, and to restart the app. If it may already, the file's permissions are the cause."
        }
        _ => CHECK_PERMISSIONS,
    }
}

impl From<SecretError> for Error {
    fn from(error: SecretError) -> Self {
        match &error {
            SecretError::Unavailable { .. } => Self::new(
                Code::SecretStoreUnavailable,
                format!("{error}."),
                match std::env::consts::OS {
                    "macos" => {
                        "Ask the user to unlock the keychain and to answer its dialog with Always Allow, then try \
                         again. macOS asks anew after each upgrade of this server. There is no plain-text fallback."
                    }
                    _ => {
                        "Ask the user to unlock the keychain, then try again. On Linux a Secret Service must be \
                         running and DBUS_SESSION_BUS_ADDRESS must reach this server. There is no plain-text fallback."
                    }
                },
            ),
            SecretError::TooLong { .. } => Self::new(
                Code::LimitExceeded,
                format!("{error}."),
                "Split the value over several secrets, or keep it in the collection's .env file.",
            ),
        }
    }
}

impl From<ProcessError> for Error {
    fn from(error: ProcessError) -> Self {
        Self::new(
            Code::CliUnavailable,
            format!("{error}."),
            "Check that the program is installed and executable, or give its absolute path.",
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_macos_a_guarded_folder_needs_consent_and_no_other_mode() {
        let needs_consent =
            |system, path| denial_hint(system, Path::new(path)).contains("Privacy & Security");
        for path in ["/Users/me/Documents/bruno/a.bru", "/Users/me/Desktop", "/Volumes/apis/shop"] {
            assert!(needs_consent("macos", path) && !needs_consent("linux", path), "{path}");
        }
        assert!(!needs_consent("macos", "/Users/me/code/Documents"));
    }

    #[test]
    fn a_folder_that_is_held_open_is_to_be_closed() {
        let error = Error::from(StorageError { path: "Users".into(), fault: Fault::in_use() });
        assert!(error.code() == Code::Busy && error.hint().contains("closed"));
    }
}
