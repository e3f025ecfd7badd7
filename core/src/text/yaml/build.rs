//! From the parser's events to a [`Document`], with the checks that the parser leaves to its caller.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use granit_parser::{Event, Marker, Parser, ScalarStyle, StructureStyle, Tag};

use super::mask::Masked;
use super::scalar::Schema;
use super::{Data, Document, Form, Slot, scan};
use crate::text::ParseError;
use crate::text::encoding::BOM;
use crate::text::lines::start_of_line;

/// How deep nodes may nest, also through aliases. It bounds every recursion over a document.
const MAX_DEPTH: usize = 100;
/// How often a node may be used, counting the uses inside it. JavaScript's reader has this limit.
const MAX_USES: usize = 100;
/// Roughly how many bytes all aliases together may stand for.
const MAX_ALIASED_BYTES: usize = 4 << 20;

impl<'text> Document<'text> {
    /// Parses a text that holds at most one document.
    pub(crate) fn parse(text: &'text str) -> Result<Self, ParseError> {
        Self::parse_with(text, MAX_USES)
    }

    /// The same, where a node may be used `most_uses` times.
    pub(super) fn parse_with(text: &'text str, most_uses: usize) -> Result<Self, ParseError> {
        Self::build(text, most_uses).map_err(|error| mishap(text, error.line).unwrap_or(error))
    }

    fn build(text: &'text str, most_uses: usize) -> Result<Self, ParseError> {
        let mut builder = Builder {
            document: Self { text, schema: Schema::Core, slots: Vec::with_capacity(64) },
            cursor: if text.starts_with(BOM) { BOM.len_utf8() } else { 0 },
            open: Vec::with_capacity(8),
            anchors: Vec::new(),
            aliased_bytes: 0,
            most_uses,
        };
        let masked = Masked::new(text);
        match &masked.text {
            Cow::Borrowed(text) => builder.read(text, &masked, |value| value)?,
            Cow::Owned(text) => builder.read(text, &masked, |value| Masked::unmask(&value).into())?,
        }
        builder.check_tabs()?;
        Ok(builder.document)
    }
}

fn too_deep() -> String {
    format!("values are nested more than {MAX_DEPTH} levels deep")
}

/// What happened to a file that does not parse, where the complaint about `line` would only be a symptom.
fn mishap(text: &str, line: usize) -> Option<ParseError> {
    if text.contains('\r') && !text.contains('\n') {
        return Some(ParseError::at(text, 0, "the lines must end with LF or CRLF, but end with CR alone"));
    }
    let mut start = 0;
    for (number, content) in (1..).zip(text.split_inclusive('\n')) {
        if content.trim_start_matches(BOM).starts_with("<<<<<<< ") {
            return Some(ParseError::at(
                text,
                start,
                "the file has the markers of an unresolved merge conflict",
            ));
        }
        // A line with a no-break space can run on into the next, which then gets the blame.
        let is_suspect = number == line || number + 1 == line;
        let is_in_indent = content.trim_start_matches(' ').starts_with('\u{a0}');
        if is_suspect && (is_in_indent || content.contains(":\u{a0}")) {
            let offset = start + content.find('\u{a0}').unwrap_or_default();
            return Some(ParseError::at(
                text,
                offset,
                "a no-break space stands where YAML needs a plain one",
            ));
        }
        start += content.len();
    }
    None
}

/// The parser's complaint, with its usual cause in Bruno's files if that is on the line.
fn explain(text: &str, offset: usize, mut reason: String) -> ParseError {
    let offset = text.floor_char_boundary(offset);
    if text[start_of_line(text, offset)..offset].contains(": {{") {
        reason.push_str(" (a value that starts with `{{` needs quotes)");
    }
    // Inside brackets the parser looks ahead, and so meets its own limit before we meet ours.
    if reason.starts_with("recursion limit") {
        reason = too_deep();
    }
    ParseError::at(text, offset, reason)
}

struct Builder<'text> {
    document: Document<'text>,
    /// Just past the last token that belongs to a node.
    cursor: usize,
    open: Vec<Open>,
    /// By the parser's number for each anchor. One is `None` until its node is complete.
    anchors: Vec<Option<Anchor>>,
    aliased_bytes: usize,
    most_uses: usize,
}

