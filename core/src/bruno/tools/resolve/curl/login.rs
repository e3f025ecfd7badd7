//! The auth of a curl command.

use super::Draft;
use super::word::Word;
use crate::bruno::analysis::fidelity::is_never_performed;
use crate::bruno::model::url::Url;
use crate::bruno::model::view::Auth;
use crate::bruno::tools::resolve::sent::FilledHeader;

/// Adds the options that log in, and takes the header that they replace out of `headers`. Returns
/// whether the login is an `Authorization` header that is the same for any host.
pub(super) fn add(draft: &mut Draft<'_>, url: &str, headers: &mut Vec<FilledHeader<'_>>) -> bool {
    let auth = draft.sent.chain.auth().map(|(_, auth)| auth);
    if Url::split(url).login().is_some() && auth.is_none_or(|auth| auth.login().is_some()) {
        // `bru` lets the login in a URL win.
        headers.retain(|header| !header.is("authorization"));
        return false;
    }
    if let Some(auth) = auth
        && let Some(user) = user(draft, auth)
    {
        draft.option("-u", user);
        headers.retain(|header| !header.is("authorization"));
        return auth.mode() == "basic";
    }
    headers.iter().any(|header| header.is("authorization"))
}

/// The `user:password` for the kinds of auth that curl performs, whose other options it adds.
fn user(draft: &mut Draft<'_>, auth: Auth<'_>) -> Option<Word> {
    let (mut domain, mut members) = (Word::default(), ["username", "password"]);
    match auth.mode() {
        // These are among the headers or in the URL already.
        "bearer" | "apikey" => return None,
        "basic" => {}
        "digest" | "awsv4" if is_never_performed(auth) => return None,
        "digest" => draft.flag("--digest"),
        "ntlm" => {
            draft.flag("--ntlm");
            if !auth.setting("domain").is_empty() {
                domain = draft.filled(auth.setting("domain")).and("\\");
            }
        }
        "awsv4" if auth.setting("profileName").is_empty() => {
            add_aws_scope(draft, auth);
            members = ["accessKeyId", "secretAccessKey"];
        }
        mode => {
            let remedy = match mode {
                "oauth2" => "Fetch a token, and add it with -H 'Authorization: Bearer …'.",
                "awsv4" => "It reads no AWS profile: add --aws-sigv4, and the profile's keys with -u.",
                _ => "Send the request with run_request.",
            };
            draft.warnings.push(format!(
                "curl cannot perform this {mode} auth, so the command does not log in. {remedy}"
            ));
            return None;
        }
    }
    let [name, password] = members.map(|member| draft.filled(auth.setting(member)));
    Some(domain.and(name).and(":").and(password))
}

fn add_aws_scope(draft: &mut Draft<'_>, auth: Auth<'_>) {
    // Like `bru`, curl takes what is left out at the end from the name of the host.
    let scope = match [auth.setting("region"), auth.setting("service")] {
        ["", ""] => String::new(),
        [region, ""] => format!(":{region}"),
        ["", service] => {
            draft.warnings.push("The AWS auth has no region, so the command signs for us-east-1.".into());
            format!(":us-east-1:{service}")
        }
        [region, service] => format!(":{region}:{service}"),
    };
    let scope = draft.filled(&scope);
    draft.option("--aws-sigv4", Word::text("aws:amz").and(scope));
    let token = draft.filled(auth.setting("sessionToken"));
    if token.as_text() != Some("") {
        let token = token.map_text(|text| text.replace(char::is_control, ""));
        draft.option("-H", Word::text("X-Amz-Security-Token: ").and(token));
    }
}
