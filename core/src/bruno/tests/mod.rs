//! Tests that cross the floors, on ports that need no disk and no process. Their paths are Unix paths.

#[cfg(unix)]
mod bindings;
#[cfg(unix)]
mod case;
#[cfg(unix)]
mod logins;
#[cfg(unix)]
mod memory;
mod patching;
#[cfg(unix)]
mod plans;
#[cfg(unix)]
mod scripted;
#[cfg(unix)]
mod verdicts;
#[cfg(unix)]
mod world;
