//! The worker's line to the host. Several requests may be open at once, as with commands in the background.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::protocol::{Answer, FileError, Report, Request, frame_head};

type Reply = io::Result<(Answer, Vec<u8>)>;

pub struct Host {
    /// Standard output, without its buffering by lines.
    output: Mutex<File>,
    next_id: AtomicU64,
    waiting: Mutex<HashMap<u64, oneshot::Sender<Reply>>>,
}

impl Host {
    pub fn new() -> io::Result<Self> {
        #[cfg(unix)]
        let output = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
        #[cfg(windows)]
        let output = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
        Ok(Self { output: Mutex::new(output.into()), next_id: AtomicU64::new(0), waiting: Mutex::default() })
    }

    fn try_send(&self, report: &Report, data: &[&[u8]]) -> io::Result<()> {
        let head = frame_head(report, data.iter().map(|part| part.len()).sum())?;
        let mut output = self.output.lock();
        output.write_all(&head)?;
        data.iter().try_for_each(|part| output.write_all(part))
    }

    /// Ends the worker if the host cannot be told.
    pub fn send(&self, report: &Report, data: &[&[u8]]) {
        if self.try_send(report, data).is_err() {
            std::process::exit(1);
        }
    }

    pub async fn ask(&self, request: Request, data: &[u8]) -> Reply {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (sender, reply) = oneshot::channel();
        self.waiting.lock().insert(id, sender);
        self.try_send(&Report::Request { id, request }, &[data])?;
        reply.await.map_err(|_| ErrorKind::BrokenPipe)?
    }

    /// An answer that nobody waits for any more, as after `timeout`, is dropped.
    pub fn deliver(&self, id: u64, answer: Result<Answer, FileError>, data: Vec<u8>) {
        if let Some(sender) = self.waiting.lock().remove(&id) {
            let _ = sender.send(answer.map(|answer| (answer, data)).map_err(io::Error::from));
        }
    }

    pub fn forget_requests(&self) {
        self.waiting.lock().clear();
    }
}
