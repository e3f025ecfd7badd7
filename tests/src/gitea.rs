//! A real Gitea for one test: an API with a login and a description, on loopback, in a scratch home.

use std::fs::File;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::sandbox::Running;
use crate::{Outcome, Sandbox, eventually, named_by};

/// Everything that would reach another host is off. Tests in a container often run as root.
const CONFIGURATION: &str = "\
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true

[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true

[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL

[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true

[repository]
DISABLE_MIGRATIONS = true

[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false

[openid]
ENABLE_OPENID_SIGNIN = false

[cron.update_checker]
ENABLED = false

[mailer]
ENABLED = false

[mirror]
ENABLED = false

[federation]
ENABLED = false
";

/// The program that `BRUKIT_GITEA` names, with one user and no repositories. It ends with its test.
pub struct Gitea {
    /// Before the sandbox, so that it is killed before its folder is removed.
    server: Running,
    sandbox: Sandbox,
    address: SocketAddr,
}

impl Gitea {
    /// The name of the user, who is an administrator.
    pub const USER: &str = "tester";
    /// That user's password.
    pub const PASSWORD: &str = "correct-horse-7";

    /// Starts one, and waits until it answers.
    pub fn start() -> Self {
        let sandbox = Sandbox::new();
        // Held during the set-up, so that no other test takes the port.
        let reserved = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = reserved.local_addr().unwrap();
        sandbox.write("app.ini", CONFIGURATION.replace("{port}", &address.port().to_string()));
        Outcome::of(command(&sandbox).arg("migrate")).success();
        Outcome::of(
            command(&sandbox)
                .args(["admin", "user", "create", "--admin", "--must-change-password=false"])
                .args(["--username", Self::USER, "--password", Self::PASSWORD])
                .args(["--email", "tester@example.test"]),
        )
        .success();
        drop(reserved);

        let log = File::create(sandbox.path("web.log")).unwrap();
        let mut web = command(&sandbox);
        web.arg("web").stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log);
        let mut gitea = Self { server: Running(web.spawn().unwrap()), sandbox, address };
        eventually("Gitea answers", || {
            let has_ended = gitea.server.0.try_wait().unwrap().is_some();
            assert!(!has_ended, "Gitea ended:\n{}", gitea.sandbox.read("web.log"));
            gitea.get("/api/healthz").is_some()
        });
        gitea
    }

    /// Such as `http://127.0.0.1:3000`. The API is below `/api/v1`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The Swagger 2 description that it serves. It has a `basePath` and no `host`.
    pub fn description(&self) -> String {
        self.get("/swagger.v1.json").expect("Gitea serves its description")
    }

    /// The body of a successful response. HTTP/1.0 keeps it from being chunked.
    fn get(&self, path: &str) -> Option<String> {
        let mut stream = TcpStream::connect(self.address).ok()?;
        stream.set_read_timeout(Some(Duration::from_secs(30))).ok()?;
        stream.write_all(format!("GET {path} HTTP/1.0\r\nHost: {}\r\n\r\n", self.address).as_bytes()).ok()?;
        let mut response = String::new();
        stream.read_to_string(&mut response).ok()?;
        let (_, body) = response.strip_prefix("HTTP/1.0 200")?.split_once("\r\n\r\n")?;
        Some(body.to_owned())
    }
}

fn command(sandbox: &Sandbox) -> Command {
    let mut command = sandbox.program(named_by("BRUKIT_GITEA"));
    command.arg("--work-path").arg(sandbox.path(".")).arg("--config").arg(sandbox.path("app.ini"));
    command
}
