//! Collections of text.

use serde_json::json;
use toolcrib_format::document;
use toolcrib_library::{ItemOutcome, Result};
use toolcrib_search::knowledge::Filter as KnowledgeFilter;
use toolcrib_workbench::{NewKnowledge, RiskyStep, Workbench};

use crate::arguments::KnowledgeCommand;
use crate::output::{Output, Report};
use crate::{input, render};

pub async fn run(workbench: &Workbench, command: KnowledgeCommand, output: Output) -> Result<Report> {
    Ok(match command {
        KnowledgeCommand::Add { collection, paths, kind, tags, .. } if !paths.is_empty() => {
            render::outcomes(&workbench.knowledge().add_knowledge_files(&collection, &paths, kind, tags).await?)
        }
        KnowledgeCommand::Add { collection, text, source_path, kind, tags, .. } => {
            let content = match text {
                Some(text) => text,
                None => document::decode(&input::standard_input()?)?.into_owned(),
            };
            let entry = workbench
                .knowledge()
                .add_knowledge(
                    &collection,
                    NewKnowledge { content, kind, source_path, tags: Some(tags), ..NewKnowledge::default() },
                )
                .await?;
            Report::new(json!({"entry": entry}), format!("Added to {collection} as {entry}."))
        }
        KnowledgeCommand::Search { collection, query, limit, kind, source_path, tag } => {
            let hits = workbench
                .knowledge()
                .search_knowledge(&collection, &query, &KnowledgeFilter { kind, source_path, tag }, limit)
                .await?;
            let shown = hits.iter().map(|hit| {
                let title = format!(
                    "{:.2}  {}",
                    hit.score,
                    render::one_line(hit.chunk.source_path.as_ref().unwrap_or(&hit.chunk.entry))
                );
                render::section(&title, hit.chunk.content.lines().map(str::to_owned))
            });
            Report::new(
                &hits,
                if hits.is_empty() {
                    "Nothing matches.".to_owned()
                } else {
                    shown.collect::<String>().trim_start().to_owned()
                },
            )
        }
        KnowledgeCommand::List { collection: None } => {
            let all = workbench.knowledge().collections().await?;
            let rows = all.iter().map(|one| {
                [
                    one.name.clone(),
                    one.chunks.to_string(),
                    if one.stale { "needs reindexing" } else { "ready" }.to_owned(),
                ]
            });
            Report::new(
                &all,
                render::table(
                    ["COLLECTION", "CHUNKS", "STATE"],
                    rows,
                    "There are no collections. Make one with: toolcrib knowledge add NAME FOLDER",
                ),
            )
        }
        KnowledgeCommand::List { collection: Some(collection) } => {
            let entries = workbench.knowledge().knowledge_entries(&collection).await?;
            let rows = entries.iter().map(|one| {
                [
                    one.first.entry.clone(),
                    one.first.kind.clone(),
                    one.first.source_path.clone().unwrap_or_default(),
                    one.first.content.clone(),
                ]
            });
            Report::new(&entries, render::table(["ENTRY", "TYPE", "SOURCE", "STARTS WITH"], rows, ""))
        }
        KnowledgeCommand::Delete { collection, entry, .. } => {
            input::confirm(
                workbench,
                RiskyStep::DeleteKnowledge { collection: &collection, entry: entry.as_deref() },
                output,
            )?;
            workbench.knowledge().delete_knowledge(&collection, entry.as_deref()).await?;
            Report::new(
                json!({"collection": collection, "entry": entry}),
                format!("{} is deleted.", entry.as_ref().unwrap_or(&collection)),
            )
        }
        KnowledgeCommand::Reindex { collection } => {
            let names = match collection {
                Some(name) => vec![name],
                None => workbench.knowledge().collections().await?.into_iter().map(|one| one.name).collect(),
            };
            let mut outcomes = Vec::new();
            for name in names {
                let done = workbench.knowledge().reindex_knowledge(&name).await;
                outcomes.push(ItemOutcome::of(name, done.map(|chunks| format!("{chunks} chunks"))));
            }
            render::outcomes(&outcomes)
        }
    })
}
