//! Dictionaries whose keys are fixed: `meta`, the method, auth, settings and messages.

use serde_json::Value;

use super::examples::each_block;
use super::page::{Fate, Page, Slot};
use super::spelling::{self, Style};
use super::{Change, Outcome, elements, member};
use crate::bruno::format::bru::auth::{self, FieldKind, Scheme};
use crate::bruno::format::bru::blocks::{Grammar, Role, Spec};
use crate::bruno::format::bru::read;
use crate::bruno::format::bru::tree::{Block, Pair, VALUE_INDENT, Written};
use crate::bruno::model::prune;
use crate::text::Unrepresentable;
use crate::text::javascript;

/// What a block should have under one key.
#[derive(PartialEq)]
struct Key {
    name: &'static str,
    /// Where it comes from, below the change's field.
    member: &'static str,
    setting: Setting,
}

#[derive(PartialEq)]
enum Setting {
    Absent,
    /// Bruno's own writer would break the file if this had a line break.
    Line(String),
    Text(String),
    /// Between `'''` even if it has one line, as Bruno writes code and messages.
    Code(String),
    ResponseContent(String),
    List(Vec<String>),
}

/// A block that is there when its part of the model is.
pub(super) fn block(page: &mut Page, change: &Change) -> Outcome {
    if change.new.is_null() && change.spec.role != Role::Connection {
        page.remove_all(change.spec);
        return Ok(());
    }
    let keys = |model| keys(page.grammar, change.spec, model);
    let old = change.old.filter(|old| !old.is_null()).map(keys).unwrap_or_default();
    let new = keys(change.new);
    write(page, change, change.spec.name, &old, &new)
}

pub(super) fn method(page: &mut Page, change: &Change) -> Outcome {
    let before = change.old.unwrap_or(&Value::Null);
    let mut old = change.old.map(|old| keys(page.grammar, change.spec, old)).unwrap_or_default();
    let name = method_block(&change.new["method"]);
    if change.old.is_none() || before["method"] != change.new["method"] {
        old.retain(|key| key.name != "method");
        page.like(change.spec).pop().into_iter().for_each(|block| page.rename(block, name));
    }
    // A bare `body` block sets the mode as well, and would overrule the method block.
    let body = &change.new["body"];
    if before["body"]["mode"] != body["mode"] || body["json"].is_null() {
        for block in page.blocks.iter().filter(|block| block.name == "body") {
            old.retain(|key| key.name != "body");
            page.rename(block, "body:json");
        }
    }
    let new = keys(page.grammar, change.spec, change.new);
    write(page, change, name, &old, &new)
}

/// The block that is named for a method, or else `http`.
fn method_block(method: &Value) -> &'static str {
    let spec = Grammar::Request.spec(&javascript::string(method).to_ascii_lowercase());
    spec.filter(|spec| spec.role == Role::Method).map_or("http", |spec| spec.name)
}

pub(super) fn auth(page: &mut Page, change: &Change, scheme: &Scheme, mode: &Value) -> Outcome {
    let Change { spec, new, field, .. } = change;
    // The block of the mode in use stays, even with nothing in it.
    let is_in_use =
        spec.name.strip_prefix("auth:").is_some_and(|name| mode == name) && scheme.has_no_defaults();
    if new.is_null() && !is_in_use {
        page.remove_all(spec);
        return Ok(());
    }
    let grant = &new["grantType"];
    if *scheme == auth::OAUTH2 && !scheme.0.iter().any(|known| known.is_read_by(grant)) {
        let advice = "Use password, authorization_code, client_credentials or implicit.";
        return Err(Unrepresentable::new(
            member(field, "grantType"),
            "Bruno needs a grant that it knows",
            advice,
        ));
    }
    let members =
        scheme.0.iter().filter(|known| !known.is_read_by(grant)).map(|known| known.member.to_owned());
    let stages = ["authorization", "token", "refresh"].map(|stage| format!("additionalParameters/{stage}"));
    let mut unread = members.chain(stages.into_iter().filter(|stage| !auth::reads_extras(grant, stage)));
    if let Some(unread) = unread.find(|path| new.pointer(&format!("/{path}")).is_some()) {
        let reason = format!("Bruno does not read it for the grant {grant}");
        return Err(Unrepresentable::new(member(field, &unread), reason, "Leave it out, or set it to null."));
    }
    if new["privateKeyType"] == "text" && new["privateKey"].as_str().and_then(auth::file_reference).is_some()
    {
        return spelling::refuse(&member(field, "privateKey"), "in .bru @file(...) names a file");
    }
    let old = change.old.map(|old| auth_keys(scheme, old)).unwrap_or_default();
    let is_new = change.old.is_none_or(Value::is_null) && !scheme.has_no_defaults();
    write(page, change, spec.name, if is_new { &[] } else { &old }, &auth_keys(scheme, new))
}

