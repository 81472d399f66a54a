//! Collections in the library's own database, searched by brute force.

use toolcrib_search::knowledge::{Backend, Chunk, Filter, Removal, Shelf};
use toolcrib_search::{Error, Result, dot};

use crate::Workbench;

pub(super) struct Embedded(pub Workbench);

fn key(shelf: &Shelf) -> [&str; 2] {
    [&shelf.collection, &shelf.model]
}

fn failed(error: toolcrib_store::Error) -> Error {
    Error::Unavailable(error.to_string())
}

#[async_trait::async_trait]
impl Backend for Embedded {
    async fn shelves(&self) -> Result<Vec<(Shelf, u64)>> {
        let shelves = self.0.shared.store.read(|db| db.shelves()).map_err(failed)?;
        Ok(shelves.into_iter().map(|(collection, model, count)| (Shelf { collection, model }, count.into())).collect())
    }

    async fn put(&self, shelf: &Shelf, chunks: &[(Chunk, Vec<f32>)]) -> Result<()> {
        self.0
            .shared
            .store
            .write_durable(|tx| chunks.iter().try_for_each(|(chunk, vector)| tx.put_chunk(key(shelf), chunk, vector)))
            .map_err(failed)
    }

    async fn nearest(&self, shelf: &Shelf, vector: &[f32], filter: &Filter, limit: usize) -> Result<Vec<(Chunk, f32)>> {
        let mut all =
            self.0.shared.store.read(|db| db.chunks::<Chunk>(key(shelf), |own| dot(own, vector))).map_err(failed)?;
        all.retain(|(chunk, _)| filter.allows(chunk));
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        all.truncate(limit);
        Ok(all)
    }

    async fn all(&self, shelf: &Shelf) -> Result<Vec<Chunk>> {
        Ok(self
            .nearest(shelf, &[], &Filter::default(), usize::MAX)
            .await?
            .into_iter()
            .map(|(chunk, _)| chunk)
            .collect())
    }

    async fn remove(&self, shelf: &Shelf, what: Removal<'_>) -> Result<()> {
        let removed = self.0.shared.store.write_durable(|tx| match what {
            Removal::Entry(entry) => tx.remove_chunks(key(shelf), Some(entry)),
            Removal::All => tx.remove_chunks(key(shelf), None),
        });
        removed.map_err(failed)
    }
}
