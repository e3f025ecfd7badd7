//! What is left of a secret in a text that was cut with an ellipsis, as assertion messages are.

use std::collections::HashMap;
use std::ops::Range;

use memchr::memmem;

use super::SHORTEST_SECRET;

/// The first bytes of a fragment, counted from the ellipsis outwards.
type Key = [u8; SHORTEST_SECRET];

/// Finds the start of a value just before an ellipsis, and the end of one just after it.
pub(super) struct Fragments {
    values: Vec<Vec<u8>>,
    /// Where each run of a few bytes occurs: in which value, and at which offset. An ellipsis then
    /// costs a lookup, however long the values are. It is built for the first ellipsis.
    places: std::sync::OnceLock<HashMap<Key, Vec<(usize, usize)>>>,
}

impl Fragments {
    pub(super) fn new(values: Vec<Vec<u8>>) -> Self {
        Self { values, places: Default::default() }
    }

    pub(super) fn around_ellipses(&self, text: &[u8]) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for ellipsis in ["…", "..."] {
            for start in memmem::find_iter(text, ellipsis) {
                let end = start + ellipsis.len();
                found.extend(self.start_before(&text[..start]).map(|length| start - length..start));
                found.extend(self.end_after(&text[end..]).map(|length| end..end + length));
            }
        }
        found
    }

    /// The length of the longest start of a value with which `before` ends.
    fn start_before(&self, before: &[u8]) -> Option<usize> {
        let starts = self.occurrences(before.last_chunk()?).map(|(value, at)| &value[..at + SHORTEST_SECRET]);
        starts.filter(|start| before.ends_with(start)).map(<[u8]>::len).max()
    }

    /// The length of the longest end of a value with which `after` starts.
    fn end_after(&self, after: &[u8]) -> Option<usize> {
        let ends = self.occurrences(after.first_chunk()?).map(|(value, at)| &value[at..]);
        ends.filter(|end| after.starts_with(end)).map(<[u8]>::len).max()
    }

    fn occurrences(&self, key: &Key) -> impl Iterator<Item = (&[u8], usize)> {
        let places = self.places.get_or_init(|| {
            let mut places: HashMap<Key, Vec<(usize, usize)>> = HashMap::new();
            for (index, value) in self.values.iter().enumerate() {
                for (at, key) in value.array_windows().enumerate() {
                    places.entry(*key).or_default().push((index, at));
                }
            }
            places
        });
        places.get(key).into_iter().flatten().map(|&(index, at)| (self.values[index].as_slice(), at))
    }
}
