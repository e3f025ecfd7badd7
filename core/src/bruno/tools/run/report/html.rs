//! The HTML report: one page without scripts, whose policy lets it load nothing.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::{Map, Value};

use super::markup::Text;
use super::style::STYLE;
use super::{Report, body_text, readable, title};
use crate::bruno::tools::run::draft::Origin;
use crate::bruno::tools::run::verdict::{Entry, Verdict};
use crate::ports::bru::Check;
use crate::revision::Revision;
use crate::text::json::spelled;
use crate::text::listing::some_of;

/// The bytes of a body that are shown: of a request that passed, and of any other.
const BODY_OF_PASSED: usize = 10_000;
const BODY: usize = 100_000;
/// The same for a value that a check compared.
const COMPARED: usize = 2_000;
/// So many failures start unfolded. More would bury the list.
const MOST_OPEN: usize = 10;

const SECTIONS: [(Verdict, &str, &str); 4] = [
    (Verdict::Failed, "failed", "Failed"),
    (Verdict::Error, "error", "Errors"),
    (Verdict::Skipped, "skipped", "Skipped"),
    (Verdict::Passed, "passed", "Passed"),
];

pub(super) fn write(report: &Report<'_>) -> String {
    let (name, status) = (Text(&report.about.name), report.status());
    let style_hash = BASE64.encode(Revision::of(STYLE));
    let mut page = format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-{style_hash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{name}: {status}</title>
<style>{STYLE}</style>
</head>
<body>
<header>
<h1>{name} <span class="badge {status}">{status}</span></h1>
{}{}</header>
<main>
"#,
        facts(report),
        totals(report),
    );
    if let Some(fault) = report.fault() {
        page += &format!("<p class=\"fault\">{}</p>\n", Text(&fault));
    }
    let (outcome, mut opened) = (report.outcome, 0);
    for (verdict, class, heading) in SECTIONS {
        if verdict == Verdict::Skipped {
            page += &warnings(&outcome.warnings);
        }
        let mut results = String::new();
        for entry in outcome.entries.iter().filter(|entry| entry.verdict == verdict) {
            let is_open = verdict < Verdict::Passed && opened < MOST_OPEN;
            opened += usize::from(is_open);
            results += &result(entry, class, is_open);
        }
        if !results.is_empty() {
            page += &format!("<section id=\"{class}\">\n<h2>{heading}</h2>\n{results}</section>\n");
        }
    }
    if !outcome.output.is_empty() {
        page += &format!("<section>\n<h2>What scripts logged</h2>\n{}</section>\n", block(&outcome.output));
    }
    page + "</main>\n<footer>Written by bruno-mcp. Secrets are shown as ********.</footer>\n</body>\n</html>\n"
}

fn facts(report: &Report<'_>) -> String {
    let about = report.about;
    let mut targets = match about.named.as_slice() {
        [only] if only.is_root() => "The whole collection".to_owned(),
        named => some_of(named.iter().map(ToString::to_string), 5),
    };
    if !matches!(about.origin, Origin::Saved) {
        targets += &format!(" ({})", about.origin.word());
    }
    let started = about.started_at.split('.').next().unwrap_or_default().replace('T', " ") + " UTC";
    let facts = [
        ("Targets", targets.as_str()),
        ("Environment", about.environment.as_deref().unwrap_or("none")),
        ("Started", &started),
        ("Took", &duration(report.summary.duration_ms)),
        ("Run", report.id),
    ];
    let facts = facts.map(|(name, value)| format!("<div><dt>{name}</dt><dd>{}</dd></div>", Text(value)));
    format!("<dl class=\"facts\">{}</dl>\n", facts.concat())
}

fn totals(report: &Report<'_>) -> String {
    let summary = &report.summary;
    let mut tiles = String::new();
    for (verdict, class, heading) in SECTIONS {
        tiles += &match report.outcome.entries.iter().filter(|entry| entry.verdict == verdict).count() {
            0 => format!("<span class=\"tile\"><b>0</b> {heading}</span>"),
            count => format!("<a class=\"tile {class}\" href=\"#{class}\"><b>{count}</b> {heading}</a>"),
        };
    }
    let (held, checks) = (summary.checks_passed, summary.checks_passed + summary.checks_failed);
    format!("<nav>{tiles}<span class=\"tile\"><b>{held}/{checks}</b> Checks held</span></nav>\n")
}

