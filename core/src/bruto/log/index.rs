//! Where in the log each note's lines are, so that a call reads those and the new lines, and no others.

use std::collections::{HashMap, VecDeque};
use std::io::{self, Read, SeekFrom};
use std::ops::Range;
use std::sync::Mutex;

use memchr::memmem;
use serde::Deserialize;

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
            entries.extend(Entry::read(read_range(&mut *stream, range)?));
        }
        entries.retain(|entry| entry.succeeded() == Some(true) && entry.text("note").as_deref() == Some(id));
        Ok(entries)
    }

    fn places(&self, log: &Location, stream: &mut dyn Stream, id: &str) -> io::Result<VecDeque<Range<u64>>> {
        let mut logs = lock(&self.0);
        let known = logs.iter().position(|(known, _)| known == log);
        let mut lines = known.map(|index| logs.remove(index).1).unwrap_or_default();
        if tail(stream, lines.end)? != lines.tail {
            lines = Lines::default();
        }
        lines.read_on(stream)?;
        let places = lines.by_note.get(id).cloned().unwrap_or_default();
        logs.insert(0, (log.clone(), lines));
        logs.truncate(MOST_LOGS);
        Ok(places)
    }
}

impl Lines {
    fn read_on(&mut self, stream: &mut dyn Stream) -> io::Result<()> {
        if stream.seek(SeekFrom::End(0))? == self.end {
            return Ok(());
        }
        let mut reader = Backwards::new(&mut *stream, u64::MAX)?;
        // What follows the last line break is still being written, or is nothing.
        let Some(unfinished) = reader.previous()? else { return Ok(()) };
        let mut new: HashMap<String, Vec<Range<u64>>> = HashMap::new();
        while let Some(line) = reader.previous()?
            && line.offset >= self.end
        {
            let Some(bytes) = line.bytes else { continue };
            let Some(places) = note_of(&bytes).map(|id| new.entry(id).or_default()) else { continue };
            if places.len() < MOST_LINES {
                places.push(line.offset..line.offset + bytes.len() as u64);
            }
        }
        for (id, places) in new {
            let known = self.by_note.entry(id).or_default();
            known.extend(places.into_iter().rev());
            known.drain(..known.len().saturating_sub(MOST_LINES));
        }
        self.end = unfinished.offset;
        self.tail = tail(stream, self.end)?;
        Ok(())
    }
}

/// The id of a line's note, found without parsing the line. Within a string these quotes would be escaped.
fn note_of(line: &[u8]) -> Option<String> {
    const KEY: &[u8] = b"\"note\":";
    let value = &line[memmem::find(line, KEY)? + KEY.len()..];
    String::deserialize(&mut serde_json::Deserializer::from_slice(value)).ok()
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
