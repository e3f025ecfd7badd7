//! The secrets of an export go to a real keychain, and nowhere else.

use brukit_tests::{FORMATS, Keyring};
use serde_json::{Value, json};

use super::{assert_losses, collection};
use crate::fixture::{Fixture, rows};

fn environment() -> Value {
    json!({"name": "Prod/EU", "values": [
        {"key": "signing key", "value": "made-up-1", "type": "secret"},
        {"key": "hook", "value": "http://shop.test/made-up-1"},
        {"key": "apiKey", "value": "made-up-2"},
        {"key": "later", "value": "", "type": "secret"},
    ]})
}

fn shop_with(format: &'static str, keyring: &Keyring) -> Fixture {
    Fixture::build("shop", format, |_, command| {
        command.envs([keyring.variable()]);
    })
}

/// For each variable of an environment: its name, and its value or whether the keychain has one.
fn state(shop: &mut Fixture, environment: &str) -> Value {
    let rows = shop.ok("get_environment", json!({ "environment": environment }))["variables"].take();
    let state = |row: &Value| {
        (row["name"].as_str().unwrap().to_owned(), row.get("present").unwrap_or(&row["value"]).clone())
    };
    rows.as_array().unwrap().iter().map(state).collect()
}

#[test]
fn an_environments_secrets_and_credentials_are_stored() {
    for format in FORMATS {
        let keyring = Keyring::start();
        let mut shop = shop_with(format, &keyring);
        let mut preview = shop.export(environment());
        preview["dryRun"] = true.into();
        let preview = shop.ok("import_requests", preview);
        assert!(keyring.values().is_empty());

        let reply = shop.import_export(environment());
        assert_eq!(keyring.values(), ["http://shop.test/made-up-1", "made-up-1", "made-up-2"]);
        assert_eq!(reply["credentials"], json!([{"variable": "later", "from": "environment: Prod/EU"}]));
        let expected = json!({"signing_key": true, "hook": true, "apiKey": true, "later": false});
        assert_eq!(state(&mut shop, "Prod-EU"), expected);
        shop.fails("ALREADY_EXISTS", "import_requests", shop.export(environment()));

        let undone = shop.ok("undo_change", json!({"changeIds": [reply["changeId"]], "confirm": true}));
        assert!(!shop.root.join("environments").exists());
        shop.assert_nowhere("made-up-", &json!([preview, reply, undone]));
    }
}

#[test]
fn a_collections_secret_is_in_every_environment_that_does_not_override_it() {
    let request = json!({"url": "http://shop.test", "header": [{"key": "X-Note", "value": "is made-up-3"}]});
    let source = collection(json!({
        "variable": [{"key": "signing", "value": "made-up-3", "type": "secret"}],
        "item": [{"name": "Folder", "variable": [{"key": "own", "value": "made-up-4", "type": "secret"}], "item": [{"name": "A", "request": request}]}],
    }));
    for format in FORMATS {
        let keyring = Keyring::start();
        let mut shop = shop_with(format, &keyring);
        shop.environment("before", None, &rows(&[("a", "1")]), &[]);
        shop.environment("own", None, &rows(&[("signing", "plain")]), &[]);
        let reply = shop.import_export(&source);
        let later = shop.import_export(json!({"name": "after", "values": []}));
        for (name, expected) in [
            ("Collection secrets", json!(true)),
            ("before", json!(true)),
            ("own", json!("plain")),
            ("after", json!(true)),
        ] {
            let state = state(&mut shop, name);
            assert_eq!((&state["signing"], &state["folderOwn2"]), (&expected, &json!(true)), "{name}");
        }
        assert_eq!(shop.item("Shop/Folder/A.x")["request"]["headers"][0]["value"], "is {{signing}}");
        shop.assert_nowhere("made-up-", &json!([reply, later]));
        assert_eq!(shop.refused_by_desktop(), [""; 0]);
    }
}

