//! A token's rate limit: a minute's worth of requests at once, and refilled evenly.

use std::time::{Duration, Instant};

const MINUTE: Duration = Duration::from_secs(60);

pub(crate) struct RateLimit {
    each: Duration,
    /// When it will be whole again.
    whole_at: Instant,
}

impl RateLimit {
    pub fn new(per_minute: u32, now: Instant) -> Self {
        Self { each: MINUTE / per_minute.max(1), whole_at: now }
    }

    /// Fails with how long to wait.
    pub fn take(&mut self, now: Instant) -> Result<(), Duration> {
        let whole_at = self.whole_at.max(now) + self.each;
        if whole_at > now + MINUTE {
            return Err(whole_at - (now + MINUTE));
        }
        self.whole_at = whole_at;
        Ok(())
    }
}

#[test]
fn idle_time_saves_up_one_minute_and_no_more() {
    let start = Instant::now();
    let mut rate_limit = RateLimit::new(3, start);
    let later = start + 10 * MINUTE;
    assert_eq!([0; 4].map(|_| rate_limit.take(later)), [Ok(()), Ok(()), Ok(()), Err(MINUTE / 3)]);
    assert_eq!(rate_limit.take(later + MINUTE / 3), Ok(()));
}
