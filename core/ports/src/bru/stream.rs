//! The messages of a WebSocket, a gRPC call or server-sent events.

use serde::{Deserialize, Serialize};

use super::JsonText;

/// What passed over one connection, and how that ended.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Stream {
    /// Its protocol.
    pub kind: StreamKind,
    /// The first messages, in their order.
    pub messages: Vec<Message>,
    /// How many more there was no room for.
    pub left_out: usize,
    /// How many of them all came from the server.
    pub received: usize,
    /// The limit at which listening stopped, unless the stream ended first.
    pub stopped_at: Option<StreamLimit>,
    /// A WebSocket's close code.
    pub close_code: Option<u16>,
    /// The text that came with the close code or with a gRPC status.
    pub close_reason: Option<String>,
}

/// The protocol of a [`Stream`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum StreamKind {
    /// A WebSocket.
    WebSocket,
    /// A gRPC call of any of the four kinds.
    Grpc,
    /// An HTTP response of the type `text/event-stream`.
    ServerEvents,
}

/// What ends a stream that goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum StreamLimit {
    /// The time to listen.
    ListenMs,
    /// The number of received messages.
    MaxMessages,
    /// Their bytes.
    Size,
}

/// One message of a [`Stream`].
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Message {
    /// Whether it went to the server.
    pub is_sent: bool,
    /// When, counted from the start of its request.
    pub at_ms: u64,
    /// Its value if it is a JSON object or list, and otherwise its text as a string.
    #[serde(rename = "json")]
    pub data: JsonText,
    /// The type of a server-sent event.
    pub event: Option<String>,
    /// The id of a server-sent event.
    pub id: Option<String>,
    /// Set if it is no text. Its data then only says so.
    pub binary: Option<BinaryFrame>,
}

/// What stands for the bytes of a binary message.
#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BinaryFrame {
    /// How many there are.
    pub size_bytes: u64,
    /// Their digest, in hexadecimal.
    pub sha256: String,
}
