//! Comparing models, as they are and by what they do when they run.

use serde_json::{Value, json};

use super::patch::proxy::modernize_proxy;
use super::schema::is_operator;
use super::view::{ConfigView, Item, Row, is_enabled, mode_of, text};
use super::{FieldPath, FileKind, prune};

/// The first place where two models of one `kind` would send, run or check something else. Either may be of
/// either format. A collection's has its `config`.
pub(crate) fn difference_in_meaning(kind: FileKind, one: &Value, other: &Value) -> Option<FieldPath> {
    first_difference(&FieldPath::default(), &meaning(kind, one), &meaning(kind, other))
        .map(|(field, _)| field)
}

/// The first place where `actual` is not as `intended`, and whether it has nothing there.
pub(crate) fn first_difference(
    at: &FieldPath,
    actual: &Value,
    intended: &Value,
) -> Option<(FieldPath, bool)> {
    if actual == intended {
        return None;
    }
    match (actual, intended) {
        (Value::Object(_) | Value::Null, Value::Object(wanted)) => {
            let found = actual.as_object().into_iter().flat_map(|members| members.keys());
            wanted
                .keys()
                .chain(found)
                .find_map(|key| first_difference(&at.member(key), &actual[key], &intended[key]))
        }
        (Value::Array(found), Value::Array(wanted)) => (0..found.len().max(wanted.len()))
            .find_map(|index| first_difference(&at.element(index), &actual[index], &intended[index])),
        (Value::Number(found), Value::Number(wanted))
            if (found.is_f64() || wanted.is_f64()) && found.as_f64() == wanted.as_f64() =>
        {
            None
        }
        _ => Some((at.clone(), actual.is_null())),
    }
}

/// A model without what has no effect, and with one spelling for what has several. It takes away rather than
/// picks, so that a member which it does not know has to be the same.
fn meaning(kind: FileKind, model: &Value) -> Value {
    let (mut meant, item) = (model.clone(), Item::new(model));
    for member in ["examples", "docs"] {
        clear(&mut meant, member);
    }
    match kind {
        FileKind::Request if item.is_http() => {
            meant["type"].take();
            meant["request"]["method"] = item.request().method().to_uppercase().into();
            meant["request"]["url"] = item.request().url().trim().into();
            meant["settings"] = json!({
                "encodeUrl": item.encodes_url(),
                "timeout": item.timeout(),
                "maxRedirects": item.most_redirects(),
                "forwardAuthorizationHeader": !item.keeps_authorization_from_redirects(),
                "omitHeaders": Vec::from_iter(item.omitted_headers()),
            });
        }
        FileKind::Request => {
            let keep_alive = model["settings"].get("keepAliveInterval").filter(|interval| **interval != 0);
            meant["settings"] = json!({"timeout": item.timeout(), "keepAliveInterval": keep_alive});
        }
        FileKind::Folder => meant["meta"] = json!({"seq": item.seq(), "tags": Vec::from_iter(item.tags())}),
        FileKind::Collection => (meant["config"], meant["meta"]) = (of_config(&model["config"]), Value::Null),
        FileKind::Environment => ["name", "color"].into_iter().for_each(|member| clear(&mut meant, member)),
    }
    if let Some(request) = meant.get_mut("request").filter(|request| request.is_object()) {
        settle_request(request);
    }
    drop_idle_rows(&mut meant);
    prune(&mut meant);
    meant
}

fn settle_request(request: &mut Value) {
    clear(request, "docs");
    // Query rows only mirror the URL.
    if let Some(Value::Array(params)) = request.get_mut("params") {
        params.retain(|row| Row::new(row).is_path());
    }
    for part in ["body", "auth"] {
        if let Some(Value::Object(members)) = request.get_mut(part) {
            let mode = members.get("mode").map_or("none", text).to_owned();
            members.retain(|member, _| mode != "none" && (member == "mode" || mode_of(member) == mode));
        }
    }
    request.get_mut("auth").into_iter().for_each(drop_idle_settings);
    // Each format has its own defaults for a message, and its name is only a label.
    for message in request.pointer_mut("/body/ws").and_then(Value::as_array_mut).into_iter().flatten() {
        clear(message, "name");
        for (member, default) in [("type", json!("text")), ("selected", json!(false))] {
            message.get_mut(member).filter(|own| **own == default).map(Value::take);
        }
    }
    for row in request.get_mut("headers").and_then(Value::as_array_mut).into_iter().flatten() {
        row["value"] = Row::new(row).text().trim().into();
    }
    for row in request.get_mut("assertions").and_then(Value::as_array_mut).into_iter().flatten() {
        row["value"] = assertion(Row::new(row).text()).into();
    }
    // In these languages the kind of line break, and space at either end, mean nothing.
    for pointer in ["/script", "/tests", "/body/json", "/body/graphql"] {
        match request.pointer_mut(pointer) {
            Some(Value::Object(members)) => members.values_mut().for_each(even_out_space),
            Some(code) => even_out_space(code),
            None => {}
        }
    }
}

