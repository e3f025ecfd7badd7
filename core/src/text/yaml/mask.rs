//! Characters that JavaScript's reader takes as content, but the parser refuses or, in the case of a
//! lone carriage return, takes as a line break. Bruno itself writes some of them unescaped.

use std::borrow::Cow;

use crate::text::encoding::BOM;

/// The first of a range of private characters, each of which stands in for the one this far below it.
const STAND_INS: u32 = 0x10_0000;

/// A text in which the parser finds stand-ins for those characters.
pub(super) struct Masked<'text> {
    pub(super) text: Cow<'text, str>,
    /// For each stand-in, where it ends and by how many bytes the text has grown up to there.
    growth: Vec<(usize, usize)>,
}

impl<'text> Masked<'text> {
    pub(super) fn new(original: &'text str) -> Self {
        let unchanged = Self { text: original.into(), growth: Vec::new() };
        // Without an early exit, this runs over many bytes at once.
        let is_ordinary = original.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n'));
        if is_ordinary || !original.char_indices().any(|(at, c)| is_odd(original, at, c)) {
            return unchanged;
        }
        let (mut text, mut growth) = (String::with_capacity(original.len()), Vec::new());
        for (at, c) in original.char_indices() {
            if u32::from(c) >= STAND_INS {
                return unchanged;
            }
            match char::from_u32(STAND_INS + u32::from(c)).filter(|_| is_odd(original, at, c)) {
                Some(stand_in) => {
                    text.push(stand_in);
                    growth.push((text.len(), text.len() - at - c.len_utf8()));
                }
                None => text.push(c),
            }
        }
        Self { text: text.into(), growth }
    }

    /// The place in the original of an offset into the masked text.
    pub(super) fn original_offset(&self, offset: usize) -> usize {
        let passed = self.growth.partition_point(|&(end, _)| end <= offset);
        offset - self.growth[..passed].last().map_or(0, |&(_, grown)| grown)
    }

    /// A scalar's value with its own characters.
    pub(super) fn unmask(value: &str) -> String {
        value
            .chars()
            .map(|c| u32::from(c).checked_sub(STAND_INS).and_then(char::from_u32).unwrap_or(c))
            .collect()
    }
}

fn is_odd(text: &str, at: usize, c: char) -> bool {
    match c {
        '\n' | '\t' => false,
        '\r' => text.as_bytes().get(at + 1) != Some(&b'\n'),
        BOM => at > 0,
        _ => c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
    }
}
