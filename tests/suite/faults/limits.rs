//! Inputs past each limit, given to servers that cannot get much memory.

use std::path::Path;
use std::process::Command;

use brukit_tests::{Api, FORMATS, Outcome, Response, Sandbox, Server, kilobytes};
use serde_json::json;

use super::{BOARD, NOTE, project};
use crate::fixture::Fixture;

const CAP_KILOBYTES: usize = 128 << 10;
/// The processor time that one refusal may take. Time on the clock would depend on the machine's load.
const MOST_SECONDS: u64 = 2;

#[derive(Clone, Copy, Debug)]
enum Trap {
    Huge,
    Pipe,
    LinkLoop,
    Nested,
    Aliases,
}

impl Trap {
    fn lay(self, sandbox: &Sandbox, path: &Path) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        drop(std::fs::remove_file(path));
        match self {
            Self::Huge => std::fs::File::create(path).unwrap().set_len(4 << 30).unwrap(),
            Self::Pipe => drop(Outcome::of(sandbox.program("mkfifo").arg(path)).success()),
            Self::LinkLoop => std::os::unix::fs::symlink(path, path).unwrap(),
            Self::Nested => {
                drop(
                    sandbox.write(path, format!("{{\"a\": {}{}}}", "[".repeat(200_000), "]".repeat(200_000))),
                );
            }
            Self::Aliases => {
                let level = |n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
                drop(sandbox.write(path, format!("a0: &a0 x\n{}", String::from_iter((1..30).map(level)))));
            }
        }
    }

    /// Words that its refusal must have.
    fn cause(self) -> &'static str {
        match self {
            Self::Huge => "_LIMIT_BYTES",
            Self::Pipe => "not a regular file",
            Self::LinkLoop => "loop of links",
            Self::Nested => "nested",
            Self::Aliases => "aliases",
        }
    }

    /// Those that apply to a file of that name.
    fn all_for(name: &str) -> &'static [Self] {
        let all = &[Self::Huge, Self::Pipe, Self::LinkLoop, Self::Nested, Self::Aliases];
        &all[..if name.ends_with(".yml") {
            5
        } else if name.ends_with(".json") {
            4
        } else {
            3
        }]
    }
}

fn capped(sandbox: &Sandbox, command: &Command) -> Server {
    let mut shell = sandbox.program("sh");
    shell.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Server::start(
        shell.arg("-c").arg(format!("ulimit -d {CAP_KILOBYTES} && exec \"$0\"")).arg(command.get_program()),
    )
}

#[track_caller]
fn quickly<T>(server: &mut Server, work: impl FnOnce(&mut Server) -> T) -> T {
    let hundredths = |server: &Server| {
        let facts = std::fs::read_to_string(format!("/proc/{}/stat", server.id())).unwrap();
        facts.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>()
    };
    let before = hundredths(server);
    let result = work(server);
    let spent = hundredths(server) - before;
    assert!(spent < MOST_SECONDS * 100, "it took {spent} hundredths of a second");
    result
}

#[test]
fn a_file_of_a_collection_that_is_past_a_limit_is_refused_and_the_next_call_is_answered() {
    let mut unclear = Vec::new();
    for format in FORMATS {
        let shop = Fixture::with_three_requests(format);
        let mut server = capped(&shop.sandbox, &shop.sandbox.bruno_command());
        let sound = shop.disk();
        let reads = [
            ("b.x", "get_request", json!({"relativePath": shop.named("b.x")})),
            ("orders/folder.x", "get_folder", json!({"relativePath": "orders"})),
            ("environments/dev.x", "get_environment", json!({"environment": "dev"})),
            (if format == "bru" { "bruno.json" } else { "opencollection.yml" }, "get_collection", json!({})),
        ];
        for (file, tool, arguments) in reads {
            let file = shop.named(file);
            for trap in Trap::all_for(&file) {
                trap.lay(&shop.sandbox, &shop.root.join(&file));
                let refusal = quickly(&mut server, |server| server.call(tool, shop.with(arguments.clone())));
                let is_unmarked = matches!(trap, Trap::Pipe) && tool == "get_collection";
                let cause = if is_unmarked { "is not a collection" } else { trap.cause() };
                if !refusal.is_error || !refusal.text.contains(cause) {
                    unclear.push(format!("{trap:?} as {file}: {}", refusal.text));
                }
                let wide =
                    [("list_items", None), ("check_collection", None), ("search_requests", Some("items"))];
                for (tool, query) in wide {
                    let arguments = shop.with(query.map_or(json!({}), |query| json!({"query": query})));
                    let answer = quickly(&mut server, |server| server.call(tool, arguments));
                    assert!(!answer.text.contains("INTERNAL"), "{trap:?} as {file}: {}", answer.text);
                }
                shop.reset(&sound);
                server.ok("get_request", shop.with(json!({"relativePath": shop.named("a.x")})));
            }
        }
    }
    assert!(unclear.is_empty(), "{}", unclear.join("\n"));
}

