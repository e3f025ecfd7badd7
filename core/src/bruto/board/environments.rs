//! The places where a note's work is deployed.

use super::fields::{filled, fold};
use crate::bruto::words::{inline, some_of};
use crate::text::json::Node;
use crate::{Code, Error, Result};

/// A board's environments in order; none if the user switched them off.
pub(in crate::bruto) struct Environments(Vec<Environment>);

#[derive(Debug, PartialEq, Eq)]
pub(in crate::bruto) struct Environment {
    pub id: String,
    pub name: String,
    /// Only the user moves notes into and out of it.
    pub is_protected: bool,
}

impl Environments {
    pub(super) fn read(list: Option<Node<'_>>) -> Self {
        let Some(list) = list.filter(|list| list.is_array()) else {
            let usual = [("local", false), ("dev", false), ("pre", true), ("pro", true)];
            let named = |(id, is_protected): (&str, bool)| Environment {
                id: id.into(),
                name: id.to_uppercase(),
                is_protected,
            };
            return Self(usual.map(named).into());
        };
        let mut environments = Self(Vec::new());
        for entry in list.items() {
            let Some(name) = filled(entry.get("name").or(Some(entry))) else { continue };
            let given = filled(entry.get("id")).map(|id| id.trim().to_owned());
            let id = given.filter(|id| !environments.has(id)).unwrap_or_else(|| environments.id_for(&name));
            let is_protected = entry.get("protected").is_some_and(|flag| flag.raw() == "true");
            environments.0.push(Environment { id, name: name.trim().to_owned(), is_protected });
        }
        environments
    }

    /// The environment with this id or name.
    pub(in crate::bruto) fn find(&self, named: &str) -> Option<&Environment> {
        self.0.iter().find(|environment| environment.id == named).or_else(|| {
            let named = named.trim().to_lowercase();
            self.0.iter().find(|known| known.id.to_lowercase() == named || known.name.to_lowercase() == named)
        })
    }

    /// The same for a caller, who is told which there are.
    pub(in crate::bruto) fn require(&self, named: &str) -> Result<&Environment> {
        self.find(named).ok_or_else(|| {
            let hint = if self.0.is_empty() {
                "Environments are switched off on this board.".to_owned()
            } else {
                format!("It has: {}.", self.listed())
            };
            Error::new(Code::NotFound, format!("The board has no environment \"{}\".", inline(named)), hint)
        })
    }

    fn listed(&self) -> String {
        let name = |environment: &Environment| {
            let mark = if environment.is_protected { ", protected" } else { "" };
            format!("{} (id {}{mark})", inline(&environment.name), inline(&environment.id))
        };
        some_of(self.0.iter().map(name), 30)
    }

    fn has(&self, id: &str) -> bool {
        self.0.iter().any(|environment| environment.id == id)
    }

    fn id_for(&self, name: &str) -> String {
        let folded = fold(name);
        let words: Vec<&str> =
            folded.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let base = if words.is_empty() { "env".to_owned() } else { words.join("-") };
        let numbered = (2..).map(|number| format!("{base}-{number}"));
        std::iter::once(base.clone()).chain(numbered).find(|id| !self.has(id)).unwrap_or_default()
    }
}
