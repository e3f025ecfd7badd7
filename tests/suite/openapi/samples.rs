//! Real descriptions, judged by Bruno's parser and schema and by another validator. Nothing is sent.

use std::path::Path;

use brukit_tests::{FORMATS, github_description, samples, tree};
use serde_json::json;

use crate::fixture::Fixture;

/// Imports a description, and gives the numbers of its operations and of the JSON bodies that were validated.
fn examine(format: &'static str, spec: &Path, root: &Path) -> (u64, u64) {
    let mut shop = Fixture::build("shop", format, |_, command| {
        command.arg("--root").arg(root);
    });
    let reply = shop.ok("import_requests", json!({"path": spec}));
    assert!(reply.to_string().len() <= 4096, "{reply}");
    assert!(!reply["warnings"].to_string().contains("left out"), "{reply}");
    let input = json!({"root": shop.root, "format": format, "spec": spec});
    let verdict = shop.sandbox.node("imported.js", &input);
    assert_eq!(verdict["faults"], json!([]), "{}", spec.display());
    assert_eq!([&reply["imported"], &verdict["requests"]], [&verdict["operations"]; 2]);
    shop.assert_in_step();
    (verdict["operations"].as_u64().unwrap(), verdict["bodies"].as_u64().unwrap())
}

#[test]
#[ignore = "needs BRUKIT_SAMPLES"]
fn every_sample_imports_whole_and_is_in_step() {
    let is_description = |(path, bytes): &(String, Vec<u8>)| {
        let text = String::from_utf8_lossy(bytes);
        let mut starts = text.lines().take(10).map(|line| line.trim_start_matches([' ', '"']));
        path.starts_with("openapi")
            && starts.any(|line| line.starts_with("openapi") || line.starts_with("swagger"))
    };
    let descriptions: Vec<_> = tree(&samples()).into_iter().filter(is_description).collect();
    assert!(descriptions.len() >= 9);
    for format in FORMATS {
        let counts = descriptions.iter().map(|(path, _)| examine(format, &samples().join(path), &samples()));
        let (operations, bodies) = counts.fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        assert!(operations > 250 && bodies > 50, "{operations} operations, {bodies} bodies");
    }
}

#[test]
fn github_imports_whole_and_is_in_step() {
    let spec = github_description();
    for format in FORMATS {
        let (operations, bodies) = examine(format, &spec, spec.parent().unwrap());
        assert!(operations > 1_000 && bodies > 300, "{operations} operations, {bodies} bodies");
    }
}
