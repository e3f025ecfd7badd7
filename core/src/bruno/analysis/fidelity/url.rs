//! What happens to a URL and its params on the way.

use std::collections::HashSet;

use super::{Effect, Review};
use crate::bruno::model::patch::params;
use crate::bruno::model::url::{Url, double_encoding};
use crate::text::lines::clip;

const URL: &str = "/request/url";

pub(super) fn review(review: &mut Review<'_>) {
    let (own, request) = (review.own, review.item().request());
    for sentence in params::out_of_step(own.model) {
        review.report(Effect::OutOfStep, own, URL, sentence);
    }
    empty_path_values(review);

    let filled = review.in_force.fill_settled(request.url());
    let url = Url::split_without_fragment(&filled);
    for (scheme, item_type) in [("ws", "ws-request"), ("grpc", "grpc-request")] {
        if url.scheme.strip_prefix(scheme).is_some_and(|rest| rest == "://" || rest == "s://") {
            let message = format!(
                "An HTTP request cannot go to this URL. Make it with the type {item_type} and body.{scheme}."
            );
            review.report(Effect::Misread, own, URL, message);
        }
    }
    let has_path_rows = request.params().iter().any(|row| row.is_path());
    if review.item().encodes_url()
        && let Some(message) = double_encoding(url.pairs(), has_path_rows)
    {
        review.report(Effect::Altered, own, URL, message);
    }
    if has_path_rows && url.login().is_some() && review.chain.auth().is_none() {
        let effect = if review.script_calls("setUrl") { Effect::Altered } else { Effect::NoLogin };
        let message = "bru drops the user and password from a URL that has path params. Use basic auth.";
        review.report(effect, own, URL, message);
    }
}

/// Whether a URL parser accepts `url` with its variables still in it.
pub(crate) fn parses_unfilled(url: &str) -> bool {
    let url = Url::split(url.trim());
    if url.scheme.is_empty() {
        // In `localhost:3000/a` the parser takes the host for the scheme, and leaves the rest alone.
        let host = url.authority.split_once(':').map(|(host, _)| format!("{host}://"));
        return host.is_some_and(|scheme| Url::split(&scheme).has_literal_scheme());
    }
    let host = url.host();
    url.has_literal_scheme() && !host.split_once(':').is_some_and(|(_, port)| port.contains("{{"))
}

/// The rows that are empty as they are written are out of step already.
fn empty_path_values(review: &mut Review<'_>) {
    let request = review.item().request();
    let placeholders = Url::split(request.url()).placeholders();
    let mut open: HashSet<&str> = placeholders.into_iter().map(|(_, name)| name).collect();
    for (index, row) in request.params().iter().enumerate() {
        if row.is_path()
            && open.remove(row.name())
            && row.is_enabled()
            && !row.text().is_empty()
            && review.in_force.possible_texts(row.text()).iter().any(|text| text.trim().is_empty())
        {
            let name = clip(row.name(), 80);
            let message = format!(
                "The path param {name:?} is empty once its variables are filled in, so :{name} is sent as it \
                 stands. Give the variable a value."
            );
            review.report(Effect::OutOfStep, review.own, &format!("/request/params/{index}/value"), message);
        }
    }
}
