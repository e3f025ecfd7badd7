//! Files that other people wrote, against Bruno's own reader. They are copied, and never run.

use brukit_tests::{corpus, tree};
use serde_json::{Value, json};

use super::{as_shown, assert_none, first_loss, lines_lost, text, warns};
use crate::fixture::{Fixture, shops};

const PROBE: &str = "X-Brukit-Probe";

/// A file's path and its text.
pub(super) type Sample = (String, String);

/// The corpus files of one kind in the shop's format.
fn samples(shop: &Fixture, kind: &str) -> Vec<Sample> {
    let kind_of = |path: &str| match path.rsplit('/').collect::<Vec<_>>()[..] {
        [name, ..] if !name.ends_with(&format!(".{}", shop.format)) || name == "workspace.yml" => "",
        [_, "environments", ..] => "environment",
        ["collection.bru" | "opencollection.yml", ..] => "collection",
        ["folder.bru" | "folder.yml", ..] => "folder",
        _ => "request",
    };
    let files = tree(&corpus()).into_iter().filter(|(path, _)| kind_of(path) == kind);
    let samples: Vec<Sample> = files.map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect();
    assert!(!samples.is_empty(), "the corpus has no {kind} in {}", shop.format);
    samples
}

fn texts(samples: &[Sample]) -> Vec<String> {
    samples.iter().map(|(_, text)| text.clone()).collect()
}

pub(super) fn with_crlf(samples: &[Sample]) -> Vec<Sample> {
    samples
        .iter()
        .map(|(path, text)| (path.clone(), text.replace("\r\n", "\n").replace('\n', "\r\n")))
        .collect()
}

fn header(value: Value) -> Value {
    json!({"request": {"headers": {PROBE: value}}})
}

fn with_probe(model: &Value) -> Value {
    let mut model = model.clone();
    let mut headers = model["request"]["headers"].as_array().cloned().unwrap_or_default();
    headers.push(json!({"name": PROBE, "value": "1", "enabled": true}));
    model["request"]["headers"] = headers.into();
    model
}

/// What is wrong with `added`, which is `original` with a row more, and `restored`, which is without it again.
fn judge(original: &str, added: &str, restored: &str) -> Option<String> {
    let empty_lists = ["headers: []", "metadata: []", "variables: []", "request: {}"];
    let lost = lines_lost(original, added);
    let plain = original.replace("\r\n", "\n");
    let had_empty_list =
        empty_lists.iter().chain(&["headers {\n}", "metadata {\n}"]).any(|it| plain.contains(it));
    let is_final_newline = !original.ends_with('\n') && restored.trim_end() == original.trim_end();
    if lost.iter().any(|line| !empty_lists.contains(&line.trim())) {
        Some(format!("adding lost {lost:?}"))
    } else if original.contains("\r\n") && added.replace("\r\n", "").contains('\n') {
        Some("adding mixed the line ends".to_owned())
    } else if restored != original && !had_empty_list && !is_final_newline {
        Some(format!(
            "removing left {:?} and lost {:?}",
            lines_lost(restored, original),
            lines_lost(original, restored)
        ))
    } else {
        None
    }
}

/// Each request reads as Bruno reads it; a header more only adds lines, which Bruno reads as
/// intended; and without the header the bytes are back.
pub(super) fn check_requests(shop: &mut Fixture, samples: &[Sample]) {
    let file = shop.file("request");
    let (mut faults, mut expected, mut written) = (Vec::new(), Vec::new(), Vec::new());
    for (path, original) in samples {
        shop.write(&file, original);
        let item = shop.item(&file);
        expected.push((path, item.clone()));
        written.push(original.clone());
        if !item["request"].is_object() {
            continue;
        }
        let mut edit =
            |patch| shop.attempt("update_request", shop.patching(&file, patch)).map(|_| shop.read(&file));
        match (edit(item.clone()), edit(header(json!("1"))), edit(header(Value::Null))) {
            (Ok(same), Ok(added), Ok(restored)) => {
                faults.extend((same != *original).then(|| format!("{path}: sending it back changed it")));
                faults.extend(judge(original, &added, &restored).map(|fault| format!("{path}: {fault}")));
                expected.push((path, with_probe(&item)));
                written.push(added);
            }
            (Err(error), _, _) | (_, Err(error), _) | (_, _, Err(error)) => {
                faults.push(format!("{path}: {error}"))
            }
        }
    }
    for ((path, item), reading) in expected.iter().zip(shop.bruno_reads("request", &written, json!({}))) {
        faults.extend(difference(item, &as_shown(&reading)).map(|fault| format!("{path}: {fault}")));
    }
    assert_none(&faults);
}

pub(super) fn difference(ours: &Value, brunos: &Value) -> Option<String> {
    let at = first_loss(ours, brunos).or_else(|| first_loss(brunos, ours))?;
    Some(format!("at {at} we have {:?} and Bruno {:?}", ours.pointer(&at), brunos.pointer(&at)))
}

#[test]
#[ignore = "needs BRUKIT_CORPUS"]
fn requests_read_as_in_bruno_and_survive_an_edit() {
    for mut shop in shops() {
        let samples = samples(&shop, "request");
        check_requests(&mut shop, &samples);
    }
}

#[test]
#[ignore = "needs BRUKIT_CORPUS"]
fn so_do_their_crlf_copies() {
    for mut shop in shops() {
        let samples = samples(&shop, "request");
        check_requests(&mut shop, &with_crlf(&samples));
    }
}

