//! Resolving, searching, checking and renaming.

mod check;
mod fixture;
mod prompts;
mod rename;
mod resolve;
mod search;
