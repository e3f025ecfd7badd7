//! Other people's collections in the other format and back, judged by Bruno's own reader. They are never run.

use std::collections::BTreeMap;

use brukit_tests::{Sandbox, corpus, tree};
use serde_json::{Value, json};

use crate::fixture::Fixture;

/// What Bruno would send and run for each of some files, by its path without the extension.
fn meanings(files: &[Value], readings: &mut impl Iterator<Item = Value>) -> BTreeMap<String, Value> {
    let mut meanings = BTreeMap::new();
    for (file, reading) in files.iter().zip(readings) {
        let path = file["path"]
            .as_str()
            .unwrap()
            .rsplit_once('.')
            .unwrap()
            .0
            .replace("opencollection", "collection");
        let model = reading.get("model").unwrap_or_else(|| panic!("{path}: {reading}"));
        meanings.insert(path, meaning(model));
    }
    // A collection that shares nothing needs no `collection.bru`.
    meanings.retain(|path, own| path != "collection" || *own != meaning(&Value::Null));
    meanings
}

fn meaning(model: &Value) -> Value {
    let request = &model["request"];
    let rows = |rows: &Value| -> Value {
        let active = rows.as_array().into_iter().flatten().filter(|row| row["enabled"] != false);
        active
            .map(|row| {
                row.get("content").cloned().unwrap_or(json!([
                    row["name"],
                    row["value"],
                    row["secret"],
                    row["filePath"]
                ]))
            })
            .collect()
    };
    let active = |part: &Value| {
        let mode = part["mode"].as_str().unwrap_or("none");
        let content = &part[if mode == "akamai-edgegrid" { "akamaiEdgegrid" } else { mode }];
        let mut content = if content.is_array() { rows(content) } else { content.clone() };
        if content["tokenPlacement"] == "header" {
            content.as_object_mut().unwrap().shift_remove("tokenQueryKey");
        }
        json!([mode, content])
    };
    let is_http =
        request["method"].is_string() && model["type"] != "grpc-request" && model["type"] != "ws-request";
    let scripts =
        json!([request["script"], request["tests"]]).to_string().replace(".bru", "").replace(".yml", "");
    json!({
        "name": model.get("request").and(model["name"].as_str()),
        "seq": [model["seq"], model["meta"]["seq"]],
        "line": [request["method"].as_str().filter(|_| model["type"] != "ws-request"), request["url"]],
        "encodes": is_http && model["settings"]["encodeUrl"] == true,
        "rows": ([&request["headers"], &request["params"], &request["vars"]["req"], &request["vars"]["res"], &model["variables"]].map(rows)),
        "assertions": rows(&request["assertions"]).as_array().unwrap().iter().map(|row| row[0].clone()).collect::<Value>(),
        "body": active(&request["body"]),
        "auth": active(&request["auth"]),
        "scripts": scripts,
    })
}

#[test]
#[ignore = "needs BRUKIT_CORPUS"]
fn every_collection_converts_there_and_back_or_is_refused_by_name() {
    let (files, mut converted, mut refused) = (tree(&corpus()), Vec::new(), 0);
    for path in files.keys() {
        let (folder, format) = match path.rsplit_once('/').unwrap_or_default() {
            (folder, "opencollection.yml") => (folder, "yml"),
            (folder, "bruno.json") if !files.contains_key(&format!("{folder}/opencollection.yml")) => {
                (folder, "bru")
            }
            _ => continue,
        };
        let mut shop = Fixture::new(format);
        shop.sandbox.copy(&corpus().join(folder), "shop");
        let original = tree(&shop.root);
        let first = match shop.try_to_convert() {
            Ok(reply) => reply,
            Err(error) => {
                let named = error["files"][0].as_str().unwrap_or_else(|| panic!("{folder}: {error}"));
                assert!(shop.root.join(named).exists() && tree(&shop.root) == original, "{folder}: {error}");
                eprintln!("{folder}: {}", error["message"]);
                refused += 1;
                continue;
            }
        };
        let there = shop.files_for_bruno();
        let second = shop.try_to_convert().unwrap_or_else(|error| panic!("{folder}: {error}"));
        let back = shop.files_for_bruno();
        shop.ok(
            "undo_change",
            json!({"changeIds": [first["changeId"], second["changeId"]], "confirm": true}),
        );
        assert!(tree(&shop.root) == original, "{folder}");
        converted.push((folder, [shop.files_for_bruno(), there, back]));
    }
    eprintln!("{} converted, {refused} refused", converted.len());
    assert!(converted.len() > 10 * refused);

    let all: Vec<&Value> = converted.iter().flat_map(|(_, states)| states.iter().flatten()).collect();
    let readings: Vec<Value> =
        serde_json::from_value(Sandbox::new().node("filestore.js", &json!({"files": all}))).unwrap();
    let (mut readings, mut faults) = (readings.into_iter(), Vec::new());
    for (folder, states) in &converted {
        let [before, there, back] = states.each_ref().map(|files| meanings(files, &mut readings));
        for after in [there, back] {
            assert!(after.keys().eq(before.keys()), "{folder}: {:?}", after.keys());
            let changed = before.iter().filter(|(path, own)| after[*path] != **own);
            faults.extend(changed.map(|(path, own)| format!("{folder}/{path}\n{own}\n{}", after[path])));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
