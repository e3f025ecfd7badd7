//! The stand-up: a line for each note that changed, grouped by status.
//!
//! Agents' changes come from the log. The user's show in the board's sync stamps, and as a difference from the
//! state in which the log left a note.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use super::reader::{Filter, Reader};
use crate::Result;
use crate::bruto::board::{Note, Status};
use crate::bruto::describe::{marks, status_name};
use crate::bruto::evidence::verdicts;
use crate::bruto::log::{Entry, Field, Trail};
use crate::bruto::view::View;
use crate::bruto::words::{LARGEST_REPLY, USUAL_REPLY, ago, count, fitting, inline, inline_up_to};
use crate::text::time::iso;

const USUAL_PAGE: usize = 100;
/// Without `since`, a stand-up covers this much before the latest change, so Monday's tells of Friday.
const USUAL_SPAN: SignedDuration = SignedDuration::from_hours(24);

/// What needs the user comes first.
const ORDER: [Status; 8] = [
    Status::Blocked,
    Status::Review,
    Status::ChangesRequested,
    Status::InProgress,
    Status::Todo,
    Status::Idea,
    Status::Done,
    Status::Wontfix,
];

/// What happened to one note in the time that is covered.
#[derive(Default)]
struct Activity {
    /// An agent's latest call: when, and in words.
    call: Option<(Timestamp, String)>,
    /// When the app or a server last saved or deleted it.
    saved: Option<Timestamp>,
}

struct Line {
    /// Its group's place in [`ORDER`], or past that.
    rank: usize,
    group: &'static str,
    latest: Option<Timestamp>,
    text: String,
}

pub(super) fn stand_up(
    view: &View<'_>,
    mut filter: Filter<'_>,
    limit: Option<usize>,
    skip: usize,
) -> Result<String> {
    let since = match filter.since {
        Some(since) => since,
        None => latest_change(view)?.checked_sub(USUAL_SPAN).unwrap_or(Timestamp::MIN),
    };
    filter.since = Some(since);
    let activities = activities(view, &filter, since)?;
    let mut lines: Vec<Line> = activities.iter().filter_map(|(id, it)| line(view, id, it, since)).collect();
    lines.sort_by_key(|line| (line.rank, std::cmp::Reverse(line.latest)));

    let heading = format!("# {} changed since {}", count(lines.len(), "note"), iso(since));
    let (most, room) = limit.map_or((USUAL_PAGE, USUAL_REPLY - 1_000), |limit| (limit, LARGEST_REPLY));
    let rest = lines.get(skip..).unwrap_or_default();
    let shown = fitting(rest.iter().take(most).map(|line| line.text.clone()), room).len();
    let mut parts = vec![heading];
    for group in rest[..shown].chunk_by(|one, other| one.rank == other.rank) {
        let all = lines.iter().filter(|line| line.rank == group[0].rank).count();
        let texts: Vec<&str> = group.iter().map(|line| line.text.as_str()).collect();
        parts.push(format!("## {} ({all})\n{}", group[0].group, texts.join("\n")));
    }
    if shown < rest.len() {
        let (more, cursor) = (rest.len() - shown, skip + shown);
        parts.push(format!("{more} more: repeat the call with cursor \"{cursor}\"."));
    }
    Ok(parts.join("\n\n"))
}

fn latest_change(view: &View<'_>) -> Result<Timestamp> {
    let mut latest = view.board.sync_times().map(|(_, at)| at).max();
    let everything = Filter::default();
    if let Some(mut reader) = Reader::open(view.bruto, view.project, &everything, u64::MAX)? {
        while let Some((entry, _)) = reader.previous()? {
            if entry.succeeded() == Some(true) {
                latest = latest.max(Some(entry.at));
                break;
            }
        }
    }
    Ok(latest.map_or(view.now, |latest| latest.min(view.now)))
}

/// By the notes' ids.
fn activities(view: &View<'_>, filter: &Filter<'_>, since: Timestamp) -> Result<BTreeMap<String, Activity>> {
    let mut all: BTreeMap<String, Activity> = BTreeMap::new();
    if let Some(mut reader) = Reader::open(view.bruto, view.project, filter, u64::MAX)? {
        while let Some((entry, _)) = reader.previous()? {
            let Some(verb) = verb(&entry) else { continue };
            for id in entry.note_ids() {
                let said = || (entry.at, format!("{verb} by {} {}", entry.author(), ago(entry.at, view.now)));
                all.entry(id).or_default().call.get_or_insert_with(said);
            }
        }
    }
    for (id, at) in view.board.sync_times().filter(|(_, at)| *at >= since) {
        if filter.by.is_none() || all.contains_key(&id) {
            let saved = &mut all.entry(id).or_default().saved;
            *saved = Some(at).max(*saved);
        }
    }
    all.retain(|id, _| filter.subject.as_ref().is_none_or(|subject| subject.is(id)));
    Ok(all)
}

