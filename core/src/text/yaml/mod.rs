//! Byte-preserving YAML, typed as JavaScript's `yaml` package types it.
//!
//! [`Document`] is a tree of spans over the text, built from `granit-parser`'s events. [`edit`]
//! compares it with the wanted value and splices the text where they differ.
//!
//! The `yaml-edit` crate was tried for the splicing and left out. It fills `[]` in flow style,
//! quotes with `'` where Bruno writes `"`, and changes every alias along with its anchor. Mending
//! that takes the spans anyway, and a second parser would have to agree with the first on them.

mod build;
mod edit;
mod emit;
mod mask;
mod node;
pub(crate) mod pairing;
mod scalar;
mod scan;
#[cfg(test)]
pub(crate) mod tests;

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

pub(crate) use self::edit::edit;
pub(crate) use self::emit::{Style, print};
pub(crate) use self::node::Node;
use self::scalar::Schema;
use super::ParseError;

/// The value of a YAML text that Bruno does not read, such as an API description. As the authors of
/// those expect, `<<` merges mappings, and only the size of all aliases together is limited.
pub(crate) fn read_data(text: &str) -> Result<Value, ParseError> {
    let mut value = Document::parse_with(text, usize::MAX)?.root().to_value(true);
    if text.contains("<<") {
        merge_keys(&mut value);
    }
    Ok(value)
}

fn merge_keys(value: &mut Value) {
    match value {
        Value::Array(elements) => elements.iter_mut().for_each(merge_keys),
        Value::Object(members) => {
            members.values_mut().for_each(merge_keys);
            let sources = match members.shift_remove("<<") {
                Some(Value::Array(sources)) => sources,
                source => Vec::from_iter(source),
            };
            for (key, member) in sources.iter().filter_map(Value::as_object).flatten() {
                members.entry(key).or_insert_with(|| member.clone());
            }
        }
        _ => {}
    }
}

/// One parsed YAML document.
pub(crate) struct Document<'text> {
    text: &'text str,
    schema: Schema,
    /// Every node in the order of the text. A mapping's keys and values alternate.
    slots: Vec<Slot<'text>>,
}

impl Document<'_> {
    /// The top node, which is missing if the text has only comments.
    pub(crate) fn root(&self) -> Node<'_> {
        Node::root(self)
    }

    /// Whether there is a `#` outside its texts.
    pub(crate) fn has_comments(&self) -> bool {
        let mut from = 0;
        for slot in self.slots.iter().filter(|slot| matches!(slot.data, Data::Text(_))) {
            if self.text.get(from..slot.span.start).is_some_and(|between| between.contains('#')) {
                return true;
            }
            from = from.max(slot.span.end);
        }
        self.text[from..].contains('#')
    }

    /// The indexes of the nodes directly inside the one at `index`.
    fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        let end = self.slots[index].after;
        let inside = move |child: usize| (child < end).then_some(child);
        std::iter::successors(inside(index + 1), move |&child| inside(self.slots[child].after))
    }

    /// The indexes of the keys and values of the mapping at `index`.
    fn pairs(&self, index: usize) -> impl Iterator<Item = (usize, usize)> {
        let mut children = self.children(index);
        std::iter::from_fn(move || children.next().zip(children.next()))
    }
}

/// A node and its place in the text.
struct Slot<'text> {
    data: Data<'text>,
    form: Form,
    /// Just past the `:` or `-` that introduces the node. Where there is none, its first token.
    lead: usize,
    /// Whether a `:` or `-` introduces it.
    is_introduced: bool,
    /// Just past its anchor and tag, or `lead` if it has neither.
    properties_end: usize,
    is_tagged: bool,
    /// The node itself, without its anchor and tag and without the blank lines that follow it.
    span: Range<usize>,
    /// The index of the first slot that is not inside this node.
    after: usize,
}

enum Data<'text> {
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'text, str>),
    List,
    Map,
    /// Stands for the node at this index.
    Alias(usize),
}

/// How a node is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// A scalar under `|` or `>`, whose lines are indented this far.
    Lines {
        indent: usize,
    },
    Block,
    Flow,
}
