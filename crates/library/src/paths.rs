//! Reads a path as a person types it. No shell stands between the window, or a client's settings, and Toolcrib.

use std::path::{Path, PathBuf};

use toolcrib_format::Places;

use crate::{Library, Result, git_address};

/// Puts the user's home folder in the place of a leading `~`.
pub(crate) fn expand_home(typed: &Path) -> PathBuf {
    match (typed.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => typed.to_owned(),
    }
}

impl Library {
    /// The path that is meant: a leading `~` or `$PROJECT` stands for what it does in a permission.
    pub fn typed_path(&self, typed: impl AsRef<Path>) -> PathBuf {
        let typed = typed.as_ref();
        match typed.strip_prefix("$PROJECT") {
            Ok(rest) => Places::on_host(&self.places().project).join(rest),
            Err(_) => expand_home(typed),
        }
    }

    /// The same for a text that may be an address or a name instead, which stays as it is.
    pub fn typed_source(&self, typed: &str) -> String {
        self.typed_path(typed).to_string_lossy().into_owned()
    }

    /// The address that git is given for a remote.
    pub fn typed_remote(&self, typed: &str) -> Result<String> {
        git_address(&self.typed_source(typed))
    }
}
