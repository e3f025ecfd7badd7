//! What a transaction asks for, and the steps on the disk that carry it out.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::text::lines::clip;
use crate::{Code, Error, Location, RelPath, Result};

/// The most bytes in a path that the system's calls take.
const LONGEST_PATH: usize = if cfg!(target_os = "macos") {
    1_023
} else if cfg!(windows) {
    32_000
} else {
    4_095
};

/// A file's contents, shared between the plan and its readers.
pub(crate) type Bytes = bytes::Bytes;

/// Changes in the order of their commit: `backups`, `actions`, `puts`.
#[derive(Default)]
pub(super) struct Plan {
    /// Every file that was read, by its place before the plan, to look at again before the commit.
    pub(super) seen: BTreeMap<Location, Option<Bytes>>,
    /// Copies for the trash, with their file names.
    pub(super) backups: Vec<(String, Bytes)>,
    pub(super) actions: Vec<Action>,
    /// The indexes of the actions that name each place, in order.
    actions_at: HashMap<PathBuf, Vec<usize>>,
    /// New contents, by their place after all actions.
    pub(super) puts: BTreeMap<Location, Put>,
    /// The file that is the last to be written, or the first to be removed.
    pub(super) switch: Option<Location>,
}

/// A change to the tree of names, as it was asked for.
#[derive(Clone)]
pub(super) enum Action {
    Step(Step),
    Trash(Location),
}

/// A change to the tree of names that can be rolled back. Journals store it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Step {
    CreateFolder { at: Location },
    Rename { from: Location, to: Location },
}

/// New contents for one file.
pub(crate) struct Put {
    /// Where the file is now and what it holds, unless it is new.
    pub(super) replaces: Option<(Location, Bytes)>,
    pub(super) after: Bytes,
    pub(super) private: bool,
}

/// A plan's actions as they happen on the disk: the steps, the puts, the late moves, and then one move to the
/// trash. That comes last because it alone cannot be rolled back.
#[derive(Default)]
pub(super) struct Schedule {
    pub(super) steps: Vec<Step>,
    /// Moves into the folder for the trash, as from and to. Each has a new place of its own, so the disk shows
    /// which were made.
    pub(super) late_moves: Vec<(Location, Location)>,
    pub(super) trash: Option<Location>,
}

impl Step {
    /// The folders whose names it changes.
    pub(super) fn parents(&self) -> impl Iterator<Item = Location> {
        self.places().filter_map(Location::parent)
    }

    pub(super) fn places(&self) -> impl Iterator<Item = &Location> {
        let (first, second) = match self {
            Self::CreateFolder { at } => (at, None),
            Self::Rename { from, to } => (from, Some(to)),
        };
        std::iter::once(first).chain(second)
    }
}

impl Put {
    pub(crate) fn before(&self) -> Option<&[u8]> {
        self.replaces.as_ref().map(|(_, bytes)| &bytes[..])
    }

    pub(crate) fn after(&self) -> &[u8] {
        &self.after
    }
}

impl Action {
    fn places(&self) -> Vec<&Location> {
        match self {
            Self::Step(step) => step.places().collect(),
            Self::Trash(at) => vec![at],
        }
    }
}

impl Plan {
    pub(super) fn add(&mut self, action: Action) {
        for place in action.places() {
            self.actions_at.entry(place.absolute()).or_default().push(self.actions.len());
        }
        self.actions.push(action);
    }

    /// The index of the last of the first `count` actions that names `at` or a folder above it.
    pub(super) fn last_action_over(&self, at: &Location, count: usize) -> Option<usize> {
        if count == 0 {
            return None;
        }
        let last_at = |place: &Path| {
            let indexes = self.actions_at.get(place)?;
            indexes[..indexes.partition_point(|&index| index < count)].last().copied()
        };
        at.absolute().ancestors().filter_map(last_at).max()
    }

