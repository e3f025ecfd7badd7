//! The logins that `bru` does not perform, or performs with other values.

use super::{Effect, Review, parses_unfilled};
use crate::bruno::analysis::variables::{Layer, Scope, has_placeholder};
use crate::bruno::model::Format;
use crate::bruno::model::url::{Url, halves};
use crate::bruno::model::view::{Auth, Login};

pub(super) const MODE: &str = "/request/auth/mode";

pub(super) fn review(review: &mut Review<'_>) {
    let Some((layer, auth)) = review.chain.auth() else { return };
    folders_without_auth(review, layer);
    let mut report = |effect, member: &str, message: &str| {
        let pointer = match auth.settings().get(member) {
            Some(_) => format!("/request/auth/{}/{member}", auth.member()),
            None => MODE.to_owned(),
        };
        review.report(effect, layer, &pointer, message);
    };
    if let Some((member, reason)) = why_no_login(auth) {
        return report(Effect::NoLogin, member, &reason);
    }
    if auth.is_code_grant() {
        let message = "The OAuth 2 grant authorization_code needs a browser, so plain bru does not log in. Runs \
                       through bruno-mcp do, once the user has run `bruno-mcp login`.";
        return report(Effect::UsersLogin, "grantType", message);
    }
    if auth.mode() == "oauth2" && auth.setting("tokenPlacement").is_empty() {
        let message = "The OAuth 2 login has no tokenPlacement, so bru fetches a token and does not send it. Set \
                       that to header, and tokenHeaderPrefix to Bearer.";
        report(Effect::Altered, "grantType", message);
    }
    if auth.mode() == "oauth2" && auth.setting("tokenSource") == "id_token" {
        report(
            Effect::Altered,
            "tokenSource",
            "bru ignores tokenSource and sends the access token, not the ID token. Fetch the ID token in a \
             request of its own, and send it with bearer auth.",
        );
    }
    if auth.mode() == "digest"
        && let Some(member) =
            ["username", "password"].into_iter().find(|it| has_placeholder(auth.setting(it)))
    {
        report(Effect::OldCli, member, "bru 4.0 fills in no variables in digest auth. Use bru 4.3 or newer.");
    }
    if let Some(Login::KeyInQuery { name, value }) = auth.login() {
        key_in_query(review, layer, name, value);
    }
    empty_login(review, layer, auth);
}

/// It is still sent, because a test may want to see it refused.
fn empty_login(review: &mut Review<'_>, layer: Layer<'_>, auth: Auth<'_>) {
    let is_empty = |text: &str| review.in_force.fill_settled(text).trim().is_empty();
    let what = match auth.login() {
        Some(Login::Bearer { token }) if is_empty(token) => "The bearer token is",
        Some(Login::Basic { username, password }) if is_empty(username) && is_empty(password) => {
            "The user name and the password are"
        }
        Some(Login::KeyInHeader { value, .. } | Login::KeyInQuery { value, .. }) if is_empty(value) => {
            "The API key is"
        }
        _ => return,
    };
    if !review.script_calls("setHeader") {
        let message = format!(
            "{what} empty, so the request goes without a login. Give a value, or set the auth to none."
        );
        review.report(Effect::Altered, layer, MODE, message);
    }
}

/// Whether the settings of a login keep `bru` from performing it, whatever the request.
pub(crate) fn is_never_performed(auth: Auth<'_>) -> bool {
    why_no_login(auth).is_some()
}

