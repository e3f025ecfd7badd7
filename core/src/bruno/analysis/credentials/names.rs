//! Telling from its name whether a header, a param or a variable holds a credential.

/// Words that mark a credential wherever they stand, also run together with others.
const ANYWHERE: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "clientassertion",
    "jwtassertion",
    "codeverifier",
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
];

/// Words before a final `key` that make it one, unlike that of a project or a row.
const KEY_OF: &[&str] =
    &["account", "admin", "app", "application", "auth", "client", "functions", "license", "master"];

/// First words that make a name that of a switch.
const SWITCHES: &[&str] = &["allow", "has", "include", "is", "show", "use", "with"];

/// Words before `token` that make it a place in a listing.
const PAGING: &[&str] = &["page", "next", "continuation", "cursor", "sync"];

/// Whether `name`, in any of the usual spellings, is one that people give to credentials.
pub(crate) fn looks_like_credential(name: &str) -> bool {
    let words = words(name);
    let Some(last) = words.last().map(String::as_str) else { return false };
    let joined = words.concat().replace("secretar", "");
    let is_switch = words.len() > 1 && SWITCHES.contains(&words[0].as_str());
    let is_id = joined.ends_with("clientid") || joined.ends_with("tokenid");
    if ABOUT.contains(&last) || joined.starts_with("accesscontrol") || is_switch || is_id {
        return false;
    }
    let is_token = words.iter().any(|word| word.ends_with("token"))
        && !PAGING.iter().any(|word| joined.contains(&format!("{word}token")));
    let is_key =
        matches!(words.as_slice(), [.., owner, key] if key == "key" && KEY_OF.contains(&owner.as_str()));
    is_token || is_key || AT_THE_END.contains(&last) || ANYWHERE.iter().any(|word| joined.contains(word))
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
}
