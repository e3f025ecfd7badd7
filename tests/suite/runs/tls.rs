//! Trust and client certificates, against a loopback HTTPS server.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use brukit_tests::{Outcome, repository};
use serde_json::{Value, json};

use super::{PAIRS, Shop, assert_mentions};

/// Answers with the name in the client's certificate, and ends when dropped.
struct Https(Child);

impl Https {
    /// Makes the certificates in `work/keys/`, and a request `secure` to the server.
    fn start(shop: &mut Shop) -> Self {
        let keys = shop.sandbox.write("keys/.keep", "").with_file_name("");
        let openssl = |words: &str| {
            Outcome::of(shop.sandbox.program("openssl").current_dir(&keys).args(words.split(' '))).success()
        };
        for name in ["server", "client"] {
            openssl(&format!(
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name} \
                 -addext subjectAltName=IP:127.0.0.1 -keyout {name}.key -out {name}.pem"
            ));
        }
        openssl(
            "pkcs12 -export -in client.pem -inkey client.key -passout pass:opens-the-pfx -out client.pfx",
        );
        let mut node = shop.sandbox.program("node");
        node.arg(repository().join("tests/node/https-server.js")).current_dir(keys);
        let mut child = node.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let port = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        shop.add("secure", json!({"url": format!("https://127.0.0.1:{port}/")}));
        Self(child)
    }
}

impl Drop for Https {
    fn drop(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}

fn client_of(reply: &Value) -> &Value {
    &reply["results"][0]["response"]["body"]["client"]
}

#[test]
fn tls_is_verified_unless_a_call_opts_out_and_certificates_are_presented() {
    for pair in PAIRS {
        let mut shop = Shop::start(pair, brukit_tests::Api::echo(), |command| {
            command.env("NODE_TLS_REJECT_UNAUTHORIZED", "0").env("BRUNO_MCP_RUN_PASS_ENV", "NODE_*");
            // TLS works under the rules that allow it.
            command.env("BRUNO_MCP_ALLOWED_HOSTS", "127.0.0.1").env("BRUNO_MCP_READ_ONLY_HOSTS", "127.0.0.1");
        });
        let _https = Https::start(&mut shop);

        let unverified = shop.run("secure", json!({}));
        assert_eq!(unverified["results"][0]["status"], "error");
        assert_mentions(&unverified["results"][0]["reason"], &["certificate"]);

        shop.set_variables(json!({"phrase": "opens-the-pfx"}));
        let pfx = json!({"domain": "127.0.0.1", "type": "pfx", "pfxFilePath": "../keys/client.pfx", "passphrase": "{{phrase}}"});
        shop.write("certs.json", json!({"enabled": true, "certs": [pfx]}).to_string());
        let trusted = shop.passes(
            "secure",
            json!({"caCertPath": "../keys/server.pem", "clientCertConfigPath": "certs.json"}),
        );
        assert_eq!(client_of(&trusted), "client");

        let pem = json!({"domain": "127.0.0.1", "type": "cert", "certFilePath": "../keys/client.pem", "keyFilePath": "../keys/client.key"});
        let revision = shop.ok("get_collection", json!({}))["revision"].take();
        let patch = json!({"config": {"clientCertificates": {"certs": [pem]}}});
        shop.ok("update_collection", json!({"expectedRevision": revision, "patch": patch}));
        assert_eq!(
            client_of(&shop.passes("secure", json!({"insecure": true, "allowInsecureTls": true}))),
            "client"
        );
    }
}
