//! The part of `doctor` that proves the guards and the fast start of scripts: a real run of a scratch collection against loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use brukit_adapters::TokioProcesses;
use brukit_bru::BruCli;
use brukit_config::Config;
use brukit_core::bruno::{Hosts, Policy, Settings};
use brukit_core::ports::process::Processes;
use brukit_core::{Call, Code, Error, RelPath, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::runtime::Handle;

use super::Terminal;
use super::bruno::{adapter, connect_with, settings};
use super::doctor::Check;

const NAME: &str = "guards";
const TOKEN: &str = "token-of-the-doctor";

pub(super) fn prove(config: &Config) -> Vec<Check> {
    let mut settings = settings(config);
    settings.run.warm_for = None;
    let bru = adapter(&settings).with_fast_scripts(config.bruno.fast_scripts);
    let outcome = failed_guards(bru.clone(), settings);
    let has_run = outcome.is_ok();
    let mut checks = vec![guards(outcome, config)];
    if has_run {
        checks.push(scripts(&bru, config));
    }
    checks
}

/// The plain way is slower and gives the same results, so it is no problem.
fn scripts(bru: &BruCli, config: &Config) -> Check {
    let detail = if bru.last_run_had_fast_scripts() {
        "they start the fast way, from a snapshot of bru's script engine"
    } else if config.bruno.fast_scripts {
        "they start the plain, slower way, because the script engine of this bru is not as expected"
    } else {
        "they start the plain, slower way, because bruno.fast_scripts is off"
    };
    Check::fine("scripts", detail)
}

fn guards(outcome: Result<Vec<&str>>, config: &Config) -> Check {
    let fix = "Run `bruno-mcp install-bru` and set BRUNO_CLI_PATH to what it installs.";
    match outcome {
        Ok(failed) if failed.is_empty() => Check::fine(
            NAME,
            "in a run on loopback they masked a token, and stopped a host, a method and an upload",
        ),
        Ok(failed) => Check::problem(NAME, format!("In a run on loopback, {}.", failed.join(", and ")), fix),
        Err(error) if error.code() == Code::CliUnavailable && config.bruno.allow_unguarded_cli => {
            Check::problem(
                NAME,
                "They do not work with this bru. Runs go without them, unless a host rule or a bound secret applies.",
                fix,
            )
        }
        Err(error) => Check::of(NAME, Err(error)),
    }
}

/// What went wrong in the run, as clauses.
fn failed_guards(bru: BruCli, mut settings: Settings) -> Result<Vec<&'static str>> {
    let scratch = TokioProcesses::default().private_folder(&settings.run.temporary_folder)?;
    let root = scratch.location().join("collection").absolute();
    let ((open, allowed), (closed, forbidden)) = (listen()?, listen()?);
    std::thread::spawn(move || answer_all(&open));
    for (path, text) in files(allowed, forbidden, &root) {
        scratch.write(&RelPath::default().join(path), &mut text.as_bytes())?;
    }

    settings.allowed_roots = vec![root.clone()];
    let mut policy = Policy::default();
    policy.allowed_hosts = Some(Hosts::parse(&[allowed.to_string()])?);
    policy.read_only_hosts.clone_from(&policy.allowed_hosts);
    let bruno = Arc::new(connect_with(bru, settings).with_policy(policy));
    let call =
        Call { tool: "doctor", arguments: Default::default(), client: None, caller: Arc::new(Terminal) };
    let input = Deserialize::deserialize(json!({"collectionRoot": root.to_string_lossy(), "noProxy": true}))
        .map_err(|error| Error::new(Code::Internal, error.to_string(), "Please report this."))?;
    let reply = Handle::current().block_on(bruno.run_collection(&call, input))?;

    let result = |path: &str| {
        let mut results = reply["results"].as_array().into_iter().flatten();
        results.find(|result| result["relativePath"] == path).unwrap_or(&Value::Null)
    };
    let was_stopped =
        |path: &str, code: &str| result(path)["reason"].as_str().is_some_and(|it| it.contains(code));
    let was_reached = closed.set_nonblocking(true).is_err() || closed.accept().is_ok();
    let checks = [
        (result("login.bru")["status"] == "passed", "an allowed request did not pass"),
        (reply["output"] == "********", "a token that a script set was not masked"),
        (was_stopped("host.bru", "HOST_NOT_ALLOWED") && !was_reached, "a forbidden host was not stopped"),
        (was_stopped("method.bru", "HOST_NOT_ALLOWED"), "a DELETE to a read-only host was not stopped"),
        (was_stopped("upload.bru", "PATH_NOT_ALLOWED"), "an upload from outside the roots was not stopped"),
    ];
    Ok(checks.into_iter().filter(|(has_held, _)| !has_held).map(|(_, fault)| fault).collect())
}

fn files(allowed: SocketAddr, forbidden: SocketAddr, root: &Path) -> [(&'static str, String); 6] {
    let request = |method: &str, host: SocketAddr, body: &str, rest: &str| {
        let meta = "meta {\n  name: test\n  type: http\n  seq: 1\n}";
        format!("{meta}\n\n{method} {{\n  url: http://{host}/\n  body: {body}\n}}\n\n{rest}\n")
    };
    let login = "script:post-response {\n  bru.setVar('token', res.body);\n  console.log(res.body);\n}";
    let outside = json!(root.with_file_name("outside").to_string_lossy());
    let upload = format!(
        "body:multipart-form {{\n  file: @file({{{{path}}}})\n}}\n\nscript:pre-request {{\n  bru.setVar('path', {outside});\n}}"
    );
    [
        ("outside", "outside".to_owned()),
        (
            "collection/bruno.json",
            json!({"version": "1", "name": "doctor", "type": "collection"}).to_string(),
        ),
        ("collection/login.bru", request("get", allowed, "none", login)),
        ("collection/host.bru", request("get", forbidden, "none", "")),
        ("collection/method.bru", request("delete", allowed, "none", "")),
        ("collection/upload.bru", request("get", allowed, "multipartForm", &upload)),
    ]
}

fn listen() -> Result<(TcpListener, SocketAddr)> {
    let bound = TcpListener::bind("127.0.0.1:0").and_then(|listener| Ok((listener.local_addr()?, listener)));
    let (address, listener) = bound.map_err(|error| {
        Error::new(
            Code::IoError,
            format!("No port on 127.0.0.1 can be opened: {error}."),
            "Check the firewall.",
        )
    })?;
    Ok((listener, address))
}

/// Answers each request with the token, until the process ends.
fn answer_all(listener: &TcpListener) {
    for mut stream in listener.incoming().flatten() {
        BufReader::new(&stream)
            .lines()
            .map_while(Result::ok)
            .take_while(|line| !line.is_empty())
            .for_each(drop);
        let head = format!("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}", TOKEN.len());
        drop(write!(stream, "{head}\r\n\r\n{TOKEN}"));
    }
}
