use serde_json::json;

use super::*;

const EXAMPLE: &str = include_str!("../../examples/config.toml");

fn load_with(
    server: Server,
    file: &str,
    variables: &[(&str, &str)],
    flags: Vec<Flag>,
) -> Result<Config, ConfigError> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("c.toml"), file).unwrap();
    let invocation = Invocation {
        file: Some("c.toml".into()),
        variables: variables.iter().map(|(name, value)| (name.into(), value.into())).collect(),
        flags,
        working_folder: folder.path().to_owned(),
    };
    load(server, &invocation)
}

fn source<'a>(config: &'a Config, key: &str) -> &'a str {
    &config.provenance.iter().find(|setting| setting.key == key).unwrap().source
}

#[test]
fn later_sources_win_and_are_named() {
    let file = "[bruto]\nagent = 'file'\nproject = 'file'\nboard_limit_bytes = 7";
    let flag = Flag { name: "--project", key: "bruto.project", value: json!("flag"), adds: false };
    let config =
        load_with(Server::Bruto, file, &[("BRUTO_AGENT", "007"), ("BRUTO_PROJECT", "env")], vec![flag])
            .unwrap();
    assert_eq!(config.bruto.board_limit_bytes, 7);
    assert_eq!(config.bruto.agent.as_deref(), Some("007"));
    let project = config.bruto.project.as_ref().unwrap();
    assert!(project.is_absolute() && project.ends_with("flag"));
    assert!(source(&config, "bruto.board_limit_bytes").ends_with("c.toml"));
    assert_eq!(source(&config, "bruto.agent"), "variable BRUTO_AGENT");
    assert_eq!(source(&config, "bruto.project"), "flag --project");
    assert_eq!(source(&config, "bruto.worktree_board"), "default");
}

#[test]
fn root_flags_add_to_the_configured_roots() {
    let roots = std::env::join_paths(["a", "", "b"]).unwrap().into_string().unwrap();
    let flag = Flag { name: "--root", key: "bruno.allowed_roots", value: json!(["c"]), adds: true };
    let config = load_with(Server::Bruno, "", &[("BRUNO_MCP_ALLOWED_ROOTS", &roots)], vec![flag]).unwrap();
    let names: Vec<_> = config.bruno.allowed_roots.iter().map(|root| root.file_name().unwrap()).collect();
    assert_eq!(names, ["a", "b", "c"]);
    let flag = Flag { name: "--root", key: "bruno.allowed_roots", value: json!(["c"]), adds: true };
    let alone = load_with(Server::Bruno, "", &[], vec![flag]).unwrap();
    assert_eq!(source(&alone, "bruno.allowed_roots"), "flag --root");
}

#[test]
fn older_variable_names_work_and_lose_to_the_current_ones() {
    let variables = [
        ("BRUNO_MCP_MAX_OUTPUT_BYTES", "1"),
        ("BRUNO_MCP_MAX_REPORT_BYTES", "2"),
        ("BRUNO_MCP_RUN_REPORT_LIMIT_BYTES", "3"),
        ("BRUNO_MCP_RUN_TIMEOUT_MS", ""),
        ("BRUNO_CLI_PATH", "bru"),
    ];
    let bruno = load_with(Server::Bruno, "", &variables, vec![]).unwrap().bruno;
    assert_eq!(
        (bruno.run_output_limit_bytes, bruno.run_report_limit_bytes, bruno.run_timeout_ms),
        (1, 3, 30_000)
    );
    assert_eq!(bruno.cli_path, Some("bru".into()));
}

#[test]
fn switches_take_the_usual_words() {
    for (text, expected) in [("1", true), ("true", true), ("YES", true), ("0", false), ("no", false)] {
        let config = load_with(Server::Bruto, "", &[("BRUTO_WORKTREE_BOARD", text)], vec![]).unwrap();
        assert_eq!(config.bruto.worktree_board, expected, "{text}");
    }
}

#[test]
fn mistakes_are_named_with_their_source() {
    let message =
        |file, variables| load_with(Server::Bruno, file, variables, vec![]).unwrap_err().to_string();
    assert!(
        message("[bruno]\nalowed_roots = []", &[])
            .ends_with("c.toml: unknown key bruno.alowed_roots. Did you mean bruno.allowed_roots?")
    );
    assert!(message("[brunno]", &[]).contains("unknown key brunno"));
    assert!(
        message("[bruno]\nrun_timeout_ms = 0", &[])
            .ends_with("bruno.run_timeout_ms must be a whole number above zero, not 0.")
    );
    assert!(message("[bruno\n", &[]).contains("line 1"));
    assert_eq!(
        message("", &[("BRUNO_MCP_RUN_TIMEOUT_MS", "30s")]),
        "variable BRUNO_MCP_RUN_TIMEOUT_MS: bruno.run_timeout_ms must be a whole number above zero, not \"30s\"."
    );
}

#[test]
fn the_other_servers_variables_do_not_matter_and_near_misses_warn() {
    let config =
        load_with(Server::Bruto, "", &[("BRUNO_MCP_RUN_TIMEOUT_MS", "x"), ("BRUTO_PROJET", "x")], vec![])
            .unwrap();
    assert_eq!(
        config.warnings,
        ["The variable BRUTO_PROJET is not a setting and has no effect. Did you mean BRUTO_PROJECT?"]
    );
}

#[test]
fn a_file_from_notepad_is_read() {
    let config = load_with(Server::Bruto, "\u{feff}[bruto]\r\nagent = 'é'\r\n", &[], vec![]).unwrap();
    assert_eq!(config.bruto.agent.as_deref(), Some("é"));
}

#[test]
fn the_example_has_every_setting_with_its_variables_and_default() {
    let uncommented: Vec<_> = EXAMPLE
        .lines()
        .map(|line| {
            line.strip_prefix('#').filter(|rest| rest.starts_with(char::is_alphabetic)).unwrap_or(line)
        })
        .collect();
    for server in [Server::Bruto, Server::Bruno] {
        let example = load_with(server, &uncommented.join("\n"), &[], vec![]).unwrap();
        let defaults = load_with(server, EXAMPLE, &[], vec![]).unwrap();
        for (setting, (shown, default)) in
            table::settings_of(server).zip(example.provenance.iter().zip(&defaults.provenance))
        {
            assert!(shown.source.starts_with("file"), "{} is missing", setting.key);
            assert!(setting.variables.iter().all(|name| EXAMPLE.contains(name)), "{}", setting.key);
            if default.value.is_number() || default.value.is_boolean() {
                assert_eq!(shown.value, default.value, "{}", setting.key);
            }
        }
    }
}

#[test]
fn a_key_in_the_wrong_section_is_sent_to_the_right_one() {
    for (text, advice) in [
        ("read_only = true", "It belongs under [bruto] or under [bruno]."),
        ("[bruto]\nlog_level = 'off'", "It belongs above the first section."),
    ] {
        let message = load_with(Server::Bruto, text, &[], vec![]).unwrap_err().to_string();
        assert!(message.ends_with(advice), "{message}");
    }
}

#[test]
fn desktop_is_found_in_a_snap_or_a_flatpak() {
    let home = tempfile::tempdir().unwrap();
    let found = || crate::layers::desktop_folder(&home.path().join(".config"), Some(home.path().into()));
    assert_eq!(found(), home.path().join(".config/bruno"));
    for folder in
        [".var/app/com.usebruno.Bruno/config/bruno", "snap/bruno/current/.config/bruno", ".config/bruno"]
    {
        std::fs::create_dir_all(home.path().join(folder)).unwrap();
        assert_eq!(found(), home.path().join(folder));
    }
}
