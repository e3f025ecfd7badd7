//! Where one run may send: the user's settings, and the bindings of the secrets that it is given.

use std::collections::BTreeSet;

use crate::bruno::model::url::Url;
use crate::bruno::model::{Host, Hosts};
use crate::bruno::settings::Policy;
use crate::bruno::store::script_variables::Binding;
use crate::ports::bru::{HostRule, Job};
use crate::{Code, Error, Result};

/// The methods that a read-only host gets.
const SAFE_METHODS: [&str; 3] = ["GET", "HEAD", "OPTIONS"];

/// What stands for the method of a request that has none of HTTP's.
pub(super) const GRPC: &str = "GRPC";
pub(super) const WEB_SOCKET: &str = "WS";

pub(super) struct HostRules {
    /// A host has to be in each.
    allowed: Vec<Rule>,
    read_only: Option<Rule>,
    may_lack_guards: bool,
}

struct Rule {
    hosts: Hosts,
    /// A clause that can follow "because".
    text: String,
}

impl HostRules {
    pub(super) fn new(policy: &Policy, bindings: &BTreeSet<Binding>) -> Self {
        let mut allowed = Vec::new();
        if let Some(hosts) = policy.allowed_hosts.clone() {
            allowed.push(Rule { text: format!("BRUNO_MCP_ALLOWED_HOSTS allows only {hosts}"), hosts });
        }
        for Binding { secret, hosts } in bindings.iter().cloned() {
            let text = format!(
                "the run uses the secret {secret:?}, or a value from a run with it, which is bound to {hosts}"
            );
            allowed.push(Rule { hosts, text });
        }
        let read_only = policy.read_only_hosts.clone().map(|hosts| Rule {
            text: format!("BRUNO_MCP_READ_ONLY_HOSTS lets {hosts} get only GET, HEAD and OPTIONS"),
            hosts,
        });
        Self { allowed, read_only, may_lack_guards: policy.allow_unguarded_cli }
    }

    /// Puts the rules into a job. Where there is one, the job cannot do without the guards that enforce it.
    pub(super) fn apply(&self, job: &mut Job) -> Result<()> {
        let Some(first) = self.allowed.first().or(self.read_only.as_ref()) else {
            job.may_lack_guards = self.may_lack_guards;
            return Ok(());
        };
        if job.developer_sandbox {
            return Err(Error::new(
                Code::OptInRequired,
                format!("The developer sandbox is refused, because {}.", first.text),
                "A script in it could get around that rule, so no opt-in allows it. Run in the safe sandbox.",
            ));
        }
        let for_job = |rule: &Rule| HostRule::new(rule.hosts.to_vec(), rule.text.clone());
        job.allowed_hosts = self.allowed.iter().map(for_job).collect();
        job.read_only_hosts = self.read_only.as_ref().map(for_job);
        Ok(())
    }

    /// The rule that would stop a request, unless a part of its host is unknown or hidden. This only foretells:
    /// the guards decide, as connections are made.
    pub(super) fn broken_by(&self, method: &str, url: &Url<'_>) -> Option<&str> {
        let is_plain = match method {
            GRPC => false,
            WEB_SOCKET => url.scheme.eq_ignore_ascii_case("ws://"),
            _ => true,
        };
        let host =
            &Host::parse(url.host())?.or_port(url.http_port().unwrap_or(if is_plain { 80 } else { 443 }));
        let is_refused = |rule: &&Rule| rule.hosts.include(host) && !SAFE_METHODS.contains(&method);
        let outside = self.allowed.iter().find(|rule| !rule.hosts.include(host));
        Some(&outside.or(self.read_only.iter().find(is_refused))?.text)
    }
}
