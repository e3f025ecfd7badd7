//! What a failed check wanted and what it found. For assertions `bru` reports only Chai's sentence,
//! such as `expected 422 to equal 201`, in which long values are cut.

use serde_json::Value;

use crate::bruno::insight::variables::{follow, text};

const CUT: char = '…';

/// The expected and the actual value of a `check` in the report, not yet redacted.
pub(super) fn sides(check: &Value, response: &Value) -> (Option<Value>, Option<Value>) {
    let worded = check["error"].as_str().and_then(split);
    let expected = worded.as_ref().map(|(_, condition)| match condition.strip_prefix("equal ") {
        Some(shown) if shown.contains(CUT) && check["rhsOperand"].is_string() => check["rhsOperand"].clone(),
        Some(shown) => literal(shown),
        None => condition.as_str().into(),
    });
    let in_full = || follow(&response["data"], text(&check["lhsExpr"]).strip_prefix("res.body")?).cloned();
    let actual = worded
        .map(|(shown, _)| shown.contains(CUT).then(in_full).flatten().unwrap_or_else(|| literal(shown)));
    (check.get("expected").cloned().or(expected), check.get("actual").cloned().or(actual))
}

/// The value and the condition. Both may hold the word `to`, but the value only between quotes.
fn split(message: &str) -> Option<(&str, String)> {
    let (_, sentence) = message.split_once("expected ")?;
    let (mut is_quoted, mut is_escaped) = (false, false);
    let (at, _) = sentence.char_indices().find(|&(at, character)| {
        is_quoted ^= character == '\'' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        !is_quoted && sentence[at..].starts_with(" to ")
    })?;
    let (value, condition) = (&sentence[..at], &sentence[at + " to ".len()..]);
    Some(
        value
            .strip_suffix(" not")
            .map_or((value, condition.to_owned()), |value| (value, format!("not {condition}"))),
    )
}

fn literal(shown: &str) -> Value {
    match shown.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(quoted) => quoted.replace("\\'", "'").into(),
        // Chai signs a zero.
        None => serde_json::from_str(shown.trim_start_matches('+')).unwrap_or_else(|_| shown.into()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn both_sides_are_read_from_the_sentence_and_completed_where_it_cuts_them() {
        let response = json!({"data": {"rows": [{"text": "A long text that was found"}]}});
        for (error, expected) in [
            ("expected +0 to equal 201", json!([201, 0])),
            (
                r"expected 'it\'s up to you' to equal 'Unable to log in'",
                json!(["Unable to log in", "it's up to you"]),
            ),
            ("expected undefined not to be undefined", json!(["not be undefined", "undefined"])),
            ("expected 'A long…' to equal 'A long…'", json!(["A long text", "A long text that was found"])),
            ("res.body.rows is not a function", json!([null, null])),
        ] {
            let check =
                json!({"error": error, "lhsExpr": "res.body.rows[0].text", "rhsOperand": "A long text"});
            assert_eq!(json!(sides(&check, &response)), expected);
        }
    }
}
