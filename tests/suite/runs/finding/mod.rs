//! Which `bru` runs, and with which Node.

#[cfg(unix)]
mod installs;
#[cfg(unix)]
mod layouts;
#[cfg(unix)]
pub(super) mod scratch;

use serde_json::json;

use super::{PAIRS, Shop, assert_mentions};

#[test]
fn a_missing_bru_or_node_says_how_to_install_it() {
    let mut shop = Shop::new(PAIRS[0]);
    shop.add("ping", json!({}));
    let empty = shop.sandbox.home();

    shop.restart(|command| {
        command.env_remove("BRUNO_CLI_PATH").env("PATH", &empty);
    });
    assert_mentions(
        &shop.fails("CLI_UNAVAILABLE", "ping", json!({})),
        &["install-bru", "npm install -g @usebruno/cli"],
    );

    shop.restart(|command| {
        command.env("BRUNO_CLI_PATH", empty.join("bru")).env("PATH", &empty);
    });
    assert_mentions(&shop.fails("CLI_UNAVAILABLE", "ping", json!({})), &["BRUNO_CLI_PATH names"]);

    shop.restart(|command| {
        command.env("PATH", &empty);
    });
    assert_mentions(&shop.fails("CLI_UNAVAILABLE", "ping", json!({})), &["Node.js"]);
}
