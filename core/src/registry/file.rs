//! Reading and changing a client's file.

use serde_json::{Map, Value, json};

use super::entry::Entry;
use super::{Registry, Target};
use crate::ports::storage::{Fault, Limit};
use crate::text::diff::Diff;
use crate::text::{encoding, json};
use crate::write::Transaction;
use crate::{Code, Error, Location, RelPath, Result};

const KEY: &str = "mcpServers";
const LIMIT: Limit = Limit { most: 16 << 20, setting: "the fixed limit for a client's file" };

impl Registry {
    pub(super) fn entries(&self, target: &Target) -> Result<Map<String, Value>> {
        let file = self.locate(target)?;
        let mut document = Document::read(&Transaction::new(&*self.ports.storage), &file)?;
        Ok(std::mem::take(document.entries(&file)?))
    }

    /// Lets `change` work on the entries, and returns a masked diff of the one called `name`. A diff
    /// of the file itself would show the values of its neighbours.
    pub(super) fn change(
        &self,
        target: &Target,
        name: &str,
        dry_run: bool,
        change: impl Fn(&mut Map<String, Value>) -> Result<()>,
    ) -> Result<String> {
        let file = self.locate(target)?;
        let written =
            self.writer.begin(&[Location::trusted(file.root())])?.write(dry_run, |transaction| {
                let mut document = Document::read(transaction, &file)?;
                let entries = document.entries(&file)?;
                let before = entries.get(name).cloned();
                change(entries)?;
                let diff = entry_diff(name, before.as_ref(), entries.get(name));
                let text = match &document.text {
                    Some(text) => json::edit(text, &document.value).map_err(|error| error.in_file(&file))?,
                    None => format!("{:#}\n", document.value),
                };
                transaction.put_private(&file, text)?;
                Ok(diff)
            })?;
        Ok(written.value)
    }

    /// The real file behind any link, below the nearest folder that exists.
    fn locate(&self, target: &Target) -> Result<Location> {
        let real = self.ports.storage.canonicalize(target.path())?;
        for folder in real.ancestors().skip(1).map(Location::trusted) {
            if self.ports.storage.metadata(&folder)?.is_some()
                && let Some(path) = RelPath::between(folder.root(), &real)
            {
                return Ok(folder.join(path));
            }
        }
        Err(Fault::NotAFile.at(&Location::trusted(real)).into())
    }
}

struct Document {
    /// `None` if the file is missing or blank, as some clients first create it.
    text: Option<String>,
    value: Value,
}

impl Document {
    fn read(transaction: &Transaction<'_>, file: &Location) -> Result<Self> {
        let bytes = transaction.read(file, LIMIT)?.unwrap_or_default();
        let unreadable = |error: crate::text::ParseError| error.without_excerpt().in_file(file);
        let text = encoding::decode(&bytes).map_err(unreadable)?;
        if text.trim_start_matches(encoding::BOM).trim().is_empty() {
            return Ok(Self { text: None, value: json!({}) });
        }
        Ok(Self { value: json::read(text).map_err(unreadable)?, text: Some(text.to_owned()) })
    }

    fn entries(&mut self, file: &Location) -> Result<&mut Map<String, Value>> {
        let entries =
            self.value.as_object_mut().and_then(|top| top.entry(KEY).or_insert(json!({})).as_object_mut());
        entries.ok_or_else(|| {
            let message = format!("{file} is not an object whose {KEY} is an object.");
            Error::new(Code::ParseError, message, "Nothing was changed. Check the path, or repair the file.")
        })
    }
}

fn entry_diff(name: &str, before: Option<&Value>, after: Option<&Value>) -> String {
    let [earlier, later] = [before, after].map(|entry| entry.unwrap_or(&Value::Null));
    let shown = |entry: &Value| format!("{:#}\n", Entry(entry).masked(earlier, later));
    if before != after && before.map(shown) == after.map(shown) {
        return "Only hidden values differ.\n".into();
    }
    let mut diff = Diff::with_budget(8_000);
    diff.file(&format!("{KEY}/{name}"), before.map(shown).as_deref(), &after.map(shown).unwrap_or_default());
    diff.finish()
}
