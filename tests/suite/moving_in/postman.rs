//! What Bruno's own import of a Postman collection drops or changes without a word is carried over, or listed.

use serde_json::{Value, json};

use super::{assert_losses, collection, script, shops_with_each_bru};
use crate::fixture::Fixture;

fn with_auth(kind: &str, settings: Value) -> Value {
    json!({"name": kind, "request": {"method": "GET", "url": "http://shop.test", "auth": {"type": kind, kind: settings}}})
}

fn with_script(name: &str, event: Value) -> Value {
    json!({"name": name, "request": {"method": "GET", "url": "http://shop.test"}, "event": [event]})
}

#[test]
fn what_the_converter_drops_is_carried_over() {
    let mut disabled = script("prerequest", "pm.variables.set('a', 1);");
    disabled["disabled"] = true.into();
    let token_login = json!({"grant_type": "client_credentials", "accessTokenUrl": "http://shop.test/token",
        "clientId": "shop", "clientSecret": "{{secret}}", "tokenName": "main"});
    let source = collection(json!({
        "variable": [{"key": "my var", "value": "{{größe}}"}, {"key": "my_var", "value": "2"}, {"key": "off", "value": "3", "disabled": true}],
        "item": [
            {"name": "Bare", "request": "http://shop.test/{{my var}}/{{my_var}}"},
            {"name": "Bare", "request": {"url": "http://shop.test/second"}},
            {"name": "../../up", "request": {"method": "POST", "url": "http://shop.test", "body": {"mode": "file", "file": {"src": "a.bin"}}}},
            {"name": "folder", "request": {"url": "http://shop.test", "header": [{"key": "A", "value": "1"}, {"key": "a", "value": "2"}]}},
            with_auth("ntlm", json!([{"key": "username", "value": "{{me}}"}, {"key": "domain", "value": "SHOP"}])),
            with_auth("oauth2", token_login),
            with_script("Disabled", disabled),
            with_script("Renamed", script("test", "pm.environment.set('my var', 'http://postman-echo.test');")),
        ],
    }));
    for mut shop in shops_with_each_bru() {
        let reply = shop.import_export(&source);
        assert_losses(&reply, &[("up", "uploads a file")]);
        assert!(reply["credentials"].is_null(), "{reply}");
        let names = ["Bare", "Bare 2", "up", "folder 2", "ntlm", "oauth2", "Disabled", "Renamed"];
        assert_eq!(shop.request_paths(), names.map(|name| format!("Shop/{name}")));
        assert_eq!(shop.refused_by_desktop(), [""; 0]);

        let variables = shop.ok("get_collection", json!({"field": "request.vars.req"}))["text"].take();
        for row in [
            r#""my_var2","value":"{{gru00f6u00dfe}}""#,
            r#""my_var","value":"2""#,
            r#""off","value":"3","enabled":false"#,
        ] {
            assert!(variables.as_str().unwrap().contains(row), "{variables}");
        }
        let mut request = |name: &str| shop.item(&format!("Shop/{name}.x"))["request"].take();
        assert_eq!(request("Bare")["url"], "http://shop.test/{{my_var2}}/{{my_var}}");
        assert_eq!(request("Bare 2")["method"], "GET");
        assert_eq!(request("up")["body"]["file"][0]["filePath"], "a.bin");
        assert_eq!(request("folder 2")["headers"][0]["value"], "1, 2");
        assert_eq!(request("ntlm")["auth"]["ntlm"], json!({"username": "{{me}}", "domain": "SHOP"}));
        let login = request("oauth2")["auth"]["oauth2"].take();
        assert_eq!([&login["credentialsId"], &login["tokenHeaderPrefix"]], ["main", "Bearer"]);
        assert_eq!(
            request("Disabled")["script"]["req"],
            "// This script was disabled.\n// bru.setVar('a', 1);"
        );
        assert_eq!(request("Renamed")["tests"], "bru.setEnvVar('my_var2', 'http://postman-echo.test');");
    }
}

