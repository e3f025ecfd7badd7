use serde_json::json;

use crate::fixture::shops;

#[test]
fn credentials_become_variables_and_are_shown_nowhere() {
    let command = r#"curl 'http://hush1:hush2@127.0.0.1/v1/login?api_key=hush3&page=2' -H 'X-Api-Key: hush4' -b sid=hush5 \
        --proxy-user hush6 --json '{"user": {"password": "hush7"}}'"#;
    for mut shop in shops() {
        shop.ok("create_environment", json!({"name": "dev", "variables": {"password": "other"}}));
        let before = shop.files();
        let preview =
            shop.ok("import_requests", json!({"curl": command, "parentPath": "New", "dryRun": true}));
        assert!(shop.files() == before);
        let reply = shop.ok("import_requests", json!({"curl": command, "parentPath": "New"}));
        assert_eq!(reply["diff"], preview["diff"]);
        shop.assert_nowhere("hush", &reply);

        assert_eq!(reply["relativePath"], shop.named("New/POST v1 login.x"));
        assert_eq!(reply["revision"], shop.revision("New/POST v1 login.x"));
        let variables: Vec<_> =
            reply["credentials"].as_array().unwrap().iter().map(|it| &it["variable"]).collect();
        assert_eq!(variables, ["apiKey", "apiKey2", "cookie", "username", "password2", "password3"]);
        for said in ["--proxy-user", "bruno-mcp secret set", "--environment dev apiKey"] {
            assert!(reply["warnings"].to_string().contains(said), "{said}: {reply}");
        }

        let again = shop.ok("import_requests", json!({"curl": command, "parentPath": "New"}));
        assert_eq!(again["credentials"][0]["variable"], "apiKey3");
        assert_eq!(again["relativePath"], shop.named("New/POST v1 login 2.x"));
        for (code, arguments) in [
            ("ALREADY_EXISTS", json!({"curl": command, "parentPath": "New", "name": "post v1 login"})),
            ("INVALID_ARGUMENT", json!({"curl": format!("{command}\ncurl -u hush8 'open")})),
            ("INVALID_ARGUMENT", json!({"curl": format!("{command}\n{command} -X 'no method'")})),
            ("INVALID_ARGUMENT", json!({"curl": command, "openApiPath": "a.json"})),
            ("INVALID_ARGUMENT", json!({})),
        ] {
            let error = shop.fails(code, "import_requests", arguments);
            shop.assert_nowhere("hush", &error);
        }
    }
}

#[test]
fn what_is_only_about_a_credential_keeps_its_value() {
    let url = "http://127.0.0.1/settings?api_key_ids=k1,k2&cookies=off";
    let body = r#"{"secret_scanning": "enabled", "secrets": "read", "token_expires_at": "2030-01-01", "secret_id": "hush"}"#;
    for mut shop in shops() {
        let reply = shop.ok("import_requests", json!({"curl": format!("curl '{url}' --json '{body}'")}));
        assert_eq!(reply["credentials"], json!([{"variable": "secretId", "from": "body: secret_id"}]));
        let text = shop.read(reply["relativePath"].as_str().unwrap());
        assert!(text.contains(url) && text.contains(&body.replace("hush", "{{secretId}}")), "{text}");
        let report = shop.ok("check_collection", json!({}));
        assert!(!report.to_string().contains("PLAIN_TEXT_CREDENTIAL"), "{report:#}");
    }
}

#[cfg(unix)]
mod against_curl {
    use brukit_tests::{Api, Outcome, Received, Response};
    use serde_json::json;

    use crate::fixture::shops;

    const COMMANDS: &str = r#"
curl 'API/01?q=a%20b+c&list\[0\]=1&flag#top' -H 'Accept-Language: de' -H 'X-Empty;' -e http://from/ -A 'agent 1' --compressed
curl API/02 \
  -H 'content-type: application/json' \
  -H 'authorization: Bearer t0ken' \
  -b 'sid=1; theme=dark' \
  --data-raw $'{"text":"it\'s \u0021 \\n é // no comment","big":12345678901234567890,"password":"pw"}'
curl -sSXPATCH API/03 --json '{
  "a": [1,
    2]
}'
curl API/04 -d a=1 -d b=x+y --data-urlencode 'c=é & ü=' -d client_secret=s3
curl API/05 -d 'to=a@b.c&note=x%20y&flag'
curl -G API/06?z=0 -d a=1 --data-urlencode 'q=a b&c' -d api_key=k%261
curl -u me:pw API/07 -X DELETE
curl API/08 -F 'title=A "b"' -F 'meta={"a":1};type=application/json' -F file=@note.txt
curl API/09 -H 'Content-Type: text/csv' --data-binary @note.txt
curl -X PUT API/10 -H 'Content-Type: application/xml' -d $'<a>\n\t<b/>\n}\n</a>'
curl API/11 -d '{"sent":"as a form"}'
curl -I API/12 -r 0-9
curl API/13/moved
curl -L API/14/moved
curl API/15 -X POST -H 'Accept:'
curl API/16 -H 'Content-Type: multipart/form-data; boundary=B' --data-raw $'--B\r\nContent-Disposition: form-data; name="a"\r\n\r\nb\r\n--B--\r\n'
curl API/17 -H 'Content-Type: text/plain' --data-raw $'  indented\n\nlast line\n'
curl API/18 -d ''
"#;

    #[test]
    fn an_imported_request_sends_what_curl_sends() {
        let api = Api::start(|request| match request.url.strip_suffix("/moved") {
            Some(to) => {
                Response { status: 302, headers: vec![("Location".into(), to.into())], body: Vec::new() }
            }
            None => Response::json(200, &json!({})),
        });
        let commands = COMMANDS.replace("API", &api.url());
        for mut shop in shops() {
            shop.sandbox.write("shop/note.txt", "a,b\n1,2\n");
            Outcome::of(shop.sandbox.program("bash").current_dir(&shop.root).args(["-ec", &commands]))
                .success();
            let by_curl: Vec<_> = api.take().iter().map(Received::essence).collect();
            assert_eq!(by_curl.len(), 19);

            // The collection's login must not reach a request that had none.
            let revision = shop.ok("get_collection", json!({}))["revision"].take();
            let patch = json!({"request": {"auth": {"bearer": {"token": "of the collection"}}}});
            shop.ok("update_collection", json!({"expectedRevision": revision, "patch": patch}));
            let reply = shop.ok("import_requests", json!({"curl": commands.replace('\n', "\r\n")}));
            assert_eq!(reply["imported"], 18);
            assert_eq!(shop.refused_by_desktop(), [""; 0]);
            let values = json!({
                "cookie": "sid=1; theme=dark", "token": "t0ken", "password": "pw", "clientSecret": "s3",
                "apiKey": "k%261", "username": "me",
            });
            let named: Vec<_> =
                reply["credentials"].as_array().unwrap().iter().map(|it| &it["variable"]).collect();
            assert_eq!(named, values.as_object().unwrap().keys().collect::<Vec<_>>());
            let run = shop.ok("run_collection", json!({"runtimeOverrides": values}));
            let by_bru: Vec<_> = api.take().iter().map(Received::essence).collect();
            let differing = by_curl.iter().zip(&by_bru).filter(|(curl, bru)| curl != bru);
            let differing: Vec<_> = differing.map(|(curl, bru)| format!("curl {curl}\nbru  {bru}")).collect();
            assert!(differing.is_empty(), "{}:\n{}", shop.format, differing.join("\n"));
            assert_eq!(by_bru.len(), by_curl.len(), "{run}");
        }
    }
}
