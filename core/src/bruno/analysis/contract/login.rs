//! A description's security as Bruno's auth.

use serde_json::{Value, json};

use super::generate::Generator;
use super::{inert, urls};
use crate::bruno::model::url::Url;
use crate::bruno::model::view::Auth;
use crate::openapi::{Field, Flow, Grant, Place, Requirement, Scheme};

/// How one request logs in.
#[derive(Clone, Default)]
pub(super) struct Login {
    pub(super) auth: Value,
    /// What the auth cannot send: a second key, a cookie, or a key in the query, which `bru` leaves out
    /// of a URL that starts with a variable.
    pub(super) fields: Vec<Field<'static>>,
    /// The header that the auth fills, if any.
    pub(super) header: Option<String>,
}

impl Login {
    /// Whether it has an auth, and not only `fields`.
    pub(super) fn has_auth(&self) -> bool {
        Auth::new(&self.auth).mode() != "none"
    }
}

impl Generator<'_, '_> {
    /// The first of the alternatives that `bru` can perform, or else the first.
    pub(super) fn login(&mut self, alternatives: &[Requirement<'_>]) -> Login {
        let is_performed =
            |schemes: &&Requirement<'_>| !schemes.is_empty() && schemes.iter().all(is_performed);
        let is_anonymous = |schemes: &&Requirement<'_>| schemes.is_empty();
        let chosen = alternatives.iter().find(is_performed).or(alternatives.iter().find(is_anonymous));
        let mut login = Login { auth: json!({"mode": "none"}), ..Login::default() };
        let mut schemes: Vec<&Scheme<'_>> = chosen.or(alternatives.first()).into_iter().flatten().collect();
        // A request has one auth. A key can be a header as well, so it comes last.
        schemes.sort_by_key(|scheme| matches!(scheme, Scheme::Key { .. }));
        let mut keys = 0;
        for scheme in schemes {
            let is_free = !login.has_auth();
            match *scheme {
                Scheme::Key { name, place } => {
                    keys += 1;
                    let value = match keys {
                        1 => self.login_variable("apiKey"),
                        _ => self.placeholders.for_credential(name, "/request/auth"),
                    };
                    match place {
                        Place::Header if is_free => login.auth = key_in_header(&inert::line(name), &value),
                        Place::Header => login.fields.push(Field::new(place, &inert::line(name), &value)),
                        _ => login.fields.push(Field::new(place, &urls::escaped(name).replace(['&', '#', '='], "_"), &value)),
                    }
                }
                Scheme::Other(name) => self.notes.push(format!(
                    "The security scheme {:?} cannot be set up from the description. A client certificate goes \
                     into the collection's config.",
                    inert::line(name)
                )),
                _ if is_free => login.auth = self.auth(scheme),
                _ => {}
            }
        }
        if login.has_auth() {
            login.header = Some(login.auth["apikey"]["key"].as_str().unwrap_or("Authorization").to_owned());
        }
        login
    }

    fn auth(&mut self, scheme: &Scheme<'_>) -> Value {
        match scheme {
            Scheme::Http(word) => match word.to_ascii_lowercase().as_str() {
                mode @ ("basic" | "digest") => {
                    let [username, password] = ["username", "password"].map(|name| self.login_variable(name));
                    json!({"mode": mode, mode: {"username": username, "password": password}})
                }
                "bearer" => self.bearer(),
                _ => key_in_header(
                    "Authorization",
                    &format!("{} {}", inert::line(word), self.login_variable("token")),
                ),
            },
            Scheme::OAuth2(flows) => match flows.iter().min_by_key(|flow| flow.grant) {
                Some(flow) => json!({"mode": "oauth2", "oauth2": self.oauth2(flow)}),
                None => self.bearer(),
            },
            _ => self.bearer(),
        }
    }

    fn bearer(&mut self) -> Value {
        json!({"mode": "bearer", "bearer": {"token": self.login_variable("token")}})
    }

    /// A file holds only the members of its own grant.
    fn oauth2(&mut self, flow: &Flow<'_>) -> Value {
        let (grant, own): (_, &[_]) = match flow.grant {
            Grant::ClientCredentials => ("client_credentials", &[]),
            Grant::Password => {
                ("password", &[("username", "oauth_username"), ("password", "oauth_password")])
            }
            Grant::AuthorizationCode => ("authorization_code", &[("callbackUrl", "oauth_callback_url")]),
            Grant::Implicit => ("implicit", &[("callbackUrl", "oauth_callback_url")]),
        };
        let mut settings = json!({
            "grantType": grant,
            "clientId": self.login_variable("oauth_client_id"),
            "scope": inert::line(&flow.scopes.join(" ")),
            "tokenPlacement": "header",
            "tokenHeaderPrefix": "Bearer",
            "autoFetchToken": true,
        });
        for (member, variable) in own {
            settings[member] = self.login_variable(variable).into();
        }
        if flow.grant >= Grant::AuthorizationCode {
            settings["authorizationUrl"] =
                self.login_url(flow.authorization_url, "oauth_authorize_url").into();
        }
        if flow.grant != Grant::Implicit {
            settings["accessTokenUrl"] = self.login_url(flow.token_url, "oauth_token_url").into();
            settings["clientSecret"] = self.login_variable("oauth_client_secret").into();
            settings["credentialsPlacement"] = "basic_auth_header".into();
            settings["autoRefreshToken"] = true.into();
            if !flow.refresh_url.is_empty() {
                settings["refreshTokenUrl"] = self.login_url(flow.refresh_url, "oauth_refresh_url").into();
            }
        }
        settings
    }

    /// A URL on the API's own server follows the environment, as the requests do.
    fn login_url(&mut self, url: &str, variable: &str) -> String {
        match self.on_first_server(url).or_else(|| self.beside_first_server(url)) {
            Some(own) if !url.is_empty() => own,
            _ if url.contains("://") => {
                let host = Url::split(url).host();
                let note = format!("The login goes to {:?} in every environment.", urls::escaped(host));
                if !self.notes.contains(&note) {
                    self.notes.push(note);
                }
                urls::escaped(url)
            }
            _ => self.login_variable(variable),
        }
    }

    /// `url` in terms of the base, if it is on the first server's host, and outside that server's path.
    fn beside_first_server(&self, url: &str) -> Option<String> {
        let first = Url::split(self.api.servers.first()?);
        let path = url.strip_prefix(first.origin()).unwrap_or(url);
        if !path.starts_with('/') || path.starts_with("//") {
            return None;
        }
        let up = "/..".repeat(first.path.split('/').filter(|segment| !segment.is_empty()).count());
        Some(format!("{}{up}{}", self.base, urls::escaped(path)))
    }

    /// The variables of a second API have the number of its `baseUrl`, so that it gets no login of the first.
    fn login_variable(&mut self, name: &str) -> String {
        let number = self.base.strip_prefix("{{baseUrl").and_then(|rest| rest.strip_suffix("}}"));
        let name = format!("{name}{}", number.filter(|it| it.parse::<u32>().is_ok()).unwrap_or_default());
        let placeholder = format!("{{{{{name}}}}}");
        self.placeholders.of_logins.insert(name);
        placeholder
    }
}

fn key_in_header(name: &str, value: &str) -> Value {
    json!({"mode": "apikey", "apikey": {"key": name, "value": value, "placement": "header"}})
}

fn is_performed(scheme: &Scheme<'_>) -> bool {
    match scheme {
        Scheme::OAuth2(flows) => flows.iter().any(|flow| flow.grant <= Grant::Password),
        Scheme::Other(_) => false,
        _ => true,
    }
}
