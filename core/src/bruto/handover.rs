//! What a claim brings along from the notes that lead to its own.

use super::board::Note;
use super::checkout::Checkout;
use super::describe::status_name;
use super::evidence::verdicts;
use super::view::View;
use super::words::{count, fitting, inline, quote, some_of};

/// The size of the section.
const ROOM: usize = 4_500;
const MOST_ANSWERS: usize = 8;
/// The room for what stands above one answer.
const ROOM_FOR_FACTS: usize = 300;

/// The answers of the notes that point to `note`, with where their code is. `None` if none has an answer.
pub(super) fn earlier_answers(view: &View<'_>, note: &Note) -> Option<String> {
    let board = view.board;
    let answered: Vec<&Note> =
        board.predecessors(note).filter(|other| !other.answer.trim().is_empty()).collect();
    let share = ROOM.checked_div(answered.len().min(MOST_ANSWERS))? - ROOM_FOR_FACTS;
    let mut checkout = Checkout::new(view.bruto, view.project);
    let described =
        answered.iter().take(MOST_ANSWERS).map(|other| describe(view, &mut checkout, other, share));
    let mut parts = fitting(described, ROOM);
    let left_out = &answered[parts.len()..];
    if !left_out.is_empty() {
        let ids = some_of(left_out.iter().map(|other| format!("[{}]", board.short_id(&other.id))), 20);
        parts.push(format!(
            "{} did not fit: {ids}. Read them with get_note.",
            count(left_out.len(), "more answer")
        ));
    }
    Some(format!("## ANSWERS THAT LEAD HERE\n\n{}", parts.join("\n\n")))
}

fn describe(view: &View<'_>, checkout: &mut Checkout<'_>, note: &Note, room: usize) -> String {
    let mut lines = vec![format!("### {} ({})", view.board.name(note), status_name(note.status))];
    let trail = view.trail(note);
    let answers = trail.standing_answers();
    let mut files = None;
    if let Some(last) = answers.last() {
        let place = last.place().map(|place| format!(" {place}")).unwrap_or_default();
        let absent = if checkout.lacks_commit_of(last) { ", which is not in this checkout" } else { "" };
        lines.push(format!("Answered by {}{place}{absent}", last.author()));
        files = checkout.marked_files(last, 8);
    }
    match files {
        Some(files) => lines.push(format!("Files: {files}")),
        None if note.answer_files.is_empty() => {}
        None => {
            lines.push(format!("Files: {}", some_of(note.answer_files.iter().map(|file| inline(file)), 8)))
        }
    }
    lines.extend(verdicts(trail.standing_runs(), 3).map(|verdicts| format!("Evidence: {verdicts}")));
    lines.push(format!("Answer:\n{}", quote(&note.answer, room, "get_note has the rest.")));
    lines.join("\n")
}
