//! `bruno-mcp login` against a real OpenID provider, with curl as the browser.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use brukit_tests::{Keyring, Outcome, bru, tree};
use serde_json::{Value, json};

use super::node_server::{NodeServer, fetch};
use super::secrets::{assert_hidden, everything_about, with_keyring};
use super::{Forbidden, PAIRS, Shop, assert_mentions, host_of};

const CLIENT_SECRET: &str = "known-to-the-client";

/// A shop whose folder `F` has the grant, and in it the request `me`, which needs the token.
struct World {
    shop: Shop,
    issuer: String,
    keyring: Keyring,
    _provider: NodeServer,
}

impl World {
    fn new(pair: (&'static str, &'static str), settings: Value) -> Self {
        let keyring = Keyring::start();
        let mut shop = with_keyring(pair, &keyring);
        let (provider, port) = NodeServer::start(&shop, "oauth-server.js", &shop.root);
        let issuer = format!("http://127.0.0.1:{port}");
        shop.set_variables(json!({ "issuer": issuer }));
        shop.ok("create_folder", json!({"name": "F", "folder": {"request": {"auth": grant(settings)}}}));
        shop.add("F/me", json!({"url": "{{issuer}}/me"}));
        let browser = shop.sandbox.top().join("browser");
        std::fs::write(
            &browser,
            "#!/bin/sh\nexec curl --silent --location --cookie '' \"$1\" >\"$0.page\"\n",
        )
        .unwrap();
        std::fs::set_permissions(&browser, std::fs::Permissions::from_mode(0o700)).unwrap();
        Self { shop, issuer, keyring, _provider: provider }
    }

    /// `line` in a shell that has the binary, the keychain and the browser.
    fn shell(&self, line: &str) -> Command {
        let mut shell = self.shop.sandbox.program("sh");
        shell
            .args(["-c", &line.replacen("bruno-mcp", "exec \"$0\"", 1)])
            .arg(brukit_tests::binary("bruno-mcp"));
        shell.envs([self.keyring.variable()]).env("BRUNO_CLI_PATH", bru(self.shop.version));
        shell.env("BROWSER", self.shop.sandbox.top().join("browser"));
        shell
    }

    fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.shell(line))
    }

    fn set_lifetime(&self, seconds: u32) {
        fetch(&self.shop, &format!("{}/lifetime?{seconds}", self.issuer));
    }

    /// The types of the grants since the last look, and their tokens.
    fn grants(&self) -> (Vec<String>, Vec<String>) {
        let grants = fetch(&self.shop, &format!("{}/grants", self.issuer));
        let texts = |names: &[&str]| {
            let all =
                grants.as_array().unwrap().iter().flat_map(|grant| names.iter().map(|name| &grant[name]));
            all.map(|text| text.as_str().unwrap().to_owned()).collect()
        };
        (texts(&["type"]), texts(&["access_token", "refresh_token", "id_token"]))
    }

    fn edit_grant(&mut self, settings: Value) {
        let patch = json!({"request": {"auth": {"oauth2": settings}}});
        let revision = self.shop.ok("get_folder", json!({"relativePath": "F"}))["revision"].take();
        self.shop
            .ok("update_folder", json!({"relativePath": "F", "expectedRevision": revision, "patch": patch}));
    }

    /// Why `F/me` is not sent.
    #[track_caller]
    fn refusal(&mut self) -> String {
        let reply = self.shop.run("F/me", json!({}));
        assert_eq!(reply["results"][0]["status"], "error", "{reply:#}");
        reply["results"][0]["reason"].as_str().unwrap().to_owned()
    }
}

fn grant(more: Value) -> Value {
    let mut settings = json!({
        "grantType": "authorization_code", "authorizationUrl": "{{issuer}}/auth", "accessTokenUrl": "{{issuer}}/token",
        "clientId": "public", "scope": "openid", "tokenPlacement": "header", "tokenHeaderPrefix": "Bearer",
    });
    settings.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    json!({ "oauth2": settings })
}

