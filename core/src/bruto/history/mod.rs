//! `get_history`: the log, newest first.

mod backwards;

use std::collections::HashMap;

pub(super) use backwards::Backwards;
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Bruto;
use super::board::{Board, parse_time, search_key, text};
use super::describe::who;
use super::project::Project;
use super::words::{LARGEST_REPLY, USUAL_REPLY, bounded, count, inline, some_of};
use crate::ports::storage::Fault;
use crate::text::json::{Node, Tree};
use crate::text::lines::clip;
use crate::{Call, Code, Error, Result};

const USUAL_PAGE: usize = 20;
/// Clocks differ and sync tools merge logs, so one line that is too old does not end the search.
const OLD_LINES_IN_A_ROW: usize = 200;

/// The arguments of [`Bruto::get_history`].
#[derive(Deserialize, JsonSchema)]
pub struct GetHistory {
    project: Option<String>,
    id: Option<String>,
    /// An agent id or a client's name.
    by: Option<String>,
    /// An ISO time or date, or an age such as 2h or 7d.
    since: Option<String>,
    #[schemars(range(min = 1, max = 500))]
    limit: Option<usize>,
    cursor: Option<String>,
}

/// Which note's lines are wanted.
enum Subject {
    /// One that is on the board, by its whole id.
    Present(String),
    /// One that may have been deleted, by the start of its search key.
    Gone(String),
}

/// Turns lines of the log into text.
struct Narrator<'a> {
    bruto: &'a Bruto,
    project: &'a Project,
    board: Option<&'a Board>,
    /// What each file hashes to now.
    hashes: HashMap<String, Option<String>>,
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
        let board = self.read_board(&project).ok();
        let subject = given(input.id).map(|id| Subject::new(board.as_deref(), &id)).transpose()?;
        let by = given(input.by).map(|by| by.to_lowercase());
        let since =
            given(input.since).map(|since| parse_since(&since, self.ports.clock.now())).transpose()?;
        let end = given(input.cursor).map_or(Ok(u64::MAX), |cursor| cursor.parse()).map_err(|_| {
            Error::invalid("The cursor is not one that get_history gave.", "Start again without a cursor.")
        })?;
        let (most, room) = input.limit.map_or((USUAL_PAGE, USUAL_REPLY), |limit| (limit, LARGEST_REPLY));

        let log = project.log();
        let Some(stream) = self.ports.storage.open(&log)? else {
            return Ok("The log is empty: no agent has written to this board yet.".to_owned());
        };
        let unreadable = |error: std::io::Error| Fault::Other { reason: error.to_string() }.at(&log);
        let mut lines = Backwards::new(stream, end).map_err(unreadable)?;
        let mut narrator =
            Narrator { bruto: self, project: &project, board: board.as_deref(), hashes: HashMap::new() };
        let (mut told, mut used, mut skipped, mut too_old, mut cursor) = (Vec::new(), 0, 0, 0, None);
        while let Some(line) = lines.previous().map_err(unreadable)? {
            if line.bytes.as_ref().is_some_and(|bytes| bytes.trim_ascii().is_empty()) {
                continue;
            }
            let Some((tree, at)) = line.bytes.and_then(read_entry) else {
                skipped += 1;
                continue;
            };
            too_old = if since.is_some_and(|since| at < since) { too_old + 1 } else { 0 };
            if too_old == OLD_LINES_IN_A_ROW {
                break;
            }
            let entry = tree.root();
            let is_by = |by: &String| {
                ["agent", "client"].iter().any(|key| text(entry.get(key)).to_lowercase() == *by)
            };
            if too_old > 0
                || !by.as_ref().is_none_or(is_by)
                || !subject.as_ref().is_none_or(|subject| subject.is_in(entry, board.as_deref()))
            {
                continue;
            }
            let story = narrator.tell(entry);
            used += story.len() + 1;
            told.push(story);
            // Nothing happened to a note before it was created.
            if matches!(subject, Some(Subject::Present(_)))
                && text(entry.get("tool")).starts_with("create_note")
            {
                break;
            }
            if told.len() >= most || used + 1_000 > room {
                cursor = Some(line.offset).filter(|offset| *offset > 0);
                break;
            }
        }

        let mut parts = vec![if told.is_empty() { "No entries match.".to_owned() } else { told.join("\n") }];
        parts.extend(
            (skipped > 0).then(|| format!("Skipped {} that could not be read.", count(skipped, "line"))),
        );
        let mut reply = bounded(parts.join("\n\n"));
        reply.extend(
            cursor.map(|cursor| format!("\n\nFor older entries, repeat the call with cursor \"{cursor}\".")),
        );
        Ok(reply)
    }
}

