//! Pausing, stopping and timing out a job from outside it.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::Instant;
use toolcrib_format::{CallError, RunControl, codes};

#[derive(Clone, Debug)]
pub struct Control {
    state: Arc<watch::Sender<State>>,
    /// The error that ends this call and those that it makes, whatever their code does.
    halt: Arc<watch::Sender<Option<CallError>>>,
}

#[derive(Clone, Copy, Debug)]
struct State {
    order: RunControl,
    /// How many questions to a person are open, and since when one has been.
    holds: Option<(u32, Instant)>,
    held_before: Duration,
}

/// Keeps a job's clocks still while it waits for a person.
pub struct Hold(Arc<watch::Sender<State>>);

impl Default for Control {
    fn default() -> Self {
        let state = State { order: RunControl::Resume, holds: None, held_before: Duration::ZERO };
        Self { state: Arc::new(watch::Sender::new(state)), halt: Arc::new(watch::Sender::new(None)) }
    }
}

fn timed_out(seconds: f64) -> CallError {
    CallError::new(codes::TIMEOUT, format!("the tool ran past its limit of {seconds} s"))
        .suggest("Give it less to do, or propose a higher `limits: {timeout_s: ...}`.")
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.send_modify(|state| match state.holds {
            Some((1, since)) => (state.holds, state.held_before) = (None, state.held_before + since.elapsed()),
            holds => state.holds = holds.map(|(count, since)| (count - 1, since)),
        });
    }
}

impl Control {
    /// For one call of several: it takes the same orders, and is halted by itself.
    pub fn for_call(&self) -> Self {
        Self { state: self.state.clone(), ..Self::default() }
    }

    /// A stop is final.
    pub fn set(&self, wanted: RunControl) {
        self.state.send_if_modified(|state| {
            state.order != RunControl::Stop && std::mem::replace(&mut state.order, wanted) != wanted
        });
    }

    pub fn state(&self) -> RunControl {
        self.state.borrow().order
    }

    pub fn stopped(&self) -> bool {
        self.state() == RunControl::Stop
    }

    pub fn cancelled() -> CallError {
        CallError::new(codes::CANCELLED, "the run was stopped")
    }

    /// Ends the call with this error, which its code cannot catch. The first one stands.
    pub fn halt(&self, error: CallError) {
        self.halt.send_modify(|halt| _ = halt.get_or_insert(error));
    }

    pub fn halted(&self) -> Option<CallError> {
        self.halt.borrow().clone()
    }

    pub fn hold(&self) -> Hold {
        self.state.send_modify(|state| state.holds.get_or_insert((0, Instant::now())).0 += 1);
        Hold(self.state.clone())
    }

    pub fn is_held(&self) -> bool {
        self.state.borrow().holds.is_some()
    }

    /// How long it has waited for a person in all.
    pub fn time_held(&self) -> Duration {
        let state = self.state.borrow();
        state.held_before + state.holds.map_or(Duration::ZERO, |(_, since)| since.elapsed())
    }

    /// Calls `on_pause` with whether the job is paused, now and at each change. It never returns.
    pub(crate) async fn follow_pauses(&self, on_pause: impl Fn(bool)) {
        let mut states = self.state.subscribe();
        loop {
            on_pause(states.borrow_and_update().order == RunControl::Pause);
            let _ = states.changed().await;
        }
    }

    /// None if `work` takes longer than `seconds`. Time spent waiting for a person does not count.
    pub(crate) async fn timeout<T>(&self, seconds: Option<f64>, work: impl Future<Output = T>) -> Option<T> {
        let limit = Duration::from_secs_f64(seconds.unwrap_or(f64::MAX).clamp(0.0, 86_400.0));
        let (started, held_before) = (Instant::now(), self.time_held());
        let mut work = std::pin::pin!(work);
        let mut left = limit;
        loop {
            if let Ok(done) = tokio::time::timeout(left, &mut work).await {
                return Some(done);
            }
            left = (limit + self.time_held()).saturating_sub(held_before + started.elapsed());
            if self.is_held() {
                left = left.max(Duration::from_millis(50));
            } else if left.is_zero() {
                return None;
            }
        }
    }

    /// For getting ready, which is not the time of a tool but can be stopped.
    pub async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Result<T, CallError> {
        const LONGEST_S: f64 = 900.0;
        self.supervise(LONGEST_S, work, |_| {}).await.map_err(|error| match error == timed_out(LONGEST_S) {
            true => CallError::new(codes::TIMEOUT, format!("getting it ready took more than {LONGEST_S} s")),
            false => error,
        })
    }

    /// For work that has no time limit of its own.
    pub async fn until_stopped<T>(&self, work: impl Future<Output = T>) -> Result<T, CallError> {
        self.supervise(365.0 * 86_400.0, work, |_| {}).await
    }

    /// Drives `work` until it ends, is stopped or halted, or has had `seconds`. Time spent paused or held does not count.
    /// A pause is simply not polling it; `on_pause` is for work that goes on by itself.
    pub(crate) async fn supervise<T>(
        &self,
        seconds: f64,
        work: impl Future<Output = T>,
        on_pause: impl Fn(bool),
    ) -> Result<T, CallError> {
        let mut work = std::pin::pin!(work);
        let (mut states, mut halts) = (self.state.subscribe(), self.halt.subscribe());
        let mut left = Duration::from_secs_f64(seconds);
        let mut was_suspended = false;
        loop {
            if let Some(error) = halts.borrow_and_update().clone() {
                return Err(error);
            }
            let state = *states.borrow_and_update();
            if state.order == RunControl::Stop {
                return Err(Self::cancelled());
            }
            let is_suspended = state.order == RunControl::Pause || state.holds.is_some();
            if std::mem::replace(&mut was_suspended, is_suspended) != is_suspended {
                on_pause(is_suspended);
            }
            let resumed = Instant::now();
            tokio::select! {
                biased;
                _ = halts.changed() => {}
                _ = states.changed() => {}
                done = &mut work, if state.order == RunControl::Resume => return self.halted().map_or(Ok(done), Err),
                () = tokio::time::sleep(left), if !is_suspended => return Err(timed_out(seconds)),
            }
            if !is_suspended {
                left = left.saturating_sub(resumed.elapsed());
            }
        }
    }
}