    /// The puts in the order in which they are staged and rolled back. They are applied backwards.
    pub(super) fn ordered_puts(&self) -> Vec<(&Location, &Put)> {
        let mut puts = Vec::from_iter(&self.puts);
        puts.sort_by_key(|(at, _)| Some(*at) != self.switch.as_ref());
        puts
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = &Step> {
        self.actions.iter().filter_map(|action| match action {
            Action::Step(step) => Some(step),
            Action::Trash(_) => None,
        })
    }

    pub(super) fn trashed(&self) -> impl Iterator<Item = &Location> {
        self.actions.iter().filter_map(|action| match action {
            Action::Step(_) => None,
            Action::Trash(at) => Some(at),
        })
    }

    /// One thing goes to the trash from its own place, so that the trash can restore it there.
    /// Several are first gathered in a new folder in one of the `locked` ones, so that they go in one
    /// move: all of them, or none. So is one whose place the plan uses again.
    pub(super) fn schedule(&self, locked: &[Location], new_id: impl FnOnce() -> String) -> Result<Schedule> {
        let can_wait = self.can_trash_wait();
        let mut schedule = Schedule::default();
        match self.trashed().next() {
            Some(first) if !can_wait || self.trashed().nth(1).is_some() => {
                // Locks are taken in order, so the first one above it is the outermost.
                let is_above = |folder: &&Location| first.below(folder).is_some_and(|rest| !rest.is_root());
                let base = locked.iter().find(is_above).ok_or_else(|| outside_the_locks(first))?;
                let folder = base.join(format!("Deleted by brukit ({})", clip(&new_id(), 8)));
                let mut gathering =
                    Gathering { base, folder, folders: BTreeSet::new(), items: BTreeSet::new() };
                for action in &self.actions {
                    match action {
                        Action::Step(step) => schedule.steps.push(step.clone()),
                        Action::Trash(at) => {
                            let (from, to) = (at.clone(), gathering.place_for(at, &mut schedule.steps));
                            match can_wait {
                                true => schedule.late_moves.push((from, to)),
                                false => schedule.steps.push(Step::Rename { from, to }),
                            }
                        }
                    }
                }
                schedule.late_moves.sort_by_key(|(from, _)| Some(from) != self.switch.as_ref());
                schedule.trash = Some(gathering.folder);
            }
            only => (schedule.steps, schedule.trash) = (self.steps().cloned().collect(), only.cloned()),
        }
        let places = schedule.steps.iter().flat_map(Step::places);
        let late_places = schedule.late_moves.iter().map(|(_, to)| to);
        places.chain(late_places).chain(self.puts.keys()).try_for_each(refuse_long_path)?;
        Ok(schedule)
    }

    /// Whether all that goes to the trash can stay where it is until the new contents are in place.
    fn can_trash_wait(&self) -> bool {
        let mut trashed = Places::default();
        for action in &self.actions {
            match action {
                Action::Trash(at) => trashed.add(at),
                Action::Step(step) if step.places().any(|at| trashed.overlap(at)) => return false,
                Action::Step(_) => {}
            }
        }
        !self.puts.keys().any(|at| trashed.overlap(at))
    }
}

/// Some files and folders.
#[derive(Default)]
struct Places {
    own: HashSet<PathBuf>,
    above: HashSet<PathBuf>,
}

impl Places {
    fn add(&mut self, at: &Location) {
        let path = at.absolute();
        self.above.extend(path.ancestors().skip(1).map(Path::to_owned));
        self.own.insert(path);
    }

    /// Whether `at` is one of them, lies in one, or holds one.
    fn overlap(&self, at: &Location) -> bool {
        if self.own.is_empty() {
            return false;
        }
        let path = at.absolute();
        self.above.contains(&path) || path.ancestors().any(|place| self.own.contains(place))
    }
}

/// The folder in which several things wait for the trash, each at the path that it had below `base`.
struct Gathering<'a> {
    base: &'a Location,
    folder: Location,
    folders: BTreeSet<RelPath>,
    items: BTreeSet<RelPath>,
}

impl Gathering<'_> {
    /// Where `at` is to wait. It adds the steps that make the folders for that.
    fn place_for(&mut self, at: &Location, steps: &mut Vec<Step>) -> Location {
        let upwards = |path: &RelPath| std::iter::successors(Some(path.clone()), RelPath::parent);
        let mut path = at.below(self.base).unwrap_or_else(|| RelPath::default().join(at.path().name()));
        // A folder can follow a file that was in it, and a name can be used and deleted again.
        while self.folders.contains(&path) || upwards(&path).any(|above| self.items.contains(&above)) {
            path = RelPath::default().join(format!("Later ({})", self.items.len())).join(&path);
        }
        let missing: Vec<RelPath> =
            upwards(&path).skip(1).filter(|above| self.folders.insert(above.clone())).collect();
        steps.extend(missing.iter().rev().map(|above| Step::CreateFolder { at: self.folder.join(above) }));
        let place = self.folder.join(&path);
        self.items.insert(path);
        place
    }
}

/// The folders whose names some moves change.
pub(super) fn parents(moves: &[(Location, Location)]) -> impl Iterator<Item = Location> {
    moves.iter().flat_map(|(from, to)| [from, to]).filter_map(Location::parent)
}

/// Where `actions` take what is at `source`; `None` if it goes to the trash.
pub(super) fn destination(actions: &[Action], source: &Location) -> Option<Location> {
    let mut at = source.clone();
    for action in actions {
        match action {
            Action::Trash(trashed) if at.below(trashed).is_some() => return None,
            Action::Step(Step::Rename { from, to }) if let Some(rest) = at.below(from) => at = to.join(rest),
            _ => {}
        }
    }
    Some(at)
}

pub(super) fn is_too_long(at: &Location) -> bool {
    at.absolute().as_os_str().len() > LONGEST_PATH
}

/// Such a path would fail half-way, and could not be named to roll back either.
pub(crate) fn refuse_long_path(at: &Location) -> Result<()> {
    if !is_too_long(at) {
        return Ok(());
    }
    Err(Error::new(
        Code::LimitExceeded,
        format!(
            "The path {}… is longer than the {LONGEST_PATH} bytes that this system allows.",
            clip(&at.to_string(), 300)
        ),
        "Nothing was changed. Use shorter names or fewer folders.",
    ))
}

pub(super) fn outside_the_locks(at: &Location) -> Error {
    Error::new(
        Code::Internal,
        format!("{at} lies outside the locked folders."),
        "Please report this as a bug.",
    )
}