/// What a call did to its note; `None` if nothing.
fn verb(entry: &Entry) -> Option<&'static str> {
    match entry.tool.as_str() {
        _ if entry.succeeded() != Some(true) || entry.has_flag("unchanged") => None,
        _ if entry.has_flag("late") => Some("added to"),
        _ if entry.is_creation() => Some("created"),
        "claim_note" => Some("claimed"),
        "answer_note" if entry.left().status() == Some(Status::Blocked) => Some("blocked"),
        "answer_note" => Some("answered"),
        "update_note" => Some("edited"),
        "set_status" => Some("moved"),
        "connect_notes" => Some("arrow changed"),
        "set_environment" => Some("deployed"),
        _ => None,
    }
}

/// `None` for a note of which only the card was moved.
fn line(view: &View<'_>, id: &str, activity: &Activity, since: Timestamp) -> Option<Line> {
    let latest = activity.saved.max(activity.call.as_ref().map(|(at, _)| *at));
    let mut parts = Vec::from_iter(activity.call.as_ref().map(|(_, said)| said.clone()));
    let Some(note) = view.board.with_id(id) else {
        parts.push("deleted by the user".to_owned());
        let text = format!("- [{}] — {}", inline(&view.board.short_id(id)), parts.join(" · "));
        return Some(Line { rank: ORDER.len() + 1, group: "deleted", latest, text });
    };
    let trail = view.trail(note);
    parts.extend(by_the_user(note, &trail, activity, since));
    if parts.is_empty() {
        return None;
    }
    parts.extend(marks(view, note));
    parts.extend(verdicts(trail.standing_runs(), 2).map(|verdicts| format!("evidence ({verdicts})")));
    // The agent's words come last, so that they cannot pass for the rest of the line.
    if let Some(answer) = trail.standing_answers().iter().rfind(|answer| !answer.has_flag("late"))
        && answer.at >= since
        && let Some(response) = answer.argument("response").and_then(|response| response.as_str())
    {
        let is_named = activity.call.as_ref().is_some_and(|(at, _)| *at == answer.at);
        let author = if is_named { String::new() } else { format!("{} ", answer.author()) };
        parts.push(format!("{author}says: \"{}\"", inline_up_to(&response, 100)));
    }
    // A title must not pass for what follows it.
    let name = view.board.name(note).replace(['—', '·'], "-");
    Some(Line {
        rank: ORDER.iter().position(|status| note.status == Some(*status)).unwrap_or(ORDER.len()),
        group: status_name(note.status),
        latest,
        text: format!("- {name} — {}", parts.join(" · ")),
    })
}

fn by_the_user(note: &Note, trail: &Trail<'_>, activity: &Activity, since: Timestamp) -> Vec<String> {
    let mut said = Vec::new();
    let is_new = note.details().created_at.is_some_and(|at| at >= since);
    if is_new && note.details().signature.is_none() && activity.call.is_none() {
        return vec!["added by the user".to_owned()];
    }
    // The last line before the time that is covered has the state to compare with.
    let first = trail.entries.partition_point(|entry| entry.at < since).saturating_sub(1);
    let mut fields = Vec::new();
    for edit in trail.edits_since(first).into_iter().filter(|edit| edit.by.is_none()) {
        if edit.field == Field::Status {
            let [from, to] = edit.statuses.map(status_name);
            said = vec![format!("the user moved it from {from} to {to}")];
        } else if !fields.contains(&edit.field.name()) {
            fields.push(edit.field.name());
        }
    }
    if !fields.is_empty() {
        said.push(format!("the user changed its {}", fields.join(", ")));
    }
    // The edit lies between that line and now, and a card that was only dragged has a new sync stamp too.
    if let (Some(last), Some(line)) =
        (said.last_mut(), trail.entries.get(first).filter(|line| line.at < since))
    {
        *last += &format!(" at some time after {}", iso(line.at));
    }
    // A server stamps a note before it logs the call, so a later stamp is the app's.
    let is_known = trail.entries.last().is_some_and(|last| last.has_state());
    let last_call = activity.call.as_ref().map(|(at, _)| *at).max(trail.entries.last().map(|last| last.at));
    if said.is_empty() && !is_known && activity.saved > last_call {
        said.push("changed by the user".to_owned());
    }
    said
}
