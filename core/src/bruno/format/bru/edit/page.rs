//! Putting blocks and pairs into a text and taking them out. Taking out what was put in gives the
//! original bytes again.

use std::ops::Range;

use super::Outcome;
use super::spelling::Style;
use crate::bruno::format::bru::blocks::{Grammar, Role, Spec};
use crate::bruno::format::bru::parser;
use crate::bruno::format::bru::tree::{Block, INDENT};
use crate::text::encoding::BOM;
use crate::text::{Unrepresentable, lines};

/// A text between two changes.
pub(super) struct Draft {
    grammar: Grammar,
    text: String,
    ending: &'static str,
}

impl Draft {
    pub(super) fn new(grammar: Grammar, text: &str) -> Self {
        Self { grammar, text: text.to_owned(), ending: lines::ending(text) }
    }

    /// Parses the text, lets `plan` note splices in it, and makes them.
    pub(super) fn change(&mut self, plan: impl FnOnce(&mut Page) -> Outcome) -> Outcome {
        let blocks = parser::parse(self.grammar, &self.text).map_err(|cause| {
            let reason = format!("Bruno could not read the resulting .bru file ({})", cause.reason);
            Unrepresentable::new("The change", reason, "Mend the file's warnings first.")
        })?;
        let Self { grammar, ending, .. } = *self;
        let mut page = Page { grammar, ending, text: &self.text, blocks: &blocks, splices: Vec::new() };
        plan(&mut page)?;
        page.splices.sort_by_key(|(range, _)| (range.start, range.end));
        let mut changed = String::with_capacity(self.text.len());
        let mut copied = 0;
        for (range, text) in page.splices {
            // Two removed blocks can both claim the line breaks between them.
            changed += &self.text[copied..range.start.max(copied)];
            changed += &text;
            copied = range.end.max(copied);
        }
        self.text = changed + &self.text[copied..];
        Ok(())
    }

    pub(super) fn finish(self) -> String {
        self.text
    }
}

/// A parsed text, and the splices planned in it.
pub(super) struct Page<'a> {
    pub(super) grammar: Grammar,
    pub(super) ending: &'static str,
    pub(super) text: &'a str,
    pub(super) blocks: &'a [Block<'a>],
    splices: Vec<(Range<usize>, String)>,
}

/// What happens at one pair of a block. There is one more of these than there are pairs.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Slot {
    /// New pairs that go before it.
    pub(super) inserted: Vec<String>,
    pub(super) fate: Fate,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Fate {
    #[default]
    Keep,
    Replace(String),
    Remove,
}

impl Slot {
    pub(super) fn for_each_pair(block: &Block) -> Vec<Self> {
        vec![Self::default(); block.pairs.len() + 1]
    }
}

impl<'a> Page<'a> {
    /// The blocks that hold the same part of the model as `spec`.
    pub(super) fn like(&self, spec: &Spec) -> Vec<&'a Block<'a>> {
        self.blocks.iter().filter(|block| block.spec.is_like(spec)).collect()
    }

