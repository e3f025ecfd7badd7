//! `convert_collection`, both ways.

use brukit_tests::{Api, FORMATS, Keyring, bru, tree};
use serde_json::{Value, json};

use super::{PAIRS, assert_losses};
use crate::fixture::{Content, Fixture, get, rows, shops};

impl Fixture {
    fn preview(&self) -> Value {
        json!({"format": self.pick("yml", "bru"), "dryRun": true})
    }

    /// Previews a conversion, and makes it.
    pub(super) fn try_to_convert(&mut self) -> Result<Value, Value> {
        let (before, format) = (self.files(), self.pick("yml", "bru"));
        let preview = self.attempt("convert_collection", self.preview());
        assert!(self.files() == before);
        let preview = preview?;
        let reply = self.ok(
            "convert_collection",
            json!({"format": format, "confirm": true, "expectedRevision": preview["revision"]}),
        );
        assert_eq!([&reply["counts"], &reply["losses"]], [&preview["counts"], &preview["losses"]]);
        self.format = format;
        assert_eq!(reply["revision"], self.collection_revision());
        Ok(reply)
    }

    #[track_caller]
    fn convert(&mut self) -> Value {
        self.try_to_convert().unwrap()
    }
}

#[test]
fn a_converted_collection_sends_the_same_and_can_be_taken_back() {
    for (format, version) in PAIRS {
        let (api, keyring) = (Api::echo(), Keyring::start());
        let mut shop = Fixture::build("shop", format, |_, command| {
            command.env("BRUNO_CLI_PATH", bru(version)).envs([keyring.variable()]);
        });
        shop.environment("base", None, &rows(&[("base", &api.url())]), &[]);
        shop.environment("dev", Some("base"), &rows(&[("who", "dev")]), &[]);
        let revision = shop.revision("environments/dev.x");
        shop.ok("set_secret", json!({"environment": "dev", "name": "token", "value": "made-up-1", "hosts": ["127.0.0.1"], "expectedRevision": revision}));
        shop.shared(&Content { headers: rows(&[("X-Who", "{{who}}")]), ..Content::default() });
        shop.folder(
            "Orders",
            &Content { auth: Some(("bearer", rows(&[("token", "{{token}}")]))), ..Content::default() },
        );
        let calls = shop.named("await bru.runRequest('Plain.x'); await require('./lib.js')();");
        shop.request(
            "Orders/Calls",
            &Content { script: calls, auth: Some(("inherit", Vec::new())), ..get("{{base}}/calls") },
        );
        shop.write("lib.js", shop.named("module.exports = () => bru.runRequest(\"Encoded.x\");\n"));
        shop.request("Plain", &get("{{base}}/plain?q=a%20b&u=x/y"));
        shop.request(
            "Encoded",
            &Content { seq: Some(2), encodes_url: true, ..get("{{base}}/encoded?u=x/y") },
        );
        // Only YAML encodes a URL because a request has settings that say nothing of it.
        let silent = shop.request_text("Silent", 3, "{{base}}/silent?u=x/y")
            + shop.pick("\nsettings {\n  timeout: 9000\n}\n", "settings:\n  timeout: 9000\n");
        shop.write("Silent.x", silent);
        let run = |shop: &mut Fixture| {
            let run = shop.ok("run_collection", json!({"environment": "dev"}));
            assert_eq!(run["status"], "passed", "{run}");
            Vec::from_iter(api.take().iter().map(|request| request.essence()))
        };
        let (original, sent) = (tree(&shop.root), run(&mut shop));
        assert_eq!((sent.len(), &sent[2]["headers"]["authorization"]), (6, &json!("Bearer made-up-1")));

        let reply = shop.convert();
        assert_eq!(reply["counts"], json!({"requests": 4, "folders": 1, "environments": 2, "losses": 0}));
        assert_eq!(run(&mut shop), sent);
        assert_eq!(shop.refused_by_desktop(), [""; 0]);
        assert!(tree(&shop.root).keys().all(|path| !path.ends_with(format)));
        let variables = shop.ok("get_environment", json!({"environment": "dev"}))["variables"].take();
        assert_eq!(variables[1]["hosts"], json!(["127.0.0.1"]));
        let trash = tree(&shop.sandbox.trash());
        assert!(
            original.iter().all(|(path, bytes)| path == "lib.js" || trash.values().any(|own| own == bytes))
        );

        shop.ok("undo_change", json!({"changeIds": [reply["changeId"]], "confirm": true}));
        assert!(tree(&shop.root) == original);
    }
}

