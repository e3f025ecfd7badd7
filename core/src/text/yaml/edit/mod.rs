//! Changing a text so that it holds another value.

mod block;
mod flow;

use std::ops::Range;

use serde_json::Value;

use super::emit::{Emitter, Place, Spelled, Style};
use super::{Data, Document, Form, scan};
use crate::text::encoding::BOM;
use crate::text::{Unrepresentable, lines};

/// `text` with only those parts changed that differ from `wanted`, and read again to make sure.
///
/// A new key goes after the one that precedes it in `wanted`. An alias whose anchor changes is
/// replaced by the value that it had.
pub(crate) fn edit(text: &str, wanted: &Value, style: Style) -> Result<String, Unrepresentable> {
    // A second BOM is content, and would stop being so without the first.
    let body = text.strip_prefix(BOM).filter(|body| !body.starts_with(BOM)).unwrap_or(text);
    let bom = &text[..text.len() - body.len()];
    // With an ending on every line, the last one is no special case.
    let added = match body.as_bytes().last() {
        None | Some(b'\n') => "",
        // It is content, which a bare line feed after it would turn into part of the ending.
        Some(b'\r') => "\r\n",
        Some(_) => lines::ending(body),
    };
    let source = [body, added].concat();
    let document = Document::parse(&source).map_err(|error| {
        Unrepresentable::new("The change", error.reason, "Repair the file in a text editor first.")
    })?;
    let emitter = Emitter::imitating(&document, style);
    let holds_wanted = |text: &str| Document::parse(text).is_ok_and(|read| read.root().to_json() == *wanted);
    let verified = |editor: &Editor<'_>| {
        let edited = [bom, &apply(&source, 0, editor.splices.clone())?].concat();
        let unended = edited.strip_suffix(added).filter(|unended| !added.is_empty() && holds_wanted(unended));
        unended.map(str::to_owned).or_else(|| holds_wanted(&edited).then(|| edited.clone()))
    };

    let mut editor = Editor::run(&document, emitter, Vec::new(), wanted);
    let mut stale = editor.orphaned_aliases();
    if !stale.is_empty() {
        editor = Editor::run(&document, emitter, stale.clone(), wanted);
    }
    verified(&editor)
        .or_else(|| {
            // A block scalar swallows the blank lines and comments that come to stand below it.
            stale.extend(editor.exposed_block_scalars());
            stale.sort_unstable();
            let mut quoting = emitter;
            quoting.writes_lines = false;
            verified(&Editor::run(&document, quoting, stale, wanted))
        })
        .ok_or_else(|| {
            Unrepresentable::new(
                "The change",
                "it touches YAML, such as a `? ` key, that cannot be edited without disturbing the rest",
                "Rewrite that part as plain `key: value` lines in a text editor, then try again.",
            )
        })
}

/// Text to put in place of a range.
type Splice = (Range<usize>, String);

/// `piece`, which starts at `offset` of the file, with the splices made, unless they collide.
fn apply(piece: &str, offset: usize, mut splices: Vec<Splice>) -> Option<String> {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut copied) = (String::with_capacity(piece.len()), 0);
    for (range, replacement) in splices {
        result.push_str(piece.get(copied..range.start.checked_sub(offset)?)?);
        result.push_str(&replacement);
        copied = range.end.checked_sub(offset)?;
    }
    result.push_str(piece.get(copied..)?);
    Some(result)
}

/// Collects the splices of one attempt.
struct Editor<'a> {
    document: &'a Document<'a>,
    text: &'a str,
    emitter: Emitter,
    /// The sorted indexes of nodes that must be spelled anew although their value stays.
    stale: Vec<usize>,
    /// For each node, whether it changed, moved or went.
    is_disturbed: Vec<bool>,
    splices: Vec<Splice>,
}

impl<'a> Editor<'a> {
    fn run(document: &'a Document<'a>, emitter: Emitter, stale: Vec<usize>, wanted: &Value) -> Self {
        let is_disturbed = vec![false; document.slots.len()];
        let text = document.text;
        let mut editor = Self { document, text, emitter, stale, is_disturbed, splices: Vec::new() };
        match document.slots.first() {
            None => editor.splices.push((text.len()..text.len(), emitter.document(wanted))),
            Some(_) if editor.is_as_wanted(0, wanted) || editor.change_inside(0, wanted) => {}
            Some(root) => {
                editor.splices.push((root.span.clone(), emitter.document(wanted).trim_end().to_owned()))
            }
        }
        editor
    }

    /// Makes the node at `index` hold `wanted`. It has no `place` inside a flow collection.
    fn change(&mut self, index: usize, wanted: &Value, place: Option<Place>) {
        if !self.is_as_wanted(index, wanted) && !self.change_inside(index, wanted) {
            self.replace(index, wanted, place);
        }
    }

    fn is_as_wanted(&self, index: usize, wanted: &Value) -> bool {
        let next_stale = self.stale.get(self.stale.partition_point(|&stale| stale < index));
        next_stale.is_none_or(|&stale| stale >= self.document.slots[index].after)
            && self.value(index) == *wanted
    }

    fn value(&self, index: usize) -> Value {
        self.document.root().at(index).to_json()
    }

