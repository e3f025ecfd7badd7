//! The `.env` file, read as the `dotenv` package reads it.

use crate::text::encoding::BOM;

/// The names and values, in order; of two with one name the later counts. Lines that are no
/// assignment are passed over, and `$NAME` is not expanded.
pub(crate) fn parse(text: &str) -> Vec<(String, String)> {
    let text = text.trim_start_matches(BOM).replace("\r\n", "\n").replace('\r', "\n");
    let mut entries = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        if let Some((name, after_name)) = assignment(rest) {
            let (value, after_value) = quoted(after_name).unwrap_or_else(|| bare(after_name));
            entries.push((name.to_owned(), unquote(value)));
            rest = after_value;
        }
        rest = rest.split_once('\n').map_or("", |(_, next)| next.trim_start());
    }
    entries
}

/// The name that a line assigns to, and what follows the `=` or `:`.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let named = |line: &'_ str| {
        let length = line.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '.' | '-'))?;
        let rest = &line[length..];
        let after_colon = || rest.strip_prefix(':').filter(|value| value.starts_with(char::is_whitespace));
        let value = rest.trim_start().strip_prefix('=').or_else(after_colon)?;
        (length > 0).then_some((length, line.len() - value.len()))
    };
    let exported = line.strip_prefix("export").filter(|rest| rest.starts_with(char::is_whitespace));
    exported.map(str::trim_start).into_iter().chain([line]).find_map(|line| {
        let (name_end, value_start) = named(line)?;
        Some((&line[..name_end], &line[value_start..]))
    })
}

/// A value in quotes, which may span lines, if only a comment follows it.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\'' | '`'))?;
    let mut found = None;
    for (at, _) in text.match_indices(quote).skip(1) {
        let (value, rest) = text.split_at(at + 1);
        if matches!(rest.trim_start_matches([' ', '\t']).chars().next(), None | Some('\n' | '#')) {
            found = Some((value, rest));
        }
        if !text[..at].ends_with('\\') {
            break;
        }
    }
    found
}

fn bare(text: &str) -> (&str, &str) {
    let (value, rest) = text.split_at(text.find(['#', '\n']).unwrap_or(text.len()));
    (value.trim(), rest)
}

fn unquote(value: &str) -> String {
    let inside =
        ['"', '\'', '`'].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    let inside = inside.unwrap_or(value);
    if value.starts_with('"') { inside.replace("\\n", "\n").replace("\\r", "\r") } else { inside.to_owned() }
}

#[cfg(test)]
mod tests {
    #[test]
    fn quotes_comments_and_line_ends_are_read_as_dotenv_reads_them() {
        let text = "\u{feff}A=1\r\n# B=2\r\nexport C = two words # note\nD=\"x#\\ny\" # note\nE='a\nb'\nF=\nG: $A\n\
                    not a line\nexport=5\nH=\"a\" b\nI=`q\"`";
        let expected = [
            ("A", "1"),
            ("C", "two words"),
            ("D", "x#\ny"),
            ("E", "a\nb"),
            ("F", ""),
            ("G", "$A"),
            ("export", "5"),
            ("H", "\"a\" b"),
            ("I", "q\""),
        ];
        assert_eq!(super::parse(text), expected.map(|(name, value)| (name.to_owned(), value.to_owned())));
    }
}
