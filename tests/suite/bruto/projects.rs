//! Which board a call uses: going up, by argument, and from git worktrees.

use brukit_tests::{Sandbox, Server, sha256};
use serde_json::{Value, json};

use super::{BOARD, LOG, lines_of, open, plain, saved, says};

fn start_in(sandbox: &Sandbox, folder: &str, arguments: &[&str]) -> Server {
    Server::start(sandbox.command("bruto-mcp").current_dir(sandbox.path(folder)).args(arguments))
}

/// A repository `main` with a project in `app`, and a worktree that is one commit ahead.
fn repository(ignored: &str, worktree: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(format!("main/app/{BOARD}"), saved(json!({"notes": [plain("aaaaaa", "todo")]})));
    sandbox.write("main/app/src/a.ts", "old");
    sandbox.write("main/.gitignore", ignored);
    sandbox.git("main", &["init", "-q"]);
    sandbox.git("main", &["add", "."]);
    sandbox.git("main", &["commit", "-qm", "Start"]);
    sandbox.git("main", &["worktree", "add", "-qb", "work", sandbox.path(worktree).to_str().unwrap()]);
    sandbox.write(format!("{worktree}/app/src/a.ts"), "new");
    sandbox.git(worktree, &["commit", "-qam", "Work"]);
    sandbox
}

fn is_answered(sandbox: &Sandbox, checkout: &str) -> bool {
    std::fs::read_to_string(sandbox.path(format!("{checkout}/app/{BOARD}")))
        .is_ok_and(|board| board.contains("review"))
}

#[test]
fn the_nearest_board_is_used_unless_a_project_is_named() {
    let (sandbox, _) = open(json!({"title": "Top"}));
    sandbox.write(format!("other project/{BOARD}"), "{}");
    sandbox.write("deep/down/file", "");
    let mut server = start_in(&sandbox, "deep/down", &[]);
    says(&server.text("list_notes", json!({})), &["# Top"]);
    for project in [json!(sandbox.path("other project")), json!("../../other project/.bruto/workspace.json")]
    {
        says(&server.text("list_notes", json!({"project": project})), &["# OTHER PROJECT"]);
    }
    says(
        &start_in(&sandbox, ".", &["--project", "other project"]).text("list_notes", json!({})),
        &["# OTHER"],
    );
    let mut by_variable =
        Server::start(sandbox.command("bruto-mcp").env("BRUTO_PROJECT", sandbox.path("other project")));
    says(&by_variable.text("list_notes", json!({})), &["# OTHER"]);
    says(
        &server.refused("create_note", json!({"title": "x", "project": sandbox.path("typo")})),
        &["typo does not exist"],
    );
}

#[test]
fn only_a_created_note_starts_a_board() {
    let sandbox = Sandbox::new();
    let mut server = sandbox.bruto();
    says(&server.refused("list_notes", json!({})), &["no Bruto board", "create_note"]);
    says(&server.refused("claim_note", json!({})), &["no Bruto board"]);
    server.refused("create_note", json!({"title": "x", "after": "aaaaaa"}));
    server.refused("create_note", json!({}));
    says(&server.text("create_note", json!({"title": "x", "dryRun": true})), &["--- /dev/null"]);
    assert!(!sandbox.path(".bruto").exists());

    server.text("create_note", json!({"title": "Café"}));
    let text = sandbox.read(BOARD);
    let board: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(text, format!("{board:#}\n"));
    let keys =
        ["version", "title", "description", "aiContext", "documentation", "notes", "connections", "sync"];
    assert_eq!(board.as_object().unwrap().keys().collect::<Vec<_>>(), keys);
    assert_eq!((&board["version"], &board["title"]), (&json!(4), &json!("WORK")));
}

#[test]
fn an_answer_from_a_worktree_lands_on_the_main_board_with_the_worktrees_evidence() {
    for (ignored, worktree, arguments) in [
        ("", "tree", &[][..]),
        (".bruto/", "tree", &[]),
        (".bruto/\n.trees/", "main/.trees/one", &[]),
        ("", "tree", &["--project", "../../../main/app"]),
    ] {
        let sandbox = repository(ignored, worktree);
        let mut server = start_in(&sandbox, &format!("{worktree}/app/src"), arguments);
        let file = sandbox.path(format!("{worktree}/app/src/a.ts"));
        let reply = server.text("answer_note", json!({"id": "a", "response": "Done", "files": [file]}));
        says(&reply, &[sandbox.path(format!("main/app/{BOARD}")).to_str().unwrap()]);
        assert!(is_answered(&sandbox, "main") && !is_answered(&sandbox, worktree));

        let line = &lines_of(&sandbox.read(format!("main/app/{LOG}")))[0];
        assert_eq!(line["commit"], sandbox.git(worktree, &["rev-parse", "HEAD"]));
        assert_eq!(line["files"], json!({"src/a.ts": format!("sha256:{}", sha256("new"))}));
        assert_eq!(sandbox.git(worktree, &["status", "--porcelain"]), "");
    }
}

#[test]
fn a_worktree_keeps_its_own_board_when_asked_or_when_it_has_the_only_one() {
    for way in ["flag", "variable", "only"] {
        let sandbox = repository("", "tree");
        let mut command = sandbox.command("bruto-mcp");
        command.current_dir(sandbox.path("tree/app"));
        match way {
            "flag" => drop(command.arg("--worktree-board")),
            "variable" => drop(command.env("BRUTO_WORKTREE_BOARD", "yes")),
            _ => std::fs::remove_dir_all(sandbox.path("main/app/.bruto")).unwrap(),
        }
        let reply = Server::start(&mut command).text("answer_note", json!({"id": "a", "response": "Done"}));
        says(&reply, &[sandbox.path(format!("tree/app/{BOARD}")).to_str().unwrap()]);
        assert!(is_answered(&sandbox, "tree") && !is_answered(&sandbox, "main"), "{way}");
    }
}

#[test]
fn a_board_started_from_a_worktree_is_in_the_main_checkout() {
    let sandbox = repository(".bruto/", "tree");
    std::fs::remove_dir_all(sandbox.path("main/app/.bruto")).unwrap();
    start_in(&sandbox, "tree/app", &[]).text("create_note", json!({"title": "First"}));
    assert!(
        sandbox.read(format!("main/app/{BOARD}")).contains("First")
            && !sandbox.path("tree/app/.bruto").exists()
    );
}

#[cfg(unix)]
#[test]
fn links_out_of_the_project_are_not_followed() {
    let (sandbox, mut server) =
        open(json!({"notes": [super::note("aaaaaa", "todo", json!({"images": ["link.png"]}))]}));
    std::os::unix::fs::symlink(sandbox.write("../outside.png", b"\x89PNG"), sandbox.path("link.png"))
        .unwrap();
    says(&server.text("get_note", json!({"id": "a", "includeImages": true})), &["not shown", "link"]);
    server.text("answer_note", json!({"id": "a", "response": "Done", "files": ["link.png"]}));
    assert_eq!(super::log(&sandbox)[0]["files"], json!({"link.png": null}));
}
