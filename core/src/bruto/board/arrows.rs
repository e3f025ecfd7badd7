//! Which note leads to which.

use std::collections::{HashMap, HashSet};

use super::fields::objects;
use super::{Board, Note};
use crate::text::json::Node;

/// The arrows that the app would draw: none that dangles, repeats or points at its own start.
pub(super) struct Arrows {
    /// For each position, those that it leads to.
    outgoing: Vec<Vec<usize>>,
    incoming: Vec<Vec<usize>>,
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

    /// The positions of `starts` and of all that they lead to, over any number of arrows.
    pub(in crate::bruto) fn downstream(&self, starts: impl IntoIterator<Item = usize>) -> HashSet<usize> {
        let mut reached = HashSet::new();
        let mut waiting: Vec<usize> = starts.into_iter().collect();
        while let Some(position) = waiting.pop() {
            if reached.insert(position) {
                waiting.extend(&self.arrows().outgoing[position]);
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
            let mut arrows = Arrows { outgoing: none.clone(), incoming: none };
            let mut seen = HashSet::new();
            for arrow in objects(self.tree.root(), "connections") {
                if let (Some(from), Some(to)) = (end(arrow, "from"), end(arrow, "to"))
                    && from != to
                    && seen.insert((from, to))
                {
                    arrows.outgoing[from].push(to);
                    arrows.incoming[to].push(from);
                }
            }
            arrows
        })
    }
}
