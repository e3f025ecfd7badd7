//! `create_note`, `create_notes` and `connect_notes`.

use std::collections::{BTreeSet, HashMap, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::Bruto;
use super::board::{Board, Draft, Kind, Layout, NewNote, Note, Spot, Status};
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

/// The arguments of [`Bruto::connect_notes`].
#[derive(Deserialize, JsonSchema)]
pub struct ConnectNotes {
    from: String,
    to: String,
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

/// A note that leads to a new one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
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
            let added = add_all(draft, &[(new, source.map(Source::Board).into_iter().collect())], &[0]);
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
            let keys = keys_of(steps)?;
            let check = |step: &Step| Ok((change.checked(&step.content)?, step.sources(draft.board, &keys)?));
            let in_place =
                |(index, step)| check(step).map_err(|error: Error| error.within(format!("notes[{index}]")));
            let plan = steps.iter().enumerate().map(in_place).collect::<Result<Vec<_>>>()?;
            let added = add_all(draft, &plan, &sources_first(&plan)?);
            let arrows = plan.iter().map(|(_, sources)| sources.len()).sum();
            Ok(move |board: &Board| {
                let keyed = |(step, &position): (&Step, &usize)| {
                    let key = step.key.as_ref().map(|key| format!(" · key {}", inline(key)));
                    line(board, board.note(position)) + &key.unwrap_or_default()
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

    /// Draws an arrow, unless it is there already.
    pub fn connect_notes(&self, call: &Call, input: ConnectNotes) -> Result<String> {
        self.change(call, &input.writing)?.apply(|draft| {
            let board = draft.board;
            let from = board.find_note(&input.from)?;
            draft.subjects.push(from.id.clone());
            let to = board.find_note(&input.to)?;
            if from.position == to.position {
                let message = format!("{} cannot point at itself.", board.name(from));
                return Err(Error::invalid(message, "Give the ids of two different notes."));
            }
            let is_new = board.successors(from).all(|known| known.position != to.position);
            if is_new {
                draft.add_arrow(&from.id, &to.id);
            }
            let when = if is_new { "now" } else { "already" };
            let mut report =
                Report::from(format!("{} {when} points to {}.", board.name(from), board.name(to)));
            if board.downstream([to.position]).contains(&from.position) {
                report.warnings.push(
                    "Warning: this arrow closes a cycle, and todo notes in a cycle never become ready."
                        .into(),
                );
            }
            Ok(|_: &Board| report)
        })
    }
}

impl Change<'_> {
    fn checked(&self, content: &Content) -> Result<NewNote> {
        if content.title.trim().is_empty() {
            return Err(Error::invalid("The title is blank.", "Give the note a short title."));
        }
        let kind = content.kind.as_deref().map_or(Ok(Kind::Task), Kind::from_argument)?;
        if kind == Kind::Rule {
            return Err(Error::new(
                Code::Refused,
                "Only the user writes standing rules.",
                "Propose the rule in a note of kind task.",
            ));
        }
        let mut seen = HashSet::new();
        let links = content.links.iter().flatten().map(|link| link.trim());
        Ok(NewNote {
            title: content.title.trim().to_owned(),
            description: content.description.clone().unwrap_or_default(),
            status: content.status.as_deref().map_or(Ok(Status::Idea), Status::from_argument)?,
            kind,
            files: self.bruto.board_paths(&self.project, content.files.as_deref().unwrap_or_default()),
            links: links.filter(|link| !link.is_empty() && seen.insert(*link)).map(str::to_owned).collect(),
        })
    }
}

impl Step {
    /// A key of the plan wins over an id that starts the same.
    fn sources(&self, board: &Board, keys: &HashMap<&str, usize>) -> Result<BTreeSet<Source>> {
        let source = |name: &String| {
            if let Some(&index) = keys.get(name.trim()) {
                return Ok(Source::Plan(index));
            }
            match board.find_note(name) {
                Ok(Note { position, .. }) => Ok(Source::Board(*position)),
                Err(error) if error.code() == Code::NotFound => {
                    Err(error.with_hint("Nor is it a key in this call. Give a key or an id in after."))
                }
                Err(error) => Err(error),
            }
        };
        self.after.iter().flatten().map(source).collect()
    }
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

/// The indices of the plan in an order in which every note comes after its sources.
fn sources_first(plan: &[(NewNote, BTreeSet<Source>)]) -> Result<Vec<usize>> {
    let mut waiting: BTreeSet<usize> = (0..plan.len()).collect();
    let mut order = Vec::new();
    while !waiting.is_empty() {
        let waits = |source: &Source| matches!(source, Source::Plan(index) if waiting.contains(index));
        let Some(next) = waiting.iter().copied().find(|&index| !plan[index].1.iter().any(waits)) else {
            let stuck = some_of(
                waiting.iter().map(|&index| format!("notes[{index}] \"{}\"", inline(&plan[index].0.title))),
                10,
            );
            let message = format!("The plan has a cycle, so these could never start: {stuck}.");
            return Err(Error::invalid(message, "Remove an entry of after that leads back to its own note."));
        };
        waiting.remove(&next);
        order.push(next);
    }
    Ok(order)
}

/// Places the notes in `order`, adds them with their arrows, and returns their positions on the board.
fn add_all(draft: &mut Draft<'_>, plan: &[(NewNote, BTreeSet<Source>)], order: &[usize]) -> Vec<usize> {
    let board = draft.board;
    let mut layout = Layout::of(board);
    let mut spots: HashMap<usize, Spot> = HashMap::new();
    for &index in order {
        let spot = layout.place(plan[index].1.iter().map(|source| match source {
            Source::Board(position) => Spot::of(board.note(*position)),
            Source::Plan(index) => spots[index],
        }));
        spots.insert(index, spot);
    }
    let (positions, ids): (Vec<usize>, Vec<String>) =
        plan.iter().enumerate().map(|(index, (new, _))| draft.add_note(new, spots[&index])).unzip();
    for ((_, sources), id) in plan.iter().zip(&ids) {
        for source in sources {
            match *source {
                Source::Board(position) => draft.add_arrow(&board.note(position).id, id),
                Source::Plan(index) => draft.add_arrow(&ids[index], id),
            }
        }
    }
    draft.subjects.extend(ids);
    positions
}
