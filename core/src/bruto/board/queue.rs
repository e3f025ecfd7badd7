//! Which notes can be started, and what the others wait for.

use super::{Board, CrossLink, Kind, Note, Status};

/// Something that has to be finished before a note is ready.
pub(in crate::bruto) enum Obstacle<'a> {
    Note(&'a Note),
    Link(&'a CrossLink),
}

impl Board {
    /// What `note` waits for. It never waits for a rule, since a rule is never finished.
    pub(in crate::bruto) fn obstacles<'a>(&'a self, note: &'a Note) -> impl Iterator<Item = Obstacle<'a>> {
        let unfinished =
            |other: &&Note| other.kind != Kind::Rule && other.status.is_some_and(Status::holds_up_others);
        let blocking = |link: &&CrossLink| {
            let copied = || self.zones.iter().find_map(|zone| zone.target_of(link)?.status);
            link.kind == "blocked-by" && !link.status.or_else(copied).is_some_and(Status::is_closed)
        };
        let notes = self.predecessors(note).filter(unfinished).map(Obstacle::Note);
        notes.chain(note.cross_links.iter().filter(blocking).map(Obstacle::Link))
    }

    pub(in crate::bruto) fn is_ready(&self, note: &Note) -> bool {
        self.obstacles(note).next().is_none()
    }

    /// Whether an agent that asks for work may be handed `note`.
    pub(in crate::bruto) fn is_on_offer(&self, note: &Note) -> bool {
        note.is_open_to_agents()
            && match note.status {
                Some(Status::ChangesRequested) => true,
                Some(Status::Todo) => self.is_ready(note),
                _ => false,
            }
    }

    /// The note to hand out next: those sent back come first, and then reading order decides.
    pub(in crate::bruto) fn next_on_offer(&self) -> Option<&Note> {
        let first = |status| self.notes().find(|note| note.status == Some(status) && self.is_on_offer(note));
        first(Status::ChangesRequested).or_else(|| first(Status::Todo))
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
                let Some(next) = successors.find(|next| waits(next)) else {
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
