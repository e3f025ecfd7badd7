//! What a command sends as its body, and the mode in which Bruno sends the same.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use crate::bruno::tools::import::http::{FORM, encode_around_variables, encode_field};
use crate::text::json;
use crate::{Error, Result};

const ESCAPED_BY_CURL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// What the flags of the `-d` family add up to.
#[derive(Default)]
pub(super) struct Data {
    pub(super) text: Option<String>,
    pub(super) files: Vec<String>,
}

impl Data {
    pub(super) fn add(&mut self, piece: &str, separator: &str) {
        match &mut self.text {
            Some(text) if !text.is_empty() => text.extend([separator, piece]),
            _ => self.text = Some(piece.to_owned()),
        }
    }

    pub(super) fn add_text_or_file(&mut self, value: &str, separator: &str) -> Result<()> {
        match value.strip_prefix('@') {
            Some(path) => self.files.push(file_path(path)?),
            None => self.add(value, separator),
        }
        Ok(())
    }

    /// As `--data-urlencode`: the name stays as it is.
    pub(super) fn add_encoded(&mut self, value: &str) -> Result<()> {
        let piece = match value.split_once('=') {
            Some(("", content)) => encode(content),
            Some((name, content)) => format!("{name}={}", encode(content)),
            None if value.contains('@') => return Err(reads_a_file()),
            None => encode(value),
        };
        self.add(&piece, "&");
        Ok(())
    }
}

/// Form encoding as curl does it, which leaves `{{variables}}` whole.
fn encode(text: &str) -> String {
    encode_around_variables(text, |piece| {
        utf8_percent_encode(piece, ESCAPED_BY_CURL).to_string().replace("%20", "+")
    })
}

pub(super) fn file_path(path: &str) -> Result<String> {
    match path {
        "" | "-" | "." => {
            Err(Error::invalid("it reads the standard input.", "Give the body as --data-raw '...'."))
        }
        path => Ok(path.to_owned()),
    }
}

fn reads_a_file() -> Error {
    Error::invalid(
        "it takes a field's text from a file, which Bruno cannot do.",
        "Write the text in its place.",
    )
}

/// The body that sends `text` as it is.
pub(super) fn of_text(text: &str, content_type: &str) -> Value {
    let media_type = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    if media_type == FORM
        && let Some(rows) = form_rows(text)
    {
        return json!({"mode": "formUrlEncoded", "formUrlEncoded": rows});
    }
    let mode = match media_type {
        _ if text.is_empty() => return json!({"mode": "none"}),
        // In this mode Bruno removes what it takes for comments, which JSON cannot have.
        it if it.ends_with("json") && (json::read(text).is_ok() || text.contains("{{")) => "json",
        it if it.ends_with("xml") => "xml",
        _ => "text",
    };
    json!({"mode": mode, mode: text})
}

/// The fields of a form, if Bruno would encode them to the very same bytes.
fn form_rows(text: &str) -> Option<Vec<Value>> {
    let decode = |spelled: &str| {
        let plain = percent_decode_str(&spelled.replace('+', " ")).decode_utf8().ok()?.into_owned();
        let fits_a_row =
            plain.trim() == plain && !plain.contains(char::is_control) && !plain.starts_with("'''");
        (fits_a_row && encode_field(&plain) == spelled).then_some(plain)
    };
    let row = |pair: &str| {
        let (name, value) =
            pair.split_once('=').filter(|(name, _)| !name.is_empty() && !name.contains("{{"))?;
        Some(json!({"name": decode(name)?, "value": decode(value)?}))
    };
    text.split('&').map(row).collect()
}

/// One part of a multipart form.
pub(crate) struct Part {
    name: String,
    /// The text, or the path of the file.
    value: String,
    pub(super) is_file: bool,
    content_type: Option<String>,
    /// Whether it had a `;filename=` or the like, for which a row has no place.
    pub(super) has_lost_options: bool,
}

impl Part {
    pub(crate) fn new(name: &str, value: &str, is_file: bool, content_type: Option<&str>) -> Self {
        let (name, value, content_type) =
            (name.to_owned(), value.to_owned(), content_type.map(str::to_owned));
        Self { name, value, is_file, content_type, has_lost_options: false }
    }

    /// Reads the value of `-F`, or of `--form-string` if it `is_literal`.
    pub(super) fn read(field: &str, is_literal: bool) -> Result<Self> {
        let malformed = || Error::invalid("its value has no name.", "Write it as name=value or name=@file.");
        let (name, value) =
            field.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or_else(malformed)?;
        if value.starts_with('<') && !is_literal {
            return Err(reads_a_file());
        }
        let path = value.strip_prefix('@').filter(|_| !is_literal);
        let (value, options) =
            if is_literal { (value.to_owned(), "") } else { split_word(path.unwrap_or(value)) };
        let options = options.split(';').map(str::trim).filter(|option| !option.is_empty());
        let (lost, of_type): (Vec<_>, Vec<_>) =
            options.partition(|option| !option.starts_with("type=") && !option.starts_with("charset="));
        Ok(Self {
            name: name.to_owned(),
            value: if path.is_some() { file_path(&value)? } else { value },
            is_file: path.is_some(),
            content_type: of_type.join(";").strip_prefix("type=").map(str::to_owned),
            has_lost_options: !lost.is_empty(),
        })
    }

    /// The parts of a body that a browser has spelled out. It names files but leaves out their contents.
    pub(super) fn all_in(text: &str, content_type: &str) -> Option<Vec<Self>> {
        let (_, boundary) = content_type.strip_prefix("multipart/form-data")?.split_once("boundary=")?;
        let delimiter = format!("--{}", boundary.split(';').next()?.trim_matches('"'));
        let inner = text.trim_end().strip_prefix(&delimiter)?.strip_suffix(&format!("{delimiter}--"))?;
        let read = |part: &str| {
            let (head, content) = part.split_once("\r\n\r\n")?;
            let quoted = |key: &str| Some(head.split_once(key)?.1.split_once('"')?.0.to_owned());
            let mut headers = head.lines().filter_map(|line| line.split_once(':'));
            let content_type = headers.find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
            let (content, file) = (content.strip_suffix("\r\n").unwrap_or(content), quoted(" filename=\""));
            Some(Self {
                name: quoted(" name=\"")?,
                is_file: file.is_some(),
                has_lost_options: file.is_some() && !content.is_empty(),
                value: file.unwrap_or_else(|| content.to_owned()),
                content_type: content_type.map(|(_, value)| value.trim().to_owned()),
            })
        };
        inner.split(&delimiter).map(read).collect()
    }

    pub(super) fn row(&self) -> Value {
        let (kind, value) =
            if self.is_file { ("file", json!([self.value])) } else { ("text", json!(self.value)) };
        json!({"name": self.name, "type": kind, "value": value, "contentType": self.content_type})
    }
}

/// A word that is in double quotes or ends at a `;`, and what follows it.
fn split_word(text: &str) -> (String, &str) {
    if let Some(quoted) = text.strip_prefix('"') {
        let (mut word, mut chars) = (String::new(), quoted.chars());
        while let Some(c) = chars.next() {
            match c {
                '"' => return (word, chars.as_str()),
                '\\' if chars.as_str().starts_with(['"', '\\']) => word.extend(chars.next()),
                c => word.push(c),
            }
        }
    }
    let (word, rest) = text.split_once(';').unwrap_or((text, ""));
    (word.trim().to_owned(), rest)
}