pub(super) fn messages(page: &mut Page, change: &Change) -> Outcome {
    let model = |block: &Block| {
        let mut message = read::content(Grammar::Request, block).unwrap_or_default()[0].clone();
        prune(&mut message);
        message
    };
    each_block(page, change, model, |page, field, old, new| {
        let keys = |message| keys(Grammar::Request, change.spec, message);
        match old {
            Some((block, old)) => rewrite(page, field, &[block], &keys(old), &keys(new)).map(|()| None),
            None => new_block(page, field, change.spec.name, &keys(new)).map(Some),
        }
    })
}

/// The keys of a block, in Bruno's order.
fn keys(grammar: Grammar, spec: &Spec, model: &Value) -> Vec<Key> {
    let at = |member: &str| member.split_terminator('/').fold(model, |parent, step| &parent[step]);
    let key = |name, member, setting: fn(String) -> Setting| Key {
        name,
        member,
        setting: setting(javascript::string(at(member))),
    };
    let only_if =
        |is_wanted: bool, key: Key| if is_wanted { key } else { Key { setting: Setting::Absent, ..key } };
    let optional = |name| only_if(!at(name).is_null(), key(name, name, Setting::Line));
    let flag = |name| only_if(at(name) == true, key(name, name, Setting::Line));
    let fixed = |name, text: &str| Key { name, member: name, setting: Setting::Line(text.to_owned()) };
    let list = |name| {
        let setting = Setting::List(elements(at(name)).iter().map(javascript::string).collect());
        only_if(!at(name).is_null(), Key { name, member: name, setting })
    };
    let url = || key("url", "url", Setting::Text);
    let auth = || key("auth", "auth/mode", Setting::Line);
    match (spec.role, spec.name) {
        (Role::Meta, _) if grammar == Grammar::Collection => {
            vec![optional("name"), optional("seq"), list("tags")]
        }
        (Role::Meta, _) => {
            let known = read::ITEM_TYPES.into_iter().find(|(_, item_type)| at("type") == item_type);
            let item_type = fixed("type", known.unwrap_or(read::ITEM_TYPES[0]).0);
            vec![key("name", "name", Setting::Line), item_type, optional("seq"), list("tags")]
        }
        (Role::Method, _) => {
            let method = fixed("method", &javascript::string(at("method")).to_ascii_lowercase());
            let method = only_if(method_block(at("method")) == "http", method);
            vec![method, url(), key("body", "body/mode", Setting::Line), auth()]
        }
        (Role::Connection, "grpc") => {
            let body = fixed("body", "grpc");
            vec![url(), optional("method"), body, optional("protoPath"), auth(), optional("methodType")]
        }
        (Role::Connection, _) => vec![url(), fixed("body", "ws"), auth()],
        (Role::Message, "body:grpc") => {
            vec![key("name", "name", Setting::Text), key("content", "content", Setting::Code)]
        }
        (Role::Message, _) => {
            let content = key("content", "content", Setting::Code);
            vec![key("name", "name", Setting::Text), optional("type"), flag("selected"), content]
        }
        (Role::AuthMode, _) => vec![key("mode", "", Setting::Line)],
        (Role::App, _) => {
            vec![flag("enabled"), only_if(!at("code").is_null(), key("code", "code", Setting::Code))]
        }
        (Role::Settings, _) => {
            read::SETTINGS.into_iter().map(optional).chain([list("omitHeaders")]).collect()
        }
        (Role::Status, _) => {
            vec![key("code", "status", Setting::Text), key("text", "statusText", Setting::Text)]
        }
        (Role::ResponseBody, _) => {
            vec![key("type", "type", Setting::Line), key("content", "content", Setting::ResponseContent)]
        }
        _ => Vec::new(),
    }
}