impl Subject {
    fn new(board: Option<&Board>, reference: &str) -> Result<Self> {
        match board.map(|board| board.find(reference)) {
            Some(Ok(target)) => Ok(Self::Present(target.id().to_owned())),
            Some(Err(error)) if error.code() != Code::NotFound => Err(error),
            _ => Ok(Self::Gone(search_key(reference))),
        }
    }

    fn is_in(&self, entry: Node<'_>, board: Option<&Board>) -> bool {
        // A call that was refused for its arguments did not get as far as finding its note.
        if let (Self::Present(whole), None) = (self, entry.get("note")) {
            let given = entry.get("args").and_then(|arguments| arguments.get("id")?.as_str());
            return given
                .zip(board)
                .is_some_and(|(id, board)| board.find(&id).is_ok_and(|it| it.id() == whole));
        }
        let ids = entry.get("note").into_iter().chain(entry.get("notes").into_iter().flat_map(Node::items));
        ids.filter_map(Node::as_str).any(|id| match self {
            Self::Present(whole) => id == *whole,
            Self::Gone(start) => search_key(&id).starts_with(start),
        })
    }
}

impl Narrator<'_> {
    /// The app adds lines in shapes of its own, so any member may be missing.
    fn tell(&mut self, entry: Node<'_>) -> String {
        let field = |key| Some(inline(&text(entry.get(key)))).filter(|text| !text.is_empty());
        let mut head = vec![field("at"), field("tool").or(field("event")).or(field("action"))];
        head.push(field("note").map(
            |id| match self.board.and_then(|board| Some((board, board.with_id(&id)?))) {
                Some((board, note)) => board.name(note),
                None => format!("[{id}]"),
            },
        ));
        head.push(field("client").map(|client| {
            format!("by {}", who(&client, field("version").as_deref(), field("agent").as_deref()))
        }));
        head.push(field("commit").map(|commit| format!("at commit {}", clip(&commit, 12))));
        let mut lines = vec![format!("- {}", head.into_iter().flatten().collect::<Vec<_>>().join(" "))];

        let is_refused = entry.get("ok").is_some_and(|ok| ok.raw() == "false");
        let label = if is_refused { "Refused" } else { "Result" };
        lines.push(field("result").map_or_else(
            || format!("  Entry: {}", inline(entry.raw())),
            |result| format!("  {label}: {result}"),
        ));
        let answer = entry.get("args").and_then(|arguments| arguments.get("response")?.as_str());
        lines.extend(answer.filter(|_| !is_refused).map(|answer| format!("  Answer: {}", inline(&answer))));
        lines.extend(entry.get("files").filter(|_| !is_refused).and_then(|files| self.files(files)));
        lines.join("\n")
    }

    /// Each file that the entry hashed, those that differ now first and marked.
    fn files(&mut self, files: Node<'_>) -> Option<String> {
        let mut marked = Vec::new();
        for (path, hash) in files.members() {
            let now = self
                .hashes
                .entry(path.to_string())
                .or_insert_with(|| self.bruto.fingerprint(&self.project.work, &path));
            let mark = match (hash.as_str().as_deref(), now.as_deref()) {
                (then, now) if then == now => "",
                (_, None) => " (changed since: deleted)",
                (None, _) => " (changed since: created)",
                _ => " (changed since)",
            };
            marked.push((mark, path));
        }
        marked.sort_by_key(|(mark, _)| mark.is_empty());
        let names = marked.iter().map(|(mark, path)| format!("{}{mark}", inline(path)));
        (!marked.is_empty()).then(|| format!("  Files: {}", some_of(names, 40)))
    }
}

/// A line that is an object with a time.
fn read_entry(bytes: Vec<u8>) -> Option<(Tree, Timestamp)> {
    let tree = Tree::parse(String::from_utf8(bytes).ok()?).ok()?;
    let at = parse_time(&tree.root().get("at")?.as_str()?)?;
    Some((tree, at))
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
