//! A real Secret Service for one test: gnome-keyring on a private bus, in a scratch home.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::sandbox::Running;

const SERVICE: &str = "brukit-bruno";

/// The bus starts no service by itself, so a stopped keyring stays stopped and no dialog can open.
const BUS_CONFIGURATION: &str = r#"<busconfig>
  <type>session</type>
  <listen>unix:path=SOCKET</listen>
  <auth>EXTERNAL</auth>
  <policy context="default">
    <allow send_destination="*"/>
    <allow receive_sender="*"/>
    <allow own="*"/>
  </policy>
</busconfig>"#;

/// A keyring that ends with its test. A server reaches it through [`Keyring::variable`].
pub struct Keyring {
    daemon: Option<Running>,
    _bus: Running,
    address: String,
    home: TempDir,
}

impl Keyring {
    /// An empty, unlocked keyring.
    pub fn start() -> Self {
        let mut keyring = Self::stopped();
        keyring.unlock();
        keyring
    }

    /// A daemon that answers but has no keyring to store anything in.
    pub fn without_default() -> Self {
        let mut keyring = Self::stopped();
        keyring.launch(None);
        keyring
    }

    /// A bus with no Secret Service on it, until [`Keyring::unlock`].
    pub fn stopped() -> Self {
        let home = tempfile::Builder::new().prefix("keyring").tempdir().expect("a scratch folder");
        let configuration = home.path().join("bus.conf");
        let socket = home.path().join("bus").display().to_string();
        fs::write(&configuration, BUS_CONFIGURATION.replace("SOCKET", &socket)).expect("a writable folder");
        let mut bus = Command::new("dbus-daemon")
            .args(["--nofork", "--print-address", "--config-file"])
            .arg(configuration)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(Running)
            .expect("dbus-daemon, from the package dbus");
        let mut address = String::new();
        BufReader::new(bus.0.stdout.take().expect("a pipe")).read_line(&mut address).expect("an address");
        assert!(address.starts_with("unix:"), "dbus-daemon did not start");
        Self { daemon: None, _bus: bus, address: address.trim().to_owned(), home }
    }

    /// The environment variable, and its value, that leads a program to this keyring.
    pub fn variable(&self) -> (&'static str, &str) {
        ("DBUS_SESSION_BUS_ADDRESS", &self.address)
    }

    /// Locks the keyring.
    pub fn lock(&self) {
        self.ask(&[
            "--dest=org.freedesktop.secrets",
            "/org/freedesktop/secrets",
            "org.freedesktop.Secret.Service.Lock",
            "array:objpath:/org/freedesktop/secrets/collection/login",
        ]);
    }

    /// Brings the keyring back, unlocked and with its entries, from any state. Without a display
    /// only a new daemon can be given the password.
    pub fn unlock(&mut self) {
        self.stop();
        self.launch(Some("password"));
    }

    /// Ends the daemon and leaves the bus.
    pub fn stop(&mut self) {
        self.daemon = None;
        self.wait_until_served(false);
    }

    /// Makes the daemon hang, as it does behind an unlock dialog that nobody answers.
    pub fn freeze(&self) {
        let daemon = self.daemon.as_ref().expect("a running daemon");
        let stop = format!("kill -STOP {}", daemon.0.id());
        assert!(Command::new("sh").args(["-c", &stop]).status().expect("sh").success());
    }

    /// Every value that brukit has stored, sorted, as `secret-tool` sees them. A value of several
    /// lines is cut to its first.
    pub fn values(&self) -> Vec<String> {
        let found = self.output("secret-tool", &["search", "--all", "service", SERVICE]);
        let mut values: Vec<_> =
            found.lines().filter_map(|line| line.strip_prefix("secret = ")).map(str::to_owned).collect();
        values.sort();
        values
    }

    /// The exact value of one account; empty if there is none.
    pub fn value(&self, account: &str) -> String {
        self.output("secret-tool", &["lookup", "service", SERVICE, "username", account])
    }

    fn launch(&mut self, password: Option<&str>) {
        let mut daemon = self
            .command("gnome-keyring-daemon")
            .args(["--foreground", "--components=secrets"])
            .args(password.map(|_| "--unlock"))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map(Running)
            .expect("gnome-keyring-daemon, from the package gnome-keyring");
        let mut input = daemon.0.stdin.take().expect("a pipe");
        input.write_all(password.unwrap_or_default().as_bytes()).expect("a daemon that reads");
        drop(input);
        self.daemon = Some(daemon);
        self.wait_until_served(true);
    }

    fn wait_until_served(&self, served: bool) {
        let question = [
            "--dest=org.freedesktop.DBus",
            "/",
            "org.freedesktop.DBus.NameHasOwner",
            "string:org.freedesktop.secrets",
        ];
        let deadline = Instant::now() + Duration::from_secs(60);
        while self.ask(&question).contains("true") != served {
            assert!(Instant::now() < deadline, "gnome-keyring did not start or stop");
            sleep(Duration::from_millis(20));
        }
    }

    fn ask(&self, message: &[&str]) -> String {
        let reply = self.output("dbus-send", &[&["--session", "--print-reply"], message].concat());
        assert!(reply.starts_with("method return"), "no reply to {message:?}");
        reply
    }

    fn output(&self, program: &str, arguments: &[&str]) -> String {
        let output = self.command(program).args(arguments).output();
        let output = output.unwrap_or_else(|error| panic!("{program} must be installed: {error}"));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .envs([("HOME", self.home.path()), ("XDG_RUNTIME_DIR", self.home.path())])
            .envs([self.variable(), ("LANG", "C.UTF-8")]);
        command
    }
}
