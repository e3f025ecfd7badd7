//! Lists of hosts, as the user's settings and a secret's binding have them.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr};

use crate::text::lines::clip;
use crate::{Error, Result};

/// Windows keeps about 1,200 characters in one keychain entry, and a message may quote the whole list.
const MOST_BYTES: usize = 1_000;

/// One or more hosts, each `name`, `name:port` or `*.name`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hosts(Vec<Host>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Host {
    /// In lower case, without a final dot. An IPv6 address has its brackets.
    name: String,
    /// Whether it stands for the names below `name`, and not for that itself.
    is_wildcard: bool,
    port: Option<u16>,
}

impl Hosts {
    /// Reads a list. An empty one is refused too, so that no mistake can mean "any host".
    pub fn parse(texts: &[impl AsRef<str>]) -> Result<Self> {
        const HINT: &str = "Write each host as name, name:port or *.name, with no scheme or path: \
            api.example.com, localhost:3000, [::1]:3000, *.example.com. Write a name that is not ASCII in Punycode.";
        let mut hosts = Vec::new();
        for text in texts.iter().map(AsRef::as_ref) {
            let Some(host) = Host::parse(text) else {
                return Err(Error::invalid(format!("{:?} is not a host.", clip(text, 300)), HINT));
            };
            hosts.push(host);
        }
        if hosts.is_empty() {
            return Err(Error::invalid("The list of hosts is empty.", HINT));
        }
        Ok(Self(hosts))
    }

    /// The same for a secret's binding, which has to fit into a keychain entry.
    pub(crate) fn parse_binding(texts: &[impl AsRef<str>]) -> Result<Self> {
        let hosts = Self::parse(texts)?;
        if hosts.to_string().len() > MOST_BYTES {
            let message = format!("The list of hosts is longer than {MOST_BYTES} characters.");
            return Err(Error::invalid(message, "Name fewer, or use *.name."));
        }
        Ok(hosts)
    }

    /// Whether `host`, and all that it stands for, is among these.
    pub(crate) fn include(&self, host: &Host) -> bool {
        self.0.iter().any(|own| own.includes(host))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Host> {
        self.0.iter()
    }

    /// Each host in its plain spelling.
    pub fn to_vec(&self) -> Vec<String> {
        self.0.iter().map(Host::to_string).collect()
    }
}

impl Host {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_ascii_lowercase();
        let (name, port) = match text.rsplit_once(':') {
            Some((name, port)) if !text.ends_with(']') => (name, Some(parse_port(port)?)),
            _ => (text.as_str(), None),
        };
        if let Some(address) = name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            let address: Ipv6Addr = address.parse().ok()?;
            let name = address.to_ipv4_mapped().map_or(format!("[{address}]"), |inner| inner.to_string());
            return Some(Self { name, is_wildcard: false, port });
        }
        let is_wildcard = name.starts_with("*.");
        let name = if is_wildcard { &name[2..] } else { name };
        let name = name.strip_suffix('.').unwrap_or(name);
        let is_label = |label: &str| {
            !label.is_empty()
                && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        // A URL parser takes a name that ends in a number for an address, in one of many spellings.
        let last = name.rsplit('.').next()?;
        let is_address = last.starts_with("0x") || last.bytes().all(|byte| byte.is_ascii_digit());
        let is_valid = match is_address {
            true => !is_wildcard && name.parse::<Ipv4Addr>().is_ok(),
            false => name.split('.').all(is_label),
        };
        if is_valid { Some(Self { name: name.to_owned(), is_wildcard, port }) } else { None }
    }

    /// The host with `port`, unless it has one.
    pub(crate) fn or_port(self, port: u16) -> Self {
        Self { port: self.port.or(Some(port)), ..self }
    }

    fn includes(&self, other: &Self) -> bool {
        let is_below = other.name.strip_suffix(&self.name).is_some_and(|start| start.ends_with('.'));
        let is_same = self.name == other.name && self.is_wildcard == other.is_wildcard;
        (is_same || self.is_wildcard && is_below) && (self.port.is_none() || self.port == other.port)
    }
}

fn parse_port(text: &str) -> Option<u16> {
    match text.parse() {
        Ok(port @ 1..) if !text.starts_with('+') => Some(port),
        _ => None,
    }
}

impl fmt::Display for Host {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", if self.is_wildcard { "*." } else { "" }, self.name)?;
        self.port.map_or(Ok(()), |port| write!(formatter, ":{port}"))
    }
}

impl fmt::Display for Hosts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.to_vec().join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_has_one_spelling() {
        let given = [
            " API.Example.com. ",
            "*.a.test:8443",
            "[0:0::1]:80",
            "[::FFFF:127.0.0.1]",
            "db_1",
            "10.0.0.1:1",
        ];
        assert_eq!(
            Hosts::parse(&given).unwrap().to_string(),
            "api.example.com, *.a.test:8443, [::1]:80, 127.0.0.1, db_1, 10.0.0.1:1"
        );
    }

    #[test]
    fn a_malformed_host_is_refused_with_its_text() {
        let malformed = "* *. *:80 *.*.a a.*.b *a.b .a a..b https://a.test a.test/ a:0 a:65536 a: a:+1 :80 ::1 [a] \
                         me@a.test a;b a,b bücher.test 127.1 0x7f000001 010.0.0.1 *.0.0.1 10.0.0.0/8 {{host}}";
        for text in malformed.split_whitespace().chain(["", "a b"]) {
            let error = Hosts::parse(&["fine.test", text]).unwrap_err();
            assert_eq!(error.message(), format!("{text:?} is not a host."));
        }
        assert!(Hosts::parse(&[""; 0]).is_err());
    }

    #[test]
    fn a_list_includes_only_what_is_no_wider() {
        let hosts = Hosts::parse(&["a.test", "b.test:80", "*.c.test"]).unwrap();
        let includes = |text: &str| hosts.include(&Host::parse(text).unwrap());
        for text in ["a.test", "a.test:1", "b.test:80", "x.c.test", "x.y.c.test:1", "*.c.test", "*.x.c.test"]
        {
            assert!(includes(text), "{text}");
        }
        for text in
            ["*.a.test", "x.a.test", "b.test", "b.test:81", "c.test", "xc.test", "*.test", "c.test.evil"]
        {
            assert!(!includes(text), "{text}");
        }
    }
}