/// A list or mapping whose end has not come yet.
struct Open {
    index: usize,
    anchor: usize,
    children: usize,
    weight: Weight,
}

struct Anchor {
    index: usize,
    uses: usize,
    weight: Weight,
}

/// What a node amounts to once its aliases are expanded.
#[derive(Clone, Copy, Default)]
struct Weight {
    bytes: usize,
    depth: usize,
    /// The most uses of any one node inside it.
    uses: usize,
}

impl Weight {
    /// What a node costs in memory besides its text.
    const NODE: usize = 16;
}

impl<'text> Builder<'text> {
    /// Parses `input`, which is the text of `masked`. `restore` makes its values the document's own.
    fn read<'input>(
        &mut self,
        input: &'input str,
        masked: &Masked<'_>,
        restore: impl Fn(Cow<'input, str>) -> Cow<'text, str>,
    ) -> Result<(), ParseError> {
        let options = granit_parser::options! { emit_comments: false, strict_indentation: true };
        let offset = |marker: &Marker| masked.original_offset(marker.byte_offset().unwrap_or(input.len()));
        for event in Parser::new_from_str_with_options(input, options) {
            let (event, span) =
                event.map_err(|error| explain(self.document.text, offset(error.marker()), error.info()))?;
            self.take(event, offset(&span.start)..offset(&span.end), &restore)?;
        }
        Ok(())
    }

