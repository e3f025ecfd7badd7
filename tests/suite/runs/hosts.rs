//! Where a run may send: allowed and read-only hosts on every route, `dryRun` and `methods`.

use brukit_tests::Api;
use serde_json::{Value, json};

use super::{CROSSED, Forbidden, PAIRS, Shop, assert_mentions, host_of, rows};

/// Requests that each try another way to make `method` reach `host`.
fn routes(shop: &mut Shop, host: &str, method: &str) -> Vec<String> {
    let url = format!("http://{host}/x");
    let config = json!({"url": url, "method": method});
    let with = |key: &str, value: Value| {
        let mut config = config.clone();
        config[key] = value;
        config
    };
    let script = |code: String| json!({"script": {"req": format!("try {{ {code} }} catch (error) {{}}")}});
    let (_, port) = host.split_once(':').unwrap();
    let proxied = json!({"url": shop.api.url(), "method": method, "proxy": {"protocol": "http", "host": "127.0.0.1", "port": port}});
    let redirecting = format!("{}/redirect?to={url}", shop.api.url());
    let oauth2 = json!({"grantType": "client_credentials", "accessTokenUrl": url, "clientId": "me", "clientSecret": "pw"});
    let routes = [
        ("direct", config.clone()),
        ("tls", with("url", format!("https://{host}/").into())),
        ("spelled", with("url", format!("http://0x7f.1:{port}/").into())),
        ("mapped", with("url", format!("http://[::ffff:127.0.0.1]:{port}/").into())),
        ("redirect", with("url", redirecting.as_str().into())),
        ("set", script(format!("req.setUrl('{url}'); req.setMethod('{method}')"))),
        ("send", script(format!("await bru.sendRequest({config})"))),
        (
            "send-later",
            json!({"script": {"res": format!("bru.sendRequest({config}, () => {{}}); await bru.sleep(200)")}}),
        ),
        ("axios", script(format!("await require('axios')({config})"))),
        ("axios-redirect", script(format!("await axios({})", with("url", redirecting.into())))),
        ("axios-fetch", script(format!("await axios({})", with("adapter", "fetch".into())))),
        ("axios-http2", script(format!("await axios({})", with("httpVersion", 2.into())))),
        ("axios-proxy", script(format!("await axios({proxied})"))),
        ("called", script("await bru.runRequest('routes/direct')".to_owned())),
        ("oauth", json!({"auth": {"oauth2": oauth2}})),
    ];
    let add = |(name, request): (&str, Value)| {
        shop.add(&format!("routes/{name}"), request);
        format!("routes/{name}")
    };
    routes.into_iter().map(add).collect()
}

#[track_caller]
fn assert_stopped(shop: &mut Shop, reply: &Value, paths: &[String], parts: &[&str]) {
    let all = shop.all_results(reply);
    for path in paths {
        let result = shop.result(&all, path);
        assert_eq!(result["status"], "error", "{}: {result:#}", shop.version);
        assert_mentions(&json!([path, result["reason"]]), &[&["HOST_NOT_ALLOWED"], parts].concat());
    }
}

#[test]
fn no_route_reaches_a_host_that_is_not_allowed() {
    for pair in PAIRS {
        let (mut shop, forbidden) = (Shop::new(pair), Forbidden::new());
        let allowed = format!("*.example.test, {}", host_of(&shop.api));
        let configure = |command: &mut std::process::Command| {
            command.env("BRUNO_MCP_ALLOWED_HOSTS", &allowed);
        };
        shop.restart(configure);
        shop.warm_if_yaml(configure);
        let paths = routes(&mut shop, &forbidden.host(), "GET");
        shop.add("fine", json!({"method": "POST", "script": {"req": "await bru.sendRequest({url: bru.getEnvVar('base') + '/asked'})"}}));

        let reply = shop.run(".", json!({}));

        forbidden.assert_untouched();
        assert_stopped(&mut shop, &reply, &paths, &[&forbidden.host(), "BRUNO_MCP_ALLOWED_HOSTS", &allowed]);
        assert_eq!((&reply["status"], &reply["summary"]["passed"]), (&json!("failed"), &json!(1)));
        // A request whose script or login was stopped is not sent either.
        let mut sent = shop.urls();
        sent.retain(|url| !url.starts_with("/redirect"));
        assert_eq!(sent, ["/routes/send-later", "/asked", "/fine"]);

        let developer = json!({"sandbox": "developer", "allowDeveloperSandbox": true});
        assert_mentions(&shop.fails("OPT_IN_REQUIRED", "fine", developer), &["BRUNO_MCP_ALLOWED_HOSTS"]);
    }
}

#[test]
fn no_route_brings_another_method_to_a_read_only_host() {
    for pair in CROSSED {
        let (mut shop, live) = (Shop::new(pair), Api::echo());
        let host = host_of(&live);
        shop.restart(|command| {
            command.env("BRUNO_MCP_READ_ONLY_HOSTS", &host);
        });
        let mut paths = routes(&mut shop, &host, "POST");
        for (name, value) in [("X-HTTP-Method-Override", "DELETE"), ("Upgrade", "websocket")] {
            shop.add(name, json!({"url": live.url(), "headers": rows(&[(name, value)])}));
            paths.push(name.to_owned());
        }
        for method in ["GET", "HEAD", "OPTIONS"] {
            shop.add(method, json!({"method": method, "url": live.url()}));
        }
        shop.add("elsewhere", json!({"method": "DELETE"}));

        let reply = shop.run(".", json!({}));

        let methods: Vec<String> = live.take().into_iter().map(|request| request.method).collect();
        assert_eq!(methods, ["GET", "HEAD", "OPTIONS"]);
        assert_stopped(&mut shop, &reply, &paths, &[&host, "BRUNO_MCP_READ_ONLY_HOSTS"]);
        assert_eq!(reply["summary"]["passed"], 4);
    }
}

