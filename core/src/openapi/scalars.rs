//! Texts and numbers that are made up to suit a schema.

use serde_json::Value;

use super::pattern;
use super::shape::Shape;
use crate::text::javascript::number_to_json;

/// No longer text is made up, whatever a schema asks for.
const LONGEST: usize = 10_000;

/// A text. `variant` tells apart the elements of a list that must all differ.
pub(super) fn text(shape: &Shape<'_>, variant: usize) -> String {
    let shortest = (shape.at_least("minLength").unwrap_or(0.0) as usize).min(LONGEST);
    let longest = shape.at_most("maxLength").map_or(LONGEST, |most| most as usize).max(shortest);
    let fits = |text: &str| (shortest..=longest).contains(&text.chars().count());
    let suffix = if variant == 0 { String::new() } else { variant.to_string() };
    let usual = of_format(shape.text("format"), variant).unwrap_or_else(|| format!("string{suffix}"));
    let usual = if usual.len() > longest {
        usual.replace("example.com", "a.test").replace("user", "")
    } else {
        usual
    };
    let usual = if fits(&usual) { usual } else { format!("{suffix:x>0$}", longest.min(shortest.max(1))) };
    let pattern = shape.text("pattern");
    if pattern.is_empty() || pattern::matches(pattern, &usual) {
        return usual;
    }
    pattern::text_for(pattern, shortest, longest, variant).unwrap_or(usual)
}

/// Names and addresses are from the ranges that are set aside for documentation.
fn of_format(format: &str, variant: usize) -> Option<String> {
    let number = variant + 1;
    Some(match format {
        "date" => format!("{}-01-01", 2030 + variant),
        "date-time" => format!("{}-01-01T12:00:00Z", 2030 + variant),
        "time" => format!("12:{:02}:00Z", variant % 60),
        "duration" => format!("P{number}D"),
        "email" | "idn-email" => format!("user{number}@example.com"),
        "hostname" | "idn-hostname" => format!("host{number}.example.com"),
        "uri" | "url" | "iri" | "uri-reference" | "iri-reference" | "uri-template" => {
            format!("https://example.com/{number}")
        }
        "ipv4" => format!("192.0.2.{}", number % 256),
        "ipv6" => format!("2001:db8::{number:x}"),
        "uuid" | "guid" => format!("00000000-0000-4000-8000-{number:012}"),
        "byte" | "base64" => "c3RyaW5n".repeat(number),
        "json-pointer" => format!("/{variant}"),
        "int32" | "int64" | "uint64" | "decimal" | "snowflake" => number.to_string(),
        _ => return None,
    })
}

/// A number, which is 1 if that is allowed, since ids and pages start there.
pub(super) fn number(shape: &Shape<'_>, is_whole: bool, variant: usize) -> Value {
    let bound =
        |inclusive: Option<f64>, exclusive: Option<f64>, is_switched: bool| match (inclusive, exclusive) {
            (_, Some(bound)) => Some((bound, true)),
            (bound, None) => Some((bound?, is_switched)),
        };
    let low = bound(
        shape.at_least("minimum"),
        shape.at_least("exclusiveMinimum"),
        shape.get("exclusiveMinimum") == true,
    );
    let high = bound(
        shape.at_most("maximum"),
        shape.at_most("exclusiveMaximum"),
        shape.get("exclusiveMaximum") == true,
    );
    let is_inside = |number: f64| {
        low.is_none_or(|(low, is_open)| number > low || (number == low && !is_open))
            && high.is_none_or(|(high, is_open)| number < high || (number == high && !is_open))
            && (!is_whole || number.fract() == 0.0)
    };
    let multiple = shape.at_least("multipleOf").filter(|step| *step > 0.0);
    let step = multiple.unwrap_or(1.0);
    let (low, high) = (low.map_or(1.0, |(low, _)| low), high.map_or(1.0, |(high, _)| high));
    let upwards =
        |from: f64| (0..variant + 12).map(move |count| ((from / step).ceil() + count as f64) * step);
    let downwards = (0..variant + 12).map(|count| ((high / step).floor() - count as f64) * step);
    let between = if multiple.is_none() { Some(low / 2.0 + high / 2.0) } else { None };
    let candidates = upwards(low.max(1.0)).chain(downwards).chain(between);
    // A product of decimals has noise in its last digits.
    let mut candidates = candidates.map(|number| format!("{number:.10}").parse().unwrap_or(number));
    number_to_json(candidates.by_ref().filter(|number| is_inside(*number)).nth(variant).unwrap_or(low))
}
