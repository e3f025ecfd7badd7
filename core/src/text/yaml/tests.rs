use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::{Document, Style, edit, print};

fn read(text: &str) -> Value {
    Document::parse(text).unwrap().root().to_json()
}

fn fault(text: &str) -> (usize, String) {
    let error = Document::parse(text).err().unwrap();
    (error.line, error.reason)
}

/// Checks that `before` becomes exactly `after` when it is asked to hold the value of `after`, also
/// with Windows line endings and a BOM.
#[track_caller]
fn assert_edit(before: &str, after: &str) {
    let wanted = read(after);
    assert_eq!(edit(before, &wanted, Style::default()).unwrap(), after);
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(edit(&windows(before), &wanted, Style::default()).unwrap(), windows(after));
}

#[track_caller]
fn assert_edit_and_back(one: &str, other: &str) {
    assert_edit(one, other);
    assert_edit(other, one);
}

#[test]
fn plain_scalars_convert_to_text_as_in_javascript() {
    let unchanged = ["no", "on", "2024-01-02", "12:30", "1_000", "0b11", "-0x1F", "inf", "1e", "."];
    let converted = [
        ("010", "10"),
        ("0o10", "8"),
        ("0x1F", "31"),
        ("+1", "1"),
        ("1.10", "1.1"),
        ("1e3", "1000"),
        ("1e21", "1e+21"),
        ("0.0000001", "1e-7"),
        ("-0", "0"),
        ("-.inf", "-Infinity"),
        ("912345678901234567", "912345678901234600"),
        ("TRUE", "true"),
        ("Null", ""),
        ("{{x}}", "[object Object]"),
        ("[a, ~, [1, 2]]", "a,,1,2"),
        ("!!str 007", "007"),
        ("!!int '007'", "7"),
        ("!custom 007", "007"),
    ];
    for (spelling, text) in unchanged.map(|text| (text, text)).into_iter().chain(converted) {
        let source = format!("key: {spelling}");
        assert_eq!(Document::parse(&source).unwrap().root().get("key").to_text(), text, "{spelling}");
    }
}

#[test]
fn a_directive_brings_back_the_old_types_and_merging() {
    let text = "%YAML 1.1\n---\nbase: &base {a: 1}\nlist: [no, 010, 1_000, 1:30]\nrow: {<<: *base}\n";
    assert_eq!(read(text)["list"], json!([false, 8, 1000, 90]));
    assert_eq!(Document::parse(text).unwrap().root().get("row").get("a").as_number(), Some(1.0));
    assert_edit("%YAML 1.1\n---\na: b\n", "%YAML 1.1\n---\na: \"no\"\n");
}

#[test]
fn a_carriage_return_that_ends_the_file_stays_as_it_is() {
    assert_edit("a: 1\nb: t\r", "a: 1\nb: t\r");
    assert_edit("a: 1\nb: t\r", "a: 2\nb: t\r");
}

#[test]
fn a_second_bom_stays_part_of_the_first_key() {
    let text = "\u{feff}\u{feff}a: 1\nb: 2\n";
    let style = Style { spaced_keys: &[], quotes_all_text: false };
    assert_eq!(edit(text, &json!({"\u{feff}a": 1, "b": 3}), style), Ok(text.replace('2', "3")));
}

#[test]
fn control_characters_are_content() {
    assert_eq!(
        read("a: \"x\u{7f}\"\nb: \u{feff}y\u{1}\nc: p\rq\n"),
        json!({"a": "x\u{7f}", "b": "\u{feff}y\u{1}", "c": "p\rq"})
    );
    assert_edit("a: \"\u{7f}\u{9f}\"\nb: 1\n", "a: \"\u{7f}\u{9f}\"\nb: 2\n");
}

#[test]
fn what_javascript_refuses_is_refused_with_its_line() {
    let many: String = (0..20).map(|number| format!("k{number}: x\n")).collect();
    assert_eq!(fault("a: 1\nb: 2\n'a': 3\n"), (3, "a mapping repeats the key".to_owned()));
    assert_eq!(fault(&format!("{many}k7: y\n")).0, 21);
    assert_eq!(fault("a: 1\n---\nb: 2\n").0, 2);
    assert_eq!(fault("a:\n\tb: 1\n").0, 2);
    assert_eq!(fault("a: 1\n\t\nb: 2\n").0, 2);
    assert_eq!(read("a: 1\n\t\n"), json!({"a": 1}));
    assert!(fault("a: {{host}}/books\n").1.contains("needs quotes"));
}

