//! A request as curl: the command, run by a real shell, against what the real `bru` sends.

mod logins;
mod replies;
mod sending;

use brukit_tests::{Api, Outcome, Received};
use serde_json::{Value, json};

use super::run_with_cli;
use crate::fixture::{Fixture, rows};

/// The secrets of the environment `dev`, with values that a shell or curl could take for something else.
const SECRETS: [(&str, &str); 4] =
    [("token", "@t0k+en/= $HOME `id` 'q'"), ("api-key", "k+y/1=="), ("PWD", "p@ss;w:rd"), ("user", "ann")];
/// The value of `SIGNING` in `.env`.
const SIGNING: &str = "from-dotenv-1";

/// Gives a collection the environment `dev`, whose `base` is `api`, and requests in this order.
fn fill(shop: &mut Fixture, api: &Api, items: &Value) {
    let variables = rows(&[("base", &api.url()), ("plain", "a b&c"), ("nested", "<{{api-key}}>")]);
    shop.environment("dev", None, &variables, &SECRETS.map(|(name, _)| name));
    shop.write(".env", format!("SIGNING={SIGNING}\n"));
    for (name, item) in items.as_object().unwrap() {
        shop.ok("create_request", json!({"name": name, "item": item}));
    }
}

fn as_curl(shop: &mut Fixture, name: &str) -> Value {
    let path = shop.file(name);
    shop.ok("get_request", json!({"relativePath": path, "as": "curl", "environment": "dev"}))
}

/// Runs `command` in another folder than the collection's, with the shell variables that `reply` names.
fn run_in_shell(shop: &Fixture, shell: &str, command: &str, reply: &Value) -> Outcome {
    let mut program = shop.sandbox.program(shell);
    for needed in reply["shellVariables"].as_array().into_iter().flatten() {
        let mut values = SECRETS.into_iter().chain([("process.env.SIGNING", SIGNING)]);
        let (_, value) = values.find(|(name, _)| needed["variable"] == *name).unwrap();
        program.env(needed["name"].as_str().unwrap(), value);
    }
    Outcome::of(program.arg(shop.sandbox.write("command.sh", command)))
}

/// What arrives from the commands for `items`.
fn sent_by_curl(shop: &mut Fixture, api: &Api, shell: &str, items: &Value) -> Vec<Received> {
    for name in items.as_object().unwrap().keys() {
        let reply = as_curl(shop, name);
        assert!(!reply.to_string().contains(SIGNING), "{reply}");
        run_in_shell(shop, shell, reply["curl"].as_str().unwrap(), &reply).success();
    }
    api.take()
}

fn sent_by_bru(shop: &Fixture, api: &Api) -> Vec<Received> {
    let secrets = SECRETS.map(|(name, value)| format!("--env-var={name}={value}"));
    let arguments: Vec<&str> = ["--env=dev"].into_iter().chain(secrets.iter().map(String::as_str)).collect();
    run_with_cli(shop, api, &arguments)
}

#[track_caller]
fn assert_same(format: &str, by_curl: &[Value], by_bru: &[Value]) {
    let differing = by_curl.iter().zip(by_bru).filter(|(curl, bru)| curl != bru);
    let differing: Vec<_> = differing.map(|(curl, bru)| format!("curl {curl}\nbru  {bru}")).collect();
    assert!(differing.is_empty(), "{format}:\n{}", differing.join("\n"));
    assert_eq!(by_curl.len(), by_bru.len(), "{format}");
}
