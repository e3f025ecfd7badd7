//! A URL as the user typed it, with `{{variables}}` in it, taken apart without respelling anything.
//!
//! A real URL parser would refuse or escape the variables, so every part of brukit uses this one.

use std::borrow::Cow;
use std::ops::Range;

/// The parts of a URL. Joined in order, with `?` before the query, they give the same text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Url<'a> {
    /// Everything before the query and the fragment.
    base: &'a str,
    /// With its `://`; empty if there is none.
    pub(crate) scheme: &'a str,
    /// The login, the host and the port.
    pub(crate) authority: &'a str,
    /// Empty, or starting with `/`.
    pub(crate) path: &'a str,
    /// Without its `?`.
    pub(crate) query: Option<&'a str>,
    /// With its `#`; empty if there is none.
    pub(crate) fragment: &'a str,
}

impl<'a> Url<'a> {
    pub(crate) fn split(text: &'a str) -> Self {
        let (rest, fragment) = text.split_at(find_outside_variables(text, '#').unwrap_or(text.len()));
        Self { fragment, ..Self::split_without_fragment(rest) }
    }

    /// Takes `#` as data, as Bruno does when it encodes a URL.
    pub(crate) fn split_without_fragment(text: &'a str) -> Self {
        let (base, query) = match find_outside_variables(text, '?') {
            Some(mark) => (&text[..mark], Some(&text[mark + 1..])),
            None => (text, None),
        };
        let (scheme, rest) = match base.split_once("://") {
            Some((name, _)) if !name.contains('/') => base.split_at(name.len() + "://".len()),
            _ => ("", base),
        };
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        Self { base, scheme, authority, path, query, fragment: "" }
    }

    /// The scheme, the authority and the path.
    pub(crate) fn base(&self) -> &'a str {
        self.base
    }

    /// The scheme and the authority.
    pub(crate) fn origin(&self) -> &'a str {
        &self.base[..self.base.len() - self.path.len()]
    }

    /// Whether it starts with a scheme that is spelled out, which a URL parser needs.
    pub(crate) fn has_literal_scheme(&self) -> bool {
        let name = self.scheme.trim_end_matches("://");
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'))
    }

    /// The port that its scheme implies, if that is one of HTTP's.
    pub(crate) fn http_port(&self) -> Option<u16> {
        match self.scheme.to_ascii_lowercase().as_str() {
            "http://" => Some(80),
            "https://" => Some(443),
            _ => None,
        }
    }

    /// The `user:password` before the host.
    pub(crate) fn login(&self) -> Option<&'a str> {
        Some(self.authority.rsplit_once('@')?.0)
    }

    /// The host with its port, without the login.
    pub(crate) fn host(&self) -> &'a str {
        self.authority.rsplit('@').next().unwrap_or_default()
    }

    /// Where in the URL the password of its login is.
    pub(crate) fn password(&self) -> Option<Range<usize>> {
        let (user, password) = self.login()?.split_once(':')?;
        let start = self.scheme.len() + user.len() + 1;
        Some(start..start + password.len())
    }

    /// The texts between the `&`s of the query.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.query.into_iter().flat_map(|query| query.split('&'))
    }

    /// The names of the path's `:placeholders`, each with its offset in the URL.
    pub(crate) fn placeholders(&self) -> Vec<(usize, &'a str)> {
        let (mut found, mut start) = (Vec::new(), self.origin().len());
        for segment in self.path.split('/') {
            found.extend(
                placeholders_in(segment).into_iter().map(|name| (start + name.start, &segment[name])),
            );
            start += segment.len() + 1;
        }
        found
    }
}

/// Where the names of the placeholders in one segment of a path are, without their colons. A
/// placeholder is a whole segment, or stands in an OData key such as `Items(:id)`.
pub(crate) fn placeholders_in(segment: &str) -> Vec<Range<usize>> {
    let mut names = Vec::new();
    if segment.len() > 1 && segment.starts_with(':') {
        names.push(1..segment.len());
    } else if is_odata(segment) {
        for (colon, _) in segment.match_indices(':') {
            let rest = &segment[colon + 1..];
            let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
            if length > 0 && !rest.starts_with(|c: char| c.is_ascii_digit()) {
                names.push(colon + 1..colon + 1 + length);
            }
        }
    }
    names
}

/// The name before the bracket may be a variable, which `bru` fills in first.
fn is_odata(segment: &str) -> bool {
    let Some((name, key)) = segment.strip_suffix(')').and_then(|open| open.split_once('(')) else {
        return false;
    };
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-' | '{' | '}');
    !name.is_empty() && name.chars().all(is_plain) && !key.contains(')')
}

/// The name and the value of a pair of the query, as spelled.
pub(crate) fn halves(pair: &str) -> (&str, &str) {
    pair.split_once('=').unwrap_or((pair, ""))
}

/// A piece of a URL with its %-escapes decoded.
pub(crate) fn decode(piece: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(piece).decode_utf8_lossy()
}

/// The warning for a query that `encodeUrl` will not let arrive as it is written.
pub(crate) fn double_encoding<'a>(
    pairs: impl Iterator<Item = &'a str>,
    has_path_rows: bool,
) -> Option<&'static str> {
    let mut is_respelled = false;
    for pair in pairs {
        if decode(pair) != pair {
            return Some(
                "settings.encodeUrl is on, so the %-escapes in the query are encoded again (%20 is sent as \
                 %2520). Write the plain characters, or turn it off.",
            );
        }
        is_respelled |= pair.contains(|c: char| !c.is_ascii_graphic() || "\"'<>#".contains(c));
    }
    if !is_respelled || !has_path_rows {
        return None;
    }
    Some(
        "With path params and settings.encodeUrl on, bru encodes spaces, quotes and non-ASCII letters in the \
         query twice, and cuts it at #. Turn encodeUrl off for this request.",
    )
}

fn find_outside_variables(text: &str, wanted: char) -> Option<usize> {
    let mut from = 0;
    loop {
        let found = from + text[from..].find(wanted)?;
        let is_inside =
            text[from..found].rfind("{{").is_some_and(|open| !text[from + open..found].contains("}}"));
        match text[found..].find("}}") {
            Some(close) if is_inside => from = found + close + 2,
            _ => return Some(found),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_are_found_around_variables() {
        let text = "https://me:{{pw}}@h:1/a/{{?Which #}}?q=http://x#top";
        let url = Url::split(text);
        assert_eq!(
            (url.scheme, url.authority, url.path, url.query, url.fragment),
            ("https://", "me:{{pw}}@h:1", "/a/{{?Which #}}", Some("q=http://x"), "#top")
        );
        assert_eq!(&text[url.password().unwrap()], "{{pw}}");
        assert_eq!(Url::split("{{base}}/a?to=http://b").origin(), "{{base}}");
    }

    #[test]
    fn a_colon_in_brackets_is_a_placeholder_only_in_an_odata_key() {
        let names = |text| Vec::from_iter(Url::split(text).placeholders().into_iter().map(|(_, name)| name));
        assert_eq!(names("http://h:80/:a/Items(k=:b,t=1:2)/x:y?q=:c"), ["a", "b"]);
        assert!(names("{{base}}/v2/people/(id:abc)").is_empty());
    }
}