#[test]
fn so_is_a_workspace() {
    let shop = Fixture::with_three_requests("yml");
    let file = shop.sandbox.write("team/workspace.yml", "");
    let mut server =
        capped(&shop.sandbox, shop.sandbox.bruno_command().env("BRUNO_MCP_WORKSPACE_PATHS", &file));
    for trap in Trap::all_for("workspace.yml") {
        trap.lay(&shop.sandbox, &file);
        let answer = quickly(&mut server, |server| server.call("list_workspaces", json!({})));
        assert!(answer.text.contains(trap.cause()), "{trap:?}: {}", answer.text);
        server.ok("list_items", shop.with(json!({})));
    }
}

#[test]
fn so_is_a_board() {
    let sandbox = project();
    let (sound, mut server) = (sandbox.read(BOARD), capped(&sandbox, &sandbox.command("bruto-mcp")));
    for trap in Trap::all_for(BOARD) {
        trap.lay(&sandbox, &sandbox.path(BOARD));
        for (tool, arguments) in [("list_notes", json!({})), ("create_note", json!({"title": "Two"}))] {
            let refusal = quickly(&mut server, |server| server.refused(tool, arguments));
            assert!(refusal.contains(trap.cause()), "{trap:?}: {refusal}");
        }
        std::fs::remove_file(sandbox.path(BOARD)).unwrap();
        sandbox.write(BOARD, &sound);
        server.text("get_note", json!({"id": NOTE}));
    }
}

#[test]
fn a_log_that_is_a_pipe_or_a_loop_holds_up_nothing() {
    let sandbox = project();
    let mut server = capped(&sandbox, &sandbox.command("bruto-mcp"));
    for trap in [Trap::Pipe, Trap::LinkLoop] {
        trap.lay(&sandbox, &sandbox.path(".bruto/log.jsonl"));
        assert!(server.refused("get_history", json!({})).contains(trap.cause()));
        server.text("answer_note", json!({"id": NOTE, "response": format!("{trap:?}")}));
    }
}

#[test]
fn deep_nesting_inside_a_bru_file_is_only_text() {
    let shop = Fixture::with_three_requests("bru");
    let mut server = capped(&shop.sandbox, &shop.sandbox.bruno_command());
    let (value, blocks) = ("[".repeat(20_000) + &"]".repeat(20_000), "  a: {\n".repeat(20_000));
    for block in
        [format!("vars:pre-request {{\n  @object\n  a: {value}\n}}\n"), format!("example {{\n{blocks}}}\n")]
    {
        shop.write("b.x", shop.request_text("b", 2, "/b") + &block);
        let answer = quickly(&mut server, |server| {
            server.call("get_request", shop.with(json!({"relativePath": "b.bru"})))
        });
        assert!(!answer.is_error || answer.text.contains("PARSE_ERROR"), "{}", answer.text);
    }
}

#[test]
fn a_line_that_is_longer_than_the_memory_cap_is_refused() {
    let sandbox = project();
    let mut server = capped(&sandbox, &sandbox.command("bruto-mcp"));
    let start = r#"{"jsonrpc":"2.0","id":99,"method":"tools/call","params":{"name":""#;
    let refusal = quickly(&mut server, |server| {
        server.send_line([start, &"x".repeat((CAP_KILOBYTES + 1024) << 10), "\"}}"].concat());
        server.wait_for(|message| message["id"] == 99).unwrap()
    });
    assert_eq!(refusal["error"]["code"], -32600);
    server.text("get_note", json!({"id": NOTE}));
}

/// Node would inherit a cap and not start under it, so the server's peak is measured instead.
#[test]
fn a_response_past_the_limit_is_left_out_unread() {
    const MEGABYTES: u64 = 24;
    let api = Api::start(|_| Response::json(200, &json!("x".repeat((MEGABYTES as usize) << 20))));
    let shop = Fixture::with_three_requests("yml");
    shop.write("b.x", shop.request_text("b", 2, &api.url()));
    let mut server = shop.sandbox.bruno();
    server.ok("list_items", shop.with(json!({})));
    let (before, request) = (kilobytes(&server, "VmHWM"), shop.with(json!({"relativePath": "b.yml"})));

    let reply = server.ok("run_request", request.clone());

    assert_eq!(
        (&reply["status"], &reply["results"][0]["response"]["bodyOmitted"]),
        (&json!("passed"), &json!(true))
    );
    assert!(kilobytes(&server, "VmHWM") - before < MEGABYTES << 10);
    server.ok("get_request", request);
}