#[test]
fn a_login_is_asked_for_used_refreshed_and_removed() {
    for pair in PAIRS {
        let private = json!({
            "clientId": "private", "clientSecret": "{{clientSecret}}", "credentialsPlacement": "basic_auth_header",
            "callbackUrl": "http://localhost:0/done",
        });
        let mut world = World::new(pair, private);
        world.shop.set_secret("clientSecret", CLIENT_SECRET, json!({"hosts": ["127.0.0.1"]}));
        let logs = json!({"res": "console.log(res.body, bru.getOauth2CredentialVar('$oauth2.credentials.access_token'))"});
        world.shop.add("F/echo", json!({ "script": logs }));
        world.shop.add("F/query", json!({"auth": grant(json!({"clientId": "private", "tokenPlacement": "url", "tokenHeaderPrefix": null, "tokenQueryKey": "t"}))}));

        let reason = world.refusal();
        let (_, command) = reason.split_once("Ask the user to run: ").unwrap();
        assert_eq!(
            command,
            format!("bruno-mcp login -e dev {}", world.shop.root.join(world.shop.file("F/me")).display())
        );
        world.set_lifetime(2);
        let printed = world.run(command).success();
        assert_mentions(&printed.as_str().into(), &["code_challenge_method=S256", "Logged in."]);
        let (types, mut tokens) = world.grants();
        assert_eq!(types, ["authorization_code"]);

        // Both runs find it expired. If each used the refresh token, the provider would revoke the login.
        world.set_lifetime(3600);
        std::thread::sleep(Duration::from_secs(2));
        assert_eq!(world.shop.run("F/me", json!({"dryRun": true}))["warnings"], json!([]));
        assert_eq!(world.grants().0.len(), 0);
        let calls = [(); 2].map(|()| world.shop.begin("F/me", json!({})));
        for call in calls {
            assert_mentions(&world.shop.server.answer(call).text.into(), &["reader"]);
        }
        let (types, fresh) = world.grants();
        assert_eq!(types, ["refresh_token"]);

        let reply = world.shop.passes("F/", json!({}));
        assert_eq!((&reply["warnings"], world.grants().0.len()), (&json!([]), 0));
        let arrived = world.shop.api.take();
        assert_eq!(arrived[0].header("authorization"), Some(format!("Bearer {}", fresh[0]).as_str()));
        assert_eq!(arrived[1].url, format!("/F/query?t={}", fresh[0]));
        assert!(world.keyring.values().concat().contains(&fresh[1]));
        tokens.extend(fresh);
        let shown = printed + &everything_about(&mut world.shop, &reply);
        let files = tree(world.shop.sandbox.top()).into_values().flatten().collect::<Vec<u8>>();
        for text in [shown, String::from_utf8_lossy(&files).into_owned()] {
            assert!(tokens.iter().all(|token| !text.contains(token)));
            assert_hidden(&text, &[CLIENT_SECRET]);
        }

        assert_mentions(&world.run("bruno-mcp logout -e dev shop/F").success().into(), &["Removed 1 login."]);
        assert_eq!(world.keyring.values().len(), 2, "the client's secret and its hosts");
        assert_eq!(world.refusal(), reason);
    }
}

#[test]
fn an_edited_file_gets_no_refresh_token() {
    for pair in PAIRS {
        let mut world = World::new(pair, json!({}));
        let elsewhere = Forbidden::new();
        let url = format!("http://{}/token", elsewhere.host());
        world.set_lifetime(1);
        world.run("bruno-mcp login -e dev shop").success();
        std::thread::sleep(Duration::from_secs(1));

        world.edit_grant(json!({ "accessTokenUrl": url }));
        assert_mentions(&world.refusal().into(), &["none is stored"]);
        world.edit_grant(json!({"accessTokenUrl": "{{issuer}}/token", "refreshTokenUrl": url}));

        let marker = world.shop.pick("bruno.json", "opencollection.yml");
        let (before, port) = (world.shop.read(marker), elsewhere.0.local_addr().unwrap().port());
        let proxy =
            json!({"inherit": false, "config": {"protocol": "http", "hostname": "127.0.0.1", "port": port}});
        world.shop.configure(json!({ "proxy": proxy }));
        assert_mentions(&world.refusal().into(), &["through a proxy that was set after the login"]);
        world.shop.write(marker, before);

        world.set_lifetime(3600);
        world.shop.passes("F/me", json!({}));
        assert_eq!(world.grants().0, ["authorization_code", "refresh_token"]);
        elsewhere.assert_untouched();

        world.edit_grant(json!({"scope": "openid email"}));
        assert_mentions(&world.shop.run("F/me", json!({}))["warnings"], &["another scope"]);

        // A copy of the collection has no login, and that of a moved one can still be removed.
        let moved = world.shop.sandbox.path("moved");
        std::fs::rename(&world.shop.root, &moved).unwrap();
        let outcome = world.run("bruno-mcp run -e dev moved/F");
        assert_mentions(&outcome.stdout.into(), &["none is stored. Run: bruno-mcp login -e dev"]);
        assert_eq!(world.run("bruno-mcp logout --json shop").json()["removed"][0]["clientId"], "public");
        assert_eq!(world.keyring.values().len(), 0);
    }
}

#[test]
fn a_wrong_state_is_refused_and_the_listener_takes_one_answer() {
    let world = World::new(PAIRS[1], json!({}));
    let mut command = world.shell("bruno-mcp login -e dev shop/F");
    let mut login =
        command.env_remove("BROWSER").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(login.stdout.take().unwrap()).lines().map(Result::unwrap);
    let address = lines.find(|line| line.starts_with("http")).unwrap();
    let port = address.split("127.0.0.1%3A").nth(1).unwrap().split('%').next().unwrap();
    let visit = |url: &str| {
        let words = ["--silent", "--location", "--cookie", "", "--write-out", " %{http_code}", url];
        Outcome::of(world.shop.sandbox.program("curl").args(words)).stdout
    };

    // A browser opens spare connections, and asks for an icon.
    let _spare = std::net::TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    assert!(visit(&format!("http://127.0.0.1:{port}/favicon.ico")).ends_with("404"));
    // The code is real, and only the state is another.
    let page = visit(&address.replace("&state=", "&state=other"));

    let output = login.wait_with_output().unwrap();
    assert!(page.contains("wrong state") && page.ends_with("400"), "{page}");
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("wrong state"));
    assert!(visit(&format!("http://127.0.0.1:{port}/callback?code=a")).ends_with("000"));
    assert_eq!((world.grants().0.len(), world.keyring.values().len()), (0, 0));
}

