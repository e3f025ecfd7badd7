//! The kinds of auth that curl has.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use brukit_tests::{Api, Received, Response, Sandbox, sha256};
use serde_json::{Value, json};

use super::{SECRETS, assert_same, fill, sent_by_bru, sent_by_curl};
use crate::fixture::shops;

const NTLM_NONCE: &str = "12345678";
/// MD4 of the secret `PWD` in UTF-16, which is what an NTLM server keeps.
const NT_HASH: &str = "8ee830c075ad530a80f2eb67f79c1e62";

fn items(api: &Api) -> Value {
    let with = |url: &str, auth: Value| {
        let url = if url.starts_with('/') { format!("{{{{base}}}}{url}") } else { url.to_owned() };
        json!({"request": {"method": "POST", "url": url, "body": {"json": {"n": 1}}, "auth": auth}})
    };
    let login = json!({"username": "{{user}}", "password": "{{PWD}}"});
    let key = |value: &str, placement: &str| json!({"apikey": {"key": "X-Key", "value": value, "placement": placement}});
    let aws = json!({
        "accessKeyId": "{{user}}", "secretAccessKey": "{{api-key}}", "sessionToken": "{{process.env.SIGNING}}",
        "region": "eu-west-1", "service": "execute-api",
    });
    let mut basic = with("/basic", json!({"basic": login}));
    basic["request"]["headers"] = json!({"Authorization": "replaced"});
    let mut in_query = with(&format!("{}/query?a=1", api.url()), key("k y&1", "queryparams"));
    in_query["settings"] = json!({"encodeUrl": false});
    json!({
        "none": with("/none", json!("none")),
        "basic": basic,
        "literal": with("/literal", json!({"basic": {"username": "-é", "password": "it's $x"}})),
        "bearer": with("/bearer", json!({"bearer": {"token": "{{token}}"}})),
        "key in header": with("/header", key("{{api-key}}", "header")),
        "key in query": in_query,
        "key that bru leaves out": with("/lost", key("{{api-key}}", "queryparams")),
        "in the URL": with(&api.url().replace("//", "//me:{{user}}@"), json!({"bearer": {"token": "loses"}})),
        "digest": with("/digest", json!({"digest": login})),
        "ntlm": with("/ntlm", json!({"ntlm": {"username": "{{user}}", "password": "{{PWD}}", "domain": "SHOP"}})),
        "aws": with("/aws?a=1", json!({"awsv4": aws})),
    })
}

/// The challenge for a request that has not finished logging in.
fn challenge(request: &Received) -> Option<String> {
    match (request.url.as_str(), request.header("authorization")) {
        ("/digest", None) => Some(r#"Digest realm="shop", nonce="n0nce""#.into()),
        ("/ntlm", None) => Some("NTLM".into()),
        ("/ntlm", Some(login)) if ntlm_message(login)[8] == 1 => {
            // No target's name, the flags for Unicode and NTLMv2, the nonce, and an empty list about the target.
            let (start, flags, list) =
                (b"NTLMSSP\0\x02\0\0\0", [1, 2, 0x88, 0], [4, 0, 4, 0, 48, 0, 0, 0, 0, 0, 0, 0]);
            let message = [&start[..], &[0; 8], &flags, NTLM_NONCE.as_bytes(), &[0; 8], &list].concat();
            Some(format!("NTLM {}", BASE64.encode(message)))
        }
        _ => None,
    }
}

fn ntlm_message(login: &str) -> Vec<u8> {
    BASE64.decode(login.trim_start_matches("NTLM ")).unwrap()
}

/// Each client adds a nonce of its own, so the answer is verified and not compared.
fn ntlm_proof(sandbox: &Sandbox, login: &str) -> Value {
    let message = ntlm_message(login);
    let number = |at: usize| usize::from(u16::from_le_bytes([message[at], message[at + 1]]));
    let field = |at: usize| &message[number(at + 4)..][..number(at)];
    let name = |at: usize| String::from_utf8_lossy(field(at)).replace('\0', "");
    let answer = json!({
        "passwordHash": NT_HASH, "domain": name(28), "user": name(36), "challenge": NTLM_NONCE,
        "response": BASE64.encode(field(20)),
    });
    assert_eq!(sandbox.node("ntlm.js", &answer), true, "{answer}");
    json!([name(28), name(36)])
}

/// The value of `name=` in an `Authorization` header.
fn parameter<'a>(login: &'a str, name: &str) -> &'a str {
    let (_, rest) = login.split_once(&format!("{name}=")).unwrap();
    rest.split(',').next().unwrap().trim_matches('"')
}

