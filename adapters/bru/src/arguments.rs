//! The command line of a run. Each flag is one argument, because `bru` misreads some separate values.

use brukit_ports::RelPath;
use brukit_ports::bru::Job;

use crate::environment;
use crate::stage::{REPORT, Stage};

/// Windows allows a command line about half as long again.
const LONGEST_TARGET_LIST: usize = 20_000;

/// The texts of a job that `bru` takes as files: each with its name in the private folder and its flag.
pub(crate) fn option_files(job: &Job) -> impl Iterator<Item = (&'static str, &'static str, &str)> {
    let files = [
        ("caCertPath", "--cacert", &job.ca_certificates),
        ("csvFilePath", "--csv-file-path", &job.csv_data),
        ("jsonFilePath", "--json-file-path", &job.json_data),
        ("clientCertConfigPath", "--client-cert-config", &job.client_certificates),
    ];
    files.into_iter().filter_map(|(name, flag, text)| Some((name, flag, text.as_deref()?)))
}

pub(crate) fn of_run(job: &Job, stage: &Stage) -> Vec<String> {
    let mut arguments = vec!["run".to_owned()];
    arguments.extend(targets(job));
    arguments.push(format!("--sandbox={}", if job.developer_sandbox { "developer" } else { "safe" }));
    let switches = [
        ("--bail", job.bail),
        ("--insecure", job.insecure),
        ("--noproxy", job.no_proxy),
        ("--parallel", job.parallel),
    ];
    for (flag, is_on) in switches {
        if is_on {
            arguments.push(flag.to_owned());
        }
    }
    if let Some(count @ 2..) = job.iterations {
        arguments.push(format!("--iteration-count={count}"));
    }
    if let Some(delay) = job.delay {
        arguments.push(format!("--delay={}", delay.as_millis()));
    }
    arguments.extend(option_files(job).map(|(name, flag, _)| format!("{flag}={}", stage.at(name))));
    arguments.push(format!("--reporter-json={}", stage.at(REPORT)));
    if job.global_environment.is_some() {
        arguments.push(format!("--workspace-path={}", stage.at(environment::WORKSPACE)));
        arguments.push(format!("--global-env={}", environment::GLOBAL_NAME));
    }
    arguments.push(format!("--env-file={}", stage.at(environment::FILE)));
    arguments
}

/// `./` keeps a name such as `-x.bru`, `123` or `help` from being read as something else.
fn targets(job: &Job) -> Vec<String> {
    let named = |path: &RelPath| format!("./{}", path.as_str());
    let mut arguments: Vec<String> = job.first.iter().map(named).collect();
    let length: usize = job.targets.iter().map(|path| named(path).len() + 3).sum();
    match &job.target_folder {
        Some((folder, is_recursive)) if length > LONGEST_TARGET_LIST => {
            arguments.push(named(folder));
            if *is_recursive {
                arguments.push("-r".to_owned());
            }
        }
        _ => arguments.extend(job.targets.iter().map(named)),
    }
    arguments
}
