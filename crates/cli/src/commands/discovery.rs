//! Finding a tool, and finding that there is none.

use serde_json::json;
use toolcrib_library::Result;
use toolcrib_workbench::{Creating, SearchFilter, Workbench};

use crate::arguments::DiscoveryCommand;
use crate::output::{Output, Report, remark};
use crate::render;

pub async fn run(workbench: &Workbench, command: DiscoveryCommand, output: Output) -> Result<Report> {
    Ok(match command {
        DiscoveryCommand::Search { query, limit, tag, category, runtime, safety_level } => {
            let answer = workbench
                .search()
                .find_and_learn(&query, &SearchFilter { tag, category, runtime, safety_level }, limit)
                .await?;
            answer.note.iter().for_each(|note| remark(note));
            Report::new(&answer.tools, render::tool::hits(&answer.tools))
        }
        DiscoveryCommand::Similar { name } => {
            let similar = workbench.search().similar_tools(&name)?;
            let rows =
                similar.iter().map(|tool| [tool.name.clone(), format!("{:.2}", tool.score), tool.description.clone()]);
            Report::new(
                &similar,
                render::table(["NAME", "SCORE", "DESCRIPTION"], rows, "No other tool is much like it."),
            )
        }
        DiscoveryCommand::Index => workbench
            .search()
            .index()
            .await
            .map(|tools| Report::new(json!({"indexed": tools}), format!("All {tools} are indexed.")))?,
        DiscoveryCommand::Rate { name, rating, message } => Report::new(
            workbench.search().rate(&name, rating, message.as_deref())?,
            format!("{name} is rated {rating}."),
        ),
        DiscoveryCommand::Gap { request } => {
            let report = workbench.gaps().detect_gap(&request).await?;
            report.note.iter().filter(|_| !output.json).for_each(|note| remark(note));
            Report::new(&report, render::gap::report(&report))
        }
        DiscoveryCommand::Gaps { dismiss, restore, dismissed } => {
            dismiss.into_iter().try_for_each(|id| workbench.gaps().dismiss_gap(id, true))?;
            restore.into_iter().try_for_each(|id| workbench.gaps().dismiss_gap(id, false))?;
            let gaps = if dismissed { workbench.gaps().dismissed()? } else { workbench.gaps().list()? };
            Report::new(
                &gaps,
                if dismissed && gaps.is_empty() { "None is dismissed.".to_owned() } else { render::gap::list(&gaps) },
            )
        }
        DiscoveryCommand::Create { request, name, template, force } => super::review::proposed(
            workbench,
            &workbench.generator().create(&request, Creating { name, template, force }).await?,
        )?,
    })
}
