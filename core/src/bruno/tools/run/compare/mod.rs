//! `compare_runs`: a run set against an earlier one, or against one that was saved.

mod differences;
mod volatile;

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::differences::{Difference, Differences, Ignore};
use super::Runner;
use super::history::Record;
use super::pieces::{TEXT, list, within};
use super::report::json::{self, SavedResult};
use super::verdict::{Entry, Verdict};
use crate::bruno::tools::paging::{Page, Paging};
use crate::ports::bru::{Body, JsonText};
use crate::revision::Revision;
use crate::{Code, Error, Result};

/// How many differences one item lists, and in how many bytes: without a `limit`, and with one.
const BRIEF: (usize, usize) = (10, 1_200);
const LONG: (usize, usize) = (100, 12_000);

/// The input of `compare_runs`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CompareRuns {
    run_id: String,
    /// The baseline
    other_run_id: Option<String>,
    /// A json file from save_run
    other_path: Option<String>,
    /// Names, or pointers like /body/*/id
    #[serde(default)]
    ignore: Vec<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Comparison {
    counts: Counts,
    #[serde(flatten)]
    other: Other,
    #[serde(flatten)]
    page: Page<Item>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    only_in_this: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    only_in_other: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
enum Other {
    #[serde(rename = "otherRunId")]
    Kept(String),
    #[serde(rename = "otherPath")]
    Saved(String),
}

/// Of results, but `volatile` of values.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Counts {
    same: usize,
    different: usize,
    only_in_this: usize,
    only_in_other: usize,
    volatile: usize,
    /// Those of the different ones that passed before and do not now.
    newly_failed: usize,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Item {
    relative_path: String,
    /// In this run, for `get_run`.
    index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    iteration: Option<usize>,
    differences: Vec<Difference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    more_differences: Option<usize>,
    #[serde(skip)]
    urgency: Urgency,
}

/// In the order in which a reply lists them, so that a changed member of every body buries no failure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    NewlyFailed,
    OtherOutcome,
    OtherBody,
}

/// What is compared of one result, kept or saved.
struct Side<'a> {
    path: &'a str,
    iteration: Option<usize>,
    verdict: Verdict,
    status: Option<u64>,
    body: Content<'a>,
}

