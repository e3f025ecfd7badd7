//! A write changes the bytes that it is about, and a broken board none at all.

use brukit_tests::{Sandbox, Server};
use serde_json::json;

use super::{BOARD, log, open, plain, saved, says};

/// A board full of what a parser and printer would respell. `«` and `»` enclose what the test's
/// writes add, `<` and `>` what they remove.
const AWKWARD: &str = r#"{
  "version": 4,
  "exportId": 91234567890123456789,
  "notes": [
    {
      "id": "aaaaaa",
      "title": "Cut \ud83d and caf\u00e9 \/",
      "status": "<todo>«review»",
      "x": 1.10,
      "cut\ud83d": -0,
      "aiResponse": "Old \ud83d«\n\nNew»",
      "sync": {
        "z": 1e2,
        "a": null
      }«,
      "agent": {
        "client": "brukit-tests",
        "version": "1.0",
        "action": "answer",
        "at": "TIME"
      }»
    },
    {
      "status": "pending",
      "id": "bbbbbb"
    },
    {
      "id": "bbbbbb",
      "status": "someday"
    }
  ],
  "connections": [
    {
      "from": "aaaaaa",
      "to": "nowhere"
    }«,
    {
      "id": "ARROW",
      "from": "aaaaaa",
      "to": "bbbbbb"
    }»
  ],
  "zoom": 1.0,
  "sync": {
    "changed": {
      «"connection:ARROW": "LATER",
      "note:aaaaaa": "TIME",
      »"note:bbbbbb": "2026-01-05T10:00:00.000Z"
    },
    "deleted": {}
  }
}
"#;

/// `text` without what the marks `dropped` enclose, and without the marks `kept`.
fn side(text: &str, dropped: [char; 2], kept: [char; 2]) -> String {
    text.split(dropped).step_by(2).collect::<String>().replace(kept, "")
}

fn after<'a>(text: &'a str, key: &str, length: usize) -> &'a str {
    &text.split_once(key).unwrap().1.trim_start_matches([':', ' ', '"'])[..length]
}

#[test]
fn all_other_bytes_stay_however_the_board_is_saved() {
    let savers: [fn(&str) -> String; 6] = [
        str::to_owned,
        |text| text.replace("  ", "\t"),
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{}", text.trim_end()),
        |text| text.replace("  ", "    "),
        |text| text.lines().map(|line| line.trim().replace("\": ", "\":")).collect(),
    ];
    let sandbox = Sandbox::new();
    let mut server = sandbox.bruto();
    for save in savers {
        sandbox.write(BOARD, save(&side(AWKWARD, ['«', '»'], ['<', '>'])));
        server.text("answer_note", json!({"id": "aaaaaa", "response": "New", "append": true}));
        server.text("connect_notes", json!({"from": "aaaaaa", "to": "bbbbbb"}));
        let written = sandbox.read(BOARD);
        let arrow = after(&written, "\"connection:", 36);
        let expected = side(AWKWARD, ['<', '>'], ['«', '»'])
            .replace("ARROW", arrow)
            .replace("TIME", after(&written, "\"at\"", 24))
            .replace("LATER", after(&written, &format!("connection:{arrow}"), 24));
        assert_eq!(written, save(&expected));
    }
}

#[test]
fn a_broken_board_is_reported_with_its_line_and_never_overwritten() {
    let whole = saved(json!({"notes": [plain("aaaaaa", "todo")]}));
    let conflicted = whole.replace("  \"notes\"", "<<<<<<< HEAD\n  \"notes\"");
    let wide: Vec<u8> = whole.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (sandbox, mut server) = open(json!({}));
    server.text("list_notes", json!({}));
    for (bytes, cause, line) in [
        (&whole.as_bytes()[..whole.find("todo").unwrap()], "cut short", "line 8"),
        (b"", "empty", "line 1"),
        (conflicted.as_bytes(), "merge conflict", "line 4"),
        (b"{\n\"notes\": 3}", "must be a list", "line 2"),
        (&wide, "UTF-16", "line 1"),
    ] {
        sandbox.write(BOARD, bytes);
        for (tool, arguments) in
            [("list_notes", json!({})), ("create_note", json!({"title": "x"})), ("claim_note", json!({}))]
        {
            says(&server.refused(tool, arguments), &["workspace.json", cause, line]);
        }
        assert_eq!(std::fs::read(sandbox.path(BOARD)).unwrap(), bytes);
    }
    assert_eq!(log(&sandbox).len(), 10);
    says(&server.text("get_history", json!({})), &["Refused", "UTF-16"]);
}

#[test]
fn a_board_is_neither_read_nor_grown_past_the_limit() {
    let (sandbox, _) = open(json!({"notes": [plain("aaaaaa", "todo")]}));
    let mut server = Server::start(sandbox.command("bruto-mcp").env("BRUTO_BOARD_LIMIT_BYTES", "2000"));
    let before = sandbox.read(BOARD);
    says(
        &server.refused("answer_note", json!({"id": "a", "response": "x".repeat(2_000)})),
        &["2000", "BRUTO_BOARD_LIMIT_BYTES"],
    );
    assert_eq!(sandbox.read(BOARD), before);

    std::fs::File::options().write(true).open(sandbox.path(BOARD)).unwrap().set_len(50_000_000).unwrap();
    for mut server in [server, sandbox.bruto()] {
        says(&server.refused("list_notes", json!({})), &["past the limit", "BRUTO_BOARD_LIMIT_BYTES"]);
        says(&server.refused("claim_note", json!({})), &["past the limit"]);
    }
}
