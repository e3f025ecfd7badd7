//! Large conversions and imports, against a tenth of their input. Nothing that is imported is run.

use brukit_tests::{FORMATS, Sandbox, peak_memory};
use serde_json::{Value, json};

use crate::measure::Target::Within;
use crate::measure::{flush_disk, median, row, time};
use crate::{REQUESTS, UNUSED_URL, fixtures};

const HAR_MEGABYTES: usize = 50;

pub(crate) fn measure(_: &Sandbox) {
    for (format, other) in FORMATS.into_iter().zip(FORMATS.into_iter().rev()) {
        compare(
            &format!("Convert {REQUESTS} requests to `.{other}`"),
            "convert_collection",
            REQUESTS,
            |sandbox, count| {
                let root = fixtures::collection(sandbox, format, count, UNUSED_URL);
                let revision =
                    sandbox.bruno().ok("get_collection", json!({"collectionRoot": root}))["revision"].take();
                json!({"collectionRoot": root, "format": other, "confirm": true, "expectedRevision": revision})
            },
        );
    }
    for format in FORMATS {
        compare(
            &format!("Import a HAR of {HAR_MEGABYTES} MB into `.{format}`"),
            "import_requests",
            HAR_MEGABYTES,
            |sandbox, size| json!({"collectionRoot": sandbox.collection("shop", format), "path": sandbox.write("shop.har", recording(size))}),
        );
    }
    compare(
        &format!("Import {REQUESTS} Postman requests into `.yml`"),
        "import_requests",
        REQUESTS,
        |sandbox, count| json!({"collectionRoot": sandbox.collection("shop", "yml"), "path": sandbox.write("shop.json", postman(count))}),
    );
}

/// Prints the time and the peak memory of a call in a new server, for an input of `size` and of a tenth of it.
fn compare(work: &str, tool: &str, size: usize, prepare: impl Fn(&Sandbox, usize) -> Value) {
    let [small, large] = [size / 10, size].map(|size| {
        let mut memory: f64 = 0.0;
        let milliseconds = median(3, |_| {
            let sandbox = Sandbox::new();
            let (arguments, mut server) = (prepare(&sandbox, size), sandbox.bruno());
            flush_disk(&sandbox);
            let elapsed = time(|| server.ok(tool, arguments));
            memory = memory.max(peak_memory(&server));
            elapsed
        });
        (milliseconds, memory)
    });
    row(work, "ms", large.0, small.0, Within(15.0));
    row("Its memory", "MB", large.1, small.1, Within(15.0));
}

/// Entries of 10 KB, of which two in five are calls of an API with a cookie, a token and a body.
fn recording(megabytes: usize) -> String {
    let entry = |number: usize| {
        let headers = [
            ("user-agent", "A"),
            ("cookie", "sid=made-up-0123456789"),
            ("authorization", "Bearer made-up-9876543210"),
        ];
        let headers = headers.map(|(name, value)| json!({"name": name, "value": value}));
        let mut request =
            json!({"method": "GET", "url": format!("{UNUSED_URL}/static/{number}.js"), "headers": headers});
        if number % 5 < 2 {
            (request["method"], request["url"]) =
                ("POST".into(), format!("{UNUSED_URL}/api/orders?page={number}").into());
            request["postData"] =
                json!({"mimeType": "application/json", "text": json!({"order": number}).to_string()});
        }
        json!({"request": request, "response": {"headers": headers, "content": {"text": "var a = \"b\";\n".repeat(594)}}})
    };
    json!({"log": {"entries": Vec::from_iter((0..megabytes * 100).map(entry))}}).to_string()
}

/// Folders of 50 requests, each with a script of its own.
fn postman(count: usize) -> String {
    let request = |number: usize| {
        let test = format!("pm.test('order {number}', () => pm.response.to.have.status(200));");
        json!({
            "name": format!("Order {number}"),
            "request": {"method": "GET", "url": format!("{UNUSED_URL}/orders/{number}")},
            "event": [{"listen": "test", "script": {"exec": [test]}}],
        })
    };
    let folder = |number: usize| json!({"name": format!("Folder {number}"), "item": Vec::from_iter((number * 50..number * 50 + 50).map(request))});
    json!({"info": {"name": "Shop", "_postman_id": "1"}, "item": Vec::from_iter((0..count / 50).map(folder))})
        .to_string()
}
