//! The JUnit report. A test case is one result, so that its counts are those of the run's summary.

use super::markup::{Attribute, Text};
use super::{Report, body_text, title};
use crate::bruno::tools::run::verdict::{Entry, Verdict};
use crate::text::lines::clip;

/// CI systems show a failure's text in full, and some refuse large files.
const BODY: usize = 4_000;
const MESSAGE: usize = 500;
const DETAILS: usize = 50_000;

pub(super) fn write(report: &Report<'_>) -> String {
    let (about, summary, fault) = (report.about, &report.summary, report.fault());
    let (name, faults) = (Attribute(&about.name), usize::from(fault.is_some()));
    let totals = format!(
        r#"name="{name}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{}""#,
        summary.requests + faults,
        summary.verdicts.failed,
        summary.verdicts.errors + faults,
        summary.verdicts.skipped,
        seconds(summary.duration_ms),
    );
    // The usual schema allows neither a fraction nor a zone here.
    let timestamp = clip(&about.started_at, "2000-01-01T00:00:00".len());
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite {totals} timestamp=\"{timestamp}\">\n"
    );
    xml += "    <properties>\n";
    let environment = about.environment.as_deref().map(|environment| ("environment", environment));
    for (name, value) in
        [("runId", report.id), ("origin", about.origin.word())].into_iter().chain(environment)
    {
        xml += &format!("      <property name=\"{name}\" value=\"{}\"/>\n", Attribute(value));
    }
    xml += "    </properties>\n";
    if let Some(fault) = &fault {
        xml += &format!(
            "    <testcase name=\"The run\" classname=\"{name}\" time=\"0.000\">\n      <error type=\"error\" message=\"{}\"/>\n    </testcase>\n",
            Attribute(fault)
        );
    }
    for entry in &report.outcome.entries {
        xml += &test_case(&about.name, entry);
    }
    let warnings = report.outcome.warnings.join("\n");
    for (element, text) in [("system-out", &report.outcome.output), ("system-err", &warnings)] {
        if !text.is_empty() {
            xml += &format!("    <{element}>{}</{element}>\n", Text(text));
        }
    }
    xml + "  </testsuite>\n</testsuites>\n"
}

fn test_case(collection: &str, entry: &Entry) -> String {
    let class = match entry.relative_path.rsplit_once('/') {
        Some((folder, _)) => format!("{collection}.{}", folder.replace('/', ".")),
        None => collection.to_owned(),
    };
    let time = seconds(entry.response.as_ref().and_then(|response| response.time_ms).unwrap_or(0));
    let start = format!(
        r#"    <testcase name="{}" classname="{}" time="{time}""#,
        Attribute(&title(&entry.relative_path, entry.iteration)),
        Attribute(&class)
    );
    let messages = entry.messages();
    let message = Attribute(clip(messages.first().map_or("", String::as_str), MESSAGE));
    let element = match entry.verdict {
        Verdict::Passed => return start + "/>\n",
        Verdict::Skipped => {
            return format!("{start}>\n      <skipped message=\"{message}\"/>\n    </testcase>\n");
        }
        Verdict::Failed => "failure",
        Verdict::Error => "error",
    };
    let mut details = clip(&messages.join("\n"), DETAILS).to_owned();
    if let Some(sent) = &entry.request {
        details += &format!("\n\n{} {}", sent.method, sent.url);
    }
    if let Some(response) = &entry.response {
        details += &format!("\n{} {}\n{}", response.status, response.status_text, body_text(response, BODY));
    }
    format!(
        "{start}>\n      <{element} type=\"{element}\" message=\"{message}\">{}</{element}>\n    </testcase>\n",
        Text(&details)
    )
}

fn seconds(ms: u64) -> String {
    format!("{}.{:03}", ms / 1000, ms % 1000)
}
