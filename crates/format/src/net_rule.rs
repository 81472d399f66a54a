//! An entry of `net`: a host, or `METHOD[,METHOD] host[:port][/path]`, where `*` in the path is any text.

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::effect::is_safe_method;
use crate::name::glob_matches;
use crate::{HostRule, Problem};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(try_from = "String", into = "String")]
#[ts(type = "string")]
pub struct NetRule {
    /// Empty for any.
    pub methods: Vec<String>,
    pub host: HostRule,
    /// Normalised. None for any.
    pub path: Option<String>,
}

/// Decodes the escapes that every server reads as the character itself, and writes the others in upper case.
fn normalised(path: &str) -> String {
    let mut parts = path.split('%');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let digits = part.get(..2).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        match digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) => plain.push(byte.into()),
            Some(byte) => plain += &format!("%{byte:02X}"),
            None => plain.push('%'),
        }
        plain += &part[digits.map_or(0, str::len)..];
    }
    plain
}

/// The path as the most lenient of servers reads it: decoded again and again, with `\` for `/`, and without `;` parameters.
fn loosely_read(path: &str) -> String {
    let mut decoded = path.to_owned();
    for _ in 0..4 {
        decoded = percent_decode_str(&decoded).decode_utf8_lossy().into_owned();
    }
    let bare: Vec<&str> = decoded.split(['/', '\\']).map(|part| part.split(';').next().unwrap_or(part)).collect();
    let resolved = crate::Places::normalize(&bare.join("/"));
    if decoded.ends_with('/') && resolved != "/" { resolved + "/" } else { resolved }
}

impl TryFrom<String> for NetRule {
    type Error = Problem;

    fn try_from(text: String) -> Result<Self, Problem> {
        let fix = "Write host, host:port or *.domain, with no scheme. To narrow it, put methods before it and a path \
                   after it: GET,POST api.example.com/repos/*.";
        let refuse = |why: &str| Problem::new(format!("{text:?} {why}"), fix);
        let Some((methods, address)) = text.trim().rsplit_once(char::is_whitespace) else {
            return HostRule::try_from(text.clone()).map(Self::from).map_err(|_| refuse("is not a host"));
        };
        let mut methods: Vec<String> = methods.split(',').map(|method| method.trim().to_ascii_uppercase()).collect();
        if methods.iter().any(|method| method.is_empty() || !method.bytes().all(|letter| letter.is_ascii_alphabetic()))
        {
            return Err(refuse("does not start with HTTP methods"));
        }
        methods.dedup();
        let (host, path) = address.split_at(address.find('/').unwrap_or(address.len()));
        let host = HostRule::try_from(host.to_owned()).map_err(|_| refuse("names no host"))?;
        if path.contains(['?', '#', '\\']) || normalised(path).split('/').any(|part| matches!(part, "." | "..")) {
            return Err(refuse("has a query, a fragment, a backslash or dots in its path"));
        }
        let encoded = url::Url::parse(&format!("http://host{path}")).map_err(|_| refuse("has no valid path"))?;
        Ok(Self { methods, host, path: (!path.is_empty()).then(|| normalised(encoded.path())) })
    }
}

impl From<HostRule> for NetRule {
    fn from(host: HostRule) -> Self {
        Self { methods: Vec::new(), host, path: None }
    }
}

impl AsRef<HostRule> for NetRule {
    fn as_ref(&self) -> &HostRule {
        &self.host
    }
}

impl From<NetRule> for String {
    fn from(rule: NetRule) -> Self {
        rule.to_string()
    }
}

impl std::fmt::Display for NetRule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if !self.methods.is_empty() {
            write!(f, "{} ", self.methods.join(","))?;
        }
        write!(f, "{}{}", self.host, self.path.as_deref().unwrap_or_default())
    }
}

impl NetRule {
    /// Servers differ in how they read a path, so it has to fit both as the standard reads it and as the most lenient do.
    pub fn allows(&self, method: &str, url: &url::Url) -> bool {
        let host_fits =
            url.host_str().zip(url.port_or_known_default()).is_some_and(|(name, port)| self.host.covers(name, port));
        let path_fits = |pattern: &String| {
            glob_matches(pattern, &normalised(url.path()))
                && glob_matches(&loosely_read(pattern), &loosely_read(url.path()))
        };
        host_fits
            && (self.methods.is_empty() || self.methods.iter().any(|own| own == method))
            && self.path.as_ref().is_none_or(path_fits)
    }

    /// Whether it allows no request that changes anything.
    pub fn only_reads(&self) -> bool {
        !self.methods.is_empty() && self.methods.iter().all(|method| is_safe_method(method))
    }

    /// Whether it allows all that `other` does.
    pub fn includes(&self, other: &Self) -> bool {
        let has_methods = !other.methods.is_empty() && other.methods.iter().all(|method| self.methods.contains(method));
        let has_paths = |pattern: &String| other.path.as_ref().is_some_and(|path| glob_matches(pattern, path));
        self.host.includes(&other.host)
            && (self.methods.is_empty() || has_methods)
            && self.path.as_ref().is_none_or(has_paths)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(text: &str) -> NetRule {
        text.to_owned().try_into().unwrap()
    }

    #[test]
    fn a_path_has_to_fit_however_a_server_reads_it() {
        let allows = |path: &str| {
            rule("GET example.com/repos/*").allows("GET", &format!("https://example.com{path}").parse().unwrap())
        };
        for path in ["/repos/a/b", "/repos/", "/%72epos/a", "/repos/group%2Fproject", "/x/../repos/a?q=/../b"] {
            assert!(allows(path), "{path}");
        }
        let escapes = ["/repos/../admin", "/repos/%2e%2e/admin", "/repos/..%2Fadmin", "/repos/%252e%252e/admin"];
        for path in
            escapes.into_iter().chain(["/repos/..;/admin", "/repos/..%5Cadmin", "/repos", "/REPOS/a", "//repos/a"])
        {
            assert!(!allows(path), "{path}");
        }
    }

    #[test]
    fn a_rule_is_written_in_one_way() {
        assert_eq!(
            rule("get, post  API.example.com:8443/caf\u{e9}/%7eme").to_string(),
            "GET,POST api.example.com:8443/caf%C3%A9/~me"
        );
        for text in
            ["example.com/a", "GET https://example.com/a", "GET example.com/a?b", "GET example.com/a/../b", "G3T a.com"]
        {
            assert!(NetRule::try_from(text.to_owned()).is_err(), "{text}");
        }
    }

    #[test]
    fn a_rule_includes_only_what_is_no_wider() {
        assert!(rule("*.example.com").includes(&rule("GET api.example.com:8443/a/*")));
        assert!(rule("GET,PUT a.com/a/*").includes(&rule("PUT a.com/a/*/b")));
        for wider in ["a.com", "GET a.com", "POST a.com/a/b", "GET a.com/*"] {
            assert!(!rule("GET a.com/a/*").includes(&rule(wider)), "{wider}");
        }
    }
}
