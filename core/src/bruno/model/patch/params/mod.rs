//! A request stores its query twice, in the URL and in rows, and only the URL is sent. Path
//! parameters are a placeholder in the URL and a value in a row. This keeps the two sides in step.

mod query;
mod renames;

use std::collections::HashSet;

pub(crate) use renames::follow_renames;
use serde_json::{Map, Value, json};

use crate::Result;
use crate::bruno::model::url::{Url, double_encoding, halves};
use crate::bruno::model::view::{Item, Row, is_enabled};
use crate::text::lines::clip;

/// Carries a change of the URL over to the rows, and a change of the rows over to the URL. `named`
/// holds the rows that a patch addressed by name, which count as changed even if they are not.
pub(crate) fn keep_in_step(
    before: &Value,
    after: &mut Value,
    named: Option<&Map<String, Value>>,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let (old, mut new) = (Sides::of(before), Sides::of(after));
    let is_url_changed = old.url.text() != new.url.text();
    if !is_url_changed && old.rows == new.rows && named.is_none() {
        return Ok(());
    }
    new.type_new_rows();
    query::splice(&old, &mut new, named, warnings)?;
    new.follow_path(&old);

    let url = new.url.text();
    warnings.extend(new.double_encoding().map(str::to_owned));
    after["request"]["url"] = url.into();
    after["request"]["params"] = new.rows.into();
    warnings.extend(out_of_step(after));
    Ok(())
}

/// A sentence for each way in which a request's URL and its rows disagree.
pub(crate) fn out_of_step(item: &Value) -> Vec<String> {
    if !Item::new(item).is_http() {
        return Vec::new();
    }
    let sides = Sides::of(item);
    let mut sentences = query::disagreements(&sides);
    let mut placeholders: Vec<&str> = sides.url.placeholders().into_iter().map(|(_, name)| name).collect();
    placeholders.dedup();
    let filled = sides.path_rows().filter(|row| is_enabled(row) && !value_of(row).is_empty());
    let filled: HashSet<&str> = filled.map(name_of).collect();
    for name in &placeholders {
        if !filled.contains(name) {
            sentences
                .push(format!("The URL's placeholder :{} has no value in request.params.", clip(name, 80)));
        }
    }
    let placeholders: HashSet<&str> = placeholders.into_iter().collect();
    for row in sides.path_rows().filter(|row| is_enabled(row) && !placeholders.contains(name_of(row))) {
        sentences.push(format!(
            "The path param {} has no placeholder in the URL, so it is not sent.",
            quote(name_of(row))
        ));
    }
    sentences
}

/// What [`keep_in_step`] would say of a request that it leaves as it is.
pub(crate) fn standing_warnings(item: &Value) -> Vec<String> {
    Sides::of(item).double_encoding().map(str::to_owned).into_iter().chain(out_of_step(item)).collect()
}

/// Whether each query row of a request is sent as it is listed.
pub(crate) fn query_is_in_step(item: &Value) -> bool {
    query::disagreements(&Sides::of(item)).is_empty()
}

/// The two places in which a request holds its parameters.
struct Sides {
    url: EditedUrl,
    rows: Vec<Value>,
    /// Whether Bruno percent-encodes the query before sending it.
    encodes: bool,
}

/// A URL whose path and pairs can be changed.
struct EditedUrl {
    base: String,
    pairs: Vec<String>,
    fragment: String,
}

impl EditedUrl {
    fn text(&self) -> String {
        let mark = if self.pairs.is_empty() { "" } else { "?" };
        format!("{}{mark}{}{}", self.base, self.pairs.join("&"), self.fragment)
    }

    fn placeholders(&self) -> Vec<(usize, &str)> {
        Url::split_without_fragment(&self.base).placeholders()
    }

    fn has_placeholder(&self, name: &str) -> bool {
        self.placeholders().iter().any(|(_, own)| *own == name)
    }
}

impl Sides {
    fn of(item: &Value) -> Self {
        let rows = item["request"]["params"].as_array().cloned().unwrap_or_default();
        let encodes = item["settings"]["encodeUrl"] == true;
        let text = item["request"]["url"].as_str().unwrap_or_default();
        let whole = Url::split_without_fragment(text);
        let is_a_row = |pair: &str| rows.iter().any(|row| halves(pair) == (name_of(row), value_of(row)));
        let hash_is_data = encodes && whole.pairs().any(|pair| pair.contains('#') && is_a_row(pair));
        let url = if hash_is_data { whole } else { Url::split(text) };
        let pairs = url.pairs().map(str::to_owned).collect();
        Self {
            url: EditedUrl { base: url.base().to_owned(), pairs, fragment: url.fragment.to_owned() },
            rows,
            encodes,
        }
    }

    fn path_rows(&self) -> impl Iterator<Item = &Value> {
        self.rows.iter().filter(|row| is_path(row))
    }

    fn has_path_row(&self, name: &str) -> bool {
        self.path_rows().any(|row| name_of(row) == name)
    }

    /// The warning for a query that will not arrive as it is written.
    fn double_encoding(&self) -> Option<&'static str> {
        if !self.encodes {
            return None;
        }
        double_encoding(self.url.pairs.iter().map(String::as_str), self.path_rows().next().is_some())
    }

    /// A row without a type is a query param, unless a placeholder is waiting for it.
    fn type_new_rows(&mut self) {
        for index in 0..self.rows.len() {
            let row = &self.rows[index];
            if row.is_object() && row["type"].as_str().is_none_or(str::is_empty) {
                let is_awaited = self.url.has_placeholder(name_of(row)) && !self.has_path_row(name_of(row));
                self.rows[index]["type"] = if is_awaited { "path" } else { "query" }.into();
            }
        }
    }

    fn follow_path(&mut self, old: &Self) {
        if self.url.base == old.url.base {
            return self.rename_placeholder(old);
        }
        let is_orphan = |name: &str| old.url.has_placeholder(name) && !self.url.has_placeholder(name);
        self.rows.retain(|row| !(is_path(row) && is_orphan(name_of(row))));
        for (_, name) in self.url.placeholders() {
            if !old.url.has_placeholder(name) && !self.has_path_row(name) {
                self.rows.push(json!({ "name": name, "type": "path", "enabled": true }));
            }
        }
    }

    /// When one path row gives way to another, its placeholder takes the new name.
    fn rename_placeholder(&mut self, old: &Self) {
        let only_in = |one: &Self, other: &Self| -> Vec<String> {
            one.path_rows().map(name_of).filter(|name| !other.has_path_row(name)).map(str::to_owned).collect()
        };
        if let ([gone], [fresh]) = (only_in(old, self).as_slice(), only_in(self, old).as_slice())
            && !self.url.has_placeholder(fresh)
            && !fresh.is_empty()
            && fresh.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
        {
            for (start, _) in old.url.placeholders().into_iter().rev().filter(|(_, name)| name == gone) {
                self.url.base.replace_range(start..start + gone.len(), fresh);
            }
        }
    }
}

fn is_path(row: &Value) -> bool {
    Row::new(row).is_path()
}

fn name_of(row: &Value) -> &str {
    Row::new(row).name()
}

fn value_of(row: &Value) -> &str {
    Row::new(row).text()
}

fn quote(name: &str) -> String {
    format!("{:?}", clip(name, 80))
}
