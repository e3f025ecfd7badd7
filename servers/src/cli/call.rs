//! `call`: one tool from a shell.

use std::io::Read;
use std::process::ExitCode;
use std::sync::Arc;

use brukit_core::{Client, Error, Result};

use super::{Terminal, print};
use crate::catalogue::{Dispatcher, Object, Product, Reply};

pub(super) fn run<P: Product>(
    dispatcher: &Arc<Dispatcher<P>>,
    tool: String,
    arguments: Option<String>,
) -> Result<ExitCode> {
    let arguments = parse(arguments)?;
    let client =
        Client { name: format!("{} call", P::NAME), version: Some(env!("CARGO_PKG_VERSION").into()) };
    let shared = dispatcher.clone();
    let work = move || {
        let outcome = shared.call(shared.find(&tool)?, arguments, Some(client), Arc::new(Terminal));
        let code = if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
        print(match outcome {
            Ok(Reply::Json(value)) => format!("{value:#}"),
            Ok(Reply::Text { text, .. }) | Err(text) => text,
        });
        Ok(code)
    };
    super::run_blocking(dispatcher, work)
}

fn parse(argument: Option<String>) -> Result<Object> {
    let invalid = |cause: String| {
        let hint = "Give one JSON object in single quotes, or - and the object on stdin.";
        Error::invalid(format!("The arguments cannot be read: {cause}."), hint)
    };
    let mut text = argument.unwrap_or_else(|| "{}".into());
    if text == "-" {
        text.clear();
        std::io::stdin().read_to_string(&mut text).map_err(|error| invalid(error.to_string()))?;
    }
    match serde_json::from_str(text.trim_start_matches('\u{feff}')) {
        Ok(serde_json::Value::Object(arguments)) => Ok(arguments),
        Ok(_) => Err(invalid("they are not an object".into())),
        Err(error) => Err(invalid(error.to_string())),
    }
}
