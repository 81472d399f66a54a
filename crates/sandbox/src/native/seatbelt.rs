//! The Seatbelt profile that confines a native tool on macOS. It has not been tried on a Mac.

use std::io;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::grants::Closed;
use super::plain::Layout;

pub(super) const PROGRAM: &str = "/usr/bin/sandbox-exec";

const BASE: &str = r#"(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata)
(allow signal (target same-sandbox))
(allow file-read* (literal "/") (literal "/dev/urandom") (literal "/dev/random") (literal "/dev/zero"))
(allow file-read* file-write-data (literal "/dev/null"))
(allow file-read* (subpath "/usr") (subpath "/bin") (subpath "/System/Library") (subpath "/Library/Frameworks")
  (subpath "/opt/homebrew") (subpath "/private/var/db/timezone") (subpath "/System/Volumes/Preboot/Cryptexes"))
"#;

/// The arguments of `sandbox-exec`. Paths go in as parameters, so that no name can change the profile.
/// A later rule overrides an earlier one, so `rules` must come widest first.
pub(super) fn arguments(rules: &[(&str, PathBuf)]) -> Vec<String> {
    let (mut profile, mut arguments) = (BASE.to_owned(), Vec::new());
    for (index, (rule, folder)) in rules.iter().enumerate() {
        profile += &format!("({rule} (subpath (param \"P{index}\")))\n");
        arguments.extend(["-D".to_owned(), format!("P{index}={}", folder.display())]);
    }
    arguments.extend(["-p".to_owned(), profile]);
    arguments
}

const READ: &str = "allow file-read*";
const WRITE: &str = "allow file-read* file-write*";
const HIDE: &str = "deny file-read-data file-write*";
const PROTECT: &str = "deny file-write*";

pub(super) fn rules(layout: &Layout) -> Vec<(&'static str, PathBuf)> {
    let mut rules = Vec::new();
    for grant in &layout.grants {
        rules.push((if grant.writable { WRITE } else { READ }, grant.canonical.clone()));
        for (inner, how) in &grant.closed {
            rules.push((if *how == Closed::ReadOnly { PROTECT } else { HIDE }, grant.canonical.join(inner)));
        }
    }
    rules.extend(layout.readable.iter().map(|folder| (READ, folder.clone())));
    rules.push((WRITE, layout.scratch.clone()));
    rules
}

/// Checks that the profile lets a program run, and refuses it a file and a connection to this process.
pub(super) fn probe() -> io::Result<()> {
    let succeeds = |command: &[&str]| {
        let mut program = Command::new(PROGRAM);
        program.args(arguments(&[])).args(command).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        program.status().map(|status| status.success())
    };
    let file = tempfile::NamedTempFile::new()?;
    let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    let port = listener.local_addr()?.port().to_string();
    if !succeeds(&["/bin/cat", "/dev/null"])? {
        return Err(io::Error::other("it starts no program"));
    }
    if succeeds(&["/bin/cat", &file.path().to_string_lossy()])? || succeeds(&["/usr/bin/nc", "-z", "127.0.0.1", &port])?
    {
        return Err(io::Error::other("it did not refuse a file and a socket"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_name_cannot_change_the_profile() {
        let arguments = arguments(&[(READ, r#"/data")) (allow network*"#.into())]);
        assert_eq!(arguments[1], r#"P0=/data")) (allow network*"#);
        assert!(arguments[3].ends_with("(allow file-read* (subpath (param \"P0\")))\n"));
        assert!(!arguments[3].contains("network"));
    }
}
