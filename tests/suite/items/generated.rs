//! Seeded items full of awkward text. Each is read back as it was given, by us and by Bruno, and passes
//! Desktop's schema, or is refused with its field named. `BRUKIT_CASES` sets how many seeds are tried.

use fastrand::Rng;
use serde_json::{Value, json};

use super::corpus::{check_requests, difference, with_crlf};
use super::{as_shown, assert_none, first_loss, text};
use crate::fixture::{Fixture, shops};

/// Pieces of the two syntaxes, and text that YAML would take for something else.
const AWKWARD: [&str; 44] = [
    "\n",
    "\n}",
    "\n}\n\nheaders {\n  X-Injected: 1\n}\n",
    "\n  injected: 1",
    "\ninjected: 1",
    "\r\n",
    "\r",
    "\t",
    " ",
    "  ",
    "}",
    "{",
    "{{v}}",
    "'''",
    "'",
    "\"",
    "\\",
    "\\\"",
    ": ",
    ":",
    " #",
    "#",
    "~",
    "@",
    "@file(x)",
    " @contentType(a/b)",
    "[",
    "]",
    ",",
    "|",
    "- ",
    "&a",
    "*a",
    "---",
    "007",
    "1.10",
    "true",
    "null",
    "é本😀",
    "\u{a0}",
    "\u{2028}",
    "\u{85}",
    "\u{feff}",
    "\u{1}",
];

struct Generator {
    rng: Rng,
    /// One text in this many is awkward.
    rarity: u32,
}

impl Generator {
    fn word(&mut self) -> String {
        (0..self.rng.usize(3..8)).map(|_| self.rng.lowercase()).collect()
    }

    fn text(&mut self) -> String {
        if self.rng.u32(..self.rarity) > 0 {
            return self.word();
        }
        (0..self.rng.usize(1..5))
            .map(|_| if self.rng.bool() { self.word() } else { self.one_of(&AWKWARD).into() })
            .collect()
    }

