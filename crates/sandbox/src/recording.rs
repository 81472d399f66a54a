//! Keeps what a real call reads, within fixed caps. What does not fit is left out, and a replay that needs it says so.

use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use serde_json::Value;
use toolcrib_format::{FileFixture, HttpFixture, RecordedAnswer, RecordedFile, Recording};

use crate::Services;
use crate::net::Response;

/// Of one file, response or answer.
const MAX_PART: usize = 256 << 10;
const MAX_BYTES: usize = 1 << 20;
/// What a path or a response costs just by being listed.
const ENTRY_COST: usize = 200;
/// These would let a reader act as the user, or say nothing that a tool acts on.
const DROPPED_HEADERS: [&str; 7] =
    ["set-cookie", "content-length", "connection", "keep-alive", "date", "server", "authorization"];

pub(crate) struct Recorder {
    services: Arc<dyn Services>,
    /// With the bytes that it has taken.
    kept: Mutex<(Recording, usize)>,
}

pub(crate) fn millis(time: SystemTime) -> Option<i64> {
    Some(time.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_millis() as i64)
}

fn room_after(used: usize) -> Option<usize> {
    Some(MAX_BYTES.checked_sub(used + ENTRY_COST)?.min(MAX_PART))
}

impl Recorder {
    pub fn new(services: Arc<dyn Services>) -> Self {
        Self { services, kept: Mutex::default() }
    }

    /// Does `add` if there is room for `bytes` more, and says whether there was.
    fn keep(&self, bytes: usize, add: impl FnOnce(&mut Recording)) -> bool {
        let (recording, used) = &mut *self.kept.lock();
        let fits = room_after(*used).is_some_and(|room| bytes <= room);
        if fits {
            *used += bytes + ENTRY_COST;
            add(recording);
        }
        fits
    }

    /// The bytes that one more part may have. None once the recording is full.
    pub fn room(&self) -> Option<usize> {
        room_after(self.kept.lock().1)
    }

    /// None for bytes that are not text and hold a secret, which could not be masked later.
    pub fn content(&self, bytes: &[u8]) -> Option<FileFixture> {
        let content = FileFixture::of(bytes);
        if matches!(content, FileFixture::Text(_)) {
            return Some(content);
        }
        let text = String::from_utf8_lossy(bytes).into_owned();
        (self.services.masked(text.clone()) == text).then_some(content)
    }

    pub fn response(&self, method: &str, response: &Response) {
        if self.room().is_none_or(|room| response.body.len() > room) {
            return;
        }
        let (body, base64) = match self.content(&response.body) {
            Some(FileFixture::Text(text)) => (Some(text.into()), None),
            Some(FileFixture::Binary { base64 }) => (None, Some(base64)),
            _ => return,
        };
        let headers = response.headers.iter().filter(|(name, _)| !DROPPED_HEADERS.contains(&name.as_str()));
        let fixture = HttpFixture {
            url: response.url.clone(),
            method: Some(method.to_owned()),
            status: response.status,
            headers: headers.cloned().collect(),
            body,
            base64,
            once: false,
        };
        let header_bytes: usize = fixture.headers.iter().map(|(name, value)| name.len() + value.len()).sum();
        self.keep(response.body.len() + header_bytes, |recording| {
            for earlier in recording
                .http
                .iter_mut()
                .filter(|earlier| (&earlier.url, &earlier.method) == (&fixture.url, &fixture.method))
            {
                earlier.once = true;
            }
            recording.http.push(fixture);
        });
    }

    /// Only the first answer to a request is kept.
    pub fn answer(&self, request: Value, answer: &Value) {
        if self.kept.lock().0.answer(&request).is_none() {
            let bytes = request.to_string().len() + answer.to_string().len();
            self.keep(bytes, |recording| recording.answers.push(RecordedAnswer { request, answer: answer.clone() }));
        }
    }

    pub fn file(&self, path: &str) -> Option<RecordedFile> {
        self.kept.lock().0.files.get(path).cloned()
    }

    /// False if there is no room.
    pub fn set_file(&self, path: String, file: RecordedFile) -> bool {
        let bytes = match &file {
            RecordedFile::File { size, content: Some(_), .. } => *size as usize,
            _ => 0,
        };
        self.keep(bytes, |recording| drop(recording.files.insert(path, file)))
    }

    pub fn take(&self) -> Recording {
        std::mem::take(&mut self.kept.lock().0)
    }
}
