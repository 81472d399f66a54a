//! Collections in the library's own database, searched by brute force.

use toolcrib_library::Library;
use toolcrib_search::knowledge::{Backend, Chunk, Filter, Partition, Removal};
use toolcrib_search::{Error, Result, dot};

pub(super) struct Embedded(pub Library);

fn key(partition: &Partition) -> [&str; 2] {
    [&partition.collection, &partition.model]
}

fn failed(error: toolcrib_store::Error) -> Error {
    Error::Unavailable(error.to_string())
}

#[async_trait::async_trait]
impl Backend for Embedded {
    async fn partitions(&self) -> Result<Vec<(Partition, u64)>> {
        let partitions = self.0.store().read(|db| db.partitions()).map_err(failed)?;
        Ok(partitions
            .into_iter()
            .map(|(collection, model, count)| (Partition { collection, model }, count.into()))
            .collect())
    }

    async fn put(&self, partition: &Partition, chunks: &[(Chunk, Vec<f32>)]) -> Result<()> {
        self.0
            .store()
            .write_durable(|tx| {
                chunks.iter().try_for_each(|(chunk, vector)| tx.put_chunk(key(partition), chunk, vector))
            })
            .map_err(failed)
    }

    async fn nearest(
        &self,
        partition: &Partition,
        vector: &[f32],
        filter: &Filter,
        limit: usize,
    ) -> Result<Vec<(Chunk, f32)>> {
        let mut all =
            self.0.store().read(|db| db.chunks::<Chunk>(key(partition), |own| dot(own, vector))).map_err(failed)?;
        all.retain(|(chunk, _)| filter.allows(chunk));
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        all.truncate(limit);
        Ok(all)
    }

    async fn all(&self, partition: &Partition) -> Result<Vec<Chunk>> {
        Ok(self
            .nearest(partition, &[], &Filter::default(), usize::MAX)
            .await?
            .into_iter()
            .map(|(chunk, _)| chunk)
            .collect())
    }

    async fn remove(&self, partition: &Partition, what: Removal<'_>) -> Result<()> {
        let removed = self.0.store().write_durable(|tx| match what {
            Removal::Entry(entry) => tx.remove_chunks(key(partition), Some(entry)),
            Removal::All => tx.remove_chunks(key(partition), None),
        });
        removed.map_err(failed)
    }
}
