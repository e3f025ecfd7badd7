//! The tools for what is inside a request, a folder or a collection.

use brukit_core::bruno::Bruno;

use super::{COLLECTIONS, DISCOVERY, REQUESTS};
use crate::catalogue::{Effect, Resource, Tool};

pub(super) fn tools() -> Vec<Tool<Bruno>> {
    vec![
        Tool::new(
            "get_collection",
            Effect::Read,
            DISCOVERY,
            "Read a collection's config, settings and revisions.",
            Bruno::get_collection,
        ),
        Tool::new(
            "get_folder",
            Effect::Read,
            DISCOVERY,
            "Read a folder's settings and revisions.",
            Bruno::get_folder,
        ),
        Tool::new(
            "get_request",
            Effect::Read,
            DISCOVERY,
            "Read a request's item (as for create_request) and revision. Page a cut text with field (request.body.json) and offset.",
            Bruno::get_request,
        ),
        Tool::new(
            "update_collection",
            Effect::Write,
            COLLECTIONS,
            "Patch a collection's {name, config, request: {headers, auth, vars, script, tests}, docs}, as \
             update_request does.",
            Bruno::update_collection,
        ),
        Tool::new(
            "create_folder",
            Effect::Add,
            REQUESTS,
            "Create a folder. folder: {request: {headers, auth, vars, script, tests}, docs}, inherited by its requests.",
            Bruno::create_folder,
        ),
        Tool::new(
            "update_folder",
            Effect::Write,
            REQUESTS,
            "Patch a folder's {name, request, docs}, as update_request does. move_folder renames the directory.",
            Bruno::update_folder,
        ),
        Tool::new(
            "create_request",
            Effect::Add,
            REQUESTS,
            "Create a request. item: {tags, request: {method, url, headers: {Name: value}, params, \
             body: {json|text|xml|formUrlEncoded|multipartForm|graphql}, auth: {bearer: {token}} (default inherit), \
             vars: {req, res}, script: {req, res}, assertions: {'res.status': 'eq 200'}, tests, docs}}. \
             Full model, gRPC and WebSocket: resource bruno://item-model.",
            Bruno::create_request,
        ),
        Tool::new(
            "update_request",
            Effect::Write,
            REQUESTS,
            "Change a request by a JSON merge patch of its item; null removes. Rows take a whole list or an object \
             by name: {request: {headers: {Accept: 'text/csv', Old: null, Debug: {enabled: false}}}}. URL and \
             params stay in step. replaceText edits inside a text field; old must occur once.",
            Bruno::update_request,
        ),
    ]
}

pub(super) fn resources() -> Vec<Resource> {
    vec![Resource {
        uri: "bruno://item-model",
        name: "item-model",
        description: "Every member of a request, a folder and a collection, and how to patch them, with examples.",
        text: include_str!("item-model.md"),
    }]
}