#[test]
#[ignore = "needs BRUKIT_CORPUS"]
fn what_is_read_can_be_created() {
    let mut faults = Vec::new();
    for mut shop in shops() {
        let file = shop.file("request");
        for (path, original) in samples(&shop, "request") {
            shop.write(&file, original);
            let mut reply = shop.ok("get_request", json!({"relativePath": file}));
            let (is_out_of_step, mut item) = (warns(&reply, "The query param"), reply["item"].take());
            let copy = match shop.attempt("create_request", json!({"name": "copy", "item": item})) {
                Ok(reply) => text(&reply["relativePath"]).to_owned(),
                Err(error) => {
                    faults.push(format!("{path}: {error}"));
                    continue;
                }
            };
            item["name"] = "copy".into();
            // Its seq is the original's, which is beside it.
            item.as_object_mut().unwrap().remove("seq");
            // A copy's URL and rows are brought in step, which those of the original need not be.
            let read = shop.item(&copy);
            if is_out_of_step
                || item["request"]["params"].as_array().map(Vec::len)
                    < read["request"]["params"].as_array().map(Vec::len)
            {
                item["request"]
                    .as_object_mut()
                    .unwrap()
                    .retain(|name, _| name != "params" && (name != "url" || !is_out_of_step));
            }
            faults.extend(
                first_loss(&item, &read)
                    .map(|at| format!("{path}: the copy has {:?} at {at}", read.pointer(&at))),
            );
            std::fs::remove_file(shop.root.join(copy)).unwrap();
        }
    }
    assert_none(&faults);
}

#[test]
#[ignore = "needs BRUKIT_CORPUS"]
fn folders_and_collections_read_as_in_bruno_and_survive_an_edit() {
    let mut faults = Vec::new();
    for (kind, folder) in [("folder", "f"), ("collection", ".")] {
        for mut shop in shops() {
            let samples = samples(&shop, kind);
            let samples = [with_crlf(&samples), samples].concat();
            let file = match kind {
                "folder" => shop.file("f/folder"),
                _ => shop.pick("collection.bru", "opencollection.yml").to_owned(),
            };
            let (mut expected, mut written) = (Vec::new(), Vec::new());
            for (path, original) in &samples {
                shop.write(&file, original);
                expected.push((path, read_settings(&mut shop, kind)));
                written.push(original.clone());
                let mut edit = |value| shop.patch_settings(folder, header(value)).map(|_| shop.read(&file));
                match (edit(json!("1")), edit(Value::Null)) {
                    (Ok(added), Ok(restored)) => {
                        faults.extend(
                            judge(original, &added, &restored).map(|fault| format!("{path}: {fault}")),
                        );
                        expected.push((path, with_probe(&expected.last().unwrap().1)));
                        written.push(added);
                    }
                    (Err(error), _) | (_, Err(error)) => faults.push(format!("{path}: {error}")),
                }
            }
            for ((path, ours), mut reading) in
                expected.into_iter().zip(shop.bruno_reads(kind, &written, json!({})))
            {
                even_out(&ours, &mut reading["model"]);
                faults.extend(difference(&ours, &reading["model"]).map(|fault| format!("{path}: {fault}")));
            }
        }
    }
    assert_none(&faults);
}

fn read_settings(shop: &mut Fixture, kind: &str) -> Value {
    if kind == "folder" {
        return shop.ok("get_folder", json!({"relativePath": "f"}))["folder"].take();
    }
    let mut reply = shop.ok("get_collection", json!({}));
    let own = shop.pick(&["meta", "request", "docs"][..], &["request", "docs", "config"]);
    reply.as_object_mut().unwrap().retain(|name, _| own.contains(&name.as_str()));
    reply
}

/// Masks what we mask. Also, Bruno supplies the auth mode `none` as soon as a collection has any shared setting.
fn even_out(ours: &Value, brunos: &mut Value) {
    let Some(members) = brunos.as_object_mut() else { return };
    if ours["request"]["auth"].is_null()
        && let Some(Value::Object(request)) = members.get_mut("request")
    {
        request.retain(|name, value| name != "auth" || *value != json!({"mode": "none"}));
    }
    while let Some(at) =
        first_loss(ours, brunos).filter(|at| ours.pointer(at).is_some_and(|it| it == "[masked]"))
    {
        *brunos.pointer_mut(&at).unwrap() = "[masked]".into();
    }
}

#[test]
#[ignore = "needs BRUKIT_CORPUS"]
fn environments_read_as_in_bruno_and_survive_an_edit() {
    let mut faults = Vec::new();
    for mut shop in shops() {
        let samples = samples(&shop, "environment");
        let samples = [with_crlf(&samples), samples].concat();
        let file = shop.file("environments/e");
        for ((path, original), reading) in
            samples.iter().zip(shop.bruno_reads("environment", &texts(&samples), json!({})))
        {
            shop.write(&file, original);
            let read = shop.ok("get_environment", json!({"environment": "e"}));
            let essence = |rows: &Value| -> Value {
                let row = |row: &Value| {
                    let value = if row["secret"] == true || row["value"].is_null() {
                        &json!("")
                    } else {
                        &row["value"]
                    };
                    json!([row["name"], value, row["enabled"] != false, row["secret"] == true])
                };
                rows.as_array().into_iter().flatten().map(row).collect()
            };
            let fault = difference(&essence(&read["variables"]), &essence(&reading["model"]["variables"]));
            faults.extend(fault.map(|fault| format!("{path}: {fault}")));

            let set = json!({"environment": "e", "expectedRevision": read["revision"], "variables": {"probe": "1"}});
            let revision = shop.ok("set_variables", set)["revision"].take();
            let added = shop.read(&file);
            let delete = json!({"environment": "e", "expectedRevision": revision, "names": ["probe"], "confirm": true});
            shop.ok("delete_variables", delete);
            faults.extend(judge(original, &added, &shop.read(&file)).map(|fault| format!("{path}: {fault}")));
        }
    }
    assert_none(&faults);
}
