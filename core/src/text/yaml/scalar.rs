//! What a plain scalar means, and JavaScript's conversions between numbers and text.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::Data;

/// The largest whole number below which JavaScript rounds none.
const MAX_EXACT_NUMBER: f64 = 9_007_199_254_740_991.0;

/// The rules that give plain scalars their types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Schema {
    /// YAML 1.2.
    #[default]
    Core,
    /// YAML 1.1, which only a `%YAML 1.1` directive brings back. Its dates stay text, because
    /// JavaScript would spell them in the local time zone.
    Legacy,
}

impl Schema {
    /// The value of a plain scalar, unless it is text.
    pub(super) fn resolve(self, plain: &str) -> Option<Data<'static>> {
        match (self, plain) {
            (_, "" | "~" | "null" | "Null" | "NULL") => Some(Data::Null),
            (_, "true" | "True" | "TRUE")
            | (Self::Legacy, "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON") => {
                Some(Data::Bool(true))
            }
            (_, "false" | "False" | "FALSE")
            | (Self::Legacy, "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF") => {
                Some(Data::Bool(false))
            }
            _ if !plain.starts_with(|first: char| matches!(first, '0'..='9' | '+' | '-' | '.')) => None,
            _ => self.number(plain).map(Data::Number),
        }
    }

    fn number(self, plain: &str) -> Option<f64> {
        let unsigned = plain.strip_prefix(['+', '-']).unwrap_or(plain);
        let sign = if plain.starts_with('-') { -1.0 } else { 1.0 };
        match (self, unsigned) {
            (_, ".inf" | ".Inf" | ".INF") => Some(sign * f64::INFINITY),
            (_, ".nan" | ".NaN" | ".NAN") => Some(f64::NAN),
            (Self::Core, _) => decimal(plain)
                .or_else(|| in_radix(plain.strip_prefix("0x")?, 16))
                .or_else(|| in_radix(plain.strip_prefix("0o")?, 8)),
            (Self::Legacy, _) => legacy_number(unsigned).map(|number| sign * number),
        }
    }
}

fn legacy_number(unsigned: &str) -> Option<f64> {
    static SEXAGESIMAL: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"^[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?$").ok());
    let digits = unsigned.replace('_', "");
    if SEXAGESIMAL.as_ref()?.is_match(unsigned) {
        return digits.split(':').try_fold(0.0, |sum, place| Some(sum * 60.0 + decimal(place)?));
    }
    if unsigned.starts_with(['_', '+', '-']) {
        return None;
    }
    [("0b", 2), ("0x", 16), ("0", 8)]
        .into_iter()
        .find_map(|(prefix, radix)| in_radix(digits.strip_prefix(prefix)?, radix))
        .or_else(|| decimal(&digits))
}

fn decimal(text: &str) -> Option<f64> {
    // Rust would also take the words `inf` and `nan`.
    let is_digits = text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'));
    is_digits.then(|| text.parse().ok())?
}

fn in_radix(digits: &str, radix: u32) -> Option<f64> {
    let sum = digits
        .chars()
        .try_fold(0.0, |sum: f64, digit| Some(sum * f64::from(radix) + f64::from(digit.to_digit(radix)?)))?;
    // Adding digit by digit rounds more than once, so it only serves beyond 128 bits.
    (!digits.is_empty()).then(|| u128::from_str_radix(digits, radix).map_or(sum, |exact| exact as f64))
}

/// JavaScript's `text.trim()`.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}'))
}

/// JavaScript's `Number(text)`.
pub(crate) fn parse_number(text: &str) -> f64 {
    let text = trim(text);
    let number = match (text, text.split_at_checked(2)) {
        ("", _) => Some(0.0),
        ("Infinity" | "+Infinity", _) => Some(f64::INFINITY),
        ("-Infinity", _) => Some(f64::NEG_INFINITY),
        (_, Some(("0x" | "0X", digits))) => in_radix(digits, 16),
        (_, Some(("0o" | "0O", digits))) => in_radix(digits, 8),
        (_, Some(("0b" | "0B", digits))) => in_radix(digits, 2),
        _ => decimal(text),
    };
    number.unwrap_or(f64::NAN)
}

/// JavaScript's `String(number)`.
pub(crate) fn spell_number(number: f64) -> String {
    if number == 0.0 {
        "0".to_owned()
    } else if number.is_infinite() {
        if number > 0.0 { "Infinity" } else { "-Infinity" }.to_owned()
    } else if number.abs() >= 1e21 {
        format!("{number:e}").replace('e', "e+")
    } else if number.abs() < 1e-6 {
        format!("{number:e}")
    } else {
        number.to_string()
    }
}

/// A number after JavaScript has printed it as JSON: whole ones have no fraction, and those that
/// are not finite are null.
pub(crate) fn number_to_json(number: f64) -> Value {
    spell_number(number).parse().map_or(Value::Null, Value::Number)
}

/// Rounds every number in `value` as JavaScript would.
pub(crate) fn round_numbers(value: &mut Value) {
    match value {
        Value::Number(number) => *value = number.as_f64().map_or(Value::Null, number_to_json),
        Value::Array(elements) => elements.iter_mut().for_each(round_numbers),
        Value::Object(members) => members.values_mut().for_each(round_numbers),
        _ => {}
    }
}

/// Whether `value` holds a number so large that JavaScript may not keep its digits.
pub(crate) fn may_be_rounded(value: &Value) -> bool {
    match value {
        Value::Array(elements) => elements.iter().any(may_be_rounded),
        Value::Object(members) => members.values().any(may_be_rounded),
        _ => value.as_f64().is_some_and(|number| number.abs() > MAX_EXACT_NUMBER),
    }
}
