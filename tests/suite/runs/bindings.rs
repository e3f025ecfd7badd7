//! A secret that is bound to hosts, in runs.

use brukit_tests::{Api, Keyring};
use serde_json::json;

use super::secrets::with_keyring;
use super::{Forbidden, PAIRS, assert_mentions, host_of, rows};

const KEY: &str = "bound-value-1";

#[test]
fn a_bound_secret_confines_the_run_that_uses_it_and_is_absent_from_others() {
    for pair in PAIRS {
        let (keyring, other, forbidden) = (Keyring::start(), Api::echo(), Forbidden::new());
        let mut shop = with_keyring(pair, &keyring);
        let home = host_of(&shop.api);
        shop.set_secret("key", KEY, json!({"hosts": [home, host_of(&other)]}));
        shop.set_secret("key", KEY, json!({"hosts": [home]}));
        shop.set_secret("second", "bound-value-2", json!({"hosts": [host_of(&other)]}));
        shop.set_secret("free", "free-value-3", json!({}));
        shop.set_secret("outer", "{{key}}", json!({}));
        shop.set_variables(json!({"indirect": "{{outer}}"}));
        let copies = "bru.setEnvVar('copy', btoa(req.getHeader('X-Desk')))";
        shop.add(
            "a/home",
            json!({"headers": rows(&[("X-Desk", "{{indirect}}")]), "script": {"res": copies}}),
        );
        shop.add("a/away", json!({"url": format!("http://{}/", forbidden.host())}));

        let confined = shop.run("a/", json!({}));

        assert_eq!(shop.api.take()[0].header("x-desk"), Some(KEY));
        assert_mentions(
            &shop.result(&confined, "a/away")["reason"],
            &["HOST_NOT_ALLOWED", "\\\"key\\\"", &home],
        );
        let curl = format!("curl {} -H 'X-Desk: {{{{key}}}}'", forbidden.host());
        let unsaved = shop.ok("run_request", json!({"curl": curl, "environment": "dev"}));
        assert_mentions(&unsaved["results"][0]["reason"], &["HOST_NOT_ALLOWED", &home]);
        let developer = json!({"sandbox": "developer", "allowDeveloperSandbox": true});
        shop.fails("OPT_IN_REQUIRED", "a/home", developer);

        let computes = "req.setBody(JSON.stringify([['k', 'ey'], ['co', 'py'], ['fr', 'ee']].map((parts) => \
                        bru.getEnvVar(parts.join('')) ?? bru.interpolate('{' + '{' + parts.join('') + '}}').length)) + \
                        JSON.stringify(bru.getAllEnvVars?.() ?? {}).includes('bound-value'))";
        shop.add(
            "computes",
            json!({"method": "POST", "url": other.url(), "body": {"text": "x"}, "script": {"req": computes}}),
        );
        let reply = shop.passes("computes", json!({}));
        assert_eq!(other.take()[0].body, r#"[7,8,"free-value-3"]false"#);
        assert_mentions(&reply["warnings"], &["not given", "key", "copy"]);

        // What the confined run stored is as bound as the secret, and two bindings leave what both allow.
        shop.add("b/copy", json!({"url": format!("http://{}/{{{{copy}}}}", forbidden.host())}));
        assert_mentions(&shop.run("b/", json!({}))["results"][0]["reason"], &["HOST_NOT_ALLOWED", &home]);
        shop.add("c/home", json!({"url": "{{base}}/{{key}}"}));
        shop.add("c/other", json!({"url": format!("{}/{{{{second}}}}", other.url())}));
        assert_eq!(shop.run("c/", json!({"dryRun": true}))["counts"]["stopped"], 2);
        assert_eq!(shop.run("c/", json!({}))["summary"]["errors"], 2);
        assert!(shop.urls().is_empty() && other.take().is_empty());
        forbidden.assert_untouched();
    }
}
