//! The life of the process: its async runtime, its signals and its diagnostics.

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use brukit_core::{Code, Error, Result};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Parsers recurse as deep as their limits allow. Untouched stack costs no memory.
const STACK_BYTES: usize = 8 << 20;
/// How long calls that are under way get to finish at the end.
const GRACE: Duration = Duration::from_secs(2);

static STOPPING: AtomicBool = AtomicBool::new(false);

/// Whether the process is on its way out.
pub(super) fn is_stopping() -> bool {
    STOPPING.load(Ordering::Relaxed)
}

/// Runs `work` until it ends or a signal asks the process to, and then clears up.
pub(super) fn run(
    work: impl Future<Output = Result<ExitCode>>,
    clear_up: impl FnOnce() + Send + 'static,
) -> Result<ExitCode> {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(STACK_BYTES).build();
    let runtime = runtime.map_err(|error| {
        Error::new(
            Code::IoError,
            format!("The process cannot start: {error}."),
            "Check its limits on open files.",
        )
    })?;
    let outcome = runtime.block_on(async {
        let outcome = tokio::select! {
            // The signals are looked at first, so that they are caught before any work starts.
            biased;
            Some(code) = stop_signal() => Ok(ExitCode::from(code)),
            outcome = work => outcome,
        };
        STOPPING.store(true, Ordering::Relaxed);
        drop(tokio::task::spawn_blocking(clear_up).await);
        outcome
    });
    runtime.shutdown_timeout(GRACE);
    outcome
}

/// Does `work` on a thread of its own, so that a signal is still heard.
pub(super) async fn blocking(work: impl FnOnce() -> Result<ExitCode> + Send + 'static) -> Result<ExitCode> {
    let cut_short = |_| Error::new(Code::Internal, "The call was cut short.", "Try again.");
    tokio::task::spawn_blocking(work).await.map_err(cut_short)?
}

/// The exit code that shells use for the signal that came.
#[cfg(unix)]
async fn stop_signal() -> Option<u8> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut hangup = signal(SignalKind::hangup()).ok()?;
    let mut interrupt = signal(SignalKind::interrupt()).ok()?;
    let mut terminate = signal(SignalKind::terminate()).ok()?;
    tokio::select! {
        _ = hangup.recv() => Some(129),
        _ = interrupt.recv() => Some(130),
        _ = terminate.recv() => Some(143),
    }
}

#[cfg(not(unix))]
async fn stop_signal() -> Option<u8> {
    tokio::signal::ctrl_c().await.ok().map(|()| 130)
}

/// Only brukit's own crates may log: libraries print whole messages, secrets included. For the same
/// reason a panic gives its place and not its message, which may quote the text that it failed on.
pub(super) fn start_logging(level: &str) {
    let filter = Targets::new().with_target("brukit", level.parse().unwrap_or(LevelFilter::WARN));
    let format =
        tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false).without_time();
    drop(tracing_subscriber::registry().with(format.log_internal_errors(false)).with(filter).try_init());
    if !cfg!(debug_assertions) {
        std::panic::set_hook(Box::new(|panic| {
            tracing::error!("bug at {}", panic.location().map(ToString::to_string).unwrap_or_default());
        }));
    }
}
