//! Changes to a board, as edits of its text.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::fields::{filled, objects, text};
use super::{Action, Author, Board, Environment, Kind, Note, Signature, Spot, Status};
use crate::ports::clock::Clock;
use crate::text::json::{EditError, Editor, Node};
use crate::text::time::iso;

/// The changes of one call. Whatever it touches gets a sync stamp, and nothing else does.
pub(in crate::bruto) struct Draft<'a> {
    pub board: &'a Board,
    pub author: &'a Author,
    /// The ids of the notes that the call is about, for the log.
    pub subjects: Vec<String>,
    /// The id of each note that was signed, and the time in its signature.
    pub signed: Vec<(String, Timestamp)>,
    clock: &'a dyn Clock,
    now: Timestamp,
    editor: Editor<'a>,
    /// By a note's position and key: what must be read there afterwards.
    intended: BTreeMap<(usize, &'static str), Option<Value>>,
    sync_keys: BTreeSet<String>,
    new_notes: Vec<Value>,
    new_arrows: Vec<Value>,
}

/// What a caller decides about a note to add.
pub(in crate::bruto) struct NewNote {
    pub title: String,
    pub description: String,
    pub status: Status,
    pub kind: Kind,
    pub files: Vec<String>,
    pub links: Vec<String>,
}

