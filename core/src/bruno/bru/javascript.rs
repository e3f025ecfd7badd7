//! The conversions of JavaScript that decide what Bruno makes of a text.

use serde_json::Value;

/// Above this, JavaScript no longer holds every integer.
const LARGEST_EXACT_INTEGER: u64 = 1 << 53;

pub(super) fn is_space(character: char) -> bool {
    character == '\u{feff}' || (character.is_whitespace() && character != '\u{85}')
}

pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// `text` without its first `units` UTF-16 code units. Half a character is dropped with the rest.
pub(super) fn skip(text: &str, units: usize) -> &str {
    let mut rest = text.chars();
    let mut skipped = 0;
    while skipped < units {
        skipped += rest.next().map_or(units, char::len_utf16);
    }
    rest.as_str()
}

/// The lines of `text`, ended by CRLF, LF or a lone CR, each with its ending. The last has none.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (&str, &str)> {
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
pub(super) fn string(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(elements) => elements.iter().map(string).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// `Number(text)`, or `None` for NaN. An infinity is null, as in JSON. Unlike JavaScript, this
/// keeps every digit of a 64-bit integer.
pub(super) fn number(text: &str) -> Option<Value> {
    let text = trim(text);
    if text.is_empty() {
        return Some(0.into());
    }
    if let Ok(integer) =
        text.parse::<i64>().map(Value::from).or_else(|_| text.parse::<u64>().map(Value::from))
    {
        return Some(integer);
    }
    let radix = match text.get(..2) {
        Some("0x" | "0X") => 16,
        Some("0o" | "0O") => 8,
        Some("0b" | "0B") => 2,
        _ if text.strip_prefix(['+', '-']).unwrap_or(text) == "Infinity" => return Some(Value::Null),
        _ if text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)) => {
            return text.parse().ok().map(float);
        }
        _ => return None,
    };
    let add = |sum: f64, digit: char| Some(sum * f64::from(radix) + f64::from(digit.to_digit(radix)?));
    let rounded = text[2..].chars().try_fold(0.0, add).filter(|_| text.len() > 2)?;
    Some(u64::from_str_radix(&text[2..], radix).map_or_else(|_| float(rounded), Value::from))
}

/// `parseInt(text, 10)`, or `None` for NaN.
pub(super) fn leading_integer(text: &str) -> Option<Value> {
    let sign = usize::from(text.starts_with(['+', '-']));
    let digits = text.bytes().skip(sign).take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| number(&text[..sign + digits])).flatten()
}

/// A number as JSON from JavaScript has it, where `2.0` is `2`.
pub(super) fn float(number: f64) -> Value {
    let is_whole = number.fract() == 0.0 && number.abs() <= LARGEST_EXACT_INTEGER as f64;
    if is_whole { (number as i64).into() } else { number.into() }
}

/// The integers that JavaScript may round in a number or in JSON, outside its strings.
pub(super) fn big_integers(json: &str) -> impl Iterator<Item = &str> {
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
