//! Taking secrets out of what a run produced, in the spellings that they come back in.

mod fragments;
mod spellings;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use serde_json::Value;

use self::fragments::Fragments;
use super::looks_like_credential;
use crate::text::json;
use crate::text::marks::REDACTED;
use crate::{Code, Error, Result};

/// With fewer bytes than this, a text turns up inside unrelated words too often.
const SHORTEST_SECRET: usize = 4;
/// The same for values that are more often settings than secrets.
const SHORTEST_SETTING: usize = 8;
/// Folding drops characters, so what is left of a value has to be longer to count.
const SHORTEST_FOLDED: usize = 6;

/// The values to hide, each with whether it counts only as a whole word.
#[derive(Clone, Default)]
pub(crate) struct Hidden(BTreeMap<String, bool>);

impl Hidden {
    pub(crate) fn add_secret(&mut self, value: &str) {
        self.add(value, SHORTEST_SECRET);
        // Filled into a JSON body without quotes, it comes back parsed.
        let mut parts = Vec::from_iter(serde_json::from_str::<Value>(value));
        while let Some(part) = parts.pop() {
            match part {
                Value::Array(elements) => parts.extend(elements),
                Value::Object(members) => parts.extend(members.into_iter().map(|(_, member)| member)),
                Value::String(text) if text.len() >= SHORTEST_SETTING => self.add(&text, SHORTEST_SECRET),
                Value::Number(number) => {
                    let rounded = number.as_f64().unwrap_or_default();
                    let spellings =
                        [number.to_string(), rounded.to_string(), Value::from(rounded).to_string()];
                    if rounded.to_string().len() >= SHORTEST_SETTING {
                        spellings.iter().for_each(|text| self.add(text, SHORTEST_SECRET));
                    }
                }
                _ => {}
            }
        }
    }

    /// Adds a value of `.env`, which may as well be `dev`. To hide `1` or `true` would hide only answers.
    pub(crate) fn add_setting(&mut self, value: &str) {
        let is_small_number = value.len() < SHORTEST_SECRET && value.parse::<f64>().is_ok();
        if !is_small_number && value.parse::<bool>().is_err() {
            self.add(value, SHORTEST_SETTING);
        }
    }

    /// What has to stay hidden for as long as a script's `value` is kept, if it was made of these.
    pub(crate) fn behind(&self, value: &Value, redactor: &Redactor) -> Self {
        let mut behind = Self::default();
        if redactor.value(value) != *value {
            let spelled = json::spelled(value);
            behind.0.extend(
                self.0.iter().filter(|(text, _)| spelled.contains(*text)).map(|(k, v)| (k.clone(), *v)),
            );
            if behind.0.is_empty() {
                behind.add_variable("", value, true);
            }
        }
        behind
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        for (text, is_short) in &other.0 {
            *self.0.entry(text.clone()).or_insert(true) &= is_short;
        }
    }

    /// Adds all of a variable's value if it `is_secret`, and otherwise what the names call credentials.
    pub(crate) fn add_variable(&mut self, name: &str, value: &Value, is_secret: bool) {
        let mut pending = vec![(value, is_secret || looks_like_credential(name))];
        while let Some((value, is_secret)) = pending.pop() {
            match value {
                Value::String(text) if is_secret => self.add_secret(without_scheme(text)),
                Value::Number(number) if is_secret => self.add_secret(&number.to_string()),
                Value::Array(elements) => pending.extend(elements.iter().map(|element| (element, is_secret))),
                Value::Object(members) => pending.extend(
                    members.iter().map(|(key, member)| (member, is_secret || looks_like_credential(key))),
                ),
                _ => {}
            }
        }
    }

    /// Adds the credentials in a header or a query parameter, since a server may repeat them elsewhere.
    pub(crate) fn add_header(&mut self, name: &str, value: &Value) {
        if !looks_like_credential(name) {
            return;
        }
        let lines = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        for line in lines.iter().filter_map(Value::as_str) {
            let cookies = |most| line.split(';').take(most).filter_map(|pair| Some(pair.split_once('=')?.1));
            let credentials: Vec<&str> = match name.to_ascii_lowercase().as_str() {
                "set-cookie" => cookies(1).collect(),
                "cookie" => cookies(usize::MAX).collect(),
                _ => vec![without_scheme(line)],
            };
            let telling = |text: &&str| {
                text.len() >= SHORTEST_SETTING && !text.contains("{{") && !text.contains(REDACTED)
            };
            credentials.into_iter().filter(telling).for_each(|text| self.add_secret(text));
        }
    }

    fn add(&mut self, value: &str, shortest: usize) {
        // A URL ends at `#` and a query is split at `&`, so the parts of such a value come back alone.
        let parts = value.split(['#', '&']).filter(|part| part.len() >= SHORTEST_FOLDED);
        let before_fragment = value.split('#').take(1).filter(|part| part.len() >= SHORTEST_FOLDED);
        for text in [value, value.trim()]
            .into_iter()
            .chain(before_fragment)
            .chain(parts)
            .filter(|text| !text.trim().is_empty())
        {
            *self.0.entry(text.to_owned()).or_insert(true) &= text.len() < shortest;
        }
    }
}

/// A credential without the `Bearer` or the like before it.
pub(crate) fn without_scheme(credential: &str) -> &str {
    let is_scheme = |word: &str| ["basic", "bearer", "token"].iter().any(|s| word.eq_ignore_ascii_case(s));
    credential.split_once(' ').filter(|(word, _)| is_scheme(word)).map_or(credential, |(_, rest)| rest)
}

