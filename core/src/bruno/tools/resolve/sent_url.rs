//! What `bru` does to a URL besides filling in its variables.

use std::fmt::Display;

use percent_encoding::{AsciiSet, percent_decode_str, utf8_percent_encode};

use crate::bruno::analysis::fidelity::parses_unfilled;
use crate::bruno::analysis::variables::placeholders;
use crate::bruno::model::url::{Url, halves, placeholders_in};
use crate::text::javascript::{COMPONENT, URL_PATH, URL_QUERY, encode_form};
use crate::text::lines::replace_ranges;

/// The URL as a parser leaves it, with spaces and the like escaped and without its fragment.
pub(super) fn parsed(url: &str) -> String {
    let url = Url::split(url);
    with_query(
        [url.origin(), &encode_around_placeholders(url.path, URL_PATH)].concat(),
        url.query.map(|query| encode_around_placeholders(query, URL_QUERY)),
    )
}

/// The URL with `http://` before it, unless it has a scheme or starts with an unknown value.
pub(super) fn with_scheme(url: String) -> String {
    if url.is_empty() || url.starts_with("{{") || Url::split(&url).has_literal_scheme() {
        return url;
    }
    format!("http://{url}")
}

/// The URL with each `:name` that has a value replaced. As soon as a request has path rows, `bru`
/// also drops the login and the empty segments and parses the URL, so `encodeUrl` then escapes a space twice.
pub(super) fn with_path_values(url: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let url = parsed(url);
    let url = Url::split(&url);
    let mut result = [url.scheme, url.host()].concat();
    for segment in url.path.split('/').filter(|segment| !segment.is_empty()) {
        result.push('/');
        let mut values = Vec::new();
        for name in placeholders_in(segment) {
            if let Some(value) = value_of(&segment[name.clone()]) {
                // The colon before the name goes too.
                values.push((name.start - 1..name.end, value));
            }
        }
        result.push_str(&replace_ranges(segment, values));
    }
    if url.path.ends_with('/') || url.path.is_empty() {
        result.push('/');
    }
    with_query(result, url.query)
}

/// The URL as the `encodeUrl` setting makes it: the path is encoded once, and the query as typed.
pub(super) fn encoded(url: &str) -> String {
    let url = Url::split_without_fragment(url);
    let once = |text: &str| {
        utf8_percent_encode(&percent_decode_str(text).decode_utf8().unwrap_or(text.into()), COMPONENT)
            .to_string()
    };
    let segments: Vec<String> =
        url.path.split('/').map(|segment| around_placeholders(segment, once)).collect();
    let mut pairs = Vec::new();
    for pair in url.pairs().filter(|pair| !pair.is_empty() && !pair.starts_with('=')) {
        let encoded: Vec<String> =
            pair.splitn(2, '=').map(|half| encode_around_placeholders(half, COMPONENT)).collect();
        pairs.push(encoded.join("="));
    }
    with_query(url.origin().to_owned() + &segments.join("/"), url.query.map(|_| pairs.join("&")))
}

/// The URL with an API key in its query, or `None` if `bru` leaves the key out.
///
/// It adds the key before it fills in variables. So it fails on a URL that starts with one, and
/// otherwise escapes the braces of the rest, which are then sent.
pub(super) fn with_api_key(url: &str, key: &str, value: &str) -> Option<String> {
    if key.is_empty() || !parses_unfilled(url) {
        return None;
    }
    let url = Url::split(url);
    let again = |text: &str| encode_form(&percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy());
    let given = url.pairs().filter(|pair| !pair.is_empty()).map(halves);
    let mut pairs: Vec<(String, String)> = given.map(|(name, value)| (again(name), again(value))).collect();
    let key = encode_form(key);
    let place = pairs.iter().position(|(name, _)| *name == key).unwrap_or(pairs.len());
    pairs.retain(|(name, _)| *name != key);
    pairs.insert(place, (key, encode_form(value)));
    let query: Vec<_> = pairs.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let path = match url.has_literal_scheme() {
        true => url.path.replace('{', "%7B").replace('}', "%7D"),
        false => url.path.to_owned(),
    };
    Some(format!("{}{path}?{}", url.origin(), query.join("&")))
}

/// A piece of a finished path or query, with the placeholders escaped that were kept readable until now.
pub(super) fn with_braces_sent(piece: &str, is_in_query: bool, is_encoded: bool) -> String {
    let escaped = match (is_encoded, is_in_query) {
        (true, _) => COMPONENT,
        (false, true) => URL_QUERY,
        (false, false) => URL_PATH,
    };
    let whole = placeholders(piece).map(|inside| inside.start - 2..inside.end + 2);
    replace_ranges(
        piece,
        whole.map(|range| (range.clone(), utf8_percent_encode(&piece[range], escaped).to_string())),
    )
}

fn encode_around_placeholders(text: &str, escaped: &'static AsciiSet) -> String {
    around_placeholders(text, |piece| utf8_percent_encode(piece, escaped).to_string())
}

/// What has no value yet stays readable.
fn around_placeholders(text: &str, encode: impl Fn(&str) -> String) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for inside in placeholders(text) {
        result.push_str(&encode(&text[copied..inside.start - 2]));
        copied = inside.end + 2;
        result.push_str(&text[inside.start - 2..copied]);
    }
    result + &encode(&text[copied..])
}

fn with_query(base: String, query: Option<impl Display>) -> String {
    match query {
        Some(query) => format!("{base}?{query}"),
        None => base,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn path_values_go_in_raw_and_only_into_the_path() {
        let value_of = |name: &str| (name == "id").then(|| "a/b".to_owned());
        assert_eq!(
            with_path_values("http://h:80//x/:id/:other/Items(k=:id)/?q=:id#top", value_of),
            "http://h:80/x/a/b/:other/Items(k=a/b)/?q=:id"
        );
    }

    #[test]
    fn encoding_doubles_escapes_in_the_query_only() {
        assert_eq!(
            encoded("http://h/a b/c%20d/{{$guid}}?q=a%20b+c&&flag&e=x=y"),
            "http://h/a%20b/c%20d/{{$guid}}?q=a%2520b%2Bc&flag&e=x%3Dy"
        );
    }

    #[test]
    fn an_api_key_needs_a_url_that_parses_unfilled() {
        assert_eq!(with_api_key("{{base}}/a", "k", "v"), None);
        assert_eq!(with_api_key("http://h/a?k=1&b=2", "k", "v w").as_deref(), Some("http://h/a?k=v+w&b=2"));
    }
}
