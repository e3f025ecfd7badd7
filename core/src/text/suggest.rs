//! Guessing what a mistyped name was meant to be.

/// Up to `most` of `known` that resemble `given`, the closest first. Case, `_` and `-` are ignored.
pub fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>, most: usize) -> Vec<&'a str> {
    let given = fold(given);
    let mut scored: Vec<(f64, &str)> = known
        .into_iter()
        .filter_map(|name| {
            let folded = fold(name);
            let score = strsim::normalized_damerau_levenshtein(&given, &folded);
            let shorter = given.len().min(folded.len());
            let contained = shorter >= 3 && (folded.contains(&given) || given.contains(&folded));
            (score >= 0.5 || contained).then_some((score, name))
        })
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup();
    scored.into_iter().take(most).map(|(_, name)| name).collect()
}

/// The comparison is quadratic, so only the end of a very long name counts.
fn fold(name: &str) -> String {
    let tail = &name[name.ceil_char_boundary(name.len().saturating_sub(160))..];
    tail.chars().filter(|c| !matches!(c, '_' | '-')).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typos_other_spellings_and_parts_are_matched() {
        let known = ["collectionRoot", "relativePath", "expectedRevision", "patch"];
        assert_eq!(nearest("collection_root", known, 1), ["collectionRoot"]);
        assert_eq!(nearest("relatviePath", known, 1), ["relativePath"]);
        assert_eq!(nearest("revision", known, 1), ["expectedRevision"]);
        assert!(nearest("colour", known, 1).is_empty());
    }
}
