//! Read-only copies of notes in linked projects.

use jiff::Timestamp;

use super::fields::{filled, objects, text, texts, time};
use super::note::FARTHEST;
use super::status::standing;
use super::{CrossLink, Kind, Status};
use crate::text::json::Node;

/// The notes of one project that lead to notes here.
pub(in crate::bruto) struct Zone {
    pub project: String,
    project_id: Option<String>,
    pub synced_at: Option<Timestamp>,
    pub ghosts: Vec<Ghost>,
    /// Where its cards are drawn on this board.
    pub(super) places: Vec<[f64; 2]>,
    /// The ids at the start and the end of each arrow.
    pub arrows: Vec<[String; 2]>,
}

pub(in crate::bruto) struct Ghost {
    pub id: String,
    pub title: String,
    pub status: Option<Status>,
    pub kind: Kind,
    pub environment: Option<String>,
    pub description: String,
    pub files: Vec<String>,
    pub cross_links: Vec<CrossLink>,
}

impl Zone {
    pub(super) fn read(node: Node<'_>) -> Self {
        let ends = |arrow: Node<'_>| ["from", "to"].map(|end| text(arrow.get(end)));
        let place = |ghost: Node<'_>| {
            let along = |axis, point: Option<Node<'_>>| {
                point.and_then(|point| point.get(axis)?.as_f64()).unwrap_or(0.0).clamp(-FARTHEST, FARTHEST)
            };
            ["x", "y"].map(|axis| along(axis, node.get("offset")) + along(axis, Some(ghost)))
        };
        Self {
            places: objects(node, "notes").map(place).collect(),
            project: text(node.get("project")),
            project_id: filled(node.get("projectId")),
            synced_at: time(node.get("syncedAt")),
            ghosts: objects(node, "notes").filter_map(Ghost::read).collect(),
            arrows: objects(node, "connections").map(ends).collect(),
        }
    }

    /// The ghost that `link` leads to, if it is in this zone.
    pub(in crate::bruto) fn target_of(&self, link: &CrossLink) -> Option<&Ghost> {
        if !self.is_of(&link.project, link.project_id.as_deref()) {
            return None;
        }
        self.ghosts.iter().find(|ghost| ghost.id == link.note_id)
    }

    pub(in crate::bruto) fn is_of_same_project(&self, other: &Self) -> bool {
        self.is_of(&other.project, other.project_id.as_deref())
    }

    fn is_of(&self, project: &str, project_id: Option<&str>) -> bool {
        match self.project_id.as_deref().zip(project_id) {
            Some((ours, theirs)) => ours == theirs,
            None => self.project.trim().to_lowercase() == project.trim().to_lowercase(),
        }
    }
}

impl Ghost {
    fn read(node: Node<'_>) -> Option<Self> {
        let (status, kind) = standing(&text(node.get("status")), &text(node.get("kind")));
        Some(Self {
            id: filled(node.get("id"))?,
            title: text(node.get("title")),
            status,
            kind,
            environment: filled(node.get("environment")),
            description: text(node.get("description")),
            files: texts(node.get("files")),
            cross_links: CrossLink::read_all(node),
        })
    }
}
