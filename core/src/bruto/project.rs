//! Finding the board that a call is about, and the checkout that its agent works in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::Bruto;
use crate::ports::revisions::Checkout;
use crate::ports::storage::{Fault, Kind, Stamp};
use crate::{Caller, Code, Error, Location, RelPath, Result};

const FOLDER: &str = ".bruto";
const MOST_KNOWN_CHECKOUTS: usize = 64;

/// Where one call reads and writes.
pub(super) struct Project {
    /// The folder whose `.bruto` holds the board, or would hold a new one.
    pub root: Location,
    /// The same folder in the checkout that the agent works in. Files and commits come from here.
    pub work: Location,
    /// The folder that the search began in.
    start: PathBuf,
    origin: Origin,
    reason: Reason,
    /// Whether a board may be started in `root`.
    may_get_board: bool,
}

/// Who gave the folder that the search began in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Argument,
    Setting,
    WorkingFolder,
    /// The client's project folder, or one of its roots.
    Client,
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
        let hint = if self.may_get_board {
            "Pass the project's folder as project, or start a board there with create_note."
        } else {
            "Pass the project's folder as project. If it has no board yet, create_note with project starts one."
        };
        Error::new(
            Code::NotFound,
            format!("There is no Bruto board in {} or above it.", self.start.display()),
            hint,
        )
    }

    /// Refuses to start a board in the home folder or at the top of the filesystem, unless that was named.
    pub(super) fn check_new_board(&self) -> Result<()> {
        if self.may_get_board {
            return Ok(());
        }
        Err(Error::new(
            Code::Refused,
            format!("No board was started in {}: every project below that has none would use it.", self.root),
            "Pass the project's folder as project. Name this folder only if the user wants a board here.",
        ))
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
    home_folder: Option<PathBuf>,
    client_project: Option<PathBuf>,
    /// By the folder of the `.git` file.
    checkouts: Mutex<HashMap<PathBuf, KnownCheckout>>,
}

/// What git said about the folder of a `.git` file, while that file stays as it is.
struct KnownCheckout {
    stamp: Stamp,
    checkout: Option<Checkout>,
}

impl Bruto {
    /// Names the user's home folder, in which no board starts unless a call or the settings name it.
    #[must_use]
    pub fn with_home_folder(mut self, folder: Option<PathBuf>) -> Self {
        self.search.home_folder = folder;
        self
    }

    /// Names the project that the client says it has open, as Claude Code does in `CLAUDE_PROJECT_DIR`.
    /// It is searched if no project is named and the working folder leads to no board.
    #[must_use]
    pub fn with_client_project(mut self, folder: Option<PathBuf>) -> Self {
        self.search.client_project = folder;
        self
    }

    /// Looks for the board without changing anything. It fails if the project's folder is missing.
    pub fn survey(&self) -> Result<Survey> {
        let project = self.project(None, None)?;
        Ok(Survey {
            board: project.has_board().then(|| project.board().absolute()),
            reason: self.explain(&project),
            work_folder: project.work.absolute(),
            notes: self.read_board(&project).map(|board| board.notes().len()),
            start: project.start,
        })
    }

    fn explain(&self, project: &Project) -> String {
        let mut sentences = vec![match project.reason {
            Reason::NoBoard if project.check_new_board().is_err() => {
                format!("No board was found, and none starts in {} unless it is named.", project.root)
            }
            Reason::NoBoard => format!("No board was found; create_note would start {}.", project.board()),
            Reason::Nearest => "It is the nearest board, going up.".into(),
            Reason::MainCheckout => "This is a git worktree, so the main checkout's board is used.".into(),
            Reason::WorktreeAsked => "Each git worktree is set to use its own board.".into(),
            Reason::WorktreeOnly => "This is a git worktree whose main checkout has no board.".into(),
        }];
        if project.origin == Origin::Client {
            let start = project.start.display();
            sentences
                .push(format!("The search began in {start}, the client's project (CLAUDE_PROJECT_DIR)."));
        }
        let repositories = &self.ports.repositories;
        if let Some(why) = repositories.head(&project.start).why_no_main_checkout {
            let mut sentence = format!("This git worktree has no main checkout ({why})");
            let checkout = repositories.checkout(&project.start);
            if checkout.is_some_and(|checkout| project.root.root().starts_with(checkout.top)) {
                sentence.push_str(", so it keeps its own board");
            }
            sentences.push(sentence + ".");
        }
        if let Some(why) = repositories.head(project.work.root()).why_no_commit {
            sentences.push(format!("No commit is logged: {why}."));
        }
        sentences.join(" ")
    }

