//! The commands that people run.

mod basics;
mod doctor;
mod install;
#[cfg(unix)]
mod packaging;
#[cfg(unix)]
mod probe;
mod servers;
