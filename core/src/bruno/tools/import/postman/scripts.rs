//! Scripts, before and after their translation.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Lost;
use crate::bruno::analysis::scripts::{self, Call, Context, is_sandbox_module};
use crate::bruno::model::view::{elements, is_enabled, text};
use crate::bruno::tools::import::tree::spelled;
use crate::ports::bru::TranslatedScript;
use crate::text::lines::{clip, replace_ranges};

/// The converter turns this word into `pm` everywhere, also in a URL, so in strings and comments it travels as
/// the second.
const PROTECTED: (&str, &str) = ("postman", "postman_kept_by_brukit");

/// What only Postman's sandbox has.
const POSTMAN_GLOBALS: [&str; 7] =
    ["pm", "xml2Json", "responseBody", "responseCode", "responseCookies", "responseHeaders", "globals"];

/// What the converter makes of Postman's objects for a URL and a body, which in Bruno are plain values.
const BROKEN: [&str; 7] = [
    "req.getUrl().query",
    "req.getUrl().addQueryParams",
    "req.getUrl().removeQueryParams",
    "req.getBody().raw",
    "req.getBody().update",
    "req.getBody().urlencoded",
    "req.getBody().formdata",
];

/// The converter's `pm.response.text()` puts quotes around a body that is no JSON.
const TEXT_OF_BODY: (&str, &str) = (
    "JSON.stringify(res.getBody())",
    "String(typeof res.getBody() === \"string\" ? res.getBody() : JSON.stringify(res.getBody()))",
);

/// Where `pm.variables` looks, in order.
const GETTERS: [&str; 6] = [
    "getVar",
    "runner.iterationData?.get",
    "getFolderVar",
    "getEnvVar",
    "getCollectionVar",
    "getGlobalEnvVar",
];

const REWRITE: &str = "Rewrite that part for Bruno's script API; search_requests finds it.";

/// One script of an item.
pub(super) struct Script {
    is_test: bool,
    is_enabled: bool,
    /// Its index in the job.
    place: usize,
}

/// The scripts of an item's `event`. `submit` adds a text to the job and gives its index.
pub(super) fn of_events(
    events: &Value,
    lost: &mut Lost<'_>,
    mut submit: impl FnMut(String) -> usize,
) -> Vec<Script> {
    let mut found = Vec::new();
    for event in elements(events) {
        let script = &event["script"];
        let code = match script.get("exec").unwrap_or(script) {
            Value::Array(lines) => lines.iter().map(spelled).collect::<Vec<_>>().join("\n"),
            code => text(code).to_owned(),
        };
        let code = code.replace("\r\n", "\n").replace('\r', "\n");
        let listen = text(&event["listen"]);
        if !script["src"].is_null() || !code.trim().is_empty() && !matches!(listen, "prerequest" | "test") {
            lost.add("It has a script that is kept elsewhere, or runs at another time.", REWRITE);
        } else if !code.trim().is_empty() {
            let place = submit(protected(code.trim()));
            found.push(Script { is_test: listen == "test", is_enabled: is_enabled(event), place });
        }
    }
    found
}

fn protected(code: &str) -> String {
    let script = scripts::Script::without_uses(code);
    let words = code.match_indices(PROTECTED.0).filter(|(at, _)| script.context_at(*at) != Context::Code);
    replace_ranges(code, words.map(|(at, word)| (at..at + word.len(), PROTECTED.1)))
}

/// The code that runs before the request, and that which runs after it. A disabled script is a comment.
pub(super) fn joined(own: &[Script], translated: &[TranslatedScript], lost: &mut Lost<'_>) -> [String; 2] {
    [false, true].map(|is_test| {
        let of_phase = || own.iter().filter(|script| script.is_test == is_test);
        let mut pieces = Vec::new();
        for (script, translation) in of_phase().filter_map(|it| Some((it, translated.get(it.place)?))) {
            let code = mended(&translation.code);
            if !script.is_enabled {
                let lines = code
                    .split(['\n', '\u{2028}', '\u{2029}'])
                    .map(|line| format!("// {line}").trim_end().to_owned());
                pieces
                    .push(format!("// This script was disabled.\n{}", lines.collect::<Vec<_>>().join("\n")));
                continue;
            }
            compare(&code, translation.has_syntax_error, lost);
            // Each had a scope of its own.
            pieces.push(if of_phase().count() > 1 { format!("{{\n{code}\n}}") } else { code });
        }
        pieces.join("\n")
    })
}

fn mended(translated: &str) -> String {
    let code = translated.replace(PROTECTED.1, PROTECTED.0).replace("\r\n", "\n");
    let code = code.trim();
    let (script, mut edits) = (scripts::Script::scan(code), Vec::new());
    for (at, call) in
        code.match_indices(TEXT_OF_BODY.0).filter(|(at, _)| script.context_at(*at) == Context::Code)
    {
        edits.push((at..at + call.len(), TEXT_OF_BODY.1.to_owned()));
    }
    // `pm.variables` looks in every scope, and these two look in one.
    for found in script.uses.iter().filter(|found| matches!(found.context, Context::Code | Context::Template))
    {
        let (Call::Variable(_, literal), Some(start)) = (found.call, found.start.checked_sub("bru.".len()))
        else {
            continue;
        };
        let (call, outcome) = match code.get(start..found.start + "getVar(".len()) {
            Some(call @ "bru.getVar(") => (call, ""),
            Some(call @ "bru.hasVar(") => (call, " !== undefined"),
            _ => continue,
        };
        let lookup = |name: &str| {
            let value = format!("({})", GETTERS.map(|getter| format!("bru.{getter}({name})")).join(" ?? "));
            if outcome.is_empty() { value } else { format!("({value}{outcome})") }
        };
        let end =
            literal.map(|name| name.start + name.text.len() + 1).filter(|end| code[*end..].starts_with(')'));
        edits.push(match end {
            Some(end) => (start..end + 1, lookup(&code[start + call.len()..end])),
            None => (start..start + call.len(), format!("((name) => {})(", lookup("name"))),
        });
    }
    edits.sort_by_key(|(range, _)| range.start);
    edits.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
    replace_ranges(code, edits)
}

/// Lists what a translated script still asks of Postman.
fn compare(code: &str, has_syntax_error: bool, lost: &mut Lost<'_>) {
    if has_syntax_error {
        lost.add("A script has a syntax error, so it was translated only word by word.", "Mend that script.");
    }
    let (script, mut left) = (scripts::Script::scan(code), BTreeSet::new());
    let is_declared =
        |name: &&str| ["const", "let", "var"].iter().any(|it| code.contains(&format!("{it} {name}")));
    let globals: Vec<&str> = POSTMAN_GLOBALS.into_iter().filter(|name| !is_declared(name)).collect();
    for word in script.free_identifiers().filter(|word| globals.contains(&&code[word.clone()])) {
        if script.context_at(word.start) == Context::Code {
            let rest = clip(&code[word.start..], 60);
            left.insert(
                rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').next().unwrap_or_default(),
            );
        }
    }
    left.extend(BROKEN.into_iter().filter(|call| code.contains(call)));
    for name in left {
        lost.add(format!("A script uses {name}, which Bruno does not have."), REWRITE);
    }
    for found in script.uses.iter().filter(|found| found.context == Context::Code) {
        if let Call::Require(Some(module)) = found.call
            && !is_sandbox_module(module.text)
        {
            lost.add(
                format!(
                    "A script needs the module {:?}, which the safe sandbox does not have.",
                    clip(module.text, 60)
                ),
                "Do without it, or run in the developer sandbox with the module installed.",
            );
        }
    }
}
