use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Action, Author, Board, Draft, Kind, Layout, Spot, Status, Target};
use crate::Code;
use crate::ports::clock::Clock;

const NOW: &str = "2026-03-01T09:00:00.000Z";

struct Frozen;

impl Clock for Frozen {
    fn now(&self) -> Timestamp {
        NOW.parse().unwrap()
    }

    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }

    fn pause(&self, _: Duration) {}

    fn new_id(&self) -> String {
        "fresh".into()
    }
}

fn board(value: Value) -> Board {
    Board::parse(value.to_string().as_bytes(), None).unwrap()
}

fn changed(board: &Board, change: impl FnOnce(&mut Draft<'_>)) -> Board {
    let author = Author { client: "editor".into(), version: None, agent: None };
    let mut draft = Draft::new(board, &author, &Frozen);
    change(&mut draft);
    draft.finish().unwrap().unwrap()
}

fn value_of(board: &Board) -> Value {
    serde_json::from_str(board.text()).unwrap()
}

fn linked(statuses: &[&str], arrows: impl IntoIterator<Item = (usize, usize)>) -> Board {
    let note = |(index, status)| json!({"id": format!("n{index}"), "status": status});
    let arrow = |(from, to)| json!({"from": format!("n{from}"), "to": format!("n{to}")});
    let notes: Value = statuses.iter().enumerate().map(note).collect();
    board(json!({"notes": notes, "connections": arrows.into_iter().map(arrow).collect::<Value>()}))
}

#[test]
fn other_spellings_are_read() {
    for (note, status, kind) in [
        (json!({"status": " DONE "}), Some(Status::Done), Kind::Task),
        (json!({"status": "Revisión"}), Some(Status::Review), Kind::Task),
        (json!({"status": "issue"}), Some(Status::ChangesRequested), Kind::Task),
        (json!({"status": "error"}), Some(Status::Todo), Kind::Bug),
        (json!({"status": "loop"}), None, Kind::Rule),
        (json!({"status": "done", "kind": "Regla"}), Some(Status::Done), Kind::Rule),
        (json!({"status": "someday", "kind": 3}), None, Kind::Task),
    ] {
        let board = board(json!({"notes": [null, note]}));
        assert_eq!((board.note(0).status, board.note(0).kind), (status, kind), "{}", board.text());
    }
}

#[test]
fn a_later_state_has_its_own_order_ids_and_texts() {
    let state = |y: u32, title: &str, ghost: &str| {
        let notes = json!([{"id": "a", "y": y}, {"id": "b", "y": 5, "title": title}]);
        json!({"notes": notes, "ghosts": [{"notes": [{"id": ghost}]}]}).to_string()
    };
    let first = Board::parse(state(1, "old", "g"), None).unwrap();
    assert_eq!((first.positions(), &*first.note(1).details().title), (&[0, 1][..], "old"));
    let later = |text| Board::parse(text, Some(&first)).unwrap();

    assert_eq!(later(state(900, "old", "g")).positions(), [1, 0]);
    assert_eq!(later(state(1, "new", "g")).note(1).details().title, "new");
    let renamed = later(state(1, "old", "h"));
    assert!(renamed.find("h").is_ok() && renamed.find("g").is_err());
}

#[test]
fn only_a_wrong_shape_at_the_top_breaks_a_board() {
    for (text, line) in [("[]", 1), ("{\n\"notes\": {}}", 2), ("{\n\n\"connections\": null}", 3)] {
        assert_eq!(Board::parse(text.as_bytes(), None).err().unwrap().line, line, "{text}");
    }
    assert_eq!(board(json!({"title": 1, "ghosts": 2, "sync": 3, "environments": 4})).notes().len(), 0);
}

#[test]
fn every_short_id_finds_its_own_note() {
    let ids =
        ["abcdef01", "abcdef02", "abcdef", "ABCDEF", "zzzzzzzz", "ñandú-uno", "ñandú-dos", "a\nb", "1", "12"];
    let ghosts = json!([{"project": "Other", "notes": [{"id": "zzzzzzy1"}]}]);
    let board = board(json!({"notes": ids.map(|id| json!({"id": id})), "ghosts": ghosts}));
    let short = ids.map(|id| board.short_id(id));
    assert_eq!(
        short,
        ["abcdef01", "abcdef02", "abcdef", "ABCDEF", "zzzzzzz", "ñandú-u", "ñandú-d", "a b", "1", "12"]
    );
    for (id, short) in ids.iter().zip(short) {
        assert_eq!(board.find_note(&format!(" [{short}] ")).unwrap().id, *id);
    }
    assert!(matches!(board.find(&board.short_id("zzzzzzy1")), Ok(Target::Ghost(..))));
    assert_eq!(board.find_note("ZZ").unwrap().id, "zzzzzzzz");
    assert!(board.find("abcdef0").err().unwrap().message().contains("[abcdef01] Untitled, [abcdef02]"));
    assert_eq!(board.find("[]").err().unwrap().code(), Code::NotFound);
}

#[test]
fn a_derived_id_outlives_changes_to_its_twin_and_is_stored_by_the_first_write() {
    let before = board(json!({"notes": [{"title": "Same"}, {"title": "Same", "id": 7}]}));
    let ids = |board: &Board| [board.note(0).id.clone(), board.note(1).id.clone()];
    assert_ne!(ids(&before)[0], ids(&before)[1]);
    for position in [0, 1] {
        let after = changed(&before, |draft| draft.set_status(before.note(position), Status::Todo));
        assert_eq!(ids(&after), ids(&before));
        assert_eq!(value_of(&after)["notes"][position]["id"], ids(&before)[position]);
    }
    let connected = changed(&before, |draft| draft.add_arrow(&ids(&before)[0], &ids(&before)[1]));
    assert_eq!(value_of(&connected)["notes"][1]["id"], value_of(&connected)["connections"][0]["to"]);
}

#[test]
fn a_repeated_id_hides_the_later_note_and_keeps_it_in_the_file() {
    let before = board(json!({"notes": [{"id": "a", "title": "First"}, {"id": "a", "title": "Second"}]}));
    assert_eq!(
        (before.find_note("a").unwrap().details().title.as_str(), before.repeated_ids()),
        ("First", 1)
    );
    let after = changed(&before, |draft| draft.set_status(before.note(0), Status::Done));
    assert_eq!(value_of(&after)["notes"][1], json!({"id": "a", "title": "Second"}));
}

#[test]
fn a_move_applies_the_look_counts_the_return_and_keeps_an_old_bug_a_bug() {
    let before = board(json!({
        "statusStyles": {"issue": {"color": "rust"}},
        "notes": [{"id": "a", "status": "bug", "pattern": "dots", "sentBack": 1}],
    }));
    let after = changed(&before, |draft| draft.set_status(before.note(0), Status::ChangesRequested));
    assert_eq!(
        value_of(&after)["notes"][0],
        json!({"id": "a", "status": "changes-requested", "kind": "bug", "pattern": "dots", "colorTheme": "rust", "sentBack": 2})
    );
    let again = changed(&after, |draft| draft.set_status(after.note(0), Status::ChangesRequested));
    assert_eq!(again.note(0).details().sent_back, 2);
}

#[test]
fn sync_stamps_stay_sorted_and_last() {
    let before = board(json!({
        "notes": [{"id": "b"}, {"id": "d"}],
        "sync": {"changed": {"field:title": "old", "note:a": "old", "note:c": "old", "note:d": "old"}},
    }));
    let after = changed(&before, |draft| {
        before.notes().for_each(|note| draft.set_status(note, Status::Todo));
        draft.add_arrow("b", "d");
    });
    let changed = json!({"connection:fresh": NOW, "field:title": "old", "note:a": "old", "note:b": NOW, "note:c": "old", "note:d": NOW});
    assert!(after.text().ends_with(&format!("\"sync\":{{\"changed\":{changed}}}}}")), "{}", after.text());
}

#[test]
fn two_signatures_in_a_row_never_have_the_same_time() {
    let before =
        board(json!({"notes": [{"id": "a", "agent": {"client": "editor", "action": "status", "at": NOW}}]}));
    let after = changed(&before, |draft| draft.sign(before.note(0), Action::Status));
    assert_eq!(value_of(&after)["notes"][0]["agent"]["at"], "2026-03-01T09:00:00.001Z");
}

#[test]
fn an_appended_answer_follows_one_blank_line() {
    for (earlier, expected) in [("One", "One\n\nTwo"), ("One\n", "One\n\nTwo"), ("", "Two")] {
        let before = board(json!({"notes": [{"id": "a", "aiResponse": earlier}]}));
        assert_eq!(
            changed(&before, |draft| draft.edit_text(before.note(0), "aiResponse", Vec::new(), Some("Two")))
                .note(0)
                .details()
                .answer,
            expected
        );
    }
}

#[test]
fn environments_get_ids_from_their_names() {
    let board =
        board(json!({"environments": ["Pré Prod!", {"name": "pre prod", "protected": true}, {"id": "x"}]}));
    assert_eq!(board.environments.find("PRÉ PROD!").unwrap().id, "pre-prod");
    assert!(board.environments.find("pre-prod-2").unwrap().is_protected);
    assert!(board.environments.find("x").is_none() && board.environments.find("dev").is_none());
}

#[test]
fn only_unfinished_work_holds_a_note_up() {
    let holding = ["todo", "in-progress", "blocked", "changes-requested"];
    for status in holding.into_iter().chain(["idea", "review", "done", "wontfix", "loop", ""]) {
        let board = linked(&[status, "todo"], [(0, 1), (1, 1), (9, 1)]);
        assert_eq!(
            board.unfinished_before(board.note(1)).count() == 0,
            !holding.contains(&status),
            "{status}"
        );
    }
}

#[test]
fn cycles_are_found_without_their_tails() {
    let board = linked(&["todo"; 7], [(0, 1), (1, 2), (2, 1), (2, 3), (3, 4), (4, 5), (5, 3), (0, 6)]);
    let positions = |ring: &Vec<&super::Note>| ring.iter().map(|note| note.position).collect::<Vec<_>>();
    assert_eq!(board.cycles().iter().map(positions).collect::<Vec<_>>(), [vec![1, 2], vec![3, 4, 5]]);
    assert!(linked(&["todo", "done"], [(0, 1), (1, 0)]).cycles().is_empty());
    assert!(linked(&["todo"; 4], [(0, 1), (0, 2), (1, 3), (2, 3)]).cycles().is_empty());
}

#[test]
fn a_very_long_ring_needs_no_stack() {
    const LENGTH: usize = 30_000;
    let board = linked(&vec!["todo"; LENGTH], (0..LENGTH).map(|index| (index, (index + 1) % LENGTH)));
    assert_eq!(board.cycles()[0].len(), LENGTH);
    assert_eq!(board.downstream([5]).len(), LENGTH);
    assert!(board.notes().all(|note| board.unfinished_before(note).count() == 1));
}

#[test]
fn a_new_card_clears_wide_cards_and_those_in_its_column() {
    let board = board(
        json!({"notes": [{"id": "a", "x": 0, "y": 0, "width": 500}, {"id": "b", "x": 700.5, "y": 99.5}]}),
    );
    let mut layout = Layout::of(&board);
    let mut place = |after: Option<usize>| {
        let spot = layout.place(after.map(|position| Spot::of(board.note(position))));
        (spot.x, spot.y)
    };
    assert_eq!([place(Some(0)), place(Some(0)), place(None)], [(580.0, 360.0), (580.0, 620.0), (0.0, 880.0)]);
}

#[test]
fn unchanged_notes_are_shared_with_the_earlier_board() {
    let before = linked(&["todo", "todo"], []);
    let after = changed(&before, |draft| draft.set_status(before.note(0), Status::Done));
    assert!(std::ptr::eq(&**before.note(1), &**after.note(1)));
    assert_eq!(after.note(0).status, Some(Status::Done));
}
