//! The blocking calls to the store, and what differs between the three systems.

use std::collections::HashMap;
use std::sync::Arc;

use brukit_ports::secrets::Secret;
use keyring_core::{CredentialStore, Entry, Error};

use super::{Connection, Failure};

/// The service name of every entry. It is stored data, so it can never change.
const SERVICE: &str = "brukit-bruno";

/// Windows would otherwise copy entries to every machine of a roaming profile.
const MODIFIERS: &[(&str, &str)] = if cfg!(windows) { &[("persistence", "Local")] } else { &[] };

struct Native {
    store: Arc<CredentialStore>,
    /// The store crate cannot tell a missing entry from a missing keyring; this can.
    #[cfg(all(unix, not(target_os = "macos")))]
    service: secret_service::blocking::SecretService<'static>,
}

pub(super) fn open() -> Result<Box<dyn Connection>, Failure> {
    Ok(Box::new(Native::open()?))
}

impl Connection for Native {
    fn ready(&self) -> Result<(), Failure> {
        self.unlock()
    }

    fn contains(&self, account: &str) -> Result<bool, Failure> {
        // The Credential Manager never asks the user, and its search goes through all of their entries.
        if cfg!(windows) {
            return Ok(self.get(account)?.is_some());
        }
        let attribute = if cfg!(target_os = "macos") { "user" } else { "username" };
        Ok(!self.store.search(&HashMap::from([("service", SERVICE), (attribute, account)]))?.is_empty())
    }

    fn get(&self, account: &str) -> Result<Option<Secret>, Failure> {
        match self.entry(account)?.get_secret().and_then(keyring_core::error::decode_password) {
            Ok(text) => Ok(Some(Secret::new(text))),
            Err(Error::NoEntry) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    /// Values are stored as UTF-8 bytes. As passwords, Windows would hold only half as much.
    fn set(&self, account: &str, value: &Secret) -> Result<(), Failure> {
        Ok(self.entry(account)?.set_secret(value.expose().as_bytes())?)
    }

    fn delete(&self, account: &str) -> Result<(), Failure> {
        match self.entry(account)?.delete_credential() {
            Ok(()) | Err(Error::NoEntry) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }
}

impl Native {
    fn entry(&self, account: &str) -> Result<Entry, Error> {
        let modifiers: HashMap<&str, &str> = MODIFIERS.iter().copied().collect();
        self.store.build(SERVICE, account, Some(&modifiers).filter(|modifiers| !modifiers.is_empty()))
    }
}

#[cfg(all(unix, not(target_os = "macos")))]
impl Native {
    fn open() -> Result<Self, Failure> {
        use secret_service::EncryptionType;
        // No value travels over this session, so it needs no key exchange.
        let service = secret_service::blocking::SecretService::connect(EncryptionType::Plain)
            .or_else(|_| secret_service::blocking::SecretService::connect(EncryptionType::Dh))
            .map_err(|error| Failure::Broken(format!("no Secret Service can be reached ({error})")))?;
        Ok(Self { store: zbus_secret_service_keyring_store::Store::new()?, service })
    }

    /// Succeeds once there is an unlocked keyring for new entries.
    fn unlock(&self) -> Result<(), Failure> {
        let keyring = self.service.get_default_collection().map_err(|error| match error {
            secret_service::Error::NoResult => {
                Failure::Refused("the Secret Service has no default keyring; create one".into())
            }
            error => Failure::broken(error),
        })?;
        if keyring.is_locked().map_err(Failure::broken)? {
            keyring.unlock().map_err(|error| Failure::Refused(format!("it is locked ({error})")))?;
        }
        Ok(())
    }
}

#[cfg(any(target_os = "macos", windows))]
impl Native {
    fn open() -> Result<Self, Failure> {
        #[cfg(target_os = "macos")]
        let store = apple_native_keyring_store::keychain::Store::new()?;
        #[cfg(windows)]
        let store = windows_native_keyring_store::Store::new()?;
        Ok(Self { store })
    }

    /// Succeeds if the store answers a question about an account that is never written.
    fn unlock(&self) -> Result<(), Failure> {
        self.contains("probe").map(drop)
    }
}

// These errors are only ever displayed, because the debug form of some holds the stored bytes.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::TooLong(_, limit) => Self::TooLong(limit as usize),
            Error::NoStorageAccess(cause) => {
                Self::Refused(format!("it is locked or denies access ({cause})"))
            }
            Error::Ambiguous(_) => {
                Self::Refused(format!("it holds one {SERVICE} entry twice; remove one of the two"))
            }
            #[cfg(target_os = "macos")]
            Error::PlatformFailure(cause) => match cause.downcast_ref::<security_framework::base::Error>() {
                Some(status) => of_macos_status(status.code(), status),
                None => Self::broken(cause),
            },
            error => Self::broken(error),
        }
    }
}

/// The store crate takes the user's refusal for a failure, and a second try would ask them again.
#[cfg(any(target_os = "macos", test))]
pub(super) fn of_macos_status(status: i32, cause: impl std::fmt::Display) -> Failure {
    const USER_CANCELED: i32 = -128;
    const AUTH_FAILED: i32 = -25293;
    const INTERACTION_NOT_ALLOWED: i32 = -25308;
    match status {
        USER_CANCELED | AUTH_FAILED => Failure::Refused("access was denied in its dialog".into()),
        INTERACTION_NOT_ALLOWED => Failure::Refused("it is locked, and cannot show its dialog here".into()),
        _ => Failure::broken(cause),
    }
}