fn warnings(warnings: &[String]) -> String {
    if warnings.is_empty() {
        return String::new();
    }
    let items: String = warnings.iter().map(|warning| format!("<li>{}</li>\n", Text(warning))).collect();
    format!("<section>\n<h2>Warnings</h2>\n<ul class=\"warnings\">\n{items}</ul>\n</section>\n")
}

fn result(entry: &Entry, class: &str, is_open: bool) -> String {
    let method = entry.request.as_ref().map_or("", |sent| &sent.method);
    let answer = match &entry.response {
        Some(response) => {
            let time = response.time_ms.map(|ms| format!(" · {}", duration(ms))).unwrap_or_default();
            format!("{} {}{time}", response.status, response.status_text)
        }
        None => "no response".to_owned(),
    };
    let mut html = format!(
        "<details class=\"result {class}\"{}>\n<summary><span class=\"method\">{}</span> <span class=\"name\">{}</span> <span class=\"answer\">{}</span></summary>\n<div>\n",
        if is_open { " open" } else { "" },
        Text(method),
        Text(&title(&entry.relative_path, entry.iteration)),
        Text(&answer),
    );
    if let Some(sent) = &entry.request {
        html += &format!("<p class=\"url\">{}</p>\n", Text(&sent.url));
    }
    if let Some(reason) = &entry.reason {
        html += &format!("<p class=\"reason\">{}</p>\n", Text(reason));
    }
    if !entry.checks.is_empty() {
        let (held, failed): (Vec<&Check>, Vec<&Check>) = entry.checks.iter().partition(|check| check.passed);
        html += &format!(
            "<ul class=\"checks\">\n{}</ul>\n",
            String::from_iter(failed.into_iter().chain(held).map(check))
        );
    }
    let room = if entry.verdict == Verdict::Passed { BODY_OF_PASSED } else { BODY };
    if let Some(response) = &entry.response {
        html += &part("Response body", &block(&body_text(response, room)), true);
        html += &part("Response headers", &headers(&response.headers), false);
    }
    if let Some(sent) = &entry.request {
        let body = sent.body.as_ref().map(|body| readable(&body.parse(), room)).unwrap_or_default();
        html += &part("Request body", &block(&body), false);
        html += &part("Request headers", &headers(&sent.headers), false);
    }
    html + "</div>\n</details>\n"
}

fn check(check: &Check) -> String {
    let (class, mark) = if check.passed { ("passed", "✓") } else { ("failed", "✕") };
    let mut html = format!("<li class=\"{class}\"><b>{mark}</b> {}", Text(&check.name));
    if check.passed {
        return html + "</li>\n";
    }
    if let Some(pointer) = check.pointer.as_deref().filter(|pointer| !pointer.is_empty()) {
        html += &format!(" at <code>{}</code>", Text(pointer));
    }
    if let Some(message) = &check.message {
        html += &format!("<p>{}</p>", Text(message));
    }
    for (label, value) in [("Expected", &check.expected), ("Actual", &check.actual)] {
        if let Some(value) = value {
            // With its quotes, the text "1" can be told from the number.
            let shown = readable(&value.to_string().into(), COMPARED);
            html += &format!("<p><span>{label}</span> <code>{}</code></p>", Text(&shown));
        }
    }
    html + "</li>\n"
}

/// A part that folds, unless it is empty.
fn part(heading: &str, content: &str, is_open: bool) -> String {
    if content.is_empty() {
        return String::new();
    }
    let open = if is_open { " open" } else { "" };
    format!("<details{open}><summary>{heading}</summary>{content}</details>\n")
}

fn block(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<pre>\n{}</pre>", Text(text)) }
}

fn headers(all: &Map<String, Value>) -> String {
    block(&Vec::from_iter(all.iter().map(|(name, value)| format!("{name}: {}", spelled(value)))).join("\n"))
}

fn duration(ms: u64) -> String {
    if ms < 1000 { format!("{ms} ms") } else { format!("{}.{} s", ms / 1000, ms % 1000 / 100) }
}