fn hmac(key: &[u8], message: &[u8]) -> Vec<u8> {
    let hash = |pad: u8, rest: &[u8]| {
        let padded = (0..64).map(|at| key.get(at).unwrap_or(&0) ^ pad);
        let hex = sha256(padded.chain(rest.iter().copied()).collect::<Vec<_>>());
        (0..32).map(|at| u8::from_str_radix(&hex[2 * at..][..2], 16).unwrap()).collect::<Vec<_>>()
    };
    hash(0x5c, &hash(0x36, message))
}

/// Each client chooses the time and the headers to sign, so the signature is verified and not compared.
fn aws_proof(request: &Received, login: &str) -> Value {
    let (key_id, scope) = parameter(login, "Credential").split_once('/').unwrap();
    let (signed, (path, query)) = (parameter(login, "SignedHeaders"), request.url.split_once('?').unwrap());
    let lines: String =
        signed.split(';').map(|name| format!("{name}:{}\n", request.header(name).unwrap())).collect();
    let canonical = [&request.method, path, query, &lines, signed, &sha256(&request.body)].join("\n");
    let text =
        ["AWS4-HMAC-SHA256", request.header("x-amz-date").unwrap(), scope, &sha256(canonical)].join("\n");
    let steps = scope.split('/').chain([text.as_str()]);
    let signature =
        steps.fold(format!("AWS4{}", SECRETS[1].1).into_bytes(), |key, step| hmac(&key, step.as_bytes()));
    let signature: String = signature.iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(parameter(login, "Signature"), signature, "{request:?}");
    json!([key_id, scope.split_once('/').unwrap().1])
}

/// The requests that logged in, each with what its login proves in the place of how that is spelled.
fn logged_in(sandbox: &Sandbox, received: &[Received]) -> Vec<Value> {
    let comparable = |request: &Received| {
        let (mut essence, login) = (request.essence(), request.header("authorization").unwrap_or_default());
        essence["headers"]["authorization"] = match login.split(' ').next().unwrap() {
            "Digest" => json!(["username", "uri", "response"].map(|name| parameter(login, name))),
            "NTLM" => ntlm_proof(sandbox, login),
            "AWS4-HMAC-SHA256" => aws_proof(request, login),
            _ => login.into(),
        };
        // The time of signing, and a note that bru's NTLM client makes to itself.
        for name in ["x-amz-date", "x-retry"] {
            essence["headers"][name] = Value::Null;
        }
        essence
    };
    received.iter().filter(|request| challenge(request).is_none()).map(comparable).collect()
}

#[test]
fn each_kind_logs_in_as_bru_does() {
    let api = Api::start(|request| match challenge(request) {
        Some(challenge) => {
            Response { status: 401, headers: vec![("WWW-Authenticate".into(), challenge)], body: Vec::new() }
        }
        None => Response::json(200, &json!({})),
    });
    for mut shop in shops() {
        let items = items(&api);
        fill(&mut shop, &api, &items);
        let by_bru = logged_in(&shop.sandbox, &sent_by_bru(&shop, &api));
        let by_curl = sent_by_curl(&mut shop, &api, "sh", &items);
        assert_same(shop.format, &logged_in(&shop.sandbox, &by_curl), &by_bru);
        assert_eq!(by_bru.len(), 11);
        assert_eq!(
            by_bru[10]["headers"]["authorization"],
            json!(["ann", "eu-west-1/execute-api/aws4_request"])
        );
    }
}
