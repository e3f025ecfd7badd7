//! What others changed about a note while an agent worked on it.

use super::board::Note;
use super::change::Report;
use super::describe::status_name;
use super::log::{Edit, Entry, Field, Trail, Work};
use super::words::{USUAL_REPLY, inline, quote};

/// The edits since a claim that are not the claimant's own.
pub(super) struct News<'a>(Vec<Edit<'a>>);

impl<'a> News<'a> {
    pub(super) fn since(trail: &'a Trail<'a>, work: Option<Work>, is_own: impl Fn(&Entry) -> bool) -> Self {
        let Some(work) = work else { return Self(Vec::new()) };
        let mut edits = trail.edits_since(work.claimed);
        let unchanged = trail.unchanged_since(work.claimed);
        edits.retain(|edit| !edit.by.is_some_and(&is_own) && !unchanged.contains(&edit.field));
        Self(edits)
    }

    pub(super) fn has(&self, field: Field) -> bool {
        self.0.iter().any(|edit| edit.field == field)
    }

    /// Adds a warning for each author, with the fields that they changed.
    pub(super) fn warn(&self, note: &Note, report: &mut Report) {
        let mut authors: Vec<(String, Vec<Field>)> = Vec::new();
        for edit in &self.0 {
            let author = edit.by.map_or("the user".to_owned(), Entry::author);
            match authors.iter_mut().find(|(known, _)| *known == author) {
                Some((_, fields)) if fields.contains(&edit.field) => {}
                Some((_, fields)) => fields.push(edit.field),
                None => authors.push((author, vec![edit.field])),
            }
        }
        for (author, fields) in authors {
            let fields: Vec<String> = fields.into_iter().map(|field| present(field, note)).collect();
            report
                .warnings
                .push(format!("Warning: since the claim, {author} changed {}.", fields.join(", ")));
        }
    }

    /// The same, and the new texts, for a reply that does not show the note.
    pub(super) fn tell(&self, note: &Note, report: &mut Report) {
        self.warn(note, report);
        if self.has(Field::Description) {
            let description = quote(&note.description, USUAL_REPLY / 2, "get_note has the rest.");
            report.details.push(format!(
                "The description is now:\n{description}\n\nIf that asks for more, claim the note and answer again."
            ));
        }
    }
}

/// A field's name, with its present value where that is short.
fn present(field: Field, note: &Note) -> String {
    let list = |items: &[String]| inline(&items.join(", "));
    let value = match field {
        Field::Status => status_name(note.status).to_owned(),
        Field::Kind => note.kind.name().to_owned(),
        Field::Environment => list(note.environment.as_slice()),
        Field::Title => inline(&note.title),
        Field::Files => list(&note.files),
        Field::Links => list(&note.links),
        Field::Images => list(&note.images),
        Field::Description | Field::Answer | Field::Feedback => return format!("the {}", field.name()),
    };
    format!("the {} (now \"{value}\")", field.name())
}
