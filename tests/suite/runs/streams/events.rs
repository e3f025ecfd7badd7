//! Server-sent events.

use serde_json::json;

use super::{Servers, TRUSTED, assert_ends, data, in_full};
use crate::runs::{PAIRS, Shop, assert_mentions, rows};

#[test]
fn events_come_as_messages_and_an_endless_stream_is_ended() {
    for pair in PAIRS {
        let mut shop = Shop::new(pair);
        let _servers = Servers::start(&mut shop);
        let checks = rows(&[("res.status", "eq 200"), ("res.body", "contains data:")]);
        for (name, url) in [
            ("finite", "http://{{ws}}/finite"),
            ("endless", "http://{{ws}}/endless"),
            ("secure", "https://{{wss}}/endless"),
            ("zipped", "http://{{ws}}/zipped"),
            ("three", "http://{{ws}}/three"),
            ("drop", "http://{{ws}}/drop"),
        ] {
            shop.add(name, json!({"url": url, "assertions": checks}));
        }
        shop.add("silent", json!({"url": "http://{{ws}}/silent", "settings": {"timeout": 1000}}));
        shop.add("after", json!({}));

        let reply = shop.run(".", json!({"listenMs": 1500, "maxMessages": 3, "caCertPath": TRUSTED}));

        let results = in_full(&mut shop, &reply);
        assert_eq!(
            (&reply["summary"]["passed"], &reply["summary"]["checksFailed"]),
            (&json!(7), &json!(0)),
            "{results:#}"
        );
        let finite = &results["finite"]["response"];
        assert_eq!(
            json!([finite["messages"][0]["event"], finite["messages"][0]["id"], finite["stoppedAt"]]),
            json!(["book", "7", null])
        );
        let long = json!({"id": "9007199254740993", "price": 1.5, "text": "12345678901234567890"});
        assert_eq!(data(&results["finite"], "received"), json!(["one\ntwo", long]));
        assert!(finite["body"].as_str().unwrap().ends_with("data: unfinished"), "{finite:#}");
        for name in ["endless", "secure"] {
            let response = &results[name]["response"];
            assert_eq!(
                json!([response["received"], response["stoppedAt"], response["messages"][2]["data"]["n"]]),
                json!([3, "maxMessages", 2])
            );
        }
        let zipped = &results["zipped"]["response"];
        assert_eq!(
            (&zipped["body"], &zipped["stoppedAt"]),
            (&json!("data: a\n\ndata: b\n\n"), &json!("listenMs"))
        );
        assert_ends(&results["drop"], "error", "lost");
        assert_eq!(data(&results["drop"], "received"), json!(["last"]));
        assert!(results["after"]["response"].get("messages").is_none());

        // With no limit, or one past the run's own, it ends in time for a verdict.
        let reply =
            shop.passes("endless", json!({"timeoutMs": 15_000, "listenMs": shop.pick(None, Some(60_000))}));
        assert_mentions(&reply["warnings"], &["about to time out"]);
    }
}
