//! `get_context`: all that an agent needs before it starts, within a size.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Bruto;
use super::board::{Board, Ghost, Note, Status, Target, Zone};
use super::describe::{Describer, line, status_name};
use super::project::Project;
use super::words::{
    LARGEST_REPLY, USUAL_REPLY, bounded_for, count, fitting, inline, inline_up_to, quote, some_of,
};
use crate::{Call, Result};

/// The room for rules. They are never given up for the sake of a smaller reply.
pub(super) const ROOM_FOR_RULES: usize = 24_000;

/// The most that `maxBytes` can ask for.
const MOST_BYTES: usize = 56_000;

const HOW_TO: &str = "## HOW TO USE THIS CONTEXT

- Change the board only with the bruto tools, never by editing its file. They take the id in brackets.
- Take a note with claim_note, do the work, then call answer_note with what you did and the files you changed.
- A changes-requested note was sent back: do what its feedback asks before you start anything new.
- An arrow from A to B means that A comes first, unless it is loose.
- Lines that start with > quote the board's own text.";

const ASK_FOR_MORE: &str = "A larger maxBytes shows more.";

/// The arguments of [`Bruto::get_context`].
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetContext {
    project: Option<String>,
    /// Only these notes. Default: the whole board.
    ids: Option<Vec<String>>,
    /// Also all the notes that they lead to.
    with_connections: Option<bool>,
    #[schemars(range(min = 2000, max = 56000))]
    max_bytes: Option<usize>,
}

/// The notes and ghosts that a caller asked for.
struct Chosen<'a> {
    /// The positions of the notes that were named, and of those that they lead to.
    notes: HashSet<usize>,
    named: HashSet<usize>,
    ghosts: HashSet<&'a str>,
}

/// The text so far, and how large it may get.
struct Context<'a> {
    describer: Describer<'a>,
    chosen: Option<Chosen<'a>>,
    parts: Vec<String>,
    budget: usize,
}

impl Bruto {
    /// The project, its rules and its notes as Markdown.
    pub fn get_context(&self, call: &Call, input: GetContext) -> Result<String> {
        let project = self.project(Some(&*call.caller), input.project.as_deref())?;
        let board = &*self.read_board(&project)?;
        let ids = input.ids.filter(|ids| !ids.is_empty());
        let chosen =
            ids.map(|ids| Chosen::new(board, &ids, input.with_connections == Some(true))).transpose()?;
        let usual = if chosen.is_some() { 3 * USUAL_REPLY } else { USUAL_REPLY };
        let budget = input.max_bytes.unwrap_or(usual).min(MOST_BYTES);
        let largest = budget.max(LARGEST_REPLY);
        let view = self.view(&project, board);
        let describer = Describer { view: &view, longest: budget / 6 };
        let mut context = Context { describer, chosen, parts: Vec::new(), budget };
        context.add_introduction(&project);
        // A long introduction must still leave room for some notes.
        context.budget = budget.max(context.used() + budget / 3).min(largest);
        let shown = context.add_notes();
        context.add_relationships(&shown);
        context.add_ghost_zones();
        context.add_closed_notes();
        let parts: Vec<&str> = context.parts.iter().map(|part| part.trim_end()).collect();
        let reply = bounded_for(largest, parts.join("\n\n"));
        for note in shown {
            self.shown.record_read(&project, note, &reply);
        }
        Ok(reply)
    }
}

/// The board's title on one line.
pub(super) fn title(board: &Board, project: &Project) -> String {
    let title = inline(&board.field("title"));
    if title.is_empty() { inline(&project.default_title()) } else { title }
}

impl<'a> Chosen<'a> {
    fn new(board: &'a Board, ids: &[String], with_connections: bool) -> Result<Self> {
        let (mut named, mut ghosts) = (HashSet::new(), HashSet::new());
        for id in ids {
            match board.find(id)? {
                Target::Note(note) => named.insert(note.position),
                Target::Ghost(_, ghost) => ghosts.insert(&*ghost.id),
            };
        }
        let notes = if with_connections { board.downstream(named.iter().copied()) } else { named.clone() };
        Ok(Self { notes, named, ghosts })
    }
}

