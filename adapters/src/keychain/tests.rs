//! The port over a store that acts as that of macOS does after an upgrade. The suite tests the real Secret Service.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;

static DIALOGS: AtomicUsize = AtomicUsize::new(0);

/// The account says how its dialog is answered: with a status, or never.
struct Upgraded;

impl Connection for Upgraded {
    fn ready(&self) -> Result<(), Failure> {
        Ok(())
    }

    fn contains(&self, _: &str) -> Result<bool, Failure> {
        Ok(true)
    }

    fn get(&self, account: &str) -> Result<Option<Secret>, Failure> {
        DIALOGS.fetch_add(1, Ordering::SeqCst);
        match account.parse() {
            Ok(0) => Ok(Some(Secret::new("value".into()))),
            Ok(status) => Err(native::of_macos_status(status, "it failed")),
            Err(_) => loop {
                thread::park();
            },
        }
    }

    fn set(&self, account: &str, _: &Secret) -> Result<(), Failure> {
        self.get(account).map(drop)
    }

    fn delete(&self, account: &str) -> Result<(), Failure> {
        self.get(account).map(drop)
    }
}

#[test]
fn the_user_is_asked_only_for_a_value_and_not_again_after_a_refusal() {
    let keychain = Keychain {
        open: || Ok(Box::new(Upgraded)),
        patience: Duration::from_secs(2),
        idle: Mutex::default(),
    };
    let dialogs = || DIALOGS.swap(0, Ordering::SeqCst);
    assert_eq!(keychain.contains(&["-128".into()]), Ok(vec![true]));
    assert_eq!((keychain.check(), dialogs()), (Ok(()), 0));

    for (answer, reason, expected) in
        [("-128", "denied", 1), ("-25293", "denied", 1), ("never", "2 seconds", 1), ("-36", "it failed", 2)]
    {
        // Only a connection that has worked before is given a second try.
        keychain.check().unwrap();
        let error = keychain.get(&[answer.into(), "0".into()]).unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
        assert_eq!(dialogs(), expected, "{answer}");
    }
}
