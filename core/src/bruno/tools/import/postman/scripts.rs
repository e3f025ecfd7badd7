//! An item's events as scripts for the converter, and their translations as Bruno's two scripts.

use serde_json::Value;

use super::Lost;
use crate::bruno::analysis::scripts::{self, Call, Context, is_sandbox_module};
use crate::bruno::model::view::{elements, is_enabled, text};
use crate::bruno::tools::import::tree::spelled;
use crate::ports::bru::TranslatedScript;

const REWRITE: &str =
    "Rewrite that part for Bruno's script API. Scripts share values only through variables.";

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
            let place = submit(code.trim().to_owned());
            found.push(Script { is_test: listen == "test", is_enabled: is_enabled(event), place });
        }
    }
    found
}

/// The code that runs before the request, and that which runs after it. A disabled script is a comment.
pub(super) fn joined(own: &[Script], translated: &[TranslatedScript], lost: &mut Lost<'_>) -> [String; 2] {
    [false, true].map(|is_test| {
        let of_phase = || own.iter().filter(|script| script.is_test == is_test);
        let mut pieces = Vec::new();
        for (script, translation) in of_phase().filter_map(|it| Some((it, translated.get(it.place)?))) {
            let code = translation.code.replace("\r\n", "\n").trim().to_owned();
            if !script.is_enabled {
                let lines = code
                    .split(['\n', '\u{2028}', '\u{2029}'])
                    .map(|line| format!("// {line}").trim_end().to_owned());
                pieces
                    .push(format!("// This script was disabled.\n{}", lines.collect::<Vec<_>>().join("\n")));
                continue;
            }
            compare(translation, lost);
            // Each had a scope of its own.
            pieces.push(if of_phase().count() > 1 { format!("{{\n{code}\n}}") } else { code });
        }
        pieces.join("\n")
    })
}

/// Lists what a translated script still asks of Postman.
fn compare(translation: &TranslatedScript, lost: &mut Lost<'_>) {
    if translation.has_syntax_error {
        lost.add("A script has a syntax error, so it was translated only word by word.", "Mend that script.");
    }
    for name in &translation.unsupported {
        lost.add(format!("A script uses {name}, which Bruno does not have."), REWRITE);
    }
    let script = scripts::Script::scan(&translation.code);
    for found in script.uses.iter().filter(|found| found.context == Context::Code) {
        if let Call::Require(Some(module)) = found.call
            && !is_sandbox_module(module.text)
        {
            lost.add(
                format!("A script needs the module {:?}, which the safe sandbox does not have.", module.text),
                "Do without it, or run in the developer sandbox with the module installed.",
            );
        }
    }
}