    fn one_of(&mut self, words: &[&'static str]) -> &'static str {
        words[self.rng.usize(..words.len())]
    }

    fn texts(&mut self, names: &str) -> Value {
        names.split(' ').map(|name| (name, self.text())).collect()
    }

    fn rows(&mut self, adjust: impl Fn(&mut Self, &mut Value)) -> Value {
        let row = |_| {
            let mut row = self.texts("name value");
            row["enabled"] = (self.rng.u8(..4) > 0).into();
            adjust(self, &mut row);
            row
        };
        (0..2).map(row).collect()
    }

    fn auth(&mut self) -> Value {
        let schemes = [
            ("basic", "username password"),
            ("digest", "username password"),
            ("wsse", "username password"),
            ("ntlm", "username password domain"),
            ("bearer", "token"),
            ("apikey", "key value"),
            ("awsv4", "accessKeyId secretAccessKey sessionToken service region profileName"),
            ("oauth1", "consumerKey consumerSecret accessToken accessTokenSecret realm privateKey"),
            ("oauth2", "clientId scope"),
            ("akamaiEdgegrid", "accessToken clientToken clientSecret baseURL"),
        ];
        let Some((scheme, members)) = schemes.get(self.rng.usize(..schemes.len() + 2)) else {
            return json!({"mode": self.one_of(&["none", "inherit"])});
        };
        let mut members = self.texts(members);
        if *scheme == "oauth2" {
            let grant = self.one_of(&["client_credentials", "password", "authorization_code", "implicit"]);
            members["grantType"] = grant.into();
            if grant != "implicit" {
                members["additionalParameters"]["token"] = self.rows(|_, row| row["enabled"] = true.into());
            }
        }
        json!({*scheme: members})
    }

    fn http_body(&mut self) -> Value {
        let mode = self.one_of(&["json", "text", "xml", "sparql", "formUrlEncoded", "multipartForm", "file"]);
        let content = match mode {
            "formUrlEncoded" => self.rows(|_, _| {}),
            "multipartForm" => self.rows(|this, row| {
                if this.rng.bool() {
                    row["value"] = json!([this.text(), this.text()]);
                }
                row["contentType"] = this.text().into();
            }),
            "file" => json!([self.texts("filePath contentType")]),
            _ => self.text().into(),
        };
        json!({mode: content})
    }

    fn item(&mut self) -> Value {
        let mut request = self.texts("docs");
        request["url"] = self.text().replace(['?', ':'], "").into();
        request["headers"] = self.rows(|this, row| {
            if this.rng.u8(..4) == 0 {
                row["description"] = this.text().into();
            }
        });
        request["auth"] = self.auth();
        request["vars"]["req"] = self.rows(|_, _| {});
        let mut item = json!({"seq": self.rng.u32(1..99), "tags": [self.text()]});
        match self.rng.u8(..8) {
            0 => request["body"]["grpc"] = json!([self.texts("name content"), self.texts("name content")]),
            1 => request["body"]["ws"] = json!([self.texts("name content"), self.texts("name content")]),
            kind => {
                request["body"] = if kind == 2 {
                    json!({"graphql": self.texts("query variables")})
                } else {
                    self.http_body()
                };
                request["method"] = self.one_of(&["GET", "POST", "DELETE", "PROPFIND", "M-SEARCH"]).into();
                request["params"] = self.rows(|_, _| {});
                request["url"] = Value::Null;
                request["script"] = self.texts("req res");
                request["tests"] = self.text().into();
                request["vars"]["res"] = self.rows(|_, _| {});
                request["assertions"] =
                    self.rows(|this, row| row["value"] = format!("eq {}", this.text()).into());
                item["settings"] = json!({"encodeUrl": self.rng.bool(), "timeout": self.rng.u32(..9_000)});
                if kind == 3 {
                    let response = json!({"status": 201, "body": {"type": "text", "content": self.text()}});
                    item["examples"] =
                        json!([{"name": self.text(), "request": self.texts("url"), "response": response}]);
                }
            }
        }
        request.as_object_mut().unwrap().retain(|_, member| !member.is_null());
        item["request"] = request;
        item
    }
}

/// Checks the outcome of writing `given` to `file`, and gives what Bruno must read there.
fn judge(
    shop: &mut Fixture,
    given: &Value,
    file: &str,
    outcome: Result<Value, Value>,
) -> Result<Option<Value>, String> {
    match outcome {
        Ok(_) => {
            let read = shop.item(file);
            match first_loss(given, &read) {
                Some(at) => Err(format!(
                    "{at} was given as {:?} and read as {:?}",
                    given.pointer(&at),
                    read.pointer(&at)
                )),
                None => Ok(Some(read)),
            }
        }
        Err(error) => {
            let field =
                error["field"].as_str().unwrap_or("no field").replace(['.', '['], "/").replace(']', "");
            let is_refusal = error["code"] == "UNREPRESENTABLE_VALUE" || error["code"] == "INVALID_ARGUMENT";
            // The URL is made from the params.
            let named = given.pointer(&format!("/{}", field.replace("request/url", "request")));
            let is_plain = named
                .and_then(Value::as_str)
                .is_some_and(|text| text.chars().all(|c| c.is_ascii_lowercase()));
            if is_refusal && named.is_some() && !is_plain {
                Ok(None)
            } else {
                Err(format!("{error} for {named:?}"))
            }
        }
    }
}

#[test]
fn an_item_is_stored_exactly_or_refused_by_field() {
    let count: u64 = std::env::var("BRUKIT_CASES").map_or(75, |count| count.parse().unwrap());
    for mut shop in shops() {
        let (mut faults, mut stored, mut texts) = (Vec::new(), Vec::new(), Vec::new());
        let file = shop.file("item");
        for seed in 0..count {
            let mut generator =
                Generator { rng: Rng::with_seed(seed), rarity: [4, 12, 30][seed as usize % 3] };
            let given = generator.item();
            let outcome = shop.attempt("create_request", json!({"name": "item", "item": given}));
            let mut verdicts = vec![judge(&mut shop, &given, &file, outcome)];
            if let Ok(Some(first)) = &verdicts[0] {
                texts.push(shop.read(&file));
                // Another item of the same type is then patched over it.
                let is_alike = |item: &Value| {
                    item["request"]["method"].is_null() == first["request"]["method"].is_null()
                        && ["graphql", "grpc", "ws"].iter().all(|mode| {
                            item["request"]["body"][mode].is_null()
                                == first["request"]["body"][mode].is_null()
                        })
                };
                let next = std::iter::repeat_with(|| generator.item()).find(is_alike).unwrap();
                let outcome = shop.attempt("update_request", shop.patching(&file, next.clone()));
                verdicts.push(judge(&mut shop, &next, &file, outcome));
                texts.extend(matches!(verdicts[1], Ok(Some(_))).then(|| shop.read(&file)));
            }
            for verdict in verdicts {
                match verdict {
                    Ok(read) => stored.extend(read.map(|read| (seed, read))),
                    Err(fault) => faults.push(format!("{} seed {seed}: {fault}", shop.format)),
                }
            }
            drop(std::fs::remove_file(shop.root.join(&file)));
        }
        let readings = shop.bruno_reads("request", &texts, json!({"desktop": true}));
        for ((seed, ours), reading) in stored.iter().zip(readings) {
            let refusal = reading.get("error").or(reading.get("refusal")).map(Value::to_string);
            let fault = refusal.or_else(|| difference(ours, &as_shown(&reading)));
            faults.extend(fault.map(|fault| format!("{} seed {seed}: {fault}", shop.format)));
        }
        assert_none(&faults);
        assert!(stored.len() as u64 > count / 2, "only {} were stored as {}", stored.len(), shop.format);
    }
}

#[test]
fn files_that_bruno_wrote_read_as_in_bruno_and_survive_an_edit() {
    for mut shop in shops() {
        let mut generator = Generator { rng: Rng::with_seed(1), rarity: u32::MAX };
        let mut create = |number: u32| {
            let reply =
                shop.ok("create_request", json!({"name": number.to_string(), "item": generator.item()}));
            shop.read(text(&reply["relativePath"]))
        };
        let ours: Vec<String> = (0..20).map(&mut create).collect();
        let rewritten = shop.bruno_reads("request", &ours, json!({"rewrite": true}));
        let samples: Vec<_> = rewritten
            .iter()
            .map(|it| (it["model"]["name"].to_string(), text(&it["text"]).to_owned()))
            .collect();
        check_requests(&mut shop, &[with_crlf(&samples), samples].concat());
    }
}

#[test]
fn text_never_becomes_another_field() {
    let places = [
        "/name",
        "/request/url",
        "/request/headers/0/name",
        "/request/headers/0/value",
        "/request/headers/0/description",
        "/request/auth/bearer/token",
        "/request/body/text",
        "/request/vars/req/0/name",
        "/request/vars/req/0/value",
        "/request/docs",
    ];
    let hostile = ["a\nb: c", "a\n}\n\ndocs {\n  b\n}", "a\n'''\nb: c", "'''a'''", "a: b", "a #b", "}", "#a"];
    for mut shop in shops() {
        let request = json!({
            "url": "u", "headers": {"h": {"value": "v", "description": "d"}}, "auth": {"bearer": {"token": "t"}},
            "body": {"text": "b"}, "vars": {"req": {"n": "v"}}, "docs": "d",
        });
        let file = shop.create("plain", request);
        let (original, plain) = (shop.read(&file), shop.item(&file));
        let (mut intended, mut texts) = (Vec::new(), Vec::new());
        for (place, hostile) in places.iter().flat_map(|place| hostile.map(|text| (place, text))) {
            shop.write(&file, &original);
            let mut item = plain.clone();
            *item.pointer_mut(place).unwrap() = hostile.into();
            match shop.attempt("update_request", shop.patching(&file, item.clone())) {
                Ok(_) => {
                    intended.push(item);
                    texts.push(shop.read(&file));
                }
                Err(error) => {
                    assert!(
                        place.ends_with(text(&error["field"]).rsplit('.').next().unwrap()),
                        "{place}: {error}"
                    );
                    assert!(shop.format == "bru" || place.ends_with("name"), "{place}: {error}");
                    assert_eq!(shop.read(&file), original);
                }
            }
        }
        assert!(texts.len() >= 55, "{}", texts.len());
        for (mut item, reading) in intended.into_iter().zip(shop.bruno_reads("request", &texts, json!({}))) {
            let mut read = as_shown(&reading);
            for item in [&mut item, &mut read] {
                item["request"]["headers"][0]["annotations"].take();
            }
            assert_eq!(read, item);
        }
    }
}
