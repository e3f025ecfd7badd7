//! Standard input and output, each on a thread of its own, so that a client that stalls cannot hold
//! up a signal or the exit.

use std::io::{self, BufRead, Read, Write};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::{mpsc, oneshot, watch};

use super::repair::{self, LONGEST_LINE};

/// How much is kept of the end of a line that is too long, to find its id there.
const TAIL: usize = 256;

pub(super) fn connect() -> io::Result<(Input, Output, Flusher)> {
    let (to_server, lines) = mpsc::channel(16);
    let (sender, outgoing) = std::sync::mpsc::channel();
    let unread_bytes = watch::Sender::new(0);
    let to_client = ToClient { sender, unread_bytes: unread_bytes.clone() };
    let refusals = to_client.clone();
    let input = Input { lines, current: io::Cursor::default(), has_ended: Arc::default() };
    let has_ended = input.has_ended();
    std::thread::Builder::new().name("stdin".into()).spawn(move || {
        read_lines(&to_server, &refusals);
        has_ended.store(true, Ordering::Relaxed);
    })?;
    std::thread::Builder::new().name("stdout".into()).spawn(move || write_lines(&outgoing, &unread_bytes))?;
    Ok((input, Output { to_client: to_client.clone(), line: Vec::new() }, Flusher(to_client)))
}

enum Outgoing {
    Line(Vec<u8>),
    /// Asks to be told once everything before it is written.
    Mark(oneshot::Sender<()>),
}

#[derive(Clone)]
struct ToClient {
    sender: std::sync::mpsc::Sender<Outgoing>,
    /// The bytes of the lines that are not written yet.
    unread_bytes: watch::Sender<usize>,
}

impl ToClient {
    fn send(&self, line: Vec<u8>) -> io::Result<()> {
        self.unread_bytes.send_modify(|bytes| *bytes += line.len());
        self.sender.send(Outgoing::Line(line)).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}

fn read_lines(to_server: &mpsc::Sender<Vec<u8>>, to_client: &ToClient) {
    let mut stdin = io::stdin().lock();
    while let Ok(Some(line)) = next_line(&mut stdin) {
        let is_delivered = match line.trim_ascii() {
            [] => true,
            _ => match repair::screen(line) {
                Ok(line) => to_server.blocking_send(line).is_ok(),
                Err(answer) => to_client.send(format!("{answer}\n").into_bytes()).is_ok(),
            },
        };
        if !is_delivered {
            return;
        }
    }
}

/// A line with its newline. Of one that is too long, only the start and the end are kept.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let mut budget = LONGEST_LINE;
    while input.take(budget as u64).read_until(b'\n', &mut line)? > 0 && !line.ends_with(b"\n") {
        if line.len() > LONGEST_LINE + TAIL {
            line.drain(LONGEST_LINE..line.len() - TAIL);
        }
        budget = 1 << 16;
    }
    if !line.is_empty() && !line.ends_with(b"\n") {
        line.push(b'\n');
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
}

fn write_lines(outgoing: &std::sync::mpsc::Receiver<Outgoing>, unread_bytes: &watch::Sender<usize>) {
    for message in outgoing {
        match message {
            Outgoing::Line(line) => {
                let mut stdout = io::stdout().lock();
                if stdout.write_all(&line).and_then(|()| stdout.flush()).is_err() {
                    return;
                }
                unread_bytes.send_modify(|bytes| *bytes -= line.len());
            }
            Outgoing::Mark(reached) => drop(reached.send(())),
        }
    }
}

/// The lines that passed the screening.
pub(super) struct Input {
    lines: mpsc::Receiver<Vec<u8>>,
    current: io::Cursor<Vec<u8>>,
    has_ended: Arc<AtomicBool>,
}

impl Input {
    /// Becomes true when standard input ends, even if some lines are not handled yet.
    pub(super) fn has_ended(&self) -> Arc<AtomicBool> {
        self.has_ended.clone()
    }
}

impl AsyncRead for Input {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.current.fill_buf()?.is_empty() {
            self.current = io::Cursor::new(ready!(self.lines.poll_recv(context)).unwrap_or_default());
        }
        Pin::new(&mut self.current).poll_read(context, buffer)
    }
}

/// Hands over whole lines only, so that they never mix with the answers of the screening.
pub(super) struct Output {
    to_client: ToClient,
    line: Vec<u8>,
}

impl Output {
    /// Follows how much the client has yet to read.
    pub(super) fn unread_bytes(&self) -> watch::Receiver<usize> {
        self.to_client.unread_bytes.subscribe()
    }
}

impl AsyncWrite for Output {
    fn poll_write(mut self: Pin<&mut Self>, _: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.line.extend_from_slice(bytes);
        if self.line.ends_with(b"\n") {
            let line = std::mem::take(&mut self.line);
            self.to_client.send(line)?;
        }
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

pub(super) struct Flusher(ToClient);

impl Flusher {
    /// Waits, within reason, until the last answer is written.
    pub(super) async fn finish(self) {
        let (mark, reached) = oneshot::channel();
        if self.0.sender.send(Outgoing::Mark(mark)).is_ok() {
            drop(tokio::time::timeout(Duration::from_secs(5), reached).await);
        }
    }
}