/// The setting that keeps `bru` from logging in, whatever the request, and the reason.
pub(crate) fn why_no_login(auth: Auth<'_>) -> Option<(&'static str, String)> {
    let first_blank =
        |members: &[&'static str]| members.iter().copied().find(|it| auth.setting(it).is_empty());
    let lacks = |member, login: &str| {
        (member, format!("The {login} has no {member}, so bru does not log in. Fill it in."))
    };
    match auth.mode() {
        "oauth2" if auth.is_code_grant() => {
            let member = first_blank(&["authorizationUrl", "accessTokenUrl", "clientId"])?;
            Some(("grantType", lacks(member, "OAuth 2 grant authorization_code").1))
        }
        "oauth2" => {
            let needed: &[_] = match auth.setting("grantType") {
                "client_credentials" => &["accessTokenUrl", "clientId"],
                "password" => &["accessTokenUrl", "clientId", "username", "password"],
                grant => return Some(("grantType", unsupported_grant(grant))),
            };
            if !auth.fetches_token() {
                let reason = "autoFetchToken is off, and bru has none of the tokens that Desktop keeps, so it \
                              does not log in. Turn autoFetchToken on.";
                return Some(("autoFetchToken", reason.to_owned()));
            }
            Some(lacks(first_blank(needed)?, "OAuth 2 login"))
        }
        "digest" => Some(lacks(first_blank(&["username", "password"])?, "digest auth")),
        "awsv4" if auth.setting("profileName").is_empty() => {
            Some(lacks(first_blank(&["accessKeyId", "secretAccessKey"])?, "AWS login without a profile"))
        }
        "wsse" if has_placeholder(auth.setting("password")) => {
            let reason = "bru computes the WSSE digest before it fills in variables, so it logs in with the \
                          braces as the password. Set the auth to none, and build the X-WSSE header in a \
                          pre-request script.";
            Some(("password", reason.to_owned()))
        }
        "apikey" if auth.setting("value").is_empty() => None,
        "apikey" if auth.login().is_none() => {
            let reason = "The API key's placement is neither header nor queryparams, so bru does not send the \
                          key. Choose one.";
            Some(("placement", reason.to_owned()))
        }
        "apikey" => Some(lacks(first_blank(&["key"])?, "API key auth")),
        _ if !auth.has_known_mode() => Some((
            "mode",
            "Bruno knows no auth mode of this name, so bru does not log in. Correct it.".into(),
        )),
        _ => None,
    }
}

fn unsupported_grant(grant: &str) -> String {
    let cause = match grant {
        "implicit" => "The OAuth 2 grant implicit needs Desktop's browser",
        _ => "The OAuth 2 login has no known grantType",
    };
    format!(
        "{cause}, so bru does not log in. Use the authorization_code, client_credentials or password grant, or \
         bearer auth with a token that is kept in a secret."
    )
}

/// `bru` adds such a key with a URL parser, while the URL and the key still have their braces.
fn key_in_query(review: &mut Review<'_>, layer: Layer<'_>, name: &str, value: &str) {
    let text = review.item().request().url();
    let url = Url::split(text);
    let (effect, outcome) = if name.is_empty() {
        return;
    } else if !parses_unfilled(text) {
        if url.pairs().any(|pair| halves(pair).0 == name) {
            return;
        }
        (Effect::NoLogin, "this key is not sent, for the URL is not valid until then")
    } else if has_placeholder(name) || has_placeholder(value) {
        (Effect::NoLogin, "those in the key are sent unfilled")
    } else if has_placeholder(url.query.unwrap_or_default())
        || url.has_literal_scheme() && has_placeholder(url.path)
    {
        (Effect::Altered, "those in the URL are sent unfilled")
    } else if has_placeholder(url.authority) && url.authority.contains(char::is_uppercase) {
        (Effect::Altered, "those in the host are looked up in lower case")
    } else {
        return;
    };
    let message = format!(
        "Unlike Desktop, bru adds an API key to the query before it fills in variables, so {outcome}. Put the \
         key in the URL itself, and set the auth to none."
    );
    let effect = if review.script_calls("setUrl") { Effect::Altered } else { effect };
    review.report(effect, layer, "/request/auth/apikey/placement", message);
}

/// `owner` is the file whose auth is used. A YAML folder that says nothing about auth reads as `none`
/// too, so only `.bru` shows that the user chose it.
fn folders_without_auth(review: &mut Review<'_>, owner: Layer<'_>) {
    let below = review.chain.layers().iter().rev().take_while(|layer| layer.source != owner.source);
    for &folder in below.filter(|layer| layer.scope == Scope::Folder) {
        if folder.item().request().auth().mode() == "none" && folder.source.ends_with(Format::Bru.extension())
        {
            let message = format!(
                "This folder has no auth, but bru passes over it and gives the auth of {} to the requests that \
                 inherit. Set their auth to none, or the folder's to inherit.",
                owner.source
            );
            review.report(Effect::Altered, folder, MODE, message);
        }
    }
}
