//! Logins, where the converter or `bru` would change them.

use serde_json::{Map, Value, json};

use super::Lost;
use super::prepare::in_query;
use crate::bruno::analysis::fidelity::is_never_performed;
use crate::bruno::model::meaning::drop_idle_settings;
use crate::bruno::model::url::Url;
use crate::bruno::model::view::{Auth, Item, Login, elements, text};
use crate::bruno::tools::import::tree::{Node, spelled};
use crate::text::lines::clip;

/// Postman's auth with its settings as one object. Null inherits.
pub(super) fn prepared(given: &Value, lost: &mut Lost<'_>) -> Value {
    let kind = text(&given["type"]);
    if matches!(kind, "" | "inherit") {
        return Value::Null;
    }
    let mut settings = Value::Object(match &given[kind] {
        Value::Object(members) => members.clone(),
        rows => elements(rows)
            .iter()
            .map(|row| (spelled(&row["key"]), row["value"].clone()))
            .collect::<Map<_, _>>(),
    });
    // Postman then sends no header.
    if kind == "bearer" && spelled(&settings["token"]).is_empty() {
        return json!({"type": "noauth"});
    }
    if kind == "oauth2" {
        let token = spelled(&settings["accessToken"]);
        if text(&settings["accessTokenUrl"]).is_empty() && text(&settings["authUrl"]).is_empty() {
            return saved_token(&settings, &token);
        }
        if !token.is_empty() {
            lost.add(
                "Its saved OAuth 2 token is not imported.",
                "Bruno fetches its own. To send that one, use bearer auth with a secret.",
            );
        }
        // The converter has other defaults than Postman.
        for (member, default) in
            [("grant_type", "authorization_code"), ("addTokenTo", "header"), ("headerPrefix", "Bearer")]
        {
            if settings[member].is_null() {
                settings[member] = default.into();
            }
        }
    }
    json!({"type": kind, kind: settings})
}

/// An OAuth 2 login that cannot fetch a token only sends the one that it has.
fn saved_token(settings: &Value, token: &str) -> Value {
    match (text(&settings["addTokenTo"]), settings["headerPrefix"].as_str().map_or("Bearer", str::trim)) {
        _ if token.is_empty() => json!({"type": "noauth"}),
        ("queryParams", _) => {
            json!({"type": "apikey", "apikey": {"key": "access_token", "value": token, "in": "query"}})
        }
        (_, prefix) => with_prefix(prefix, token),
    }
}

/// Postman's auth for an `Authorization` header of a prefix and a token.
pub(in crate::bruno::tools::import) fn with_prefix(prefix: &str, token: &str) -> Value {
    match prefix {
        "Bearer" => json!({"type": "bearer", "bearer": {"token": token}}),
        _ => {
            json!({"type": "apikey", "apikey": {"key": "Authorization", "value": format!("{prefix} {token}").trim()}})
        }
    }
}

/// Bruno's auth for a [`prepared`] one, of which the converter made `auth`. `None` inherits.
pub(super) fn mended(source: &Value, mut auth: Value, lost: &mut Lost<'_>) -> Option<Value> {
    let kind = source["type"].as_str()?;
    match (kind, text(&auth["mode"])) {
        ("noauth", _) => return Some(json!({"mode": "none"})),
        // The converter of bru 4.0 does not know it.
        ("ntlm", _) => {
            let [username, password, domain] =
                ["username", "password", "domain"].map(|it| spelled(&source[kind][it]));
            return Some(
                json!({"mode": kind, kind: {"username": username, "password": password, "domain": domain}}),
            );
        }
        (_, "" | "none" | "inherit") => {
            lost.add(
                format!("Its {} auth is not imported, so it is sent without a login.", clip(kind, 40)),
                "Choose another auth, or build the header in a pre-request script.",
            );
            return Some(json!({"mode": "none"}));
        }
        (_, "oauth2") => mend_oauth2(&source[kind], &mut auth, lost),
        _ => {}
    }
    let view = Auth::new(&auth);
    if view.mode() == "oauth2" && is_never_performed(view) {
        lost.add(
            "Its OAuth 2 login has the implicit grant or lacks a setting, so a run sends no token.",
            "Use bearer auth with a secret, or complete it. check_collection says what is missing.",
        );
    }
    Some(auth)
}

/// The converter of bru 4.0 reads less of such a login, and each fills in members that YAML cannot hold.
fn mend_oauth2(source: &Value, auth: &mut Value, lost: &mut Lost<'_>) {
    let settings = &mut auth["oauth2"];
    let mut extras = ["authRequestParams", "tokenRequestParams", "refreshRequestParams"].into_iter();
    if extras.any(|list| !elements(&source[list]).is_empty()) && settings["additionalParameters"].is_null()
        || source["grant_type"] == "implicit" && settings["grantType"] != "implicit"
    {
        lost.add(
            "The converter of this bru drops the grant or the extra parameters of its OAuth 2 login.",
            "Import it again after `bruno-mcp install-bru`, or add them.",
        );
    }
    settings["autoFetchToken"] = true.into();
    settings["credentialsId"] = spelled(&source["tokenName"]).into();
    settings["tokenHeaderPrefix"] = text(&source["headerPrefix"]).trim().into();
    settings["tokenQueryKey"] = "access_token".into();
    drop_idle_settings(auth);
}

/// A request's auth: its `own`, or `inherit` wherever `bru` then logs in as Postman does.
pub(super) fn of_request(own: Option<Value>, inherited: &Value) -> Value {
    let view = Auth::new(inherited);
    match own {
        Some(own) => own,
        // `bru` passes over a folder without auth, and would send the login of what is above it.
        None if view.mode() == "none" || matches!(view.login(), Some(Login::KeyInQuery { .. })) => {
            inherited.clone()
        }
        None => json!({"mode": "inherit"}),
    }
}

/// Moves a request's API key for the query into its URL. `bru` fills in no variable in such a key, and drops it
/// from a URL that starts with one. In the URL nothing marks it as a credential, so this comes after they are taken.
pub(in crate::bruno::tools::import) fn move_key_to_url(node: &mut Node) {
    let request = Item::new(&node.model).request();
    if let (Some(Login::KeyInQuery { name, value }), None) = (request.auth().login(), &node.children) {
        let mark = if Url::split(request.url()).query.is_some() { '&' } else { '?' };
        node.model["request"]["url"] =
            format!("{}{mark}{}={}", request.url(), in_query(name), in_query(value)).into();
        node.model["request"]["auth"] = json!({"mode": "none"});
    }
}
