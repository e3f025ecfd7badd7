//! `rename_variable`.

use brukit_tests::{Api, FORMATS, Keyring, Server, sha256, tree};
use serde_json::{Value, json};

use super::run_with_cli;
use crate::fixture::{Content, Fixture, get, rows};

/// A collection whose requests all use the variable `name`, among look-alikes of `item`.
fn using(format: &'static str, name: &str, base: &str, requests: usize) -> Fixture {
    let shop = Fixture::new(format);
    let used = format!("{{{{{name}}}}}");
    let others = [("itemId", "longer"), ("my_item", "prefixed"), ("item.flat", "dotted"), ("base", base)];
    let own = rows(&[(name, "from-env"), ("wrapped", &format!("<{used}>"))]);
    shop.environment("dev", None, &[own, rows(&others)].concat(), &[]);
    shop.shared(&Content { auth: Some(("bearer", rows(&[("token", &used)]))), ..Content::default() });
    shop.folder("f0/deep", &Content { variables: rows(&[(name, "from-folder")]), ..Content::default() });
    for number in 0..requests {
        let mut content = Content {
            query: rows(&[("item", &used)]),
            headers: rows(&[("item", "{{itemId}} {{my_item}} {{item.flat}} {{wrapped}}")]),
            auth: Some(("inherit", Vec::new())),
            ..get(format!("{{{{base}}}}/item/{number}?item={used}"))
        };
        match number % 5 {
            0 => content.json = format!("{{\n  \"item\": \"{used}\",\n  \"keep\":   1\n}}"),
            1 => {
                content.script =
                    format!("const item = bru.getEnvVar('{name}');\nreq.setHeader('X-Read', item);")
            }
            2 => content.variables = rows(&[(name, "from-request"), ("after", "1")]),
            3 => content.docs = format!("Each item is\n{used}."),
            _ => {}
        }
        let stem = format!("f{}/{}r{number:04}", number / 20, if number % 3 == 0 { "deep/" } else { "" });
        shop.request(&stem, &content);
        if number % 7 == 0 {
            shop.write(&shop.file(&stem), shop.read(&shop.file(&stem)).trim_end().replace('\n', "\r\n"));
        }
    }
    shop
}

fn revision(shop: &Fixture, server: &mut Server) -> Value {
    server.ok("list_items", shop.with(json!({"limit": 1})))["collectionRevision"].take()
}

fn renaming(shop: &Fixture, server: &mut Server, name: &str, new_name: &str) -> Value {
    shop.with(json!({"name": name, "newName": new_name, "expectedRevision": revision(shop, server)}))
}

#[track_caller]
fn assert_same(actual: &brukit_tests::Tree, expected: &brukit_tests::Tree) {
    assert!(
        actual.keys().eq(expected.keys()),
        "{:?}",
        actual.keys().find(|path| !expected.contains_key(*path))
    );
    for (path, bytes) in expected {
        assert_eq!(String::from_utf8_lossy(&actual[path]), String::from_utf8_lossy(bytes), "{path}");
    }
}

#[test]
fn two_thousand_requests_change_by_that_name_alone_and_send_the_same() {
    let api = Api::echo();
    for format in FORMATS {
        let shop = using(format, "item", &api.url(), 2000);
        // One folder has every kind of request, and the comparison of the files covers the rest.
        let send = |shop: &Fixture| {
            let mut sent = run_with_cli(shop, &api, &["./f0", "-r", "--env=dev"]);
            sent.iter_mut()
                .for_each(|request| request.headers.retain(|(name, _)| name != "request-start-time"));
            sent
        };
        let before = send(&using(format, "item", &api.url(), 20));
        assert!(
            before.len() == 20 && before.iter().all(|request| !request.to_json().to_string().contains("{{"))
        );

        let mut server = shop.sandbox.bruno();
        let arguments = renaming(&shop, &mut server, "item", "article");
        let reply = server.ok("rename_variable", arguments);
        assert_eq!((&reply["renamed"]["files"], &reply["uncertain"]), (&json!(2003), &json!([])));
        assert_eq!(reply["revision"], revision(&shop, &mut server));
        assert!(reply.to_string().len() < 15_000);
        assert_same(&tree(&shop.root), &tree(&using(format, "article", &api.url(), 2000).root));
        assert_eq!(send(&shop), before);
    }
}

