//! What to send for an operation, and what it may answer: every value chosen and written out.

use std::collections::HashMap;
use std::sync::Mutex;

use percent_encoding::{AsciiSet, utf8_percent_encode};
use serde_json::Value;

use super::node::Node;
use super::operation::{Media, MediaKind, Operation, Parameter, Place};
use super::routes::{Piece, pieces};
use super::schema::{Direction, Validators, without_indirection};
use super::shape::Shape;
use super::style::{Escape, Style};
use super::{values, xml};
use crate::sync::lock;
use crate::text::javascript::COMPONENT;
use crate::text::json::spelled;
use crate::text::lines::clip;

/// What is escaped in a value. The rest means nothing special in that part of a URL, and reads better plain.
const IN_PATH: &AsciiSet = &COMPONENT.remove(b':').remove(b'@');
const IN_QUERY: &AsciiSet = &IN_PATH.remove(b'/').remove(b'$').remove(b'[').remove(b']').add(b'\'');

/// The most examples that are kept of one response.
const MOST_EXAMPLES: usize = 10;

/// Makes samples for the operations of one description.
pub(crate) struct Sampler {
    validators: Validators,
    /// The made-up body of a response for each schema and type, since many operations share their errors.
    bodies: Mutex<HashMap<(usize, MediaKind), String>>,
}

/// One request.
pub(crate) struct Sample<'a> {
    /// The parameters. Those of the path and the query are percent-encoded.
    pub(crate) fields: Vec<Field<'a>>,
    /// With its media type.
    pub(crate) body: Option<(&'a str, Payload<'a>)>,
    /// The parts for which no valid value was found, such as `the body`.
    pub(crate) invalid: Vec<String>,
}

/// A name and its value. An exploded parameter gives several.
#[derive(Clone)]
pub(crate) struct Field<'a> {
    pub(crate) place: Place,
    pub(crate) name: String,
    /// `None` for a file.
    pub(crate) value: Option<String>,
    pub(crate) is_required: bool,
    /// Whether the value is the description's own, and not made up.
    pub(crate) is_given: bool,
    pub(crate) docs: &'a str,
    /// Of a part of a multipart body; empty for the default.
    pub(crate) media_type: &'a str,
}

/// A body.
pub(crate) enum Payload<'a> {
    Json(Value),
    Xml(String),
    Text(String),
    Form(Vec<Field<'a>>),
    Multipart(Vec<Field<'a>>),
    /// Bytes that only the user has.
    File,
}

/// One response, to look at.
pub(crate) struct ShownResponse<'a> {
    pub(crate) status: &'a str,
    /// The name of its example; empty if it has none.
    pub(crate) name: &'a str,
    pub(crate) docs: &'a str,
    pub(crate) media_type: &'a str,
    pub(crate) body: String,
}

impl Sampler {
    pub(crate) fn new() -> Self {
        Self { validators: Validators::new(Direction::Request), bodies: Mutex::default() }
    }

