//! Text from a description or a recording, written so that it stays text. Bruno would fill in any `{{name}}` in it,
//! with a secret if there is one of that name.

/// `{{` in a JSON string, spelled so that the server reads it and Bruno does not.
pub(super) const BRACES_IN_JSON: &str = r"{\u007b";

/// Outside its strings, JSON never has two opening braces in a row.
pub(crate) fn json(text: &str) -> String {
    text.replace("{{", BRACES_IN_JSON).replace(r"\u007b{", r"\u007b\u007b")
}

pub(super) fn xml(text: &str) -> String {
    prose(text).replace("{{", "{&#123;")
}

pub(super) fn text(text: &str) -> String {
    spaced(&prose(text))
}

/// A header, a form or plain text has no escape, so the braces get a space between them.
pub(crate) fn spaced(text: &str) -> String {
    text.replace("{{", "{ {").replace("{{", "{ {")
}

/// The same for a place that holds one line.
pub(super) fn line(given: &str) -> String {
    text(given).replace('\n', " ")
}

/// Docs are never filled in or sent, so they only lose what the files cannot hold.
pub(crate) fn prose(text: &str) -> String {
    let mut text = text.trim().to_owned();
    if text.contains(|c: char| (c.is_control() && c != '\n') || matches!(c, '\u{2028}' | '\u{2029}')) {
        text = text.replace("\r\n", "\n").replace(['\r', '\u{2028}', '\u{2029}'], "\n");
        text.retain(|c| !c.is_control() || matches!(c, '\n' | '\t'));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_run_of_braces_leaves_two_in_a_row() {
        for count in 2..8 {
            let given = format!("{}a}}}}", "{".repeat(count));
            let escaped = json(&serde_json::to_string(&given).unwrap());
            assert_eq!(serde_json::from_str::<String>(&escaped).unwrap(), given);
            for written in [escaped, xml(&given), text(&given), line(&given.replace('{', "{\0"))] {
                assert!(!written.contains("{{"), "{written}");
            }
        }
    }
}
