//! The members of a JSON body that have a credential's name.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::looks_like_credential;
use super::redact::without_scheme;
use crate::bruno::model::url::halves;
use crate::text::marks::REDACTED;

/// Shorter texts under such a name are words like `none`, which must not be hidden everywhere else.
const SHORTEST: usize = 8;

/// The texts in `body` that a member's name calls credentials. A body that is text is read as a form.
pub(crate) fn credentials(body: &Value) -> Vec<String> {
    if let Value::String(text) = body {
        let fields =
            text.trim().split('&').map(halves).filter(|(name, _)| name.len() < 100 && !name.contains(' '));
        let form = fields.map(|(name, value)| (name, percent_decode_str(value).decode_utf8_lossy()));
        return credentials(&form.collect());
    }
    let (mut found, mut pending) = (Vec::new(), vec![("", body)]);
    while let Some((name, value)) = pending.pop() {
        match value {
            Value::String(text) if without_scheme(text).len() >= SHORTEST && looks_like_credential(name) => {
                found.push(without_scheme(text).to_owned());
            }
            Value::Array(elements) => pending.extend(elements.iter().map(|element| (name, element))),
            Value::Object(members) => {
                pending.extend(members.iter().map(|(name, member)| (name.as_str(), member)))
            }
            _ => {}
        }
    }
    found
}

/// Masks the members that repeat a credential's header, as a server's echo of a request has them.
pub(crate) fn mask_headers(body: &mut Value) {
    let is_header = |name: &str| {
        let is_one_word = ["authorization", "cookie"].iter().any(|word| name.eq_ignore_ascii_case(word));
        is_one_word || name.contains('-') && looks_like_credential(name)
    };
    let mut pending = vec![("", body)];
    while let Some((name, value)) = pending.pop() {
        match value {
            Value::String(text) if is_header(name) => *text = masked(text),
            Value::Array(elements) => pending.extend(elements.iter_mut().map(|element| (name, element))),
            Value::Object(members) => {
                pending.extend(members.iter_mut().map(|(name, member)| (name.as_str(), member)));
            }
            _ => {}
        }
    }
}

/// Masks every text and number in or below a member with a credential's name.
pub(crate) fn mask_all(body: &mut Value) {
    let mut pending = vec![(false, body)];
    while let Some((is_secret, value)) = pending.pop() {
        match value {
            Value::String(text) if is_secret => *text = masked(text),
            Value::Number(_) if is_secret => *value = REDACTED.into(),
            Value::Array(elements) => pending.extend(elements.iter_mut().map(|element| (is_secret, element))),
            Value::Object(members) => {
                let members = members.iter_mut();
                pending
                    .extend(members.map(|(name, member)| (is_secret || looks_like_credential(name), member)));
            }
            _ => {}
        }
    }
}

/// A scheme such as `Bearer` stays, because it says much and gives nothing away.
fn masked(text: &str) -> String {
    [&text[..text.len() - without_scheme(text).len()], REDACTED].concat()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn headers_are_always_masked_and_other_credentials_on_demand() {
        let mut body = json!([{"Authorization": "Bearer abc", "x-api-key": ["k"], "refresh_token": "long-enough",
                               "pin": 1234, "auth": {"code": "x", "ok": true}, "token_type": "Bearer-type"}]);
        assert_eq!(credentials(&body), ["long-enough"]);
        assert_eq!(credentials(&json!("scope=everything&refresh_token=long%2Fenough")), ["long/enough"]);
        mask_headers(&mut body);
        let shown = |body: &Value| json!(body[0].as_object().unwrap().values().collect::<Vec<_>>());
        let (bearer, rest) = ("Bearer ********", "Bearer-type");
        assert_eq!(
            shown(&body),
            json!([bearer, [REDACTED], "long-enough", 1234, {"code": "x", "ok": true}, rest])
        );
        mask_all(&mut body);
        assert_eq!(
            shown(&body),
            json!([bearer, [REDACTED], REDACTED, REDACTED, {"code": REDACTED, "ok": true}, rest])
        );
    }
}