fn auth_keys(scheme: &Scheme, model: &Value) -> Vec<Key> {
    let in_header = model["tokenPlacement"] == "header";
    let key = |field: &'static auth::Field| {
        let text = javascript::string(&model[field.member]);
        // Bruno writes only the one of these two that the token's placement needs.
        let is_idle = match field.member {
            "tokenHeaderPrefix" => !in_header && text.is_empty(),
            "tokenQueryKey" => in_header && text == "access_token",
            _ => false,
        };
        let setting = match field.kind {
            _ if is_idle || !field.is_read_by(&model["grantType"]) => Setting::Absent,
            FieldKind::PrivateKey if model["privateKeyType"] == "file" => {
                Setting::Text(format!("@file({text})"))
            }
            FieldKind::JsonOr(_) => Setting::Text(model[field.member].to_string()),
            _ => Setting::Text(text),
        };
        Key { name: field.key, member: field.member, setting }
    };
    scheme.0.iter().map(key).collect()
}

/// Sets the keys that are not in `old` as they are in `new`, in a new block if there is none.
fn write(page: &mut Page, change: &Change, name: &str, old: &[Key], new: &[Key]) -> Outcome {
    let blocks = page.like(change.spec);
    if old == new {
        Ok(())
    } else if blocks.is_empty() {
        page.add(change.spec, &new_block(page, &change.field, name, new)?);
        Ok(())
    } else {
        rewrite(page, &change.field, &blocks, old, new)
    }
}

fn new_block(page: &Page, field: &str, name: &str, keys: &[Key]) -> Outcome<String> {
    let style = page.style(None);
    let pairs =
        keys.iter().filter(|key| key.setting != Setting::Absent).map(|key| key.pair(page, style, field));
    Ok(page.dictionary(name, &pairs.collect::<Outcome<Vec<_>>>()?))
}

/// Keys are set in the last of `blocks`, which overrides the others.
fn rewrite(page: &mut Page, field: &str, blocks: &[&Block], old: &[Key], new: &[Key]) -> Outcome {
    for (number, block) in blocks.iter().enumerate() {
        let style = page.style(Some(block));
        let mut slots = Slot::for_each_pair(block);
        let mut next = 0;
        for key in new {
            let mut places: Vec<usize> =
                (0..block.pairs.len()).filter(|&at| block.pairs[at].key == key.name).collect();
            if matches!(block.spec.role, Role::Auth(_) | Role::Message | Role::Status) {
                places.reverse();
            }
            let is_last = number + 1 == blocks.len();
            match (&key.setting, places.last().copied()) {
                _ if old.contains(key) => {}
                // The lists of repeated blocks are joined.
                (Setting::List(_), _) if !is_last => {
                    places.iter().for_each(|&at| slots[at].fate = Fate::Remove)
                }
                (Setting::Absent, _) => places.iter().for_each(|&at| slots[at].fate = Fate::Remove),
                _ if !is_last => {}
                (Setting::Line(text) | Setting::Text(text), Some(at))
                    if block.pairs[at].value() == **text => {}
                (_, Some(at)) => {
                    let pair = &block.pairs[at];
                    let style = Style {
                        indent: page.indent_at(pair.key_span.start).unwrap_or(style.indent),
                        ..style
                    };
                    let value = key.value(page, style, field, Some(pair))?;
                    slots[at].fate =
                        Fate::Replace(spelling::with_value(page.text, pair.span.start, pair, &value));
                }
                (_, None) => slots[next].inserted.push(key.pair(page, style, field)?),
            }
            next = places.last().map_or(next, |at| at + 1);
        }
        page.rewrite_pairs(block, slots);
    }
    Ok(())
}

impl Key {
    fn pair(&self, page: &Page, style: Style, field: &str) -> Outcome<String> {
        Ok(format!("{}: {}", self.name, self.value(page, style, field, None)?))
    }

    fn value(&self, page: &Page, style: Style, field: &str, old: Option<&Pair>) -> Outcome<String> {
        let field = &member(field, self.member);
        match &self.setting {
            Setting::Absent => Ok(String::new()),
            Setting::Line(text) => style.value(field, &style.one_line(field, text)?),
            Setting::Code(text) if !text.contains("'''") => style.quoted(field, text),
            Setting::Text(text) | Setting::Code(text) => style.value(field, text),
            Setting::ResponseContent(text) => {
                spelling::without_return(field, text)?;
                spelling::without_quotes(field, text)?;
                Ok(Style { indent: "  ", ..style }.between_quotes(text, VALUE_INDENT, "\n"))
            }
            Setting::List(items) => {
                let old =
                    old.filter(|pair| matches!(&pair.written, Written::List(items) if !items.is_empty()));
                let first_item = old.and_then(|pair| {
                    let after_bracket = &page.text[pair.value_start + 1..pair.span.end];
                    page.indent_at(pair.span.end - after_bracket.trim_start().len())
                });
                style.list(field, items, first_item)
            }
        }
    }
}
