//! Reading and changing a client's file.

use std::path::Path;

use serde_json::{Map, Value};

use super::entry::Entry;
use super::leftover::Leftover;
use super::shape::Shape;
use super::{Registry, Target};
use crate::ports::storage::{Fault, Limit};
use crate::text::diff::Diff;
use crate::text::{ParseError, encoding, toml};
use crate::write::Transaction;
use crate::{Error, Location, RelPath, Result};

const LIMIT: Limit = Limit { most: 16 << 20, setting: "the fixed limit for a client's file" };

/// What a change does besides writing the file.
#[derive(Default)]
struct Planned {
    diff: String,
    /// The file's text without the entry, and what is to be remembered about that text from now on.
    record: Option<(String, Option<Leftover>)>,
    /// The file came with the entry that is now out.
    is_left_over: bool,
}

impl Registry {
    /// The entries, in the common shape.
    pub(super) fn entries(&self, target: &Target) -> Result<Map<String, Value>> {
        self.document(target)?.entries()
    }

    /// All that the file holds. A missing one holds an empty object.
    pub(super) fn contents(&self, target: &Target) -> Result<Value> {
        Ok(self.document(target)?.value)
    }

    /// The file as far as it is text, also if it does not parse. It is empty if it cannot be read.
    pub(super) fn lossy_text(&self, path: &Path) -> String {
        let contents = self.locate(path).ok().and_then(|file| self.ports.storage.read(&file, LIMIT).ok()?);
        contents.map(|file| String::from_utf8_lossy(&file.bytes).into_owned()).unwrap_or_default()
    }

    fn document<'a>(&self, target: &'a Target) -> Result<Document<'a>> {
        Document::read(&Transaction::new(&*self.ports.storage), target, self.locate(target.path())?)
    }

    /// Lets `change` work on the entry called `name`, and returns a masked diff of it. A diff of the file
    /// itself would show the values of its neighbours.
    pub(super) fn change(
        &self,
        target: &Target,
        name: &str,
        dry_run: bool,
        change: impl Fn(&mut Map<String, Value>) -> Result<()>,
    ) -> Result<String> {
        let file = self.locate(target.path())?;
        let session = self.writer.begin(&[Location::trusted(file.root())])?;
        let written = session.write(dry_run, |transaction| {
            let document = Document::read(transaction, target, file.clone())?;
            let mut entries = document.entries()?;
            let before = entries.get(name).cloned();
            change(&mut entries)?;
            self.plan(transaction, &document, name, before.as_ref(), entries.get(name))
        })?;
        let Planned { diff, record, is_left_over } = written.value;
        if let Some((text, leftover)) = record.filter(|_| !dry_run) {
            self.note_leftover(&file.absolute(), &text, leftover.as_ref());
            let trash = |transaction: &Transaction<'_>| {
                if transaction.read(&file, LIMIT)?.is_some_and(|bytes| bytes == text.as_bytes()) {
                    transaction.trash(&file);
                }
                Ok(())
            };
            if is_left_over {
                // A change of its own, so that no value goes to the trash. Without a trash the empty file stays.
                drop(session.write(false, trash));
            }
        }
        Ok(diff)
    }

    fn plan(
        &self,
        transaction: &Transaction<'_>,
        document: &Document<'_>,
        name: &str,
        before: Option<&Value>,
        after: Option<&Value>,
    ) -> Result<Planned> {
        if before == after {
            return Ok(Planned::default());
        }
        let shape = document.target.client.shape();
        let has_new_command = after.map(|entry| &entry["command"]) != before.map(|entry| &entry["command"]);
        let mut text = document.with(name, after.map(|entry| shape.own(entry, has_new_command)))?;
        let mut planned = Planned { diff: entry_diff(shape, name, before, after), ..Planned::default() };
        if before.is_none() {
            let without = Document::parse(document.target, document.file.clone(), Some(text.clone()))?
                .with(name, None)?;
            let leftover = Leftover::between(document.text.as_deref(), &without);
            planned.record = Some((without, leftover));
        } else if after.is_none()
            && let Some(leftover) = self.leftover(&document.file.absolute(), &text)
        {
            planned.is_left_over = leftover.is_whole_file();
            let restored = leftover.restore(&text);
            planned.record = Some((text.clone(), None));
            text = restored.unwrap_or(text);
        }
        transaction.put_private(&document.file, text)?;
        Ok(planned)
    }

    /// The real file behind any link, below the nearest folder that exists.
    pub(super) fn locate(&self, path: &Path) -> Result<Location> {
        let real = self.ports.storage.canonicalize(path)?;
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

struct Document<'a> {
    target: &'a Target,
    file: Location,
    /// `None` if the file is missing.
    text: Option<String>,
    value: Value,
}

