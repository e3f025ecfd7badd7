//! The generated collections and boards.

use std::path::PathBuf;

use brukit_tests::Sandbox;
use serde_json::{Value, json};

const REQUESTS_PER_FOLDER: usize = 50;

/// Where the request with that number is.
pub(crate) fn request_path(number: usize, format: &str) -> String {
    format!("Area {}/Request {number}.{format}", number / REQUESTS_PER_FOLDER)
}

/// A collection of requests with headers, a JSON body, an assertion, a test and docs.
pub(crate) fn collection(sandbox: &Sandbox, format: &str, requests: usize, url: &str) -> PathBuf {
    let name = format!("{format}-{requests}");
    for number in 0..requests {
        let seq = number % REQUESTS_PER_FOLDER + 1;
        let text = request(format, number, seq, url);
        sandbox.write(format!("{name}/{}", request_path(number, format)), text);
    }
    sandbox.collection(&name, format)
}

/// A workspace file that registers the collections in the folders of these names.
pub(crate) fn workspace(sandbox: &Sandbox, file: &str, collections: &[String]) {
    let entries: String =
        collections.iter().map(|name| format!("  - name: {name}\n    path: {name}\n")).collect();
    sandbox.write(
        file,
        format!("opencollection: 1.0.0\ninfo:\n  name: Team\n  type: workspace\ncollections:\n{entries}"),
    );
}

/// The text of one such request.
pub(crate) fn request(format: &str, number: usize, seq: usize, url: &str) -> String {
    if format == "bru" { bru(number, seq, url) } else { yml(number, seq, url) }
}

fn bru(number: usize, seq: usize, url: &str) -> String {
    format!(
        r#"meta {{
  name: Request {number}
  type: http
  seq: {seq}
}}

post {{
  url: {url}/orders/{number}?page=1
  body: json
  auth: none
}}

params:query {{
  page: 1
}}

headers {{
  Accept: application/json
  X-Trace: trace-{number}
}}

body:json {{
  {{
    "order": {number},
    "note": "Leave it with the neighbour"
  }}
}}

assert {{
  res.status: eq 200
}}

tests {{
  test("it answers", function () {{
    expect(res.body).to.be.an("object");
  }});
}}

docs {{
  Places an order with the supplier topic{number}x.
}}
"#
    )
}

fn yml(number: usize, seq: usize, url: &str) -> String {
    format!(
        r#"info:
  name: Request {number}
  type: http
  seq: {seq}

http:
  method: POST
  url: {url}/orders/{number}?page=1
  headers:
    - name: Accept
      value: application/json
    - name: X-Trace
      value: trace-{number}
  params:
    - name: page
      value: "1"
      type: query
  body:
    type: json
    data: |-
      {{
        "order": {number},
        "note": "Leave it with the neighbour"
      }}

runtime:
  scripts:
    - type: tests
      code: |-
        test("it answers", function () {{
          expect(res.body).to.be.an("object");
        }});
  assertions:
    - expression: res.status
      operator: eq
      value: "200"

docs: Places an order with the supplier topic{number}x.
"#
    )
}

/// The id of the note with that number.
pub(crate) fn note_id(number: usize) -> String {
    format!("{}-0000-4000-8000-{number:012}", &brukit_tests::sha256(number.to_string())[..8])
}

/// A project whose board is written as the app writes it, with an arrow to every other note.
pub(crate) fn board(sandbox: &Sandbox, notes: usize) -> PathBuf {
    let note = |number: usize| {
        let status = ["todo", "in-progress", "review", "done", "idea"][number % 5];
        json!({
            "id": note_id(number),
            "title": format!("Make the checkout handle case {number}"),
            "description": format!("Customers report that the total is wrong when topic{number}x applies. Find the cause, add a test, and keep the public interface as it is."),
            "status": status,
            "filePaths": [format!("src/checkout/case_{number}.ts")],
            "webUrls": [],
            "images": [],
            "x": number % 50 * 320,
            "y": number / 50 * 220,
            "zIndex": number + 1,
            "colorTheme": "concrete",
            "pattern": "raw",
            "createdAt": "2026-09-30T09:14:02.118Z",
        })
    };
    let arrow = |number: usize| json!({"id": format!("arrow-{number}"), "from": note_id(number - 1), "to": note_id(number)});
    let (cards, arrows): (Value, Value) =
        ((0..notes).map(note).collect(), (1..notes).step_by(2).map(arrow).collect());
    let board =
        json!({"version": 4, "title": "SHOP", "documentation": [], "notes": cards, "connections": arrows});
    sandbox.write(format!("board-{notes}/.bruto/workspace.json"), format!("{board:#}\n"));
    sandbox.path(format!("board-{notes}"))
}
