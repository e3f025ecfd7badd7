//! One authorization-code grant with its variables filled in, and its requests to the token endpoint.
//!
//! Each such request is a job by itself, with no script in it. So a refresh token never enters the process
//! of a run.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use super::oauth::{self, Proof, Tokens};
use crate::bruno::analysis::credentials::redact::{Hidden, Redactor};
use crate::bruno::analysis::variables::{Chain, Variables, fields, placeholders, rewrite_fields};
use crate::bruno::format::Document;
use crate::bruno::model::view::{Auth, Item};
use crate::bruno::model::{FileKind, Format};
use crate::bruno::store::StoredLogin;
use crate::bruno::store::script_variables::Binding;
use crate::bruno::tools::run::host_rules::HostRules;
use crate::bruno::tools::run::run_variables::RunVariables;
use crate::bruno::tools::run::{Runner, redaction};
use crate::ports::bru::{FileContents, Finish, Job, Watcher};
use crate::revision::Revision;
use crate::{RelPath, Result};

/// Shorter than the wait for the lock that is held meanwhile.
const TIMEOUT: Duration = Duration::from_secs(20);
const FILE: &str = "token.bru";

/// It holds secrets, so it has no `Debug`.
pub(super) struct Grant {
    /// The auth, the proxy and the client certificates, as a collection's model has them.
    model: Value,
    /// Those of the secrets that went into it.
    bindings: BTreeSet<Binding>,
    /// A job with the run's connection options, and nothing to send.
    blank: Job,
}

/// Works out the grants of one collection in one environment.
pub(super) struct Grants<'a> {
    job: &'a Job,
    revealed: Variables,
    /// The same without one bound value each, which shows whether a grant uses it.
    without_bound: Vec<(Variables, &'a [Binding])>,
}

impl<'a> Grants<'a> {
    pub(super) fn new(values: &'a RunVariables, job: &'a Job) -> Self {
        let revealed = |except| values.revealed(&job.process_variables, except);
        let without_bound =
            values.bound().map(|(name, bindings)| (revealed(Some(name)), bindings.as_slice()));
        Self { job, without_bound: without_bound.collect(), revealed: revealed(None) }
    }

    /// The grant of the request at the end of `chain`, if it has one.
    pub(super) fn of(&self, chain: &Chain<'_>) -> Option<Grant> {
        let (_, auth) = chain.auth().filter(|(_, auth)| auth.is_code_grant())?;
        let [proxy, certificates] = chain.layers().first()?.item().config().connection();
        let written = json!({
            "request": {"auth": {"mode": "oauth2", "oauth2": auth.settings()}},
            "config": {"proxy": proxy, "clientCertificates": certificates},
        });
        let filled = |variables: &Variables| {
            let (in_force, mut model) = (variables.in_force(chain), written.clone());
            rewrite_fields(&mut model, |_, field| Some(in_force.fill_shown(field.text)));
            (model, self.job.client_certificates.as_ref().map(|text| in_force.fill_shown(text)))
        };
        let whole = filled(&self.revealed);
        let used = self.without_bound.iter().filter(|(variables, _)| filled(variables) != whole);
        let bindings = used.flat_map(|(_, bindings)| bindings.iter().cloned()).collect();

        let mut blank = Job::default();
        blank.collection.clone_from(&self.job.collection);
        blank.process_variables.clone_from(&self.job.process_variables);
        blank.ca_certificates.clone_from(&self.job.ca_certificates);
        let (model, client_certificates) = whole;
        blank.client_certificates = client_certificates;
        (blank.insecure, blank.no_proxy, blank.timeout) = (self.job.insecure, self.job.no_proxy, TIMEOUT);
        Some(Grant { model, bindings, blank })
    }
}

