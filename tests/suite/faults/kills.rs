//! The built servers, killed without warning in the middle of their writes.

use std::time::Duration;

use brukit_tests::{Api, FORMATS, Outcome, Server, bru, tree};
use serde_json::{Value, json};

use super::{BOARD, NOTE, is_leftover, project};
use crate::fixture::{Fixture, get};

const WRITES: usize = 500;

/// Kills a server at a random time after a call was sent.
struct Killer {
    random: fastrand::Rng,
    /// It follows how long a write takes on this machine, so that some finish and most do not.
    longest_wait: Duration,
    acknowledged: usize,
    cut_short: usize,
}

impl Killer {
    fn new() -> Self {
        let random = fastrand::Rng::with_seed(8);
        Self { random, longest_wait: Duration::from_millis(10), acknowledged: 0, cut_short: 0 }
    }

    /// Whether the call was acknowledged. A lock that outlived its holder would make it fail.
    fn call(&mut self, mut server: Server, tool: &str, arguments: Value) -> bool {
        let id = server.begin(tool, arguments);
        std::thread::sleep(self.longest_wait.mul_f64(0.25 + 0.75 * self.random.f64()));
        server.kill();
        let answer = server.try_answer(id).inspect(|answer| assert!(!answer.is_error, "{}", answer.text));
        *if answer.is_some() { &mut self.acknowledged } else { &mut self.cut_short } += 1;
        self.longest_wait = self.longest_wait.mul_f64(if answer.is_some() { 0.85 } else { 1.08 });
        assert!(self.longest_wait.as_secs() < 20, "no write gets through");
        answer.is_some()
    }

    /// `inside` is the number of kills that left signs of a write under way.
    fn conclude(&self, inside: usize) {
        eprintln!(
            "{} acknowledged, {} cut short, {inside} inside a write",
            self.acknowledged, self.cut_short
        );
        assert!(self.acknowledged > 0 && inside > 0, "the kills missed the writes");
    }
}

#[test]
fn a_killed_bruto_mcp_leaves_the_old_board_or_the_new_one() {
    let sandbox = project();
    let has_leftovers = || tree(&sandbox.path(".")).keys().any(|path| is_leftover(path));
    let log = || std::fs::read_to_string(sandbox.path(".bruto/log.jsonl")).unwrap_or_default();
    let (mut killer, mut inside, mut has_unlogged) = (Killer::new(), 0, false);
    for number in 0..WRITES {
        let (old, had_leftovers, response) =
            (sandbox.read(BOARD), has_leftovers(), format!("Answer {number}."));
        let is_acknowledged =
            killer.call(sandbox.bruto(), "answer_note", json!({"id": NOTE, "response": response}));

        let board = sandbox.read(BOARD);
        let parsed: Value = serde_json::from_str(&board).unwrap();
        let answer = parsed["notes"][0]["aiResponse"].as_str().unwrap_or_default();
        // An answer that a kill kept out of the log could be the user's, so later ones go below it.
        let is_new = answer == response || has_unlogged && answer.ends_with(&format!("\n\n{response}"));
        has_unlogged |= is_new && !log().contains(&response);
        assert!(is_new || board == old && !is_acknowledged, "write {number} left {board}");
        if is_acknowledged {
            assert!(!has_leftovers());
            assert_eq!(serde_json::from_str::<Value>(log().lines().last().unwrap()).unwrap()["ok"], true);
        }
        inside += usize::from(has_leftovers() && !had_leftovers || is_new && !is_acknowledged);
    }
    killer.conclude(inside);
}

#[test]
fn a_killed_bruno_mcp_leaves_a_change_whole_or_not_at_all() {
    let (mut killer, mut inside) = (Killer::new(), 0);
    for format in FORMATS {
        let shop = Fixture::with_three_requests(format);
        let mut server = shop.sandbox.bruno();
        let (mut disks, mut calls) = (vec![shop.disk()], Vec::new());
        for step in 0..3 {
            let (tool, arguments) = change(&shop, &mut server, step);
            server.ok(tool, arguments.clone());
            calls.push((tool, arguments));
            disks.push(shop.disk());
        }

        let mut step = calls.len();
        for _ in 0..WRITES / FORMATS.len() {
            if step == calls.len() {
                shop.reset(&disks[0]);
                step = 0;
            }
            let ((tool, arguments), old, new) = (&calls[step], &disks[step], &disks[step + 1]);
            let before = shop.disk();
            let is_acknowledged = killer.call(server, tool, arguments.clone());

            let left = shop.disk();
            inside += usize::from(shop.has_journals() || left != before && !is_acknowledged);
            for (path, bytes) in &left.without_leftovers().files {
                assert!(
                    old.files.values().chain(new.files.values()).any(|whole| whole == bytes),
                    "{path} is torn"
                );
            }
            server = shop.sandbox.bruno();
            let listing = server.ok("list_items", shop.with(json!({})))["items"].to_string();
            assert!(!listing.contains(".tmp") && !listing.contains("\"error\""), "{listing}");
            assert!(!shop.has_journals());
            let settled = shop.disk();
            if is_acknowledged || settled == *new {
                settled.matches(new).unwrap();
                step += 1;
            } else {
                settled.without_leftovers().matches(old).unwrap();
            }
        }
    }
    killer.conclude(inside);
}

