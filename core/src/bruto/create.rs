//! `create_note` and `create_notes`.

use std::collections::{BTreeSet, HashMap, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::Bruto;
use super::board::{Board, Draft, Kind, Layout, NewNote, Spot, Status};
use super::change::{Change, Report, Writing};
use super::describe::{line, status_name};
use super::words::{count, inline, some_of};
use crate::{Call, Code, Error, Result};

const LARGEST_PLAN: usize = 200;

/// The arguments of [`Bruto::create_note`].
#[derive(Deserialize, JsonSchema)]
pub struct CreateNote {
    #[serde(flatten)]
    content: Content,
    /// The id of the note that leads to this one.
    after: Option<String>,
    #[serde(flatten)]
    writing: Writing,
}

/// The arguments of [`Bruto::create_notes`].
#[derive(Deserialize, JsonSchema)]
pub struct CreateNotes {
    notes: Vec<Step>,
    #[serde(flatten)]
    writing: Writing,
}

// One note of a plan.
#[derive(Deserialize, JsonSchema)]
struct Step {
    /// Your name for it in this call.
    key: Option<String>,
    #[serde(flatten)]
    content: Content,
    /// Keys or ids of the notes that lead to it.
    after: Option<Vec<String>>,
    /// Ids of the notes that wait for it, such as one being split.
    before: Option<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
struct Content {
    title: String,
    description: Option<String>,
    /// Default: idea.
    #[schemars(with = "Option<Status>")]
    status: Option<String>,
    #[schemars(extend("enum" = ["task", "bug"]))]
    kind: Option<String>,
    files: Option<Vec<String>>,
    links: Option<Vec<String>>,
}

/// A new note, with the notes at the other ends of its arrows.
struct Addition {
    note: NewNote,
    sources: BTreeSet<End>,
    /// The positions of the notes on the board that it leads to.
    targets: BTreeSet<usize>,
}

/// A note at the other end of a new one's arrow.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum End {
    /// By its position on the board.
    Board(usize),
    /// By its index in the plan.
    Plan(usize),
}

impl Bruto {
    /// Adds a note, and starts a board if the project has none.
    pub fn create_note(&self, call: &Call, input: CreateNote) -> Result<String> {
        let mut change = self.change(call, &input.writing)?;
        change.may_start_board = true;
        change.files = self.board_paths(&change.project, input.content.files.as_deref().unwrap_or_default());
        let after = input.after.filter(|after| !after.trim().is_empty());
        change.apply(|draft| {
            let new = change.checked(&input.content)?;
            let source =
                after.as_ref().map(|id| draft.board.find_note(id)).transpose()?.map(|note| note.position);
            let sources = source.map(End::Board).into_iter().collect();
            let added = add_all(draft, &[Addition { note: new, sources, targets: BTreeSet::new() }], &[0]);
            Ok(move |board: &Board| {
                let note = board.note(added[0]);
                let kind = if note.kind == Kind::Bug { ", a bug" } else { "" };
                let arrow =
                    source.map(|source| format!(", with an arrow from {}", board.name(board.note(source))));
                format!(
                    "Created {} as \"{}\"{kind}{}.",
                    board.name(note),
                    status_name(note.status),
                    arrow.unwrap_or_default()
                )
                .into()
            })
        })
    }

    /// Adds a whole plan with its arrows in one write, or nothing.
    pub fn create_notes(&self, call: &Call, input: CreateNotes) -> Result<String> {
        let mut change = self.change(call, &input.writing)?;
        change.may_start_board = true;
        let steps = &input.notes;
        change.apply(|draft| {
            let plan = change.checked_plan(draft.board, steps)?;
            let added = add_all(draft, &plan, &sources_first(draft.board, &plan)?);
            let arrows = plan.iter().map(|addition| addition.sources.len() + addition.targets.len()).sum();
            let change = &change;
            Ok(move |board: &Board| {
                let view = change.view(board);
                let keyed = |(step, &position): (&Step, &usize)| {
                    let key = step.key.as_ref().map(|key| format!(" · key {}", inline(key)));
                    line(&view, board.note(position)) + &key.unwrap_or_default()
                };
                let mut report = Report::from(format!(
                    "Created {} and {}.",
                    count(added.len(), "note"),
                    count(arrows, "arrow")
                ));
                report.details.push(steps.iter().zip(&added).map(keyed).collect::<Vec<_>>().join("\n"));
                report
            })
        })
    }
}

impl Change<'_> {
    fn checked(&self, content: &Content) -> Result<NewNote> {
        Ok(NewNote {
            title: checked_title(&content.title)?.to_owned(),
            kind: content.kind.as_deref().map_or(Ok(Kind::Task), checked_kind)?,
            description: content.description.clone().unwrap_or_default(),
            status: content.status.as_deref().map_or(Ok(Status::Idea), Status::from_argument)?,
            files: self.bruto.board_paths(&self.project, content.files.as_deref().unwrap_or_default()),
            links: distinct_links(content.links.as_deref().unwrap_or_default()),
        })
    }

    fn checked_plan(&self, board: &Board, steps: &[Step]) -> Result<Vec<Addition>> {
        let keys = keys_of(steps)?;
        let (mut plan, mut within_plan) = (Vec::new(), Vec::new());
        for (index, step) in steps.iter().enumerate() {
            let in_place = |error: Error| error.within(format!("notes[{index}]"));
            let note = self.checked(&step.content).map_err(in_place)?;
            let sources = ends(board, &keys, &step.after, "after").map_err(in_place)?;
            let mut targets = BTreeSet::new();
            for end in ends(board, &keys, &step.before, "before").map_err(in_place)? {
                match end {
                    End::Board(position) => targets.extend([position]),
                    End::Plan(later) => within_plan.push((index, later)),
                }
            }
            plan.push(Addition { note, sources, targets });
        }
        for (earlier, later) in within_plan {
            plan[later].sources.insert(End::Plan(earlier));
        }
        Ok(plan)
    }
}

