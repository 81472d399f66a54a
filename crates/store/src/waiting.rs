//! How long a write waits for another's lock, and how it waits without holding up other tasks.

use std::cell::Cell;
use std::time::Duration;

use tokio::runtime::{Handle, RuntimeFlavor};

thread_local! {
    /// SQLite's busy handler is a plain function, so this is how it learns the timeout.
    static LOCK_TIMEOUT: Cell<Duration> = const { Cell::new(Duration::from_secs(20)) };
}

const SHORT_PAUSE: Duration = Duration::from_micros(50);
const SHORT_PAUSES: u32 = 100;
const LONG_PAUSE: Duration = Duration::from_millis(5);

pub(crate) fn lock_timeout() -> Duration {
    LOCK_TIMEOUT.get()
}

/// Runs `work`, whose writes fail with [`crate::Error::Busy`] after waiting this long.
pub fn with_lock_timeout<T>(timeout: Duration, work: impl FnOnce() -> T) -> T {
    let before = LOCK_TIMEOUT.replace(timeout);
    let answer = work();
    LOCK_TIMEOUT.set(before);
    answer
}

/// Runs `wait`, after handing this thread's other async tasks to another thread.
pub fn blocking<T>(wait: impl FnOnce() -> T) -> T {
    match Handle::try_current().map(|runtime| runtime.runtime_flavor()) {
        Ok(RuntimeFlavor::MultiThread) => tokio::task::block_in_place(wait),
        _ => wait(),
    }
}

/// SQLite's own handler sleeps a millisecond and more, which is many times what a write takes.
pub(crate) fn on_busy(tries: i32) -> bool {
    let Some(long_pauses) = tries.unsigned_abs().checked_sub(SHORT_PAUSES) else {
        std::thread::sleep(SHORT_PAUSE);
        return true;
    };
    if LONG_PAUSE * long_pauses >= lock_timeout() {
        return false;
    }
    blocking(|| std::thread::sleep(LONG_PAUSE));
    true
}