    pub(super) fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.splices.push((range, text.into()));
    }

    pub(super) fn rename(&mut self, block: &Block, name: &str) {
        self.replace(block.span.start..block.span.start + block.name.len(), name);
    }

    /// How pairs are written in `block`, or in a new one.
    pub(super) fn style(&self, block: Option<&Block>) -> Style<'a> {
        let own = block.and_then(|block| block.pairs.last());
        let model =
            own.or_else(|| self.blocks.iter().find(|block| block.spec.role == Role::Meta)?.pairs.first());
        let indent = model.and_then(|pair| self.indent_at(pair.span.start)).unwrap_or(INDENT);
        Style { grammar: self.grammar, ending: self.ending, indent }
    }

    /// The blanks before `offset`, if they are all that its line has there.
    pub(super) fn indent_at(&self, offset: usize) -> Option<&'a str> {
        let before = self.text[..offset].trim_end_matches([' ', '\t']);
        before.ends_with('\n').then(|| &self.text[before.len()..offset])
    }

    /// The text of a block that holds `content`, which is indented and starts on a new line.
    pub(super) fn braced(&self, name: &str, content: &str) -> String {
        let colon = if self.grammar.is_in_example() { ":" } else { "" };
        [name, colon, " {", content, self.ending, "}"].concat()
    }

    pub(super) fn dictionary(&self, name: &str, pairs: &[String]) -> String {
        let style = self.style(None);
        self.braced(name, &pairs.iter().map(|pair| style.new_line(pair)).collect::<String>())
    }

    /// Adds a block after the one that precedes it in Bruno's order.
    pub(super) fn add(&mut self, spec: &Spec, text: &str) {
        let rank = spec.rank();
        let earlier =
            self.blocks.iter().map(|block| (block.spec.rank(), block)).filter(|(other, _)| *other <= rank);
        match (earlier.max_by_key(|(rank, _)| *rank), self.blocks.first()) {
            (Some((_, previous)), _) => self.add_after(previous, spec, text),
            (None, Some(first)) => self.add_before(first, text),
            (None, None) => {
                let start = if self.text.starts_with(BOM) { BOM.len_utf8() } else { 0 };
                let ending = if self.grammar.is_in_example() { "" } else { self.ending };
                self.replace(start..start, format!("{text}{ending}"));
            }
        }
    }

    pub(super) fn add_after(&mut self, previous: &Block, spec: &Spec, text: &str) {
        let rest = self.text[previous.span.end..].trim_start_matches([' ', '\t']);
        let at = self.text.len() - rest.len();
        let follows_line = self.grammar == Grammar::ExampleRequest && previous.spec.role == Role::Line;
        let breaks = if follows_line { 1 } else { self.breaks_around(spec) };
        // A block that shares the line must not become part of the new one.
        let after = if rest.is_empty() || rest.starts_with(['\r', '\n']) { "" } else { self.ending };
        self.replace(at..at, format!("{}{text}{after}", self.ending_at(at).repeat(breaks)));
    }

    pub(super) fn add_before(&mut self, next: &Block, text: &str) {
        let at = next.span.start - self.indent_at(next.span.start).map_or(0, str::len);
        self.replace(at..at, text.to_owned() + &self.ending.repeat(self.breaks_around(next.spec)));
    }

    pub(super) fn remove_all(&mut self, spec: &Spec) {
        self.like(spec).into_iter().for_each(|block| self.remove(block));
    }

    /// Removes a block with the line breaks that adding it would have brought.
    pub(super) fn remove(&mut self, block: &Block) {
        let (mut before, mut after) = (&self.text[..block.span.start], &self.text[block.span.end..]);
        let is_first = self.blocks.first().is_some_and(|first| first.span == block.span);
        let breaks = if self.blocks.len() == 1 { 1 } else { self.breaks_around(block.spec) };
        if !is_first {
            before = &before[..before.len() - self.indent_at(block.span.start).map_or(0, str::len)];
        }
        after = after.trim_start_matches([' ', '\t']);
        let ends_line = after.is_empty() || after.starts_with(['\r', '\n']);
        for _ in 0..breaks {
            if is_first {
                after = after.strip_prefix("\r\n").or(after.strip_prefix('\n')).unwrap_or(after);
            } else if ends_line {
                before = before.strip_suffix("\r\n").or(before.strip_suffix('\n')).unwrap_or(before);
            }
        }
        self.replace(before.len()..self.text.len() - after.len(), "");
    }

    /// Changes the pairs of a dictionary. Each owns the line break before it, and blank lines stay.
    pub(super) fn rewrite_pairs(&mut self, block: &Block, slots: Vec<Slot>) {
        let style = self.style(Some(block));
        let mut inside = String::new();
        let mut is_empty = true;
        let mut push = |inside: &mut String, line: &str| {
            // Bruno refuses a line of blanks above the first pair.
            if std::mem::take(&mut is_empty) && inside.contains([' ', '\t']) {
                inside.clear();
            }
            *inside += line;
        };
        let mut copied = block.inside.start;
        let mut is_disturbed = false;
        for (index, slot) in slots.into_iter().enumerate() {
            for pair in &slot.inserted {
                push(&mut inside, &Style { ending: self.ending_at(copied), ..style }.new_line(pair));
                is_disturbed = true;
            }
            let Some(pair) = block.pairs.get(index) else { break };
            let gap = &self.text[copied..pair.span.start];
            let line_break = gap.rfind('\n').map(|feed| feed - usize::from(gap[..feed].ends_with('\r')));
            let (blank_lines, lead) = gap.split_at(line_break.unwrap_or_default());
            inside += blank_lines;
            let text = match &slot.fate {
                Fate::Keep => Some(&self.text[pair.span.clone()]),
                Fate::Replace(text) => Some(text.as_str()),
                Fate::Remove => None,
            };
            match text {
                Some(text) if line_break.is_none() && is_disturbed => {
                    push(&mut inside, &style.new_line(text))
                }
                Some(text) => push(&mut inside, &format!("{lead}{text}")),
                None => {}
            }
            is_disturbed = slot.fate != Fate::Keep;
            copied = pair.span.end;
        }
        inside += &self.text[copied..block.inside.end];
        self.replace(block.inside.clone(), if is_empty { "" } else { &inside });
    }

    /// Changes the names between brackets, of which at least one stays or is new.
    pub(super) fn rewrite_names(&mut self, block: &Block, slots: Vec<Slot>) {
        let (Some(first), Some(last)) = (block.pairs.first(), block.pairs.last()) else {
            let names: Vec<String> = slots.into_iter().flat_map(|slot| slot.inserted).collect();
            return self.replace(block.span.clone(), self.bracketed(block.name, &names));
        };
        let lead = &self.text[block.inside.start..first.span.start];
        let usual = if lead.contains('\n') {
            format!(",{}", self.style(Some(block)).new_line(""))
        } else {
            ", ".into()
        };
        let mut names: Vec<(&str, &str)> = Vec::new();
        let mut copied = first.span.start;
        for (index, slot) in slots.iter().enumerate() {
            names.extend(slot.inserted.iter().map(|name| (usual.as_str(), name.as_str())));
            let Some(pair) = block.pairs.get(index) else { break };
            let own = &self.text[copied..pair.span.start];
            let separator = if own.starts_with(',') { own } else { &usual };
            match &slot.fate {
                Fate::Keep => names.push((separator, &self.text[pair.span.clone()])),
                Fate::Replace(name) => names.push((separator, name)),
                Fate::Remove => {}
            }
            copied = pair.span.end;
        }
        let mut joined: String =
            names.iter().flat_map(|(separator, name)| [*separator, *name]).skip(1).collect();
        // Only the first name may have blanks before its comma.
        let trailing = &self.text[last.span.end..block.inside.end];
        joined += trailing.find(',').map_or(trailing, |comma| &trailing[comma..]);
        self.replace(first.span.start..block.inside.end, joined);
    }

    pub(super) fn bracketed(&self, name: &str, names: &[String]) -> String {
        let style = self.style(None);
        let lines: Vec<String> = names.iter().map(|name| style.new_line(name)).collect();
        format!("{name} [{}{}]", lines.join(","), self.ending)
    }

    fn breaks_around(&self, spec: &Spec) -> usize {
        if self.grammar == Grammar::Environment || spec.role == Role::Line { 1 } else { 2 }
    }

    /// The line break at `offset`, so that in a file of mixed endings that line keeps its own.
    fn ending_at(&self, offset: usize) -> &'static str {
        ["\r\n", "\n"]
            .into_iter()
            .find(|ending| self.text[offset..].starts_with(ending))
            .unwrap_or(self.ending)
    }
}
