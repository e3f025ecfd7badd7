//! What a request inherits from its collection and its folders.

use serde_json::Value;

use super::fields::{Field, Role, auth_member, fields};
use super::{Scope, is_enabled, text};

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

/// A header row that is sent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Header<'a> {
    pub(crate) layer: Layer<'a>,
    /// Its place among the headers of its file.
    index: usize,
    pub(crate) name: &'a str,
    pub(crate) value: &'a str,
}

/// The auth that applies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Auth<'a> {
    pub(crate) layer: Layer<'a>,
    pub(crate) mode: &'a str,
    /// The member of the auth model that holds `settings`.
    pub(crate) member: &'a str,
    pub(crate) settings: &'a Value,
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
        let all = self.layers.iter().flat_map(|&layer| {
            let rows = layer.model["request"]["headers"].as_array().into_iter().flatten().enumerate();
            rows.filter(|(_, row)| is_enabled(row) && !text(&row["name"]).is_empty()).map(
                move |(index, row)| Header {
                    layer,
                    index,
                    name: text(&row["name"]),
                    value: text(&row["value"]),
                },
            )
        });
        let exact = keep_last(all, str::to_owned);
        keep_last(exact, str::to_ascii_lowercase)
    }

    /// The request's own auth or, for `inherit`, the nearest one above. A folder's `none` is passed
    /// over by `bru`, just as its `inherit` is.
    pub(crate) fn auth(&self) -> Option<Auth<'a>> {
        let of = |layer: &Layer<'a>| {
            let auth = &layer.model["request"]["auth"];
            let member = auth_member(auth);
            Auth { layer: *layer, mode: text(&auth["mode"]), member, settings: &auth[member] }
        };
        let inherits = of(self.layers.last()?).mode == "inherit";
        let candidates = self.layers.iter().rev().take(if inherits { usize::MAX } else { 1 });
        candidates.map(of).find(|auth| !matches!(auth.mode, "" | "none" | "inherit"))
    }

    /// The scripts in the order in which they run, each with its place in the model of its file.
    /// Unless the flow is sequential, those after the response run from the request outwards.
    pub(crate) fn scripts(&self, is_sequential: bool) -> Vec<(Layer<'a>, &'static str, &'a str)> {
        let mut scripts = Vec::new();
        for pointer in ["/request/script/req", "/request/script/res", "/request/tests"] {
            let first = scripts.len();
            scripts.extend(self.layers.iter().filter_map(|layer| {
                let code = layer.model.pointer(pointer)?.as_str()?;
                (!code.trim().is_empty()).then_some((*layer, pointer, code))
            }));
            if pointer != "/request/script/req" && !is_sequential {
                scripts[first..].reverse();
            }
        }
        scripts
    }

    /// The texts that take part in a run of the request, apart from the values of variables.
    pub(crate) fn live_fields(&self) -> Vec<(Layer<'a>, Field<'a>)> {
        let headers = self.headers();
        let auth = self.auth();
        let applies = |layer: &Layer<'_>, field: &Field<'_>| {
            if let Some(rest) = field.pointer.strip_prefix("/request/headers/") {
                let index = rest.split('/').next().and_then(|index| index.parse().ok());
                return headers.iter().any(|h| h.layer.source == layer.source && Some(h.index) == index);
            }
            if field.pointer.starts_with("/request/auth/") {
                return auth.is_some_and(|auth| auth.layer.source == layer.source);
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
    let mut places = std::collections::HashMap::new();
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
