//! From a document to the model, with the conversions and the failures of Bruno's own reader.

mod auth;
mod collection;
mod environment;
mod part;
mod remarks;
mod request;
mod rows;

pub(super) use self::part::Part;
pub(super) use self::remarks::Remarks;
pub(super) use self::request::{INFO_KEYS, MAIN_KEYS, RUNTIME_KEYS};
pub(super) use self::rows::typed_value;
use crate::bruno::model::FileKind;
use crate::text::ParseError;
use crate::text::javascript;
use crate::text::yaml::Node;

/// The model of a file, and what there is to say about it.
pub(super) fn file<'a>(
    kind: FileKind,
    text: &str,
    root: Node<'a>,
) -> Result<(Part<'a>, Remarks), ParseError> {
    let mut reader = Reader::default();
    if root.is_nothing() {
        reader.fail(root, "the file is empty".to_owned());
    }
    let model = match kind {
        FileKind::Request => reader.item(root),
        FileKind::Folder => reader.folder(root),
        FileKind::Collection => reader.collection(root),
        FileKind::Environment => reader.environment(root),
    };
    match reader.failure {
        Some((offset, reason)) => Err(ParseError::at(text, offset, reason)),
        None => Ok((model, reader.remarks)),
    }
}

/// Reads on after a failure, so that the mapping can be written as plain expressions.
#[derive(Default)]
struct Reader {
    /// The first thing at which Bruno's reader would throw.
    failure: Option<(usize, String)>,
    remarks: Remarks,
}

impl Reader {
    fn fail(&mut self, node: Node<'_>, reason: String) {
        self.failure.get_or_insert((node.offset(), reason));
    }

    /// A value that Bruno converts to text.
    fn text<'a>(&mut self, node: Node<'a>) -> Part<'a> {
        if node.as_str().is_none() {
            self.remarks.check_spelling(node);
            if node.get("toString").exists() {
                self.fail(node, format!("`{}` must be text", node.key()));
            }
        }
        Part::text(node)
    }

    fn text_or<'a>(&mut self, node: Node<'a>, default: &'static str) -> Part<'a> {
        if node.is_nothing() { Part::word(node, default) } else { self.text(node) }
    }

    /// A value that should be text, but that Bruno takes as it is unless it is falsy.
    fn given<'a>(&mut self, node: Node<'a>) -> Part<'a> {
        self.remarks.check_unconverted(node);
        Part::truthy(node)
    }

    fn given_or<'a>(&mut self, node: Node<'a>, default: &'static str) -> Part<'a> {
        if node.is_truthy() { self.given(node) } else { Part::word(node, default) }
    }

    /// Whether a row is on.
    fn enabled<'a>(&mut self, row: Node<'a>) -> Part<'a> {
        let disabled = row.get("disabled");
        self.remarks.check_switch(row, disabled);
        Part::flag(disabled, disabled.as_bool() != Some(true))
    }

    /// A list in which Bruno overlooks anything that has no length.
    fn rows<'a>(
        &mut self,
        list: Node<'a>,
        row: impl FnMut(&mut Self, Node<'a>) -> Option<Part<'a>>,
    ) -> Part<'a> {
        if has_length(list) {
            return self.strict_rows(list, row);
        }
        if list.is_map() {
            self.remarks
                .misread(list, "Bruno ignores `{}` because it is not a list. Start each row with `- name:`.");
        }
        Part::absent(list)
    }

    /// A list that must be one if it is there. None of its rows may be null.
    fn strict_rows<'a>(
        &mut self,
        list: Node<'a>,
        mut row: impl FnMut(&mut Self, Node<'a>) -> Option<Part<'a>>,
    ) -> Part<'a> {
        if !list.is_nothing() && !list.is_list() {
            self.fail(list, format!("`{}` must be a list", list.key()));
        }
        let rows = list.elements().filter_map(|element| {
            if element.is_nothing() {
                self.fail(element, format!("`{}` has an empty row", list.key()));
            }
            row(self, element)
        });
        Part::list(list, rows)
    }

    fn require_object(&mut self, node: Node<'_>) {
        if !node.is_object() {
            self.fail(node, format!("expected `key: value` lines under `{}`", node.key()));
        }
    }

    /// A description, which is text or `{content}`.
    fn description<'a>(&mut self, node: Node<'a>) -> Part<'a> {
        if node.as_str().is_some() {
            return Part::text(node);
        }
        if !node.is_nothing() && !node.get("content").exists() {
            self.remarks.misread(node, "Bruno ignores `{}` because it is not text. Put it in quotes.");
        }
        Part::truthy(node.get("content"))
    }

    /// A description that Bruno trims to see whether there is one. That fails on a `content` that is
    /// not text, unless `is_skipped` holds for it.
    fn filled_description<'a>(&mut self, node: Node<'a>, is_skipped: fn(Node<'a>) -> bool) -> Part<'a> {
        let content = if node.is_map() { node.get("content") } else { node };
        match content.as_str() {
            Some(text) if javascript::trim(text).is_empty() => Part::absent(node),
            Some(_) => Part::text(content),
            None => {
                if node.is_map() && !is_skipped(content) {
                    self.fail(content, "`content` must be text".to_owned());
                }
                self.description(node)
            }
        }
    }
}

/// JavaScript's `value?.length`, as a condition.
fn has_length(node: Node<'_>) -> bool {
    node.elements().next().is_some()
        || node.as_str().is_some_and(|text| !text.is_empty())
        || node.get("length").is_truthy()
}

fn is_falsy(node: Node<'_>) -> bool {
    !node.is_truthy()
}
