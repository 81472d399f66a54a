//! The messages between the host and a worker.
//!
//! A frame is its length, the length of its message, the message as JSON, and raw data. Lengths are big-endian `u32`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind, Read};
use std::path::PathBuf;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Above the largest file that the shell reads whole.
pub const MAX_FRAME: usize = 80 << 20;

/// From the host to a worker.
#[derive(Serialize, Deserialize)]
pub enum Order {
    /// The data is the script's standard input.
    Run(Script),
    Answer {
        id: u64,
        answer: Result<Answer, FileError>,
    },
}

/// From a worker to the host, which trusts none of it.
#[derive(Serialize, Deserialize)]
pub enum Report {
    /// The first message, with the reason if the kernel does not confine the worker.
    Ready {
        unconfined: Option<String>,
    },
    Request {
        id: u64,
        request: Request,
    },
    /// The bytes that the script now holds.
    Memory(u64),
    /// The data is standard output, then standard error.
    Ended {
        exit: Result<Exit, Failure>,
        peak_memory: u64,
    },
}

#[derive(Default, Serialize, Deserialize)]
pub struct Script {
    pub name: String,
    pub source: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub cwd: String,
    /// Only check its syntax.
    pub parse_only: bool,
    /// Seconds since the Unix epoch that the clock is set to.
    pub fixed_time: Option<i64>,
    pub memory_bytes: u64,
    pub max_stdout: usize,
    pub max_stderr: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Exit {
    pub status: i32,
    pub stdout_len: usize,
    /// The lines that ran, by file, in a script that counts them.
    pub lines_hit: BTreeMap<String, BTreeSet<u32>>,
}

/// Why a script did not run to its end.
#[derive(Serialize, Deserialize)]
pub enum Failure {
    Syntax { message: String, line: usize },
    OutOfMemory,
    TooMuchOutput,
    Denied(String),
 /// It needs what this shell lacks, or would do differently.
 Unsupported(String),
 /// With the name of the secret.
 HashedPlaceholder(String),
    Other(String),
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    File(PathBuf, FileOperation),
    /// A command that the host carries out. The data is its standard input.
    Command {
        command: HostCommand,
        args: Vec<String>,
        cwd: PathBuf,
 /// The value of `TZ` for it.
 time_zone: Option<String>,
 },
}

#[derive(Serialize, Deserialize)]
pub enum FileOperation {
    Read,
    /// The data is the content.
    Write {
        append: bool,
    },
    MakeFolder {
        recursive: bool,
    },
    Remove {
        recursive: bool,
    },
    /// Of a link itself.
    Stat,
    /// Of what a link leads to.
    Exists,
    List,
    Rename(PathBuf),
    Copy(PathBuf),
    ReadLink,
    SetMode(u32),
 /// None for the present.
 SetModified(Option<std::time::SystemTime>),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum HostCommand {
    Curl,
 Date,
 Toolcrib,
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    /// The data is the content, if there is any.
    Done,
    Stat(FileInfo),
    Entries(Vec<(String, FileInfo)>),
    /// The data is standard output.
    Command(CommandExit),
}

#[derive(Default, Serialize, Deserialize)]
pub struct CommandExit {
    pub status: i32,
    pub stderr: String,
    pub ends_script: bool,
}

#[derive(Serialize, Deserialize)]
pub struct FileInfo {
    pub kind: FileKind,
    pub size: u64,
    pub mode: u32,
    /// Since the Unix epoch.
    pub modified: Duration,
}

#[derive(Serialize, Deserialize)]
pub enum FileKind {
    File,
    Folder,
    Link,
}

/// An `io::Error` that can be sent.
#[derive(Serialize, Deserialize)]
pub struct FileError {
    os_code: Option<i32>,
    /// An index into `ERROR_KINDS`.
    kind: Option<usize>,
    message: String,
}

const ERROR_KINDS: [ErrorKind; 13] = [
    ErrorKind::NotFound,
    ErrorKind::PermissionDenied,
    ErrorKind::AlreadyExists,
    ErrorKind::NotADirectory,
    ErrorKind::IsADirectory,
    ErrorKind::DirectoryNotEmpty,
    ErrorKind::InvalidInput,
    ErrorKind::InvalidData,
    ErrorKind::InvalidFilename,
    ErrorKind::StorageFull,
    ErrorKind::FileTooLarge,
    ErrorKind::CrossesDevices,
    ErrorKind::Unsupported,
];

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        let kind = ERROR_KINDS.iter().position(|kind| *kind == error.kind());
        Self { os_code: error.raw_os_error(), kind, message: error.to_string() }
    }
}

impl From<FileError> for io::Error {
    fn from(error: FileError) -> Self {
        if let Some(code) = error.os_code {
            return Self::from_raw_os_error(code);
        }
        let kind = error.kind.and_then(|index| ERROR_KINDS.get(index));
        Self::new(kind.copied().unwrap_or(ErrorKind::Other), error.message)
    }
}

/// The start of a frame, which `data_len` bytes of data follow.
pub fn frame_head(message: &impl Serialize, data_len: usize) -> io::Result<Vec<u8>> {
    let mut head = vec![0; 8];
    serde_json::to_writer(&mut head, message)?;
    let message_len = head.len() - 8;
    let frame_len = 4 + message_len + data_len;
    if frame_len > MAX_FRAME {
        let why = format!("the shell passes on up to {} MB at once", MAX_FRAME >> 20);
        return Err(io::Error::new(ErrorKind::FileTooLarge, why));
    }
    head[..4].copy_from_slice(&(frame_len as u32).to_be_bytes());
    head[4..8].copy_from_slice(&(message_len as u32).to_be_bytes());
    Ok(head)
}

/// The message and the data of a frame whose length was taken off.
pub fn parse_frame<T: DeserializeOwned>(frame: &[u8]) -> io::Result<(T, &[u8])> {
    let (length, rest) = frame.split_first_chunk().ok_or(ErrorKind::InvalidData)?;
    let (message, data) = rest.split_at_checked(u32::from_be_bytes(*length) as usize).ok_or(ErrorKind::InvalidData)?;
    Ok((serde_json::from_slice(message)?, data))
}

pub(crate) fn read_frame<T: DeserializeOwned>(input: &mut impl Read) -> io::Result<(T, Vec<u8>)> {
    let mut length = [0; 4];
    input.read_exact(&mut length)?;
    let mut frame = vec![0; u32::from_be_bytes(length) as usize];
    input.read_exact(&mut frame)?;
    let (message, data) = parse_frame(&frame)?;
    let data_start = frame.len() - data.len();
    frame.drain(..data_start);
    Ok((message, frame))
}