impl Grant {
    pub(super) fn auth(&self) -> Auth<'_> {
        Item::new(&self.model).request().auth()
    }

    /// The folder of its collection.
    pub(super) fn collection(&self) -> &Path {
        &self.blank.collection
    }

    pub(super) fn token_url(&self) -> &str {
        self.auth().setting("accessTokenUrl").trim()
    }

    pub(super) fn client_id(&self) -> &str {
        self.auth().setting("clientId")
    }

    /// Whether both would use the same stored login.
    pub(super) fn shares_login_with(&self, other: &Self) -> bool {
        (self.token_url(), self.client_id()) == (other.token_url(), other.client_id())
    }

    /// Whether both would also take the same token from it, and want the same of it.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let is_same = |member| self.auth().setting(member) == other.auth().setting(member);
        self.shares_login_with(other) && is_same("scope") && is_same("tokenSource")
    }

    /// A variable without a value in one of these settings, or in a part of one.
    pub(super) fn unfilled(&self, members: &[&str]) -> Option<&str> {
        let is_wanted = |pointer: &str| {
            let inside = pointer.strip_prefix("/request/auth/oauth2/").unwrap_or_default();
            members.iter().any(|member| inside.starts_with(member))
        };
        let mut wanted = fields(&self.model).into_iter().filter(|it| it.is_live && is_wanted(&it.pointer));
        wanted.find_map(|field| placeholders(field.text).next().map(|name| &field.text[name]))
    }

    /// The digest of the collection's own proxy, if the token request would go through one.
    pub(super) fn proxy(&self) -> Option<String> {
        let config = Item::new(&self.model).config();
        if !config.has_own_proxy() || self.blank.no_proxy {
            return None;
        }
        Some(Revision::of_parts([config.connection()[0].to_string().as_bytes()]).to_string())
    }

    pub(super) fn rules(&self, runner: &Runner) -> HostRules {
        HostRules::new(&runner.policy, &self.bindings)
    }

    /// The login that these tokens of a first request make, at the time `now`.
    pub(super) fn login(&self, tokens: Tokens, now: i64) -> StoredLogin {
        let refresh_url = match self.auth().setting("refreshTokenUrl").trim() {
            "" => self.token_url(),
            url => url,
        };
        StoredLogin {
            token_url: self.token_url().to_owned(),
            client_id: self.client_id().to_owned(),
            refresh_url: refresh_url.to_owned(),
            proxy: self.proxy(),
            scope: self.auth().setting("scope").to_owned(),
            access_token: tokens.access,
            refresh_token: tokens.refresh,
            id_token: tokens.id,
            obtained_at: now,
            lifetime: tokens.lifetime,
        }
    }

    /// Asks `url` for tokens. The error shows none of the values in `hidden`, and has the code `Refused` only if
    /// `proof` is no longer valid.
    pub(super) async fn ask(
        &self,
        runner: &Runner,
        url: &str,
        proof: Proof<'_>,
        hidden: &Hidden,
    ) -> Result<Tokens> {
        let mut hidden = hidden.clone();
        hidden.add_secret(self.auth().setting("clientSecret"));
        match proof {
            Proof::Code { code, verifier, .. } => {
                [code, verifier].iter().for_each(|it| hidden.add_secret(it.expose()))
            }
            Proof::RefreshToken(token) => hidden.add_secret(token.expose()),
        }
        let request = oauth::token_request(self.auth(), url, proof);
        Item::new(&request)
            .request()
            .headers()
            .iter()
            .for_each(|row| hidden.add_header(row.name(), &row.value()));
        let redactor = Redactor::new(&hidden)?;
        let file = Document::create(Format::Bru, FileKind::Request, &request)
            .map_err(|error| error.map_texts(|text| redactor.text(&text)))?;

        let mut marker = json!({"version": "1", "name": "login", "type": "collection"});
        for (name, setting) in self.model["config"].as_object().into_iter().flatten() {
            if !setting.is_null() {
                marker[name] = setting.clone();
            }
        }
        let mut job = self.blank.clone();
        job.files.push(("bruno.json".to_owned(), FileContents::Text(marker.to_string())));
        job.files.push((FILE.to_owned(), FileContents::Text(file.text().to_owned())));
        job.targets.push(RelPath::default().join(FILE));
        self.rules(runner).apply(&mut job)?;
        // Without the guards, bru masks tokens in its report.
        job.may_lack_guards = false;
        let result = runner.bru.prepare(job)?.run(&Unwatched).await?;
        redaction::open_tokens(result, hidden)
    }
}

/// A token request is not cancelled, or the refresh token that replaces the spent one would be lost.
struct Unwatched;

impl Watcher for Unwatched {
    fn is_cancelled(&self) -> bool {
        false
    }

    fn finished(&self, _: &RelPath, _: Finish) {}
}
