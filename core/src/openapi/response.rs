//! Whether a response is one that its operation describes.

use serde_json::{Map, Value};

use super::node::Node;
use super::operation::{Media, MediaKind, Operation, Response, essence};
use super::schema::{Direction, Validators};
use super::shape::Shape;
use super::violations::{self, Violation};
use crate::text::json::is_json;
use crate::text::listing::some_of;

/// What came back for a request.
pub(crate) struct Received<'a> {
    pub(crate) status: u64,
    pub(crate) headers: &'a Map<String, Value>,
    /// `None` if it is not at hand.
    pub(crate) body: Option<&'a str>,
    /// Whether it is the answer of another place, to which the request was sent on.
    pub(crate) was_redirected: bool,
}

/// What is wrong with a response. It may quote the response.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) violations: Vec<Violation>,
    /// Why some of it could not be checked.
    pub(crate) gap: Option<String>,
}

/// Checks the responses of one description.
pub(crate) struct Checker(Validators);

impl Checker {
    pub(crate) fn new() -> Self {
        Self(Validators::new(Direction::Response))
    }

    pub(crate) fn check(&self, operation: &Operation<'_>, received: &Received<'_>) -> Findings {
        let mut findings = Findings::default();
        findings.gap = self.add(operation, received, &mut findings.violations).err();
        findings
    }

    fn add(
        &self,
        operation: &Operation<'_>,
        received: &Received<'_>,
        found: &mut Vec<Violation>,
    ) -> Result<(), String> {
        let (responses, status) = (&operation.responses, received.status.to_string());
        if responses.is_empty() {
            return Err("its operation describes no response.".to_owned());
        }
        if received.was_redirected && responses.iter().any(|it| it.status.starts_with('3')) {
            return Err("a redirect was followed. Switch off followRedirects to check it.".to_owned());
        }
        let with = |key: &str| responses.iter().find(|it| it.status.eq_ignore_ascii_case(key));
        let range = format!("{}XX", received.status / 100);
        let Some(described) = with(&status).or_else(|| with(&range)).or_else(|| with("default")) else {
            let listed = some_of(responses.iter().map(|it| it.status.to_owned()), 12);
            let label = operation.label();
            found
                .push(Violation::of_whole(format!("The status is {status}, and {label} has only {listed}.")));
            return Ok(());
        };
        if !described.is_known {
            return Err(format!("its response {status} is behind a reference that was not followed."));
        }
        for header in &described.headers {
            // The standard has a header of this name ignored.
            let is_needed = header.is_required && !header.name.eq_ignore_ascii_case("content-type");
            if is_needed && received.header(header.name).is_none() {
                found.push(Violation::of_whole(format!("The required header {} is missing.", header.name)));
            }
        }
        if described.content.is_empty() || operation.method == "HEAD" || matches!(received.status, 204 | 304)
        {
            return Ok(());
        }
        found.extend(self.check_content(described, received)?);
        Ok(())
    }

    fn check_content(
        &self,
        described: &Response<'_>,
        received: &Received<'_>,
    ) -> Result<Vec<Violation>, String> {
        let given = essence(received.header("content-type").and_then(Value::as_str).unwrap_or_default());
        let range = format!("{}/*", given.split('/').next().unwrap_or_default());
        let with = |wanted: &str| described.content.iter().find(|media| essence(media.media_type) == wanted);
        let listed = || some_of(described.content.iter().map(|media| media.media_type.to_owned()), 5);
        if received.body == Some("") && given.is_empty() {
            // An empty text or file needs no type, but JSON cannot be empty.
            if !described.content.iter().all(wants_json) {
                return Ok(Vec::new());
            }
            return Ok(vec![Violation::of_whole(format!(
                "There is no body, and it should be {}.",
                listed()
            ))]);
        }
        let Some(media) = with(&given).or_else(|| with(&range)).or_else(|| with("*/*")) else {
            let given = if given.is_empty() { "missing" } else { &given };
            let message = format!("The content type is {given}, and it should be {}.", listed());
            return Ok(vec![Violation::of_whole(message)]);
        };
        let shape = Shape::first(&[media.schema]);
        let body = || received.body.ok_or_else(|| "its body is too large, or was not kept.".to_owned());
        let value = match MediaKind::of(&given) {
            _ if !media.schema.exists() || shape.is_file() => return Ok(Vec::new()),
            MediaKind::Json => parse(body()?)?,
            MediaKind::JsonLines => return self.check_lines(media.schema, shape.kind(), body()?),
            MediaKind::Text if shape.kind() == Some("string") => Some(body()?.into()),
            MediaKind::Xml => return Err("of an XML body, only the content type is checked.".to_owned()),
            _ => return Ok(Vec::new()),
        };
        match value {
            Some(value) => self.check_value(media.schema, &value),
            None => Ok(vec![Violation::of_whole("The body is no JSON.".to_owned())]),
        }
    }

    /// The schema is that of all the lines as a list, or else that of each line.
    fn check_lines(
        &self,
        schema: Node<'_>,
        kind: Option<&str>,
        body: &str,
    ) -> Result<Vec<Violation>, String> {
        let mut values = Vec::new();
        for (index, line) in body.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            match parse(line)? {
                Some(value) => values.push(value),
                None => return Ok(vec![Violation::of_whole(format!("Line {} is no JSON.", index + 1))]),
            }
        }
        if kind == Some("array") {
            return self.check_value(schema, &values.into());
        }
        for (index, value) in values.iter().enumerate() {
            let mut found = self.check_value(schema, value)?;
            if !found.is_empty() {
                found.iter_mut().for_each(|it| it.pointer.insert_str(0, &format!("/{index}")));
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }

    fn check_value(&self, schema: Node<'_>, value: &Value) -> Result<Vec<Violation>, String> {
        violations::of(&self.0, schema, value)
            .map_err(|reason| format!("the schema of its body cannot be used: {reason}."))
    }
}

impl Received<'_> {
    fn header(&self, name: &str) -> Option<&Value> {
        self.headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }
}

fn wants_json(media: &Media<'_>) -> bool {
    let kind = Shape::first(&[media.schema]).kind();
    MediaKind::of(media.media_type) == MediaKind::Json && !matches!(kind, None | Some("string"))
}

/// `None` if the text is no JSON.
fn parse(text: &str) -> Result<Option<Value>, String> {
    match serde_json::from_str(text) {
        Ok(value) => Ok(Some(value)),
        Err(_) if is_json(text) => {
            Err("its body is nested too deep, or has a number or an escape out of range.".to_owned())
        }
        Err(_) => Ok(None),
    }
}
