//! Finding a word in all notes at once. Their texts lie side by side, because on a large board most
//! of the time for visiting each note goes to waiting for memory.

use std::sync::Arc;

use memchr::memmem::Finder;

use super::{Board, fold};
use crate::sync::lock;

/// The searchable texts of all notes, by position, with a line break after each.
#[derive(Default)]
pub(super) struct SearchText {
    text: String,
    ends: Vec<usize>,
}

impl Board {
    /// For each position, whether that note has all of `words`.
    pub(in crate::bruto) fn has_words<'a>(&self, words: impl Iterator<Item = &'a str>) -> Vec<bool> {
        let mut has_all = vec![true; self.notes.len()];
        for word in words {
            for (has_all, has_word) in has_all.iter_mut().zip(self.has_word(word)) {
                *has_all &= has_word;
            }
        }
        has_all
    }

    /// For each position, whether that note has `word`, or an id that starts with it.
    fn has_word(&self, word: &str) -> Vec<bool> {
        let SearchText { text, ends } = &*self.search_text();
        let (folded, mut found) = (fold(word), vec![false; ends.len()]);
        let (finder, mut from) = (Finder::new(&folded), 0);
        while let Some(offset) = finder.find(&text.as_bytes()[from..]) {
            let position = ends.partition_point(|&end| end <= from + offset);
            let Some(&end) = ends.get(position) else { break };
            (found[position], from) = (true, end);
        }
        for position in self.positions_by_id(word) {
            found[position] = true;
        }
        found
    }

    fn search_text(&self) -> Arc<SearchText> {
        let read = || {
            let mut all = SearchText::default();
            for note in &self.notes {
                note.add_searchable_text(&mut all.text);
                all.ends.push(all.text.len());
            }
            Arc::new(all)
        };
        Arc::clone(lock(&self.search_text).get_or_insert_with(read))
    }

    /// Makes room for the board's next state, which needs a search text of its own.
    pub(super) fn forget_search_text(&self) {
        *lock(&self.search_text) = None;
    }
}
