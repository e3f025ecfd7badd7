//! A request as it would be sent, with the origin of each part.

use base64::Engine;
use serde_json::{Map, Value, json};

use super::url;
use crate::bruno::format::prune;
use crate::bruno::insight::variables::{
    Chain, InForce, Layer, Scope, Usage, enabled_rows, is_sent_unfilled, text,
};
use crate::bruno::model::mask::MASK;
use crate::text::lines;

/// Stands for a hidden value until the end. It has the form of a variable without a value, so
/// nothing encodes it, and no file can spell it by chance.
const HIDDEN: &str = "{{\0}}";
/// The bytes for all texts together, and for one.
const BUDGET: usize = 12_000;
const LONGEST: usize = 2_000;
/// The most entries in a list.
const MOST: usize = 50;

/// Builds the `resolved` member of `get_request`.
pub(super) struct View<'a> {
    chain: &'a Chain<'a>,
    in_force: &'a InForce<'a>,
    request: &'a Value,
    budget: usize,
    is_cut: bool,
    warnings: Vec<String>,
}

impl<'a> View<'a> {
    pub(super) fn new(
        chain: &'a Chain<'a>,
        in_force: &'a InForce<'a>,
        item: &'a Value,
        warnings: Vec<String>,
    ) -> Self {
        Self { chain, in_force, request: &item["request"], budget: BUDGET, is_cut: false, warnings }
    }

    pub(super) fn build(mut self, usage: &Usage, encodes_url: bool, is_sequential: bool) -> Value {
        let mut resolved = json!({
            "method": text(&self.request["method"]),
            "url": self.url(encodes_url),
            "headers": self.headers(),
            "auth": self.auth(),
            "variables": self.variables(usage),
            "undefined": self.undefined(usage),
            "body": self.body(),
            "scripts": self.scripts(is_sequential),
        });
        if !usage.prompts.is_empty() {
            self.warnings
                .push("Prompt variables ({{?…}}) work only in Desktop; bru skips this request.".into());
        }
        if self.is_cut {
            self.warnings.push(
                "Long parts are cut; get_request, get_folder and get_environment have them whole.".into(),
            );
        }
        resolved["warnings"] = self.warnings.into();
        prune(&mut resolved);
        resolved
    }

    fn url(&mut self, encodes_url: bool) -> String {
        let mut template = text(&self.request["url"]).to_owned();
        let in_query = |settings: &&Value| settings["placement"] == "queryparams";
        if let Some(key) =
            self.chain.auth().filter(|auth| auth.mode == "apikey").map(|a| a.settings).filter(in_query)
        {
            let with_key = url::with_api_key(&template, text(&key["key"]), text(&key["value"]));
            if with_key.is_none() || template.contains("{{") || text(&key["value"]).contains("{{") {
                let outcome =
                    if with_key.is_some() { "those are sent unfilled" } else { "this key is not sent" };
                self.warnings.push(format!(
                    "Unlike Desktop, bru adds an API key to the query before it fills in variables, so {outcome}. \
                     Put the key in the URL itself."
                ));
            }
            template = with_key.unwrap_or(template);
        }
        let mut filled = url::with_scheme(self.fill(&template));
        let rows =
            self.request["params"].as_array().into_iter().flatten().filter(|row| row["type"] == "path");
        if rows.clone().next().is_some() {
            filled = url::with_path_values(&filled, |name| {
                let row =
                    rows.clone().find(|row| row["name"] == name).filter(|row| row["enabled"] != false)?;
                Some(self.fill(text(&row["value"]))).filter(|value| !value.trim().is_empty())
            });
        }
        self.show(&url::parsed(&if encodes_url { url::encoded(&filled) } else { filled }))
    }

    fn headers(&mut self) -> Vec<Value> {
        let rows = self.chain.headers().into_iter();
        let mut headers: Vec<_> =
            rows.map(|row| (self.fill(row.name), self.fill(row.value), row.layer)).collect();
        if let Some(from_auth) = self.auth_header() {
            headers.retain(|(name, ..)| !name.eq_ignore_ascii_case(&from_auth.0));
            headers.push(from_auth);
        }
        if let Some(content_type) = self.content_type()
            && let Some(own) = self.chain.layers().last()
            && !headers.iter().any(|(name, ..)| name.eq_ignore_ascii_case("content-type"))
        {
            headers.push(("content-type".into(), content_type.into(), *own));
        }
        self.list(headers, |view, (name, value, layer)| {
            with_origin(json!({"name": view.show(&name), "value": view.show(&value)}), layer)
        })
    }

    /// The other modes compute their headers while the request is sent.
    fn auth_header(&self) -> Option<(String, String, Layer<'a>)> {
        let auth = self.chain.auth()?;
        let setting = |key: &str| self.fill(text(&auth.settings[key]));
        let (name, value) = match auth.mode {
            "bearer" => ("Authorization".into(), format!("Bearer {}", setting("token"))),
            "basic" => {
                let pair = format!("{}:{}", setting("username"), setting("password"));
                let encoded = base64::engine::general_purpose::STANDARD.encode(&pair);
                (
                    "Authorization".into(),
                    format!("Basic {}", if pair.contains("{{") { HIDDEN } else { &encoded }),
                )
            }
            "apikey" if auth.settings["placement"] == "header" => (setting("key"), setting("value")),
            _ => return None,
        };
        Some((name, value, auth.layer))
    }

