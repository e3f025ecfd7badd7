//! Lines and their endings.

/// The line ending that new lines in `text` should get: the one that most of its lines have.
pub(crate) fn ending(text: &str) -> &'static str {
    let all = memchr::memchr_iter(b'\n', text.as_bytes()).count();
    let windows = memchr::memmem::find_iter(text.as_bytes(), b"\r\n").count();
    if windows * 2 > all { "\r\n" } else { "\n" }
}

/// The number, counted from 1, of the line that holds byte `offset`.
pub(crate) fn line_at(text: impl AsRef<[u8]>, offset: usize) -> usize {
    let text = text.as_ref();
    memchr::memchr_iter(b'\n', &text[..offset.min(text.len())]).count() + 1
}

/// The offset at which the line that holds byte `offset` starts.
pub(crate) fn start_of_line(text: &str, offset: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..offset.min(text.len())]).map_or(0, |newline| newline + 1)
}

/// The longest start of `text` that has at most `bytes` bytes.
pub(crate) fn clip(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// Where the lines of a text start, for looking up many of them. Lines are counted from 1.
pub(crate) struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1);
        Self { text, starts: std::iter::once(0).chain(later).collect() }
    }

    pub(crate) fn count(&self) -> usize {
        self.starts.len()
    }

    /// The number of the line that holds byte `offset`.
    pub(crate) fn line_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    /// A line without its ending; empty if there is no such line.
    pub(crate) fn line(&self, number: usize) -> &'a str {
        let start = self.starts.get(number.wrapping_sub(1)).copied().unwrap_or(self.text.len());
        let end = self.starts.get(number).copied().unwrap_or(self.text.len());
        self.text.get(start..end).unwrap_or_default().trim_end_matches(['\r', '\n'])
    }
}

/// `text` with each range replaced by its new text. The ranges are in order and do not overlap.
pub(crate) fn replace_ranges(
    text: &str,
    replacements: impl IntoIterator<Item = (std::ops::Range<usize>, impl AsRef<str>)>,
) -> String {
    let (mut replaced, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, new) in replacements {
        replaced.extend([&text[copied..range.start], new.as_ref()]);
        copied = range.end;
    }
    replaced + &text[copied..]
}
