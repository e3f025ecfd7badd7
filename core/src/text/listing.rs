//! Naming several things in one sentence.

/// The first `most` of `items` with commas between them, and how many more there are.
pub(crate) fn some_of(mut items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let shown = items.by_ref().take(most).collect::<Vec<_>>().join(", ");
    match items.len() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_left_out_is_counted() {
        assert_eq!(some_of(["a", "b", "c"].map(String::from).into_iter(), 2), "a, b and 1 more");
    }
}
