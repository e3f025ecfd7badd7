//! How the value of a parameter is written in a path, a query, a header, a cookie or a form.

use serde_json::Value;

use super::documents::Version;
use super::node::Node;
use super::operation::Place;
use crate::text::json::spelled;

/// A parameter's `style` and `explode`, or Swagger's `collectionFormat`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Style {
    kind: Kind,
    explode: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// Values with this character between them.
    Separated(char),
    Label,
    Matrix,
    DeepObject,
}

/// Makes a name or a value safe for its place.
pub(super) type Escape = fn(&str) -> String;

impl Style {
    pub(super) fn of(parameter: Node<'_>, place: Place) -> Self {
        let is_swagger = parameter.version() == Version::Swagger2;
        let word = parameter.text(if is_swagger { "collectionFormat" } else { "style" });
        let kind = match word {
            "label" => Kind::Label,
            "matrix" => Kind::Matrix,
            "deepObject" => Kind::DeepObject,
            "spaceDelimited" | "ssv" => Kind::Separated(' '),
            "pipeDelimited" | "pipes" => Kind::Separated('|'),
            "tsv" => Kind::Separated('\t'),
            _ => Kind::Separated(','),
        };
        let is_form = matches!(place, Place::Query | Place::Cookie | Place::Form);
        let usual =
            if is_swagger { word == "multi" } else { is_form && matches!(word, "" | "form" | "cookie") };
        Self { kind, explode: parameter.get("explode").value().as_bool().unwrap_or(usual) }
    }

    /// The names and values that stand for `value` in a query, a cookie or a form.
    pub(super) fn pairs(self, name: &str, value: &Value, escape: Escape) -> Vec<(String, String)> {
        match value {
            _ if self.kind == Kind::DeepObject => deep_pairs(escape(name), value, escape),
            Value::Array(elements) if self.explode => {
                elements.iter().map(|element| (escape(name), plain(element, escape))).collect()
            }
            Value::Object(members) if self.explode => {
                members.iter().map(|(key, member)| (escape(key), plain(member, escape))).collect()
            }
            _ => vec![(escape(name), self.joined(value, escape))],
        }
    }

    /// The text that stands for `value` in a path or a header.
    pub(super) fn text(self, name: &str, value: &Value, escape: Escape) -> String {
        match (self.kind, value) {
            (Kind::Matrix, _) => self
                .pairs(name, value, escape)
                .iter()
                .map(|(name, value)| format!(";{name}={value}"))
                .collect(),
            (Kind::Label, _) if self.explode => format!(".{}", exploded(value, escape).join(".")),
            (Kind::Label, _) => format!(".{}", self.joined(value, escape)),
            (_, Value::Object(_)) if self.explode => exploded(value, escape).join(","),
            _ => self.joined(value, escape),
        }
    }

    fn joined(self, value: &Value, escape: Escape) -> String {
        let words: Vec<String> = match value {
            Value::Array(elements) => elements.iter().map(|element| plain(element, escape)).collect(),
            Value::Object(members) => {
                members.iter().flat_map(|(key, member)| [escape(key), plain(member, escape)]).collect()
            }
            scalar => vec![plain(scalar, escape)],
        };
        words.join(&match self.kind {
            Kind::Separated(blank @ (' ' | '\t')) => escape(&blank.to_string()),
            Kind::Separated(mark) => mark.to_string(),
            _ => ",".to_owned(),
        })
    }
}

fn plain(value: &Value, escape: Escape) -> String {
    if value.is_null() { String::new() } else { escape(&spelled(value)) }
}

fn exploded(value: &Value, escape: Escape) -> Vec<String> {
    match value {
        Value::Array(elements) => elements.iter().map(|element| plain(element, escape)).collect(),
        Value::Object(members) => {
            members.iter().map(|(key, member)| format!("{}={}", escape(key), plain(member, escape))).collect()
        }
        scalar => vec![plain(scalar, escape)],
    }
}

/// The standard defines one level. Deeper ones are written as the servers that take them expect.
fn deep_pairs(name: String, value: &Value, escape: Escape) -> Vec<(String, String)> {
    let inside = |key: String, inner| deep_pairs(format!("{name}[{key}]"), inner, escape);
    match value {
        Value::Object(members) => {
            members.iter().flat_map(|(key, member)| inside(escape(key), member)).collect()
        }
        Value::Array(elements) => elements
            .iter()
            .enumerate()
            .flat_map(|(index, element)| inside(index.to_string(), element))
            .collect(),
        scalar => vec![(name.clone(), plain(scalar, escape))],
    }
}
