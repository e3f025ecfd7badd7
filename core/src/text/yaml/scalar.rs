//! What a plain scalar means.

use std::sync::LazyLock;

use regex::Regex;

use super::Data;
use crate::text::javascript::{decimal, in_radix};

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
    static SEXAGESIMAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?$").expect("the pattern is a valid literal")
    });
    let digits = unsigned.replace('_', "");
    if SEXAGESIMAL.is_match(unsigned) {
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
