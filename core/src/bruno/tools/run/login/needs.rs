//! The logins that a run needs: finding their tokens, and refreshing them.

use std::collections::BTreeMap;
use std::time::Duration;

use super::grant::{Grant, Grants};
use super::oauth::Proof;
use super::remedy::remedy;
use crate::bruno::analysis::credentials::redact::Hidden;
use crate::bruno::store::{Logins, StoredLogin};
use crate::bruno::tools::run::run_variables::RunVariables;
use crate::bruno::tools::run::{Options, Runner, Selection};
use crate::ports::bru::Job;
use crate::ports::secrets::Secret;
use crate::text::listing::some_of;
use crate::{Code, RelPath};

/// The seconds after which a token is refreshed if the server did not say how long it holds.
const ASSUMED_LIFETIME: i64 = 300;

/// The requests of a run that share one login.
pub(crate) struct Need {
    grant: Grant,
    requests: Vec<RelPath>,
    /// A sentence that ends with the command for the user.
    remedy: String,
}

/// What a run is told of its logins.
#[derive(Default)]
pub(crate) struct Supplied {
    pub(crate) warnings: Vec<String>,
    /// For each request that was given a token, what to do if the server refuses it.
    pub(crate) remedies: BTreeMap<String, String>,
}

/// The logins of `requests`, which all have the authorization-code grant.
pub(crate) fn needs(
    requests: &[RelPath],
    selection: &Selection<'_>,
    values: &RunVariables,
    options: &Options,
    job: &Job,
) -> Vec<Need> {
    let mut needs: Vec<Need> = Vec::new();
    if requests.is_empty() {
        return needs;
    }
    let grants = Grants::new(values, job);
    for request in requests {
        let Some(grant) = selection.chain(request).and_then(|chain| grants.of(&chain)) else { continue };
        match needs.iter_mut().find(|need| need.grant.is_like(&grant)) {
            Some(need) => need.requests.push(request.clone()),
            None => {
                let remedy = remedy(request, selection, values, options);
                needs.push(Need { grant, requests: vec![request.clone()], remedy });
            }
        }
    }
    needs
}

/// Gives `job` the tokens, and for each request without one the reason. A dry run refreshes none.
pub(crate) async fn supply(
    runner: &Runner,
    needs: &[Need],
    job: &mut Job,
    hidden: &mut Hidden,
    is_dry_run: bool,
) -> Supplied {
    let mut supplied = Supplied::default();
    if needs.is_empty() {
        return supplied;
    }
    let mut logins = runner.store.logins(&job.collection);
    if let Ok(logins) = &logins {
        hide_tokens(logins, hidden);
    }
    let run_time = if is_dry_run { None } else { Some(job.timeout) };
    for need in needs {
        let paths = some_of(need.requests.iter().map(RelPath::to_string), 3);
        let mut warnings = Vec::new();
        let token = match &mut logins {
            Ok(logins) => {
                let token = need.token(runner, logins, run_time, hidden, &mut warnings).await;
                // A refresh brings new ones.
                hide_tokens(logins, hidden);
                warnings.extend(need.scope_warning(logins));
                token
            }
            Err(error) => {
                Err(format!("Its OAuth 2 login cannot be looked up: {} {}", error.message(), error.hint()))
            }
        };
        for request in &need.requests {
            match &token {
                Ok(token) => {
                    job.tokens.insert(request.clone(), token.clone());
                    supplied.remedies.insert(request.to_string(), need.if_refused());
                }
                Err(reason) => drop(job.without_login.insert(request.clone(), reason.clone())),
            }
        }
        warnings.extend(token.err());
        supplied.warnings.extend(warnings.iter().map(|warning| format!("{paths}: {warning}")));
    }
    supplied
}

