//! WASI streams over an open file.

use bytes::Bytes;
use wasmtime_wasi::p2::{InputStream, OutputStream, Pollable, StreamError, StreamResult};

use crate::disk::Handle;

pub(super) const CHUNK: usize = 1 << 20;

pub(super) struct FileStream {
    file: Handle,
    /// None appends.
    offset: Option<u64>,
    writes: bool,
    /// Why the file could not be made ready for a write.
    refusal: Option<std::io::Error>,
}

impl FileStream {
    pub fn reading(file: Handle, offset: u64) -> Self {
        Self { file, offset: Some(offset), writes: false, refusal: None }
    }

    pub fn writing(file: Handle, offset: Option<u64>) -> Self {
        Self { file, offset, writes: true, refusal: None }
    }
}

fn failure(error: std::io::Error) -> StreamError {
    StreamError::LastOperationFailed(error.into())
}

#[async_trait::async_trait]
impl Pollable for FileStream {
    async fn ready(&mut self) {
        if self.writes {
            self.refusal = self.file.prepare_write().await.err();
        }
    }
}

impl InputStream for FileStream {
    fn read(&mut self, size: usize) -> StreamResult<Bytes> {
        let offset = self.offset.get_or_insert(0);
        let bytes = self.file.read_at(*offset, size.min(CHUNK)).map_err(failure)?;
        *offset += bytes.len() as u64;
        if bytes.is_empty() && size > 0 { Err(StreamError::Closed) } else { Ok(bytes) }
    }
}

impl OutputStream for FileStream {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        self.file.write_at(self.offset, &bytes).map_err(failure)?;
        self.offset = self.offset.map(|offset| offset + bytes.len() as u64);
        Ok(())
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        match self.refusal.take() {
            Some(error) => Err(failure(error)),
            None => Ok(if self.file.needs_preparing() { 0 } else { CHUNK }),
        }
    }
}
