//! Reading Insomnia's exports of version 4 and 5.
//!
//! Bruno's converter for them doubles requests, and knows no scripts, folder settings or streams and only two
//! kinds of login. So each item is spelled as Postman would have it, and takes the way of a Postman item.

mod environments;
mod item;
mod templates;

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use self::item::Kind;
use super::postman::{Draft, Lost};
use super::tree::{Tree, spelled};
use crate::bruno::model::view::{elements, text};
use crate::bruno::tools::losses::Loss;
use crate::text::lines::clip;
use crate::{Code, Error, Result};

/// Version 4 is a flat list, so the depth of its JSON does not limit that of its folders.
const DEEPEST: usize = 64;

const DO_WITHOUT: &str =
    "Bruno has nothing like it that an import could make. Keep the export if you need it.";

/// The export's folder with all that is in it, and its environments.
pub(super) fn read(root: &Value) -> Result<(Draft, Tree)> {
    let mut tree = Tree::default();
    let draft = match root["__export_format"].as_u64() {
        Some(4) => version_4(root, &mut tree)?,
        None if text(&root["type"]).contains(".insomnia.rest/5") => version_5(root, &mut tree),
        _ => {
            let hint = "Nothing was imported. Import it into a current Insomnia, and export it from there.";
            return Err(Error::invalid("Only Insomnia's exports of version 4 and 5 are read.", hint));
        }
    };
    Ok((draft, tree))
}

fn version_5(root: &Value, tree: &mut Tree) -> Draft {
    let (name, base) = (text(&root["name"]), &root["environments"]);
    if base.is_object() {
        environments::read(base, elements(&base["subEnvironments"]).iter(), tree);
    }
    for (part, contents) in root.as_object().into_iter().flatten() {
        let contents = if part == "cookieJar" { &contents["cookies"] } else { contents };
        let is_read = ["meta", "collection", "environments"].contains(&part.as_str());
        if !is_read && (contents.is_object() || !elements(contents).is_empty()) {
            tree.losses.push(Loss::new(name, format!("Its {part} is not imported."), DO_WITHOUT));
        }
    }
    let children = children_5(&root["collection"], name, tree);
    item::folder(&json!({"name": name, "description": root["meta"]["description"]}), children, name, tree)
}

fn children_5(items: &Value, above: &str, tree: &mut Tree) -> Vec<Draft> {
    let mut items = Vec::from_iter(elements(items).iter().filter(|item| item.is_object()));
    items.sort_by(|a, b| sort_key(&a["meta"]["sortKey"]).total_cmp(&sort_key(&b["meta"]["sortKey"])));
    let mut drafts = Vec::new();
    for own in items {
        let (label, id) = (format!("{above} / {}", spelled(&own["name"])), text(&own["meta"]["id"]));
        let kind = if id.starts_with("greq") || own.get("protoMethodName").is_some() {
            Kind::Grpc
        } else if id.starts_with("socketio") {
            tree.losses.push(Loss::new(label, "A Socket.IO request is not imported.", DO_WITHOUT));
            continue;
        } else if own.get("method").is_some() {
            Kind::Http
        } else if id.starts_with("ws-req") || own.get("url").is_some() {
            Kind::WebSocket(Vec::new())
        } else {
            let children = children_5(&own["children"], &label, tree);
            drafts.push(item::folder(own, children, &label, tree));
            continue;
        };
        drafts.push(item::request(own, kind, &mut Lost { item: &label, losses: &mut tree.losses }));
    }
    drafts
}

fn sort_key(key: &Value) -> f64 {
    key.as_f64().unwrap_or_default()
}

/// The resources of version 4, each of which names its parent.
struct Resources<'a> {
    all: &'a [Value],
    /// The indexes of what is in each, in order.
    children: HashMap<&'a str, Vec<usize>>,
    unread: BTreeSet<usize>,
}

fn version_4(root: &Value, tree: &mut Tree) -> Result<Draft> {
    let all = elements(&root["resources"]);
    let mut order = Vec::from_iter(0..all.len());
    order.sort_by(|a, b| sort_key(&all[*a]["metaSortKey"]).total_cmp(&sort_key(&all[*b]["metaSortKey"])));
    let mut resources = Resources { all, children: HashMap::new(), unread: (0..all.len()).collect() };
    for index in order {
        resources.children.entry(text(&all[index]["parentId"])).or_default().push(index);
    }
    // What is left after the workspaces has lost its parent, as in an export of chosen requests.
    let mut tops = Vec::new();
    for kind in ["workspace", "request_group", ""] {
        for (index, _) in all.iter().enumerate().filter(|(_, own)| kind.is_empty() || own["_type"] == kind) {
            tops.extend(resources.draft(index, "", 0, tree)?);
        }
    }
    let is_one_workspace = all.iter().filter(|own| own["_type"] == "workspace").count() == 1;
    if !is_one_workspace {
        return Ok(item::folder(&json!({"name": "Insomnia"}), tops, "Insomnia", tree));
    }
    let mut workspace = tops.remove(0);
    workspace.children.get_or_insert_default().append(&mut tops);
    Ok(workspace)
}

impl<'a> Resources<'a> {
    /// What becomes of one resource, the first time that it is met.
    fn draft(&mut self, index: usize, above: &str, depth: usize, tree: &mut Tree) -> Result<Option<Draft>> {
        if !self.unread.remove(&index) {
            return Ok(None);
        }
        if depth > DEEPEST {
            let message = format!("Its folders are nested more than {DEEPEST} deep.");
            return Err(Error::new(
                Code::LimitExceeded,
                message,
                "Nothing was imported. Export a part of it.",
            ));
        }
        let own = &self.all[index];
        let name = spelled(own.get("name").unwrap_or(&own["_type"]));
        let label = if above.is_empty() { name } else { format!("{above} / {name}") };
        let kind = match text(&own["_type"]) {
            "workspace" | "request_group" => {
                let mut children = Vec::new();
                for child in self.children.remove(text(&own["_id"])).unwrap_or_default() {
                    children.extend(self.draft(child, &label, depth + 1, tree)?);
                }
                return Ok(Some(item::folder(own, children, &label, tree)));
            }
            "request" => Kind::Http,
            "grpc_request" => Kind::Grpc,
            "websocket_request" => Kind::WebSocket(self.take_children(own, "websocket_payload")),
            "environment" => {
                environments::read(own, self.take_children(own, "environment").into_iter(), tree);
                return Ok(None);
            }
            "cookie_jar" if elements(&own["cookies"]).is_empty() => return Ok(None),
            "api_spec" if text(&own["contents"]).is_empty() => return Ok(None),
            other => {
                tree.losses.push(Loss::new(
                    label,
                    format!("A {} is not imported.", clip(other, 40)),
                    DO_WITHOUT,
                ));
                return Ok(None);
            }
        };
        Ok(Some(item::request(own, kind, &mut Lost { item: &label, losses: &mut tree.losses })))
    }

    fn take_children(&mut self, parent: &Value, kind: &str) -> Vec<&'a Value> {
        let children = self.children.remove(text(&parent["_id"])).unwrap_or_default().into_iter();
        let wanted = children.filter(|index| self.all[*index]["_type"] == kind && self.unread.remove(index));
        wanted.map(|index| &self.all[index]).collect()
    }
}
