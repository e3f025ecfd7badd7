//! The URL and the headers that `bru` sends for a request, whole and with variables filled in.

use std::collections::{HashMap, HashSet};

use base64::Engine;

use super::sent_url;
use crate::bruno::analysis::fidelity::{self, Difference, Effect};
use crate::bruno::analysis::variables::{Chain, InForce, Layer, Usage};
use crate::bruno::model::view::{Item, Login, Row};

/// Stands for a hidden value until the end. It has the form of a variable without a value, so
/// nothing encodes it, and no file can spell it by chance.
pub(super) const HIDDEN: &str = "{{\0}}";
/// The most warnings about what `bru` does otherwise than written.
const MOST_DIFFERENCES: usize = 10;

/// One request on its way out.
#[derive(Clone, Copy)]
pub(super) struct Sent<'a> {
    pub(super) chain: &'a Chain<'a>,
    pub(super) in_force: &'a InForce<'a>,
    pub(super) item: Item<'a>,
    /// Whether a hidden value stays `{{name}}`. Otherwise it becomes [`HIDDEN`].
    pub(super) names_hidden: bool,
}

/// A header with its variables filled in, and the file that it comes from.
pub(super) struct FilledHeader<'a> {
    pub(super) name: String,
    pub(super) value: String,
    pub(super) layer: Layer<'a>,
}

impl FilledHeader<'_> {
    pub(super) fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

impl<'a> Sent<'a> {
    pub(super) fn fill(&self, template: &str) -> String {
        if self.names_hidden {
            self.in_force.fill_shown(template)
        } else {
            self.in_force.fill(template, HIDDEN)
        }
    }

    pub(super) fn url(&self) -> String {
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
        sent_url::parsed(&filled)
    }

    /// The header rows, and what the auth and the body add to them.
    pub(super) fn headers(&self) -> Vec<FilledHeader<'a>> {
        let mut headers = Vec::new();
        for row in self.chain.headers() {
            headers.push(FilledHeader {
                name: self.fill(row.name),
                value: self.fill(row.value),
                layer: row.layer,
            });
        }
        if let Some(from_auth) = self.auth_header() {
            headers.retain(|header| !header.is(&from_auth.name));
            headers.push(from_auth);
        }
        if let Some(content_type) = self.item.request().body().content_type()
            && let Some(&layer) = self.chain.layers().last()
            && !headers.iter().any(|header| header.is("content-type"))
        {
            headers.push(FilledHeader { name: "content-type".into(), value: content_type.into(), layer });
        }
        headers
    }

    /// Warnings about what `bru` does otherwise than the request says.
    pub(super) fn differences(&self, usage: &Usage) -> Vec<String> {
        let (mut warnings, mut seen) = (Vec::new(), HashSet::new());
        let differences = fidelity::differences(self.chain, self.in_force, usage).into_iter();
        // The value that wins is shown, and no CLI is looked for.
        let shown = differences.filter(|it| !matches!(it.effect, Effect::Shadowed | Effect::OldCli));
        let own = self.chain.layers().last().map(|layer| layer.source);
        for Difference { source, message, .. } in
            shown.filter(|it| seen.insert(it.message.clone())).take(MOST_DIFFERENCES)
        {
            warnings.push(if own == Some(&source) { message } else { format!("{source}: {message}") });
        }
        warnings
    }

    fn auth_header(&self) -> Option<FilledHeader<'a>> {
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
        Some(FilledHeader { name, value, layer })
    }
}