    fn take<'input>(
        &mut self,
        event: Event<'input>,
        range: Range<usize>,
        restore: impl Fn(Cow<'input, str>) -> Cow<'text, str>,
    ) -> Result<(), ParseError> {
        match event {
            Event::DocumentStart { .. } if !self.document.slots.is_empty() => {
                return Err(self.fault(range.start, "a file holds one document, but a second one starts"));
            }
            Event::DocumentStart { explicit, version, .. } => {
                if explicit {
                    self.cursor = range.end;
                }
                if version.is_some_and(|version| (version.major, version.minor) == (1, 1)) {
                    self.document.schema = Schema::Legacy;
                }
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                self.scalar(restore(value), &style, tag.as_deref(), range, anchor_id);
            }
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, range)?,
            Event::SequenceStart { style, anchor_id, .. } => {
                self.start(Data::List, style, range, anchor_id)?
            }
            Event::MappingStart { style, anchor_id, .. } => self.start(Data::Map, style, range, anchor_id)?,
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(range)?,
            _ => {}
        }
        Ok(())
    }

    /// A slot for the next node, placed after its `:` or `-` and the properties before `limit`.
    fn introduce(&mut self, data: Data<'text>, form: Form, limit: usize) -> Slot<'text> {
        let text = self.document.text;
        let mut next = scan::next_token(text, self.cursor);
        let stands_at = |at: usize, mark: u8| text.as_bytes().get(at) == Some(&mark);
        let mark = self.open.last().and_then(|open| match &self.document.slots[open.index] {
            Slot { data: Data::Map, .. } if open.children % 2 == 1 => Some(b':'),
            Slot { data: Data::List, form: Form::Block, .. } => Some(b'-'),
            _ => None,
        });
        let is_introduced = mark.is_some_and(|mark| stands_at(next, mark));
        let lead = match mark {
            Some(_) if is_introduced => next + 1,
            Some(_) => self.cursor,
            None => {
                for punctuation in [b',', b'?'] {
                    if next < limit && stands_at(next, punctuation) {
                        next = scan::next_token(text, next + 1);
                    }
                }
                next
            }
        };
        let properties_end = scan::end_of_properties(text, lead, limit);
        let after = self.document.slots.len() + 1;
        let span = properties_end..properties_end;
        Slot { data, form, lead, is_introduced, properties_end, is_tagged: false, span, after }
    }

    fn scalar(
        &mut self,
        value: Cow<'text, str>,
        style: &ScalarStyle,
        tag: Option<&Tag>,
        range: Range<usize>,
        anchor: usize,
    ) {
        let text = self.document.text;
        let form = match style {
            ScalarStyle::Plain { .. } => Form::Plain,
            ScalarStyle::SingleQuoted { .. } => Form::SingleQuoted,
            ScalarStyle::DoubleQuoted { .. } => Form::DoubleQuoted,
            _ => Form::Lines { indent: scan::column(text, range.start) },
        };
        let weight = Weight { bytes: value.len() + Weight::NODE, depth: 0, uses: 1 };
        let has_content = matches!(form, Form::Lines { .. }) && value.contains(|c| c != '\n');
        let resolved = match tag {
            None if form == Form::Plain => self.document.schema.resolve(&value),
            None => None,
            Some(tag) => self.document.schema.resolve(&value).filter(|data| is_of_type(data, &value, tag)),
        };
        let mut slot = self.introduce(resolved.unwrap_or(Data::Text(value)), form, range.start);
        slot.is_tagged = tag.is_some();
        if let Form::Lines { indent } = form {
            let header = scan::next_token(text, slot.properties_end);
            slot.span = header..end_of_lines(text, header, range.end, has_content.then_some(indent));
        } else if !range.is_empty() {
            slot.span = range;
        }
        self.push(slot, anchor, weight);
    }

    fn alias(&mut self, number: usize, range: Range<usize>) -> Result<(), ParseError> {
        let Some(Some(anchor)) = self.anchors.get_mut(number) else {
            return Err(self.fault(range.start, "an alias stands inside the node that it names"));
        };
        anchor.uses += 1;
        let (index, weight) =
            (anchor.index, Weight { uses: anchor.uses.saturating_mul(anchor.weight.uses), ..anchor.weight });
        self.aliased_bytes += weight.bytes;
        if weight.uses > self.most_uses || self.aliased_bytes > MAX_ALIASED_BYTES {
            return Err(self.fault(range.start, "aliases repeat too much of the file"));
        }
        self.check_depth(weight.depth, range.start)?;
        let slot = self.introduce(Data::Alias(index), Form::Plain, range.start);
        self.push(Slot { span: range, ..slot }, 0, weight);
        Ok(())
    }

    fn start(
        &mut self,
        data: Data<'text>,
        style: StructureStyle,
        range: Range<usize>,
        anchor: usize,
    ) -> Result<(), ParseError> {
        self.check_depth(1, range.start)?;
        let form = if style == StructureStyle::Flow { Form::Flow } else { Form::Block };
        // The event of a list that is not indented comes after its first `-`, which ends the search.
        let mut slot = self.introduce(data, form, range.start);
        let start = scan::next_token(self.document.text, slot.properties_end);
        slot.span = start..start;
        self.cursor = if form == Form::Flow { range.end } else { start };
        let weight = Weight { bytes: Weight::NODE, ..Weight::default() };
        self.open.push(Open { index: self.document.slots.len(), anchor, children: 0, weight });
        self.document.slots.push(slot);
        Ok(())
    }

    fn end(&mut self, range: Range<usize>) -> Result<(), ParseError> {
        let Some(Open { index, anchor, children, weight }) = self.open.pop() else { return Ok(()) };
        let after = self.document.slots.len();
        let slot = &mut self.document.slots[index];
        if slot.form == Form::Flow && !range.is_empty() {
            self.cursor = range.end;
        }
        slot.span.end = self.cursor.max(slot.span.start);
        slot.after = after;
        if matches!(slot.data, Data::Map)
            && let Some(key) = self.repeated_key(index, children / 2)
        {
            return Err(self.fault(self.document.slots[key].span.start, "a mapping repeats the key"));
        }
        self.finish(index, anchor, Weight { depth: weight.depth + 1, ..weight });
        Ok(())
    }

    fn push(&mut self, slot: Slot<'text>, anchor: usize, weight: Weight) {
        self.cursor = slot.span.end;
        self.document.slots.push(slot);
        self.finish(self.document.slots.len() - 1, anchor, weight);
    }

    fn finish(&mut self, index: usize, anchor: usize, weight: Weight) {
        if anchor != 0 {
            if self.anchors.len() <= anchor {
                self.anchors.resize_with(anchor + 1, || None);
            }
            self.anchors[anchor] = Some(Anchor { index, uses: 1, weight });
        }
        if let Some(parent) = self.open.last_mut() {
            parent.children += 1;
            parent.weight.bytes += weight.bytes;
            parent.weight.depth = parent.weight.depth.max(weight.depth);
            parent.weight.uses = parent.weight.uses.max(weight.uses);
        }
    }

    /// The first of the `count` keys of a mapping that equals an earlier one.
    fn repeated_key(&self, map: usize, count: usize) -> Option<usize> {
        let keys = || {
            let identified = |(key, _)| Some((key, identity(&self.document.slots[key])?));
            self.document.pairs(map).filter_map(identified)
        };
        // Nearly every mapping is small, and comparing a few keys is faster than hashing them.
        let repeated = if count <= 8 {
            keys()
                .find(|(key, id)| keys().take_while(|(other, _)| other < key).any(|(_, other)| other == *id))
        } else {
            let mut seen = HashSet::with_capacity(count);
            keys().find(|(_, id)| !seen.insert(*id))
        };
        repeated.map(|(key, _)| key)
    }

    /// JavaScript's reader refuses a tab at the start of a blank or comment line too, except at the end.
    fn check_tabs(&self) -> Result<(), ParseError> {
        let values = self.document.slots.iter().filter(|slot| slot.form != Form::Block);
        let mut values = values.map(|slot| &slot.span).peekable();
        let text = self.document.text.as_bytes();
        for tab in memchr::memchr_iter(b'\t', text).filter(|&tab| tab > 0 && text[tab - 1] == b'\n') {
            while values.next_if(|span| span.end <= tab).is_some() {}
            if values.peek().is_some_and(|span| tab < span.start) {
                return Err(
                    self.fault(tab, "a line must not start with a tab, even if it is blank or a comment")
                );
            }
        }
        Ok(())
    }

    fn check_depth(&self, more: usize, offset: usize) -> Result<(), ParseError> {
        if self.open.len() + more > MAX_DEPTH {
            return Err(self.fault(offset, too_deep()));
        }
        Ok(())
    }

    fn fault(&self, offset: usize, reason: impl Into<String>) -> ParseError {
        ParseError::at(self.document.text, offset, reason)
    }
}

