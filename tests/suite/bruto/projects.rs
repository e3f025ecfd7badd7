//! Which board a call uses: going up, by argument, from the client's folders, and from git worktrees.

use std::path::Path;
use std::process::Command;

use brukit_tests::{Outcome, Sandbox, Server, binary, sha256};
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

/// What `doctor` says about the board.
fn doctor(command: &mut Command) -> String {
    let report: Value =
        serde_json::from_str(&Outcome::of(command.args(["doctor", "--json"])).stdout).unwrap();
    report["checks"][0]["detail"].as_str().unwrap().to_owned()
}

fn doctor_in(sandbox: &Sandbox, folder: &str) -> String {
    doctor(sandbox.command("bruto-mcp").current_dir(sandbox.path(folder)))
}

/// Creates a note from `folder`, which must land on the board of `project`, and returns its line of the log.
#[track_caller]
fn create_from(sandbox: &Sandbox, folder: &str, project: &str) -> Value {
    let reply = start_in(sandbox, folder, &[]).text("create_note", json!({"title": "New"}));
    says(&reply, &[sandbox.path(format!("{project}/{BOARD}")).to_str().unwrap()]);
    lines_of(&sandbox.read(format!("{project}/{LOG}"))).pop().unwrap()
}

/// Makes an empty commit, and returns its id.
fn commit(sandbox: &Sandbox, checkout: &str) -> String {
    sandbox.git(checkout, &["commit", "--allow-empty", "-qm", checkout]);
    sandbox.git(checkout, &["rev-parse", "HEAD"])
}

/// A repository `outer` with the submodule `lib`.
fn superproject() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["lib", "outer"] {
        sandbox.git(".", &["init", "-q", name]);
        commit(&sandbox, name);
    }
    sandbox.git("outer", &["-c", "protocol.file.allow=always", "submodule", "-q", "add", "../lib"]);
    commit(&sandbox, "outer");
    sandbox
}

#[test]
fn a_worktree_of_a_submodule_uses_the_board_that_the_submodule_uses() {
    let sandbox = superproject();
    sandbox.git("outer/lib", &["worktree", "add", "-q", "../../tree"]);
    let head = commit(&sandbox, "tree");
    sandbox.write(format!("outer/{BOARD}"), "{}");
    create_from(&sandbox, "tree", "outer");

    sandbox.write(format!("outer/lib/{BOARD}"), "{}");
    assert_eq!(create_from(&sandbox, "tree", "outer/lib")["commit"], head);
    says(&doctor_in(&sandbox, "tree"), &["the main checkout's board is used"]);
    assert!(doctor_in(&sandbox, "outer/lib").ends_with("It is the nearest board, going up."));
}

#[test]
fn a_submodule_in_a_worktree_uses_the_board_of_the_main_checkout() {
    let sandbox = superproject();
    sandbox.git("outer", &["worktree", "add", "-q", "../tree"]);
    sandbox.git("tree", &["-c", "protocol.file.allow=always", "submodule", "-q", "update", "--init"]);
    let head = commit(&sandbox, "tree");
    sandbox.write(format!("outer/{BOARD}"), "{}");
    assert_eq!(create_from(&sandbox, "tree/lib", "outer")["commit"], head);
}

#[test]
fn a_worktree_of_a_bare_repository_keeps_its_own_board_and_doctor_says_so() {
    let sandbox = repository("", "unused");
    sandbox.git(".", &["clone", "-q", "--bare", "main", "bare.git"]);
    sandbox.git("bare.git", &["worktree", "add", "-q", "../tree"]);
    let head = commit(&sandbox, "tree");
    assert_eq!(create_from(&sandbox, "tree/app", "tree/app")["commit"], head);
    says(
        &doctor_in(&sandbox, "tree/app"),
        &["no main checkout (its repository is bare)", "keeps its own board"],
    );

    // A board above the worktrees is shared by them.
    sandbox.write(BOARD, "{}");
    assert!(doctor_in(&sandbox, "tree").ends_with("no main checkout (its repository is bare)."));
}

#[test]
fn a_reftable_repository_has_one_board_and_its_commits_are_logged() {
    let sandbox = Sandbox::new();
    sandbox.git(".", &["init", "-q", "--ref-format=reftable", "main"]);
    says(&doctor_in(&sandbox, "main"), &["No commit is logged: the branch has no commit yet."]);
    let first = commit(&sandbox, "main");
    sandbox.git("main", &["worktree", "add", "-q", "../tree"]);
    let second = commit(&sandbox, "tree");
    assert_eq!(create_from(&sandbox, "tree", "main")["commit"], second);
    assert_eq!(create_from(&sandbox, "main", "main")["commit"], first);
    assert!(doctor_in(&sandbox, "tree").ends_with("the main checkout's board is used."));
}

