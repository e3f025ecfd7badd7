//! What a failed check wanted and what it found. For assertions `bru` reports only Chai's sentence,
//! such as `expected 422 to equal 201`, in which long values are cut.

use brukit_ports::bru::Check;
use serde_json::Value;

const CUT: char = '…';

/// Fills in what `check` lacks from its message. An assertion has a `subject`, such as `res.status`,
/// and an `operand`.
pub(crate) fn complete(check: &mut Check, subject: &str, operand: Option<&str>) {
    let Some((found, condition)) = check.message.as_deref().and_then(split) else { return };
    check.expected.get_or_insert_with(|| match (condition.strip_prefix("equal "), operand) {
        (Some(shown), Some(operand)) if shown.contains(CUT) => operand.into(),
        (Some(shown), _) => literal(shown),
        (None, _) => condition.as_str().into(),
    });
    if check.actual.is_none() {
        check.actual = Some(literal(found));
        if found.contains(CUT) {
            check.actual_in_body = subject.strip_prefix("res.body").map(str::to_owned);
        }
    }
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
        for (error, expected) in [
            ("expected +0 to equal 201", json!([201, 0])),
            (
                r"expected 'it\'s up to you' to equal 'Unable to log in'",
                json!(["Unable to log in", "it's up to you"]),
            ),
            ("expected undefined not to be undefined", json!(["not be undefined", "undefined"])),
            ("expected 'A long…' to equal 'A long…'", json!(["A long text", ".rows[0].text"])),
            ("res.body.rows is not a function", json!([null, null])),
        ] {
            let mut check = Check::default();
            check.message = Some(error.to_owned());
            complete(&mut check, "res.body.rows[0].text", Some("A long text"));
            assert_eq!(
                json!([check.expected, check.actual_in_body.map(Value::from).or(check.actual)]),
                expected
            );
        }
    }
}
