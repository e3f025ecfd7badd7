//! One card of the board.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use serde_json::{Map, Value};

use super::fields::{filled, fold, objects, text, texts, time};
use super::status::standing;
use super::{Kind, Status};
use crate::text::json::{Node, Record};
use crate::text::time::iso;

/// Coordinates are read as no more than this, so that adding a card's size still moves them.
pub(super) const FARTHEST: f64 = 1e15;

/// A note in one state of a board, with the app's defaults for whatever is missing. It dereferences to
/// its [`Card`], which it shares with the other states in which the note is spelled alike.
pub(in crate::bruto) struct Note {
    card: Arc<Card>,
    record: Record,
}

impl Deref for Note {
    type Target = Card;

    fn deref(&self) -> &Card {
        &self.card
    }
}

/// What is asked of every note of a board. The rest stays in the file's text until it is needed, so that
/// a large board is in memory once.
pub(in crate::bruto) struct Card {
    /// Its place among the file's notes.
    pub position: usize,
    pub id: String,
    /// Otherwise the id is derived, and the first write to the note stores it.
    pub(super) has_stored_id: bool,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) z_index: f64,
    pub(super) width: Option<f64>,
    pub status: Option<Status>,
    pub kind: Kind,
    /// An environment's id or name.
    pub environment: Option<String>,
    pub is_read_only: bool,
    pub cross_links: Vec<CrossLink>,
    /// The signature of the agent at work on it.
    holder: Option<Box<Signature>>,
    /// Apart from the details, because a filter by file asks it of every note.
    all_files: OnceLock<Box<[String]>>,
    details: OnceLock<Box<Details>>,
}

/// What a note says, and what has happened to it.
pub(in crate::bruto) struct Details {
    pub title: String,
    pub description: String,
    pub files: Vec<String>,
    pub links: Vec<String>,
    pub images: Vec<String>,
    pub answer: String,
    pub answer_files: Vec<String>,
    pub feedback: String,
    pub created_at: Option<Timestamp>,
    pub sent_back: u64,
    pub environment_at: Option<Timestamp>,
    pub signature: Option<Signature>,
}

/// The members of an object, for looking up many.
struct Members<'a>(Vec<(Cow<'a, str>, Node<'a>)>);

impl<'a> Members<'a> {
    fn of(object: Node<'a>) -> Self {
        Self(object.members().collect())
    }

    fn get(&self, key: &str) -> Option<Node<'a>> {
        self.0.iter().rfind(|(name, _)| name == key).map(|(_, value)| *value)
    }

    fn number(&self, key: &str) -> Option<f64> {
        Some(self.get(key)?.as_f64()?.clamp(-FARTHEST, FARTHEST) + 0.0)
    }
}

impl Details {
    fn read(node: Node<'_>) -> Self {
        let members = Members::of(node);
        let mut links = texts(members.get("webUrls"));
        links.extend(filled(members.get("webUrl")).filter(|link| !links.contains(link)));
        Self {
            title: text(members.get("title")),
            description: text(members.get("description")),
            files: texts(members.get("filePaths")),
            links,
            images: texts(members.get("images")),
            answer: text(members.get("aiResponse")),
            answer_files: texts(members.get("aiFilePaths")),
            feedback: text(members.get("feedback")),
            created_at: time(members.get("createdAt")),
            sent_back: members.number("sentBack").map_or(0, |count| count as u64),
            environment_at: time(members.get("environmentAt")),
            signature: members.get("agent").and_then(Signature::read),
        }
    }

    fn all_files(&self) -> impl Iterator<Item = &String> {
        self.files.iter().chain(&self.answer_files)
    }
}

impl Note {
    pub(super) fn read(record: Record, position: usize) -> Self {
        let card = record.node().peek(|node| {
            let members = Members::of(node);
            let id = text(members.get("id"));
            let (status, kind) = standing(&text(members.get("status")), &text(members.get("kind")));
            let index = position as f64;
            Card {
                position,
                has_stored_id: !id.is_empty(),
                id,
                x: members.number("x").unwrap_or(200.0 + 25.0 * index),
                y: members.number("y").unwrap_or(150.0 + 25.0 * index),
                z_index: members.number("zIndex").unwrap_or(index + 1.0),
                width: members.number("width"),
                status,
                kind,
                environment: filled(members.get("environment")),
                is_read_only: text(members.get("agentAccess")).trim().eq_ignore_ascii_case("read"),
                cross_links: CrossLink::read_all(node),
                holder: match status {
                    Some(Status::InProgress) => members.get("agent").and_then(Signature::of_holder),
                    _ => None,
                },
                all_files: OnceLock::new(),
                details: OnceLock::new(),
            }
        });
        Self { card: Arc::new(card), record }
    }

    /// The same note in another state of the file, where `record` is spelled as it is here.
    pub(super) fn moved_to(&self, record: Record) -> Self {
        Self { card: self.card.clone(), record }
    }

    /// Names a note that has no stored id.
    pub(super) fn set_derived_id(&mut self, id: String) {
        Arc::get_mut(&mut self.card).expect("such a note is never shared with another state").id = id;
    }

