//! Insomnia's templates as Bruno's `{{variables}}`.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::bruno::tools::import::postman::Lost;

/// `{{ _.name }}`, `{{ _['a name'] }}` and `{{ name }}`, or a `{% tag %}` with its arguments.
static TEMPLATE: LazyLock<Regex> = LazyLock::new(|| {
    let variable = r#"\{\{\s*(?:_\[['"]([^'"\]]+)['"]\]|(?:_\.)?([^\s{}|]+))\s*(\|[^{}]*)?\}\}"#;
    Regex::new(&format!(r"{variable}|\{{%\s*([A-Za-z0-9_]{{1,40}})((?:[^%{{]|%[^}}]|\{{[^%])*)%\}}"))
        .expect("the pattern is a valid literal")
});

/// Rewrites every text in `value`.
pub(super) fn translate(value: &mut Value, lost: &mut Lost<'_>) {
    match value {
        Value::String(text) if text.contains('{') => {
            *text = TEMPLATE.replace_all(text, |found: &Captures<'_>| replacement(found, lost)).into_owned();
        }
        Value::Array(elements) => elements.iter_mut().for_each(|element| translate(element, lost)),
        Value::Object(members) => members.values_mut().for_each(|member| translate(member, lost)),
        _ => {}
    }
}

fn replacement(found: &Captures<'_>, lost: &mut Lost<'_>) -> String {
    const REMEDY: &str = "Put a variable there, and set it in a script or a post-response variable.";
    if let Some(name) = found.get(1).or(found.get(2)) {
        if found.get(3).is_some() {
            lost.add("A filter on a variable is not applied.", REMEDY);
        }
        return format!("{{{{{}}}}}", name.as_str().replace("['", ".").replace("']", ""));
    }
    let format = found[5].split(',').next().unwrap_or_default().trim().trim_matches(['\'', '"']);
    match (&found[4], format) {
        ("uuid", _) => "{{$guid}}".to_owned(),
        ("now", "" | "iso-8601") => "{{$isoTimestamp}}".to_owned(),
        ("now", "unix" | "seconds") => "{{$timestamp}}".to_owned(),
        (tag, _) => {
            lost.add(format!("Its tag {{% {tag} %}} is sent as it stands."), REMEDY);
            found[0].to_owned()
        }
    }
}