/// What makes two keys equal. Lists, mappings and aliases never are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity<'a> {
    Null,
    Bool(bool),
    Number(u64),
    Text(&'a str),
}

fn identity<'a>(key: &'a Slot<'_>) -> Option<Identity<'a>> {
    match &key.data {
        Data::Null => Some(Identity::Null),
        Data::Bool(value) => Some(Identity::Bool(*value)),
        // Adding zero turns -0 into 0.
        Data::Number(number) if !number.is_nan() => Some(Identity::Number((number + 0.0).to_bits())),
        Data::Text(text) => Some(Identity::Text(text)),
        _ => None,
    }
}

/// Whether `tag` names the type that `spelling` has by itself. Under any other tag it is text.
fn is_of_type(data: &Data<'_>, spelling: &str, tag: &Tag) -> bool {
    let name = match data {
        Data::Null => "null",
        Data::Bool(_) => "bool",
        _ if spelling.contains(['.', 'e', 'E']) && !spelling.starts_with("0x") => "float",
        _ => "int",
    };
    tag.is_yaml_core_schema_tag(name)
}

/// The end of the last line that counts for a block scalar. The parser's span of it runs on to
/// `limit`, over blank lines that count only under `+`.
fn end_of_lines(text: &str, header: usize, limit: usize, content_indent: Option<usize>) -> usize {
    let header_end = scan::end_of_header(text, header);
    let keeps_blank_lines = text[header..header_end].contains('+');
    let first = scan::next_line(text, header_end);
    let (mut start, mut end) = (first, header_end);
    for line in text.get(first..limit).unwrap_or_default().split_inclusive('\n') {
        let content = line.trim_end_matches(['\r', '\n']);
        let is_content = content_indent.is_some_and(|indent| content.len() > indent);
        if is_content || (keeps_blank_lines && line.ends_with('\n')) {
            end = start + content.len();
        }
        start += line.len();
    }
    end
}
