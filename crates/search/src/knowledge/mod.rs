//! Collections of chunked text, and the servers that can hold them.

mod chunks;
mod postgres;
mod postgres_tls;
mod qdrant;

pub use chunks::{join, split};
pub use postgres::Postgres;
pub use qdrant::Qdrant;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Result;

/// A collection's chunks whose vectors are of one model and length. Nothing is ever compared across two shelves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    pub collection: String,
    pub model: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Chunk {
    /// The id of the text that it is a part of.
    pub entry: String,
    pub position: u32,
    pub content: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub source_path: Option<String>,
    pub tags: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "KnowledgeFilter", optional_fields)]
pub struct Filter {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// A file, or a folder that holds it.
    pub source_path: Option<String>,
    pub tag: Option<String>,
}

pub enum Removal<'a> {
    Entry(&'a str),
    All,
}

impl Chunk {
    /// Its source path, and each folder above that.
    pub fn places(&self) -> Vec<&str> {
        std::iter::successors(self.source_path.as_deref(), |path| Some(path.rsplit_once('/')?.0)).collect()
    }
}

impl Filter {
    pub fn place(&self) -> Option<&str> {
        self.source_path.as_deref().map(|path| path.trim_end_matches('/'))
    }

    pub fn allows(&self, chunk: &Chunk) -> bool {
        self.kind.as_ref().is_none_or(|kind| *kind == chunk.kind)
            && self.tag.as_ref().is_none_or(|tag| chunk.tags.contains(tag))
            && self.place().is_none_or(|place| chunk.places().contains(&place))
    }
}

#[async_trait::async_trait]
pub trait Backend: Send + Sync {
    /// Those that hold anything, each with its number of chunks.
    async fn partitions(&self) -> Result<Vec<(Partition, u64)>>;
    /// Replaces chunks of the same entry and position.
    async fn put(&self, partition: &Partition, chunks: &[(Chunk, Vec<f32>)]) -> Result<()>;
    /// With their cosines, nearest first.
    async fn nearest(
        &self,
        partition: &Partition,
        vector: &[f32],
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<(Chunk, f32)>>;
    async fn all(&self, partition: &Partition) -> Result<Vec<Chunk>>;
    async fn remove(&self, partition: &Partition, what: Removal<'_>) -> Result<()>;
}
