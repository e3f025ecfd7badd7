//! Blocks of rows.

use serde_json::{Value, json};

use super::align::{Step, align};
use super::page::{Fate, Page, Slot};
use super::spelling::{self, Style, refuse};
use super::{Change, Outcome, elements, member};
use crate::bruno::format::bru::auth::file_reference;
use crate::bruno::format::bru::blocks::{EXTERNAL_SECRETS, Grammar, RowKind};
use crate::bruno::format::bru::rows;
use crate::bruno::format::bru::tree::{Block, Pair, VALUE_INDENT};
use crate::bruno::model::prune;
use crate::bruno::model::schema::secret_locator;
use crate::text::Unrepresentable;
use crate::text::javascript;

/// The members that are spelled in a row's key, and those in its value.
const IN_KEY: [&str; 4] = ["name", "enabled", "selected", "local"];
const IN_VALUE: [&str; 9] =
    ["value", "type", "dataType", "contentType", "filePath", "secretName", "vaultName", "projectId", "path"];

pub(super) fn rows(page: &mut Page, change: &Change, kind: RowKind) -> Outcome {
    // Bruno writes an environment without variables as an empty block.
    let stays = kind == RowKind::EnvironmentVariable && change.new.is_null();
    let table = Table { kind, name: change.spec.name, value_member: "value", field: &change.field, stays };
    table.write(page, change, &page.like(change.spec), change.new)
}

pub(super) fn external_secrets(page: &mut Page, change: &Change) -> Outcome {
    let mut blocks = page.like(change.spec);
    blocks.retain(|block| block.name.strip_prefix(EXTERNAL_SECRETS).and_then(secret_locator).is_some());
    if change.new.is_null() {
        blocks.into_iter().for_each(|block| page.remove(block));
        return Ok(());
    }
    let provider = javascript::string(&change.new["type"]);
    let Some(value_member) = secret_locator(&provider) else {
        let advice = "Use aws-secrets-manager, azure-key-vault, gcp-secrets-manager, hashicorp-vault-cloud \
                      or hashicorp-vault-server.";
        return Err(Unrepresentable::new(
            member(&change.field, "type"),
            "Bruno knows no such provider",
            advice,
        ));
    };
    let name = &format!("{EXTERNAL_SECRETS}{provider}");
    if change.old.is_some_and(|old| old["type"] != provider) {
        blocks.iter().for_each(|block| page.rename(block, name));
    }
    let field = &member(&change.field, "variables");
    let table = Table { kind: RowKind::ExternalSecret, name, value_member, field, stays: true };
    table.write(page, change, &blocks, &change.new["variables"])
}

/// The rows of one kind, in however many blocks the file has them.
struct Table<'t> {
    kind: RowKind,
    name: &'t str,
    value_member: &'static str,
    field: &'t str,
    /// Whether the block is there even without rows.
    stays: bool,
}