#[test]
fn a_kill_half_way_is_undone_by_the_next_call_and_a_later_edit_stays() {
    for format in FORMATS {
        // The kill has to fall between the first file and the last, which may take a few tries.
        let is_torn = (0..30).any(|_| {
            let shop = using(format, "item", "h", 200);
            let before = tree(&shop.root);
            let mut server = shop.sandbox.bruno();
            let arguments = renaming(&shop, &mut server, "item", "article");
            server.begin("rename_variable", arguments);
            let started = std::time::Instant::now();
            let ends = ["f0/r0001", "f9/r0199"];
            let renamed =
                || ends.iter().filter(|stem| shop.read(&shop.file(stem)).contains("article")).count();
            while renamed() == 0 {
                assert!(started.elapsed().as_secs() < 200, "nothing was renamed");
                std::thread::sleep(std::time::Duration::from_micros(200));
            }
            server.kill();
            if renamed() == ends.len() {
                return false;
            }

            let mut expected = before;
            for stem in ends {
                let edited = shop.read(&shop.file(stem)).replace("/item/", "/edited/");
                shop.write(&shop.file(stem), &edited);
                expected.insert(shop.file(stem), edited.into());
            }
            shop.sandbox.bruno().ok("search_requests", shop.with(json!({"query": "edited"})));
            assert_same(&tree(&shop.root), &expected);
            true
        });
        assert!(is_torn, "no kill fell inside the change");
    }
}

#[test]
fn a_dry_run_and_every_refusal_change_nothing() {
    for format in FORMATS {
        let shop = using(format, "item", "h", 3);
        shop.global_environment(&rows(&[("tenant", "t")]));
        shop.request(
            "more",
            &Content { tests: "bru.setVar('user', {})".into(), ..get("{{tenant}}/{{lacking}}/{{user.id}}") },
        );
        let before = tree(&shop.root);
        let mut server = shop.sandbox.bruno();
        let mut dry = renaming(&shop, &mut server, "item", "article");
        dry["dryRun"] = true.into();
        let reply = server.ok("rename_variable", dry.clone());
        assert!(
            reply["diff"].as_str().unwrap().contains("{{article}}")
                && reply["revision"] == dry["expectedRevision"]
        );

        let refusals = [
            ("item", "itemId", "ALREADY_EXISTS"),
            ("item", "user", "ALREADY_EXISTS"),
            ("item", "lacking", "ALREADY_EXISTS"),
            ("item", "tenant", "ALREADY_EXISTS"),
            ("tenant", "customer", "REFUSED"),
            ("itme", "article", "NOT_FOUND"),
            ("item", "two words", "INVALID_ARGUMENT"),
            ("item", "process.env.X", "INVALID_ARGUMENT"),
            ("user", "the.user", "INVALID_ARGUMENT"),
        ];
        for (name, new_name, code) in refusals {
            let arguments = renaming(&shop, &mut server, name, new_name);
            server.fails(code, "rename_variable", arguments);
        }
        dry["expectedRevision"] = sha256("other").into();
        server.fails("REVISION_CONFLICT", "rename_variable", dry);
        assert_same(&tree(&shop.root), &before);
    }
}

#[test]
fn uses_that_are_not_certain_are_listed() {
    for format in FORMATS {
        let shop = using(format, "item", "h", 1);
        shop.request(
            "computed",
            &Content { tests: "const key = 'item';\nbru.getVar(key);".into(), ..get("h") },
        );
        shop.write("broken.x", "\n\t{{item}} {");
        let mut server = shop.sandbox.bruno();
        let arguments = renaming(&shop, &mut server, "item", "article");
        let reply = server.ok("rename_variable", arguments);
        let listed: Vec<_> = reply["uncertain"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| json!([it["relativePath"], it["line"]]))
            .collect();
        let at = |stem, text| json!([shop.file(stem), shop.line(&shop.file(stem), text)]);
        assert_eq!(listed, [at("broken", "item"), at("computed", "getVar"), at("computed", "'item'")]);
    }
}

