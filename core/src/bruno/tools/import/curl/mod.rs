//! Reading curl commands. It is a function of their text alone: nothing is run, and no file is read.
//!
//! A command may hold credentials anywhere, so errors and notes name flags and lines, never values.

mod body;
mod flags;
mod request;
mod shell;
#[cfg(test)]
mod tests;

use serde_json::Value;

use self::body::Data;
pub(super) use self::body::Part;
use self::flags::Options;
use crate::{Code, Error, Result};

const MOST_COMMANDS: usize = 100;

/// What some commands would send.
#[derive(Debug, PartialEq)]
pub(crate) struct Reading {
    /// For each command, a request in the item model. Its credentials are still in it.
    pub(crate) items: Vec<Value>,
    /// What was left out or changed, in sentences.
    pub(crate) notes: Vec<String>,
}

/// The request that sends what a browser sent. A form that it did not spell out comes as `parts`.
pub(super) fn recorded(
    (method, url): (&str, &str),
    headers: Vec<String>,
    text: Option<String>,
    parts: Vec<Part>,
    notes: &mut Vec<String>,
) -> Result<Value> {
    let (method, urls, data) =
        (Some(method.to_owned()), vec![url.to_owned()], Data { text, files: Vec::new() });
    let options = Options { method, urls, headers, data, parts, is_glob_off: true, ..Options::default() };
    let model = request::item(options, notes);
    notes.retain(|note| note != request::FILE_NOTE);
    model
}

/// Reads one or more curl commands, quoted as for bash.
pub(crate) fn read(text: &str) -> Result<Reading> {
    let mut notes = Vec::new();
    let commands = shell::split(text, &mut notes)?;
    if commands.is_empty() {
        return Err(Error::invalid(
            "curl holds no command.",
            "Give the whole command, from the word curl on.",
        ));
    }
    if commands.len() > MOST_COMMANDS {
        let message =
            format!("curl holds {} commands, and one call takes {MOST_COMMANDS} at most.", commands.len());
        return Err(Error::new(Code::LimitExceeded, message, "Split them over several calls."));
    }
    let mut left_out = Vec::new();
    let items = commands.iter().map(|command| {
        flags::read(&command.words, &mut left_out)
            .and_then(|options| request::item(options, &mut notes))
            .map_err(|error| error.within(format!("The command on line {}", command.line)))
    });
    let items = items.collect::<Result<_>>()?;
    if !left_out.is_empty() {
        notes.insert(0, format!("These flags were left out: {}.", left_out.join(", ")));
    }
    Ok(Reading { items, notes })
}
