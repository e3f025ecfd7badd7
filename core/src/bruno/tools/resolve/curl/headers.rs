//! The headers of a curl command.

use super::body::Options;
use super::word::Word;
use super::{Draft, unsendable};
use crate::Result;
use crate::bruno::analysis::fidelity::is_dropped_from_header;
use crate::bruno::model::view::is_in_token;
use crate::bruno::tools::resolve::sent::FilledHeader;
use crate::text::lines::clip;

/// What `bru` accepts unless a header says otherwise. A server may choose its answer by it.
const ACCEPT: &str = "Accept: application/json, text/plain, */*";

/// Adds `headers`, and makes those that curl adds by itself agree with `bru`'s.
pub(super) fn add(draft: &mut Draft<'_>, headers: &[FilledHeader<'_>], body: &Options) -> Result<()> {
    for header in headers.iter().filter(|header| !header.name.is_empty()) {
        add_one(draft, header)?;
    }
    let item = draft.sent.item;
    let has = |name: &str| headers.iter().any(|header| header.is(name));
    let is_omitted = |name: &str| item.omitted_headers().any(|omitted| omitted.eq_ignore_ascii_case(name));
    if !has("Accept") && !is_omitted("Accept") {
        draft.option("-H", ACCEPT);
    }
    // A name with only a colon takes curl's own header away.
    for name in ["Accept", "User-Agent", "Host"] {
        if !has(name) && is_omitted(name) {
            draft.option("-H", Word::text(name).and(":"));
        }
    }
    if !has("Content-Type") && body.iter().any(|(flag, _)| flag.starts_with("--data")) {
        draft.option("-H", "Content-Type:");
    }
    if has("Accept-Encoding") {
        draft.flag("--compressed");
    }
    Ok(())
}

fn add_one(draft: &mut Draft<'_>, header: &FilledHeader<'_>) -> Result<()> {
    let shown = clip(&header.name, 80);
    let name = draft.variables.word(header.name.trim());
    // This also keeps curl from reading the file that a leading `@` would name.
    if !name.with_each_variable("").chars().all(is_in_token) {
        return Err(unsendable(format_args!("{shown:?} is no valid name for a header")));
    }
    let value = draft.variables.word(header.value.trim_matches([' ', '\t', '\r', '\n']));
    let value = value.map_text(|text| text.replace(is_dropped_from_header, ""));
    let text = value.with_each_variable("x");
    if !text.is_ascii() {
        draft.warnings.push(format!("curl sends the header {shown:?} in UTF-8, and bru in Latin-1."));
    }
    // A name with a semicolon is how curl is told to send an empty header.
    draft.option("-H", if text.trim().is_empty() { name.and(";") } else { name.and(": ").and(value) });
    Ok(())
}
