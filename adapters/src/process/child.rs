//! One running program and everything that it started.

use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use brukit_ports::process::{Child, Command, Event, ProcessError};
use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};

use super::lock;

const CHUNK: usize = 16 * 1024;

/// How long to wait for a killed program to go, or for pipes that one outside its group holds open.
const GRACE: Duration = Duration::from_secs(2);

pub(super) struct Running {
    program: PathBuf,
    group: Arc<Group>,
    input: Option<ChildStdin>,
    output: Option<ChildStdout>,
    diagnostics: Option<ChildStderr>,
}

/// The handle on a process group. It is polled, never awaited, so that any thread can kill it.
pub(super) struct Group(Mutex<State>);

struct State {
    leader: Box<dyn ChildWrapper>,
    exit: Option<Exit>,
}

#[derive(Clone, Copy)]
struct Exit {
    code: Option<i32>,
    at: Instant,
}

impl Running {
    pub(super) fn start(command: &Command) -> io::Result<Self> {
        let mut wrapped = CommandWrap::with_new(&command.program, |inner| {
            inner.args(&command.arguments).env_clear().envs(command.environment.iter().cloned());
            inner.stdin(if command.takes_input { Stdio::piped() } else { Stdio::null() });
            inner.stdout(Stdio::piped()).stderr(Stdio::piped());
            if let Some(folder) = &command.folder {
                inner.current_dir(folder);
            }
        });
        wrapped.wrap(KillOnDrop);
        #[cfg(unix)]
        wrapped.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        wrapped.wrap(process_wrap::tokio::JobObject);
        let mut leader = wrapped.spawn()?;
        Ok(Self {
            program: command.program.clone(),
            input: leader.stdin().take(),
            output: leader.stdout().take(),
            diagnostics: leader.stderr().take(),
            group: Arc::new(Group(Mutex::new(State { leader, exit: None }))),
        })
    }

    pub(super) fn group(&self) -> &Arc<Group> {
        &self.group
    }
}

#[async_trait]
impl Child for Running {
    async fn send(&mut self, bytes: &[u8]) -> Result<(), ProcessError> {
        let sent = match &mut self.input {
            Some(input) => async { input.write_all(bytes).await.and(input.flush().await) }.await,
            None => Err(io::ErrorKind::BrokenPipe.into()),
        };
        sent.map_err(|error| ProcessError { program: self.program.clone(), reason: error.to_string() })
    }

    async fn next(&mut self, within: Duration) -> Option<Event> {
        let started = Instant::now();
        loop {
            let drained = self.output.is_none() && self.diagnostics.is_none();
            if let Some(exit) = self.group.exit().filter(|exit| drained || exit.at.elapsed() > GRACE) {
                return Some(Event::Exited { code: exit.code });
            }
            let pause = Duration::from_millis(if drained { 2 } else { 100 });
            tokio::select! {
                biased;
                bytes = read(&mut self.diagnostics) => if let Some(bytes) = bytes {
                    return Some(Event::Diagnostics(bytes));
                },
                bytes = read(&mut self.output) => if let Some(bytes) = bytes {
                    return Some(Event::Output(bytes));
                },
                () = tokio::time::sleep(pause.min(within.saturating_sub(started.elapsed()))) => {
                    if started.elapsed() >= within {
                        return None;
                    }
                }
            }
        }
    }

    async fn stop(&mut self) {
        self.group.kill();
        let started = Instant::now();
        while self.group.exit().is_none() && started.elapsed() < GRACE {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.group.kill();
    }
}

impl Group {
    /// Kills the group and blocks until its leader is gone.
    pub(super) fn end(&self) {
        self.kill();
        let started = Instant::now();
        while self.exit().is_none() && started.elapsed() < GRACE {
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// Once the leader is reaped, its number may belong to a stranger, so nothing is sent then.
    fn kill(&self) {
        let mut state = lock(&self.0);
        if state.exit.is_none() {
            state.leader.start_kill().ok();
        }
    }

    /// How the leader ended, if it has. What it left running is killed at that moment.
    fn exit(&self) -> Option<Exit> {
        let mut state = lock(&self.0);
        if state.exit.is_none() {
            let status = state.leader.inner_mut().try_wait().transpose()?;
            state.leader.start_kill().ok();
            state.exit =
                Some(Exit { code: status.ok().and_then(|status| status.code()), at: Instant::now() });
        }
        state.exit
    }
}

/// The next bytes of a pipe. At its end this closes it and gives `None`, and after that it waits for ever.
async fn read(pipe: &mut Option<impl AsyncRead + Unpin>) -> Option<Vec<u8>> {
    let Some(open) = pipe else { return std::future::pending().await };
    let mut bytes = Vec::with_capacity(CHUNK);
    if matches!(open.read_buf(&mut bytes).await, Ok(1..)) {
        return Some(bytes);
    }
    *pipe = None;
    None
}
