//! From a command's words to the options that decide what it sends.

use super::body::{Data, Part};
use crate::{Error, Result};

const MOST_NAMED: usize = 60;

/// The short flags that take a value or are carried over, with their long names.
const SHORT: &str = "A=user-agent b=cookie c=cookie-jar C=continue-at d=data D=dump-header e=referer E=cert F=form \
    g=globoff G=get H=header I=head K=config L=location m=max-time o=output P=ftp-port Q=quote r=range \
    t=telnet-option T=upload-file u=user U=proxy-user w=write-out x=proxy X=request y=speed-time Y=speed-limit \
    z=time-cond :=next";

/// The long flags that take a value, which must not be mistaken for the URL.
const WITH_VALUE: &str = "abstract-unix-socket alt-svc aws-sigv4 cacert capath cert cert-type ciphers config \
    connect-timeout connect-to continue-at cookie cookie-jar create-file-mode crlfile curves data data-ascii \
    data-binary data-raw data-urlencode delegation dns-interface dns-ipv4-addr dns-ipv6-addr dns-servers doh-url \
    dump-header ech egd-file engine etag-compare etag-save expect100-timeout form form-string ftp-account \
    ftp-alternative-to-user ftp-method ftp-port ftp-ssl-ccc-mode happy-eyeballs-timeout-ms haproxy-clientip header \
    hostpubmd5 hostpubsha256 hsts interface ip-tos ipfs-gateway json keepalive-cnt keepalive-time key key-type krb \
    libcurl limit-rate local-port login-options mail-auth mail-from mail-rcpt max-filesize max-redirs max-time \
    netrc-file noproxy oauth2-bearer output output-dir parallel-max pass pinnedpubkey preproxy proto proto-default \
    proto-redir proxy proxy-cacert proxy-capath proxy-cert proxy-cert-type proxy-ciphers proxy-crlfile proxy-header \
    proxy-key proxy-key-type proxy-pass proxy-pinnedpubkey proxy-service-name proxy-tls13-ciphers proxy-tlsauthtype \
    proxy-tlspassword proxy-tlsuser proxy-user proxy1.0 pubkey quote random-file range rate referer request \
    request-target resolve retry retry-delay retry-max-time sasl-authzid service-name socks4 socks4a socks5 \
    socks5-gssapi-service socks5-hostname speed-limit speed-time stderr telnet-option tftp-blksize time-cond tls-max \
    tls13-ciphers tlsauthtype tlspassword tlsuser trace trace-ascii trace-config unix-socket upload-file url \
    url-query user user-agent variable vlan-priority write-out";

#[derive(Default)]
pub(super) struct Options {
    pub(super) urls: Vec<String>,
    pub(super) method: Option<String>,
    /// The lines of `-H`.
    pub(super) headers: Vec<String>,
    /// What other flags set, unless `-H` has a header of that name.
    pub(super) implied_headers: Vec<(&'static str, String)>,
    pub(super) cookies: Vec<String>,
    pub(super) data: Data,
    pub(super) query: Data,
    pub(super) parts: Vec<Part>,
    pub(super) upload: Option<String>,
    pub(super) user: Option<String>,
    pub(super) bearer: Option<String>,
    /// Bruno's name for the way in which `user` logs in, unless that is `basic`.
    pub(super) login: Option<&'static str>,
    pub(super) aws_scope: Option<String>,
    pub(super) is_get: bool,
    pub(super) is_head: bool,
    pub(super) is_glob_off: bool,
    pub(super) follows_redirects: bool,
    pub(super) most_redirects: Option<u32>,
    pub(super) timeout_ms: Option<u32>,
}

/// Reads one command. The flags that a request has no place for are added to `left_out`.
pub(super) fn read(words: &[String], left_out: &mut Vec<String>) -> Result<Options> {
    let mut words = words.iter().map(String::as_str);
    let program = words.next().and_then(|path| path.rsplit(['/', '\\']).next());
    if !matches!(program, Some("curl" | "curl.exe")) {
        let hint = "Give only curl commands, as for bash. A line that goes on in the next must end with a backslash.";
        return Err(Error::invalid("it does not start with curl.", hint));
    }
    let mut options = Options::default();
    while let Some(word) = words.next() {
        if word == "--" {
            options.urls.extend(words.by_ref().map(str::to_owned));
        } else if !word.starts_with('-') {
            options.urls.push(word.to_owned());
        }
        for Flag { spelling, name, attached } in flags_in(word)? {
            let value = match attached {
                None if takes_value(name) => words.next().ok_or_else(|| {
                    Error::invalid(format!("{spelling} has no value."), "Give the whole command.")
                })?,
                attached => attached.unwrap_or_default(),
            };
            let is_kept = options.set(name, value).map_err(|error| error.within(&spelling))?;
            if !is_kept && !left_out.contains(&spelling) {
                left_out.push(spelling);
            }
            if left_out.len() > MOST_NAMED {
                let message = format!("it has more than {MOST_NAMED} flags that cannot be imported.");
                return Err(Error::invalid(
                    message,
                    "Check its quotes, and remove the flags that send nothing.",
                ));
            }
        }
    }
    Ok(options)
}

struct Flag<'a> {
    spelling: String,
    /// The long name; empty for a short flag that does not matter.
    name: &'a str,
    attached: Option<&'a str>,
}

