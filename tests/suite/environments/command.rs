//! `bruno-mcp secret`.

use std::io::{Read, Write};
use std::process::Stdio;

use brukit_tests::{Keyring, Outcome, binary};
use serde_json::json;

use super::{Library, VALUE, assert_mentions, with_keychain};

#[test]
fn secrets_are_set_listed_and_deleted_from_a_shell() {
    with_keychain(|library, keyring| {
        let set = ["set", "-e", "dev", "key"];
        let run = |arguments: &[&str]| Outcome::of(&mut library.shell(arguments));
        assert_mentions(run(&set).failure(), "empty");
        assert!(!run(&["set", "-e", "dev", "key", VALUE]).failure().contains(VALUE));
        let joined =
            Outcome::with_input(&mut library.shell(&["set", "-e", "dev", &format!("key={VALUE}")]), "x");
        assert!(!joined.failure().contains(VALUE));
        assert_mentions(run(&["set", "-e", "dve", "key"]).failure(), "\"dev\"");
        assert_mentions(Outcome::with_input(&mut library.shell(&set), b"caf\xe9").failure(), "UTF-8");

        let stored = Outcome::with_input(&mut library.shell(&set), format!("\u{feff}{VALUE}\r\n"));
        assert!(!format!("{stored:?}").contains(VALUE));
        assert_eq!((stored.code, keyring.values()), (Some(0), vec![VALUE.to_owned()]));
        assert_eq!(run(&["list"]).success(), "dev\tkey\tpresent\n");
        run(&["delete", "-e", "dev", "key", "--value-only"]).success();
        assert_eq!(
            run(&["list", "--json"]).json(),
            json!([{"environment": "dev", "name": "key", "present": false}])
        );

        Outcome::with_input(&mut library.shell(&set), VALUE).success();
        run(&["delete", "-e", "dev", "key"]).success();
        assert!(keyring.values().is_empty() && !library.text("dev").contains("key"));
        assert_mentions(run(&["delete", "-e", "dev", "key"]).failure(), "No value");

        Outcome::with_input(&mut library.shell(&set), VALUE).success();
        std::fs::remove_file(library.sandbox.path(library.file("dev"))).unwrap();
        run(&["delete", "-e", "dev", "key"]).success();
        assert!(keyring.values().is_empty());
        assert_mentions(
            library.sandbox.read(library.sandbox.state().join("bruno-audit.jsonl")),
            "secret set",
        );
    });
}

/// Runs the command at the end of the first warning about `environment`, as a user would paste it.
fn follow_hint(library: &mut Library, environment: &str) {
    let read = library.ok("get_environment", json!({"environment": environment}));
    let (_, command) = read["warnings"][0].as_str().unwrap().split_once("run: ").unwrap();
    let path =
        format!("{}:{}", binary("bruno-mcp").parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = library.sandbox.program("sh");
    shell.env("PATH", path).envs(library.bus.clone()).args(["-c", command]);
    Outcome::with_input(&mut shell, VALUE).success();
    assert_eq!(library.present(environment, "-key"), true);
}

#[test]
fn the_hint_for_a_missing_secret_runs_as_it_stands() {
    with_keychain(|library, _| {
        library.folder = "it's $HOME `x`; bücher";
        library.sandbox.collection(library.folder, library.format);
        let (bru, yml) = ("vars:secret [\n  -key\n]\n", "variables:\n  - {name: -key, secret: true}\n");
        library.write("-a & b", bru, yml);
        follow_hint(library, "-a & b");
        library.go_global();
        library.write("global", bru, yml);
        follow_hint(library, "global");
    });
}

#[test]
fn values_are_brought_along_after_a_rename_from_outside() {
    with_keychain(|library, keyring| {
        library.set_secret("dev", "key");
        std::fs::rename(library.root(), library.sandbox.path("archive")).unwrap();
        library.folder = "archive";
        assert_eq!(library.present("dev", "key"), false);
        Outcome::of(&mut library.shell(&["move", "--from", "../elsewhere"])).failure();
        assert_mentions(Outcome::of(&mut library.shell(&["move", "--from", "../library/"])).success(), "key");
        assert_eq!((library.present("dev", "key"), keyring.values().len()), (json!(true), 1));

        let [old, new] = ["dev", "test"].map(|name| library.sandbox.path(library.file(name)));
        std::fs::rename(old, new).unwrap();
        Outcome::of(&mut library.shell(&["move", "--from-environment", "dev", "-e", "test"])).success();
        assert_eq!((library.present("test", "key"), keyring.values().len()), (json!(true), 1));

        // The original of a copy keeps its value, and a value that is there is not replaced.
        library.sandbox.copy(&library.root(), "copy");
        library.folder = "copy";
        Outcome::of(&mut library.shell(&["move", "--from", "../archive"])).success();
        assert_eq!(keyring.values(), [VALUE, VALUE]);
        library.ok("set_secret", json!({"environment": "test", "name": "key", "value": "of-copy"}));
        Outcome::of(&mut library.shell(&["move", "--from", "../archive"])).failure();
        assert_eq!(keyring.values(), [VALUE, "of-copy"]);
    });
}

#[test]
fn a_terminal_does_not_show_what_is_typed() {
    let keyring = Keyring::start();
    let mut library = Library::new("yml", Some(&keyring));
    // `script` gives the command a terminal. The second process speaks once that has stopped echoing.
    let command = "(until stty -a </dev/tty | grep -q ' -echo '; do sleep 0.05; done; echo @) & \"$BINARY\" secret set -e dev key";
    let mut script = library.sandbox.program("script");
    script.args(["-qec", command, "/dev/null"]).env("BINARY", binary("bruno-mcp")).envs(library.bus.clone());
    let mut child =
        script.current_dir(library.root()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut keys, mut screen) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut byte = [0];
    while byte != *b"@" {
        screen.read_exact(&mut byte).unwrap();
    }
    writeln!(keys, "{VALUE}").unwrap();
    let shown = std::io::read_to_string(screen).unwrap();
    assert!(child.wait().unwrap().success() && !shown.contains(VALUE), "{shown}");
    assert_eq!(keyring.values(), [VALUE]);
    library.assert_no_trace();
}
