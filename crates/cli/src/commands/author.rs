//! For those who write tools by hand.

use std::path::Path;

use serde_json::json;
use toolcrib_library::Result;
use toolcrib_review::FolderSaves;
use toolcrib_workbench::{RiskyStep, Workbench};

use super::check::report;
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
        AuthorCommand::Check(checking) => super::check::in_library(workbench, checking).await?,
        AuthorCommand::Test { target } => {
            let path = Path::new(&target);
            let is_path = target.contains(['/', '\\', '.']) || toolcrib_library::skill_file(path).is_some();
            if is_path {
                return report(check(path, true).await);
            }
            let tested = report(workbench.reviews().test(&target, None).await)?;
            let Ok(tool) = workbench.tools().tool(&target, None) else { return Ok(tested) };
            let mut remarks = format!("These are the tests of the approved version, {}.", tool.version);
            if let Some(id) = tool.open_proposal {
                let state = toolcrib_format::document::word(&workbench.reviews().proposal(id)?.state);
                remarks += &format!(" A newer edit is proposal {id}, whose state is {state}.");
            }
            Report { remarks, ..tested }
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