#[test]
fn a_killed_edit_of_2000_requests_is_whole_or_not_at_all() {
    for format in FORMATS {
        let mut shop = Fixture::new(format);
        for number in 0..2_000 {
            shop.request(&format!("f{}/r{number}", number / 50), &get(format!("{{{{host}}}}/v1/{number}")));
        }
        let count_new = |shop: &Fixture| {
            let files = shop.disk().without_leftovers().files;
            files.values().filter(|bytes| String::from_utf8_lossy(bytes).contains("/v2/")).count()
        };
        let mut arguments = shop.with(json!({"replace": {"old": "/v1/", "new": "/v2/"}}));
        arguments["expectedRevision"] = shop.collection_revision();
        let old = shop.disk();

        // It is killed with temporary files on the disk, and then with some of the requests replaced. They are
        // replaced in falling order.
        let middle = shop.root.join(shop.file("f7/r350"));
        let signs: [&dyn Fn() -> bool; 2] = [&|| shop.root.join(".brukit-500.tmp").exists(), &|| {
            std::fs::read_to_string(&middle).unwrap().contains("/v2/")
        }];
        for (has_come, is_half_way) in signs.into_iter().zip([false, true]) {
            kill_when(&shop, "edit_requests", &arguments, has_come);
            assert_eq!((1..2_000).contains(&count_new(&shop)), is_half_way, "the kill missed");

            let listing = shop.sandbox.bruno().ok("list_items", shop.with(json!({"limit": 1})));
            assert_eq!(listing["collectionRevision"], arguments["expectedRevision"]);
            shop.disk().without_leftovers().matches(&old).unwrap();
        }
        let change = shop.ok("edit_requests", arguments)["changeId"].take();
        assert_eq!(count_new(&shop), 2_000);
        shop.ok("undo_change", json!({"changeId": change}));
        shop.disk().matches(&old).unwrap();
    }
}

#[test]
fn a_killed_conversion_is_whole_or_not_at_all() {
    for format in FORMATS {
        let mut shop = Fixture::new(format);
        for number in 0..1_000 {
            shop.request(&format!("f{}/r{number}", number / 50), &get("{{host}}/items"));
        }
        let other = shop.pick("yml", "bru");
        let mut arguments = shop.with(json!({"format": other, "confirm": true}));
        arguments["expectedRevision"] = shop.collection_revision();
        let old = shop.disk();

        // It is killed among the new files, which come in falling order, and then among the old ones that go.
        let (new, gone) = (shop.root.join(format!("f7/r350.{other}")), shop.root.join(shop.file("f0/r0")));
        let signs: [&dyn Fn() -> bool; 2] = [&|| new.exists(), &|| !gone.exists()];
        for has_come in signs {
            kill_when(&shop, "convert_collection", &arguments, has_come);
            assert!(shop.has_journals(), "the kill missed");
            let is_yaml = shop.root.join("opencollection.yml").exists();
            let is_read =
                |path: &&String| path.contains("/r") && path.ends_with(if is_yaml { ".yml" } else { ".bru" });
            assert_eq!(tree(&shop.root).keys().filter(is_read).count(), 1_000);

            let listing = shop.sandbox.bruno().ok("list_items", shop.with(json!({"limit": 1})));
            assert_eq!(listing["collectionRevision"], arguments["expectedRevision"]);
            shop.disk().without_leftovers().matches(&old).unwrap();
        }
    }
}

/// Makes a call in a new server, and kills that as soon as `has_come`.
fn kill_when(shop: &Fixture, tool: &str, arguments: &Value, has_come: &dyn Fn() -> bool) {
    let (mut server, started) = (shop.sandbox.bruno(), std::time::Instant::now());
    server.begin(tool, arguments.clone());
    while !has_come() {
        assert!(started.elapsed().as_secs() < 120, "{tool} never got that far");
        std::thread::sleep(Duration::from_micros(200));
    }
    server.kill();
}

/// A change of one file, a move that renumbers its new siblings, and a change of every file.
fn change(shop: &Fixture, server: &mut Server, step: usize) -> (&'static str, Value) {
    match step {
        0 => ("update_request", shop.changing("a.x", json!({"patch": {"request": {"method": "PUT"}}}))),
        1 => {
            let way = json!({"destinationParentPath": ".", "name": "first", "position": 1});
            ("move_request", shop.changing("orders/c.x", way))
        }
        _ => {
            let revision = server.ok("get_collection", shop.with(json!({})))["revision"].take();
            (
                "rename_variable",
                shop.with(json!({"name": "host", "newName": "base", "expectedRevision": revision})),
            )
        }
    }
}

#[test]
fn bru_takes_no_leftover_for_a_request() {
    let api = Api::echo();
    for format in FORMATS {
        let shop = Fixture::with_three_requests(format);
        shop.write(".brukit-0.tmp", shop.request_text("left", 3, "{{host}}/left"));
        let mut run = shop.sandbox.program("node");
        run.current_dir(&shop.root).arg(bru("4.3.0")).args([
            "run",
            "--env-var",
            &format!("host={}", api.url()),
        ]);
        Outcome::of(&mut run).success();
        assert_eq!(Vec::from_iter(api.take().into_iter().map(|request| request.url)), ["/items"; 3]);
    }
}
