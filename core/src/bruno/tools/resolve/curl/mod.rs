//! A request as a curl command for a POSIX shell.
//!
//! The command follows `bru` also where that differs from what is written. What curl cannot do is
//! left out with a warning, and what would send nothing at all is an error.

mod body;
mod headers;
mod login;
mod multipart;
mod url;
mod variables;
mod word;

use std::fmt::Display;
use std::path::Path;

use self::variables::ShellVariables;
use self::word::Word;
use super::Inherited;
use super::sent::Sent;
use crate::bruno::analysis::fidelity::certificate_files;
use crate::bruno::model::view::{ConfigView, Item, SCRIPTS, is_in_token};
use crate::text::listing::some_of;
use crate::{Error, Result};

pub(crate) use variables::ShellVariable;

/// A command, and what its user has to know.
pub(crate) struct Curl {
    pub(crate) command: String,
    pub(crate) variables: Vec<ShellVariable>,
    pub(crate) warnings: Vec<String>,
}

/// A command while it is put together.
struct Draft<'a> {
    sent: Sent<'a>,
    /// The collection's folder, where relative paths start.
    root: &'a Path,
    variables: ShellVariables<'a>,
    /// As the shell is to read them.
    arguments: Vec<String>,
    /// What is piped into curl.
    input: Option<Word>,
    warnings: Vec<String>,
}

pub(super) fn command<'a>(request: Inherited<'a>, item: Item<'a>, root: &'a Path) -> Result<Curl> {
    if !item.is_http() {
        return Err(Error::invalid(
            format!(
                "curl sends HTTP and GraphQL requests, and the type of this one is {}.",
                item.item_type()
            ),
            "There is no curl command for gRPC or WebSocket. Read it with resolve: true in place of as.",
        ));
    }
    let method = match item.request().method() {
        "" => "GET".to_owned(),
        method if method.chars().all(is_in_token) => method.to_ascii_uppercase(),
        _ => return Err(unsendable("its method is not one word")),
    };
    let sent = Sent { chain: request.chain, in_force: request.in_force, item, names_hidden: true };
    let variables = ShellVariables::new(sent.in_force);
    let mut draft = Draft { sent, root, variables, arguments: Vec::new(), input: None, warnings: Vec::new() };

    let (url, mut headers) = (sent.url(), sent.headers());
    url::add(&mut draft, &url)?;
    let has_plain_login = login::add(&mut draft, &url, &mut headers);
    let body = body::options(&mut draft, &method, &mut headers)?;
    headers::add(&mut draft, &headers, &body)?;
    draft.add_method(&method, !body.is_empty());
    for (flag, value) in body {
        draft.option(flag, value);
    }
    draft.add_settings(&method, has_plain_login);
    draft.warn_of_the_rest(request.config);

    let Draft { variables, arguments, input, mut warnings, .. } = draft;
    let pipe = input.map(|input| format!("printf %s {input} | ")).unwrap_or_default();
    let command = format!("{pipe}curl {}", arguments.join(" "));
    if command.contains('\0') {
        return Err(Error::invalid(
            "The request holds a NUL character, which no shell command can.",
            "Remove it, or keep the body in a file and send that.",
        ));
    }
    let variables = variables.finish(&mut warnings);
    warnings.extend(request.warnings);
    warnings.extend(sent.differences(&request.usage));
    Ok(Curl { command, variables, warnings })
}

/// The error for a request that `bru` fails before it sends anything.
fn unsendable(reason: impl Display) -> Error {
    Error::invalid(
        format!("There is no curl command for this request, and bru cannot send it either: {reason}."),
        "Correct it with update_request. resolve: true shows it with its variables filled in.",
    )
}

impl Draft<'_> {
    /// A text of the request, with its variables filled in or taken from the shell.
    fn filled(&mut self, template: &str) -> Word {
        self.variables.word(&self.sent.fill(template))
    }

    fn flag(&mut self, flag: &str) {
        self.arguments.push(flag.to_owned());
    }

    fn option(&mut self, flag: &str, value: impl Into<Word>) {
        self.arguments.push(format!("{flag} {}", value.into()));
    }

    /// curl keeps a method that is named through every redirect, so one that it would choose is not named.
    fn add_method(&mut self, method: &str, has_body: bool) {
        let argument = match (method, has_body) {
            ("GET", false) | ("POST", true) => return,
            ("HEAD", _) => "--head".to_owned(),
            _ => format!("-X {}", Word::text(method)),
        };
        self.arguments.insert(0, argument);
    }

    fn add_settings(&mut self, method: &str, has_plain_login: bool) {
        let item = self.sent.item;
        if item.most_redirects() > 0 {
            if matches!(method, "GET" | "HEAD" | "POST") {
                let forwards_login = has_plain_login && !item.keeps_authorization_from_redirects();
                self.flag(if forwards_login { "--location-trusted" } else { "-L" });
                self.option("--max-redirs", Word::text(item.most_redirects().to_string()));
            } else {
                self.warnings.push(format!(
                    "The command follows no redirect, because curl would repeat the {method} where bru changes to GET."
                ));
            }
        }
        if let Some(milliseconds) = item.timeout() {
            self.option("--max-time", Word::text((milliseconds / 1000.0).to_string()));
        }
    }

    /// Names what takes part in a run and is not in the command.
    fn warn_of_the_rest(&mut self, config: ConfigView<'_>) {
        let Sent { chain, in_force, .. } = self.sent;
        let scripted = chain.layers().iter().filter(|layer| layer.item().script(SCRIPTS[0]).is_some());
        let sources: Vec<String> = scripted.map(|layer| layer.source.to_owned()).collect();
        if !sources.is_empty() {
            self.warnings.push(format!(
                "curl runs no scripts, so the command lacks whatever the pre-request script of {} changes.",
                some_of(sources.into_iter(), 5)
            ));
        }
        if !certificate_files(chain, in_force).is_empty() {
            let warning =
                "The command lacks the collection's client certificate. Add it with --cert and --key.";
            self.warnings.push(warning.into());
        }
        if config.has_own_proxy() {
            self.warnings.push("The command lacks the collection's proxy. Add it with --proxy.".into());
        }
    }
}
