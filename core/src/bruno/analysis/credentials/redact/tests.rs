use base64::Engine;
use proptest::prelude::*;
use serde_json::json;

use super::*;

fn hiding(secret: &str) -> Redactor {
    let mut hidden = Hidden::default();
    hidden.add_secret(secret);
    Redactor::new(&hidden).unwrap()
}

#[test]
fn every_escaped_spelling_is_masked_and_its_surroundings_stay() {
    let redactor = hiding("a/b+c&d \"e\"\\é😀z");
    for spelling in [
        "a/b+c&d \"e\"\\é😀z",
        r#"a/b+c&d \"e\"\\é😀z"#,
        r#"a/b+c&d \\\"e\\\"\\\\é😀z"#,
        r#"a\/b+c\u0026d \"e\"\\\u00e9\ud83d\ude00z"#,
        r"a/b+c&d%20%22e%22\%C3%A9%F0%9F%98%80z",
        "a%2Fb%2Bc&d%20%22e%22%5C%C3%A9%F0%9F%98%80z",
        "a%2fb%2bc%26d+%22e%22%5c%c3%a9%f0%9f%98%80z",
        "a%252Fb%252Bc%2526d%2520%2522e%2522%255C%25C3%25A9%25F0%259F%2598%2580z",
        r#"a/b+c&d "e"\\é😀z"#,
        "a/b c&amp;d &quot;e&quot;\\é😀z",
        "a&#x2f;b&#43;c&#038;d &#34;e&#34;\\&#233;&#x1F600;z",
        "a/b+c&d \"e\"\\\u{fffd}z",
    ] {
        assert_eq!(redactor.text(&format!("pin={spelling}&next=1")), "pin=********&next=1", "{spelling}");
    }
}

#[test]
fn quotes_at_the_ends_of_a_value_go_with_it() {
    let report = json!([
        "pin=two+words%2B1%26%22q%22",
        "?pin=two%20words%2B1%26%22q%22",
        "{\"pin\":\"two words+1&\\\"q\\\"\"}"
    ]);
    assert_eq!(
        hiding("two words+1&\"q\"").value(&report),
        json!(["pin=********", "?pin=********", "{\"pin\":\"********\"}"])
    );
}

#[test]
fn a_value_of_several_lines_is_found_however_they_are_joined() {
    let redactor = hiding("first-line\r\nsecond-line\n");
    for spelling in
        ["first-linesecond-line", "first-line\\r\\n' +\n    'second-line", "first-line%0Asecond-line"]
    {
        assert_eq!(redactor.text(&format!("<{spelling}>")), "<********>");
    }
}

#[test]
fn base64_is_masked_whatever_the_length_of_the_user_name() {
    for user in ["", "a:", "ab:", "abc:"] {
        let encoded = base64::engine::general_purpose::STANDARD.encode(format!("{user}open?sesame>"));
        let masked = hiding("open?sesame>").text(&format!("Basic {encoded}"));
        assert!(
            masked.ends_with(REDACTED) && masked.len() <= "Basic YWJjO".len() + REDACTED.len(),
            "{masked}"
        );
    }
}

#[test]
fn a_value_that_a_message_cut_is_masked() {
    let redactor = hiding("0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJ");
    assert_eq!(
        redactor.text("expected 'Bearer 0123456789abcdefghijklmnopqrst…' to equal 'x'"),
        "expected 'Bearer ********…' to equal 'x'"
    );
    assert_eq!(redactor.text("...\"CDEFGHIJ, 0123456789\"... is not"), "...\"********, ********\"... is not");
    assert_eq!(hiding("before-hash#after").text("/?key=before-hash"), "/?key=********");
}

#[test]
fn a_value_that_comes_back_in_parts_or_parsed_is_masked() {
    assert_eq!(
        hiding("FirstHalf&SecondHalf").value(&json!({"a": "FirstHalf", "SecondHalf": ""})),
        json!({"a": REDACTED, REDACTED: ""})
    );
    let account = json!({"kind": "rsa", "keys": ["long-enough"]});
    assert_eq!(hiding(&account.to_string()).value(&account), json!({"kind": "rsa", "keys": [REDACTED]}));
    for rounded in [json!(9.876543210987654e19), json!("98765432109876540000")] {
        assert_eq!(hiding("98765432109876543210").value(&rounded), REDACTED);
    }
}

#[test]
fn a_short_value_is_masked_only_where_it_stands_alone() {
    let mut hidden = Hidden::default();
    hidden.add_secret("id");
    hidden.add_secret("1");
    hidden.add_setting("12");
    hidden.add_setting("test");
    let given = json!({"id": 1, "n": 12, "url": "http://127.0.0.1/latest?a=1&b=%22id%22", "valid": true});
    assert_eq!(
        Redactor::new(&hidden).unwrap().value(&given),
        json!({"id": REDACTED, "n": 12, "url": "http://127.0.0.1/latest?a=********&b=%22********%22", "valid": true})
    );
}

#[test]
fn names_decide_which_variables_and_headers_are_hidden() {
    let mut hidden = Hidden::default();
    hidden.add_variable("userId", &json!("user-number-one"), false);
    hidden.add_variable("login", &json!({"accessToken": "nested-value", "city": "Lisbon"}), false);
    hidden.add_header("Set-Cookie", &json!(["sid=cookie-value; Path=/long/enough"]));
    hidden.add_header("Authorization", &json!("Bearer header-value"));
    hidden.add_header("Accept", &json!("application/json"));
    assert_eq!(
        Redactor::new(&hidden).unwrap().text(
            "user-number-one nested-value Lisbon cookie-value /long/enough header-value application/json"
        ),
        "user-number-one ******** Lisbon ******** /long/enough ******** application/json"
    );
}

proptest! {
    #[test]
    fn a_secret_never_survives_among_other_text(secret in "[a-c%\\\\u0-9é\"… ]{3,9}x", around in "[a-c%\\\\ud80-9&;.é…]{0,12}") {
        let masked = hiding(&secret).text(&format!("{around}{secret}{around}"));
        prop_assert!(!masked.contains(&secret));
    }
}