pub(super) fn checked_title(title: &str) -> Result<&str> {
    match title.trim() {
        "" => Err(Error::invalid("The title is blank.", "Give the note a short title.")),
        title => Ok(title),
    }
}

pub(super) fn checked_kind(word: &str) -> Result<Kind> {
    match Kind::from_argument(word)? {
        Kind::Rule => Err(Error::new(
            Code::Refused,
            "Only the user writes standing rules.",
            "Propose the rule in a note of kind task.",
        )),
        kind => Ok(kind),
    }
}

/// Links as a board keeps them, without blanks and repeats.
pub(super) fn distinct_links(given: &[String]) -> Vec<String> {
    let mut seen = HashSet::new();
    let links = given.iter().map(|link| link.trim());
    links.filter(|link| !link.is_empty() && seen.insert(*link)).map(str::to_owned).collect()
}

/// The notes that the list `argument` names. A key of the plan wins over an id that starts the same.
fn ends(
    board: &Board,
    keys: &HashMap<&str, usize>,
    names: &Option<Vec<String>>,
    argument: &str,
) -> Result<BTreeSet<End>> {
    let end =
        |name: &String| {
            if let Some(&index) = keys.get(name.trim()) {
                return Ok(End::Plan(index));
            }
            match board.find_note(name) {
                Ok(note) => Ok(End::Board(note.position)),
                Err(error) if error.code() == Code::NotFound => Err(error
                    .with_hint(format!("Nor is it a key in this call. Give a key or an id in {argument}."))),
                Err(error) => Err(error),
            }
        };
    names.iter().flatten().map(end).collect()
}

/// The index of each key of a plan that has a possible size.
fn keys_of(steps: &[Step]) -> Result<HashMap<&str, usize>> {
    if !(1..=LARGEST_PLAN).contains(&steps.len()) {
        let message = format!("A plan has 1 to {LARGEST_PLAN} notes, and this one has {}.", steps.len());
        let hint = match steps {
            [] => "Give each note of the plan in notes.",
            _ => "Split the plan, and name the earlier notes by their ids.",
        };
        return Err(Error::invalid(message, hint));
    }
    let mut keys = HashMap::new();
    for (index, step) in steps.iter().enumerate() {
        if let Some(key) = step.key.as_deref().map(str::trim).filter(|key| !key.is_empty())
            && let Some(first) = keys.insert(key, index)
        {
            let message = format!("notes[{first}] and notes[{index}] both have the key \"{}\".", inline(key));
            return Err(Error::invalid(message, "Give each note a key of its own."));
        }
    }
    Ok(keys)
}

/// The indices of the plan in an order in which every note comes after all that lead to it, be that by
/// way of the board's own arrows.
fn sources_first(board: &Board, plan: &[Addition]) -> Result<Vec<usize>> {
    let mut earlier: Vec<Vec<usize>> = vec![Vec::new(); plan.len()];
    for (index, addition) in plan.iter().enumerate() {
        let held_up = board.held_up_by(addition.targets.iter().copied());
        let comes_from_it = |source: &End| match source {
            End::Board(position) => held_up.contains(position),
            End::Plan(source) => *source == index,
        };
        for (later, other) in plan.iter().enumerate() {
            if other.sources.iter().any(comes_from_it) {
                earlier[later].push(index);
            }
        }
    }
    let mut waiting: BTreeSet<usize> = (0..plan.len()).collect();
    let mut order = Vec::new();
    while !waiting.is_empty() {
        let is_free = |index: &usize| !earlier[*index].iter().any(|source| waiting.contains(source));
        let Some(next) = waiting.iter().copied().find(is_free) else {
            let stuck = some_of(
                waiting
                    .iter()
                    .map(|&index| format!("notes[{index}] \"{}\"", inline(&plan[index].note.title))),
                10,
            );
            let message = format!("The plan has a cycle, so these could never start: {stuck}.");
            return Err(Error::invalid(
                message,
                "Remove an entry of after or before that leads back to its own note.",
            ));
        };
        waiting.remove(&next);
        order.push(next);
    }
    Ok(order)
}

/// Places the notes in `order`, adds them with their arrows, and returns their positions on the board.
fn add_all(draft: &mut Draft<'_>, plan: &[Addition], order: &[usize]) -> Vec<usize> {
    let board = draft.board;
    let mut layout = Layout::of(board);
    let mut spots: HashMap<usize, Spot> = HashMap::new();
    for &index in order {
        let spot = layout.place(plan[index].sources.iter().map(|source| match source {
            End::Board(position) => Spot::of(board.note(*position)),
            End::Plan(index) => spots[index],
        }));
        spots.insert(index, spot);
    }
    let (positions, ids): (Vec<usize>, Vec<String>) = plan
        .iter()
        .enumerate()
        .map(|(index, addition)| draft.add_note(&addition.note, spots[&index]))
        .unzip();
    for (Addition { sources, targets, .. }, id) in plan.iter().zip(&ids) {
        for source in sources {
            match *source {
                End::Board(position) => draft.add_arrow(&board.note(position).id, id),
                End::Plan(index) => draft.add_arrow(&ids[index], id),
            }
        }
        for &position in targets {
            draft.add_arrow(id, &board.note(position).id);
        }
    }
    draft.subjects.extend(ids);
    positions
}
