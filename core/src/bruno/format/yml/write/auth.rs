//! Authentication.

use serde_json::{Value, json};

use super::{Entry, copy, copy_or, list, map, or, renamed};
use crate::bruno::format::yml::vocabulary::{API_KEY_PLACEMENTS, AUTH_MODES, EXTRA_PLACEMENTS, GRANTS};

pub(super) fn auth(request: &Value) -> Entry {
    let auth = &request["auth"];
    let Some(&(mode, member, texts)) = AUTH_MODES.iter().find(|(mode, ..)| auth["mode"] == *mode) else {
        return ("auth", (auth["mode"] == "inherit").then_some("inherit").into());
    };
    let fields = &auth[member];
    let mut entries = vec![("type", mode.into())];
    entries.extend(texts.iter().map(|key| copy(fields, key)));
    match mode {
        "apikey" => entries.push(("placement", renamed(API_KEY_PLACEMENTS, &fields["placement"]))),
        "akamai-edgegrid" => entries.push(copy(fields, "maxBodySize")),
        "oauth1" => entries.extend(oauth1(fields)),
        "oauth2" => entries.extend(oauth2(fields)),
        _ => {}
    }
    ("auth", map(entries))
}

fn oauth1(fields: &Value) -> impl Iterator<Item = Entry> {
    let (key, key_type) = (&fields["privateKey"], or(&fields["privateKeyType"], "text"));
    let key =
        (!key.is_null() || key_type != "text").then(|| map([("type", key_type), ("value", or(key, ""))]));
    let rest = ["timestamp", "nonce", "version", "realm", "placement", "includeBodyHash"];
    [copy(fields, "signatureMethod"), ("privateKey", key.into())]
        .into_iter()
        .chain(rest.map(|key| copy(fields, key)))
}

fn oauth2(fields: &Value) -> Vec<Entry> {
    let Some(grant) = GRANTS.iter().find(|grant| fields["grantType"] == grant.name) else {
        return Vec::new();
    };
    let copies = |keys: &'static [&'static str]| keys.iter().map(|key| copy(fields, key));
    let extra = |row: &Value| {
        let placement = renamed(EXTRA_PLACEMENTS, &or(&row["sendIn"], "headers"));
        map([copy_or(row, "name", ""), ("placement", placement), copy(row, "value")])
    };
    let extras =
        grant.extras.iter().map(|&(name, key)| (key, list(&fields["additionalParameters"][name], extra)));
    let pkce = if fields["pkce"] == true { json!({}) } else { json!({ "disabled": true }) };

    let mut entries = vec![("flow", grant.flow.into())];
    entries.extend(copies(grant.urls));
    entries
        .push(("credentials", map(grant.credentials.iter().map(|&(name, key)| (key, fields[name].clone())))));
    entries.push(("resourceOwner", map(copies(grant.owner))));
    let extras_position = entries.len() + if grant.has_pkce { 0 } else { grant.texts.len() };
    entries.extend(copies(grant.texts));
    entries.insert(extras_position, ("additionalParameters", map(extras)));
    entries.extend([
        ("pkce", grant.has_pkce.then_some(pkce).into()),
        ("tokenConfig", token_config(fields)),
        ("settings", map(copies(&["autoFetchToken", "autoRefreshToken"]))),
    ]);
    entries
}

fn token_config(fields: &Value) -> Value {
    let (prefix, key) = (&fields["tokenHeaderPrefix"], &fields["tokenQueryKey"]);
    let implied = [("header", prefix), ("url", key)].into_iter().find(|(_, text)| !text.is_null());
    let placement = match fields["tokenPlacement"].as_str().or(implied.map(|(place, _)| place)) {
        Some("header") => json!({ "header": or(prefix, "") }),
        Some("url") => json!({ "query": or(key, "") }),
        _ => Value::Null,
    };
    map([
        ("id", fields["credentialsId"].clone()),
        ("placement", placement),
        ("source", fields["tokenSource"].clone()),
    ])
}
