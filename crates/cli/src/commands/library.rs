//! Calling, reading and steering live tools.

use serde_json::json;
use toolcrib_format::{CallError, Permission, PermissionKind, Permissions, ProposalId, RunId, codes};
use toolcrib_library::{Error, ErrorCode, Result};
use toolcrib_review::Erased;
use toolcrib_runner::{CallOutcome, Mode, Request};
use toolcrib_store::RunFilter;
use toolcrib_workbench::{RiskyStep, ToolSummary, Workbench};

use crate::arguments::{Grants, LibraryCommand, word};
use crate::output::{Output, Report};
use crate::{input, render};

pub async fn run(workbench: &Workbench, command: LibraryCommand, output: Output) -> Result<Report> {
    let now = |tool: ToolSummary| {
        Report::new(
            &tool,
            format!("{} {} is {}.", tool.name, tool.version, if tool.enabled { "live" } else { "disabled" }),
        )
    };
    let may = |permissions: Permissions| {
        Report::new(&permissions, format!("It may now touch: {}.", render::permissions(&permissions)))
    };
    Ok(match command {
        LibraryCommand::Call { name, given, args, dry_run } => {
            let outcome =
                call(workbench, &name, &given.unwrap_or(args), if dry_run { Mode::DryRun } else { Mode::Real }, output)
                    .await;
            if dry_run { render::control::dry_run(&outcome) } else { render::tool::result(&outcome.result) }
        }
        LibraryCommand::List => {
            workbench.tools().list().map(|tools| Report::new(&tools, render::tool::list(&tools)))?
        }
        LibraryCommand::Show { name } => {
            let (name, version) =
                name.split_once('@').map_or((name.as_str(), None), |(name, version)| (name, Some(version)));
            let tool = workbench.tools().tool(name, version.map(str::parse).transpose()?)?;
            Report::new(render::without_markup(json!(tool)), render::tool::detail(&tool))
        }
        LibraryCommand::History { name } => workbench
            .library()
            .history(&name)
            .map(|versions| Report::new(&versions, render::tool::history(&versions)))?,
        LibraryCommand::Diff { name, from, to } => {
            let comparison = workbench.reviews().compare(&name, from, to).await?;
            let (mut json, diff) =
                (render::without_markup(json!(comparison)), render::diff::unified(&comparison.files));
            json["diff"] = json!(diff);
            Report::new(json, diff + &render::evidence::changes(&comparison.changes))
        }
        LibraryCommand::Rollback { name, version } => {
            workbench.reviews().rollback(workbench.authority()?, &name, version).await?;
            now(workbench.tools().tool_summary(&name)?)
        }
        LibraryCommand::Enable { name } => {
            workbench.library().set_enabled(workbench.authority()?, &name, true)?;
            now(workbench.tools().tool_summary(&name)?)
        }
        LibraryCommand::Disable { name } => {
            workbench.library().set_enabled(workbench.authority()?, &name, false)?;
            now(workbench.tools().tool_summary(&name)?)
        }
        LibraryCommand::Grant(grants) => {
            may(workbench.library().grant(workbench.authority()?, &grants.name, &entries(&grants)?)?)
        }
        LibraryCommand::Revoke(grants) => {
            may(workbench.library().revoke(workbench.authority()?, &grants.name, &entries(&grants)?)?)
        }
        LibraryCommand::Recording { name, setting } => {
            input::confirm(workbench, RiskyStep::SetRecording { tool: &name, recording: setting == "on" }, output)?;
            workbench.library().set_recording(workbench.authority()?, &name, setting == "on")?;
            Report::new(
                json!({"name": name, "recording": setting == "on"}),
                format!("Recording is {setting} for {name}."),
            )
        }
        LibraryCommand::Unconfined { name, setting } => {
            let allowed = setting == "on";
            input::confirm(workbench, RiskyStep::SetUnconfined { tool: &name, allowed }, output)?;
            workbench.library().set_unconfined(workbench.authority()?, &name, allowed)?;
            let verb = if allowed { "runs with all of your rights" } else { "does not run" };
            Report::new(
                json!({"name": name, "unconfined": allowed}),
                format!("Where it cannot be confined, {name} {verb}."),
            )
        }
        LibraryCommand::Remove { name } => {
            input::confirm(workbench, RiskyStep::RemoveTool { tool: &name }, output)?;
            workbench.reviews().remove_tool(workbench.authority()?, &name).await?;
            Report::removed(&name)
        }
        LibraryCommand::Erase { proposal: Some(id), .. } => {
            input::confirm(workbench, RiskyStep::EraseProposal { id: ProposalId(id) }, output)?;
            erased(&workbench.reviews().erase_proposal(workbench.authority()?, ProposalId(id))?)
        }
        LibraryCommand::Erase { name, .. } => {
            let name = name.unwrap_or_default();
            input::confirm(workbench, RiskyStep::EraseTool { tool: &name }, output)?;
            erased(&workbench.reviews().erase_tool(workbench.authority()?, &name)?)
        }
        LibraryCommand::Export { name, dir } => workbench.library().export(&name, &dir).map(Report::path)?,

        LibraryCommand::Stats { creation_log: true, .. } => {
            workbench.gaps().creation_log().map(|log| Report::new(&log, format!("{:#}", json!(log))))?
        }
        LibraryCommand::Docs { dir } => workbench.tools().write_catalogue(&dir).map(Report::path)?,
        LibraryCommand::Stats { name, .. } => {
            let created =
                if name.is_none() { render::gap::creations(&workbench.gaps().creation_log()?) } else { String::new() };
            let tools =
                name.map_or_else(|| workbench.tools().list(), |name| Ok(vec![workbench.tools().tool_summary(&name)?]))?;
            Report::new(&tools, render::tool::stats(&tools) + &created)
        }
        LibraryCommand::Runs { id: Some(id) } => {
            workbench.runs().run(RunId(id)).map(|run| Report::new(&run, render::tool::run(&run)))?
        }
        LibraryCommand::Keep { run, digest: Some(digest) } => {
            let digest = word(&digest).map_err(|why| Error::new(ErrorCode::InvalidInput, why))?;
            let proposal = workbench.reviews().keep_example(workbench.authority()?, RunId(run), &digest).await?;
            Report::new(&proposal, render::proposal::full(&proposal))
        }
        LibraryCommand::Keep { run, digest: None } => {
            let preview = workbench.reviews().preview_example(workbench.authority()?, RunId(run)).await?;
            let text = format!(
                "This would enter {}, where agents and teammates can read it:\n\n{}{}\nTo propose it: toolcrib keep \
                 {run} --digest {}",
                preview.tool,
                preview.yaml,
                render::section("It fails as it is", preview.problem.clone()),
                preview.digest.short()
            );
            Report::new(&preview, text)
        }
        LibraryCommand::Runs { id: None } => workbench
            .runs()
            .list(RunFilter { limit: 50, ..RunFilter::default() })
            .map(|runs| Report::new(&runs, render::tool::runs(&runs)))?,
    })
}

