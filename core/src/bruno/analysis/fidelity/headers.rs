//! The header rows that do not arrive as they are written.

use std::collections::HashMap;

use super::{Effect, Review};
use crate::bruno::analysis::variables::{Header, Layer};
use crate::bruno::model::view::Login;
use crate::text::lines::clip;

pub(super) fn review(review: &mut Review<'_>) {
    let sent = review.chain.headers();
    repeated(review, &sent);
    for header in &sent {
        let texts = review.in_force.possible_texts(header.value);
        if texts.iter().any(|text| text.trim().contains(is_dropped_from_header)) {
            let message = format!(
                "bru drops the line breaks and the characters outside Latin-1 from the header {:?}. \
                 Encode its value, for example with %-escapes.",
                clip(header.name, 80)
            );
            review.report(Effect::Altered, header.layer, &header.pointer("value"), message);
        }
    }
    let authorization = review.chain.header("authorization");
    if let Some(header) = authorization {
        replaced_by_auth(review, header);
    }

    let item = review.item();
    if item.omits_headers() {
        let message = "bru 4.0 ignores omitHeaders, and sends those headers. Use bru 4.3 or newer.";
        review.report(Effect::OldCli, review.own, "/settings/omitHeaders", message);
    }
    let from_auth =
        review.chain.auth().is_some_and(|(_, auth)| matches!(auth.mode(), "basic" | "bearer" | "oauth2"));
    if item.keeps_authorization_from_redirects() && (from_auth || authorization.is_some()) {
        let message = "bru 4.0 ignores forwardAuthorizationHeader, so a redirect to another host gets the login \
                       too. Use bru 4.3 or newer.";
        review.report(Effect::OldCli, review.own, "/settings/forwardAuthorizationHeader", message);
    }
}

/// Whether `bru` leaves this character out of a header's value.
pub(crate) fn is_dropped_from_header(character: char) -> bool {
    character > '\u{ff}' || character.is_ascii_control() && character != '\t'
}

/// A row may be meant to replace that of a wider file, but not to lose to one, or to its neighbour.
fn repeated(review: &mut Review<'_>, sent: &[Header<'_>]) {
    let winners: HashMap<String, &Header<'_>> =
        sent.iter().map(|header| (header.name.to_ascii_lowercase(), header)).collect();
    for row in review.chain.header_rows() {
        let Some(winner) = winners.get(&row.name.to_ascii_lowercase()) else { continue };
        if winner.value == row.value || is_narrower(winner.layer, row.layer) {
            continue;
        }
        let name = clip(row.name, 80);
        let message = if winner.layer.source == row.layer.source {
            format!(
                "The header {name:?} is repeated, and bru sends only one value. Join them with commas in \
                 one row."
            )
        } else {
            format!(
                "The header {name:?} loses to that of {}, which spells it in another case. Spell them alike.",
                winner.layer.source
            )
        };
        review.report(Effect::Altered, row.layer, &row.pointer("name"), message);
    }
}

fn replaced_by_auth(review: &mut Review<'_>, header: Header<'_>) {
    let Some((owner, auth)) = review.chain.auth() else { return };
    let is_replaced = match auth.login() {
        Some(Login::Bearer { token }) => header.value.strip_prefix("Bearer ") != Some(token),
        Some(Login::Basic { .. }) => true,
        _ => false,
    };
    if is_replaced && !is_narrower(owner, header.layer) {
        let message = format!(
            "The Authorization header is not sent, because the {} auth replaces it. Remove the header, or \
             set the request's auth to none.",
            auth.mode()
        );
        review.report(Effect::Altered, header.layer, &header.pointer("name"), message);
    }
}

/// Of two folders in a chain, the inner one has the longer path.
fn is_narrower(one: Layer<'_>, other: Layer<'_>) -> bool {
    (one.scope, one.source.len()) > (other.scope, other.source.len())
}