impl Need {
    /// The token to send, or whole sentences on why there is none. Without a `run_time`, none is refreshed.
    async fn token(
        &self,
        runner: &Runner,
        logins: &mut Logins<'_>,
        run_time: Option<Duration>,
        hidden: &Hidden,
        warnings: &mut Vec<String>,
    ) -> Result<Secret, String> {
        let Self { grant, remedy, .. } = self;
        if let Some(name) = grant.unfilled(&["accessTokenUrl", "clientId"]) {
            return Err(format!(
                "Its OAuth 2 login is looked up before the run, when {{{{{name}}}}} has no value. Define that in the environment."
            ));
        }
        let Some(mut login) = logins.find(grant.token_url(), grant.client_id()).cloned() else {
            return Err(format!(
                "It needs the user's login (OAuth 2 grant authorization_code), and none is stored. {remedy}"
            ));
        };
        let age = runner.store.clock().now().as_second().saturating_sub(login.obtained_at);
        let has_expired = login.lifetime.is_some_and(|lifetime| age >= lifetime);
        // A token should outlast the run, but a short-lived one is not refreshed at every run.
        let lifetime = login.lifetime.unwrap_or(ASSUMED_LIFETIME);
        let is_due = run_time.is_some_and(|time| age >= lifetime - (lifetime / 2).min(time.as_secs() as i64));
        match &login.refresh_token {
            Some(refresh_token) if is_due => {
                match self.refresh(runner, logins, &login, refresh_token, hidden).await {
                    Ok(refreshed) => login = refreshed,
                    Err(reason) if has_expired => {
                        return Err(format!("The user's login has expired. {reason}"));
                    }
                    Err(reason) => {
                        warnings.push(format!("The user's login could not be refreshed. {reason}"))
                    }
                }
            }
            None if has_expired => {
                return Err(format!(
                    "The user's login has expired, and came with no refresh token. {remedy}"
                ));
            }
            _ => {}
        }
        if grant.auth().setting("tokenSource") != "id_token" {
            return Ok(login.access_token);
        }
        login.id_token.ok_or_else(|| {
            format!("The user's login has no ID token, which needs the scope openid. {remedy}")
        })
    }

    async fn refresh(
        &self,
        runner: &Runner,
        logins: &mut Logins<'_>,
        login: &StoredLogin,
        refresh_token: &Secret,
        hidden: &Hidden,
    ) -> Result<StoredLogin, String> {
        let Self { grant, remedy, .. } = self;
        if let Some(name) = grant.unfilled(&["clientSecret", "additionalParameters/refresh"]) {
            return Err(format!("It cannot be refreshed while {{{{{name}}}}} has no value."));
        }
        if grant.proxy().is_some_and(|proxy| login.proxy != Some(proxy)) {
            return Err(format!(
                "It is not refreshed through a proxy that was set after the login. {remedy}"
            ));
        }
        let now = runner.store.clock().now().as_second();
        let tokens = match grant
            .ask(runner, &login.refresh_url, Proof::RefreshToken(refresh_token), hidden)
            .await
        {
            Ok(tokens) => tokens,
            Err(error) if error.code() == Code::Refused => {
                return Err(format!("{} {remedy}", error.message()));
            }
            Err(error) => {
                return Err(format!("{} {} If that does not help: {remedy}", error.message(), error.hint()));
            }
        };
        let mut login = login.clone();
        (login.access_token, login.obtained_at, login.lifetime) = (tokens.access, now, tokens.lifetime);
        login.refresh_token = tokens.refresh.or(login.refresh_token);
        login.id_token = tokens.id.or(login.id_token);
        logins
            .put(login.clone())
            .map_err(|error| format!("Its new tokens cannot be stored: {} {remedy}", error.message()))?;
        Ok(login)
    }

    fn if_refused(&self) -> String {
        let auth = self.grant.auth();
        if auth.setting("tokenPlacement") == "header" && auth.setting("tokenHeaderPrefix").is_empty() {
            return format!(
                "It was sent without a tokenHeaderPrefix, and most servers want Bearer. Otherwise: {}",
                self.remedy
            );
        }
        self.remedy.clone()
    }

    /// Logins that differ only in their scope take each other's place.
    fn scope_warning(&self, logins: &Logins<'_>) -> Option<String> {
        let login = logins.find(self.grant.token_url(), self.grant.client_id())?;
        let granted = Vec::from_iter(login.scope.split_whitespace());
        if self.grant.auth().setting("scope").split_whitespace().all(|scope| granted.contains(&scope)) {
            return None;
        }
        Some(format!(
            "The stored login was made with another scope, which may not be enough. {}",
            self.remedy
        ))
    }
}

fn hide_tokens(logins: &Logins<'_>, hidden: &mut Hidden) {
    for login in &logins.all {
        for token in [&login.access_token].into_iter().chain(&login.refresh_token).chain(&login.id_token) {
            hidden.add_secret(token.expose());
        }
    }
}
