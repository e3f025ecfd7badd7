//! Finding room for new cards.

use super::{Board, Note};

const CARD_WIDTH: f64 = 280.0;
/// Cards are at least 160 high and grow with their text, which the file does not record.
const ROW_HEIGHT: f64 = 260.0;
/// The room for an arrow between two cards.
const COLUMN_GAP: f64 = 80.0;
const MARGIN: f64 = 60.0;

/// The cards of a board, and those placed since.
pub(in crate::bruto) struct Layout {
    cards: Vec<Spot>,
    /// These are kept clear, but do not decide where new cards start.
    ghosts: Vec<Spot>,
}

/// Where one card is.
#[derive(Clone, Copy, Debug)]
pub(in crate::bruto) struct Spot {
    pub(super) x: f64,
    pub(super) y: f64,
    right: f64,
}

impl Spot {
    pub(in crate::bruto) fn of(note: &Note) -> Self {
        Self { x: note.x, y: note.y, right: note.x + note.width.unwrap_or(0.0).max(CARD_WIDTH) }
    }
}

impl Layout {
    pub(in crate::bruto) fn of(board: &Board) -> Self {
        let places = board.zones.iter().flat_map(|zone| &zone.places);
        let ghosts = places.map(|&[x, y]| Spot { x, y, right: x + CARD_WIDTH }).collect();
        Self { cards: board.notes().map(Spot::of).collect(), ghosts }
    }

    /// Takes a free spot to the right of all the cards `after`, or below everything if there are none.
    pub(in crate::bruto) fn place(&mut self, after: impl IntoIterator<Item = Spot>) -> Spot {
        let (x, y) = match after.into_iter().max_by(|a, b| a.right.total_cmp(&b.right)) {
            Some(previous) => ((previous.right + COLUMN_GAP).ceil(), previous.y.round()),
            None => (
                self.cards.iter().map(|card| card.x).reduce(f64::min).map_or(MARGIN, f64::round),
                self.cards.iter().map(|card| (card.y + ROW_HEIGHT).ceil()).reduce(f64::max).unwrap_or(MARGIN),
            ),
        };
        let spot = Spot { x, y: self.first_free_row(x, y), right: x + CARD_WIDTH };
        self.cards.push(spot);
        spot
    }

    fn first_free_row(&self, x: f64, from: f64) -> f64 {
        let in_column =
            self.cards.iter().chain(&self.ghosts).filter(|card| card.x < x + CARD_WIDTH && x < card.right);
        let mut tops: Vec<f64> = in_column.map(|card| card.y).collect();
        tops.sort_by(f64::total_cmp);
        tops.into_iter()
            .fold(from, |y, top| if (top - y).abs() < ROW_HEIGHT { (top + ROW_HEIGHT).ceil() } else { y })
    }
}
