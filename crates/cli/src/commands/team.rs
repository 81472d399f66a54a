//! Teams and packs.

use serde_json::json;
use toolcrib_library::{ItemOutcome, Result};
use toolcrib_workbench::{RiskyStep, Workbench};

use crate::arguments::{PackCommand, SharingCommand, TeamCommand};
use crate::output::{Output, Report};
use crate::{input, render};

pub async fn run(workbench: &Workbench, command: SharingCommand, output: Output) -> Result<Report> {
    match command {
        SharingCommand::Sync { remote } => {
            workbench.team().sync(workbench.authority()?, remote.as_deref()).await.map(|done| news(&done))
        }
        SharingCommand::Team(command) => team(workbench, command, output).await,
        SharingCommand::Pack(command) => pack(workbench, command).await,
    }
}

pub fn news(outcomes: &[ItemOutcome]) -> Report {
    if outcomes.is_empty() { Report::new(outcomes, "Nothing is new.") } else { render::outcomes(outcomes) }
}

async fn team(workbench: &Workbench, command: TeamCommand, output: Output) -> Result<Report> {
    match command {
        TeamCommand::Show => {}
        TeamCommand::Key => {
            return workbench.team().status().map(|team| Report::new(json!({"key": team.key}), team.key));
        }
        TeamCommand::Sign { remote } => {
            return workbench.team().sign_merged(workbench.authority()?, &remote).await.map(|done| news(&done));
        }
        TeamCommand::Trust { name, key } => {
            input::confirm(workbench, RiskyStep::Trust { name: &name, key: Some(&key) }, output)?;
            workbench.library().trust(workbench.authority()?, &name, Some(&key))?;
        }
        TeamCommand::Untrust { name } => {
            input::confirm(workbench, RiskyStep::Trust { name: &name, key: None }, output)?;
            workbench.library().trust(workbench.authority()?, &name, None)?;
        }
    }
    let team = workbench.team().status()?;
    let rows = team.trusted.iter().map(|member| [member.name.clone(), member.key.clone()]);
    let trusted =
        render::table(["TRUSTED", "KEY"], rows, "No other key is trusted, so all that arrives waits for review.");
    let remote = if team.remote.is_empty() { "none; set one with: toolcrib sync URL" } else { &team.remote };
    Ok(Report::new(&team, format!("Remote: {remote}\nThis library's key: {}\n\n{trusted}", team.key)))
}

async fn pack(workbench: &Workbench, command: PackCommand) -> Result<Report> {
    Ok(match command {
        PackCommand::List => workbench.packs().list().map(|packs| Report::new(&packs, render::tool::packs(&packs)))?,
        PackCommand::Install { name, skills, approve } => {
            render::outcomes(&workbench.packs().install_pack(workbench.authority()?, &name, &skills, approve).await?)
        }
        PackCommand::Add { url, name } => {
            let name = workbench.packs().add_pack(workbench.authority()?, &url, name.as_deref()).await?;
            let added: Vec<_> = workbench.packs().list()?.into_iter().filter(|pack| pack.name == name).collect();
            Report::new(
                added.first(),
                format!("{}\nInstall with: toolcrib pack install {name} [SKILL...]", render::tool::packs(&added)),
            )
        }
        PackCommand::Update => news(&workbench.packs().update_packs(workbench.authority()?).await?),
        PackCommand::Remove { name } => {
            workbench.packs().remove_pack(workbench.authority()?, &name).map(|()| Report::removed(&name))?
        }
    })
}
