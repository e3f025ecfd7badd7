//! What Bruno reads otherwise than it looks, and what Bruno 3.4.2 does not know yet.

use std::collections::HashSet;

use serde_json::Value;

use super::blocks::{Grammar, Role, RowKind};
use super::tree::{Block, Margin, Pair, VALUE_INDENT, Written};
use super::{example, read, rows};
use crate::bruno::format::{Finding, FindingKind};
use crate::bruno::model::schema::{AUTH_MODES, BODY_MODES};
use crate::text::encoding::BOM;
use crate::text::javascript;
use crate::text::lines;

pub(super) fn findings(grammar: Grammar, text: &str, blocks: &[Block], model: &Value) -> Vec<Finding> {
    let is_named = |example: &Value| example["name"].is_string();
    let has_sound_examples =
        model["examples"].as_array().is_some_and(|examples| examples.iter().all(is_named));
    let mut survey = Survey { grammar, text, has_sound_examples, found: Vec::new() };
    if text.starts_with(BOM) {
        let message = "Bruno cannot read a .bru file that starts with a byte order mark (BOM). \
                       Save it as UTF-8 without one.";
        survey.found.push((0, FindingKind::Refused, message.into()));
    }
    if grammar == Grammar::Request {
        survey.request(blocks);
    }
    let mut overridden = HashSet::new();
    for (later, block) in blocks.iter().rev().enumerate() {
        let is_single = matches!(block.spec.role, Role::Text | Role::Auth(_) | Role::Method);
        if is_single && !overridden.insert(block.spec.path) {
            survey.misread(block.span.start, format!("A later block overrides this `{}` block.", block.name));
        }
        if block.name == "color" && later > 0 {
            let message =
                "Before 4.3, Bruno takes everything after `color` for the colour. Move it to the end.";
            survey.too_new(block.span.start, message.into());
        }
        survey.block(block);
    }
    survey.found.sort_by_key(|(offset, ..)| *offset);
    let (mut counted, mut line) = (0, 1);
    let with_line = |(offset, kind, message): (usize, _, _)| {
        line += lines::line_at(&text[counted..], offset - counted) - 1;
        counted = offset;
        Finding { kind, line, message }
    };
    survey.found.into_iter().map(with_line).collect()
}

struct Survey<'a> {
    grammar: Grammar,
    text: &'a str,
    /// Whether none was read as blank, so that they need not be parsed again for the reason.
    has_sound_examples: bool,
    found: Vec<(usize, FindingKind, String)>,
}

