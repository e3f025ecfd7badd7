//! The user's own OAuth 2 logins: making and removing one from a terminal, and using it in runs ([`needs`]).

mod grant;
mod needs;
pub(super) mod oauth;
mod remedy;

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::json;

use self::grant::{Grant, Grants};
pub(super) use self::needs::{Need, needs, supply};
use self::oauth::{Attempt, Proof};
use super::run_variables::RunVariables;
use super::selection::{Selection, Target};
use super::{Options, Runner, option_files};
use crate::bruno::analysis::credentials::redact::Hidden;
use crate::bruno::analysis::fidelity::why_no_login;
use crate::bruno::model::Host;
use crate::bruno::model::url::Url;
use crate::bruno::store::{StoredLogin, allowlist};
use crate::ports::secrets::Secret;
use crate::text::listing::some_of;
use crate::{Code, Error, RelPath, Result};

/// The input of [`Bruno::begin_login`](crate::bruno::Bruno::begin_login) and of `logout`: a request, a folder or
/// a collection, with the options of a run that choose its variables and its connection.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LoginTarget {
    collection_root: String,
    relative_path: Option<String>,
    #[serde(flatten)]
    options: Options,
}

/// A login that waits for the user's browser.
pub struct PendingLogin {
    grant: Grant,
    attempt: Attempt,
    hidden: Hidden,
}

/// A login without its tokens.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ShownLogin {
    token_url: String,
    client_id: String,
    lifetime_seconds: Option<i64>,
    can_refresh: bool,
}

#[derive(Serialize)]
pub(crate) struct LoggedOut {
    removed: Vec<ShownLogin>,
}

impl PendingLogin {
    /// The address that the collection has registered with the server, which may be empty.
    pub fn callback_url(&self) -> &str {
        self.grant.auth().setting("callbackUrl").trim()
    }

    /// Where the code will be sent.
    pub fn token_url(&self) -> &str {
        self.grant.token_url()
    }

    /// The address at which the user logs in. The server then sends the browser to `callback`.
    pub fn authorization_url(&self, callback: &str) -> String {
        self.attempt.authorization_url(self.grant.auth(), callback)
    }
}

/// Does all that can refuse a login, so that nobody logs in for nothing.
pub(crate) fn begin(runner: &Runner, target: LoginTarget) -> Result<PendingLogin> {
    let (grant, values) = find_grant(runner, &target)?;
    if let Some((_, reason)) = why_no_login(grant.auth()) {
        return Err(Error::invalid(reason, "Complete the auth in Bruno, or with update_request."));
    }
    let everything =
        ["authorizationUrl", "accessTokenUrl", "refreshTokenUrl", "client", "scope", "additional"];
    refuse_unfilled(&grant, &everything, &values)?;
    let rules = grant.rules(runner);
    for (member, method) in [("authorizationUrl", "GET"), ("accessTokenUrl", "POST")] {
        let url = Url::split(grant.auth().setting(member).trim());
        // Anything else could have the system open a file or start a program. A browser takes `\` for `/`.
        if url.http_port().is_none() || Host::parse(url.host()).is_none() || url.authority.contains('\\') {
            let message = format!("The login's {member} is no http:// or https:// address.");
            return Err(Error::invalid(message, "Correct it in the auth, or in the variable that it uses."));
        }
        if let Some(rule) = rules.broken_by(method, &url) {
            let message = format!("The login cannot use {}, because {rule}.", url.host());
            return Err(Error::new(
                Code::Refused,
                message,
                "Add that host to the rule if the login may go there.",
            ));
        }
    }
    runner.store.logins(grant.collection())?.check()?;
    runner.bru.locate()?;

    let random = || runner.store.clock().new_id().replace('-', "");
    let attempt = Attempt { state: random(), verifier: Secret::new([random(), random(), random()].concat()) };
    let mut hidden = Hidden::default();
    values.hide(&mut hidden);
    Ok(PendingLogin { grant, attempt, hidden })
}

