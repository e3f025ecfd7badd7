//! Starting `bru` in a private folder, and watching it until it ends.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::time::Duration;

use brukit_ports::bru::{Cli, PassedVariable};
use brukit_ports::process::{Child, Command, Event, PrivateFolder};
use brukit_ports::{Caller, Code, Error, RelPath, Result};
use serde_json::{Value, json};

use crate::BruCli;
use crate::preload::{self, JOB_VARIABLE, STAND_INS, WAIT_VARIABLE};

/// How soon a cancellation is noticed.
const TICK: Duration = Duration::from_millis(25);

/// No line that names a finished request is longer.
const LONGEST_LINE: usize = 4096;

/// One command line of `bru`.
pub(crate) struct Invocation<'a> {
    pub(crate) private: &'a dyn PrivateFolder,
    /// The working folder, below the private one.
    pub(crate) folder: &'a RelPath,
    pub(crate) arguments: &'a [String],
    pub(crate) variables: &'a [PassedVariable],
    /// What the guards need to know about a run, or null for another command.
    pub(crate) run: Value,
    /// The `Translation` of `preload/postman.cjs`, or null.
    pub(crate) translation: Value,
}

impl Invocation<'_> {
    /// Writes the `Job` of `preload/main.cjs`, and gives the path of that file.
    pub(crate) fn write(&self, bru: &BruCli) -> Result<String> {
        let withheld: BTreeMap<_, _> = usable(self.variables)
            .filter(|variable| variable.is_private)
            .map(|variable| (variable.name.to_string_lossy(), variable.value.to_string_lossy()))
            .collect();
        let top = self.private.location();
        let description = json!({
            "setup": preload::setup(bru.has_fast_scripts),
            "privateFolder": top.to_string(),
            "folder": top.join(self.folder).to_string(),
            "arguments": self.arguments,
            "standIns": if self.run.is_null() { json!(self.arguments) } else { json!(STAND_INS) },
            "environment": withheld,
            "run": self.run,
            "translation": self.translation,
        });
        let file = RelPath::default().join("job.json");
        self.private.write(&file, &mut description.to_string().as_bytes())?;
        Ok(top.join(file).to_string())
    }
}

/// How a process came to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(Option<i32>),
    TimedOut,
    Cancelled,
}

/// A process that is gone, and the start of what it printed. That is not yet redacted.
pub(crate) struct Ended {
    pub(crate) ending: Ending,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) is_cut: bool,
}

impl BruCli {
    /// A new folder for one job, which is removed when it is dropped.
    pub(crate) fn private_folder(&self) -> Result<Box<dyn PrivateFolder>> {
        let folder = self.processes.private_folder(&self.settings.temporary_folder);
        folder.map_err(|error| {
            Error::from(error)
                .with_hint("bru needs a writable temporary folder with free space. Check TMPDIR.")
        })
    }

    /// Runs `bru` in `private`, for a command that is given no secret, and gives what it printed.
    pub(crate) async fn run_command(
        &self,
        private: &dyn PrivateFolder,
        arguments: &[String],
        variables: &[PassedVariable],
        caller: &dyn Caller,
    ) -> Result<String> {
        let job = Invocation {
            private,
            folder: &RelPath::default(),
            arguments,
            variables,
            run: Value::Null,
            translation: Value::Null,
        };
        let (cli, file) = (self.find_cli()?, job.write(self)?);
        let child = match self.warm.hand_over(&cli, &file).await {
            Some(child) => child,
            None => self.launch(&cli, &job, &file, arguments).await?,
        };
        let timeout = self.settings.timeout;
        let ended = self.supervise(child, timeout, &|| caller.is_cancelled(), &mut |_| {}).await;
        match ended.ending {
            Ending::Exited(Some(0)) => Ok(ended.stdout),
            Ending::Exited(_) => {
                let printed = [ended.stderr, ended.stdout].concat();
                let start: String = printed.trim().chars().take(1500).collect();
                Err(Error::new(
                    Code::RunFailed,
                    format!("bru failed: {start}"),
                    "Check the input that it names.",
                ))
            }
            Ending::TimedOut => Err(Error::new(
                Code::RunTimeout,
                format!("bru did not finish within {} ms.", timeout.as_millis()),
                "Raise BRUNO_MCP_RUN_TIMEOUT_MS and restart the server.",
            )),
            Ending::Cancelled => Err(cancelled()),
        }
    }

