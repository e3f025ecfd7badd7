//! A scratch home, so that no test can reach the developer's own files, keychain or trash.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::Server;

/// A scratch folder with `home/`, `tmp/` and `work/`. Relative paths start from `work/`, which is
/// also the working folder of every command and the allowed root of [`Sandbox::bruno`].
pub struct Sandbox {
    top: PathBuf,
    _folder: TempDir,
}

/// How a command ended.
#[derive(Debug)]
pub struct Outcome {
    /// Its exit code.
    pub code: Option<i32>,
    /// What it printed.
    pub stdout: String,
    /// What it printed as diagnostics.
    pub stderr: String,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Sandbox {
    /// An empty one.
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("brukit-test-").tempdir().unwrap();
        // On macOS the temporary folder is behind a link, and on Windows this would add a prefix.
        let top = if cfg!(unix) { folder.path().canonicalize().unwrap() } else { folder.path().to_owned() };
        for name in ["home", "tmp", "work"] {
            std::fs::create_dir(top.join(name)).unwrap();
        }
        Self { top, _folder: folder }
    }

    /// The folder that holds the other three, and so lies outside the allowed root.
    pub fn top(&self) -> &Path {
        &self.top
    }

    /// The `HOME` of every command.
    pub fn home(&self) -> PathBuf {
        self.top.join("home")
    }

    /// The state folder of the servers.
    pub fn state(&self) -> PathBuf {
        self.home().join("state")
    }

    /// Where trashed files land on Linux.
    pub fn trash(&self) -> PathBuf {
        self.home().join(".local/share/Trash/files")
    }

    /// The absolute path of something in `work/`.
    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.top.join("work").join(relative).components().collect()
    }

    /// Writes a file, with the folders that it needs.
    pub fn write(&self, relative: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// A file's text.
    #[track_caller]
    pub fn read(&self, relative: impl AsRef<Path>) -> String {
        let path = self.path(relative);
        std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    /// Copies the files below `source` to a folder in `work/`.
    pub fn copy(&self, source: &Path, relative: impl AsRef<Path>) -> PathBuf {
        for (name, contents) in tree(source) {
            self.write(relative.as_ref().join(name), contents);
        }
        self.path(relative)
    }

    /// Makes an empty collection in `format`, `bru` or `yml`, and returns its root.
    pub fn collection(&self, relative: &str, format: &str) -> PathBuf {
        let name = relative.rsplit('/').next().unwrap();
        match format {
            "bru" => self.write(
                format!("{relative}/bruno.json"),
                format!("{:#}", json!({"version": "1", "name": name, "type": "collection"})),
            ),
            _ => self.write(
                format!("{relative}/opencollection.yml"),
                format!("opencollection: 1.0.0\n\ninfo:\n  name: {name}\n"),
            ),
        };
        self.path(relative)
    }

    /// Any program, with nothing of this process's environment but what it needs to start. The
    /// session bus that it is given does not exist.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(self.path("."));
        command.envs(
            ["PATH", "SYSTEMROOT", "PATHEXT"].iter().filter_map(|name| Some((name, std::env::var_os(name)?))),
        );
        command.envs(["HOME", "USERPROFILE"].map(|name| (name, self.home())));
        if cfg!(windows) {
            command.env("APPDATA", self.home().join(".config"));
        }
        command.envs(["TMPDIR", "TEMP", "TMP"].map(|name| (name, self.top.join("tmp"))));
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", self.top.join("no-bus").display()));
        // Windows takes these folders from the system and not from the variables above.
        command.env("BRUKIT_STATE_DIR", self.state()).env("BRUKIT_DATA_DIR", self.home().join("data"));
        command.env("BRUNO_MCP_DESKTOP_DIR", self.home().join(".config").join("bruno"));
        command
    }

    /// `bruto-mcp` or `bruno-mcp`, with nothing configured.
    pub fn command(&self, binary: &str) -> Command {
        self.program(crate::binary(binary))
    }

    /// `bruno-mcp` with `work/` as its root, the newer pinned `bru`, and a deadline for slow machines.
    pub fn bruno_command(&self) -> Command {
        let mut command = self.command("bruno-mcp");
        command.env("BRUNO_MCP_ALLOWED_ROOTS", self.path(".")).env("BRUNO_CLI_PATH", crate::bru("4.3.0"));
        command.env("BRUNO_MCP_RUN_TIMEOUT_MS", "150000").env("BRUNO_MCP_WARM_CLI", "false");
        command
    }

    /// [`Sandbox::bruno_command`], started.
    pub fn bruno(&self) -> Server {
        Server::start(&mut self.bruno_command())
    }

    /// `bruto-mcp`, started in `work/`.
    pub fn bruto(&self) -> Server {
        Server::start(&mut self.command("bruto-mcp"))
    }

    /// Runs git in a folder of `work/`, and returns what it printed.
    #[track_caller]
    pub fn git(&self, relative: &str, arguments: &[&str]) -> String {
        let mut git = self.program("git");
        git.current_dir(self.path(relative)).env("GIT_CONFIG_NOSYSTEM", "1");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.test"]).args(arguments);
        Outcome::of(&mut git).success().trim().to_owned()
    }

    /// Runs a script of `tests/node/` with `input` as JSON on stdin, and returns the JSON that it prints.
    #[track_caller]
    pub fn node(&self, script: &str, input: &Value) -> Value {
        let mut node = self.program("node");
        node.arg(crate::repository().join("tests").join("node").join(script));
        Outcome::with_input(&mut node, input.to_string()).json()
    }
}

impl Outcome {
    /// Runs a command to its end.
    pub fn of(command: &mut Command) -> Self {
        Self::with_input(command, "")
    }

    /// Runs a command to its end, with `input` on its stdin.
    pub fn with_input(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        std::thread::spawn(move || stdin.write_all(&input));
        let output = child.wait_with_output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// What a command printed that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{}\n{}", self.stdout, self.stderr);
        self.stdout
    }

    /// Both streams of a command that must have failed.
    #[track_caller]
    pub fn failure(self) -> String {
        assert!(self.code.is_some_and(|code| code != 0), "{self:?}");
        self.stdout + &self.stderr
    }

    /// The JSON that a command printed that must have succeeded.
    #[track_caller]
    pub fn json(self) -> Value {
        let text = self.success();
        serde_json::from_str(&text).unwrap_or_else(|error| panic!("{error}: {text}"))
    }
}

/// A child process that is killed when dropped.
pub(crate) struct Running(pub(crate) Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Files by their path below some folder, with `/` as the separator.
pub type Tree = BTreeMap<String, Vec<u8>>;

/// Every regular file below `folder`; none if it does not exist.
pub fn tree(folder: &Path) -> Tree {
    let mut files = Tree::new();
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let kind = entry.file_type().unwrap();
        if kind.is_dir() {
            files.extend(
                tree(&entry.path()).into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)),
            );
        } else if kind.is_file() {
            files.extend(std::fs::read(entry.path()).map(|bytes| (name, bytes)));
        }
    }
    files
}
