//! The conversions of JavaScript that decide what Bruno makes of a text.

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

/// What `URLSearchParams` escapes.
pub(crate) const FORM: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'*');
/// What `encodeURIComponent` escapes.
pub(crate) const COMPONENT: &AsciiSet =
    &FORM.remove(b'!').remove(b'~').remove(b'\'').remove(b'(').remove(b')');

/// What `new URL` escapes in a path.
pub(crate) const URL_PATH: &AsciiSet = &URL_ANYWHERE.add(b'`').add(b'{').add(b'}');
/// What `new URL` escapes in a query.
pub(crate) const URL_QUERY: &AsciiSet = &URL_ANYWHERE.add(b'\'');
const URL_ANYWHERE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>');

/// Above this, JavaScript no longer holds every integer.
const LARGEST_EXACT_INTEGER: u64 = 1 << 53;

pub(crate) fn is_space(character: char) -> bool {
    character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}')
}

pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// A name or a value of a form as `URLSearchParams` spells it.
pub(crate) fn encode_form(text: &str) -> String {
    utf8_percent_encode(text, FORM).to_string().replace("%20", "+")
}

/// `text` without its first `units` UTF-16 code units. Half a character is dropped with the rest.
pub(crate) fn skip(text: &str, units: usize) -> &str {
    let mut rest = text.chars();
    let mut skipped = 0;
    while skipped < units {
        skipped += rest.next().map_or(units, char::len_utf16);
    }
    rest.as_str()
}

/// The lines of `text`, ended by CRLF, LF or a lone CR, each with its ending. The last has none.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some(at) = memchr::memchr2(b'\r', b'\n', text.as_bytes()) else { return Some((text, "")) };
        let next = at + if text[at..].starts_with("\r\n") { 2 } else { 1 };
        rest = Some(&text[next..]);
        Some((&text[..at], &text[at..next]))
    })
}

/// `String(value)` for texts and lists of them, and JSON for the rest. Nothing is the empty text.
pub(crate) fn string(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(elements) => elements.iter().map(string).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// [`parse_number`] as JSON, or `None` for NaN. An infinity is null. Unlike JavaScript, this keeps
/// every digit of a decimal 64-bit integer.
pub(crate) fn number(text: &str) -> Option<Value> {
    let text = trim(text);
    let exact = text.parse::<i64>().map(Value::from).or_else(|_| text.parse::<u64>().map(Value::from));
    exact.ok().or_else(|| Some(parse_number(text)).filter(|number| !number.is_nan()).map(float))
}

/// `parseInt(text, 10)`, or `None` for NaN.
pub(crate) fn leading_integer(text: &str) -> Option<Value> {
    let sign = usize::from(text.starts_with(['+', '-']));
    let digits = text.bytes().skip(sign).take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| number(&text[..sign + digits])).flatten()
}

/// A number as JSON from JavaScript has it, where `2.0` is `2`.
pub(crate) fn float(number: f64) -> Value {
    let is_whole = number.fract() == 0.0 && number.abs() <= LARGEST_EXACT_INTEGER as f64;
    if is_whole { (number as i64).into() } else { number.into() }
}

/// The integers that JavaScript may round in a number or in JSON, outside its strings.
pub(crate) fn big_integers(json: &str) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_between_numbers = move |character: char| {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        is_quoted || !(character.is_ascii_alphanumeric() || "+-.".contains(character))
    };
    json.split(is_between_numbers).filter(|word| {
        let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
        !digits.is_empty()
            && digits.bytes().all(|byte| byte.is_ascii_digit())
            && !digits.parse::<u64>().is_ok_and(|integer| integer <= LARGEST_EXACT_INTEGER)
    })
}

pub(super) fn decimal(text: &str) -> Option<f64> {
    // Rust would also take the words `inf` and `nan`.
    let is_digits = text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E'));
    is_digits.then(|| text.parse().ok())?
}

pub(super) fn in_radix(digits: &str, radix: u32) -> Option<f64> {
    let sum = digits
        .chars()
        .try_fold(0.0, |sum: f64, digit| Some(sum * f64::from(radix) + f64::from(digit.to_digit(radix)?)))?;
    // Adding digit by digit rounds more than once, so it only serves beyond 128 bits.
    (!digits.is_empty()).then(|| u128::from_str_radix(digits, radix).map_or(sum, |exact| exact as f64))
}

/// `Number(text)`.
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

/// `String(number)`.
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
        _ => value.as_f64().is_some_and(|number| number.abs() >= LARGEST_EXACT_INTEGER as f64),
    }
}
