//! Translates between Windows paths and paths as tools see them: `C:\data` is `/C:/data`, and `\\server\share` is
//! `/UNC/server/share`.

fn is_drive(name: &str) -> bool {
    matches!(name.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic())
}

/// A relative path stays relative. A guest takes any Windows path for a relative one, and puts its working folder
/// before it, so what comes before a drive or a leading `\` is dropped.
pub(crate) fn for_tools(path: &str) -> String {
    let path = path.rfind(r"/\").map_or(path, |at| &path[at + 1..]);
    let rooted = match (path.strip_prefix(r"\\?\"), path.strip_prefix(r"\\")) {
        (Some(verbatim), _) => format!("/{verbatim}"),
        (None, Some(share)) => format!("/UNC/{share}"),
        (None, None) => path.to_owned(),
    };
    let names: Vec<&str> = rooted.split(['/', '\\']).collect();
    match names.iter().rposition(|name| is_drive(name)) {
        Some(at) => format!("/{}/{}", names[at].to_ascii_uppercase(), names[at + 1..].join("/")),
        None => names.join("/"),
    }
}

/// Takes an absolute path as tools see it. One with no drive or share lies on the current drive.
pub(crate) fn for_host(path: &str) -> String {
    let relative = path.trim_start_matches('/');
    let slashed = match relative.split_once('/').unwrap_or((relative, "")) {
        (drive, rest) if is_drive(drive) => format!("{drive}/{rest}"),
        ("UNC", share) => format!("//{share}"),
        _ => format!("/{relative}"),
    };
    slashed.replace('/', r"\")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_windows_path_is_one_path_to_a_tool() {
        for path in [r"Z:\in\a", "Z:/in/a", r"z:\in/a", "/Z:/in/a", r"\\?\Z:\in\a", r"//C:/project/Z:\in\a"] {
            assert_eq!(for_tools(path), "/Z:/in/a", "{path}");
        }
        for path in [r"\\server\share\a", r"\\?\UNC\server\share\a", r"/C:/project/\\server\share\a"] {
            assert_eq!(for_tools(path), "/UNC/server/share/a", "{path}");
        }
        assert_eq!(for_tools(r"in\a.txt"), "in/a.txt");
        assert_eq!(for_tools(r"~\notes\..\a"), "~/notes/../a");
        assert_eq!(for_tools("//scratch/a"), "//scratch/a");
    }

    #[test]
    fn the_host_never_gets_a_relative_path() {
        assert_eq!(for_host("/C:/data/a"), r"C:\data\a");
        assert_eq!(for_host("/C:"), r"C:\");
        assert_eq!(for_host("/UNC/server/share/a"), r"\\server\share\a");
        assert_eq!(for_host("/data/a"), r"\data\a");
    }
}
