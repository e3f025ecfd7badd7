//! What the reply says besides the command, and what it keeps to itself.

use brukit_tests::{Api, Keyring};
use serde_json::json;

use super::{SIGNING, as_curl, fill};
use crate::fixture::{Content, get, shops};

#[test]
fn hidden_values_are_shell_variables_that_the_reply_names() {
    for mut shop in shops() {
        let (api, keyring) = (Api::echo(), Keyring::start());
        let headers = json!({
            "A": "{{token}}{{token}}", "B": "{{nested}} {{PWD}}", "C": "{{process.env.SIGNING}} {{process.env.token}}",
            "D": "{{session}} {{$guid}} {{?Your name}}",
        });
        let login = json!({"request": {"url": "{{base}}", "vars": {"res": {"session": "res.body.id"}}}});
        fill(
            &mut shop,
            &api,
            &json!({"login": login, "a": {"request": {"url": "{{base}}", "headers": headers}}}),
        );
        let (name, bus) = keyring.variable();
        shop.restart_with(name, bus);
        let revision = shop.revision("environments/dev.x");
        let secret = json!({"environment": "dev", "name": "token", "value": "hush-1234", "expectedRevision": revision});
        shop.ok("set_secret", secret);

        let reply = as_curl(&mut shop, "a");
        shop.assert_nowhere("hush", &reply);
        assert!(!reply.to_string().contains(SIGNING), "{reply}");
        let members: Vec<_> = reply.as_object().unwrap().keys().collect();
        assert_eq!(members, ["relativePath", "revision", "curl", "shellVariables", "warnings"]);
        let expected = [
            ("token", "token", "secret"),
            ("api_key", "api-key", "secret"),
            ("bruno_PWD", "PWD", "secret"),
            ("SIGNING", "process.env.SIGNING", "process"),
            ("token_5", "process.env.token", "process"),
            ("session", "session", "runTime"),
            ("guid", "$guid", "dynamic"),
            ("Your_name", "?Your name", "prompt"),
        ];
        let expected =
            expected.map(|(name, variable, kind)| json!({"name": name, "variable": variable, "kind": kind}));
        assert_eq!(reply["shellVariables"], json!(expected));
        assert!(reply["curl"].as_str().unwrap().contains(r#"-H "A: $token""$token""#), "{reply}");
        assert!(reply["warnings"].to_string().contains("bru supplies {{$guid}} itself"), "{reply}");

        let plain =
            format!("curl '{}' -H 'Accept: application/json, text/plain, */*' -L --max-redirs 5", api.url());
        let reply = as_curl(&mut shop, "login");
        assert_eq!(json!([reply["curl"], reply["warnings"]]), json!([plain, []]));
        assert!(api.take().is_empty());
    }
}

#[test]
fn what_the_command_lacks_is_said() {
    let oauth2 = json!({"grantType": "client_credentials", "accessTokenUrl": "{{base}}", "clientId": "hush"});
    let cases = [
        (json!({"auth": {"oauth2": oauth2}}), "cannot perform this oauth2 auth"),
        (json!({"auth": {"oauth1": {"consumerKey": "hush"}}}), "cannot perform this oauth1 auth"),
        (
            json!({"auth": {"wsse": {"username": "hush", "password": "hush"}}}),
            "cannot perform this wsse auth",
        ),
        (
            json!({"auth": {"akamaiEdgegrid": {"clientToken": "hush"}}}),
            "cannot perform this akamai-edgegrid auth",
        ),
        (json!({"auth": {"awsv4": {"profileName": "hush"}}}), "reads no AWS profile"),
        (json!({"auth": {"digest": {"username": "hush"}}}), "bru does not log in"),
        (json!({"script": {"req": "req.setHeader('a', 'hush');"}}), "curl runs no scripts"),
        (json!({"method": "HEAD", "body": {"text": "hush"}}), "no body with HEAD"),
        (json!({"url": "{{base}}/{{token}}"}), "$token goes into the URL as it is"),
        (json!({"url": "{{base}}/{{lost}}"}), "no value for {{lost}}"),
        (json!({"headers": {"X-Name": "é"}}), "Latin-1"),
        (json!({"body": {"multipartForm": {"a": ["a.docx"]}}}), "Give the row a contentType"),
    ];
    for mut shop in shops() {
        fill(&mut shop, &Api::echo(), &json!({}));
        for (index, (request, said)) in cases.iter().enumerate() {
            let (name, mut request) = (index.to_string(), request.clone());
            request.as_object_mut().unwrap().entry("url").or_insert("{{base}}".into());
            shop.ok("create_request", json!({"name": name, "item": {"request": request}}));
            let reply = as_curl(&mut shop, &name);
            assert!(reply["warnings"].to_string().contains(said), "{said}: {reply}");
            assert!(!reply.to_string().contains("hush"), "{reply}");
        }

        let proxy = json!({"inherit": false, "config": {"hostname": "proxy.test", "auth": {"username": "a", "password": "hush"}}});
        let certs =
            json!({"shop.test": {"certFilePath": "a.pem", "keyFilePath": "a.key", "passphrase": "hush"}});
        let config = json!({"proxy": proxy, "clientCertificates": {"certs": certs}});
        shop.patch_settings(".", json!({"config": config})).unwrap();
        shop.folder("f", &Content { script: "req.setUrl('/');".into(), ..Content::default() });
        shop.request("f/a", &get("https://shop.test"));
        let reply = as_curl(&mut shop, "f/a").to_string();
        for said in ["--proxy", "--cert", &shop.named("script of f/folder.x")] {
            assert!(reply.contains(said) && !reply.contains("hush"), "{said}: {reply}");
        }
    }
}

#[test]
fn what_curl_cannot_send_at_all_is_refused() {
    let cases = [
        (json!({"url": "localhost:1", "body": {"grpc": [{"content": "{}"}]}}), "grpc-request"),
        (json!({"url": "ws://localhost:1", "body": {"ws": [{"content": "a"}]}}), "ws-request"),
        (json!({}), "no URL"),
        (json!({"url": "file:///note.txt"}), "neither http:// nor https://"),
        (json!({"url": "shop.test", "headers": {"@note.txt": "1"}}), "no valid name for a header"),
        (json!({"url": "shop.test", "body": {"graphql": {"query": "{ a }", "variables": "{a"}}}), "not JSON"),
        (json!({"url": "shop.test", "body": {"text": "a\0b"}}), "NUL"),
    ];
    for mut shop in shops() {
        for (index, (request, said)) in cases.iter().enumerate() {
            shop.ok("create_request", json!({"name": index.to_string(), "item": {"request": request}}));
            let arguments = json!({"relativePath": format!("{index}.x"), "as": "curl"});
            let error = shop.fails("INVALID_ARGUMENT", "get_request", arguments);
            assert!(error["message"].as_str().unwrap().contains(said), "{error}");
        }
        let error =
            shop.fails("INVALID_ARGUMENT", "get_request", json!({"relativePath": "0.x", "as": "wget"}));
        assert!(error["hint"].as_str().unwrap().contains("curl"), "{error}");
    }
}

#[test]
fn a_url_is_never_taken_for_a_flag() {
    for mut shop in shops() {
        shop.environment("dev", None, &Vec::new(), &["host"]);
        for (url, start) in
            [("-K/a", "curl 'http://-K/a' "), ("{{host}}/a", r#"curl --globoff --url "$host"/a "#)]
        {
            shop.request("a", &get(url));
            let reply = as_curl(&mut shop, "a");
            assert!(reply["curl"].as_str().unwrap().starts_with(start), "{reply}");
        }
    }
}
