//! Secrets when an environment is copied, and when a change is undone.

use serde_json::{Value, json};

use super::{Library, VALUE, assert_mentions, with_keychain};
use crate::fixture::{Content, get, rows};

impl Library {
    #[track_caller]
    fn take_back(&mut self, change: &Value) -> Value {
        self.ok("undo_change", json!({"changeId": change["changeId"], "confirm": true}))
    }

    #[track_caller]
    fn refuses_to_undo(&mut self, change: &Value) {
        let refusal =
            self.fails("REFUSED", "undo_change", json!({"changeId": change["changeId"], "confirm": true}));
        assert_mentions(refusal, "plain text of a secret");
    }

    #[track_caller]
    fn copy_dev(&mut self, mut arguments: Value) -> Value {
        arguments["environment"] = "dev".into();
        self.fixture.ok("copy_item", arguments)
    }

    fn set_bound_secret(&mut self) {
        self.ok(
            "set_secret",
            json!({"environment": "dev", "name": "token", "value": VALUE, "hosts": ["library.test"]}),
        );
    }

    #[track_caller]
    fn assert_bound(&mut self, environment: &str) {
        let secret = self.variables(environment).pop().unwrap();
        assert_eq!((&secret["present"], &secret["hosts"]), (&json!(true), &json!(["library.test"])));
    }
}

#[test]
fn a_secret_and_its_binding_follow_a_change_back() {
    with_keychain(|library, keyring| {
        library.set_bound_secret();
        let (text, entries) = (library.text("dev"), keyring.values().len());
        let other = library.sandbox.collection("other", library.pick("yml", "bru"));
        let whole = library.collection_revision();
        for (tool, arguments) in [
            ("rename_secret", json!({"environment": "dev", "name": "token", "newName": "key"})),
            ("rename_variable", json!({"name": "token", "newName": "key", "expectedRevision": whole})),
            ("move_environment", json!({"environment": "dev", "name": "local"})),
            ("move_environment", json!({"environment": "dev", "destinationCollectionRoot": other})),
            (
                "move_collection",
                json!({"destinationRoot": library.sandbox.path("moved"), "expectedRevision": whole}),
            ),
        ] {
            let change = library.ok(tool, arguments);
            library.fixture.ok("undo_change", json!({"changeId": change["changeId"], "confirm": true}));
            assert_eq!((library.text("dev"), keyring.values().len()), (text.clone(), entries), "{tool}");
            library.assert_bound("dev");
        }
    });
}

#[test]
fn a_deleted_or_replaced_value_is_not_restored_and_the_reply_says_so() {
    with_keychain(|library, keyring| {
        let (before, declared) = (library.text("dev"), library.set_secret("dev", "token"));
        let deleted =
            library.ok("delete_secret", json!({"environment": "dev", "name": "token", "confirm": true}));
        assert_mentions(library.take_back(&deleted), "are not restored");
        assert_eq!(library.present("dev", "token"), false);

        assert!(library.set_secret("dev", "token")["changeId"].is_null());
        assert_mentions(library.take_back(&declared), "is not restored");
        assert_eq!((library.text("dev"), keyring.values()), (before, vec![VALUE.to_owned()]));
    });
}

