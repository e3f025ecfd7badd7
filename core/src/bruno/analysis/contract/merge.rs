//! The three-way merge of one request or folder: what was generated, what the user has now, and what
//! the description says now. Scripts, tests, assertions, settings and names take no part, so they stay.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::generate::Generated;
use super::lock::Record;
use super::parts::{self, EXAMPLES, FORMS, HEADERS, Masks, PATH, QUERY, Table, VARIABLES};
use super::print::{Decision, Merger, Print, Versions};
use super::urls::{self, Slot};
use crate::Result;
use crate::bruno::model::patch::params;
use crate::bruno::model::prune;
use crate::bruno::model::url::{Url, decode, halves};
use crate::bruno::model::view::{Item, Row};
use crate::openapi::Place;
use crate::text::json;
use crate::text::lines::clip;

/// What is known of the earlier generated model.
#[derive(Clone, Copy, Default)]
pub(crate) struct Earlier<'a> {
    /// The print of its parts; `None` if nothing was generated.
    pub(crate) parts: Option<&'a Print>,
    /// For a request: its URL without the query, its operation's path, and the path that this has now.
    pub(crate) url: &'a str,
    pub(crate) paths: [&'a str; 2],
    /// Whether the user wrote the request, so that it never had all that would be generated.
    pub(crate) is_adopted: bool,
    /// Whether a reference in the operation leads nowhere now, so that nothing may be removed.
    pub(crate) is_incomplete: bool,
}

/// A model after a merge. The phrases name parts, and quote no values.
pub(crate) struct Merged {
    pub(crate) model: Value,
    pub(crate) changes: Vec<String>,
    pub(crate) conflicts: Vec<String>,
}

/// The print to keep of a generated model, as it reads from its file.
pub(crate) fn print_of(model: &Value) -> Print {
    Print::of(&parts::of(model, &mut Masks::default()))
}

/// Whether a request that turned up at a new path is one that was generated, moved or copied, and none that the
/// user wrote. Of all that an import writes, examples and docs are what nobody types again.
pub(crate) fn looks_generated(model: &Value, record: &Record) -> bool {
    let own = print_of(model);
    let generated = ["example", "docs"].map(|part| (own.get(part), record.parts.get(part)));
    let mut telling =
        generated.into_iter().filter(|(_, it)| it.is_some_and(|it| *it != Print::default())).peekable();
    let url = Url::split(Item::new(model).request().url());
    let has_settings = Item::new(model).keeps_authorization_from_redirects();
    if telling.peek().is_none() {
        return has_settings || url.base() == record.url;
    }
    (has_settings && url.path == Url::split(&record.url).path)
        || telling.any(|(own, generated)| own == generated)
}

/// The print to merge with where the user wrote the requests, and nothing is known of an earlier
/// description. All that differs is then the user's, but for a required parameter that `is_sent` by none.
pub(crate) fn print_for_adoption(
    generated: &Generated,
    model: &Value,
    is_sent: impl Fn(Place, &str) -> bool,
) -> Print {
    let mut print = print_of(model);
    for (place, name) in generated.required.iter().filter(|(place, name)| !is_sent(*place, name)) {
        let (table, key) = match place {
            Place::Query => (QUERY, name.clone()),
            Place::Header => (HEADERS, name.to_ascii_lowercase()),
            _ => continue,
        };
        if let Some(rows) = print.members_of(table.part) {
            rows.remove(&key);
        }
    }
    print
}

