//! The memory budget that all calls of one process share. It counts what they hold, not what their limits would allow.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

/// A call waits to start until about this much is free.
const ROOM_TO_START: u64 = 32 << 20;
/// The wait is bounded, since the calls that hold the memory may be waiting for this one.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

pub(crate) struct Budget {
    total: AtomicU64,
    in_use: AtomicU64,
}

/// One call's access to the budget.
pub(crate) struct Account {
    budget: Arc<Budget>,
    /// The call's own limit, which it may reach even if that is above the budget.
    limit: u64,
    refused: AtomicBool,
}

/// Bytes of the budget, which go back when this is dropped.
pub(crate) struct Reservation {
    account: Arc<Account>,
    bytes: AtomicU64,
}

impl Budget {
    pub fn new() -> Arc<Self> {
        Arc::new(Self { total: (u64::from(toolcrib_format::Limits::SHARED_MEMORY_MB) << 20).into(), in_use: 0.into() })
    }

    pub fn set_total(&self, bytes: u64) {
        self.total.store(bytes, Relaxed);
    }

    pub fn account(self: &Arc<Self>, limit: u64) -> Arc<Account> {
        Arc::new(Account { budget: self.clone(), limit, refused: false.into() })
    }
}

impl Account {
    fn ceiling(&self) -> u64 {
        self.budget.total.load(Relaxed).max(self.limit)
    }

    pub fn reservation(self: &Arc<Self>) -> Reservation {
        Reservation { account: self.clone(), bytes: 0.into() }
    }

    pub fn has_room_to_start(&self) -> bool {
        self.budget.in_use.load(Relaxed) + ROOM_TO_START.min(self.limit) <= self.ceiling()
    }

    pub async fn wait_for_room(&self) {
        let deadline = tokio::time::Instant::now() + LONGEST_WAIT;
        while !self.has_room_to_start() && tokio::time::Instant::now() < deadline {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    /// The budget in bytes, if it is what refused this call memory.
    pub fn exhausted_budget(&self) -> Option<u64> {
        self.refused.load(Relaxed).then(|| self.ceiling())
    }
}

impl Reservation {
    /// False if the budget has no room for that many more bytes.
    pub fn grow(&self, bytes: u64) -> bool {
        let ceiling = self.account.ceiling();
        let within = |in_use: u64| in_use.checked_add(bytes).filter(|total| bytes == 0 || *total <= ceiling);
        if self.account.budget.in_use.fetch_update(Relaxed, Relaxed, within).is_err() {
            self.account.refused.store(true, Relaxed);
            return false;
        }
        self.bytes.fetch_add(bytes, Relaxed);
        true
    }

    pub fn shrink(&self, bytes: u64) {
        self.bytes.fetch_sub(bytes, Relaxed);
        self.account.budget.in_use.fetch_sub(bytes, Relaxed);
    }

    /// False if the budget has no room for that many bytes in all.
    pub fn resize(&self, bytes: u64) -> bool {
        let held = self.bytes.load(Relaxed);
        self.shrink(held.saturating_sub(bytes));
        self.grow(bytes.saturating_sub(held))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.resize(0);
    }
}

/// glibc keeps what many small values leave when they are freed, unless it is told.
#[cfg_attr(
    all(target_os = "linux", target_env = "gnu"),
    expect(unsafe_code, reason = "only the C library can do this")
)]
pub fn give_back_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes a number, and works under the allocator's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_share_the_budget_and_give_back_what_they_held() {
        let budget = Budget::new();
        budget.set_total(100);
        let (first, second) = (budget.account(80), budget.account(80));
        let held = first.reservation();
        assert!(held.resize(70));
        assert!(!second.reservation().resize(31));
        assert_eq!((first.exhausted_budget(), second.exhausted_budget()), (None, Some(100)));
        drop(held);
        assert!(second.reservation().resize(80));
    }

    #[test]
    fn one_call_may_reach_its_own_limit_above_the_budget() {
        let budget = Budget::new();
        budget.set_total(100);
        let large = budget.account(150).reservation();
        assert!(large.resize(150));
        assert!(!budget.account(10).reservation().resize(1));
    }
}
