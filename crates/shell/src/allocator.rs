//! Holds a script to its memory limit by counting every allocation, since the interpreter's own count misses its commands' buffers.
//! Outside a worker it is the system's allocator, after one test of a flag.
#![expect(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use crate::OUT_OF_MEMORY_STATUS;

/// Zero while nothing is counted.
static LIMIT: AtomicI64 = AtomicI64::new(0);
/// Signed, since what was allocated before the count began may be freed during it.
static IN_USE: AtomicI64 = AtomicI64::new(0);
static PEAK: AtomicI64 = AtomicI64::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Counting;

pub fn start_counting(limit: u64) {
    IN_USE.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    LIMIT.store(limit as i64, Relaxed);
}

/// Answers with the most bytes that were in use.
pub fn stop_counting() -> u64 {
    LIMIT.store(0, Relaxed);
    PEAK.load(Relaxed) as u64
}

pub fn is_counting() -> bool {
    LIMIT.load(Relaxed) != 0
}

pub fn in_use() -> u64 {
    IN_USE.load(Relaxed).max(0) as u64
}

#[inline]
fn count(change: i64) {
    let limit = LIMIT.load(Relaxed);
    if limit == 0 {
        return;
    }
    let total = IN_USE.fetch_add(change, Relaxed).saturating_add(change);
    if total > limit {
        LIMIT.store(0, Relaxed);
        std::process::exit(OUT_OF_MEMORY_STATUS);
    }
    if total > PEAK.load(Relaxed) {
        PEAK.store(total, Relaxed);
    }
}

// SAFETY: each method passes its arguments to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as i64);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as i64);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as i64 - layout.size() as i64);
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as i64));
        unsafe { System.dealloc(pointer, layout) }
    }
}
