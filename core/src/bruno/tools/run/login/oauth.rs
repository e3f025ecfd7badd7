//! The messages of OAuth 2's authorization-code grant with PKCE (RFC 6749 and 7636). Every `Auth` here has its
//! variables filled in.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use percent_encoding::utf8_percent_encode;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::bruno::model::url::{Url, decode, halves};
use crate::bruno::model::view::{Auth, text};
use crate::ports::secrets::Secret;
use crate::text::javascript::COMPONENT;
use crate::text::json::spelled;
use crate::text::lines::clip;
use crate::{Code, Error, Result};

/// The random values of one login.
pub(crate) struct Attempt {
    /// Tells the answer to this login from a forged one.
    pub(crate) state: String,
    /// Proves to the token endpoint that the code was asked for here.
    pub(crate) verifier: Secret,
}

/// What is given for tokens.
#[derive(Clone, Copy)]
pub(crate) enum Proof<'a> {
    Code { code: &'a Secret, verifier: &'a Secret, callback: &'a str },
    RefreshToken(&'a Secret),
}

/// What a token endpoint gave.
pub(crate) struct Tokens {
    pub(crate) access: Secret,
    pub(crate) refresh: Option<Secret>,
    pub(crate) id: Option<Secret>,
    /// The seconds for which the access token holds.
    pub(crate) lifetime: Option<i64>,
}

impl Attempt {
    /// The address at which the user logs in.
    pub(crate) fn authorization_url(&self, auth: Auth<'_>, callback: &str) -> String {
        let challenge = URL_SAFE_NO_PAD.encode(Sha256::digest(self.verifier.expose()));
        let mut pairs = vec![
            ("response_type", "code"),
            ("client_id", auth.setting("clientId")),
            ("redirect_uri", callback),
            ("state", &self.state),
            ("code_challenge", &challenge),
            ("code_challenge_method", "S256"),
        ];
        if !auth.setting("scope").is_empty() {
            pairs.push(("scope", auth.setting("scope")));
        }
        add_extras(&mut pairs, auth.extras("authorization", "queryparams"));
        with_query(auth.setting("authorizationUrl"), &pairs)
    }

    /// The code in the `query` with which the browser came back.
    pub(crate) fn code_in(&self, query: &str) -> Result<Secret> {
        let member = |wanted: &str| {
            let (_, value) = query.split('&').map(halves).find(|(name, _)| *name == wanted)?;
            Some(decode(&value.replace('+', " ")).into_owned())
        };
        let message = match (member("error"), member("code")) {
            _ if member("state").as_ref() != Some(&self.state) => {
                "The answer has the wrong state, so it is not the answer to this login and was refused."
                    .to_owned()
            }
            (Some(error), _) => {
                let said = format!("{error} {}", member("error_description").unwrap_or_default());
                format!("The server refused the login: {:?}.", clip(said.trim(), 500))
            }
            (None, Some(code)) if !code.is_empty() => return Ok(Secret::new(code)),
            (None, _) => "The answer has no code.".to_owned(),
        };
        Err(Error::new(
            Code::Refused,
            message,
            "Nothing was stored. Run the command again, and use the new address.",
        ))
    }
}

/// The model of the request that asks `url` for tokens. It follows no redirect, which would take `proof` elsewhere.
pub(crate) fn token_request(auth: Auth<'_>, url: &str, proof: Proof<'_>) -> Value {
    let (step, mut form) = match proof {
        Proof::Code { code, verifier, callback } => (
            "token",
            vec![
                ("grant_type", "authorization_code"),
                ("code", code.expose()),
                ("code_verifier", verifier.expose()),
                ("redirect_uri", callback),
            ],
        ),
        Proof::RefreshToken(token) => {
            ("refresh", vec![("grant_type", "refresh_token"), ("refresh_token", token.expose())])
        }
    };
    let mut headers =
        vec![("content-type", "application/x-www-form-urlencoded"), ("accept", "application/json")];
    let (id, secret) = (auth.setting("clientId"), auth.setting("clientSecret"));
    // Not escaped, as Bruno sends it for the other grants.
    let basic = format!("Basic {}", STANDARD.encode(format!("{id}:{secret}")));
    if secret.is_empty() {
        form.push(("client_id", id));
    } else if auth.setting("credentialsPlacement") == "basic_auth_header" {
        headers.push(("authorization", &basic));
    } else {
        form.extend([("client_id", id), ("client_secret", secret)]);
    }
    add_extras(&mut form, auth.extras(step, "body"));
    // Behind a proxy or a shared address, a `Host` header would choose another receiver.
    headers.extend(auth.extras(step, "headers").filter(|(name, _)| !name.eq_ignore_ascii_case("host")));
    let headers = headers.iter().map(|(name, value)| json!({"name": name, "value": value, "enabled": true}));
    json!({
        "type": "http-request",
        "name": "token",
        "seq": 1,
        "settings": {"followRedirects": false},
        "request": {
            "method": "POST",
            "url": with_query(url, &Vec::from_iter(auth.extras(step, "queryparams"))),
            "headers": Value::from_iter(headers),
            "auth": {"mode": "none"},
            "body": {"mode": "text", "text": joined(&form)},
        },
    })
}

impl Tokens {
    /// Those in a token endpoint's `answer`, if it has an access token.
    pub(crate) fn read(answer: &Value) -> Option<Self> {
        let token = |name: &str| match text(&answer[name]) {
            "" => None,
            token => Some(Secret::new(token.to_owned())),
        };
        // Some servers give it as text, and some give 0 for a token that does not expire.
        let seconds = spelled(&answer["expires_in"]).parse::<f64>().unwrap_or(0.0) as i32;
        Some(Self {
            access: token("access_token")?,
            refresh: token("refresh_token"),
            id: token("id_token"),
            lifetime: if seconds > 0 { Some(seconds.into()) } else { None },
        })
    }
}

/// Whether a token endpoint's `answer` says that the code or the refresh token is spent, expired or revoked.
pub(crate) fn is_invalid_grant(answer: &Value) -> bool {
    answer["error"] == "invalid_grant"
}

/// A server refuses a parameter that is repeated, and the protocol's own must stand.
fn add_extras<'a>(pairs: &mut Vec<(&'a str, &'a str)>, extras: impl Iterator<Item = (&'a str, &'a str)>) {
    let own = pairs.len();
    for (name, value) in extras {
        if pairs[..own].iter().all(|(taken, _)| *taken != name) {
            pairs.push((name, value));
        }
    }
}

