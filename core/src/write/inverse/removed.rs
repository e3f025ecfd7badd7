//! Reading what a plan is about to send to the trash.

use std::cell::RefCell;

use crate::ports::storage::{Fault, Kind, Limit, Storage, Visit};
use crate::write::plan::{Action, Bytes, Step};
use crate::write::{Transaction, refuse_long_path};
use crate::{Code, Error, Location, RelPath, Result};

/// What a name costs in a record, roughly, so that empty files count too.
const COST_OF_A_NAME: u64 = 100;

/// One file, or a folder and all that is in it, each folder before its contents.
pub(crate) type Removed = Vec<RemovedEntry>;

pub(crate) struct RemovedEntry {
    /// Below the thing that is removed.
    pub(crate) path: RelPath,
    /// `None` for a folder.
    pub(crate) bytes: Option<Bytes>,
    pub(super) is_private: bool,
}

impl Transaction<'_> {
    /// What each move to the trash takes away. It fails with `LIMIT_EXCEEDED` past `limit` bytes in all, and
    /// for what could not be made again, such as a link.
    pub(crate) fn removed(&self, mut limit: Limit) -> Result<Vec<Removed>> {
        let (actions, mut all) = (self.actions(), Vec::new());
        let count = actions.iter().rposition(|action| matches!(action, Action::Trash(_)));
        // The trash gets files as they were before the plan, from where its earlier steps put them.
        let replay = Transaction::new(self.storage);
        for action in &actions[..count.map_or(0, |last| last + 1)] {
            match action {
                Action::Step(Step::CreateFolder { at }) => replay.create_folder(at)?,
                Action::Step(Step::Rename { from, to }) => replay.rename(from, to)?,
                Action::Trash(at) => {
                    all.push(read_tree(&replay, at, &mut limit)?);
                    replay.trash(at);
                }
            }
        }
        Ok(all)
    }
}

fn read_tree(replay: &Transaction<'_>, top: &Location, limit: &mut Limit) -> Result<Removed> {
    // Only its folder's listing tells a link from what it leads to.
    let siblings = top.parent().map(|parent| replay.list(&parent)).transpose()?.unwrap_or_default();
    let top_kind = siblings.get(top.path().name()).copied().or(replay.kind(top)?);
    let (mut tree, mut pending) = (Vec::new(), vec![(RelPath::default(), top_kind)]);
    while let Some((path, kind)) = pending.pop() {
        let at = top.join(&path);
        refuse_long_path(&at)?;
        let too_large = Fault::TooLarge { limit: *limit };
        limit.most = limit.most.checked_sub(COST_OF_A_NAME).ok_or_else(|| too_large.at(&at))?;
        match kind {
            Some(Kind::Folder) => {
                pending.extend(replay.list(&at)?.iter().map(|(name, kind)| (path.join(name), Some(*kind))));
                tree.push(RemovedEntry { path, bytes: None, is_private: false });
            }
            Some(Kind::File) | None => {
                let bytes = replay.read(&at, *limit)?.ok_or_else(|| Fault::NotFound.at(&at))?;
                limit.most -= bytes.len() as u64;
                tree.push(RemovedEntry { path, bytes: Some(bytes), is_private: replay.is_private(&at) });
            }
            Some(Kind::Link | Kind::Special) => {
                return Err(cannot_be_made(&at, "is a link or a special file"));
            }
        }
    }
    if let (Some(Kind::Folder), Some(source)) = (top_kind, replay.source(top)) {
        refuse_odd_names(replay.storage, &source)?;
    }
    Ok(tree)
}

/// A listing leaves these out.
fn refuse_odd_names(storage: &dyn Storage, folder: &Location) -> Result<()> {
    let odd = RefCell::new(None);
    let visit = |_: &RelPath, kind| if kind == Kind::Folder { Visit::Enter } else { Visit::Skip };
    storage.scan_noting_odd_names(folder, Limit::NONE, &visit, &|path, _| {
        odd.replace(Some(folder.join(path)));
    })?;
    odd.take().map_or(Ok(()), |at| Err(cannot_be_made(&at, "has a name that is not Unicode")))
}

fn cannot_be_made(at: &Location, why: &str) -> Error {
    Error::new(Code::Refused, format!("{at} {why}."), "Restore it from the trash.")
}
