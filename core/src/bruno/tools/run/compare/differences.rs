//! The places in which two JSON values differ.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use super::volatile::is_volatile;
use crate::bruno::tools::run::pieces::{TEXT, bounded, clipped};
use crate::text::json::{pointer, steps};

/// The bytes of one value that are shown.
const SHOWN: usize = 120;
/// How much of a long text is shown before the place where it starts to differ.
const LEAD: usize = 30;

/// A side on which there is nothing at the pointer is left out.
#[derive(Clone, Serialize)]
pub(super) struct Difference {
    pointer: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<Value>,
}

/// The places that a caller does not care about, with all that is below them.
#[derive(Default)]
pub(super) struct Ignore {
    /// Members at any depth.
    names: Vec<String>,
    /// The steps of pointers. `*` stands for any one step.
    pointers: Vec<Vec<String>>,
}

/// Those of one pair of results.
pub(super) struct Differences<'a> {
    ignore: &'a Ignore,
    most: usize,
    /// The first of them.
    pub(super) listed: Vec<Difference>,
    pub(super) count: usize,
    /// The values that differ as they do in every run, and are not counted.
    pub(super) volatile: usize,
}

impl Ignore {
    pub(super) fn new(given: &[String]) -> Self {
        let mut ignore = Self::default();
        for text in given {
            if !text.starts_with('/') {
                ignore.names.push(text.clone());
                continue;
            }
            let mut pattern: Vec<String> = steps(text).map(Cow::into_owned).collect();
            // The pointers of `get_run` start inside the body.
            if !matches!(pattern.first().map(String::as_str), Some("body" | "status" | "verdict")) {
                pattern.insert(0, "body".to_owned());
            }
            ignore.pointers.push(pattern);
        }
        ignore
    }

    fn covers(&self, place: &[Cow<'_, str>]) -> bool {
        let fits = |pattern: &Vec<String>| {
            pattern.len() == place.len()
                && pattern.iter().zip(place).all(|(wanted, step)| wanted == "*" || wanted == step)
        };
        // A name is that of a member of the body, so `status` does not hide the HTTP status.
        let is_named = matches!(place, [_, .., last] if self.names.iter().any(|name| name == last));
        is_named || self.pointers.iter().any(fits)
    }
}

impl<'a> Differences<'a> {
    /// Lists `most` differences, and counts the rest.
    pub(super) fn new(ignore: &'a Ignore, most: usize) -> Self {
        Self { ignore, most, listed: Vec::new(), count: 0, volatile: 0 }
    }

    /// Compares one part of the results. Its depth is bounded by the parser that made it.
    pub(super) fn add(&mut self, part: &'static str, before: Option<&Value>, after: Option<&Value>) {
        self.descend(&mut Vec::new(), part.into(), before, after);
    }

    fn descend<'v>(
        &mut self,
        place: &mut Vec<Cow<'v, str>>,
        step: Cow<'v, str>,
        before: Option<&'v Value>,
        after: Option<&'v Value>,
    ) {
        place.push(step);
        match (before, after) {
            _ if self.ignore.covers(place) => {}
            (Some(Value::Object(before)), Some(Value::Object(after))) => {
                for name in before.keys().chain(after.keys().filter(|name| !before.contains_key(*name))) {
                    self.descend(place, name.into(), before.get(name), after.get(name));
                }
            }
            (Some(Value::Array(before)), Some(Value::Array(after))) => {
                for index in 0..before.len().max(after.len()) {
                    self.descend(place, index.to_string().into(), before.get(index), after.get(index));
                }
            }
            _ if before == after => {}
            (Some(before), Some(after))
                if is_volatile(place.last().map_or("", |name| name), before, after) =>
            {
                self.volatile += 1;
            }
            _ => {
                self.count += 1;
                if self.listed.len() < self.most {
                    self.listed.push(Difference::new(&pointer(place), before, after));
                }
            }
        }
        place.pop();
    }
}

impl Difference {
    fn new(pointer: &str, before: Option<&Value>, after: Option<&Value>) -> Self {
        // Two long texts often start alike, and their starts would show no difference.
        let common = match (before, after) {
            (Some(Value::String(before)), Some(Value::String(after)))
                if before.len().max(after.len()) > SHOWN =>
            {
                before.bytes().zip(after.bytes()).take_while(|(one, other)| one == other).count()
            }
            _ => 0,
        };
        let shown = |value: &Value| match value {
            Value::String(text) if common > LEAD => {
                format!("…{}", clipped(&text[text.floor_char_boundary(common - LEAD)..], SHOWN)).into()
            }
            other => bounded(other, SHOWN),
        };
        Self { pointer: clipped(pointer, TEXT), before: before.map(shown), after: after.map(shown) }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn between(before: Value, after: Value, ignore: &[&str]) -> Value {
        let ignore = Ignore::new(&Vec::from_iter(ignore.iter().map(|text| (*text).to_owned())));
        let mut found = Differences::new(&ignore, 10);
        found.add("body", Some(&before), Some(&after));
        json!(found.listed)
    }

    #[test]
    fn a_missing_value_is_not_null_and_order_of_members_is_no_difference() {
        assert_eq!(
            between(json!({"a/b": null, "c": [1], "d": 1}), json!({"d": 1, "c": ["1", {}]}), &[]),
            json!([
                {"pointer": "/body/a~1b", "before": null},
                {"pointer": "/body/c/0", "before": 1, "after": "1"},
                {"pointer": "/body/c/1", "after": {}},
            ])
        );
    }

    #[test]
    fn places_are_ignored_by_name_and_by_pointer() {
        let rows = |n: u8| json!({"rows": [{"id": n, "of": {"id": n}}]});
        let left = |ignore| between(rows(1), rows(2), ignore).as_array().unwrap().len();
        assert_eq!(left(&["/body/rows/*/id"]), 1);
        assert_eq!(left(&["/rows/0/of"]), 1);
        assert_eq!(left(&["id"]), 0);
        assert_eq!(left(&["/body"]), 0);
        assert_eq!(left(&["/id", "", "/"]), 2);
    }

    #[test]
    fn long_texts_are_shown_where_they_differ() {
        let [before, after] = ["é1", "è2"].map(|end| json!("ü".repeat(500) + end));
        let found = between(before, after, &[]);
        assert_eq!(found[0]["after"], format!("…{}è2", "ü".repeat(15)));
    }
}
