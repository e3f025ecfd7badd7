use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Value, json};

use super::{EditError, Editor, Tree, edit, read};

#[track_caller]
fn check(before: &str, change: impl FnOnce(&mut Value), after: &str) {
    let mut value = read(before).unwrap();
    change(&mut value);
    assert_eq!(edit(before, &value).unwrap(), after);
}

#[test]
fn what_javascript_writes_is_read_and_kept() {
    let text = "\u{feff}{\"cut\\ud83d\":\"a\\ud83d\\u00e9\\ud83d\\ude00\\/\",\"n\":[12345678901234567890123,1.10,-0,1e999],\"k\":1,\"k\":2}";
    let value = read(text).unwrap();
    assert_eq!(value["cut\u{fffd}"], "a\u{fffd}é😀/");
    assert_eq!(value["k"], 2);
    check(text, |_| {}, text);
    check(text, |value| value["k"] = json!(3), &text.replace("\"k\":2", "\"k\":3"));
}

#[test]
fn a_removed_key_takes_its_repeats_along() {
    assert_eq!(edit(r#"{"k": 1, "a": 0, "k": 2}"#, &json!({"a": 0})).unwrap(), r#"{"a": 0}"#);
}

#[test]
fn equal_numbers_keep_their_spelling_and_close_integers_are_told_apart() {
    assert_eq!(edit("[1.0, 1e2]", &json!([1, 100])).unwrap(), "[1.0, 1e2]");
    assert_eq!(
        edit("[912345678901234567]", &json!([912345678901234568_u64])).unwrap(),
        "[912345678901234568]"
    );
}

#[test]
fn new_parts_follow_the_style_around_them() {
    let add = |value: &mut Value| value["b"] = json!({"c": [1, 2]});
    check("{\"a\":1}", add, "{\"a\":1,\"b\":{\"c\":[1,2]}}");
    check("{ \"a\": 1 }", add, "{ \"a\": 1, \"b\": {\"c\": [1, 2]} }");
    check(
        "{\r\n\t\"a\": 1\r\n}",
        add,
        "{\r\n\t\"a\": 1,\r\n\t\"b\": {\r\n\t\t\"c\": [\r\n\t\t\t1,\r\n\t\t\t2\r\n\t\t]\r\n\t}\r\n}",
    );
    check("{}\n", |value| value["a"] = json!([]), "{\n  \"a\": []\n}\n");
    check("{\n  \"a\": [1, 2]\n}", |value| value["a"] = json!([0, 1, 3, 2]), "{\n  \"a\": [0, 1, 3, 2]\n}");
}

#[test]
fn the_neighbours_of_a_removed_element_keep_their_bytes() {
    let text = r#"[{"a":1.0}, {"b":2.0}, {"c":3.0}]"#;
    let without = |index: usize| move |value: &mut Value| drop(value.as_array_mut().unwrap().remove(index));
    check(text, without(0), r#"[{"b":2.0}, {"c":3.0}]"#);
    check(text, without(1), r#"[{"a":1.0}, {"c":3.0}]"#);
    check(text, without(2), r#"[{"a":1.0}, {"b":2.0}]"#);
}

#[test]
fn an_edited_string_keeps_its_escapes() {
    let tree = Tree::parse(r#"["\u00e9\ud83d\ude00 año\/ old \ud83d"]"#).unwrap();
    let string = tree.root().items().next().unwrap();
    let text = string.as_str().unwrap();
    let old = text.find("old").unwrap();
    let mut editor = Editor::new(&tree);
    editor.replace_in_string(
        string,
        &[(old..old + 3, "new".into()), (text.len()..text.len(), "\n\"more\"".into())],
    );
    assert_eq!(editor.finish().unwrap().text(), r#"["\u00e9\ud83d\ude00 año\/ new \ud83d\n\"more\""]"#);
}

#[test]
fn changes_that_overlap_are_refused() {
    let tree = Tree::parse(r#"{"a": [1]}"#).unwrap();
    let mut editor = Editor::new(&tree);
    editor.set(tree.root(), "a", &json!([2]));
    editor.remove(tree.root(), "a");
    assert_eq!(editor.finish().unwrap_err(), EditError::Unverified);
}

#[test]
fn broken_text_is_explained_with_its_line() {
    for (text, reason, line) in [
        ("", "empty", 1),
        ("\u{feff} \n", "empty", 2),
        ("{\n\"a\": \"b", "cut short", 2),
        ("{\n<<<<<<< HEAD\n", "merge conflict", 2),
        ("{\n// why\n}", "comments", 2),
        ("[1,\n]", "comma must not", 2),
        ("[\"C:\\Users\"]", "backslash", 1),
        ("[01]", "expected a comma", 1),
        ("{} {}", "end of the file", 1),
        (&"[".repeat(100_000), "nested", 1),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.reason.contains(reason), "{reason}: {error}");
        assert_eq!(error.line, line, "{reason}");
    }
}

/// Few keys and scalars, so that two values have much in common.
fn values() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (0..3).prop_map(Value::from),
        (-1e9..1e9).prop_map(Value::from),
        prop::collection::vec(any::<char>(), 0..12).prop_map(|text| String::from_iter(text).into()),
    ];
    scalar.prop_recursive(4, 40, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Value::from),
            prop::collection::vec(("[a-d\"]", inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

/// An object with lists, whose elements are mostly objects.
fn records() -> impl Strategy<Value = Value> {
    let record = prop::collection::vec(("[a-c]", values()), 0..3).prop_map(Value::from_iter);
    let list = prop::collection::vec(prop_oneof![4 => record, 1 => values()], 0..4).prop_map(Value::from);
    prop::collection::vec(("[a-b]", list), 0..3).prop_map(Value::from_iter)
}

fn spell(value: &Value, style: usize) -> String {
    let pretty = |indent: &str| {
        let formatter = PrettyFormatter::with_indent(indent.as_bytes());
        let mut serializer = serde_json::Serializer::with_formatter(Vec::new(), formatter);
        value.serialize(&mut serializer).unwrap();
        String::from_utf8(serializer.into_inner()).unwrap()
    };
    match style {
        0 => value.to_string(),
        1 => pretty("  ") + "\n",
        _ => format!("\u{feff}{}", pretty("\t").replace('\n', "\r\n")),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_edit_reads_back_elsewhere(before in values(), after in values(), style in 0..3_usize) {
        let edited = edit(&spell(&before, style), &after).unwrap();
        prop_assert_eq!(serde_json::from_str::<Value>(edited.trim_start_matches('\u{feff}')).unwrap(), after);
    }

    #[test]
    fn an_edit_is_spelled_as_the_files_own_writer_would(before in values(), after in values(), style in 0..3_usize) {
        let text = spell(&json!({"first": 1, "value": before}), style);
        let edited = edit(&text, &json!({"first": 1, "value": after})).unwrap();
        prop_assert_eq!(spell(&read(&edited).unwrap(), style), edited);
    }

    #[test]
    fn an_outline_is_read_and_edited_as_a_whole_tree_is(
        [before, after] in [records(), records()],
        style in 0..3_usize,
    ) {
        let text = spell(&before, style);
        let outline = Tree::outline(text.clone(), None).unwrap();
        let mut editor = Editor::new(&outline);
        editor.assign(outline.root(), &after);
        let edited = editor.finish().unwrap();
        prop_assert_eq!(edited.text(), edit(&text, &after).unwrap());
        prop_assert!(outline.root().equals(&before) && edited.root().equals(&after));
    }

    #[test]
    fn known_records_hide_no_damage(
        value in records(),
        place in any::<prop::sample::Index>(),
        damage in "[\\[\\]{}\",:\\\\ 0.x\n-]?",
    ) {
        let earlier = Tree::outline(value.to_string(), None).unwrap();
        let mut text: Vec<String> = value.to_string().chars().map(String::from).collect();
        let place = place.index(text.len());
        text[place] = damage;
        let outline = Tree::outline(text.concat(), Some(&earlier));
        prop_assert_eq!(outline.map(|tree| tree.root().to_value()), read(&text.concat()));
    }

    #[test]
    fn damaged_text_is_judged_as_serde_judges_it(
        value in values(),
        place in any::<prop::sample::Index>(),
        damage in "[\\[\\]{}\",:\\\\ 0.x\n-]?",
    ) {
        let mut text: Vec<String> = value.to_string().chars().map(String::from).collect();
        let place = place.index(text.len());
        text[place] = damage;
        let text = text.concat();
        prop_assert_eq!(read(&text).is_ok(), serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok());
    }
}