impl Table<'_> {
    fn write(&self, page: &mut Page, change: &Change, blocks: &[&Block], list: &Value) -> Outcome {
        let held = elements(list).iter().enumerate().filter(|(_, row)| self.kind.holds(row));
        let (indexes, new): (Vec<usize>, Vec<Value>) = held.map(|(index, row)| (index, row.clone())).unzip();
        let field = |at: usize| format!("{}[{}]", self.field, indexes[at]);
        if blocks.is_empty() {
            let style = page.style(None);
            let pairs = new.iter().enumerate().map(|(at, row)| self.pair(page, style, &field(at), row, None));
            let pairs = pairs.collect::<Outcome<Vec<_>>>()?;
            if self.kind == RowKind::Secret && !pairs.is_empty() {
                page.add(change.spec, &page.bracketed(self.name, &pairs));
            } else if self.stays || !pairs.is_empty() {
                page.add(change.spec, &page.dictionary(self.name, &pairs));
            }
            return Ok(());
        }

        let (places, old) = self.read(page, blocks);
        let old: Vec<&[Value]> = old.iter().map(Vec::as_slice).collect();
        let (starts, runs) = runs(&old, &new);
        let styles: Vec<Style> = blocks.iter().map(|block| page.style(Some(block))).collect();
        let mut slots: Vec<Vec<Slot>> = blocks.iter().map(|block| Slot::for_each_pair(block)).collect();
        let (mut block, mut next) = (0, 0);
        for step in align(&old, &runs) {
            if let Step::Keep(from) | Step::Change(from, _) | Step::Remove(from) = step {
                (block, next) = (places[from].0, places[from].1 + 1);
            }
            match step {
                Step::Keep(_) => {}
                Step::Change(from, to) if old[from].len() == 1 && runs[to].len() == 1 => {
                    let earlier = Some((&blocks[block].pairs[next - 1], &old[from][0]));
                    let text = self.pair(page, styles[block], &field(starts[to]), &runs[to][0], earlier)?;
                    slots[block][next - 1].fate = Fate::Replace(text);
                    continue;
                }
                Step::Change(..) | Step::Remove(_) => slots[block][next - 1].fate = Fate::Remove,
                Step::Insert(_) => {}
            }
            if let Step::Change(_, to) | Step::Insert(to) = step {
                for (offset, row) in runs[to].iter().enumerate() {
                    let text = self.pair(page, styles[block], &field(starts[to] + offset), row, None)?;
                    slots[block][next].inserted.push(text);
                }
            }
        }
        blocks.iter().zip(slots).for_each(|(block, slots)| self.rewrite(page, block, slots));
        Ok(())
    }

    /// For each pair that gives rows: its block and its place there, and those rows.
    fn read(&self, page: &Page, blocks: &[&Block]) -> (Vec<(usize, usize)>, Vec<Vec<Value>>) {
        let mut found = Vec::new();
        for (number, block) in blocks.iter().enumerate() {
            for (at, pair) in block.pairs.iter().enumerate() {
                let mut read = rows::read(page.grammar, block, pair);
                for row in &mut read {
                    prune(row);
                    row.as_object_mut()
                        .into_iter()
                        .for_each(|row| rows::complete(page.grammar, self.kind, row));
                    if page.grammar == Grammar::ExampleResponse {
                        *row = json!({"name": row["name"], "value": row["value"]});
                    }
                    prune(row);
                }
                found.extend((!read.is_empty()).then_some(((number, at), read)));
            }
        }
        found.into_iter().unzip()
    }

    fn rewrite(&self, page: &mut Page, block: &Block, slots: Vec<Slot>) {
        let removed = slots.iter().filter(|slot| slot.fate == Fate::Remove).count();
        let has_new = slots.iter().any(|slot| !slot.inserted.is_empty());
        if slots.iter().all(|slot| *slot == Slot::default()) {
            return;
        }
        if removed == block.pairs.len() && !has_new && !self.stays {
            page.remove(block);
        } else if self.kind == RowKind::Secret {
            page.rewrite_names(block, slots);
        } else {
            page.rewrite_pairs(block, slots);
        }
    }

    /// The text of a row. Of an `earlier` pair and its row, the parts that are the same are kept.
    fn pair(
        &self,
        page: &Page,
        style: Style,
        field: &str,
        row: &Value,
        earlier: Option<(&Pair, &Value)>,
    ) -> Outcome<String> {
        let same = |members: &[&str]| {
            earlier
                .filter(|(_, old)| members.iter().all(|member| old[member] == row[member]))
                .map(|(pair, _)| pair)
        };
        let own_indent = earlier.and_then(|(pair, _)| page.indent_at(pair.key_span.start));
        let style = Style { indent: own_indent.unwrap_or(style.indent), ..style };
        let mut text = match same(&["annotations", "description"]) {
            Some(pair) => page.text[pair.span.start..pair.key_span.start].to_owned(),
            None => annotations(page, style, field, row, earlier.map(|(pair, _)| pair))?,
        };
        match same(&IN_KEY) {
            Some(pair) => text += &page.text[pair.key_span.clone()],
            None => text += &self.key(style, field, row)?,
        }
        if self.kind == RowKind::Secret {
            let reason = "a secret's value is never kept in a file";
            let refusal = || Unrepresentable::new(member(field, "value"), reason, "Give it to set_secret.");
            return row.get("value").map_or(Ok(text), |_| Err(refusal()));
        }
        match (same(&IN_VALUE), earlier) {
            (Some(pair), _) => text += &page.text[pair.key_span.end..pair.span.end],
            (None, Some((pair, _))) => {
                text += &spelling::with_value(
                    page.text,
                    pair.key_span.end,
                    pair,
                    &self.value(style, field, row)?,
                );
            }
            (None, None) => text += &format!(": {}", self.value(style, field, row)?),
        }
        Ok(text)
    }

    fn key(&self, style: Style, field: &str, row: &Value) -> Outcome<String> {
        let field = &member(field, "name");
        let mut name = javascript::string(&row["name"]);
        match self.kind {
            RowKind::File if row.get("selected").is_some() => name = "file".into(),
            RowKind::PreRequestVariable | RowKind::PostResponseVariable if row["local"] == true => {
                name.insert(0, '@')
            }
            RowKind::PreRequestVariable | RowKind::PostResponseVariable if name.starts_with('@') => {
                return refuse(field, "in .bru a name that starts with @ means that the variable is local");
            }
            RowKind::Secret | RowKind::ExternalSecret if name.is_empty() => {
                return Err(Unrepresentable::new(field, "a secret needs a name", "Give it one."));
            }
            _ => {}
        }
        style.key(field, self.kind, &name, row["enabled"] != false && row["selected"] != false)
    }

    fn value(&self, style: Style, field: &str, row: &Value) -> Outcome<String> {
        if matches!(self.kind, RowKind::Multipart | RowKind::File) {
            return self.upload(style, field, row);
        }
        let field = &member(field, self.value_member);
        match &row[self.value_member] {
            json @ (Value::Object(_) | Value::Array(_)) if row["dataType"] == "object" => {
                // In JSON the escape reads as the quote, and line endings mean nothing.
                let text = format!("{json:#}").replace("'''", r"\u0027\u0027\u0027");
                Ok(if text.contains('\n') {
                    style.between_quotes(&text, VALUE_INDENT, style.ending)
                } else {
                    text
                })
            }
            Value::Object(_) | Value::Array(_) => {
                Err(Unrepresentable::new(field.as_str(), "it must be text", "Give it as a string."))
            }
            value => {
                let text = javascript::string(value);
                if row["dataType"] == "number" && javascript::big_integers(&text).next().is_some() {
                    let advice = "Store it as text, without a dataType.";
                    return Err(Unrepresentable::new(
                        field.as_str(),
                        "Bruno rounds a number above 2^53",
                        advice,
                    ));
                }
                style.value(field, &text)
            }
        }
    }

    /// A value that may name files and have a content type.
    fn upload(&self, style: Style, field: &str, row: &Value) -> Outcome<String> {
        let is_body = self.kind == RowKind::File && row.get("selected").is_some();
        let value_field = &member(field, if is_body { "filePath" } else { "value" });
        let text = if is_body {
            format!("@file({})", javascript::string(&row["filePath"]))
        } else if row["type"] == "file" {
            let paths: Vec<String> = elements(&row["value"]).iter().map(javascript::string).collect();
            if paths.iter().any(|path| path.contains('|')) {
                return refuse(value_field, "in .bru a vertical bar separates the paths of a field");
            }
            format!("@file({})", paths.join("|"))
        } else if row["value"].as_str().and_then(file_reference).is_some() {
            return refuse(value_field, "in .bru a text of the form @file(...) would upload that file");
        } else {
            javascript::string(&row["value"])
        };
        let content_type = javascript::string(&row["contentType"]);
        let suffix =
            if content_type.is_empty() { String::new() } else { format!(" @contentType({content_type})") };
        if rows::split_content_type(&format!("{text}{suffix}")).0 != spelling::trimmed(value_field, &text)? {
            return refuse(
                value_field,
                "in .bru @contentType(...) at the end of a value sets its content type",
            );
        }
        let value = style.value(value_field, &text)?;
        let type_field = &member(field, "contentType");
        if value.starts_with("'''") && content_type.contains(')') {
            return refuse(
                type_field,
                "after a multi-line value in .bru it cannot hold a closing parenthesis",
            );
        }
        style.one_line(type_field, &content_type)?;
        Ok(format!("{value}{suffix}").trim_start_matches(' ').to_owned())
    }
}