/// `ours` with the changes of the description. `theirs` is the model that is generated now.
pub(crate) fn merge(
    earlier: Earlier<'_>,
    ours: &Value,
    theirs: &Value,
    warnings: &mut Vec<String>,
) -> Result<Merged> {
    let mut base = earlier.parts.cloned().unwrap_or_default();
    let mut merged = Merged { model: ours.clone(), changes: Vec::new(), conflicts: Vec::new() };
    if !earlier.url.is_empty() {
        merged.follow_url(earlier, &mut base, theirs);
    }
    let mut masks = Masks::default();
    let [mut our_parts, their_parts] = [&merged.model, theirs].map(|model| parts::of(model, &mut masks));
    see_query_as_sent(&merged.model, &mut our_parts);
    let all = Versions { base: Some(&base), ours: Some(&our_parts), theirs: Some(&their_parts) };
    let mut merger =
        Merger { is_incomplete: earlier.is_incomplete, is_users: earlier.is_adopted, ..Merger::default() };
    let mut after = json!({});
    for part in ["method", "docs", "tag", "auth", "body", "path", "query", "header", "variable", "example"] {
        let (at, versions) = ([part.to_owned()], all.member(part));
        // The members of one mode mean nothing in another.
        let mode = versions.member("mode");
        let value = match part {
            "auth" | "body" if mode.has_moved() || !mode.is_untouched() => merger.merge_whole(&at, versions),
            "query" if !params::query_is_in_step(&merged.model) && versions.has_moved() => {
                merger.decisions.push((at.to_vec(), Decision::KeptEdit));
                versions.ours.cloned()
            }
            _ => merger.merge(&at, versions),
        };
        after[part] = value.unwrap_or_default();
    }
    hold_back(&merged.model, &our_parts, &their_parts, &mut after, &mut merger);
    write(&mut merged.model, &our_parts, &after, theirs, &mut masks, warnings)?;
    prune(&mut merged.model);
    for (at, decision) in merger.decisions {
        let is_sent = matches!(&at[..], [table, name] if their_parts[table][name]["enabled"] == true);
        if !(decision == Decision::KeptAbsent && earlier.is_adopted && !is_sent) {
            merged.note(&at, decision);
        }
    }
    Ok(merged)
}

impl Merged {
    /// Carries a new path, and new names of its parameters, over to the user's URL.
    fn follow_url(&mut self, earlier: Earlier<'_>, base: &mut Print, theirs: &Value) {
        let renamed = urls::renamed(earlier.paths[0], earlier.paths[1]);
        let given = Item::new(&self.model).request().url().to_owned();
        let (ours, old) = (urls::rename_in(&given, &renamed), urls::rename_in(earlier.url, &renamed));
        let (own, old) = (Url::split(&ours).base(), Url::split(&old));
        let new = Url::split(Item::new(theirs).request().url());
        let followed = match own.strip_suffix(old.path) {
            _ if old.base() == new.base() || own == new.base() => own.to_owned(),
            _ if own == old.base() => new.base().to_owned(),
            // The user has only changed the host.
            Some(host) if old.origin() == new.origin() => format!("{host}{}", new.path),
            _ => {
                self.note(&["url".to_owned()], Decision::KeptEdit);
                own.to_owned()
            }
        };
        let url = format!("{followed}{}", &ours[own.len()..]);
        if url != given {
            self.model["request"]["url"] = url.into();
            self.note(&["url".to_owned()], Decision::Changed);
        }
        let (mut rows, mut variables) = (HashMap::new(), HashMap::new());
        for pair in renamed {
            match pair {
                (Slot::Row(old), Slot::Row(new)) => rows.insert(old, new),
                (Slot::Row(old) | Slot::Variable(old), Slot::Row(new) | Slot::Variable(new)) => {
                    variables.insert(old, new)
                }
            };
        }
        rename_rows(&mut self.model, base, PATH, &rows);
        rename_rows(&mut self.model, base, VARIABLES, &variables);
    }

    fn note(&mut self, at: &[String], decision: Decision) {
        let part = match Vec::from_iter(at.iter().map(String::as_str))[..] {
            ["example", ..] => "examples".to_owned(),
            ["body", "json", "value", ref rest @ ..] => format!("body {}", json::pointer(rest)),
            ["body", _, name, ..] => format!("body {name}"),
            [part @ ("body" | "auth"), ..] | [part] => part.to_owned(),
            [part, name, "description"] => format!("docs of {part} {name}"),
            [part, name, ..] => format!("{part} {name}"),
            [] => String::new(),
        };
        let part = clip(part.trim_end(), 80);
        // What is added to a row or taken from it changes that row.
        let is_inside =
            at[0] == "example" || (at.len() > 2 && at[1] != "json" && at[0] != "body") || at[0] == "auth";
        let (list, phrase) = match decision {
            Decision::Added if !is_inside => (&mut self.changes, format!("added {part}")),
            Decision::Removed if !is_inside => (&mut self.changes, format!("removed {part}")),
            Decision::Added | Decision::Removed | Decision::Changed => {
                (&mut self.changes, format!("changed {part}"))
            }
            Decision::KeptEdit => (&mut self.conflicts, format!("{part}: both changed it; yours stays")),
            Decision::KeptRemoved => {
                (&mut self.conflicts, format!("{part}: the description dropped it; yours stays"))
            }
            Decision::KeptAbsent => {
                (&mut self.conflicts, format!("{part}: the description changed it; you have none"))
            }
        };
        if list.last() != Some(&phrase) {
            list.push(phrase);
        }
    }
}

