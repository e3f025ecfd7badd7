//! What `bru` does to a URL besides filling in its variables.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::bruno::insight::variables::placeholders;
use crate::text::javascript::{COMPONENT, FORM};

/// What a URL parser escapes in a path and in a query.
const PARSED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>');
const PATH: &AsciiSet = &PARSED.add(b'`').add(b'{').add(b'}');
const QUERY: &AsciiSet = &PARSED.add(b'\'');

/// The URL as a parser leaves it, with spaces and the like escaped and without its fragment.
pub(super) fn parsed(url: &str) -> String {
    let (origin, path, query) = split(url.split('#').next().unwrap_or(url));
    [origin, &encode_around_placeholders(path, PATH), &encode_around_placeholders(query, QUERY)].concat()
}

/// The URL with `http://` before it, unless it has a scheme or starts with an unknown value.
pub(super) fn with_scheme(url: String) -> String {
    if url.is_empty() || url.starts_with("{{") || end_of_scheme(&url).is_some() {
        return url;
    }
    format!("http://{url}")
}

/// The URL with each `:name` that has a value replaced. As soon as a request has path rows, `bru`
/// also drops the empty segments and parses the URL, so `encodeUrl` then escapes a space twice.
pub(super) fn with_path_values(url: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let url = parsed(url);
    let (origin, path, query) = split(&url);
    let mut result = origin.to_owned();
    for segment in path.split('/').filter(|segment| !segment.is_empty()) {
        result.push('/');
        match segment.strip_prefix(':') {
            Some(name) => result.push_str(value_of(name).as_deref().unwrap_or(segment)),
            None if is_odata(segment) => result.push_str(&with_odata_values(segment, &value_of)),
            None => result.push_str(segment),
        }
    }
    if path.ends_with('/') || path.is_empty() {
        result.push('/');
    }
    result + query
}

/// The URL as the `encodeUrl` setting makes it: the path is encoded once, and the query as typed.
pub(super) fn encoded(url: &str) -> String {
    let (origin, path, query) = split(url);
    let once = |text: &str| {
        utf8_percent_encode(&percent_decode_str(text).decode_utf8().unwrap_or(text.into()), COMPONENT)
            .to_string()
    };
    let segment = |segment: &str| around_placeholders(segment, once);
    let mut result = origin.to_owned() + &path.split('/').map(segment).collect::<Vec<_>>().join("/");
    if let Some(query) = query.strip_prefix('?') {
        let pair = |pair: &str| {
            pair.splitn(2, '=')
                .map(|half| encode_around_placeholders(half, COMPONENT))
                .collect::<Vec<_>>()
                .join("=")
        };
        let pairs = query.split('&').filter(|pair| !pair.is_empty() && !pair.starts_with('='));
        result = format!("{result}?{}", pairs.map(pair).collect::<Vec<_>>().join("&"));
    }
    result
}

/// The URL with an API key in its query, or `None` if `bru` leaves the key out.
///
/// It adds the key before it fills in variables. So it fails on a URL that starts with one, and
/// otherwise escapes the braces of the rest, which are then sent.
pub(super) fn with_api_key(url: &str, key: &str, value: &str) -> Option<String> {
    let (origin, path, query) = split(url.split('#').next().unwrap_or(url));
    let authority = &origin[end_of_scheme(origin)?..];
    if authority.contains(":{{") {
        return None;
    }
    let form = |text: &str| {
        let words: Vec<_> = text.split(' ').map(|word| utf8_percent_encode(word, FORM).to_string()).collect();
        words.join("+")
    };
    let again = |text: &str| form(&percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy());
    let given = query.trim_start_matches('?').split('&').filter(|pair| !pair.is_empty());
    let mut pairs: Vec<(String, String)> = given
        .map(|pair| pair.split_once('=').unwrap_or((pair, "")))
        .map(|(name, value)| (again(name), again(value)))
        .collect();
    let key = form(key);
    let place = pairs.iter().position(|(name, _)| *name == key).unwrap_or(pairs.len());
    pairs.retain(|(name, _)| *name != key);
    pairs.insert(place, (key, form(value)));
    let query: Vec<_> = pairs.iter().map(|(name, value)| format!("{name}={value}")).collect();
    Some(format!("{origin}{}?{}", path.replace('{', "%7B").replace('}', "%7D"), query.join("&")))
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

/// The origin, the path, and the query with its question mark.
fn split(url: &str) -> (&str, &str, &str) {
    let mark = url.match_indices('?').map(|(at, _)| at).find(|&at| !url[..at].ends_with("{{"));
    let (before, query) = url.split_at(mark.unwrap_or(url.len()));
    let host = end_of_scheme(before).unwrap_or(0);
    let (origin, path) = before.split_at(before[host..].find('/').map_or(before.len(), |slash| host + slash));
    (origin, path, query)
}

fn end_of_scheme(url: &str) -> Option<usize> {
    let (scheme, _) = url.split_once("://")?;
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'));
    is_scheme.then_some(scheme.len() + 3)
}

/// Such as `Items(:id)`.
fn is_odata(segment: &str) -> bool {
    segment.strip_suffix(')').and_then(|open| open.split_once('(')).is_some_and(|(name, inside)| {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-');
        !name.is_empty() && name.chars().all(is_plain) && !inside.contains(')')
    })
}

fn with_odata_values(segment: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = segment.split(':');
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let length = piece.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(piece.len());
        let (name, rest) = piece.split_at(length);
        result.push_str(&value_of(name).unwrap_or_else(|| format!(":{name}")));
        result.push_str(rest);
    }
    result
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
