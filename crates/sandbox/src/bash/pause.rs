//! Suspends a worker while its job is paused. Where there are no signals, it goes on until its next request.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::task::JoinSet;

use crate::Control;

#[cfg_attr(not(unix), allow(dead_code, reason = "there is no signal to send"))]
struct Target {
    /// None once the worker is let go, since its id may then pass to another process.
    id: Option<u32>,
    paused: bool,
}

/// Dropping it lets the worker run.
pub(super) struct PauseRelay {
    target: Arc<Mutex<Target>>,
    _task: JoinSet<()>,
}

impl Target {
    #[cfg_attr(unix, expect(unsafe_code, reason = "the standard library sends no signal but the last"))]
    fn set_paused(&mut self, paused: bool) {
        #[cfg(unix)]
        if let Some(id) = self.id.filter(|_| paused != self.paused) {
            // SAFETY: no memory is passed.
            unsafe { libc::kill(id as i32, if paused { libc::SIGSTOP } else { libc::SIGCONT }) };
        }
        self.paused = paused;
    }
}

impl PauseRelay {
    /// It has a task of its own, since a paused job is not polled.
    pub fn start(control: Control, id: Option<u32>) -> Self {
        let target = Arc::new(Mutex::new(Target { id, paused: false }));
        let (mut task, shared) = (JoinSet::new(), target.clone());
        task.spawn(async move { control.follow_pauses(|paused| shared.lock().set_paused(paused)).await });
        Self { target, _task: task }
    }
}

impl Drop for PauseRelay {
    fn drop(&mut self) {
        let mut target = self.target.lock();
        target.set_paused(false);
        target.id = None;
    }
}