fn rename_rows(model: &mut Value, base: &mut Print, table: Table, names: &HashMap<String, String>) {
    if names.is_empty() {
        return;
    }
    let mut rows = table.rows(model).to_vec();
    for row in &mut rows {
        if let Some(new) = table.key(Row::new(row)).and_then(|key| names.get(&key)) {
            row["name"] = new.as_str().into();
        }
    }
    table.set_rows(model, rows);
    if let Some(prints) = base.members_of(table.part) {
        let renamed = std::mem::take(prints)
            .into_iter()
            .map(|(name, print)| (names.get(&name).cloned().unwrap_or(name), print));
        *prints = renamed.collect();
    }
}

/// A pair that only the URL has is the user's as much as a row is. As a list it never equals what is generated.
fn see_query_as_sent(model: &Value, parts: &mut Value) {
    for pair in Url::split(Item::new(model).request().url()).pairs() {
        let name = halves(pair).0;
        if let Some(rows) =
            parts[QUERY.part].as_object_mut().filter(|rows| !rows.contains_key(&*decode(name)))
        {
            rows.entry(name).or_insert(json!([]));
        }
    }
}

/// Takes back the changes that make sense only together with another, which the user's edit kept out.
fn hold_back(model: &Value, ours: &Value, theirs: &Value, after: &mut Value, merger: &mut Merger) {
    let url = Url::split(Item::new(model).request().url());
    let in_url: HashSet<&str> = url.placeholders().into_iter().map(|(_, name)| name).collect();
    let has_their_body = after["body"]["mode"] == theirs["body"]["mode"];
    merger.decisions.retain(|(at, decision)| {
        let [table, name, ..] = &at[..] else { return true };
        let is_used = match table.as_str() {
            "path" => in_url.contains(name.as_str()),
            _ => url.path.contains(&format!("{{{{{name}}}}}")),
        };
        let is_held = match (table.as_str(), decision) {
            ("path" | "variable", Decision::Added) => at.len() == 2 && !is_used,
            ("path" | "variable", Decision::Removed) => at.len() == 2 && is_used,
            ("header", _) => name == "content-type" && !has_their_body,
            _ => false,
        };
        if is_held && let Some(rows) = after[table].as_object_mut() {
            match ours[table].get(name) {
                Some(own) => rows.insert(name.clone(), own.clone()),
                None => rows.shift_remove(name),
            };
        }
        !is_held
    });
}

/// Changes in `model` the parts that differ between `before` and `after`.
fn write(
    model: &mut Value,
    before: &Value,
    after: &Value,
    theirs: &Value,
    masks: &mut Masks,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let is_changed = |part: &str| before[part] != after[part];
    if is_changed(QUERY.part) {
        let earlier = model.clone();
        QUERY.write(model, &after[QUERY.part], theirs);
        params::keep_in_step(&earlier, model, None, warnings)?;
    }
    for table in [PATH, HEADERS, VARIABLES, EXAMPLES] {
        table.write(model, &after[table.part], theirs);
    }
    for part in ["method", "auth"].into_iter().filter(|part| is_changed(part)) {
        model["request"][part] = after[part].clone();
    }
    if is_changed("docs") {
        let holder = if Item::new(model).is_http() { &mut model["request"] } else { &mut *model };
        holder["docs"] = after["docs"].clone();
    }
    if is_changed("tag") {
        model["tags"] = after["tag"].as_object().into_iter().flatten().map(|(tag, _)| tag.as_str()).collect();
    }
    if before["body"]["mode"] != after["body"]["mode"] {
        model["request"]["body"] = theirs["request"]["body"].clone();
    } else if is_changed("body") {
        write_body(model, &after["body"], theirs, masks)?;
    }
    Ok(())
}

/// The body keeps its mode, and a JSON text its layout.
fn write_body(model: &mut Value, after: &Value, theirs: &Value, masks: &mut Masks) -> Result<()> {
    let body = Item::new(model).request().body();
    let (mode, text) = (body.mode().to_owned(), body.content().as_str().map(|text| masks.hide(text)));
    if let Some(form) = FORMS.iter().find(|form| form.part == mode) {
        form.write(model, &after[&mode], theirs);
        return Ok(());
    }
    model["request"]["body"][&mode] = match (after[&mode].get("value"), text) {
        (Some(value), Some(text)) if mode == "json" => {
            masks.reveal(&json::edit(&text, value).map_err(|error| error.in_file("The body"))?).into()
        }
        _ => theirs["request"]["body"][&mode].clone(),
    };
    Ok(())
}
