//! What several sources of an import have to know of HTTP: forms, and headers that repeat.

use crate::bruno::analysis::variables::placeholders;
use crate::text::javascript::encode_form;

/// The media type of a URL-encoded form.
pub(super) const FORM: &str = "application/x-www-form-urlencoded";

/// The name or the value of a form's field as Bruno encodes it, with its `{{variables}}` left whole.
pub(super) fn encode_field(text: &str) -> String {
    encode_around_variables(text, encode_form)
}

/// Applies `encode` to all of `text` but its `{{variables}}`. Braces around anything else than a name are text.
pub(super) fn encode_around_variables(text: &str, encode: impl Fn(&str) -> String) -> String {
    let (mut encoded, mut copied) = (String::new(), 0);
    for name in placeholders(text) {
        if text[name.clone()].chars().all(|c| c.is_ascii_alphanumeric() || "_-.$".contains(c)) {
            encoded += &encode(&text[copied..name.start - 2]);
            copied = name.end + 2;
            encoded += &text[name.start - 2..copied];
        }
    }
    encoded + &encode(&text[copied..])
}

/// What joins the values of several headers of this name into one.
pub(super) fn header_separator(name: &str) -> &'static str {
    if name.eq_ignore_ascii_case("cookie") { "; " } else { ", " }
}
