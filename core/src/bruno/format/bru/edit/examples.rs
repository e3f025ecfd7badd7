//! Examples, and other blocks of which each is one element of a list. An example is edited as the
//! file within a file that it is, and then indented again.

use serde_json::Value;

use super::align::{Step, align};
use super::page::{Draft, Page};
use super::texts::{Margin, set_text};
use super::{Change, Outcome, edit_within, elements, member};
use crate::bruno::format::bru::blocks::Grammar;
use crate::bruno::format::bru::tree::{self, Block, INDENT};
use crate::bruno::format::bru::{complete, example, read};
use crate::bruno::model::prune;
use crate::text::Unrepresentable;
use crate::text::javascript;

pub(super) fn examples(page: &mut Page, change: &Change) -> Outcome {
    let method = read::http_method(page.blocks).unwrap_or_default();
    let model = |block: &Block| {
        let mut model = example::read(block, &method);
        prune(&mut model);
        model.as_object_mut().into_iter().for_each(|members| complete::example(members, &Value::Null));
        prune(&mut model);
        model
    };
    // Bruno takes an example's indent only off the lines that are not blank.
    let margin = |indent| Margin { indent, is_on_blank_lines: false };
    each_block(page, change, model, |page, field, old, new| {
        let Some((block, old)) = old else {
            let text = edit_within(field, Grammar::Example, "", &Value::Null, new)?;
            return Ok(Some(page.braced("example", &margin(INDENT).new_lines(&text, page.ending))));
        };
        if let Err(cause) = example::parse(block) {
            let reason =
                format!("the example in the file is malformed ({}), and would be lost", cause.reason);
            return Err(Unrepresentable::new(field, reason, "Mend it in the file, or remove it first."));
        }
        let text = tree::outdent(&example::unindent(block.content), "");
        let text = edit_within(field, Grammar::Example, &text, old, new)?;
        let first =
            block.content.split('\n').find(|line| !javascript::trim(line).is_empty()).unwrap_or_default();
        let inside = match &first[..tree::common_indent(block.content.split('\n'))] {
            "" => margin(INDENT).rewrite("", &text, page.ending),
            indent => margin(indent).rewrite(block.content, &text, page.ending),
        };
        page.replace(block.inside.clone(), inside);
        Ok(None)
    })
}

/// Brings the blocks of one kind in step with a list. `write` is given an element with its field
/// and, if it has one, its old block and what that held. It edits that block or gives a new one.
pub(super) fn each_block<'a>(
    page: &mut Page<'a>,
    change: &Change,
    model: impl Fn(&Block) -> Value,
    write: impl Fn(&mut Page<'a>, &str, Option<(&'a Block<'a>, &Value)>, &Value) -> Outcome<Option<String>>,
) -> Outcome {
    let blocks = page.like(change.spec);
    let old: Vec<Value> = blocks.iter().map(|block| model(block)).collect();
    let new = elements(change.new);
    let field = |index| format!("{}[{index}]", change.field);
    let mut previous = None;
    let mut leading = Vec::new();
    for step in align(&old, new) {
        match step {
            Step::Keep(from) => previous = Some(blocks[from]),
            Step::Remove(from) => page.remove(blocks[from]),
            Step::Change(from, to) => {
                write(page, &field(to), Some((blocks[from], &old[from])), &new[to])?;
                previous = Some(blocks[from]);
            }
            Step::Insert(to) => {
                let text = write(page, &field(to), None, &new[to])?.unwrap_or_default();
                match previous {
                    Some(previous) => page.add_after(previous, change.spec, &text),
                    None => leading.push(text),
                }
            }
        }
    }
    let text = leading.join(&page.ending.repeat(2));
    match blocks.first() {
        _ if leading.is_empty() => {}
        Some(first) => page.add_before(first, &text),
        None => page.add(change.spec, &text),
    }
    Ok(())
}

/// The `request` or the `response` of an example.
pub(super) fn half(page: &mut Page, change: &Change) -> Outcome {
    let grammar =
        if change.spec.name == "request" { Grammar::ExampleRequest } else { Grammar::ExampleResponse };
    let block = page.like(change.spec).pop();
    let old = block.and(change.old).unwrap_or(&Value::Null);
    let text = block.map(Block::text).unwrap_or_default();
    set_text(page, change.spec, &edit_within(&change.field, grammar, &text, old, change.new)?);
    Ok(())
}

/// In an example each body block also sets the mode, so another mode has to be stated after them.
pub(super) fn settle_mode(draft: &mut Draft, field: &str, mode: &Value) -> Outcome {
    let Some(spec) = Grammar::ExampleRequest.spec("mode") else { return Ok(()) };
    let is_settled = |page: &Page| {
        let written = read::gather(page.grammar, page.blocks);
        written["body"]["mode"].as_str().unwrap_or("none") == mode
    };
    draft.change(|page| {
        if !is_settled(page) {
            page.remove_all(spec);
        }
        Ok(())
    })?;
    draft.change(|page| {
        if !is_settled(page) {
            let mode = page.style(None).one_line(&member(field, spec.path), &javascript::string(mode))?;
            let text = format!("mode: {mode}");
            match page.blocks.last() {
                Some(last) => page.add_after(last, spec, &text),
                None => page.add(spec, &text),
            }
        }
        Ok(())
    })
}