#[test]
fn insomnias_private_and_vault_values_are_secrets() {
    let keyring = Keyring::start();
    let mut shop = shop_with("yml", &keyring);
    // {"iv":"a","d":"b"}
    let vault = json!({"plain": "made-up-5", "locked": "eyJpdiI6ImEiLCJkIjoiYiJ9"});
    let mine = json!({"name": "Mine", "meta": {"isPrivate": true}, "data": {"who": "made-up-6"}});
    let environments =
        json!({"name": "Base", "data": {"__insomnia_vault": vault}, "subEnvironments": [mine]});
    let reply = shop.import_export(
        json!({"type": "collection.insomnia.rest/5.0", "name": "Shop", "environments": environments}),
    );
    assert_eq!(state(&mut shop, "Mine"), json!({"vault.plain": true, "vault.locked": false, "who": true}));
    shop.assert_nowhere("made-up-", &reply);
}

#[test]
fn without_a_keychain_or_its_toolset_a_declared_secret_stops_the_import() {
    let mut shop = Fixture::new("yml");
    let error = shop.fails("SECRET_STORE_UNAVAILABLE", "import_requests", shop.export(environment()));
    assert!(error["message"].to_string().contains("nothing was imported"), "{error}");
    let reply =
        shop.import_export(json!({"name": "dev", "values": [{"key": "apiKey", "value": "made-up-2"}]}));
    assert_eq!(reply["credentials"][0]["variable"], "apiKey");
    shop.assert_nowhere("made-up-", &json!([error, reply]));
    shop.import_export(collection(json!({"variable": [{"key": "password", "value": "made-up-3"}]})));
    let later = shop.import_export(json!({"name": "later", "values": []}));
    assert!(later["warnings"].to_string().contains("gets no values"), "{later}");

    for (offered, withheld) in [("requests,environments", "secrets"), ("requests,secrets", "environments")] {
        let keyring = Keyring::start();
        let mut shop = Fixture::build("shop", "bru", |_, command| {
            command.args(["--toolsets", offered]).envs([keyring.variable()]);
        });
        let error = shop.fails("REFUSED", "import_requests", shop.export(environment()));
        assert!(error["message"].to_string().contains(withheld) && keyring.values().is_empty(), "{error}");
    }
}

#[test]
fn a_secrets_value_is_found_escaped_and_in_names_and_stays_in_its_environment() {
    let keyring = Keyring::start();
    let mut shop = shop_with("yml", &keyring);
    let value = "made-up@\"1\"/#";
    let request = json!({
        "name": format!("Uses {value}"), "method": "POST", "url": "http://shop.test",
        "parameters": [{"name": "p", "value": value}],
        "body": {"mimeType": "application/json", "text": json!({"a": value}).to_string()},
        "scripts": {"preRequest": format!("const a = {{'{value}': 1}}; require('{value}');")},
    });
    let mine = json!({"name": "Mine", "isPrivate": true, "data": {"signing": value}});
    let environments =
        json!({"name": "Base", "subEnvironments": [mine, {"name": "Other", "data": {"same": value}}]});
    let reply = shop.import_export(json!({"type": "collection.insomnia.rest/5.0", "name": "Shop", "collection": [request], "environments": environments}));
    assert_losses(
        &reply,
        &[("Uses {{signing}}", "spelled out"), ("Uses {{signing}}", "module \"{{signing}}\"")],
    );
    shop.assert_nowhere("made-up", &reply);
    assert_eq!(state(&mut shop, "Other"), json!({"same": true}));
    let script = shop.item("Shop/Uses {{signing}}.x")["request"]["script"]["req"].take();
    assert!(
        script.as_str().unwrap().starts_with("const a = {[bru.interpolate('{{signing}}')]: 1};"),
        "{script}"
    );
}

#[test]
fn a_value_that_only_repeats_its_name_is_left_where_else_it_stands() {
    let mut shop = Fixture::new("yml");
    let form =
        json!({"mode": "urlencoded", "urlencoded": [{"key": "client_secret", "value": "{{clientSecret}}"}]});
    shop.import_export(collection(json!({
        "variable": [{"key": "clientSecret", "value": "client_secret"}],
        "item": [{"name": "A", "request": {"method": "POST", "url": "http://shop.test", "body": form}}],
    })));
    let row = shop.item("Shop/A.x")["request"]["body"]["formUrlEncoded"][0].take();
    assert_eq!([&row["name"], &row["value"]], ["client_secret", "{{clientSecret}}"]);
}
