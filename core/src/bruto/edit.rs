//! `update_note`.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Bruto;
use super::board::{Board, Draft, Note};
use super::change::{Report, Writing};
use super::create::{checked_kind, checked_title, distinct_links};
use super::files::unlisted;
use super::words::{READ_ON, count, inline, quote};
use crate::text::marks;
use crate::{Call, Code, Error, Result};

const MOST_REPLACEMENTS: usize = 100;
/// How much of the description a refusal quotes. The message as a whole has 6,000 bytes.
const ROOM_FOR_PRESENT_TEXT: usize = 4_500;

/// The arguments of [`Bruto::update_note`].
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateNote {
    id: String,
    title: Option<String>,
    append_description: Option<String>,
    /// In the description. Each old must be there exactly once.
    replace_text: Option<Vec<Replacement>>,
    #[schemars(extend("enum" = ["task", "bug"]))]
    kind: Option<String>,
    /// Added to its files.
    files: Option<Vec<String>>,
    /// Added to its links.
    links: Option<Vec<String>>,
    #[serde(flatten)]
    writing: Writing,
}

#[derive(Deserialize, JsonSchema)]
struct Replacement {
    old: String,
    new: String,
}

impl Bruto {
    /// Mends a note's title, description, kind, files or links. Its stamp stays, and with it any hold.
    pub fn update_note(&self, call: &Call, input: UpdateNote) -> Result<String> {
        let mut change = self.change(call, &input.writing)?;
        change.files = self.board_paths(&change.project, input.files.as_deref().unwrap_or_default());
        change.apply(|draft| {
            let note = change.note_to_change(draft, &input.id)?;
            input.require_an_edit()?;
            if let Some(key) = draft.misshapen_field(note) {
                return Err(Error::new(
                    Code::ParseError,
                    format!(
                        "The {key} of {} has a value of the wrong type, which an edit could lose.",
                        draft.board.name(note)
                    ),
                    "Ask the user to repair it in the board's file.",
                ));
            }
            let (mut done, mut replaced) = (Vec::new(), Map::new());
            if let Some(title) = input.title.as_deref().map(checked_title).transpose()?
                && title != note.details().title
            {
                marks::refuse_overwrite(&note.details().title.as_str().into(), &title.into())?;
                draft.set_title(note, title);
                replaced.insert("title".into(), note.details().title.as_str().into());
                done.push(format!("its title was \"{}\"", inline(&note.details().title)));
            }
            if let Some(kind) = input.kind.as_deref().map(checked_kind).transpose()?
                && kind != note.kind
            {
                draft.set_kind(note, kind);
                replaced.insert("kind".into(), note.kind.name().into());
                done.push(format!("it is now a {}", kind.name()));
            }
            done.extend(input.edit_description(draft, note, &mut replaced)?);

            let files = unlisted(&change.files, &note.details().files);
            let mut links = distinct_links(input.links.as_deref().unwrap_or_default());
            links.retain(|link| !note.details().links.contains(link));
            for (number, noun) in [(files.len(), "file"), (links.len(), "link")] {
                if number > 0 {
                    done.push(format!("{} added", count(number, noun)));
                }
            }
            draft.add_to_list(note, "filePaths", files);
            draft.add_links(note, &links);

            let position = note.position;
            Ok(move |after: &Board| {
                let name = after.name(after.note(position));
                if done.is_empty() {
                    return Report::from(format!("{name} already has all of this."));
                }
                let mut report = Report::from(format!("Updated {name}: {}.", done.join("; ")));
                if !replaced.is_empty() {
                    report.logged.push(("replaced", Value::from(replaced.clone())));
                    report.log_ahead = Some(replaced.into());
                }
                report
            })
        })
    }
}

impl UpdateNote {
    fn addition(&self) -> Option<&str> {
        self.append_description.as_deref().filter(|text| !text.trim().is_empty())
    }

    fn require_an_edit(&self) -> Result<()> {
        let has_items = [&self.files, &self.links].iter().any(|list| list.iter().flatten().next().is_some());
        let replaces = self.replace_text.iter().flatten().next().is_some();
        if self.title.is_some() || self.kind.is_some() || self.addition().is_some() || replaces || has_items {
            return Ok(());
        }
        Err(Error::invalid(
            "The call names nothing to change.",
            "Give title, appendDescription, replaceText, kind, files or links.",
        ))
    }

    /// Returns what it did, in words.
    fn edit_description(
        &self,
        draft: &mut Draft<'_>,
        note: &Note,
        replaced: &mut Map<String, Value>,
    ) -> Result<Vec<String>> {
        let edits = locate(&note.details().description, self.replace_text.as_deref().unwrap_or_default())?;
        let mut done = Vec::new();
        if !edits.is_empty() {
            let old = edits.iter().map(|(range, _)| &note.details().description[range.clone()]);
            replaced.insert("description".into(), old.collect());
            done.push(format!("{} replaced in the description", count(edits.len(), "passage")));
        }
        if self.addition().is_some() {
            done.push("text added to the description".to_owned());
        }
        draft.edit_text(note, "description", edits, self.addition());
        Ok(done)
    }
}

/// The place of each old text in `description` with its new text, in the order of the places. Replacements
/// that would change nothing are left out.
fn locate(description: &str, replacements: &[Replacement]) -> Result<Vec<(Range<usize>, String)>> {
    if replacements.len() > MOST_REPLACEMENTS {
        let message = format!(
            "replaceText has {MOST_REPLACEMENTS} entries at most, and this has {}.",
            replacements.len()
        );
        return Err(Error::invalid(message, "Replace longer passages, or use several calls."));
    }
    let refusal = |index: usize, problem: &str, hint: &str| {
        let present = match description.trim() {
            "" => "The description is empty.".to_owned(),
            _ => format!("The description is:\n{}", quote(description, ROOM_FOR_PRESENT_TEXT, READ_ON)),
        };
        Error::invalid(format!("replaceText[{index}].old {problem}, so nothing was changed. {present}"), hint)
    };
    let mut edits = Vec::new();
    for (index, Replacement { old, new }) in replacements.iter().enumerate() {
        if old.is_empty() {
            return Err(refusal(index, "is empty", "To add text, use appendDescription."));
        }
        // Replies show every line break as LF.
        let [old, new] = [old, new].map(|text| {
            let is_crlf = description.contains("\r\n") && (!old.contains('\n') || !description.contains(old));
            if is_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.clone() }
        });
        let Some(start) = description.find(&old) else {
            return Err(refusal(
                index,
                "is not in the description",
                "Copy it from there, without the > of the quotation.",
            ));
        };
        if description.rfind(&old) != Some(start) {
            return Err(refusal(
                index,
                "is there more than once",
                "Add the words around the one that you mean.",
            ));
        }
        marks::refuse_overwrite(&old.as_str().into(), &new.as_str().into())?;
        if old != new {
            edits.push((index, start..start + old.len(), new));
        }
    }
    edits.sort_by_key(|(_, range, _)| range.start);
    if let Some(pair) = edits.windows(2).find(|pair| pair[1].1.start < pair[0].1.end) {
        let problem = format!("overlaps that of replaceText[{}]", pair[0].0);
        return Err(refusal(pair[1].0, &problem, "Join the two into one replacement."));
    }
    Ok(edits.into_iter().map(|(_, range, new)| (range, new)).collect())
}
