use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

use super::{SAMPLES, Yml, model};
use crate::bruno::format::Syntax;
use crate::bruno::model::FileKind;
use crate::text::yaml::tests::{awkward_text, seeded};

/// The members that hold any text that is not blank.
const FREE_TEXT: [&str; 10] =
    ["name", "url", "value", "docs", "req", "tests", "content", "description", "token", "password"];

/// A change to one member of a model.
type Mutation = (Index, String, u8);

fn mutations() -> impl Strategy<Value = Vec<Mutation>> {
    prop::collection::vec((any::<Index>(), awkward_text(), 0..3_u8), 0..8)
}

fn pointers(value: &Value, at: &str, found: &mut Vec<String>) {
    let elements =
        value.as_array().into_iter().flatten().enumerate().map(|(index, child)| (index.to_string(), child));
    for (step, child) in
        elements.chain(value.as_object().into_iter().flatten().map(|(key, child)| (key.clone(), child)))
    {
        found.push(format!("{at}/{step}"));
        pointers(child, &format!("{at}/{step}"), found);
    }
}

/// A sample's model after `mutations`. If it `stays_valid`, only free text and lists of rows change.
fn generate(kind: FileKind, sample: &str, mutations: Vec<Mutation>, stays_valid: bool) -> Value {
    let mut model = model(kind, sample);
    for (index, text, choice) in mutations {
        let mut found = Vec::new();
        pointers(&model, "", &mut found);
        let pointer = index.get(&found);
        let is_free = FREE_TEXT.iter().any(|key| pointer.ends_with(&format!("/{key}")));
        match (model.pointer_mut(pointer).unwrap(), choice) {
            (Value::String(old), _) if is_free => *old = if text.contains('a') { text } else { text + "a" },
            (Value::Array(rows), 0) => rows.reverse(),
            (Value::Array(rows), 1) => drop(rows.pop()),
            (Value::Array(rows), _) => rows.extend(rows.first().cloned()),
            _ if stays_valid => {}
            (member, 0) => *member = Value::Null,
            (member, 1) => *member = text.len().into(),
            (member, _) => *member = text.into(),
        }
    }
    model
}

fn completed(kind: FileKind, mut model: Value) -> Value {
    Yml.complete(kind, &mut model);
    model
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_file_is_read_or_refused_and_can_still_be_edited(
        (kind, sample) in select(SAMPLES.to_vec()),
        damage in prop::collection::vec((any::<Index>(), 0..12_usize, awkward_text()), 1..3),
    ) {
        let mut text = sample.to_owned();
        for (index, length, insertion) in damage {
            let start = text.floor_char_boundary(index.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), &insertion);
        }
        prop_assert_eq!(Yml.summarize(&text).err(), Yml.read(FileKind::Request, &text).err());
        if let Ok(reading) = Yml.read(kind, &text) {
            let repaired = model(kind, sample);
            if let Ok(edited) = Yml.edit(kind, &text, &reading.model, &repaired) {
                prop_assert_eq!(model(kind, &edited), repaired);
            }
        }
    }

    #[test]
    fn any_model_is_read_back_equal_or_refused_by_name((kind, sample) in select(SAMPLES.to_vec()), mutations in mutations()) {
        let generated = generate(kind, sample, mutations, false);
        match Yml.create(kind, &generated) {
            Ok(text) => prop_assert_eq!(completed(kind, model(kind, &text)), completed(kind, generated)),
            Err(refusal) => prop_assert!(refusal.field.starts_with(char::is_lowercase), "{}", refusal),
        }
    }

    #[test]
    fn a_valid_model_is_edited_into_any_other(
        (kind, sample) in select(SAMPLES.to_vec()),
        other in any::<Index>(),
        (first, second) in (mutations(), mutations()),
    ) {
        let others: Vec<_> = SAMPLES.iter().filter(|(other, _)| *other == kind).map(|(_, text)| *text).chain([sample]).collect();
        let before = completed(kind, generate(kind, sample, first, true));
        let after = completed(kind, generate(kind, other.get::<&str>(&others), second, true));
        let text = Yml.create(kind, &before).unwrap();
        prop_assert_eq!(&model(kind, &text), &before);
        prop_assert_eq!(model(kind, &Yml.edit(kind, &text, &before, &after).unwrap()), after);
    }
}
