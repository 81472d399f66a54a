//! Asking first, and taking back.

use std::io::IsTerminal;
use std::sync::Arc;

use serde_json::json;
use toolcrib_format::{Ask, HeldAnswer, RunEvent, RunId};
use toolcrib_library::{Error, ErrorCode, Result, count};
use toolcrib_runner::Listener;
use toolcrib_workbench::{RiskyStep, Workbench};

use crate::arguments::ControlCommand;
use crate::output::{Output, Report, remark};
use crate::{input, render};

pub fn run(workbench: &Workbench, command: ControlCommand, output: Output) -> Result<Report> {
    let (library, person) = (workbench.library(), workbench.authority()?);
    Ok(match command {
        ControlCommand::Ask { setting, calls: Some(_), .. } if setting == "off" => {
            return Err(Error::new(ErrorCode::InvalidInput, "--calls goes with `on`"));
        }
        ControlCommand::Ask { name, setting, calls } => {
            let ask = if setting == "on" { calls.map_or(Ask::Always, Ask::Calls) } else { Ask::Off };
            library.set_ask(person, &name, ask)?;
            Report::new(json!({"name": name, "ask": ask}), format!("{name} {}.", render::control::asking(ask)))
        }
        ControlCommand::Held => {
            let held = library.held(person)?;
            let answers = "\nTo answer one: toolcrib allow ID, or toolcrib deny ID -m WHY";
            let text = held.iter().map(render::control::held).collect::<String>() + answers;
            Report::new(&held, if held.is_empty() { "No call waits." } else { text.trim_start() })
        }
        ControlCommand::Allow { id, always } => {
            let call =
                library.answer_held(person, id, if always { HeldAnswer::Always } else { HeldAnswer::Allow }, None)?;
            let more = if always { ", and will no longer ask" } else { "" };
            Report::new(json!({"id": id, "run": call.run, "allowed": true}), format!("{} goes on{more}.", call.tool))
        }
        ControlCommand::Deny { id, message } => {
            let call = library.answer_held(person, id, HeldAnswer::Deny { reason: message }, None)?;
            Report::new(
                json!({"id": id, "run": call.run, "allowed": false}),
                format!("The call of {} is ended.", call.tool),
            )
        }
        ControlCommand::Revert { run } => {
            input::confirm(workbench, RiskyStep::Revert { run: RunId(run) }, output)?;
            let revert = library.revert(person, RunId(run))?;
            let text =
                render::section(&format!("Put back {}", count(revert.files.len(), "file")), revert.files.clone())
                    + &render::section(
                        "These cannot be taken back",
                        revert.irreversible.iter().map(ToString::to_string),
                    );
            Report::new(&revert, text.trim_start())
        }
    })
}

/// Hears a call that this command makes. A terminal is shown its progress, and a person there is asked its questions.
pub fn attending(workbench: &Workbench, output: Output) -> Listener {
    let is_watched = !output.json && std::io::stderr().is_terminal();
    let can_answer = is_watched && std::io::stdin().is_terminal() && !workbench.library().actor().is_agent();
    let (questions, open_questions) = std::sync::mpsc::channel();
    let own = workbench.clone();
    let answer_all = move || {
        open_questions.into_iter().for_each(|id| ask(&own, id).unwrap_or_else(|error| remark(&error.to_string())))
    };
    if can_answer {
        std::thread::spawn(answer_all);
    }
    Arc::new(move |event| match event {
        RunEvent::Progress { fraction, message } if is_watched => {
            remark(&format!(
                "{:>4} {message}",
                fraction.map_or("…".to_owned(), |fraction| format!("{:.0}%", fraction * 100.0))
            ));
        }
        RunEvent::Held { id, .. } if questions.send(*id).is_err() => remark(&format!(
            "The call waits for a person, who can answer in the window, or see it with `toolcrib held` and run \
             `toolcrib allow {id}` or `toolcrib deny {id} -m WHY`."
        )),
        _ => {}
    })
}

fn ask(workbench: &Workbench, id: i64) -> Result<()> {
    let (library, person) = (workbench.library(), workbench.authority()?);
    let Some(call) = library.held(person)?.into_iter().find(|call| call.id == id) else { return Ok(()) };
    remark(&render::control::held(&call));
    let answer =
        if input::agrees("Allow it?")? { HeldAnswer::Allow } else { HeldAnswer::Deny { reason: String::new() } };
    library.answer_held(person, id, answer, None).map(drop)
}
