//! The files of one description, and where their references lead.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::node::Node;
use crate::revision::Revision;
use crate::text::lines::clip;
use crate::text::{json, yaml};
use crate::{Code, Error, Result, without_dots};

/// The most bytes in all the files of one description.
pub(crate) const MOST_BYTES: usize = 64 << 20;
const MOST_FILES: usize = 10_000;

const NO_PART: &str = "the file is no JSON or YAML";

/// The members whose keys are names of the author's choice, and not keywords.
const NAMED: [&str; 8] =
    ["properties", "responses", "schemas", "definitions", "$defs", "parameters", "headers", "examples"];

/// The keywords that hold data, in which a `$ref` need not be a reference.
const DATA: [&str; 6] = ["example", "value", "dataValue", "default", "enum", "const"];

/// The families of versions that differ in what they mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Version {
    Swagger2,
    OpenApi30,
    /// 3.1 and later, whose schemas are JSON Schema 2020-12.
    OpenApi31,
}

/// A description's first file and all that it refers to.
pub(crate) struct Documents {
    pub(super) version: Version,
    files: Vec<(PathBuf, Value)>,
    /// For each path that a reference names, the index of its file or why there is none.
    by_path: HashMap<PathBuf, Result<usize, String>>,
    /// The file and the JSON pointer of each `$id`, and of each `#anchor`.
    named_places: HashMap<String, (usize, String)>,
    listed_values: HashSet<String>,
    unfollowed: BTreeSet<String>,
    /// Of the texts of all its files.
    pub(crate) revision: Revision,
}

/// One file of JSON or YAML.
pub(crate) struct Parsed {
    pub(crate) value: Value,
    revision: Revision,
}

/// What a text holds, as JSON or as YAML. The error quotes nothing from it.
pub(crate) fn parse(label: impl Display, text: &str) -> Result<Parsed> {
    // YAML in braces takes much that is a mistake in JSON, so only a file that is called YAML may be that.
    let is_called_yaml = [".yaml", ".yml"].iter().any(|end| label.to_string().to_lowercase().ends_with(end));
    let parsed = match text.trim_start().starts_with(['{', '[']) {
        true if is_called_yaml => json::read(text).or_else(|_| yaml::read_data(text)),
        true => json::read(text),
        false => yaml::read_data(text),
    };
    let value = parsed.map_err(|cause| cause.without_excerpt().in_file(label))?;
    Ok(Parsed { value, revision: Revision::of(text) })
}

/// Whether a file says that it is an API description, of whatever version.
pub(crate) fn is_description(root: &Value) -> bool {
    root.get("openapi").or(root.get("swagger")).is_some()
}

impl Documents {
    /// The description that starts with `root`, the contents of the file at the absolute `path`.
    /// `read` gives the text of each file that it refers to.
    pub(crate) fn load(path: &Path, root: Parsed, read: &dyn Fn(&Path) -> Result<String>) -> Result<Self> {
        let mut documents = Self {
            version: version_of(&root.value).map_err(|error| error.within(path.display()))?,
            files: vec![(path.to_owned(), root.value)],
            revision: root.revision,
            by_path: HashMap::from([(path.to_owned(), Ok(0))]),
            named_places: HashMap::new(),
            listed_values: HashSet::new(),
            unfollowed: BTreeSet::new(),
        };
        let (mut next, mut bytes) = (0, 0);
        while next < documents.files.len() {
            for (target, is_data) in documents.index(next) {
                if !documents.by_path.contains_key(&target) {
                    let text = read(&target).inspect(|text| bytes += text.len());
                    documents.add(target, text, is_data)?;
                }
                if bytes > MOST_BYTES || documents.files.len() > MOST_FILES {
                    return Err(too_large(path));
                }
            }
            next += 1;
        }
        documents.unfollowed = documents.find_unfollowed();
        Ok(documents)
    }

    /// A sentence for each reference that leads nowhere.
    pub(crate) fn unfollowed(&self) -> impl ExactSizeIterator<Item = &String> {
        self.unfollowed.iter()
    }

