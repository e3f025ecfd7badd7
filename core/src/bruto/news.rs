//! What others changed about a note while an agent worked on it.

use super::board::Note;
use super::change::Report;
use super::describe::status_name;
use super::log::{Edit, Entry, Field, Trail, Work};
use super::words::{READ_ON, USUAL_REPLY, inline, quote};

/// The edits that others have made since an agent last knew a note.
#[derive(Default)]
pub(super) struct News<'a> {
    edits: Vec<Edit<'a>>,
    since: &'static str,
}

impl<'a> News<'a> {
    pub(super) fn since(trail: &'a Trail<'a>, work: Option<Work>, is_own: impl Fn(&Entry) -> bool) -> Self {
        let Some(work) = work else { return Self::default() };
        let mut edits = trail.edits_since(work.knew);
        let unchanged = trail.unchanged_since(work.knew);
        edits.retain(|edit| !edit.by.is_some_and(&is_own) && !unchanged.contains(&edit.field));
        if !work.is_over {
            return Self { edits, since: "the claim" };
        }
        // Sending a note back, or on after a question, asks for another answer. That is no news.
        edits.retain(|edit| match edit.field {
            Field::Status => trail.note.is_closed(),
            field => field != Field::Feedback,
        });
        Self { edits, since: "you last had it" }
    }

    pub(super) fn has(&self, field: Field) -> bool {
        self.edits.iter().any(|edit| edit.field == field)
    }

    /// Adds a warning for each author, with the fields that they changed.
    pub(super) fn warn(&self, note: &Note, report: &mut Report) {
        let author = |edit: &Edit<'_>| edit.by.map_or("the user".to_owned(), Entry::author);
        let mut by_author: Vec<(String, Vec<String>)> = Vec::new();
        for (index, edit) in self.edits.iter().enumerate() {
            let mut later =
                self.edits[index + 1..].iter().filter(|later| later.field == edit.field).peekable();
            let said = if later.peek().is_none() {
                with_value(edit.field, note)
            } else if edit.field.is_content() && later.all(|later| author(later) != author(edit)) {
                // Part of that text may still be there.
                format!("the {}", edit.field.name())
            } else {
                continue;
            };
            match by_author.iter_mut().find(|(known, _)| *known == author(edit)) {
                Some((_, fields)) => fields.push(said),
                None => by_author.push((author(edit), vec![said])),
            }
        }
        for (author, fields) in by_author {
            report.warnings.push(format!(
                "Warning: since {}, {author} changed {}.",
                self.since,
                fields.join(", ")
            ));
        }
    }

    /// The same, and the new texts, for a reply that does not show the note.
    pub(super) fn tell(&self, note: &Note, report: &mut Report) {
        self.warn(note, report);
        if self.has(Field::Description) {
            let description = quote(&note.details().description, USUAL_REPLY / 2, READ_ON);
            report.details.push(format!(
                "The description is now:\n{description}\n\nIf that asks for more, claim the note and answer again."
            ));
        }
    }
}

/// A field's name, with its present value where that is short.
fn with_value(field: Field, note: &Note) -> String {
    let list = |items: &[String]| inline(&items.join(", "));
    let value = match field {
        Field::Status => status_name(note.status).to_owned(),
        Field::Kind => note.kind.name().to_owned(),
        Field::Environment => list(note.environment.as_slice()),
        Field::Title => inline(&note.details().title),
        Field::Files => list(&note.details().files),
        Field::Links => list(&note.details().links),
        Field::Images => list(&note.details().images),
        Field::Description | Field::Answer | Field::Feedback => return format!("the {}", field.name()),
    };
    format!("the {} (to \"{value}\")", field.name())
}
