//! Pausing, stopping and timing out a job from outside it.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::Instant;
use toolcrib_format::{CallError, RunControl, codes};

#[derive(Clone, Debug)]
pub struct Control(Arc<watch::Sender<RunControl>>);

impl Default for Control {
    fn default() -> Self {
        Self(Arc::new(watch::Sender::new(RunControl::Resume)))
    }
}

fn timed_out(seconds: f64) -> CallError {
    CallError::new(codes::TIMEOUT, format!("the tool ran past its limit of {seconds} s"))
        .suggest("Give it less to do, or propose a higher `limits: {timeout_s: ...}`.")
}

impl Control {
    /// A stop is final.
    pub fn set(&self, wanted: RunControl) {
        self.0.send_if_modified(|state| *state != RunControl::Stop && std::mem::replace(state, wanted) != wanted);
    }

    pub fn state(&self) -> RunControl {
        *self.0.borrow()
    }

    pub fn stopped(&self) -> bool {
        self.state() == RunControl::Stop
    }

    pub fn cancelled() -> CallError {
        CallError::new(codes::CANCELLED, "the run was stopped")
    }

    /// Calls `on_pause` with whether the job is paused, now and at each change. It never returns.
    pub(crate) async fn follow_pauses(&self, on_pause: impl Fn(bool)) {
        let mut states = self.0.subscribe();
        loop {
            on_pause(*states.borrow_and_update() == RunControl::Pause);
            let _ = states.changed().await;
        }
    }

    /// For getting ready, which is not the time of a tool but can be stopped.
    pub async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Result<T, CallError> {
        self.supervise(900.0, work, |_| {}).await
    }

    /// For work that has no time limit of its own.
    pub async fn until_stopped<T>(&self, work: impl Future<Output = T>) -> Result<T, CallError> {
        self.supervise(365.0 * 86_400.0, work, |_| {}).await
    }

    /// Drives `work` until it ends, is stopped, or has had `seconds`. Time spent paused does not count.
    /// A pause is simply not polling it; `on_pause` is for work that goes on by itself.
    pub(crate) async fn supervise<T>(
        &self,
        seconds: f64,
        work: impl Future<Output = T>,
        on_pause: impl Fn(bool),
    ) -> Result<T, CallError> {
        let mut work = std::pin::pin!(work);
        let mut states = self.0.subscribe();
        let mut left = Duration::from_secs_f64(seconds);
        loop {
            let state = *states.borrow_and_update();
            let resumed = Instant::now();
            match state {
                RunControl::Stop => return Err(Self::cancelled()),
                RunControl::Pause => {
                    on_pause(true);
                    let _ = states.changed().await;
                    on_pause(false);
                }
                RunControl::Resume => tokio::select! {
                    biased;
                    _ = states.changed() => left = left.saturating_sub(resumed.elapsed()),
                    done = &mut work => return Ok(done),
                    () = tokio::time::sleep(left) => return Err(timed_out(seconds)),
                },
            }
        }
    }
}