    /// Whether some `enum` or `const` has this text, which is then a word of the API and no one's secret.
    pub(crate) fn lists_value(&self, text: &str) -> bool {
        self.listed_values.contains(text)
    }

    pub(super) fn root(&self) -> Node<'_> {
        self.file(0)
    }

    fn file(&self, index: usize) -> Node<'_> {
        Node::top(self, index, &self.files[index].1)
    }

    /// A file that is missing or out of reach costs its references. A broken one is refused, since
    /// it is a part of the description.
    fn add(&mut self, path: PathBuf, text: Result<String>, is_data: bool) -> Result<()> {
        let is_part = ["json", "yaml", "yml"]
            .iter()
            .any(|own| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(own)));
        let found = match text.and_then(|text| parse(path.display(), &text)) {
            // Nearly any text is a YAML scalar, a private key too.
            Ok(part) if !is_part && !part.value.is_object() => Err(NO_PART.to_owned()),
            Ok(part) => {
                self.revision = Revision::of_parts([self.revision, part.revision]);
                self.files.push((path.clone(), part.value));
                Ok(self.files.len() - 1)
            }
            Err(error) => Err(match error.code() {
                Code::ParseError if !is_part => NO_PART.to_owned(),
                Code::ParseError | Code::LimitExceeded if !is_data => return Err(error),
                Code::NotFound => "the file does not exist".to_owned(),
                Code::PathNotAllowed => "the file is outside what may be read".to_owned(),
                _ => "the file cannot be read".to_owned(),
            }),
        };
        self.by_path.insert(path, found);
        Ok(())
    }

    /// Notes the names and listed values in a file, and gives the files that it refers to.
    fn index(&mut self, file: usize) -> Vec<(PathBuf, bool)> {
        let (mut targets, mut places, mut values) = (Vec::new(), Vec::new(), Vec::new());
        walk(self.file(file), &mut Vec::new(), false, &mut |node, keys, is_data| {
            if let Some(target) = node.reference().and_then(|reference| self.path_of(file, reference)) {
                targets.push((target, is_data));
            }
            if is_data {
                return;
            }
            for (keyword, mark) in [("$id", ""), ("$self", ""), ("$anchor", "#"), ("$dynamicAnchor", "#")] {
                if let Some(name) = node.own(keyword).as_str() {
                    places.push((format!("{mark}{}", name.trim_end_matches('#')), json::pointer(keys)));
                }
            }
            let listed = node.own("enum").as_array().into_iter().flatten().chain([node.own("const")]);
            values.extend(listed.filter_map(Value::as_str).map(str::to_owned));
        });
        self.listed_values.extend(values);
        for (name, pointer) in places {
            let name = if name.starts_with('#') { format!("{file}{name}") } else { name };
            self.named_places.entry(name).or_insert((file, pointer));
        }
        targets
    }

    fn find_unfollowed(&self) -> BTreeSet<String> {
        let mut sentences = BTreeSet::new();
        for (index, (path, _)) in self.files.iter().enumerate() {
            walk(self.file(index), &mut Vec::new(), false, &mut |node, _, is_data| {
                if let Some(reference) = node.reference().filter(|_| !is_data)
                    && let Err(reason) = node.followed()
                {
                    let file = path.file_name().unwrap_or_default().display();
                    let reference = clip(without_login(reference), 200);
                    sentences.insert(format!("{reference:?} in {file} was not followed: {reason}."));
                }
            });
        }
        sentences
    }

    /// The file that a reference names, unless it stays in its own or is a URL.
    fn path_of(&self, from: usize, reference: &str) -> Option<PathBuf> {
        let address = reference.split('#').next().filter(|address| !address.is_empty())?;
        let address = percent_decode_str(address).decode_utf8_lossy();
        let address = match address.strip_prefix("file://").map(|rest| rest.trim_start_matches("localhost")) {
            Some(local) if cfg!(windows) => local.trim_start_matches('/'),
            Some(local) => local,
            None => &address,
        };
        let is_url = address.contains("://") || address.starts_with("//") || address.starts_with("urn:");
        if address.is_empty() || is_url {
            return None;
        }
        Some(without_dots(&self.files[from].0.parent()?.join(address.replace('\\', "/"))))
    }

    /// The node that `reference` names, seen from the node `from`, or why there is none.
    pub(super) fn target<'a>(&'a self, from: Node<'a>, reference: &str) -> Result<Node<'a>, String> {
        let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let fragment = match fragment.contains('%') {
            true => percent_decode_str(fragment).decode_utf8_lossy(),
            false => fragment.into(),
        };
        let inside = |start: Node<'a>| match fragment.is_empty() || fragment.starts_with('/') {
            true => start.at_pointer(&fragment),
            false => self.named_place(&format!("{}#{fragment}", start.file())),
        };
        let found = if address.is_empty() {
            // By the letter it starts at the nearest `$id`, but most authors mean the file.
            inside(from.resource()).or_else(|| inside(self.file(from.file())))
        } else if let Some(start) = self.by_id(from, address) {
            inside(start)
        } else {
            match self.path_of(from.file(), reference).and_then(|path| self.by_path.get(&path)) {
                Some(file) => inside(self.file(file.clone()?)),
                None => return Err("a URL is never fetched".to_owned()),
            }
        };
        found.ok_or_else(|| "nothing is at that place".to_owned())
    }

    /// The node whose `$id` is `address`, which may be relative to the nearest `$id` around `from`.
    fn by_id<'a>(&'a self, from: Node<'a>, address: &str) -> Option<Node<'a>> {
        if let Some(found) = self.named_place(address) {
            return Some(found);
        }
        let resource = from.resource();
        let base =
            jsonschema::uri::from_str(resource.own("$id").as_str().or(resource.own("$self").as_str())?);
        self.named_place(jsonschema::uri::resolve_against(&base.ok()?.borrow(), address).ok()?.as_str())
    }

    fn named_place(&self, name: &str) -> Option<Node<'_>> {
        let (file, pointer) = self.named_places.get(name)?;
        self.file(*file).at_pointer(pointer)
    }
}

