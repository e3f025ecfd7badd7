//! What is saved of a response's body: the bytes that arrived, unless they hold a secret.

use crate::bruno::tools::run::shown::LEFT_OUT;
use crate::bruno::tools::run::verdict::Entry;
use crate::ports::bru::{Body, BodyBytes, Response};
use crate::text::json::spelled;
use crate::text::marks::{REDACTED, has_mask};
use crate::{Code, Error, Result};

pub(super) fn response(entry: &Entry) -> Result<&Response> {
    entry.response.as_ref().ok_or_else(|| {
        let message = format!("{} got no response in this run.", entry.relative_path);
        Error::new(Code::NotFound, message, "get_run says why. Choose another index, or run it again.")
    })
}

pub(super) fn bytes(response: &Response, warnings: &mut Vec<String>) -> Result<Vec<u8>> {
    match (&response.body, &response.bytes) {
        (_, BodyBytes::Kept(bytes)) => Ok(bytes.clone()),
        (Body::Text(text), _) => {
            let text = spelled(&text.parse());
            if has_mask(&text) {
                warnings.push(format!("The body has {REDACTED} in the place of secrets."));
            }
            if text.contains(char::REPLACEMENT_CHARACTER) {
                warnings
                    .push("The body has U+FFFD, which may stand for bytes that were not UTF-8.".to_owned());
            }
            Ok(text.into_bytes())
        }
        (Body::Binary { .. }, BodyBytes::Withheld) => Err(Error::new(
            Code::Refused,
            "That body is binary and holds a secret, which cannot be taken out of it.",
            "Nothing was written. Ask the user to fetch it themselves.",
        )),
        (Body::Absent, _) if response.size_bytes.unwrap_or(0) == 0 => Ok(Vec::new()),
        _ => Err(Error::new(Code::LimitExceeded, "That body is not there.", LEFT_OUT)),
    }
}