#[test]
fn the_rules_hold_for_the_target_behind_a_proxy_and_for_a_proxy_that_a_file_names() {
    for pair in PAIRS {
        let (mut shop, proxy, forbidden) = (Shop::new(pair), Api::echo(), Forbidden::new());
        // These names are never looked up, since the proxy answers for them.
        shop.restart(|command| {
            command.env("HTTP_PROXY", proxy.url()).env("HTTPS_PROXY", proxy.url());
            command
                .env("BRUNO_MCP_ALLOWED_HOSTS", "*.shop.invalid")
                .env("BRUNO_MCP_READ_ONLY_HOSTS", "live.shop.invalid");
        });
        shop.add("fine", json!({"url": "http://live.shop.invalid/a"}));
        let stopped = [
            ("other", json!({"url": "http://other.invalid/"})),
            ("tunnel", json!({"url": "https://other.invalid/"})),
            ("apex", json!({"url": "http://shop.invalid/"})),
            ("write", json!({"method": "PUT", "url": "https://LIVE.shop.invalid./"})),
            ("script", json!({"script": {"req": "await axios.get('http://other.invalid/')"}})),
            ("script-tunnel", json!({"script": {"req": "await axios.post('https://live.shop.invalid/')"}})),
            (
                "header",
                json!({"url": "http://a.shop.invalid/", "headers": rows(&[("Host", "other.invalid")])}),
            ),
            ("slashes", json!({"url": "http://a.shop.invalid//other.invalid/"})),
            (
                "slashes-write",
                json!({"method": "POST", "url": "http://a.shop.invalid//live.shop.invalid/", "body": {"text": "x"}}),
            ),
            ("itself", json!({"url": proxy.url()})),
        ];
        let paths = stopped.map(|(name, request)| {
            shop.add(name, request);
            name.to_owned()
        });

        let reply = shop.run(".", json!({}));

        assert_eq!(Vec::from_iter(proxy.take().into_iter().map(|it| it.url)), ["http://live.shop.invalid/a"]);
        assert_stopped(&mut shop, &reply, &paths, &[]);

        let revision = shop.ok("get_collection", json!({}))["revision"].take();
        let own = json!({"hostname": "127.0.0.1", "port": forbidden.0.local_addr().unwrap().port()});
        shop.ok(
            "update_collection",
            json!({"expectedRevision": revision, "patch": {"config": {"proxy": {"inherit": false, "config": own}}}}),
        );
        let reply = shop.run("fine", json!({}));
        forbidden.assert_untouched();
        assert_stopped(&mut shop, &reply, &["fine".to_owned()], &[&forbidden.host()]);
    }
}

#[test]
fn a_dry_run_lists_what_methods_would_then_send() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        let host = host_of(&shop.api);
        shop.add("auth/login", json!({"method": "POST"}));
        shop.add("a/read", json!({}));
        shop.add("a/remove", json!({"method": "DELETE"}));
        shop.add("a/turns", json!({"script": {"req": "req.setMethod('DELETE')"}}));
        shop.add("a/live", json!({"method": "PUT", "url": "https://me:{{process.env.PW}}@live.invalid/a"}));
        shop.write(".env", "PW=from-the-dotenv");
        shop.restart(|command| {
            // A dry run needs no CLI.
            command
                .env("BRUNO_MCP_READ_ONLY_HOSTS", "live.invalid:443")
                .env("BRUNO_CLI_PATH", "none")
                .env("PATH", "");
        });
        let first = [shop.file("auth/login")];

        let all = shop.run("a/", json!({"dryRun": true, "runFirst": first}));

        let by_method = json!({"DELETE": 1, "GET": 2, "POST": 1, "PUT": 1});
        let by_host = json!({&host: 4, "live.invalid": 1});
        assert_eq!(
            all["counts"],
            json!({"requests": 5, "byMethod": by_method, "byHost": by_host, "stopped": 1})
        );
        assert_eq!(
            all["items"][0],
            json!({"relativePath": first[0], "method": "POST", "url": format!("http://{host}/auth/login")})
        );
        assert_mentions(&all["items"][4], &["me:", "HOST_NOT_ALLOWED", "BRUNO_MCP_READ_ONLY_HOSTS"]);
        assert_mentions(&all["warnings"], &["1 of the requests have scripts"]);
        assert!(shop.urls().is_empty() && !all.to_string().contains("from-the-dotenv"));
        shop.fails("INVALID_ARGUMENT", "a/", json!({"methods": ["GET, HEAD"]}));

        shop.restart(|_| {});
        let safe = shop.run("a/", json!({"methods": ["get"], "runFirst": first}));
        assert_eq!(shop.urls(), ["/auth/login", "/a/read"]);
        assert_mentions(&shop.result(&safe, "a/turns")["reason"], &["DELETE", "methods"]);
        assert_mentions(&safe["warnings"], &["left out 2"]);
    }
}
