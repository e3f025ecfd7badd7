//! Display names whose files are free, whatever text they are made of.

use std::collections::{HashMap, HashSet};

use crate::bruno::store::{Reader, names};
use crate::text::lines::clip;
use crate::{Code, Error, RelPath, Result};

const LONGEST_NAME: usize = 120;

/// The names in one folder. Giving one out takes the same time however many there are.
pub(crate) struct FreeNames {
    /// As [`names::fold`] has them.
    taken: HashSet<String>,
    /// The last number that was put after each name.
    numbers: HashMap<String, usize>,
}

impl FreeNames {
    pub(crate) fn of(reader: &Reader<'_>, folder: &RelPath) -> Result<Self> {
        Ok(Self {
            taken: reader.list(folder)?.keys().map(|name| names::fold(name)).collect(),
            numbers: HashMap::new(),
        })
    }

    /// `wanted`, with a number after it if its path is reserved or taken, and that path.
    pub(crate) fn take(
        &mut self,
        wanted: &str,
        path_for: impl Fn(&str) -> Result<RelPath>,
    ) -> Result<(String, RelPath)> {
        let wanted = visible(wanted);
        let mut name = wanted.clone();
        for _ in 0..self.taken.len() + 2 {
            if let Ok(path) = path_for(&name)
                && self.insert(&path)
            {
                return Ok((name, path));
            }
            let number = self.numbers.entry(wanted.clone()).or_insert(1);
            *number += 1;
            name = format!("{wanted} {number}");
        }
        let message = format!("No file name that Bruno allows can be made of {wanted:?}.");
        Err(Error::new(Code::ReservedName, message, "Nothing was imported. Give it another name."))
    }

    /// Takes the name of `path`, and says whether it was free.
    pub(super) fn insert(&mut self, path: &RelPath) -> bool {
        self.taken.insert(names::fold(path.name()))
    }
}

/// Any text as a display name: one line, and not too long.
pub(super) fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    match clip(&words.collect::<Vec<_>>().join(" "), LONGEST_NAME).trim_end() {
        "" => "Untitled".to_owned(),
        name => name.to_owned(),
    }
}

/// The same without what would make its file a hidden one. Some such names are reserved, with any number.
pub(super) fn visible(text: &str) -> String {
    let name = one_line(text);
    match names::portable(&name) {
        Ok(file) if file.starts_with('.') => {
            one_line(name.trim_start_matches(|c: char| !c.is_alphanumeric()))
        }
        _ => name,
    }
}