    /// Starts a process for the job in `file`, with `arguments` on its command line.
    pub(crate) async fn launch(
        &self,
        cli: &Cli,
        job: &Invocation<'_>,
        file: &str,
        arguments: &[impl AsRef<OsStr>],
    ) -> Result<Box<dyn Child>> {
        let mut command = command(cli, job.variables, (JOB_VARIABLE, file));
        command.arguments.extend(arguments.iter().map(OsString::from));
        command.folder = Some(job.private.location().join(job.folder).absolute());
        Ok(self.processes.spawn(command).await?)
    }

    /// Waits until the process and all that it started are gone. `on_line` sees each line that it
    /// prints, also past the limit of what is kept.
    pub(crate) async fn supervise(
        &self,
        mut child: Box<dyn Child>,
        timeout: Duration,
        is_cancelled: &(dyn Fn() -> bool + Sync),
        on_line: &mut (dyn FnMut(&str) + Send),
    ) -> Ended {
        let clock = &self.ports.clock;
        let deadline = clock.elapsed().saturating_add(timeout);
        let limit = usize::try_from(self.settings.output_limit.most).unwrap_or(usize::MAX);
        let (mut stdout, mut stderr) = (Stream::default(), Stream::default());
        let ending = loop {
            if is_cancelled() {
                break Ending::Cancelled;
            }
            if clock.elapsed() >= deadline {
                break Ending::TimedOut;
            }
            match child.next(TICK).await {
                Some(Event::Output(bytes)) => stdout.take(&bytes, limit, on_line),
                Some(Event::Diagnostics(bytes)) => stderr.take(&bytes, limit, on_line),
                Some(Event::Exited { code }) => break Ending::Exited(code),
                None => {}
            }
        };
        child.stop().await;
        let is_cut = stdout.is_cut || stderr.is_cut;
        Ended { ending, stdout: stdout.into_text(), stderr: stderr.into_text(), is_cut }
    }
}

/// The CLI with no arguments yet, and one variable that tells the preloaded module what to do.
pub(crate) fn command(cli: &Cli, variables: &[PassedVariable], (name, value): (&str, &str)) -> Command {
    let mut environment: BTreeMap<_, _> =
        usable(variables).map(|variable| (variable.name.clone(), variable.value.clone())).collect();
    environment.insert(name.into(), value.into());
    let options = environment.entry("NODE_OPTIONS".into()).or_default();
    options.push(if options.is_empty() { "" } else { " " });
    options.push(preload::node_option());
    Command {
        program: cli.node.clone().unwrap_or_else(|| cli.path.clone()),
        arguments: cli.node.iter().map(|_| cli.path.clone().into()).collect(),
        environment: environment.into_iter().collect(),
        ..Command::default()
    }
}

/// Leaves out what would change the output that is parsed, or steer the preloaded module.
fn usable(variables: &[PassedVariable]) -> impl Iterator<Item = &PassedVariable> {
    let reserved = ["FORCE_COLOR", JOB_VARIABLE, WAIT_VARIABLE];
    variables
        .iter()
        .filter(move |variable| !reserved.iter().any(|name| variable.name.eq_ignore_ascii_case(name)))
}

pub(crate) fn cancelled() -> Error {
    Error::new(Code::Cancelled, "The run was cancelled.", "Requests that had been sent are not undone.")
}

/// One of the two outputs of a process.
#[derive(Default)]
struct Stream {
    kept: Vec<u8>,
    is_cut: bool,
    line: Vec<u8>,
}

impl Stream {
    fn take(&mut self, bytes: &[u8], limit: usize, on_line: &mut dyn FnMut(&str)) {
        let room = limit.saturating_sub(self.kept.len());
        self.kept.extend(bytes.iter().take(room));
        self.is_cut |= bytes.len() > room;
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(piece.iter().take(LONGEST_LINE.saturating_sub(self.line.len())));
            if piece.ends_with(b"\n") {
                on_line(String::from_utf8_lossy(&self.line).trim_end());
                self.line.clear();
            }
        }
    }

    /// A cut may fall inside a secret. So a cut line goes whole, and the ellipsis makes redaction
    /// look for the first lines of a longer secret before it.
    fn into_text(mut self) -> String {
        if self.is_cut {
            self.kept.truncate(memchr::memrchr(b'\n', &self.kept).map_or(0, |newline| newline + 1));
            self.kept.extend("…".bytes());
        }
        String::from_utf8_lossy(&self.kept).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_seen_past_the_limit_and_a_cut_line_is_dropped() {
        let (mut stream, mut lines) = (Stream::default(), Vec::new());
        for bytes in ["one\r\ntw", "o secret\nthree\n"] {
            stream.take(bytes.as_bytes(), 12, &mut |line| lines.push(line.to_owned()));
        }
        assert_eq!(lines, ["one", "two secret", "three"]);
        assert_eq!(stream.into_text(), "one\r\n…");
    }
}
