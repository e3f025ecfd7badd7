//! A board as the app would read it, as a view over the file's own text.

mod arrows;
mod draft;
mod environments;
mod fields;
mod ghosts;
mod ids;
mod layout;
mod note;
mod queue;
mod search;
mod status;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};

use arrows::Arrows;
pub(super) use draft::{Draft, NewNote};
pub(super) use environments::{Environment, Environments};
pub(super) use fields::{fold, parse_time, text};
pub(super) use ghosts::{Ghost, Zone};
use ids::Ids;
pub(super) use ids::{Target, search_key};
use jiff::Timestamp;
pub(super) use layout::{Layout, Spot};
pub(super) use note::{Action, Author, CrossLink, Note, Signature};
pub(super) use status::{Kind, Status};

use crate::revision::Revision;
use crate::text::json::{Node, Tree};
use crate::text::{ParseError, encoding};
use crate::write::Bytes;

/// One state of a board file. Notes are named by their position among the file's notes, which no
/// change of ours alters.
pub(super) struct Board {
    tree: Arc<Tree>,
    notes: Vec<Note>,
    /// Positions in reading order. A note that repeats an id is left out, as in the app.
    order: Arc<[usize]>,
    ids: Arc<Ids>,
    arrows: OnceLock<Arrows>,
    search_text: Mutex<Option<Arc<search::SearchText>>>,
    pub(super) environments: Environments,
    pub(super) zones: Vec<Zone>,
}

impl Board {
    /// Reads a board. Notes that are spelled as in `earlier` are not read again.
    pub(super) fn parse(bytes: impl Into<Vec<u8>>, earlier: Option<&Self>) -> Result<Self, ParseError> {
        let text = encoding::decode_owned(bytes.into())?;
        Self::from_tree(Tree::outline(text, earlier.map(|board| &*board.tree))?, earlier)
    }

    /// A board that has no notes yet.
    pub(super) fn blank(title: &str) -> Self {
        let board = serde_json::json!({
            "version": 4, "title": title, "description": "", "aiContext": "",
            "documentation": [], "notes": [], "connections": [],
        });
        Self::parse(format!("{board:#}\n"), None).expect("this is a valid board")
    }

    fn from_tree(tree: Tree, earlier: Option<&Self>) -> Result<Self, ParseError> {
        let tree = Arc::new(tree);
        let root = tree.root();
        let broken = |node: Node<'_>, reason| ParseError::at(tree.text(), node.range().start, reason);
        if !root.is_object() {
            return Err(broken(root, "a board must be a JSON object".to_owned()));
        }
        for key in ["notes", "connections", "documentation"] {
            if let Some(node) = root.get(key).filter(|node| !node.is_array()) {
                return Err(broken(node, format!("\"{key}\" must be a list")));
            }
        }

        let mut known = earlier.map_or(&[][..], |board| &board.notes).iter();
        let mut notes = Vec::with_capacity(root.get("notes").map_or(0, |list| list.items().count()));
        for record in tree.records("notes") {
            notes.push(match known.next() {
                Some(old) if old.has_stored_id && old.node().raw() == record.node().raw() => {
                    old.moved_to(record)
                }
                _ => Note::read(record, notes.len()),
            });
        }
        derive_missing_ids(&mut notes);

        let zones: Vec<Zone> = fields::objects(root, "ghosts").map(|zone| zone.peek(Zone::read)).collect();
        let (order, ids) = match earlier {
            Some(earlier) if earlier.has_same_cards(&tree, &notes) => {
                (earlier.order.clone(), earlier.ids.clone())
            }
            _ => {
                let order = reading_order(&notes);
                let ids = Ids::new(&notes, &order, &zones);
                (order.into(), Arc::new(ids))
            }
        };
        Ok(Self {
            environments: Environments::read(root.get("environments")),
            arrows: OnceLock::new(),
            search_text: Mutex::default(),
            zones,
            order,
            ids,
            notes,
            tree,
        })
    }

    /// Whether another state of the file has the same ghosts, and notes with the same ids in the same places.
    fn has_same_cards(&self, tree: &Tree, notes: &[Note]) -> bool {
        let is_same = |(old, new): (&Note, &Note)| {
            std::ptr::eq(&**old, &**new) || (&old.id, old.x, old.y) == (&new.id, new.x, new.y)
        };
        self.notes.len() == notes.len()
            && self.notes.iter().zip(notes).all(is_same)
            && self.tree.root().get("ghosts").map(Node::raw) == tree.root().get("ghosts").map(Node::raw)
    }

    /// The whole file.
    pub(super) fn text(&self) -> &str {
        self.tree.text()
    }

    /// The same, to be held beside the board without a copy.
    pub(super) fn bytes(&self) -> Bytes {
        self.tree.bytes()
    }

    /// One of the board's own texts, such as its `title`; empty if it is missing.
    pub(super) fn field(&self, key: &str) -> String {
        text(self.tree.root().get(key))
    }

    /// The name, type and address of each linked document.
    pub(super) fn documentation(&self) -> impl Iterator<Item = [String; 3]> {
        fields::objects(self.tree.root(), "documentation")
            .map(|entry| ["name", "type", "url"].map(|key| text(entry.get(key))))
    }

    /// The id of each note that has a sync stamp, with when it was last saved or was deleted.
    pub(super) fn sync_times(&self) -> impl Iterator<Item = (String, Timestamp)> {
        let sync = self.tree.root().get("sync");
        let lists = ["changed", "deleted"].into_iter().filter_map(move |key| sync?.get(key));
        lists
            .flat_map(Node::members)
            .filter_map(|(key, at)| Some((key.strip_prefix("note:")?.to_owned(), fields::time(Some(at))?)))
    }

    pub(super) fn note(&self, position: usize) -> &Note {
        &self.notes[position]
    }

    /// The notes in reading order.
    pub(super) fn notes(&self) -> impl ExactSizeIterator<Item = &Note> + Clone {
        self.order.iter().map(|&position| self.note(position))
    }

    /// The positions of those notes.
    pub(super) fn positions(&self) -> &[usize] {
        &self.order
    }

    /// How many notes are hidden because an earlier one has their id.
    pub(super) fn repeated_ids(&self) -> usize {
        self.notes.len() - self.order.len()
    }
}

fn reading_order(notes: &[Note]) -> Vec<usize> {
    let mut seen = HashSet::with_capacity(notes.len());
    let mut order: Vec<usize> = (0..notes.len()).filter(|&at| seen.insert(&notes[at].id)).collect();
    order.sort_by(|&a, &b| notes[a].y.total_cmp(&notes[b].y).then(notes[a].x.total_cmp(&notes[b].x)));
    order
}

/// Gives each note without an id one that is the same at every read, also after other notes have
/// come, gone or had theirs stored.
fn derive_missing_ids(notes: &mut [Note]) {
    if notes.iter().all(|note| note.has_stored_id) {
        return;
    }
    let stored: HashSet<String> = notes.iter().map(|note| note.id.clone()).collect();
    let mut twins: HashMap<Revision, u64> = HashMap::new();
    for note in notes.iter_mut().filter(|note| !note.has_stored_id) {
        let details = note.peek_details();
        let content = Revision::of_parts([&details.title, &details.description]);
        let count = twins.entry(content).or_default();
        while stored.contains(&note.id) {
            let hex = Revision::of_parts([content.as_ref(), &count.to_be_bytes()]).to_string();
            let parts = [&hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30]];
            note.set_derived_id(format!(
                "{}-{}-4{}-8{}-{}",
                parts[0], parts[1], parts[2], parts[3], parts[4]
            ));
            *count += 1;
        }
    }
}
