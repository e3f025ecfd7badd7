//! Changing some values of a tree and copying all other bytes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use serde_json::{Map, Value};
use similar::{Algorithm, capture_diff_slices};

use super::style::Style;
use super::{EditError, Node, Tree};

/// Matching up the elements of two lists is quadratic, so longer ones are compared by position.
const LONGEST_MATCHED: usize = 2_000;

/// Collects changes to one tree. Nodes and positions always refer to the tree as it was, and each
/// value may be changed once.
pub(crate) struct Editor<'a> {
    tree: &'a Tree,
    style: Style<'a>,
    splices: Vec<(Range<usize>, String)>,
    /// By the start of the container. Commas depend on all that comes and goes, so they wait.
    reshapes: BTreeMap<usize, (Node<'a>, Reshape)>,
}

/// The entries that one container loses and gains.
#[derive(Default)]
struct Reshape {
    removed: BTreeSet<usize>,
    /// Spelled entries, by the position of the old one that they come before.
    inserted: BTreeMap<usize, Vec<String>>,
}

impl<'a> Editor<'a> {
    pub(crate) fn new(tree: &'a Tree) -> Self {
        Self { tree, style: Style::of(tree), splices: Vec::new(), reshapes: BTreeMap::new() }
    }

    /// Makes `node` hold `value`, changing as little of it as possible.
    pub(crate) fn assign(&mut self, node: Node<'a>, value: &Value) {
        match value {
            Value::Object(members) if node.is_object() => self.assign_members(node, members),
            Value::Array(items) if node.is_array() => self.assign_items(node, items),
            _ if node.equals(value) => {}
            _ => {
                let spelled = self.style.spell(None, value, self.style.margin_of(node).as_deref());
                self.splices.push((node.range(), spelled));
            }
        }
    }

    /// Gives `object` this member. A new one goes last.
    pub(crate) fn set(&mut self, object: Node<'a>, key: &str, value: &Value) {
        match object.get(key) {
            Some(node) => self.assign(node, value),
            None => self.insert(object, usize::MAX, Some(key), value),
        }
    }

    /// Takes every member with this key out of `object`.
    pub(crate) fn remove(&mut self, object: Node<'a>, key: &str) {
        for (position, _) in object.members().enumerate().filter(|(_, (name, _))| name == key) {
            self.reshape(object).removed.insert(position);
        }
    }

    /// Adds an entry before the one at `position`, or last if there is none. An object's needs a key.
    pub(crate) fn insert(&mut self, container: Node<'a>, position: usize, key: Option<&str>, value: &Value) {
        let spelled = self.style.spell(key, value, self.style.margin_in(container).as_deref());
        self.reshape(container).inserted.entry(position).or_default().push(spelled);
    }

    /// Replaces parts of a string, whose other parts keep their spelling. The ranges are of the text that
    /// it holds, in order and without overlaps.
    pub(crate) fn replace_in_string(&mut self, string: Node<'a>, edits: &[(Range<usize>, String)]) {
        let mut offsets =
            string.spelled_offsets(edits.iter().flat_map(|(range, _)| [range.start, range.end]));
        for (_, new) in edits {
            let (Some(start), Some(end)) = (offsets.next(), offsets.next()) else { return };
            let spelled = Value::from(new.as_str()).to_string();
            self.splices.push((start..end, spelled[1..spelled.len() - 1].to_owned()));
        }
    }

    /// What replaces which bytes, in the order of the text.
    pub(super) fn into_splices(mut self) -> Vec<(Range<usize>, String)> {
        for (container, reshape) in std::mem::take(&mut self.reshapes).into_values() {
            self.splice_entries(container, reshape);
        }
        self.splices.sort_by_key(|(range, _)| (range.start, range.end));
        self.splices
    }

    /// The changed text, scanned again.
    pub(crate) fn finish(self) -> Result<Tree, EditError> {
        let (tree, splices) = (self.tree, self.into_splices());
        let old = tree.text();
        let added: usize = splices.iter().map(|(_, text)| text.len()).sum();
        // A text that grows a little with each change would never fit into the block that the last one freed.
        let mut new = String::with_capacity((old.len() + added).next_power_of_two());
        let mut copied = 0;
        for (range, text) in &splices {
            new.push_str(old.get(copied..range.start).ok_or(EditError::Unverified)?);
            new.push_str(text);
            copied = range.end;
        }
        new.push_str(&old[copied..]);
        tree.successor(new).map_err(|_| EditError::Unverified)
    }