enum Content<'a> {
    Absent,
    /// It is parsed only while it is compared.
    Json(Cow<'a, JsonText>),
    Binary(&'a str),
    NotKept,
}

pub(crate) fn compare(runner: &Runner, input: CompareRuns) -> Result<Comparison> {
    let record = runner.history.find(&input.run_id)?;
    record.ended()?;
    let other = match (input.other_run_id.as_deref(), input.other_path.as_deref()) {
        (Some(id), None) => runner.history.find(id)?,
        (None, None) => runner.history.before(&record).ok_or_else(|| {
            Error::new(
                Code::NotFound,
                format!("This server keeps no run of the same targets from before {}.", record.id),
                "Run them again and compare that run, or give otherRunId or otherPath.",
            )
        })?,
        (None, Some(path)) => {
            let store = &runner.store;
            let at = store.source_at(&store.collection(&record.about.collection.to_string_lossy())?, path)?;
            let text = store.read_output(&at)?;
            let saved = json::read(&at, &text)?;
            let earlier = saved.iter().map(Side::saved).collect();
            return against(&record, earlier, Other::Saved(at.to_string()), Revision::of(&text), &input);
        }
        (Some(_), Some(_)) => {
            return Err(Error::invalid(
                "otherRunId and otherPath were both given.",
                "Leave one of them out.",
            ));
        }
    };
    let earlier = other.ended()?.entries.iter().map(Side::kept).collect();
    against(&record, earlier, Other::Kept(other.id.clone()), Revision::of(&other.id), &input)
}

/// `state` stands for the other run, so that a cursor does not outlive it.
fn against(
    record: &Record,
    earlier: Vec<Side<'_>>,
    other: Other,
    state: Revision,
    input: &CompareRuns,
) -> Result<Comparison> {
    // A request that was sent several times is paired in order.
    let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
    for (index, side) in earlier.iter().enumerate() {
        waiting.entry(side.key()).or_default().push_back(index);
    }
    let ignore = Ignore::new(&input.ignore);
    let (most, room) = if input.paging.has_limit() { LONG } else { BRIEF };
    let (mut counts, mut items, mut only_in_this, mut without_body) =
        (Counts::default(), Vec::new(), Vec::new(), 0);
    for (index, entry) in record.ended()?.entries.iter().enumerate() {
        let after = Side::kept(entry);
        let Some(before) = waiting.get_mut(&after.key()).and_then(VecDeque::pop_front) else {
            only_in_this.push(after.label());
            continue;
        };
        let (before, mut found) = (&earlier[before], Differences::new(&ignore, most));
        found.add("verdict", Some(&json!(before.verdict)), Some(&json!(after.verdict)));
        found.add("status", before.status.map(Value::from).as_ref(), after.status.map(Value::from).as_ref());
        let urgency = match (found.count, before.verdict, after.verdict) {
            (0, ..) => Urgency::OtherBody,
            (_, Verdict::Passed, Verdict::Failed | Verdict::Error) => Urgency::NewlyFailed,
            _ => Urgency::OtherOutcome,
        };
        counts.newly_failed += usize::from(urgency == Urgency::NewlyFailed);
        if matches!(before.body, Content::NotKept) || matches!(after.body, Content::NotKept) {
            without_body += 1;
        } else {
            found.add("body", before.body.value().as_ref(), after.body.value().as_ref());
        }
        counts.volatile += found.volatile;
        if found.count == 0 {
            counts.same += 1;
            continue;
        }
        let (differences, _) = within(room, found.listed.into_iter());
        let more = found.count - differences.len();
        items.push(Item {
            relative_path: entry.relative_path.clone(),
            index,
            iteration: entry.iteration,
            differences,
            more_differences: if more > 0 { Some(more) } else { None },
            urgency,
        });
    }
    items.sort_by_key(|item| item.urgency);
    let mut unpaired: Vec<usize> = waiting.into_values().flatten().collect();
    unpaired.sort_unstable();
    let only_in_other: Vec<String> = unpaired.into_iter().map(|index| earlier[index].label()).collect();
    (counts.different, counts.only_in_this, counts.only_in_other) =
        (items.len(), only_in_this.len(), only_in_other.len());

    let mut warnings = Vec::new();
    if without_body > 0 {
        warnings.push(format!(
            "The bodies of {without_body} results were not compared, because they were past \
             BRUNO_MCP_RUN_REPORT_LIMIT_BYTES. Run fewer requests at once."
        ));
    }
    if items.iter().any(|item| item.more_differences.is_some()) {
        warnings.push(
            "Not every difference is listed. Give a limit for more, or ignore the known ones.".to_owned(),
        );
    }
    let query = json!([record.id, input.ignore]).to_string();
    Ok(Comparison {
        counts,
        other,
        page: input.paging.brief(state, &query, &items)?,
        only_in_this: list(TEXT, only_in_this.iter()),
        only_in_other: list(TEXT, only_in_other.iter()),
        warnings,
    })
}

impl<'a> Side<'a> {
    fn kept(entry: &'a Entry) -> Self {
        let body = match entry.response.as_ref().map(|response| &response.body) {
            Some(Body::Text(text)) => Content::Json(Cow::Borrowed(text)),
            Some(Body::Binary { sha256 }) => Content::Binary(sha256),
            Some(Body::LeftOut) => Content::NotKept,
            _ => Content::Absent,
        };
        let status = entry.response.as_ref().map(|response| response.status);
        Self { path: &entry.relative_path, iteration: entry.iteration, verdict: entry.verdict, status, body }
    }

    fn saved(result: &'a SavedResult<'a>) -> Self {
        let body = match &result.response {
            Some(response) if response.body_omitted => Content::NotKept,
            Some(response) => match (response.body, &response.binary) {
                (Some(text), _) => Content::Json(Cow::Owned(JsonText::new(text.get().to_owned()))),
                (None, Some(binary)) => Content::Binary(&binary.sha256),
                (None, None) => Content::Absent,
            },
            None => Content::Absent,
        };
        let status = result.response.as_ref().map(|response| response.status);
        Self {
            path: &result.relative_path,
            iteration: result.iteration,
            verdict: result.status,
            status,
            body,
        }
    }

    /// A run of one iteration does not number it.
    fn key(&self) -> (&'a str, usize) {
        (self.path, self.iteration.unwrap_or(1))
    }

    fn label(&self) -> String {
        super::report::title(self.path, self.iteration)
    }
}

impl Content<'_> {
    fn value(&self) -> Option<Value> {
        match self {
            Self::Json(text) => Some(text.parse()),
            Self::Binary(sha256) => Some(format!("binary, SHA-256 {sha256}").into()),
            Self::Absent | Self::NotKept => None,
        }
    }
}
