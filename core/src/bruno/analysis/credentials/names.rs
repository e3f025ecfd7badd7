//! Telling from its name whether a header, a param or a variable holds a credential.

use std::sync::LazyLock;

use regex::Regex;

use super::detect::compile;

/// Words that mark a credential wherever they stand, also run together with others.
const ANYWHERE: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "clientassertion",
    "jwtassertion",
    "codeverifier",
    "samlresponse",
    "secret",
    "apikey",
    "accesskey",
    "privatekey",
    "subscriptionkey",
    "signingkey",
    "encryptionkey",
    "credential",
    "authorization",
    "cookie",
    "sessionid",
];

/// Words that do so only at the end: `authToken` holds one and `authMode` does not.
const AT_THE_END: &[&str] = &[
    "auth",
    "authentication",
    "pw",
    "pwd",
    "pass",
    "pin",
    "otp",
    "jwt",
    "bearer",
    "session",
    "sid",
    "signature",
    "sig",
    "wsse",
    "csrf",
    "xsrf",
    "pat",
];

/// Last words that make a name one of something about a credential, as in `secretName`.
const ABOUT: &[&str] = &[
    "url",
    "uri",
    "endpoint",
    "path",
    "file",
    "name",
    "type",
    "mode",
    "length",
    "count",
    "expiry",
    "ttl",
    "prefix",
    "placement",
    "source",
    "policy",
    "enabled",
    "scope",
    "scopes",
    "username",
    "user",
    "email",
    "issuer",
    "audience",
    "limit",
    "version",
    "hint",
    "names",
    "types",
    "urls",
    "paths",
    "policies",
    "kind",
    "category",
    "categories",
    "status",
    "statuses",
    "description",
    "label",
    "format",
    "algorithm",
    "method",
    "methods",
    "permissions",
    "strength",
    "protection",
    "scans",
    "alerts",
    "date",
    "timestamp",
    "expires",
    "expiration",
    "lifetime",
    "duration",
    "timeout",
];

/// Endings of the ids that are credentials themselves. Any other id only refers to one.
const SECRET_IDS: &[&str] = &["sessionid", "sessionids", "secretid", "accesskeyid", "cookieid"];

/// Words and features that hold `secret` and mean something else.
const LOOKALIKES: &[&str] = &["secretar", "secretscanning"];

/// Words before a final `key` that make it one, unlike that of a project or a row.
const KEY_OF: &[&str] =
    &["account", "admin", "app", "application", "auth", "client", "functions", "license", "master"];

/// First words that make a name that of a switch.
const SWITCHES: &[&str] =
    &["allow", "exclude", "has", "hide", "include", "is", "must", "should", "show", "use", "with"];

/// Words before `token` that make it a place in a listing.
const PAGING: &[&str] = &["page", "next", "continuation", "cursor", "sync"];

/// Whether `name`, in any of the usual spellings, is one that people give to credentials.
pub(crate) fn looks_like_credential(name: &str) -> bool {
    if !has_telling_letters(name) {
        return false;
    }
    let words = words(name);
    let Some(last) = words.last().map(String::as_str) else { return false };
    let joined = LOOKALIKES.iter().fold(words.concat(), |joined, word| joined.replace(word, ""));
    let is_token = words.iter().any(|word| word.ends_with("token"))
        && !PAGING.iter().any(|word| joined.contains(&format!("{word}token")));
    let is_key =
        matches!(words.as_slice(), [.., owner, key] if key == "key" && KEY_OF.contains(&owner.as_str()));
    let mentions_one =
        is_token || is_key || AT_THE_END.contains(&last) || ANYWHERE.iter().any(|word| joined.contains(word));
    mentions_one && !is_about_one(&words, &joined)
}

/// A quick test, since every member of every body is asked about and hardly any passes it.
fn has_telling_letters(name: &str) -> bool {
    static TELLING: LazyLock<Regex> =
        LazyLock::new(|| compile(&[ANYWHERE, AT_THE_END, &["token", "key"]].concat().join("|")));
    let letters = name.chars().filter(|c| c.is_alphabetic()).map(|c| c.to_ascii_lowercase());
    TELLING.is_match(&letters.collect::<String>())
}

/// Whether a name that mentions a credential is that of a switch for it, or of its id, type or date.
fn is_about_one(words: &[String], joined: &str) -> bool {
    let [earlier @ .., last] = words else { return false };
    // Words may be run together, as in `secretname`.
    let last = ANYWHERE.iter().find_map(|word| last.strip_prefix(word)).unwrap_or(last);
    let is_switch = earlier.first().is_some_and(|first| SWITCHES.contains(&first.as_str()));
    let is_id = matches!(last, "id" | "ids") && !SECRET_IDS.iter().any(|id| joined.ends_with(id))
        || joined.ends_with("clientid")
        || joined.ends_with("tokenid");
    // The verb alone is not enough: `token_expired` often holds a token for a test that must fail.
    let is_time = matches!(last, "at" | "on" | "in")
        && earlier.last().is_some_and(|verb| verb.ends_with("ed") || verb == "expires");
    ABOUT.contains(&last) || is_switch || is_id || is_time || joined.starts_with("accesscontrol")
}

/// The lower-case words of a name in camel, snake or kebab case, without digits.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len() + 4);
    let mut after_lower = false;
    for c in name.chars() {
        if after_lower && c.is_uppercase() {
            spaced.push(' ');
        }
        after_lower = c.is_lowercase();
        spaced.push(if c.is_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_told_from_their_neighbours() {
        let credentials = "Authorization Proxy-Authorization Set-Cookie X-API-Key apikey access_token authToken2 \
                           DB_PASSWORD clientSecret X-Amz-Security-Token JSESSIONID jwt db.pass X-Auth X-WSSE X-JWT-Assertion X-Auth-Key \
                           x-functions-key DD-APPLICATION-KEY app_key Authentication pw code_verifier";
        for name in credentials.split_whitespace() {
            assert!(looks_like_credential(name), "{name}");
        }
        let others = "id author key passenger authMode tokenUrl secretName nextPageToken max_tokens shipping \
                      Content-Type Access-Control-Allow-Credentials 42 client_credentials_scope password_grant_client_id \
                      secretary token_limit tokenId include_secrets X-Token-Version Idempotency-Key projectKey";
        for name in others.split_whitespace() {
            assert!(!looks_like_credential(name), "{name}");
        }
    }

    #[test]
    fn a_name_that_is_about_a_credential_is_not_one() {
        let about = "api_key_ids apiKeyId ssh_signing_key_id private_key_id credential_id secret_ids token_owner_id \
                     secret_types exclude_secret_types secretname secretNames secret_category token_status \
                     secret_scanning secret_scanning_push_protection_custom_link secret_protection hide_secret \
                     must_change_password token_expires_at token_last_used_at passwordChangedOn \
                     refresh_token_expires_in token_endpoint_auth_method password_strength";
        for name in about.split_whitespace() {
            assert!(!looks_like_credential(name), "{name}");
        }
        let credentials = "secret_id SECRETID sessionId session_ids ASP.NET_SessionId accessKeyId aws_access_key_id \
                           PASSWORD_PROD client_secret secret_scanning_token id_token api_keys secrets token_expired \
                           TOKEN_AT password_sign_in password_one_time authorization_header sendGridApiKey";
        for name in credentials.split_whitespace() {
            assert!(looks_like_credential(name), "{name}");
        }
    }
}
