//! The URL of a curl command.

use super::word::Word;
use super::{Draft, unsendable};
use crate::Result;
use crate::bruno::model::url::{Url, decode};
use crate::bruno::tools::resolve::sent_url::with_braces_sent;
use crate::text::listing::some_of;

/// Adds the URL that `bru` would request.
pub(super) fn add(draft: &mut Draft<'_>, text: &str) -> Result<()> {
    let url = Url::split(text);
    if text.is_empty() {
        return Err(unsendable("it has no URL"));
    }
    // curl would also read a local file, or speak another protocol.
    let is_http = ["http://", "https://"].iter().any(|scheme| url.scheme.eq_ignore_ascii_case(scheme));
    if url.has_literal_scheme() && !is_http {
        return Err(unsendable("its URL starts with neither http:// nor https://"));
    }
    let is_encoded = draft.sent.item.encodes_url();
    let origin = draft.variables.word(url.origin());
    let mut rest = draft.variables.word(url.path).map_text(|text| with_braces_sent(text, false, is_encoded));
    // The shell cannot encode a value. curl can, in a pair that it appends, and then all later ones follow it.
    let mut appended = Vec::new();
    for (index, pair) in url.pairs().enumerate() {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        let value = draft.variables.word(value);
        let sent = |text: &str| with_braces_sent(text, true, is_encoded);
        if is_encoded && value.as_text().is_none() {
            let value = value.map_text(|text| decode(text).into_owned());
            appended.push(draft.variables.word(name).map_text(sent).and("=").and(value));
        } else if appended.is_empty() {
            rest =
                rest.and(if index == 0 { "?" } else { "&" }).and(draft.variables.word(pair).map_text(sent));
        } else {
            appended.push(Word::text("+").and(draft.variables.word(pair).map_text(sent)));
        }
    }
    let unencoded: Vec<String> = rest.variable_names().map(|name| format!("${name}")).collect();
    if !unencoded.is_empty() {
        draft.warnings.push(format!(
            "The value of {} goes into the URL as it is, so %-escape what a URL cannot hold, such as a space.",
            some_of(unencoded.into_iter(), 5)
        ));
    }

    let whole = origin.and(rest);
    if whole.as_text().is_none_or(|text| text.contains(['[', ']', '{', '}'])) {
        draft.flag("--globoff");
    }
    if is_http {
        draft.arguments.push(whole.to_string());
    } else {
        // It starts with a variable, whose value must not be taken for a flag.
        draft.option("--url", whole);
    }
    for pair in appended {
        draft.option("--url-query", pair);
    }
    Ok(())
}
