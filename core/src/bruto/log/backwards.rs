//! Reading a file's lines from its end, so that the old part costs nothing until it is needed.

use std::io::{self, Read, Seek, SeekFrom};

const CHUNK: usize = 64 * 1024;
/// A longer line is passed over without being held in memory.
const LONGEST_LINE: usize = 8 * 1024 * 1024;

pub(in crate::bruto) struct Backwards<S> {
    stream: S,
    /// Bytes that were read and not yet handed out.
    buffer: Vec<u8>,
    /// Where in the file the buffer starts.
    start: u64,
}

/// One line, without its line break.
#[derive(Debug, PartialEq)]
pub(in crate::bruto) struct Line {
    /// Where in the file it starts.
    pub offset: u64,
    /// `None` if it is too long.
    pub bytes: Option<Vec<u8>>,
}

impl<S: Read + Seek> Backwards<S> {
    /// Reads the lines before the byte `end`, or all if the file is shorter.
    pub(in crate::bruto) fn new(mut stream: S, end: u64) -> io::Result<Self> {
        let start = stream.seek(SeekFrom::End(0))?.min(end);
        Ok(Self { stream, buffer: Vec::new(), start })
    }

    pub(in crate::bruto) fn previous(&mut self) -> io::Result<Option<Line>> {
        let mut is_too_long = false;
        loop {
            let newline = memchr::memrchr(b'\n', &self.buffer);
            if newline.is_some() || self.start == 0 {
                if self.buffer.is_empty() {
                    return Ok(None);
                }
                let first = newline.map_or(0, |newline| newline + 1);
                let bytes = self.buffer.split_off(first);
                self.buffer.pop();
                return Ok(Some(Line {
                    offset: self.start + first as u64,
                    bytes: (!is_too_long).then_some(bytes),
                }));
            }
            if self.buffer.len() > LONGEST_LINE {
                is_too_long = true;
                self.buffer.clear();
            }
            // Doubling keeps a long line from being copied once for every chunk.
            let length = self.start.min(self.buffer.len().max(CHUNK) as u64);
            self.start -= length;
            let mut earlier = vec![0; length as usize];
            self.stream.seek(SeekFrom::Start(self.start))?;
            self.stream.read_exact(&mut earlier)?;
            earlier.append(&mut self.buffer);
            self.buffer = earlier;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    fn lengths(text: &str, end: u64) -> Vec<(u64, Option<usize>)> {
        let mut lines = Backwards::new(Cursor::new(text), end).unwrap();
        std::iter::from_fn(|| lines.previous().unwrap())
            .map(|line| (line.offset, line.bytes.map(|bytes| bytes.len())))
            .collect()
    }

    #[test]
    fn lines_come_last_first_with_their_offsets() {
        assert_eq!(lengths("a\nbb\nccc", u64::MAX), [(5, Some(3)), (2, Some(2)), (0, Some(1))]);
        assert_eq!(lengths("a\nbb\nccc", 5), [(5, Some(0)), (2, Some(2)), (0, Some(1))]);
        assert_eq!(lengths("", u64::MAX), []);
    }

    #[test]
    fn long_lines_span_chunks_and_huge_ones_are_passed_over() {
        let text = format!("a\n{}\n{}", "x".repeat(3 * LONGEST_LINE), "y".repeat(3 * CHUNK));
        let last = 3 * LONGEST_LINE as u64 + 3;
        assert_eq!(lengths(&text, u64::MAX), [(last, Some(3 * CHUNK)), (2, None), (0, Some(1))]);
    }

    #[test]
    fn the_last_lines_are_read_without_the_old_part() {
        let text = "a line of the log\n".repeat(100_000);
        let mut lines = Backwards::new(Cursor::new(&text), u64::MAX).unwrap();
        (0..50).for_each(|_| drop(lines.previous().unwrap()));
        assert_eq!(lines.start, (text.len() - CHUNK) as u64);
    }
}
