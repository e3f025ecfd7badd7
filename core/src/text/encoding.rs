//! From a file's bytes to its text.

use super::ParseError;

/// The byte order mark that some Windows editors put first.
pub(crate) const BOM: char = '\u{feff}';

/// The text of a UTF-8 file, with its BOM if it has one. Any other encoding is refused by name.
pub(crate) fn decode(bytes: &[u8]) -> Result<&str, ParseError> {
    let wide = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Some("UTF-32"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=0x7f, 0, _, 0, ..] | [0, 1..=0x7f, 0, ..] => {
            Some("UTF-16")
        }
        _ => None,
    };
    if let Some(encoding) = wide {
        return Err(ParseError::at(
            "",
            0,
            format!("the file is saved as {encoding} and must be saved as UTF-8"),
        ));
    }
    std::str::from_utf8(bytes).map_err(|error| {
        let valid = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        let reason = match error.error_len() {
            Some(_) => {
                "the file must be saved as UTF-8, but has a byte of another encoding, such as Windows-1252"
            }
            None => "the file is cut short or not saved as UTF-8: it ends inside a character",
        };
        ParseError::at(&valid, valid.len(), reason).without_excerpt()
    })
}

/// A text for searching a file that may be in any encoding. Dropping the NULs makes ASCII in UTF-16 readable.
pub(crate) fn decode_roughly(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace('\0', "")
}

/// The same as [`decode`], without a copy.
pub(crate) fn decode_owned(bytes: Vec<u8>) -> Result<String, ParseError> {
    decode(&bytes)?;
    Ok(String::from_utf8(bytes).expect("decode has checked the bytes"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_encodings_are_named() {
        assert!(decode(b"\xff\xfea\0").unwrap_err().reason.contains("UTF-16"));
        assert!(decode(b"a\0b\0").unwrap_err().reason.contains("UTF-16"));
        let latin = decode(b"one\ncaf\xe9 au lait").unwrap_err();
        assert_eq!((latin.line, latin.column), (2, 4));
        assert!(latin.reason.contains("Windows-1252"));
    }

    #[test]
    fn a_bom_is_kept() {
        assert_eq!(decode("\u{feff}a".as_bytes()), Ok("\u{feff}a"));
    }
}
