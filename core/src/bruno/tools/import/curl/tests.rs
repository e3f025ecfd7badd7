use proptest::prelude::*;
use serde_json::{Value, json};

use super::read;
use crate::bruno::analysis::credentials::replace::Credentials;

fn request(command: &str) -> Value {
    read(command).unwrap().items.remove(0)["request"].take()
}

#[test]
fn words_are_quoted_as_in_bash() {
    for (word, text) in [
        (r"'it'\''s $x'", "it's $x"),
        (r#""a \"b\" \$c \d""#, r#"a "b" $c \d"#),
        (r"$'a\n\t\'\\\x41\101\u00e9\ud83d\ude00\xc3\xa9\q'", "a\n\t'\\AAé😀é\\q"),
        (r"a\ b\&c", "a b&c"),
        ("a\\\nb", "ab"),
        (r#""$A-${B_2} 5$ {{$guid}}""#, "{{A}}-{{B_2}} 5$ {{$guid}}"),
    ] {
        assert_eq!(request(&format!("curl h -H Content-Type:a/b --data-raw {word}"))["body"]["text"], text);
    }
}

#[test]
fn spellings_of_one_command_read_the_same() {
    let expected = read("curl -L -X PUT -H 'A: b' -d 'x=1' http://h/p").unwrap();
    for command in [
        "curl -LXPUT -H'A: b' -dx=1 h/p",
        "/usr/bin/curl --location --request=PUT --header='A: b' --data=x=1 --url http://h/p#top",
        "\u{feff}$ curl -LX PUT \\\r\n\t-H 'A: b' \\  \r\n\u{a0} -d x=1 -- http://h/p\r\n",
        "```sh\n# Replace it\ncurl.exe http://h/p -L -X put -H \"A:b\" --data-binary x=1 # done\n```",
    ] {
        assert_eq!(read(command).unwrap(), expected, "{command}");
    }
}

#[test]
fn what_is_left_out_is_named_without_its_value() {
    let reading =
        read("curl -sSk -o out --proxy-user=a:b --compressed --novel -b jar h | jq '.a' > x").unwrap();
    assert_eq!(reading.items[0]["request"]["url"], "http://h");
    let flags = "These flags were left out: -s, -S, -k, -o, --proxy-user, --compressed, --novel, -b.";
    assert_eq!(reading.notes, [flags, "What follows a | or > was left out."]);
}

#[test]
fn several_commands_give_several_requests() {
    let items =
        read("curl h/a ;\ncurl -I h/b | head\ncurl -T f.txt h/ && curl -G -d a=1 h/d?b").unwrap().items;
    let lines: Vec<_> =
        items.iter().map(|it| json!([it["request"]["method"], it["request"]["url"]])).collect();
    let expected = json!([
        ["GET", "http://h/a"],
        ["HEAD", "http://h/b"],
        ["PUT", "http://h/f.txt"],
        ["GET", "http://h/d?b&a=1"]
    ]);
    assert_eq!(Value::from(lines), expected);
}

#[test]
fn a_form_has_rows_only_if_they_encode_to_the_same_bytes() {
    let rows = json!([{"name": "a[0]", "value": "b c"}, {"name": "d", "value": "é&{{E}}"}]);
    assert_eq!(request("curl h -d a%5B0%5D=b+c --data-urlencode \"d=é&$E\"")["body"]["formUrlEncoded"], rows);
    for data in ["a=b%20c", "to=a@b", "flag", "{\"a\":\"b=c\"}", "a=%FF", "a=+b"] {
        assert_eq!(request(&format!("curl h -d '{data}'"))["body"], json!({"mode": "text", "text": data}));
    }
}

#[test]
fn a_browsers_multipart_body_becomes_rows() {
    let spelled = request(
        r#"curl h -H 'content-type: multipart/form-data; boundary=--B' --data-raw $'----B\r\nContent-Disposition: form-data; name="a"\r\n\r\nb;c\r\n----B\r\nContent-Disposition: form-data; name="f"; filename="x.png"\r\nContent-Type: image/png\r\n\r\n\r\n----B--\r\n'"#,
    );
    assert_eq!(spelled, request(r#"curl h -F 'a="b;c"' -F 'f=@"x.png";type=image/png'"#));
    assert_eq!(spelled["body"]["multipartForm"][1]["value"], json!(["x.png"]));
}

#[test]
fn a_login_takes_brunos_mode() {
    for (command, auth) in [
        ("curl http://a%40b:c@h", json!({"mode": "basic", "basic": {"username": "a@b", "password": "c"}})),
        (
            "curl --digest -u a h",
            json!({"mode": "digest", "digest": {"username": "a", "password": "{{password}}"}}),
        ),
        ("curl -u a:b -H 'authorization: Bearer c' h", json!({"mode": "bearer", "bearer": {"token": "c"}})),
        ("curl h/a@b", json!({"mode": "none"})),
    ] {
        assert_eq!(request(command)["auth"], auth, "{command}");
    }
    assert_eq!(request("curl --aws-sigv4 aws:amz:eu:s3 -u a:b h")["auth"]["awsv4"]["service"], "s3");
}

#[test]
fn what_cannot_be_read_is_explained_and_not_quoted() {
    for (command, cause) in [
        (" # hush", "no command"),
        ("wget hush", "does not start with curl"),
        ("curl h\n-H 'A: hush'", "line 2: it does not start"),
        ("curl h \\\n-d 'hush\n\n", "Line 2 of curl cannot be read: a quote is never closed"),
        ("curl h -d \"$(cat hush)\"", "would run another command"),
        ("curl h -d `hush`", "would run another command"),
        ("curl h -d ${A:-hush}", "more than a name"),
        ("curl h -d @- <<hush", "here-document"),
        ("echo hush | curl h -d @-", "input from another command"),
        ("curl h?a=1&b=hush", "& outside quotes"),
        ("curl ^\"hush^\"", "cmd or PowerShell"),
        ("curl h -d ‘hush’", "typographic"),
        (r"curl h -d $'hush\xff'", "not UTF-8"),
        ("curl h --novel hush", "2 words"),
        ("curl h '--a hush'", "no flag"),
        ("curl hush -H", "-H has no value"),
        ("curl -d hush", "no URL"),
        ("curl file:///hush", "not http"),
        ("curl h -F a=b -d hush", "one body"),
        ("curl h -F 'a=<hush'", "from a file"),
    ] {
        let error = read(command).unwrap_err().to_string();
        assert!(error.contains(cause) && !error.contains("hush"), "{command}: {error}");
    }
}

proptest! {
    #[test]
    fn any_text_survives_single_quotes(text in "[^\0\r]+") {
        let command = format!("curl h -H Content-Type:a/b --data-raw '{}'", text.replace('\'', r"'\''"));
        prop_assert_eq!(request(&command)["body"]["text"].take(), text);
    }

    #[test]
    fn no_text_makes_it_panic(text in r#"( -[dFHuGb] | --json |\$'|\{\{|\}\}|token|://|[ -~é\n]){0,24}"#) {
        for command in [format!("curl h{text}"), format!("curl h -d '{text}'"), format!("curl '{text}'")] {
            for mut item in read(&command).into_iter().flat_map(|reading| reading.items) {
                Credentials::default().take_from(&mut item);
                prop_assert!(item["request"]["url"].is_string());
            }
        }
    }
}
