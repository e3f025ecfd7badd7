//! The part of the server's environment that `bru` gets. Any request or script can read all of it.

use std::ffi::{OsStr, OsString};

use super::redact::Hidden;
use crate::bruno::RunSettings;
use crate::bruno::model::credentials::looks_like_credential;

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

/// No configuration passes these: the first would turn off TLS checks without an opt-in, the second
/// changes the output that is parsed, and the others steer the preloaded module.
const NEVER: [&str; 4] = ["NODE_TLS_REJECT_UNAUTHORIZED", "FORCE_COLOR", "BRUKIT_JOB", "BRUKIT_WAIT"];

/// The variables that are passed.
pub(super) fn passed(settings: &RunSettings) -> impl Iterator<Item = &(OsString, OsString)> {
    settings.server_environment.iter().filter(|(name, _)| is_passed(name, &settings.pass_environment))
}

/// Whether a passed variable could hold a secret, and Node can start without it.
pub(super) fn is_withheld_while_waiting(name: &OsStr) -> bool {
    let upper = name.to_string_lossy().to_ascii_uppercase();
    upper.ends_with("_PROXY")
        || looks_like_credential(&upper)
        || !(is_passed(name, &[]) || upper.starts_with("NODE_"))
}

/// Adds the passed credentials, also those in the address of a proxy.
pub(super) fn hide_credentials(settings: &RunSettings, hidden: &mut Hidden) {
    for (name, value) in passed(settings) {
        let value = value.to_string_lossy();
        hidden.add_variable(&name.to_string_lossy(), &value.as_ref().into(), false);
        let user = value.split_once("://").and_then(|(_, rest)| rest.rsplit_once('@'));
        if let Some((_, password)) = user.and_then(|(user, _)| user.split_once(':')) {
            hidden.add_secret(password);
        }
    }
}

pub(super) fn search_path(settings: &RunSettings) -> Option<&OsStr> {
    let path = settings.server_environment.iter().find(|(name, _)| name.eq_ignore_ascii_case("PATH"));
    path.map(|(_, value)| value.as_os_str())
}

fn is_passed(name: &OsStr, further: &[String]) -> bool {
    let Some(name) = name.to_str().map(str::to_ascii_uppercase) else { return false };
    let matches = |pattern: &str| match pattern.to_ascii_uppercase().strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name.eq_ignore_ascii_case(pattern),
    };
    !NEVER.into_iter().any(matches)
        && ALLOWED.into_iter().chain(further.iter().map(String::as_str)).any(matches)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_listed_names_pass_and_no_pattern_lets_a_dangerous_one_through() {
        let passes = |name: &str, further: &str| is_passed(name.as_ref(), &[further.to_owned()]);
        assert!(passes("Path", "") && passes("https_proxy", "") && passes("LC_ALL", ""));
        assert!(!passes("GITHUB_TOKEN", "") && !passes("NODE_OPTIONS", "") && !passes("PATHS", ""));
        assert!(passes("AWS_PROFILE", "AWS_*") && !passes("AWS_PROFILE", "AWS"));
        assert!(!passes("NODE_TLS_REJECT_UNAUTHORIZED", "*"));
    }
}
