//! The lines of the log that a caller asked for, from its end.

use jiff::Timestamp;

use crate::bruto::Bruto;
use crate::bruto::board::{Board, search_key};
use crate::bruto::log::{Backwards, Entry};
use crate::bruto::project::Project;
use crate::ports::storage::{Fault, Stream};
use crate::{Code, Error, Location, Result};

/// Clocks differ and sync tools merge logs, so one line that is too old does not end the search.
const OLD_LINES_IN_A_ROW: usize = 200;

#[derive(Default)]
pub(super) struct Filter<'a> {
    /// `None` while the board is broken.
    pub board: Option<&'a Board>,
    pub subject: Option<Subject>,
    /// An agent id or a client's name, in lower case.
    pub by: Option<String>,
    pub since: Option<Timestamp>,
}

/// Which note's lines are wanted.
pub(super) enum Subject {
    /// One that is on the board, by its whole id.
    Present(String),
    /// One that may have been deleted, by the start of its search key.
    Gone(String),
}

pub(super) struct Reader<'a> {
    log: Location,
    lines: Backwards<Box<dyn Stream>>,
    filter: &'a Filter<'a>,
    /// How many lines could not be read.
    pub skipped: usize,
}

impl<'a> Reader<'a> {
    /// Reads the lines before the byte `end`. `None` if there is no log.
    pub(super) fn open(
        bruto: &Bruto,
        project: &Project,
        filter: &'a Filter<'a>,
        end: u64,
    ) -> Result<Option<Self>> {
        let log = project.log();
        let Some(stream) = bruto.ports.storage.open(&log)? else { return Ok(None) };
        let lines = Backwards::new(stream, end).map_err(|error| unreadable(&log, &error))?;
        Ok(Some(Self { log, lines, filter, skipped: 0 }))
    }

    /// The next older entry that passes the filter, and where its line starts.
    pub(super) fn previous(&mut self) -> Result<Option<(Entry, u64)>> {
        let mut too_old = 0;
        while too_old < OLD_LINES_IN_A_ROW
            && let Some(line) = self.lines.previous().map_err(|error| unreadable(&self.log, &error))?
        {
            if line.bytes.as_ref().is_some_and(|bytes| bytes.trim_ascii().is_empty()) {
                continue;
            }
            match line.bytes.and_then(Entry::read) {
                None => self.skipped += 1,
                Some(entry) if self.filter.since.is_some_and(|since| entry.at < since) => too_old += 1,
                Some(entry) if self.filter.passes(&entry) => return Ok(Some((entry, line.offset))),
                Some(_) => too_old = 0,
            }
        }
        Ok(None)
    }
}

fn unreadable(log: &Location, error: &std::io::Error) -> Error {
    Fault::Other { reason: error.to_string() }.at(log).into()
}

impl Filter<'_> {
    fn passes(&self, entry: &Entry) -> bool {
        let is_by = |by: &String| {
            ["agent", "client"]
                .iter()
                .any(|key| entry.text(key).is_some_and(|name| name.to_lowercase() == *by))
        };
        !entry.is_bookkeeping()
            && self.by.as_ref().is_none_or(is_by)
            && self.subject.as_ref().is_none_or(|subject| subject.is_in(entry, self.board))
    }
}

impl Subject {
    pub(super) fn new(board: Option<&Board>, reference: &str) -> Result<Self> {
        match board.map(|board| board.find(reference)) {
            Some(Ok(target)) => Ok(Self::Present(target.id().to_owned())),
            Some(Err(error)) if error.code() != Code::NotFound => Err(error),
            _ => Ok(Self::Gone(search_key(reference))),
        }
    }

    pub(super) fn is(&self, id: &str) -> bool {
        match self {
            Self::Present(whole) => id == whole,
            Self::Gone(start) => search_key(id).starts_with(start),
        }
    }

    fn is_in(&self, entry: &Entry, board: Option<&Board>) -> bool {
        // A call that was refused for its arguments did not get as far as finding its note.
        if let (Self::Present(whole), None) = (self, entry.get("note")) {
            let given = entry.argument("id").and_then(|id| id.as_str());
            return given
                .zip(board)
                .is_some_and(|(id, board)| board.find(&id).is_ok_and(|it| it.id() == whole));
        }
        entry.note_ids().iter().any(|id| self.is(id))
    }
}
