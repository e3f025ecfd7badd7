//! The private copy: all that works in place works there, and nothing leads out of the roots.

use serde_json::{Value, json};

use super::{CROSSED, PAIRS, Shop, assert_mentions};

fn file_body(path: impl Into<Value>) -> Value {
    json!({"method": "POST", "body": {"file": [{"filePath": path.into(), "contentType": "text/plain", "selected": true}]}})
}

fn form_part(path: &str) -> Value {
    json!({"method": "POST", "body": {"multipartForm": [{"name": "part", "type": "file", "value": [path]}]}})
}

#[test]
fn scripts_modules_and_uploads_work_as_in_place() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        shop.warm_if_yaml(|_| {});
        shop.write(".env", "REGION=northern\nRETRIES=1\nSTAGE=a\n");
        shop.write("lib/calls.js", "module.exports = { word: require('./word.js'), call: (name) => bru.runRequest('other/' + name) };");
        shop.write("lib/word.js", "module.exports = require('../node_modules/tiny/index.js');");
        shop.write("node_modules/tiny/index.js", "module.exports = require('./word');");
        shop.write("node_modules/tiny/word.js", "module.exports = 'module';");
        shop.sandbox.write("shared/up.txt", "from above");
        shop.set_variables(json!({"folder": "../shared"}));
        shop.add("other/computed", json!({}));
        let script = "const lib = require('./lib/calls.js'); await lib.call('computed'); bru.setVar('word', lib.word); \
                      bru.setCollectionVar('saved', 'x'); bru.setNextRequest('body');";
        shop.add(
            "a/1",
            json!({"url": "{{base}}/{{word}}/{{process.env.REGION}}", "script": {"req": script}}),
        );
        shop.add("a/jumped over", json!({}));
        shop.add("a/body", file_body("../shared/up.txt"));
        shop.add("a/part", form_part("../shared/up.txt"));
        shop.add("a/variable", form_part("{{folder}}/up.txt"));
        let saved = shop.sandbox.read(format!("shop/{}", shop.file("a/body")));
        shop.write(&shop.file("a/body"), format!("\u{feff}{}", saved.replace('\n', "\r\n")));
        shop.write(&shop.file("unrelated/folder"), "meta {\n  name: [\n");

        let reply = shop.passes("a/", json!({}));

        let received = shop.api.take();
        let urls: Vec<_> = received.iter().map(|request| request.url.as_str()).collect();
        assert_eq!(urls, ["/other/computed", "/module/northern", "/a/body", "/a/part", "/a/variable"]);
        assert!(received[2..].iter().all(|request| request.body.contains("from above")), "{received:?}");
        assert_eq!(shop.result(&reply, "a/jumped over")["status"], "skipped");
        // The values `a` and `1` of .env leave the paths and statuses alone.
        assert_eq!(shop.result(&reply, "a/1")["status"], "passed");
        assert_mentions(
            &shop.get_run(&reply, json!({"index": 0}))["result"]["request"]["url"],
            &["127.0.0.1", "/module/********"],
        );
    }
}