fn erased(erased: &Erased) -> Report {
    let copies = erased.copies.iter().map(|path| path.display().to_string());
    let text = format!(
        "It is erased, and the database is {} KB smaller. Backups that you made earlier still hold it.\n{}",
        erased.freed_bytes >> 10,
        render::section("These copies in the home may too; delete those that you do not need", copies)
    );
    Report::new(erased, text)
}

/// Ctrl-C stops the tool, and the call is recorded as cancelled.
async fn call(workbench: &Workbench, name: &str, args: &str, mode: Mode, output: Output) -> CallOutcome {
    let args = match input::arguments(args) {
        Ok(args) => args,
        Err(error) => {
            return CallOutcome::new(None, CallError { code: codes::INVALID_INPUT.to_owned(), ..error.into() }.into());
        }
    };
    let listener = Some(super::control::attending(workbench, output));
    workbench.runner().call(Request { name, args, control: input::stopped_by_ctrl_c(), listener, mode }).await
}

fn entries(grants: &Grants) -> Result<Vec<Permission>> {
    let options = [
        (PermissionKind::Read, &grants.read),
        (PermissionKind::Write, &grants.write),
        (PermissionKind::Create, &grants.create),
        (PermissionKind::Net, &grants.net),
        (PermissionKind::Tcp, &grants.tcp),
    ];
    let mut entries: Vec<_> =
        options.iter().flat_map(|(kind, values)| values.iter().map(|value| Permission::new(*kind, value))).collect();
    for pair in grants.pair.chunks_exact(2) {
        entries
            .push(Permission::new(word(&pair[0]).map_err(|why| Error::new(ErrorCode::InvalidInput, why))?, &pair[1]));
    }
    Ok(entries)
}
