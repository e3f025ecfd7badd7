//! Nothing is sent unless the guards are in place, whatever wraps `bru` and whichever release it is.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use brukit_tests::{Outcome, bru, repository};
use serde_json::json;

use super::finding::scratch::executable;
use super::{PAIRS, Shop, assert_mentions};

const UNGUARDED: &str = "BRUNO_MCP_ALLOW_UNGUARDED_CLI";

fn script(path: PathBuf, body: &str) -> PathBuf {
    executable(path, &format!("#!/bin/sh\n{body}\n"))
}

/// A copy of the shop's CLI that calls itself 4.99.0, with `edits` of the form `[file, old, new]`.
fn later_release(shop: &Shop, edits: &[[&str; 3]]) -> PathBuf {
    let package = bru(shop.version).ancestors().nth(2).unwrap().to_owned();
    let copy = shop.sandbox.home().join("cli");
    std::fs::create_dir(&copy).unwrap();
    let parts = ["bin", "src", "package.json"].map(|name| package.join(name));
    Outcome::of(shop.sandbox.program("cp").arg("-R").args(parts).arg(&copy)).success();
    symlink(package.join("node_modules"), copy.join("node_modules")).unwrap();
    symlink(repository().join("node_modules"), shop.sandbox.home().join("node_modules")).unwrap();
    let version = format!("\"version\": \"{}\"", shop.version);
    edit_files(&copy, edits.iter().chain([&["package.json", &version, "\"version\": \"4.99.0\""]]));
    copy.join("bin/bru.js")
}

fn edit_files<'a>(package: &Path, edits: impl Iterator<Item = &'a [&'a str; 3]>) {
    for [file, old, new] in edits {
        let text = std::fs::read_to_string(package.join(file)).unwrap();
        assert!(text.contains(old), "{file} has no {old}");
        std::fs::write(package.join(file), text.replace(old, new)).unwrap();
    }
}

#[test]
fn a_wrapper_that_drops_the_guards_sends_nothing_unless_the_user_accepts_that() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        shop.add("ping", json!({}));
        let body = format!("unset NODE_OPTIONS\nnode '{}' \"$@\"", bru(pair.1).display());
        let wrapper = script(shop.sandbox.home().join("bru"), &body);
        let start = |shop: &mut Shop, variables: &[(&str, &str)]| {
            shop.restart(|command| {
                command.env("BRUNO_CLI_PATH", &wrapper).envs(variables.iter().copied());
            });
        };

        start(&mut shop, &[]);
        assert_mentions(
            &shop.fails("CLI_UNAVAILABLE", "ping", json!({})),
            &["Nothing was sent", "NODE_OPTIONS", UNGUARDED],
        );
        start(&mut shop, &[(UNGUARDED, "true"), ("BRUNO_MCP_READ_ONLY_HOSTS", "other.invalid")]);
        shop.fails("CLI_UNAVAILABLE", "ping", json!({}));
        assert!(shop.urls().is_empty());
        let doctor = Outcome::of(shop.sandbox.bruno_command().env("BRUNO_CLI_PATH", &wrapper).arg("doctor"));
        assert!(doctor.stdout.contains("PROBLEM guards: Nothing was sent"), "{}", doctor.stdout);

        start(&mut shop, &[(UNGUARDED, "true")]);
        let reply = shop.passes("ping", json!({}));
        assert_mentions(&reply["warnings"], &["unguarded", UNGUARDED]);
        assert_eq!(reply["results"][0]["response"]["body"]["url"], "/ping");
        assert_eq!(shop.urls(), ["/ping"]);
    }
}

#[test]
fn a_release_in_which_a_guard_finds_no_hold_sends_nothing() {
    for (pair, name, files) in [
        (PAIRS[0], "runSingleRequest", ["src/runner/run-single-request.js", "src/commands/run.js"]),
        (PAIRS[1], "makeAxiosInstance", ["src/utils/axios-instance.js", "src/runner/run-single-request.js"]),
    ] {
        let mut shop = Shop::new(pair);
        shop.add("ping", json!({}));
        let cli = later_release(&shop, &files.map(|file| [file, name, "renamed"]));
        shop.restart(|command| {
            command.env("BRUNO_CLI_PATH", &cli);
        });
        assert_mentions(&shop.fails("CLI_UNAVAILABLE", "ping", json!({})), &["Nothing was sent", name]);
        assert!(shop.urls().is_empty());

        shop.restart(|command| {
            command.env("BRUNO_CLI_PATH", &cli).env(UNGUARDED, "true");
        });
        assert_mentions(&shop.passes("ping", json!({}))["warnings"], &["unguarded"]);
    }
}

