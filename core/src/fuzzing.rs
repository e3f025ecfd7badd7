//! What must hold for any input, as the targets in `/fuzz` check it. Each function panics if it does not.
//!
//! An editor's input is a file and then changes to its value, each after a line that says `%%`.
//! [`change`] tells how one is spelled.

use serde_json::{Value, json};

use crate::Code;
use crate::bruno::format::{Document, syntax};
use crate::bruno::model::patch::normalize;
use crate::bruno::model::{FileKind, Format, prune};
use crate::bruno::tools::import::curl;
use crate::text::encoding::{self, BOM};
use crate::text::{json, yaml};

const KINDS: [FileKind; 4] =
    [FileKind::Request, FileKind::Folder, FileKind::Collection, FileKind::Environment];

/// A text is read or refused, a listing agrees on which, and every line that is named exists.
pub fn bru_parser(input: &[u8]) {
    let Ok(text) = encoding::decode(input) else { return };
    let bru = syntax(Format::Bru);
    let lines = 1..=text.split('\n').count();
    for kind in KINDS {
        let reading = bru.read(kind, text);
        if kind == FileKind::Request {
            assert_eq!(bru.summarize(text).err().as_ref(), reading.as_ref().err());
        }
        let named: Vec<usize> = match reading {
            Ok(reading) => {
                let last = pointers(&reading.model).pop().and_then(|last| bru.line_of(kind, text, &last));
                reading.findings.iter().map(|finding| finding.line).chain(last).collect()
            }
            Err(fault) => vec![fault.line],
        };
        assert!(named.iter().all(|line| lines.contains(line)), "{named:?} are not all in {lines:?}");
    }
}

/// An edit of a `.bru` file reads back as intended or is refused, and a change to nothing changes nothing.
pub fn bru_editor(input: &[u8]) {
    if let Some((text, changes)) = split(input) {
        KINDS.into_iter().for_each(|kind| edit_bruno_file(Format::Bru, kind, text, &changes));
    }
}

/// The same for YAML, as any document and as one of Bruno's files.
pub fn yaml_editor(input: &[u8]) {
    let Some((text, changes)) = split(input) else { return };
    let read = |text: &str| yaml::Document::parse(text).map(|document| document.root().to_json());
    let Ok(before) = read(text) else { return };
    let style = yaml::Style { spaced_keys: &[], quotes_all_text: false };
    if before.is_object() {
        assert_eq!(yaml::edit(text, &before, style).as_deref(), Ok(text));
    }
    let after = changed(&before, &changes);
    if let Ok(edited) = yaml::edit(text, &after, style) {
        assert_eq!(read(&edited), Ok(after));
    }
    edit_bruno_file(Format::Yml, KINDS[changes.len() % KINDS.len()], text, &changes);
}

/// The same for JSON, with `serde_json` as a second reader. Only deep nesting excuses a refusal.
pub fn json_editor(input: &[u8]) {
    let Some((text, changes)) = split(input) else { return };
    let second_opinion = |text: &str| serde_json::from_str::<Value>(text.strip_prefix(BOM).unwrap_or(text));
    let is_deep = |text: &str| text.matches(['[', '{']).count() > 60;
    let Ok(before) = json::read(text) else {
        return assert!(second_opinion(text).is_err() || is_deep(text), "valid JSON was refused");
    };
    assert_eq!(json::edit(text, &before).as_deref(), Ok(text));
    let after = changed(&before, &changes);
    match json::edit(text, &after) {
        Ok(edited) if second_opinion(text).is_ok() && !is_deep(&edited) => {
            assert_eq!(second_opinion(&edited).map(as_floats).ok(), Some(as_floats(after)));
        }
        Ok(edited) => assert_eq!(json::read(&edited).map(as_floats), Ok(as_floats(after))),
        Err(refusal) => assert!(is_deep(&after.to_string()), "{refusal:?}"),
    }
}

