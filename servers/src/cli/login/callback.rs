//! The listener on loopback to which the browser brings the answer of one login.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use brukit_core::{Code, Error, Result};
use http::Uri;

use crate::cli::runtime;

/// For a collection that names none. Servers are meant to allow any port for such an address (RFC 8252).
const ANY_PORT: &str = "http://127.0.0.1:0/callback";
/// Other programs on localhost may have left many cookies.
const LONGEST_HEAD: u64 = 256 << 10;
const POLL: Duration = Duration::from_millis(25);
/// Browsers open spare connections on which they say nothing.
const SILENCE: Duration = Duration::from_secs(30);

pub(super) struct Listener {
    url: String,
    path: String,
    sockets: Vec<TcpListener>,
}

/// The request with which the browser came back. It waits for its page.
pub(super) struct Visit {
    query: String,
    connection: TcpStream,
}

impl Listener {
    /// Listens where `url` says. The port 0 is any free one.
    pub(super) fn bind(url: &str) -> Result<Self> {
        let url = if url.is_empty() { ANY_PORT } else { url };
        let Some((uri, address)) = loopback(url) else {
            return Err(Error::invalid(
                format!(
                    "The callback URL {url:?} is no http:// address on this machine, so no answer could arrive."
                ),
                "Register one such as http://127.0.0.1:8765/callback with the server, and give it with --callback-url \
                 or as the auth's callbackUrl.",
            ));
        };
        let cannot_listen = |error: io::Error| {
            let hint =
                "End the program that has that port, or give another registered address with --callback-url.";
            Error::new(Code::IoError, format!("Nothing can listen at {url}: {error}."), hint)
        };
        let first = TcpListener::bind((address, uri.port_u16().unwrap_or(80))).map_err(cannot_listen)?;
        let port = first.local_addr().map_err(cannot_listen)?.port();
        let mut sockets = vec![first];
        if uri.host().is_some_and(|host| host.eq_ignore_ascii_case("localhost")) {
            // A browser tries this address first, so another program there would get the code.
            match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
                Err(error) if error.kind() == io::ErrorKind::AddrInUse => return Err(cannot_listen(error)),
                second => sockets.extend(second),
            }
        }
        sockets.iter().try_for_each(|socket| socket.set_nonblocking(true)).map_err(cannot_listen)?;
        // The server compares the address with the registered one, so it is otherwise kept as it is spelled.
        let url = if uri.port_u16() == Some(0) {
            url.replacen(":0", &format!(":{port}"), 1)
        } else {
            url.to_owned()
        };
        Ok(Self { url, path: uri.path().to_owned(), sockets })
    }

    pub(super) fn url(&self) -> &str {
        &self.url
    }

    /// Waits for the first request that is an answer, and stops listening.
    pub(super) fn wait(self, timeout: Duration) -> Result<Visit> {
        let (started, (sender, visits)) = (Instant::now(), mpsc::channel());
        while started.elapsed() < timeout && !runtime::is_stopping() {
            for (connection, _) in self.sockets.iter().filter_map(|socket| socket.accept().ok()) {
                let (path, sender) = (self.path.clone(), sender.clone());
                std::thread::spawn(move || receive(connection, &path, &sender));
            }
            if let Ok(visit) = visits.recv_timeout(POLL) {
                return Ok(visit);
            }
        }
        Err(Error::new(
            Code::RunTimeout,
            format!("No answer came to {} within {} ms.", self.url, timeout.as_millis()),
            "The server must have that address registered, and the browser must reach it. From another machine, \
             forward its port with ssh -L.",
        ))
    }
}

impl Visit {
    pub(super) fn query(&self) -> &str {
        &self.query
    }

    /// Tells the browser how the login ended.
    pub(super) fn answer(self, outcome: Result<(), &str>) {
        drop(match outcome {
            Ok(()) => respond(self.connection, "200 OK", "You are logged in, and can close this tab."),
            Err(reason) => {
                respond(self.connection, "400 Bad Request", &format!("The login failed. {reason}"))
            }
        });
    }
}

fn loopback(url: &str) -> Option<(Uri, IpAddr)> {
    let uri: Uri = url.parse().ok()?;
    let address = match uri.host()?.trim_matches(['[', ']']) {
        name if name.eq_ignore_ascii_case("localhost") => Ipv4Addr::LOCALHOST.into(),
        address => address.parse::<IpAddr>().ok()?,
    };
    if uri.scheme_str() == Some("http") && address.is_loopback() { Some((uri, address)) } else { None }
}

/// Passes on a request for `path` that has a code or an error. Anything else, such as an icon, is not found.
fn receive(connection: TcpStream, path: &str, visits: &Sender<Visit>) -> io::Result<()> {
    connection.set_nonblocking(false)?;
    connection.set_read_timeout(Some(SILENCE))?;
    let mut lines = BufReader::new((&connection).take(LONGEST_HEAD)).lines();
    let request_line = lines.next().transpose()?.unwrap_or_default();
    // Closing with unread headers would reset the connection before the page is shown.
    lines.map_while(Result::ok).take_while(|line| !line.is_empty()).for_each(drop);

    let target = request_line.strip_prefix("GET ").and_then(|rest| rest.split(' ').next());
    match target.and_then(|target| target.split_once('?')) {
        Some((asked, query))
            if asked == path
                && query.split('&').any(|it| it.starts_with("code=") || it.starts_with("error=")) =>
        {
            drop(visits.send(Visit { query: query.to_owned(), connection }));
            Ok(())
        }
        _ => respond(connection, "404 Not Found", "This address only takes the answer to a login."),
    }
}

/// The page is plain text, because it may quote the server.
fn respond(mut connection: TcpStream, status: &str, text: &str) -> io::Result<()> {
    let page = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\nX-Content-Type-Options: nosniff\r\n\
         Cache-Control: no-store\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{text}",
        text.len()
    );
    connection.write_all(page.as_bytes())
}
