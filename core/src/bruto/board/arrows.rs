//! Which note leads to which.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::fields::objects;
use super::{Board, Note};
use crate::text::json::Node;

/// The arrows that the app would draw: none that dangles, repeats or points at its own start.
pub(super) struct Arrows {
    /// For each position, those that it leads to.
    outgoing: Vec<Vec<usize>>,
    incoming: Vec<Vec<usize>>,
    /// By the positions of their start and their end.
    by_ends: HashMap<(usize, usize), Arrow>,
}

#[derive(Clone, Copy)]
pub(in crate::bruto) struct Arrow {
    /// Whether the note at its end waits for the one at its start. Otherwise the arrow is loose.
    pub waits: bool,
}

impl Board {
    /// The notes that `note` points to.
    pub(in crate::bruto) fn successors(&self, note: &Note) -> impl ExactSizeIterator<Item = &Note> + use<'_> {
        self.arrows().outgoing[note.position].iter().map(|&position| self.note(position))
    }

    /// The notes that point to `note`.
    pub(in crate::bruto) fn predecessors(
        &self,
        note: &Note,
    ) -> impl ExactSizeIterator<Item = &Note> + use<'_> {
        self.arrows().incoming[note.position].iter().map(|&position| self.note(position))
    }

    pub(in crate::bruto) fn arrow(&self, from: &Note, to: &Note) -> Option<Arrow> {
        self.arrows().by_ends.get(&(from.position, to.position)).copied()
    }

    /// Whether an arrow that is not loose leads from `other` to `note`.
    pub(in crate::bruto) fn waits_for(&self, note: &Note, other: &Note) -> bool {
        self.arrow(other, note).is_some_and(|arrow| arrow.waits)
    }

    /// The positions of `starts` and of all that they lead to, over any number of arrows.
    pub(in crate::bruto) fn downstream(&self, starts: impl IntoIterator<Item = usize>) -> HashSet<usize> {
        self.reached(starts.into_iter().collect(), |_| true)
    }

    /// The same without the loose arrows.
    pub(in crate::bruto) fn held_up_by(&self, starts: impl IntoIterator<Item = usize>) -> HashSet<usize> {
        self.reached(starts.into_iter().collect(), |arrow| arrow.waits)
    }

    fn reached(&self, mut waiting: Vec<usize>, follows: impl Fn(Arrow) -> bool) -> HashSet<usize> {
        let mut reached = HashSet::new();
        while let Some(from) = waiting.pop() {
            if reached.insert(from) {
                let Arrows { outgoing, by_ends, .. } = self.arrows();
                waiting.extend(outgoing[from].iter().filter(|&&to| follows(by_ends[&(from, to)])));
            }
        }
        reached
    }

    fn arrows(&self) -> &Arrows {
        self.arrows.get_or_init(|| {
            let positions: HashMap<&str, usize> =
                self.notes().map(|note| (&*note.id, note.position)).collect();
            let end = |arrow: Node<'_>, key| positions.get(&*arrow.get(key)?.as_str()?).copied();
            let none = vec![Vec::new(); self.notes.len()];
            let mut arrows = Arrows { outgoing: none.clone(), incoming: none, by_ends: HashMap::new() };
            for arrow in objects(self.tree.root(), "connections") {
                let (from, to, waits) = arrow.peek(|arrow| {
                    let waits = arrow.get("waits").is_none_or(|waits| waits.raw() != "false");
                    (end(arrow, "from"), end(arrow, "to"), waits)
                });
                if let (Some(from), Some(to)) = (from, to)
                    && from != to
                    && let Entry::Vacant(place) = arrows.by_ends.entry((from, to))
                {
                    place.insert(Arrow { waits });
                    arrows.outgoing[from].push(to);
                    arrows.incoming[to].push(from);
                }
            }
            arrows
        })
    }
}
