//! JSON as JavaScript writes it, which is looser than what `serde_json` reads.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// A member whose type and depth a script or a server decides. `None` if it is absent.
#[derive(Default)]
pub(crate) struct Loose(pub(crate) Option<Value>);

impl<'de> Deserialize<'de> for Loose {
    /// What is nested too deep to parse is kept as its text, so that it cannot spoil the rest.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = <&RawValue>::deserialize(deserializer)?.get();
        Ok(Self(Some(serde_json::from_str(raw).unwrap_or_else(|_| raw.into()))))
    }
}

impl Loose {
    pub(crate) fn as_str(&self) -> Option<&str> {
        self.0.as_ref()?.as_str()
    }

    pub(crate) fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    pub(crate) fn value(&self) -> &Value {
        self.0.as_ref().unwrap_or(&Value::Null)
    }

    pub(crate) fn into_object(self) -> Map<String, Value> {
        match self.0 {
            Some(Value::Object(members)) => members,
            _ => Map::new(),
        }
    }
}

/// The text of a JSON file, with U+FFFD for each half of a surrogate pair that stands alone. A
/// JavaScript string can hold one, as after it was cut.
pub(crate) fn well_formed(bytes: &[u8]) -> Cow<'_, str> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\\\\|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|(\\u[dD][89a-fA-F][[:xdigit:]]{2})")
            .expect("the pattern is a valid literal")
    });
    let text = String::from_utf8_lossy(bytes);
    if !text.contains("\\ud") && !text.contains("\\uD") {
        return text;
    }
    let replace = |found: &Captures<'_>| found.get(1).map_or(found[0].to_owned(), |_| "\u{fffd}".to_owned());
    ESCAPE.replace_all(&text, replace).into_owned().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lone_surrogates_and_deep_values_do_not_spoil_the_rest() {
        let deep = "[".repeat(300) + &"]".repeat(300);
        let file = format!(r#"["a\ud83d \ud83d\ude00 \\ud83d", {deep}]"#);
        let [text, nested]: [Loose; 2] = serde_json::from_str(&well_formed(file.as_bytes())).unwrap();
        assert_eq!((text.text(), nested.text()), ("a\u{fffd} 😀 \\ud83d", deep.as_str()));
    }
}