impl<'a> Draft<'a> {
    pub(in crate::bruto) fn new(board: &'a Board, author: &'a Author, clock: &'a dyn Clock) -> Self {
        let now = clock.now();
        Self {
            board,
            author,
            subjects: Vec::new(),
            signed: Vec::new(),
            clock,
            // The file holds milliseconds, and a signature is recognised by its time.
            now: Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now),
            editor: Editor::new(&board.tree),
            intended: BTreeMap::new(),
            sync_keys: BTreeSet::new(),
            new_notes: Vec::new(),
            new_arrows: Vec::new(),
        }
    }

    /// Moves `note`, with all that the app does on such a move.
    pub(in crate::bruto) fn set_status(&mut self, note: &Note, status: Status) {
        let stored = |key| text(self.node_of(note).get(key));
        // On an old board the status is all that says that the note is a bug.
        if note.kind == Kind::Bug && Kind::marked_by(&stored("kind")).is_none() {
            self.set(note, "kind", Kind::Bug.name().into());
        }
        self.set(note, "status", status.name().into());
        if note.status == Some(status) {
            return;
        }
        for (key, value) in self.look(status.name()) {
            self.set(note, key, value.into());
        }
        if status == Status::ChangesRequested {
            self.set(note, "sentBack", (note.details().sent_back + 1).into());
        }
    }

    pub(in crate::bruto) fn set_environment(&mut self, note: &Note, environment: &Environment) {
        self.set(note, "environment", environment.id.as_str().into());
        self.set(note, "environmentAt", iso(self.now).into());
    }

    /// The key of a title, description or list that holds something else, and so reads as empty.
    pub(in crate::bruto) fn misshapen_field(&self, note: &Note) -> Option<&'static str> {
        let fields = [("title", "\""), ("description", "\""), ("filePaths", "["), ("webUrls", "[")];
        let is_misshapen = |(key, opening): &(&str, &str)| {
            self.node_of(note)
                .get(key)
                .is_some_and(|value| value.raw() != "null" && !value.raw().starts_with(opening))
        };
        fields.into_iter().find(is_misshapen).map(|(key, _)| key)
    }

    pub(in crate::bruto) fn set_title(&mut self, note: &Note, title: &str) {
        self.set(note, "title", title.into());
    }

    /// Makes `note` a task or a bug.
    pub(in crate::bruto) fn set_kind(&mut self, note: &Note, kind: Kind) {
        if kind == Kind::Bug {
            return self.set(note, "kind", kind.name().into());
        }
        self.remove(note, "kind");
        // On an old board the status says that the note is a bug.
        if Kind::marked_by(&text(self.node_of(note).get("status"))).is_some() {
            self.set(note, "status", Status::Todo.name().into());
        }
    }

    /// Keeps the first `kept` bytes of the text under `key`, and puts `paragraph` after them.
    pub(in crate::bruto) fn write_after(
        &mut self,
        note: &Note,
        key: &'static str,
        kept: usize,
        paragraph: &str,
    ) {
        let length = text(self.node_of(note).get(key)).len();
        self.edit_text(note, key, vec![(kept..length, String::new())], Some(paragraph));
    }

    /// Replaces parts of the text under `key`, and adds `paragraph` after a blank line. The rest keeps its
    /// spelling. The ranges are in order, and do not overlap.
    pub(in crate::bruto) fn edit_text(
        &mut self,
        note: &Note,
        key: &'static str,
        mut edits: Vec<(Range<usize>, String)>,
        paragraph: Option<&str>,
    ) {
        if edits.is_empty() && paragraph.is_none() {
            return;
        }
        let stored = self.node_of(note).get(key).filter(|node| node.as_str().is_some());
        let old = text(stored);
        let mut new = old.clone();
        for (range, part) in edits.iter().rev() {
            new.replace_range(range.clone(), part);
        }
        if let Some(paragraph) = paragraph {
            let breaks =
                if new.trim().is_empty() { 2 } else { new[new.trim_end().len()..].matches('\n').count() };
            let tail = "\n".repeat(2_usize.saturating_sub(breaks)) + paragraph;
            new += &tail;
            edits.push((old.len()..old.len(), tail));
        }
        match stored {
            Some(stored) => {
                self.editor.replace_in_string(stored, &edits);
                self.intend(note, key, Some(new.into()));
            }
            None => self.set(note, key, new.into()),
        }
    }

    /// Adds `items` at the end of the list under `key`.
    pub(in crate::bruto) fn add_to_list<'t>(
        &mut self,
        note: &Note,
        key: &'static str,
        items: impl IntoIterator<Item = &'t String>,
    ) {
        let stored = self.node_of(note).get(key);
        let mut list: Vec<Value> = stored.into_iter().flat_map(Node::items).map(Node::to_value).collect();
        let length = list.len();
        list.extend(items.into_iter().map(|item| item.as_str().into()));
        if list.len() > length {
            self.set(note, key, list.into());
        }
    }

    pub(in crate::bruto) fn add_links(&mut self, note: &Note, links: &[String]) {
        // An old board has one `webUrl`, which a reader of the list may no longer look at.
        let has_list = self.node_of(note).get("webUrls").is_some_and(Node::is_array);
        let earlier = if has_list || links.is_empty() { &[] } else { note.details().links.as_slice() };
        self.add_to_list(note, "webUrls", earlier.iter().chain(links));
    }

    pub(in crate::bruto) fn clear_feedback(&mut self, note: &Note) {
        if !note.details().feedback.is_empty() {
            self.remove(note, "feedback");
        }
    }

    /// Replaces the agent's stamp on `note`.
    pub(in crate::bruto) fn sign(&mut self, note: &Note, action: Action) {
        // Two signatures in a row must differ in their time, or both authors would claim the second.
        let is_taken = note.details().signature.as_ref().is_some_and(|signature| signature.at == self.now);
        let delay = SignedDuration::from_millis(is_taken.into());
        let signature = self.signature(&note.id, action, self.now.checked_add(delay).unwrap_or(self.now));
        self.set(note, "agent", signature);
    }

    /// Adds a note on top of all others, and returns its position and id.
    pub(in crate::bruto) fn add_note(&mut self, new: &NewNote, spot: Spot) -> (usize, String) {
        let id = self.clock.new_id();
        let top = self.board.notes().map(|note| note.z_index).fold(0.0, f64::max) as usize;
        let mut note = json!({
            "id": id, "title": new.title, "description": new.description,
            "filePaths": new.files, "webUrls": new.links, "images": [],
            "x": spot.x as i64, "y": spot.y as i64, "zIndex": top.saturating_add(self.new_notes.len() + 1),
            "colorTheme": "concrete", "pattern": "raw", "status": new.status.name(),
        });
        let mut look = self.look(new.status.name());
        if new.kind == Kind::Bug {
            note["kind"] = new.kind.name().into();
            look.extend(self.look(new.kind.name()));
        }
        for (key, value) in look {
            note[key] = value.into();
        }
        note["createdAt"] = iso(self.now).into();
        note["agent"] = self.signature(&id, Action::Create, self.now);
        self.new_notes.push(note);
        self.sync_keys.insert(format!("note:{id}"));
        (self.board.notes.len() + self.new_notes.len() - 1, id)
    }

    /// Draws an arrow between the notes with these ids, which are on the board or were added.
    pub(in crate::bruto) fn add_arrow(&mut self, from: &str, to: &str) {
        let board = self.board;
        for note in [from, to].into_iter().filter_map(|id| board.with_id(id)) {
            self.store_id(note);
        }
        let id = self.clock.new_id();
        self.sync_keys.insert(format!("connection:{id}"));
        self.new_arrows.push(json!({"id": id, "from": from, "to": to}));
    }

    /// Turns the arrow between two notes round. It keeps its id.
    pub(in crate::bruto) fn reverse_arrow(&mut self, from: &Note, to: &Note) {
        for arrow in self.touch_arrow(from, to) {
            self.editor.set(arrow, "from", &to.id.as_str().into());
            self.editor.set(arrow, "to", &from.id.as_str().into());
        }
    }

    /// Tightens or loosens the arrow between two notes.
    pub(in crate::bruto) fn set_arrow_waits(&mut self, from: &Note, to: &Note, waits: bool) {
        for arrow in self.touch_arrow(from, to) {
            if waits {
                self.editor.remove(arrow, "waits");
            } else {
                self.editor.set(arrow, "waits", &false.into());
            }
        }
    }

    /// Stamps the arrow between two notes, and returns it with its repeats, which would take its place.
    fn touch_arrow(&mut self, from: &Note, to: &Note) -> Vec<Node<'a>> {
        let joins = |arrow: Node<'_>| text(arrow.get("from")) == from.id && text(arrow.get("to")) == to.id;
        let arrows: Vec<Node<'a>> =
            objects(self.board.tree.root(), "connections").filter(|arrow| arrow.peek(joins)).collect();
        for &arrow in &arrows {
            let id = filled(arrow.get("id")).unwrap_or_else(|| self.clock.new_id());
            self.editor.set(arrow, "id", &id.as_str().into());
            self.sync_keys.insert(format!("connection:{id}"));
        }
        arrows
    }

    /// The changed board, checked against what was intended; `None` if nothing changed.
    pub(in crate::bruto) fn finish(mut self) -> Result<Option<Board>, EditError> {
        if self.sync_keys.is_empty() {
            return Ok(None);
        }
        let count = self.board.notes.len() + self.new_notes.len();
        let (notes, arrows) = (std::mem::take(&mut self.new_notes), std::mem::take(&mut self.new_arrows));
        self.append("notes", notes);
        self.append("connections", arrows);
        self.stamp_for_sync();
        self.board.forget_search_text();
        let after = Board::from_tree(self.editor.finish()?, Some(self.board))?;
        let is_as_intended = self.intended.iter().all(|(&(position, key), intended)| {
            match (after.notes.get(position).and_then(|note| note.node().get(key)), intended) {
                (Some(found), Some(intended)) => found.equals(intended),
                (found, intended) => found.is_none() && intended.is_none(),
            }
        });
        if is_as_intended && after.notes.len() == count {
            Ok(Some(after))
        } else {
            Err(EditError::Unverified)
        }
    }

    fn set(&mut self, note: &Note, key: &'static str, value: Value) {
        self.editor.set(self.node_of(note), key, &value);
        self.intend(note, key, Some(value));
    }

    fn remove(&mut self, note: &Note, key: &'static str) {
        self.editor.remove(self.node_of(note), key);
        self.intend(note, key, None);
    }

    fn intend(&mut self, note: &Note, key: &'static str, value: Option<Value>) {
        self.intended.insert((note.position, key), value);
        self.sync_keys.insert(format!("note:{}", note.id));
        self.store_id(note);
    }

    fn store_id(&mut self, note: &Note) {
        if !note.has_stored_id && !self.intended.contains_key(&(note.position, "id")) {
            self.set(note, "id", note.id.as_str().into());
        }
    }

    fn signature(&mut self, id: &str, action: Action, at: Timestamp) -> Value {
        self.signed.push((id.to_owned(), at));
        Signature { author: self.author.clone(), action, at, reverted: Vec::new() }.to_value()
    }

    /// The fields that the user's style for this status or kind sets.
    fn look(&self, name: &str) -> Vec<(&'static str, String)> {
        let style = self.board.tree.root().get("statusStyles").and_then(|styles| {
            styles
                .get(name)
                .or_else(|| styles.get("issue").filter(|_| name == Status::ChangesRequested.name()))
        });
        let field = |(field, key)| Some((field, filled(style?.get(key))?));
        [("colorTheme", "color"), ("pattern", "pattern")].into_iter().filter_map(field).collect()
    }

    fn append(&mut self, key: &str, items: Vec<Value>) {
        let root = self.board.tree.root();
        match root.get(key) {
            Some(list) => items.iter().for_each(|item| self.editor.insert(list, usize::MAX, None, item)),
            None if items.is_empty() => {}
            None => {
                let sync = root.members().position(|(name, _)| name == "sync");
                self.editor.insert(root, sync.unwrap_or(usize::MAX), Some(key), &items.into());
            }
        }
    }

    /// The app keeps these keys sorted, so a new one goes where its next save would put it.
    fn stamp_for_sync(&mut self) {
        let now = Value::from(iso(self.now));
        let all = || self.sync_keys.iter().map(|key| (key, now.clone())).collect::<Value>();
        let root = self.board.tree.root();
        let Some(sync) = root.get("sync").filter(|sync| sync.is_object()) else {
            return self.editor.set(root, "sync", &json!({"changed": all(), "deleted": {}}));
        };
        let Some(changed) = sync.get("changed").filter(|changed| changed.is_object()) else {
            return self.editor.set(sync, "changed", &all());
        };
        let stamps: Vec<_> = changed.members().collect();
        for key in &self.sync_keys {
            match stamps.iter().rfind(|(name, _)| name == key) {
                Some((_, stamp)) => self.editor.assign(*stamp, &now),
                None => {
                    let position = stamps.iter().position(|(name, _)| **name > **key);
                    self.editor.insert(changed, position.unwrap_or(stamps.len()), Some(key), &now);
                }
            }
        }
    }

    fn node_of(&self, note: &Note) -> Node<'a> {
        self.board.note(note.position).node()
    }
}
