//! The folders that the client has open, which the revisions with a handshake call roots.

use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use percent_encoding::percent_decode_str;
use rmcp::RoleServer;
use rmcp::service::{Peer, RequestContext};
use tokio::runtime::Handle;

use super::lock;

/// How long after the question calls still wait for the answer.
const PATIENCE: Duration = Duration::from_secs(2);

/// Asks the client at the first need, and again only after it has announced a change.
#[derive(Default)]
pub(super) struct Roots {
    current: Mutex<Option<Arc<Listing>>>,
}

/// One `roots/list` request. An answer that comes too late for one call still serves the later ones.
struct Listing {
    deadline: Instant,
    folders: Mutex<Option<Vec<PathBuf>>>,
    answered: Condvar,
}

impl Roots {
    /// Blocks, so it must not be called on the thread of `runtime`.
    pub(super) fn get(&self, context: &RequestContext<RoleServer>, runtime: &Handle) -> Vec<PathBuf> {
        // From 2026-07-28 on, a server may send no requests.
        let may_ask = context.protocol_version().is_some_and(|revision| revision.has_initialize());
        if !may_ask || context.client_capabilities().is_none_or(|client| client.roots.is_none()) {
            return Vec::new();
        }
        let listing = lock(&self.current).get_or_insert_with(|| Listing::ask(&context.peer, runtime)).clone();
        listing.wait()
    }

    pub(super) fn forget(&self) {
        *lock(&self.current) = None;
    }
}

impl Listing {
    fn ask(client: &Peer<RoleServer>, runtime: &Handle) -> Arc<Self> {
        let deadline = Instant::now() + PATIENCE;
        let listing = Arc::new(Self { deadline, folders: Mutex::default(), answered: Condvar::new() });
        let (client, shared) = (client.clone(), listing.clone());
        runtime.spawn(async move {
            let folders = list(&client).await;
            *lock(&shared.folders) = Some(folders);
            shared.answered.notify_all();
        });
        listing
    }

    fn wait(&self) -> Vec<PathBuf> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        let waited = self.answered.wait_timeout_while(lock(&self.folders), left, |folders| folders.is_none());
        waited.unwrap_or_else(PoisonError::into_inner).0.clone().unwrap_or_default()
    }
}

#[expect(deprecated, reason = "roots are asked for only in the revisions that have them")]
async fn list(client: &Peer<RoleServer>) -> Vec<PathBuf> {
    match client.list_roots().await {
        Ok(answer) => answer.roots.iter().filter_map(|root| path_of(&root.uri)).collect(),
        Err(_) => Vec::new(),
    }
}

/// The absolute path that a `file:` URI names. A folder has no query or fragment, so `?` and `#` are taken
/// as part of a name that the client did not escape.
fn path_of(uri: &str) -> Option<PathBuf> {
    let (scheme, rest) = uri.split_once(':')?;
    if !scheme.eq_ignore_ascii_case("file") {
        return None;
    }
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
        None => ("", rest),
    };
    let host = if host.eq_ignore_ascii_case("localhost") { "" } else { host };
    let path = native_path(host, percent_decode_str(path).collect())?;
    if path.is_absolute() { Some(path) } else { None }
}

#[cfg(unix)]
fn native_path(host: &str, path: Vec<u8>) -> Option<PathBuf> {
    use std::os::unix::ffi::OsStringExt;
    if host.is_empty() { Some(std::ffi::OsString::from_vec(path).into()) } else { None }
}

#[cfg(not(unix))]
fn native_path(host: &str, path: Vec<u8>) -> Option<PathBuf> {
    let path = String::from_utf8(path).ok()?.replace('/', "\\");
    Some(match host {
        "" => path.strip_prefix('\\').unwrap_or(&path).into(),
        // Some clients put the drive where the host belongs.
        drive if drive.contains(':') => format!("{drive}{path}").into(),
        server => format!(r"\\{server}{path}").into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_absolute_file_uris_name_a_folder() {
        for uri in ["", "/srv/shop", "https://example.test/shop", "file:shop", "file:", "file://"] {
            assert_eq!(path_of(uri), None, "{uri}");
        }
    }

    #[test]
    fn a_file_uri_is_decoded() {
        let unix = [
            ("file:///srv/caf%C3%A9%20shop/", Some("/srv/café shop")),
            ("FILE://LocalHost/srv/a+b%2541", Some("/srv/a+b%41")),
            ("file:/srv/c#/100%", Some("/srv/c#/100%")),
            ("file://server/share", None),
        ];
        let windows = [
            ("file:///c%3A/caf%C3%A9%20shop", Some(r"c:\café shop")),
            ("file://localhost/C:/shop", Some(r"C:\shop")),
            (r"file://C:\shop", Some(r"C:\shop")),
            ("file://server/share/shop", Some(r"\\server\share\shop")),
        ];
        for (uri, path) in if cfg!(unix) { unix } else { windows } {
            assert_eq!(path_of(uri), path.map(PathBuf::from), "{uri}");
        }
    }
}
