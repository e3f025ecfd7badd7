//! A file's earlier contents, told in terms of its later ones.
//!
//! Only the lines that the later contents lack are stored. That keeps the record of a small edit small,
//! and keeps out of it a credential that the edit left where it was.

use std::borrow::Cow;
use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Delta(Vec<Piece>);

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Piece {
    /// The start and the end of some bytes in the later contents.
    Kept(usize, usize),
    Text(String),
    Binary {
        base64: String,
    },
}

impl Delta {
    pub(super) fn between(earlier: &[u8], later: &[u8]) -> Self {
        let (mut starts, mut start) = (HashMap::new(), 0);
        for line in lines(later) {
            starts.entry(line).or_insert(start);
            start += line.len();
        }
        let (mut pieces, mut removed) = (Vec::new(), Vec::new());
        for line in lines(earlier) {
            if removed.is_empty()
                && let Some(Piece::Kept(_, end)) = pieces.last_mut()
                && later[*end..].starts_with(line)
            {
                *end += line.len();
            } else if let Some(&start) = starts.get(line) {
                pieces.extend(Piece::holding(std::mem::take(&mut removed)));
                pieces.push(Piece::Kept(start, start + line.len()));
            } else {
                removed.extend_from_slice(line);
            }
        }
        pieces.extend(Piece::holding(removed));
        Self(pieces)
    }

    /// The earlier contents; `None` if the delta is damaged.
    pub(super) fn apply(&self, later: &[u8]) -> Option<Vec<u8>> {
        let mut earlier = Vec::new();
        for piece in &self.0 {
            match piece {
                Piece::Kept(start, end) => earlier.extend_from_slice(later.get(*start..*end)?),
                Piece::Text(text) => earlier.extend_from_slice(text.as_bytes()),
                Piece::Binary { base64 } => BASE64.decode_vec(base64, &mut earlier).ok()?,
            }
        }
        Some(earlier)
    }

    /// What it stores of the earlier contents.
    pub(super) fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Kept(..) => None,
            Piece::Text(text) => Some(Cow::from(text)),
            Piece::Binary { base64 } => {
                Some(String::from_utf8_lossy(&BASE64.decode(base64).ok()?).into_owned().into())
            }
        })
    }
}

impl Piece {
    fn holding(bytes: Vec<u8>) -> Option<Self> {
        match String::from_utf8(bytes) {
            Ok(text) if text.is_empty() => None,
            Ok(text) => Some(Self::Text(text)),
            Err(error) => Some(Self::Binary { base64: BASE64.encode(error.as_bytes()) }),
        }
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_earlier_contents_come_back() {
        let texts: [&[u8]; 7] =
            [b"", b"a", b"a\n", b"a\nb\r\na\nc", b"c\na\nb\r\n", b"\xff\n\0a\na\n", b"\n\n\nab"];
        for earlier in texts {
            for later in texts {
                let stored = serde_json::to_string(&Delta::between(earlier, later)).unwrap();
                let delta: Delta = serde_json::from_str(&stored).unwrap();
                assert_eq!(delta.apply(later).unwrap(), earlier, "{stored}");
            }
        }
    }

    #[test]
    fn only_removed_lines_are_stored() {
        let delta = Delta::between(b"url: a\ntoken: t\nb: 1\nend\n", b"url: c\ntoken: t\nend\n");
        assert_eq!(Vec::from_iter(delta.texts()), ["url: a\n", "b: 1\n"]);
    }
}
