//! What `bru` sends otherwise than it is written. Each case shows both that the run warns and that
//! `bru` really does what the warning says, so a rule that a new release makes wrong fails here.

use base64::Engine;
use brukit_tests::{Api, Received, Response};
use serde_json::{Value, json};

use super::{CROSSED, PAIRS, Shop, assert_mentions, respond, rows};
use crate::fixture::{self, Content};

/// A run's reply, and what arrived during it.
struct Sent {
    reply: Value,
    received: Vec<Received>,
    format: &'static str,
}

impl Sent {
    fn of(shop: &mut Shop, target: &str, options: Value) -> Self {
        Self { reply: shop.run(target, options), received: shop.api.take(), format: shop.format }
    }

    /// The last request whose path has the segment `name`.
    fn find(&self, name: &str) -> Option<&Received> {
        self.received.iter().rfind(|it| it.url.split(['/', '?']).any(|segment| segment == name))
    }

    #[track_caller]
    fn request(&self, name: &str) -> &Received {
        self.find(name).unwrap_or_else(|| panic!("{name} did not arrive: {:#}", self.reply))
    }

    fn warnings(&self) -> impl Iterator<Item = &str> {
        self.reply["warnings"].as_array().unwrap().iter().map(|warning| warning.as_str().unwrap())
    }

    fn warns(&self, stem: &str, words: &str) -> bool {
        let file = format!("{stem}.{}", self.format);
        self.warnings().any(|warning| warning.contains(&file) && warning.contains(words))
    }

    /// The request `name`, which must have a warning with these words.
    #[track_caller]
    fn warned(&self, name: &str, words: &str) -> &Received {
        assert!(self.warns(name, words), "no {words:?} for {name}: {:#}", self.reply["warnings"]);
        self.request(name)
    }
}

fn auth(mode: &str, settings: Value) -> Value {
    json!({"auth": {"mode": mode, mode: settings}})
}

fn post(mode: &str, content: Value) -> Value {
    json!({"method": "POST", "body": {"mode": mode, mode: content}})
}

fn with(mut request: Value, member: &str, value: Value) -> Value {
    request[member] = value;
    request
}

fn add_with_settings(shop: &mut Shop, name: &str, request: Value, settings: Value) {
    shop.ok("create_request", json!({"name": name, "item": {"request": request, "settings": settings}}));
}