/// Afterwards every file in the sandbox, the records among them, is searched for the value.
#[test]
fn no_record_holds_a_secret_and_no_undo_writes_one() {
    with_keychain(|library, _| {
        let typed = |name: &str| Content { headers: rows(&[(name, VALUE)]), ..get("/a") };
        for (stem, header) in [("before", "X-Tenant"), ("after", "X-Tenant"), ("dropped", "Authorization")] {
            library.request(stem, &typed(header));
        }
        let harmless = library.patch("after.x", json!({"request": {"url": "/b"}}));
        let to_variable = json!({"request": {"headers": {"X-Tenant": "{{token}}"}}});
        let earlier = library.patch("before.x", to_variable.clone());
        library.ok(
            "set_variables",
            json!({"environment": "dev", "variables": {"token": VALUE.replace("1", "0"), "pin": "7"}}),
        );

        let made_secret = library.set_secret("dev", "token");
        let short = library.ok("set_secret", json!({"environment": "dev", "name": "pin", "value": "8"}));
        let later = library.patch("after.x", to_variable);
        let dropped = library.patch("dropped.x", json!({"request": {"headers": {"Authorization": null}}}));

        library.request("query", &get(format!("/v1?api_key={VALUE}")));
        let beside = library.patch("query.x", json!({"request": {"url": "/v2"}}));

        assert_mentions(&later["warnings"], "cannot be undone");
        for change in [&earlier, &made_secret, &short, &later, &dropped, &beside] {
            library.refuses_to_undo(change);
        }
        let listed = library.ok("undo_change", json!({"dryRun": true}))["items"].take();
        let listed =
            listed.as_array().unwrap().iter().find(|item| item["changeId"] == harmless["changeId"]).cloned();
        assert!(listed.unwrap()["cannotUndo"].is_null());
        library.assert_nowhere(&VALUE.replace("1", "0"), &Value::Null);
    });
}

#[test]
fn a_common_word_that_becomes_a_secret_costs_no_other_change_its_undo() {
    with_keychain(|library, _| {
        library.request("a", &get("/a"));
        let own = library.fixture.ok("delete_request", library.changing("a.x", json!({"confirm": true})));
        let other = json!(library.sandbox.collection("other", library.format));
        let made = json!({"collectionRoot": other, "name": "dev", "variables": {"user": "test"}});
        let revision = library.server.ok("create_environment", made)["revision"].take();
        let edit = json!({"collectionRoot": other, "environment": "dev", "variables": {"user": "x"}, "expectedRevision": revision});
        let others = library.server.ok("set_variables", edit);

        library.ok("set_variables", json!({"environment": "dev", "variables": {"pin": "1", "user": "test"}}));
        library.set_secret("dev", "pin");
        library.set_secret("dev", "user");

        library.take_back(&own);
        library.server.ok("undo_change", json!({"collectionRoot": other, "changeId": others["changeId"]}));
    });
}

#[test]
fn an_environment_is_copied_with_its_secrets_only_if_asked() {
    with_keychain(|library, keyring| {
        library.set_bound_secret();
        let reply = library.copy_dev(json!({}));
        assert_eq!(library.text("dev copy"), library.text("dev").replace("name: dev", "name: dev copy"));
        assert_eq!(library.present("dev copy", "token"), false);
        assert_mentions(&reply["warnings"], "bruno-mcp secret set");

        let copy = library.copy_dev(json!({"name": "staging", "withSecrets": true}));
        library.assert_bound("staging");
        library.take_back(&copy);
        library.assert_bound("dev");
        assert_eq!(keyring.values().len(), 2);

        // A value that exists nowhere else is not deleted with the copy.
        let copy = library.copy_dev(json!({"name": "staging", "withSecrets": true}));
        library
            .ok("set_secret", json!({"environment": "staging", "name": "token", "value": "its-own-value"}));
        assert_mentions(library.take_back(&copy), "the keychain keeps");
        assert!(keyring.values().contains(&"its-own-value".to_owned()));

        let format = library.pick("yml", "bru");
        let other = library.sandbox.collection("other", format);
        let copy = library.copy_dev(json!({"destinationCollectionRoot": other, "withSecrets": true}));
        library.restart_with("BRUNO_MCP_TOOLSETS", "requests,environments");
        library.fixture.fails("REFUSED", "copy_item", json!({"environment": "dev", "withSecrets": true}));
        library.fails("REFUSED", "undo_change", json!({"changeId": copy["changeId"], "confirm": true}));
        library.server =
            brukit_tests::Server::start(library.sandbox.bruno_command().envs([keyring.variable()]));
        (library.folder, library.format) = ("other", format);
        library.assert_bound("dev");
    });
}
