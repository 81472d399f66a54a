//! Files that stay closed inside a granted folder, unless a permission names them.
//! Paths have `/` between folders. Names are compared as a disk that ignores case would compare them.

const FILE_NAMES: [&str; 13] = [
    ".envrc",
    ".netrc",
    "_netrc",
    ".git-credentials",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".my.cnf",
    ".htpasswd",
    ".vault-token",
    ".s3cfg",
    ".dockercfg",
    ".dev.vars",
];
const EXTENSIONS: [&str; 11] = ["env", "pem", "key", "p8", "p12", "pfx", "ppk", "jks", "keystore", "kdbx", "tfstate"];
/// `.env.example` and its like are meant to be shared.
const TEMPLATE_EXTENSIONS: [&str; 4] = ["example", "sample", "template", "dist"];
const SSH_KEY_PREFIXES: [&str; 4] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
/// All that these hold is closed, but for public keys.
const CLOSED_FOLDERS: [&[&str]; 6] =
    [&[".ssh"], &[".gnupg"], &[".aws"], &[".azure"], &[".config", "gcloud"], &[".config", "gh"]];
/// A folder, and the start of the names in it that are closed.
const FILES_IN_FOLDERS: [(&str, &str); 3] = [(".kube", "config"), (".docker", "config"), (".cargo", "credentials")];

/// A name as it is compared: in one case, and without what Windows and macOS leave out of names.
pub fn fold_name(name: &str) -> String {
    let without_stream = name.split_once("::$").map_or(name, |(name, _)| name);
    let name = without_stream.trim_end_matches(['.', ' ']);
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    let is_ignored =
        |c: char| matches!(c, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
    name.replace(is_ignored, "").to_uppercase().to_lowercase()
}

fn names(path: &str) -> Vec<String> {
    path.split('/').filter(|name| !name.is_empty()).map(fold_name).collect()
}

fn in_closed_folder(folders: &[String]) -> bool {
    CLOSED_FOLDERS.iter().any(|closed| folders.windows(closed.len()).any(|run| run == *closed))
}

/// The rest of a path that lies in a repository's own folder, or in that of a submodule.
fn within_git(names: &[String]) -> Option<&[String]> {
    Some(&names[names.iter().rposition(|name| name == ".git")? + 1..])
}

/// Whether this is a repository's configuration, whose remotes often hold a token.
pub fn is_git_config(path: &str) -> bool {
    match within_git(&names(path)) {
        Some([name]) => name == "config" || name == "config.worktree",
        Some([top, .., name]) => {
            (top == "modules" || top == "worktrees") && (name == "config" || name == "config.worktree")
        }
        _ => false,
    }
}

/// Whether a file at this path is closed to reading and writing.
pub fn is_credential(path: &str) -> bool {
    let names = names(path);
    let Some((name, folders)) = names.split_last() else { return false };
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if extension == "pub" || TEMPLATE_EXTENSIONS.contains(&extension) {
        return false;
    }
    let parent = folders.last().map_or("", String::as_str);
    FILE_NAMES.contains(&name.as_str())
        || EXTENSIONS.contains(&extension)
        || name.starts_with(".env.")
        || SSH_KEY_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || FILES_IN_FOLDERS.iter().any(|(folder, start)| parent == *folder && name.starts_with(start))
        || in_closed_folder(folders)
        || name.starts_with("config") && is_git_config(path)
}

/// Whether this path is closed to writing, since git would later run what is put there, or what it points to.
pub fn is_git_hook(path: &str) -> bool {
    match within_git(&names(path)) {
        // `.git` and `commondir` as files lead git to another folder's hooks.
        Some([]) => true,
        Some([top, ..]) if top == "hooks" => true,
        Some([.., name]) if name == "commondir" => true,
        Some([top, rest @ ..]) => top == "modules" && rest.iter().any(|name| name == "hooks"),
        None => false,
    }
}

/// Whether files are closed because they lie in this folder. No folder is renamed from or to such a path.
pub fn is_guarded_folder(path: &str) -> bool {
    let names = names(path);
    let name = names.last().map_or("", String::as_str);
    name == ".config"
        || FILES_IN_FOLDERS.iter().any(|(folder, _)| name == *folder)
        || within_git(&names).is_some()
        || in_closed_folder(&names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_known_in_any_spelling() {
        let closed = "/p/.env /p/.ENV /p/.env. /p/.env.local /p/prod.env /p/.netrc /p/a/ID_RSA /p/tls.KEY \
            /p/.Git/Config /p/.git/modules/a/config /p/.ssh/work /p/.\u{17f}sh/work /p/.aws/sso/cache/a.json \
            /p/.kube/config /p/.config/gh/hosts.yml /p/.env::$DATA /p/.e\u{200c}nv";
        let open = "/p/.env.example /p/env /p/environment.py /p/.ssh/work.pub /p/config /p/.git/HEAD /p/keys.txt \
                    /p/.git/refs/heads/config /p/.env/lib/site.py /p/.config/app/hosts.yml /p/.cargo/config.toml";
        closed.split(' ').for_each(|path| assert!(is_credential(path), "{path}"));
        open.split(' ').for_each(|path| assert!(!is_credential(path), "{path}"));
    }

    #[test]
    fn hooks_and_the_folders_that_hide_things_are_known() {
        for path in ["/p/.git/hooks", "/p/.GIT/Hooks/pre-commit", "/p/.git/modules/a/hooks/x", "/p/a/.git"] {
            assert!(is_git_hook(path), "{path}");
        }
        for path in ["/p/hooks/x", "/p/.git/refs/heads/hooks", "/p/.github/hooks"] {
            assert!(!is_git_hook(path), "{path}");
        }
        assert!(
            ["/p/.git", "/p/.git/modules", "/p/.SSH", "/p/.config/gh", "/p/.kube"].into_iter().all(is_guarded_folder)
        );
        assert!(!["/p/src", "/p/.config/app"].into_iter().any(is_guarded_folder));
    }
}
