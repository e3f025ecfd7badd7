//! A secret reaches the server and nothing else.

use base64::Engine;
use brukit_tests::{Api, Keyring, tree};
use serde_json::{Value, json};

use super::lifetime::processes;
use super::{CROSSED, PAIRS, Shop, assert_mentions, respond, rows};

/// Each run of letters and digits is a canary of its own, since no encoding but Base64 changes it.
const SECRET: &str = "Qz7first/Wx8second+Ev9third&Rt1fourth \"Yu2fifth\"\\Io3sixth";
const LINES: &str = "Pa4seventh\nSd5eighth";

pub(super) fn with_keyring(pair: (&'static str, &'static str), keyring: &Keyring) -> Shop {
    let configure = |command: &mut std::process::Command| {
        command.envs([keyring.variable()]).env("BRUKIT_LOG_LEVEL", "debug");
    };
    let mut shop = Shop::start(pair, Api::start(respond), configure);
    shop.warm_if_yaml(configure);
    shop
}

/// The reply and all that `get_run` has.
pub(super) fn everything_about(shop: &mut Shop, reply: &Value) -> String {
    let count = reply["summary"]["requests"].as_u64().unwrap();
    let parts = (0..count).map(|index| json!({"index": index})).chain([json!({"output": true})]);
    parts.fold(reply.to_string(), |all, part| all + &shop.get_run(reply, part).to_string())
}

#[track_caller]
pub(super) fn assert_hidden(text: &str, secrets: &[&str]) {
    let canaries =
        secrets.iter().flat_map(|secret| secret.split(|c: char| !c.is_ascii_alphanumeric() && c != '-'));
    for canary in canaries.filter(|canary| !canary.is_empty()) {
        let place = text.find(canary).map(|at| {
            &text[text.floor_char_boundary(at.saturating_sub(200))..text.ceil_char_boundary(at + 100)]
        });
        assert_eq!(place, None, "{canary} leaked");
    }
}

#[test]
fn a_secret_is_sent_and_comes_back_in_no_form() {
    for pair in PAIRS.into_iter().chain(CROSSED) {
        let keyring = Keyring::start();
        let mut shop = with_keyring(pair, &keyring);
        shop.set_secret("desk", SECRET, json!({}));
        shop.set_secret("lines", LINES, json!({}));
        shop.write(".env", "VENDOR=Fg6ninth\n");
        let script = "const s = bru.getEnvVar('desk'); console.log(s, { s }, JSON.stringify({ s }), btoa('me:' + s)); \
                      console.error({ lines: bru.getEnvVar('lines').repeat(5) }); bru.setCollectionVar('kept', s); bru.setEnvVar('copy', s);";
        let headers =
            rows(&[("X-Desk", "{{desk}}"), ("X-Lines", "{{lines}}"), ("X-Vendor", "{{process.env.VENDOR}}")]);
        shop.add("header", json!({"headers": headers, "script": {"req": script}}));
        shop.add("encoded", json!({"url": "{{base}}/?q={{desk}}"}));
        shop.add("plain", json!({"url": "{{base}}/?q={{desk}}"}));
        let plain = shop.sandbox.read(format!("shop/{}", shop.file("plain")));
        shop.write(&shop.file("plain"), plain.replace("encodeUrl: true", "encodeUrl: false"));
        shop.add("form", json!({"method": "POST", "body": {"formUrlEncoded": rows(&[("q", "{{desk}}")])}}));
        shop.add("json", json!({"method": "POST", "body": {"json": "{\"q\": \"{{desk}}\"}"}}));
        let logs_header = "console.log(req.getHeaders(), res.body.headers.authorization)";
        shop.add("basic", json!({"auth": {"basic": {"username": "me", "password": "{{desk}}"}}, "script": {"res": logs_header}}));
        let tests = "test('cut', () => expect('Bearer ' + bru.getEnvVar('desk')).to.equal('x')); throw new Error(bru.getEnvVar('desk'))";
        shop.add("checks", json!({"headers": rows(&[("X-Desk", "{{desk}}")]), "assertions": rows(&[("res.body.headers['x-desk']", "eq other")]), "tests": tests}));
        shop.add("graphql", json!({"type": "graphql-request", "method": "POST", "body": {"graphql": {"query": "{ a }", "variables": "{\"q\": {{desk}}}"}}}));

        let before = tree(&shop.sandbox.path("."));
        let id = shop.begin(".", json!({"delayMs": 100}));
        shop.server.wait_for(|message| message["method"] == "notifications/progress").unwrap();
        let while_running: Vec<String> = processes(&shop).into_values().collect();
        let reply = shop.server.answer(id).result["structuredContent"].take();

        let received = shop.api.take();
        assert_eq!(received[0].header("x-desk"), Some(SECRET), "{reply:#}");
        assert_eq!(received[0].header("x-vendor"), Some("Fg6ninth"));
        assert_eq!(received.len(), 7);
        assert_eq!(shop.result(&reply, "checks")["failures"].as_array().unwrap().len(), 3, "{reply:#}");
        assert!(tree(&shop.sandbox.path(".")) == before);

        let mut all = everything_about(&mut shop, &reply);
        all += &format!("{:?} {while_running:?} {}", shop.server.backlog.clone(), shop.server.finish());
        let files = tree(shop.sandbox.top()).into_iter().filter(|(name, _)| !name.ends_with(".env"));
        all.extend(files.map(|(_, bytes)| String::from_utf8_lossy(&bytes).into_owned()));
        let basic = base64::engine::general_purpose::STANDARD.encode(format!("me:{SECRET}"));
        assert_hidden(&all, &[SECRET, LINES, "Fg6ninth", &basic[8..24]]);
        shop.assert_no_private_folder();
    }
}

