//! Imports from other tools, and conversions between the formats.

#[cfg(target_os = "linux")]
mod command;
#[cfg(target_os = "linux")]
mod converting;
#[cfg(target_os = "linux")]
mod corpus;
mod files;
mod har;
mod insomnia;
#[cfg(target_os = "linux")]
mod newman;
mod postman;
#[cfg(target_os = "linux")]
mod secrets;

use brukit_tests::bru;
use serde_json::{Value, json};

use crate::fixture::Fixture;

/// Each format and each version of `bru` once.
const PAIRS: [(&str, &str); 2] = [("bru", "4.0.0"), ("yml", "4.3.0")];

fn shops_with_each_bru() -> impl Iterator<Item = Fixture> {
    let shop = |(format, version)| {
        Fixture::build("shop", format, |_, command| {
            command.env("BRUNO_CLI_PATH", bru(version));
        })
    };
    PAIRS.into_iter().map(shop)
}

/// A Postman collection called `Shop` with these members.
fn collection(mut members: Value) -> Value {
    let schema = "https://schema.getpostman.com/json/collection/v2.1.0/collection.json";
    members["info"] = json!({"name": "Shop", "schema": schema});
    members
}

fn script(listen: &str, code: &str) -> Value {
    json!({"listen": listen, "script": {"exec": [code]}})
}

impl Fixture {
    /// The arguments that import a file with these contents.
    fn export(&self, contents: impl ToString) -> Value {
        json!({"path": self.sandbox.write("exports/export.json", contents.to_string())})
    }

    #[track_caller]
    fn import_export(&mut self, contents: impl ToString) -> Value {
        self.ok("import_requests", self.export(contents))
    }

    /// The paths of the requests in the order of a run, without their extension.
    fn request_paths(&mut self) -> Vec<String> {
        let listing = self.ok("list_items", json!({"limit": 200}));
        let paths =
            listing["items"].as_array().unwrap().iter().map(|item| item["relativePath"].as_str().unwrap());
        paths.filter_map(|path| Some(path.strip_suffix(&self.named(".x"))?.to_owned())).collect()
    }
}

/// Fails unless the losses are these and no more: for each, the end of its item and a part of what it says.
#[track_caller]
fn assert_losses(reply: &Value, expected: &[(&str, &str)]) {
    let mut listed = Vec::new();
    for loss in reply["losses"].as_array().unwrap() {
        assert!(loss["remedy"].as_str().unwrap().ends_with('.'), "{loss}");
        let items = std::iter::once(&loss["item"]).chain(loss["others"].as_array().into_iter().flatten());
        listed.extend(items.map(|item| (item.as_str().unwrap(), loss["what"].as_str().unwrap())));
    }
    for (item, part) in expected {
        let place = listed.iter().position(|(own, what)| own.ends_with(item) && what.contains(part));
        listed.remove(place.unwrap_or_else(|| panic!("no loss of {item} says {part:?}: {listed:#?}")));
    }
    assert!(listed.is_empty(), "{listed:#?}");
    assert_eq!(reply["counts"]["losses"], expected.len());
}
