//! A request as it would be sent, with the origin of each part.

use std::collections::{HashMap, HashSet};

use base64::Engine;
use serde::Serialize;
use serde_json::{Map, Value};

use super::sent_url;
use crate::bruno::analysis::fidelity::{self, Difference, Effect};
use crate::bruno::analysis::variables::{Chain, InForce, Layer, Scope, Usage, is_sent_unfilled};
use crate::bruno::model::FieldPath;
use crate::bruno::model::view::{Item, Login, Row, Rows};
use crate::text::lines::clip;
use crate::text::marks::MASKED;

/// Stands for a hidden value until the end. It has the form of a variable without a value, so
/// nothing encodes it, and no file can spell it by chance.
const HIDDEN: &str = "{{\0}}";
/// The bytes for all texts together, and for one.
const BUDGET: usize = 12_000;
const LONGEST: usize = 2_000;
/// The most entries in a list.
const MOST: usize = 50;
/// The most warnings about what `bru` does otherwise than written.
const MOST_DIFFERENCES: usize = 10;

/// The `resolved` member of `get_request`.
#[derive(Serialize)]
pub(crate) struct Resolved {
    method: String,
    url: String,
    headers: Vec<SentHeader>,
    auth: Modal,
    variables: Vec<UsedVariable>,
    undefined: Vec<UndefinedVariable>,
    body: Option<Modal>,
    scripts: Vec<RunScript>,
    warnings: Vec<String>,
    environment: Option<String>,
}

/// The file that a part comes from.
#[derive(Serialize)]
struct Origin {
    scope: Scope,
    /// Left out for the request itself.
    source: Option<String>,
}

#[derive(Serialize)]
struct SentHeader {
    name: String,
    value: String,
    #[serde(flatten)]
    origin: Origin,
}

/// An auth or a body: its mode, and the one member of that mode.
#[derive(Serialize)]
struct Modal {
    mode: String,
    #[serde(flatten)]
    member: Map<String, Value>,
    #[serde(flatten)]
    origin: Option<Origin>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct UsedVariable {
    name: String,
    value: Option<String>,
    scope: Option<Scope>,
    source: Option<String>,
    shadows: Vec<String>,
    set_at_run_time_by: Option<String>,
}

#[derive(Serialize)]
struct UndefinedVariable {
    name: String,
    source: String,
    nearest: Option<String>,
}

#[derive(Serialize)]
struct RunScript {
    field: String,
    /// Left out for the request itself, whose item has it already.
    code: Option<String>,
    #[serde(flatten)]
    origin: Origin,
}

/// Fills in the parts of one request, within the budget of a reply.
pub(super) struct Resolver<'a> {
    chain: &'a Chain<'a>,
    in_force: &'a InForce<'a>,
    item: Item<'a>,
    budget: usize,
    is_cut: bool,
    warnings: Vec<String>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(
        chain: &'a Chain<'a>,
        in_force: &'a InForce<'a>,
        item: Item<'a>,
        warnings: Vec<String>,
    ) -> Self {
        Self { chain, in_force, item, budget: BUDGET, is_cut: false, warnings }
    }

    pub(super) fn resolve(
        mut self,
        usage: &Usage,
        is_sequential: bool,
        environment: Option<String>,
    ) -> Resolved {
        // The budget is spent in this order.
        Resolved {
            method: self.item.request().method().to_owned(),
            url: self.url(),
            headers: self.headers(),
            auth: self.auth(),
            variables: self.variables(usage),
            undefined: self.undefined(usage),
            body: self.body(),
            scripts: self.scripts(is_sequential),
            warnings: self.into_warnings(usage),
            environment,
        }
    }

    fn into_warnings(mut self, usage: &Usage) -> Vec<String> {
        let mut seen = HashSet::new();
        let differences = fidelity::differences(self.chain, self.in_force, usage).into_iter();
        // The variables show what they shadow, and no CLI is looked for.
        let shown = differences.filter(|it| !matches!(it.effect, Effect::Shadowed | Effect::OldCli));
        let own = self.chain.layers().last().map(|layer| layer.source);
        for Difference { source, message, .. } in
            shown.filter(|it| seen.insert(it.message.clone())).take(MOST_DIFFERENCES)
        {
            self.warnings.push(if own == Some(&source) { message } else { format!("{source}: {message}") });
        }
        if self.is_cut {
            self.warnings.push(
                "Long parts are cut; get_request, get_folder and get_environment have them whole.".into(),
            );
        }
        self.warnings
    }

    pub(super) fn url(&mut self) -> String {
        let mut template = self.item.request().url().to_owned();
        if let Some(Login::KeyInQuery { name, value }) = self.chain.auth().and_then(|(_, auth)| auth.login())
        {
            template = sent_url::with_api_key(&template, name, value).unwrap_or(template);
        }
        let mut filled = sent_url::with_scheme(self.fill(&template));
        // Of several rows with one name, the first counts.
        let path_rows = self.item.request().params().iter().rev().filter(|row| row.is_path());
        let path_rows: HashMap<&str, Row<'_>> = path_rows.map(|row| (row.name(), row)).collect();
        if !path_rows.is_empty() {
            filled = sent_url::with_path_values(&filled, |name| {
                let row = path_rows.get(name)?;
                let value = self.fill(row.text());
                if row.is_enabled() && !value.trim().is_empty() { Some(value) } else { None }
            });
        }
        if self.item.encodes_url() {
            filled = sent_url::encoded(&filled);
        }
        self.show(&sent_url::parsed(&filled))
    }