/// A step down from a node: the key of a member, or the index of an element.
type Key<'a> = std::borrow::Cow<'a, str>;

/// Visits every object with the way to it and whether it is data. The readers bound the depth.
fn walk<'a>(
    node: Node<'a>,
    keys: &mut Vec<Key<'a>>,
    is_data: bool,
    visit: &mut dyn FnMut(Node<'a>, &[Key<'a>], bool),
) {
    let has_names = keys.last().is_some_and(|key| NAMED.contains(&&**key));
    if node.value().is_object() {
        visit(node, keys, is_data);
    }
    for (key, child) in node.containers() {
        let is_data = is_data || (!has_names && DATA.contains(&&*key));
        keys.push(key);
        walk(child, keys, is_data, visit);
        keys.pop();
    }
}

/// A URL may hold a login or a key, and its end is enough to find it by.
fn without_login(reference: &str) -> &str {
    if !reference.contains("://") {
        return reference;
    }
    let reference = reference.split('?').next().unwrap_or(reference);
    reference.rsplit('@').next().unwrap_or(reference)
}

fn version_of(root: &Value) -> Result<Version> {
    let stated = json::spelled(root.get("openapi").unwrap_or(&root["swagger"]));
    match Vec::from_iter(stated.split('.').take(2))[..] {
        ["2", ..] => Ok(Version::Swagger2),
        ["3"] | ["3", "0"] => Ok(Version::OpenApi30),
        ["3", _] => Ok(Version::OpenApi31),
        _ => Err(Error::invalid(
            format!("The version {:?} is not one that can be read.", clip(&stated, 20)),
            "Give a Swagger 2 or OpenAPI 3 description.",
        )),
    }
}

fn too_large(path: &Path) -> Error {
    let (path, mebibytes) = (path.display(), MOST_BYTES >> 20);
    Error::new(
        Code::LimitExceeded,
        format!(
            "{path} refers to more than the {mebibytes} MiB or {MOST_FILES} files that a description may have."
        ),
        "Nothing was changed. Split it into several descriptions.",
    )
}
