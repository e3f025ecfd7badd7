//! Changing lists and mappings that are written in brackets.

use std::ops::Range;

use serde_json::{Map, Value};

use super::{Editor, Plan};
use crate::text::yaml::pairing;

/// A child's new text, and the position of its old self if it has one.
type Piece = (Option<usize>, String);

impl Editor<'_> {
    pub(super) fn change_flow_map(&mut self, map: usize, wanted: &Map<String, Value>) {
        let slots = &self.document.slots;
        let pairs: Vec<_> = self.document.pairs(map).collect();
        let ranges: Vec<_> =
            pairs.iter().map(|&(key, value)| slots[key].lead..slots[value].span.end).collect();
        let plan = Plan::for_map(self, &pairs, wanted);
        let emitter = self.emitter;
        let added =
            |gap: usize| plan.added[gap].iter().map(|(key, value)| (None, emitter.flow_entry(key, value)));
        let mut pieces: Vec<Piece> = added(0).collect();
        for (position, &(key, value)) in pairs.iter().enumerate() {
            match plan.kept[position] {
                Some(wanted) => pieces.push((Some(position), self.changed(&ranges[position], value, wanted))),
                None => [key, value].into_iter().for_each(|index| self.disturb(index)),
            }
            pieces.extend(added(position + 1));
        }
        self.join(&ranges, pieces);
    }

    pub(super) fn change_flow_list(&mut self, list: usize, wanted: &[Value]) {
        let slots = &self.document.slots;
        let elements: Vec<_> = self.document.children(list).collect();
        let ranges: Vec<_> =
            elements.iter().map(|&element| slots[element].lead..slots[element].span.end).collect();
        let old: Vec<_> = elements.iter().map(|&element| self.value(element)).collect();
        let sources = pairing::pair(&old, wanted);
        let kept: Vec<_> = sources.iter().flatten().copied().collect();
        let keeps_order = kept.is_sorted();
        for (position, &element) in elements.iter().enumerate() {
            if !keeps_order || kept.binary_search(&position).is_err() {
                self.disturb(element);
            }
        }
        let pieces = sources.into_iter().zip(wanted).map(|(source, value)| match source {
            Some(position) => (source, self.changed(&ranges[position], elements[position], value)),
            None => (None, self.emitter.inline(value, slots[list + 1].form, true)),
        });
        let pieces = pieces.collect();
        self.join(&ranges, pieces);
    }

    /// The text of `range` once the node at `index` inside it holds `wanted`.
    fn changed(&mut self, range: &Range<usize>, index: usize, wanted: &Value) -> String {
        let piece = self.text.get(range.clone()).unwrap_or_default();
        self.rewrite(piece, range.start, |editor| editor.change(index, wanted, None))
    }

    /// Puts `pieces` in place of the children at `ranges`. An old child keeps the comma, space and
    /// comment that followed it.
    fn join(&mut self, ranges: &[Range<usize>], pieces: Vec<Piece>) {
        let (Some(first), Some(last)) = (ranges.first(), ranges.last()) else { return };
        let gap_after =
            |position: usize| self.text.get(ranges[position].end..ranges.get(position + 1)?.start);
        let usual = gap_after(0).filter(|gap| !gap.contains('#')).unwrap_or(", ");
        let (mut joined, mut gap) = (String::new(), "");
        for (source, piece) in pieces {
            joined.extend([gap, &piece]);
            gap = source.and_then(gap_after).unwrap_or(usual);
        }
        if gap.contains('#') && self.text[last.end..].trim_start().starts_with([']', '}']) {
            joined.push_str(gap);
        }
        self.splices.push((first.start..last.end, joined));
    }
}
