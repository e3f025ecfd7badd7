//! The processor time of an install from source, against that of the first release.

use std::path::Path;
use std::process::Command;

use brukit_tests::{Outcome, Sandbox, repository};

use crate::measure::Target::Better;
use crate::measure::row;

const FIRST_RELEASE: &str = "a611f33";

pub(crate) fn measure(sandbox: &Sandbox) {
    let (archive, released) = (sandbox.path("released.tar"), sandbox.path("released"));
    std::fs::create_dir(&released).unwrap();
    Outcome::of(
        Command::new("git").current_dir(repository()).args(["archive", FIRST_RELEASE, "-o"]).arg(&archive),
    )
    .success();
    Outcome::of(Command::new("tar").current_dir(&released).arg("-xf").arg(&archive)).success();
    let [baseline, ours] = [&released, repository()].map(processor_seconds);
    row("`cargo install` from nothing, processor time", "s", ours, baseline, Better(2.0));
}

/// Cargo keeps the developer's own environment, since it needs their toolchain and their downloads.
fn processor_seconds(source: &Path) -> f64 {
    Outcome::of(Command::new("cargo").current_dir(source).args(["fetch", "--locked"])).success();
    let scratch = Sandbox::new();
    let mut install = Command::new("bash");
    install.current_dir(source).env("CARGO_TARGET_DIR", scratch.path("target")).env("LC_ALL", "C");
    install.env("CARGO_INSTALL_ROOT", scratch.path("installed")).env("RUSTC_WRAPPER", "");
    install.args(["-c", "TIMEFORMAT='%U %S'; time cargo install --quiet --locked --path servers"]);
    let output = install.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{printed}");
    printed.lines().last().unwrap().split(' ').map(|seconds| seconds.parse::<f64>().unwrap()).sum()
}
