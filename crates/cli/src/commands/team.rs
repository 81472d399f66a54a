//! Teams and packs.

use serde_json::json;
use toolcrib_workbench::views::ItemOutcome;
use toolcrib_workbench::{Result, RiskyStep, Workbench};

use crate::arguments::{PackCommand, SharingCommand, TeamCommand};
use crate::output::{Output, Report};
use crate::{input, render};

pub async fn run(workbench: &Workbench, command: SharingCommand, output: Output) -> Result<Report> {
    match command {
        SharingCommand::Sync { remote } => workbench.sync(remote.as_deref()).await.map(|done| news(&done)),
        SharingCommand::Team(command) => team(workbench, command, output),
        SharingCommand::Pack(command) => pack(workbench, command).await,
    }
}

pub fn news(outcomes: &[ItemOutcome]) -> Report {
    if outcomes.is_empty() { Report::new(outcomes, "Nothing is new.") } else { render::outcomes(outcomes) }
}

fn team(workbench: &Workbench, command: TeamCommand, output: Output) -> Result<Report> {
    match command {
        TeamCommand::Show => {}
        TeamCommand::Key => return workbench.team().map(|team| Report::new(json!({"key": team.key}), team.key)),
        TeamCommand::Trust { name, key } => {
            input::confirm(workbench, RiskyStep::Trust { name: &name, key: Some(&key) }, output)?;
            workbench.trust(&name, Some(&key))?;
        }
        TeamCommand::Untrust { name } => {
            input::confirm(workbench, RiskyStep::Trust { name: &name, key: None }, output)?;
            workbench.trust(&name, None)?;
        }
    }
    let team = workbench.team()?;
    let rows = team.trusted.iter().map(|member| [member.name.clone(), member.key.clone()]);
    let trusted =
        render::table(["TRUSTED", "KEY"], rows, "No other key is trusted, so all that arrives waits for review.");
    let remote = if team.remote.is_empty() { "none; set one with: toolcrib sync URL" } else { &team.remote };
    Ok(Report::new(&team, format!("Remote: {remote}\nThis library's key: {}\n\n{trusted}", team.key)))
}

async fn pack(workbench: &Workbench, command: PackCommand) -> Result<Report> {
    Ok(match command {
        PackCommand::List => workbench.packs().map(|packs| Report::new(&packs, render::tool::packs(&packs)))?,
        PackCommand::Install { name, skills, approve } => {
            render::outcomes(&workbench.install_pack(&name, &skills, approve).await?)
        }
        PackCommand::Add { url, name } => {
            let name = workbench.add_pack(&url, name.as_deref()).await?;
            let added: Vec<_> = workbench.packs()?.into_iter().filter(|pack| pack.name == name).collect();
            Report::new(
                added.first(),
                format!("{}\nInstall with: toolcrib pack install {name} [SKILL...]", render::tool::packs(&added)),
            )
        }
        PackCommand::Update => news(&workbench.update_packs().await?),
        PackCommand::Remove { name } => workbench.remove_pack(&name).map(|()| Report::removed(&name))?,
    })
}
