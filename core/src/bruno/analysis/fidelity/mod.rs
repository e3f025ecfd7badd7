//! Where `bru` drops, ignores or changes what a request's files say. The check and a run's preflight
//! both report these differences, and docs/checking.md lists them.
//!
//! A rule speaks only if it affects the request at hand. It takes a value that is unknown before the
//! run to be harmless.

mod assertions;
mod body;
mod connection;
mod headers;
mod login;
mod streams;
#[cfg(test)]
mod tests;
mod url;
mod variables;

use super::variables::{Chain, InForce, Layer, Usage};
use crate::bruno::model::view::{Item, SCRIPTS};

pub(crate) use body::{fits_form, is_parsed_as_json};
pub(crate) use connection::certificate_files;
pub(crate) use headers::is_dropped_from_header;
pub(crate) use login::{is_never_performed, why_no_login};
pub(crate) use url::parses_unfilled;

/// One way in which a request is not sent as it is written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Difference {
    pub(crate) effect: Effect,
    /// The file to change, which may be one that the request inherits from.
    pub(crate) source: String,
    /// The JSON pointer of a text in that file's model.
    pub(crate) pointer: String,
    /// A byte of that text.
    pub(crate) offset: usize,
    /// Whole sentences with a remedy. They name neither the request nor a variable's value.
    pub(crate) message: String,
}

/// What a difference does to a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    /// The login that is configured is sure not to be performed.
    NoLogin,
    /// It is performed only with the tokens that `bruno-mcp login` has stored.
    UsersLogin,
    /// Something else is dropped or changed.
    Altered,
    /// `bru` skips the request, and says why.
    Skipped,
    /// A text is taken for something other than what its author meant.
    Misread,
    /// The URL and its rows disagree.
    OutOfStep,
    /// A narrower variable is used in place of the environment's.
    Shadowed,
    /// `bru` 4.0 drops or changes something, and 4.3 does not.
    OldCli,
}

/// The differences of the request at the end of `chain`. `usage` is that of `in_force`.
pub(crate) fn differences(chain: &Chain<'_>, in_force: &InForce<'_>, usage: &Usage) -> Vec<Difference> {
    let Some(&own) = chain.layers().last() else { return Vec::new() };
    let mut review = Review { chain, in_force, own, found: Vec::new() };
    if own.item().is_http() {
        login::review(&mut review);
        url::review(&mut review);
        headers::review(&mut review);
        body::review(&mut review);
        connection::review(&mut review);
        assertions::review(&mut review);
        variables::review_prompts(&mut review, usage);
    } else if own.item().is_stream() {
        streams::review(&mut review);
        assertions::review(&mut review);
        variables::review_prompts(&mut review, usage);
    }
    variables::review_shadowing(&mut review, usage);
    review.found
}

/// One request while the rules look at it.
struct Review<'a> {
    chain: &'a Chain<'a>,
    in_force: &'a InForce<'a>,
    /// The request's own file.
    own: Layer<'a>,
    found: Vec<Difference>,
}

impl<'a> Review<'a> {
    fn item(&self) -> Item<'a> {
        self.own.item()
    }

    fn report(&mut self, effect: Effect, layer: Layer<'_>, pointer: &str, message: impl Into<String>) {
        self.report_at(effect, layer, (pointer, 0), message);
    }

    fn report_at(
        &mut self,
        effect: Effect,
        layer: Layer<'_>,
        (pointer, offset): (&str, usize),
        message: impl Into<String>,
    ) {
        let (source, pointer) = (layer.source.to_owned(), pointer.to_owned());
        self.found.push(Difference { effect, source, pointer, offset, message: message.into() });
    }

    /// Whether a pre-request script names a method, such as `setBody`, that may replace what is written.
    fn script_calls(&self, method: &str) -> bool {
        let mut scripts = self.chain.layers().iter().filter_map(|layer| layer.item().script(SCRIPTS[0]));
        scripts.any(|code| code.contains(method))
    }
}
