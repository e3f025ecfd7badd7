//! The ways in which a value is respelled on its way through a request and back.
//!
//! Programs escape different characters, and escape what is already escaped, so the spellings
//! cannot all be listed. [`fold`] undoes them instead, in the value and in the text alike.

use std::collections::BTreeSet;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use percent_encoding::utf8_percent_encode;
use serde_json::Value;

use crate::text::javascript::{COMPONENT, FORM, URL_QUERY};

/// The value itself and its usual escaped forms.
pub(super) fn escaped(value: &str) -> BTreeSet<String> {
    let json = |text: &str| {
        let quoted = Value::from(text).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    };
    let mut forms = BTreeSet::from([value.to_owned(), json(value), json(&json(value))]);
    for set in [FORM, COMPONENT, URL_QUERY] {
        let encoded = utf8_percent_encode(value, set).to_string();
        forms.extend([encoded.replace("%20", "+"), encoded]);
    }
    forms
}

/// The characters of Base64 that depend on the value alone, for each place at which it can start.
pub(super) fn base64(value: &str) -> BTreeSet<String> {
    let mut forms = BTreeSet::new();
    for lead in 0..3_usize {
        let bytes = [&[0; 2][..lead], value.as_bytes()].concat();
        let own = (lead * 8).div_ceil(6)..bytes.len() * 8 / 6;
        if own.len() >= 4 {
            forms.extend(
                [STANDARD_NO_PAD, URL_SAFE_NO_PAD]
                    .map(|engine| engine.encode(&bytes)[own.clone()].to_owned()),
            );
        }
    }
    forms
}

/// The value itself and what becomes of it in a header, where UTF-8 and Latin-1 get mixed up.
pub(super) fn misread(value: &str) -> BTreeSet<String> {
    let latin: Vec<u8> = value.chars().filter_map(|c| u8::try_from(c).ok()).collect();
    BTreeSet::from([
        value.to_owned(),
        value.bytes().map(char::from).collect(),
        latin.iter().copied().map(char::from).collect(),
        String::from_utf8_lossy(&latin).into_owned(),
    ])
}

/// What [`fold`] leaves of a text.
pub(super) fn folded(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    fold(text, |byte, _| bytes.push(byte));
    bytes
}

/// Decodes percent, HTML and backslash escapes, and drops what encoders add or swap: white space,
/// `+`, `=`, quotes and backslashes. Each remaining byte goes to `keep` with its place in `text`.
pub(super) fn fold(text: &str, mut keep: impl FnMut(u8, Range<usize>)) {
    let bytes = text.as_bytes();
    let mut offer = |byte: u8, source| {
        if !byte.is_ascii_control() && !b" +=\"'`\\".contains(&byte) {
            keep(byte, source);
        }
    };
    let (mut at, mut escape_start) = (0, None);
    while let Some((byte, mut next)) = decoded(bytes, at) {
        match (escape_start.take(), byte) {
            (start, b'\\') => escape_start = start.or(Some(at)),
            (Some(_), b'n' | b'r' | b't' | b'b' | b'f') => {}
            (Some(start), b'u') if let Some((character, end)) = unicode_escape(bytes, next) => {
                character.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| offer(byte, start..end));
                next = end;
            }
            (start, b'&') if let Some((character, length)) = entity(&bytes[next..]) => {
                next += length;
                character
                    .encode_utf8(&mut [0; 4])
                    .bytes()
                    .for_each(|byte| offer(byte, start.unwrap_or(at)..next));
            }
            (start, _) => offer(byte, start.unwrap_or(at)..next),
        }
        at = next;
    }
}

/// The byte that is spelled from `at` on, and where its spelling ends.
fn decoded(bytes: &[u8], at: usize) -> Option<(u8, usize)> {
    let (mut byte, mut next) = (*bytes.get(at)?, at + 1);
    loop {
        let inner = match byte {
            b'%' => hex(bytes, next, 2).and_then(|code| Some((u8::try_from(code).ok()?, 2))),
            b'&' => {
                entity(&bytes[next..]).filter(|(it, _)| it.is_ascii()).map(|(it, length)| (it as u8, length))
            }
            _ => None,
        };
        let Some((inner, length)) = inner else { return Some((byte, next)) };
        (byte, next) = (inner, next + length);
    }
}

/// The character of the HTML escape that `rest` has after its `&`, and the length of that.
fn entity(rest: &[u8]) -> Option<(char, usize)> {
    let end = rest.iter().take(10).position(|&byte| byte == b';')?;
    let character = match std::str::from_utf8(&rest[..end]).ok()? {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        name => {
            let number = name.strip_prefix('#')?;
            let code = number
                .strip_prefix(['x', 'X'])
                .map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16));
            char::from_u32(code.ok()?)?
        }
    };
    Some((character, end + 1))
}

/// The character whose four digits start at `at`, together with a second escape if it needs two.
fn unicode_escape(bytes: &[u8], at: usize) -> Option<(char, usize)> {
    let first = hex(bytes, at, 4)?;
    if let Some(character) = char::from_u32(first.into()) {
        return Some((character, at + 4));
    }
    let digits = at + 4 + bytes[at + 4..].iter().take_while(|&&byte| byte == b'\\').count() + 1;
    let character = char::decode_utf16([first, hex(bytes, digits, 4)?]).next()?.ok()?;
    Some((character, digits + 4))
}

fn hex(bytes: &[u8], at: usize, digits: usize) -> Option<u16> {
    let add = |sum: u16, &digit: &u8| Some(sum << 4 | u16::try_from(char::from(digit).to_digit(16)?).ok()?);
    bytes.get(at..at + digits)?.iter().try_fold(0, add)
}
