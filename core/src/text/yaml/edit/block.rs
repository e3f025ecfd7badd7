//! Changing lists and mappings that are written one child below the other.

use std::ops::Range;

use serde_json::{Map, Value};

use super::{Editor, Plan};
use crate::text::lines::start_of_line;
use crate::text::yaml::emit::Place;
use crate::text::yaml::{pairing, scan};

impl Editor<'_> {
    pub(super) fn change_block_map(&mut self, map: usize, wanted: &Map<String, Value>) {
        let pairs: Vec<_> = self.document.pairs(map).collect();
        let plan = Plan::for_map(self, &pairs, wanted);
        let column = self.column_of(map);
        let spaced_keys = if map == 0 { self.emitter.style.spaced_keys } else { &[] };
        let emitter = self.emitter;
        let spell = |added: &[(&str, &Value)], is_first: bool| -> String {
            let entries = added.iter().enumerate().map(|(position, (key, value))| {
                let is_spaced = spaced_keys.contains(key) && !(is_first && position == 0);
                [if is_spaced { emitter.ending } else { "" }, &emitter.entry(key, value, column)].concat()
            });
            entries.collect()
        };
        self.on_own_lines(map, |editor| {
            let slots = &editor.document.slots;
            editor.insert(start_of_line(editor.text, slots[map].span.start), spell(&plan.added[0], true));
            for (position, &(key, value)) in pairs.iter().enumerate() {
                let mut lines = editor.lines(slots[key].lead, value);
                if let Some(wanted) = plan.kept[position] {
                    editor.change(value, wanted, Some(Place::Key(column)));
                    let added = spell(&plan.added[position + 1], false);
                    editor.insert(editor.past_inner_comments(lines.end, column), added);
                    continue;
                }
                let name = editor.document.root().at(key).to_name();
                let previous_end = position.checked_sub(1).map(|previous| slots[pairs[previous].1].span.end);
                if spaced_keys.contains(&name.as_ref())
                    && let Some((blank, "")) = scan::previous_line(editor.text, lines.start)
                    && previous_end.is_some_and(|end| end < blank)
                {
                    lines.start = blank;
                }
                editor.disturb(key);
                editor.remove(value, lines);
            }
        });
    }

    pub(super) fn change_block_list(&mut self, list: usize, wanted: &[Value]) {
        let elements: Vec<_> = self.document.children(list).collect();
        let old: Vec<_> = elements.iter().map(|&element| self.value(element)).collect();
        let sources = pairing::pair(&old, wanted);
        if !sources.iter().flatten().is_sorted() {
            return self.on_own_lines(list, |editor| editor.reorder(list, &elements, &sources, wanted));
        }
        let plan =
            Plan::new(old.len(), sources.iter().zip(wanted).map(|(source, value)| (*source, "", value)));
        let column = self.column_of(list);
        let emitter = self.emitter;
        let spell = |added: &[(&str, &Value)]| {
            added.iter().map(|(_, value)| emitter.element(value, column)).collect()
        };
        self.on_own_lines(list, |editor| {
            let slots = &editor.document.slots;
            editor.insert(editor.start_with_comments(list, slots[list].span.start), spell(&plan.added[0]));
            for (position, &element) in elements.iter().enumerate() {
                let lines = editor.lines(slots[element].lead, element);
                match plan.kept[position] {
                    Some(wanted) => {
                        editor.change(element, wanted, Some(Place::Dash(column)));
                        editor.insert(
                            editor.past_inner_comments(lines.end, column),
                            spell(&plan.added[position + 1]),
                        );
                    }
                    None => editor.remove(element, lines),
                }
            }
        });
    }

    /// Puts elements in a new order, each with its own lines and the comments above them.
    fn reorder(&mut self, list: usize, elements: &[usize], sources: &[Option<usize>], wanted: &[Value]) {
        let (text, slots, column) = (self.text, &self.document.slots, self.column_of(list));
        let start = self.start_with_comments(list, slots[list].span.start);
        let ends = elements.iter().map(|&element| scan::next_line(text, slots[element].span.end));
        let edges: Vec<_> =
            [start].into_iter().chain(ends.map(|end| self.past_inner_comments(end, column))).collect();
        let mut lines = String::new();
        for (source, value) in sources.iter().zip(wanted) {
            lines += &match *source {
                None => self.emitter.element(value, column),
                Some(position) => {
                    let piece = self.without_outer_dashes(list, edges[position]..edges[position + 1]);
                    self.rewrite(&piece, edges[position], |editor| {
                        editor.change(elements[position], value, Some(Place::Dash(column)));
                    })
                }
            };
        }
        self.disturb(list);
        self.splices.push((start..edges[elements.len()], lines));
    }

    /// Runs `change`, which may treat the first line of a collection as its own even if it starts
    /// with the dash of an outer list.
    fn on_own_lines(&mut self, collection: usize, change: impl FnOnce(&mut Self)) {
        let span = &self.document.slots[collection].span;
        let line = start_of_line(self.text, span.start);
        if self.text[line..span.start].trim().is_empty() {
            return change(self);
        }
        let end = self.past_inner_comments(scan::next_line(self.text, span.end), span.start - line);
        let piece = self.without_outer_dashes(collection, line..end);
        let lines = self.rewrite(&piece, line, change);
        self.splices.push((span.start..end, lines.trim_start_matches([' ', '\t', '\r', '\n']).to_owned()));
    }

    /// The text of `range`, with spaces for whatever precedes the collection on its first line.
    fn without_outer_dashes(&self, collection: usize, range: Range<usize>) -> String {
        let start = self.document.slots[collection].span.start;
        if range.start != start_of_line(self.text, start) {
            return self.text.get(range).unwrap_or_default().to_owned();
        }
        " ".repeat(start - range.start) + self.text.get(start..range.end).unwrap_or_default()
    }

    /// The start of the line at `first`, or of the comments directly above it inside the list.
    fn start_with_comments(&self, list: usize, first: usize) -> usize {
        let floor = self.document.slots[list].properties_end;
        let mut start = start_of_line(self.text, first);
        while let Some((above, line)) = scan::previous_line(self.text, start)
            && above > floor
            && scan::comment_indent(line).is_some()
        {
            start = above;
        }
        start
    }

    /// Past the comments from `line` on that are indented beyond `column`, and so belong to what is
    /// above them.
    fn past_inner_comments(&self, mut line: usize, column: usize) -> usize {
        while scan::comment_indent(&self.text[line..]).is_some_and(|indent| indent > column) {
            line = scan::next_line(self.text, line);
        }
        line
    }

    /// The whole lines from the one that holds `start` to the last one of the node at `index`.
    fn lines(&self, start: usize, index: usize) -> Range<usize> {
        start_of_line(self.text, start)..scan::next_line(self.text, self.document.slots[index].span.end)
    }

    fn column_of(&self, index: usize) -> usize {
        scan::column(self.text, self.document.slots[index].span.start)
    }

    fn insert(&mut self, at: usize, lines: String) {
        if !lines.is_empty() {
            self.splices.push((at..at, lines));
        }
    }

    fn remove(&mut self, index: usize, lines: Range<usize>) {
        self.disturb(index);
        self.splices.push((lines, String::new()));
    }
}