#[test]
fn a_token_from_a_login_works_in_later_runs_until_they_are_fresh() {
    for pair in PAIRS {
        let keyring = Keyring::start();
        let mut shop = with_keyring(pair, &keyring);
        shop.set_variables(json!({"key": {"secret": true}}));
        let script = "bru.setEnvVar('key', res.body.token); bru.setEnvVar('id', res.body.id); bru.setVar('accessToken', res.body.ticket)";
        shop.add("login", json!({"script": {"res": script}}));
        shop.add("me", json!({"url": "{{base}}/users/{{id}}", "headers": rows(&[("X-Who", "{{key}}")])}));

        let login = shop.passes("login", json!({}));
        assert_eq!(login["variablesSet"], json!(["id", "key"]));
        let response = &login["results"][0]["response"];
        assert_eq!(response["body"], json!({"token": "********", "ticket": "********", "id": 1}));
        assert_eq!(response["headers"]["set-cookie"], json!(["sid=********"]));

        let later = shop.passes("me", json!({}));
        assert_eq!(shop.api.take()[1].header("x-who"), Some("issued-by-login"));
        assert_eq!(later["results"][0]["response"]["body"]["url"], "/users/1");
        assert_eq!(
            (&later["warnings"], &later["variablesFromEarlierRuns"]),
            (&json!([]), &json!(["id", "key"]))
        );
        assert_hidden(&everything_about(&mut shop, &later), &["issued-by-login"]);

        let fresh = shop.passes("me", json!({"fresh": true}));
        assert_eq!(shop.api.take()[0].header("x-who").unwrap_or_default(), "");
        assert_mentions(&fresh["warnings"], &["The secret \\\"key\\\" has no value", "runFirst", "{{id}}"]);
    }
}

#[test]
fn a_run_needs_the_keychain_only_for_a_secret_that_it_uses() {
    for pair in CROSSED {
        let mut keyring = Keyring::start();
        let mut shop = with_keyring(pair, &keyring);
        let workspace = shop.sandbox.home().join("workspace.yml");
        std::fs::write(&workspace, "opencollection: 1.0.0\ninfo:\n  name: w\n  type: workspace\n").unwrap();
        shop.restart(|command| {
            command.envs([keyring.variable()]).env("BRUNO_MCP_WORKSPACE_PATHS", &workspace);
        });
        let team = shop.server.ok("create_environment", json!({"workspacePath": workspace, "name": "team"}));
        let secret = json!({"workspacePath": workspace, "environment": "team", "expectedRevision": team["revision"], "name": "shared", "value": "Hj7tenth"});
        shop.server.ok("set_secret", secret);
        shop.set_secret("desk", "Kl8eleventh", json!({}));
        shop.set_variables(json!({"indirect": "{{desk}}"}));
        shop.add("open", json!({}));
        shop.add(
            "refreshes",
            json!({"url": "{{base}}/{{desk}}", "script": {"res": "bru.setEnvVar('desk', '')"}}),
        );
        shop.add("closed", json!({"url": "{{base}}/{{indirect}}/{{shared}}"}));

        let refusal =
            shop.fails("INVALID_ARGUMENT", "open", json!({"runtimeOverrides": {"desk": "Zx9twelfth"}}));
        assert_hidden(&refusal.to_string(), &["Zx9twelfth"]);

        keyring.lock();
        assert_mentions(&shop.fails("SECRET_STORE_UNAVAILABLE", "closed", json!({})), &["desk"]);
        shop.fails("SECRET_STORE_UNAVAILABLE", "refreshes", json!({}));
        shop.passes("open", json!({}));

        keyring.unlock();
        let reply = shop.passes("closed", json!({"globalEnvironment": "team"}));
        assert_eq!(shop.urls(), ["/open", "/Kl8eleventh/Hj7tenth"]);
        assert_hidden(&everything_about(&mut shop, &reply), &["Kl8eleventh", "Hj7tenth"]);
    }
}