    pub(super) fn node(&self) -> Node<'_> {
        self.record.node()
    }

    pub(in crate::bruto) fn details(&self) -> &Details {
        self.details.get_or_init(|| Box::new(self.peek_details()))
    }

    /// The details without keeping them, for a pass over all notes.
    pub(super) fn peek_details(&self) -> Details {
        self.node().peek(Details::read)
    }

    pub(in crate::bruto) fn is_closed(&self) -> bool {
        self.status.is_some_and(Status::is_closed)
    }

    pub(in crate::bruto) fn has_answer(&self) -> bool {
        !self.details().answer.trim().is_empty()
    }

    /// Whether this is a standing rule that has not been retired.
    pub(in crate::bruto) fn is_rule_in_force(&self) -> bool {
        self.kind == Kind::Rule && !self.is_closed()
    }

    /// Whether agents may answer and move it.
    pub(in crate::bruto) fn is_open_to_agents(&self) -> bool {
        self.kind != Kind::Rule && !self.is_read_only
    }

    /// The signature of the agent at work on it, if one is.
    pub(in crate::bruto) fn holder(&self) -> Option<&Signature> {
        self.holder.as_deref()
    }

    /// The fields in which the user's edit won over an agent's, each with the value that was lost.
    pub(in crate::bruto) fn reverted(&self) -> &[(String, Option<Value>)] {
        self.details().signature.as_ref().map_or(&[], |signature| &signature.reverted)
    }

    /// The files that it is about, and those that its answer changed.
    pub(in crate::bruto) fn all_files(&self) -> impl Iterator<Item = &str> {
        let files = self.all_files.get_or_init(|| self.peek_details().all_files().cloned().collect());
        files.iter().map(String::as_str)
    }

    /// Adds all that a search looks at, folded, with a line break after each part.
    pub(super) fn add_searchable_text(&self, all: &mut String) {
        let details = self.peek_details();
        let texts = [&details.title, &details.description, &details.answer, &details.feedback];
        for part in texts.into_iter().chain(&details.links).chain(details.all_files()) {
            all.push_str(&fold(part));
            all.push('\n');
        }
    }
}

/// The stamp that an agent leaves on a note.
#[derive(Clone, Debug)]
pub(in crate::bruto) struct Signature {
    pub author: Author,
    pub action: Action,
    pub at: Timestamp,
    pub(super) reverted: Vec<(String, Option<Value>)>,
}

/// Who makes a change.
#[derive(Clone, Debug)]
pub(in crate::bruto) struct Author {
    pub client: String,
    pub version: Option<String>,
    pub agent: Option<String>,
}

/// The only actions whose stamps the app keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::bruto) enum Action {
    Answer,
    Status,
    Create,
    Environment,
}

impl Action {
    pub(in crate::bruto) fn name(self) -> &'static str {
        match self {
            Self::Answer => "answer",
            Self::Status => "status",
            Self::Create => "create",
            Self::Environment => "environment",
        }
    }
}

impl Signature {
    fn read(node: Node<'_>) -> Option<Self> {
        let action = node.get("action")?.as_str()?;
        let actions = [Action::Answer, Action::Status, Action::Create, Action::Environment];
        let lost =
            |entry: Node<'_>| Some((filled(entry.get("field"))?, entry.get("value").map(Node::to_value)));
        Some(Self {
            author: Author {
                client: filled(node.get("client"))?,
                version: filled(node.get("version")),
                agent: filled(node.get("id")),
            },
            action: actions.into_iter().find(|known| known.name() == action)?,
            at: time(node.get("at"))?,
            reverted: objects(node, "reverted").filter_map(lost).collect(),
        })
    }

    fn of_holder(node: Node<'_>) -> Option<Box<Self>> {
        let signature = Self::read(node)?;
        match signature.action {
            Action::Status | Action::Create => Some(Box::new(signature)),
            Action::Answer | Action::Environment => None,
        }
    }

    pub(super) fn to_value(&self) -> Value {
        let Author { client, version, agent } = self.author.clone();
        let members = [
            ("client", Some(client)),
            ("version", version),
            ("id", agent),
            ("action", Some(self.action.name().to_owned())),
            ("at", Some(iso(self.at))),
        ];
        let known = members.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?.into())));
        known.collect::<Map<_, _>>().into()
    }
}

/// A link to a note of another project, with that note's title and status as last seen.
pub(in crate::bruto) struct CrossLink {
    /// `blocks`, `blocked-by` or `related`.
    pub kind: String,
    pub project: String,
    pub(super) project_id: Option<String>,
    pub note_id: String,
    pub title: String,
    pub status: Option<Status>,
}

impl CrossLink {
    pub(super) fn read_all(note: Node<'_>) -> Vec<Self> {
        let read = |link: Node<'_>| {
            Some(Self {
                kind: filled(link.get("kind"))?,
                project: text(link.get("project")),
                project_id: filled(link.get("projectId")),
                note_id: filled(link.get("noteId"))?,
                title: text(link.get("title")),
                status: standing(&text(link.get("status")), "").0,
            })
        };
        objects(note, "crossLinks").filter_map(read).collect()
    }
}
