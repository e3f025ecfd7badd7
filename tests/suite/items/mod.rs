//! Reading, creating and changing requests, folders and collections.

mod built;
mod corpus;
mod desktop;
mod generated;
mod guards;
mod lean;
mod requests;
mod settings;
mod texts;

use brukit_tests::tree;
use serde_json::{Value, json};

use crate::fixture::Fixture;

impl Fixture {
    /// Creates a request and gives its path.
    #[track_caller]
    fn create(&mut self, name: &str, request: Value) -> String {
        let reply = self.ok("create_request", json!({"name": name, "item": {"request": request}}));
        text(&reply["relativePath"]).to_owned()
    }

    /// The arguments that patch a request from the revision that it has now.
    fn patching(&self, file: &str, patch: Value) -> Value {
        self.changing(file, json!({"patch": patch}))
    }

    #[track_caller]
    pub(crate) fn patch(&mut self, file: &str, patch: Value) -> Value {
        self.ok("update_request", self.patching(file, patch))
    }

    /// Patches a folder, or with `.` the collection, from the revision that it has now.
    pub(crate) fn patch_settings(&mut self, folder: &str, patch: Value) -> Result<Value, Value> {
        let (noun, mut arguments) = if folder == "." {
            ("collection", json!({}))
        } else {
            ("folder", json!({"relativePath": folder}))
        };
        let mut read = self.attempt(&format!("get_{noun}"), arguments.clone())?;
        arguments["expectedRevision"] = read["settingsRevision"].take();
        arguments["patch"] = patch;
        self.attempt(&format!("update_{noun}"), arguments)
    }

    /// Each Bruno file of the collection as Bruno's reader takes it, with its path.
    pub(crate) fn files_for_bruno(&self) -> Vec<Value> {
        let file = |(path, bytes): (String, Vec<u8>)| {
            let kind = match path.strip_suffix(&self.file(""))?.rsplit('/').next()? {
                _ if path.starts_with("environments/") => "environment",
                "collection" | "opencollection" => "collection",
                "folder" => "folder",
                _ => "request",
            };
            Some(
                json!({"path": path, "format": self.format, "kind": kind, "text": String::from_utf8(bytes).unwrap()}),
            )
        };
        tree(&self.root).into_iter().filter_map(file).collect()
    }

    /// The files of the collection that Bruno cannot read or Desktop's schema refuses, each with the reason.
    pub(crate) fn refused_by_desktop(&self) -> Vec<String> {
        let files = self.files_for_bruno();
        let readings = self.sandbox.node("filestore.js", &json!({"desktop": true, "files": files}));
        let fault = |(file, reading): (&Value, &Value)| {
            Some(format!("{}: {}", file["path"], reading.get("error").or(reading.get("refusal"))?))
        };
        files.iter().zip(readings.as_array().unwrap()).filter_map(fault).collect()
    }

    /// Bruno's own reading of texts of one kind: for each `{model}` or `{error}`.
    fn bruno_reads(&self, kind: &str, texts: &[String], mut options: Value) -> Vec<Value> {
        let files = texts.iter().map(|text| json!({"format": self.format, "kind": kind, "text": text}));
        options["files"] = files.collect();
        serde_json::from_value(self.sandbox.node("filestore.js", &options)).unwrap()
    }
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not a string: {value}"))
}

fn warns(reply: &Value, part: &str) -> bool {
    reply["warnings"].as_array().unwrap().iter().any(|warning| text(warning).contains(part))
}

/// Bruno's reading of a request with the one member that `get_request` adds.
fn as_shown(reading: &Value) -> Value {
    assert!(reading["error"].is_null(), "Bruno cannot read it: {reading}");
    let mut item = reading["model"].clone();
    if item["request"].is_object() && item["settings"]["encodeUrl"].is_null() {
        item["settings"]["encodeUrl"] = false.into();
    }
    item
}

/// The JSON pointer of the first part of `given` that `read` does not have as it is.
fn first_loss(given: &Value, read: &Value) -> Option<String> {
    let below = |step: String, given, read| first_loss(given, read).map(|rest| format!("/{step}{rest}"));
    match given {
        Value::Object(members) => {
            members.iter().find_map(|(name, member)| below(name.clone(), member, &read[name]))
        }
        Value::Array(list) if list.len() == read.as_array().map_or(0, Vec::len) => list
            .iter()
            .enumerate()
            .find_map(|(index, element)| below(index.to_string(), element, &read[index])),
        _ => (given != read && !(given == "" && read.is_null())).then(String::new),
    }
}

/// The lines of `before` that do not come again, in their order, in `after`.
fn lines_lost<'a>(before: &'a str, after: &str) -> Vec<&'a str> {
    let mut rest: &[&str] = &after.split('\n').map(|line| line.trim_end_matches('\r')).collect::<Vec<_>>();
    let is_lost = |line: &&str| {
        let found = rest.iter().position(|other| other == line);
        rest = &rest[found.map_or(0, |index| index + 1)..];
        found.is_none()
    };
    before.lines().filter(is_lost).collect()
}

/// Fails with the number of faults and the first few.
#[track_caller]
fn assert_none(faults: &[String]) {
    let shown: Vec<String> = faults.iter().take(12).map(|fault| fault.chars().take(900).collect()).collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), shown.join("\n"));
}
