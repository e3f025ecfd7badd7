//! The collection's proxy and client certificates, as they apply to one request.

use serde_json::Value;

use super::{Effect, Review};
use crate::bruno::analysis::variables::{
    Chain, InForce, Layer, Meaning, Scope, UNKNOWN, fields, placeholders,
};
use crate::bruno::model::view::{is_enabled, text};
use crate::text::lines::clip;

const CERTIFICATES: &str = "/config/clientCertificates";

pub(super) fn review(review: &mut Review<'_>) {
    let Some(collection) = collection_of(review.chain) else { return };
    let config = collection.item().config();
    if config.connection().iter().all(|setting| setting.is_null()) {
        return;
    }
    let mut in_use = vec!["/config/proxy/".to_owned()];
    for (index, certificate) in matching(review.chain, review.in_force) {
        let pointer = format!("{CERTIFICATES}/certs/{index}/");
        if !is_enabled(certificate) {
            let message = "bru 4.0 presents a client certificate even if it is disabled. Remove it, or use bru \
                           4.3 or newer.";
            review.report(Effect::OldCli, collection, &format!("{pointer}domain"), message);
            continue;
        }
        if config.disables_certificates() {
            let message = "bru ignores clientCertificates.enabled, and presents the certificate. Remove the \
                           certificate from the list.";
            review.report(Effect::Altered, collection, &format!("{CERTIFICATES}/enabled"), message);
        }
        in_use.push(pointer);
        break;
    }
    for field in fields(collection.model) {
        if !field.is_live || !in_use.iter().any(|start| field.pointer.starts_with(start)) {
            continue;
        }
        for range in placeholders(field.text) {
            if let Meaning::Defined { name, .. } = review.in_force.meaning(&field.text[range.clone()])
                && review.in_force.set_by(name).is_none()
                && review.in_force.definitions(name).iter().all(|it| it.scope.is_in_tree())
            {
                let message = format!(
                    "bru fills no variables of a collection, folder or request into a proxy or a certificate. \
                     Define {:?} in the environment.",
                    clip(name, 80)
                );
                review.report_at(Effect::Altered, collection, (&field.pointer, range.start), message);
            }
        }
    }
}

/// The paths of the files of the certificate that a request would present, as far as they are known.
pub(crate) fn certificate_files(chain: &Chain<'_>, in_force: &InForce<'_>) -> Vec<String> {
    let Some(collection) = collection_of(chain) else { return Vec::new() };
    let Some((index, _)) = matching(chain, in_force).into_iter().find(|(_, it)| is_enabled(it)) else {
        return Vec::new();
    };
    let start = format!("{CERTIFICATES}/certs/{index}/");
    let mut paths = Vec::new();
    for field in fields(collection.model) {
        if field.pointer.starts_with(&start) && field.names_a_file(collection.model) {
            paths.push(in_force.fill_settled(field.text));
        }
    }
    paths.retain(|path| !path.contains("{{"));
    paths
}

fn collection_of<'a>(chain: &Chain<'a>) -> Option<Layer<'a>> {
    chain.layers().iter().copied().find(|layer| layer.scope == Scope::Collection)
}

/// The certificates whose domain may be that of the request, each with its index.
fn matching<'a>(chain: &Chain<'a>, in_force: &InForce<'_>) -> Vec<(usize, &'a Value)> {
    let (Some(collection), Some(own)) = (collection_of(chain), chain.layers().last()) else {
        return Vec::new();
    };
    let url = in_force.fill_settled(own.item().request().url());
    let all = collection.item().config().certificates().iter().map(|row| row.model()).enumerate();
    all.filter(|(_, certificate)| may_cover(&in_force.fill_settled(text(&certificate["domain"])), &url))
        .collect()
}

/// A domain is compared with the start of what follows `https://`, and its `*` stands for any text.
fn may_cover(domain: &str, url: &str) -> bool {
    let Some(rest) = url.strip_prefix("https://") else {
        return url.starts_with(UNKNOWN) && !domain.is_empty();
    };
    if rest.starts_with(UNKNOWN) || domain.contains(UNKNOWN) {
        return !domain.is_empty();
    }
    let mut pieces = domain.split('*');
    let after_first = pieces.next().and_then(|first| rest.strip_prefix(first));
    let after_last =
        after_first.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)));
    !domain.is_empty() && after_last.is_some()
}
