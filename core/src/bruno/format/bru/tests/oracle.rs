//! Comparisons with Bruno's own parser, which runs in Node.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, clippy::disallowed_macros)]

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use serde_json::{Value, json};

use super::properties::{edited, runner};
use super::{KINDS, generate};
use crate::bruno::format::bru::Bru;
use crate::bruno::format::{FindingKind, Syntax};
use crate::bruno::model::FileKind;

/// The model that `package` reads from each file, or null where it fails.
fn ask(package: &str, files: &[(FileKind, String)]) -> Vec<Value> {
    let question = |(kind, text): &(FileKind, String)| json!({"format": "bru", "kind": format!("{kind:?}").to_lowercase(), "text": text});
    let input = json!({"package": package, "files": files.iter().map(question).collect::<Value>()});
    let mut command = Command::new("node");
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/node/filestore.js"));
    let mut node =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("these tests need Node");
    node.stdin.take().unwrap().write_all(input.to_string().as_bytes()).unwrap();
    let output = node.wait_with_output().unwrap();
    assert!(output.status.success(), "these tests need the packages that `npm ci` installs");
    let answers: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(answers.len(), files.len());
    answers.into_iter().map(|mut answer| answer["model"].take()).collect()
}

/// Equality, but for the big integers that only Bruno rounds.
fn agrees(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Number(ours), Value::Number(theirs)) => ours.as_f64() == theirs.as_f64(),
        (Value::Array(ours), Value::Array(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| agrees(ours, theirs))
        }
        (Value::Object(members), Value::Object(others)) => {
            members.len() == others.len() && members.iter().all(|(key, ours)| agrees(ours, &theirs[key]))
        }
        _ => ours == theirs,
    }
}

fn compare(files: &[(FileKind, String)]) {
    let mut disagreements = Vec::new();
    for ((kind, text), theirs) in files.iter().zip(ask("@usebruno/filestore", files)) {
        let reading = Bru.read(*kind, text).ok();
        let reading =
            reading.filter(|reading| reading.findings.iter().all(|found| found.kind != FindingKind::Refused));
        let ours = reading.map(|reading| reading.model).unwrap_or_default();
        if !agrees(&ours, &theirs) {
            disagreements.push(format!("{text:?}\n  ours: {ours}\ntheirs: {theirs}\n"));
        }
    }
    disagreements.sort_by_key(String::len);
    let shortest = disagreements[..disagreements.len().min(4)].join("\n");
    assert!(disagreements.is_empty(), "{} of {} differ:\n{shortest}", disagreements.len(), files.len());
}

fn sample(texts: impl Fn(FileKind) -> BoxedStrategy<String>) -> Vec<(FileKind, String)> {
    let mut runner = runner();
    let mut files = Vec::new();
    for kind in KINDS {
        let texts = texts(kind);
        for _ in 0..runner.config().cases {
            files.push((kind, texts.new_tree(&mut runner).unwrap().current()));
        }
    }
    files
}

#[test]
fn bruno_reads_what_we_write_as_we_do() {
    compare(&sample(generate::file));
}

#[test]
fn bruno_reads_or_refuses_damaged_files_as_we_do() {
    compare(&sample(|kind| generate::damaged(generate::file(kind))));
}

#[test]
fn bruno_3_4_2_parses_what_we_write_unless_we_warn() {
    let mut files = sample(generate::file);
    files.retain(|(kind, text)| {
        Bru.read(*kind, text)
            .unwrap()
            .findings
            .iter()
            .all(|found| !found.message.contains("3.4.2 cannot read"))
    });
    assert!(files.len() > 100);
    let mut refused: Vec<_> =
        files.iter().zip(ask("filestore-3.4", &files)).filter(|(_, model)| model.is_null()).collect();
    refused.sort_by_key(|((_, text), _)| text.len());
    assert!(refused.is_empty(), "{} refused, such as {:?}", refused.len(), refused.first());
}

#[test]
#[ignore = "needs BRUKIT_CORPUS"]
fn real_files_can_be_edited_and_are_read_as_bruno_does() {
    let corpus = std::env::var_os("BRUKIT_CORPUS").expect("BRUKIT_CORPUS is not set");
    let mut files = Vec::new();
    collect(Path::new(&corpus), &mut files);
    assert!(!files.is_empty());
    for pair in files.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        let [(kind, from), (_, to)] = pair else { continue };
        if let (Ok(_), Ok(after)) = (Bru.read(*kind, from), Bru.read(*kind, to)) {
            edited(*kind, from, &after.model).unwrap_or_else(|failure| panic!("{from}\n{failure}"));
        }
    }
    files.extend(sample(|kind| {
        let texts: Vec<String> =
            files.iter().filter(|(own, _)| *own == kind).map(|(_, text)| text.clone()).collect();
        generate::damaged(prop::sample::select(texts).boxed())
    }));
    compare(&files);
}

fn collect(folder: &Path, files: &mut Vec<(FileKind, String)>) {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        if path.is_dir() {
            collect(&path, files);
        } else if path.extension().is_some_and(|extension| extension == "bru") {
            let kind = match () {
                () if path.ends_with("folder.bru") => FileKind::Folder,
                () if path.ends_with("collection.bru") => FileKind::Collection,
                () if folder.ends_with("environments") => FileKind::Environment,
                () => FileKind::Request,
            };
            files.push((kind, std::fs::read_to_string(path).unwrap()));
        }
    }
}
