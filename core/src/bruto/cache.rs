//! The boards that were read last. The disk is asked on every call whether they still hold.

use std::sync::{Arc, Mutex};

use super::board::Board;
use super::project::Project;
use super::{Bruto, lock};
use crate::ports::storage::Stamp;
use crate::write::holds;
use crate::{Location, Result};

const MOST_BOARDS: usize = 8;

/// The most recently stored board comes first.
#[derive(Default)]
pub(super) struct Cache(Mutex<Vec<(Location, Stamp, Arc<Board>)>>);

impl Cache {
    pub(super) fn store(&self, file: &Location, stamp: Stamp, board: &Arc<Board>) {
        let mut boards = lock(&self.0);
        boards.retain(|(known, ..)| known != file);
        boards.insert(0, (file.clone(), stamp, board.clone()));
        boards.truncate(MOST_BOARDS);
    }

    /// The boards as they were last read, with their files.
    pub(super) fn boards(&self) -> Vec<(Location, Arc<Board>)> {
        lock(&self.0).iter().map(|(file, _, board)| (file.clone(), board.clone())).collect()
    }

    fn get(&self, file: &Location) -> Option<(Stamp, Arc<Board>)> {
        lock(&self.0)
            .iter()
            .find(|(known, ..)| known == file)
            .map(|(_, stamp, board)| (*stamp, board.clone()))
    }
}

impl Bruto {
    /// The project's board as it is on the disk now.
    pub(super) fn read_board(&self, project: &Project) -> Result<Arc<Board>> {
        if !project.has_board() {
            return Err(project.missing_board());
        }
        self.read_board_file(&project.board())?.ok_or_else(|| project.missing_board())
    }

    pub(super) fn read_board_file(&self, file: &Location) -> Result<Option<Arc<Board>>> {
        if let Some((stamp, board)) = self.cache.get(file)
            && self.ports.storage.metadata(file)?.is_some_and(|now| stamp.vouches_for(now.stamp))
        {
            return Ok(Some(board));
        }
        self.read_board_bytes(file)
    }

    /// The same by the file's contents, whatever its metadata says. Only what differs from the last
    /// board of that file is parsed again.
    pub(super) fn read_board_bytes(&self, file: &Location) -> Result<Option<Arc<Board>>> {
        let storage = &*self.ports.storage;
        let earlier = self.cache.get(file).map(|(_, board)| board);
        if let Some(board) = &earlier
            && let Some(now) = storage.metadata(file)?
            && holds(storage, file, Some(board.text().as_bytes()))?
        {
            self.cache.store(file, now.stamp, board);
            return Ok(earlier);
        }
        let Some(contents) = storage.read(file, self.settings.board_limit)? else { return Ok(None) };
        let board = Arc::new(Board::parse(contents.bytes, earlier.as_deref()).map_err(|cause| {
            cause.in_file(file).with_hint(
                "The board was left as it is. Ask the user to repair it, or to restore it from .bruto/backups or version control.",
            )
        })?);
        self.cache.store(file, contents.stamp, &board);
        Ok(Some(board))
    }
}