#[test]
fn what_a_script_made_of_a_secret_stays_hidden_and_stays_with_its_environment() {
    for pair in CROSSED {
        let keyring = Keyring::start();
        let mut shop = with_keyring(pair, &keyring);
        shop.set_secret("desk", "Mn4thirteenth", json!({}));
        let script = "const s = bru.getEnvVar('desk'); bru.setEnvVar('copy', 'id-' + s); bru.setEnvVar('coded', btoa(s))";
        shop.add("copies", json!({"script": {"req": script}}));
        shop.add("uses", json!({"url": "{{base}}/{{copy}}/{{coded}}"}));
        shop.passes("copies", json!({}));
        shop.set_secret("desk", "rotated", json!({}));

        let reply = shop.passes("uses", json!({}));

        assert_eq!(shop.urls()[1], "/id-Mn4thirteenth/TW40dGhpcnRlZW50aA%3D%3D");
        assert_hidden(&everything_about(&mut shop, &reply), &["Mn4thirteenth", "TW40dGhpcnRlZW50aA"]);

        let revision = shop.ok("get_environment", json!({"environment": "dev"}))["revision"].take();
        shop.ok(
            "move_environment",
            json!({"environment": "dev", "expectedRevision": revision, "name": "old"}),
        );
        shop.fixture.ok("create_environment", json!({"name": "dev", "variables": {"base": shop.api.url()}}));
        shop.passes("uses", json!({}));
        assert!(shop.urls()[0].contains("copy"));
    }
}

#[test]
fn credentials_are_hidden_in_a_run_that_never_gets_to_its_report() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        shop.warm_if_yaml(|_| {});
        let script = "bru.setVar('accessToken', res.body.token); console.log(res.getHeaders(), res.body.token, req.getUrl()); \
                      await bru.sleep(600000)";
        shop.add("login", json!({"url": "{{base}}/login?api_key=in-the-query", "script": {"res": script}}));
        shop.add("quick", json!({}));
        let started = std::time::Instant::now();
        shop.passes("quick", json!({}));

        let error = shop.fails(
            "RUN_TIMEOUT",
            "login",
            json!({"timeoutMs": started.elapsed().as_millis() * 3 + 2000}),
        );

        assert_mentions(&error["output"], &["sid=********"]);
        assert_hidden(&error.to_string(), &["cookie-from-login", "issued-by-login", "in-the-query"]);
    }
}

#[test]
fn oauth2_tokens_are_hidden_under_any_name() {
    for pair in CROSSED {
        let mut shop = Shop::new(pair);
        shop.warm_if_yaml(|_| {});
        let oauth2 = json!({
            "grantType": "client_credentials", "accessTokenUrl": "{{base}}/grant", "clientId": "shop",
            "credentialsId": "main", "autoFetchToken": true, "tokenPlacement": "url", "tokenQueryKey": "t",
        });
        let script = "console.log('later:', bru.getOauth2CredentialVar('$oauth2.main.refresh_token'))";
        shop.add("orders", json!({"auth": {"mode": "oauth2", "oauth2": oauth2}, "script": {"res": script}}));

        let reply = shop.passes("orders", json!({}));

        assert_eq!(shop.urls(), ["/grant", "/orders?t=granted-for-now"]);
        let everything = everything_about(&mut shop, &reply);
        assert_mentions(&everything.as_str().into(), &["/orders?t=********", "later: ********"]);
        assert_hidden(&everything, &["granted-for-now", "granted-for-later"]);
    }
}
