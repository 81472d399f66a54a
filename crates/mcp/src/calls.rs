//! A call, with its progress and output sent to the client and the client's cancellation sent to it.
#![expect(deprecated, reason = "the newest revision deprecates logging, and the others have it")]

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::{CallToolResponse, LoggingLevel, LoggingMessageNotificationParam, ProgressNotificationParam};
use rmcp::service::RequestContext;
use serde_json::{Value, json};
use toolcrib_format::{RunControl, RunEvent};
use toolcrib_workbench::{AgentDesk, ChatAnswers, Control, Listener, Patience};

use crate::clients::Habits;
use crate::{answers, elicitation};

/// A tool that reports faster than its client reads loses the reports in between.
const WAITING_REPORTS: usize = 256;

/// A held call gives `WAITING` after this long, which is before the least patient clients give up. Tests shorten it.
static WAITING_AFTER: LazyLock<Duration> = LazyLock::new(|| {
    let given = std::env::var("TOOLCRIB_WAITING_AFTER_S").ok().and_then(|seconds| seconds.parse().ok());
    given.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).unwrap_or(Duration::from_secs(45))
});

/// `level` is the least that the client wants logged. With none, nothing is.
pub(crate) async fn call(
    desk: &AgentDesk,
    chat: &ChatAnswers,
    name: &str,
    args: Value,
    level: Option<LoggingLevel>,
    context: &RequestContext<RoleServer>,
) -> CallToolResponse {
    let revision = context.protocol_version().unwrap_or_default();
    let has_forms = |offered: rmcp::model::ClientCapabilities| {
        json!(offered)["elicitation"].as_object().is_some_and(|modes| modes.is_empty() || modes.contains_key("form"))
    };
    let elicits = context.client_capabilities().is_some_and(has_forms) && chat.is_on();
    let patience = Patience {
        longest: *WAITING_AFTER,
        until_asked: elicits && revision.as_str() >= elicitation::INPUT_REQUIRED_SINCE,
    };
    let (asked, mut questions) = tokio::sync::mpsc::unbounded_channel();
    let (control, token) = (Control::default(), context.meta.get_progress_token());
    let (sender, mut events) = tokio::sync::mpsc::channel(WAITING_REPORTS);
    let listener: Listener = Arc::new(move |event| {
        if let RunEvent::Held { id, .. } = event {
            let _ = asked.send(*id);
        } else if matches!(
            event,
            RunEvent::Progress { .. } | RunEvent::Partial { .. } | RunEvent::Output { .. } | RunEvent::Warning { .. }
        ) {
            let _ = sender.try_send(event.clone());
        }
    });
    let listener = (token.is_some() || level.is_some() || elicits).then_some(listener);
    let (done, mut is_done) = tokio::sync::oneshot::channel();
    let calling = async {
        let answer = desk.ask(name, args, control.clone(), listener, Some(patience)).await;
        let _ = done.send(());
        answer
    };
    let log = async |at: LoggingLevel, text: &str| {
        for line in text.lines().filter(|_| level.is_some_and(|level| at as u8 >= level as u8)) {
            let message = LoggingMessageNotificationParam::new(at, line.into()).with_logger(name);
            let _ = context.peer.notify_logging_message(message).await;
        }
    };
    let reporting = async {
        let mut last = -1.0;
        loop {
            let event = tokio::select! {
                biased;
                Some(event) = events.recv() => event,
                Some(id) = questions.recv(), if elicits && !patience.until_asked => {
                    // The form outlives this request, since a person may take longer than the client waits.
                    let asking = elicitation::ask(chat.clone(), desk.clone(), context.peer.clone(), id);
                    let mut asking = Box::pin(asking);
                    if futures::poll!(&mut asking).is_pending() {
                        tokio::spawn(asking);
                    }
                    continue;
                }
                _ = &mut is_done => return,
            };
            let (fraction, message) = match event {
                RunEvent::Progress { fraction, message } => (fraction, message),
                RunEvent::Partial { text } => (None, text),
                RunEvent::Output { text } => {
                    log(LoggingLevel::Info, &text).await;
                    continue;
                }
                RunEvent::Warning { message } => {
                    log(LoggingLevel::Warning, &message).await;
                    continue;
                }
                _ => continue,
            };
            let Some(token) = token.clone() else { continue };
            // The protocol wants each number to be higher than the last.
            last = fraction.filter(|fraction| *fraction > last).unwrap_or(f64::max(last + 1e-6, 0.0));
            let mut report = ProgressNotificationParam::new(token, last);
            (report.total, report.message) =
                (fraction.map(|_| 1.0), Some(message).filter(|message| !message.is_empty()));
            let _ = context.peer.notify_progress(report).await;
        }
    };
    let answer = {
        let mut both = std::pin::pin!(async { tokio::join!(calling, reporting).0 });
        tokio::select! {
            biased;
            answer = &mut both => answer,
            () = context.ct.cancelled() => {
                control.set(RunControl::Stop);
                both.await
            }
        }
    };
    let question = questions.try_recv().ok().filter(|_| patience.until_asked);
    match question.and_then(|id| elicitation::input_required(chat, desk, id)) {
        Some(required) => CallToolResponse::InputRequired(required),
        None => answers::on_the_wire(desk, answer, revision.as_str(), Habits::of(context.client_info())).into(),
    }
}