#[test]
fn a_run_loads_no_other_command_of_the_cli() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        shop.add("orders", json!({}));
        let broken = ["src/commands/import.js", "const command =", "process.exit(9);\nconst command ="];
        let cli = later_release(&shop, &[broken]);
        shop.restart(|command| {
            command.env("BRUNO_CLI_PATH", cli);
        });
        shop.passes("orders", json!({}));
        assert_eq!(shop.urls(), ["/orders"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_later_release_keeps_its_guards_and_waits_only_if_it_can() {
    use super::lifetime::processes;

    let moved = ["src/utils/oauth2.js", "src/runner/run-single-request.js"]
        .map(|file| [file, "store/tokenStore", "store/moved"]);
    // The argument parser takes the arguments when it is loaded, which for a waiting process is too early.
    let early = ["src/commands/run.js", "const command =", "require('yargs');\nconst command ="];
    for (pair, can_wait) in PAIRS.into_iter().zip([true, false]) {
        let mut shop = Shop::new(pair);
        shop.add("login", json!({"script": {"res": "bru.setVar('token', res.body.token)"}}));
        let edits = if can_wait { moved.to_vec() } else { [&moved[..], &[early]].concat() };
        let cli = later_release(&shop, &edits);
        let store = shop.sandbox.home().join("cli/src/store");
        std::fs::rename(store.join("tokenStore.js"), store.join("moved.js")).unwrap();
        shop.restart(|command| {
            command.env("BRUNO_CLI_PATH", cli).env("BRUNO_MCP_WARM_CLI", "true");
        });

        for _ in 0..2 {
            let reply = shop.passes("login", json!({}));
            assert_eq!(reply["results"][0]["response"]["body"]["token"], "********");
            assert_eq!((shop.urls(), &reply["warnings"]), (vec!["/login".to_owned()], &json!([])));
        }
        assert_eq!(processes(&shop).len(), usize::from(can_wait));
    }
}

#[test]
fn scripts_start_the_plain_way_where_the_script_engine_is_not_as_expected() {
    let index = "src/sandbox/quickjs/index.js";
    let crypto = "await addCryptoUtilsShimToContext(vm);";
    let logs_early =
        format!("externalContext.console && addConsoleShimToContext(vm, externalContext.console); {crypto}");
    let sets_data = format!("vm.setProp(vm.global, 'path0', vm.newString(String(scriptPath))); {crypto}");
    for edits in [
        vec![
            [index, "createManagedQuickJsContext", "renamed"],
            ["src/sandbox/quickjs/utils/index.js", "createManagedQuickJsContext", "renamed"],
        ],
        vec![[index, crypto, &logs_early]],
        vec![[index, crypto, &sets_data]],
        vec![[
            index,
            "vm.evalCode(`(${bundledCode})()`);",
            "if (externalContext.bru) vm.evalCode(`(${bundledCode})()`);",
        ]],
    ] {
        let mut shop = Shop::new(PAIRS[1]);
        let script = "console.log('ran', globalThis.path0 !== 'undefined', moment(0).utc().year())";
        shop.add("ping", json!({"script": {"req": script, "res": script}}));
        let cli = later_release(&shop, &[]);
        // The copy finds its own library first, and all else one folder further up.
        let modules = shop.sandbox.home().join("node_modules");
        std::fs::rename(&modules, shop.sandbox.top().join("node_modules")).unwrap();
        let library = modules.join("@usebruno/js");
        std::fs::create_dir_all(modules.join("@usebruno")).unwrap();
        let original = repository().join("node_modules/@usebruno/js");
        Outcome::of(shop.sandbox.program("cp").arg("-R").args([&original, &library])).success();
        edit_files(&library, edits.iter());
        shop.restart(|command| {
            command.env("BRUNO_CLI_PATH", &cli);
        });

        assert_eq!(shop.passes("ping", json!({}))["output"], "ran true 1970\nran true 1970", "{edits:?}");
        let doctor =
            Outcome::of(shop.sandbox.bruno_command().env("BRUNO_CLI_PATH", &cli).arg("doctor")).stdout;
        assert!(
            doctor.contains("ok      scripts: they start the plain, slower way, because the script engine"),
            "{doctor}"
        );
    }
}

#[test]
fn bru_gets_only_allowed_variables_and_no_profile_also_behind_a_wrapper() {
    for (pair, is_wrapped) in PAIRS.into_iter().zip([true, false]) {
        let mut shop = Shop::new(pair);
        let home = shop.sandbox.home();
        for profile in [".profile", ".bash_profile", ".zprofile"] {
            script(home.join(profile), "export FROM_PROFILE=yes; : > \"$HOME/profile-ran\"");
        }
        let names = ["FROM_PROFILE", "UNLISTED", "SHOP_CITY", "SHOP_TOKEN", "NODE_OPTIONS", "BRUKIT_JOB"];
        let script_text =
            format!("req.setBody({}.map((name) => bru.getProcessEnv(name) ?? '-').join())", json!(names));
        shop.add("env", json!({"method": "POST", "body": {"text": "x"}, "script": {"req": script_text}}));
        let wrapper = script(
            home.join("bru"),
            &format!("export A=1\nnode '{0}' --version\nexec node '{0}' \"$@\"", bru(pair.1).display()),
        );
        shop.restart(|command| {
            command.envs([
                ("UNLISTED", "x"),
                ("SHOP_CITY", "Oslo"),
                ("SHOP_TOKEN", "passed-on"),
                ("BRUNO_MCP_RUN_PASS_ENV", "SHOP_*"),
            ]);
            command.envs(is_wrapped.then_some(("BRUNO_CLI_PATH", wrapper)));
        });

        let reply = shop.passes("env", json!({}));

        assert_eq!(shop.api.take()[0].body, "-,-,Oslo,passed-on,-,-");
        assert_eq!(reply["results"][0]["response"]["body"]["body"], "-,-,Oslo,********,-,-");
        assert_eq!(reply["warnings"], json!([]));
        assert!(!home.join("profile-ran").exists());
    }
}

#[test]
fn a_bru_that_leaves_no_usable_report_has_failed_whatever_its_exit_code() {
    let mut shop = Shop::new(PAIRS[0]);
    shop.add("ping", json!({}));
    let garbles = "echo '[{' > \"${BRUKIT_JOB%/*}/report.json\"";
    for (body, part) in
        [("echo out of memory >&2", "out of memory"), (garbles, "unreadable"), ("kill -9 $$", "signal")]
    {
        let broken = script(shop.sandbox.home().join("bru"), body);
        shop.restart(|command| {
            command.env("BRUNO_CLI_PATH", broken);
        });
        assert_mentions(&shop.fails("RUN_FAILED", "ping", json!({})), &[part, "runId"]);
    }
}
