//! `list_notes` and `search_notes`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::board::{Board, Environment, Kind, Note, Status, Zone};
use super::describe::{environment_of, line, obstacles};
use super::files::{overlap, tidy};
use super::words::{LARGEST_REPLY, USUAL_REPLY, bounded, count, fitting, inline, quote, some_of};
use super::{Bruto, context};
use crate::{Call, Result};

const USUAL_PAGE: usize = 100;

/// The arguments of [`Bruto::list_notes`].
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListNotes {
    /// The project's folder, in every tool. Default: where the server started.
    project: Option<String>,
    #[serde(flatten)]
    selection: Selection,
    include_closed: Option<bool>,
    /// true: what claim_note hands out. false: what waits for other notes.
    ready: Option<bool>,
    /// Only notes about this file or folder.
    file: Option<String>,
}

/// The arguments of [`Bruto::search_notes`].
#[derive(Deserialize, JsonSchema)]
pub struct SearchNotes {
    project: Option<String>,
    query: Option<String>,
    #[serde(flatten)]
    selection: Selection,
}

// The filters and the page that both tools take.
#[derive(Deserialize, JsonSchema)]
struct Selection {
    #[schemars(schema_with = "statuses_and_old_kinds", default)]
    status: Option<Vec<String>>,
    #[schemars(with = "Option<Vec<Kind>>")]
    kind: Option<Vec<String>>,
    environment: Option<Vec<String>>,
    #[schemars(range(min = 1, max = 1000))]
    limit: Option<usize>,
    cursor: Option<String>,
}

fn statuses_and_old_kinds(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let words = [&Status::ALL.map(Status::name)[..], &["bug", "loop"]].concat();
    schemars::json_schema!({"type": "array", "items": {"type": "string", "enum": words}})
}

/// A [`Selection`]'s filters, checked against a board. An empty one lets every note pass.
struct Filter<'a> {
    board: &'a Board,
    statuses: Vec<Status>,
    /// Kinds that were asked for as statuses, as before version 4.
    old_kinds: Vec<Kind>,
    kinds: Vec<Kind>,
    environments: Vec<&'a Environment>,
}

impl Bruto {
    /// The open notes, or those asked for, a line each.
    pub fn list_notes(&self, call: &Call, input: ListNotes) -> Result<String> {
        let project = self.project(Some(&*call.caller), input.project.as_deref())?;
        let board = &*self.read_board(&project)?;
        let view = &self.view(&project, board);
        let filter = Filter::new(board, &input.selection)?;
        let file = input.file.map(|file| self.board_path(&project, &file));
        let is_named = |note: &Note| note.status.is_some_and(|status| filter.statuses.contains(&status));
        let is_left_out =
            |note: &Note| note.is_closed() && !is_named(note) && input.include_closed != Some(true);
        let matches = |note: &Note| {
            filter.passes(note)
                && file.as_ref().is_none_or(|file| note.all_files().any(|path| overlap(&tidy(path), file)))
                && match input.ready {
                    None => true,
                    Some(true) => {
                        view.is_on_offer(note)
                            || (is_named(note) && note.is_open_to_agents() && view.is_ready(note))
                    }
                    Some(false) => !view.is_on_offer(note) && !view.is_ready(note),
                }
        };
        let is_wanted = |note: &Note| !is_left_out(note) && matches(note);
        let describe = |note: &Note| {
            if input.ready == Some(false)
                && let Some(obstacles) = obstacles(view, note)
            {
                return format!("{} · waits for {obstacles}", line(view, note));
            }
            line(view, note)
        };

        let mut parts = vec![format!("# {}", context::title(board, &project))];
        let description = board.field("description");
        if !description.trim().is_empty() {
            parts.push(quote(&description, 500, "get_context has the rest."));
        }
        parts.push(input.selection.page(board, |position| is_wanted(board.note(position)), describe)?);
        if !board.notes().any(is_wanted) && board.notes().any(matches) {
            parts.push("Closed notes do: pass includeClosed to see them.".to_owned());
        }
        parts.extend(ghost_zones(board));
        if board.repeated_ids() > 0 {
            parts.push(format!(
                "Hidden, as in Bruto: {} with the id of an earlier one.",
                count(board.repeated_ids(), "note")
            ));
        }
        Ok(bounded(parts.join("\n\n")))
    }

