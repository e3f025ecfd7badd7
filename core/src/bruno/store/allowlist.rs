//! The part of the server's environment that `bru` gets. Any request or script can read all of it.

use std::ffi::{OsStr, OsString};

use crate::bruno::analysis::credentials::looks_like_credential;
use crate::bruno::analysis::credentials::redact::Hidden;
use crate::bruno::model::url::Url;
use crate::bruno::settings::RunSettings;
use crate::ports::bru::PassedVariable;

/// What Node needs to start, to find its way to a server and to trust it.
const ALLOWED: [&str; 32] = [
    "PATH",
    "HOME",
    "USER",
    "LOGNAME",
    "LANG",
    "LC_*",
    "TZ",
    "TMPDIR",
    "TEMP",
    "TMP",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "NODE_EXTRA_CA_CERTS",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "ASDF_DATA_DIR",
    "MISE_DATA_DIR",
    "NVM_DIR",
    "VOLTA_HOME",
    "SYSTEMROOT",
    "SYSTEMDRIVE",
    "WINDIR",
    "COMSPEC",
    "PATHEXT",
    "USERPROFILE",
    "USERNAME",
    "HOMEDRIVE",
    "HOMEPATH",
    "APPDATA",
    "LOCALAPPDATA",
];

/// No configuration passes this, which would turn off TLS checks without an opt-in.
const NEVER: &str = "NODE_TLS_REJECT_UNAUTHORIZED";

/// The variables that are passed.
pub(super) fn passed(settings: &RunSettings) -> impl Iterator<Item = &(OsString, OsString)> {
    settings.server_environment.iter().filter(|(name, _)| is_passed(name, &settings.pass_environment))
}

/// The same for a job of `bru`.
pub(crate) fn for_job(settings: &RunSettings) -> Vec<PassedVariable> {
    passed(settings)
        .map(|(name, value)| PassedVariable::new(name.clone(), value.clone(), is_private(name)))
        .collect()
}

/// Whether a passed variable could hold a secret, and Node can start without it.
fn is_private(name: &OsStr) -> bool {
    let upper = name.to_string_lossy().to_ascii_uppercase();
    upper.ends_with("_PROXY")
        || looks_like_credential(&upper)
        || !(is_passed(name, &[]) || upper.starts_with("NODE_"))
}

/// Adds the passed credentials, also those in the address of a proxy.
pub(crate) fn hide_credentials(settings: &RunSettings, hidden: &mut Hidden) {
    for (name, value) in passed(settings) {
        let value = value.to_string_lossy();
        hidden.add_variable(&name.to_string_lossy(), &value.as_ref().into(), false);
        // People paste a proxy's password without escaping it, so it may hold what would end the host.
        let plain = value
            .split_once("://")
            .map(|(scheme, rest)| format!("{scheme}://{}", rest.replace(['/', '?', '#'], "_")));
        if let Some(password) = plain.and_then(|plain| Url::split(&plain).password()) {
            hidden.add_secret(&value[password]);
        }
    }
}

fn is_passed(name: &OsStr, further: &[String]) -> bool {
    let Some(name) = name.to_str().map(str::to_ascii_uppercase) else { return false };
    let matches = |pattern: &str| match pattern.to_ascii_uppercase().strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name.eq_ignore_ascii_case(pattern),
    };
    name != NEVER && ALLOWED.into_iter().chain(further.iter().map(String::as_str)).any(matches)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_listed_names_pass_and_no_pattern_lets_a_dangerous_one_through() {
        let passes = |name: &str, further: &str| is_passed(name.as_ref(), &[further.to_owned()]);
        assert!(passes("Path", "") && passes("https_proxy", "") && passes("LC_ALL", ""));
        assert!(!passes("GITHUB_TOKEN", "") && !passes("NODE_PATH", "") && !passes("PATHS", ""));
        assert!(passes("AWS_PROFILE", "AWS_*") && !passes("AWS_PROFILE", "AWS"));
        assert!(!passes("NODE_TLS_REJECT_UNAUTHORIZED", "*"));
    }
}