    pub(crate) fn request<'a>(&self, operation: &Operation<'a>) -> Sample<'a> {
        let mut sample = Sample { fields: Vec::new(), body: None, invalid: Vec::new() };
        for parameter in &operation.parameters {
            let fields = self.parameter(parameter, &mut sample.invalid);
            sample.fields.extend(fields);
        }
        for piece in pieces(&operation.path) {
            if let Piece::Parameter(name) = piece
                && !sample.fields.iter().any(|field| field.place == Place::Path && field.name == name)
            {
                sample.fields.push(Field::new(Place::Path, name, "string"));
            }
        }
        // A request can have one body, and one that needs no file of the user's is ready to send.
        let needs_file = |media: &&Media<'a>| is_file(media);
        if let Some(media) = operation.body.iter().min_by_key(needs_file) {
            let form = sample.fields.extract_if(.., |field| field.place == Place::Form).collect();
            sample.body = Some((media.media_type, self.payload(media, form, &mut sample.invalid)));
        }
        sample
    }

    /// Each response in its first media type: once for each of its examples, or else with a body that is made up.
    pub(crate) fn responses<'a>(&self, operation: &Operation<'a>) -> Vec<ShownResponse<'a>> {
        let mut shown = Vec::new();
        for response in operation.responses.iter().filter(|response| response.is_known) {
            let (status, docs) = (response.status, response.docs);
            let Some(media) = response.content.iter().min_by_key(|media| media.examples.is_empty()) else {
                shown.push(ShownResponse { status, name: "", docs, media_type: "", body: String::new() });
                continue;
            };
            let mut add = |name: &'a str, body: String| {
                shown.push(ShownResponse { status, name, docs, media_type: media.media_type, body });
            };
            for example in media.examples.iter().take(MOST_EXAMPLES) {
                add(example.name, as_text(media, example.value));
            }
            if media.examples.is_empty() {
                add("", if is_file(media) { String::new() } else { self.made_up_body(media) });
            }
        }
        shown
    }

    fn made_up_body(&self, media: &Media<'_>) -> String {
        let kind = MediaKind::of(media.media_type);
        // The name of an XML element may come from the reference.
        let schema = if kind == MediaKind::Xml { media.schema } else { without_indirection(media.schema) };
        let known = lock(&self.bodies).get(&(schema.identity(), kind)).cloned();
        known.unwrap_or_else(|| {
            let body = values::for_response(schema).map(|value| as_text(media, &value)).unwrap_or_default();
            lock(&self.bodies).insert((schema.identity(), kind), body.clone());
            body
        })
    }

    fn value(&self, media: &Media<'_>, part: &str, invalid: &mut Vec<String>) -> Option<(Value, bool)> {
        let found = values::for_request(media, &self.validators)?;
        if !found.is_valid {
            invalid.push(clip(part, 80).to_owned());
        }
        Some((found.value, found.is_given))
    }

    fn parameter<'a>(&self, parameter: &Parameter<'a>, invalid: &mut Vec<String>) -> Vec<Field<'a>> {
        let Parameter { name, place, is_required, docs, style, media } = parameter;
        let (value, is_given) = self.value(media, name, invalid).unwrap_or(("string".into(), false));
        let field = Field { is_required: *is_required, is_given, docs, ..Field::new(*place, name, "") };
        if *place == Place::Form && Shape::first(&[media.schema]).is_file() {
            return vec![Field { value: None, ..field }];
        }
        let escape: Escape = match place {
            Place::Path => |text| utf8_percent_encode(text, IN_PATH).to_string(),
            Place::Query | Place::Cookie => |text| utf8_percent_encode(text, IN_QUERY).to_string(),
            Place::Header | Place::Form => str::to_owned,
        };
        // A form as the type of a parameter is the whole query.
        let is_styled = media.media_type.is_empty() || MediaKind::of(media.media_type) == MediaKind::Form;
        let value = if is_styled { value } else { spelled(&value).into() };
        let pairs = match place {
            Place::Path | Place::Header => vec![(field.name.clone(), style.text(name, &value, escape))],
            _ => style.pairs(name, &value, escape),
        };
        pairs.into_iter().map(|(name, value)| Field { name, value: Some(value), ..field.clone() }).collect()
    }

    /// `form` holds the fields that Swagger 2 lists among the parameters.
    fn payload<'a>(
        &self,
        media: &Media<'a>,
        mut form: Vec<Field<'a>>,
        invalid: &mut Vec<String>,
    ) -> Payload<'a> {
        if is_file(media) {
            return Payload::File;
        }
        let kind = MediaKind::of(media.media_type);
        if let (MediaKind::Xml | MediaKind::Text | MediaKind::JsonLines, Some(example)) =
            (kind, media.examples.first())
            && let Value::String(text) = example.value
        {
            // The schema is of what the text stands for, and not of the text.
            return if kind == MediaKind::Xml {
                Payload::Xml(text.clone())
            } else {
                Payload::Text(text.clone())
            };
        }
        let value = self.value(media, "the body", invalid).map(|(value, _)| value);
        match kind {
            MediaKind::Json => Payload::Json(value.unwrap_or(Value::Object(Default::default()))),
            MediaKind::Xml => Payload::Xml(as_text(media, &value.unwrap_or_default())),
            MediaKind::Form | MediaKind::Multipart => {
                form.extend(form_fields(media, &value.unwrap_or_default(), kind));
                if kind == MediaKind::Form { Payload::Form(form) } else { Payload::Multipart(form) }
            }
            _ => Payload::Text(as_text(media, &value.unwrap_or("string".into()))),
        }
    }
}