    fn headers(&mut self) -> Vec<SentHeader> {
        let rows = self.chain.headers().into_iter();
        let mut headers: Vec<_> =
            rows.map(|row| (self.fill(row.name), self.fill(row.value), row.layer)).collect();
        if let Some(from_auth) = self.auth_header() {
            headers.retain(|(name, ..)| !name.eq_ignore_ascii_case(&from_auth.0));
            headers.push(from_auth);
        }
        if let Some(content_type) = self.item.request().body().content_type()
            && let Some(own) = self.chain.layers().last()
            && !headers.iter().any(|(name, ..)| name.eq_ignore_ascii_case("content-type"))
        {
            headers.push(("content-type".into(), content_type.into(), *own));
        }
        self.list(headers, |this, (name, value, layer)| SentHeader {
            name: this.show(&name),
            value: this.show(&value),
            origin: layer.into(),
        })
    }

    fn auth_header(&self) -> Option<(String, String, Layer<'a>)> {
        let (layer, auth) = self.chain.auth()?;
        let (name, value) = match auth.login()? {
            Login::Bearer { token } => ("Authorization".into(), format!("Bearer {}", self.fill(token))),
            Login::Basic { username, password } => {
                let pair = format!("{}:{}", self.fill(username), self.fill(password));
                let encoded = base64::engine::general_purpose::STANDARD.encode(&pair);
                (
                    "Authorization".into(),
                    format!("Basic {}", if pair.contains("{{") { HIDDEN } else { &encoded }),
                )
            }
            Login::KeyInHeader { name, value } => (self.fill(name), self.fill(value)),
            Login::KeyInQuery { .. } => return None,
        };
        Some((name, value, layer))
    }

    fn auth(&mut self) -> Modal {
        let Some((layer, auth)) = self.chain.auth() else {
            return Modal { mode: "none".into(), member: Map::new(), origin: None };
        };
        let member =
            Map::from_iter([(auth.member().to_owned(), self.filled(auth.settings(), "/request/auth"))]);
        Modal { mode: auth.mode().to_owned(), member, origin: Some(layer.into()) }
    }

    fn body(&mut self) -> Option<Modal> {
        let body = self.item.request().body();
        let mode = body.mode().to_owned();
        if matches!(mode.as_str(), "" | "none") {
            return None;
        }
        let member =
            Map::from_iter([(mode.clone(), self.filled(body.content(), &format!("/request/body/{mode}")))]);
        Some(Modal { mode, member, origin: None })
    }

    fn scripts(&mut self, is_sequential: bool) -> Vec<RunScript> {
        self.list(self.chain.scripts(is_sequential), |this, (layer, pointer, code)| RunScript {
            field: FieldPath::from_pointer(pointer).to_string(),
            code: if layer.scope == Scope::Request { None } else { Some(this.show(code)) },
            origin: layer.into(),
        })
    }

    fn variables(&mut self, usage: &Usage) -> Vec<UsedVariable> {
        let in_force = self.in_force;
        self.list(&usage.used, |this, name| {
            let definitions = in_force.definitions(name);
            let winner = definitions.first();
            UsedVariable {
                name: name.clone(),
                value: winner.map(|_| this.show(&this.fill(&format!("{{{{{name}}}}}")))),
                scope: winner.map(|winner| winner.scope),
                source: winner.map(|winner| winner.source.clone()),
                shadows: definitions.iter().skip(1).take(8).map(|loser| loser.source.clone()).collect(),
                set_at_run_time_by: in_force.set_by(name).map(str::to_owned),
            }
        })
    }

    fn undefined(&mut self, usage: &Usage) -> Vec<UndefinedVariable> {
        let mut seen = HashSet::new();
        let first_uses = usage.undefined.iter().filter(|undefined| seen.insert(&undefined.name));
        self.list(first_uses, |this, undefined| UndefinedVariable {
            name: undefined.name.clone(),
            source: undefined.source.clone(),
            nearest: this.in_force.nearest(&undefined.name).map(str::to_owned),
        })
    }

    /// The part of the model at `pointer`, with its texts filled in and its disabled rows left out.
    fn filled(&mut self, part: &Value, pointer: &str) -> Value {
        match part {
            Value::String(text) if is_sent_unfilled(pointer) => self.show(text).into(),
            Value::String(template) => self.show(&self.fill(template)).into(),
            Value::Array(_) => self
                .list(Rows::new(part).enabled(), |this, row| {
                    this.filled(row.model(), &format!("{pointer}/-"))
                })
                .into(),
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

    fn list<T, Listed>(
        &mut self,
        all: impl IntoIterator<Item = T>,
        mut entry: impl FnMut(&mut Self, T) -> Listed,
    ) -> Vec<Listed> {
        let mut all = all.into_iter();
        let entries = all.by_ref().take(MOST).map(|one| entry(self, one)).collect();
        self.is_cut |= all.next().is_some();
        entries
    }

    fn fill(&self, template: &str) -> String {
        self.in_force.fill(template, HIDDEN)
    }

    fn show(&mut self, filled: &str) -> String {
        let whole = filled.replace(HIDDEN, MASKED);
        let shown = clip(&whole, self.budget.clamp(24, LONGEST));
        self.budget = self.budget.saturating_sub(shown.len());
        if shown.len() == whole.len() {
            return whole;
        }
        self.is_cut = true;
        format!("{shown}…")
    }
}

impl From<Layer<'_>> for Origin {
    fn from(layer: Layer<'_>) -> Self {
        Self {
            scope: layer.scope,
            source: if layer.scope == Scope::Request { None } else { Some(layer.source.to_owned()) },
        }
    }
}
