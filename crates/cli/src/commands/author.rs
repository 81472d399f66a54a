//! For those who write tools by hand.

use std::path::Path;

use serde_json::json;
use toolcrib_checks::sarif;
use toolcrib_library::{Error, ErrorCode, Result};
use toolcrib_review::{Checked, FolderSaves};
use toolcrib_workbench::{RiskyStep, Workbench};

use crate::arguments::AuthorCommand;
use crate::output::{Output, Report, remark};
use crate::{input, render};

pub async fn run(workbench: &Workbench, command: AuthorCommand, output: Output) -> Result<Report> {
    let check = async |source: &Path, mutate| workbench.reviews().check(input::spec(source)?, mutate, None).await;
    Ok(match command {
        AuthorCommand::New { name, runtime, dir } => {
            let path = workbench.tools().new_tool(&name, runtime, Some(&dir))?;
            let first = if runtime == toolcrib_format::Runtime::Workflow {
                "Its steps call a tool of the starter pack: toolcrib pack install starter\n"
            } else {
                ""
            };
            Report::new(
                json!({"path": path}),
                format!("Wrote {0}\n{first}Check it on each save with: toolcrib dev {0}", path.display()),
            )
        }
        AuthorCommand::Check { source, sarif: None } => report(check(&source, false).await)?,
        AuthorCommand::Check { source, sarif: Some(file) } => {
            let checked = check(&source, false).await?;
            let folder = if source.is_dir() { source.to_string_lossy().replace('\\', "/") } else { String::new() };
            let log = sarif(&checked.evidence.findings, &folder);
            if file == Path::new("-") {
                return Ok(Report::new(&log, format!("{log:#}")).failed_if(checked.evidence.failed()));
            }
            std::fs::write(&file, format!("{log:#}\n")).map_err(Error::at(&file))?;
            report(Ok(checked))?
        }
        AuthorCommand::Test { target } => {
            let path = Path::new(&target);
            let is_path = target.contains(['/', '\\', '.']) || path.join(toolcrib_format::SKILL_FILE).exists();
            report(if is_path { check(path, true).await } else { workbench.reviews().test(&target, None).await })?
        }
        AuthorCommand::Dev { folder } => {
            let mut saves = FolderSaves::new(&folder)?;
            loop {
                output.show(&report(check(&folder, false).await).unwrap_or_else(Report::from));
                remark("Waiting for a save. Ctrl-C stops.\n");
                saves.next().await;
            }
        }
        AuthorCommand::Bench { name, args, runs } => {
            input::confirm(workbench, RiskyStep::Bench { tool: &name, real: args.is_some(), runs }, output)?;
            let figures =
                workbench.runner().bench(&name, args.as_deref().map(input::arguments).transpose()?, runs).await?;
            Report::new(&figures, render::tool::benchmark(&figures))
        }
    })
}

/// What cannot be read at all has failed the check of its structure.
fn report(checked: Result<Checked>) -> Result<Report> {
    let checked = match checked {
        Err(error) if error.code == ErrorCode::InvalidInput => {
            let json = json!({
                "checks": [{"name": "structure", "status": "failed", "detail": error.message}],
                "findings": [],
                "error": error,
            });
            return Ok(Report { json: Some(json), ..error.into() });
        }
        checked => checked?,
    };
    let mut json = json!(checked.evidence);
    (json["tool"], json["state"]) = (json!(checked.tool), json!(checked.verdict.state()));
    let verdict = if checked.evidence.failed() { "failed" } else { "passed" };
    let text = format!(
        "{} {verdict} in {}\n{}",
        checked.tool,
        render::duration(checked.evidence.seconds),
        render::evidence::all(&checked.evidence)
    );
    Ok(Report::new(json, text).failed_if(checked.evidence.failed()))
}
