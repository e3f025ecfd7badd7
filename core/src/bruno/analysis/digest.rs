//! What is kept of a request between searches, and how a query is matched against it.

use std::collections::BTreeSet;

use regex::{Regex, RegexBuilder};
use serde_json::Value;

use super::credentials::masked;
use super::variables::{Action, Field, Usage, fields, root_of};
use crate::{Error, Result};

/// Separates texts and names. No term of a query can hold it.
const SEPARATOR: char = '\0';

/// The searchable texts of one request in a single string, with its credentials masked.
#[derive(Debug, Default)]
pub(crate) struct Digest {
    text: Box<str>,
    /// Where each text ends, the weightiest first.
    pieces: Box<[Piece]>,
    /// The variables that it mentions, inherits a use of, or reaches through other variables.
    variables: Box<str>,
    /// The variables that it sets while it runs.
    sets: Box<str>,
}

#[derive(Clone, Copy, Debug)]
struct Piece {
    end: u32,
    /// Its place among the request's [`fields`].
    field: u32,
    weight: u8,
}

/// The words that must all occur, in any case.
pub(crate) struct Query {
    terms: Vec<Regex>,
    /// All words together, if there are several.
    phrase: Option<Regex>,
}

/// How well a request matches.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hit {
    pub(crate) score: u32,
    /// The best place: an index into the request's [`fields`], and an offset in its masked text.
    pub(crate) place: Option<(usize, usize)>,
}

impl Digest {
    pub(crate) fn new(model: &Value, usage: Usage) -> Self {
        let fields = fields(model);
        let mut ranked: Vec<_> =
            fields.iter().zip(0..).map(|(field, index)| (weight(field), index, field)).collect();
        ranked.sort_by_key(|&(weight, ..)| std::cmp::Reverse(weight));
        let (mut text, mut pieces) = (String::new(), Vec::new());
        let mut variables = usage.used;
        let mut sets = BTreeSet::new();
        variables.extend(usage.undefined.into_iter().map(|undefined| undefined.name));
        for (weight, index, field) in ranked.into_iter().filter(|(weight, ..)| *weight > 0) {
            text.push_str(&masked(model, field));
            text.push(SEPARATOR);
            pieces.push(Piece { end: u32::try_from(text.len()).unwrap_or(u32::MAX), field: index, weight });
            for mention in field.mentions() {
                variables.insert(mention.variable().into_owned());
                if mention.action == Action::Sets && mention.is_live && field.is_live {
                    sets.insert(mention.name.to_owned());
                }
            }
        }
        let joined = |names: BTreeSet<String>| Vec::from_iter(names).join("\0").into();
        Self { text: text.into(), pieces: pieces.into(), variables: joined(variables), sets: joined(sets) }
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.text.len()
            + size_of_val(&*self.pieces)
            + self.variables.len()
            + self.sets.len()
    }

    pub(crate) fn involves(&self, variable: &str) -> bool {
        self.variables.split(SEPARATOR).any(|name| name == variable || root_of(name) == variable)
    }

    pub(crate) fn sets(&self) -> impl Iterator<Item = &str> {
        self.sets.split_terminator(SEPARATOR)
    }

    /// The best of the first few places where a term occurs.
    fn find(&self, term: &Regex) -> Option<Hit> {
        let hits = term.find_iter(&self.text).take(8).filter_map(|found| {
            let index = self.pieces.partition_point(|piece| piece.end as usize <= found.start());
            let piece = self.pieces.get(index)?;
            let start = self.pieces[..index].last().map_or(0, |earlier| earlier.end as usize);
            let is_all = found.start() == start && found.end() + 1 == piece.end as usize;
            let score = u32::from(piece.weight) * (closeness(&self.text, found.range()) + u32::from(is_all));
            Some(Hit { score, place: Some((piece.field as usize, found.start() - start)) })
        });
        hits.min_by_key(|hit| std::cmp::Reverse(hit.score))
    }
}

impl Query {
    /// Words are split at white space, except between double quotes.
    pub(crate) fn parse(query: &str) -> Result<Self> {
        let query = query.replace(SEPARATOR, " ");
        let terms = query.split('"').enumerate().flat_map(|(index, part)| match index % 2 {
            0 => part.split_whitespace().collect(),
            _ => vec![part],
        });
        let terms: Vec<&str> = terms.filter(|term| !term.trim().is_empty()).collect();
        let too_long = || Error::invalid("The query is too long.", "Search for a few words.");
        if query.len() > 500 {
            return Err(too_long());
        }
        let pattern = |term: &str| {
            RegexBuilder::new(&regex::escape(term)).case_insensitive(true).build().map_err(|_| too_long())
        };
        Ok(Self {
            phrase: (terms.len() > 1).then(|| pattern(&terms.join(" "))).transpose()?,
            terms: terms.into_iter().map(pattern).collect::<Result<_>>()?,
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// A word may also stand in the request's `path`, which is how its folders' names count.
    pub(crate) fn rate(&self, digest: &Digest, path: &str) -> Option<Hit> {
        let (mut score, mut best) = (0, Hit::default());
        let mut count = |hit: Hit| {
            score += hit.score;
            if hit.place.is_some() && hit.score >= best.score {
                best = hit;
            }
        };
        for term in &self.terms {
            let in_path = || {
                term.find(path).map(|found| Hit { score: 6 * closeness(path, found.range()), place: None })
            };
            count(digest.find(term).or_else(in_path)?);
        }
        if let Some(hit) = self.phrase.as_ref().and_then(|phrase| digest.find(phrase)) {
            count(Hit { score: hit.score * 2, ..hit });
        }
        Some(Hit { score, place: best.place })
    }
}

/// How much a match in a field says about the request. Saved examples are not searched.
fn weight(field: &Field<'_>) -> u8 {
    let mut steps = field.pointer.split('/').skip(1).filter(|step| *step != "request");
    match steps.next().unwrap_or_default() {
        "name" => 20,
        "url" => 10,
        "tags" => 8,
        "docs" | "description" => 5,
        "examples" | "app" => 0,
        _ if field.is_live => 3,
        _ => 1,
    }
}

/// 3 for a whole word, 2 for the start of one, and 1 otherwise.
fn closeness(text: &str, found: std::ops::Range<usize>) -> u32 {
    let starts = !text[..found.start].ends_with(char::is_alphanumeric);
    let ends = !text[found.end..].starts_with(char::is_alphanumeric);
    1 + u32::from(starts) + u32::from(starts && ends)
}