/// The flags in one word: none, a long one, or a bundle of short ones.
fn flags_in(word: &str) -> Result<Vec<Flag<'_>>> {
    let malformed = || Error::invalid("a word starts with - but is no flag.", "Check the command's quotes.");
    if let Some(long) = word.strip_prefix("--").filter(|long| !long.is_empty()) {
        let (name, attached) = long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
        let is_a_name =
            name.len() <= 32 && name.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c));
        if !is_a_name {
            return Err(malformed());
        }
        return Ok(vec![Flag { spelling: format!("--{name}"), name, attached }]);
    }
    let mut flags = Vec::new();
    let mut letters = word.strip_prefix('-').filter(|rest| *rest != "-").unwrap_or_default().chars();
    while let Some(letter) = letters.next() {
        if !letter.is_ascii_alphanumeric() && !"#:".contains(letter) {
            return Err(malformed());
        }
        let long = SHORT.split(' ').find_map(|entry| entry.strip_prefix(letter)?.strip_prefix('='));
        let name = long.unwrap_or_default();
        let attached = Some(letters.as_str()).filter(|rest| takes_value(name) && !rest.is_empty());
        flags.push(Flag { spelling: format!("-{letter}"), name, attached });
        if attached.is_some() {
            break;
        }
    }
    Ok(flags)
}

fn takes_value(name: &str) -> bool {
    WITH_VALUE.split(' ').any(|known| known == name)
}

impl Options {
    /// Whether the flag is carried over.
    fn set(&mut self, name: &str, value: &str) -> Result<bool> {
        let owned = value.to_owned();
        match name {
            "url" => self.urls.push(owned),
            "request" => self.method = Some(owned),
            "header" if !value.starts_with('@') => self.headers.push(owned),
            "user-agent" => self.imply("User-Agent", value),
            "referer" => self.imply("Referer", value.trim_end_matches(";auto")),
            "range" => self.imply("Range", &format!("bytes={value}")),
            // Without a `=` it names a file of cookies.
            "cookie" if value.contains('=') || value.starts_with("{{") => self.cookies.push(owned),
            "data" | "data-ascii" | "data-binary" => self.data.add_text_or_file(value, "&")?,
            "data-raw" => self.data.add(value, "&"),
            "data-urlencode" => self.data.add_encoded(value)?,
            "json" => {
                self.data.add_text_or_file(value, "")?;
                self.imply("Content-Type", "application/json");
                self.imply("Accept", "application/json");
            }
            "url-query" => match value.strip_prefix('+') {
                Some(as_it_is) => self.query.add(as_it_is, "&"),
                None => self.query.add_encoded(value)?,
            },
            "form" | "form-string" => self.parts.push(Part::read(value, name == "form-string")?),
            "upload-file" => self.upload = Some(super::body::file_path(value)?),
            "user" => self.user = Some(owned),
            "oauth2-bearer" => self.bearer = Some(owned),
            "aws-sigv4" => self.aws_scope = Some(owned),
            "basic" => self.login = None,
            "digest" => self.login = Some("digest"),
            "ntlm" => self.login = Some("ntlm"),
            "get" => self.is_get = true,
            "head" => self.is_head = true,
            "globoff" => self.is_glob_off = true,
            "location" | "location-trusted" => self.follows_redirects = true,
            "max-redirs" => {
                self.most_redirects = value.parse().ok();
                return Ok(self.most_redirects.is_some());
            }
            "max-time" => {
                self.timeout_ms = value.parse().ok().map(|seconds: f64| (seconds * 1000.0) as u32);
                return Ok(self.timeout_ms.is_some());
            }
            "next" => {
                return Err(Error::invalid("it starts another request.", "Write one curl command for each."));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn imply(&mut self, name: &'static str, value: &str) {
        self.implied_headers.retain(|(earlier, _)| *earlier != name);
        self.implied_headers.push((name, value.to_owned()));
    }
}
