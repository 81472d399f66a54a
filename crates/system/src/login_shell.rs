//! The `PATH` of the user's terminal, for a Mac app that was started from the Dock and so lacks it.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::{LazyLock, mpsc};
use std::time::Duration;

use crate::background_command;

/// What macOS gives an app that no shell started.
const BARE_PATH: &str = "/usr/bin:/bin:/usr/sbin:/sbin";
/// Comes before the answer, since a shell's start-up files may print anything.
const MARKER: &str = "toolcrib-path-follows";
const TIMEOUT: Duration = Duration::from_secs(5);

/// The login shell's `PATH`, on a Mac where this process has only the bare one. The first call waits for that shell.
pub fn login_path() -> Option<&'static str> {
    static PATH: LazyLock<Option<String>> = LazyLock::new(|| {
        let is_bare = cfg!(target_os = "macos") && std::env::var_os("PATH").is_none_or(|path| path == BARE_PATH);
        if is_bare { ask(&std::env::var_os("SHELL").unwrap_or_else(|| "/bin/zsh".into())) } else { None }
    });
    PATH.as_deref()
}

/// None if the shell cannot be started, or does not answer in time.
fn ask(shell: &OsStr) -> Option<String> {
    let mut command = background_command(shell);
    command.args(["-i", "-l", "-c"]).arg(format!("echo {MARKER}; /usr/bin/printenv PATH"));
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let (sender, receiver) = mpsc::channel();
    if let Some(output) = child.stdout.take() {
        std::thread::spawn(move || sender.send(answer_in(BufReader::new(output))));
    }
    let answer = receiver.recv_timeout(TIMEOUT);
    // It may have ended already.
    let _ = child.kill();
    let _ = child.wait();
    answer.ok().flatten()
}

/// Reads no further than the answer, since a program that the shell started may keep its output open.
fn answer_in(output: impl BufRead) -> Option<String> {
    let lines = output.split(b'\n').map_while(Result::ok);
    let answer = lines.skip_while(|line| !line.ends_with(MARKER.as_bytes())).nth(1)?;
    String::from_utf8(answer).ok().filter(|path| !path.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_found_among_what_start_up_files_print() {
        let output = format!("Welcome\n\x1b]0;title\x07{MARKER}\n/opt/homebrew/bin:/usr/bin\nGoodbye\n");
        assert_eq!(answer_in(output.as_bytes()).as_deref(), Some("/opt/homebrew/bin:/usr/bin"));
        assert_eq!(answer_in("Welcome\n".as_bytes()), None);
    }
}
