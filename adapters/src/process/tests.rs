use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use brukit_ports::RelPath;
use brukit_ports::process::Event;

use super::*;

const PATIENCE: Duration = Duration::from_secs(60);

fn shell(script: &str) -> Command {
    Command {
        program: "/bin/sh".into(),
        arguments: vec!["-c".into(), script.into()],
        environment: vec![("PATH".into(), "/usr/bin:/bin".into())],
        takes_input: true,
        ..Command::default()
    }
}

#[tokio::test]
async fn input_output_and_exit_code_arrive_although_a_grandchild_holds_the_pipes() {
    let processes = TokioProcesses::default();
    let mut child = processes.spawn(shell("sleep 600 & read x; echo \"$x[$HOME]\"; exit 3")).await.unwrap();
    child.send(b"hello\n").await.unwrap();
    assert_eq!(child.next(PATIENCE).await, Some(Event::Output(b"hello[]\n".to_vec())));
    assert_eq!(child.next(PATIENCE).await, Some(Event::Exited { code: Some(3) }));
}

#[tokio::test]
async fn a_shutdown_ends_programs_and_folders_that_are_in_use() {
    let parent = tempfile::tempdir().unwrap();
    let processes = TokioProcesses::default();
    let folder = processes.private_folder(parent.path()).unwrap();
    let mut child = processes.spawn(shell("sleep 600")).await.unwrap();
    assert_eq!(child.next(Duration::from_millis(5)).await, None);

    processes.shutdown();

    assert_eq!(child.next(PATIENCE).await, Some(Event::Exited { code: None }));
    assert!(folder.write(&RelPath::parse("late/file").unwrap(), &mut &b"x"[..]).is_err());
    assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 0);
    assert!(processes.spawn(shell("true")).await.is_err());
}

#[test]
fn a_folder_is_private_and_leaves_link_targets_alone() {
    let (parent, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    fs::write(other.path().join("kept"), "").unwrap();
    let folder = TokioProcesses::default().private_folder(parent.path()).unwrap();
    folder.write(&RelPath::parse("a/b").unwrap(), &mut &b"x"[..]).unwrap();
    folder.link(&RelPath::parse("link").unwrap(), other.path()).unwrap();
    let mode =
        |path| fs::metadata(folder.location().join(path).absolute()).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(""), mode("a/b")), (0o700, 0o600));

    drop(folder);

    assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 0);
    assert!(other.path().join("kept").exists());
}

#[test]
fn a_sweep_takes_only_what_no_server_holds() {
    let parent = tempfile::tempdir().unwrap();
    let living = TokioProcesses::default().private_folder(parent.path()).unwrap();
    for name in ["brukit-run-dead", "unrelated"] {
        fs::create_dir(parent.path().join(name)).unwrap();
        fs::write(parent.path().join(name).join("lock"), "").unwrap();
    }
    std::os::unix::fs::symlink("unrelated", parent.path().join("brukit-run-link")).unwrap();

    drop(TokioProcesses::default().private_folder(parent.path()).unwrap());

    assert!(!parent.path().join("brukit-run-dead").exists());
    assert!(parent.path().join("unrelated/lock").exists());
    assert!(living.location().root().exists());
}
