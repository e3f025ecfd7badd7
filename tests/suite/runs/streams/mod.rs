//! WebSockets, gRPC and server-sent events, against real `ws` and `@grpc/grpc-js` servers.

mod events;
mod grpc;
mod ordinary;
mod websocket;

use brukit_tests::repository;
use serde_json::{Value, json};

use super::Shop;
use super::node_server::{NodeServer, fetch, make_certificates};

const TRUSTED: &str = "../keys/server.pem";

/// The servers of `tests/node/stream-servers.js`. The environment has the address of each, without a scheme.
struct Servers {
    ports: Value,
    _process: NodeServer,
}

impl Servers {
    fn start(shop: &mut Shop) -> Self {
        let (process, ports) = NodeServer::start(shop, "stream-servers.js", &make_certificates(shop));
        let addresses =
            ports.as_object().unwrap().iter().map(|(name, port)| (name, format!("127.0.0.1:{port}")));
        shop.set_variables(addresses.collect());
        shop.sandbox.copy(&repository().join("tests/node/protos"), "shop/protos");
        Self { ports, _process: process }
    }

    /// The gRPC methods that were called, and the tunnels that were opened, since the last look.
    fn seen(&self, shop: &Shop) -> Value {
        fetch(shop, &format!("http://127.0.0.1:{}/seen", self.ports["ws"]))
    }
}

/// A WebSocket request with these messages.
fn socket(url: &str, messages: &[&str]) -> Value {
    let message = |(index, content)| json!({"name": format!("m{index}"), "type": "text", "content": content});
    json!({"type": "ws-request", "url": url, "body": {"ws": Value::from_iter(messages.iter().enumerate().map(message))}})
}

/// A call of one of the methods of `books.proto`, which finds it by reflection.
fn call(url: &str, method: &str, messages: &[&str]) -> Value {
    let message = |(index, content)| json!({"name": format!("m{index}"), "content": content});
    let body = json!({"grpc": Value::from_iter(messages.iter().enumerate().map(message))});
    json!({"type": "grpc-request", "url": url, "method": format!("/shop.v1.Books/{method}"), "body": body})
}

fn with(mut request: Value, more: Value) -> Value {
    request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    request
}

fn with_proto(request: Value) -> Value {
    with(request, json!({"protoPath": "protos/books.proto"}))
}

/// The results of a run by the names of their requests, each in full.
fn in_full(shop: &mut Shop, reply: &Value) -> Value {
    let results = (0..reply["summary"]["requests"].as_u64().unwrap()).map(|index| {
        let result = shop.get_run(reply, json!({ "index": index }))["result"].take();
        (result["relativePath"].as_str().unwrap().rsplit_once('.').unwrap().0.to_owned(), result)
    });
    results.collect()
}

/// The data of the messages of a result that went in `direction`.
#[track_caller]
fn data(result: &Value, direction: &str) -> Value {
    let messages =
        result["response"]["messages"].as_array().unwrap_or_else(|| panic!("no messages: {result:#}"));
    messages.iter().filter(|it| it["direction"] == direction).map(|it| it["data"].clone()).collect()
}

/// Checks a result's status, and that its reason has `words`.
#[track_caller]
fn assert_ends(result: &Value, status: &str, words: &str) {
    assert!(
        result["status"] == status && result["reason"].as_str().unwrap_or_default().contains(words),
        "{result:#}"
    );
}
