//! How logins are kept in the keychain.

use std::path::Path;

use super::world::{ROOT, World};
use crate::bruno::store::StoredLogin;
use crate::ports::secrets::{Secret, SecretStore};

/// The digest comes from Python's `hashlib`. If these stop working, users lose their logins.
const ACCOUNT: &str = "logins-v1:ad20647043218f9da6c44804d31bcbd41d38f3eae442e2a8d924fa2dc1b97b77:0";
const STORED: &str = r#"[{"tokenUrl":"https://id.test/token","clientId":"shop","refreshUrl":"https://id.test/again",
    "proxy":null,"scope":"openid","accessToken":"a","refreshToken":"r","idToken":null,"obtainedAt":7,"lifetime":60}]"#;

fn world_with_login() -> (World, StoredLogin) {
    let world = World::new();
    world.keychain.set(ACCOUNT, &Secret::new(STORED.to_owned())).unwrap();
    let login =
        world.bruno.store.logins(Path::new(ROOT)).unwrap().find("https://id.test/token", "shop").cloned();
    (world, login.unwrap())
}

#[test]
fn the_first_format_is_read_and_only_for_its_folder_url_and_client() {
    let (world, login) = world_with_login();
    assert_eq!((login.refresh_token.unwrap().expose(), login.lifetime), ("r", Some(60)));
    let logins = world.bruno.store.logins(Path::new(ROOT)).unwrap();
    assert!(
        logins.find("https://id.test/token", "other").or(logins.find("https://id.test/", "shop")).is_none()
    );
    drop(logins);
    assert!(world.bruno.store.logins(Path::new("/work")).unwrap().all.is_empty());
}

#[test]
fn long_tokens_are_split_over_entries_and_no_piece_is_left_behind() {
    let (world, login) = world_with_login();
    *world.keychain.longest.lock().unwrap() = Some(2560);
    let open = || world.bruno.store.logins(Path::new(ROOT)).unwrap();
    let long = Secret::new("é".repeat(3000));

    open().put(StoredLogin { client_id: "second".into(), access_token: long.clone(), ..login }).unwrap();
    assert_eq!(world.keychain.values().len(), 3);
    assert_eq!(open().find("https://id.test/token", "second").unwrap().access_token, long);

    assert_eq!(open().remove(|login| login.client_id == "second").unwrap().len(), 1);
    assert_eq!((world.keychain.values().len(), open().all.len()), (1, 1));
    open().remove(|_| true).unwrap();
    assert_eq!(world.keychain.values(), [""; 0]);
}
