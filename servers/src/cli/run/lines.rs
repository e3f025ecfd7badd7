//! A run as lines of text. A log is read from its end, so the failures and the verdict come last.

use serde_json::Value;

use super::arguments::in_flags;
use crate::cli::{count, elements, for_the_user, number, text, texts};

/// The characters of a message or a body that are printed. The reports have more.
const LONGEST: usize = 500;

pub(super) fn of_run(run: &Value) -> Vec<String> {
    let results = elements(&run["results"]);
    let (fine, faulty): (Vec<_>, Vec<_>) =
        results.iter().partition(|result| result["status"] == "passed" || result["status"] == "skipped");
    let mut lines: Vec<String> = fine.into_iter().map(heading).collect();
    lines.extend(text(&run["output"]).lines().map(|line| format!("log: {line}")));
    lines.extend(notes(run));
    for result in faulty {
        lines.push(heading(result));
        lines.extend(causes(result).iter().map(|cause| format!("        {}", short(cause))));
    }
    if let Some(error) = run.get("error") {
        lines.push(in_flags(&format!("{} {}", text(&error["message"]), for_the_user(text(&error["hint"])))));
    }
    lines.push(format!("runId: {}", text(&run["runId"])));
    let [requests, passed, failed, errors, skipped, ms] =
        ["requests", "passed", "failed", "errors", "skipped", "durationMs"]
            .map(|name| number(&run["summary"][name]));
    lines.push(format!(
        "The run {}: {} in {:.1} s, {passed} passed, {failed} failed, {}, {skipped} skipped.",
        text(&run["status"]),
        count(requests, "request"),
        ms as f64 / 1000.0,
        count(errors, "error"),
    ));
    lines
}

pub(super) fn of_dry_run(listing: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for item in elements(&listing["items"]) {
        lines.push(format!(
            "{}: {} {}",
            text(&item["relativePath"]),
            text(&item["method"]),
            text(&item["url"])
        ));
        lines.extend(item["reason"].as_str().map(|reason| format!("  {reason}")));
    }
    lines.extend(notes(listing));
    let [requests, stopped] = ["requests", "stopped"].map(|name| number(&listing["counts"][name]));
    lines.push(format!("Would send {}. A host rule would stop {stopped}.", count(requests, "request")));
    lines
}

fn heading(result: &Value) -> String {
    let mut line = format!("{:<7} {}", text(&result["status"]), text(&result["relativePath"]));
    if let Some(iteration) = result.get("iteration") {
        line += &format!(" #{iteration}");
    }
    if let Some(response) = result.get("response") {
        line += &format!(" ({}, {} ms)", response["status"], number(&response["timeMs"]));
    }
    line
}

fn causes(result: &Value) -> Vec<String> {
    let mut causes = Vec::from_iter(result["reason"].as_str().map(str::to_owned));
    for failure in elements(&result["failures"]) {
        let place = match text(&failure["pointer"]) {
            "" => String::new(),
            pointer => format!(" at {pointer}"),
        };
        causes.push(format!("{}{place}: {}", text(&failure["check"]), text(&failure["message"])));
    }
    if let Some(sent) = result.get("request") {
        causes.push(format!("{} {}", text(&sent["method"]), text(&sent["url"])));
    }
    if let Some(said) = result["response"].get("grpcMessage").or(result["response"].get("closeReason")) {
        causes.push(format!("the server said: {said}"));
    }
    if let Some(body) = result["response"].get("body").filter(|body| *body != "") {
        causes.push(format!("body: {body}"));
    }
    causes
}

fn notes(reply: &Value) -> impl Iterator<Item = String> {
    texts(&reply["warnings"]).map(|warning| format!("note: {}", in_flags(&for_the_user(warning))))
}

fn short(message: &str) -> String {
    let start: String = message.chars().take(LONGEST).collect();
    let end = if start.len() < message.len() { "…" } else { "" };
    start.replace('\n', " ") + end
}