/// The annotation lines of a row, up to its key. Those that the `earlier` pair has keep their spelling.
fn annotations(
    page: &Page,
    style: Style,
    field: &str,
    row: &Value,
    earlier: Option<&Pair>,
) -> Outcome<String> {
    let unheld = ["description", "annotations"].into_iter().find(|member| row.get(member).is_some());
    if let Some(unheld) = unheld.filter(|_| page.grammar.is_in_example()) {
        let reason = "the rows of a .bru example have no place for it";
        return Err(Unrepresentable::new(member(field, unheld), reason, "Leave it out."));
    }
    let mut text = String::new();
    for (index, annotation) in elements(&row["annotations"]).iter().enumerate() {
        match earlier.and_then(|pair| pair.annotations.iter().find(|old| old.model() == *annotation)) {
            Some(old) => text += &page.text[old.span.clone()],
            None => text += &style.annotation(&format!("{field}.annotations[{index}]"), annotation)?,
        }
        text += &style.new_line("");
    }
    Ok(text)
}

/// Cuts `new` into single rows, except where it repeats all the rows that one old pair gave. Gives
/// the start of each run too.
fn runs<'r>(old: &[&[Value]], new: &'r [Value]) -> (Vec<usize>, Vec<&'r [Value]>) {
    let several: Vec<&[Value]> = old.iter().copied().filter(|rows| rows.len() > 1).collect();
    let mut found = Vec::new();
    let mut start = 0;
    while start < new.len() {
        let length = several.iter().find(|rows| new[start..].starts_with(rows)).map_or(1, |rows| rows.len());
        found.push((start, &new[start..start + length]));
        start += length;
    }
    found.into_iter().unzip()
}