/// Takes the `query` with which the browser came to `callback`, and stores the tokens that its code buys.
pub(crate) async fn finish(
    runner: &Runner,
    pending: PendingLogin,
    callback: &str,
    query: &str,
) -> Result<ShownLogin> {
    let PendingLogin { grant, attempt, hidden } = pending;
    let (code, now) = (attempt.code_in(query)?, runner.store.clock().now().as_second());
    let proof = Proof::Code { code: &code, verifier: &attempt.verifier, callback };
    let login = grant.login(grant.ask(runner, grant.token_url(), proof, &hidden).await?, now);
    runner.store.logins(grant.collection())?.put(login.clone())?;
    Ok(login.into())
}

/// Removes the login of `target`. For a whole collection without an environment, it removes all of its logins.
pub(crate) fn logout(runner: &Runner, target: LoginTarget) -> Result<LoggedOut> {
    let removed = if target.relative_path.is_none() && target.options.environment.is_none() {
        runner.store.logins(Path::new(&target.collection_root))?.remove(|_| true)?
    } else {
        let (grant, values) = find_grant(runner, &target)?;
        refuse_unfilled(&grant, &["accessTokenUrl", "clientId"], &values)?;
        runner
            .store
            .logins(grant.collection())?
            .remove(|login| login.is_for(grant.token_url(), grant.client_id()))?
    };
    Ok(LoggedOut { removed: removed.into_iter().map(ShownLogin::from).collect() })
}

/// The grant that is in force at the target, or else the only one below it. With it come the variables that it
/// was filled with.
fn find_grant(runner: &Runner, target: &LoginTarget) -> Result<(Grant, RunVariables)> {
    let (options, settings) = (&target.options, &runner.store.settings().run);
    options.check_opt_ins(settings)?;
    let reader = runner.store.reader(&runner.store.collection(&target.collection_root)?);
    let paths = [target.relative_path.clone().unwrap_or_else(|| ".".to_owned())];
    let selection = Selection::new(&reader, Target::List { paths: &paths, with_streams: true }, options)?;
    let values = RunVariables::new(&reader, options)?;
    let mut job = options.job(settings);
    option_files::add(&mut job, &reader, options)?;
    job.collection = reader.collection.location.absolute();
    job.process_variables = allowlist::for_job(settings);
    let grants = Grants::new(&values, &job);

    let mut found: Vec<(&RelPath, Grant)> = Vec::new();
    if let Some((folder, _)) = &selection.folder {
        let (inside, inheriting) =
            (folder.join("request"), json!({"request": {"auth": {"mode": "inherit"}}}));
        found.extend(
            grants.of(&selection.inheritance.chain(&inside, &inheriting)).map(|grant| (folder, grant)),
        );
    }
    if found.is_empty() {
        for request in &selection.targets {
            if let Some(grant) = selection.chain(request).and_then(|chain| grants.of(&chain))
                && !found.iter().any(|(_, known)| known.shares_login_with(&grant))
            {
                found.push((request, grant));
            }
        }
    }
    let place = reader.collection.at(selection.named.first().unwrap_or(&RelPath::default()));
    if found.len() > 1 {
        let examples = some_of(found.iter().map(|(path, _)| path.to_string()), 5);
        return Err(Error::invalid(
            format!("{place} has {} different logins.", found.len()),
            format!("Name one of its requests: {examples}."),
        ));
    }
    let (_, grant) = found.pop().ok_or_else(|| {
        Error::new(
            Code::NotFound,
            format!("{place} has no auth with the OAuth 2 grant authorization_code."),
            "Name a request, a folder or a collection that has one. Runs perform the client_credentials and \
             password grants by themselves.",
        )
    })?;
    Ok((grant, values))
}

fn refuse_unfilled(grant: &Grant, members: &[&str], values: &RunVariables) -> Result<()> {
    let Some(name) = grant.unfilled(members) else { return Ok(()) };
    let secret = values.environments().find_map(|environment| environment.missing.get(name));
    let hint = match (secret, &values.keychain_failure) {
        (Some(_), Some(failure)) => return Err(failure.clone()),
        (Some(key), None) => key.missing_hint(),
        (None, _) => "Choose an environment that has it with -e, or give it with --var.".to_owned(),
    };
    Err(Error::invalid(format!("The login uses {{{{{name}}}}}, which has no value."), hint))
}

impl From<StoredLogin> for ShownLogin {
    fn from(login: StoredLogin) -> Self {
        Self {
            token_url: login.token_url,
            client_id: login.client_id,
            lifetime_seconds: login.lifetime,
            can_refresh: login.refresh_token.is_some(),
        }
    }
}
