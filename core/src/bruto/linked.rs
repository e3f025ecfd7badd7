//! The notes that cross-project links lead to. A link has only a copy of their status, which the open app
//! refreshes, so their own board is read where it can be found.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::board::{Board, CrossLink, Status};
use super::project::board_in;
use super::view::View;
use crate::Location;
use crate::folder::parse_names;

/// The boards that may be those of a project, by its name in lower case. One call looks for each once.
#[derive(Default)]
pub(super) struct Linked(RefCell<HashMap<String, Vec<Arc<Board>>>>);

/// What is known of the note at the end of a link.
pub(super) struct LinkTarget {
    pub status: Option<Status>,
    /// Otherwise the status is a copy.
    pub is_live: bool,
}

impl View<'_> {
    pub(super) fn target_of(&self, link: &CrossLink) -> LinkTarget {
        let mut known = self.linked.0.borrow_mut();
        let boards = known.entry(plain(&link.project)).or_insert_with_key(|name| self.boards_named(name));
        match boards.iter().find_map(|board| board.with_id(&link.note_id)) {
            Some(note) => LinkTarget { status: note.status, is_live: true },
            None => {
                let of_ghost = || self.board.zones.iter().find_map(|zone| zone.target_of(link)?.status);
                LinkTarget { status: link.status.or_else(of_ghost), is_live: false }
            }
        }
    }

    /// A link names its project and no folder. That is known if this server has worked in a project of that
    /// name, or if one lies beside this project.
    fn boards_named(&self, name: &str) -> Vec<Arc<Board>> {
        let (bruto, own) = (self.bruto, self.project.root.root());
        let is_named =
            |folder: &Path| folder.file_name().is_some_and(|it| plain(&it.to_string_lossy()) == name);
        let mut folders = Vec::new();
        for (file, board) in bruto.cache.boards() {
            if is_named(file.root()) || plain(&board.field("title")) == name {
                folders.push(file.root().to_owned());
            }
        }
        if let Some(parent) = own.parent() {
            let beside = |entry: &str| Some(parent.join(entry)).filter(|folder| is_named(folder));
            folders.extend(
                parse_names(&*bruto.ports.storage, &Location::trusted(parent), beside).unwrap_or_default(),
            );
        }
        folders.retain(|folder| folder != own);
        folders.dedup();
        let read = |folder| bruto.read_board_file(&board_in(&Location::trusted(folder))).ok()?;
        folders.into_iter().filter_map(read).collect()
    }
}

fn plain(name: &str) -> String {
    name.trim().to_lowercase()
}
