//! `save_run`: reports, bodies and examples.

use brukit_tests::{Api, Response, sha256};
use serde_json::{Value, json};

use super::{CROSSED, PAIRS, Shop, assert_mentions, respond, rows};

const SECRET: &str = "s3cret<of>&the-shop";
const MARKUP: &str = "</pre><script>alert(1)</script><img src=x>]]>\u{1}\u{1b}[31m\u{ffff}";
/// JavaScript would round its number, and lose its spaces.
const EXACT: &str = "{\r\n  \"id\": 9007199254740993\r\n}\n";
const PICTURE: &[u8] = b"\x89PNG\r\n\x1a\n\0\xff\xfe";

fn shop(pair: (&'static str, &'static str)) -> Shop {
    let api = Api::start(|request| {
        let answer = |status, kind: &str, body: &[u8]| Response {
            status,
            headers: vec![("Content-Type".into(), kind.into())],
            body: body.to_vec(),
        };
        match request.url.as_str() {
            "/hostile" => answer(500, "text/html", format!("{MARKUP} {SECRET}").as_bytes()),
            "/exact" => answer(200, "application/json", EXACT.as_bytes()),
            "/picture" => answer(200, "image/png", PICTURE),
            "/sheet" => {
                answer(200, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", PICTURE)
            }
            "/latin" => answer(200, "text/plain; charset=iso-8859-1", b"caf\xe9"),
            "/leak" => answer(200, "image/png", &[PICTURE, SECRET.as_bytes()].concat()),
            "/indented" => {
                answer(200, "application/json", format!("{:#}", json!({"note": SECRET})).as_bytes())
            }
            "/echo" => answer(200, "application/json", br#"{ "Authorization": "Bearer of-another" }"#),
            "/empty" => answer(204, "text/plain", b""),
            _ => respond(request),
        }
    });
    let shop = Shop::start(pair, api, |_| {});
    shop.write(".env", format!("KEY='{SECRET}'\n"));
    shop
}

#[track_caller]
fn refused(shop: &mut Shop, code: &str, run: &Value, mut arguments: Value) -> Value {
    arguments["runId"] = run["runId"].clone();
    let before = shop.files();
    let error = shop.server.fails(code, "save_run", arguments);
    assert!(shop.files() == before, "a refusal changed files: {error}");
    error
}

#[test]
fn reports_keep_markup_as_text_and_secrets_out() {
    for pair in PAIRS {
        let mut shop = shop(pair);
        let tests =
            "console.log(res.body); test('a \"<b>\" \\u0002 title', () => expect(res.body).to.equal(''))";
        shop.add("fine", json!({"assertions": rows(&[("res.status", "eq 200")])}));
        shop.add("Q&A/it's & more", json!({"url": "{{base}}/hostile", "tests": tests}));
        shop.add(
            "throws",
            json!({"script": {"req": "throw new Error('<i>\\n' + bru.getProcessEnv('KEY'))"}}),
        );
        shop.add("skips", json!({"script": {"req": "bru.runner.skipRequest()"}}));
        let run = shop.run(".", json!({}));

        let [junit, html, saved] = ["junit", "html", "json"].map(|form| {
            let path = format!("reports/run.{form}");
            let reply = shop.save(&run, json!({"as": form, "path": path}));
            assert!(reply["revision"] == shop.revision(&path) && reply.to_string().len() < 400, "{reply}");
            let text = shop.read(&path);
            assert!(
                text.contains("********") && !text.contains("s3cret") && !text.contains("the-shop"),
                "{text}"
            );
            text
        });

        let document = roxmltree::Document::parse(&junit).unwrap();
        let named =
            |name: &str| Vec::from_iter(document.descendants().filter(|node| node.has_tag_name(name)));
        let counts =
            ["tests", "failures", "errors", "skipped"].map(|name| named("testsuite")[0].attribute(name));
        assert_eq!(counts.map(Option::unwrap), ["4", "1", "1", "1"]);
        assert_eq!(
            ["testcase", "failure", "error", "skipped", "script"].map(|name| named(name).len()),
            [4, 1, 1, 1, 0]
        );
        let failure = named("failure")[0];
        assert_eq!(failure.parent().unwrap().attribute("name"), Some(&*shop.file("Q&A/it's & more")));
        assert!(failure.attribute("message").unwrap().starts_with(r#"a "<b>" \u0002 title"#));
        assert!(
            failure
                .text()
                .unwrap()
                .contains(r"<script>alert(1)</script><img src=x>]]>\u0001\u001b[31m\uffff ********")
        );

        for unwanted in ["<script", "<img", "<link", "<i>", "url(", "@import", "\u{1}", "\u{1b}"] {
            assert!(!html.contains(unwanted), "{unwanted:?} is in {html}");
        }
        assert!(html.contains("default-src 'none'") && html.contains("&lt;/pre&gt;&lt;script&gt;alert(1)"));
        let place = |name: &str| html.find(&format!(">{}<", shop.file(name))).unwrap();
        assert!(place("Q&amp;A/it's &amp; more") < place("throws") && place("throws") < place("fine"));

        let saved: Value = serde_json::from_str(&saved).unwrap();
        assert_eq!((&saved["version"], &saved["summary"]), (&json!(1), &run["summary"]));
        assert_eq!(saved["results"][0]["response"]["body"], format!("{MARKUP} ********"));
    }
}

#[test]
fn a_body_is_saved_as_it_arrived_unless_it_holds_a_secret() {
    for pair in CROSSED {
        let mut shop = shop(pair);
        let expected: [(&str, &[u8]); 7] = [
            ("picture", PICTURE),
            ("sheet", PICTURE),
            ("exact", EXACT.as_bytes()),
            ("latin", b"caf\xe9"),
            ("empty", b""),
            ("indented", br#"{"note":"********"}"#),
            ("echo", br#"{"Authorization":"Bearer ********"}"#),
        ];
        for name in expected.iter().map(|(name, _)| *name).chain(["leak"]) {
            shop.add(name, json!({}));
        }
        let run = shop.passes(".", json!({}));

        for (index, (name, bytes)) in expected.into_iter().enumerate() {
            let path = shop.sandbox.path(format!("out/{name}"));
            shop.save(&run, json!({"as": "body", "index": index, "path": path}));
            assert_eq!(std::fs::read(path).unwrap(), bytes, "{name}");
        }
        refused(&mut shop, "REFUSED", &run, json!({"as": "body", "index": 7, "path": "leak.png"}));
        refused(&mut shop, "NOT_FOUND", &run, json!({"as": "body", "index": 8, "path": "a.png"}));
        refused(&mut shop, "INVALID_ARGUMENT", &run, json!({"as": "body", "path": "a.png"}));
        refused(&mut shop, "INVALID_ARGUMENT", &run, json!({"as": "example", "index": 0, "dryRun": true}));
    }
}

#[test]
fn a_file_is_written_only_where_it_does_no_harm_and_replaced_only_with_its_revision() {
    for pair in PAIRS {
        let mut shop = shop(pair);
        shop.sandbox.collection("other", "yml");
        shop.global_environment(&Vec::new());
        let run = shop.run(".", json!({}));
        let to = |path: &str| json!({"as": "junit", "path": path});
        for path in [".env", ".git/hooks/pre-commit", "../.github/workflows/a.xml", "a/.hidden"] {
            refused(&mut shop, "PATH_NOT_ALLOWED", &run, to(path));
        }
        let own = ["a.bru", "F/A.YML", "bruno.json", "Environments/a.json", "lib.js", "node_modules/a.txt"];
        let others =
            ["brukit-openapi.lock", "../other/a.yml", "../new/opencollection.yml", "../environments/a.yml"];
        for path in own.into_iter().chain(others) {
            refused(&mut shop, "RESERVED_NAME", &run, to(path));
        }
        refused(&mut shop, "INVALID_ARGUMENT", &run, json!({"as": "html"}));
        refused(&mut shop, "INVALID_ARGUMENT", &run, to("../other"));

        let preview = shop.save(&run, json!({"as": "junit", "path": "junit.xml", "dryRun": true}));
        assert!(preview["revision"].is_null() && !shop.root.join("junit.xml").exists());
        shop.write("junit.xml", "the user's");
        let error = refused(&mut shop, "ALREADY_EXISTS", &run, to("junit.xml"));
        let replacing =
            |revision: &Value| json!({"as": "junit", "path": "junit.xml", "expectedRevision": revision});
        refused(&mut shop, "REVISION_CONFLICT", &run, replacing(&sha256("other").into()));
        let reply = shop.save(&run, replacing(&error["revision"]));
        let junit = shop.read("junit.xml");
        assert_eq!(
            (&reply["revision"], &preview["sizeBytes"]),
            (&sha256(&junit).into(), &junit.len().into())
        );
        // A run that sent nothing must not look green.
        assert!(junit.contains(r#"tests="1" failures="0" errors="1""#), "{junit}");
        shop.ok("undo_change", json!({"changeId": reply["changeId"]}));
        assert_eq!(shop.read("junit.xml"), "the user's");
    }
}

#[test]
fn an_example_is_added_without_credentials() {
    for pair in PAIRS {
        let mut shop = shop(pair);
        let body = json!({"mode": "json", "json": r#"{"key": "{{process.env.KEY}}"}"#});
        shop.add("login", json!({"method": "POST", "headers": rows(&[("X-A", "{{base}}")]), "body": body}));
        shop.add("hostile", json!({}));
        shop.add("exact", json!({}));
        shop.add("empty", json!({}));
        let run = shop.run(".", json!({}));
        let before = shop.read("login.x");

        refused(&mut shop, "INVALID_ARGUMENT", &run, json!({"as": "example", "index": 0}));
        let mut revision =
            shop.save(&run, json!({"as": "example", "index": 0, "dryRun": true}))["revision"].take();
        assert_eq!(shop.read("login.x"), before);
        for name in [None, None, Some("Signed in")] {
            let reply = shop
                .save(&run, json!({"as": "example", "index": 0, "name": name, "expectedRevision": revision}));
            assert_mentions(&reply["warnings"], &["masked"]);
            assert!(reply["changeId"].is_string(), "{reply}");
            revision = reply["revision"].clone();
        }
        let again = json!({"as": "example", "index": 0, "name": "Signed in", "expectedRevision": revision});
        refused(&mut shop, "ALREADY_EXISTS", &run, again);

        let text = shop.read("login.x");
        assert!(
            text.starts_with(&before) && !text.contains("by-login") && !text.contains("cookie"),
            "{text}"
        );
        let examples = shop.item("login.x")["examples"].take();
        assert_eq!([0, 1, 2].map(|index| &examples[index]["name"]), ["200 OK", "200 OK (2)", "Signed in"]);
        assert_eq!(examples[0]["request"]["body"], body);
        assert_eq!(examples[0]["request"]["headers"][0]["value"], "{{base}}");
        assert_mentions(&examples[0]["response"]["body"], &["json", "only-in-this-run"]);
        for (index, name, part) in
            [(1, "hostile", "alert(1)"), (2, "exact", "9007199254740993"), (3, "empty", "204")]
        {
            let (path, revision) = (shop.file(name), shop.revision(&shop.file(name)));
            shop.save(&run, json!({"as": "example", "index": index, "expectedRevision": revision}));
            assert!(
                shop.read(&path).contains(part) && !shop.read(&path).contains("s3cret"),
                "{}",
                shop.read(&path)
            );
        }
        assert_eq!(shop.run(".", json!({}))["summary"]["passed"], 3);
    }
}