#[test]
fn what_happened_to_a_file_is_named_in_place_of_its_symptom() {
    for (text, line, words) in [
        ("a: 1\n<<<<<<< HEAD\nb: 2\n=======\nb: 3\n>>>>>>> other\n", 2, "merge conflict"),
        ("a: 1\rb: 2\r", 1, "CR alone"),
        ("a:\n  b:\u{a0}1\n  c: 2\n", 2, "no-break space"),
    ] {
        let (found, reason) = fault(text);
        assert!(found == line && reason.contains(words), "{text:?}: line {found}, {reason}");
    }
}

#[test]
fn aliases_and_nesting_are_bounded() {
    let levels = (1..40).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1));
    let levels: String = levels.collect();
    for seed in ["x", "[]"] {
        assert!(fault(&format!("a0: &a0 {seed}\n{levels}")).1.contains("aliases repeat"));
    }
    let chain: String = (1..200).map(|level| format!("a{level}: &a{level} [*a{}]\n", level - 1)).collect();
    assert!(fault(&format!("a0: &a0 []\n{chain}")).1.contains("nested"));
    assert!(fault("a: &a [*a]\n").1.contains("inside the node"));
    for opening in ["[", "{a: ", "- "] {
        assert!(Document::parse(&opening.repeat(100_000)).is_err());
    }
}

#[test]
fn a_scalar_keeps_its_quotes_its_comment_and_its_neighbours() {
    assert_edit_and_back("a: 007\nb:   'x' # why\nc: 1.10\n", "a: 007\nb:   'it''s' # why\nc: 1.10\n");
    assert_edit_and_back("a: \"x\"\nb:\n  y", "a: \"z\"\nb:\n  w");
    assert_edit("a: # why\nb: \"\"\nc: !!str 1\n", "a: x # why\nb: y\nc: 2\n");
}

#[test]
fn text_that_could_be_taken_for_something_else_is_quoted() {
    let value = json!({"k": ["007", "1e3", "true", "~", "", "{{x}}", "a: b", "a #b", " a", "\"a\"", "a\r\nb", "no", "a:b"]});
    let quoted = r#""007" "1e3" "true" "~" "" "{{x}}" "a: b" "a #b" " a" '"a"' "a\r\nb" no a:b"#;
    assert_eq!(print(&value, Style::default()).replace("\n  - ", " "), format!("k: {quoted}\n"));
}

#[test]
fn text_of_several_lines_is_a_block_scalar() {
    assert_edit_and_back("a: x # why\n\nb: 1\n", "a: |- # why\n  x\n\n  y\n\nb: 1\n");
    assert_edit_and_back("a: |\n     x\n     y\n\n# b\nb: 1\n", "a: |5-\n      x\n     z\n\n# b\nb: 1\n");
    assert_edit_and_back("a:\n  - x\nb: 1\n", "a:\n  - |+\n    x\n\nb: 1\n");
}

#[test]
fn a_block_scalar_never_swallows_what_follows() {
    assert_edit("a: x\n    # deep\nb: 1\n", "a: \"x\\ny\"\n    # deep\nb: 1\n");
    assert_edit("a: x\n\nb: 1\n", "a: \"x\\n\\n\"\n\nb: 1\n");
    assert_edit("a: |+\n  x\nb: 1\n\nc: 2\n", "a: \"x\\n\"\n\nc: 2\n");
}

#[test]
fn rows_come_and_go_as_whole_lines() {
    let two = "rows:\n  # first\n  - name: a\n    # value: old\n\n  - name: b\nend: 1\n";
    assert_edit_and_back(two, &two.replace("old\n", "old\n  - name: c\n    value: d\n"));
    assert_edit_and_back(two, &two.replace("rows:\n", "rows:\n  - name: c\n"));
    assert_edit_and_back("rows:\n- a\n- b", "rows:\n- a\n- b\n- c");
    assert_edit("rows: [] # none\n", "rows: # none\n  - a\n");
    assert_edit_and_back("rows:\nend: 1\n", "rows:\n  - a: 1\nend: 1\n");
}

#[test]
fn the_key_beside_a_dash_can_come_and_go() {
    assert_edit_and_back("- name: a # why\n  value: b\n", "- secret: true\n  name: a # why\n  value: b\n");
    assert_edit_and_back("- - a\n  - b\n", "- - b\n");
}