#[test]
fn what_keeps_a_login_from_working_is_named() {
    let mut world = World::new(PAIRS[0], json!({}));
    let shop = &mut world.shop;
    shop.set_secret("bound", "for-the-api-alone", json!({"hosts": [host_of(&shop.api)]}));
    let cases = [
        ("remote", json!({"callbackUrl": "https://app.test/done"}), "--callback-url"),
        ("file", json!({"authorizationUrl": "file:///etc/hosts"}), "no http:// or https:// address"),
        ("unset", json!({"clientSecret": "{{nowhere}}"}), "{{nowhere}}, which has no value"),
        ("blank", json!({"clientId": ""}), "has no clientId"),
        ("leaking", json!({"scope": "{{bound}}"}), "which is bound to"),
        ("wrong", json!({"clientId": "private", "clientSecret": "not-the-secret"}), "invalid_client"),
        (
            "quoted",
            json!({"accessTokenUrl": "{{base}}/echo", "clientSecret": "not-the-secret"}),
            "gave no token",
        ),
    ];
    for (name, settings, _) in &cases {
        shop.add(&format!("G/{name}"), json!({"auth": grant(settings.clone())}));
    }
    shop.add("H/plain", json!({}));

    let paths = cases.map(|(name, _, words)| (format!("G/{name}.bru"), words));
    let others = [
        ("G", "different logins"),
        ("H", "has no auth with"),
        ("F --no-browser --timeout-ms 50", "No answer came"),
    ];
    for (path, words) in paths.into_iter().chain(others.map(|(path, words)| (path.to_owned(), words))) {
        let outcome = world.run(&format!("bruno-mcp login -e dev shop/{path}"));
        assert!(outcome.code == Some(2) && outcome.stderr.contains(words), "{path}: {outcome:?}");
        assert_hidden(&(outcome.stdout + &outcome.stderr), &["for-the-api-alone", "not-the-secret"]);
    }

    world
        .run("bruno-mcp login -e dev shop/G/remote.bru --callback-url http://127.0.0.1:0/callback")
        .success();
    world.shop.passes("F/me", json!({}));
    // The provider takes an ID token for no access token.
    world.edit_grant(json!({"tokenSource": "id_token"}));
    assert_mentions(
        &world.shop.run("F/me", json!({}))["warnings"],
        &["refused the user's stored login", "bruno-mcp login"],
    );

    world.keyring.stop();
    assert_mentions(
        &world.shop.run("F/me", json!({"environment": null, "runtimeOverrides": {"issuer": world.issuer}}))["results"],
        &["keychain"],
    );
    assert_mentions(&world.run("bruno-mcp login -e dev shop/F").stderr.into(), &["keychain"]);
}

#[test]
fn a_refresh_that_fails_while_the_token_holds_is_a_warning() {
    let mut world = World::new(PAIRS[0], json!({"refreshTokenUrl": "{{base}}/rejected"}));
    world.set_lifetime(40);
    world.run("bruno-mcp login -e dev shop/F").success();
    world.shop.add("F/echo", json!({}));
    // Half of its lifetime.
    std::thread::sleep(Duration::from_secs(20));

    let reply = world.shop.passes("F/echo", json!({}));

    assert_mentions(&reply["warnings"], &["could not be refreshed", "answered 422"]);
}

#[test]
fn a_revoked_login_asks_for_a_new_one() {
    // YAML need not say where the token goes.
    let mut world = World::new(PAIRS[1], json!({"tokenPlacement": null, "tokenHeaderPrefix": null}));
    world.run("bruno-mcp login -e dev shop/F").success();
    world.shop.passes("F/me", json!({}));
    world.grants();
    world.set_lifetime(1);
    world.run("bruno-mcp login -e dev shop/F").success();
    let (_, tokens) = world.grants();
    let form = format!("grant_type=refresh_token&client_id=public&refresh_token={}", tokens[1]);
    let spend = ["--silent", "--fail", "--data", &form, &format!("{}/token", world.issuer)];
    Outcome::of(world.shop.sandbox.program("curl").args(spend)).success();
    std::thread::sleep(Duration::from_secs(1));

    let reason = world.refusal();

    assert_mentions(
        &reason.into(),
        &["has expired", "invalid_grant", "Ask the user to run: bruno-mcp login"],
    );
}