/// `url` with these pairs, in the place of any that it has under their names.
fn with_query(url: &str, pairs: &[(&str, &str)]) -> String {
    let url = Url::split(url.trim());
    let is_kept = |pair: &&str| !pair.is_empty() && pairs.iter().all(|(name, _)| *name != halves(pair).0);
    let added = joined(pairs);
    let query = Vec::from_iter(url.pairs().filter(is_kept).chain(added.split_terminator('&'))).join("&");
    if query.is_empty() { url.base().to_owned() } else { format!("{}?{query}", url.base()) }
}

fn joined(pairs: &[(&str, &str)]) -> String {
    Vec::from_iter(pairs.iter().map(|(name, value)| format!("{}={}", encoded(name), encoded(value))))
        .join("&")
}

fn encoded(text: &str) -> String {
    utf8_percent_encode(text, COMPONENT).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn attempt() -> Attempt {
        // The verifier of RFC 7636's appendix B.
        Attempt {
            state: "s1".into(),
            verifier: Secret::new("dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk".into()),
        }
    }

    #[test]
    fn the_address_keeps_its_query_and_no_extra_replaces_the_state() {
        let extra = |name: &str, value: &str| json!({"name": name, "value": value, "sendIn": "queryparams"});
        let auth = json!({"mode": "oauth2", "oauth2": {
            "authorizationUrl": "https://id.test/a?tenant=1&state=old#top", "clientId": "a&b", "scope": "x y",
            "additionalParameters": {"authorization": [extra("state", "fixed"), extra("audience", "é")]},
        }});
        assert_eq!(
            attempt().authorization_url(Auth::new(&auth), "http://localhost:1/"),
            "https://id.test/a?tenant=1&response_type=code&client_id=a%26b&redirect_uri=http%3A%2F%2Flocalhost%3A1%2F\
             &state=s1&code_challenge=E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM&code_challenge_method=S256\
             &scope=x%20y&audience=%C3%A9"
        );
    }

    #[test]
    fn only_an_answer_with_the_state_gives_a_code() {
        assert_eq!(attempt().code_in("code=a%2Fb&state=s1").unwrap().expose(), "a/b");
        for (query, said) in [
            ("code=a", "wrong state"),
            ("code=a&state=s2", "wrong state"),
            ("error=x&state=s2", "wrong state"),
            ("state=s1&error=access_denied&error_description=No+way%1B", r#""access_denied No way\u{1b}""#),
            ("state=s1&code=", "no code"),
        ] {
            let error = attempt().code_in(query).unwrap_err();
            assert!(error.message().contains(said), "{query}: {}", error.message());
        }
    }

    #[test]
    fn a_lifetime_may_be_text_or_absent() {
        for (given, lifetime) in
            [(json!(60), Some(60)), (json!("60"), Some(60)), (json!(0), None), (json!(null), None)]
        {
            let tokens = Tokens::read(&json!({"access_token": "a", "expires_in": given})).unwrap();
            assert_eq!(tokens.lifetime, lifetime);
        }
        assert!(Tokens::read(&json!({"error": "bad_verification_code"})).is_none());
    }
}