#[test]
fn what_yaml_has_no_place_for_is_listed_and_the_rest_is_kept() {
    let mut shop = Fixture::new("bru");
    let config = json!({
        "version": "1", "name": "shop", "type": "collection", "collectionVersion": "2.1", "ignore": ["old"], "mine": 1,
        "scripts": {"moduleWhitelist": ["fs"], "filesystemAccess": {"allow": true}, "flow": "sequential"},
        "presets": {"requestType": "http", "requestUrl": "{{base}}"},
        "proxy": {"enabled": true, "protocol": "http", "hostname": "proxy.test", "port": 3128, "auth": {"enabled": false}},
        "clientCertificates": {"enabled": false, "certs": [{"domain": "shop.test", "type": "pfx", "pfxFilePath": "a.pfx"}]},
        "openapi": [{"sourceUrl": "api.yaml", "groupBy": "tags", "autoCheck": true, "autoCheckInterval": 5}],
    });
    shop.write("bruno.json", config.to_string());
    shop.write("old/Kept.bru", "anything");
    shop.write(
        "A.bru",
        "meta {\n  name: A\n  type: http\n  seq: 1\n  owner: me\n}\n\n\
        get {\n  url: http://shop.test\n  body: none\n  auth: none\n}\n\nauth:bearer {\n  token: {{a}}\n}\n\n\
        body:json {\n  {}\n}\n\nvars:pre-request {\n  @a: 1\n  @mine\n  b: 2\n}\n\n\
        assert {\n  res.status: 200\n  res.body: isJson 1\n}\n\n\
        script:pre-request {\n  const path = 'A.bru'; bru.runRequest(path);\n}\n",
    );
    assert_losses(
        &shop.convert(),
        &[
            ("old", "ignore list"),
            ("bruno.json", "config.mine"),
            ("bruno.json", "moduleWhitelist"),
            ("bruno.json", "filesystemAccess"),
            ("A.bru", "meta.owner"),
            ("A.bru", "unused bearer auth"),
            ("A.bru", "unused json body"),
            ("A.bru", "@ mark"),
            ("A.bru", "@mine"),
            ("A.bru", "computes a path"),
        ],
    );
    let item = shop.item("A.x");
    assert_eq!(
        (&item["settings"]["encodeUrl"], &item["request"]["assertions"][0]["value"]),
        (&json!(false), &json!("eq 200"))
    );
    assert_eq!(item["request"]["script"]["req"], "const path = 'A'; bru.runRequest(path);");
    assert_eq!(shop.read("old/Kept.bru"), "anything");

    shop.write("environments/prod.x", "name: Production\n");
    shop.write("lib.js", "require('./opencollection.yml');");
    shop.write("A.x", format!("# Mine.\n{}owner: me\n", shop.read("A.x")));
    assert_losses(
        &shop.convert(),
        &[
            ("old", "ignore list"),
            ("A.yml", "comments"),
            ("prod.yml", "its name"),
            ("lib.js", "names opencollection.yml"),
            ("A.yml", "key owner"),
            ("A.yml", "computes a path"),
        ],
    );
    let back: Value = serde_json::from_str(&shop.read("bruno.json")).unwrap();
    for member in ["version", "name", "collectionVersion", "ignore", "presets", "openapi"] {
        assert_eq!(back[member], config[member]);
    }
    let kept =
        ["/scripts/flow", "/proxy/inherit", "/proxy/config/port", "/clientCertificates/certs/0/disabled"];
    assert_eq!(json!(kept.map(|pointer| back.pointer(pointer))), json!(["sequential", false, 3128, true]));
}

