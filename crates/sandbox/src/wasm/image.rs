//! A snapshot's file: the parts of an instance's memory that differ from a new one's, and then a description as JSON.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::working_set::WorkingSet;
use crate::cache::Cache;
use crate::preloading::Conditions;

/// WebAssembly's page, which is a whole number of any system's.
pub(super) const PAGE: usize = 64 << 10;
/// Two parts with fewer pages between them are one, since each costs a system call.
const LONGEST_GAP: usize = 8 * PAGE;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Description {
    /// The memory's size. It is 0 for imports that gave nothing to keep.
    pub pages: u32,
    parts: Vec<Range<usize>>,
    pub conditions: Conditions,
}

pub(super) struct Image {
    file: File,
    pub description: Description,
    /// Set by the first call in this process.
    pub working_set: OnceLock<WorkingSet>,
}

/// The file for `memory`, where `fresh` is a new instance's of the same size. Both are empty if there is nothing to keep.
pub(super) fn encode(memory: &[u8], fresh: &[u8], conditions: Conditions) -> Vec<u8> {
    let mut parts: Vec<Range<usize>> = Vec::new();
    for page in (0..memory.len()).step_by(PAGE).map(|start| start..start + PAGE) {
        match parts.last_mut() {
            _ if memory[page.clone()] == fresh[page.clone()] => {}
            Some(last) if page.start - last.end < LONGEST_GAP => last.end = page.end,
            _ => parts.push(page),
        }
    }
    let mut bytes = parts.iter().map(|part| &memory[part.clone()]).collect::<Vec<_>>().concat();
    let description_at = bytes.len() as u64;
    let description = Description { pages: (memory.len() / PAGE) as u32, parts, conditions };
    bytes.extend(serde_json::json!(description).to_string().bytes());
    bytes.extend(description_at.to_le_bytes());
    bytes
}

/// Two that were opened apart are taken to differ.
impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Image {
    /// None if it is not there, or not whole.
    pub fn open(path: &Path) -> Option<Self> {
        Cache::verify(path)?;
        let mut file = File::open(path).ok()?;
        let (end, mut start) = (file.seek(SeekFrom::End(-8)).ok()?, [0; 8]);
        file.read_exact(&mut start).ok()?;
        let start = file.seek(SeekFrom::Start(u64::from_le_bytes(start))).ok()?;
        let description = serde_json::from_reader(io::BufReader::new((&file).take(end.checked_sub(start)?))).ok()?;
        Some(Self { file, description, working_set: OnceLock::new() })
    }

    /// Lays the parts over an instance's memory.
    ///
    /// # Safety
    /// `memory` must be that of an instance which is not running and is not pooled: the pool would keep the mapping
    /// for its next instance.
    #[expect(unsafe_code, reason = "wasmtime has no way to map a file into a component's memory")]
    pub unsafe fn lay_over(&self, memory: *mut [u8]) -> io::Result<()> {
        let mut offset = 0;
        for part in &self.description.parts {
            if part.start % PAGE != 0 || part.end % PAGE != 0 || part.is_empty() || part.end > memory.len() {
                return Err(io::ErrorKind::InvalidData.into());
            }
            // SAFETY: the part lies within the memory, which nothing else uses meanwhile.
            unsafe { self.place(offset, memory.cast::<u8>().add(part.start), part.len())? };
            offset += part.len() as u64;
        }
        Ok(())
    }

    /// Maps it copy-on-write, so that a call pays only for the pages that it touches.
    #[cfg(unix)]
    #[expect(unsafe_code, reason = "as for lay_over")]
    unsafe fn place(&self, offset: u64, at: *mut u8, length: usize) -> io::Result<()> {
        let (rights, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_FIXED);
        let file = std::os::fd::AsRawFd::as_raw_fd(&self.file);
        // SAFETY: the range is the caller's, and the file is only ever replaced by a rename.
        match unsafe { libc::mmap(at.cast(), length, rights, flags, file, offset as libc::off_t) } {
            libc::MAP_FAILED => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }

    #[cfg(windows)]
    #[expect(unsafe_code, reason = "as for lay_over")]
    unsafe fn place(&self, offset: u64, at: *mut u8, length: usize) -> io::Result<()> {
        // SAFETY: the range is the caller's.
        let part = unsafe { std::slice::from_raw_parts_mut(at, length) };
        match std::os::windows::fs::FileExt::seek_read(&self.file, part, offset)? == length {
            true => Ok(()),
            false => Err(io::ErrorKind::UnexpectedEof.into()),
        }
    }
}