fn challenge_or_redirect(request: &Received) -> Response {
    let mut response = respond(request);
    if request.url.contains("digest") && request.header("authorization").is_none() {
        response.status = 401;
        response.headers.push(("WWW-Authenticate".into(), r#"Digest realm="r", nonce="n""#.into()));
    } else if let Some(to) = request.header("x-go").filter(|_| request.url == "/moved") {
        response.status = 302;
        response.headers.push(("Location".into(), format!("{to}/there")));
    }
    response
}

#[test]
fn a_login_that_bru_does_not_perform_is_named() {
    for pair in PAIRS {
        let mut shop = Shop::start(pair, Api::start(challenge_or_redirect), |_| {});
        shop.set_variables(json!({"word": "plain"}));
        let oauth = |name: &str, mut settings: Value| {
            let usual = json!({
                "grantType": "client_credentials", "accessTokenUrl": "{{base}}/grant", "clientId": "app",
                "credentialsId": name, "tokenPlacement": "header",
            });
            for (key, value) in usual.as_object().unwrap() {
                settings.as_object_mut().unwrap().entry(key).or_insert(value.clone());
            }
            auth("oauth2", settings)
        };
        let key = |value| auth("apikey", json!({"key": "key", "value": value, "placement": "queryparams"}));
        let (url, login) = (shop.api.url(), shop.api.url().replace("//", "//me:pw@"));
        let in_url = json!({"url": format!("{login}/inurl/:id"), "params": {"id": "1"}});
        let cases = [
            ("code", oauth("code", json!({"grantType": "authorization_code"})), "authorization_code"),
            ("nourl", oauth("nourl", json!({"accessTokenUrl": ""})), "accessTokenUrl"),
            ("noclient", oauth("noclient", json!({"clientId": ""})), "clientId"),
            ("manual", oauth("manual", json!({"autoFetchToken": false})), "autoFetchToken"),
            ("implicit", auth("oauth2", json!({"grantType": "implicit"})), "implicit"),
            ("digest", auth("digest", json!({"username": "me"})), "password"),
            ("aws", auth("awsv4", json!({"service": "s3"})), "accessKeyId"),
            ("dropped", key("plain"), "key is not sent"),
            ("unfilled", with(key("{{word}}"), "url", json!(format!("{url}/unfilled"))), "sent unfilled"),
            ("inurl", in_url, "drops the user"),
            ("wsse", auth("wsse", json!({"username": "me", "password": "{{word}}"})), "WSSE"),
        ];
        shop.ok("create_folder", json!({"name": "all"}));
        for (name, request, _) in &cases {
            // A run holds back a request that lacks its login, unless it has this header.
            let marked = with(request.clone(), "headers", rows(&[("Authorization", "none")]));
            shop.add(&format!("all/{name}"), if *name == "digest" { request.clone() } else { marked });
        }
        shop.add("all/identity", oauth("identity", json!({"tokenSource": "id_token"})));
        shop.add("all/fine", with(key("plain"), "url", json!(format!("{url}/fine"))));

        let sent = Sent::of(&mut shop, "all/", json!({}));
        for (name, _, words) in cases {
            assert!(sent.warns(name, words), "{name}: {:#}", sent.reply["warnings"]);
            match name {
                "digest" | "noclient" => assert!(sent.find(name).is_none(), "{name}"),
                _ => assert_eq!(sent.request(name).header("authorization"), Some("none"), "{name}"),
            }
        }
        assert_eq!(sent.request("dropped").url, "/all/dropped");
        assert!(sent.request("unfilled").url.contains("7Bword"));
        assert_mentions(
            &sent.warned("identity", "tokenSource").header("authorization").into(),
            &["granted-for-now"],
        );
        assert_eq!((sent.request("fine").url.as_str(), sent.warns("fine", "")), ("/fine?key=plain", false));

        let wsse: Vec<&str> = sent.request("wsse").header("x-wsse").unwrap().split('"').collect();
        let digest = base64::engine::general_purpose::STANDARD.decode(wsse[3]).unwrap();
        let script = "process.stdout.write(crypto.createHash('sha1').update(process.argv[1]).digest('hex'))";
        let mut node = shop.sandbox.program("node");
        let of_braces = node.args(["-e", script, &[wsse[5], wsse[7], "{{word}}"].concat()]).output().unwrap();
        assert_eq!(digest, of_braces.stdout);
    }
}

#[test]
fn what_bru_changes_in_a_body_is_named() {
    for pair in CROSSED {
        let mut shop = Shop::new(pair);
        shop.set_variables(json!({"size": "5\" disk", "word": "plain", "escaped": "a\\\"b"}));
        shop.write("a.txt", "file");
        let typed = |request, content_type| with(request, "headers", rows(&[("Content-Type", content_type)]));
        let file = |selected| {
            post("file", json!([{"filePath": "a.txt", "contentType": "a/row", "selected": selected}]))
        };
        shop.add("quote", post("json", json!(r#"{"item": "{{size}}"}"#)));
        shop.add("given", post("json", json!(r#"{"item": "{{path}}"}"#)));
        shop.add("bare", post("json", json!(r#"{"item": {{word}}}"#)));
        shop.add("comma", post("json", json!(r#"{"item": 1,}"#)));
        shop.add("fine", post("json", json!("{\"item\": \"{{escaped}}\" // {{size}}\n}")));
        shop.add("form", typed(post("formUrlEncoded", rows(&[("a", "1")])), "application/json"));
        shop.add("field", post("formUrlEncoded", rows(&[("{{word}}", "1")])));
        shop.add(
            "part",
            post("multipartForm", json!([{"name": "a", "value": "1", "contentType": "{{word}}"}])),
        );
        shop.add("nofile", file(false));
        shop.add("filetype", typed(file(true), "a/header"));

        let sent = Sent::of(&mut shop, ".", json!({"runtimeOverrides": {"path": "C:\\dir"}}));
        for (name, words) in
            [("quote", "\"size\""), ("given", "\"path\""), ("bare", "\"word\""), ("comma", "not valid")]
        {
            assert!(sent.warned(name, words).body.starts_with("\"{"), "{name}");
        }
        assert!(sent.warnings().all(|warning| !warning.contains("disk")));
        assert!(sent.request("fine").body.starts_with('{') && !sent.warns("fine", ""));
        assert!(sent.warned("form", "does not fit").body.starts_with("[{"));
        assert_eq!(sent.warned("field", "no variables").body, "%7B%7Bword%7D%7D=1");
        assert!(sent.warned("part", "no variables").body.contains("Content-Type: {{word}}"));
        assert_eq!(sent.warned("nofile", "none is selected").body, "");
        assert_eq!(sent.warned("filetype", "in place of").header("content-type"), Some("a/row"));
    }
}

#[test]
fn what_bru_changes_in_urls_headers_and_inheritance_is_named() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        shop.set_variables(json!({"blank": "", "price": "5€", "place": "chosen"}));
        let bearer = Some(("bearer", fixture::rows(&[("token", "shared")])));
        shop.shared(&Content { auth: bearer, ..Content::default() });
        shop.folder(
            "own",
            &Content { variables: fixture::rows(&[("place", "folder")]), ..Content::default() },
        );
        shop.write(
            "open/folder.x",
            shop.pick("auth {\n  mode: none\n}\n", "info:\n  name: open\nrequest:\n  auth: none\n"),
        );
        let inherits = json!({"auth": {"mode": "inherit"}});
        shop.add("own/shadowed", json!({"url": "{{base}}/shadowed/{{place}}"}));
        shop.add("open/public", inherits.clone());
        shop.add("replaced", with(inherits, "headers", rows(&[("Authorization", "mine")])));
        for name in ["twice", "again"] {
            shop.add(name, json!({"headers": rows(&[("X-Tag", "a"), ("x-tag", "b")])}));
        }
        shop.add("euro", json!({"headers": rows(&[("X-Price", "{{price}}")])}));
        shop.add("empty", json!({"url": "{{base}}/empty/:id"}));
        shop.add("blank", json!({"url": "{{base}}/blank/:id", "params": {"id": "{{blank}}"}}));
        shop.add("operator", json!({"assertions": rows(&[("res.status", "equals 200")])}));
        shop.write(
            "operator.x",
            shop.read("operator.x")
                .replace("operator: eq\n", "operator: equals\n")
                .replace("value: equals", "value:"),
        );
        let spaced = json!({"url": "{{base}}/spaced/:id?q=a b", "params": {"id": "1"}});
        add_with_settings(&mut shop, "spaced", spaced, json!({"encodeUrl": true}));

        let sent = Sent::of(&mut shop, ".", json!({}));
        assert!(sent.warns("own/folder", "\"place\" here shadows that of environments/dev"));
        assert_eq!(sent.request("shadowed").url, "/shadowed/folder");
        assert_eq!(sent.warns("open/folder", "passes over"), shop.format == "bru");
        assert_eq!(sent.request("public").header("authorization"), Some("Bearer shared"));
        assert_eq!(sent.warned("replaced", "replaces it").header("authorization"), Some("Bearer shared"));
        assert_eq!(sent.warned("twice", "repeated").header("x-tag"), Some("b"));
        assert!(sent.warns("again", &shop.file("twice")), "equal warnings are one");
        assert_eq!(sent.warned("euro", "Latin-1").header("x-price"), Some("5"));
        for name in ["empty", "blank"] {
            assert!(sent.warned(name, ":id").url.replace("%3A", ":").ends_with("/:id"));
        }
        assert_eq!(sent.warned("spaced", "twice").url, "/spaced/1?q=a%2520b");
        sent.warned("operator", "no operator");
        assert_mentions(shop.result(&sent.reply, "operator"), &["equal 'equals 200'"]);
    }
}

#[test]
fn what_only_the_older_bru_gets_wrong_is_named_only_for_it() {
    const FORM: &str = "application/x-www-form-urlencoded";
    // Only YAML has omitHeaders.
    for pair in [CROSSED[1], PAIRS[1]] {
        let (mut shop, other) = (Shop::start(pair, Api::start(challenge_or_redirect), |_| {}), Api::echo());
        shop.set_variables(json!({"word": "plain"}));
        let typed = |request, content_type| with(request, "headers", rows(&[("Content-Type", content_type)]));
        shop.add("digest", auth("digest", json!({"username": "{{word}}", "password": "pw"})));
        let with_charset = format!("{FORM}; charset=utf-8");
        shop.add("charset", typed(post("formUrlEncoded", rows(&[("a", "1")])), &with_charset));
        shop.add("raw", typed(post("text", json!("a={{word}}")), FORM));
        let moved = json!({"url": "{{base}}/moved", "headers": rows(&[("Authorization", "mine"), ("X-Go", &other.url())])});
        add_with_settings(&mut shop, "moved", moved, json!({"forwardAuthorizationHeader": false}));
        add_with_settings(
            &mut shop,
            "bare",
            json!({"url": "{{base}}/bare"}),
            json!({"omitHeaders": ["User-Agent"]}),
        );
        let is_old = shop.version == "4.0.0";

        let sent = Sent::of(&mut shop, ".", json!({}));
        let is_wrong = [
            ("digest", sent.request("digest").header("authorization").unwrap().contains("{{word}}")),
            ("charset", sent.request("charset").body != "a=1"),
            ("bare", sent.request("bare").header("user-agent").is_some()),
            ("raw", sent.request("raw").body != "a=plain"),
            ("moved", other.take()[0].header("authorization").is_some()),
        ];
        for (name, is_wrong) in is_wrong {
            assert_eq!(
                (is_wrong, sent.warns(name, "bru 4.0")),
                (is_old, is_old),
                "{name} with {}",
                shop.version
            );
        }
    }
}

#[test]
fn a_proxy_and_a_certificate_that_bru_cannot_use_are_named() {
    for pair in CROSSED {
        let mut shop = Shop::new(pair);
        let port: u16 = shop.api.url().rsplit(':').next().unwrap().parse().unwrap();
        let login = json!({"username": "{{proxyUser}}", "password": "pw"});
        let patch = json!({
            "request": {"vars": {"req": rows(&[("proxyUser", "me")])}},
            "config": {
                "proxy": {"inherit": false, "config": {"hostname": "127.0.0.1", "port": port, "auth": login}},
                "clientCertificates": {"certs": [{"domain": "127.0.0.*", "certFilePath": "gone.pem", "keyFilePath": "gone.key"}]},
            },
        });
        let revision = shop.ok("get_collection", json!({}))["revision"].take();
        shop.ok("update_collection", json!({"expectedRevision": revision, "patch": patch}));
        shop.add("plain", json!({}));
        shop.add("secure", json!({"url": shop.api.url().replace("http", "https"), "script": {"req": "req.setTimeout(500);"}}));

        let sent = Sent::of(&mut shop, ".", json!({}));
        assert_mentions(&sent.reply["warnings"], &["Define \\\"proxyUser\\\"", "gone.pem", "gone.key"]);
        let header = sent.request("plain").header("proxy-authorization").unwrap();
        let login =
            base64::engine::general_purpose::STANDARD.decode(header.trim_start_matches("Basic ")).unwrap();
        assert_eq!(String::from_utf8(login).unwrap(), "{{proxyUser}}:pw");
    }
}

#[test]
fn a_lack_is_told_with_where_to_get_it() {
    let mut shop = Shop::new(PAIRS[1]);
    shop.global_environment(&fixture::rows(&[("region", "{{process.env.REGION}}")]));
    shop.sandbox.write(".env", "REGION=hush\nZONE=hush\n");
    shop.set_variables(json!({"session": ""}));
    shop.ok("create_folder", json!({"name": "Auth"}));
    let sets = "bru.setVar('token', res.body.token); bru.setEnvVar('session', 's');";
    shop.add("Auth/login", json!({"script": {"res": sets}}));
    let headers = rows(&[("X-A", "{{token}}"), ("X-B", "{{session}}")]);
    shop.add("orders", json!({"headers": headers}));
    shop.add(
        "ping",
        json!({"url": "{{base}}/ping/{{region}}", "script": {"req": "bru.getProcessEnv('ZONE');"}}),
    );

    let sent = Sent::of(&mut shop, "orders", json!({}));
    for name in ["{{token}}", "{{session}}"] {
        let hint = r#"give runFirst: ["Auth/login.yml"]"#;
        assert!(sent.warnings().any(|it| it.contains(name) && it.contains(hint)), "{:#}", sent.reply);
    }
    assert_eq!(shop.passes("orders", json!({"runFirst": ["Auth/login.yml"]}))["warnings"], json!([]));

    let sent = Sent::of(&mut shop, "ping", json!({"globalEnvironment": "team"}));
    assert!(sent.request("ping").url.contains("process.env.REGION"));
    let unread = |name| sent.warnings().any(|it| it.contains(name) && it.contains("bru does not"));
    assert!(unread("REGION") && unread("ZONE") && sent.warnings().count() == 2, "{:#}", sent.reply);
}

#[cfg(target_os = "linux")]
#[test]
fn a_secret_that_a_login_sets_is_not_asked_of_the_user() {
    let keyring = brukit_tests::Keyring::start();
    let mut shop = Shop::start(PAIRS[0], Api::echo(), |command| {
        command.envs([keyring.variable()]);
    });
    let base = fixture::rows(&[("base", &shop.api.url())]);
    shop.environment("dev", None, &base, &["token"]);
    shop.add("login", json!({"script": {"res": "bru.setEnvVar('token', 'issued');"}}));
    shop.add("orders", auth("bearer", json!({"token": "{{token}}"})));
    let warnings = shop.run("orders", json!({}))["warnings"].take();
    assert_eq!(
        warnings,
        json!([r#"The secret "token" has no value. login.bru sets it: give runFirst: ["login.bru"]."#])
    );
}

#[test]
fn a_csv_file_is_read_as_it_was_saved_or_refused_with_the_cause() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        shop.add("row", post("json", json!(r#"{"city": "{{city}}", "note": "{{note}}"}"#)));
        for (text, cause) in [
            ("Cities\ncity,note\nOslo,a\n", "title"),
            ("Cities, 2024\ncity,note\nOslo,a\n", "not in its header"),
            ("Cities\ncity;note\nOslo;a\n", "not in its header"),
            ("City,note\nOslo,a\n", "case-sensitive"),
            ("city,note\nOslo\n", "Line 2"),
            ("city,city\nOslo,Rome\n", "same name"),
        ] {
            shop.write("rows.csv", text);
            assert_mentions(
                &shop.fails("INVALID_ARGUMENT", "row", json!({"csvFilePath": "rows.csv"})),
                &[cause],
            );
        }
        assert!(shop.urls().is_empty());

        shop.write(
            "rows.csv",
            shop.pick(
                "sep=;\r\ncity;note\r\nOslo;\" a,b \"\r\nRome;5\" disk",
                "city\tnote\nOslo\t\" a,b \"\nRome\t5\" disk\n",
            ),
        );
        let sent = Sent::of(&mut shop, "row", json!({"csvFilePath": "rows.csv"}));
        let bodies: Vec<&str> = sent.received.iter().map(|request| request.body.as_str()).collect();
        assert_eq!((bodies.len(), bodies[0]), (2, r#"{"city": "Oslo", "note": " a,b "}"#));
        assert!(bodies[1].starts_with("\"{") && sent.warns("row", "\"note\" has a quote"));
    }

    let mut shop = Shop::new(PAIRS[1]);
    shop.add("row", json!({}));
    shop.write("rows.csv", "Oslo,1\n,\nRome,2\n");
    let reply = shop.passes("row", json!({"csvFilePath": "rows.csv"}));
    assert_mentions(&reply["warnings"], &["left out 1", "No request uses a column"]);
}
