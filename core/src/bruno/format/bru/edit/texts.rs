//! Text blocks, and blocks of one line.

use serde_json::Value;

use super::align::{Step, align};
use super::page::Page;
use super::spelling::{self, Style};
use super::{Change, Outcome};
use crate::bruno::format::bru::blocks::Spec;
use crate::bruno::format::bru::tree::INDENT;
use crate::bruno::format::is_environment_name;
use crate::text::Unrepresentable;
use crate::text::javascript;

pub(super) fn text(page: &mut Page, change: &Change) -> Outcome {
    let text = javascript::string(change.new);
    spelling::without_return(&change.field, &text)?;
    set_text(page, change.spec, &text);
    Ok(())
}

/// An empty text has no block, as an empty block would swallow the next one.
pub(super) fn set_text(page: &mut Page, spec: &Spec, text: &str) {
    let margin = Margin { indent: INDENT, is_on_blank_lines: true };
    match page.like(spec).last() {
        _ if text.is_empty() => page.remove_all(spec),
        Some(block) => page.replace(block.inside.clone(), margin.rewrite(block.content, text, page.ending)),
        None => page.add(spec, &page.braced(spec.name, &margin.new_lines(text, page.ending))),
    }
}

/// What the lines of a block have before their content.
pub(super) struct Margin<'a> {
    pub(super) indent: &'a str,
    pub(super) is_on_blank_lines: bool,
}

impl Margin<'_> {
    /// The lines of `text`, each after a line break.
    pub(super) fn new_lines(&self, text: &str, ending: &str) -> String {
        text.split('\n').flat_map(|line| [ending, self.before(line), line]).collect()
    }

    /// `written` changed to hold `text`. The lines that stay keep their bytes.
    pub(super) fn rewrite(&self, written: &str, text: &str, ending: &str) -> String {
        let old: Vec<(&str, &str)> = javascript::lines(written).collect();
        let contents: Vec<&str> = old.iter().map(|(line, _)| self.content(line)).collect();
        let new: Vec<&str> = text.split('\n').collect();
        let mut rewritten = String::with_capacity(written.len());
        let mut line_break = None;
        for step in align(&contents, &new) {
            let (margin, line, own_ending) = match step {
                Step::Keep(index) => {
                    let (line, own_ending) = old[index];
                    // Bruno skips an empty first line, and only the first can start with a brace.
                    let is_unsafe =
                        if line_break.is_none() { line.is_empty() } else { line.starts_with('}') };
                    (if is_unsafe { self.before(line) } else { "" }, line, own_ending)
                }
                Step::Change(from, to) => (self.before(new[to]), new[to], old[from].1),
                Step::Insert(to) => (self.before(new[to]), new[to], ending),
                Step::Remove(_) => continue,
            };
            rewritten.extend([line_break.unwrap_or_default(), margin, line]);
            // A lone CR would join with the LF after an empty line.
            line_break = Some(if own_ending.ends_with('\n') { own_ending } else { ending });
        }
        rewritten
    }

    pub(super) fn content<'l>(&self, line: &'l str) -> &'l str {
        line.strip_prefix(self.before(line)).unwrap_or(line)
    }

    fn before(&self, line: &str) -> &str {
        if self.is_on_blank_lines || !javascript::trim(line).is_empty() { self.indent } else { "" }
    }
}

pub(super) fn line(page: &mut Page, change: &Change) -> Outcome {
    let Change { spec, field, .. } = change;
    let text = javascript::string(change.new);
    let style = Style { indent: "", ..page.style(None) };
    let value = match spec.name {
        "description" if text.contains('\n') => {
            spelling::without_return(field, spelling::trimmed(field, &text)?)?;
            spelling::without_quotes(field, &text)?;
            style.between_quotes(&text, INDENT, "\n")
        }
        "description" if text.starts_with("'''") => style.value(field, &text)?,
        _ => style.one_line(field, &text)?,
    };
    match page.like(spec).last().and_then(|block| block.pairs.first()) {
        _ if text.is_empty() => page.remove_all(spec),
        Some(pair) => {
            page.replace(pair.span.clone(), spelling::with_value(page.text, pair.span.start, pair, &value))
        }
        None => page.add(spec, &format!("{}: {value}", spec.name)),
    }
    Ok(())
}

pub(super) fn extends(page: &mut Page, change: &Change) -> Outcome {
    let checked = |name: &Value| {
        let reason = "Bruno ignores an `extends` that is not the name of an environment file";
        let valid = name.as_str().filter(|name| is_environment_name(name)).map(str::to_owned);
        valid.ok_or_else(|| Unrepresentable::new(&change.field, reason, "Give an environment's name."))
    };
    let in_list =
        |name: String| if name.contains(['[', ']', ',']) { spelling::double_quoted(&name) } else { name };
    let mut blocks = page.like(change.spec);
    let text = match change.new {
        Value::Null => None,
        Value::Array(names) => {
            let names = names.iter().map(|name| checked(name).map(in_list)).collect::<Outcome<Vec<_>>>()?;
            Some(page.bracketed("extends", &names))
        }
        name => Some(format!("extends: {}", checked(name)?)),
    };
    match (text, blocks.pop_if(|_| !change.new.is_null())) {
        // A line of its own, since `extends: name` reads to the end of the line.
        (Some(text), Some(last))
            if page.text[last.span.end..].starts_with(|next| !matches!(next, '\r' | '\n')) =>
        {
            page.replace(last.span.clone(), text + page.ending);
        }
        (Some(text), Some(last)) => page.replace(last.span.clone(), text),
        (Some(text), None) => page.add(change.spec, &text),
        (None, _) => {}
    }
    blocks.into_iter().for_each(|block| page.remove(block));
    Ok(())
}