/// A command is refused with a hint, or gives requests that each format holds or refuses.
pub fn curl_reader(input: &[u8]) {
    let Ok(text) = encoding::decode(input) else { return };
    let items = match curl::read(text) {
        Ok(reading) => reading.items,
        Err(refusal) => return assert!(!refusal.hint().is_empty()),
    };
    assert!(!items.is_empty());
    for mut item in items.into_iter().take(2) {
        assert!(item["request"]["method"].is_string() && item["request"]["url"].is_string(), "{item}");
        item["name"] = "Imported".into();
        let given = item.as_object().cloned().unwrap_or_default();
        for format in [Format::Bru, Format::Yml] {
            let file = normalize(format, FileKind::Request, &given, &mut Vec::new())
                .and_then(|model| Document::create(format, FileKind::Request, &model));
            assert!(file.err().is_none_or(|refusal| refusal.code() != Code::Internal));
        }
    }
}

fn edit_bruno_file(format: Format, kind: FileKind, text: &str, changes: &[&str]) {
    let Ok(file) = Document::parse(format, kind, "the input", text.as_bytes()) else { return };
    let syntax = syntax(format);
    // `Document` would answer this without asking the editor.
    if let Ok(unchanged) = syntax.edit(kind, text, file.model(), file.model()) {
        assert_eq!(unchanged, text, "{kind:?}");
    }
    let after = changed(file.model(), changes);
    let Some(Ok(edited)) = after.is_object().then(|| file.edit(&after)) else { return };
    let meaning = |mut model: Value| {
        prune(&mut model);
        syntax.complete(kind, &mut model);
        prune(&mut model);
        as_floats(model)
    };
    let read = syntax.read(kind, edited.text()).map(|reading| meaning(reading.model));
    assert_eq!(read, Ok(meaning(after)), "{kind:?}\n{}", edited.text());
    assert_eq!(edited.text().starts_with(BOM), text.starts_with(BOM));
}

fn split(input: &[u8]) -> Option<(&str, Vec<&str>)> {
    let mut parts = encoding::decode(input).ok()?.split("%%\n");
    Some((parts.next()?, parts.take(8).collect()))
}

fn changed(before: &Value, changes: &[&str]) -> Value {
    let mut after = before.clone();
    for spelled in changes {
        change(&mut after, spelled.strip_suffix('\n').unwrap_or(spelled));
    }
    after
}

/// The first character says what to do, the second picks a part of `root`, and the rest is a text.
fn change(root: &mut Value, spelled: &str) -> Option<()> {
    let mut characters = spelled.chars();
    let (action, pick, text) = (characters.next()?, characters.next()? as usize, characters.as_str());
    let pointers = pointers(root);
    let part = root.pointer_mut(&pointers[pick % pointers.len()])?;
    match (action, part) {
        ('+', Value::Array(elements)) => {
            elements
                .insert(text.len() % (elements.len() + 1), elements.last().cloned().unwrap_or(json!(text)));
        }
        ('+', Value::Object(members)) => drop(members.insert(text.to_owned(), json!(text))),
        ('-', Value::Array(elements)) => drop(elements.remove(text.len().checked_rem(elements.len())?)),
        ('-', Value::Object(members)) => {
            let key = members.keys().nth(text.len().checked_rem(members.len())?)?.clone();
            members.shift_remove(&key);
        }
        ('~', Value::Array(elements)) => elements.reverse(),
        (':', part) => *part = serde_json::from_str(text).ok()?,
        (_, Value::Bool(flag)) => *flag = !*flag,
        (_, part @ Value::Number(_)) => *part = json!(text.len()),
        (_, part) => *part = json!(text),
    }
    Some(())
}

/// The JSON pointers of a value and of everything in it.
fn pointers(value: &Value) -> Vec<String> {
    let elements =
        value.as_array().into_iter().flatten().enumerate().map(|(at, part)| (at.to_string(), part));
    let members = value.as_object().into_iter().flatten();
    let members = members.map(|(key, part)| (key.replace('~', "~0").replace('/', "~1"), part));
    let inside = elements
        .chain(members)
        .flat_map(|(step, part)| pointers(part).into_iter().map(move |rest| format!("/{step}{rest}")));
    std::iter::once(String::new()).chain(inside).collect()
}

/// The value as JavaScript holds it, where `1` and `1.0` are the same.
fn as_floats(value: Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64()),
        Value::Array(elements) => elements.into_iter().map(as_floats).collect(),
        Value::Object(members) => members.into_iter().map(|(key, part)| (key, as_floats(part))).collect(),
        other => other,
    }
}
