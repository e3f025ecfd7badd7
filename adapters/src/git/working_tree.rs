//! A checkout: where it is, how it relates to its repository's other checkouts, and its references.

use std::path::{Path, PathBuf};

use gix::refs::FullName;
use gix::{Commit, ObjectId, Repository};

use super::canonical;
use super::reftable::{self, Target};

const BRANCHES: &str = "refs/heads/";
/// How many symbolic references in a row git follows.
const LONGEST_CHAIN: usize = 5;

/// An open repository with one of its checkouts. The paths are canonical.
pub(super) struct WorkingTree {
    pub repository: Repository,
    pub top: PathBuf,
    /// The git folder of this checkout alone.
    own_folder: PathBuf,
    /// The git folder that all checkouts share.
    common_folder: PathBuf,
}

/// Why a folder has no [`WorkingTree`].
pub(super) enum NotOpened {
    NoRepository,
    Because(&'static str),
}

/// What `HEAD` points to.
pub(super) struct Position {
    /// `None` on a detached head.
    pub branch: Option<String>,
    /// `None` on a branch without commits.
    pub commit: Option<ObjectId>,
}

impl WorkingTree {
    /// The nearest checkout, going up. The search is not left to gix, which gives a submodule's linked
    /// worktree the wrong top: it applies the `core.worktree` that is meant for the main checkout.
    pub(super) fn holding(folder: &Path) -> Result<Self, NotOpened> {
        let folder = canonical(folder).ok_or(NotOpened::NoRepository)?;
        let mut failure = NotOpened::NoRepository;
        for top in folder.ancestors() {
            let marker = top.join(".git");
            let Ok(metadata) = marker.metadata() else { continue };
            if let Some(repository) = open(&marker) {
                return Self::new(repository, top)
                    .ok_or(NotOpened::Because("the repository has no checkout here, as it is bare"));
            }
            failure = NotOpened::Because("the repository cannot be opened");
            // Like git, go past a folder that is no repository, but not past a file that leads nowhere.
            if !metadata.is_dir() {
                break;
            }
        }
        Err(failure)
    }

    fn new(repository: Repository, top: &Path) -> Option<Self> {
        let own_folder = canonical(repository.git_dir())?;
        let common_folder = canonical(repository.common_dir())?;
        let top =
            if own_folder == common_folder { canonical(repository.workdir()?)? } else { top.to_owned() };
        Some(Self { repository, top, own_folder, common_folder })
    }

    pub(super) fn is_linked(&self) -> bool {
        self.own_folder != self.common_folder
    }

    /// The name by which the repository knows this linked worktree.
    pub(super) fn name(&self) -> Option<String> {
        Some(self.own_folder.file_name()?.to_string_lossy().into_owned())
    }

    /// The top of this linked worktree's main checkout, or why it has none.
    ///
    /// Any folder can hold a `.git` file that claims to be a worktree of some repository, or a repository
    /// that claims some folder as its checkout, and with that claim its board and its secrets. So each of
    /// the two links must be confirmed from its other end.
    pub(super) fn main_checkout(&self) -> Result<PathBuf, &'static str> {
        if self.registered_top().as_ref() != Some(&self.top) {
            return Err("its repository does not list this folder; after a move, run git worktree repair");
        }
        let repository = open(&self.common_folder).ok_or("its repository cannot be opened")?;
        if repository.config_snapshot().boolean("core.bare") == Some(true) {
            return Err("its repository is bare");
        }
        let unknown = "its repository does not record where its main checkout is";
        let main = repository.workdir().and_then(canonical).ok_or(unknown)?;
        match open(&main.join(".git")).and_then(|theirs| canonical(theirs.git_dir())) {
            Some(theirs) if theirs == self.common_folder => Ok(main),
            _ => Err(unknown),
        }
    }

    /// Where the repository says that this linked worktree is.
    fn registered_top(&self) -> Option<PathBuf> {
        if self.own_folder.parent()? != self.common_folder.join("worktrees") {
            return None;
        }
        let named = std::fs::read_to_string(self.own_folder.join("gitdir")).ok()?;
        canonical(self.own_folder.join(named.trim_end_matches(['\r', '\n'])).parent()?)
    }

    /// `None` if the references cannot be read.
    pub(super) fn head(&self) -> Option<Position> {
        match self.read_reference("HEAD")? {
            Target::Missing => None,
            Target::Object(commit) => Some(Position { branch: None, commit: Some(commit) }),
            Target::Symbolic(name) => {
                let commit = self.resolve(&name)?;
                Some(Position { branch: name.strip_prefix(BRANCHES).map(str::to_owned), commit })
            }
        }
    }

    /// The commit with this whole id, or at the tip of the branch with this name. Git's other ways to
    /// spell a revision, such as `HEAD~1`, name nothing.
    pub(super) fn find_commit(&self, revision: &str) -> Option<Commit<'_>> {
        let id = match ObjectId::from_hex(revision.as_bytes()) {
            Ok(id) if id.kind() == self.repository.object_hash() => id,
            _ => self.resolve(&format!("{BRANCHES}{revision}"))??,
        };
        // The header comes first, so that the id of a huge file does not load it.
        if !self.repository.find_header(id).ok()?.kind().is_commit() {
            return None;
        }
        self.repository.find_commit(id).ok()
    }

    /// The object that a reference leads to: `Some(None)` if it does not exist, and `None` if it cannot be read.
    fn resolve(&self, name: &str) -> Option<Option<ObjectId>> {
        let mut name = name.to_owned();
        for _ in 0..LONGEST_CHAIN {
            match self.read_reference(&name)? {
                Target::Missing => return Some(None),
                Target::Object(id) => return Some(Some(id)),
                Target::Symbolic(next) => name = next,
            }
        }
        None
    }

    fn read_reference(&self, name: &str) -> Option<Target> {
        let valid_name = FullName::try_from(name).ok()?;
        let format = self.repository.config_snapshot().string("extensions.refStorage");
        if format.is_some_and(|format| format == "reftable") {
            let folder = if name == "HEAD" { &self.own_folder } else { &self.common_folder };
            return reftable::find(&folder.join("reftable"), name);
        }
        let Some(reference) = self.repository.try_find_reference(&valid_name).ok()? else {
            return Some(Target::Missing);
        };
        Some(match reference.detach().target {
            gix::refs::Target::Object(id) => Target::Object(id),
            gix::refs::Target::Symbolic(name) => Target::Symbolic(name.to_string()),
        })
    }
}

/// The user's own git configuration has no say in these answers, so it is not read: that is
/// faster, and a mistake in it cannot hide the repository.
fn open(git_folder: &Path) -> Option<Repository> {
    gix::open_opts(git_folder, gix::open::Options::isolated().open_path_as_is(true)).ok()
}
