//! From a file's text to its model and back, for `.bru` and for YAML. Nothing here uses a port.
//!
//! Both map a file to the same model: the JSON that Bruno's own reader gives, without `uid`s and
//! without members that are null, `""`, `[]` or `{}`.

mod bru;
mod config;
mod convert;
mod document;
mod file;
pub(crate) mod fit;
pub(crate) mod yml;

pub(crate) use config::Config;
pub(crate) use convert::{collection_model, convert_model};
pub(crate) use document::Document;
pub(crate) use file::{ParsedFile, Place};
use serde_json::Value;

use crate::bruno::model::view::Item;
use crate::bruno::model::{FileKind, Format};
use crate::text::{ParseError, Unrepresentable, encoding, javascript};

/// The reader and editor of a format. To change a file, use [`Document`], which verifies the result.
pub(crate) fn syntax(format: Format) -> &'static dyn Syntax {
    match format {
        Format::Bru => &bru::Bru,
        Format::Yml => &yml::Yml,
    }
}

/// What a listing needs of a file, or why it does not parse.
pub(crate) fn summarize(format: Format, kind: FileKind, bytes: &[u8]) -> Result<Summary, ParseError> {
    let (syntax, text) = (syntax(format), encoding::decode(bytes)?);
    if kind == FileKind::Request {
        return syntax.summarize(text);
    }
    let model = syntax.read(kind, text)?.model;
    let item = Item::new(&model);
    Ok(Summary {
        name: item.name().to_owned(),
        seq: item.seq(),
        tags: item.tags().map(str::to_owned).collect(),
        ..Summary::default()
    })
}

/// The reader and editor of one format. Texts come and go with their BOM and their line endings.
pub(crate) trait Syntax: Sync {
    /// The model of a file, as Bruno reads it.
    fn read(&self, kind: FileKind, text: &str) -> Result<Reading, ParseError>;

    /// What a listing shows of a request. It is faster than [`Syntax::read`], and fails exactly
    /// when that does.
    fn summarize(&self, text: &str) -> Result<Summary, ParseError>;

    /// A new file for a model, laid out as Bruno would.
    fn create(&self, kind: FileKind, model: &Value) -> Result<String, Unrepresentable>;

    /// The same with its reading, from a format that has to read a new text anyway, and compares it then.
    fn create_verified(&self, _: FileKind, _: &Value) -> Option<Result<(String, Reading), Unrepresentable>> {
        None
    }

    /// `text`, which reads as `before`, changed as little as possible to read as `after`.
    fn edit(
        &self,
        kind: FileKind,
        text: &str,
        before: &Value,
        after: &Value,
    ) -> Result<String, Unrepresentable>;

    /// Turns a model into what [`Syntax::read`] gives once it is written: adds the members that the
    /// reader supplies when a file is silent, and respells what it respells without changing the
    /// meaning. It never hides a loss, because a write is verified against its result.
    fn complete(&self, kind: FileKind, model: &mut Value);

    /// What `text` has and its `model` has not, each as a phrase that quotes no value.
    fn unread(&self, kind: FileKind, text: &str, model: &Value) -> Vec<String>;

    /// For each JSON pointer, the offset in `text` of the model's member there, or of the nearest
    /// member around it that the file spells out. The text is parsed once, and gives `None` if it
    /// does not parse.
    fn offsets_of(&self, kind: FileKind, text: &str, pointers: &[&str]) -> Option<Vec<Option<usize>>>;

    /// The line, counted from 1, of the member at one pointer.
    #[cfg(any(test, feature = "fuzzing"))]
    fn line_of(&self, kind: FileKind, text: &str, pointer: &str) -> Option<usize> {
        let offset = self.offsets_of(kind, text, &[pointer])?.pop()??;
        Some(crate::text::lines::line_at(text, offset))
    }
}

/// A file that parsed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reading {
    pub(crate) model: Value,
    pub(crate) findings: Vec<Finding>,
}

/// Something in a file that parses, but that Bruno does not take as its author would expect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Finding {
    pub(crate) kind: FindingKind,
    /// Counted from 1.
    pub(crate) line: usize,
    /// Whole sentences. They name keys, and never quote a value that could be a credential.
    pub(crate) message: String,
}

impl Finding {
    /// Whether it says that an old Bruno ignores `forwardAuthorizationHeader`. An import sets that in every
    /// request to keep its login from other hosts, which is nothing for the user to mend.
    pub(crate) fn is_about_forwarding(&self) -> bool {
        self.kind == FindingKind::TooNew && self.message.starts_with("`forwardAuthorizationHeader`")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FindingKind {
    /// We read the file, but Bruno refuses it, as with a BOM in `.bru`.
    Refused,
    /// Bruno reads something other than what is written, as with `007` in YAML.
    Misread,
    /// Bruno 3.4.2 refuses or ignores it.
    TooNew,
}

/// The members of a request that a listing shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Summary {
    /// The model's `type`.
    pub(crate) item_type: &'static str,
    pub(crate) name: String,
    pub(crate) seq: Option<f64>,
    pub(crate) method: String,
    pub(crate) url: String,
    pub(crate) tags: Vec<String>,
}

/// Whether Bruno follows an `extends` to this name. It is more lenient than we are with new names.
pub(crate) fn is_environment_name(name: &str) -> bool {
    let upper = name.to_ascii_uppercase();
    let is_device = matches!(
        upper.as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']
    );
    (1..=255).contains(&name.encode_utf16().count())
        && !is_device
        && !name.contains(|character: char| character < ' ' || r#"<>:"/\|?*"#.contains(character))
        && !name.starts_with('-')
        && !name.ends_with('.')
        && javascript::trim(name) == name
}
