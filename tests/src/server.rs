//! A minimal MCP client that shows exactly what is on the wire.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(240);

/// A running server. Dropping it closes its input and waits for it.
pub struct Server {
    child: Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
    stderr: Option<JoinHandle<String>>,
    next_id: u64,
    /// Messages that came while another was awaited: notifications, and answers out of order.
    pub backlog: Vec<Value>,
}

/// The result of a tool call.
#[derive(Debug)]
pub struct Answer {
    /// Whether the tool failed.
    pub is_error: bool,
    /// Its first text.
    pub text: String,
    /// The whole `result` member.
    pub result: Value,
}

impl Server {
    /// Starts a server and shakes hands as the client `brukit-tests` 1.0.
    pub fn start(command: &mut Command) -> Self {
        let mut server = Self::spawn(command);
        server.initialize("2025-11-25", "brukit-tests");
        server
    }

    /// Starts a server and says nothing yet.
    pub fn spawn(command: &mut Command) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, mut stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        let (sender, lines) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let stderr = std::thread::spawn(move || {
            let mut bytes = Vec::new();
            drop(stderr.read_to_end(&mut bytes));
            String::from_utf8_lossy(&bytes).into_owned()
        });
        Self {
            stdin: child.stdin.take(),
            child,
            lines,
            stderr: Some(stderr),
            next_id: 0,
            backlog: Vec::new(),
        }
    }

    /// Shakes hands, and returns the server's side of it.
    pub fn initialize(&mut self, revision: &str, client: &str) -> Value {
        let client = json!({"name": client, "version": "1.0"});
        let params = json!({"protocolVersion": revision, "capabilities": {}, "clientInfo": client});
        let result = self.request("initialize", params)["result"].take();
        self.notify("notifications/initialized", json!({}));
        result
    }

    /// Calls a tool that must succeed, and returns its JSON result.
    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        let Answer { is_error, text, mut result } = self.call(tool, arguments);
        assert!(!is_error, "{tool} failed: {text}");
        result["structuredContent"].take()
    }

    /// Calls a tool that must succeed, and returns its text.
    #[track_caller]
    pub fn text(&mut self, tool: &str, arguments: Value) -> String {
        let answer = self.call(tool, arguments);
        assert!(!answer.is_error, "{tool} failed: {}", answer.text);
        answer.text
    }

    /// Calls a tool that must fail, and returns its text.
    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value) -> String {
        let answer = self.call(tool, arguments);
        assert!(answer.is_error, "{tool} did not fail: {}", answer.text);
        answer.text
    }

    /// Calls a tool of bruno-mcp that must fail with `code`, and returns `{code, message, hint, ...}`.
    #[track_caller]
    pub fn fails(&mut self, code: &str, tool: &str, arguments: Value) -> Value {
        let error = serde_json::from_str::<Value>(&self.refused(tool, arguments)).unwrap()["error"].take();
        assert_eq!(error["code"], code, "{tool}: {error}");
        error
    }

    /// Calls a tool.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Answer {
        let id = self.begin(tool, arguments);
        self.answer(id)
    }

    /// Sends a tool call, with a progress token, and returns its id without waiting.
    pub fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        let meta = json!({"progressToken": self.next_id + 1});
        self.send("tools/call", json!({"name": tool, "arguments": arguments, "_meta": meta}))
    }

    /// Waits for the answer to a tool call.
    #[track_caller]
    pub fn answer(&mut self, id: u64) -> Answer {
        self.try_answer(id).unwrap_or_else(|| panic!("the server left: {}", self.finish()))
    }

    /// Waits for the answer to a tool call; `None` if the server ends first.
    #[track_caller]
    pub fn try_answer(&mut self, id: u64) -> Option<Answer> {
        let mut message = self.wait_for(|message| message["id"] == id)?;
        assert!(message["error"].is_null(), "protocol error: {message}");
        let result = message["result"].take();
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        Some(Answer { is_error: result["isError"] == true, text, result })
    }

    /// The entries of `tools/list`.
    pub fn tools(&mut self) -> Vec<Value> {
        serde_json::from_value(self.request("tools/list", json!({}))["result"]["tools"].take()).unwrap()
    }

    /// Sends any request, and returns the whole response.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.wait_for(|message| message["id"] == id)
            .unwrap_or_else(|| panic!("the server left: {}", self.finish()))
    }

    /// Sends a notification.
    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_line(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Sends any bytes and a newline.
    pub fn send_line(&mut self, line: impl Into<Vec<u8>>) {
        let mut line = line.into();
        line.push(b'\n');
        // A server that has left shows in the missing answer.
        drop(self.stdin.as_mut().unwrap().write_all(&line));
    }

    /// The first message that is `wanted`; `None` if the server ends first.
    #[track_caller]
    pub fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Option<Value> {
        if let Some(index) = self.backlog.iter().position(&wanted) {
            return Some(self.backlog.remove(index));
        }
        loop {
            let line = match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => line,
                Err(RecvTimeoutError::Disconnected) => return None,
                Err(RecvTimeoutError::Timeout) => panic!("no answer in {PATIENCE:?}"),
            };
            let message: Value =
                serde_json::from_str(&line).unwrap_or_else(|_| panic!("not protocol: {line}"));
            if wanted(&message) {
                return Some(message);
            }
            self.backlog.push(message);
        }
    }

    /// The process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Kills the server without warning.
    pub fn kill(&mut self) {
        drop(self.child.kill());
        self.child.wait().unwrap();
    }

    /// Closes the server's input, waits for it to end, and returns all that it wrote to stderr.
    pub fn finish(&mut self) -> String {
        self.stdin = None;
        self.child.wait().unwrap();
        self.stderr.take().map(|reader| reader.join().unwrap()).unwrap_or_default()
    }

    fn send(&mut self, method: &str, params: Value) -> u64 {
        self.next_id += 1;
        self.send_line(
            json!({"jsonrpc": "2.0", "id": self.next_id, "method": method, "params": params}).to_string(),
        );
        self.next_id
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let stderr = self.finish();
        if std::thread::panicking() && !stderr.is_empty() {
            eprintln!("the server's stderr:\n{stderr}");
        }
    }
}