    /// The project of a call that `named` this folder, or none.
    pub(super) fn project(&self, caller: Option<&dyn Caller>, named: Option<&str>) -> Result<Project> {
        if let Some(named) = named.filter(|named| !named.trim().is_empty()) {
            return self.search_from(Path::new(named), Origin::Argument);
        }
        if let Some(setting) = &self.settings.project {
            return self.search_from(setting, Origin::Setting);
        }
        let here = self.search_from(Path::new(""), Origin::WorkingFolder)?;
        if here.has_board() {
            return Ok(here);
        }

        // The client may have started the server anywhere. A folder of its own that does not exist is skipped.
        let search = |folder: &PathBuf| self.search_from(folder, Origin::Client).ok();
        let mut candidates = Vec::from_iter(self.search.client_project.as_ref().and_then(search));
        if !candidates.iter().any(Project::has_board) {
            let mut roots: Vec<_> =
                caller.map(Caller::roots).unwrap_or_default().iter().filter_map(search).collect();
            // The root that the server was started in is the likeliest to be meant.
            roots.sort_by_key(|root| !here.start.starts_with(&root.start));
            candidates.extend(roots);
        }
        let best = candidates.iter().position(Project::has_board);
        let best = best.or_else(|| candidates.iter().position(|candidate| candidate.may_get_board));
        Ok(best.map_or(here, |index| candidates.swap_remove(index)))
    }

    fn search_from(&self, folder: &Path, origin: Origin) -> Result<Project> {
        let working_folder = &self.settings.working_folder;
        let start = self.existing_folder(&working_folder.join(folder))?;

        let mut worktree = self.linked_worktree(&start);
        let (root, reason) = self.choose_root(&start, worktree.as_ref());
        if worktree.is_none() && matches!(origin, Origin::Setting | Origin::Client) {
            // Either may name the main checkout for agents that are started in its worktrees.
            let here = self.existing_folder(working_folder).ok();
            worktree = here.and_then(|here| self.linked_worktree(&here));
        }
        let work = worktree.filter(|worktree| !root.starts_with(&worktree.top)).and_then(|worktree| {
            let below = RelPath::between(worktree.main.as_deref()?, &root)?;
            Some(Location::trusted(worktree.top).join(below).absolute())
        });
        let work = Location::trusted(work.unwrap_or_else(|| root.clone()));
        let is_named = matches!(origin, Origin::Argument | Origin::Setting);
        let may_get_board = reason != Reason::NoBoard || is_named || !self.is_home_or_top(&root);
        Ok(Project { root: Location::trusted(root), work, start, origin, reason, may_get_board })
    }

    /// Whether a board in this canonical folder would be found from nearly every project.
    fn is_home_or_top(&self, folder: &Path) -> bool {
        let is_same = |home: &PathBuf| self.ports.storage.canonicalize(home).is_ok_and(|home| home == folder);
        folder.parent().is_none() || self.search.home_folder.as_ref().is_some_and(is_same)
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
            None => {
                let Some(twin) = twin else { return (start.into(), Reason::NoBoard) };
                // A new board would hide the one that the main checkout uses, such as a superproject's.
                if let Some(root) = nearest(main, &|_| true) {
                    return (root, Reason::MainCheckout);
                }
                let is_usable = self.is_folder(&Location::trusted(&*twin)) && !self.is_home_or_top(&twin);
                (if is_usable { twin } else { start.into() }, Reason::NoBoard)
            }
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
    /// is a file, as it is in a linked worktree. A submodule has such a file too, and may lie in a worktree.
    fn linked_worktree(&self, start: &Path) -> Option<Checkout> {
        for folder in start.ancestors() {
            let Ok(Some(marker)) = self.ports.storage.metadata(&Location::trusted(folder).join(".git"))
            else {
                continue;
            };
            if marker.kind != Kind::File {
                return None;
            }
            if let Some(worktree) = self.worktree_at(folder, marker.stamp) {
                return Some(worktree);
            }
        }
        None
    }

    /// The worktree at `folder` if it has a main checkout. Git is asked once for each `stamp` of the `.git` file.
    fn worktree_at(&self, folder: &Path, stamp: Stamp) -> Option<Checkout> {
        let mut checkouts = super::lock(&self.search.checkouts);
        if let Some(known) = checkouts.get(folder)
            && known.stamp.vouches_for(stamp)
        {
            return known.checkout.clone();
        }
        if checkouts.len() >= MOST_KNOWN_CHECKOUTS {
            checkouts.clear();
        }
        let checkout = self.ports.repositories.checkout(folder).filter(|checkout| checkout.main.is_some());
        checkouts.insert(folder.to_owned(), KnownCheckout { stamp, checkout: checkout.clone() });
        checkout
    }
}

pub(super) fn board_in(root: &Location) -> Location {
    root.join(FOLDER).join("workspace.json")
}
