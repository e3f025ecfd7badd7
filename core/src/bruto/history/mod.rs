//! `get_history`: the log, newest first.

mod reader;
mod summary;

use jiff::{SignedDuration, Timestamp};
use reader::{Filter, Reader, Subject};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Bruto;
use super::board::{Board, parse_time, text};
use super::checkout::Checkout;
use super::evidence::CitedRun;
use super::log::Entry;
use super::words::{LARGEST_REPLY, USUAL_REPLY, bounded, count, inline};
use crate::{Call, Error, Result};

const USUAL_PAGE: usize = 20;

/// The arguments of [`Bruto::get_history`].
#[derive(Deserialize, JsonSchema)]
pub struct GetHistory {
    project: Option<String>,
    id: Option<String>,
    /// An agent id or a client's name.
    by: Option<String>,
    /// An ISO time or date, or an age such as 2h or 7d.
    since: Option<String>,
    /// A stand-up: a line for each note that agents or the user changed, by status.
    summary: Option<bool>,
    #[schemars(range(min = 1, max = 500))]
    limit: Option<usize>,
    cursor: Option<String>,
}

impl Bruto {
    /// What was done on the board, and which of the files it describes have changed since.
    pub fn get_history(&self, call: &Call, input: GetHistory) -> Result<String> {
        let given =
            |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        let project = self.project(Some(&*call.caller), input.project.as_deref())?;
        if !project.has_board() {
            return Err(project.missing_board());
        }
        // The log matters most when the board is broken.
        let board = self.read_board(&project);
        let readable = board.as_deref().ok();
        let filter = Filter {
            board: readable,
            subject: given(input.id).map(|id| Subject::new(readable, &id)).transpose()?,
            by: given(input.by).map(|by| by.to_lowercase()),
            since: given(input.since).map(|since| parse_since(&since, self.ports.clock.now())).transpose()?,
        };
        let cursor = given(input.cursor).map(|cursor| cursor.parse::<u64>()).transpose().map_err(|_| {
            Error::invalid("The cursor is not one that get_history gave.", "Start again without a cursor.")
        })?;
        if input.summary == Some(true) {
            let view = self.view(&project, board.as_deref().map_err(Error::clone)?);
            return summary::stand_up(&view, filter, input.limit, cursor.unwrap_or(0) as usize);
        }

        let Some(mut reader) = Reader::open(self, &project, &filter, cursor.unwrap_or(u64::MAX))? else {
            return Ok("The log is empty: no agent has written to this board yet.".to_owned());
        };
        let (most, room) = input.limit.map_or((USUAL_PAGE, USUAL_REPLY), |limit| (limit, LARGEST_REPLY));
        let mut checkout = Checkout::new(self, &project);
        let (mut told, mut used, mut next) = (Vec::new(), 0, 0);
        while let Some((entry, offset)) = reader.previous()? {
            let story = tell(&entry, readable, &mut checkout);
            used += story.len() + 1;
            told.push(story);
            // Nothing happened to a note before it was created.
            if matches!(filter.subject, Some(Subject::Present(_))) && entry.is_creation() {
                break;
            }
            if told.len() >= most || used + 1_000 > room {
                next = offset;
                break;
            }
        }

        let mut parts = vec![if told.is_empty() { "No entries match.".to_owned() } else { told.join("\n") }];
        if reader.skipped > 0 {
            parts.push(format!("Skipped {} that could not be read.", count(reader.skipped, "line")));
        }
        let mut reply = bounded(parts.join("\n\n"));
        if next > 0 {
            reply += &format!("\n\nFor older entries, repeat the call with cursor \"{next}\".");
        }
        Ok(reply)
    }
}

/// One line of the log as text.
fn tell(entry: &Entry, board: Option<&Board>, checkout: &mut Checkout<'_>) -> String {
    let field = |key| entry.text(key).map(|text| inline(&text));
    let mut head = vec![field("at"), field("tool").or(field("event")).or(field("action"))];
    head.push(field("note").map(|id| match board.and_then(|board| Some((board, board.with_id(&id)?))) {
        Some((board, note)) => board.name(note),
        None => format!("[{id}]"),
    }));
    head.push(field("client").map(|_| format!("by {}", entry.author())));
    head.push(entry.place());
    let mut lines = vec![format!("- {}", head.into_iter().flatten().collect::<Vec<_>>().join(" "))];

    let is_refused = entry.succeeded() == Some(false);
    lines.push(match field("result") {
        Some(result) if is_refused => format!("Refused: {result}"),
        Some(result) => format!("Result: {result}"),
        None => format!("Entry: {}", inline(entry.raw())),
    });
    if !is_refused {
        for (label, name) in
            [("Answer", "response"), ("Feedback", "feedback"), ("Added", "appendDescription")]
        {
            lines
                .extend(entry.argument(name).map(|value| format!("{label}: {}", inline(&text(Some(value))))));
        }
        lines.extend(field("feedback").map(|feedback| format!("Cleared feedback: {feedback}")));
        let replaced = entry.get("replaced").and_then(|replaced| replaced.get("description"));
        lines.extend(replaced.map(|passages| format!("Replaced: {}", inline(passages.raw()))));
        lines.extend(CitedRun::logged_in(entry).iter().map(CitedRun::verdict));
        lines.extend(checkout.marked_files(entry, 40).map(|files| format!("Files: {files}")));
    }
    lines.join("\n  ")
}

fn parse_since(since: &str, now: Timestamp) -> Result<Timestamp> {
    let age = || {
        let (number, unit) = since.split_at_checked(since.len().checked_sub(1)?)?;
        let minutes = [("m", 1), ("h", 60), ("d", 24 * 60), ("w", 7 * 24 * 60)]
            .into_iter()
            .find(|(name, _)| *name == unit)?
            .1;
        now.checked_sub(SignedDuration::from_mins(i64::from(number.trim().parse::<u32>().ok()?) * minutes))
            .ok()
    };
    parse_time(since).or_else(age).ok_or_else(|| {
        Error::invalid(
            format!("since is \"{}\", which is not a time.", inline(since)),
            "Give a time such as 2026-03-01T09:00:00Z, a date such as 2026-03-01, or an age such as 30m, 2h or 7d.",
        )
    })
}
