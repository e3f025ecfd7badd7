//! What a request inherits from its collection and its folders.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::Scope;
use super::fields::{Field, Role, fields};
use crate::bruno::model::view::{Auth, Item, SCRIPTS};

/// One file of a chain.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layer<'a> {
    pub(crate) scope: Scope,
    /// The file's path in the collection.
    pub(crate) source: &'a str,
    pub(crate) model: &'a Value,
}

/// The files that make up a request, from the collection's down to its own.
#[derive(Clone, Debug)]
pub(crate) struct Chain<'a> {
    layers: Vec<Layer<'a>>,
}

/// An enabled header row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Header<'a> {
    pub(crate) layer: Layer<'a>,
    /// Its place among the headers of its file.
    index: usize,
    pub(crate) name: &'a str,
    pub(crate) value: &'a str,
}

impl Header<'_> {
    /// The JSON pointer of its `name` or `value` in its file's model.
    pub(crate) fn pointer(&self, member: &str) -> String {
        format!("/request/headers/{}/{member}", self.index)
    }
}

impl<'a> Layer<'a> {
    pub(crate) fn item(&self) -> Item<'a> {
        Item::new(self.model)
    }
}

impl<'a> Chain<'a> {
    /// Each file is its path and its model. `folders` are the settings files that exist, the
    /// outermost first.
    pub(crate) fn new(
        collection: Option<(&'a str, &'a Value)>,
        folders: impl IntoIterator<Item = (&'a str, &'a Value)>,
        request: (&'a str, &'a Value),
    ) -> Self {
        let layer = |scope| move |(source, model)| Layer { scope, source, model };
        let mut layers: Vec<_> = collection.map(layer(Scope::Collection)).into_iter().collect();
        layers.extend(folders.into_iter().map(layer(Scope::Folder)));
        layers.push(layer(Scope::Request)(request));
        Self { layers }
    }

    /// The files, the request's own last.
    pub(crate) fn layers(&self) -> &[Layer<'a>] {
        &self.layers
    }

    /// The enabled headers. A narrower row replaces a wider one and a disabled row hides nothing.
    ///
    /// `bru` merges by exact name, and its HTTP client then keeps the spelling that came last. So
    /// with `a` in the collection, `A` in a folder and `a` in the request, the folder's is sent.
    pub(crate) fn headers(&self) -> Vec<Header<'a>> {
        let exact = keep_last(self.header_rows(), str::to_owned);
        keep_last(exact, str::to_ascii_lowercase)
    }

    /// The one of [`Self::headers`] that has this name, in any case.
    pub(crate) fn header(&self, name: &str) -> Option<Header<'a>> {
        self.headers().into_iter().find(|header| header.name.eq_ignore_ascii_case(name))
    }

    /// The enabled header rows of all files, whether or not another replaces them.
    pub(crate) fn header_rows(&self) -> Vec<Header<'a>> {
        let mut all = Vec::new();
        for &layer in &self.layers {
            for (index, row) in layer.item().request().headers().iter().enumerate() {
                if row.is_enabled() && !row.name().is_empty() {
                    all.push(Header { layer, index, name: row.name(), value: row.text() });
                }
            }
        }
        all
    }

    /// The request's own auth or, for `inherit`, the nearest one above. A folder's `none` is passed
    /// over by `bru`, just as its `inherit` is.
    pub(crate) fn auth(&self) -> Option<(Layer<'a>, Auth<'a>)> {
        let of = |layer: &Layer<'a>| (*layer, layer.item().request().auth());
        let inherits = of(self.layers.last()?).1.mode() == "inherit";
        let candidates = self.layers.iter().rev().take(if inherits { usize::MAX } else { 1 });
        candidates.map(of).find(|(_, auth)| !matches!(auth.mode(), "" | "none" | "inherit"))
    }

    /// Whether the request, or a folder above it, has one of `tags`.
    pub(crate) fn has_any_tag(&self, tags: &[String]) -> bool {
        self.layers
            .iter()
            .flat_map(|layer| layer.item().tags())
            .any(|tag| tags.iter().any(|wanted| wanted == tag))
    }

    /// The scripts in the order in which they run, each with its place in the model of its file.
    /// Unless the flow is sequential, those after the response run from the request outwards.
    pub(crate) fn scripts(&self, is_sequential: bool) -> Vec<(Layer<'a>, &'static str, &'a str)> {
        let mut scripts = Vec::new();
        for pointer in SCRIPTS {
            let first = scripts.len();
            scripts.extend(
                self.layers.iter().filter_map(|layer| Some((*layer, pointer, layer.item().script(pointer)?))),
            );
            if pointer != SCRIPTS[0] && !is_sequential {
                scripts[first..].reverse();
            }
        }
        scripts
    }

    /// The texts that take part in a run of the request, apart from the values of variables.
    pub(crate) fn live_fields(&self) -> Vec<(Layer<'a>, Field<'a>)> {
        let sent: HashSet<(&str, usize)> =
            self.headers().iter().map(|header| (header.layer.source, header.index)).collect();
        let auth = self.auth();
        let applies = |layer: &Layer<'_>, field: &Field<'_>| {
            if let Some(rest) = field.pointer.strip_prefix("/request/headers/") {
                let index = rest.split('/').next().and_then(|index| index.parse().ok());
                return index.is_some_and(|index| sent.contains(&(layer.source, index)));
            }
            if field.pointer.starts_with("/request/auth/") {
                return auth.is_some_and(|(owner, _)| owner.source == layer.source);
            }
            !matches!(field.role, Role::DefinedName | Role::VariableValue)
        };
        let all =
            self.layers.iter().flat_map(|&layer| fields(layer.model).into_iter().map(move |f| (layer, f)));
        all.filter(|(layer, field)| field.is_live && applies(layer, field)).collect()
    }
}

/// One header for each key: the last one, in the place of the first.
fn keep_last<'a>(headers: impl IntoIterator<Item = Header<'a>>, key: fn(&str) -> String) -> Vec<Header<'a>> {
    let mut places = HashMap::new();
    let mut kept = Vec::new();
    for header in headers {
        let place = *places.entry(key(header.name)).or_insert(kept.len());
        match kept.get_mut(place) {
            Some(earlier) => *earlier = header,
            None => kept.push(header),
        }
    }
    kept
}
