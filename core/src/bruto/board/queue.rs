//! Which notes wait for which.

use super::{Board, Kind, Note, Status};

impl Board {
    /// The notes here that `note` waits for. It never waits for a rule, since a rule is never finished.
    pub(in crate::bruto) fn unfinished_before<'a>(
        &'a self,
        note: &'a Note,
    ) -> impl Iterator<Item = &'a Note> {
        self.predecessors(note).filter(move |other| {
            other.kind != Kind::Rule
                && other.status.is_some_and(Status::holds_up_others)
                && self.waits_for(note, other)
        })
    }

    /// Rings of notes that wait for each other and so never become ready, each in the order of its
    /// arrows. Of rings that share a note, one is reported.
    pub(in crate::bruto) fn cycles(&self) -> Vec<Vec<&Note>> {
        #[derive(Clone, Copy, PartialEq)]
        enum Mark {
            Unseen,
            OnPath,
            /// Finished, or on a ring that is reported already.
            Settled,
        }
        let waits = |note: &Note| {
            note.kind != Kind::Rule && matches!(note.status, Some(Status::Todo | Status::Blocked))
        };
        let mut marks = vec![Mark::Unseen; self.notes.len()];
        let mut cycles = Vec::new();
        for start in self.notes().filter(|note| waits(note)) {
            if marks[start.position] != Mark::Unseen {
                continue;
            }
            marks[start.position] = Mark::OnPath;
            let mut path = vec![(start, self.successors(start))];
            while let Some((note, successors)) = path.last_mut() {
                let Some(next) = successors.find(|next| waits(next) && self.waits_for(next, note)) else {
                    marks[note.position] = Mark::Settled;
                    path.pop();
                    continue;
                };
                match marks[next.position] {
                    Mark::Unseen => {
                        marks[next.position] = Mark::OnPath;
                        path.push((next, self.successors(next)));
                    }
                    Mark::OnPath => {
                        let first = path.iter().rposition(|(note, _)| note.position == next.position);
                        let ring: Vec<&Note> =
                            path.drain(first.unwrap_or(0)..).map(|(note, _)| note).collect();
                        ring.iter().for_each(|note| marks[note.position] = Mark::Settled);
                        cycles.push(ring);
                    }
                    Mark::Settled => {}
                }
            }
        }
        cycles
    }
}