    /// Changes a list or mapping piece by piece. Says no if nothing of it can stay.
    fn change_inside(&mut self, index: usize, wanted: &Value) -> bool {
        let slot = &self.document.slots[index];
        let is_bracketed = slot.form == Form::Flow && self.text[slot.span.start..].starts_with(['[', '{']);
        self.is_disturbed[index] = true;
        match (&slot.data, wanted) {
            _ if slot.after == index + 1 => return false,
            (Data::Map, Value::Object(members)) if !members.is_empty() => match slot.form {
                Form::Block => self.change_block_map(index, members),
                _ if is_bracketed => self.change_flow_map(index, members),
                _ => return false,
            },
            (Data::List, Value::Array(elements)) if !elements.is_empty() => match slot.form {
                Form::Block => self.change_block_list(index, elements),
                _ => self.change_flow_list(index, elements),
            },
            _ => return false,
        }
        true
    }

    /// Spells a whole node anew. A comment on its first line stays there.
    fn replace(&mut self, index: usize, wanted: &Value, place: Option<Place>) {
        self.disturb(index);
        let (text, slot) = (self.text, &self.document.slots[index]);
        let is_one_line = wanted.as_str().is_some_and(|new| !new.contains('\n'));
        let like = match (&slot.data, slot.form) {
            // A block that its lines called for is no sign of a liking for blocks,
            (Data::Text(old), Form::Lines { .. }) if is_one_line && old.contains('\n') => Form::Plain,
            // nor are the quotes of `""` one for quotes.
            (Data::Text(old), form) if !old.is_empty() => form,
            _ => Form::Plain,
        };
        let Spelled { head, body } = match place {
            Some(place) => self.emitter.value(wanted, place, like),
            None => {
                Spelled { head: format!(" {}", self.emitter.inline(wanted, like, true)), body: String::new() }
            }
        };
        let head_end = match slot.form {
            Form::Lines { .. } => scan::end_of_header(text, slot.span.start),
            Form::Block if text[slot.properties_end..slot.span.start].contains('\n') => slot.properties_end,
            _ => slot.span.end,
        };
        let keeps_its_start = !slot.span.is_empty() && !slot.is_tagged && slot.form != Form::Block;
        self.splices.push(
            if keeps_its_start && !head.is_empty() && !wanted.is_object() && !wanted.is_array() {
                (slot.span.start..head_end, head.trim_start_matches(' ').to_owned())
            } else if slot.is_introduced {
                (slot.lead..head_end, head)
            } else if slot.span.is_empty() {
                (slot.lead..head_end, format!(":{head}"))
            } else {
                (slot.lead..head_end, head.trim_start_matches(' ').to_owned())
            },
        );
        if place.is_some() {
            self.splices.push((scan::next_line(text, head_end)..scan::next_line(text, slot.span.end), body));
        }
    }

    fn disturb(&mut self, index: usize) {
        self.is_disturbed[index..self.document.slots[index].after].fill(true);
    }

    /// `piece`, which stands for the text from `offset` on, with the changes that `change` asks for.
    fn rewrite(&mut self, piece: &str, offset: usize, change: impl FnOnce(&mut Self)) -> String {
        let earlier = self.splices.len();
        change(self);
        // Splices that collide leave the piece as it was, which the final reading then refuses.
        apply(piece, offset, self.splices.split_off(earlier)).unwrap_or_else(|| piece.to_owned())
    }

    /// The aliases that would change or dangle with their anchors.
    fn orphaned_aliases(&self) -> Vec<usize> {
        let slots = &self.document.slots;
        let is_orphaned =
            |index: &usize| matches!(slots[*index].data, Data::Alias(anchor) if self.is_disturbed[anchor]);
        (0..slots.len()).filter(is_orphaned).collect()
    }

    /// The block scalars directly above a splice.
    fn exposed_block_scalars(&self) -> Vec<usize> {
        let slots = &self.document.slots;
        let mut edges: Vec<usize> =
            self.splices.iter().flat_map(|(range, _)| [range.start, range.end]).collect();
        edges.sort_unstable();
        let is_exposed = |index: &usize| {
            let end = slots[*index].span.end;
            let edge = edges.get(edges.partition_point(|&edge| edge < end));
            matches!(slots[*index].form, Form::Lines { .. })
                && edge.is_some_and(|&edge| edge <= scan::next_token(self.text, end))
        };
        (0..slots.len()).filter(is_exposed).collect()
    }
}

/// What becomes of the children of a list or mapping.
struct Plan<'v> {
    /// For each old child, the value that it is to hold, unless it goes.
    kept: Vec<Option<&'v Value>>,
    /// The new children before the first old one, then those after each old one. In a list their
    /// keys are empty.
    added: Vec<Vec<(&'v str, &'v Value)>>,
}

impl<'v> Plan<'v> {
    /// From the wanted children in their order, each with the position of its old self if it has one.
    fn new(old: usize, wanted: impl Iterator<Item = (Option<usize>, &'v str, &'v Value)>) -> Self {
        let mut plan = Self { kept: vec![None; old], added: vec![Vec::new(); old + 1] };
        let mut gap = 0;
        for (source, key, value) in wanted {
            match source {
                Some(position) => (plan.kept[position], gap) = (Some(value), position + 1),
                None => plan.added[gap].push((key, value)),
            }
        }
        plan
    }

    fn for_map(
        editor: &Editor<'_>,
        pairs: &[(usize, usize)],
        wanted: &'v serde_json::Map<String, Value>,
    ) -> Self {
        let names: Vec<_> = pairs.iter().map(|&(key, _)| editor.document.root().at(key).to_name()).collect();
        let positions: std::collections::HashMap<&str, usize> =
            names.iter().map(AsRef::as_ref).zip(0..).collect();
        Self::new(
            pairs.len(),
            wanted.iter().map(|(key, value)| (positions.get(&**key).copied(), &**key, value)),
        )
    }
}
