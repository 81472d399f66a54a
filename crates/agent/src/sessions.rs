//! Code sessions. Each is one long job with no grants, whose driver asks for its orders by calling a tool named `session`.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::{mpsc, watch};
use toolcrib_format::document::word;
use toolcrib_format::{CallError, CallResult, Limits, RunControl, RunEvent, Spec, codes};
use toolcrib_library::{Error, Result};
use toolcrib_sandbox::{Control, Job, Services, Task, World};

use crate::Agent;
use crate::arguments::{SessionAction, SessionRequest};

const MAX_OUTPUT: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum State {
    Running,
    Ready,
    WaitsForInput,
    Ended,
}

/// The host's end of the line to a driver.
struct Line {
    orders: tokio::sync::Mutex<mpsc::UnboundedReceiver<Value>>,
    state: watch::Sender<State>,
    output: Mutex<String>,
}

struct Session {
    runtime: SessionAction,
    orders: mpsc::UnboundedSender<Value>,
    line: Arc<Line>,
    control: Control,
}

#[derive(Default)]
pub(crate) struct Sessions(Mutex<HashMap<i64, Arc<Session>>>);

impl Drop for Session {
    fn drop(&mut self) {
        self.control.set(RunControl::Stop);
    }
}

impl Line {
    /// The end is kept, since that is where an error is.
    fn print(&self, text: &str) {
        let mut output = self.output.lock();
        *output += text;
        if output.len() > MAX_OUTPUT {
            *output = format!(
                "[earlier output was dropped]\n{}",
                &output[output.ceil_char_boundary(output.len() - MAX_OUTPUT / 2)..]
            );
        }
    }
}

#[async_trait::async_trait]
impl Services for Line {
    fn event(&self, _: RunEvent) {}

    async fn call(&self, _: &str, args: Value, _: Control) -> (CallResult, Vec<toolcrib_format::Effect>) {
        self.print(args["output"].as_str().unwrap_or_default());
        let mut orders = self.orders.lock().await;
        let order = match State::deserialize(&args["state"]) {
            Ok(state @ (State::Ready | State::WaitsForInput)) => match orders.try_recv() {
                Ok(order) => Some(order),
                Err(_) => {
                    self.state.send_replace(state);
                    orders.recv().await
                }
            },
            Ok(_) => orders.try_recv().ok(),
            Err(_) => None,
        };
        (CallResult::new(Ok(order.unwrap_or(json!({}))), Vec::new()), Vec::new())
    }
}

fn invalid(why: String) -> CallError {
    CallError::new(codes::INVALID_INPUT, why)
}

impl Agent {
    fn open_session(&self, runtime: SessionAction) -> Result<Session, CallError> {
        let (implementation, code) = match runtime {
            SessionAction::Python => ("python", include_str!("../templates/sessions/python.py")),
            SessionAction::Javascript => ("javascript", include_str!("../templates/sessions/javascript.js")),
            SessionAction::Shell => ("bash", include_str!("../templates/sessions/shell.sh")),
            _ => ("native-python", include_str!("../templates/sessions/terminal.py")),
        };
        let (permissions, world) = match (runtime, self.runner.sandbox().cannot_confine()) {
            (SessionAction::Terminal, None) => {
                self.library().mark_served()?;
                (json!({"tools": ["session"], "native": true, "write": ["$PROJECT"]}), self.runner.real_world(false)?)
            }
            (SessionAction::Terminal, Some(why)) => {
                return Err(CallError::new(
                    codes::PERMISSION_DENIED,
                    format!("there is no terminal here, because {why}"),
                ));
            }
            _ => (json!({"tools": ["session"]}), World::Fixtures(Arc::default())),
        };
        let spec = json!({
            "name": "session",
            "description": "Runs orders.",
            "parameters": {},
            "implementation": implementation,
            "code": code,
            "permissions": permissions,
        });
        let Spec { name, bundle, .. } = Spec::from_value(spec).map_err(Error::from)?;
        let program =
            self.runner.prepare(toolcrib_format::Skill::read(name, bundle).map_err(Error::from)?)?.program.clone();
        let ((orders, received), control) = (mpsc::unbounded_channel(), Control::default());
        let line = Arc::new(Line {
            orders: received.into(),
            state: watch::Sender::new(State::Running),
            output: Mutex::default(),
        });
        let job = Job {
            task: Task::Call { function: "session".to_owned(), args: Default::default() },
            limits: Limits { timeout_s: 86_400.0, ..Limits::default() },
            permissions: program.skill.permissions(),
            transaction: None,
            coverage: false,
            record: false,
            fixed_clock: None,
            services: line.clone(),
            control: control.clone(),
            nested: 0,
            program,
            world,
        };
        let (sandbox, ending) = (self.runner.sandbox().clone(), line.clone());
        tokio::spawn(async move {
            ending.print(&sandbox.run(job).await.answer.err().map(|error| error.to_string()).unwrap_or_default());
            ending.state.send_replace(State::Ended);
        });
        Ok(Session { runtime, orders, line, control })
    }

