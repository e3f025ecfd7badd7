//! One line of the log. The app and other servers add lines too, so any member may be missing.

use jiff::Timestamp;

use super::{Field, State};
use crate::bruto::board::{Status, parse_time, text};
use crate::bruto::words::{inline, short_commit, who};
use crate::text::json::{Node, Tree};

pub(in crate::bruto) struct Entry {
    tree: Tree,
    pub at: Timestamp,
    pub tool: String,
    /// Which of a plan's notes it is read for.
    pub(super) subject: usize,
}

impl Entry {
    /// A line that is an object with a time.
    pub(in crate::bruto) fn read(bytes: Vec<u8>) -> Option<Self> {
        let tree = Tree::parse(String::from_utf8(bytes).ok()?).ok()?;
        let at = parse_time(&tree.root().get("at")?.as_str()?)?;
        Some(Self { at, tool: text(tree.root().get("tool")), tree, subject: 0 })
    }

    pub(in crate::bruto) fn raw(&self) -> &str {
        self.tree.root().raw()
    }

    pub(in crate::bruto) fn get(&self, key: &str) -> Option<Node<'_>> {
        self.tree.root().get(key)
    }

    /// A member that is a text and not blank.
    pub(in crate::bruto) fn text(&self, key: &str) -> Option<String> {
        Some(text(self.get(key))).filter(|text| !text.trim().is_empty())
    }

    pub(in crate::bruto) fn argument(&self, name: &str) -> Option<Node<'_>> {
        self.get("args")?.get(name)
    }

    pub(in crate::bruto) fn has_flag(&self, key: &str) -> bool {
        self.get(key).is_some_and(|flag| flag.raw() == "true")
    }

    /// Whether the call set that argument to `true`.
    pub(super) fn has_argument(&self, name: &str) -> bool {
        self.argument(name).is_some_and(|flag| flag.raw() == "true")
    }

    /// The whole ids of the notes that it is about.
    pub(in crate::bruto) fn note_ids(&self) -> Vec<String> {
        match self.get("notes") {
            Some(notes) => notes.items().map(|id| text(Some(id))).collect(),
            None => Vec::from_iter(self.text("note")),
        }
    }

    /// Whether the call did what it was asked; `None` for a line that is no call's result.
    pub(in crate::bruto) fn succeeded(&self) -> Option<bool> {
        self.get("ok")?.raw().parse().ok()
    }

    /// Whether it tells of no change and no refusal: the line that goes ahead of an edit, or a claim that
    /// found nothing, which older releases logged.
    pub(in crate::bruto) fn is_bookkeeping(&self) -> bool {
        let is_empty_claim = self.tool == "claim_note" && self.get("note").is_none();
        self.get("replacing").is_some() || (is_empty_claim && self.succeeded() == Some(true))
    }

    pub(in crate::bruto) fn is_answer(&self) -> bool {
        self.tool == "answer_note"
    }

    pub(in crate::bruto) fn is_creation(&self) -> bool {
        self.tool.starts_with("create_note")
    }

    /// The client with its version, and the agent.
    pub(in crate::bruto) fn author(&self) -> String {
        let client = self.text("client").unwrap_or_else(|| "unknown".to_owned());
        who(&client, self.text("version").as_deref(), self.text("agent").as_deref())
    }

    pub(super) fn has_same_author(&self, other: &Self) -> bool {
        ["client", "agent", "server"].iter().all(|key| self.text(key) == other.text(key))
    }

    /// Such as `at commit 3b3266e1f2a4 on branch main`.
    pub(in crate::bruto) fn place(&self) -> Option<String> {
        let mut words = Vec::new();
        if let Some(commit) = self.text("commit") {
            words.push(format!("at commit {}", inline(short_commit(&commit))));
        }
        if let Some(branch) = self.text("branch") {
            words.push(format!("on branch {}", inline(&branch)));
        }
        if let Some(worktree) = self.text("worktree") {
            words.push(format!("in worktree {}", inline(&worktree)));
        }
        if let Some(reason) = self.text("noCommit") {
            words.push(format!("(no commit: {})", inline(&reason)));
        }
        if words.is_empty() { None } else { Some(words.join(" ")) }
    }

    pub(in crate::bruto) fn has_state(&self) -> bool {
        self.state().is_some()
    }

    fn state(&self) -> Option<State> {
        self.get("state").or_else(|| self.get("states")?.items().nth(self.subject)).map(State::read)
    }

    /// The state in which it left its note. Of a line without `state`, the arguments tell the status.
    pub(in crate::bruto) fn left(&self) -> State {
        if let Some(state) = self.state() {
            return state;
        }
        let asked = Status::read(&text(self.argument("status")));
        let status = match self.tool.as_str() {
            "claim_note" => Some(Status::InProgress),
            "set_status" => asked,
            "answer_note" => asked.or(Some(Status::Review)),
            "create_note" => asked.or(Some(Status::Idea)),
            _ => None,
        };
        status.map(State::of_status).unwrap_or_default()
    }

    /// The state in which it found its note, as far as it says.
    pub(super) fn found(&self) -> State {
        self.state().unwrap_or_default().with(self.get("was").map(State::read).unwrap_or_default())
    }

    /// Whether it made its author the holder.
    pub(super) fn takes_hold(&self) -> bool {
        !self.is_answer() && self.sets_status() && self.left().status() == Some(Status::InProgress)
    }

    /// Whether it decided about its note's status.
    pub(super) fn sets_status(&self) -> bool {
        match self.tool.as_str() {
            "claim_note" | "set_status" => true,
            "answer_note" => !self.has_flag("keepsStatus"),
            _ => self.is_creation(),
        }
    }

    /// Whether it gave its note another status than `in-progress` and than the one that it had.
    pub(super) fn ends_work(&self) -> bool {
        let left = self.left();
        self.sets_status()
            && left.status() != Some(Status::InProgress)
            && self.found().get(Field::Status) != left.get(Field::Status)
    }

    /// For an answer, how many bytes of the earlier answer stayed before it.
    pub(in crate::bruto) fn answer_start(&self) -> usize {
        match self.get("answerStart").and_then(Node::as_f64) {
            Some(start) => start as usize,
            None if self.has_argument("append") => usize::MAX,
            None => 0,
        }
    }
}
