//! The connection test: start a server, shake hands, list its tools, end it.
//!
//! The server is a stranger's program. Its time and output are bounded, its stderr is never shown,
//! and it gets none of this process's credentials.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::start::Start;
use super::{Registry, is_named};
use crate::ports::clock::Clock;
use crate::ports::process::{Child, Command, Event};
use crate::text::lines::clip;
use crate::{Code, Error, Result};

/// With the time to end its processes, a test stays within eight seconds.
const PATIENCE: Duration = Duration::from_millis(7_500);
const MOST_OUTPUT: usize = 4 << 20;
/// These two keep all that we send within the buffer of a pipe, so that sending never blocks.
const MOST_PAGES: usize = 16;
const LONGEST_CURSOR: usize = 512;

/// What any process needs to start. `PATHEXT` is left out, because Claude Desktop does not pass it either.
const INHERITED: [&str; 17] = [
    "PATH",
    "HOME",
    "LANG",
    "LOGNAME",
    "USER",
    "TMPDIR",
    "APPDATA",
    "COMSPEC",
    "HOMEDRIVE",
    "HOMEPATH",
    "LOCALAPPDATA",
    "PROGRAMFILES",
    "SYSTEMDRIVE",
    "SYSTEMROOT",
    "TEMP",
    "TMP",
    "USERPROFILE",
];

/// A test that passed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Probe {
    /// The name and version that the server gave.
    pub server: String,
    /// The names of its tools.
    pub tools: Vec<String>,
}

impl Registry {
    pub(super) async fn probe(&self, start: &Start) -> Result<Probe> {
        let launch = &start.hidden;
        let clock = &*self.ports.clock;
        let deadline = clock.elapsed() + PATIENCE;
        let hidden = |error: Error| error.map_texts(|text| launch.hide_values(&text));
        let command = self.command(start)?;
        let child = self.processes.spawn(command).await.map_err(|error| hidden(error.into()))?;
        let mut conversation =
            Conversation { child, clock, deadline, pending: Vec::new(), output: 0, requests: 0 };
        let outcome = conversation.hold().await;
        conversation.child.stop().await;
        let (server, tools) = outcome?;
        let shown = |text: &str| clip(&launch.hide_values(text), 128).replace(char::is_control, " ");
        Ok(Probe { server: shown(&server), tools: tools.iter().map(|tool| shown(tool)).collect() })
    }

    fn command(&self, start: &Start) -> Result<Command> {
        let Start { launch, written, .. } = start;
        let mut environment = self.environment.clone();
        environment.retain(|(name, _)| {
            INHERITED.iter().any(|wanted| is_named(name, wanted))
                && !launch.variables.iter().any(|own| is_named(name, &own.name))
        });
        environment
            .extend(launch.variables.iter().map(|own| (own.name.as_str().into(), own.value.expose().into())));
        let program = self.program(start).ok_or_else(|| {
            let message =
                format!("The test failed: the command {written:?} was not found, or is not executable.");
            Error::new(Code::CliUnavailable, message, "Install it, or give its absolute path.")
        })?;
        let arguments = launch.command.iter().skip(1).map(OsString::from).collect();
        Ok(Command { program, arguments, environment, folder: start.folder.clone(), takes_input: true })
    }

    /// The executable that an entry starts.
    pub(super) fn program(&self, Start { launch, folder, .. }: &Start) -> Option<PathBuf> {
        let own_path = launch.variables.iter().find(|own| is_named(own.name.as_ref(), "PATH"));
        let search_path = own_path.map(|own| own.value.expose().as_ref()).or(self.variable("PATH"));
        let name = launch.command.first()?;
        match folder {
            Some(folder) if name.contains(std::path::is_separator) => {
                self.processes.locate(folder.join(name).as_os_str(), search_path)
            }
            _ => self.processes.locate(name.as_ref(), search_path),
        }
    }
}

struct Conversation<'a> {
    child: Box<dyn Child>,
    clock: &'a dyn Clock,
    deadline: Duration,
    /// Output that has not been looked at.
    pending: Vec<u8>,
    /// How much it has written to either stream.
    output: usize,
    requests: u64,
}

impl Conversation<'_> {
    /// The server's name and its tools.
    async fn hold(&mut self) -> Result<(String, Vec<String>)> {
        let client = json!({"name": "brukit", "version": env!("CARGO_PKG_VERSION")});
        let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
        let greeting = self.ask("initialize", hello).await?;
        let mut params = json!({});
        if greeting["protocolVersion"].is_string() {
            self.say(json!({"method": "notifications/initialized"})).await;
        } else {
            // A server that speaks only the newest revision has no handshake.
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": "2026-07-28",
                "io.modelcontextprotocol/clientCapabilities": {},
            });
        }
        let info = ["name", "version"].map(|key| greeting["serverInfo"][key].as_str().unwrap_or_default());
        let offers_none = greeting["capabilities"].is_object() && greeting["capabilities"]["tools"].is_null();
        let mut tools = Vec::new();
        for _ in 0..MOST_PAGES {
            let page = self.ask("tools/list", params.clone()).await?;
            match page["tools"].as_array() {
                Some(listed) => {
                    tools.extend(listed.iter().filter_map(|tool| tool["name"].as_str()).map(str::to_owned))
                }
                None if offers_none => {}
                None => return Err(failed("it answered, but not with a handshake and a list of tools")),
            }
            match page["nextCursor"].as_str().filter(|cursor| cursor.len() <= LONGEST_CURSOR) {
                Some(cursor) => params["cursor"] = cursor.into(),
                None => break,
            }
        }
        Ok((info.join(" ").trim().to_owned(), tools))
    }

    /// The result of a request; null if the server refused it.
    async fn ask(&mut self, method: &str, params: Value) -> Result<Value> {
        self.requests += 1;
        self.say(json!({"id": self.requests, "method": method, "params": params})).await;
        loop {
            let complete = memchr::memrchr(b'\n', &self.pending).map_or(0, |newline| newline + 1);
            let lines: Vec<u8> = self.pending.drain(..complete).collect();
            let objects =
                lines.split(|&byte| byte == b'\n').filter(|line| line.trim_ascii_start().starts_with(b"{"));
            let mut messages = objects.filter_map(|line| serde_json::from_slice::<Value>(line).ok());
            if let Some(mut answer) =
                messages.find(|message| message["id"] == self.requests && message["method"].is_null())
            {
                return Ok(answer["result"].take());
            }
            self.listen().await?;
        }
    }

    async fn say(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        // A server that has left is reported by its exit, which says more.
        drop(self.child.send(format!("{message}\n").as_bytes()).await);
    }

    async fn listen(&mut self) -> Result<()> {
        let too_slow = || failed("it did not answer within eight seconds");
        let left = self.deadline.checked_sub(self.clock.elapsed()).ok_or_else(too_slow)?;
        match self.child.next(left).await.ok_or_else(too_slow)? {
            Event::Output(bytes) => {
                self.output += bytes.len();
                self.pending.extend(bytes);
            }
            Event::Diagnostics(bytes) => self.output += bytes.len(),
            Event::Exited { code: Some(code) } => {
                return Err(failed(&format!("it exited with code {code} before it answered")));
            }
            Event::Exited { code: None } => return Err(failed("a signal ended it before it answered")),
        }
        if self.output > MOST_OUTPUT { Err(failed("it wrote more than 4 MiB of output")) } else { Ok(()) }
    }
}

fn failed(reason: &str) -> Error {
    Error::new(
        Code::RunFailed,
        format!("The test failed: {reason}."),
        "Run the command yourself to see its messages; they are not shown here, because they may hold credentials.",
    )
}
