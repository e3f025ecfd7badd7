//! What a tool answers, and the ceiling on its size.

use serde_json::Value;

/// Clients cut longer texts without a word: Gemini CLI at 40,000 characters, and Codex at about 10,000 tokens.
/// Tools page or cut their own results below this, where they can say how to get the rest; the cut here only
/// catches what they did not foresee.
const CEILING: usize = 38_000;
/// The ceiling of a call whose `maxBytes` is above the usual one.
const ON_REQUEST: usize = 60_000;

const ADVICE: &str = "Ask for less: a smaller limit, a narrower filter, or one field.";

/// The result of a call that worked.
#[derive(Debug)]
pub(crate) enum Reply {
    /// One object, which is sent both as structured content and as text.
    Json(Value),
    Text {
        text: String,
        images: Vec<Image>,
    },
}

#[derive(Debug)]
pub(crate) struct Image {
    pub(crate) mime_type: &'static str,
    pub(crate) base64: String,
}

impl From<Value> for Reply {
    fn from(value: Value) -> Self {
        Self::Json(value)
    }
}

impl From<String> for Reply {
    fn from(text: String) -> Self {
        Self::Text { text, images: Vec::new() }
    }
}

impl Reply {
    pub(super) fn bounded(self, max_bytes: Option<u64>) -> Self {
        let most = if max_bytes > Some(CEILING as u64) { ON_REQUEST } else { CEILING };
        match self {
            Self::Json(value) => Self::Json(bounded_object(value, most)),
            Self::Text { text, images } => Self::Text { text: bounded_text(text, most), images },
        }
    }
}

/// Keeps the start and the end, since the end of a message often holds its point.
pub(super) fn bounded_text(text: String, most: usize) -> String {
    if text.len() <= most {
        return text;
    }
    let tail = &text[text.ceil_char_boundary(text.len() - most / 10)..];
    let head = &text[..text.floor_char_boundary(most - most / 10 - 200)];
    format!(
        "{head}\n[Cut: {} bytes are left out here. {ADVICE}]\n{tail}",
        text.len() - head.len() - tail.len()
    )
}

/// A failure as JSON text.
pub(crate) fn json_failure(error: &brukit_core::Error) -> String {
    const AROUND: usize = r#"{"error":}"#.len();
    serde_json::json!({"error": bounded_object(error.to_json(), CEILING - AROUND)}).to_string()
}

/// Leaves out the largest members, so that the reply to a write still has its revision.
fn bounded_object(mut value: Value, most: usize) -> Value {
    let size = |value: &Value| value.to_string().len();
    let mut left_out = Vec::new();
    while size(&value) > most {
        let Some(members) = value.as_object_mut() else { break };
        let Some(largest) = members.iter().max_by_key(|(_, member)| size(member)).map(|(key, _)| key.clone())
        else {
            break;
        };
        members.shift_remove(&largest);
        left_out.push(largest);
        members.insert("cut".into(), format!("Too large to send: {}. {ADVICE}", left_out.join(", ")).into());
    }
    value
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_oversized_object_keeps_its_small_members_and_says_what_went() {
        let reply = bounded_object(json!({"revision": "abc", "item": "x".repeat(CEILING)}), CEILING);
        assert_eq!(reply, json!({"revision": "abc", "cut": format!("Too large to send: item. {ADVICE}")}));
    }

    #[test]
    fn an_oversized_text_is_cut_between_characters() {
        let text = bounded_text(format!("start {} end", "é".repeat(CEILING)), CEILING);
        assert!(
            text.len() <= CEILING
                && text.starts_with("start")
                && text.ends_with("end")
                && text.contains("[Cut: ")
        );
    }
}