    /// For both `code_execution_tool` and `input`.
    pub(crate) async fn use_session(&self, request: SessionRequest, control: &Control) -> Result<Value, CallError> {
        use SessionAction::{Input, Output, Reset, Terminal};
        let sessions = &self.tools.sessions.0;
        let number = request.session.get();
        if request.action == Reset || request.reset {
            sessions.lock().remove(&number);
        }
        let open = sessions.lock().get(&number).cloned();
        let is_terminal = request.action == Terminal || open.as_ref().is_some_and(|open| open.runtime == Terminal);
        if is_terminal && !self.library().rules()?.all(|profile| profile.native) {
            return Err(CallError::new(codes::PERMISSION_DENIED, "a terminal on the host needs the `native` grant")
                .suggest("Use the runtime `shell`, or a person can set `native: true` in the profile."));
        }
        let state = open.as_ref().map(|open| *open.line.state.borrow());
        let waits_for_input = state == Some(State::WaitsForInput);
        let (session, order) = match (request.action, open) {
            (Reset, _) => return Ok(json!({"session": number, "state": State::Ended, "output": ""})),
            (Output | Input, None) => return Err(invalid(format!("session {number} is not open"))),
            // A terminal only guesses that it waits for input, so it is told to look again.
            (Output, Some(open)) => (open, (is_terminal && waits_for_input).then(|| json!({}))),
            (Input, Some(open)) if waits_for_input || is_terminal && state == Some(State::Running) => {
                (open, Some(json!({"input": request.keyboard})))
            }
            (Input, _) => return Err(invalid(format!("session {number} does not wait for input"))),
            (runtime, Some(open)) if open.runtime != runtime => {
                return Err(invalid(format!("session {number} runs {}", word(&open.runtime)))
                    .suggest("Take another number, or reset it."));
            }
            (_, Some(_)) if state != Some(State::Ready) => {
                return Err(invalid(format!("session {number} is busy"))
                    .suggest("Ask for its `output`, give it input, or reset it."));
            }
            (_, Some(open)) => (open, Some(json!({"code": request.code}))),
            (runtime, None) => (Arc::new(self.open_session(runtime)?), Some(json!({"code": request.code}))),
        };
        sessions.lock().insert(number, session.clone());
        if let Some(order) = order {
            session.line.state.send_if_modified(|state| {
                *state != State::Ended && std::mem::replace(state, State::Running) != State::Running
            });
            let _ = session.orders.send(order);
        }
        session.control.set(RunControl::Resume);
        let mut states = session.line.state.subscribe();
        let settled = async { drop(states.wait_for(|state| *state != State::Running).await) };
        let waited = self.with_timeout(request.wait_s, control, settled).await;
        // Sandboxed code that nobody waits for uses no processor.
        if !is_terminal {
            session.control.set(RunControl::Pause);
        }
        let state = *session.line.state.borrow();
        if state == State::Ended || waited.is_err() {
            sessions.lock().remove(&number);
        }
        waited.map_err(|_| Control::cancelled())?;
        Ok(json!({"session": number, "state": state, "output": std::mem::take(&mut *session.line.output.lock())}))
    }
}