fn in_home(sandbox: &Sandbox) -> Command {
    let mut command = sandbox.command("bruto-mcp");
    command.current_dir(sandbox.home());
    command
}

/// Starts a server for a client that has roots.
fn with_roots(command: &mut Command) -> Server {
    let mut server = Server::spawn(command);
    let (client, capabilities) =
        (json!({"name": "test", "version": "1"}), json!({"roots": {"listChanged": true}}));
    let greeting =
        json!({"protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": client});
    server.request("initialize", greeting);
    server.notify("notifications/initialized", json!({}));
    server
}

/// The id of the server's next question about roots.
fn question(server: &mut Server) -> Value {
    server.wait_for(|message| message["method"] == "roots/list").unwrap()["id"].take()
}

fn tell_roots(server: &mut Server, question: &Value, folders: &[impl AsRef<Path>]) {
    let root = |folder: &Path| {
        let path = folder.to_str().unwrap().replace('\\', "/").replace(' ', "%20");
        json!({"uri": format!("file:///{}", path.trim_start_matches('/'))})
    };
    let roots: Vec<_> = folders.iter().map(|folder| root(folder.as_ref())).collect();
    server.send_line(json!({"jsonrpc": "2.0", "id": question, "result": {"roots": roots}}).to_string());
}

/// Announces new roots, and returns the reply to a `create_note` that asks for them.
fn create_with_roots(server: &mut Server, folders: &[impl AsRef<Path>]) -> String {
    server.notify("notifications/roots/list_changed", json!({}));
    let call = server.begin("create_note", json!({"title": "New"}));
    let question = question(server);
    tell_roots(server, &question, folders);
    server.answer(call).text
}

#[track_caller]
fn assert_asked_nothing(server: &mut Server) {
    server.request("ping", json!({}));
    assert_eq!(server.backlog, [] as [Value; 0]);
}

#[test]
fn no_board_starts_in_the_home_folder_unless_it_is_named() {
    for way in ["argument", "setting"] {
        let sandbox = Sandbox::new();
        let mut server = Server::start(in_home(&sandbox).env("CLAUDE_PROJECT_DIR", sandbox.home()));
        for (tool, arguments) in [
            ("create_note", json!({"title": "x"})),
            ("create_note", json!({"title": "x", "dryRun": true})),
            ("create_notes", json!({"notes": [{"key": "a", "title": "x"}]})),
        ] {
            says(&server.refused(tool, arguments), &["No board was started", "as project"]);
        }
        says(&server.refused("list_notes", json!({})), &["no Bruto board", "create_note with project"]);
        says(&doctor(&mut in_home(&sandbox)), &["none starts in", "unless it is named"]);
        assert_asked_nothing(&mut server);
        assert!(!sandbox.home().join(".bruto").exists());

        match way {
            "argument" => server.text("create_note", json!({"title": "x", "project": sandbox.home()})),
            _ => Server::start(in_home(&sandbox).args(["--project", "."]))
                .text("create_note", json!({"title": "x"})),
        };
        says(&server.text("create_note", json!({"title": "y"})), &[sandbox.home().to_str().unwrap()]);
    }
}

#[test]
fn no_board_starts_at_the_top_of_the_filesystem() {
    let sandbox = Sandbox::new();
    let mut server =
        Server::start(sandbox.command("bruto-mcp").current_dir(sandbox.top().ancestors().last().unwrap()));
    // A dry run, so that a failure writes nothing outside the sandbox.
    says(&server.refused("create_note", json!({"title": "x", "dryRun": true})), &["No board was started"]);
}

#[cfg(unix)]
#[test]
fn a_home_folder_behind_a_link_is_recognised() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(sandbox.home(), sandbox.path("link")).unwrap();
    let mut server = Server::start(in_home(&sandbox).env("HOME", sandbox.path("link")));
    says(&server.refused("create_note", json!({"title": "x"})), &["No board was started"]);
}

