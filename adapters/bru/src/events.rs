//! What the guards tell the server while a run lasts: that they are in place, each result as its request
//! ends, and the values that have to be redacted.

use std::collections::{BTreeSet, HashMap};
use std::io::{BufRead, BufReader, Read};

use brukit_ports::bru::{JsonText, Observed, RequestResult};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::json::well_formed;
use crate::report::{ReportedResult, Reword};

/// How far the guards got. Nothing is sent before `Started`, unless they never loaded.
#[derive(Default, PartialEq, Eq)]
pub(crate) enum Guards {
    #[default]
    NotLoaded,
    /// The CLI ended before its first request.
    Loaded,
    /// They ended the process, because the CLI lacks these functions.
    Refused(Vec<String>),
    /// They let the run begin. It lacks these functions only if the job allows that.
    Started(Vec<String>),
}

/// All events of one run.
#[derive(Default)]
pub(crate) struct Events {
    pub(crate) guards: Guards,
    /// In the order in which they ended.
    pub(crate) results: Vec<RequestResult>,
    pub(crate) remarks: BTreeSet<String>,
    /// The first reason for a stopped connection that belongs to none of the results.
    pub(crate) stray_stop: Option<String>,
    /// Whether scripts started from the snapshot, and the CLI gave no reason to stop that.
    pub(crate) had_fast_scripts: bool,
    pub(crate) bytes: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Event {
    Loaded(()),
    Refused(Vec<String>),
    Started(Vec<String>),
    Result { id: u64, caller: Option<String>, iteration: Option<usize>, result: Box<ReportedResult> },
    Stopped { id: Option<u64>, reason: String },
    Remark(String),
    FastScripts(bool),
}

impl Events {
    /// Reads line by line. A last line that a kill cut short is left out, and any other that cannot be
    /// read is an error, since it may be a verdict.
    pub(crate) fn read(file: impl Read, reword: Reword<'_>) -> std::io::Result<Self> {
        let (mut events, mut ids, mut stops) = (Self::default(), Vec::new(), HashMap::new());
        let (mut file, mut line) = (BufReader::new(file), Vec::new());
        while file.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            events.bytes += line.len();
            // The parser's message could quote a secret.
            let event = serde_json::from_str(&well_formed(&line)).or(Err(std::io::ErrorKind::InvalidData))?;
            match event {
                Event::Loaded(()) => events.guards = Guards::Loaded,
                Event::Refused(missing) => events.guards = Guards::Refused(missing),
                Event::Started(missing) => events.guards = Guards::Started(missing),
                Event::Result { id, caller, iteration, result } => {
                    events.bytes = events.bytes.saturating_sub(result.base64_length());
                    let mut result = result.into_result(reword);
                    (result.called_by, result.iteration) = (caller, iteration);
                    events.results.push(result);
                    ids.push(id);
                }
                Event::Stopped { id, reason } => drop(stops.entry(id).or_insert(reason)),
                Event::Remark(text) => drop(events.remarks.insert(reword(&text))),
                Event::FastScripts(is_fast) => events.had_fast_scripts = is_fast,
            }
            line.clear();
        }
        // A script that does not wait for a connection can have it stopped after its result.
        for (id, result) in ids.into_iter().zip(&mut events.results) {
            result.stopped = stops.remove(&Some(id));
        }
        events.stray_stop = stops.into_values().min();
        Ok(events)
    }
}

/// The values that the guards saw pass. A line that a kill cut short is left out.
pub(crate) fn read_notes(bytes: &[u8]) -> Vec<Observed> {
    let observed = |line: &[u8]| {
        let line = well_formed(line);
        let (kind, name, value): (String, String, &RawValue) = serde_json::from_str(&line).ok()?;
        let value = JsonText::new(value.get().to_owned());
        Some(match kind.as_str() {
            "secret" => match value.parse() {
                Value::String(text) => Observed::Secret(text),
                other => Observed::Secret(other.to_string()),
            },
            "response" => Observed::Response(value),
            "header" => Observed::Header(name, value.parse()),
            _ => Observed::Variable(name, value),
        })
    };
    bytes.split(|&byte| byte == b'\n').filter_map(observed).collect()
}
