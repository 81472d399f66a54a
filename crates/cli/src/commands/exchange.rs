//! Imports, definitions, mirrors and upstream servers.

use toolcrib_format::{Permissions, ProposalState, document};
use toolcrib_library::{Result, SignInState};
use toolcrib_workbench::{ImportReport, NewUpstream, SignInTarget, Workbench};

use super::review::proposed;
use super::team::news;
use crate::arguments::{ExchangeCommand, MirrorCommand, UpstreamCommand};
use crate::output::Report;
use crate::render;

pub async fn run(workbench: &Workbench, command: ExchangeCommand) -> Result<Report> {
    Ok(match command {
        ExchangeCommand::Import { source, approve } => imported(&workbench.importer().import(&source, approve).await?),
        ExchangeCommand::Script { skill, path: None, .. } => {
            let scripts = workbench.importer().scripts(&skill)?;
            Report::new(
                &scripts,
                render::table(["SCRIPT"], scripts.iter().map(|path| [path.clone()]), "It has no scripts."),
            )
        }
        ExchangeCommand::Script { skill, path: Some(path), read, write, net, native, dependency } => {
            let permissions: Permissions =
                document::typed(serde_json::json!({"read": read, "write": write, "net": net, "native": native}))?;
            proposed(workbench, &workbench.importer().propose_script(&skill, &path, &permissions, &dependency).await?)?
        }
        ExchangeCommand::Definitions { format } => {
            let written = format.write(&workbench.library().definitions()?);
            Report::new(&written, written.as_str().map_or_else(|| format!("{written:#}"), str::to_owned))
        }
        ExchangeCommand::Mirror(MirrorCommand::Add { folder }) => {
            news(&workbench.library().set_mirror(workbench.authority()?, &folder, true)?)
        }
        ExchangeCommand::Mirror(MirrorCommand::Remove { folder }) => {
            news(&workbench.library().set_mirror(workbench.authority()?, &folder, false)?)
        }
        ExchangeCommand::Mirror(MirrorCommand::List) => {
            let folders: Vec<_> =
                workbench.library().mirrors()?.iter().map(|folder| folder.display().to_string()).collect();
            Report::new(
                &folders,
                render::table(["FOLDER"], folders.iter().map(|folder| [folder.clone()]), "There are no mirrors."),
            )
        }
        ExchangeCommand::Upstream(UpstreamCommand::Add { name, url, header, env, secret, timeout, command }) => {
            let (command, env) = (Some(command).filter(|words| !words.is_empty()), Some(env.into_iter().collect()));
            let new = NewUpstream {
                name,
                command,
                url,
                env,
                headers: Some(header.into_iter().collect()),
                secrets: Some(secret),
                timeout_s: timeout,
            };
            proposed(workbench, &workbench.upstreams().add_upstream(workbench.authority()?, new).await?)?
        }
        ExchangeCommand::Upstream(UpstreamCommand::Login { name, url, header, timeout, how }) => {
            let headers = (!header.is_empty()).then(|| header.into_iter().collect());
            let target =
                SignInTarget::Server(NewUpstream { name, url, headers, timeout_s: timeout, ..NewUpstream::default() });
            let opens_browser = !how.no_browser;
            super::sign_in::run(workbench, target, how.options(), opens_browser).await?
        }
        ExchangeCommand::Upstream(UpstreamCommand::List) => {
            let servers = workbench.upstreams().list()?;
            let rows = servers.iter().map(|server| {
                let state = match server.proposal {
                    Some(id) => format!("proposal {id} waits"),
                    None if server.sign_in == Some(SignInState::Ended) => "signed out".to_owned(),
                    None => if server.enabled { "live" } else { "disabled" }.to_owned(),
                };
                [server.name.clone(), server.tools.len().to_string(), state, server.server.clone()]
            });
            Report::new(
                &servers,
                render::table(
                    ["NAME", "TOOLS", "STATE", "SERVER"],
                    rows,
                    "No upstream server is approved. For those that wait: toolcrib proposals",
                ),
            )
        }
        ExchangeCommand::Upstream(UpstreamCommand::Refresh) => news(&workbench.upstreams().refresh_upstreams().await?),
    })
}

/// It fails only when nothing could be taken in.
fn imported(report: &ImportReport) -> Report {
    let repeated = report.imported.iter().filter(|item| item.repeated).count();
    let failed = report.imported.iter().filter(|item| !item.repeated && item.state == ProposalState::Failed).count();
    let mut text = format!("Imported {}, refused {}.", report.imported.len() - repeated - failed, report.refused.len());
    for (number, what) in [(failed, "Failed the checks"), (repeated, "Already here")] {
        if number > 0 {
            text += &format!(" {what}: {number}.");
        }
    }
    text.push('\n');
    for item in &report.imported {
        let mark = if item.state == ProposalState::Failed { '!' } else { '✓' };
        text += &format!("  {mark} {}: proposal {}, {}\n", item.name, item.proposal, document::word(&item.state));
        text.extend(item.warnings.iter().map(|warning| format!("      {}\n", render::one_line(warning))));
    }
    text.extend(report.refused.iter().map(|item| format!("  ✗ {}: {}\n", item.path, item.reason)));
    Report::new(report, text).failed_if(report.imported.is_empty())
}
