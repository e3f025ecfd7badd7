//! Words for a command line that a person will paste.

/// `word` as one literal argument in this platform's usual shell.
pub(crate) fn quote(word: &str) -> String {
    if cfg!(windows) { Shell::PowerShell } else { Shell::Posix }.quote(word)
}

/// `flag` with its `value`. One that starts with a dash is joined with `=`, or it would be taken for a flag.
pub(crate) fn option(flag: &str, value: &str) -> String {
    format!("{flag}{}{}", if value.starts_with('-') { "=" } else { " " }, quote(value))
}

/// `word` as one literal argument in a POSIX shell.
pub(crate) fn quote_posix(word: &str) -> String {
    Shell::Posix.quote(word)
}

#[derive(Clone, Copy)]
enum Shell {
    Posix,
    PowerShell,
}

impl Shell {
    fn quote(self, word: &str) -> String {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.' | '/');
        // PowerShell takes a bare word that starts with a dash apart at its dots.
        let is_split = matches!(self, Self::PowerShell) && word.starts_with('-');
        if !word.is_empty() && !is_split && word.chars().all(is_plain) {
            return word.to_owned();
        }
        let mut quoted = String::from('\'');
        for c in word.chars() {
            match (self, c) {
                (Self::Posix, '\'') => quoted.push_str(r"'\''"),
                // PowerShell also ends a string at a typographic quote.
                (Self::PowerShell, '\'' | '\u{2018}'..='\u{201b}') => quoted.extend([c, c]),
                _ => quoted.push(c),
            }
        }
        quoted + "'"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_one_literal_word() {
        assert_eq!(Shell::Posix.quote("--root"), "--root");
        assert_eq!(Shell::PowerShell.quote("--"), "'--'");
        assert_eq!(Shell::Posix.quote(""), "''");
        assert_eq!(Shell::Posix.quote("it's $(x)"), r"'it'\''s $(x)'");
        assert_eq!(Shell::PowerShell.quote("it's ’$x"), "'it''s ’’$x'");
    }
}