/// Replaces every spelling of the hidden values with the mask.
pub(crate) struct Redactor {
    exact: AhoCorasick,
    /// How each pattern of `exact` counts.
    rules: Vec<Rule>,
    folded: AhoCorasick,
    /// What an ellipsis may have left of the values.
    fragments: Fragments,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rule {
    Anywhere,
    WholeWord,
    /// The characters around the match hold the value's first and last bits.
    Base64,
}

impl Redactor {
    pub(crate) fn new(hidden: &Hidden) -> Result<Self> {
        let (mut patterns, mut folded_values) = (Vec::new(), Vec::new());
        for (value, &is_short) in &hidden.0 {
            let rule = if is_short { Rule::WholeWord } else { Rule::Anywhere };
            patterns.extend(spellings::escaped(value).into_iter().map(|text| (text, rule)));
            if !is_short {
                patterns.extend(spellings::base64(value).into_iter().map(|text| (text, Rule::Base64)));
                let folded = spellings::misread(value).into_iter().map(|text| spellings::folded(&text));
                folded_values.extend(folded.filter(|folded| folded.len() >= SHORTEST_FOLDED));
            }
        }
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::ContiguousNFA));
        let too_much = |_| {
            Error::new(
                Code::LimitExceeded,
                "The secrets are too large to redact.",
                "Keep large values in files.",
            )
        };
        Ok(Self {
            exact: builder.build(patterns.iter().map(|(text, _)| text)).map_err(too_much)?,
            rules: patterns.into_iter().map(|(_, rule)| rule).collect(),
            folded: builder.build(&folded_values).map_err(too_much)?,
            fragments: Fragments::new(folded_values),
        })
    }

    pub(crate) fn text(&self, text: &str) -> String {
        self.masked(text, true)
    }

    /// A name in an object. Short values leave it alone, or they would garble every structure.
    pub(crate) fn key(&self, key: &str) -> String {
        self.masked(key, false)
    }

    /// Parsed JSON, whose depth its parser has bounded.
    pub(crate) fn value(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.text(text).into(),
            Value::Number(number) if self.text(&number.to_string()).contains(REDACTED) => REDACTED.into(),
            Value::Array(elements) => elements.iter().map(|element| self.value(element)).collect(),
            Value::Object(members) => {
                members.iter().map(|(key, member)| (self.key(key), self.value(member))).collect()
            }
            other => other.clone(),
        }
    }

    fn masked(&self, text: &str, with_short_values: bool) -> String {
        let mut spans = Vec::new();
        self.find_exact(text, with_short_values, &mut spans);
        self.find_folded(text, &mut spans);
        spans.sort_unstable_by_key(|span| span.start);
        let (mut masked, mut copied) = (String::with_capacity(text.len()), None);
        for span in spans {
            let (start, end) = (text.floor_char_boundary(span.start), text.ceil_char_boundary(span.end));
            if copied.is_none_or(|copied| start > copied) {
                masked.push_str(&text[copied.unwrap_or(0)..start]);
                masked.push_str(REDACTED);
            }
            copied = copied.max(Some(end));
        }
        masked + &text[copied.unwrap_or(0)..]
    }

    fn find_exact(&self, text: &str, with_short_values: bool, spans: &mut Vec<Range<usize>>) {
        let bytes = text.as_bytes();
        let in_base64 = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/-_=".contains(byte);
        for found in self.exact.find_overlapping_iter(bytes) {
            let (before, after) = (&bytes[..found.start()], &bytes[found.end()..]);
            match self.rules[found.pattern()] {
                Rule::Anywhere => push(spans, found.range()),
                Rule::WholeWord if with_short_values && stands_alone(before, after) => {
                    push(spans, found.range())
                }
                Rule::WholeWord => {}
                Rule::Base64 => {
                    let lead = before.iter().rev().take(1).take_while(in_base64).count();
                    let tail = after.iter().take(3).take_while(in_base64).count();
                    push(spans, found.start() - lead..found.end() + tail);
                }
            }
        }
    }

    fn find_folded(&self, text: &str, spans: &mut Vec<Range<usize>>) {
        if self.folded.patterns_len() == 0 {
            return;
        }
        let folded = spellings::folded(text);
        let mut found = Vec::new();
        self.folded.find_overlapping_iter(&folded).for_each(|hit| push(&mut found, hit.range()));
        found.extend(self.fragments.around_ellipses(&folded));
        if !found.is_empty() {
            let mut sources = Vec::with_capacity(folded.len());
            spellings::fold(text, |_, source| sources.push(source));
            spans.extend(found.into_iter().map(|hit| sources[hit.start].start..sources[hit.end - 1].end));
        }
    }
}

/// Adds a span, joined with the last if they overlap, so that a repetitive text needs few.
fn push(spans: &mut Vec<Range<usize>>, span: Range<usize>) {
    match spans.last_mut() {
        Some(last) if (last.start..=last.end).contains(&span.start) => last.end = last.end.max(span.end),
        _ => spans.push(span),
    }
}

/// Whether no word goes on at either side. An escape ends a word, and a dot inside a number does not.
fn stands_alone(before: &[u8], after: &[u8]) -> bool {
    let starts = match before {
        [.., b'%', high, low] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => true,
        [.., b'\\', b'n' | b'r' | b't'] | [] => true,
        [.., b'0'..=b'9', b'.'] => false,
        [.., last] => !last.is_ascii_alphanumeric(),
    };
    starts
        && !matches!(after, [b'.', b'0'..=b'9', ..])
        && !after.first().is_some_and(u8::is_ascii_alphanumeric)
}
