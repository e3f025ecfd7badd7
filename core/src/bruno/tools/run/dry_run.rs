//! What a run would send, told without sending it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Options;
use super::conclusion::by_reason;
use super::host_rules::{GRPC, HostRules, WEB_SOCKET};
use super::pieces::{TEXT, clipped, within};
use super::reply::warnings_for_page;
use super::run_variables::RunVariables;
use super::selection::Selection;
use crate::RelPath;
use crate::bruno::model::url::Url;
use crate::bruno::model::view::Item;
use crate::bruno::tools::resolve;

/// The bytes for the listed requests.
const PAGE: usize = 2500;
const MOST_HOSTS: usize = 20;

/// The reply of a run with `dryRun`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct DryRun {
    dry_run: bool,
    counts: Counts,
    items: Vec<Planned>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    truncated: bool,
    warnings: Vec<String>,
}

/// Of one iteration.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Counts {
    requests: usize,
    by_method: BTreeMap<String, usize>,
    by_host: BTreeMap<String, usize>,
    /// Those of them that a host rule would stop.
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    iterations: Option<u32>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Planned {
    relative_path: RelPath,
    method: String,
    url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

pub(super) fn list(
    selection: &Selection<'_>,
    values: &RunVariables,
    rules: &HostRules,
    options: &Options,
) -> DryRun {
    let mut counts =
        Counts { iterations: options.known_iterations().filter(|count| *count > 1), ..Counts::default() };
    let (mut all, mut with_scripts) = (Vec::new(), 0);
    for path in selection.first.iter().chain(&selection.targets) {
        let (Some(chain), Some(item)) = (selection.chain(path), selection.request(path)) else { continue };
        let method = method_of(item);
        let url = resolve::url(&chain, &values.variables.in_force(&chain), item);
        let parts = Url::split(&url);
        let (name, rule) = (parts.host(), rules.broken_by(&method, &parts));
        counts.add(&method, name, rule.is_some());
        let files = selection.files_of(path);
        with_scripts += usize::from(files.iter().any(|(_, file)| file.item().scripts().next().is_some()));
        let reason = rule.map(|rule| {
            clipped(&format!("HOST_NOT_ALLOWED: {name} would be stopped, because {rule}."), TEXT)
        });
        let url = match &selection.draft {
            Some(draft) => draft.redactor.text(&url),
            None => url,
        };
        all.push(Planned { relative_path: path.clone(), method, url: clipped(&url, TEXT), reason });
    }
    let (items, left) = within(PAGE, all.into_iter());

    let mut warnings = Vec::new();
    if left > 0 {
        warnings.push(format!(
            "{left} more requests are counted and not listed. Ask for a folder, tags or methods."
        ));
    }
    if with_scripts > 0 {
        warnings.push(format!(
            "{with_scripts} of the requests have scripts, which can change them and send others. That is not listed."
        ));
    }
    if options.known_iterations().is_none() {
        warnings.push("Each request is sent once for each row of the data file.".to_owned());
    }
    for (verb, paths) in [("Would fail on", &selection.unreadable), ("Would skip", &selection.skipped)] {
        warnings.extend(by_reason(verb, paths.iter().map(|(path, why)| (path.as_str(), why.as_str()))));
    }
    DryRun { dry_run: true, counts, items, truncated: left > 0, warnings }
}

impl DryRun {
    /// The same with the warnings that a run would have too, as many as fit.
    pub(super) fn with_warnings(self, foreseen: Vec<String>) -> Self {
        Self { warnings: warnings_for_page(&[self.warnings, foreseen].concat()), ..self }
    }
}

impl Counts {
    fn add(&mut self, method: &str, host: &str, is_stopped: bool) {
        self.requests += 1;
        *self.by_method.entry(clipped(method, 20)).or_default() += 1;
        let host = clipped(host, 100);
        let has_room = self.by_host.len() < MOST_HOSTS || self.by_host.contains_key(&host);
        *self.by_host.entry(if has_room { host } else { "other hosts".to_owned() }).or_default() += 1;
        if is_stopped {
            *self.stopped.get_or_insert(0) += 1;
        }
    }
}

fn method_of(item: Item<'_>) -> String {
    if item.is_grpc() {
        GRPC.to_owned()
    } else if item.is_stream() {
        WEB_SOCKET.to_owned()
    } else {
        item.request().method().to_ascii_uppercase()
    }
}
