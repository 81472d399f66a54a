//! Real paths, in the form that people and other programs use.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

/// Windows opens a device for these names in any folder, whatever their extension.
const DEVICES: [&str; 6] = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"];

/// Resolves paths for showing, for comparing, and for passing to other programs.
pub trait RealPath {
    /// Like `canonicalize`, but without the `\\?\` that Windows puts first, which git refuses.
    fn real_path(&self) -> io::Result<PathBuf>;

    /// Where a path would lie if it were made: its nearest ancestor that exists is resolved, and the rest is kept.
    fn future_real_path(&self) -> PathBuf;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        Ok(without_verbatim_prefix(&self.canonicalize()?).into_owned())
    }

    fn future_real_path(&self) -> PathBuf {
        for ancestor in self.ancestors() {
            if let (Ok(mut real), Ok(rest)) = (ancestor.real_path(), self.strip_prefix(ancestor)) {
                real.extend(rest);
                return real;
            }
        }
        self.to_owned()
    }
}

/// Takes Windows's `\\?\` off a path. A long path loses it too, so that a file still starts with its folder.
pub fn without_verbatim_prefix(path: &Path) -> Cow<'_, Path> {
    let plain = if cfg!(windows) { path.to_str().and_then(plain_form) } else { None };
    plain.map_or(Cow::Borrowed(path), |plain| Cow::Owned(PathBuf::from(plain)))
}

/// None unless it is a verbatim path on a drive or a share.
fn plain_form(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    match rest.strip_prefix(r"UNC\") {
        Some(share) => Some(format!(r"\\{share}")),
        None => (rest.as_bytes().get(1) == Some(&b':')).then(|| rest.to_owned()),
    }
}

/// Whether Windows takes this for a name in a folder, and not for a drive, a stream, a device or another name.
pub fn is_windows_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_port = matches!(stem.as_bytes(), [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']);
    let is_device = is_port || DEVICES.contains(&stem.as_str());
    let is_trimmed = name.ends_with(['.', ' ']) && !matches!(name, "." | "..");
    let has_reserved_character = name.contains(|c: char| c < ' ' || r#"<>:"/\|?*"#.contains(c));
    !(is_device || is_trimmed || has_reserved_character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drives_and_shares_lose_the_verbatim_prefix() {
        assert_eq!(plain_form(r"\\?\C:\Users\a").as_deref(), Some(r"C:\Users\a"));
        assert_eq!(plain_form(r"\\?\UNC\server\share\a").as_deref(), Some(r"\\server\share\a"));
        assert_eq!(plain_form(r"\\?\Volume{1}\a"), None);
        assert_eq!(plain_form(r"C:\Users\a"), None);
    }

    #[test]
    fn drives_streams_and_devices_are_not_names() {
        for name in ["C:", "C:a", ".env:stream", "nul", "NUL.txt", "com1", "a.", "a ", "a?", r"a\b", "a\n"] {
            assert!(!is_windows_name(name), "{name}");
        }
        for name in ["a.txt", ".env", "null", "com10", "console.log", "a b", "é", ".", ".."] {
            assert!(is_windows_name(name), "{name}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_path_that_is_not_there_is_resolved_as_far_as_it_exists() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().real_path().unwrap();
        std::fs::create_dir(root.join("real")).unwrap();
        std::os::unix::fs::symlink("real", root.join("link")).unwrap();
        assert_eq!(root.join("link/new/file").future_real_path(), root.join("real/new/file"));
        assert_eq!(root.join("link").future_real_path(), root.join("real"));
    }
}
