//! A loopback HTTP server that records what it is sent.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

/// The server. It stops when dropped.
pub struct Api {
    server: Arc<tiny_http::Server>,
    received: Arc<Mutex<Vec<Received>>>,
}

/// One request as it arrived.
#[derive(Clone, Debug, PartialEq)]
pub struct Received {
    /// Such as `GET`.
    pub method: String,
    /// The path and the query.
    pub url: String,
    /// With names in lower case.
    pub headers: Vec<(String, String)>,
    /// The body, as lossy text.
    pub body: String,
}

/// What to answer.
pub struct Response {
    /// The status code.
    pub status: u16,
    /// The headers.
    pub headers: Vec<(String, String)>,
    /// The body.
    pub body: Vec<u8>,
}

impl Api {
    /// Answers every request with 200 and [`Received::to_json`].
    pub fn echo() -> Self {
        Self::start(|request| Response::json(200, &request.to_json()))
    }

    /// Answers each request, on a thread of its own, with what `respond` gives.
    pub fn start(respond: impl Fn(&Received) -> Response + Send + Sync + 'static) -> Self {
        let server = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let api = Self { server: server.clone(), received: Arc::default() };
        let shared = Arc::new((api.received.clone(), respond));
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let shared = shared.clone();
                std::thread::spawn(move || {
                    let (log, respond) = &*shared;
                    let received = Received::read(&mut request);
                    log.lock().unwrap().push(received.clone());
                    let Response { status, headers, body } = respond(&received);
                    let mut response = tiny_http::Response::from_data(body).with_status_code(status);
                    for (name, value) in headers {
                        response.add_header(tiny_http::Header::from_bytes(name, value).unwrap());
                    }
                    drop(request.respond(response));
                });
            }
        });
        api
    }

    /// Such as `http://127.0.0.1:4711`.
    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    /// The requests since the last time that this was asked.
    pub fn take(&self) -> Vec<Received> {
        std::mem::take(&mut self.received.lock().unwrap())
    }
}

impl Drop for Api {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Received {
    fn read(request: &mut tiny_http::Request) -> Self {
        let mut body = Vec::new();
        drop(request.as_reader().read_to_end(&mut body));
        let headers =
            request.headers().iter().map(|it| (it.field.to_string().to_lowercase(), it.value.to_string()));
        Self {
            method: request.method().to_string(),
            url: request.url().to_owned(),
            headers: headers.collect(),
            body: String::from_utf8_lossy(&body).into_owned(),
        }
    }

    /// The first header of that lower-case name.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// `{method, url, headers, body}`
    pub fn to_json(&self) -> Value {
        let headers: Value = self.headers.iter().cloned().collect();
        json!({"method": self.method, "url": self.url, "headers": headers, "body": self.body})
    }

    /// The same without what each client chooses for itself: its name, its encodings and a boundary.
    pub fn essence(&self) -> Value {
        let boundary =
            self.header("content-type").and_then(|it| it.split_once("boundary=")).map(|(_, it)| it);
        let plain = |text: &str| {
            boundary.map_or(text.to_owned(), |it| {
                text.replace(&format!("--{it}"), "--").replace(&format!("={it}"), "=")
            })
        };
        let is_own = |name: &str, value: &str| match name {
            "user-agent" => value.starts_with("curl/") || value.starts_with("bruno-runtime/"),
            _ => ["accept-encoding", "connection", "content-length", "request-start-time"].contains(&name),
        };
        let headers = self.headers.iter().filter(|(name, value)| !is_own(name, value));
        let headers: Value = headers.map(|(name, value)| (name.clone(), plain(value))).collect();
        json!({"method": self.method, "url": self.url, "headers": headers, "body": plain(&self.body)})
    }
}

impl Response {
    /// A JSON response.
    pub fn json(status: u16, body: &Value) -> Self {
        let headers = vec![("Content-Type".into(), "application/json".into())];
        Self { status, headers, body: body.to_string().into_bytes() }
    }
}
