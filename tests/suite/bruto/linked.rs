//! Notes that wait for a note of another project.

use brukit_tests::{Sandbox, Server};
use serde_json::json;

use super::{BOARD, id, listed, note, plain, saved, says};

/// A project `shop` whose one note has a link to a note of "API".
fn shop(sandbox: &Sandbox, kind: &str, copy: &str) -> Server {
    let link =
        json!({"kind": kind, "project": "API", "noteId": id("ffffff"), "title": "Far", "status": copy});
    sandbox.write(
        format!("shop/{BOARD}"),
        saved(json!({"notes": [note("aaaaaa", "todo", json!({"crossLinks": [link]}))]})),
    );
    Server::start(sandbox.command("bruto-mcp").current_dir(sandbox.path("shop")))
}

fn is_ready(server: &mut Server) -> bool {
    listed(&server.text("list_notes", json!({"ready": true}))) == ["aaaaaa"]
}

#[test]
fn without_the_other_board_the_copy_decides_and_is_marked() {
    for (kind, copy, ready) in [
        ("blocked-by", "review", false),
        ("blocked-by", "", false),
        ("blocked-by", "done", true),
        ("blocks", "todo", true),
    ] {
        assert_eq!(is_ready(&mut shop(&Sandbox::new(), kind, copy)), ready, "{kind} {copy}");
    }
    let sandbox = Sandbox::new();
    // A board of that name which lacks the note is some other project's.
    sandbox.write(format!("api/{BOARD}"), saved(json!({"notes": [plain("eeeeee", "done")]})));
    let mut server = shop(&sandbox, "blocked-by", "in-progress");
    for (tool, arguments) in [("claim_note", json!({})), ("get_note", json!({"id": "a"}))] {
        says(
            &server.text(tool, arguments),
            &["Far in \"API\" (in-progress in a copy, which may be out of date)"],
        );
    }
}

#[test]
fn the_other_board_is_read_if_it_lies_beside_this_one_or_was_used() {
    for (folder, is_beside) in [("api", true), ("far/away/backend", false)] {
        let sandbox = Sandbox::new();
        let other = saved(json!({"title": "api", "notes": [plain("ffffff", "done")]}));
        sandbox.write(format!("{folder}/{BOARD}"), other);
        let mut server = shop(&sandbox, "blocked-by", "in-progress");
        assert_eq!(is_ready(&mut server), is_beside);
        server.text("list_notes", json!({"project": sandbox.path(folder)}));
        assert!(is_ready(&mut server));

        sandbox.write(
            format!("{folder}/{BOARD}"),
            saved(json!({"title": "api", "notes": [plain("ffffff", "todo")]})),
        );
        says(&server.text("claim_note", json!({})), &["Nothing to claim", "Far in \"API\" (todo)."]);
        sandbox.write(format!("{folder}/{BOARD}"), "{broken");
        says(&server.text("claim_note", json!({})), &["in a copy"]);
    }
}