/// Takes the settings out of an OAuth 2 login that its grant, or the place of its token, does not use.
pub(crate) fn drop_idle_settings(auth: &mut Value) {
    let Some(settings) = auth.get_mut("oauth2") else { return };
    clear(settings, if settings["tokenPlacement"] == "url" { "tokenHeaderPrefix" } else { "tokenQueryKey" });
    let idle: &[&str] = match text(&settings["grantType"]) {
        "authorization_code" => &[],
        "implicit" => &["accessTokenUrl", "refreshTokenUrl", "clientSecret", "credentialsPlacement"],
        _ => &["state"],
    };
    idle.iter().for_each(|member| clear(settings, member));
}

/// An assertion with its operator spelled out, and without an operand that the operator ignores.
fn assertion(value: &str) -> String {
    let value = value.trim();
    match value.split(' ').next().unwrap_or_default() {
        word if !is_operator(word) => format!("eq {value}").trim_end().to_owned(),
        word if word.starts_with("is") => word.to_owned(),
        _ => value.to_owned(),
    }
}

fn even_out_space(code: &mut Value) {
    if let Value::String(text) = code {
        *text = text.replace("\r\n", "\n").trim().to_owned();
    }
}

/// Takes out the rows that are switched off, and what only describes a row.
fn drop_idle_rows(value: &mut Value) {
    match value {
        Value::Array(rows) => {
            // A secret that is switched off still has a value in the keychain.
            rows.retain(|row| is_enabled(row) || Row::new(row).is_secret());
            rows.iter_mut().for_each(drop_idle_rows);
        }
        Value::Object(members) => {
            members.retain(|key, member| match key.as_str() {
                "description" | "annotations" | "local" => false,
                "dataType" => *member != "string",
                _ => true,
            });
            // A value is the user's own data, in which no key has a meaning.
            members
                .iter_mut()
                .filter(|(key, _)| *key != "value")
                .for_each(|(_, member)| drop_idle_rows(member));
        }
        _ => {}
    }
}

fn of_config(given: &Value) -> Value {
    let mut config = given.clone();
    modernize_proxy(&mut config);
    let (view, proxy) = (ConfigView::new(&config), &config["proxy"]);
    let server = match view.has_own_proxy() {
        true => json!({
            "protocol": proxy["config"]["protocol"].as_str().unwrap_or("http"),
            "hostname": proxy["config"]["hostname"],
            "port": proxy["config"]["port"],
            "bypassProxy": proxy["config"]["bypassProxy"],
            "auth": proxy["config"].get("auth").filter(|auth| is_enabled(auth)).map(login),
        }),
        false => Value::Null,
    };
    let certificate = |row: Row<'_>| {
        let row = row.model();
        match text(&row["type"]) {
            "pfx" => json!([row["domain"], row["pfxFilePath"], text(&row["passphrase"])]),
            _ => json!([row["domain"], row["certFilePath"], row["keyFilePath"], text(&row["passphrase"])]),
        }
    };
    let certificates = view.certificates().enabled().filter(|_| !view.disables_certificates());
    json!({
        "ignore": config["ignore"],
        "presets": {"defaultEnvironment": view.default_environment()},
        "scripts": {
            "flow": view.is_sequential(),
            "additionalContextRoots": Vec::from_iter(view.additional_context_roots()),
        },
        "proxy": {"disabled": !is_enabled(proxy), "config": server},
        "clientCertificates": Vec::from_iter(certificates.map(certificate)),
    })
}

fn login(auth: &Value) -> Value {
    json!({"username": auth["username"], "password": auth["password"]})
}

fn clear(object: &mut Value, member: &str) {
    object.get_mut(member).map(Value::take);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differs(one: Value, other: Value) -> Option<String> {
        let item = |mut model: Value| {
            model["type"] = "http-request".into();
            model
        };
        difference_in_meaning(FileKind::Request, &item(one), &item(other)).map(|field| field.to_string())
    }

    #[test]
    fn what_is_sent_or_run_counts() {
        let header = |value: &str| json!({"request": {"headers": [{"name": "A", "value": value}]}});
        let text = |body: &str| json!({"request": {"body": {"mode": "text", "text": body}}});
        for (one, other, field) in [
            (json!({}), json!({"settings": {"encodeUrl": true}}), "settings.encodeUrl"),
            (json!({}), json!({"settings": {"followRedirects": false}}), "settings.maxRedirects"),
            (header("1"), header("2"), "request.headers[0].value"),
            (text("a\r\nb"), text("a\nb"), "request.body.text"),
            (json!({"seq": 1}), json!({"seq": 2}), "seq"),
        ] {
            assert_eq!(differs(one, other).as_deref(), Some(field));
        }
    }

    #[test]
    fn spellings_and_idle_parts_do_not() {
        let one = json!({"request": {
            "docs": "a",
            "headers": [{"name": "A", "enabled": false}],
            "body": {"mode": "none", "json": "{}"},
            "assertions": [{"name": "a", "value": "200"}, {"name": "b", "value": "isNull 1"}],
            "tests": "a();\r\nb();\n",
        }});
        let other = json!({
            "request": {
                "assertions": [{"name": "a", "value": "eq 200"}, {"name": "b", "value": "isNull"}],
                "tests": "a();\nb();",
            },
            "settings": {"encodeUrl": false, "timeout": 0, "maxRedirects": 5, "followRedirects": true},
        });
        assert_eq!(differs(one, other), None);
    }
}
