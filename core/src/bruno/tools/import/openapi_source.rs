//! What an OpenAPI file says that Bruno's converter drops or changes without a word.

use serde_json::Value;

use crate::bruno::model::url::Url;
use crate::bruno::model::view::Request;
use crate::bruno::model::view::text;
use crate::text::lines::clip;
use crate::text::{json, yaml};

/// The file as data, or null if only the converter can read it.
pub(super) struct Source(Value);

impl Source {
    pub(super) fn read(source: &str) -> Self {
        let as_yaml = |_| yaml::Document::parse(source).map(|document| document.root().to_json());
        Self(json::read(source).or_else(as_yaml).unwrap_or_default())
    }

    /// Whether a converted request's operation has `security: []`, so that it must not inherit a login.
    pub(super) fn is_public(&self, request: Request<'_>) -> bool {
        let path = Url::split(request.url()).path.split('/');
        let parts: Vec<_> =
            path.map(|it| it.strip_prefix(':').map_or(it.to_owned(), |name| format!("{{{name}}}"))).collect();
        let operation = &self.0["paths"][parts.join("/")][request.method().to_ascii_lowercase()];
        operation["security"].as_array().is_some_and(Vec::is_empty)
    }

    /// A warning for each thing that will not work as the file describes it.
    pub(super) fn notes(&self) -> Vec<String> {
        let schemes = [&self.0["components"]["securitySchemes"], &self.0["securityDefinitions"]];
        let schemes = schemes.into_iter().filter_map(Value::as_object).flat_map(|all| all.values());
        let misplaced = schemes.filter(|scheme| scheme["type"] == "apiKey").filter_map(|scheme| {
            let name = clip(text(&scheme["name"]), 80);
            match text(&scheme["in"]) {
                "cookie" => Some(format!("The API key {name:?} belongs in a cookie, but Bruno sends it as a header. Add a Cookie header instead.")),
                "query" => Some(format!("bru leaves the API key {name:?} out of a URL that starts with a variable. Put it in the URL itself.")),
                _ => None,
            }
        });
        let outer = self.first_outer_reference().map(|file| {
            format!("References to other files, such as {:?}, are not followed, so what they describe is missing. Bundle the files into one.", clip(file, 120))
        });
        outer.into_iter().chain(misplaced).collect()
    }

    fn first_outer_reference(&self) -> Option<&str> {
        let mut pending = vec![&self.0];
        while let Some(value) = pending.pop() {
            match (value, value["$ref"].as_str()) {
                (_, Some(target)) if !target.starts_with('#') => return Some(target),
                (Value::Object(members), _) => pending.extend(members.values().rev()),
                (Value::Array(elements), _) => pending.extend(elements.iter().rev()),
                _ => {}
            }
        }
        None
    }
}
