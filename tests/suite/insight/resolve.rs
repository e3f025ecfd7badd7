//! `get_request` with `resolve`.

use std::collections::{BTreeMap, BTreeSet};

use brukit_tests::{Api, FORMATS, Keyring, Server};
use fastrand::Rng;
use serde_json::{Value, json};

use super::run_with_cli;
use crate::fixture::{Content, Fixture, Rows, get, rows};

const NAMES: [&str; 7] = ["a", "b", "c", "d", "e", "f.g", "h"];
const HEADERS: [&str; 7] = ["X-One", "x-one", "X-Two", "X-Three", "~X-Three", "X-Four", "Authorization"];

/// Random parts of a collection. Each value names the place that defines it.
struct Generator(Rng);

impl Generator {
    fn use_of(&mut self, names: &[&str]) -> String {
        self.0.choice(names).map(|name| format!("{{{{{name}}}}}")).unwrap_or_default()
    }

    /// A value refers only to later names, so there are no loops.
    fn variables(&mut self, place: &str, percent: u8) -> Rows {
        let mut variables = Rows::new();
        for (index, name) in NAMES.iter().enumerate() {
            if self.0.u8(..100) < percent {
                let inner = if self.0.bool() { self.use_of(&NAMES[index + 1..]) } else { String::new() };
                let disabled = if percent < 100 && self.0.u8(..6) == 0 { "~" } else { "" };
                variables.push((format!("{disabled}{name}"), format!("{place}-{name}{inner}")));
            }
        }
        variables
    }

    fn shared(&mut self, place: &str) -> Content {
        let names: Vec<_> = HEADERS.into_iter().filter(|_| self.0.u8(..3) == 0).collect();
        let header = |name: &str| {
            (
                name.to_owned(),
                format!("{place} {}{}", self.use_of(&NAMES), self.use_of(&["", "{x}", "nowhere"])),
            )
        };
        let headers = names.into_iter().map(header).collect();
        let secret = format!("{place}{}", self.use_of(&NAMES));
        let auth = match self.0.u8(..10) {
            0 => Some(("bearer", rows(&[("token", &secret)]))),
            1 => Some(("basic", rows(&[("username", place), ("password", &secret)]))),
            2 => Some(("apikey", rows(&[("key", "X-Key"), ("value", &secret), ("placement", "header")]))),
            3 => Some(("apikey", rows(&[("key", "key"), ("value", &secret), ("placement", "queryparams")]))),
            4 => Some(("none", Rows::new())),
            5 => None,
            _ => Some(("inherit", Rows::new())),
        };
        Content { headers, auth, variables: self.variables(place, 25), ..Content::default() }
    }

    fn request(&mut self, number: usize, api: &Api) -> Content {
        let mut content = self.shared(&format!("r{number}"));
        let base = self.0.choice(["{{base}}".to_owned(), "{{authority}}".to_owned(), api.url()]).unwrap();
        let middle = self.0.choice(["x", ":id", "Items(:id)", ":id//:absent", ":off/"]).unwrap();
        content.encodes_url = self.0.bool();

        content.url = format!(
            "{base}/{number}/{}/{middle}?q={}&odd=a b+c%20é'",
            self.use_of(&NAMES),
            self.use_of(&NAMES)
        );
        if middle != "x" {
            content.path = rows(&[("id", &format!("i{}", self.use_of(&NAMES))), ("off", "")]);
        }
        if self.0.bool() {
            content.json = format!("{{\"n\": {{\"v\":\"{}\"}}}}", self.use_of(&NAMES));
        }
        content.headers.push(("X-Number".into(), number.to_string()));
        content
    }
}

#[test]
fn what_is_resolved_is_what_bru_sends() {
    let api = Api::echo();
    let mut scopes = BTreeSet::new();
    for (seed, format) in (1..=4).zip(FORMATS.into_iter().cycle()) {
        let (shop, mut generator) = (Fixture::new(format), Generator(Rng::with_seed(seed)));
        let addresses = rows(&[("base", &api.url()), ("authority", api.url().trim_start_matches("http://"))]);
        shop.global_environment(&generator.variables("global", 100));
        shop.environment("parent", None, &[addresses, generator.variables("parent", 25)].concat(), &[]);
        shop.environment("dev", Some("parent"), &generator.variables("dev", 25), &[]);
        shop.shared(&generator.shared("collection"));
        let mut folders = vec![".".to_owned()];
        for number in 0..16 {
            let path = format!("{}/f{number}", generator.0.choice(&folders).unwrap());
            if number % 5 != 0 {
                shop.folder(&path, &generator.shared(&format!("f{number}")));
            }
            folders.push(path);
        }
        let place = |number| {
            let stem = format!("{}/r{number}", generator.0.choice(&folders).unwrap());
            shop.request(&stem, &generator.request(number, &api));
            stem
        };
        let stems: Vec<String> = (0..80).map(place).collect();

        let sent = run_with_cli(&shop, &api, &["--env=dev", "--global-env=team"]);
        assert_eq!(sent.len(), stems.len());
        let mut server = shop.sandbox.bruno();
        for request in sent {
            let stem = &stems[request.header("x-number").unwrap().parse::<usize>().unwrap()];
            let resolved =
                resolve(&mut server, &shop, stem, json!({"environment": "dev", "globalEnvironment": "team"}));
            let context = format!("seed {seed}, {format}:\n{}\n{resolved:#}", shop.read(&shop.file(stem)));
            assert_eq!(resolved["method"], request.method, "{context}");
            assert_eq!(resolved["url"], api.url() + &request.url, "{context}");
            assert_eq!(resolved["body"]["json"].as_str().unwrap_or_default(), request.body, "{context}");
            let own = |(name, _): &(String, String)| {
                name.starts_with("x-") || ["authorization", "content-type"].contains(&&**name)
            };
            let on_the_wire: BTreeMap<_, _> = request.headers.into_iter().filter(own).collect();
            let pair = |row: &Value| {
                (row["name"].as_str().unwrap().to_lowercase(), row["value"].as_str().unwrap().to_owned())
            };
            let predicted: BTreeMap<_, _> =
                resolved["headers"].as_array().unwrap().iter().map(pair).collect();
            assert_eq!(predicted, on_the_wire, "{context}");
            scopes.extend(
                resolved["variables"].as_array().into_iter().flatten().map(|it| it["scope"].to_string()),
            );
        }
    }
    assert_eq!(scopes.len(), 5, "every scope must have won somewhere: {scopes:?}");
}

