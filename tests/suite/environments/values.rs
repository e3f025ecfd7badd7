//! Awkward names and values, judged by Bruno's own parser.

use brukit_tests::{Sandbox, corpus, tree};
use serde_json::{Map, Value, json};

use super::{Library, assert_mentions, with_keychain, without_keychain};

/// What a release of Bruno's parser makes of environment files, given as format and text.
fn read_by_bruno(sandbox: &Sandbox, package: &str, files: &[(&str, String)]) -> Vec<Value> {
    let files: Vec<_> = files
        .iter()
        .map(|(format, text)| json!({"format": format, "kind": "environment", "text": text}))
        .collect();
    let answers = sandbox.node("filestore.js", &json!({"package": package, "files": files}));
    answers.as_array().unwrap().iter().map(|answer| answer["model"].clone()).collect()
}

fn by_name(model: &Value) -> Map<String, Value> {
    let rows = model["variables"].as_array().into_iter().flatten();
    rows.map(|row| {
        (row["name"].as_str().unwrap_or("").to_owned(), row.get("value").cloned().unwrap_or(json!("")))
    })
    .collect()
}

#[test]
fn bruno_reads_back_exactly_what_was_set() {
    without_keychain(|library| {
        let mut variables = json!({
            "json": "{\n  \"north\": 1\n}", "letter": "Dear reader\nnote: due Friday\n}\nvars:secret [",
            "agent": "007", "version": "1.10", "reference": "{{host}}", "flag": "TRUE", "nothing": "~",
            "comment": "a #b: c", "quotes": "\"a\" 'b'", "bücher": "書", "id": 912_345_678_901_234_567_u64,
        });
        library.ok("create_environment", json!({"name": "made", "variables": variables}));
        library.write("edited", "vars {\n}\n", "name: edited\n");
        library.ok("set_variables", json!({"environment": "edited", "variables": variables}));
        variables["id"] = "912345678901234567".into();
        let files = ["made", "edited"].map(|name| (library.format, library.text(name)));
        for package in ["@usebruno/filestore", "filestore-3.4"] {
            for model in read_by_bruno(&library.sandbox, package, &files) {
                assert_eq!(json!(by_name(&model)), variables, "{package}: {files:?}");
            }
        }
        assert_eq!(json!(by_name(&library.ok("get_environment", json!({"environment": "made"})))), variables);
    });
}

#[test]
fn a_name_with_a_space_or_colon_is_for_yaml_only() {
    without_keychain(|library| {
        for name in ["front desk", "dc:creator"] {
            let arguments = json!({"environment": "dev", "variables": {name: "x"}});
            if library.format == "bru" {
                library.fails("UNREPRESENTABLE_VALUE", "set_variables", arguments);
            } else {
                library.ok("set_variables", arguments);
                assert_eq!(library.variables("dev").last().unwrap()["name"], name);
            }
        }
    });
}

#[test]
fn long_numbers_and_untouched_scalars_keep_their_spelling() {
    without_keychain(|library| {
        library.write(
            "dev",
            "vars {\n  @number\n  id: 912345678901234567\n}\n",
            "name: dev # ours\nvariables:\n  - name: id\n    value: 912345678901234567\n  - name: agent\n    value: 007\n",
        );
        let before = library.text("dev");
        library.ok("set_variables", json!({"environment": "dev", "variables": {"page": "one"}}));
        let added = library.pick("  page: one\n", "  - name: page\n    value: one\n");
        assert_eq!(library.text("dev").replace(added, ""), before);
        assert_mentions(&library.ok("get_environment", json!({"environment": "dev"}))["warnings"], "Line");
        let typed = json!({"big": {"value": "912345678901234567", "dataType": "number"}});
        library.fails(
            "UNREPRESENTABLE_VALUE",
            "set_variables",
            json!({"environment": "dev", "variables": typed}),
        );
    });
}

#[test]
fn a_file_keeps_its_line_ends_and_bom_and_its_color_stays_last() {
    with_keychain(|library, _| {
        let before = [
            "vars {\n  host: x\n}\ncolor: #336699\n",
            "name: dev\ncolor: red\nvariables:\n  - name: host\n    value: x\n",
        ];
        let edit = |library: &mut Library, spell: &dyn Fn(&str) -> String| {
            library.write("dev", &spell(before[0]), &spell(before[1]));
            library.ok("set_variables", json!({"environment": "dev", "variables": {"note": "a\nb"}}));
            library.set_secret("dev", "key");
            library.text("dev")
        };
        let clean = edit(library, &str::to_owned);
        assert!(library.format == "yml" || clean.ends_with("]\ncolor: #336699\n"), "{clean}");
        let model =
            read_by_bruno(&library.sandbox, "filestore-3.4", &[(library.format, clean.clone())]).remove(0);
        assert_eq!(json!(by_name(&model)), json!({"host": "x", "note": "a\nb", "key": ""}));
        let spellings: [fn(&str) -> String; 3] = [
            |text| text.replace('\n', "\r\n"),
            |text| format!("\u{feff}{text}"),
            |text| text.trim_end().to_owned(),
        ];
        for spell in spellings {
            assert_eq!(edit(library, &spell), spell(&clean));
        }
    });
}

#[test]
#[ignore = "needs BRUKIT_CORPUS"]
fn real_environments_read_as_in_bruno_and_an_edit_touches_only_its_lines() {
    let corpus = corpus();
    let files = tree(&corpus);
    without_keychain(|library| {
        let is_environment =
            |path: &str| path.rsplit('/').nth(1) == Some("environments") && path.ends_with(library.format);
        let (paths, texts): (Vec<_>, Vec<_>) = (files.iter().filter(|(path, _)| is_environment(path)))
            .map(|(path, bytes)| (path, (library.format, String::from_utf8(bytes.clone()).unwrap())))
            .unzip();
        assert!(!texts.is_empty());
        let models = read_by_bruno(&library.sandbox, "@usebruno/filestore", &texts);
        for ((path, (_, text)), model) in paths.iter().zip(&texts).zip(models) {
            library.write("dev", text, text);
            if model.is_null() {
                library.fails("PARSE_ERROR", "get_environment", json!({"environment": "dev"}));
                continue;
            }
            assert_eq!(
                by_name(&library.ok("get_environment", json!({"environment": "dev"}))),
                by_name(&model),
                "{path}"
            );
            library.ok("set_variables", json!({"environment": "dev", "variables": {"brukitAdded": "1"}}));
            let edited = library.text("dev");
            let mut lines = edited.lines();
            let mut kept = text.lines().filter(|line| line.trim() != "variables: []");
            assert!(kept.all(|old| lines.any(|new| new == old)), "{path}:\n{edited}");
        }
    });
}