    fn content_type(&self) -> Option<&'a str> {
        let body = &self.request["body"];
        Some(match text(&body["mode"]) {
            "json" if body["json"].is_string() => "application/json",
            "graphql" => "application/json",
            "text" => "text/plain",
            "xml" => "application/xml",
            "sparql" => "application/sparql-query",
            "formUrlEncoded" => "application/x-www-form-urlencoded",
            "multipartForm" => "multipart/form-data",
            "file" => body["file"].as_array()?.iter().find(|row| row["selected"] == true)?["contentType"]
                .as_str()?,
            _ => return None,
        })
    }

    fn auth(&mut self) -> Value {
        let Some(auth) = self.chain.auth() else { return json!({"mode": "none"}) };
        with_origin(
            json!({"mode": auth.mode, auth.member: self.filled(auth.settings, "/request/auth")}),
            auth.layer,
        )
    }

    fn body(&mut self) -> Value {
        let body = &self.request["body"];
        match text(&body["mode"]) {
            "" | "none" => Value::Null,
            mode => json!({"mode": mode, mode: self.filled(&body[mode], &format!("/request/body/{mode}"))}),
        }
    }

    /// The request's own code is in its item already.
    fn scripts(&mut self, is_sequential: bool) -> Vec<Value> {
        self.list(self.chain.scripts(is_sequential), |view, (layer, pointer, code)| {
            let code = (layer.scope != Scope::Request).then(|| view.show(code));
            with_origin(json!({"field": pointer[1..].replace('/', "."), "code": code}), layer)
        })
    }

    fn variables(&mut self, usage: &Usage) -> Vec<Value> {
        let in_force = self.in_force;
        let entry = |view: &mut Self, name: &String| {
            let definitions = in_force.definitions(name);
            let winner = definitions.first();
            let shadows: Vec<_> =
                definitions.iter().skip(1).take(8).map(|loser| loser.source.as_str()).collect();
            json!({
                "name": name,
                "value": winner.map(|_| view.show(&view.fill(&format!("{{{{{name}}}}}")))),
                "scope": winner.map(|winner| winner.scope),
                "source": winner.map(|winner| &winner.source),
                "shadows": shadows,
                "setAtRunTimeBy": in_force.set_by(name),
            })
        };
        self.list(&usage.used, entry)
    }

    fn undefined(&mut self, usage: &Usage) -> Vec<Value> {
        let mut seen = std::collections::HashSet::new();
        let first_uses = usage.undefined.iter().filter(|undefined| seen.insert(&undefined.name));
        self.list(first_uses, |view, undefined| {
            json!({
                "name": undefined.name,
                "source": undefined.source,
                "nearest": view.in_force.nearest(&undefined.name),
            })
        })
    }

    /// The part of the model at `pointer`, with its texts filled in and its disabled rows left out.
    fn filled(&mut self, part: &Value, pointer: &str) -> Value {
        match part {
            Value::String(text) if is_sent_unfilled(pointer) => self.show(text).into(),
            Value::String(template) => self.show(&self.fill(template)).into(),
            Value::Array(_) => {
                self.list(enabled_rows(part), |view, row| view.filled(row, &format!("{pointer}/-"))).into()
            }
            Value::Object(members) => {
                let kept =
                    members.iter().filter(|(key, _)| !matches!(key.as_str(), "enabled" | "annotations"));
                kept.map(|(key, member)| (key.clone(), self.filled(member, &format!("{pointer}/{key}"))))
                    .collect::<Map<_, _>>()
                    .into()
            }
            other => other.clone(),
        }
    }

    fn list<T>(
        &mut self,
        all: impl IntoIterator<Item = T>,
        mut entry: impl FnMut(&mut Self, T) -> Value,
    ) -> Vec<Value> {
        let mut all = all.into_iter();
        let entries = all.by_ref().take(MOST).map(|one| entry(self, one)).collect();
        self.is_cut |= all.next().is_some();
        entries
    }

    fn fill(&self, template: &str) -> String {
        self.in_force.fill(template, HIDDEN)
    }

    fn show(&mut self, filled: &str) -> String {
        let whole = filled.replace(HIDDEN, MASK);
        let shown = lines::clip(&whole, self.budget.clamp(24, LONGEST));
        self.budget = self.budget.saturating_sub(shown.len());
        if shown.len() == whole.len() {
            return whole;
        }
        self.is_cut = true;
        format!("{shown}…")
    }
}

fn with_origin(mut entry: Value, layer: Layer<'_>) -> Value {
    entry["scope"] = json!(layer.scope);
    if layer.scope != Scope::Request {
        entry["source"] = layer.source.into();
    }
    entry
}