impl Survey<'_> {
    /// A body or an auth block counts only if the method block names its mode.
    fn request(&mut self, blocks: &[Block]) {
        if blocks.is_empty() {
            self.misread(0, "The file is empty, so Bruno reads a request without a name or a URL.".into());
        }
        if blocks.iter().all(|block| block.spec.role != Role::Method) {
            return;
        }
        for (key, modes) in [("body", BODY_MODES), ("auth", AUTH_MODES)] {
            if let Some(pair) = read::effective(blocks, "/http", key) {
                let mode = pair.text();
                if !mode.is_empty() && !modes.contains(&&*mode) {
                    let message =
                        format!("Bruno does not know this `{key}` mode. It has {}.", modes.join(", "));
                    self.misread(pair.key_span.start, message);
                }
                continue;
            }
            // The old `body` block, which has no colon, sets its own mode.
            let needs_mode = |block: &&Block| block.name.split_once(':').is_some_and(|(part, _)| part == key);
            if let Some(block) = blocks.iter().find(needs_mode) {
                let message =
                    format!("`{}` is not used, because the method block has no `{key}:` line.", block.name);
                self.misread(block.span.start, message);
            }
        }
    }

    fn block(&mut self, block: &Block) {
        let (start, name) = (block.span.start, lines::clip(block.name, 80));
        if let Some(release) = block.spec.since {
            self.too_new(start, format!("`{name}` needs Bruno {release}: 3.4.2 cannot read this file."));
        }
        let opens_empty = block.content.starts_with('}') && self.text[..block.inside.start].ends_with('\n');
        match block.spec.role {
            Role::Text | Role::Example if opens_empty => self.misread(
                start,
                format!("The empty `{name}` block swallows the block after it as its text. Remove the empty block."),
            ),
            Role::Example if self.has_sound_examples => {}
            Role::Example => {
                if let Err(error) = example::parse(block) {
                    self.misread(start, format!("Bruno reads this example as blank: {}.", error.reason));
                }
            }
            Role::Extends if read::content(self.grammar, block).is_none() => {
                self.misread(start, "Bruno ignores `extends`, as it needs valid environment names.".into());
            }
            Role::Rows(RowKind::ExternalSecret) if read::content(self.grammar, block).is_none() => {
                self.misread(start, format!("Bruno ignores `{name}`, as it knows no such provider."));
            }
            Role::Rows(RowKind::Param(_)) if self.grammar == Grammar::Collection => {
                self.misread(start, "Bruno ignores `query` in a collection or folder file.".into());
            }
            Role::Rows(kind) => self.rows(block, kind),
            _ => self.keys(block),
        }
        for pair in block.pairs.iter().filter(|pair| loses_characters(pair)) {
            let message = format!(
                "Bruno cuts the first 4 characters from each line of the `'''` value of `{}`. \
                 Start the value on a new line and indent it by 4 spaces.",
                label(pair)
            );
            self.misread(pair.key_span.start, message);
        }
    }

    fn rows(&mut self, block: &Block, kind: RowKind) {
        let is_known = |name: &str| name == "description" || rows::DATA_TYPES.contains(&name);
        let mut annotations = block.pairs.iter().flat_map(|pair| &pair.annotations);
        if let Some(first) =
            annotations.find(|annotation| kind == RowKind::Secret || is_known(annotation.name))
        {
            let effect = if kind == RowKind::Secret { "cannot read this file" } else { "ignores it" };
            let name = lines::clip(first.name, 80);
            self.too_new(
                first.span.start,
                format!("`@{name}` in `{}` needs Bruno 4.0: 3.4.2 {effect}.", block.name),
            );
        }
        for pair in &block.pairs {
            let (start, key) = (pair.key_span.start, label(pair));
            let spelled = &self.text[pair.key_span.clone()];
            if spelled.starts_with('#') || spelled.starts_with("//") {
                self.misread(start, format!("`{key}` is a live row and not a comment. `~` turns a row off."));
            }
            if kind == RowKind::EnvironmentVariable && key.starts_with('"') {
                self.misread(start, format!("An environment cannot quote names, so this one is `{key}`."));
            } else if pair.value_start == pair.key_span.end + 1 && continues_key(pair) {
                self.misread(start, format!("A key ends at its first colon, so this row is named `{key}`."));
            }
            if kind.is_typed() && !pair.annotations.is_empty() {
                self.typed_value(block, pair);
            }
        }
    }

    fn typed_value(&mut self, block: &Block, pair: &Pair) {
        let row = rows::read(self.grammar, block, pair).pop().unwrap_or_default();
        let Some(data_type) = row["dataType"].as_str() else { return };
        let (start, key) = (pair.key_span.start, label(pair));
        if data_type != "boolean" && javascript::big_integers(&pair.text()).next().is_some() {
            self.misread(start, format!("Bruno rounds a number above 2^53 in `{key}`. Store it as text."));
        } else if row["value"].as_str().is_some_and(|text| !text.is_empty() && !text.contains("{{")) {
            self.misread(
                start,
                format!("`{key}` is marked `@{data_type}` but is none, so Bruno reads it as text."),
            );
        }
    }

    fn keys(&mut self, block: &Block) {
        let mut seen = HashSet::new();
        let is_request = self.grammar == Grammar::Request;
        for pair in block.pairs.iter().filter(|_| block.spec.role != Role::Extends) {
            let (start, key, value) = (pair.key_span.start, label(pair), pair.text());
            if !seen.insert(&pair.key) {
                let kept =
                    if matches!(block.spec.role, Role::Auth(_) | Role::Message) { "first" } else { "last" };
                self.misread(
                    start,
                    format!("`{key}` is repeated in `{}`, and only the {kept} counts.", block.name),
                );
            }
            let is_list = matches!(pair.written, Written::List(_));
            match (block.name, key) {
                ("meta", "tags") | ("settings", "omitHeaders")
                    if !is_list && !["", "[]"].contains(&&*value) =>
                {
                    self.misread(start, format!("Bruno ignores `{key}` unless each item has its own line."));
                }
                ("meta", "tags") if is_list && !is_request => {
                    self.too_new(
                        start,
                        "A folder's `tags` need Bruno 4.3: 3.4.2 cannot read this file.".into(),
                    );
                }
                ("meta", "seq") if javascript::number(&value).is_none() => {
                    self.misread(start, "`seq` is not a number, so it does not set the order.".into());
                }
                ("meta", "type") if is_request && read::ITEM_TYPES.iter().all(|(name, _)| *name != value) => {
                    self.misread(start, "Bruno does not know this `type`, and reads an HTTP request.".into());
                }
                ("meta", "type") if is_request && value == "app" => {
                    self.too_new(start, "An item of type `app` needs Bruno 4.0.".into());
                }
                ("settings", "forwardAuthorizationHeader" | "omitHeaders") => {
                    self.too_new(start, format!("`{key}` needs Bruno 4.3: 3.4.2 ignores it."));
                }
                ("body:ws", "selected") => {
                    self.too_new(start, "`selected` needs Bruno 4.0: 3.4.2 ignores it.".into());
                }
                _ => {}
            }
            let is_read = match block.spec.role {
                Role::Auth(scheme) => scheme.0.iter().any(|field| field.key == key),
                Role::Method => ["method", "url", "body", "auth"].contains(&key),
                Role::Settings => key == "omitHeaders" || read::SETTINGS.contains(&key),
                _ => true,
            };
            if !is_read && !key.starts_with('~') {
                self.misread(start, format!("Bruno ignores `{key}` in `{}`.", block.name));
            }
        }
    }

    fn misread(&mut self, offset: usize, message: String) {
        self.found.push((offset, FindingKind::Misread, message));
    }

    fn too_new(&mut self, offset: usize, message: String) {
        self.found.push((offset, FindingKind::TooNew, message));
    }
}

fn label<'p>(pair: &'p Pair) -> &'p str {
    lines::clip(&pair.key, 80)
}

/// Whether the value looks like the rest of its key, as in `dc:creator: me`.
fn continues_key(pair: &Pair) -> bool {
    let Written::Line(value) = pair.written else { return false };
    value.split_once(": ").is_some_and(|(rest, _)| !rest.contains([' ', '"', '{']))
}

fn loses_characters(pair: &Pair) -> bool {
    let Written::Quoted { content, margin: Margin::Request | Margin::Environment, .. } = pair.written else {
        return false;
    };
    content.split('\n').any(|line| !line.chars().take(VALUE_INDENT.len()).all(javascript::is_space))
}
