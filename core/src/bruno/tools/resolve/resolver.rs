//! A request as it would be sent, with the origin of each part.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Map, Value};

use super::sent::{HIDDEN, Sent};
use crate::bruno::analysis::variables::{Chain, InForce, Layer, Scope, Usage, is_sent_unfilled};
use crate::bruno::model::FieldPath;
use crate::bruno::model::view::{Item, Rows};
use crate::text::lines::clip;
use crate::text::marks::MASKED;

/// The bytes for all texts together, and for one.
const BUDGET: usize = 12_000;
const LONGEST: usize = 2_000;
/// The most entries in a list.
const MOST: usize = 50;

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
    sent: Sent<'a>,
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
        let sent = Sent { chain, in_force, item, names_hidden: false };
        Self { sent, budget: BUDGET, is_cut: false, warnings }
    }

    pub(super) fn resolve(
        mut self,
        usage: &Usage,
        is_sequential: bool,
        environment: Option<String>,
    ) -> Resolved {
        // The budget is spent in this order.
        Resolved {
            method: self.sent.item.request().method().to_owned(),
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
        self.warnings.extend(self.sent.differences(usage));
        if self.is_cut {
            self.warnings.push(
                "Long parts are cut; get_request, get_folder and get_environment have them whole.".into(),
            );
        }
        self.warnings
    }

    pub(super) fn url(&mut self) -> String {
        self.show(&self.sent.url())
    }

    fn headers(&mut self) -> Vec<SentHeader> {
        self.list(self.sent.headers(), |this, header| SentHeader {
            name: this.show(&header.name),
            value: this.show(&header.value),
            origin: header.layer.into(),
        })
    }

    fn auth(&mut self) -> Modal {
        let Some((layer, auth)) = self.sent.chain.auth() else {
            return Modal { mode: "none".into(), member: Map::new(), origin: None };
        };
        let member =
            Map::from_iter([(auth.member().to_owned(), self.filled(auth.settings(), "/request/auth"))]);
        Modal { mode: auth.mode().to_owned(), member, origin: Some(layer.into()) }
    }

    fn body(&mut self) -> Option<Modal> {
        let body = self.sent.item.request().body();
        let mode = body.mode().to_owned();
        if matches!(mode.as_str(), "" | "none") {
            return None;
        }
        let member =
            Map::from_iter([(mode.clone(), self.filled(body.content(), &format!("/request/body/{mode}")))]);
        Some(Modal { mode, member, origin: None })
    }

    fn scripts(&mut self, is_sequential: bool) -> Vec<RunScript> {
        self.list(self.sent.chain.scripts(is_sequential), |this, (layer, pointer, code)| RunScript {
            field: FieldPath::from_pointer(pointer).to_string(),
            code: if layer.scope == Scope::Request { None } else { Some(this.show(code)) },
            origin: layer.into(),
        })
    }

    fn variables(&mut self, usage: &Usage) -> Vec<UsedVariable> {
        let in_force = self.sent.in_force;
        self.list(&usage.used, |this, name| {
            let definitions = in_force.definitions(name);
            let winner = definitions.first();
            UsedVariable {
                name: name.clone(),
                value: winner.map(|_| this.show(&this.sent.fill(&format!("{{{{{name}}}}}")))),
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
            nearest: this.sent.in_force.nearest(&undefined.name).map(str::to_owned),
        })
    }

    /// The part of the model at `pointer`, with its texts filled in and its disabled rows left out.
    fn filled(&mut self, part: &Value, pointer: &str) -> Value {
        match part {
            Value::String(text) if is_sent_unfilled(pointer) => self.show(text).into(),
            Value::String(template) => self.show(&self.sent.fill(template)).into(),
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
