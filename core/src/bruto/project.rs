//! Finding the board that a call is about, and the checkout that its agent works in.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::Bruto;
use crate::ports::revisions::Checkout;
use crate::ports::storage::{Fault, Kind, Stamp};
use crate::{Caller, Code, Error, Location, RelPath, Result};

const FOLDER: &str = ".bruto";

/// Where one call reads and writes.
pub(super) struct Project {
    /// The folder whose `.bruto` holds the board, or would hold a new one.
    pub root: Location,
    /// The same folder in the checkout that the agent works in. Files and commits come from here.
    pub work: Location,
    /// The folder that the search began in.
    start: PathBuf,
    reason: Reason,
}

/// Why a board was chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reason {
    NoBoard,
    Nearest,
    MainCheckout,
    WorktreeAsked,
    WorktreeOnly,
}

impl Project {
    pub(super) fn has_board(&self) -> bool {
        self.reason != Reason::NoBoard
    }

    pub(super) fn folder(&self) -> Location {
        self.root.join(FOLDER)
    }

    pub(super) fn board(&self) -> Location {
        board_in(&self.root)
    }

    pub(super) fn log(&self) -> Location {
        self.folder().join("log.jsonl")
    }

    /// The title of a board that has none.
    pub(super) fn default_title(&self) -> String {
        self.root.root().file_name().map_or("BRUTO".into(), |name| name.to_string_lossy().to_uppercase())
    }

    pub(super) fn missing_board(&self) -> Error {
        Error::new(
            Code::NotFound,
            format!("There is no Bruto board in {} or above it.", self.start.display()),
            "Pass the project's folder as project, or start a board there with create_note.",
        )
    }
}

/// Which board a call without `project` uses, and why.
#[derive(Clone, Debug)]
pub struct Survey {
    /// The folder that the search begins in.
    pub start: PathBuf,
    /// The board's file, if there is one.
    pub board: Option<PathBuf>,
    /// A sentence on why it is this one, or where a new one would be.
    pub reason: String,
    /// The folder that file paths, hashes and commits come from.
    pub work_folder: PathBuf,
    /// How many notes the board has, or why it cannot be read.
    pub notes: Result<usize>,
}

/// What the search for a board knows beyond the settings.
#[derive(Default)]
pub(super) struct Search {
    checkout: Mutex<Option<KnownCheckout>>,
}

/// What git said about the folder of a `.git` file, while that file stays as it is.
struct KnownCheckout {
    folder: PathBuf,
    stamp: Stamp,
    checkout: Option<Checkout>,
}

impl Bruto {
    /// Looks for the board without changing anything. It fails if the project's folder is missing.
    pub fn survey(&self) -> Result<Survey> {
        let project = self.project(None, None)?;
        let reason = match project.reason {
            Reason::NoBoard => format!("No board was found; create_note would start {}.", project.board()),
            Reason::Nearest => "It is the nearest board, going up.".into(),
            Reason::MainCheckout => "This is a git worktree, so the main checkout's board is used.".into(),
            Reason::WorktreeAsked => "Each git worktree is set to use its own board.".into(),
            Reason::WorktreeOnly => "This is a git worktree whose main checkout has no board.".into(),
        };
        Ok(Survey {
            board: project.has_board().then(|| project.board().absolute()),
            reason,
            work_folder: project.work.absolute(),
            notes: self.read_board(&project).map(|board| board.notes().len()),
            start: project.start,
        })
    }

    /// The project of a call that `named` this folder, or none.
    pub(super) fn project(&self, _caller: Option<&dyn Caller>, named: Option<&str>) -> Result<Project> {
        let settings = &self.settings;
        let named = named.filter(|named| !named.trim().is_empty()).map(Path::new);
        let start =
            settings.working_folder.join(named.or(settings.project.as_deref()).unwrap_or(Path::new("")));
        let start = self.existing_folder(&start)?;

        let mut worktree = self.linked_worktree(&start);
        let (root, reason) = self.choose_root(&start, worktree.as_ref());
        if worktree.is_none() && named.is_none() && settings.project.is_some() {
            // The settings may name the main checkout for agents that are started in its worktrees.
            let here = self.existing_folder(&settings.working_folder).ok();
            worktree = here.and_then(|here| self.linked_worktree(&here));
        }
        let work = worktree.filter(|worktree| !root.starts_with(&worktree.top)).and_then(|worktree| {
            let below = RelPath::between(worktree.main.as_deref()?, &root)?;
            Some(Location::trusted(worktree.top).join(below).absolute())
        });
        let work = Location::trusted(work.unwrap_or_else(|| root.clone()));
        Ok(Project { root: Location::trusted(root), work, start, reason })
    }

