//! Any text, written so that it stays text in XML and in HTML.

use std::fmt::{self, Display, Write};

/// The content of an element.
pub(super) struct Text<'a>(pub(super) &'a str);

/// The value of an attribute, between double quotes.
pub(super) struct Attribute<'a>(pub(super) &'a str);

impl Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| escape(character, out))
    }
}

impl Display for Attribute<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            // A parser would turn these into spaces.
            '\n' | '\t' | '\r' => write!(out, "&#{};", u32::from(character)),
            other => escape(other, out),
        })
    }
}

/// XML 1.0 has no way to write most control characters, and those that change the direction of writing
/// make a text read as another. Both are spelled as in JSON.
fn escape(character: char, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    match character {
        '&' => out.write_str("&amp;"),
        '<' => out.write_str("&lt;"),
        '>' => out.write_str("&gt;"),
        '"' => out.write_str("&quot;"),
        '\n' | '\t' | '\r' => out.write_char(character),
        '\0'..' '
        | '\u{7f}'..='\u{9f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{fffe}'
        | '\u{ffff}' => {
            write!(out, "\\u{:04x}", u32::from(character))
        }
        other => out.write_char(other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_control_characters_stay_text() {
        let hostile = "]]></a>\"&\0\u{1b}\u{202e}\u{ffff}\né";
        let escaped = r"]]&gt;&lt;/a&gt;&quot;&amp;\u0000\u001b\u202e\uffff";
        assert_eq!(Text(hostile).to_string(), format!("{escaped}\né"));
        assert_eq!(Attribute(hostile).to_string(), format!("{escaped}&#10;é"));
    }
}