impl<'a> Document<'a> {
    fn read(transaction: &Transaction<'_>, target: &'a Target, file: Location) -> Result<Self> {
        let bytes = transaction.read(&file, LIMIT)?;
        let text = bytes.map(|bytes| encoding::decode_owned(bytes.into())).transpose();
        Self::parse(target, file.clone(), text.map_err(|error| unreadable(&file, error))?)
    }

    fn parse(target: &'a Target, file: Location, text: Option<String>) -> Result<Self> {
        let whole = text.as_deref().unwrap_or_default();
        let value = match target.client.shape() {
            Shape::Codex => toml::read(whole),
            _ => target.dialect().read(whole),
        };
        Ok(Self { value: value.map_err(|error| unreadable(&file, error))?, target, file, text })
    }

    fn entries(&self) -> Result<Map<String, Value>> {
        let shape = self.target.client.shape();
        match self.value.as_object().map(|top| top.get(shape.key())) {
            Some(None) => Ok(Map::new()),
            Some(Some(Value::Object(entries))) => {
                Ok(entries.iter().map(|(name, entry)| (name.clone(), shape.common(entry))).collect())
            }
            _ => {
                let (text, key) = (self.text.as_deref().unwrap_or_default(), shape.key());
                let reason = format!("it is not an object whose {key} is an object");
                Err(unreadable(&self.file, ParseError::at(text, text.find(key).unwrap_or(0), reason)))
            }
        }
    }

    /// The text with `entry` under `name`, or with nothing there. The entries must have been read.
    fn with(&self, name: &str, entry: Option<Value>) -> Result<String> {
        let (shape, mut value) = (self.target.client.shape(), self.value.clone());
        let entries = &mut value[shape.key()];
        match (entry, entries.as_object_mut()) {
            (Some(entry), _) => entries[name] = entry,
            (None, entries) => drop(entries.map(|entries| entries.shift_remove(name))),
        }
        let text = self.text.as_deref().unwrap_or_default();
        let edited = match shape {
            Shape::Codex => toml::edit(text, &value),
            _ => self.target.dialect().edit(text, &value),
        };
        edited.map_err(|error| error.in_file(&self.file))
    }
}

/// The faulty line is not quoted, because it may hold a credential.
fn unreadable(file: &Location, error: ParseError) -> Error {
    error.without_excerpt().in_file(file)
}

fn entry_diff(shape: Shape, name: &str, before: Option<&Value>, after: Option<&Value>) -> String {
    let [earlier, later] = [before, after].map(|entry| entry.unwrap_or(&Value::Null));
    let shown = |entry: &Value| format!("{:#}\n", shape.own(&Entry(entry).masked(earlier, later), false));
    if before.map(shown) == after.map(shown) {
        return "Only hidden values differ.\n".into();
    }
    let mut diff = Diff::with_budget(8_000);
    let label = format!("{}/{name}", shape.key());
    diff.file(&label, before.map(shown).as_deref(), &after.map(shown).unwrap_or_default());
    diff.finish()
}
