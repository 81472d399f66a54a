//! The user's own `git`, with their credentials, but no hook, filter or program that a repository names.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tokio::process::Command;
use toolcrib_format::document::clip;
use toolcrib_system::RealPath;

use crate::{Error, ErrorCode, Result, replace_file};

const TIMEOUT: Duration = Duration::from_secs(300);
const NO_HOOKS: [&str; 2] = ["core.hooksPath=/dev/null", "core.fsmonitor=false"];
/// For the repositories that Toolcrib makes.
const SETTINGS: [&str; 7] = [
    "core.autocrlf=false",
    "protocol.ext.allow=never",
    "commit.gpgSign=false",
    "gc.autoDetach=false",
    "maintenance.autoDetach=false",
    "user.name=Toolcrib",
    "user.email=toolcrib@localhost",
];

pub fn is_git_url(source: &str) -> bool {
    let is_scp = source.split_once(':').is_some_and(|(host, _)| host.contains('@') && !host.contains('/'));
    let is_bare = Path::new(source).join("HEAD").is_file() && Path::new(source).join("objects").is_dir();
    source.contains("://") || is_scp || is_bare
}

pub(crate) fn holds_password(url: &str) -> bool {
    let login = url.split_once("://").and_then(|(_, rest)| rest.split('/').next()?.rsplit_once('@'));
    login.is_some_and(|(user, _)| user.contains(':'))
}

/// A path becomes absolute, since git runs elsewhere. A password is refused, since the address is stored and shown.
pub fn git_address(given: &str) -> Result<String> {
    if given.is_empty() || given.starts_with('-') || holds_password(given) {
        return Err(Error::new(ErrorCode::InvalidInput, "that is not a git address, or it holds a password")
            .hint("Let git's credential helper or SSH sign in."));
    }
    Ok(Path::new(given).real_path().map_or(given.to_owned(), |path| path.display().to_string()))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// What follows a `#` is a branch or a tag, and must exist.
    Reading,
    /// It is a branch, which may be new. Links become plain files, so that nothing written here can land elsewhere.
    Publishing,
}

/// The address without the branch that a `#` names.
pub fn without_branch(url: &str) -> &str {
    url.rsplit_once('#').map_or(url, |(url, _)| url)
}

/// Git in `folder`, with these settings over the user's own.
pub(crate) fn git(folder: &Path, settings: &[&str]) -> Command {
    let mut command = Command::from(toolcrib_system::command("git"));
    command.args(NO_HOOKS.iter().chain(settings).flat_map(|setting| ["-c", setting])).current_dir(folder);
    command.env("GIT_TERMINAL_PROMPT", "0").env("LC_ALL", "C").stdin(Stdio::null()).kill_on_drop(true);
    command
}

/// Runs `command` with these words, and answers with what it printed.
pub(crate) async fn output(mut command: Command, words: &[&str]) -> Result<String> {
    let failed =
        |why: String| Error::new(ErrorCode::Unavailable, format!("git {}: {}", words[0], clip(why.trim(), 600)));
    match tokio::time::timeout(TIMEOUT, command.args(words).output()).await {
        Ok(Ok(done)) if done.status.success() => Ok(String::from_utf8_lossy(&done.stdout).into_owned()),
        Ok(Ok(done)) => Err(failed(String::from_utf8_lossy(&done.stderr).into_owned())),
        Ok(Err(error)) => Err(failed(error.to_string()).hint("Is git installed?")),
        Err(_) => Err(failed(format!("it did not end within {} s", TIMEOUT.as_secs()))),
    }
}

/// Toolcrib's own copy of a remote.
pub struct Repository<'a>(pub &'a Path);

