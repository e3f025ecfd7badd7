//! Real runs with a `bru` that was installed in another way than by npm.

use std::path::{Path, PathBuf};

use brukit_tests::{Outcome, bru, repository};
use serde_json::{Value, json};

use super::scratch::{executable, homebrew_script, link};
use crate::runs::{CROSSED, PAIRS, Shop, assert_mentions};

fn real_node() -> PathBuf {
    let path = std::env::var_os("PATH").unwrap();
    std::env::split_paths(&path).map(|folder| folder.join("node")).find(|node| node.is_file()).unwrap()
}

fn package_folder(version: &str) -> PathBuf {
    bru(version).ancestors().nth(2).unwrap().to_owned()
}

/// Each of these goes wrong in a `bru` that has not loaded the guards.
fn assert_guards_hold(shop: &mut Shop) {
    let upload = |path: &str| json!({"method": "POST", "body": {"multipartForm": [{"name": "part", "type": "file", "value": [path]}]}});
    let outside = shop.sandbox.home().join("private.txt");
    std::fs::write(&outside, "not for upload").unwrap();
    shop.sandbox.write("shared/up.txt", "from above");
    let script = json!({"req": "bru.setVar('token', ['set', 'by', 'a', 'script'].join('-'))"});
    // A reply has the details only of a request that failed.
    let failing = "test('fails', () => expect(1).to.equal(2))";
    shop.add("all/token", json!({"url": "{{base}}/{{token}}", "script": script, "tests": failing}));
    shop.add("all/outside", upload("{{outside}}"));
    shop.add("all/relative", upload("{{folder}}/up.txt"));

    let reply = shop.run("all/", json!({"runtimeOverrides": {"outside": outside, "folder": "../shared"}}));

    let received = shop.api.take();
    let urls: Vec<_> = received.iter().map(|request| request.url.as_str()).collect();
    assert_eq!(urls, ["/set-by-a-script", "/all/relative"], "{reply:#}");
    assert!(received[1].body.contains("from above"));
    assert!(!reply.to_string().contains("set-by-a-script"), "{reply:#}");
    assert_mentions(shop.result(&reply, "all/token"), &["/********"]);
    assert_mentions(&shop.result(&reply, "all/outside")["reason"], &["outside the allowed roots"]);
}

#[test]
fn the_guards_hold_behind_a_script_like_homebrews() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        let prefix = shop.sandbox.home().join("brew");
        let keg = prefix.join("Cellar/bruno-cli").join(pair.1);
        link(keg.join("libexec/lib/node_modules/@usebruno/cli"), package_folder(pair.1));
        homebrew_script(&prefix, &keg);
        link(prefix.join("bin/node"), real_node());
        shop.restart(|command| {
            command.env_remove("BRUNO_CLI_PATH").env("PATH", prefix.join("bin"));
        });

        assert_guards_hold(&mut shop);
    }
}

#[test]
fn the_guards_hold_on_a_bare_path_with_what_install_records_of_a_pnpm_install() {
    for pair in CROSSED {
        let mut shop = Shop::new(pair);
        let shims = repository().join("node_modules/.by-pnpm").join(pair.1).join("node_modules/.bin");
        assert!(shims.join("bru").is_file(), "{} is missing: run scripts/test", shims.display());
        let shell_path = std::env::join_paths([&shims, real_node().parent().unwrap()]).unwrap();
        let mut install = shop.sandbox.command("bruno-mcp");
        Outcome::of(install.env("PATH", shell_path).args(["install", "--file", "client.json"])).success();
        let client: Value = serde_json::from_str(&shop.sandbox.read("client.json")).unwrap();
        let recorded = |name: &str| client["mcpServers"]["bruno"]["env"][name].as_str().unwrap();
        assert!(
            recorded("BRUNO_CLI_PATH").contains(&format!(".pnpm/@usebruno+cli@{}", pair.1)),
            "{client:#}"
        );

        let bare = shop.sandbox.home();
        shop.restart(|command| {
            command
                .env("PATH", bare)
                .envs(["BRUNO_CLI_PATH", "BRUNO_MCP_NODE_PATH"].map(|name| (name, recorded(name))));
        });

        assert_guards_hold(&mut shop);
    }
}

/// A `bru` that works, and says that it has version 3.
fn old_bru(shop: &Shop, folder: &Path) -> PathBuf {
    let real = package_folder("4.3.0");
    let manifest = std::fs::read_to_string(real.join("package.json")).unwrap();
    for part in ["bin", "src"] {
        shop.sandbox.copy(&real.join(part), folder.join("cli").join(part));
    }
    link(folder.join("node_modules"), repository().join("node_modules"));
    link(folder.join("cli/node_modules"), real.join("node_modules"));
    executable(folder.join("cli/package.json"), &manifest.replacen("\"4.3.0\"", "\"3.4.0\"", 1));
    folder.join("cli/bin/bru.js")
}

#[test]
fn a_run_warns_of_a_stale_setting_and_of_an_old_bru() {
    let mut shop = Shop::new(PAIRS[1]);
    shop.add("ping", json!({}));
    let home = shop.sandbox.home();
    link(home.join("data/bru/node_modules/@usebruno/cli"), package_folder("4.3.0"));
    let node = link(home.join(".nvm/versions/node/v22.1.0/bin/node"), real_node());
    shop.restart(|command| {
        command.env("PATH", &home).env("BRUNO_CLI_PATH", home.join("gone/bru"));
        command.env("BRUNO_MCP_NODE_PATH", home.join("gone/node"));
    });
    assert_mentions(
        &shop.passes("ping", json!({}))["warnings"],
        &["BRUNO_CLI_PATH names", "gone/bru", "BRUNO_MCP_NODE_PATH names", node.to_str().unwrap()],
    );

    let old = old_bru(&shop, &home.join("old"));
    shop.restart(|command| {
        command.env("BRUNO_CLI_PATH", old);
    });
    let warnings = shop.run("ping", json!({}))["warnings"].take();
    assert_mentions(&warnings, &["version 3.4.0", "install-bru"]);
    assert!(!warnings.to_string().contains("does not exist"), "{warnings}");
}
