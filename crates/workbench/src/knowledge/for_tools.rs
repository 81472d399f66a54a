//! A collection as a running tool uses it. To a tool, one that nothing was added to yet is an empty one.

use serde_json::{Value, json};
use toolcrib_library::{ErrorCode, Result};
use toolcrib_sandbox::KnowledgeRequest;
use toolcrib_search::knowledge::Filter;

use crate::{Knowledge, NewKnowledge};

const DEFAULT_LIMIT: usize = 10;

fn or_else_empty<T>(done: Result<T>, empty: T) -> Result<T> {
    match done {
        Err(error) if error.code == ErrorCode::NotFound => Ok(empty),
        done => done,
    }
}

impl Knowledge {
    pub(crate) async fn answer_tool(&self, collection: &str, request: KnowledgeRequest) -> Result<Value> {
        match request {
            KnowledgeRequest::Add { content, kind, source_path, tags, chunk_size, overlap } => {
                let new = NewKnowledge { content, kind, source_path, tags: Some(tags), chunk_size, overlap };
                Ok(self.add_knowledge(collection, new).await?.into())
            }
            KnowledgeRequest::Delete { entry } => {
                let deleted = self.delete_knowledge(collection, Some(&entry)).await;
                Ok(or_else_empty(deleted.map(|()| true), false)?.into())
            }
            KnowledgeRequest::Count => {
                let entries = or_else_empty(self.knowledge_entries(collection).await, Vec::new())?;
                Ok(json!({"entries": entries.len(), "chunks": entries.iter().map(|entry| entry.chunks).sum::<u32>()}))
            }
            KnowledgeRequest::Search { query, limit, kind, source_path, tag } => {
                let filter = Filter { kind, source_path, tag };
                let hits = self.search_knowledge(collection, &query, &filter, limit.unwrap_or(DEFAULT_LIMIT)).await;
                let mut hits = json!(or_else_empty(hits, Vec::new())?);
                // Such scores are on another scale, which matters to a tool that has a threshold.
                if self.library.config()?.goes_by_keyword() {
                    hits.as_array_mut().into_iter().flatten().for_each(|hit| hit["by_keyword"] = true.into());
                }
                Ok(hits)
            }
        }
    }
}
