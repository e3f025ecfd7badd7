//! Which `bru` runs, and what it inherits.

use serde_json::json;

use super::{PAIRS, Shop, assert_mentions};

#[test]
fn a_missing_bru_or_node_says_how_to_install_it() {
    let mut shop = Shop::new(PAIRS[0]);
    shop.add("ping", json!({}));
    let empty = shop.sandbox.home();

    shop.restart(|command| {
        command.env_remove("BRUNO_CLI_PATH").env("PATH", &empty);
    });
    assert_mentions(
        &shop.fails("CLI_UNAVAILABLE", "ping", json!({})),
        &["install-bru", "npm install -g @usebruno/cli"],
    );

    shop.restart(|command| {
        command.env("BRUNO_CLI_PATH", empty.join("bru"));
    });
    assert_mentions(&shop.fails("CLI_UNAVAILABLE", "ping", json!({})), &["BRUNO_CLI_PATH names"]);

    shop.restart(|command| {
        command.env("PATH", &empty);
    });
    assert_mentions(&shop.fails("CLI_UNAVAILABLE", "ping", json!({})), &["Node.js"]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::path::{Path, PathBuf};

    use brukit_tests::bru;

    use super::*;

    fn script(path: PathBuf, body: &str) -> PathBuf {
        std::fs::write(&path, format!("#!/bin/sh\n{body}\n")).unwrap();
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
        path
    }

    fn install(prefix: &Path) {
        std::fs::create_dir_all(prefix.join("node_modules/@usebruno")).unwrap();
        symlink(bru("4.3.0").ancestors().nth(2).unwrap(), prefix.join("node_modules/@usebruno/cli")).unwrap();
    }

    #[test]
    fn the_package_is_found_in_the_managed_folder_and_behind_a_windows_shim() {
        let mut shop = Shop::new(PAIRS[1]);
        shop.add("ping", json!({}));
        let (home, path) = (shop.sandbox.home(), std::env::var_os("PATH").unwrap());
        let node = std::env::split_paths(&path)
            .map(|folder| folder.join("node"))
            .find(|node| node.is_file())
            .unwrap();

        install(&home.join("npm"));
        let shim = script(home.join("npm/bru.cmd"), "exit 9");
        shop.restart(|command| {
            command.env("BRUNO_CLI_PATH", shim);
        });
        shop.passes("ping", json!({}));

        install(&home.join("data/bru"));
        shop.restart(|command| {
            command.env_remove("BRUNO_CLI_PATH").env("PATH", &home).env("BRUNO_MCP_NODE_PATH", node);
        });
        shop.passes("ping", json!({}));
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
            let wrapper = script(home.join("bru"), &format!("exec node '{}' \"$@\"", bru(pair.1).display()));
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
        let garbles = "for a; do case $a in --reporter-json=*) echo '[{' > \"${a#*=}\";; esac; done";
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
}
