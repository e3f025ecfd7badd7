//! Ordinary names, values and ways of saving a file that one of the formats makes hard.

use serde_json::{Value, json};

use super::requests::{handwritten, stock};
use super::{as_shown, first_loss, text, warns};
use crate::fixture::{Fixture, shops};

/// Creates requests and checks that Bruno reads all of each item from them.
fn assert_stored(shop: &mut Fixture, items: &[Value]) {
    let create = |(number, item): (usize, &Value)| {
        let reply = shop.ok("create_request", json!({"name": number.to_string(), "item": item}));
        text(&reply["relativePath"]).to_owned()
    };
    let files: Vec<String> = items.iter().enumerate().map(create).collect();
    let texts: Vec<String> = files.iter().map(|file| shop.read(file)).collect();
    for ((item, file), reading) in
        items.iter().zip(&files).zip(shop.bruno_reads("request", &texts, json!({})))
    {
        let reading = as_shown(&reading);
        assert_eq!(first_loss(item, &reading), None, "{reading}");
        assert_eq!(shop.item(file), reading);
    }
}

fn rows(pairs: &[(&str, &str)]) -> Value {
    pairs.iter().map(|(name, value)| json!({"name": name, "value": value})).collect()
}

#[test]
fn keys_and_scalars_keep_their_spelling() {
    for mut shop in shops() {
        let keys = rows(&[("unit price", "1"), ("xs:type", "2"), ("a\"b", "3"), ("{{key}}", "4")]);
        let scalars = [
            "007",
            "1.10",
            "1e3",
            "0x1F",
            "TRUE",
            "~",
            "null",
            "{{host}}",
            "[a]",
            "12345678901234567890",
            "a\nb: c",
        ];
        let scalars = rows(&scalars.map(|scalar| ("X-Scalar", scalar)));
        let request = json!({"headers": scalars, "params": keys, "body": {"formUrlEncoded": keys}, "vars": {"req": scalars}});
        assert_stored(&mut shop, &[json!({"tags": ["größe"], "request": request})]);
    }
}

#[test]
fn what_only_yaml_can_hold_is_refused_in_bru() {
    let cases = [
        (json!({"tags": ["back office"]}), "tags[0]"),
        (json!({"tags": ["ok", "v2.0"]}), "tags[1]"),
        (json!({"request": {"headers": rows(&[("A", "one\n'''\ntwo")])}}), "request.headers[0].value"),
        (json!({"request": {"headers": rows(&[("A", " padded")])}}), "request.headers[0].value"),
        (json!({"request": {"headers": rows(&[("~A", "1")])}}), "request.headers[0].name"),
        (
            json!({"request": {"assertions": rows(&[("res.body['a:b']", "eq 1")])}}),
            "request.assertions[0].name",
        ),
    ];
    let (mut bru, mut yml) = (Fixture::new("bru"), Fixture::new("yml"));
    for (item, field) in &cases {
        let error = bru.fails("UNREPRESENTABLE_VALUE", "create_request", json!({"name": "A", "item": item}));
        assert_eq!(error["field"], *field);
    }
    assert_stored(&mut yml, &cases.map(|(item, _)| item));
}

#[test]
fn long_integers_keep_their_digits() {
    for mut shop in shops() {
        let id = 9_007_199_254_740_993_u64;
        let file = shop.create("A", json!({"vars": {"req": {"id": id}}, "body": {"json": {"id": id}}}));
        assert_eq!(shop.read(&file).matches("9007199254740993").count(), 2);
        assert_eq!(shop.item(&file)["request"]["vars"]["req"][0]["value"], "9007199254740993");
        let typed = json!({"request": {"vars": {"req": {"id": {"dataType": "number"}}}}});
        shop.fails("UNREPRESENTABLE_VALUE", "update_request", shop.patching(&file, typed));
    }
}

#[test]
fn a_display_name_is_kept_and_its_file_name_is_portable() {
    let names = [
        ("PUT /orders/:id", "PUT -orders--id"),
        ("Why?", "Why-"),
        ("a\\b", "a-b"),
        ("and so on.", "and so on"),
        ("prn", "prn_"),
        ("con.old", "con_.old"),
        ("注文 & (旧) [2]", "注文 & (旧) [2]"),
    ];
    for mut shop in shops() {
        for (name, stem) in names {
            let file = shop.create(name, json!({}));
            assert_eq!((&file, &shop.item(&file)["name"]), (&shop.file(stem), &json!(name)));
        }
        let file = stock(&shop);
        for name in ["two\nlines", "carriage\rreturn", " "] {
            shop.fails("INVALID_ARGUMENT", "create_request", json!({"name": name, "item": {}}));
            shop.fails("INVALID_ARGUMENT", "create_folder", json!({"name": name}));
            shop.fails("INVALID_ARGUMENT", "update_request", shop.patching(&file, json!({"name": name})));
        }
        assert_eq!(shop.patch(&file, json!({"name": "In/out"}))["relativePath"], file);
    }
}

#[test]
fn names_of_brunos_own_files_are_refused() {
    for mut shop in shops() {
        shop.fails("RESERVED_NAME", "create_folder", json!({"name": "Environments"}));
        shop.ok("create_folder", json!({"parentPath": "Orders", "name": "environments"}));
        for (parent, name) in
            [("Orders", "Folder"), (".", "collection"), (".", "opencollection"), ("environments", "a")]
        {
            shop.fails(
                "RESERVED_NAME",
                "create_request",
                json!({"parentPath": parent, "name": name, "item": {}}),
            );
        }
        shop.fails("RESERVED_NAME", "get_request", json!({"relativePath": shop.file("Orders/folder")}));
    }
}

#[test]
fn a_file_reads_and_changes_alike_however_it_was_saved() {
    for mut shop in shops() {
        let file = stock(&shop);
        let (clean, item) = (handwritten(&shop), shop.item(&file));
        let patch = json!({"request": {"headers": {"X-Till": "north", "X-New": "yes"}}});
        shop.patch(&file, patch.clone());
        let edited = shop.read(&file);
        let mut ways: Vec<fn(&str) -> String> =
            vec![|text| text.replace('\n', "\r\n"), |text| format!("\u{feff}{text}"), |text| {
                text.trim_end().to_owned()
            }];
        if shop.format == "bru" {
            ways.push(|text| text.replace("\n  ", "\n\t"));
        }
        for save in ways {
            shop.write(&file, save(clean));
            let read = shop.ok("get_request", json!({"relativePath": file}));
            assert_eq!(read["item"], item);
            let has_bom = save("").starts_with('\u{feff}');
            assert_eq!(
                warns(&read, "BOM") || warns(&read, "byte order mark"),
                has_bom && shop.format == "bru"
            );
            shop.patch(&file, patch.clone());
            assert_eq!(shop.read(&file).trim_end(), save(&edited).trim_end());
        }
    }
}

#[test]
fn another_encoding_is_named() {
    for mut shop in shops() {
        let file = shop.file("Wide");
        let wide: Vec<u8> =
            format!("\u{feff}{}", handwritten(&shop)).encode_utf16().flat_map(u16::to_le_bytes).collect();
        let latin: Vec<u8> =
            handwritten(&shop).bytes().map(|byte| if byte == b'S' { 0xe9 } else { byte }).collect();
        for (bytes, cause) in [(wide, "UTF-16"), (latin, "Windows-1252")] {
            shop.write(&file, bytes);
            let error = shop.fails("PARSE_ERROR", "get_request", json!({"relativePath": file}));
            assert!(text(&error["message"]).contains(cause), "{error}");
        }
    }
}