impl<'a> Context<'a> {
    fn add_introduction(&mut self, project: &Project) {
        let (board, longest) = (self.describer.view.board, self.describer.longest);
        let quoted = |key, bytes| {
            let text = board.field(key);
            (!text.trim().is_empty()).then(|| quote(&text, bytes, ASK_FOR_MORE))
        };
        self.parts.push(format!("# PROJECT CONTEXT: {}", title(board, project)));
        self.parts.extend(quoted("description", longest));
        self.parts.push(HOW_TO.to_owned());
        let documents: Vec<_> = board.documentation().collect();
        let document = |[name, kind, url]: &[String; 3]| {
            let kind = if matches!(&**kind, "obsidian" | "notion" | "web") { kind } else { "other" };
            format!("- {kind}: {} <{}>", inline(name), inline_up_to(url, 1_000))
        };
        self.add_list("DOCUMENTATION", documents.iter().map(document), longest, ASK_FOR_MORE);
        let global = quoted("aiContext", self.budget / 2);
        self.parts.extend(global.map(|text| format!("## GLOBAL AI CONTEXT\n\n{text}")));
        let rules = Describer { longest: ROOM_FOR_RULES / 3, ..self.describer };
        self.parts.extend(rules.rules(ROOM_FOR_RULES));
    }