    /// The notes, closed ones too, in which every word of the query occurs.
    pub fn search_notes(&self, call: &Call, input: SearchNotes) -> Result<String> {
        let project = self.project(Some(&*call.caller), input.project.as_deref())?;
        let board = &*self.read_board(&project)?;
        let view = &self.view(&project, board);
        let filter = Filter::new(board, &input.selection)?;
        let query = input.query.unwrap_or_default();
        let has_words = board.has_words(query.split_whitespace());
        let is_wanted = |position: usize| has_words[position] && filter.passes(board.note(position));
        input.selection.page(board, is_wanted, |note| line(view, note)).map(bounded)
    }
}

impl Selection {
    /// A cursor is the id of the last note shown, so that it stays right while others claim notes.
    fn page(
        &self,
        board: &Board,
        is_wanted: impl Fn(usize) -> bool,
        describe: impl Fn(&Note) -> String,
    ) -> Result<String> {
        let mut positions = board.positions().iter().copied();
        if let Some(cursor) = self.cursor.as_deref().filter(|cursor| !cursor.trim().is_empty()) {
            let last = board.find_note(cursor).map_err(|error| {
                error.within("The cursor does not fit this board").with_hint("Start again without a cursor.")
            })?;
            positions.find(|&position| position == last.position);
        }
        let found: Vec<&Note> =
            positions.filter(|&position| is_wanted(position)).map(|position| board.note(position)).collect();
        let (most, room) =
            self.limit.map_or((USUAL_PAGE, USUAL_REPLY - 1_000), |limit| (limit, LARGEST_REPLY));
        let lines = fitting(found.iter().take(most.max(1)).map(|note| describe(note)), room);
        let (shown, rest) = found.split_at(lines.len());
        Ok(match (shown.last(), rest.len()) {
            (None, _) => "No notes match.".to_owned(),
            (Some(_), 0) => lines.join("\n"),
            (Some(last), more) => {
                let cursor = serde_json::Value::from(&*last.id);
                format!("{}\n\n{more} more: repeat the call with cursor {cursor}.", lines.join("\n"))
            }
        })
    }
}

impl<'a> Filter<'a> {
    fn new(board: &'a Board, selection: &Selection) -> Result<Self> {
        let words = |list| Option::iter(list).flatten().map(String::as_str);
        let statuses = words(&selection.status).filter(|word| Kind::marked_by(word).is_none());
        Ok(Self {
            board,
            statuses: statuses.map(Status::from_argument).collect::<Result<_>>()?,
            old_kinds: words(&selection.status).filter_map(Kind::marked_by).collect(),
            kinds: words(&selection.kind).map(Kind::from_argument).collect::<Result<_>>()?,
            environments: words(&selection.environment)
                .map(|name| board.environments.require(name))
                .collect::<Result<_>>()?,
        })
    }

    fn passes(&self, note: &Note) -> bool {
        let has_status = (self.statuses.is_empty() && self.old_kinds.is_empty())
            || note.status.is_some_and(|status| self.statuses.contains(&status))
            || self.old_kinds.contains(&note.kind);
        has_status
            && (self.kinds.is_empty() || self.kinds.contains(&note.kind))
            && (self.environments.is_empty()
                || environment_of(self.board, note).is_some_and(|found| self.environments.contains(&found)))
    }
}

fn ghost_zones(board: &Board) -> Option<String> {
    let mut projects: Vec<(&Zone, usize)> = Vec::new();
    for zone in &board.zones {
        match projects.iter_mut().find(|(known, _)| known.is_of_same_project(zone)) {
            Some((_, ghosts)) => *ghosts += zone.ghosts.len(),
            None => projects.push((zone, zone.ghosts.len())),
        }
    }
    let names = projects
        .iter()
        .map(|(zone, ghosts)| format!("\"{}\" ({})", inline(&zone.project), count(*ghosts, "note")));
    (!projects.is_empty()).then(|| {
        format!(
            "Ghost zones, read only, copied from other projects: {}. get_context describes them.",
            some_of(names, 10)
        )
    })
}
