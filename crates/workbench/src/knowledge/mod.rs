//! Named collections of text, searched by meaning. Vectors of different models are never mixed.

mod embedded;
mod files;
mod for_tools;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use toolcrib_format::document::{clip, with_line_feeds};
use toolcrib_format::{ChangeKind, Digest, KnowledgeStore, SkillName, nearest};
use toolcrib_library::{Error, ErrorCode, KnowledgeBackend, Library, Result};
use toolcrib_search::knowledge::{
    Backend, Chunk, Filter as KnowledgeFilter, Partition, Postgres, Qdrant, Removal, join, split,
};
use toolcrib_search::{Embedder, Keywords, terms};
use toolcrib_store::notes;
use ts_rs::TS;

use crate::Search;
use crate::search::index::keyed;

const MAX_TEXT: usize = 2 << 20;
/// The key of a shelf whose chunks have no vectors.
const NO_MODEL: &str = "none";

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct NewKnowledge {
    pub content: String,
    /// By default `general`.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub source_path: Option<String>,
    pub tags: Option<Vec<String>>,
    /// Bytes: by default 1,000, of which 200 repeat the chunk before.
    pub chunk_size: Option<usize>,
    pub overlap: Option<usize>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Collection {
    pub name: String,
    pub chunks: u64,
    /// It was embedded by another model than the one that is now set, and has to be reindexed.
    pub stale: bool,
}

/// One text, by its first chunk.
#[derive(Clone, Debug, Serialize, TS)]
pub struct KnowledgeEntry {
    #[serde(flatten)]
    pub first: Chunk,
    pub chunks: u32,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct KnowledgeHit {
    #[serde(flatten)]
    pub chunk: Chunk,
    pub score: f64,
}

/// A collection, open at its backend.
struct Open {
    backend: Box<dyn Backend>,
    name: String,
    /// One for each model that has embedded any of it.
    partitions: Vec<Partition>,
}

impl Open {
    fn partition_for(&self, model: String) -> Result<Partition> {
        if self.partitions.iter().any(|partition| partition.model != model) {
            let message = format!("the collection {} was embedded by another model, or to another length", self.name);
            return Err(
                Error::new(ErrorCode::Stale, message).hint(format!("Run: toolcrib knowledge reindex {}", self.name))
            );
        }
        Ok(Partition { collection: self.name.clone(), model })
    }

    async fn chunks(&self) -> Result<Vec<Chunk>> {
        let mut chunks = BTreeMap::new();
        for partition in &self.partitions {
            chunks.extend(
                self.backend
                    .all(partition)
                    .await?
                    .into_iter()
                    .map(|chunk| ((chunk.source_path.clone(), chunk.entry.clone(), chunk.position), chunk)),
            );
        }
        Ok(chunks.into_values().collect())
    }
}

/// The chunks with their vectors, and the key of those.
async fn embed(embedder: Option<&Embedder>, chunks: Vec<Chunk>) -> Result<(String, Vec<(Chunk, Vec<f32>)>)> {
    let Some(embedder) = embedder else {
        return Ok((NO_MODEL.to_owned(), chunks.into_iter().map(|chunk| (chunk, Vec::new())).collect()));
    };
    let vectors = embedder.embed(chunks.iter().map(|chunk| chunk.content.clone()).collect()).await?;
    Ok((
        format!("{}-{}", embedder.id(), vectors.first().map_or(0, Vec::len)),
        chunks.into_iter().zip(vectors).collect(),
    ))
}

/// Reads and changes collections.
#[derive(Clone)]
pub struct Knowledge {
    pub(crate) library: Library,
    pub(crate) search: Search,
    /// The server that a tool names for its collection, in place of the library's.
    pub(crate) store: Option<KnowledgeStore>,
}

impl Knowledge {
    async fn backend(&self) -> Result<Box<dyn Backend>> {
        if let Some(KnowledgeStore { url, secret }) = self.store.clone() {
            return Ok(Box::new(Qdrant { url, key: self.library.named_secret(&secret.unwrap_or_default())? }));
        }
        let config = self.library.config()?;
        let url = config.knowledge_url.clone();
        Ok(match config.knowledge_backend {
            KnowledgeBackend::Embedded => Box::new(embedded::Embedded(self.library.clone())),
            _ if url.is_empty() => {
                return Err(Error::new(ErrorCode::InvalidInput, "the knowledge backend has no address")
                    .hint("Set knowledge_url."));
            }
            KnowledgeBackend::Postgres => Box::new(
                Postgres::connect(&url, self.library.named_secret(&config.knowledge_secret)?.as_deref()).await?,
            ),
            KnowledgeBackend::Qdrant => {
                Box::new(Qdrant { url, key: self.library.named_secret(&config.knowledge_secret)? })
            }
        })
    }

    /// None where collections go by keyword, which only the embedded backend can.
    async fn knowledge_embedder(&self) -> Result<Option<Embedder>> {
        let config = self.library.config()?;
        if config.goes_by_keyword() && config.knowledge_backend == KnowledgeBackend::Embedded && self.store.is_none() {
            Ok(None)
        } else {
            self.search.embedder(true).await.map(Some)
        }
    }

    async fn open_collection(&self, name: &str, must_exist: bool) -> Result<Open> {
        let name = SkillName::parse(name).map_err(|problem| problem.under("collection"))?.to_string();
        let backend = self.backend().await?;
        let (partitions, others): (Vec<_>, Vec<_>) = backend
            .partitions()
            .await?
            .into_iter()
            .map(|(partition, _)| partition)
            .partition(|partition| partition.collection == name);
        if must_exist && partitions.is_empty() && !self.emptied()?.contains(&name) {
            let hint = nearest(&name, others.iter().map(|partition| partition.collection.as_str()))
                .first()
                .map_or("Adding to it makes it.".to_owned(), |near| format!("Did you mean {near}?"));
            return Err(Error::new(ErrorCode::NotFound, format!("there is no collection {name}")).hint(hint));
        }
        Ok(Open { backend, name, partitions })
    }

    fn emptied(&self) -> Result<BTreeSet<String>> {
        Ok(self.library.read(|db| Ok(db.note(notes::EMPTIED_COLLECTIONS)?))?.unwrap_or_default())
    }

    /// Sets whether a collection is listed while it holds nothing.
    fn keep_when_empty(&self, name: &str, kept: bool) -> Result<()> {
        if self.store.is_some() {
            return Ok(());
        }
        self.library.write_unsynced(|tx| {
            let mut names = tx.note(notes::EMPTIED_COLLECTIONS)?.unwrap_or_default();
            names.retain(|other| other != name);
            names.extend(kept.then(|| name.to_owned()));
            Ok(tx.set_note(notes::EMPTIED_COLLECTIONS, &names)?)
        })
    }

    fn knowledge_changed(&self, collection: &str) -> Result<()> {
        self.library.write_unsynced(|tx| Ok(tx.changed(ChangeKind::Knowledge, collection)?))
    }

    pub async fn collections(&self) -> Result<Vec<Collection>> {
        let (partitions, mut all) = (self.backend().await?.partitions().await?, BTreeMap::new());
        let current = match partitions.is_empty() || self.library.config()?.goes_by_keyword() {
            true => Some(NO_MODEL.to_owned()),
            false => self.search.embedder(false).await.ok().map(|embedder| embedder.id()),
        };
        for (Partition { collection, model }, chunks) in partitions {
            let listed =
                all.entry(collection.clone()).or_insert(Collection { name: collection, chunks: 0, stale: false });
            listed.stale |= listed.chunks > 0 || current.as_ref().is_some_and(|current| !model.starts_with(current));
            listed.chunks = listed.chunks.max(chunks);
        }
        for name in self.emptied()? {
            all.entry(name.clone()).or_insert(Collection { name, chunks: 0, stale: false });
        }
        Ok(all.into_values().collect())
    }

    /// In the order of their source paths.
    pub async fn knowledge_entries(&self, collection: &str) -> Result<Vec<KnowledgeEntry>> {
        let chunks = self.open_collection(collection, true).await?.chunks().await?;
        Ok(chunks
            .chunk_by(|a, b| a.entry == b.entry)
            .map(|parts| KnowledgeEntry { first: parts[0].clone(), chunks: parts.len() as u32 })
            .collect())
    }

    /// An entry's whole text.
    pub async fn knowledge_text(&self, collection: &str, entry: &str) -> Result<String> {
        let mut chunks = self.open_collection(collection, true).await?.chunks().await?;
        chunks.retain(|chunk| chunk.entry == entry);
        if chunks.is_empty() {
            return Err(Error::new(ErrorCode::NotFound, format!("the collection {collection} has no entry {entry}")));
        }
        Ok(join(chunks.iter().map(|chunk| chunk.content.as_str())))
    }

    /// Answers with the entry's id. The same text from the same source is one entry.
    pub async fn add_knowledge(&self, collection: &str, new: NewKnowledge) -> Result<String> {
        self.put_entry(collection, new, "").await
    }

    async fn put_entry(&self, collection: &str, new: NewKnowledge, id_prefix: &str) -> Result<String> {
        let content = with_line_feeds(&self.library.secret_values()?.masked(new.content));
        let tags = new.tags.unwrap_or_default();
        let labels = || tags.iter().chain(&new.kind).chain(&new.source_path);
        if content.trim().is_empty() || content.len() > MAX_TEXT || content.contains('\0') {
            return Err(Error::new(
                ErrorCode::InvalidInput,
                format!("the text is empty, binary, or over the limit of {} MB", MAX_TEXT >> 20),
            ));
        }
        if tags.len() > 50 || labels().any(|label| label.len() > 1000 || label.contains('\0')) {
            return Err(Error::new(
                ErrorCode::InvalidInput,
                "there are over 50 tags, or a tag, type or path is binary or over 1,000 bytes",
            ));
        }
        let open = self.open_collection(collection, false).await?;
        let digest = Digest::of_parts([new.source_path.as_deref().unwrap_or_default(), &content].map(str::as_bytes));
        let entry = format!("{id_prefix}{}", digest.short());
        let kind = new.kind.unwrap_or_else(|| "general".to_owned());
        let chunk = |(content, position): (&str, u32)| Chunk {
            entry: entry.clone(),
            position,
            content: content.to_owned(),
            kind: kind.clone(),
            source_path: new.source_path.clone(),
            tags: tags.clone(),
        };
        let (model, chunks) = embed(
            self.knowledge_embedder().await?.as_ref(),
            split(&content, new.chunk_size, new.overlap).into_iter().zip(0..).map(chunk).collect(),
        )
        .await?;
        let partition = open.partition_for(model)?;
        open.backend.put(&partition, &chunks).await?;
        self.knowledge_changed(&open.name).map(|()| entry)
    }

    pub async fn search_knowledge(
        &self,
        collection: &str,
        query: &str,
        filter: &KnowledgeFilter,
        limit: usize,
    ) -> Result<Vec<KnowledgeHit>> {
        if !(1..=50).contains(&limit) || query.trim().is_empty() {
            return Err(Error::new(ErrorCode::InvalidInput, "a search needs a query, and a limit from 1 to 50"));
        }
        let (open, query) = (self.open_collection(collection, true).await?, clip(query, 2000));
        if open.partitions.is_empty() {
            return Ok(Vec::new());
        }
        let embedder = self.knowledge_embedder().await?;
        let (model, vector) = match &embedder {
            Some(embedder) => keyed(embedder, &query).await?,
            None => (NO_MODEL.to_owned(), Vec::new()),
        };
        let near = open
            .backend
            .nearest(
                &open.partition_for(model)?,
                &vector,
                filter,
                if embedder.is_some() { 3 * limit + 30 } else { usize::MAX },
            )
            .await?;
        // Among the nearest, exact words such as an error's code decide.
        let mut keywords = Keywords::default();
        near.iter().for_each(|(chunk, _)| keywords.add(&terms(&chunk.content)));
        let hit = |((chunk, cosine), words): ((Chunk, f32), f32)| KnowledgeHit {
            chunk,
            score: f64::from(if embedder.is_some() { cosine + 0.07 * words } else { words }.tanh()),
        };
        let mut hits: Vec<_> = near
            .into_iter()
            .zip(keywords.scores(&terms(&query).into_iter().collect()))
            .map(hit)
            .filter(|hit| embedder.is_some() || hit.score > 0.0)
            .collect();
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        hits.truncate(limit);
        Ok(hits)
    }

    /// With no `entry`, the whole collection.
    pub async fn delete_knowledge(&self, collection: &str, entry: Option<&str>) -> Result<()> {
        let open = self.open_collection(collection, true).await?;
        let mut is_last = false;
        if let Some(entry) = entry {
            let chunks = open.chunks().await?;
            if chunks.iter().all(|chunk| chunk.entry != entry) {
                return Err(Error::new(
                    ErrorCode::NotFound,
                    format!("the collection {} has no entry {entry}", open.name),
                ));
            }
            is_last = chunks.iter().all(|chunk| chunk.entry == entry);
        }
        self.keep_when_empty(&open.name, is_last)?;
        self.remove_from(&open, entry).await
    }

    async fn remove_from(&self, open: &Open, entry: Option<&str>) -> Result<()> {
        for partition in &open.partitions {
            open.backend.remove(partition, entry.map_or(Removal::All, Removal::Entry)).await?;
        }
        self.knowledge_changed(&open.name)
    }

    /// Embeds every chunk with the model that is now set. The old vectors go last, so a failure loses nothing. Answers with the number of chunks.
    pub async fn reindex_knowledge(&self, collection: &str) -> Result<usize> {
        let (open, embedder) = (self.open_collection(collection, true).await?, self.knowledge_embedder().await?);
        let (chunks, mut current) = (open.chunks().await?, None);
        for part in chunks.chunks(256) {
            let (model, embedded) = embed(embedder.as_ref(), part.to_vec()).await?;
            open.backend.put(current.insert(Partition { collection: open.name.clone(), model }), &embedded).await?;
        }
        for partition in
            open.partitions.iter().filter(|partition| current.as_ref().is_some_and(|current| current != *partition))
        {
            open.backend.remove(partition, Removal::All).await?;
        }
        self.knowledge_changed(&open.name).map(|()| chunks.len())
    }
}
