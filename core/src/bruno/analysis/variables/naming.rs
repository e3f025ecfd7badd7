//! Choosing the name of a new variable.

/// Whether Bruno's scripts and its editor accept this character in the name of a variable.
pub(crate) fn is_allowed_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.')
}

/// `wanted`, or else the first of `wanted2`, `wanted3` and so on that is not taken.
pub(crate) fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut name, mut number) = (wanted.to_owned(), 1_usize);
    while is_taken(&name) {
        number += 1;
        name = format!("{wanted}{number}");
    }
    name
}
