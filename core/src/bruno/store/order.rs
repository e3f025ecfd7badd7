//! The order in which the CLI runs what is in one folder: its folders, then its requests.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Sorts by `seq`, and by file name where that ties. Those without one come last.
pub(super) fn requests<T>(requests: &mut [T], key: impl Fn(&T) -> (&str, Option<f64>)) {
    requests.sort_by(|a, b| {
        let ((a_name, a_seq), (b_name, b_seq)) = (key(a), key(b));
        let rank = |seq: Option<f64>| seq.filter(|seq| !seq.is_nan()).unwrap_or(f64::INFINITY);
        rank(a_seq).total_cmp(&rank(b_seq)).then_with(|| a_name.cmp(b_name))
    });
}

/// Sorts by directory name, then puts each folder that has a `seq` at that position.
pub(super) fn folders<T>(mut folders: Vec<T>, key: impl Fn(&T) -> (&str, Option<f64>)) -> Vec<T> {
    let position =
        |folder: &T| key(folder).1.filter(|seq| *seq >= 1.0 && seq.fract() == 0.0).map(|seq| seq as usize);
    folders.sort_by_cached_key(|folder| (position(folder), collation_key(key(folder).0)));
    let mut groups: Vec<Vec<T>> = Vec::new();
    for folder in folders {
        let Some(seq) = position(&folder) else {
            groups.push(vec![folder]);
            continue;
        };
        match groups.get_mut(seq - 1) {
            Some(group) if group.first().and_then(position) == Some(seq) => group.push(folder),
            _ => groups.insert(groups.len().min(seq - 1), vec![folder]),
        }
    }
    groups.into_iter().flatten().collect()
}

/// JavaScript's `localeCompare` for ASCII and accented letters: letters decide first, then accents,
/// then case. Other scripts go by code point.
fn collation_key(name: &str) -> (Vec<u32>, Vec<u32>, Vec<bool>) {
    const BEFORE_DIGITS: &str = "\t _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
    let (mut letters, mut accents, mut capitals) = (Vec::new(), Vec::new(), Vec::new());
    for c in name.nfd() {
        if is_combining_mark(c) {
            accents.push(u32::from(c));
            continue;
        }
        let lower = c.to_lowercase().next().unwrap_or(c);
        letters.push(match BEFORE_DIGITS.find(c) {
            Some(rank) => rank as u32,
            None if c.is_alphanumeric() => 0x20_0000 + u32::from(lower),
            None => u32::from(c),
        });
        accents.push(0);
        capitals.push(lower != c);
    }
    (letters, accents, capitals)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(items: &[(&str, Option<f64>)]) -> String {
        items.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn folders_without_seq_are_collated() {
        let unsorted = ["B", "a2", "éb", "A", "ea", "a10", "_x", "a", "f", "1"].map(|name| (name, None));
        assert_eq!(names(&folders(unsorted.to_vec(), |f| *f)), "_x 1 a A a10 a2 B ea éb f");
    }

    #[test]
    fn a_seq_is_a_position_among_folders() {
        let unsorted = [
            ("x", Some(9.0)),
            ("z", Some(2.0)),
            ("c", Some(1.5)),
            ("y", Some(2.0)),
            ("b", None),
            ("A", Some(0.0)),
        ];
        assert_eq!(names(&folders(unsorted.to_vec(), |f| *f)), "A y z b c x");
    }

    #[test]
    fn requests_go_by_seq_then_file_name() {
        let mut all = [("n", None), ("b", Some(2.0)), ("z", Some(1.5)), ("a", Some(2.0)), ("t", Some(10.0))];
        requests(&mut all, |r| *r);
        assert_eq!(names(&all), "z a b t n");
    }
}