#[test]
fn an_upload_from_outside_the_roots_is_refused() {
    for pair in CROSSED {
        let mut shop = Shop::new(pair);
        shop.warm_if_yaml(|_| {});
        let outside = shop.sandbox.home().join("private.txt");
        std::fs::write(&outside, "not for upload").unwrap();
        shop.add("written/absolute", file_body(outside.to_str().unwrap()));
        shop.add("written/relative", file_body("../../home/private.txt"));
        shop.add("written/part", form_part("../../home/private.txt"));
        for path in ["written/absolute", "written/relative", "written/part", "written/"] {
            assert_mentions(&shop.fails("PATH_NOT_ALLOWED", path, json!({})), &["private.txt"]);
        }
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(&outside, shop.root.join("link.txt")).unwrap();
            shop.add("written/link", file_body("link.txt"));
            shop.fails("PATH_NOT_ALLOWED", "written/link", json!({}));
            shop.set_variables(json!({"linked": "link.txt"}));
            shop.add("late/link", form_part("{{linked}}"));
        }

        shop.add("late/variable", form_part("{{absolute}}"));
        shop.add("late/relative", form_part("{{up}}/private.txt"));
        let mut scripted = form_part("harmless.txt");
        scripted["script"] = json!({"req": "bru.setVar('late', '../../home/private.txt')"});
        scripted["body"]["multipartForm"][0]["value"] = json!(["{{late}}"]);
        shop.add("late/script", scripted);
        shop.add(
            "late/calls",
            json!({"script": {"req": "await bru.runRequest(['written', 'absolute'].join('/'))"}}),
        );

        let reply = shop.run("late/", json!({"runtimeOverrides": {"absolute": outside, "up": "../../home"}}));

        let results = reply["results"].as_array().unwrap();
        for result in results.iter().filter(|result| result["relativePath"] != shop.file("late/calls")) {
            assert_eq!(result["status"], "error", "{reply:#}");
            assert_mentions(&result["reason"], &["outside the allowed roots"]);
        }
        assert_mentions(&reply["warnings"], &["Scripts cannot call", "written/absolute"]);
        assert_eq!(shop.urls(), ["/late/calls"]);
    }
}

#[test]
fn one_request_among_thousands_is_copied_with_only_what_it_calls() {
    for pair in PAIRS {
        let copied = std::sync::Arc::new(std::sync::Mutex::new((None::<std::path::PathBuf>, Vec::new())));
        let seen = copied.clone();
        let api = brukit_tests::Api::start(move |request| {
            let (folder, names) = &mut *seen.lock().unwrap();
            *names = brukit_tests::tree(folder.as_ref().unwrap()).into_keys().collect();
            super::respond(request)
        });
        let mut shop = Shop::start(pair, api, |_| {});
        shop.add("auth/login", json!({}));
        shop.add(
            "many/target",
            json!({"script": {"req": "require('uuid'); await bru.runRequest('auth/login')"}}),
        );
        let text = shop.sandbox.read(format!("shop/{}", shop.file("auth/login")));
        (0..2000).for_each(|number| drop(shop.write(&shop.file(&format!("many/{number}")), &text)));
        // Whatever lists the collection would now be refused.
        shop.restart(|command| {
            command.env("BRUNO_MCP_COLLECTION_SNAPSHOT_FILE_LIMIT", "10");
        });
        copied.lock().unwrap().0 = Some(shop.temporary_folder());

        shop.passes("many/target", json!({}));

        assert_eq!(shop.urls(), ["/auth/login", "/many/target"]);
        let names = &copied.lock().unwrap().1;
        assert!(names.len() < 12 && names.iter().any(|name| name.contains("target")), "{names:?}");
    }
}

#[test]
fn a_long_run_is_paged_and_leaves_out_what_the_collection_ignores() {
    let mut shop = Shop::new(CROSSED[0]);
    shop.add("drafts/hidden", json!({}));
    shop.add("first", json!({}));
    let text = shop.sandbox.read("shop/first.bru");
    // Together the names are too long for a command line.
    (0..110).for_each(|number| drop(shop.write(&format!("many/{number}{}.bru", "x".repeat(200)), &text)));
    let config = json!({"version": "1", "name": "shop", "type": "collection", "ignore": ["drafts"], "presets": {"defaultEnvironment": "dev"}});
    shop.write("bruno.json", config.to_string());

    let mut page = shop.passes(".", json!({"environment": null}));

    assert_eq!(shop.urls(), ["/first"; 111]);
    assert_mentions(&page["warnings"], &["default"]);
    let mut seen = page["results"].as_array().unwrap().len();
    while page["truncated"] == true {
        assert!(page.to_string().len() < 10_000);
        page = shop.get_run(&page, json!({"cursor": page["nextCursor"]}));
        seen += page["results"].as_array().unwrap().len();
    }
    assert_eq!(seen, 111);
}
