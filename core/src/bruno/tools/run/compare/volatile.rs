//! Values that are new in every response, and so say nothing by differing: timestamps and UUIDs.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

static UUID: LazyLock<Regex> =
    LazyLock::new(|| compile(r"^[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$"));

/// As in ISO 8601, SQL and HTTP. A date without a time is as often a birthday.
static TIMESTAMP: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"^(?:[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt ][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?",
        r"(?: ?(?:[Zz]|UTC|[+-][0-9]{2}(?::?[0-9]{2})?))?",
        r"|[A-Z][a-z]{2}, [0-9]{1,2} [A-Z][a-z]{2} [0-9]{4} [0-9]{2}:[0-9]{2}:[0-9]{2} (?:GMT|UTC|[+-][0-9]{4}))$",
    ))
});

/// The names under which a number may be a time. Under any other it could be an id or an amount.
static TIME_NAME: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"(?:(?:^|[_-])(?i:at|t|ts|now|when|date|exp|iat|nbf)|[a-z](?:At|Ts|Date)",
        r"|(?i:time|stamp|epoch|created|updated|modified|expires))(?i:[_-]?(?:ms|millis|unix|utc))?$",
    ))
});

/// Whether the member `name` is a UUID on both sides, or a timestamp on both.
pub(super) fn is_volatile(name: &str, before: &Value, after: &Value) -> bool {
    let is_uuid = |value: &Value| value.as_str().is_some_and(|text| UUID.is_match(text));
    let is_timestamp = |value: &Value| match value {
        Value::String(text) if TIMESTAMP.is_match(text) => true,
        Value::String(text) => text.parse().is_ok_and(is_unix_time) && TIME_NAME.is_match(name),
        other => other.as_f64().is_some_and(is_unix_time) && TIME_NAME.is_match(name),
    };
    is_uuid(before) && is_uuid(after) || is_timestamp(before) && is_timestamp(after)
}

/// From 2001 to 2096, in seconds or in thousandths, millionths or billionths of one.
fn is_unix_time(number: f64) -> bool {
    [1.0, 1e3, 1e6, 1e9].iter().any(|unit| (1e9..4e9).contains(&(number / unit)))
}

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a valid literal")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_timestamps_and_uuids_on_both_sides_are_volatile() {
        let (uuid, time) = (json!("0B1e6c1a-7c1d-4e55-9d0a-3f2b6a1c9e10"), json!("2026-01-02T03:04:05.678Z"));
        for (name, before, after, expected) in [
            ("id", &uuid, &json!("00000000-0000-0000-0000-000000000000"), true),
            ("x", &time, &json!("2026-01-02 03:04:06+01:00"), true),
            ("x", &time, &json!("Fri, 02 Jan 2026 03:04:05 GMT"), true),
            ("createdAt", &json!(1_767_000_000), &json!(1_767_000_001), true),
            ("server_time_ms", &json!(1_767_000_000_000_u64), &json!("1767000000001"), true),
            ("id", &json!(1_767_000_000), &json!(1_767_000_001), false),
            ("amounts", &json!(1_767_000_000), &json!(1_767_000_001), false),
            ("responseTime", &json!(12), &json!(13), false),
            ("born", &json!("1990-01-02"), &json!("1990-01-03"), false),
            ("id", &uuid, &time, false),
            ("at", &time, &Value::Null, false),
        ] {
            assert_eq!(is_volatile(name, before, after), expected, "{name}: {before} and {after}");
        }
    }
}
