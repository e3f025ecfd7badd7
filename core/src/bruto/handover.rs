//! What the next agent needs to know of earlier work: the answers, and where their code is.

use super::board::Note;
use super::checkout::Checkout;
use super::describe::status_name;
use super::evidence::verdicts;
use super::log::{Entry, Trail};
use super::view::View;
use super::words::{READ_ON, count, fitting, inline, quote, some_of};

/// The size of the section.
const ROOM: usize = 4_500;
const MOST_ANSWERS: usize = 8;
const MOST_AUTHORS: usize = 3;
const MOST_FILES: usize = 8;
/// The room for what stands above one answer.
const ROOM_FOR_FACTS: usize = 300;

/// The answers of the notes that point to `note`, with where their code is. `None` if none has an answer.
pub(super) fn earlier_answers(view: &View<'_>, note: &Note) -> Option<String> {
    let board = view.board;
    let answered: Vec<&Note> = board.predecessors(note).filter(|other| other.has_answer()).collect();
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

/// Where the code of a note's own answer is, if the log knows.
pub(super) fn whereabouts(view: &View<'_>, note: &Note) -> Option<String> {
    if !note.has_answer() {
        return None;
    }
    origin(&mut Checkout::new(view.bruto, view.project), &view.trail(note))
}

/// Who wrote the answer and in which checkout, with the files marked that differ here. Of an answer in parts,
/// the last from each author and commit counts.
fn origin(checkout: &mut Checkout<'_>, trail: &Trail<'_>) -> Option<String> {
    let mut parts: Vec<&Entry> = Vec::new();
    for part in trail.standing_answers() {
        parts.retain(|earlier| earlier.author() != part.author() || earlier.place() != part.place());
        parts.push(part);
    }
    let mut lines = Vec::new();
    for part in &parts[parts.len().saturating_sub(MOST_AUTHORS)..] {
        let lead = if part.has_flag("late") { "Added to, after losing the note, by" } else { "Answered by" };
        let place = part.place().map(|place| format!(" {place}")).unwrap_or_default();
        let absent =
            if checkout.lacks_commit_of(part) { "; that commit is not in this checkout" } else { "" };
        lines.push(format!("{lead} {}{place}{absent}", part.author()));
        lines.extend(checkout.marked_files(part, MOST_FILES).map(|files| format!("Files: {files}")));
    }
    if lines.is_empty() { None } else { Some(lines.join("\n")) }
}

fn describe(view: &View<'_>, checkout: &mut Checkout<'_>, note: &Note, room: usize) -> String {
    let mut lines = vec![format!("### {} ({})", view.board.name(note), status_name(note.status))];
    let trail = view.trail(note);
    match origin(checkout, &trail) {
        Some(origin) => lines.push(origin),
        None if note.details().answer_files.is_empty() => {}
        None => lines.push(format!(
            "Files: {}",
            some_of(note.details().answer_files.iter().map(|file| inline(file)), MOST_FILES)
        )),
    }
    lines.extend(verdicts(trail.standing_runs(), 3).map(|verdicts| format!("Evidence: {verdicts}")));
    lines.push(format!("Answer:\n{}", quote(&note.details().answer, room, READ_ON)));
    lines.join("\n")
}