impl Repository<'_> {
    fn command(&self, settings: &[&str]) -> Command {
        let mut command = git(self.0, settings);
        command.env("GIT_DIR", self.0.join(".git")).env("GIT_WORK_TREE", self.0).env_remove("GIT_INDEX_FILE");
        command
    }

    pub async fn run(&self, words: &[&str]) -> Result<String> {
        output(self.command(&SETTINGS), words).await
    }

    /// The user's own `Name <email>`, as git has it.
    pub async fn author(&self) -> Result<String> {
        let identity = output(self.command(&["user.useConfigOnly=true"]), &["var", "GIT_AUTHOR_IDENT"]).await;
        let identity = identity.map_err(|error| {
            Error::new(error.code, "git does not know your name, which a branch is sent under")
                .hint("Set user.name and user.email with `git config --global`.")
        })?;
        // The time follows the address.
        Ok(identity.split_inclusive('>').next().unwrap_or_default().to_owned())
    }

    pub async fn has_branch(&self, url: &str, branch: &str) -> Result<bool> {
        let found = self.run(&["ls-remote", "--", without_branch(url), &format!("refs/heads/{branch}")]).await?;
        Ok(!found.is_empty())
    }

    /// Makes the folder hold exactly what the remote's default branch does, or the branch after a `#`. Answers with that branch.
    /// The folder is only ever a copy, so whatever a killed process left there is thrown away.
    pub async fn mirror(&self, url: &str, purpose: Purpose) -> Result<String> {
        if self.0.join(".git").exists()
            && let Ok(branch) = self.bring_up_to_date(url, purpose).await
        {
            return Ok(branch);
        }
        let _ = std::fs::remove_dir_all(self.0.join(".git"));
        std::fs::create_dir_all(self.0).map_err(Error::at(self.0))?;
        self.run(&["init", "--quiet"]).await?;
        // Digests cover every byte, so git may convert none.
        replace_file(&self.0.join(".git/info/attributes"), b"* -text -filter -ident -working-tree-encoding\n", false)?;
        self.bring_up_to_date(url, purpose).await
    }

    async fn bring_up_to_date(&self, url: &str, purpose: Purpose) -> Result<String> {
        let (url, named) = url.rsplit_once('#').map_or((url, None), |(url, branch)| (url, Some(branch)));
        let refs = self.run(&["ls-remote", "--symref", "--", url]).await?;
        let heads: Vec<&str> = refs
            .lines()
            .filter(|line| !line.starts_with("ref:"))
            .filter_map(|line| Some(line.split_once("\trefs/heads/")?.1))
            .collect();
        let default = refs.lines().find_map(|line| line.strip_prefix("ref: refs/heads/")?.strip_suffix("\tHEAD"));
        let usual = || ["main", "master"].into_iter().find(|name| heads.contains(name)).or(heads.first().copied());
        let branch = named.or(default).or_else(usual).unwrap_or("main");
        self.run(&["config", "core.symlinks", if purpose == Purpose::Reading { "true" } else { "false" }]).await?;
        let kinds: &[&str] = if purpose == Purpose::Reading { &["heads", "tags"] } else { &["heads"] };
        let is_listed = |name: &String| refs.lines().any(|line| line.split('\t').nth(1) == Some(name));
        if let Some(found) = kinds.iter().map(|kind| format!("refs/{kind}/{branch}")).find(is_listed) {
            self.run(&["fetch", "--quiet", "--depth=1", "--no-tags", "--", url, &found]).await?;
            self.run(&["reset", "--quiet", "--hard", "FETCH_HEAD"]).await?;
        } else if named.is_some() && purpose == Purpose::Reading {
            return Err(Error::new(ErrorCode::NotFound, format!("{url} has no branch or tag {branch:?}"))
                .hint(format!("Its branches are: {}.", clip(&heads.join(", "), 300))));
        } else {
            self.run(&["update-ref", "-d", "HEAD"]).await?;
            self.run(&["read-tree", "--empty"]).await?;
        }
        self.run(&["clean", "--quiet", "-ffdx"]).await.map(|_| branch.to_owned())
    }

    /// Commits all that changed, as Toolcrib or as `author`, and pushes it. False if there was nothing new.
    pub async fn publish(&self, url: &str, branch: &str, message: &str, author: Option<&str>) -> Result<bool> {
        self.run(&["add", "--all", "--force"]).await?;
        if self.run(&["status", "--porcelain"]).await?.is_empty() {
            return Ok(false);
        }
        let mut commit = vec!["commit", "--quiet", "--message", message];
        commit.extend(author.iter().flat_map(|author| ["--author", author]));
        self.run(&commit).await?;
        self.run(&["push", "--quiet", "--", without_branch(url), &format!("HEAD:refs/heads/{branch}")]).await?;
        Ok(true)
    }
}

#[test]
fn a_password_is_refused_whatever_the_scheme() {
    assert!(["https://a:b@example.com/r", "ssh://a:b@example.com/r"].iter().all(|url| git_address(url).is_err()));
    assert!(["ssh://git@example.com:22/r", "git@example.com:a/b/c:d@e"].iter().all(|url| git_address(url).is_ok()));
}
