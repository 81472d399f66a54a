//! A server that is a program on this machine.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::AsyncReadExt;
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use toolcrib_format::{CallError, UpstreamServer};

use crate::{Secrets, unreachable};

/// What programs need in order to start, and to reach the network, beside `PATH`. No other variable of ours reaches a server.
const INHERITED: &[&str] = &[
    "HOME",
    "USER",
    "LOGNAME",
    "SHELL",
    "LANG",
    "TMPDIR",
    "APPDATA",
    "LOCALAPPDATA",
    "PATHEXT",
    "SYSTEMROOT",
    "SYSTEMDRIVE",
    "COMSPEC",
    "HOMEDRIVE",
    "HOMEPATH",
    "PROCESSOR_ARCHITECTURE",
    "TEMP",
    "USERPROFILE",
    "PROGRAMFILES",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "all_proxy",
    "no_proxy",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
    "NODE_USE_ENV_PROXY",
];
const KEPT_COMPLAINTS: usize = 1000;
pub(crate) const LAST_MOMENTS: Duration = Duration::from_secs(2);

/// It ends when this is dropped.
pub(crate) struct Program {
    child: Child,
    complaints: Arc<Mutex<Vec<u8>>>,
    /// Ends when the program and its children have closed their standard error.
    listening: tokio::task::JoinHandle<()>,
}

/// What to start for a server's program. Outside Windows, the system finds it by its name.
fn program_file(program: &str, server: &UpstreamServer, search_path: Option<OsString>) -> PathBuf {
    let folder = Path::new(server.folder.as_deref().unwrap_or("."));
    let found = if cfg!(windows) {
        toolcrib_system::find_windows_program(program, &search_path.unwrap_or_default(), folder)
    } else {
        None
    };
    found.unwrap_or_else(|| PathBuf::from(program))
}

impl Drop for Program {
    fn drop(&mut self) {
        self.ask_to_end();
        let _ = self.child.start_kill();
    }
}

impl Program {
    /// The server is often the child of a launcher such as `npx`, and one that hangs does not see its input end.
    #[cfg_attr(unix, expect(unsafe_code, reason = "the standard library cannot signal a process group"))]
    fn ask_to_end(&self) {
        #[cfg(unix)]
        if let Some(id) = self.child.id() {
            // SAFETY: no memory is passed, and the child is not yet reaped, so the group's number is still its own.
            unsafe { libc::killpg(id as i32, libc::SIGTERM) };
        }
        if cfg!(windows)
            && let Some(id) = self.child.id()
        {
            // The launcher itself is killed either way.
            let _ = toolcrib_system::kill_windows_tree(id);
        }
    }

    /// For a program whose input has been closed.
    pub async fn end(mut self) {
        if tokio::time::timeout(LAST_MOMENTS, &mut self.listening).await.is_err() {
            self.ask_to_end();
            let _ = tokio::time::timeout(LAST_MOMENTS, &mut self.listening).await;
        }
    }

    pub fn start(server: &UpstreamServer, secrets: &Secrets) -> Result<(Self, ChildStdout, ChildStdin), CallError> {
        let (program, arguments) = server.command.split_first().ok_or_else(|| unreachable("has no command"))?;
        let search_path = server.env.get("PATH").map(OsString::from).or_else(toolcrib_system::search_path);
        let file = program_file(program, server, search_path.clone());
        let mut command = Command::from(toolcrib_system::background_command(file));
        command.env_clear().envs(search_path.map(|path| ("PATH", path)));
        let inherited = INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        command.args(arguments).envs(inherited).envs(&server.env).envs(secrets).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(folder) = &server.folder {
            command.current_dir(folder);
        }
        let mut child =
            command.spawn().map_err(|error| unreachable(format!("cannot be started: {program}: {error}")))?;
        let (Some(output), Some(input), Some(mut errors)) =
            (child.stdout.take(), child.stdin.take(), child.stderr.take())
        else {
            return Err(unreachable("has no standard streams"));
        };
        let complaints = Arc::<Mutex<Vec<u8>>>::default();
        let kept = complaints.clone();
        let listening = tokio::spawn(async move {
            let mut piece = [0; 4096];
            while let Ok(length @ 1..) = errors.read(&mut piece).await {
                let mut kept = kept.lock();
                kept.extend(&piece[..length]);
                let excess = kept.len().saturating_sub(KEPT_COMPLAINTS);
                kept.drain(..excess);
            }
        });
        Ok((Self { child, complaints, listening }, output, input))
    }

    /// Adds the end of what it wrote on standard error.
    pub async fn explain(&self, error: CallError) -> CallError {
        tokio::time::sleep(Duration::from_millis(50)).await;
        match String::from_utf8_lossy(&self.complaints.lock()).trim() {
            "" => error,
            said => CallError { message: format!("{}. It last said: {said}", error.message), ..error },
        }
    }
}
