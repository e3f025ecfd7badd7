//! GitHub's description, against `bru import`. Nothing that is imported from it is run.

use brukit_tests::{FORMATS, Outcome, Sandbox, Server, bru, github_description};
use serde_json::json;

use crate::measure::Target::{Better, Within};
use crate::measure::{median, peak_memory, row, time};

pub(crate) fn measure(sandbox: &Sandbox) {
    let spec = github_description();
    let start = || Server::start(sandbox.bruno_command().arg("--root").arg(spec.parent().unwrap()));
    for (format, its_name) in FORMATS.into_iter().zip(["bru", "opencollection"]) {
        let baseline = median(3, |round| {
            let mut command = sandbox.program("node");
            command.arg(bru("4.3.0")).args(["import", "openapi", "--collection-format", its_name]);
            command
                .arg("--source")
                .arg(&spec)
                .arg("--output")
                .arg(sandbox.path(format!("by-bru-{format}{round}")));
            time(|| Outcome::of(&mut command).success())
        });
        let mut memory: f64 = 0.0;
        let import = median(5, |round| {
            let (root, mut server) = (sandbox.collection(&format!("{format}{round}"), format), start());
            let arguments = json!({"collectionRoot": root, "path": spec});
            let elapsed =
                time(|| assert!(server.ok("import_requests", arguments)["imported"].as_u64() > Some(1_000)));
            memory = memory.max(peak_memory(&server));
            elapsed
        });
        let mut arguments = json!({"collectionRoot": sandbox.path(format!("{format}0")), "dryRun": true});
        arguments["expectedRevision"] = start().ok("sync_openapi", arguments.clone())["revision"].take();
        arguments["dryRun"] = false.into();
        let sync = median(5, |_| {
            let mut server = start();
            time(|| assert_eq!(server.ok("sync_openapi", arguments.clone())["total"], 0))
        });
        row(&format!("Import of GitHub's description, `.{format}`"), "ms", import, baseline, Better(5.0));
        row(&format!("Memory by then, `.{format}`"), "MB", memory, 300.0, Within(1.0));
        row(&format!("A sync with nothing to do, `.{format}`"), "ms", sync, baseline, Better(10.0));
    }
}