    /// Returns the notes that fitted.
    fn add_notes(&mut self) -> Vec<&'a Note> {
        let board = self.describer.view.board;
        let is_wanted = |note: &&Note| match &self.chosen {
            Some(chosen) => chosen.notes.contains(&note.position) && !note.is_rule_in_force(),
            None => !note.is_closed() && !note.is_rule_in_force(),
        };
        let mut notes: Vec<&Note> = board.notes().filter(is_wanted).collect();
        notes.sort_by_key(|note| {
            let is_named = self.chosen.as_ref().is_some_and(|chosen| chosen.named.contains(&note.position));
            (note.status != Some(Status::ChangesRequested), !is_named)
        });
        let described = fitting(notes.iter().map(|note| self.describer.note(note)), self.room() * 4 / 5);
        let left_out = notes.split_off(described.len());
        if !described.is_empty() {
            self.parts.push("## NOTES".to_owned());
        }
        self.parts.extend(described);
        if !left_out.is_empty() {
            self.parts.push(format!(
                "{} did not fit: {}. Read them with get_context and ids, or get_note; list_notes names them all. {ASK_FOR_MORE}",
                count(left_out.len(), "more note"),
                some_of(left_out.iter().map(|note| format!("[{}]", board.short_id(&note.id))), 20)
            ));
        }
        notes
    }

    fn add_relationships(&mut self, shown: &[&Note]) {
        let board = self.describer.view.board;
        let positions: HashSet<usize> = shown.iter().map(|note| note.position).collect();
        let mut arrows = Vec::new();
        for &note in shown {
            let from_elsewhere =
                board.predecessors(note).filter(|other| !positions.contains(&other.position));
            arrows.extend(from_elsewhere.filter(|_| self.chosen.is_none()).map(|other| (other, note)));
            let is_in_scope = |other: &&Note| {
                self.chosen.as_ref().is_none_or(|chosen| chosen.notes.contains(&other.position))
            };
            arrows.extend(board.successors(note).filter(is_in_scope).map(|other| (note, other)));
        }
        let lines = arrows.iter().map(|(from, to)| {
            let loose = if board.waits_for(to, from) { "" } else { " (loose)" };
            format!("- {} → {}{loose}", board.name(from), board.name(to))
        });
        self.add_list("RELATIONSHIPS", lines, self.room() / 2, "get_note shows all of a note's arrows.");
    }

    fn add_ghost_zones(&mut self) {
        let lines: Vec<String> =
            self.describer.view.board.zones.iter().flat_map(|zone| self.zone(zone)).collect();
        self.add_list("GHOST ZONES", lines.into_iter(), self.room() * 3 / 4, ASK_FOR_MORE);
    }

    /// The lines about `zone`; none if it has nothing to do with the chosen notes.
    fn zone(&self, zone: &'a Zone) -> Vec<String> {
        let board = self.describer.view.board;
        let links = links_to_notes(board, zone);
        if let Some(chosen) = &self.chosen
            && !links.iter().any(|(_, _, note)| chosen.notes.contains(&note.position))
            && !zone.ghosts.iter().any(|ghost| chosen.ghosts.contains(&*ghost.id))
        {
            return Vec::new();
        }
        let name = |ghost: &Ghost| board.name_of(&ghost.id, &ghost.title);
        let mut lines = vec![format!("### Project {}: read only here", self.describer.origin(zone))];
        for ghost in &zone.ghosts {
            let environment = ghost.environment.as_deref().map(|name| format!(" · {}", inline(name)));
            let standing = format!(
                "{} · {}{}",
                status_name(ghost.status),
                ghost.kind.name(),
                environment.unwrap_or_default()
            );
            lines.push(format!("- {} — {standing}", name(ghost)));
            if !ghost.description.trim().is_empty() {
                lines.push(format!("  > {}", inline(&ghost.description)));
            }
        }
        let end = |id: &String| board.short_id(id);
        lines.extend(zone.arrows.iter().map(|[from, to]| format!("Arrow: [{}] → [{}]", end(from), end(to))));
        lines.extend(
            links
                .iter()
                .map(|(ghost, how, note)| format!("Link: {} {how} {} here", name(ghost), board.name(note))),
        );
        lines
    }

    fn add_closed_notes(&mut self) {
        let board = self.describer.view.board;
        let closed: Vec<&Note> =
            board.notes().filter(|note| self.chosen.is_none() && note.is_closed()).collect();
        let lines = closed.iter().map(|note| line(self.describer.view, note));
        self.add_list("CLOSED NOTES", lines, self.room(), "list_notes with includeClosed names them all.");
    }

    /// Adds a section of lines, unless it has none. `rest` says how to get those that do not fit.
    fn add_list(
        &mut self,
        heading: &str,
        lines: impl ExactSizeIterator<Item = String>,
        room: usize,
        rest: &str,
    ) {
        let all = lines.len();
        let mut shown = fitting(lines, room);
        let more = all - shown.len();
        if more > 0 {
            shown.push(format!("({} left out. {rest})", count(more, "line")));
        }
        if all > 0 {
            self.parts.push(format!("## {heading}\n\n{}", shown.join("\n")));
        }
    }

    fn used(&self) -> usize {
        self.parts.iter().map(|part| part.len() + 2).sum()
    }

    /// What is left, after a reserve for headings and for saying what was left out.
    fn room(&self) -> usize {
        self.budget.saturating_sub(self.used() + 400)
    }
}

/// How the ghosts of `zone` bear on notes here. Either end may hold the link.
fn links_to_notes<'a>(board: &'a Board, zone: &'a Zone) -> Vec<(&'a Ghost, &'static str, &'a Note)> {
    let wording = |kind: &str, is_from_ghost: bool| match (kind, is_from_ghost) {
        ("blocks", true) | ("blocked-by", false) => "blocks",
        ("blocks", false) | ("blocked-by", true) => "is blocked by",
        _ => "is related to",
    };
    let of_notes = board.notes().flat_map(|note| {
        note.cross_links
            .iter()
            .filter_map(move |link| Some((zone.target_of(link)?, wording(&link.kind, false), note)))
    });
    let of_ghosts = zone.ghosts.iter().flat_map(|ghost| {
        ghost
            .cross_links
            .iter()
            .filter_map(move |link| Some((ghost, wording(&link.kind, true), board.with_id(&link.note_id)?)))
    });
    let mut seen = HashSet::new();
    of_notes
        .chain(of_ghosts)
        .filter(|(ghost, how, note)| seen.insert((&ghost.id, *how, note.position)))
        .collect()
}