#[test]
fn all_that_is_in_the_way_is_named_and_nothing_changes() {
    let mut shop = Fixture::new("yml");
    shop.request("Fine", &get("http://shop.test"));
    shop.write("Broken.x", "info: [");
    shop.write("Lines.x", "info:\n  name: Lines\n  type: http\nhttp:\n  method: POST\n  url: a\n  body:\n    type: text\n    data: \"a\\r\\nb\"\n");
    shop.request("collection", &get("http://shop.test"));
    shop.write("Stale.bru", "get {\n  url: a\n}\n");
    shop.sandbox.collection("shop/inner", "yml");
    std::os::unix::fs::symlink("Fine.yml", shop.root.join("Link.yml")).unwrap();
    let error = shop.try_to_convert().unwrap_err();
    let mut files: Vec<String> = serde_json::from_value(error["files"].clone()).unwrap();
    files.sort();
    assert_eq!(files, ["Broken.yml", "Lines.yml", "Link.yml", "Stale.bru", "collection.yml", "inner"]);
    assert!(error["message"].to_string().contains("request.body.text would not mean the same"), "{error}");
}

#[test]
fn a_conversion_needs_consent_and_the_revision_that_was_previewed() {
    for mut shop in shops() {
        let (format, own) = (shop.pick("yml", "bru"), shop.format);
        let revision = shop.ok("convert_collection", shop.preview())["revision"].take();
        shop.fails(
            "CONFIRMATION_REQUIRED",
            "convert_collection",
            json!({"format": format, "expectedRevision": revision}),
        );
        shop.fails("INVALID_ARGUMENT", "convert_collection", json!({"format": format, "confirm": true}));
        shop.fails("INVALID_ARGUMENT", "convert_collection", json!({"format": own, "dryRun": true}));
        shop.request("New", &get("http://shop.test"));
        shop.fails(
            "REVISION_CONFLICT",
            "convert_collection",
            json!({"format": format, "confirm": true, "expectedRevision": revision}),
        );
    }
}

#[test]
fn a_sync_and_the_workspace_go_on_after_a_conversion() {
    let description = |limit: u64, more: Value| {
        let parameter = json!({"name": "limit", "in": "query", "description": "How many.", "example": limit});
        let body = json!({"content": {"application/json": {"example": {"a": 1}}}});
        let responses =
            json!({"200": {"description": "Fine.", "content": {"application/json": {"example": [1]}}}});
        let paths = json!({
            "/books": {"get": {"summary": "List", "tags": ["books"], "parameters": [parameter], "responses": responses}},
            "/loans": {"post": {"summary": "Lend", "parameters": [{"name": "X-A", "in": "header", "description": "A."}],
                "requestBody": body, "responses": responses}},
            "/more": more,
        });
        json!({"openapi": "3.0.3", "info": {"title": "Api"}, "servers": [{"url": "http://shop.test"}], "paths": paths})
    };
    for format in FORMATS {
        let mut shop = Fixture::build("shop", format, |sandbox, command| {
            let listing = "opencollection: 1.0.0\ninfo:\n  name: Team\n  type: workspace\n\
                collections:\n  - name: shop\n    path: shop\n";
            command.env("BRUNO_MCP_WORKSPACE_PATHS", sandbox.write("workspace.yml", listing));
        });
        shop.import_export(description(1, json!({})));
        shop.convert();
        let listed = shop.server.ok("list_collections", json!({}));
        assert_eq!(listed["collections"]["items"][0]["format"], shop.format, "{listed}");
        assert_eq!(shop.ok("sync_openapi", json!({"dryRun": true}))["total"], 0);

        shop.export(description(2, json!({"get": {"summary": "More"}})));
        let preview = shop.ok("sync_openapi", json!({"dryRun": true}));
        assert_eq!(
            preview["counts"],
            json!({"added": 1, "changed": 1, "removed": 0, "unchanged": 1, "conflicts": 0}),
            "{preview}"
        );
        assert_eq!(preview["items"].to_string().matches("example").count(), 0, "{preview}");
        shop.ok("sync_openapi", json!({"expectedRevision": preview["revision"]}));
        assert_eq!(shop.item("Api/books/List.x")["request"]["url"], "{{baseUrl}}/books?limit=2");
    }
}
