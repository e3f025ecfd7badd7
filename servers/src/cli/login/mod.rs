//! `bruno-mcp login` and `logout`: the part of OAuth 2's authorization-code grant that needs the user.

mod callback;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use brukit_config::Config;
use brukit_core::bruno::Bruno;
use brukit_core::{Code, Error, Result};
use clap::{Args, value_parser};
use serde_json::{Value, json};
use tokio::runtime::Handle;

use self::callback::Listener;
use super::bruno::{connect, connect_for_runs, observed, settings, terminal_call, typed};
use super::sending::Sending;
use super::{absolute, count, elements, print, printable, runtime};

#[derive(Args)]
pub(super) struct Target {
    /// A request, a folder or a collection [default: the working folder]
    #[arg(value_name = "PATH")]
    path: Option<PathBuf>,
    #[command(flatten)]
    sending: Sending,
    /// Print the result as JSON
    #[arg(long)]
    pub(super) json: bool,
}

#[derive(Args)]
pub(super) struct Login {
    #[command(flatten)]
    pub(super) target: Target,
    /// Have the browser come back to this loopback address, in place of the collection's callbackUrl
    #[arg(long, value_name = "URL")]
    callback_url: Option<String>,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
    /// Wait this long for the browser
    #[arg(long, value_name = "MS", default_value_t = 300_000, value_parser = value_parser!(u32).range(1..))]
    timeout_ms: u32,
}

pub(super) fn login(arguments: Login, config: &Config, roots: &[String]) -> Result<ExitCode> {
    let (bruno, given) = arguments.target.open(config, roots)?;
    let bruno = Arc::new(bruno);
    let user = Arc::clone(&bruno);
    let work = move || {
        let outcome = ask_the_user(&user, &arguments, &given);
        let login = observed(&user, &terminal_call("login", &given), outcome)?;
        let then = if login["canRefresh"] == true {
            "Runs use the tokens, and refresh them."
        } else {
            "The server gave no refresh token, so log in again when the token expires."
        };
        print(if arguments.target.json { format!("{login:#}") } else { format!("Logged in. {then}") });
        Ok(ExitCode::SUCCESS)
    };
    runtime::run(runtime::blocking(work), move || bruno.shutdown())
}

pub(super) fn logout(target: &Target, config: &Config, roots: &[String]) -> Result<ExitCode> {
    let (bruno, given) = match target.open(config, roots) {
        // The logins of a collection that was moved or deleted are still under its old folder.
        Err(error) if error.code() == Code::NotFound && !target.path().exists() => {
            (connect(settings(config)), json!({ "collectionRoot": target.path().to_string_lossy() }))
        }
        opened => opened?,
    };
    let reply = observed(&bruno, &terminal_call("logout", &given), bruno.logout(typed(&given)?))?;
    let removed = elements(&reply["removed"]);
    let lines = removed.iter().map(|login| format!("{} at {}", login["clientId"], login["tokenUrl"]));
    print(match target.json {
        true => format!("{reply:#}"),
        false => printable(lines.chain([format!("Removed {}.", count(removed.len(), "login"))])),
    });
    Ok(ExitCode::SUCCESS)
}

fn ask_the_user(bruno: &Bruno, arguments: &Login, given: &Value) -> Result<Value> {
    let pending = bruno.begin_login(typed(given)?)?;
    let listener = Listener::bind(arguments.callback_url.as_deref().unwrap_or(pending.callback_url()))?;
    let (callback, address) = (listener.url().to_owned(), pending.authorization_url(listener.url()));

    // An agent may have edited the token URL, so the user sees it before anything goes there.
    let lines = [
        format!("The tokens will be fetched from {}", pending.token_url()),
        "Log in at this address:".into(),
        address.clone(),
    ];
    let invitation = printable(lines.into_iter());
    match arguments.target.json {
        true => drop(writeln!(std::io::stderr(), "{invitation}")),
        false => print(invitation),
    }
    if !arguments.no_browser && has_browser() {
        // It may not return until the browser ends. If it fails, the address is on the screen.
        std::thread::spawn(move || opener::open_browser(address).ok());
    }

    let visit = listener.wait(Duration::from_millis(arguments.timeout_ms.into()))?;
    let outcome = Handle::current().block_on(bruno.finish_login(pending, &callback, visit.query()));
    visit.answer(outcome.as_ref().map(drop).map_err(Error::message));
    outcome
}

/// Without a display, Linux would start a text browser on top of this command.
fn has_browser() -> bool {
    let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || ["BROWSER", "DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"].iter().any(is_set)
}

impl Target {
    fn path(&self) -> PathBuf {
        absolute(&self.path.clone().unwrap_or_default())
    }

    /// The use cases for its collection, and their input.
    fn open(&self, config: &Config, roots: &[String]) -> Result<(Bruno, Value)> {
        let mut settings = settings(config);
        let (root, part) = connect(settings.clone()).collection_around(&self.path())?;
        self.sending.confine(&mut settings, &root, roots, &[]);
        let part = if part.is_root() { None } else { Some(part.as_str()) };
        let given =
            self.sending.options(json!({"collectionRoot": root.to_string_lossy(), "relativePath": part}))?;
        Ok((connect_for_runs(settings, config)?, given))
    }
}