#[test]
fn a_secret_takes_its_value_along_or_nothing_changes() {
    let keyring = Keyring::start();
    for (count, format) in (1..).zip(FORMATS) {
        let shop = Fixture::new(format);
        shop.environment("dev", None, &rows(&[("host", "h")]), &["first", "key", "last"]);
        shop.request("r", &get("{{host}}/{{key}}"));
        let mut server = Server::start(shop.sandbox.bruno_command().envs([keyring.variable()]));
        let revision = sha256(shop.read("environments/dev.x"));
        server.ok(
            "set_secret",
            shop.with(
                json!({"environment": "dev", "expectedRevision": revision, "name": "key", "value": "hush"}),
            ),
        );
        let before = shop.read("environments/dev.x");

        let arguments = renaming(&shop, &mut server, "key", "apiKey");
        shop.sandbox.bruno().fails("SECRET_STORE_UNAVAILABLE", "rename_variable", arguments.clone());
        assert!(!server.text("rename_variable", arguments).contains("hush"));
        assert_eq!(shop.read("environments/dev.x"), before.replace("key", "apiKey"));
        let variables =
            server.ok("get_environment", shop.with(json!({"environment": "dev"})))["variables"].take();
        assert_eq!((&variables[2]["name"], &variables[2]["present"]), (&json!("apiKey"), &json!(true)));
        assert_eq!(keyring.values(), vec!["hush"; count]);
    }
}

#[test]
fn yaml_keeps_its_folded_blocks_and_aliases_and_has_its_comments_renamed() {
    let shop = Fixture::new("yml");
    let text = |name: &str| {
        let head = "# uses {{NAME}}\ninfo:\n  name: a\n  type: http\nhttp:\n  method: GET\n  url: &u \"{{NAME}}/a\"\n";
        let headers = "  headers:\n    - name: A\n      value: *u\n    - name: B\n      value: {{NAME}}\n";
        [head, headers, "docs: >\n  Asks {{NAME}}\n  for it.\n"].concat().replace("NAME", name)
    };
    shop.write("a.x", text("host"));
    let mut server = shop.sandbox.bruno();
    let arguments = renaming(&shop, &mut server, "host", "base");
    server.ok("rename_variable", arguments);
    assert_eq!(shop.read("a.x"), text("base"));
}

#[test]
fn a_variable_of_a_global_environment_is_left_alone_wherever_that_is() {
    for format in FORMATS {
        let shop = Fixture::new(format);
        shop.request("a", &Content { script: "bru.getGlobalEnvVar('tenant')".into(), ..get("{{host}}") });
        let mut server = shop.sandbox.bruno();
        let arguments = renaming(&shop, &mut server, "tenant", "org");
        server.fails("REFUSED", "rename_variable", arguments);

        let default = shop.sandbox.home().join(".config/bruno/default-workspace");
        shop.sandbox.write(
            default.join("workspace.yml"),
            "opencollection: 1.0.0\ninfo:\n  name: w\n  type: workspace\n",
        );
        shop.sandbox.write(
            default.join("environments/all.yml"),
            "name: all\nvariables:\n  - name: host\n    value: h\n",
        );
        let arguments = renaming(&shop, &mut server, "host", "base");
        server.fails("REFUSED", "rename_variable", arguments);
    }
}

#[cfg(unix)]
#[test]
fn environments_behind_a_link_are_part_of_the_collection() {
    for format in FORMATS {
        let shop = Fixture::new(format);
        shop.environment("dev", None, &rows(&[("host", "h")]), &[]);
        shop.request("a", &get("{{host}}/a"));
        let (link, common) = (shop.root.join("environments"), shop.sandbox.path("common"));
        std::fs::rename(&link, &common).unwrap();
        std::os::unix::fs::symlink(&common, &link).unwrap();
        let before = shop.read("environments/dev.x");
        let mut server = shop.sandbox.bruno();

        let collection = server.ok("get_collection", shop.with(json!({})));
        assert_eq!((&collection["environmentCount"], &collection["folderCount"]), (&json!(1), &json!(0)));
        assert_eq!(server.ok("check_collection", shop.with(json!({})))["counts"]["error"], 0);
        let arguments = renaming(&shop, &mut server, "host", "base");
        assert_eq!(server.ok("rename_variable", arguments)["uncertain"], json!([]));
        assert_eq!(shop.read("environments/dev.x"), before.replace("host", "base"));
        assert!(link.is_symlink());

        let outside = shop.sandbox.top().join("outside");
        std::fs::rename(&common, &outside).unwrap();
        std::os::unix::fs::symlink(&outside, &common).unwrap();
        let arguments = renaming(&shop, &mut server, "base", "site");
        let reply = server.ok("rename_variable", arguments);
        assert_eq!(reply["uncertain"][0]["relativePath"], "environments");
        assert_eq!(shop.read("environments/dev.x"), before.replace("host", "base"));
        assert_eq!(server.ok("get_collection", shop.with(json!({})))["folderCount"], 0);
    }
}
