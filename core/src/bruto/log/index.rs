//! Where in the log each note's lines are, so that a call reads those and the new lines, and no others.

use std::collections::{HashMap, VecDeque};
use std::io::{self, Read, SeekFrom};
use std::ops::Range;
use std::sync::Mutex;

use memchr::memmem;
use serde::de::DeserializeOwned;

use super::{Backwards, Entry};
use crate::Location;
use crate::ports::storage::Stream;
use crate::sync::lock;

const MOST_LOGS: usize = 4;
/// How many of a note's latest lines are remembered.
const MOST_LINES: usize = 200;
/// How many bytes are compared to see that a log has only grown. Git and sync tools can replace it.
const TAIL: u64 = 512;

/// The logs that were read last, the latest first.
#[derive(Default)]
pub(in crate::bruto) struct Index(Mutex<Vec<(Location, Lines)>>);

#[derive(Default)]
struct Lines {
    by_note: HashMap<String, VecDeque<Range<u64>>>,
    /// Where the last whole line ends, and the bytes before that.
    end: u64,
    tail: Vec<u8>,
}

impl Index {
    /// The latest lines of successful calls about the note `id`, oldest first.
    pub(super) fn entries(
        &self,
        log: &Location,
        mut stream: Box<dyn Stream>,
        id: &str,
    ) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for range in self.places(log, &mut *stream, id)? {
            if let Some(mut entry) = Entry::read(read_range(&mut *stream, range)?)
                && entry.succeeded() == Some(true)
                && let Some(subject) = entry.note_ids().iter().position(|other| other == id)
            {
                entry.subject = subject;
                entries.push(entry);
            }
        }
        Ok(entries)
    }

    fn places(&self, log: &Location, stream: &mut dyn Stream, id: &str) -> io::Result<VecDeque<Range<u64>>> {
        let mut logs = lock(&self.0);
        let known = logs.iter().position(|(known, _)| known == log);
        let mut lines = known.map(|index| logs.remove(index).1).unwrap_or_default();
        if tail(stream, lines.end)? != lines.tail {
            lines = Lines::default();
        }
        let unfinished = lines.read_on(stream)?;
        let mut places = lines.by_note.get(id).cloned().unwrap_or_default();
        places.extend(unfinished);
        logs.insert(0, (log.clone(), lines));
        logs.truncate(MOST_LOGS);
        Ok(places)
    }
}

impl Lines {
    /// Returns the place of what follows the last line break. That may still be growing, so it is not remembered.
    fn read_on(&mut self, stream: &mut dyn Stream) -> io::Result<Option<Range<u64>>> {
        if stream.seek(SeekFrom::End(0))? == self.end {
            return Ok(None);
        }
        let mut reader = Backwards::new(&mut *stream, u64::MAX)?;
        let Some(unfinished) = reader.previous()? else { return Ok(None) };
        let mut new: HashMap<String, Vec<Range<u64>>> = HashMap::new();
        while let Some(line) = reader.previous()?
            && line.offset >= self.end
        {
            let Some(bytes) = line.bytes else { continue };
            for id in notes_of(&bytes) {
                let places = new.entry(id).or_default();
                if places.len() < MOST_LINES {
                    places.push(line.offset..line.offset + bytes.len() as u64);
                }
            }
        }
        for (id, places) in new {
            let known = self.by_note.entry(id).or_default();
            known.extend(places.into_iter().rev());
            known.drain(..known.len().saturating_sub(MOST_LINES));
        }
        self.end = unfinished.offset;
        self.tail = tail(stream, self.end)?;
        Ok(unfinished.bytes.map(|bytes| self.end..self.end + bytes.len() as u64))
    }
}

/// The ids of the notes that a successful call was about, found without parsing its line.
fn notes_of(line: &[u8]) -> Vec<String> {
    if member(line, "\"ok\":") != Some(true) {
        return Vec::new();
    }
    member(line, "\"notes\":").unwrap_or_else(|| Vec::from_iter(member(line, "\"note\":")))
}

/// The value after the first `key`, which cannot be part of a string because of its quotes.
fn member<T: DeserializeOwned>(line: &[u8], key: &str) -> Option<T> {
    let value = &line[memmem::find(line, key.as_bytes())? + key.len()..];
    T::deserialize(&mut serde_json::Deserializer::from_slice(value)).ok()
}

fn tail(stream: &mut dyn Stream, end: u64) -> io::Result<Vec<u8>> {
    read_range(stream, end.saturating_sub(TAIL)..end)
}

fn read_range(stream: &mut dyn Stream, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity((range.end - range.start) as usize);
    stream.seek(SeekFrom::Start(range.start))?;
    stream.take(range.end - range.start).read_to_end(&mut bytes)?;
    Ok(bytes)
}
