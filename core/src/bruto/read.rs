//! `get_note`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Bruto;
use super::board::{Note, Target};
use super::describe::Describer;
use super::handover::whereabouts;
use super::log::{Field, State};
use super::project::Project;
use super::view::Question;
use super::wait::Wait;
use super::words::{LARGEST_REPLY, count, inline};
use crate::ports::storage::{Fault, Limit};
use crate::text::lines::clip;
use crate::text::marks::QUOTE_CUT;
use crate::{Call, Error, RelPath, Result};

const MOST_IMAGES: usize = 5;
/// The most bytes of all the images of one reply.
const ROOM_FOR_IMAGES: u64 = 3_500_000;

/// The arguments of [`Bruto::get_note`].
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetNote {
    project: Option<String>,
    /// The start of a note's id, such as a1b2c3.
    id: String,
    /// Also return its screenshots.
    include_images: Option<bool>,
    /// First wait this long for the note to change.
    #[schemars(range(max = 600_000))]
    wait_ms: Option<u64>,
    cursor: Option<String>,
}

/// A note's text, and its screenshots if they were asked for.
#[derive(Clone, Debug)]
pub struct Illustrated {
    /// Markdown.
    pub text: String,
    /// In the order in which the note lists them.
    pub images: Vec<Image>,
}

/// A picture in a format that models read.
#[derive(Clone, Debug)]
pub struct Image {
    /// Such as `image/png`.
    pub mime_type: &'static str,
    /// Its bytes in base64.
    pub data: String,
}

impl Bruto {
    /// One note or ghost in full.
    pub fn get_note(&self, call: &Call, input: GetNote) -> Result<Illustrated> {
        let project = self.project(Some(&*call.caller), input.project.as_deref())?;
        let waited = match Wait::new(self, &*call.caller, &project, input.wait_ms) {
            Some(wait) => Some(self.wait_for_change(wait, &project, &input.id)?),
            None => None,
        };
        let board = &*self.read_board(&project)?;
        let describer = Describer { view: &self.view(&project, board), longest: usize::MAX };
        let target = board.find(&input.id)?;
        let (text, paths) = match target {
            Target::Note(note) => {
                let mut parts = vec![describer.note_in_full(note)];
                parts.extend(whereabouts(describer.view, note));
                (parts.join("\n"), &note.details().images[..])
            }
            Target::Ghost(zone, ghost) => (describer.ghost(zone, ghost), &[][..]),
        };
        let (page, end) = page(text.trim_end(), input.cursor.as_deref())?;
        if let Target::Note(note) = target {
            // The earlier pages were shown too: each cursor comes from the page before.
            self.shown.record_read(&project, note, &text[..end]);
        }
        let mut reply = Illustrated { text: page, images: Vec::new() };
        if let Some(waited) = waited {
            reply.text = format!("{waited}\n\n{}", reply.text);
        }
        if input.include_images == Some(true) {
            self.illustrate(&mut reply, &project, paths);
        }
        Ok(reply)
    }

    /// Waits until more than the place or look of a note's card changes, and says how that ended.
    fn wait_for_change(&self, mut wait: Wait<'_>, project: &Project, reference: &str) -> Result<String> {
        let board = self.read_board(project)?;
        let before = board.find_note(reference)?;
        // The user may have been faster than this call.
        if let Some(answered @ Question::Answered(_)) = self.view(project, &board).question(before) {
            return Ok(format!("There was no need to wait: the note is {answered}."));
        }
        let (state, mut changed) = (State::of(before), Vec::new());
        let stamp = |note: &Note| note.details().signature.as_ref().map(|it| (it.at, note.reverted().len()));
        wait.until(|view| {
            let Some(note) = view.board.with_id(&before.id) else { return true };
            changed = state.differences(&State::of(note)).into_iter().map(Field::name).collect();
            for (differs, what) in [
                (stamp(note) != stamp(before), "agent"),
                (note.is_read_only != before.is_read_only, "access"),
            ] {
                if differs {
                    changed.push(what);
                }
            }
            !changed.is_empty()
        })?;
        if changed.is_empty() {
            return Ok(format!("The note did not change in {}.", wait.time_taken()));
        }
        Ok(format!("The note changed after {}: {}.", wait.time_taken(), changed.join(", ")))
    }

    /// Adds the images that can be shown, and a line on each that cannot.
    fn illustrate(&self, reply: &mut Illustrated, project: &Project, paths: &[String]) {
        let mut room = ROOM_FOR_IMAGES;
        for path in paths.iter().take(MOST_IMAGES) {
            match self.image(project, path, &mut room) {
                Ok(image) => reply.images.push(image),
                Err(why) => reply.text += &format!("\nImage `{}` is not shown: it {why}.", inline(path)),
            }
        }
        if let Some(more @ 1..) = paths.len().checked_sub(MOST_IMAGES) {
            reply.text +=
                &format!("\n{} not shown: a reply holds {MOST_IMAGES} at most.", count(more, "more image"));
        }
    }

    fn image(&self, project: &Project, path: &str, room: &mut u64) -> Result<Image, String> {
        let path = RelPath::parse(&self.board_path(project, path)).map_err(|_| "is outside the project")?;
        let bytes =
            match self.ports.storage.read(&project.root.join(path), Limit { most: *room, ..Limit::NONE }) {
                Ok(contents) => contents.ok_or_else(|| Fault::NotFound.to_string())?.bytes,
                Err(error) if matches!(error.fault, Fault::TooLarge { .. }) => {
                    return Err(format!("is too large, as a reply holds {ROOM_FOR_IMAGES} bytes of images"));
                }
                Err(error) => return Err(error.fault.to_string()),
            };
        // The contents decide, so that no other file of the project can be read this way.
        let mime_type = match bytes[..] {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xff, 0xd8, 0xff, ..] => "image/jpeg",
            [b'G', b'I', b'F', b'8', ..] => "image/gif",
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
            _ => return Err("is not a PNG, JPEG, GIF or WebP file".into()),
        };
        *room = room.saturating_sub(bytes.len() as u64);
        Ok(Image { mime_type, data: BASE64.encode(bytes) })
    }
}

/// As much of `text` as a reply holds, from the byte that `cursor` names, and where that part ends.
fn page(text: &str, cursor: Option<&str>) -> Result<(String, usize)> {
    let start = cursor.map(str::trim).filter(|cursor| !cursor.is_empty()).map_or(Ok(0), str::parse::<usize>);
    let Some(start) =
        start.ok().filter(|start| *start < text.len()).map(|start| text.floor_char_boundary(start))
    else {
        return Err(Error::invalid("The cursor does not fit this note.", "Start again without a cursor."));
    };
    let shown = clip(&text[start..], LARGEST_REPLY);
    // A page that starts within a line goes on with a quotation.
    let lead = if start == 0 || text[..start].ends_with('\n') { "" } else { "> " };
    let end = start + shown.len();
    let mut page = format!("{lead}{shown}");
    if end < text.len() {
        page += &format!("\n{QUOTE_CUT} Repeat the call with cursor \"{end}\" for the rest.)");
    }
    Ok((page, end))
}