#[test]
fn the_clients_project_comes_after_the_working_folder_and_before_its_roots() {
    let sandbox = Sandbox::new();
    sandbox.write("shop/file", "");
    sandbox.write(format!("other/{BOARD}"), "{}");
    let command = |folder: &Path| {
        let mut command = sandbox.command("bruto-mcp");
        command.current_dir(folder).env("CLAUDE_PROJECT_DIR", sandbox.path("shop"));
        command
    };
    let board = sandbox.path(format!("shop/{BOARD}"));
    says(
        &doctor(&mut command(&sandbox.home())),
        &["would start", board.to_str().unwrap(), "CLAUDE_PROJECT_DIR"],
    );
    let mut server = with_roots(&mut command(&sandbox.home()));
    says(&create_with_roots(&mut server, &[sandbox.path(".")]), &[board.to_str().unwrap()]);

    for (mut command, arguments, title) in [
        (command(&sandbox.home()), &[][..], "# SHOP"),
        (command(&sandbox.path("other")), &[], "# OTHER"),
        (command(&sandbox.path(".")), &["--project", "other"], "# OTHER"),
    ] {
        let mut server = with_roots(command.args(arguments));
        says(&server.text("list_notes", json!({})), &[title]);
        assert_asked_nothing(&mut server);
    }
}

#[test]
fn the_clients_roots_are_asked_for_once_and_again_when_they_change() {
    let sandbox = Sandbox::new();
    let [empty, shop, new] = ["empty", "my shop", "new"].map(|name| sandbox.path(name));
    sandbox.write("empty/file", "");
    sandbox.write("new/src/file", "");
    sandbox.write(format!("my shop/{BOARD}"), "{}");
    let mut server = with_roots(in_home(&sandbox).env("CLAUDE_PROJECT_DIR", sandbox.path("gone")));
    says(&create_with_roots(&mut server, &[&empty, &shop]), &["Created", shop.to_str().unwrap()]);
    says(&server.text("list_notes", json!({})), &["# MY SHOP"]);
    assert_asked_nothing(&mut server);

    says(&create_with_roots(&mut server, &[sandbox.home()]), &["No board was started"]);
    let mut inside = with_roots(sandbox.command("bruto-mcp").current_dir(new.join("src")));
    says(
        &create_with_roots(&mut inside, &[&empty, &new]),
        &[sandbox.path(format!("new/{BOARD}")).to_str().unwrap()],
    );
    let roots = [sandbox.path("gone"), sandbox.home(), empty.clone()];
    says(&create_with_roots(&mut server, &roots), &["Created", empty.to_str().unwrap()]);
    assert!(!sandbox.home().join(".bruto").exists());
}

#[test]
fn a_silent_client_is_asked_once_and_its_late_answer_counts() {
    let (sandbox, _) = open(json!({"title": "Shop"}));
    let mut server = with_roots(&mut in_home(&sandbox));
    let call = server.begin("list_notes", json!({}));
    let question = question(&mut server);
    says(&server.answer(call).text, &["no Bruto board"]);
    server.refused("list_notes", json!({}));
    assert_asked_nothing(&mut server);

    tell_roots(&mut server, &question, &[sandbox.path(".")]);
    assert_asked_nothing(&mut server);
    says(&server.text("list_notes", json!({})), &["# Shop"]);
}

#[test]
fn a_client_that_fails_to_list_its_roots_has_none() {
    let sandbox = Sandbox::new();
    for (member, value) in
        [("error", json!({"code": -32601, "message": "No"})), ("result", json!({"roots": 7}))]
    {
        let mut server = with_roots(&mut in_home(&sandbox));
        let call = server.begin("list_notes", json!({}));
        let question = question(&mut server);
        server.send_line(json!({"jsonrpc": "2.0", "id": question, member: value}).to_string());
        says(&server.answer(call).text, &["no Bruto board"]);
    }
}

#[test]
fn the_official_clients_give_their_roots_in_the_revisions_that_have_them() {
    let sandbox = Sandbox::new();
    sandbox.write(format!("café #1/{BOARD}"), saved(json!({"title": "Shop"})));
    let calls = json!([{"name": "list_notes", "arguments": {}}]);
    let input = json!({"command": binary("bruto-mcp"), "args": [], "calls": calls, "roots": [sandbox.path("café #1")]});
    let seen = sandbox.node("clients.js", &input);
    for (client, expected) in
        [("sdk-1", "# Shop"), ("client-2", "# Shop"), ("client-2-modern", "no Bruto board")]
    {
        says(seen[client]["results"][0]["content"][0]["text"].as_str().unwrap(), &[expected]);
    }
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
