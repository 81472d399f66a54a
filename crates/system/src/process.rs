//! Starts and finds other programs.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::login_path;

const WINDOWS_ENDINGS: [&str; 4] = ["com", "exe", "bat", "cmd"];

/// Windows would otherwise open a console window for each child of a process that has none.
fn hide_console(_command: &mut Command) {
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(_command, CREATE_NO_WINDOW);
    }
}

/// A command for one of the user's own programs, such as git. It shares this process's terminal, if there is one,
/// and so can ask for a passphrase.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    if let Some(path) = login_path() {
        command.env("PATH", path);
    }
    if !io::stdin().is_terminal() && !io::stderr().is_terminal() {
        hide_console(&mut command);
    }
    command
}

/// A command for a worker or a server. It opens no window, and Ctrl-C at the terminal does not reach it, so that
/// this process can stop it in order. On Unix it leads a process group.
pub fn background_command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    hide_console(&mut command);
    command
}

/// Ends a process and all that it started, on Windows, which cannot signal a group. It blocks for a moment.
pub fn kill_windows_tree(id: u32) -> io::Result<()> {
    let mut command = background_command("taskkill");
    command.args(["/F", "/T", "/PID"]).arg(id.to_string());
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status().map(drop)
}

/// The `PATH` in which the user's programs are looked for.
pub fn search_path() -> Option<OsString> {
    login_path().map(OsString::from).or_else(|| std::env::var_os("PATH"))
}

/// Finds a program as a Windows shell does: a bare name in `search_path`, and a relative path from `folder`.
/// The standard library tries only `.exe`, and `npx` is `npx.cmd`.
pub fn find_windows_program(name: &str, search_path: &OsStr, folder: &Path) -> Option<PathBuf> {
    let name = Path::new(name);
    let places: Vec<PathBuf> = if name.components().count() > 1 {
        vec![folder.join(name)]
    } else {
        std::env::split_paths(search_path).filter(|place| place.is_absolute()).map(|place| place.join(name)).collect()
    };
    let has_ending =
        name.extension().is_some_and(|own| WINDOWS_ENDINGS.iter().any(|ending| own.eq_ignore_ascii_case(ending)));
    let endings: &[&str] = if has_ending { &[""] } else { &WINDOWS_ENDINGS };
    places
        .iter()
        .flat_map(|place| endings.iter().map(move |ending| place.with_added_extension(ending)))
        .find(|file| file.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_program_is_found_by_its_ending_in_the_first_folder_that_has_it() {
        let root = tempfile::tempdir().unwrap();
        let (first, second) = (root.path().join("first"), root.path().join("second"));
        for (folder, names) in [(&first, ["npx", "npx.cmd"]), (&second, ["npx.exe", "python3.12.exe"])] {
            std::fs::create_dir(folder).unwrap();
            for name in names {
                std::fs::write(folder.join(name), "").unwrap();
            }
        }
        let search_path = std::env::join_paths([&first, &second]).unwrap();
        let find = |name: &str| find_windows_program(name, &search_path, root.path());
        assert_eq!(find("npx"), Some(first.join("npx.cmd")));
        assert_eq!(find("npx.exe"), Some(second.join("npx.exe")));
        assert_eq!(find("python3.12"), Some(second.join("python3.12.exe")));
        assert_eq!(find("second/npx"), Some(second.join("npx.exe")));
        assert_eq!(find("node"), None);
    }
}
