//! Reads an earlier revision of a path in the user's own repository, without touching its index or its files.

use std::path::{Path, PathBuf};

use toolcrib_system::RealPath;

use crate::git::{git, output};
use crate::{Error, ErrorCode, Result};

/// A path in a git work tree, as it was at one commit.
pub struct Revision {
    pub commit: String,
    /// Where the copy of the path is. Nothing is there if that commit did not have it.
    pub path: PathBuf,
    _scratch: tempfile::TempDir,
}

impl Revision {
    /// Checks `path`, which is canonical, out of the commit that `name` stands for. The user's settings for line endings
    /// apply, so that a file that has not changed has the bytes that it has in the work tree.
    pub async fn check_out(path: &Path, name: &str) -> Result<Self> {
        let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let ask = async |words: &[&str]| {
            output(git(folder, &[]), words).await.map(|line| line.trim_end_matches('\n').to_owned())
        };
        let git_dir = ask(&["rev-parse", "--absolute-git-dir"]).await.map_err(|error| error.in_file(path))?;
        let prefix = ask(&["rev-parse", "--show-prefix"]).await?;
        let commit = ask(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]).await;
        let commit = commit.map_err(|_| {
            Error::new(
                ErrorCode::NotFound,
                format!("git has no commit {name:?} in the repository of {}", path.display()),
            )
            .hint("A shallow clone may lack it: fetch it first.")
        })?;
        let inner = match path.file_name().filter(|_| path != folder) {
            Some(file) => prefix + &file.to_string_lossy(),
            None => prefix,
        };

        let scratch = tempfile::tempdir()?;
        // A skill at the top of a repository may take its name from the folder.
        let top = PathBuf::from(ask(&["rev-parse", "--show-toplevel"]).await?);
        let tree = scratch.path().join("tree").join(top.file_name().unwrap_or_default());
        std::fs::create_dir_all(&tree).map_err(Error::at(&tree))?;
        let in_scratch = async |words: &[&str]| {
            let mut command =
                git(&tree, &["core.sparseCheckout=false", "core.splitIndex=false", "submodule.recurse=false"]);
            command.env("GIT_DIR", &git_dir).env("GIT_WORK_TREE", &tree);
            command.env("GIT_INDEX_FILE", scratch.path().join("index")).env("GIT_LITERAL_PATHSPECS", "1");
            output(command, words).await
        };
        let wanted = if inner.is_empty() { "." } else { &inner };
        in_scratch(&["read-tree", &commit]).await?;
        if !in_scratch(&["ls-files", "--", wanted]).await?.is_empty() {
            in_scratch(&["checkout", "--quiet", "--", wanted]).await?;
        }
        let path = tree.real_path().map_err(Error::at(&tree))?.join(inner.trim_end_matches('/'));
        Ok(Self { commit, path, _scratch: scratch })
    }
}
