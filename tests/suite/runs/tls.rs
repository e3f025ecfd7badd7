//! Trust and client certificates, against a loopback HTTPS server.

use serde_json::{Value, json};

use super::node_server::{NodeServer, make_certificates};
use super::{PAIRS, Shop, assert_mentions};

/// Starts a server that answers with the name in the client's certificate, and adds a request `secure` to it.
fn start_https(shop: &mut Shop) -> NodeServer {
    let (server, port) = NodeServer::start(shop, "https-server.js", &make_certificates(shop));
    shop.add("secure", json!({"url": format!("https://127.0.0.1:{port}/")}));
    server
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
        let _https = start_https(&mut shop);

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
        shop.configure(json!({"clientCertificates": {"certs": [pem]}}));
        assert_eq!(
            client_of(&shop.passes("secure", json!({"insecure": true, "allowInsecureTls": true}))),
            "client"
        );
    }
}
