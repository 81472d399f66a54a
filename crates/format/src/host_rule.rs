//! A host in a permission: `host`, `host:port` or `*.domain`.

use std::net::Ipv6Addr;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Problem;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(try_from = "String")]
#[ts(type = "string")]
pub struct HostRule(String);

fn split(rule: &str) -> (&str, Option<&str>) {
    match rule.rsplit_once(':') {
        Some((host, port)) if !rule.ends_with(']') => (host, Some(port)),
        _ => (rule, None),
    }
}

impl TryFrom<String> for HostRule {
    type Error = Problem;

    fn try_from(text: String) -> Result<Self, Problem> {
        let rule = text.trim().to_ascii_lowercase();
        let (host, port) = split(&rule);
        let label =
            |label: &str| !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
        let legal_host = match (host.strip_prefix("*."), host.strip_prefix('[')) {
            (Some(domain), _) => {
                domain.contains('.') && domain.split('.').all(label) && !domain.ends_with(|c: char| c.is_ascii_digit())
            }
            (_, Some(address)) => address.strip_suffix(']').is_some_and(|address| address.parse::<Ipv6Addr>().is_ok()),
            _ => host.split('.').all(label),
        };
        if legal_host && port.is_none_or(|port| port.parse::<u16>().is_ok()) {
            return Ok(Self(rule));
        }
        let fix = "Write host, host:port or *.domain, with no scheme or path, such as api.example.com.";
        Err(Problem::new(format!("{text:?} is not a host"), fix))
    }
}

impl AsRef<Self> for HostRule {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl std::fmt::Display for HostRule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl HostRule {
    /// The narrowest rule that covers an http or https address.
    pub fn of_url(text: &str) -> Result<Self, Problem> {
        let url = url::Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let rule = url.and_then(|url| Some(Self::text_for(url.host_str()?, url.port_or_known_default()?)));
        let shown = crate::document::clip(text, 200);
        rule.ok_or_else(|| Problem::new(format!("{shown:?} is not a URL"), "Start it with http:// or https://."))?
            .try_into()
    }

    /// A rule with no port covers every port. `*.domain` covers what is below the domain, not the domain itself.
    pub fn covers(&self, host: &str, port: u16) -> bool {
        let (pattern, allowed_port) = split(&self.0);
        let host = host.trim_end_matches('.');
        let host_fits = match pattern.strip_prefix('*') {
            Some(suffix) => host.ends_with(suffix),
            None => host == pattern,
        };
        host_fits && allowed_port.is_none_or(|allowed| allowed.parse() == Ok(port))
    }

    /// None for a rule that covers every port.
    pub fn port(&self) -> Option<u16> {
        split(&self.0).1?.parse().ok()
    }

    /// Without the port.
    pub fn name(&self) -> &str {
        split(&self.0).0
    }

    /// Whether it covers all that `other` does.
    pub fn includes(&self, other: &Self) -> bool {
        self.port().is_none_or(|port| other.port() == Some(port)) && self.covers(other.name(), self.port().unwrap_or(0))
    }

    /// The narrowest rule that people would write for this host and port.
    pub fn text_for(host: &str, port: u16) -> String {
        if matches!(port, 80 | 443) { host.to_owned() } else { format!("{host}:{port}") }
    }
}
