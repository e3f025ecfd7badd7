//! The boards that were read last. The disk is asked on every call whether they still hold.

use std::sync::{Arc, Mutex};

use super::board::Board;
use super::project::Project;
use super::{Bruto, lock};
use crate::ports::storage::Stamp;
use crate::{Location, Result};

const MOST_BOARDS: usize = 8;

/// The most recently stored board comes first.
#[derive(Default)]
pub(super) struct Cache(Mutex<Vec<(Location, Stamp, Arc<Board>)>>);

impl Cache {
    /// The board that `bytes` hold. Only what differs from the last one of that file is read again.
    pub(super) fn board_of(&self, file: &Location, bytes: &[u8]) -> Result<Arc<Board>> {
        match self.get(file).map(|(_, board)| board) {
            Some(board) if board.text().as_bytes() == bytes => Ok(board),
            earlier => Board::parse(bytes, earlier.as_deref()).map(Arc::new).map_err(|cause| {
                cause.in_file(file).with_hint(
                    "The board was left as it is. Ask the user to repair it, or to restore it from .bruto/backups or version control.",
                )
            }),
        }
    }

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
        let storage = &self.ports.storage;
        if let Some((stamp, board)) = self.cache.get(file)
            && storage.metadata(file)?.is_some_and(|now| stamp.vouches_for(now.stamp))
        {
            return Ok(Some(board));
        }
        let Some(contents) = storage.read(file, self.settings.board_limit)? else { return Ok(None) };
        let board = self.cache.board_of(file, &contents.bytes)?;
        self.cache.store(file, contents.stamp, &board);
        Ok(Some(board))
    }
}
