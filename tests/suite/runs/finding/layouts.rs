//! What is found in the folders of each manager. Nothing is started, so the programs are empty.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use brukit_adapters::TokioProcesses;
use brukit_bru::BruCli;
use brukit_core::Result;
use brukit_core::ports::bru::{Bru, Cli, RunSettings};
use brukit_core::ports::storage::Limit;
use brukit_tests::Sandbox;
use serde_json::json;

use super::scratch::{executable, homebrew_script, link};

/// A scratch home and the settings of a server in it. All paths are relative to that home.
struct Home {
    sandbox: Sandbox,
    cli_path: Option<&'static str>,
    node_path: Option<&'static str>,
    variables: Vec<(&'static str, &'static str)>,
}

impl Home {
    fn new() -> Self {
        Self { sandbox: Sandbox::new(), cli_path: None, node_path: None, variables: vec![("HOME", "")] }
    }

    fn at(&self, path: &str) -> PathBuf {
        self.sandbox.home().join(path)
    }

    fn write(&self, path: &str, text: &str) -> PathBuf {
        executable(self.at(path), text)
    }

    fn program(&self, path: &str) -> PathBuf {
        self.write(path, "")
    }

    fn link(&self, path: &str, target: &str) -> PathBuf {
        link(self.at(path), self.at(target))
    }

    /// Puts the package into the `node_modules` of `folder`, and gives its entry point.
    fn package(&self, folder: &str, version: &str) -> PathBuf {
        let manifest = json!({"name": "@usebruno/cli", "version": version, "bin": {"bru": "./bin/bru.js"}});
        self.write(&format!("{folder}/node_modules/@usebruno/cli/package.json"), &manifest.to_string());
        self.program(&format!("{folder}/node_modules/@usebruno/cli/bin/bru.js"))
    }

    /// Does what `npm install -g` does on Unix, and gives the entry point.
    fn global(&self, prefix: &str, version: &str) -> PathBuf {
        let entry = self.package(&format!("{prefix}/lib"), version);
        link(self.at(&format!("{prefix}/bin/bru")), &entry);
        entry
    }

    /// A Node with the package installed in its prefix.
    fn node_with_bru(&self, prefix: &str, version: &str) -> Cli {
        cli(self.global(prefix, version), version, self.program(&format!("{prefix}/bin/node")))
    }

    fn try_find(&self, path: &[&str]) -> Result<Cli> {
        let path = std::env::join_paths(path.iter().map(|folder| self.at(folder))).unwrap();
        let variables = self.variables.iter().map(|(name, folder)| (name.into(), self.at(folder).into()));
        let settings = RunSettings {
            cli_path: self.cli_path.map(|path| self.at(path)),
            node_path: self.node_path.map(|path| self.at(path)),
            managed_cli_folder: self.at("managed"),
            temporary_folder: self.at("tmp"),
            timeout: Duration::ZERO,
            output_limit: Limit::NONE,
            report_limit: Limit::NONE,
            concurrency: Limit::NONE,
            server_environment: variables.chain([("PATH".into(), path)]).collect(),
            pass_environment: Vec::new(),
            allow_developer_sandbox: false,
            allow_insecure_tls: false,
            warm_for: None,
        };
        BruCli::new(brukit_adapters::ports(), Arc::new(TokioProcesses::default()), settings).locate()
    }

    /// What a server finds that has these folders as its `PATH`.
    #[track_caller]
    fn find(&self, path: &[&str]) -> Cli {
        self.try_find(path).unwrap()
    }
}

/// The `PATH` of a desktop client.
const BARE: &[&str] = &["usr/bin"];

fn cli(path: PathBuf, version: &str, node: PathBuf) -> Cli {
    Cli { path, version: Some(version.into()), node: Some(node) }
}

fn wrapper(path: PathBuf) -> Cli {
    Cli { path, version: None, node: None }
}

#[test]
fn homebrew_gives_paths_that_outlast_an_upgrade() {
    let mut home = Home::new();
    home.package("brew/Cellar/bruno-cli/4.4.0/libexec/lib", "4.4.0");
    homebrew_script(&home.at("brew"), &home.at("brew/Cellar/bruno-cli/4.4.0"));
    home.program("brew/Cellar/node/24.1.0/bin/node");
    home.link("brew/opt/node", "brew/Cellar/node/24.1.0");
    home.program("usr/bin/node");
    let entry = "brew/opt/bruno-cli/libexec/lib/node_modules/@usebruno/cli/bin/bru.js";
    let expected = cli(home.at(entry), "4.4.0", home.at("brew/opt/node/bin/node"));

    assert_eq!(home.find(&["usr/bin", "brew/bin"]), expected);
    for setting in [entry, "brew/Cellar/bruno-cli/4.3.0/bin/bru"] {
        home.cli_path = Some(setting);
        assert_eq!(home.find(BARE), expected, "{setting}");
    }
}

