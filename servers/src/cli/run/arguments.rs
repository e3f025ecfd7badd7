//! The flags of `bruno-mcp run`, and the options of a run that they stand for.

use std::path::PathBuf;

use brukit_core::bruno::run::ReportFormat;
use brukit_core::ports::secrets::Secret;
use brukit_core::{Error, Result};
use clap::{Args, value_parser};
use serde_json::{Value, json};

use crate::cli::absolute;
use crate::cli::sending::{Sending, file, split};

/// How the messages of a run name its options, and how they read here.
const FLAGS: [(&str, &str); 20] = [
    ("includeStreams: true", "--include-streams"),
    ("listenMs", "--listen-ms"),
    ("maxMessages", "--max-messages"),
    ("allowDeveloperSandbox: true", "--allow-developer-sandbox"),
    ("allowInsecureTls: true", "--allow-insecure-tls"),
    ("If the user accepts that", "If you accept that"),
    (", with background: true for a long run", ""),
    ("use set_variables or runtimeOverrides", "give it with --var"),
    ("runtimeOverrides", "--var"),
    ("relativePaths: ", ""),
    ("globalEnvironment", "--global-environment"),
    ("runFirst", "--run-first"),
    ("testsOnly", "--tests-only"),
    ("timeoutMs", "--timeout-ms"),
    ("delayMs", "--delay-ms"),
    ("caCertPath", "--ca-cert"),
    ("clientCertConfigPath", "--client-cert-config"),
    ("csvFilePath", "--csv-file"),
    ("jsonFilePath", "--json-file"),
    ("check_collection", "`bruno-mcp check`"),
];

#[derive(Args)]
pub(crate) struct Arguments {
    /// A collection, or folders and requests of one in the order to send them [default: the collection around
    /// the working folder]
    #[arg(value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) sending: Sending,
    /// Take the secret NAME from this variable of the process, in place of the keychain; repeatable
    #[arg(long, value_name = "NAME=VARIABLE")]
    secret_from_env: Vec<String>,
    /// Write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write an HTML report
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the whole run as one JSON object
    #[arg(long)]
    json: bool,
    /// Check each response against this API description
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// Check each response against the description that was last imported or synced
    #[arg(long)]
    validate: bool,
    /// Send this request before the others, such as a login; repeatable
    #[arg(long, value_name = "PATH")]
    pub(super) run_first: Vec<PathBuf>,
    /// Send only requests with one of these tags, separated by commas
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    include_tags: Vec<String>,
    /// Leave out requests with one of these tags
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    exclude_tags: Vec<String>,
    /// Send only requests with one of these methods
    #[arg(long, value_name = "METHODS", value_delimiter = ',')]
    methods: Vec<String>,
    /// Send only requests with an assertion or a test
    #[arg(long)]
    tests_only: bool,
    /// Send the WebSocket and gRPC requests in folders too
    #[arg(long)]
    include_streams: bool,
    /// Stop listening to a stream after this long [default: 3000 for a WebSocket, otherwise 20000]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..=86_400_000))]
    listen_ms: Option<u32>,
    /// Stop listening to a stream once it has sent this many messages
    #[arg(long, value_name = "COUNT", value_parser = value_parser!(u32).range(1..=50_000))]
    max_messages: Option<u32>,
    /// List what would be sent, and send nothing
    #[arg(long, conflicts_with_all = ["junit", "html"])]
    pub(super) dry_run: bool,
    /// Stop at the first error or failed check
    #[arg(long)]
    bail: bool,
    /// Send the requests this many times
    #[arg(long, value_name = "COUNT", value_parser = value_parser!(u32).range(1..=10_000))]
    iterations: Option<u32>,
    /// Send them once for each row of this file
    #[arg(long, value_name = "FILE")]
    csv_file: Option<PathBuf>,
    /// Send them once for each object in this file
    #[arg(long, value_name = "FILE")]
    json_file: Option<PathBuf>,
    /// Run the iterations at once
    #[arg(long)]
    parallel: bool,
    /// Wait this long between requests
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(..=600_000))]
    delay_ms: Option<u32>,
    /// Stop the whole run after this long [default: BRUNO_MCP_RUN_TIMEOUT_MS if it is set, or an hour]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..=86_400_000))]
    timeout_ms: Option<u32>,
    /// Where scripts run; developer needs --allow-developer-sandbox
    #[arg(long, value_parser = ["safe", "developer"], default_value = "safe")]
    sandbox: String,
    /// Accept that scripts read any file and start programs
    #[arg(long)]
    allow_developer_sandbox: bool,
}

impl Arguments {
    pub(crate) fn wants_json(&self) -> bool {
        self.json
    }

    /// The options as `run_collection` takes them, without the targets.
    pub(super) fn options(&self) -> Result<Value> {
        self.sending.options(json!({
            "includeTags": self.include_tags,
            "excludeTags": self.exclude_tags,
            "methods": self.methods,
            "dryRun": self.dry_run,
            "validate": self.validate || self.spec.is_some(),
            "specPath": file(&self.spec),
            "bail": self.bail,
            "testsOnly": self.tests_only,
            "sandbox": self.sandbox,
            "allowDeveloperSandbox": self.allow_developer_sandbox,
            "csvFilePath": file(&self.csv_file),
            "jsonFilePath": file(&self.json_file),
            "iterations": self.iterations,
            "parallel": self.parallel,
            "delayMs": self.delay_ms,
            "timeoutMs": self.timeout_ms,
            "includeStreams": self.include_streams,
            "listenMs": self.listen_ms,
            "maxMessages": self.max_messages,
        }))
    }

    /// The files that the run reads. The folders of its reports are no roots, since a request could upload
    /// from there.
    pub(super) fn inputs(&self) -> [&Option<PathBuf>; 3] {
        [&self.spec, &self.csv_file, &self.json_file]
    }

    pub(super) fn reports(&self) -> Vec<(ReportFormat, PathBuf)> {
        let reports = [(ReportFormat::Junit, &self.junit), (ReportFormat::Html, &self.html)];
        reports.into_iter().filter_map(|(format, path)| Some((format, absolute(path.as_ref()?)))).collect()
    }

    /// A CI system leaves a secret empty where it withholds it, and the run would then fail for no clear reason.
    pub(super) fn secrets(&self) -> Result<Vec<(String, Secret)>> {
        let mut secrets = Vec::new();
        for pair in &self.secret_from_env {
            let (name, variable) = split(pair, "--secret-from-env takes NAME=VARIABLE")?;
            match std::env::var(variable) {
                Ok(value) if !value.is_empty() => secrets.push((name.to_owned(), Secret::new(value))),
                // The variable is not named, because a `$` too many makes it the secret itself.
                _ => {
                    return Err(Error::invalid(
                        format!("The variable for the secret {name:?} is not set, is empty, or is not text."),
                        "Export it, and give its name without a $, as in --secret-from-env token=API_TOKEN.",
                    ));
                }
            }
        }
        Ok(secrets)
    }
}

/// A message of a run with the flags in the place of the tools' arguments.
pub(super) fn in_flags(text: &str) -> String {
    FLAGS.iter().fold(text.to_owned(), |text, (argument, flag)| text.replace(argument, flag))
}
