//! What holds for any model and any text.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};
use serde_json::{Value, json};

use super::{KINDS, completed, generate};
use crate::bruno::format::Syntax;
use crate::bruno::format::bru::Bru;
use crate::bruno::model::FileKind;
use crate::text::encoding::BOM;

/// A seeded runner. `PROPTEST_CASES` sets how many cases it tries.
pub(super) fn runner() -> TestRunner {
    TestRunner::new(Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })
}

fn check<S: Strategy>(strategy: S, test: impl Fn(S::Value) -> TestCaseResult) {
    runner().run(&strategy, test).unwrap_or_else(|failure| panic!("{failure}"));
}

/// An edit reads back as it was meant, or is refused with the field named. Gives the new text.
pub(super) fn edited(kind: FileKind, text: &str, after: &Value) -> Result<Option<String>, TestCaseError> {
    let before = if text.is_empty() { Value::Null } else { super::model(kind, text) };
    match Bru.edit(kind, text, &before, after) {
        Ok(written) => {
            let read = Bru
                .read(kind, &written)
                .map_err(|error| TestCaseError::fail(format!("{error}\n{written}")))?;
            let (read, meant) = (completed(kind, read.model), completed(kind, after.clone()));
            prop_assert!(read == meant, "read {read}\nmeant {meant}\n{written}");
            Ok(Some(written))
        }
        Err(refusal) => {
            prop_assert!(!refusal.field.contains(' '), "{refusal}");
            Ok(None)
        }
    }
}

#[test]
fn a_model_is_read_back_or_refused() {
    for kind in KINDS {
        let written = std::cell::Cell::new(0);
        check(generate::model(kind), |model| {
            if let Some(text) = edited(kind, "", &model)? {
                // A new file has Bruno's order, so it reads as predicted without being completed.
                prop_assert_eq!(super::model(kind, &text), completed(kind, model));
                written.set(written.get() + 1);
            }
            Ok(())
        });
        assert!(written.get() * 2 > runner().config().cases, "most models must be accepted");
    }
}

#[test]
fn an_edit_from_one_model_to_another_is_read_back() {
    for kind in KINDS {
        check((generate::file(kind), generate::file(kind), any::<bool>()), |(from, to, is_crlf)| {
            let from = if is_crlf { from.replace('\n', "\r\n") } else { from };
            let after = super::model(kind, &to);
            if Bru.read(kind, &from).is_ok() {
                prop_assert!(edited(kind, &from, &after)?.is_some(), "what can be created can be reached");
            }
            Ok(())
        });
    }
}

#[test]
fn a_row_added_to_any_file_only_adds_lines_and_can_be_taken_back() {
    for kind in KINDS {
        check(generate::damaged(generate::file(kind)), |text| {
            let Ok(before) = Bru.read(kind, &text).map(|reading| reading.model) else { return Ok(()) };
            prop_assert_eq!(&Bru.edit(kind, &text, &before, &before).unwrap(), &text);
            let mut after = before.clone();
            let list = match kind {
                FileKind::Environment => &mut after["variables"],
                _ if before["type"] == "app" => return Ok(()),
                _ => &mut after["request"]["headers"],
            };
            *list = list
                .as_array()
                .into_iter()
                .flatten()
                .cloned()
                .chain([json!({"name": "X", "value": "1"})])
                .collect();
            let added = edited(kind, &text, &after)?.unwrap();
            let [mut old_lines, mut lines] = [&text, &added].map(|text| text.trim_start_matches(BOM).lines());
            prop_assert!(old_lines.all(|old| lines.any(|new| new == old)), "{added}");
            if !["headers {\n}", "metadata {\n}", "vars {\n}"]
                .iter()
                .any(|empty| text.replace('\r', "").contains(empty))
            {
                prop_assert_eq!(edited(kind, &added, &before)?, Some(text));
            }
            Ok(())
        });
    }
}

#[test]
fn no_text_causes_a_panic() {
    for kind in KINDS {
        let texts = prop_oneof![3 => generate::damaged(generate::file(kind)), 1 => generate::noise()];
        check((texts, generate::model(kind)), |(text, after)| {
            let reading = Bru.read(kind, &text);
            if kind == FileKind::Request {
                prop_assert_eq!(Bru.summarize(&text).err(), reading.clone().err());
            }
            if let Ok(reading) = reading {
                let _ = Bru.edit(kind, &text, &reading.model, &after);
                let line = Bru.line_of(kind, &text, "/request/headers/1/value");
                prop_assert!(line.is_none_or(|line| line <= text.split('\n').count()));
            }
            Ok(())
        });
    }
}

#[test]
fn a_model_of_the_wrong_shape_causes_no_panic() {
    let wrong = [
        json!(1),
        json!("x"),
        json!([1, ["x"]]),
        json!({"a": {"b": 1}}),
        json!([{"name": [1], "value": {"a": 1}}]),
    ];
    for kind in KINDS {
        check((generate::model(kind), any::<[prop::sample::Index; 5]>()), |(mut model, picks)| {
            let mut part = &mut model;
            for pick in &picks[..picks[4].index(5)] {
                if part.as_object().is_some_and(|members| !members.is_empty()) {
                    let members = part.as_object_mut().unwrap();
                    let index = pick.index(members.len());
                    part = members.values_mut().nth(index).unwrap();
                } else if part.get(0).is_some() {
                    part = &mut part[0];
                }
            }
            *part = picks[0].get(&wrong).clone();
            let _ = Bru.create(kind, &model);
            Ok(())
        });
    }
}