#[test]
fn each_part_names_its_origin() {
    for format in FORMATS {
        let shop = Fixture::new(format);
        shop.environment("dev", None, &rows(&[("host", "h.test"), ("page", "1")]), &[]);
        let code = |label: &str| Content {
            script: format!("// {label}"),
            tests: format!("// {label}"),
            ..Content::default()
        };
        shop.shared(&Content { auth: Some(("bearer", rows(&[("token", "{{jwt}}")]))), ..code("all") });
        shop.folder(
            "a",
            &Content {
                variables: rows(&[("page", "2")]),
                headers: rows(&[("X-P", "{{page}}")]),
                ..code("a")
            },
        );
        shop.request(
            "login",
            &Content { after_response: rows(&[("jwt", "res.body.jwt")]), ..get("{{host}}") },
        );
        let url = "{{host}}/{{hots}}/{{$guid}}".to_owned();
        shop.request("a/list", &Content { url, auth: Some(("inherit", Rows::new())), ..code("own") });

        let mut server = shop.sandbox.bruno();
        let resolved = resolve(&mut server, &shop, "a/list", json!({"environment": "dev"}));
        let (folder, dev) = (shop.file("a/folder"), shop.file("environments/dev"));
        assert_eq!(resolved["url"], "http://h.test/{{hots}}/{{$guid}}");
        assert_eq!(
            resolved["headers"][0],
            json!({"name": "X-P", "value": "2", "scope": "folder", "source": folder})
        );
        assert_eq!(resolved["auth"]["scope"], "collection");
        let variables = json!([
            {"name": "host", "value": "h.test", "scope": "environment", "source": dev},
            {"name": "jwt", "setAtRunTimeBy": shop.file("login")},
            {"name": "page", "value": "2", "scope": "folder", "source": folder, "shadows": [dev]},
        ]);
        assert_eq!(resolved["variables"], variables);
        assert_eq!(
            resolved["undefined"],
            json!([{"name": "hots", "source": shop.file("a/list"), "nearest": "host"}])
        );
        let order: Vec<_> =
            resolved["scripts"].as_array().unwrap().iter().map(|script| &script["scope"]).collect();
        assert_eq!(
            json!(order),
            json!(["collection", "folder", "request", "request", "folder", "collection"])
        );

        let unknown = json!({"relativePath": shop.file("login"), "resolve": true, "environment": "deb"});
        assert!(
            server.fails("NOT_FOUND", "get_request", shop.with(unknown))["hint"]
                .as_str()
                .unwrap()
                .contains("dev")
        );
    }
}

#[test]
fn secrets_and_dotenv_values_are_masked() {
    let keyring = Keyring::start();
    for format in FORMATS {
        let shop = Fixture::new(format);
        shop.sandbox.write("shop/.env", "PIN=hush-from-dotenv\n");
        shop.environment("dev", None, &rows(&[("pin", "{{process.env.PIN}}")]), &["pw"]);
        let auth = Some(("basic", rows(&[("username", "me"), ("password", "{{pw}}")])));
        shop.request("r", &Content { auth, encodes_url: true, ..get("http://h.test/{{pw}}?pin={{pin}}") });
        let mut server = Server::start(shop.sandbox.bruno_command().envs([keyring.variable()]));
        let revision = brukit_tests::sha256(shop.read("environments/dev.x"));
        let secret =
            json!({"environment": "dev", "expectedRevision": revision, "name": "pw", "value": "hush-secret"});
        server.ok("set_secret", shop.with(secret));

        let resolved = resolve(&mut server, &shop, "r", json!({"environment": "dev"}));
        assert_eq!(resolved["url"], "http://h.test/[masked]?pin=[masked]");
        assert_eq!(resolved["headers"][0]["value"], "Basic [masked]");
        assert!(!resolved.to_string().contains("hush"), "{resolved}");
    }
}

fn resolve(server: &mut Server, shop: &Fixture, stem: &str, mut arguments: Value) -> Value {
    arguments["relativePath"] = shop.file(stem).into();
    arguments["resolve"] = true.into();
    server.ok("get_request", shop.with(arguments))["resolved"].take()
}
