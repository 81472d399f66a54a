//! The agent loop, followed at a terminal.

use std::io::IsTerminal;

use serde_json::json;
use toolcrib_format::{ConversationState, Message, Role, RunControl, document};
use toolcrib_library::Result;
use toolcrib_workbench::Workbench;

use crate::arguments::AgentCommand;
use crate::output::{Output, Report, remark};
use crate::{input, render};

pub async fn run(workbench: &Workbench, command: AgentCommand, output: Output) -> Result<Report> {
    Ok(match command {
        AgentCommand::Dispatch => {
            let text = document::decode(&input::standard_input()?)?.to_string();
            render::tool::result(&workbench.dispatch_desk().dispatch(&text, input::stopped_by_ctrl_c()).await)
        }
        AgentCommand::Agent { task, conversation: None } => {
            follow(workbench, workbench.agent().start_conversation(&task.unwrap_or_default(), None)?, 0, output).await?
        }
        AgentCommand::Agent { task, conversation: Some(id) } => {
            let seen = workbench.agent().conversation(id, 0)?.messages.last().map_or(0, |message| message.id + 1);
            workbench.agent().say(id, &task.unwrap_or_default())?;
            follow(workbench, id, seen, output).await?
        }
        AgentCommand::Conversations { id: None, .. } => {
            let all = workbench.agent().conversations()?;
            let rows = all.iter().map(|one| {
                [one.id.to_string(), document::word(&one.state), render::time(one.updated_at), one.title.clone()]
            });
            Report::new(&all, render::table(["ID", "STATE", "WHEN", "TASK"], rows, "There are no conversations."))
        }
        AgentCommand::Conversations { id: Some(id), action: None } => {
            let transcript = workbench.agent().conversation(id, 0)?;
            Report::new(&transcript, transcript.messages.iter().map(lines).collect::<String>())
        }
        AgentCommand::Conversations { id: Some(id), action: Some(action) } => {
            match action.as_str() {
                "delete" => workbench.agent().delete_conversation(id),
                "pause" => workbench.agent().control_conversation(id, RunControl::Pause),
                "resume" => workbench.agent().control_conversation(id, RunControl::Resume),
                _ => workbench.agent().control_conversation(id, RunControl::Stop),
            }?;
            Report::new(json!({"id": id, "action": action}), "Done.")
        }
        AgentCommand::Tasks { delete } => {
            delete.into_iter().try_for_each(|id| workbench.agent().delete_task(id))?;
            let tasks = workbench.agent().tasks()?;
            let rows = tasks.iter().map(|task| {
                [
                    task.id.to_string(),
                    task.name.clone(),
                    task.next_at.map(render::time).unwrap_or_default(),
                    task.runs.to_string(),
                    task.prompt.clone(),
                ]
            });
            Report::new(
                &tasks,
                render::table(["ID", "NAME", "NEXT", "RUNS", "TASK"], rows, "There are no scheduled tasks."),
            )
        }
    })
}

fn lines(message: &Message) -> String {
    let short = |text: &str| render::one_line(&document::clip(text, 300));
    let said = match message.role {
        _ if message.text.is_empty() => String::new(),
        Role::User => format!("> {}\n", message.text),
        Role::Assistant => format!("{}\n", message.text),
        Role::Tool => format!("  {} {}\n", if message.failed { '✗' } else { '✓' }, short(&message.text)),
        Role::Note => format!("  ! {}\n", short(&message.text)),
    };
    message.calls.iter().fold(said, |text, call| format!("{text}→ {} {}\n", call.name, short(&call.args.to_string())))
}

/// The steps go to standard error, so that standard output is the answer alone.
async fn follow(workbench: &Workbench, id: i64, mut from: i64, output: Output) -> Result<Report> {
    let (mut changes, mut interrupts, mut announced) = (workbench.library().changes(), input::interrupts()?, None);
    if std::io::stdin().is_terminal() {
        let (workbench, runtime) = (workbench.clone(), tokio::runtime::Handle::current());
        std::thread::spawn(move || {
            let _runtime = runtime.enter();
            for line in
                std::io::stdin().lines().map_while(std::result::Result::ok).filter(|line| !line.trim().is_empty())
            {
                workbench.agent().say(id, &line).unwrap_or_else(|error| remark(&error.to_string()));
            }
        });
    }
    loop {
        let transcript = workbench.agent().conversation(id, from)?;
        let now = &transcript.conversation;
        for message in transcript.messages.iter().take_while(|message| !message.draft) {
            from = message.id + 1;
            let is_the_answer =
                now.outcome.as_ref() == Some(&message.text) || message.tool.as_deref() == Some("response");
            if !output.json && !is_the_answer && message.role != Role::User {
                remark(&lines(message));
            }
        }
        match now.state {
            ConversationState::Waiting if announced != now.proposal => {
                announced = now.proposal;
                now.proposal.iter().for_each(|id| {
                    remark(&format!("It waits for a reviewer. See the window, or run: toolcrib review {id}"))
                });
            }
            ConversationState::Running | ConversationState::Waiting | ConversationState::Paused => {}
            ended => {
                let mut whole = json!(now);
                whole["messages"] = json!(workbench.agent().conversation(id, 0)?.messages);
                let (outcome, is_done) = (now.outcome.clone().unwrap_or_default(), ended == ConversationState::Done);
                let remarks = format!("{outcome}\nTo go on: toolcrib agent --continue {id}");
                return Ok(if is_done {
                    Report::new(whole, outcome)
                } else {
                    Report { remarks, ..Report::new(whole, "").failed_if(true) }
                });
            }
        }
        tokio::select! {
            _ = changes.recv() => {}
            _ = interrupts.recv() => workbench.agent().control_conversation(id, RunControl::Stop)?,
        }
    }
}
