//! Making sure that every request gets an answer. rmcp drops a line that serde_json cannot parse
//! without a word, and refuses a malformed request without its id, so its sender would wait for ever.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::{Value, json};

/// The most bytes in one message.
pub(super) const LONGEST_LINE: usize = 16 << 20;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

/// The line for rmcp to handle, or else the answer to send in its place.
pub(super) fn screen(line: Vec<u8>) -> Result<Vec<u8>, Value> {
    if line.len() > LONGEST_LINE {
        return Err(refusal(
            &line,
            INVALID_REQUEST,
            "The message is longer than 16 MiB. Send less in one call.",
        ));
    }
    let Ok(text) = std::str::from_utf8(&line) else {
        return Err(refusal(&line, PARSE_ERROR, "The message is not valid UTF-8."));
    };
    let text = without_lone_surrogates(text.trim_start_matches('\u{feff}'));
    match serde_json::from_str::<Value>(&text) {
        Ok(Value::Array(batch)) if batch.iter().any(is_request) => {
            let message = "Batches are not supported. Send each request on a line of its own.";
            let requests = batch.iter().filter(|it| is_request(it));
            Err(requests.map(|request| failure(&request["id"], INVALID_REQUEST, message)).collect())
        }
        Ok(request) if is_request(&request) && !is_well_formed(&request) => {
            let message =
                r#"A request has "jsonrpc": "2.0", a method, and a string or a whole number as its id."#;
            Err(failure(&request["id"], INVALID_REQUEST, message))
        }
        Ok(mut message) => Ok(if complete(&mut message) {
            format!("{message}\n").into_bytes()
        } else {
            text.into_owned().into_bytes()
        }),
        Err(error) => {
            Err(refusal(text.as_bytes(), PARSE_ERROR, &format!("The message cannot be read: {error}.")))
        }
    }
}

fn is_request(message: &Value) -> bool {
    message.get("id").is_some() && message.get("result").is_none() && message.get("error").is_none()
}

fn is_well_formed(request: &Value) -> bool {
    request["jsonrpc"] == "2.0"
        && request["method"].is_string()
        && (request["id"].is_string() || request["id"].is_i64())
}

/// Puts right what hand-written clients leave out or spell loosely, and says whether it did.
fn complete(message: &mut Value) -> bool {
    let Some(message) = message.as_object_mut() else { return false };
    if message.get("params").is_some_and(Value::is_null) {
        return message.shift_remove("params").is_some();
    }
    let is_greeting = message.get("method").is_some_and(|method| method == "initialize");
    let Some(Value::Object(params)) = message.get_mut("params") else { return false };
    if is_greeting {
        let text = |key: &str| params.get("clientInfo").and_then(|info| info[key].as_str()).unwrap_or("");
        let client = json!({"name": text("name"), "version": text("version")});
        params.insert("clientInfo".into(), client);
        params.entry("capabilities").or_insert(json!({}));
        return true;
    }
    let arguments = match params.get("arguments") {
        Some(Value::Null) => Some(json!({})),
        Some(Value::String(text)) => {
            serde_json::from_str(&without_lone_surrogates(text)).ok().filter(Value::is_object)
        }
        _ => None,
    };
    arguments.and_then(|arguments| params.insert("arguments".into(), arguments)).is_some()
}

/// JavaScript writes half an emoji as an escape that stands for no character. It becomes U+FFFD,
/// as it would if the client saved that text to a file itself.
fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut repaired = Cow::Borrowed(text);
    let mut at = 0;
    while let Some(found) =
        text.as_bytes().get(at..).and_then(|rest| rest.iter().position(|&byte| byte == b'\\'))
    {
        at += found;
        at += match (unit_at(at), unit_at(at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => 12,
            (Some(0xd800..=0xdfff), _) => {
                repaired.to_mut().replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ => 2,
        };
    }
    repaired
}

fn refusal(line: &[u8], code: i32, message: &str) -> Value {
    let mut id = Value::Null;
    let text = String::from_utf8_lossy(line);
    // The id counts even if the text after it is broken.
    let _: serde_json::Result<()> =
        serde_json::Deserializer::from_str(&text).deserialize_map(FindId(&mut id));
    if id.is_null() {
        id = trailing_id(&text).unwrap_or_default();
    }
    failure(&id, code, message)
}

fn failure(id: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

/// The official TypeScript client puts the id last, behind whatever is wrong.
fn trailing_id(text: &str) -> Option<Value> {
    let (_, id) = text.trim_end().strip_suffix('}')?.rsplit_once("\"id\":")?;
    serde_json::from_str(id).ok().filter(|id: &Value| id.is_string() || id.is_number())
}

struct FindId<'a>(&'a mut Value);

impl<'de> Visitor<'de> for FindId<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("a JSON-RPC message")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut members: M) -> Result<(), M::Error> {
        #[derive(Deserialize)]
        #[serde(field_identifier, rename_all = "lowercase")]
        enum Key {
            Id,
            #[serde(other)]
            Other,
        }
        while let Some(key) = members.next_key()? {
            match key {
                Key::Id => *self.0 = members.next_value()?,
                Key::Other => drop(members.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let line = r#"["\ud83d\ude00 \ud83d \ude00\ud83d\ud83d\ude00 \\ud83d é\\"]"#;
        let repaired: Value = serde_json::from_slice(&screen(line.into()).unwrap()).unwrap();
        assert_eq!(repaired[0], "😀 \u{fffd} \u{fffd}\u{fffd}😀 \\ud83d é\\");
    }

    #[test]
    fn each_request_of_a_batch_is_refused_under_its_id() {
        let batch = json!([{"id": 1, "method": "ping"}, {"method": "note"}, {"id": "b", "method": "ping"}]);
        let answers = screen(batch.to_string().into()).unwrap_err();
        let ids: Value = answers.as_array().unwrap().iter().map(|answer| answer["id"].clone()).collect();
        assert_eq!(ids, json!([1, "b"]));
    }

    #[test]
    fn an_unreadable_request_is_answered_under_its_id() {
        let deep = format!(r#"{{"params":{}{},"id":7}}"#, "[".repeat(500), "]".repeat(500));
        for line in [
            deep.as_bytes(),
            b"{\"id\":7,\"method\":\"\xff\"}",
            b"{\"id\":7,\"method\":",
            b"{\"a\":nul,\"id\":7}",
        ] {
            let answer = screen(line.to_vec()).unwrap_err();
            assert_eq!((&answer["id"], &answer["error"]["code"]), (&json!(7), &json!(PARSE_ERROR)));
        }
        assert_eq!(screen(b"hello \\".to_vec()).unwrap_err()["id"], Value::Null);
    }
}
