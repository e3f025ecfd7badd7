//! A model whose members still point into the document.

use serde_json::Value;

use crate::bruno::format::Summary;
use crate::bruno::model::prune;
use crate::text::javascript;
use crate::text::yaml::Node;

/// A member of the model. Nothing is copied until it is asked for, so a listing costs little more
/// than the parse, and each member knows its line.
pub(in crate::bruno::format::yml) struct Part<'a> {
    source: Node<'a>,
    content: Content<'a>,
}

enum Content<'a> {
    Absent,
    /// The source, converted to text.
    Text,
    /// The source as it is.
    Raw,
    Word(&'static str),
    Flag(bool),
    Number(f64),
    Computed(Box<Value>),
    List(Vec<Part<'a>>),
    Object(Vec<Member<'a>>),
}

pub(super) type Member<'a> = (&'static str, Part<'a>);

impl<'a> Part<'a> {
    pub(super) fn absent(source: Node<'a>) -> Self {
        Self { source, content: Content::Absent }
    }

    pub(super) fn text(source: Node<'a>) -> Self {
        Self { source, content: Content::Text }
    }

    pub(super) fn raw(source: Node<'a>) -> Self {
        Self { source, content: Content::Raw }
    }

    /// The source as it is, unless it is falsy.
    pub(super) fn truthy(source: Node<'a>) -> Self {
        Self::raw(source).only_if(source.is_truthy())
    }

    pub(super) fn word(source: Node<'a>, word: &'static str) -> Self {
        Self { source, content: Content::Word(word) }
    }

    pub(super) fn flag(source: Node<'a>, flag: bool) -> Self {
        Self { source, content: Content::Flag(flag) }
    }

    /// `true` if the source is, and else nothing.
    pub(super) fn if_true(source: Node<'a>) -> Self {
        Self::raw(source).only_if(source.as_bool() == Some(true))
    }

    pub(super) fn number(source: Node<'a>, number: f64) -> Self {
        Self { source, content: Content::Number(number) }
    }

    pub(super) fn computed(source: Node<'a>, value: impl Into<Value>) -> Self {
        Self { source, content: Content::Computed(Box::new(value.into())) }
    }

    pub(super) fn list(source: Node<'a>, elements: impl IntoIterator<Item = Self>) -> Self {
        Self { source, content: Content::List(elements.into_iter().collect()) }
    }

    pub(super) fn object(source: Node<'a>, members: impl IntoIterator<Item = Member<'a>>) -> Self {
        Self { source, content: Content::Object(members.into_iter().collect()) }
    }

    pub(super) fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self::absent(self.source) }
    }

    /// This part, or `default` if it is absent.
    pub(super) fn or(self, default: fn(Node<'a>) -> Self) -> Self {
        if matches!(self.content, Content::Absent) { default(self.source) } else { self }
    }

    pub(in crate::bruno::format::yml) fn to_model(&self) -> Value {
        let mut model = self.to_json();
        prune(&mut model);
        model
    }

    fn to_json(&self) -> Value {
        match &self.content {
            Content::Absent => Value::Null,
            Content::Text => self.source.to_text().into(),
            Content::Raw => self.source.to_json(),
            Content::Word(word) => (*word).into(),
            Content::Flag(flag) => (*flag).into(),
            Content::Number(number) => javascript::number_to_json(*number),
            Content::Computed(value) => (**value).clone(),
            Content::List(elements) => elements.iter().map(Self::to_json).collect(),
            Content::Object(members) => {
                let present = members.iter().filter(|(_, part)| !matches!(part.content, Content::Absent));
                present.map(|(key, part)| (*key, part.to_json())).collect()
            }
        }
    }

    fn child(&self, step: &str) -> Option<&Self> {
        match &self.content {
            Content::List(elements) => elements.get(step.parse::<usize>().ok()?),
            Content::Object(members) => members.iter().find(|(key, _)| *key == step).map(|(_, part)| part),
            _ => None,
        }
    }

    /// Where the member at a JSON `pointer` is written, or else the nearest one around it.
    pub(in crate::bruno::format::yml) fn offset_of(&self, pointer: &str) -> usize {
        let path = pointer.split('/').skip(1).scan(self, |part, step| {
            *part = part.child(step)?;
            Some(part.source)
        });
        path.filter(|source| source.exists()).last().unwrap_or(self.source).offset()
    }

    /// What a listing shows of a request.
    pub(in crate::bruno::format::yml) fn summary(&self) -> Summary {
        let text = |part: Option<&Self>| match part.map(Self::to_json) {
            Some(Value::String(text)) => text,
            None | Some(Value::Null) => String::new(),
            Some(other) => other.to_string(),
        };
        let request = |key| text(self.child("request").and_then(|request| request.child(key)));
        let tags = self.child("tags").into_iter().flat_map(|tags| tags.source.elements());
        Summary {
            item_type: match self.child("type") {
                Some(Self { content: Content::Word(word), .. }) => word,
                _ => "",
            },
            name: text(self.child("name")),
            seq: self.child("seq").and_then(|seq| seq.to_json().as_f64()),
            method: request("method"),
            url: request("url"),
            tags: tags.filter_map(|tag| tag.as_str().map(str::to_owned)).collect(),
        }
    }
}
