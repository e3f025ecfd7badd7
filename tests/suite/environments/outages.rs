//! A keychain that is locked, absent or stuck.

use brukit_tests::Keyring;
use serde_json::{Value, json};

use super::{Library, VALUE, assert_mentions, with_keychain, without_keychain};

/// `dev` has the secret `key`. What needs its value is refused, and the rest works.
fn assert_unavailable(library: &mut Library) {
    for (tool, mut arguments) in [
        ("set_secret", json!({"name": "new", "value": VALUE})),
        ("rename_secret", json!({"name": "key", "newName": "new"})),
        ("delete_secret", json!({"name": "key", "confirm": true})),
        ("move_environment", json!({"name": "new"})),
        ("delete_environment", json!({"confirm": true})),
    ] {
        arguments["environment"] = "dev".into();
        assert_mentions(library.fails("SECRET_STORE_UNAVAILABLE", tool, arguments), "unlock");
    }
    assert_eq!(library.present("dev", "key"), Value::Null);
    assert_mentions(&library.ok("get_environment", json!({"environment": "dev"}))["warnings"], "unavailable");
    library.ok("set_variables", json!({"environment": "dev", "variables": {"page": "1"}}));
    library.ok("list_environments", json!({}));
}

fn declare_key(library: &mut Library) {
    library.ok(
        "update_environment",
        json!({"environment": "dev", "patch": {"variables": {"key": {"secret": true}}}}),
    );
}

#[test]
fn the_same_server_works_again_after_a_lock_a_stop_and_a_restart() {
    with_keychain(|library, keyring| {
        library.set_secret("dev", "key");
        for outage in [|keyring: &mut Keyring| keyring.lock(), Keyring::stop] {
            outage(keyring);
            assert_unavailable(library);
            keyring.unlock();
            assert_eq!(library.present("dev", "key"), true);
        }
        keyring.unlock();
        assert_eq!(library.present("dev", "key"), true, "after a restart that no call saw");
        assert_eq!(keyring.values(), [VALUE]);
    });
}

#[test]
fn without_a_bus_there_is_no_fallback() {
    without_keychain(|library| {
        declare_key(library);
        assert_unavailable(library);
        library.assert_no_trace();
    });
}

#[test]
fn a_daemon_with_no_default_keyring_is_not_healthy() {
    let mut keyring = Keyring::without_default();
    let mut library = Library::new("yml", Some(&keyring));
    declare_key(&mut library);
    assert_unavailable(&mut library);
    assert_mentions(
        &library.ok("get_environment", json!({"environment": "dev"}))["warnings"],
        "no default keyring",
    );
    keyring.unlock();
    assert_eq!(library.present("dev", "key"), false);
}

#[test]
fn a_store_that_hangs_is_given_up_on_and_holds_up_nothing() {
    let mut keyring = Keyring::start();
    let mut library = Library::new("bru", Some(&keyring));
    library.set_secret("dev", "key");
    keyring.freeze();
    let arguments = json!({"environment": "dev", "name": "key", "value": "late"});
    assert_mentions(library.fails("SECRET_STORE_UNAVAILABLE", "set_secret", arguments), "did not answer");
    keyring.unlock();
    assert_eq!((library.present("dev", "key"), keyring.values()), (json!(true), vec![VALUE.to_owned()]));
    library.assert_no_trace();
}
