//! Calls that wait for a person for longer than their client waits for them. They go on, and their caller can follow them.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::Instant;
use toolcrib_format::{CallError, Digest, RunEvent, RunId, codes};
use toolcrib_runner::{CallOutcome, Listener, Mode, Request};
use toolcrib_sandbox::Control;

use crate::AgentDesk;

/// An outcome is kept this long for its caller, and no more than so many are.
const KEPT_FOR: Duration = Duration::from_secs(3600);
const MOST_KEPT: usize = 200;

/// Who may follow a call: whoever has its token, or with no token its own connection.
#[derive(Clone, PartialEq)]
pub(crate) enum Connection {
    Token(Digest),
    Own(u64),
}

/// How long a client waits for a call that is held.
#[derive(Clone, Copy)]
pub struct Patience {
    pub longest: Duration,
    /// It is told of each new question at once, since it can put that to a person only after this request.
    pub until_asked: bool,
}

#[derive(Default)]
pub(crate) struct HeldCalls {
    calls: Mutex<Vec<Arc<Followed>>>,
    hasher: RandomState,
}

/// A call that was held.
struct Followed {
    connection: Connection,
    /// Its caller's name, its own name and its arguments.
    hash: u64,
    caller: String,
    run: RunId,
    control: Control,
    progress: watch::Receiver<Progress>,
    /// The newest question that its caller was told of.
    announced: AtomicI64,
    /// Its caller has had its outcome, so the same call again is a new one.
    is_collected: AtomicBool,
}

#[derive(Default)]
struct Progress {
    question: Option<(i64, RunId)>,
    outcome: Option<(CallOutcome, Instant)>,
}

impl Default for Connection {
    fn default() -> Self {
        Self::Own(0)
    }
}

impl Connection {
    pub fn renewed(self) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        if let Self::Own(_) = self { Self::Own(NEXT.fetch_add(1, Relaxed)) } else { self }
    }
}

impl HeldCalls {
    fn add(&self, call: Arc<Followed>) {
        let calls = &mut *self.calls.lock();
        let mut surplus = calls.len().saturating_sub(MOST_KEPT);
        calls.retain(|call| match &call.progress.borrow().outcome {
            Some((_, at)) if surplus > 0 || at.elapsed() > KEPT_FOR => {
                surplus = surplus.saturating_sub(1);
                false
            }
            _ => true,
        });
        calls.push(call);
    }
}

fn still_waiting(call: &Followed) -> CallOutcome {
    let run = call.run.0;
    let state = if call.control.is_held() {
        "waits for a person to allow or deny it"
    } else {
        "was allowed, and is still running"
    };
    let error = CallError::new(codes::WAITING, format!("the call {state}")).suggest(format!(
        "Tell the user that it waits in Toolcrib, and follow it with get_run {{\"id\": {run}, \"wait_s\": 45}}."
    ));
    CallOutcome::new(Some(call.run), CallError { details: Some(json!({"run": run})), ..error }.into())
}

impl AgentDesk {
    fn own_call(&self, wanted: impl Fn(&Followed) -> bool) -> Option<Arc<Followed>> {
        let caller = self.0.library().actor().to_string();
        let is_own = |call: &&Arc<Followed>| {
            let is_expired = call.progress.borrow().outcome.as_ref().is_some_and(|(_, at)| at.elapsed() > KEPT_FOR);
            call.connection == self.0.connection && call.caller == caller && !is_expired && wanted(call)
        };
        self.0.held_calls().calls.lock().iter().find(is_own).cloned()
    }

    /// Whether this run is a held call of this desk's caller.
    pub(crate) fn follows(&self, run: RunId) -> bool {
        self.own_call(|call| call.run == run).is_some()
    }

    /// Makes a call, or joins the same one if that is held. Once it is held, the answer may be `WAITING`.
    pub(super) async fn call_patiently(
        &self,
        name: &str,
        args: Value,
        control: Control,
        listener: Option<Listener>,
        patience: Patience,
    ) -> CallOutcome {
        let deadline = Instant::now() + patience.longest;
        let no_arguments = json!({});
        let hash = self.0.held_calls().hasher.hash_one((name, if args.is_null() { &no_arguments } else { &args }));
        if let Some(call) =
            self.own_call(|call| call.hash == hash && !call.is_collected.load(Relaxed) && !call.control.stopped())
        {
            let followed = control.until_stopped(follow(&call, deadline, patience, listener)).await;
            return followed.unwrap_or_else(|stopped| CallOutcome::new(None, stopped.into()));
        }
        let (sender, mut progress) = watch::channel(Progress::default());
        let (asking, passing_on) = (sender.clone(), listener.clone());
        let hears: Listener = Arc::new(move |event| match event {
            RunEvent::Held { id, run } => asking.send_modify(|progress| progress.question = Some((*id, *run))),
            event => passing_on.iter().for_each(|listener| listener(event)),
        });
        let (runner, name, own_control) = (self.0.runner.clone(), name.to_owned(), control.clone());
        let mut calling = Box::pin(async move {
            runner
                .call(Request { name: &name, args, control: own_control, listener: Some(hears), mode: Mode::Real })
                .await
        });
        let run = tokio::select! {
            outcome = &mut calling => return outcome,
            Some((_, run)) = async { progress.wait_for(|progress| progress.question.is_some()).await.ok()?.question } => run,
        };
        let call = Arc::new(Followed {
            connection: self.0.connection.clone(),
            hash,
            caller: self.0.library().actor().to_string(),
            run,
            control,
            progress,
            announced: AtomicI64::new(0),
            is_collected: AtomicBool::new(false),
        });
        self.0.held_calls().add(call.clone());
        tokio::spawn(async move {
            let outcome = calling.await;
            sender.send_modify(|progress| progress.outcome = Some((outcome, Instant::now())));
        });
        follow(&call, deadline, patience, listener).await
    }

    /// The outcome of one of this caller's held calls, for which it waits up to `wait`.
    pub(super) async fn get_run(
        &self,
        run: RunId,
        wait: Duration,
        listener: Option<Listener>,
        patience: Patience,
    ) -> CallOutcome {
        let Some(call) = self.own_call(|call| call.run == run) else {
            let error = CallError::new(
                codes::INVALID_INPUT,
                format!("run {} is no held call of yours on this server", run.0),
            )
            .suggest(
                "Give the `details.run` of a WAITING answer. An outcome is kept for an hour. A call that still waited \
                 when its server ended did nothing.",
            );
            return CallOutcome::new(None, error.into());
        };
        follow(&call, Instant::now() + wait.min(patience.longest), patience, listener).await
    }
}

async fn follow(call: &Followed, deadline: Instant, patience: Patience, listener: Option<Listener>) -> CallOutcome {
    let mut progress = call.progress.clone();
    loop {
        let question = {
            let now = progress.borrow_and_update();
            if let Some((outcome, _)) = &now.outcome {
                call.is_collected.store(true, Relaxed);
                return outcome.clone();
            }
            now.question
        };
        if let Some((id, run)) = question.filter(|(id, _)| call.announced.fetch_max(*id, Relaxed) < *id) {
            listener.iter().for_each(|listener| listener(&RunEvent::Held { id, run }));
            if patience.until_asked {
                return still_waiting(call);
            }
        }
        if !matches!(tokio::time::timeout_at(deadline, progress.changed()).await, Ok(Ok(()))) {
            return still_waiting(call);
        }
    }
}