#[test]
fn moved_rows_take_their_comments_and_spelling_along() {
    assert_edit_and_back(
        "rows:\n  # one\n  - name: a\n    value: 007\n  # two\n  - name: 'b' # b\n    value: x\n",
        "rows:\n  # two\n  - name: 'b' # b\n    value: y\n  # one\n  - name: a\n    value: 007\n",
    );
}

#[test]
fn new_lines_are_indented_like_the_old_ones() {
    let wide = "a:\n    b:\n    -   c: 1\n";
    assert_edit_and_back(wide, &format!("{wide}d:\n    e:\n    -   f: 1\n        g: 2\n"));
}

#[test]
fn flow_collections_stay_in_flow() {
    assert_edit_and_back("a: [ x, 'y' ] # c\n", "a: [ x, 'y', \"p,q\" ] # c\n");
    assert_edit_and_back("a: { b: 007, c: x }\n", "a: { b: 007, d: [1], c: y }\n");
    assert_edit("a: [\n  x, # one\n  y,\n  z\n  ]\n", "a: [\n  x, # one\n  z\n  ]\n");
    assert_edit("a: {b, c: }\n", "a: {b: 1, c: 2 }\n");
}

#[test]
fn aliases_keep_their_value_when_the_anchor_changes() {
    assert_edit("a: &x 1\nb: *x\nc: 1\n", "a: &x 1\nb: *x\nc: 2\n");
    assert_edit("a: &x 1\nb: *x\n", "a: &x 2\nb: 1\n");
    assert_edit("a: &x\n  k: 1\nb: *x # same\n", "a: &x\n  k: 1\n  l: 2\nb: # same\n  k: 1\n");
    assert_edit("a: &x [1]\nb: *x\n", "b:\n  - 1\n");
    assert_edit("a: &x 1\nb: *x\n", "a: &x 1\nb: 2\n");
}

#[test]
fn a_layout_that_cannot_be_edited_is_refused() {
    let refusal = edit("? |\n  a\n? b\n", &json!({"a\n": 1, "b": null}), Style::default()).unwrap_err();
    assert!(refusal.reason.contains("`? ` key"));
}

/// Pieces that mean something in YAML, in any order.
pub(crate) fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = [
        "a",
        "é",
        "😀",
        "007",
        "1.10",
        "true",
        "~",
        " ",
        "  ",
        "\n",
        "\n\n",
        "\n  ",
        "\r\n",
        "\r",
        "\t",
        ":",
        ": ",
        "- ",
        "-",
        "? ",
        "#",
        " #",
        "{{x}}",
        "{",
        "}",
        "[",
        "]",
        ",",
        "\"",
        "'",
        "\\",
        "|",
        "|+",
        ">",
        "&a ",
        "*a",
        "!",
        "!!str ",
        "%",
        "@",
        "---",
        "...",
        "\u{7f}",
        "\u{85}",
        "\u{a0}",
        "\u{feff}",
        "\u{2028}",
        "\0",
        "k: ",
        "\nk:\n  - ",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..7).prop_map(|pieces| pieces.concat())
}

/// The same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn mapping() -> impl Strategy<Value = Value> {
    let key = || prop_oneof![4 => "[a-d]", 1 => awkward_text()];
    let members = move |values| prop::collection::vec((key(), values), 0..4).prop_map(Value::from_iter);
    let scalar = prop_oneof![4 => awkward_text().prop_map(Value::from), 1 => (0..3).prop_map(Value::from), 1 => Just(Value::Null)];
    let value = scalar.prop_recursive(3, 12, 3, move |inner| {
        prop_oneof![prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from), members(inner)]
    });
    members(value.boxed())
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_text_is_refused_or_can_be_edited_without_a_panic(
        pieces in prop::collection::vec(awkward_text(), 1..4),
        wanted in mapping(),
    ) {
        for text in [pieces.concat(), format!("a: {}", pieces.join("\nb:\n  - "))] {
            if let Ok(edited) = edit(&text, &wanted, Style::default()) {
                prop_assert_eq!(read(&edited), wanted.clone());
            }
        }
    }

    #[test]
    fn any_value_is_printed_and_edited_into_any_other(before in mapping(), after in mapping()) {
        let text = print(&before, Style::default());
        prop_assert_eq!(read(&text), before.clone());
        prop_assert_eq!(edit(&text, &before, Style::default()), Ok(text.clone()));
        for text in [text.replace('\n', "\r\n"), format!("{before:#}"), text] {
            prop_assert_eq!(edit(&text, &after, Style::default()).map(|edited| read(&edited)), Ok(after.clone()));
        }
    }
}
