//! One card of the board.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use serde_json::{Map, Value};

use super::fields::{filled, fold, objects, text, texts, time};
use super::status::standing;
use super::{Kind, Status, search_key};
use crate::text::json::Node;
use crate::text::time::iso;

/// Coordinates are read as no more than this, so that adding a card's size still moves them.
pub(super) const FARTHEST: f64 = 1e15;

/// A note, with the app's defaults for whatever is missing.
pub(in crate::bruto) struct Note {
    /// Its place among the file's notes.
    pub position: usize,
    pub id: String,
    /// The id as [`search_key`] spells it.
    pub(super) key: Arc<str>,
    /// Otherwise the id is derived, and the first write to the note stores it.
    pub(super) has_stored_id: bool,
    pub title: String,
    pub description: String,
    pub files: Vec<String>,
    pub links: Vec<String>,
    pub images: Vec<String>,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) z_index: f64,
    pub(super) width: Option<f64>,
    pub status: Option<Status>,
    pub kind: Kind,
    pub answer: String,
    pub answer_files: Vec<String>,
    pub feedback: String,
    pub created_at: Option<Timestamp>,
    pub sent_back: u64,
    /// An environment's id or name.
    pub environment: Option<String>,
    pub environment_at: Option<Timestamp>,
    pub is_read_only: bool,
    pub signature: Option<Signature>,
    pub cross_links: Vec<CrossLink>,
    searchable: OnceLock<String>,
}

impl Note {
    pub(super) fn read(node: Node<'_>, position: usize) -> Self {
        let members: HashMap<_, _> = node.members().collect();
        let get = |key: &str| members.get(key).copied();
        let number = |key| get(key).and_then(Node::as_f64).map(|n| n.clamp(-FARTHEST, FARTHEST) + 0.0);
        let id = text(get("id"));
        let (status, kind) = standing(&text(get("status")), &text(get("kind")));
        let mut links = texts(get("webUrls"));
        links.extend(filled(get("webUrl")).filter(|link| !links.contains(link)));
        let index = position as f64;
        Self {
            position,
            key: search_key(&id).into(),
            has_stored_id: !id.is_empty(),
            id,
            title: text(get("title")),
            description: text(get("description")),
            files: texts(get("filePaths")),
            links,
            images: texts(get("images")),
            x: number("x").unwrap_or(200.0 + 25.0 * index),
            y: number("y").unwrap_or(150.0 + 25.0 * index),
            z_index: number("zIndex").unwrap_or(index + 1.0),
            width: number("width"),
            status,
            kind,
            answer: text(get("aiResponse")),
            answer_files: texts(get("aiFilePaths")),
            feedback: text(get("feedback")),
            created_at: time(get("createdAt")),
            sent_back: number("sentBack").map_or(0, |count| count as u64),
            environment: filled(get("environment")),
            environment_at: time(get("environmentAt")),
            is_read_only: text(get("agentAccess")).trim().eq_ignore_ascii_case("read"),
            signature: get("agent").and_then(Signature::read),
            cross_links: CrossLink::read_all(node),
            searchable: OnceLock::new(),
        }
    }

    pub(in crate::bruto) fn is_closed(&self) -> bool {
        self.status.is_some_and(Status::is_closed)
    }

    pub(in crate::bruto) fn has_answer(&self) -> bool {
        !self.answer.trim().is_empty()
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
        self.signature.as_ref().filter(|signature| {
            self.status == Some(Status::InProgress)
                && matches!(signature.action, Action::Status | Action::Create)
        })
    }

    /// The fields in which the user's edit won over an agent's, each with the value that was lost.
    pub(in crate::bruto) fn reverted(&self) -> &[(String, Option<Value>)] {
        self.signature.as_ref().map_or(&[], |signature| &signature.reverted)
    }

    /// The files that it is about, and those that its answer changed.
    pub(in crate::bruto) fn all_files(&self) -> impl Iterator<Item = &str> {
        self.files.iter().chain(&self.answer_files).map(String::as_str)
    }

    /// All that a search looks at, folded.
    pub(in crate::bruto) fn searchable(&self) -> &str {
        self.searchable.get_or_init(|| {
            let texts = [&self.title, &self.description, &self.answer, &self.feedback];
            let parts = texts.into_iter().chain(&self.links).map(String::as_str).chain(self.all_files());
            parts.map(fold).collect::<Vec<_>>().join("\n")
        })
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
