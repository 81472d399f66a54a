//! A repository's configuration without its credentials. Git does not start if it cannot read that file.

/// The keys that describe the repository and its branches, by section.
const KEPT: [(&str, &[&str]); 5] = [
    (
        "core",
        &[
            "repositoryformatversion",
            "bare",
            "filemode",
            "ignorecase",
            "symlinks",
            "autocrlf",
            "worktree",
            "sparsecheckout",
        ],
    ),
    ("extensions", &["objectformat", "refstorage", "worktreeconfig", "partialclone"]),
    ("remote", &["url", "fetch", "promisor"]),
    ("branch", &["remote", "merge"]),
    ("user", &["name", "email"]),
];

/// Keeps only the keys that are known to be harmless, and takes names, passwords and queries out of addresses.
pub(super) fn without_credentials(config: &str) -> String {
    let mut kept = String::new();
    let mut keys: &[&str] = &[];
    for line in config.lines().map(str::trim) {
        if let Some((header, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            let section = header.split([' ', '.']).next().unwrap_or_default();
            let known = KEPT.iter().find(|(name, _)| section.eq_ignore_ascii_case(name) && !header.contains("://"));
            keys = known.map_or(&[], |(_, keys)| keys);
            if !keys.is_empty() {
                kept += &format!("[{header}]\n");
            }
        } else if let Some((key, value)) = line.split_once('=')
            && keys.contains(&key.trim().to_ascii_lowercase().as_str())
        {
            kept += &format!("\t{} = {}\n", key.trim(), without_login(value.trim()));
        }
    }
    kept
}

fn without_login(value: &str) -> String {
    let Some((scheme, rest)) = value.trim_matches('"').split_once("://") else { return value.to_owned() };
    let address = rest.rsplit_once('@').map_or(rest, |(_, address)| address);
    format!("{scheme}://{}", address.split('?').next().unwrap_or_default())
}

#[test]
fn only_what_describes_the_repository_is_kept() {
    let config = "[core]\n\tbare = false\n\tsshCommand = ssh -i key\n[remote \"origin\"]\n\turl = \
        https://u:p@ss@example.com/r?token=t\n[http \"https://example.com\"]\n\textraheader = Authorization: \
        t\n[url \"https://t@example.com\"]\n\tinsteadOf = x\n";
    assert_eq!(
        without_credentials(config),
        "[core]\n\tbare = false\n[remote \"origin\"]\n\turl = https://example.com/r\n"
    );
}
