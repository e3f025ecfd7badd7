//! The parts of a multipart form in a curl command.
//!
//! The value of `-F` has a syntax of its own, in which `@`, `<`, `;` and `,` read files and add
//! headers. So a user's text is given to `--form-string`, or stands between that syntax's quotes.

use std::path::Path;

use super::Draft;
use super::body::{Options, absolute};
use super::word::Word;
use crate::bruno::model::view::{Row, Rows};
use crate::bruno::tools::resolve::sent::FilledHeader;
use crate::text::lines::clip;

const FORM_DATA: &str = "multipart/form-data";
/// The extensions for which curl chooses the same type as `bru`.
const KNOWN_TO_CURL: &[&str] =
    &["", "bin", "gif", "htm", "html", "jpeg", "jpg", "pdf", "png", "svg", "txt", "xml"];
/// Common extensions that only `bru` knows.
const TYPES: &[(&str, &str)] = &[
    ("csv", "text/csv"),
    ("gz", "application/gzip"),
    ("json", "application/json"),
    ("md", "text/markdown"),
    ("webp", "image/webp"),
    ("zip", "application/zip"),
];

/// A part whose content is in the syntax of `-F` already.
struct Part<'a> {
    name: &'a str,
    content: Word,
    content_type: &'a str,
    file_name: Option<String>,
}

/// The options for the parts of a form that has the type `form_type`.
pub(super) fn parts(draft: &mut Draft<'_>, rows: Rows<'_>, form_type: &str) -> Options {
    let mut options = Options::new();
    for row in rows.enabled() {
        // curl ends a name at its first `=`, and calls the parts of other forms attachments.
        let is_usual = !row.name().contains('=') && form_type.starts_with(FORM_DATA);
        if row.is_file() {
            for path in row.file_paths() {
                options.push(("-F", file_part(draft, row, path).spelled(is_usual)));
            }
            continue;
        }
        let value = draft.filled(row.text());
        if is_usual && row.content_type().is_empty() {
            options.push(("--form-string", Word::text(row.name()).and("=").and(value)));
            continue;
        }
        if value.as_text().is_none() {
            draft.warnings.push(format!(
                "In the shell variables of the part {:?}, put a backslash before each \" and \\.",
                clip(row.name(), 80)
            ));
        }
        let part = Part {
            name: row.name(),
            content: quoted(value),
            content_type: row.content_type(),
            file_name: None,
        };
        options.push(("-F", part.spelled(is_usual)));
    }
    options
}

/// curl adds its boundary to a `Content-Type`, and has the usual one without being told.
pub(super) fn leave_boundary_to_curl(headers: &mut Vec<FilledHeader<'_>>, place: usize) {
    let is_boundary = |parameter: &str| parameter.trim().to_ascii_lowercase().starts_with("boundary=");
    let kept: Vec<&str> = headers[place].value.split(';').filter(|it| !is_boundary(it)).collect();
    headers[place].value = kept.join(";");
    if headers[place].value == FORM_DATA {
        headers.remove(place);
    }
}

fn file_part<'a>(draft: &mut Draft<'_>, row: Row<'a>, template: &str) -> Part<'a> {
    let filled = draft.sent.fill(template);
    let path = Path::new(filled.trim());
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let mut content_type = row.content_type();
    if content_type.is_empty() && !KNOWN_TO_CURL.contains(&extension.as_str()) {
        match TYPES.iter().find(|(known, _)| *known == extension) {
            Some((_, known)) => content_type = known,
            None => draft.warnings.push(format!(
                "bru chooses the type of the part {:?} by its file's extension, and curl may not. Give the row a \
                 contentType.",
                clip(row.name(), 80)
            )),
        }
    }
    // A variable at the start may well hold an absolute path.
    let whole = if filled.starts_with("{{") { filled.clone() } else { absolute(draft.root, filled.trim()) };
    let file_name = path.file_name().map(|name| name.to_string_lossy().into_owned());
    let content = Word::text("@").and(quoted(draft.variables.word(&whole)));
    Part { name: row.name(), content, content_type, file_name }
}

impl Part<'_> {
    /// The value of `-F`. Unless the part `is_usual`, its `Content-Disposition` is spelled out.
    fn spelled(self, is_usual: bool) -> Word {
        let Self { name, content, content_type, file_name } = self;
        let mut word = Word::text(if is_usual { name } else { "" }).and("=").and(content);
        if !is_usual {
            let file_name = file_name.map(|it| format!("; filename=\"{it}\"")).unwrap_or_default();
            word = word.and(header(&format!("Content-Disposition: form-data; name=\"{name}\"{file_name}")));
        }
        if content_type.is_empty() {
            word
        } else if is_bare_type(content_type) {
            word.and(";type=").and(content_type)
        } else {
            word.and(header(&format!("Content-Type: {content_type}")))
        }
    }
}

/// Whether a type is like `text/csv`, with nothing that `-F` would read as more.
fn is_bare_type(content_type: &str) -> bool {
    let is_bare =
        |half: &str| !half.is_empty() && half.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    content_type.split_once('/').is_some_and(|(kind, subtype)| is_bare(kind) && is_bare(subtype))
}

fn header(line: &str) -> Word {
    Word::text(";headers=").and(quoted(Word::text(line.replace(['\r', '\n'], " "))))
}

fn quoted(word: Word) -> Word {
    Word::text("\"").and(word.map_text(|text| text.replace('\\', r"\\").replace('"', "\\\""))).and("\"")
}