    fn choose_root(&self, start: &Path, worktree: Option<&Checkout>) -> (PathBuf, Reason) {
        let nearest = |from: &Path, is_allowed: &dyn Fn(&Path) -> bool| {
            from.ancestors().find(|folder| is_allowed(folder) && self.holds_board(folder)).map(Path::to_owned)
        };
        let Some((worktree, main)) = worktree.and_then(|worktree| Some((worktree, worktree.main.as_ref()?)))
        else {
            return nearest(start, &|_| true)
                .map_or((start.into(), Reason::NoBoard), |root| (root, Reason::Nearest));
        };
        let twin = worktree.in_main(start).filter(|_| !self.settings.worktree_board);
        if let Some(root) = twin.as_ref().and_then(|twin| nearest(twin, &|folder| folder.starts_with(main))) {
            return (root, Reason::MainCheckout);
        }
        // A worktree may lie inside its main checkout, whose board must not be found on the way up.
        match nearest(start, &|folder| folder.starts_with(&worktree.top) || !folder.starts_with(main)) {
            Some(root) if !root.starts_with(&worktree.top) => (root, Reason::Nearest),
            Some(root) if self.settings.worktree_board => (root, Reason::WorktreeAsked),
            Some(root) => (root, Reason::WorktreeOnly),
            None => (
                twin.filter(|twin| self.is_folder(&Location::trusted(&**twin))).unwrap_or(start.into()),
                Reason::NoBoard,
            ),
        }
    }

    /// A mistyped folder must not lead to the board above it. A file stands for its folder.
    fn existing_folder(&self, path: &Path) -> Result<PathBuf> {
        let storage = &self.ports.storage;
        let path = storage.canonicalize(path)?;
        if storage.metadata(&Location::trusted(&*path))?.is_some_and(|found| found.kind == Kind::Folder) {
            return Ok(path);
        }
        let entry = |parent: &Path| Some(Location::trusted(parent).join(RelPath::between(parent, &path)?));
        match path.parent().and_then(entry) {
            Some(file) if storage.metadata(&file)?.is_some() => Ok(file.root().to_owned()),
            _ => Err(Error::new(
                Code::NotFound,
                format!("The folder {} does not exist.", path.display()),
                "Give the absolute path of the project's folder.",
            )),
        }
    }

    /// A board that is there but out of reach counts, so that reading it tells why.
    fn holds_board(&self, folder: &Path) -> bool {
        let folder = Location::trusted(folder);
        match self.ports.storage.metadata(&board_in(&folder)).map_err(|error| error.fault) {
            Ok(found) => found.is_some(),
            Err(Fault::NotFound | Fault::NotAFolder) => false,
            Err(Fault::PermissionDenied) => self.is_folder(&folder.join(FOLDER)),
            Err(_) => true,
        }
    }

    pub(super) fn is_folder(&self, at: &Location) -> bool {
        matches!(self.ports.storage.metadata(at), Ok(Some(found)) if found.kind == Kind::Folder)
    }

    /// Opening a repository takes longer than a whole listing, so git is asked only where `.git`
    /// is a file, as it is in a linked worktree, and only once.
    fn linked_worktree(&self, start: &Path) -> Option<Checkout> {
        let marker =
            |folder: &Path| self.ports.storage.metadata(&Location::trusted(folder).join(".git")).ok()?;
        let (folder, marker) = start.ancestors().find_map(|folder| Some((folder, marker(folder)?)))?;
        if marker.kind != Kind::File {
            return None;
        }
        let mut known = super::lock(&self.search.checkout);
        if !known
            .as_ref()
            .is_some_and(|known| known.folder == folder && known.stamp.vouches_for(marker.stamp))
        {
            let checkout =
                self.ports.repositories.checkout(folder).filter(|checkout| checkout.main.is_some());
            *known = Some(KnownCheckout { folder: folder.to_owned(), stamp: marker.stamp, checkout });
        }
        known.as_ref()?.checkout.clone()
    }
}

pub(super) fn board_in(root: &Location) -> Location {
    root.join(FOLDER).join("workspace.json")
}
