//! Every setting: its key, its variables, its type and its default.

/// One of the two servers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Server {
    /// bruto-mcp
    Bruto,
    /// bruno-mcp
    Bruno,
}

pub(crate) struct Setting {
    pub(crate) key: &'static str,
    /// The variable, then its older names. The first that is set wins.
    pub(crate) variables: &'static [&'static str],
    pub(crate) kind: Kind,
}

/// A type, with the default where it has a fixed one.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Switch(bool),
    /// A whole number above zero.
    Count(u64),
    /// The first is the default.
    Choice(&'static [&'static str]),
    Text,
    /// In a variable they are separated by commas.
    Words,
    /// The same, with no default, so that an empty list can be told from none.
    OptionalWords,
    Path,
    /// A bare name to look up, or a path.
    Program,
    /// In a variable they are separated as in `PATH`.
    Paths,
}

const MIB: u64 = 1 << 20;

#[rustfmt::skip]
pub(crate) const SETTINGS: &[Setting] = &[
    setting("state_dir", &["BRUKIT_STATE_DIR"], Kind::Path),
    setting("data_dir", &["BRUKIT_DATA_DIR"], Kind::Path),
    setting("log_level", &["BRUKIT_LOG_LEVEL"], Kind::Choice(&["warn", "off", "error", "info", "debug"])),

    setting("bruto.read_only", &["BRUTO_READ_ONLY"], Kind::Switch(false)),
    setting("bruto.toolsets", &["BRUTO_TOOLSETS"], Kind::Words),
    setting("bruto.project", &["BRUTO_PROJECT"], Kind::Path),
    setting("bruto.worktree_board", &["BRUTO_WORKTREE_BOARD"], Kind::Switch(false)),
    setting("bruto.agent", &["BRUTO_AGENT"], Kind::Text),
    setting("bruto.board_limit_bytes", &["BRUTO_BOARD_LIMIT_BYTES"], Kind::Count(32 * MIB)),

    setting("bruno.read_only", &["BRUNO_MCP_READ_ONLY"], Kind::Switch(false)),
    setting("bruno.toolsets", &["BRUNO_MCP_TOOLSETS"], Kind::Words),
    setting("bruno.workspace_paths", &["BRUNO_MCP_WORKSPACE_PATHS"], Kind::Paths),
    setting("bruno.allowed_roots", &["BRUNO_MCP_ALLOWED_ROOTS"], Kind::Paths),
    setting("bruno.desktop_dir", &["BRUNO_MCP_DESKTOP_DIR"], Kind::Path),
    setting("bruno.source_file_limit_bytes", &["BRUNO_MCP_SOURCE_FILE_LIMIT_BYTES"], Kind::Count(8 * MIB)),
    setting("bruno.collection_snapshot_limit_bytes", &["BRUNO_MCP_COLLECTION_SNAPSHOT_LIMIT_BYTES"], Kind::Count(64 * MIB)),
    setting("bruno.collection_snapshot_file_limit", &["BRUNO_MCP_COLLECTION_SNAPSHOT_FILE_LIMIT"], Kind::Count(10_000)),
    setting("bruno.cli_path", &["BRUNO_CLI_PATH"], Kind::Program),
    setting("bruno.node_path", &["BRUNO_MCP_NODE_PATH"], Kind::Program),
    setting("bruno.run_timeout_ms", &["BRUNO_MCP_RUN_TIMEOUT_MS"], Kind::Count(30_000)),
    setting("bruno.run_output_limit_bytes", &["BRUNO_MCP_RUN_OUTPUT_LIMIT_BYTES", "BRUNO_MCP_MAX_OUTPUT_BYTES"], Kind::Count(MIB)),
    setting("bruno.run_report_limit_bytes", &["BRUNO_MCP_RUN_REPORT_LIMIT_BYTES", "BRUNO_MCP_MAX_REPORT_BYTES"], Kind::Count(10 * MIB)),
    setting("bruno.run_concurrency", &["BRUNO_MCP_RUN_CONCURRENCY"], Kind::Count(4)),
    setting("bruno.run_pass_env", &["BRUNO_MCP_RUN_PASS_ENV"], Kind::Words),
    setting("bruno.allow_developer_sandbox", &["BRUNO_MCP_ALLOW_DEVELOPER_SANDBOX"], Kind::Switch(true)),
    setting("bruno.allow_insecure_tls", &["BRUNO_MCP_ALLOW_INSECURE_TLS"], Kind::Switch(true)),
    setting("bruno.allow_unguarded_cli", &["BRUNO_MCP_ALLOW_UNGUARDED_CLI"], Kind::Switch(false)),
    setting("bruno.allowed_hosts", &["BRUNO_MCP_ALLOWED_HOSTS"], Kind::OptionalWords),
    setting("bruno.read_only_hosts", &["BRUNO_MCP_READ_ONLY_HOSTS"], Kind::OptionalWords),
    setting("bruno.mask_response_credentials", &["BRUNO_MCP_MASK_RESPONSE_CREDENTIALS"], Kind::Switch(false)),
    setting("bruno.warm_cli", &["BRUNO_MCP_WARM_CLI"], Kind::Switch(true)),
    setting("bruno.warm_cli_idle_ms", &["BRUNO_MCP_WARM_CLI_IDLE_MS"], Kind::Count(180_000)),
    setting("bruno.fast_scripts", &["BRUNO_MCP_FAST_SCRIPTS"], Kind::Switch(true)),
];

const fn setting(key: &'static str, variables: &'static [&'static str], kind: Kind) -> Setting {
    Setting { key, variables, kind }
}

/// The shared settings and those of one server.
pub(crate) fn settings_of(server: Server) -> impl Iterator<Item = &'static Setting> {
    let other = match server {
        Server::Bruto => "bruno.",
        Server::Bruno => "bruto.",
    };
    SETTINGS.iter().filter(move |setting| !setting.key.starts_with(other))
}
