//! The messages of a stream as a reply shows them.

use serde::Serialize;
use serde_json::{Value, json};

use super::pieces::{TEXT, bounded, clipped};
use crate::bruno::tools::paging::fitting;
use crate::ports::bru::{BinaryFrame, Message, Response, Stream, StreamKind, StreamLimit};

/// About the bytes that a message takes beside its data.
const AROUND_DATA: usize = 50;

/// What a response has besides its other members if it is a stream.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Transcript {
    messages: Vec<ShownMessage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    more_messages: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    messages_hint: Option<String>,
    received: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped_at: Option<StreamLimit>,
    #[serde(flatten)]
    end: Option<End>,
}

/// How the server ended it.
#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum End {
    WebSocket {
        close_code: u16,
        #[serde(skip_serializing_if = "Option::is_none")]
        close_reason: Option<String>,
    },
    Grpc {
        grpc_status: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        grpc_message: Option<String>,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownMessage {
    direction: &'static str,
    at_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    event: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    data: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    binary: Option<BinaryFrame>,
}

impl Transcript {
    /// That of the result `index`, with as many messages as fit into `room` bytes.
    pub(super) fn new(index: usize, response: &Response, room: usize) -> Option<Self> {
        let stream = response.stream.as_ref()?;
        // One long message must not hide all the others.
        let share = room / stream.messages.len().clamp(1, 3);
        let messages =
            fitting(room, stream.messages.iter().map(|it| ShownMessage::new(it, share - AROUND_DATA)));
        let is_whole = messages.len() == stream.messages.len()
            && messages.iter().zip(&stream.messages).all(|(shown, all)| shown.data == all.data.parse());
        let messages_hint = if stream.left_out > 0 {
            Some(left_out(stream))
        } else if is_whole {
            None
        } else {
            Some(format!("get_run with index {index} and messages: true has them all."))
        };
        let said = stream.close_reason.as_deref().map(|text| clipped(text, TEXT.max(room / 3)));
        let end = match (stream.kind, stream.close_code) {
            // The server gave no status, since the call was still going on.
            (StreamKind::Grpc, _) if stream.stopped_at.is_some() && response.status == 0 => None,
            (StreamKind::Grpc, _) => Some(End::Grpc { grpc_status: response.status, grpc_message: said }),
            (_, Some(close_code)) => Some(End::WebSocket { close_code, close_reason: said }),
            (_, None) => None,
        };
        let more = stream.messages.len() - messages.len() + stream.left_out;
        Some(Self {
            messages,
            more_messages: if more > 0 { Some(more) } else { None },
            messages_hint,
            received: stream.received,
            stopped_at: stream.stopped_at,
            end,
        })
    }
}

impl ShownMessage {
    fn new(message: &Message, room: usize) -> Self {
        Self {
            direction: if message.is_sent { "sent" } else { "received" },
            at_ms: message.at_ms,
            event: message.event.as_deref().map(|text| clipped(text, room)),
            id: message.id.as_deref().map(|text| clipped(text, room)),
            data: bounded(&message.data.parse(), room),
            binary: message.binary.clone(),
        }
    }
}

/// Each message uncut, as one line of JSON.
pub(super) fn lines(stream: &Stream) -> Vec<String> {
    let shown = stream.messages.iter().map(|message| ShownMessage::new(message, usize::MAX));
    let mut lines: Vec<String> = shown.map(|message| json!(message).to_string()).collect();
    if stream.left_out > 0 {
        lines.push(left_out(stream));
    }
    lines
}

/// Whether the body only repeats the received messages, for checks and comparisons.
pub(super) fn is_made_of_messages(response: &Response) -> bool {
    response.stream.as_ref().is_some_and(|stream| stream.kind != StreamKind::ServerEvents)
}

/// Whether its request was a WebSocket or gRPC one.
pub(super) fn answers_stream_request(response: &Response) -> bool {
    response.answers_web_socket || is_made_of_messages(response)
}

fn left_out(stream: &Stream) -> String {
    format!(
        "The last {} messages were past BRUNO_MCP_RUN_REPORT_LIMIT_BYTES, and were not kept. Run the request by \
         itself, or with a lower maxMessages.",
        stream.left_out
    )
}
