//! What only Windows does. `scripts/test-windows` runs these under Wine, the ignored ones too.

use std::os::windows::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::time::Duration;

use brukit_core::Location;
use brukit_tests::{Api, Outcome, Sandbox, Server, bru, sha256, tree};
use serde_json::{Value, json};

const FILE_SHARE_READ: u32 = 1;

/// A collection with `Users/List.bru` and `Users/Make.bru`, which send the variable `key` to `url`.
fn shop(url: &str) -> (Sandbox, PathBuf) {
    let sandbox = Sandbox::new();
    for (seq, name) in [(1, "List"), (2, "Make")] {
        let meta = format!("meta {{\n  name: {name}\n  type: http\n  seq: {seq}\n}}\n");
        let request = format!("get {{\n  url: {url}\n}}\n\nheaders {{\n  x-key: {{{{key}}}}\n}}\n");
        sandbox.write(format!("shop/Users/{name}.bru"), format!("{meta}\n{request}"));
    }
    let root = sandbox.collection("shop", "bru");
    (sandbox, root)
}

/// The arguments for a change to `Users/Make.bru`, with `more` on top.
fn on_make(sandbox: &Sandbox, more: Value) -> Value {
    let revision = sha256(sandbox.read("shop/Users/Make.bru"));
    let mut arguments = json!({"collectionRoot": sandbox.path("shop"), "relativePath": "Users/Make.bru", "expectedRevision": revision});
    arguments.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    arguments
}

#[test]
fn a_write_waits_for_the_lock_of_another_process() {
    let (sandbox, root) = shop("http://shop.test");
    let mut server = sandbox.bruno();
    let lock = brukit_adapters::ports().storage.lock(&Location::trusted(root.as_path())).unwrap();
    let call =
        server.begin("update_request", on_make(&sandbox, json!({"patch": {"request": {"method": "POST"}}})));
    std::thread::sleep(Duration::from_secs(1));
    assert!(sandbox.read("shop/Users/Make.bru").contains("get {"));
    drop(lock);
    assert!(!server.answer(call).is_error && sandbox.read("shop/Users/Make.bru").contains("post {"));
}

#[test]
fn a_reader_is_waited_for_and_a_program_that_keeps_a_file_open_is_named_as_the_cause() {
    let (sandbox, root) = shop("http://shop.test");
    let mut server = sandbox.bruno();
    let path = sandbox.path("shop/Users/Make.bru");
    let reader = std::fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(path).unwrap();
    let (before, arguments) = (tree(&root), on_make(&sandbox, json!({"name": "Add"})));
    let error = server.fails("BUSY", "move_request", arguments.clone());
    assert!(error["hint"].as_str().unwrap().contains("closed"), "{error}");
    assert_eq!(tree(&root), before);

    let call = server.begin("move_request", arguments);
    std::thread::sleep(Duration::from_millis(500));
    drop(reader);
    assert!(!server.answer(call).is_error && sandbox.path("shop/Users/Add.bru").exists());
}

#[test]
fn a_path_is_taken_as_the_disk_spells_it_and_names_no_drive_or_stream() {
    let (sandbox, root) = shop("http://shop.test");
    let mut server = sandbox.bruno();
    let mut arguments = on_make(&sandbox, json!({"relativePath": "users\\make.bru", "position": 1}));
    arguments["collectionRoot"] = root.to_str().unwrap().to_uppercase().into();
    assert_eq!(server.ok("move_request", arguments)["relativePath"], "Users/Make.bru");
    assert!(sandbox.read("shop/Users/List.bru").contains("seq: 2"));

    for (path, code) in [
        ("Users/d:List.bru", "PATH_NOT_ALLOWED"),
        ("Users/List.bru:s", "PATH_NOT_ALLOWED"),
        ("a?.bru", "NOT_FOUND"),
    ] {
        server.fails(code, "get_request", json!({"collectionRoot": root, "relativePath": path}));
    }
    let verbatim = format!(r"\\?\{}", root.display());
    assert_eq!(server.ok("list_items", json!({"collectionRoot": verbatim}))["total"], 3);
}

#[test]
fn a_bru_from_npm_is_found_without_pathext() {
    let api = Api::echo();
    let (sandbox, root) = shop(&api.url());
    let shim = format!("@ECHO off\r\nSETLOCAL\r\n\"node\"  \"{}\" %*\r\n", bru("4.3.0").display());
    let folder = sandbox.write("npm/bru.cmd", shim).with_file_name("");
    let path = std::env::join_paths(
        [folder].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
    );
    let mut command = sandbox.bruno_command();
    let mut server =
        Server::start(command.env_remove("BRUNO_CLI_PATH").env_remove("PATHEXT").env("PATH", path.unwrap()));
    let run = server.ok("run_collection", json!({"collectionRoot": root, "runtimeOverrides": {"key": "k"}}));
    assert_eq!((&run["status"], api.take().len()), (&json!("passed"), 2), "{run}");
}

#[test]
#[ignore = "it would use the account's own Credential Manager"]
fn a_secret_goes_from_the_credential_manager_into_a_run_and_into_no_reply() {
    let api = Api::echo();
    let (sandbox, root) = shop(&api.url());
    sandbox.write("shop/environments/dev.bru", "vars:secret [\n  key\n]\n");
    let secret = |action: &str, input: &str| {
        let mut command = sandbox.bruno_command();
        command.args(["secret", action, "--collection", "shop", "--environment", "dev", "key"]);
        Outcome::with_input(&mut command, input)
    };
    assert!(secret("set", &"x".repeat(3_000)).failure().contains("too long"));
    secret("set", "hidden-value").success();

    let mut server = sandbox.bruno();
    let arguments = json!({"collectionRoot": root, "environment": "dev", "relativePath": "Users/List.bru"});
    let run = server.ok("run_request", arguments);
    assert_eq!(api.take()[0].header("x-key"), Some("hidden-value"));
    assert!(run["status"] == "passed" && !run.to_string().contains("hidden-value"), "{run}");

    let mut is_present = || {
        let environment = server.ok("get_environment", json!({"collectionRoot": root, "environment": "dev"}));
        environment.to_string().contains(r#""present":true"#)
    };
    assert!(is_present());
    // A declared secret would be backed up to the trash first.
    sandbox.write("shop/environments/dev.bru", "");
    secret("delete", "").success();
    sandbox.write("shop/environments/dev.bru", "vars:secret [\n  key\n]\n");
    assert!(!is_present());
}

#[test]
#[ignore = "it is for Wine, whose shell cannot recycle"]
fn without_a_recycle_bin_nothing_is_deleted() {
    let (sandbox, root) = shop("http://shop.test");
    let (before, arguments) = (tree(&root), on_make(&sandbox, json!({"confirm": true})));
    // The shell starts Wine's desktop, which would inherit a pipe and never close it.
    let output = std::fs::File::create(sandbox.path("output")).unwrap();
    let mut command = sandbox.bruno_command();
    command.args(["call", "delete_request", &arguments.to_string()]);
    command.stdout(output.try_clone().unwrap()).stderr(output).status().unwrap();
    assert!(sandbox.read("output").contains("TRASH_UNAVAILABLE"), "{}", sandbox.read("output"));
    assert_eq!(tree(&root), before);
}