    fn assign_members(&mut self, object: Node<'a>, members: &Map<String, Value>) {
        let mut old = HashMap::new();
        for (position, (key, node)) in object.members().enumerate() {
            if !members.contains_key(&*key) {
                self.reshape(object).removed.insert(position);
            }
            old.insert(key, (position, node));
        }
        // A new key goes after all the old ones that come before it in `members`.
        let mut next = 0;
        for (key, value) in members {
            match old.get(key.as_str()) {
                Some(&(position, node)) => {
                    next = next.max(position + 1);
                    self.assign(node, value);
                }
                None => self.insert(object, next, Some(key), value),
            }
        }
    }

    fn assign_items(&mut self, array: Node<'a>, items: &[Value]) {
        let old: Vec<Node<'a>> = array.items().collect();
        let stretches = if old.len().max(items.len()) > LONGEST_MATCHED {
            vec![(0..old.len(), 0..items.len())]
        } else {
            let before: Vec<String> = old.iter().map(|node| node.to_value().to_string()).collect();
            let after: Vec<String> = items.iter().map(Value::to_string).collect();
            let steps = capture_diff_slices(Algorithm::Myers, &before, &after);
            // Only the lengths are taken, so that the stretches tile both lists.
            let (mut from, mut to) = (0..0, 0..0);
            let tiles = steps.iter().map(|step| {
                from = from.end..from.end + step.old_range().len();
                to = to.end..to.end + step.new_range().len();
                (from.clone(), to.clone())
            });
            tiles.collect()
        };
        for (from, to) in stretches {
            let paired = from.len().min(to.len());
            for (node, value) in old[from.clone()].iter().zip(&items[to.clone()]) {
                self.assign(*node, value);
            }
            for position in from.clone().skip(paired) {
                self.reshape(array).removed.insert(position);
            }
            for value in &items[to][paired..] {
                self.insert(array, from.end, None, value);
            }
        }
    }

    fn reshape(&mut self, container: Node<'a>) -> &mut Reshape {
        &mut self.reshapes.entry(container.range().start).or_insert_with(|| (container, Reshape::default())).1
    }

    /// Rewrites the stretches between the entries that stay, and never those entries themselves.
    fn splice_entries(&mut self, container: Node<'a>, Reshape { removed, mut inserted }: Reshape) {
        let entries: Vec<Range<usize>> = container.entries().collect();
        let margin = self.style.margin_in(container);
        let comma = match &margin {
            Some(margin) => format!(",{margin}"),
            None => container.comma().unwrap_or(self.style.comma).to_owned(),
        };
        let mut take_until = |position: usize| {
            let mut taken = Vec::new();
            while let Some(entry) = inserted.first_entry().filter(|entry| *entry.key() <= position) {
                taken.extend(entry.remove());
            }
            taken
        };
        let after_commas = |new: Vec<String>| new.iter().flat_map(|entry| [&comma, entry]).cloned().collect();

        let mut kept: Option<usize> = None;
        for position in (0..entries.len()).filter(|position| !removed.contains(position)) {
            let new = take_until(position);
            if !new.is_empty() || position > kept.map_or(0, |kept| kept + 1) {
                self.splices.push(match kept {
                    Some(kept) => (entries[kept].end..entries[position - 1].end, after_commas(new)),
                    None => {
                        let text = new.iter().flat_map(|entry| [entry, &comma]).cloned().collect();
                        (entries[0].start..entries[position].start, text)
                    }
                });
            }
            kept = Some(position);
        }

        let new = take_until(usize::MAX);
        let inside = container.range().start + 1..container.range().end - 1;
        self.splices.push(match (kept, entries.first().zip(entries.last())) {
            (Some(kept), Some((_, last))) => (entries[kept].end..last.end, after_commas(new)),
            _ if new.is_empty() => (inside, String::new()),
            (_, Some((first, last))) => (first.start..last.end, new.join(&comma)),
            (_, None) => {
                let closing = self.style.margin_of(container).unwrap_or_default();
                (inside, [margin.unwrap_or_default(), new.join(&comma), closing].concat())
            }
        });
    }
}