#[test]
fn what_bruno_has_no_place_for_is_listed() {
    let request = json!({"url": "http://shop.test/{{vault:key}}/{{$nonsense}}", "certificate": {"name": "a"}, "proxy": {"host": "p"}});
    let source = collection(json!({
        "event": [script("test", "pm.test('a', () => {});")],
        "item": [
            {"name": "Early", "request": "http://shop.test"},
            {"name": "Inner", "event": [script("test", "pm.test('b', () => {});")], "item": []},
            with_auth("hawk", json!({"authKey": "made-up-hawk-1"})),
            with_auth("jwt", json!({"secret": "made-up-jwt-1"})),
            with_auth("asap", json!({})),
            with_auth("oauth2", json!({"authUrl": "http://shop.test/in", "accessToken": "made-up-token-1"})),
            {"name": "Network", "request": request, "protocolProfileBehavior": {"strictSSL": false, "disableCookies": true}},
            with_script("Vault", script("test", "await pm.vault.get('a'); xml2Json('<a/>'); // pm.other")),
            with_script("Broken", script("test", "pm.test('a', () => {")),
            with_script("Module", script("prerequest", "require('csv-parse'); pm.request.url.query.add(shared); own = 1; pm.sendRequest({url: own, auth: {}});")),
        ],
    }));
    for mut shop in shops_with_each_bru() {
        let mut preview = shop.export(&source);
        preview["dryRun"] = true.into();
        let (before, reply) = (shop.files(), shop.ok("import_requests", preview));
        assert!(shop.files() == before && reply["imported"] == 9);
        assert_losses(
            &reply,
            &[
                ("Shop", "runs its folders first"),
                ("Inner", "before that of the folder above"),
                ("hawk", "hawk auth"),
                ("jwt", "jwt auth"),
                ("asap", "asap auth"),
                ("oauth2", "saved OAuth 2 token"),
                ("oauth2", "lacks a setting"),
                ("Network", "certificate"),
                ("Network", "proxy"),
                ("Network", "strictSSL"),
                ("Network", "disableCookies"),
                ("Network", "{{vault:key}}"),
                ("Network", "{{$nonsense}}"),
                ("Vault", "pm.vault.get"),
                ("Vault", "xml2Json"),
                ("Broken", "syntax error"),
                ("Module", "csv-parse"),
                ("Module", "pm.request.url.query.add"),
                ("Module", "uses shared,"),
                ("Module", "auth in pm.sendRequest"),
            ],
        );
        let done = shop.import_export(&source);
        assert_eq!(done["losses"], reply["losses"]);
        shop.assert_nowhere("made-up-", &json!([reply, done]));
        assert_eq!(shop.refused_by_desktop(), [""; 0]);
    }
}

#[test]
fn a_value_that_the_format_cannot_hold_is_listed() {
    let form = json!({"mode": "urlencoded", "urlencoded": [{"key": "a\nb", "value": "1"}, {"key": "c", "value": "2"}]});
    let source = collection(json!({"item": [
        {"name": "Lines", "request": {"method": "POST", "url": "http://shop.test", "body": {"mode": "raw", "raw": "a\r\nb"}}},
        {"name": "Form", "request": {"method": "POST", "url": "http://shop.test", "body": form}},
    ]}));
    for mut shop in shops_with_each_bru() {
        let reply = shop.import_export(&source);
        let lost = [
            ("Lines.bru", "lost its carriage returns"),
            (&shop.named("Form.x"), "formUrlEncoded[0] was left out"),
        ];
        assert_losses(&reply, &lost[shop.pick(0, 1)..]);
        assert_eq!(shop.item("Shop/Lines.x")["request"]["body"]["text"], shop.pick("a\nb", "a\r\nb"));
        let rows = shop.item("Shop/Form.x")["request"]["body"]["formUrlEncoded"].take();
        assert_eq!(rows[0]["name"], "c");
    }
}

#[test]
fn no_script_is_run_and_credentials_in_scripts_become_variables() {
    let mut shop = Fixture::new("yml");
    let witness = shop.sandbox.path("witness");
    let code = format!("}}); require('fs').writeFileSync({}, ''); (function () {{", json!(witness));
    let with_credentials = "const password = 'made-up-1'; pm.environment.set('apiKey', \"made-up-2\");\n\
        const token = pm.response.json().token, label = token ? token : 'missing';";
    let mut disabled = script("test", "const secret = 'made-up-4';");
    disabled["disabled"] = true.into();
    let signing = "// password: 'made-up-5'\nCryptoJS.HmacSHA256(btoa('me:made-up-6'), 'made-up-7'); pm.expect({pin: 'It is wrong'});";
    let named = json!({"name": "http://shop.test/?api_key=made-up-3", "request": "http://shop.test/?api_key=made-up-3"});
    let items = json!([
        with_script("Escapes", script("test", &code)),
        with_script("Keys", script("test", with_credentials)),
        with_script("Off", disabled),
        with_script("Signs", script("test", signing)),
        named
    ]);
    let reply = shop.import_export(collection(json!({"item": items})));
    assert!(!witness.exists());
    shop.assert_nowhere("made-up-", &reply);
    assert_eq!(reply["credentials"].as_array().unwrap().len(), 7, "{reply}");
    assert_eq!(
        shop.item("Shop/Keys.x")["request"]["tests"],
        "const password = bru.interpolate('{{password}}'); bru.setEnvVar('apiKey', bru.interpolate(\"{{apiKey2}}\"));\n\
         const token = res.getBody().token, label = token ? token : 'missing';"
    );
}

#[test]
fn a_second_import_takes_over_nothing_of_the_first() {
    let source = |host: &str| {
        let variables = json!([{"key": "host", "value": host}, {"key": "page", "value": "1"}]);
        collection(json!({"variable": variables, "item": [{"name": "A", "request": "{{host}}/{{page}}"}]}))
    };
    let mut shop = Fixture::new("bru");
    let first = shop.import_export(source("http://one.test"));
    let mut again = shop.export(source("http://two.test"));
    assert!(
        shop.fails("ALREADY_EXISTS", "import_requests", again.clone())["hint"].to_string().contains("name")
    );
    again["name"] = "Other".into();
    assert_losses(&shop.ok("import_requests", again), &[("host", "\"host2\"")]);
    assert_losses(&first, &[]);
    for (folder, url) in [("Shop", "http://one.test/1"), ("Other", "http://two.test/1")] {
        let reply = shop.ok("get_request", json!({"relativePath": format!("{folder}/A.x"), "resolve": true}));
        assert_eq!(reply["resolved"]["url"], url);
    }
}
