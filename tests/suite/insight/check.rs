//! `check_collection` and `bruno-mcp check`.

use brukit_tests::{FORMATS, Keyring, Outcome, Sandbox, Server, corpus, sha256, tree};
use serde_json::{Value, json};

use crate::fixture::{Content, Fixture, Rows, get, rows};

/// A collection that uses every kind of variable rightly.
fn clean(format: &'static str) -> Fixture {
    let shop = Fixture::new(format);
    shop.global_environment(&rows(&[("tenant", "t"), ("forOthers", "1")]));
    shop.sandbox.write("shop/.env", "export REGION=eu\n");
    shop.sandbox.write("shop/data/logo.txt", "logo");
    shop.environment(
        "base",
        None,
        &rows(&[("host", "{{process.env.REGION}}.test"), ("url", "http://{{host}}")]),
        &[],
    );
    shop.environment("dev", Some("base"), &rows(&[("~old", "{{gone}}"), ("limit", "5")]), &["password"]);
    let auth = Some(("bearer", rows(&[("token", "{{session.token}}")])));
    shop.shared(&Content { auth, headers: rows(&[("X-Tenant", "{{tenant}}")]), ..Content::default() });
    shop.folder("orders", &Content { variables: rows(&[("kind", "open")]), ..Content::default() });
    let login = Content {
        json: "{\n  \"password\": \"{{password}}\", // {{notYet}}\n  \"n\": {\"id\": \"{{$guid}}\"}}".into(),
        after_response: rows(&[("session", "res.body")]),
        tests: "bru.setEnvVar('orderId', 1);\nif (bru.hasVar('optional')) bru.getEnvVar('limit');".into(),
        ..get("{{url}}/login")
    };
    shop.request("login", &login);
    let list = Content {
        query: rows(&[("kind", "{{kind}}"), ("~debug", "{{debug}}")]),
        path: rows(&[("id", "{{own}}")]),
        variables: rows(&[("own", "{{orderId}}")]),
        auth: Some(("inherit", Rows::new())),
        docs: "Write {{anything}} here.".into(),
        ..get("{{url}}/orders/:id?kind={{kind}}")
    };
    shop.request("orders/list", &list);
    shop.request("orders/upload", &Content { upload: "data/logo.txt".into(), ..get("{{url}}/upload") });
    shop
}

fn with_password(shop: &Fixture, keyring: &Keyring) -> Server {
    let mut server = Server::start(shop.sandbox.bruno_command().envs([keyring.variable()]));
    let revision = sha256(shop.read("environments/dev.x"));
    let secret =
        json!({"environment": "dev", "expectedRevision": revision, "name": "password", "value": "hush"});
    server.ok("set_secret", shop.with(secret));
    server
}

/// Each problem as `code file:line`, sorted.
fn places(page: &Value) -> Vec<String> {
    let place = |it: &Value| {
        format!("{} {}:{}", it["code"].as_str().unwrap(), it["relativePath"].as_str().unwrap(), it["line"])
    };
    let mut places: Vec<_> = page["items"].as_array().unwrap().iter().map(place).collect();
    places.sort();
    places
}

#[test]
fn a_clean_collection_has_no_findings() {
    let keyring = Keyring::start();
    for format in FORMATS {
        let shop = clean(format);
        // Inheritance between environments is too new for Bruno 3.4.2.
        shop.environment(
            "dev",
            None,
            &rows(&[("url", "http://{{process.env.REGION}}"), ("limit", "5")]),
            &["password"],
        );
        let mut server = with_password(&shop, &keyring);
        let before = tree(&shop.root);
        for arguments in [json!({}), json!({"environment": "dev"})] {
            let page = server.ok("check_collection", shop.with(arguments));
            assert_eq!((&page["items"], &page["warnings"]), (&json!([]), &Value::Null), "{format}");
        }
        assert_eq!(tree(&shop.root), before);
    }
}

