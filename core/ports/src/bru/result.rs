//! What a run gives back. Any text in it may hold a secret, so none of it has `Debug`.

use serde_json::{Map, Value};

use super::Stream;
use crate::Error;

/// A value that has not been through redaction.
pub struct Unredacted<T>(T);

impl<T> Unredacted<T> {
    /// Wraps a value.
    pub fn new(value: T) -> Self {
        Self(value)
    }

    /// The value itself. In the core, a lint keeps everything but redaction from calling this.
    pub fn expose(self) -> T {
        self.0
    }
}

/// All that is known of a run that started.
#[derive(Default)]
#[non_exhaustive]
pub struct RunResult {
    /// Why the run did not reach its end. It quotes nothing from the run.
    pub failure: Option<Error>,
    /// Those that ended, in the order of the run.
    pub requests: Vec<RequestResult>,
    /// Whole sentences on faults that the CLI passed over. They may quote the run.
    pub remarks: Vec<String>,
    /// Why a host rule stopped a connection that belongs to none of them.
    pub stray_stop: Option<String>,
    /// About how many bytes `requests` holds, without each [`Response::bytes`].
    pub report_bytes: usize,
    /// What the CLI and the scripts printed: stderr, then stdout. A text that was cut ends with `…`.
    pub output: Vec<String>,
    /// The values that passed through the run, any of which may have to be redacted.
    pub observed: Vec<Observed>,
    /// The collection's environment as the scripts left it; `None` if that is not known.
    pub environment: Option<Map<String, Value>>,
    /// The same for the global one.
    pub global_environment: Option<Map<String, Value>>,
    /// Whole sentences that quote nothing from the run.
    pub warnings: Vec<String>,
}

/// A value that passed through a run.
#[non_exhaustive]
pub enum Observed {
    /// A token or an external secret that the CLI fetched.
    Secret(String),
    /// A header or a query parameter, sent or received, by name.
    Header(String, Value),
    /// A value that a variable had at some time, by name.
    Variable(String, JsonText),
    /// A body that may be the answer to a login. A result may have it too.
    Response(JsonText),
}

/// A JSON value that is kept as text, because many parsed bodies would take many times their size.
#[derive(Clone, serde::Deserialize)]
pub struct JsonText(Box<str>);

impl JsonText {
    /// Takes a text that is JSON.
    pub fn new(text: String) -> Self {
        Self(text.into())
    }

    /// The value. One that is nested too deep to parse comes as a string with its text.
    pub fn parse(&self) -> Value {
        serde_json::from_str(&self.0).unwrap_or_else(|_| self.0.as_ref().into())
    }
}

impl From<&Value> for JsonText {
    fn from(value: &Value) -> Self {
        Self::new(value.to_string())
    }
}

/// One request in one iteration.
#[derive(Default)]
#[non_exhaustive]
pub struct RequestResult {
    /// Its file in the collection, with `/` between the parts.
    pub path: String,
    /// Counted from 1, in a run that has several.
    pub iteration: Option<usize>,
    /// The request whose script ran it with `bru.runRequest`.
    pub called_by: Option<String>,
    /// Why a connection of it, or of one of its scripts, was stopped by a host rule.
    pub stopped: Option<String>,
    /// Whether a script of it chose the next request, or ended the run.
    pub steers: bool,
    /// Set if it was not sent.
    pub skipped: Option<Skip>,
    /// What kept it from being sent or answered, or what a script threw.
    pub error: Option<String>,
    /// The tests of its pre-request scripts.
    pub checks_before: Vec<Check>,
    /// The assertions and tests on its response.
    pub checks_after: Vec<Check>,
    /// Those against an API description, which the core adds.
    pub checks_of_description: Vec<Check>,
    /// What was sent.
    pub request: Option<Request>,
    /// What came back.
    pub response: Option<Response>,
}

/// Why a request was not sent.
#[non_exhaustive]
pub enum Skip {
    /// An earlier failure ended the run.
    Bail,
    /// A script ended the run.
    Stopped,
    /// Its own pre-request script skipped it.
    ByScript,
    /// It has these prompt variables.
    Prompts(String),
    /// The CLI could not read its file.
    Unreadable,
    /// In the CLI's words.
    Other(String),
}

/// An assertion or a test.
#[derive(Default)]
#[non_exhaustive]
pub struct Check {
    /// The assertion as it is written, or the test's title.
    pub name: String,
    /// Whether it held.
    pub passed: bool,
    /// The place in the body that it is about, as a JSON pointer, if it is one against a description.
    pub pointer: Option<String>,
    /// Why it did not.
    pub message: Option<String>,
    /// What it wanted, if that can be told.
    pub expected: Option<Value>,
    /// What it found, perhaps cut short.
    pub actual: Option<Value>,
    /// If `actual` is cut, the path to all of it in the response's body, such as `.rows[0]`.
    pub actual_in_body: Option<String>,
}

/// A request as it was sent.
#[derive(Default)]
#[non_exhaustive]
pub struct Request {
    /// Such as `GET`.
    pub method: String,
    /// With its variables filled in.
    pub url: String,
    /// By name.
    pub headers: Map<String, Value>,
    /// `None` if there is none, if it is a file, or if there was no room for it.
    pub body: Option<JsonText>,
}

/// A response.
#[derive(Default)]
#[non_exhaustive]
pub struct Response {
    /// The HTTP status, or that of a gRPC call.
    pub status: u64,
    /// Such as `Not Found`.
    pub status_text: String,
    /// How long it took.
    pub time_ms: Option<u64>,
    /// The size of its body.
    pub size_bytes: Option<u64>,
    /// By name.
    pub headers: Map<String, Value>,
    /// What it holds.
    pub body: Body,
    /// Whether it came from another place than the request went to.
    pub was_redirected: bool,
    /// The number under which the run has kept its body as it arrived, if the job asked for that.
    pub kept_as: Option<u64>,
    /// Its body's bytes, where [`Response::body`] does not spell them.
    pub bytes: BodyBytes,
    /// Its messages, if it is a WebSocket that opened, a gRPC call or server-sent events. The body of the
    /// first two is made of the received ones.
    pub stream: Option<Stream>,
    /// Whether the request asked for a WebSocket, granted or not.
    pub answers_web_socket: bool,
}

/// The bytes of a body that is binary, or whose text lost something when it was decoded and parsed.
#[derive(Default)]
#[non_exhaustive]
pub enum BodyBytes {
    /// The text has them all, or there was no room for them.
    #[default]
    NotKept,
    /// As they arrived.
    Kept(Vec<u8>),
    /// The core dropped them, because they hold a secret.
    Withheld,
}

/// The body of a response.
#[derive(Default)]
#[non_exhaustive]
pub enum Body {
    /// There is none.
    #[default]
    Absent,
    /// Its value if it is JSON, and otherwise its text as a string.
    Text(JsonText),
    /// Bytes that are no text.
    Binary {
        /// Their digest, in hexadecimal.
        sha256: String,
    },
    /// There was no room for it.
    LeftOut,
}

impl Body {
    /// Its value if it is text, and otherwise null.
    pub fn value(&self) -> Value {
        match self {
            Self::Text(text) => text.parse(),
            _ => Value::Null,
        }
    }
}

/// How a request ended, as far as is known before the run does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finish {
    /// With a response of this HTTP or gRPC status.
    Status(u16),
    /// Without a response.
    Error,
    /// It was not sent.
    Skipped,
}
