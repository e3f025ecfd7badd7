//! Every test of the built binaries, in one executable to keep linking short.

#![allow(clippy::unwrap_used, reason = "a failure here is a failed test")]

mod architecture;
mod batch;
mod bruto;
mod catalogue;
mod daily;
mod environments;
mod faults;
mod fixture;
mod insight;
mod items;
mod moving_in;
mod openapi;
mod protocol;
mod release;
mod reply_size;
mod runs;
mod shell;
mod structure;
#[cfg(windows)]
mod windows;
