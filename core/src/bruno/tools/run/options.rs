//! The options that every run takes.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::bruno::settings::RunSettings;
use crate::ports::bru::Job;
use crate::ports::secrets::Secret;
use crate::{Code, Error, Result};

// These are listed three times in `tools/list`, so each description is a few words.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Options {
    /// Its name
    pub(super) environment: Option<String>,
    /// A workspace's
    pub(super) global_environment: Option<String>,
    /// Variables by name
    pub(super) runtime_overrides: Option<Map<String, Value>>,
    /// Paths, e.g. a login
    pub(super) run_first: Option<Vec<String>>,
    /// Only these
    pub(super) include_tags: Option<Vec<String>>,
    /// Not these
    pub(super) exclude_tags: Option<Vec<String>>,
    /// Only e.g. GET
    methods: Option<Vec<String>>,
    /// List, don't send
    pub(super) dry_run: Option<bool>,
    /// Against OpenAPI
    validate: Option<bool>,
    /// OpenAPI file
    pub(super) spec_path: Option<String>,
    /// Stop on failure
    bail: Option<bool>,
    /// Only with checks
    pub(super) tests_only: Option<bool>,
    /// Of scripts
    sandbox: Option<Sandbox>,
    /// User agreed
    allow_developer_sandbox: Option<bool>,
    /// Skip TLS checks
    pub(super) insecure: Option<bool>,
    /// User agreed
    allow_insecure_tls: Option<bool>,
    /// PEM to trust
    pub(super) ca_cert_path: Option<String>,
    /// JSON {enabled, certs}
    pub(super) client_cert_config_path: Option<String>,
    /// Direct
    pub(super) no_proxy: Option<bool>,
    /// Iterate rows
    pub(super) csv_file_path: Option<String>,
    /// Iterate objects
    pub(super) json_file_path: Option<String>,
    /// Repeats
    #[schemars(range(min = 1, max = 10_000))]
    iterations: Option<u32>,
    /// Iterations at once
    parallel: Option<bool>,
    /// Between requests
    #[schemars(range(max = 600_000))]
    delay_ms: Option<u32>,
    /// Whole run
    #[schemars(range(min = 1, max = 86_400_000))]
    timeout_ms: Option<u32>,
    /// Ends a stream
    #[schemars(range(min = 1, max = 86_400_000))]
    listen_ms: Option<u32>,
    /// Ends a stream
    #[schemars(range(min = 1, max = 50_000))]
    max_messages: Option<u32>,
    /// Forget set values
    pub(super) fresh: Option<bool>,
    /// Then get_run
    pub(super) background: Option<bool>,
    /// Secrets by name, in place of the keychain's. Only a command can give them.
    #[serde(skip)]
    pub(super) secrets: Vec<(String, Secret)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Sandbox {
    Safe,
    Developer,
}

impl Options {
    /// Refuses a risky option that lacks its opt-in, or that the user has forbidden.
    pub(super) fn check_opt_ins(&self, settings: &RunSettings) -> Result<()> {
        if self.is_developer() {
            let risk = "The developer sandbox lets scripts read any file and start programs";
            opt_in(
                risk,
                "allowDeveloperSandbox",
                self.allow_developer_sandbox,
                settings.allow_developer_sandbox,
            )?;
        }
        if self.insecure == Some(true) {
            let risk = "insecure sends requests, and their secrets, to servers that are not verified";
            opt_in(risk, "allowInsecureTls", self.allow_insecure_tls, settings.allow_insecure_tls)?;
        }
        Ok(())
    }

    /// Naming a description is asking for that, unless the call says otherwise.
    pub(super) fn validates(&self) -> bool {
        self.validate.unwrap_or(self.spec_path.as_ref().is_some_and(|path| !path.is_empty()))
    }

    pub(super) fn is_developer(&self) -> bool {
        self.sandbox == Some(Sandbox::Developer)
    }

    /// The methods that targets may have, in upper case. With none, any.
    pub(super) fn methods(&self) -> Vec<String> {
        self.methods.iter().flatten().map(|method| method.trim().to_ascii_uppercase()).collect()
    }

    /// Refuses a method that no request could have, such as two in one text.
    pub(super) fn check_methods(&self) -> Result<()> {
        let is_word = |method: &String| {
            !method.is_empty()
                && method.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        if !self.methods().iter().all(is_word) {
            return Err(Error::invalid(
                "methods must list each method by itself.",
                r#"Write ["GET", "HEAD"], or leave it out to send all."#,
            ));
        }
        Ok(())
    }

    /// How often each request is sent, unless a data file decides.
    pub(super) fn known_iterations(&self) -> Option<u32> {
        (self.csv_file_path.is_none() && self.json_file_path.is_none()).then(|| self.iterations.unwrap_or(1))
    }

    /// A job with these options, and nothing to send yet.
    pub(super) fn job(&self, settings: &RunSettings) -> Job {
        let mut job = Job::default();
        job.iterations = self.known_iterations();
        job.methods = self.methods();
        job.parallel = self.parallel == Some(true);
        job.delay = self.delay_ms.map(|ms| Duration::from_millis(ms.into()));
        job.listen = self.listen_ms.map(|ms| Duration::from_millis(ms.into()));
        job.max_messages = self.max_messages;
        job.keeps_bodies = self.validates();
        job.bail = self.bail == Some(true);
        job.developer_sandbox = self.is_developer();
        job.insecure = self.insecure == Some(true);
        job.no_proxy = self.no_proxy == Some(true);
        job.timeout = self.timeout_ms.map_or(settings.timeout, |ms| Duration::from_millis(ms.into()));
        job
    }

    /// The options that will have no effect.
    pub(super) fn warnings(&self, requests: usize) -> impl Iterator<Item = String> {
        [
            (
                self.iterations.is_some() && self.known_iterations().is_none(),
                "iterations is ignored, because the data file has one row for each iteration.",
            ),
            (
                self.parallel == Some(true) && self.known_iterations() == Some(1),
                "parallel has no effect: only iterations run in parallel, and there is one.",
            ),
            (
                self.delay_ms.is_some_and(|ms| ms > 0) && requests == 1,
                "delayMs has no effect: bru waits only between the requests of one iteration.",
            ),
            (
                self.bail == Some(true) && self.validates() && requests > 1,
                "bail does not stop at an OpenAPI violation: responses are validated when the run has ended.",
            ),
            (
                self.insecure == Some(true) && self.ca_cert_path.is_some(),
                "caCertPath is ignored, because insecure turns verification off.",
            ),
        ]
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, warning)| warning.to_owned())
    }
}

fn opt_in(risk: &str, argument: &str, given: Option<bool>, is_permitted: bool) -> Result<()> {
    let hint = match (is_permitted, given) {
        (true, Some(true)) => return Ok(()),
        (true, _) => format!("If the user accepts that, add {argument}: true."),
        (false, _) => {
            "This server's configuration forbids it, whatever a call says. Run without it.".to_owned()
        }
    };
    Err(Error::new(Code::OptInRequired, format!("{risk}."), hint))
}