#[test]
fn the_global_installs_of_pnpm_and_yarn_are_found_in_their_homes() {
    let home = Home::new();
    let system_node = home.program("usr/bin/node");
    let entry = home.package(".config/yarn/global", "4.0.0");
    link(home.at(".config/yarn/global/node_modules/.bin/bru"), &entry);
    home.link(".yarn/bin/bru", ".config/yarn/global/node_modules/.bin/bru");
    assert_eq!(home.find(BARE), cli(entry, "4.0.0", system_node));

    let entry = home.package(".local/share/pnpm/global/v11", "4.3.0");
    let target = "\"$basedir/../global/v11/node_modules/@usebruno/cli/bin/bru.js\"";
    home.write(".local/share/pnpm/bin/bru", &format!("#!/bin/sh\nexec \"$basedir/node\" {target} \"$@\"\n"));
    let own_node = home.program(".local/share/pnpm/bin/node");
    assert_eq!(home.find(BARE), cli(entry, "4.3.0", own_node));
}

#[test]
fn volta_gives_the_node_that_it_installed_the_package_with() {
    let home = Home::new();
    home.program(".volta/bin/volta-shim");
    home.link(".volta/bin/node", ".volta/bin/volta-shim");
    let pinned = home.program(".volta/tools/image/node/20.1.0/bin/node");
    let default = home.program(".volta/tools/image/node/22.1.0/bin/node");
    home.write(".volta/tools/user/platform.json", r#"{"node": {"runtime": "22.1.0", "npm": null}}"#);
    let managed = home.package("managed", "4.0.0");
    assert_eq!(home.find(&[".volta/bin"]), cli(managed, "4.0.0", default));

    home.link(".volta/bin/bru", ".volta/bin/volta-shim");
    let entry = home.global(".volta/tools/image/packages/@usebruno/cli", "4.3.0");
    home.write(
        ".volta/tools/user/bins/bru.json",
        r#"{"package": "@usebruno/cli", "platform": {"node": "20.1.0"}}"#,
    );
    assert_eq!(home.find(&[".volta/bin"]), cli(entry, "4.3.0", pinned));
}

#[test]
fn asdf_gives_the_chosen_version_or_the_newest_that_has_bru() {
    let home = Home::new();
    let older = home.node_with_bru(".asdf/installs/nodejs/22.9.0", "4.0.0");
    let newer = home.node_with_bru(".asdf/installs/nodejs/22.10.0", "4.3.0");
    home.program(".asdf/installs/nodejs/24.0.0/bin/node");
    home.write(
        ".asdf/shims/bru",
        "#!/usr/bin/env bash\n# asdf-plugin: nodejs 22.9.0\nexec asdf exec \"bru\" \"$@\"\n",
    );
    assert_eq!(home.find(&[".asdf/shims"]), newer);

    home.write(".tool-versions", "\u{feff}nodejs 22.9.0\r\nruby 3.3.0\r\n");
    assert_eq!(home.find(&[".asdf/shims"]), older);
}

#[test]
fn mise_gives_its_npm_backend_and_a_node_that_is_no_shim() {
    let mut home = Home::new();
    home.variables.push(("MISE_DATA_DIR", "tools"));
    home.program(".local/bin/mise");
    home.link("tools/shims/bru", ".local/bin/mise");
    home.link("tools/shims/node", ".local/bin/mise");
    let in_node = home.node_with_bru("tools/installs/node/22.1.0", "4.0.0");
    home.link("tools/installs/node/22", "tools/installs/node/22.1.0");
    assert_eq!(home.find(&["tools/shims"]), in_node);

    let entry = home.global("tools/installs/npm-usebruno-cli/4.3.0", "4.3.0");
    home.program("tools/installs/node/24.0.0/bin/node");
    home.write(".config/mise/config.toml", "[tools]\nnode = \"22\"\n\"npm:@usebruno/cli\" = \"latest\"\n");
    let expected = cli(entry, "4.3.0", in_node.node.unwrap());
    assert_eq!(home.find(BARE), expected);
    home.node_path = Some("tools/shims/node");
    assert_eq!(home.find(BARE), expected);
}

#[test]
fn the_link_that_fnm_makes_for_one_shell_is_not_kept() {
    let home = Home::new();
    let expected = home.node_with_bru("fnm/node-versions/v22.1.0/installation", "4.3.0");
    home.link("run/fnm_multishells/12_34", "fnm/node-versions/v22.1.0/installation");
    assert_eq!(home.find(&["run/fnm_multishells/12_34/bin"]), expected);
}

#[test]
fn stale_settings_fall_back_to_a_search_and_are_named_if_that_fails() {
    for versions in [".nvm/versions/node/*", ".local/share/fnm/node-versions/*/installation"] {
        let mut home = Home::new();
        (home.cli_path, home.node_path) = (Some("gone/bru"), Some("gone/node"));
        let error = home.try_find(BARE).unwrap_err();
        assert!(
            error.message().contains("BRUNO_CLI_PATH names") && error.message().contains("gone/bru"),
            "{error:?}"
        );

        home.global(&versions.replace('*', "v20.1.0"), "4.0.0");
        let error = home.try_find(BARE).unwrap_err();
        assert!(error.message().contains("BRUNO_MCP_NODE_PATH names"), "{error:?}");

        home.program("usr/bin/node");
        let expected = home.node_with_bru(&versions.replace('*', "v22.1.0"), "4.3.0");
        home.node_with_bru(&versions.replace('*', "v24.1.0"), "3.0.0");
        assert_eq!(home.find(BARE), expected);
    }
}

#[test]
fn a_setting_that_names_something_else_is_not_passed_over() {
    let mut home = Home::new();
    home.node_with_bru("usr", "4.3.0");
    home.cli_path = Some("usr/lib");
    assert!(home.try_find(BARE).unwrap_err().message().contains("not an executable file"));
    (home.cli_path, home.node_path) = (None, Some("usr/lib"));
    assert!(home.try_find(BARE).unwrap_err().message().contains("BRUNO_MCP_NODE_PATH names"));
}

#[test]
fn an_old_bru_gives_way_to_a_supported_one_unless_it_is_named() {
    let mut home = Home::new();
    let old = home.node_with_bru("usr", "3.4.0");
    home.program("other/bru");
    let path = ["usr/bin", "other", "later/bin"];
    assert_eq!(home.find(&path), old);

    let managed = home.package("managed", "4.3.0");
    assert_eq!(home.find(&path).path, managed);
    let later = home.global("later", "10.0.0");
    assert_eq!(home.find(&path).path, later);

    home.cli_path = Some("usr/bin/bru");
    assert_eq!(home.find(&path), old);
}

#[test]
fn a_wrapper_that_does_more_than_a_shim_is_kept() {
    let home = Home::new();
    let package = home.node_with_bru("usr", "4.3.0");
    let script = |before: &str, target: &str| {
        home.write("bin/bru", &format!("#!/bin/sh\n{before}\nexec '{}' \"$@\"\n", home.at(target).display()))
    };
    script("", "usr/bin/bru");
    assert_eq!(home.find(&["bin", "usr/bin"]), package);

    let with_proxy = script("export HTTPS_PROXY=http://localhost:1", "usr/bin/bru");
    assert_eq!(home.find(&["bin", "usr/bin"]), wrapper(with_proxy));
    let circle = script("", "bin/bru");
    assert_eq!(home.find(&["bin", "usr/bin"]), wrapper(circle));
}

#[test]
fn windows_shims_are_seen_through() {
    let mut home = Home::new();
    let node = home.program("usr/bin/node");
    let batch = |path: &str, lines: &[&str]| home.write(path, &lines.join("\r\n"));

    let npm = home.package("npm", "4.0.0");
    let start = r#"endLocal & "%_prog%"  "%dp0%\node_modules\@usebruno\cli\bin\bru.js" %*"#;
    batch("npm/bru.cmd", &["\u{feff}@ECHO off", "SET dp0=%~dp0", r#"SET "_prog=node""#, start]);
    home.program("npm/bru.ps1");

    let yarn = home.package("Yarn/Data/global", "4.1.0");
    batch("Yarn/bin/bru.cmd", &[r#"@"%~dp0\..\Data\global\node_modules\.bin\bru.cmd" %*"#]);
    batch(
        "Yarn/Data/global/node_modules/.bin/bru.cmd",
        &[r#"@SET "NODE_PATH=C:\a b""#, r#"node "%~dp0\..\@usebruno\cli\bin\bru.js" %*"#],
    );

    let volta = home.package("Volta/tools/image/packages/@usebruno/cli", "4.3.0");
    let volta_node = home.program("Volta/tools/image/node/22.1.0/node");
    home.write(
        "Volta/tools/user/bins/bru.json",
        r#"{"package": "@usebruno/cli", "platform": {"node": "22.1.0"}}"#,
    );
    home.program("Volta/bin/bru.exe");

    for (shim, expected) in [
        ("npm/bru.cmd", cli(npm.clone(), "4.0.0", node.clone())),
        ("npm/bru.ps1", cli(npm, "4.0.0", node.clone())),
        ("Yarn/bin/bru.cmd", cli(yarn, "4.1.0", node)),
        ("Volta/bin/bru.exe", cli(volta, "4.3.0", volta_node)),
    ] {
        home.cli_path = Some(shim);
        assert_eq!(home.find(BARE), expected, "{shim}");
    }
}
