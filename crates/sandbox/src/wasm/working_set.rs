//! The pages of a snapshot that a call writes to. Copying them before the call comes spares it a page fault for each.

use std::ops::Range;

/// Offsets into an instance's memory. They are those of one early call, and say nothing of what it wrote.
#[derive(Default)]
pub(super) struct WorkingSet(#[cfg_attr(not(target_os = "linux"), expect(dead_code))] Vec<Range<usize>>);

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library has no madvise")]
impl WorkingSet {
    /// A call that wrote to more is not typical.
    const MOST_BYTES: usize = 12 << 20;
    /// Bits of an entry in `/proc/self/pagemap`.
    const PRESENT: u64 = 1 << 63;
    const FROM_A_FILE: u64 = 1 << 61;

    /// The pages at these addresses that are the process's own copies. Empty if the kernel does not say.
    pub fn written_in(memory: &Range<usize>) -> Self {
        // SAFETY: it is given no memory.
        let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let mut entries = vec![0; memory.len() / page * 8];
        let read = std::fs::File::open("/proc/self/pagemap").and_then(|map| {
            std::os::unix::fs::FileExt::read_exact_at(&map, &mut entries, (memory.start / page * 8) as u64)
        });
        let is_copy =
            |entry: &[u8; 8]| u64::from_ne_bytes(*entry) & (Self::PRESENT | Self::FROM_A_FILE) == Self::PRESENT;
        let copies = entries.as_chunks().0.iter().enumerate().filter(|(_, entry)| read.is_ok() && is_copy(entry));
        let mut runs: Vec<Range<usize>> = Vec::new();
        for start in copies.map(|(number, _)| number * page).take(Self::MOST_BYTES / page) {
            match runs.last_mut() {
                Some(last) if last.end == start => last.end += page,
                _ => runs.push(start..start + page),
            }
        }
        Self(runs)
    }

    /// Has the kernel copy those pages of the memory at these addresses now. Before Linux 5.14 it does nothing.
    pub fn copy_ahead(&self, memory: &Range<usize>) {
        for run in self.0.iter().filter(|run| run.end <= memory.len()) {
            let at = std::ptr::without_provenance_mut(memory.start + run.start);
            // SAFETY: this advice changes no byte, wherever it points.
            unsafe { libc::madvise(at, run.len(), libc::MADV_POPULATE_WRITE) };
        }
    }
}

#[cfg(not(target_os = "linux"))]
impl WorkingSet {
    pub fn written_in(_: &Range<usize>) -> Self {
        Self::default()
    }

    pub fn copy_ahead(&self, _: &Range<usize>) {}
}
