//! What Bruno takes otherwise than it is written, and what older versions do not know.

use crate::bruno::format::{Finding, FindingKind};
use crate::nearest;
use crate::text::yaml::Node;

/// Findings that are not worded yet. No message quotes a value, since any could be a credential.
#[derive(Default)]
pub(in crate::bruno::format::yml) struct Remarks(Vec<Remark>);

struct Remark {
    kind: FindingKind,
    offset: usize,
    /// Its `{}` stands for the key.
    message: &'static str,
    key: &'static str,
}

impl Remarks {
    pub(super) fn misread(&mut self, node: Node<'_>, message: &'static str) {
        self.0.push(Remark { kind: FindingKind::Misread, offset: node.offset(), message, key: node.key() });
    }

    /// Notes that `node`, if it is there, is newer than Bruno 3.4.2.
    pub(super) fn too_new(&mut self, node: Node<'_>, message: &'static str) {
        if !node.is_nothing() {
            self.0.push(Remark {
                kind: FindingKind::TooNew,
                offset: node.offset(),
                message,
                key: node.key(),
            });
        }
    }

    /// Notes that `node`, if it is there, came with Bruno 4.0.
    pub(super) fn since_4_0(&mut self, node: Node<'_>) {
        self.too_new(node, "`{}` needs Bruno 4.0 or newer; 3.4.2 ignores it.");
    }

    /// Notes that `node`, if it is there, came with Bruno 4.3.
    pub(super) fn since_4_3(&mut self, node: Node<'_>) {
        self.too_new(node, "`{}` needs Bruno 4.3; 3.4.2 and 4.0 ignore it.");
    }

    /// Checks a value that is not text, and that Bruno converts to text.
    pub(super) fn check_spelling(&mut self, node: Node<'_>) {
        let message = if node.is_map() {
            "`{}` is a mapping in YAML, as anything that starts with `{` is, so Bruno reads \"[object Object]\". \
             Put it in quotes."
        } else if node.is_list() {
            "`{}` is a list in YAML, so Bruno joins its items with commas. Put it in quotes."
        } else if node.spelling() == node.to_text() {
            return;
        } else if node.is_nothing() {
            "`{}` is null in YAML, so Bruno reads it as empty. Put it in quotes to keep the word."
        } else {
            "`{}` is a number or boolean in YAML, which Bruno spells differently. Put it in quotes to keep it as \
             written."
        };
        self.misread(node, message);
    }

    /// Checks a value that should be text, and that Bruno does not convert.
    pub(super) fn check_unconverted(&mut self, node: Node<'_>) {
        if node.is_nothing() {
            self.check_spelling(node);
        } else if node.as_str().is_none() {
            self.misread(node, "`{}` is not text in YAML, so Bruno may change or drop it. Put it in quotes.");
        }
    }

    /// Checks how a row is switched off, and that it expects nothing to be merged into it.
    pub(super) fn check_switch(&mut self, row: Node<'_>, disabled: Node<'_>) {
        if disabled.as_bool().is_none() && disabled.is_truthy() {
            self.misread(disabled, "Only `disabled: true` switches a row off, so Bruno uses this one.");
        }
        let enabled = row.get("enabled");
        if enabled.as_bool() == Some(false) && disabled.as_bool() != Some(true) {
            self.misread(
                enabled,
                "Bruno ignores `enabled: false` and uses this row. Write `disabled: true`.",
            );
        }
        self.check_merge(row);
    }

    /// Checks for keys of `map` that misspell one of its `own`, or that belong `elsewhere`. Any other
    /// key may be a later version's.
    pub(super) fn check_keys(&mut self, map: Node<'_>, own: &[&'static str], elsewhere: &[&[&'static str]]) {
        const MOST_KEYS: usize = 50;
        for (node, _) in map.entries().take(MOST_KEYS) {
            let Some(name) = node.as_str().filter(|name| own.iter().all(|key| key != name)) else { continue };
            let misplaced = elsewhere.iter().copied().flatten().find(|key| **key == name);
            let missing = own.iter().copied().filter(|key| !map.get(key).exists());
            let (key, message) = match (misplaced, nearest(name, missing, 1).pop()) {
                (Some(key), _) => (*key, "Bruno ignores `{}` here, as it belongs in another section."),
                (None, Some(key)) => (key, "Bruno ignores this key. Is it meant to be `{}`?"),
                (None, None) => continue,
            };
            self.0.push(Remark { kind: FindingKind::Misread, offset: node.offset(), message, key });
        }
    }

    pub(super) fn check_merge(&mut self, map: Node<'_>) {
        let merge = map.get("<<");
        if merge.exists() && !map.merges() {
            self.misread(
                merge,
                "Bruno does not merge `<<`, so what it names is ignored. Write the keys out.",
            );
        }
    }

    /// The findings in the order of their lines.
    pub(in crate::bruno::format::yml) fn into_findings(mut self, text: &str) -> Vec<Finding> {
        self.0.sort_by_key(|remark| remark.offset);
        self.0.dedup_by_key(|remark| (remark.offset, remark.message));
        let mut newlines = memchr::memchr_iter(b'\n', text.as_bytes()).peekable();
        let mut line = 1;
        let findings = self.0.into_iter().map(|Remark { kind, offset, message, key }| {
            while newlines.next_if(|&newline| newline < offset).is_some() {
                line += 1;
            }
            Finding { kind, line, message: message.replacen("{}", key, 1) }
        });
        findings.collect()
    }
}
