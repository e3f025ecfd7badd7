//! Servers from `tests/node`, and certificates for them.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use brukit_tests::{Outcome, repository};
use serde_json::Value;

use super::Shop;

/// It ends when dropped.
pub(super) struct NodeServer(Child);

impl NodeServer {
    /// Starts `script` in `folder`, and gives the JSON that it prints once it listens.
    pub(super) fn start(shop: &Shop, script: &str, folder: &Path) -> (Self, Value) {
        let mut node = shop.sandbox.program("node");
        node.arg(repository().join("tests/node").join(script)).current_dir(folder);
        let mut server = Self(node.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        let line = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        (server, serde_json::from_str(&line).unwrap())
    }
}

impl Drop for NodeServer {
    fn drop(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}

/// Makes those of a server and of a client in `keys/`, beside the collection, and gives that folder.
pub(super) fn make_certificates(shop: &Shop) -> PathBuf {
    let keys = shop.sandbox.write("keys/.keep", "").with_file_name("");
    let openssl = |words: &str| {
        Outcome::of(shop.sandbox.program("openssl").current_dir(&keys).args(words.split(' '))).success()
    };
    for name in ["server", "client"] {
        openssl(&format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name} \
             -addext subjectAltName=IP:127.0.0.1,DNS:localhost -keyout {name}.key -out {name}.pem"
        ));
    }
    openssl("pkcs12 -export -in client.pem -inkey client.key -passout pass:opens-the-pfx -out client.pfx");
    keys
}

/// The JSON that a server gives for `url`.
pub(super) fn fetch(shop: &Shop, url: &str) -> Value {
    Outcome::of(shop.sandbox.program("curl").args(["--silent", "--fail", url])).json()
}