impl Sample<'_> {
    /// Whether the body is a file, or cannot do without one.
    pub(crate) fn needs_file(&self) -> bool {
        match &self.body {
            Some((_, Payload::File)) => true,
            Some((_, Payload::Multipart(fields))) => {
                fields.iter().any(|it| it.is_required && it.value.is_none())
            }
            _ => false,
        }
    }
}

impl Field<'_> {
    /// A field that is always sent.
    pub(crate) fn new(place: Place, name: &str, value: &str) -> Self {
        let (name, value) = (name.to_owned(), Some(value.to_owned()));
        Self { place, name, value, is_required: true, is_given: true, docs: "", media_type: "" }
    }
}

fn is_file(media: &Media<'_>) -> bool {
    let shape = Shape::first(&[media.schema]);
    let is_shown = !media.examples.is_empty() || !shape.get("example").is_null();
    match MediaKind::of(media.media_type) {
        MediaKind::Binary => !is_shown && (shape.is_file() || matches!(shape.kind(), None | Some("string"))),
        MediaKind::Json => media.media_type.contains('*') && shape.is_file(),
        _ => false,
    }
}

fn as_text(media: &Media<'_>, value: &Value) -> String {
    match (MediaKind::of(media.media_type), value) {
        (MediaKind::Json, _) => format!("{value:#}"),
        (_, Value::String(text)) => text.clone(),
        (MediaKind::Xml, _) => xml::document(media.schema, value),
        (MediaKind::JsonLines, Value::Array(lines)) => {
            Vec::from_iter(lines.iter().map(Value::to_string)).join("\n")
        }
        (MediaKind::JsonLines, _) => value.to_string(),
        _ => format!("{value:#}"),
    }
}

fn form_fields<'a>(media: &Media<'a>, value: &Value, kind: MediaKind) -> Vec<Field<'a>> {
    let shape = Shape::first(&[media.schema]);
    let (required, mut fields) = (shape.required(), Vec::new());
    for (name, member) in value.as_object().into_iter().flatten() {
        let (own, encoding) = (Shape::first(&shape.member(name)), media.encoding.get(name));
        let items: Vec<Node<'a>> = own.all("items").collect();
        let field = Field {
            is_required: required.contains(&name.as_str()),
            docs: own.text("description"),
            ..Field::new(Place::Form, name, "")
        };
        let stated_type = encoding.text("contentType").split(',').next().filter(|it| !it.contains('*'));
        let stated_type = stated_type.unwrap_or_default().trim();
        if kind == MediaKind::Form {
            let member = if stated_type.ends_with("json") { &spelled(member).into() } else { member };
            let pairs = Style::of(encoding, Place::Form).pairs(name, member, str::to_owned);
            fields.extend(pairs.into_iter().map(|(name, value)| Field {
                name,
                value: Some(value),
                ..field.clone()
            }));
        } else if own.is_file() || Shape::first(&items).is_file() {
            fields.push(Field { value: None, is_given: false, media_type: stated_type, ..field });
        } else {
            for part in member.as_array().map_or(std::slice::from_ref(member), Vec::as_slice) {
                let is_json = stated_type.is_empty() && (part.is_object() || part.is_array());
                let media_type = if is_json { "application/json" } else { stated_type };
                fields.push(Field { value: Some(spelled(part)), media_type, ..field.clone() });
            }
        }
    }
    fields
}