#[test]
fn each_planted_fault_is_found_at_its_line_and_no_credential_is_printed() {
    let keyring = Keyring::start();
    for format in FORMATS {
        let shop = clean(format);
        let mut server = with_password(&shop, &keyring);
        shop.write(
            "broken.x",
            shop.pick("headers {\n  a: b\n}\ntoken hush0 {\n}\n", "info:\n  type: http\n  token: hush0: x\n"),
        );
        let misread = shop.pick(
            "get {\n  url: h\n}\n\ndocs {\n}\n\ntests {\n  swallowed()\n}\n",
            "info:\n  type: http\nhttp:\n  url: h\n  headers:\n    - name: X-Agent\n      value: 007\n",
        );
        shop.write("misread.x", misread);
        shop.request(
            "typo",
            &Content { json: "{\n\"a\": \"{{limit}}\",\n\"b\": \"{{limti}}\"\n}".into(), ..get("h") },
        );
        shop.request("narrow", &Content { variables: rows(&[("idle", "1")]), ..get("h/{{kind}}") });
        shop.request("dotenv", &get("h/{{process.env.REGOIN}}"));
        let exposed = Content {
            headers: rows(&[("X-Api-Key", "hush1")]),
            auth: Some(("basic", rows(&[("username", "me"), ("password", "hush2")]))),
            json: "{\n\"client_secret\": \"hush3\"\n}".into(),
            ..get("http://me:hush4@h.test")
        };
        shop.request("exposed", &exposed);
        shop.request("step", &Content { query: rows(&[("page", "hush5")]), ..get("h/x") });
        shop.request("upload", &Content { upload: "data/gone.txt".into(), ..get("h") });
        shop.environment(
            "prod",
            None,
            &rows(&[("spare", "1"), ("limit", "{{nowhere}}"), ("password", "hush6")]),
            &["url"],
        );

        let at = |code: &str, stem: &str, text: &str| {
            format!("{code} {}:{}", shop.file(stem), shop.line(&shop.file(stem), text))
        };
        let mut expected = vec![
            at("PARSE_ERROR", "broken", "hush0"),
            at("MISREAD", "misread", shop.pick("docs {", "007")),
            at("UNDEFINED_VARIABLE", "typo", "limti"),
            at("UNDEFINED_VARIABLE", "narrow", "kind"),
            at("UNDEFINED_VARIABLE", "dotenv", "REGOIN"),
            at("UNDEFINED_VARIABLE", "environments/prod", "nowhere"),
            at("UNUSED_VARIABLE", "narrow", "idle"),
            at("UNUSED_VARIABLE", "environments/prod", "spare"),
            at("PLAIN_TEXT_CREDENTIAL", "environments/prod", "hush6"),
            at("SECRET_WITHOUT_VALUE", "environments/prod", "url"),
            at("PARAMS_OUT_OF_STEP", "step", "h/x"),
            at("MISSING_FILE", "upload", "gone.txt"),
            at("SYNTAX_TOO_NEW", "environments/dev", "extends"),
        ];
        expected
            .extend((1..=4).map(|number| at("PLAIN_TEXT_CREDENTIAL", "exposed", &format!("hush{number}"))));
        expected.sort();
        let page = server.ok("check_collection", shop.with(json!({})));
        assert_eq!(places(&page), expected, "{page:#}");
        assert_eq!(page["items"][0]["severity"], "error");
        assert!(page.to_string().contains(r#"Did you mean \"limit\"?"#), "{page:#}");

        let printed = Outcome::of(shop.sandbox.command("bruno-mcp").args(["check", "shop"])).failure();
        for text in [page.to_string(), printed] {
            assert!(text.contains("PLAIN_TEXT_CREDENTIAL") && !text.contains("hush"), "{text}");
        }
    }
}

#[test]
fn an_inherited_fault_is_reported_once_and_an_environment_narrows_what_is_defined() {
    for format in FORMATS {
        let shop = Fixture::new(format);
        shop.environment("dev", None, &rows(&[("stage", "d")]), &[]);
        shop.environment("prod", None, &rows(&[("~stage", "p")]), &[]);
        shop.folder("f", &Content { headers: rows(&[("X-Stage", "{{stage}}")]), ..Content::default() });
        for number in 0..5 {
            shop.request(&format!("f/r{number}"), &get("h"));
        }
        let mut server = shop.sandbox.bruno();
        assert_eq!(server.ok("check_collection", shop.with(json!({})))["total"], 0);
        let page = server.ok("check_collection", shop.with(json!({"environment": "prod"})));
        let line = shop.line("f/folder.x", "{{stage}}");
        assert_eq!(places(&page), [format!("UNDEFINED_VARIABLE {}:{line}", shop.file("f/folder"))]);
        server.fails("NOT_FOUND", "check_collection", shop.with(json!({"environment": "qa"})));
    }
}

#[test]
fn a_variable_that_is_undefined_in_many_files_is_one_finding() {
    for format in FORMATS {
        let mut shop = Fixture::new(format);
        shop.environment("dev", None, &rows(&[("baseUri", "h")]), &[]);
        shop.request("a/known", &get("{{baseUri}}"));
        for number in 0..3 {
            shop.request(&format!("b/r{number}"), &get("{{baseUrl}}"));
        }
        let at = |shop: &Fixture, stem: &str| {
            format!("UNDEFINED_VARIABLE {}:{}", shop.file(stem), shop.line(&shop.file(stem), "baseUrl"))
        };
        let few = shop.ok("check_collection", json!({}));
        assert_eq!(places(&few), ["b/r0", "b/r1", "b/r2"].map(|stem| at(&shop, stem)));
        assert!(!few.to_string().contains("other"), "{few:#}");

        // This comes first, but a script's use is only a warning.
        shop.request("a/script", &Content { tests: "bru.getEnvVar('baseUrl');".into(), ..get("h") });
        for number in 0..4 {
            let twice = Content { headers: rows(&[("Origin", "{{baseUrl}}")]), ..get("{{baseUrl}}") };
            shop.request(&format!("c/r{number}"), &twice);
        }
        let many = shop.ok("check_collection", json!({}));
        assert_eq!(places(&many), [at(&shop, "b/r0")]);
        assert_eq!((&many["items"][0]["otherFiles"], &many["counts"]["error"]), (&json!(7), &json!(1)));
        assert_eq!(
            many["items"][0]["message"],
            r#"The variable "baseUrl" is not defined. It is undefined in 7 other files that use it. Did you mean "baseUri"?"#
        );

        let check =
            |part: &str| Outcome::of(shop.sandbox.command("bruno-mcp").args(["check", part])).failure();
        for (part, said) in [
            ("shop", "in 7 other files"),
            ("shop/c", "in 3 other files"),
            (&format!("shop/b/{}", shop.file("r2")), "is not defined. Did you mean"),
        ] {
            let printed = check(part);
            assert!(printed.contains(said) && printed.contains(": 1 error,"), "{printed}");
        }
    }
}

#[test]
fn a_variable_in_an_auth_that_many_requests_inherit_is_one_finding() {
    for format in FORMATS {
        let mut shop = Fixture::new(format);
        let auth = Some(("bearer", rows(&[("token", "{{token}}")])));
        shop.folder("f", &Content { auth, ..Content::default() });
        for number in 0..400 {
            shop.request(
                &format!("f/r{number}"),
                &Content { auth: Some(("inherit", Rows::new())), ..get("h") },
            );
        }
        let page = shop.ok("check_collection", json!({}));
        let line = shop.line("f/folder.x", "{{token}}");
        assert_eq!(places(&page), [format!("UNDEFINED_VARIABLE {}:{line}", shop.file("f/folder"))]);
    }
}

#[test]
fn the_command_needs_no_roots_and_no_keychain() {
    for format in FORMATS {
        let shop = clean(format);
        let check =
            |arguments: &[&str]| Outcome::of(shop.sandbox.command("bruno-mcp").arg("check").args(arguments));
        let passed = check(&["shop", "--strict"]).success();
        assert!(
            passed.contains("note: Secrets were not checked") && passed.ends_with("0 errors, 0 warnings.\n"),
            "{passed}"
        );

        assert!(
            check(&[&format!("shop/orders/{}", shop.file("folder"))]).success().contains("Checked 1 file:")
        );
        shop.sandbox.write("shop/notes.txt", "");
        assert!(check(&["shop/notes.txt"]).failure().contains("nothing that Bruno reads"));

        shop.request("orders/idle", &Content { variables: rows(&[("idle", "1")]), ..get("h") });
        check(&["shop"]).success();
        check(&["shop", "--strict"]).failure();

        shop.request("rows", &get("h/{{column}}"));
        shop.write("rows.x", shop.read("rows.x").replace('\n', "\r\n"));
        let file = std::path::Path::new("shop").join(shop.file("rows"));
        let start =
            format!("{}:{}: error UNDEFINED_VARIABLE: ", file.display(), shop.line("rows.x", "column"));
        let failed = check(&["shop"]).failure();
        assert!(failed.lines().any(|line| line.starts_with(&start)), "{failed}");
        check(&["shop", "--given", "column"]).success();
        check(&["shop/orders"]).success();
        assert!(check(&["."]).failure().contains("is not in a collection"));

        let inside =
            Outcome::of(shop.sandbox.command("bruno-mcp").args(["check", "--json"]).current_dir(&shop.root));
        let report: Value = serde_json::from_str(&inside.stdout).unwrap();
        assert_eq!(
            (inside.code, &report["counts"]),
            (Some(1), &json!({"error": 1, "warning": 1, "info": 1}))
        );
    }
}

#[test]
#[ignore = "needs BRUKIT_CORPUS"]
fn every_finding_in_the_corpus_is_at_a_line_that_exists() {
    let corpus = corpus();
    let sandbox = Sandbox::new();
    let copy = sandbox.copy(&corpus, "corpus");
    let mut server = sandbox.bruno();
    let mut count = 0;
    for marker in tree(&copy)
        .keys()
        .filter(|path| path.ends_with("/bruno.json") || path.ends_with("/opencollection.yml"))
    {
        let root = copy.join(marker).parent().unwrap().to_owned();
        let page = server.ok("check_collection", json!({"collectionRoot": root, "limit": 200}));
        for problem in page["items"].as_array().unwrap() {
            let text = sandbox.read(root.join(problem["relativePath"].as_str().unwrap()));
            let line = text.split('\n').nth(problem["line"].as_u64().unwrap() as usize - 1).unwrap();
            if problem["code"].as_str().unwrap().ends_with("_VARIABLE") {
                let name = problem["message"].as_str().unwrap().split('"').nth(1).unwrap();
                assert!(line.contains(name), "{marker}: {problem} is not at {line:?}");
                count += 1;
            }
        }
    }
    assert!(count > 0);
}

#[test]
fn braces_that_bru_does_not_fill_are_reported_and_resolved_as_they_are_sent() {
    for format in FORMATS {
        let shop = Fixture::new(format);
        shop.environment("dev", None, &rows(&[("k", "v")]), &[]);
        let mut server = shop.sandbox.bruno();
        let body = json!({"formUrlEncoded": [{"name": "{{k}}", "value": "{{k}}"}]});
        let item = json!({"request": {"method": "POST", "url": "h", "body": body}});
        server.ok("create_request", shop.with(json!({"name": "a", "item": item})));

        let report = server.ok("check_collection", shop.with(json!({})));
        assert!(report["items"].to_string().contains("fills in no variables"), "{report:#}");
        let read = shop.with(json!({"relativePath": shop.file("a"), "resolve": true, "environment": "dev"}));
        let sent = &server.ok("get_request", read)["resolved"]["body"]["formUrlEncoded"];
        assert_eq!(*sent, json!([{"name": "{{k}}", "value": "v"}]));
    }
}

#[test]
fn what_bru_sends_otherwise_is_reported_once_where_it_can_be_changed() {
    for format in FORMATS {
        let mut shop = Fixture::new(format);
        shop.environment("dev", None, &rows(&[("host", "dev.test"), ("size", "5")]), &[]);
        shop.environment("prod", None, &rows(&[("host", "prod.test"), ("size", "5\" hush")]), &[]);
        shop.folder("legacy", &Content { variables: rows(&[("host", "dev.test")]), ..Content::default() });
        let revision = shop.ok("get_collection", json!({}))["revision"].take();
        let auth = json!({"mode": "oauth2", "oauth2": {"grantType": "authorization_code"}});
        shop.ok(
            "update_collection",
            json!({"expectedRevision": revision, "patch": {"request": {"auth": auth}}}),
        );
        for stem in ["legacy/a", "legacy/b"] {
            shop.request(stem, &Content { auth: Some(("inherit", Rows::new())), ..get("{{host}}") });
        }
        shop.request("add", &Content { json: "{\n\"size\": \"{{size}}\"\n}".into(), ..get("h") });
        shop.request("ask", &get("h/{{?Name}}"));

        let at = |code: &str, stem: &str, text: &str| {
            format!("{code} {}:{}", shop.file(stem), shop.line(&shop.file(stem), text))
        };
        let always = [
            at("LOGIN_NOT_SENT", shop.pick("collection", "opencollection"), "authorization_code"),
            at("NOT_SENT_AS_WRITTEN", "ask", "?Name"),
        ];
        let with_prod = [
            always[0].clone(),
            at("NOT_SENT_AS_WRITTEN", "add", "{{size}}"),
            always[1].clone(),
            at("SHADOWED_VARIABLE", "legacy/folder", "host"),
        ];
        for (environment, expected) in
            [(json!("dev"), &always[..]), (json!("prod"), &with_prod), (json!(null), &with_prod)]
        {
            let page = shop.ok("check_collection", json!({"environment": environment}));
            assert_eq!(places(&page), expected, "{page:#}");
            assert!(!page.to_string().contains("hush"));
        }

        let created = shop
            .ok("create_environment", json!({"name": "qa", "variables": {"host": "qa.test", "size": "1"}}));
        let warnings = created["warnings"].as_array().unwrap();
        let named = format!("\"host\" of {} shadows", shop.file("legacy/folder"));
        assert!(warnings.len() == 1 && warnings[0].as_str().unwrap().contains(&named), "{created:#}");
    }
}

#[test]
fn a_name_that_only_the_workspace_has_in_its_dotenv_is_reported() {
    for format in FORMATS {
        let mut shop = Fixture::new(format);
        shop.global_environment(&rows(&[("region", "{{process.env.REGION}}")]));
        shop.sandbox.write(".env", "REGION=hush\nZONE=hush\n");
        shop.request("ping", &get("h/{{region}}/{{process.env.ZONE}}/{{process.env.FROM_CI}}"));
        let page = shop.ok("check_collection", json!({}));
        let messages: Vec<_> =
            page["items"].as_array().unwrap().iter().map(|it| it["message"].as_str().unwrap()).collect();
        assert_eq!(messages.len(), 2, "{page:#}");
        for (message, name) in messages.iter().zip(["REGION", "ZONE"]) {
            assert!(message.contains(name) && message.contains("bru does not") && !message.contains("hush"));
        }
    }
}

#[test]
fn each_of_very_many_findings_in_one_file_has_its_own_line() {
    for format in FORMATS {
        let shop = Fixture::new(format);
        let variables: Rows = (0..520).map(|index| (format!("unused{index}x"), "1".to_owned())).collect();
        shop.environment("dev", None, &variables, &[]);
        let printed = Outcome::of(shop.sandbox.command("bruno-mcp").arg("check").arg(&shop.root)).stdout;
        let last = printed.lines().find(|line| line.contains("unused519x")).unwrap();
        assert!(last.contains(&format!(":{}: ", shop.line("environments/dev.x", "unused519x"))), "{last}");
    }
}
